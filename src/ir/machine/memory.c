#include "ir/machine/memory.h"

#include "ir/evaluate.h"
#include "ir/machine/choices.h"
#include "ir/machine/pages.h"

typedef unsigned __int128 Bits;

// A bit-field of 128 bits can touch 17 bytes.
enum { MOST_CELLS = 17, UNBOUNDED_CELLS = sizeof(Num) / sizeof(int), BYTES_PER_STEP = 16 };

static Bits bits_of_number(Num number) {
  if (num_is_inline(number)) return (Bits)number.word;
  return (Bits)low_bits(num_floor_divide(number, num_power_of_two(64))) << 64 | low_bits(number);
}

static Num number_of_bits(Scalar type, Bits bits) {
  if (type.kind == SCALAR_UNBOUNDED) type.kind = SCALAR_SIGNED;
  if (type.kind == SCALAR_BOOL) type.kind = SCALAR_UNSIGNED;
  if (num_word_fits((__int128)bits)) return ir_wrap(type, (Num){(__int128)bits});
  Num high = num_multiply(num((int64_t)(bits >> 64)), num_power_of_two(64));
  return ir_wrap(type, num_add(high, num_unsigned((uint64_t)bits)));
}

// Between a value and the `index`th byte that it touches.
static uint8_t byte_of(Bits bits, int shift, int index) {
  return (uint8_t)(index ? bits >> (8 * index - shift) : bits << shift);
}
static Bits from_byte(unsigned byte, int shift, int index) {
  return index ? (Bits)byte << (8 * index - shift) : byte >> shift;
}
static uint8_t byte_mask(Scalar type, int shift, int index) {
  return byte_of(~(Bits)0 >> (128 - type.bits), shift, index);
}

static bool is_whole_bytes(Scalar type, int shift) { return !shift && type.bits % 8 == 0; }

static _Noreturn void reject_unbounded_bytes(Machine *machine) {
  machine_unmodelled(machine, "an integer too large for its type is taken apart into bytes");
}

static uint8_t unbounded_flags(int index, int count) {
  return CELL_UNBOUNDED | (index == count - 1 ? CELL_LAST : 0) | index << CELL_INDEX_SHIFT;
}

static Value decode_unbounded(Machine *machine, const Cell *cells, int shift, Scalar type) {
  if (type.kind != SCALAR_UNBOUNDED || !is_whole_bytes(type, shift))
    reject_unbounded_bytes(machine);
  Bits word = 0, undefined = 0;
  for (int i = 0, count = type.bits / 8; i < count; i++) {
    if (cells[i].flags != unbounded_flags(i, count)) reject_unbounded_bytes(machine);
    if (i < UNBOUNDED_CELLS) word |= (Bits)(uint32_t)cells[i].block << 32 * i;
    undefined |= from_byte(cells[i].undefined, 0, i);
  }
  return (Value){.number = {(__int128)word}, .undefined = (uint64_t)undefined};
}

static void choose_unread_bits(Machine *machine, Cell *cells, int shift, Scalar type) {
  Bits choice = bits_of_number(choices_next(machine, type));
  for (int i = 0; i < scalar_bytes(type, shift); i++) {
    uint8_t unread = cells[i].unread & byte_mask(type, shift, i);
    cells[i].bits = (cells[i].bits & ~unread) | (byte_of(choice, shift, i) & unread);
    cells[i].unread &= ~unread;
  }
}

// Bit-fields, wide types, and cells that are undefined or of mixed origin.
static Value load_any(Machine *machine, Location location, int shift, Scalar type) {
  Cell cells[MOST_CELLS];
  int count = scalar_bytes(type, shift);
  pages_read(machine, location.block, location.offset, count, cells);
  bool has_unread = false, is_mixed = !is_whole_bytes(type, shift), is_cast = false;
  for (int i = 0; i < count; i++) {
    if (cells[i].flags & CELL_UNBOUNDED) return decode_unbounded(machine, cells, shift, type);
    has_unread |= cells[i].unread & byte_mask(type, shift, i);
    is_mixed |= cells[i].block != cells[0].block;
    is_cast |= cells[i].flags & CELL_CAST;
  }
  if (has_unread) {
    choose_unread_bits(machine, cells, shift, type);
    pages_write(machine, location.block, location.offset, count, cells);
  }
  Bits bits = 0, undefined = 0;
  for (int i = 0; i < count; i++) {
    bits |= from_byte(cells[i].bits & byte_mask(type, shift, i), shift, i);
    undefined |= from_byte(cells[i].undefined, shift, i);
    if (is_mixed) block_hide(machine, cells[i].block);
  }
  Value value = {number_of_bits(type, bits), (uint64_t)undefined & scalar_mask(type),
                 is_mixed ? NO_BLOCK : cells[0].block, is_cast && !is_mixed};
  machine_check_number(machine, value.number);
  return value;
}

static inline bool load_plain(Location location, int shift, Scalar type, Value *value) {
  int count = type.bits / 8;
  const Cell *cells = pages_peek(location.block, location.offset, count);
  if (!cells || !is_whole_bytes(type, shift) || type.bits > 64) return false;
  Cell differences = {.word = 0};
  uint64_t bits = 0;
  for (int i = count - 1; i >= 0; i--) {
    bits = bits << 8 | cells[i].bits;
    differences.word |= cells[i].word ^ cells[0].word;
  }
  differences.bits = 0;
  if (differences.word || cells[0].undefined || cells[0].flags & CELL_UNBOUNDED) return false;
  *value = (Value){number_of_bits(type, bits), 0, cells[0].block, cells[0].flags & CELL_CAST};
  return true;
}

Value memory_load(Machine *machine, Location location, int shift, Scalar type) {
  Value value;
  if (!load_plain(location, shift, type, &value)) value = load_any(machine, location, shift, type);
  if (value.block && type.kind != SCALAR_POINTER) {
    block_expose(machine, value.block);
    value.is_cast = true;
  }
  if (type.kind == SCALAR_BOOL && value.number.word > 1)
    machine_unmodelled(machine, "a _Bool holds neither 0 nor 1");
  return value;
}

static void encode_bytes(Cell *cells, int count, const Value *value) {
  Bits bits = bits_of_number(value->number);
  uint64_t undefined = value->undefined;
  // Built as whole words, for the reason given at value_assign.
  uint64_t origin = (Cell){.flags = CELL_CAST}.word * value->is_cast |
                    (Cell){.block = 1}.word * (uint32_t)value->block;
  for (int i = 0; i < count; i++, bits >>= 8, undefined >>= 8)
    cells[i].word = origin | (Cell){.bits = 1}.word * (uint8_t)bits |
                    (Cell){.undefined = 1}.word * (uint8_t)undefined;
}

static void encode_unbounded(Machine *machine, Cell *cells, int count, const Value *value) {
  block_hide(machine, value->block);
  for (int i = 0; i < count; i++) {
    cells[i].flags = unbounded_flags(i, count);
    cells[i].block = i < UNBOUNDED_CELLS ? (int)(value->number.word >> 32 * i) : 0;
  }
}

static void encode_field(Machine *machine, Cell *cells, int shift, Scalar type,
                         const Value *value) {
  Bits bits = bits_of_number(value->number);
  block_hide(machine, value->block);
  for (int i = 0; i < scalar_bytes(type, shift); i++) {
    Cell old = cells[i];
    if (!(old.flags & CELL_UNBOUNDED)) block_hide(machine, old.block);
    uint8_t mask = byte_mask(type, shift, i);
    cells[i] =
        (Cell){.bits = (old.bits & ~mask) | (byte_of(bits, shift, i) & mask),
               .undefined = (old.undefined & ~mask) | (byte_of(value->undefined, shift, i) & mask),
               .unread = old.unread & ~mask};
  }
}

void memory_store(Machine *machine, Location location, int shift, Scalar type, const Value *value) {
  Cell cells[MOST_CELLS];
  int count = scalar_bytes(type, shift);
  bool overflows =
      type.kind == SCALAR_UNBOUNDED &&
      !num_equal(value->number, ir_wrap((Scalar){SCALAR_SIGNED, type.bits}, value->number));
  if (overflows && (!is_whole_bytes(type, shift) || count < UNBOUNDED_CELLS))
    reject_unbounded_bytes(machine);
  if (is_whole_bytes(type, shift)) {
    encode_bytes(cells, count, value);
    if (overflows) encode_unbounded(machine, cells, count, value);
  } else {
    pages_read(machine, location.block, location.offset, count, cells);
    encode_field(machine, cells, shift, type, value);
  }
  pages_write(machine, location.block, location.offset, count, cells);
}

static void pay_for_bytes(Machine *machine, int64_t size) {
  if (size > MACHINE_MEMORY_LIMIT / (int64_t)sizeof(Cell)) machine_out_of_memory(machine);
  budget_spend(machine->budget, size / BYTES_PER_STEP);
}

// Parts of two large numbers must never come to look like one.
static void check_copy_ends(Machine *machine, Location source, int64_t size) {
  Cell first, last;
  pages_read(machine, source.block, source.offset, 1, &first);
  pages_read(machine, source.block, source.offset + size - 1, 1, &last);
  if (first.flags >> CELL_INDEX_SHIFT ||
      (last.flags & (CELL_UNBOUNDED | CELL_LAST)) == CELL_UNBOUNDED)
    reject_unbounded_bytes(machine);
}

void memory_copy(Machine *machine, Location target, Location source, int64_t size) {
  pay_for_bytes(machine, size);
  check_copy_ends(machine, source, size);
  Cell cells[PAGE_CELLS];
  for (int64_t done = 0; done < size; done += PAGE_CELLS) {
    int count = (int)MIN(PAGE_CELLS, size - done);
    int64_t start = target.offset > source.offset ? size - done - count : done;
    pages_read(machine, source.block, source.offset + start, count, cells);
    bool has_unread = false;
    for (int i = 0; i < count; i++) {
      has_unread |= cells[i].unread;
      cells[i].unread = 0;
    }
    if (has_unread) pages_write(machine, source.block, source.offset + start, count, cells);
    pages_write(machine, target.block, target.offset + start, count, cells);
  }
}

void memory_fill(Machine *machine, Location target, const Value *byte, int64_t size) {
  block_hide(machine, byte->block);
  Cell cells[PAGE_CELLS];
  Cell cell = {.bits = (uint8_t)low_bits(byte->number), .undefined = (uint8_t)byte->undefined};
  if (size == target.block->size && size > PAGE_CELLS) {
    pages_drop(machine, target.block);
    target.block->background = cell;
    return;
  }
  pay_for_bytes(machine, size);
  for (int i = 0; i < MIN(PAGE_CELLS, size); i++) cells[i] = cell;
  for (int64_t done = 0; done < size; done += PAGE_CELLS)
    pages_write(machine, target.block, target.offset + done, (int)MIN(PAGE_CELLS, size - done),
                cells);
}

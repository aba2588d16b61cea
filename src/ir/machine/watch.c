#include "ir/watch.h"

#include "ir/evaluate.h"
#include "ir/machine/access.h"
#include "ir/machine/operate.h"
#include "ir/machine/pages.h"

enum { MOST_BYTES = 1 << 15, MOST_BLOCKS = 1 << 10 };

struct Watch {
  Machine *machine;
  WatchLook *look;
  void *context;
  int dead_count;
};

typedef struct {
  int number;
  uint64_t address;
  int64_t size;      // -1 unless it is live
  const Cell *cells; // NULL if its contents are not known
} Copy;

struct WatchedMemory {
  VEC(Copy) blocks; // by id
  Ints ids;         // by number
  Scalar distance;
};

static void before_step(void *context, Machine *machine) {
  Watch *watch = context;
  const Frame *frame = machine_frame(machine);
  watch->machine = machine;
  // Once the ids of dead blocks are used again, earlier copies would mislead.
  bool is_recycled = machine->memory.dead_count < watch->dead_count;
  watch->dead_count = machine->memory.dead_count;
  if (is_recycled || !watch->look(watch->context, watch, frame->function, frame->instruction,
                                  machine->frames.count - 1))
    machine_stop(machine, RUN_DISCARDED, "the run was stopped");
}

static void after_run(void *context, Machine *machine) { (void)context, (void)machine; }

Run watch_run(Arena *arena, const Program *program, const Input *input, Properties properties,
              Budget *budget, WatchLook *look, void *context) {
  Watch watch = {.look = look, .context = context};
  return machine_run(arena, program, input, properties, budget,
                     &(Observer){before_step, after_run, &watch});
}

static int number_of(const Machine *machine, const Block *block) {
  return block->kind == BLOCK_GLOBAL ? block->index + 1
                                     : machine->program->globals.count + block->id;
}

static Scalar distance_type(const Machine *machine) {
  return (Scalar){SCALAR_SIGNED, (uint8_t)machine->program->pointer_bits};
}

static bool decode(Scalar type, Num number, const Copy *block, Scalar distance,
                   WatchedValue *value) {
  *value = (WatchedValue){number, 0};
  if (type.kind != SCALAR_POINTER || !block)
    return !block && (type.kind != SCALAR_POINTER || num_is(number, 0));
  *value = (WatchedValue){ir_wrap(distance, num_subtract(number, num_unsigned(block->address))),
                          block->number};
  return true;
}

bool watch_operand(Watch *watch, Operand operand, WatchedValue *value) {
  Machine *machine = watch->machine;
  Value scratch;
  const Value *held = operate_operand(
      machine, machine->registers + machine_frame(machine)->first_register, &operand, &scratch);
  const Block *block = held->block ? block_at(machine, held->block) : NULL;
  Copy copy = {block ? number_of(machine, block) : 0, .address = block ? block->address : 0};
  return !held->undefined && !held->is_cast &&
         decode(operand.type, held->number, block ? &copy : NULL, distance_type(machine), value);
}

// A global gets its block and its contents when it is first used.
static bool use_globals(Machine *machine) {
  int64_t total = 0;
  for (int i = 0; i < machine->program->globals.count; i++) {
    const Global *global = &machine->program->globals.items[i];
    if (i == MOST_BLOCKS || (total += global->size) > MOST_BYTES) return false;
    Block *block = block_of_global(machine, i);
    Value pointer = block_pointer(block);
    if (block->is_pending && !global->is_external && global->size)
      access_bytes(machine, ACCESS_READ, &pointer, 0, 1, NULL);
  }
  return true;
}

const WatchedMemory *watch_memory(Watch *watch, Arena *arena, bool is_leaving) {
  Machine *machine = watch->machine;
  if (!use_globals(machine) || machine->memory.blocks.count > MOST_BLOCKS) return NULL;
  WatchedMemory *memory = arena_one(arena, WatchedMemory);
  memory->distance = distance_type(machine);
  memory->ids.count = machine->program->globals.count + machine->memory.blocks.count;
  memory->ids.items = arena_array(arena, int, memory->ids.count);
  vec_push(arena, &memory->blocks, (Copy){.size = -1});
  int64_t total = 0;
  for (int id = 1; id < machine->memory.blocks.count; id++) {
    Block *block = block_at(machine, id);
    bool is_left =
        is_leaving && block->kind == BLOCK_LOCAL && block->index == machine->frames.count - 1;
    bool is_live = block->is_live && !is_left && block->kind != BLOCK_FUNCTION &&
                   block->kind != BLOCK_CALLBACK;
    Copy copy = {number_of(machine, block), block->address, is_live ? block->size : -1, NULL};
    if (is_live && !block->is_pending) {
      if (block->size > MOST_BYTES - total) return NULL;
      total += block->size;
      Cell *cells = arena_array(arena, Cell, block->size + 1);
      for (int64_t offset = 0; offset < block->size; offset++)
        pages_read(machine, block, offset, 1, cells + offset);
      copy.cells = cells;
    }
    memory->ids.items[copy.number] = id;
    vec_push(arena, &memory->blocks, copy);
  }
  return memory;
}

static const Copy *find(const WatchedMemory *memory, int block) {
  return &memory->blocks
              .items[block > 0 && block < memory->ids.count ? memory->ids.items[block] : 0];
}

int64_t watch_extent(const WatchedMemory *memory, int block) { return find(memory, block)->size; }

bool watch_load(const WatchedMemory *memory, int block, Num offset, Scalar type, int shift,
                WatchedValue *value) {
  const Copy *copy = find(memory, block);
  int count = scalar_bytes(type, shift);
  if (!copy->cells || num_sign(offset) < 0 || num_compare(offset, num(copy->size - count)) > 0)
    return false;
  const Cell *cells = copy->cells + num_int64(offset);
  Num bits = num(0);
  for (int i = count - 1; i >= 0; i--) {
    if (cells[i].undefined || cells[i].flags || cells[i].block != cells->block) return false;
    bits = num_add(num_multiply(bits, num(256)), num(cells[i].bits));
  }
  bits = num_wrap(num_floor_divide(bits, num_power_of_two(shift)), type.bits, false);
  if (type.kind == SCALAR_BOOL && num_compare(bits, num(1)) > 0) return false;
  return decode(type, num_wrap(bits, type.bits, scalar_is_signed(type)),
                cells->block ? &memory->blocks.items[cells->block] : NULL, memory->distance, value);
}

bool watch_is_unset(const WatchedMemory *memory, int block, Num offset) {
  const Copy *copy = find(memory, block);
  return !copy->cells || num_sign(offset) < 0 || num_compare(offset, num(copy->size)) >= 0 ||
         copy->cells[num_int64(offset)].undefined;
}

bool watch_next_change(const WatchedMemory *before, const WatchedMemory *after, int *block,
                       int64_t *offset) {
  for (; *block < before->ids.count; ++*block, *offset = 0) {
    const Copy *old = find(before, *block), *now = find(after, *block);
    for (; old->cells && now->cells && *offset < MIN(old->size, now->size); ++*offset) {
      Cell a = old->cells[*offset], b = now->cells[*offset];
      if (!a.undefined && !b.undefined && a.bits != b.bits) return true;
    }
  }
  return false;
}

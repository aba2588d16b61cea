#include "heap/contents.h"

#include "arith/arith.h"
#include "heap/facts.h"
#include "heap/grid.h"

#include <glib.h>

// A run of at most this many bytes that the fill cannot express becomes cells.
enum { LONGEST_RUN_OF_CELLS = 256 };

static const Scalar BYTE = {SCALAR_UNSIGNED, 8};

// The commonest case, two constants, makes no term.
static bool at_most(const Terms *facts, Term a, int64_t gap, Term b) {
  if (term_is_constant(a) && term_is_constant(b))
    return num_compare(num_add(term_constant(a), num(gap)), term_constant(b)) <= 0;
  return arith_entails(facts, term_le(term_plus(a, gap), b));
}

static int cell_bytes(const Cell *cell) { return scalar_bytes(cell->type, cell->shift); }
static Term cell_end(const Cell *cell) { return term_plus(cell->offset, cell_bytes(cell)); }
static bool takes_whole_bytes(const Cell *cell) { return !cell->shift && cell->type.bits % 8 == 0; }

static Bytes cell_bytes_kind(const Cell *cell) {
  if (cell->value.undefined) return BYTES_UNDEFINED;
  return cell->value.term == TERM_ZERO ? BYTES_ZERO : BYTES_DEFINED;
}

static Bytes weaker(Bytes a, Bytes b) { return a < b ? a : b; }

// How many bits after `a` the cell `b` starts, if that is a small constant.
static bool bit_distance(const Cell *a, const Cell *b, int64_t *distance) {
  Num bytes;
  if (term_is_constant(a->offset) && term_is_constant(b->offset)) {
    bytes = num_subtract(term_constant(b->offset), term_constant(a->offset));
  } else {
    Term difference = term_subtract(b->offset, a->offset);
    if (!term_is_constant(difference)) return false;
    bytes = term_constant(difference);
  }
  if (bytes.word != (int32_t)bytes.word) return false;
  *distance = 8 * num_int64(bytes) + b->shift - a->shift;
  return true;
}

// As different members of two elements of an array are, whatever the indexes.
static bool are_out_of_step(const Cell *a, const Cell *b) {
  const TermNode *gap = term_node(term_subtract(b->offset, a->offset));
  Num stride = num(0);
  for (int i = 0; i < gap->count; i++) stride = num_gcd(stride, gap->monomials[i].coefficient);
  if (!num_sign(stride)) return false;
  Num phase =
      num_subtract(gap->constant, num_multiply(stride, num_floor_divide(gap->constant, stride)));
  return num_compare(phase, num(cell_bytes(a))) >= 0 &&
         num_compare(num_add(phase, num(cell_bytes(b))), stride) <= 0;
}

bool cells_coincide(const Terms *facts, const Cell *a, const Cell *b) {
  if (a->type.bits != b->type.bits || a->shift != b->shift) return false;
  if (a->offset == b->offset) return true;
  if (term_is_constant(a->offset) && term_is_constant(b->offset)) return false;
  return arith_entails(facts, term_eq(a->offset, b->offset));
}

bool cells_apart(const Terms *facts, const Cell *a, const Cell *b) {
  int64_t distance;
  if (bit_distance(a, b, &distance)) return distance >= a->type.bits || -distance >= b->type.bits;
  return are_out_of_step(a, b) || at_most(facts, a->offset, cell_bytes(a), b->offset) ||
         at_most(facts, b->offset, cell_bytes(b), a->offset);
}

static bool cell_outside(const Terms *facts, const Cell *cell, Term from, Term to) {
  return at_most(facts, cell->offset, cell_bytes(cell), from) ||
         at_most(facts, to, 0, cell->offset);
}

static bool cell_inside(const Terms *facts, const Cell *cell, Term from, Term to) {
  return at_most(facts, from, 0, cell->offset) &&
         at_most(facts, cell->offset, cell_bytes(cell), to);
}

// The furthest offset up to which, from `start`, every byte is under a cell.
static Term skip_cells(const Terms *facts, const Chunk *chunk, Term start) {
  bool skipped[chunk->cells.count + 1];
  memset(skipped, 0, sizeof skipped);
  for (bool moved = true; moved;) {
    moved = false;
    for (int i = 0; i < chunk->cells.count; i++) {
      const Cell *cell = &chunk->cells.items[i];
      if (skipped[i] || !takes_whole_bytes(cell) || !at_most(facts, cell->offset, 0, start) ||
          !at_most(facts, start, -cell_bytes(cell), cell->offset))
        continue;
      start = cell_end(cell);
      skipped[i] = moved = true;
    }
  }
  return start;
}

// What is known of the bytes in a range that are under no cell; BYTES_ZERO if there are none.
static Bytes fill_kind(const Terms *facts, const Chunk *chunk, Term from, Term to) {
  Bytes filled = chunk->zeroed || chunk->filled == TERM_ZERO ? BYTES_ZERO : BYTES_DEFINED;
  bool inside = at_most(facts, to, 0, chunk->filled);
  if (inside && (filled == BYTES_ZERO || !term_is_constant(term_subtract(to, from)) ||
                 !term_is_constant(from)))
    return filled;
  if (at_most(facts, to, 0, skip_cells(facts, chunk, from))) return BYTES_ZERO;
  if (inside || at_most(facts, to, 0, skip_cells(facts, chunk, chunk->filled))) return filled;
  return BYTES_UNDEFINED;
}

bool chunk_is_zero(const Terms *facts, const Chunk *chunk, Term from, Term to) {
  vec_each (cell, &chunk->cells)
    if (cell_bytes_kind(cell) != BYTES_ZERO && !cell_outside(facts, cell, from, to)) return false;
  return at_most(facts, TERM_ZERO, 0, from) && fill_kind(facts, chunk, from, to) == BYTES_ZERO;
}

static bool fits(const Terms *facts, Term term, Scalar type) {
  return arith_entails(facts, term_le(term_number(scalar_min(type)), term)) &&
         arith_entails(facts, term_le(term, term_number(scalar_max(type))));
}

static bool is_known_constant(const Cell *cell) {
  Term term = cell->value.term;
  return term && term_is_constant(term) &&
         (cell->type.kind != SCALAR_UNBOUNDED || fits(&(Terms){0}, term, cell->type));
}

static Term constant_at(Num bits, Scalar type) {
  return term_number(num_wrap(bits, type.bits, scalar_is_signed(type)));
}

// The value of the cell's bits at another type of the same width.
static Term reinterpret(const Terms *facts, const Cell *cell, Scalar type) {
  Term term = cell->value.term;
  if (!term || cell->type.kind == type.kind) return term;
  if (is_known_constant(cell)) return constant_at(term_constant(term), type);
  if (term_root(term)) return type.kind == SCALAR_FLOAT ? TERM_NONE : term;
  return fits(facts, term, type) ? term : TERM_NONE;
}

// The bits of a constant cell, moved to start `distance` bits into a value.
static Num place_bits(const Cell *cell, int64_t distance) {
  Num bits = num_wrap(term_constant(cell->value.term), cell->type.bits, false);
  return distance >= 0 ? num_multiply(bits, num_power_of_two((int)distance))
                       : num_floor_divide(bits, num_power_of_two((int)-distance));
}

Value chunk_peek(const Terms *facts, const Chunk *chunk, const Cell *wanted) {
  for (int by_facts = 0; by_facts < 2; by_facts++)
    vec_each (cell, &chunk->cells)
      if ((by_facts || cell->offset == wanted->offset) && cells_coincide(facts, cell, wanted))
        return (Value){reinterpret(facts, cell, wanted->type), cell->value.undefined};

  // A byte that is partly under a bit-field is left to the fill, which knows only its other bits.
  Bytes rest = fill_kind(facts, chunk, wanted->offset, cell_end(wanted));
  bool undefined = rest == BYTES_UNDEFINED, known = rest == BYTES_ZERO;
  Num bits = num(0);
  vec_each (cell, &chunk->cells) {
    if (cells_apart(facts, cell, wanted)) continue;
    undefined |= cell->value.undefined;
    int64_t distance;
    if (cell->value.term == TERM_ZERO) continue;
    if (known && is_known_constant(cell) && bit_distance(wanted, cell, &distance))
      bits = num_or(bits, place_bits(cell, distance));
    else known = false;
  }
  return (Value){known ? constant_at(bits, wanted->type) : TERM_NONE, undefined};
}

void chunk_remember(Arena *arena, const Terms *facts, Chunk *chunk, const Cell *cell) {
  vec_each (old, &chunk->cells) {
    if (!cells_coincide(facts, old, cell)) continue;
    if (!old->value.term) *old = *cell;
    return;
  }
  vec_push(arena, &chunk->cells, *cell);
}

Term chunk_nonzero_prefix(const Terms *facts, const Chunk *chunk) {
  Term end = chunk->nonzero ? chunk->nonzero : TERM_ZERO;
  for (int pass = 0, moved = true; moved && pass < chunk->cells.count; pass++) {
    moved = false;
    vec_each (cell, &chunk->cells) {
      if (!cell->value.term || !cells_coincide(facts, cell, &(Cell){end, .type = BYTE}) ||
          !arith_entails(facts, term_ne(cell->value.term, TERM_ZERO)))
        continue;
      end = term_plus(end, 1);
      moved = true;
    }
  }
  return end;
}

Term chunk_string_size(const Terms *facts, const Chunk *chunk, Term start) {
  if (!at_most(facts, TERM_ZERO, 0, start)) return TERM_NONE;
  Term end = chunk->nonzero && at_most(facts, start, 0, chunk->nonzero) ? chunk->nonzero : start;
  if (end != start && fill_kind(facts, chunk, start, end) == BYTES_UNDEFINED) return TERM_NONE;
  vec_each (cell, &chunk->cells)
    if (cell->value.undefined && !cell_outside(facts, cell, start, end)) return TERM_NONE;
  for (int i = 0; i <= MIN(chunk->cells.count, LONGEST_RUN_OF_CELLS);
       i++, end = term_plus(end, 1)) {
    Value byte = chunk_peek(facts, chunk, &(Cell){end, .type = BYTE});
    if (!byte.term || byte.undefined || !term_is_constant(byte.term)) break;
    if (byte.term == TERM_ZERO)
      return at_most(facts, end, 1, chunk->size) ? term_plus(term_subtract(end, start), 1)
                                                 : TERM_NONE;
  }
  return TERM_NONE;
}

bool chunk_holds_string(const Terms *facts, const Chunk *chunk, Term start) {
  vec_each (nul, &chunk->cells) {
    if (cell_bytes_kind(nul) != BYTES_ZERO || !takes_whole_bytes(nul) ||
        !at_most(facts, start, 0, nul->offset) || !at_most(facts, nul->offset, 1, chunk->size))
      continue;
    bool is_set = fill_kind(facts, chunk, start, nul->offset) != BYTES_UNDEFINED;
    vec_each (cell, &chunk->cells)
      is_set = is_set && (!cell->value.undefined || cell_outside(facts, cell, start, nul->offset));
    if (is_set) return at_most(facts, TERM_ZERO, 0, start);
  }
  return false;
}

// Keeps what is known of the bytes before `from`, where a write starts.
static void cut_nonzero_prefix(const Terms *facts, Chunk *chunk, Term from) {
  if (chunk->nonzero && !at_most(facts, chunk->nonzero, 0, from))
    chunk->nonzero = at_most(facts, from, 0, chunk->nonzero) ? from : TERM_NONE;
}

// Makes the fill true of a range whose bytes are now of that kind.
static void weaken_fill(const Terms *facts, Chunk *chunk, Term from, Term to, Bytes bytes) {
  if (bytes == BYTES_ZERO || at_most(facts, chunk->filled, 0, from) || at_most(facts, to, 0, from))
    return;
  if (bytes == BYTES_DEFINED) chunk->zeroed = false;
  else chunk->filled = at_most(facts, from, 0, chunk->filled) ? from : TERM_ZERO;
}

void chunk_forget(const Terms *facts, Chunk *chunk, const bool *marked) {
  chunk->zeroed |= chunk->filled == TERM_ZERO;
  chunk->filled = skip_cells(facts, chunk, chunk->filled);
  int kept = 0;
  for (int i = 0; i < chunk->cells.count; i++) {
    const Cell *cell = &chunk->cells.items[i];
    if (marked[i]) weaken_fill(facts, chunk, cell->offset, cell_end(cell), cell_bytes_kind(cell));
    else chunk->cells.items[kept++] = *cell;
  }
  chunk->cells.count = kept;
}

// Replaces a cell by its single bytes, so that overwriting some of them keeps the others.
static void split_into_bytes(Arena *arena, Chunk *chunk, int index) {
  Cell whole = chunk->cells.items[index];
  vec_remove(&chunk->cells, index);
  for (int i = 0; i < cell_bytes(&whole); i++) {
    Cell byte = {term_plus(whole.offset, i), {TERM_NONE, whole.value.undefined}, BYTE, 0};
    if (is_known_constant(&whole))
      byte.value.term = constant_at(place_bits(&whole, -8 * (int64_t)i), BYTE);
    vec_push(arena, &chunk->cells, byte);
  }
}

// Removes what is known of cells that a write touches. It writes the bits of `written` if that is
// given, and otherwise the whole range.
static void clear_cells(Arena *arena, const Terms *facts, Chunk *chunk, Term from, Term to,
                        const Cell *written) {
  Ints doubtful = {0};
  for (int i = 0; i < chunk->cells.count;) {
    const Cell *cell = &chunk->cells.items[i];
    if (written ? cells_apart(facts, cell, written) : cell_outside(facts, cell, from, to)) {
      i++;
    } else if (written && !takes_whole_bytes(written) ? cells_coincide(facts, cell, written)
                                                      : cell_inside(facts, cell, from, to)) {
      vec_remove(&chunk->cells, i);
    } else if (takes_whole_bytes(cell) && cell->type.bits > 8 &&
               term_is_constant(term_subtract(cell->offset, from)) &&
               term_is_constant(term_subtract(to, from))) {
      split_into_bytes(arena, chunk, i);
    } else {
      vec_push(arena, &doubtful, i++);
    }
  }
  if (doubtful.count == 0) return;
  bool *marked = arena_array(arena, bool, chunk->cells.count);
  vec_each (index, &doubtful) marked[*index] = true;
  chunk_forget(facts, chunk, marked);
}

void chunk_store(Arena *arena, const Terms *facts, Chunk *chunk, const Cell *cell) {
  if (chunk->nonzero && !(cell->type.bits == 8 && !cell->shift && cell->value.term &&
                          arith_entails(facts, term_ne(cell->value.term, TERM_ZERO))))
    cut_nonzero_prefix(facts, chunk, cell->offset);
  int position = 0;
  while (position < chunk->cells.count && chunk->cells.items[position].offset != cell->offset)
    position++;
  clear_cells(arena, facts, chunk, cell->offset, cell_end(cell), cell);
  vec_push(arena, &chunk->cells, *cell);
  // Cells keep their order, so that a state which repeats is the same state.
  for (int i = chunk->cells.count - 1; i > position; i--) {
    chunk->cells.items[i] = chunk->cells.items[i - 1];
    chunk->cells.items[i - 1] = *cell;
  }
}

static bool fill_with_cells(Arena *arena, Chunk *chunk, Term from, Term to, Bytes bytes) {
  Term length = term_subtract(to, from);
  if (term_le(length, term_int(LONGEST_RUN_OF_CELLS)) != TERM_TRUE) return false;
  Value value = {bytes == BYTES_ZERO ? TERM_ZERO : TERM_NONE, bytes == BYTES_UNDEFINED};
  for (int64_t done = 0, total = num_int64(term_constant(length)); done < total;) {
    int width = total - done >= 4 ? 4 : 1;
    vec_push(arena, &chunk->cells,
             (Cell){term_plus(from, done), value, {SCALAR_UNSIGNED, 8 * width}, 0});
    done += width;
  }
  return true;
}

// Puts the undefined bytes before `end` under cells, so that the fill can pass over them, as for
// the members before an array that gets a string.
static void cover_gap(Arena *arena, const Terms *facts, Chunk *chunk, Term end) {
  if (!term_is_constant(chunk->filled) || term_le(end, term_int(LONGEST_RUN_OF_CELLS)) != TERM_TRUE)
    return;
  for (Term at = skip_cells(facts, chunk, chunk->filled); term_lt(at, end) == TERM_TRUE;
       at = skip_cells(facts, chunk, at)) {
    Cell gap = {at, {TERM_NONE, true}, {SCALAR_UNSIGNED, 32}, 0};
    bool is_free = at_most(facts, at, 4, end);
    vec_each (cell, &chunk->cells) is_free = is_free && cells_apart(facts, cell, &gap);
    if (!is_free) gap.type = BYTE;
    vec_push(arena, &chunk->cells, gap);
  }
}

void chunk_fill(Arena *arena, const Terms *facts, Chunk *chunk, Term from, Term to, Bytes bytes) {
  cut_nonzero_prefix(facts, chunk, from);
  clear_cells(arena, facts, chunk, from, to, NULL);
  // Of two prefixes that cannot be compared, the newer is more likely to be read.
  bool takes_over = bytes != BYTES_UNDEFINED && !term_is_constant(to) &&
                    !term_is_constant(chunk->filled) && !at_most(facts, to, 0, chunk->filled);
  if (at_most(facts, from, 0, TERM_ZERO) && (takes_over || at_most(facts, chunk->filled, 0, to))) {
    chunk->filled = bytes == BYTES_UNDEFINED ? TERM_ZERO : to;
    chunk->zeroed = bytes == BYTES_ZERO;
    return;
  }
  if (bytes == BYTES_UNDEFINED
          ? at_most(facts, chunk->filled, 0, from)
          : chunk->zeroed == (bytes == BYTES_ZERO) && at_most(facts, to, 0, chunk->filled))
    return;
  if (fill_with_cells(arena, chunk, from, to, bytes)) return;
  chunk->zeroed |= chunk->filled == TERM_ZERO;
  if (bytes != BYTES_UNDEFINED) cover_gap(arena, facts, chunk, from);
  Term reached = skip_cells(facts, chunk, chunk->filled);
  if (bytes != BYTES_UNDEFINED && at_most(facts, from, 0, reached) &&
      at_most(facts, reached, 0, to))
    chunk->filled = to;
  weaken_fill(facts, chunk, from, to, bytes);
}

void chunk_move(Arena *arena, const Terms *facts, Chunk *target, Term target_offset,
                const Chunk *source, Term source_offset, Term length) {
  Term end = term_add(source_offset, length);
  Bytes rest = fill_kind(facts, source, source_offset, end);
  // Text that is put at the start of the target, or right after its own, extends the prefix.
  Term text = source->nonzero ? term_subtract(source->nonzero, source_offset) : TERM_NONE;
  bool extends = text && at_most(facts, TERM_ZERO, 0, text) &&
                 (target_offset == TERM_ZERO ||
                  at_most(facts, target_offset, 0, chunk_nonzero_prefix(facts, target)));
  VEC(Cell) moved = {0};
  vec_each (cell, &source->cells) {
    if (cell_inside(facts, cell, source_offset, end)) vec_push(arena, &moved, *cell);
    else if (!cell_outside(facts, cell, source_offset, end))
      rest = weaker(rest, cell_bytes_kind(cell));
  }
  chunk_fill(arena, facts, target, target_offset, term_add(target_offset, length), rest);
  vec_each (cell, &moved) {
    cell->offset = term_add(target_offset, term_subtract(cell->offset, source_offset));
    chunk_store(arena, facts, target, cell);
  }
  if (extends && at_most(facts, text, 0, length)) target->nonzero = term_add(target_offset, text);
}

static bool has_coinciding_cell(const Terms *facts, const Chunk *chunk, const Cell *cell) {
  vec_each (other, &chunk->cells)
    if (cells_coincide(facts, other, cell)) return true;
  return false;
}

bool chunk_implies(const Heap *heap, const Chunk *chunk, const Chunk *wanted) {
  const Terms *facts = &heap->facts;
  vec_each (cell, &wanted->cells) {
    Value found = chunk_peek(facts, chunk, cell);
    if (found.undefined && !cell->value.undefined) return false;
    if (cell->value.term && found.term != cell->value.term &&
        !(found.term && heap_implies(heap, term_eq(found.term, cell->value.term))))
      return false;
  }
  if (wanted->nonzero && !at_most(facts, wanted->nonzero, 0, chunk_nonzero_prefix(facts, chunk)))
    return false;
  if (!grid_implies(heap, &chunk->grid, &wanted->grid)) return false;
  if (wanted->filled == TERM_ZERO) return true;
  Bytes needed = wanted->zeroed ? BYTES_ZERO : BYTES_DEFINED;
  if (fill_kind(facts, chunk, TERM_ZERO, wanted->filled) < needed) return false;
  vec_each (cell, &chunk->cells)
    if (cell_bytes_kind(cell) < needed && !at_most(facts, wanted->filled, 0, cell->offset) &&
        !has_coinciding_cell(facts, wanted, cell))
      return false;
  return true;
}

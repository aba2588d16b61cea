#include "shape/cells.h"

#include "arith/arith.h"
#include "heap/contents.h"
#include "heap/facts.h"
#include "shape/columns.h"

// An array with no more cells than this, all at constant offsets, may well be used as a struct.
enum { MOST_CELLS_OF_A_TUPLE = 12 };

bool chunk_is_array(const Chunk *chunk) {
  return !chunk->layout || chunk->layout->kind == LAYOUT_ARRAY ||
         term_int(chunk->layout->size) != chunk->size;
}

int cells_count_known(const Heap *heap) {
  int count = 0;
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells)
      count +=
          cell->value.term && (!term_root(cell->value.term) || column_of_cell(chunk, cell).stride);
  return count;
}

static bool selects(Term value, const Chunk *chunk, const Cell *cell) {
  if (!value) return false;
  if (term_root(value))
    return value == term_add(chunk->address, cell->offset) && value != chunk->address;
  return term_scale(num(scalar_bytes(cell->type, 0)), value) == cell->offset;
}

static bool is_read_directly(const State *state, const Chunk *chunk, const Cell *cell,
                             bool only_ahead) {
  if (state->frames.count == 0) return false;
  Term address = term_add(chunk->address, cell->offset);
  vec_each (instruction, &state_frame(state)->function->code) {
    if (instruction->opcode != IR_LOAD ||
        (only_ahead && instruction < frame_instruction(state_frame(state))))
      continue;
    const Operand *base = &instruction->a;
    Term pointer =
        base->kind == OPERAND_REGISTER ? state_register(state, base->index)->term : TERM_NONE;
    if (base->kind == OPERAND_GLOBAL && term_node(term_root(address))->tag == 1 + base->index)
      pointer = term_add_constant(term_root(address), base->value);
    if (pointer && term_root(pointer) == term_root(address) &&
        term_plus(pointer, instruction->offset) == address)
      return true;
  }
  return false;
}

static bool is_current(const State *state, const Chunk *chunk, const Cell *cell) {
  if (term_plus(cell->offset, scalar_bytes(cell->type, 0)) == chunk->size) return true;
  vec_each (slot, &state->heap.slots)
    if (selects(slot->term, chunk, cell)) return true;
  vec_each (other, &state->heap.chunks)
    if (other->cells.count == 1 && other != chunk &&
        selects(other->cells.items[0].value.term, chunk, cell))
      return true;
  return is_read_directly(state, chunk, cell, false);
}

// Whether an element of a pointer array leads to nothing that the heap has.
static bool is_spent(const Heap *heap, const Chunk *array, const Cell *cell) {
  Term pointer = cell->value.term;
  vec_each (instance, &heap->instances)
    if (instance_root(instance) == term_root(pointer)) return false;
  const Chunk *target = heap_chunk_at(heap, term_root(pointer));
  // Several pointers into one text, such as its words, cannot each own it.
  bool is_shared = false;
  vec_each (other, &array->cells)
    is_shared |= other != cell && other->value.term && other->value.term != pointer &&
                 term_root(other->value.term) == term_root(pointer);
  return column_of_cell(array, cell).stride && !term_is_rigid(term_root(pointer)) &&
         (!target || target->storage == STORAGE_ENDED ||
          (is_shared && target != array && chunk_is_array(target)));
}

static bool is_tuple(const Chunk *chunk) {
  vec_each (cell, &chunk->cells)
    if (!term_is_constant(cell->offset) || column_of_cell(chunk, cell).stride) return false;
  return term_is_constant(chunk->size) && chunk->cells.count <= MOST_CELLS_OF_A_TUPLE &&
         term_le(chunk->size, term_int(8 * MOST_CELLS_OF_A_TUPLE)) == TERM_TRUE;
}

// A terminator that was read from another string is only known to be one through the facts.
static void show_terminator(const Heap *heap, Chunk *chunk) {
  vec_each (cell, &chunk->cells) {
    Term value = cell->value.term, last = term_plus(chunk->size, -1);
    if (cell->type.bits != 8 || cell->shift || !value || term_root(value) ||
        chunk->storage != STORAGE_HEAP || (term_is_constant(value) && value != TERM_ZERO) ||
        (value == TERM_ZERO && cell->offset == last) ||
        !heap_implies(heap, term_eq(cell->offset, last)) ||
        !heap_implies(heap, term_eq(value, TERM_ZERO)))
      continue;
    cell->offset = last;
    cell->value.term = TERM_ZERO;
  }
}

void cells_forget_stale(Arena *arena, State *state) {
  vec_each (chunk, &state->heap.chunks) {
    show_terminator(&state->heap, chunk);
    if (chunk->cells.count == 0 || is_tuple(chunk)) continue;
    bool *marked = arena_array(arena, bool, chunk->cells.count), any = false;
    int terminator = -1;
    for (int i = 0; i < chunk->cells.count; i++) {
      const Cell *cell = &chunk->cells.items[i];
      Term value = cell->value.term;
      bool is_member = term_is_constant(cell->offset) && chunk->layout &&
                       chunk->layout->kind != LAYOUT_ARRAY && !column_of_cell(chunk, cell).stride &&
                       chunk->cells.count <= 8 * MOST_CELLS_OF_A_TUPLE &&
                       (chunk->layout->kind != LAYOUT_SCALAR || !chunk_is_array(chunk)) &&
                       term_lt(cell->offset, term_int(chunk->layout->size)) == TERM_TRUE;
      marked[i] =
          !is_member && !(value && ((term_root(value) && !is_spent(&state->heap, chunk, cell)) ||
                                    is_current(state, chunk, cell)));
      bool repeats_fill = value == TERM_ZERO && chunk->zeroed && chunk->filled == chunk->size &&
                          column_of_cell(chunk, cell).stride;
      marked[i] |= repeats_fill;
      if (value == TERM_ZERO && !repeats_fill &&
          (terminator < 0 || term_is_constant(cell->offset) ||
           !arith_entails(&state->heap.facts,
                          term_lt(cell->offset, chunk->cells.items[terminator].offset))))
        terminator = i;
    }
    if (terminator >= 0) marked[terminator] = false;
    for (int i = 0; i < chunk->cells.count; i++) any |= marked[i];
    Term nonzero = chunk_nonzero_prefix(&state->heap.facts, chunk);
    if (!term_is_constant(nonzero) || chunk->nonzero ||
        (nonzero != TERM_ZERO && !term_is_constant(chunk->size)))
      chunk->nonzero = nonzero;
    if (any) chunk_forget(&state->heap.facts, chunk, marked);
  }
}

static bool reads_characters(const State *state) {
  vec_each (frame, &state->frames)
    vec_each (instruction, &frame->function->code)
      if (!frame->function->is_model && instruction->opcode == IR_LOAD &&
          instruction->type.bits == 8)
        return true;
  return false;
}

Terms cells_current_elements(Arena *arena, const State *state, bool of_any_kind) {
  Terms roots = {0};
  vec_each (chunk, &state->heap.chunks)
    vec_each (cell, &chunk->cells) {
      Column column = column_of_cell(chunk, cell);
      Term root = cell->value.term ? term_root(cell->value.term) : TERM_NONE;
      const Chunk *target = root ? heap_chunk_at(&state->heap, root) : NULL;
      if (!root || !column.stride ||
          !(of_any_kind || (target && target->nonzero && reads_characters(state))))
        continue;
      bool is_walked =
          heap_has_slot(&state->heap, chunk->address) && is_read_directly(state, chunk, cell, true);
      if (is_walked || column_is_selected(&state->heap, column, cell))
        vec_push(arena, &roots, root);
    }
  return roots;
}

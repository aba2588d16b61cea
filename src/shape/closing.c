#include "shape/closing.h"

enum { MOST_ANCESTORS = 4 };

// The address of the input's cell that holds the pointer; TERM_NONE for an argument or a global.
static Term slot_of(const Explorer *explorer, const Walk *walk, Term root) {
  Term origin = explorer_origin(explorer, walk, root);
  return origin && term_root(origin) != root ? origin : TERM_NONE;
}

// How far into a part of that type the offset lies, or -1 if it lies in none.
static int64_t depth_in_part(const Layout *whole, const Layout *part, int64_t offset) {
  if (!whole || offset < 0 || offset >= whole->size) return -1;
  if (whole == part) return offset;
  vec_each (field, &whole->fields) {
    int64_t depth = depth_in_part(field->layout, part, offset - field->offset);
    if (depth >= 0) return depth;
  }
  return -1;
}

static bool holds(const Chunk *chunk, Term pointer) {
  vec_each (cell, &chunk->cells)
    if (cell->value.term == pointer) return true;
  return false;
}

BackLink closing_find(const Explorer *explorer, const Walk *walk, Term *target) {
  const Frame *frame = state_frame(walk->state);
  const Instruction *access = frame_instruction(frame);
  const Heap *heap = &walk->state->heap;
  if ((access->opcode != IR_LOAD && access->opcode != IR_STORE) ||
      access->a.kind != OPERAND_REGISTER)
    return (BackLink){0};
  Term link = state_register(walk->state, access->a.index)->term;
  if (!link || term_root(link) != link || heap_chunk_at(heap, link)) return (BackLink){0};
  const Layout *layout = frame->function->registers.items[access->a.index].layout->target;
  Term own = slot_of(explorer, walk, link), slot = own;
  for (int i = 0; i < MOST_ANCESTORS && slot && (slot = slot_of(explorer, walk, term_root(slot)));
       i++) {
    const Chunk *holder = heap_chunk_at(heap, term_root(slot));
    Term offset = term_subtract(slot, term_root(slot));
    if (!holder || !term_is_constant(offset)) continue;
    int64_t gap = depth_in_part(holder->layout, layout, num_int64(term_constant(offset)));
    if (gap < 0) continue;
    // To follow one member again is to go on, as is to follow what has taken the node's place.
    const Chunk *node = heap_chunk_at(heap, term_root(own));
    if ((term_plus(term_root(own), gap) == own && node && node->layout == layout) ||
        holds(holder, link))
      break;
    *target = term_plus(slot, -gap);
    return (BackLink){true, i > 0, gap};
  }
  return (BackLink){0};
}

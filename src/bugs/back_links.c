#include "bugs/back_links.h"

enum { MOST_RECALLED_STORES = 16, MOST_LINKS = 6 };

typedef struct {
  Term root;
  const Layout *layout; // of the object that the access is to a part of
  int64_t offset;
} Access;

struct FarStore {
  Access access;
  Terms ancestors; // the roots of the blocks that its own may stand for
  const FarStore *earlier;
};

// It has no root unless the next instruction is such an access, to an object of a known type.
static Access next_access(const Explorer *explorer, const Walk *walk, Opcode opcode) {
  const Frame *frame = state_frame(walk->state);
  const Instruction *access = frame_instruction(frame);
  if (access->opcode != opcode) return (Access){0};
  Term pointer = state_operand(explorer->task->machine, walk->state, &access->a).term;
  const Global *global = pointer ? machine_global_at(explorer->task->machine, pointer) : NULL;
  const Layout *layout = access->a.kind == OPERAND_REGISTER
                             ? frame->function->registers.items[access->a.index].layout->target
                         : global ? global->layout
                                  : NULL;
  return (Access){pointer && layout ? term_root(pointer) : TERM_NONE, layout, access->offset};
}

// To follow one member again and again is to go on, not back.
static Terms find_ancestors(Arena *arena, const Explorer *explorer, const Walk *walk, Term root) {
  Terms ancestors = {0};
  Term last_member = TERM_NONE;
  const Layout *last_holder = NULL;
  bool has_turned = false;
  for (int links = 0; links < MOST_LINKS; links++) {
    Term origin = explorer_origin(explorer, walk, root);
    if (!origin || term_root(origin) == root) break;
    root = term_root(origin);
    const Chunk *holder = heap_chunk_at(&walk->state->heap, root);
    const Layout *layout = holder ? holder->layout : NULL;
    Term member = term_subtract(origin, root);
    has_turned |= links && (member != last_member || layout != last_holder);
    last_member = member, last_holder = layout;
    if (has_turned) vec_push(arena, &ancestors, root);
  }
  return ancestors;
}

const FarStore *back_links_note(Arena *arena, const Explorer *explorer, const Walk *walk,
                                const FarStore *stores) {
  FarStore store = {next_access(explorer, walk, IR_STORE), {0}, stores};
  const Layout *layout = store.access.layout;
  if (store.access.root && (layout->kind != LAYOUT_SCALAR || layout->scalar.kind == SCALAR_POINTER))
    store.ancestors = find_ancestors(arena, explorer, walk, store.access.root);
  return store.ancestors.count ? arena_copy(arena, &store, sizeof store) : stores;
}

static bool has_part_at(const Layout *whole, const Layout *part, int64_t offset) {
  if (whole == part) return offset == 0;
  if (whole->kind == LAYOUT_ARRAY && whole->target->size)
    return has_part_at(whole->target, part, offset % whole->target->size);
  vec_each (field, &whole->fields)
    if (offset >= field->offset && has_part_at(field->layout, part, offset - field->offset))
      return true;
  return false;
}

bool back_links_matter(const Explorer *explorer, const Walk *walk, const FarStore *stores) {
  Access load = stores ? next_access(explorer, walk, IR_LOAD) : (Access){0};
  for (int i = 0; load.root && stores && i < MOST_RECALLED_STORES; i++, stores = stores->earlier)
    if (terms_contain(&stores->ancestors, load.root) &&
        has_part_at(load.layout, stores->access.layout, load.offset - stores->access.offset))
      return true;
  return false;
}

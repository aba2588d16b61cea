#include "shape/assumptions.h"

#include "explore/explore.h"
#include "heap/facts.h"
#include "kernel/honesty.h"

enum { GATHERING_STEPS = 12000, MOST_FORKS = 40, MOST_VISITS = 4, MOST_RECALLED_VISITS = 100 };

// A walk's notes: the accesses that it has made through pointers of the input.
typedef struct Visit {
  const Instruction *site;
  Unknown *unknown;
  Term offset;
  const struct Visit *earlier;
} Visit;

typedef struct {
  Arena *arena, *scratch;
  const Task *task;
  Assumptions assumptions;
  bool closes;
  TermMap indexes; // from a root to one more than its unknown's index
} Gatherer;

static void use_layout(MemoryUse *use, const Layout *layout, int64_t offset) {
  if (!layout || layout->size == 0) return;
  if (!use->layout || layout->size > use->layout->size) {
    use->layout = layout;
    use->layout_offset = offset;
  }
  use->low = MIN(use->low, offset);
  use->high = MAX(use->high, offset + layout->size);
}

static void add_read(Arena *arena, MemoryUse *use, Read read) {
  int position = 0;
  vec_each (known, &use->reads) {
    if (known->offset == read.offset && known->shift == read.shift &&
        known->type.bits == read.type.bits) {
      // Of the members of a union, only a pointer can lead on.
      if (read.type.kind == SCALAR_POINTER) *known = read;
      return;
    }
    position += known->offset < read.offset;
  }
  vec_push(arena, &use->reads, read);
  memmove(use->reads.items + position + 1, use->reads.items + position,
          sizeof read * (size_t)(use->reads.count - 1 - position));
  use->reads.items[position] = read;
}

void memory_use_merge(Arena *arena, MemoryUse *use, const MemoryUse *added) {
  use->is_accessed |= added->is_accessed;
  use->is_freed |= added->is_freed;
  use->is_array |= added->is_array;
  use->is_indexed |= added->is_indexed;
  use->is_read_in_bulk |= added->is_read_in_bulk;
  if (added->terminator.bits) use->terminator = added->terminator;
  use->low = MIN(use->low, added->low);
  use->high = MAX(use->high, added->high);
  use_layout(use, added->layout, added->layout_offset);
  vec_each (read, &added->reads) add_read(arena, use, *read);
}

void pointer_use_merge(PointerUse *use, PointerUse added) {
  use->is_tested |= added.is_tested;
  use->is_tested_here |= added.is_tested_here;
  use->is_asserted |= added.is_asserted;
  use->is_called |= added.is_called;
  if (added.presumed) use->presumed = added.presumed;
  use->is_walked |= added.is_walked;
  if (added.back.leads_back && (!use->back.leads_back || added.back.is_shared))
    use->back = added.back;
  if (added.has_count && !use->has_count) use->count_offset = added.count_offset;
  use->has_count |= added.has_count;
  if (added.column.stride) use->column = added.column;
  if (added.is_followed) use->guards = use->is_followed ? use->guards & added.guards : added.guards;
  if (added.is_followed)
    use->tags = use->is_followed ? tags_unite(use->tags, added.tags) : added.tags;
  use->is_followed |= added.is_followed;
}

static Unknown *new_unknown(Gatherer *g, Unknown *parent, int64_t offset, const Layout *layout) {
  Unknown *unknown = arena_one(g->arena, Unknown);
  *unknown = (Unknown){g->assumptions.unknowns.count, parent, offset, .children = {0}};
  use_layout(&unknown->memory, layout, 0);
  vec_push(g->arena, &g->assumptions.unknowns, unknown);
  if (parent) vec_push(g->arena, &parent->children, unknown);
  return unknown;
}

static void name_root(Gatherer *g, Term root, const Unknown *unknown) {
  term_map_set(g->scratch, &g->indexes, root, (Term)unknown->index + 1);
}

static Unknown *unknown_of(const Gatherer *g, Term pointer) {
  Term index = pointer && term_root(pointer) ? term_map_get(&g->indexes, term_root(pointer)) : 0;
  return index ? g->assumptions.unknowns.items[index - 1] : NULL;
}

static Term offset_of(Term pointer) {
  return term_root(pointer) ? term_subtract(pointer, term_root(pointer)) : pointer;
}

static const Layout *register_target(const Frame *frame, int index) {
  return frame->function->registers.items[index].layout->target;
}

// The newest entry of the trail may be a read of the input, by the instruction before this one.
static void note_read(Gatherer *g, const State *state) {
  const Trail *read = state->trail;
  const Frame *frame = state_frame(state);
  Unknown *holder =
      read && frame_instruction(frame) == read->site + 1 ? unknown_of(g, read->address) : NULL;
  if (!holder) return;
  MemoryUse *use = &holder->memory;
  Term place = offset_of(read->address);
  // The pointers of a column share one unknown predicate.
  Column column = column_of_pointer(use->layout, use->is_array, place, read->site->type);
  if (column.bytes && (term_is_constant(place) && !use->is_indexed && !use->is_array))
    column = (Column){0};
  use->is_read_in_bulk |= !term_is_constant(place);
  if (!column.stride && !term_is_constant(place)) return;
  int64_t offset = column.stride ? column.first : num_int64(term_constant(place));
  add_read(g->arena, use, (Read){offset, read->site->type, read->site->shift});
  if (!term_root(read->value)) return;
  Unknown *child = NULL;
  const Layout *target = register_target(frame, read->site->result),
               *variant = layout_has_union_at(use->layout, offset) ? target : NULL;
  vec_each (known, &holder->children)
    if ((*known)->offset == offset && (*known)->pointer.variant == variant) child = *known;
  if (!child) child = new_unknown(g, holder, offset, target);
  child->pointer.variant = variant;
  pointer_use_merge(&child->pointer, (PointerUse){.column = column});
  name_root(g, read->value, child);
}

static bool is_ancestor(const Unknown *ancestor, const Unknown *unknown) {
  do unknown = unknown->parent;
  while (unknown && unknown != ancestor);
  return unknown;
}

// A pointer to a link goes from a list's header to its nodes, and both may have it at one offset.
static bool have_other_types(const Unknown *a, const Unknown *b) {
  const Layout *first = a->memory.layout, *second = b->memory.layout;
  return !a->parent && first && second && first != second && first->kind == LAYOUT_STRUCT &&
         second->kind == LAYOUT_STRUCT && !a->memory.layout_offset && !b->memory.layout_offset;
}

// Returns whether the walk can still teach anything here.
static bool note_visit(Gatherer *g, Walk *walk, Visit visit) {
  // A store through a back link goes to the head as well as to nodes.
  if (g->closes && visit.site->opcode == IR_STORE) return true;
  int visits = 0, recalled = 0;
  for (const Visit *earlier = walk->notes; earlier && recalled++ < MOST_RECALLED_VISITS;
       earlier = earlier->earlier) {
    if (earlier->site != visit.site) continue;
    if (earlier->unknown == visit.unknown && earlier->offset == visit.offset) return true;
    if (earlier->unknown == visit.unknown) visit.unknown->memory.is_array = true;
    if (earlier->offset != visit.offset || !is_ancestor(earlier->unknown, visit.unknown) ||
        have_other_types(earlier->unknown, visit.unknown))
      continue;
    visits++;
    for (Unknown *step = visit.unknown; step != earlier->unknown; step = step->parent)
      step->pointer.is_walked = true;
    bool is_known = false;
    vec_each (repeat, &visit.unknown->repeats) is_known |= *repeat == earlier->unknown;
    if (!is_known) vec_push(g->arena, &visit.unknown->repeats, earlier->unknown);
  }
  visit.earlier = walk->notes;
  if (!visit.unknown->memory.is_array) walk->notes = arena_copy(g->scratch, &visit, sizeof visit);
  return visits < MOST_VISITS;
}

static void note_guards(const Gatherer *g, const Heap *heap, Unknown *unknown) {
  uint64_t guards = 0;
  Tags tags = {0};
  vec_each (chunk, &heap->chunks) {
    if (!unknown->parent || unknown_of(g, chunk->address) != unknown->parent) continue;
    tags = tags_of_chunk(heap, chunk);
    vec_each (cell, &chunk->cells) {
      Term place = offset_of(term_add(chunk->address, cell->offset));
      int64_t offset = term_is_constant(place) ? num_int64(term_constant(place)) : -1;
      if (offset >= 0 && offset < 64 && offset != unknown->offset && cell->value.term &&
          !term_is_constant(cell->value.term) &&
          heap_implies(heap, term_ne(cell->value.term, TERM_ZERO)))
        guards |= (uint64_t)1 << offset;
    }
  }
  pointer_use_merge(&unknown->pointer,
                    (PointerUse){.is_followed = true, .guards = guards, .tags = tags});
}

static void note_count(const Gatherer *g, const Heap *heap, Unknown *array, Term offset,
                       Term length) {
  const Layout *element = array->memory.layout;
  vec_each (chunk, &heap->chunks) {
    if (array->pointer.has_count || !array->parent ||
        unknown_of(g, chunk->address) != array->parent)
      continue;
    vec_each (cell, &chunk->cells) {
      Term place = offset_of(term_add(chunk->address, cell->offset)), count = cell->value.term;
      if (!count || !term_is_variable(count) || term_root(count) || !term_is_constant(place))
        continue;
      Term bytes = term_scale(num(element && element->size ? element->size : 1), count);
      if (heap_implies(heap, term_le(term_add(offset, length), bytes)))
        pointer_use_merge(
            &array->pointer,
            (PointerUse){.has_count = true, .count_offset = num_int64(term_constant(place))});
    }
  }
}

static bool has_array_at(const Layout *layout, int64_t offset) {
  vec_each (field, &layout->fields)
    if (offset >= field->offset && offset < field->offset + field->layout->size &&
        has_array_at(field->layout, offset - field->offset))
      return true;
  return layout->kind == LAYOUT_ARRAY;
}

// Such an access, unlike one to an element of an array of structs, needs no more than the struct.
static bool is_in_member_array(const MemoryUse *use, const Layout *accessed, Term offset) {
  const Layout *layout = use->layout;
  if (!layout || layout->kind != LAYOUT_STRUCT || accessed == layout || offset == TERM_ZERO)
    return false;
  Num start = num_subtract(term_constant(offset), num(use->layout_offset));
  const TermNode *node = term_node(offset);
  for (int i = 0; i < node->count; i++)
    if (num_is(num_abs(node->monomials[i].coefficient), layout->size)) return false;
  return (num_fits_int64(start) && has_array_at(layout, num_int64(start))) ||
         column_at(layout, false, offset).bytes;
}

static bool note_access(Gatherer *g, Walk *walk, const Operand *operand, int64_t offset,
                        Term length) {
  const Frame *frame = state_frame(walk->state);
  Term pointer = state_operand(g->task->machine, walk->state, operand).term;
  Unknown *unknown = unknown_of(g, pointer);
  if (!unknown || !length) return true;
  // After `x == y`, an access may be meant for either, and other paths will tell.
  for (const Binding *binding = walk->state->heap.bindings; binding; binding = binding->earlier)
    if (term_root(binding->value) == term_root(pointer) && !unknown->parent &&
        !unknown->memory.is_accessed)
      return true;
  MemoryUse *use = &unknown->memory;
  use->is_accessed = true;
  if (!heap_chunk_at(&walk->state->heap, term_root(pointer)))
    note_guards(g, &walk->state->heap, unknown);
  Term base = offset_of(pointer);
  const Layout *accessed =
      operand->kind == OPERAND_REGISTER ? register_target(frame, operand->index) : NULL;
  if (is_in_member_array(use, accessed, base)) {
    use->is_indexed = true;
    return note_visit(g, walk, (Visit){frame_instruction(frame), unknown, TERM_ZERO, NULL});
  }
  if (base != TERM_ZERO || !term_is_constant(length))
    note_count(g, &walk->state->heap, unknown, base, length);
  if (!note_visit(g, walk, (Visit){frame_instruction(frame), unknown, base, NULL})) return false;
  use->is_array |= !term_is_constant(base) || !term_is_constant(length);
  if (use->is_array) return true;
  int64_t start = num_int64(term_constant(base));
  if (operand->kind == OPERAND_REGISTER)
    use_layout(use, register_target(frame, operand->index), start);
  use->low = MIN(use->low, start + offset);
  use->high = MAX(use->high, start + offset + num_int64(term_constant(length)));
  return true;
}

static const Trail *read_of(const State *state, Term number) {
  const Trail *read = term_root(number) ? NULL : state->trail;
  while (read && read->value != number) read = read->earlier;
  return read;
}

// What is compared with a string, element by element, is taken to be one.
static void note_text_comparison(const Gatherer *g, const Trail *read, const Trail *other_read) {
  Unknown *holder = read ? unknown_of(g, read->address) : NULL;
  const Unknown *other = other_read ? unknown_of(g, other_read->address) : NULL;
  if (holder && other && other->memory.terminator.bits == 8 && read->site->type.bits == 8)
    holder->memory.terminator = read->site->type;
}

static void note_null_test(Gatherer *g, const State *state, Term tested) {
  const Frame *frame = state_frame(state);
  const Instruction *instruction = frame_instruction(frame);
  const Trail *read = read_of(state, tested);
  if (read) {
    Unknown *holder = unknown_of(g, read->address);
    if (holder) holder->memory.terminator = read->site->type;
    return;
  }
  Unknown *unknown = unknown_of(g, tested);
  if (!unknown || heap_chunk_at(&state->heap, term_root(tested))) return;
  if (instruction->opcode == IR_BRANCH &&
      code_only_fails(g->task->machine->program, frame->function,
                      instruction->targets[instruction->relation != RELATION_EQ])) {
    unknown->pointer.is_asserted = true;
  } else {
    unknown->pointer.is_tested = true;
    unknown->pointer.is_tested_here |= frame->function == g->task->function;
  }
}

static void note_comparison(Gatherer *g, const State *state, Term a, Term b) {
  if (!a || !b) return;
  if (b == TERM_ZERO && !term_is_constant(a)) note_null_test(g, state, a);
  if (!term_is_constant(a) && !term_is_constant(b))
    note_text_comparison(g, read_of(state, a), read_of(state, b));
  Unknown *unknown = unknown_of(g, a), *other = unknown_of(g, b);
  Term offset = term_subtract(offset_of(b), offset_of(a));
  if (!unknown || !other || unknown == other || !term_is_constant(offset)) return;
  vec_each (known, &unknown->comparisons)
    if (known->other == other) return;
  vec_push(g->arena, &unknown->comparisons, (Comparison){other, num_int64(term_constant(offset))});
}

static void note_order(const Gatherer *g, Term a, Term b) {
  Unknown *first = unknown_of(g, a), *second = unknown_of(g, b);
  if (!first || !second || first == second) return;
  first->ordered_with = second;
  second->ordered_with = first;
}

// Against a literal, the code of these shows no test for the other's end.
static void note_compared_strings(const Gatherer *g, const State *state, const Instruction *call,
                                  const Function *callee) {
  if (!callee->is_model || !g_pattern_match_simple("str*cmp", callee->name)) return;
  vec_each (argument, &call->arguments) {
    Unknown *text = unknown_of(g, state_operand(g->task->machine, state, argument).term);
    if (text) text->memory.terminator = (Scalar){SCALAR_SIGNED, 8};
  }
}

static void note_call(Gatherer *g, const State *state, const Instruction *call) {
  const Machine *machine = g->task->machine;
  Term target = state_operand(machine, state, &call->a).term;
  const Function *callee = target ? state_callee(machine, state, target) : NULL;
  if (unknown_of(g, target))
    pointer_use_merge(
        &unknown_of(g, target)->pointer,
        (PointerUse){.is_called = true, .presumed = state_operand(machine, state, &call->b).term});
  if (callee) note_compared_strings(g, state, call, callee);
  if (!callee || call->arguments.count == 0 ||
      (callee->intrinsic != INTRINSIC_FREE && callee->intrinsic != INTRINSIC_BLOCK_SIZE))
    return;
  Term pointer = state_operand(machine, state, call->arguments.items).term;
  Unknown *freed = unknown_of(g, pointer);
  if (!freed) return;
  if (freed->pointer.variant) note_guards(g, &state->heap, freed);
  freed->memory.is_freed = freed->memory.is_accessed = true;
  if (term_is_constant(offset_of(pointer)))
    freed->memory.low = MIN(freed->memory.low, num_int64(term_constant(pointer)));
}

// False if the walk cannot go on.
static bool note_back_link(Gatherer *g, const Explorer *explorer, Walk *walk) {
  Term target;
  BackLink back = closing_find(explorer, walk, &target);
  if (!back.leads_back) return true;
  const Instruction *access = frame_instruction(state_frame(walk->state));
  Term link = state_register(walk->state, access->a.index)->term;
  g->assumptions.may_close |= access->opcode == IR_STORE;
  if (!g->closes || !unknown_of(g, link)) return true;
  pointer_use_merge(&unknown_of(g, link)->pointer, (PointerUse){.back = back});
  return heap_assume(g->scratch, &walk->state->heap, term_eq(link, target));
}

static bool observe_step(void *context, Explorer *explorer, Walk *walk) {
  Gatherer *g = context;
  const State *state = walk->state;
  const Instruction *instruction = frame_instruction(state_frame(state));
  note_read(g, state);
  if (!note_back_link(g, explorer, walk)) return false;
  Term a = state_operand(g->task->machine, state, &instruction->a).term;
  Term b = state_operand(g->task->machine, state, &instruction->b).term;
  Term length = state_operand(g->task->machine, state, &instruction->c).term;
  switch (instruction->opcode) {
  case IR_LOAD:
  case IR_STORE:
    return note_access(g, walk, &instruction->a, instruction->offset,
                       term_int(scalar_bytes(instruction->type, instruction->shift)));
  case IR_COPY:
    if (unknown_of(g, b)) unknown_of(g, b)->memory.is_read_in_bulk = true;
    return note_access(g, walk, &instruction->b, 0, length) &&
           note_access(g, walk, &instruction->a, 0, length);
  case IR_FILL: return note_access(g, walk, &instruction->a, 0, length);
  case IR_COMPARE:
  case IR_BRANCH:
    if (instruction->relation == RELATION_EQ || instruction->relation == RELATION_NE) {
      note_comparison(g, state, a, b);
      note_comparison(g, state, b, a);
    } else {
      note_order(g, a, b);
    }
    break;
  case IR_DIFFERENCE: note_order(g, a, b); break;
  case IR_CALL: note_call(g, state, instruction); break;
  default: break;
  }
  return walk->forks < MOST_FORKS;
}

static bool observe_end(void *context, Explorer *explorer, Walk *walk) {
  (void)context, (void)explorer, (void)walk;
  return true;
}

Assumptions assumptions_gather(Arena *arena, const Task *task, bool closes) {
  Gatherer g = {arena, arena_new(), task, .closes = closes};
  Task unwatched = *task;
  unwatched.properties = 1U << PROPERTY_MEMORY;
  Explorer explorer;
  explorer_init(&explorer, g.scratch, &unwatched, (Observer){observe_step, observe_end, &g},
                &(Budget){GATHERING_STEPS});
  explorer.executor.is_coarse = explorer.leaps = true;
  for (int i = 0; i < explorer.arguments.count; i++) {
    const Unknown *unknown =
        new_unknown(&g, NULL, 0, task->function->registers.items[i].layout->target);
    if (term_root(explorer.arguments.items[i])) name_root(&g, explorer.arguments.items[i], unknown);
  }
  vec_each (chunk, &explorer.start.state->heap.chunks) {
    name_root(&g, chunk->address, new_unknown(&g, NULL, 0, chunk->layout));
    vec_push(arena, &g.assumptions.globals, chunk->address);
  }
  explorer_run_all(&explorer);
  arena_free(g.scratch);
  return g.assumptions;
}

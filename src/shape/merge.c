#include "shape/merge.h"

#include "arith/effort.h"
#include "arith/hull.h"
#include "shape/cells.h"
#include "shape/elements.h"
#include "shape/hints.h"

enum {
  MOST_JOINS = 60,
  MOST_DISJUNCTS = 400,
  MOST_OF_ONE_SHAPE = 40,
  MOST_ATOMS_PER_SLOT = 4,
  MOST_FACTS = 100
};

Merger merger_new(Arena *arena, Folder folder, Machine *machine, Precision precision,
                  Leftover leftover, Budget *budget) {
  return (Merger){
      arena,    folder, machine, precision,
      leftover, budget, false,   arena_array(arena, bool *, machine->program->functions.count)};
}

static bool gives_flag(const Instruction *instruction, const bool *flags) {
  const Operand *a = &instruction->a;
  switch (instruction->opcode) {
  case IR_MOVE:
  case IR_CONVERT:
    return a->kind == OPERAND_CONSTANT || (a->kind == OPERAND_REGISTER && flags[a->index]);
  case IR_COMPARE:
  case IR_UNDEFINED:
  case IR_FORGET: return true;
  default: return false;
  }
}

static const bool *find_flags(Merger *merger, const Function *function) {
  bool **flags = &merger->flags[function->index];
  if (*flags) return *flags;
  *flags = arena_array(merger->arena, bool, function->registers.count);
  for (int i = function->parameter_count; i < function->registers.count; i++) (*flags)[i] = true;
  for (int pass = 0; pass < 3; pass++)
    vec_each (instruction, &function->code)
      if (instruction->result != NO_REGISTER && !gives_flag(instruction, *flags))
        (*flags)[instruction->result] = false;
  return *flags;
}

static bool constants_differ(Value a, Value b) {
  return a.term && b.term && a.term != b.term && term_is_constant(a.term) &&
         term_is_constant(b.term);
}

static bool is_count(Value constant) { return num_bit_length(term_constant(constant.term)) > 1; }

static bool flags_differ(Merger *merger, const Heap *known, const State *state) {
  const Value *a = known->slots.items, *b = state->heap.slots.items;
  if (merger->precision.merges_flags) return false;
  if (state->status == STATE_RETURNED) {
    Value x = a[known->slots.count - 1], y = b[known->slots.count - 1];
    return constants_differ(x, y) && !(merger->joins_counts && is_count(x) && is_count(y));
  }
  vec_each (frame, &state->frames) {
    const bool *flags = find_flags(merger, frame->function);
    for (int i = 0; i < frame->function->registers.count; i++) {
      Value x = a[frame->base + i], y = b[frame->base + i];
      bool is_character = frame->function->registers.items[i].layout->scalar.bits == 8;
      if (flags[i] && constants_differ(x, y)) return true;
      if (merger->precision.separates_data && is_character &&
          (x.term == TERM_ZERO) != (y.term == TERM_ZERO))
        return true;
    }
  }
  return false;
}

static bool has_enough_cells(const Merger *merger, const Disjunct *disjunct, const Heap *heap) {
  return !merger->precision.keeps_cells ||
         cells_count_known(&disjunct->heap) >= cells_count_known(heap);
}

static bool covers(Merger *merger, const Disjunct *disjunct, const Heap *heap) {
  // A disjunct that says nothing of some memory would lose it for good.
  Entailment entailment = {heap, &disjunct->heap, heap->slots.count, LEFTOVER_NONE};
  return prover_prove(merger->folder.prover, merger->folder.arena, &entailment, &(Attempt){0});
}

static bool joins_coarsely(const Merger *merger) {
  return merger->precision.is_coarse && !merger->precision.joins_finely;
}

static void charge_for_hull(Merger *merger, const Generalisation *common) {
  budget_spend(merger->budget,
               20 + (joins_coarsely(merger) ? 2 : 10) * common->variables.count + effort_take());
}

static Terms image_of(const Merger *merger, const Generalisation *common, int side,
                      const Terms *facts) {
  return (joins_coarsely(merger) ? hull_coarse_image : hull_image)(
      merger->folder.arena, facts, &common->variables, &common->values[side]);
}

static void join(Merger *merger, Disjunct *disjunct, const Generalisation *common,
                 const State *state) {
  Arena *scratch = merger->folder.arena;
  State known = {.heap = disjunct->heap, .frames = state->frames};
  vec_unshare(scratch, &known.heap.facts);
  state_assume_types(scratch, &known);
  Terms old = image_of(merger, common, 0, &known.heap.facts);
  Terms added = image_of(merger, common, 1, &state->heap.facts);
  Hints hints = hints_find(scratch, merger->machine, common, state);
  Terms joined =
      joins_coarsely(merger)
          ? hull_coarse_join(scratch, &old, &added, &hints.facts, disjunct->joins)
          : hull_join(scratch, &old, &added, &common->variables, &hints, disjunct->joins);
  disjunct->joins++;
  disjunct->heap = heap_copy(merger->arena, &common->shape);
  vec_each (fact, &joined) vec_push(merger->arena, &disjunct->heap.facts, *fact);
  charge_for_hull(merger, common);
}

// A hash of which atoms the slots and the cells point to.
static uint64_t outline_of(const Heap *heap) {
  uint64_t outline = 0;
  vec_each (chunk, &heap->chunks) {
    uint64_t own = 1 + chunk->storage;
    for (int i = 0; i < heap->slots.count; i++)
      if (heap->slots.items[i].term &&
          term_root(heap->slots.items[i].term) == term_root(chunk->address))
        own = own * 8191 + (uint64_t)i;
    vec_each (cell, &chunk->cells)
      if (cell->value.term && term_root(cell->value.term) && term_is_constant(cell->offset) &&
          heap_chunk_at(heap, term_root(cell->value.term)))
        own += 131 * (1 + num_hash(term_constant(cell->offset)));
    outline += own * own * 0x9E3779B97F4A7C15U >> 7;
  }
  return outline;
}

static int add_disjunct(Merger *merger, int count, const Heap *heap, Disjunct *fresh) {
  Generalisation common;
  int atoms = heap->instances.count;
  vec_each (chunk, &heap->chunks)
    atoms += chunk->storage == STORAGE_HEAP || chunk->storage == STORAGE_BORROWED;
  int pointers = 2 + heap->chunks.count + heap->instances.count - atoms;
  vec_each (slot, &heap->slots) pointers += slot->term && term_root(slot->term);
  if (count >= MOST_DISJUNCTS || atoms > MOST_ATOMS_PER_SLOT * pointers + merger->precision.delay ||
      !generalise(merger->folder.arena, heap, heap, merger->precision.likeness, &common))
    return MERGE_FAILED;
  charge_for_hull(merger, &common);
  *fresh = (Disjunct){heap_copy(merger->arena, &common.shape), outline_of(heap), 0};
  Terms image = image_of(merger, &common, 0, &heap->facts);
  vec_each (fact, &image) vec_push(merger->arena, &fresh->heap.facts, *fact);
  return count;
}

// Projection is exponential, and long straight code leaves many facts about its temporaries.
static void thin_out_facts(Terms *facts) {
  for (int widest = 4; facts->count > MOST_FACTS && widest > 0; widest--)
    for (int i = facts->count - 1; i >= 0; i--)
      if (term_node(facts->items[i])->count > widest && !term_root(facts->items[i]))
        vec_remove(facts, i);
}

int merge_state(Merger *merger, Disjunct **disjuncts, int count, State *state, Disjunct *fresh) {
  Heap *heap = &state->heap;
  fold_drop_garbage(merger->folder.arena, heap, merger->leftover);
  Heap exact = heap_copy(merger->folder.arena, heap);
  if (!merger->precision.is_literal) cells_forget_stale(merger->folder.arena, state);
  for (int i = count - 1; i >= 0; i--)
    if (has_enough_cells(merger, disjuncts[i], heap) && covers(merger, disjuncts[i], &exact))
      return MERGE_COVERED;
  bool has_runs = false;
  vec_each (instance, &heap->instances) has_runs |= instance->head.predicate->element != NULL;
  merger->folder.empties_arrays =
      has_runs && elements_are_being_freed(merger->machine->program, state);
  merger->folder.kept_elements =
      has_runs ? cells_current_elements(merger->folder.arena, state, merger->precision.keeps_cells)
               : (Terms){0};
  fold_heap(&merger->folder, heap, merger->precision.naming);
  merger->folder.kept_elements.count = 0;
  if (!joins_coarsely(merger)) thin_out_facts(&heap->facts);
  fold_drop_garbage(merger->folder.arena, heap, merger->leftover);

  int partner = -1, alike = 0, agreeing = 0;
  bool partner_agrees = false;
  uint64_t outline = outline_of(heap);
  Generalisation chosen = {0};
  for (int i = 0; i < count; i++) {
    Generalisation common;
    if (disjuncts[i]->outline != outline || !budget_spend(merger->budget, state_weight(state)) ||
        !generalise(merger->folder.arena, &disjuncts[i]->heap, heap, merger->precision.likeness,
                    &common))
      continue;
    bool agrees = !flags_differ(merger, &disjuncts[i]->heap, state) &&
                  (!merger->precision.keeps_cells ||
                   cells_count_known(&disjuncts[i]->heap) == cells_count_known(heap)) &&
                  !(merger->precision.separates_data && common.constant_cells_differ);
    alike++;
    agreeing += agrees;
    if (partner_agrees && !agrees) continue;
    partner = i;
    partner_agrees = agrees;
    chosen = common;
  }
  if (agreeing <= merger->precision.delay && alike < MOST_OF_ONE_SHAPE)
    return add_disjunct(merger, count, heap, fresh);
  if (disjuncts[partner]->joins >= MOST_JOINS) return MERGE_FAILED;
  join(merger, disjuncts[partner], &chosen, state);
  return partner;
}

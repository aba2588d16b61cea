#include "shape/given.h"

#include "ir/flow.h"

static int count_atoms(const Heap *heap) { return heap->chunks.count + heap->instances.count; }

// A disjunct about an empty structure may hold with the whole structure left over.
static bool match_most(Arena *arena, Prover *prover, const WrittenCase *written, const State *state,
                       Matches *matches) {
  const Heaps *disjuncts = &written_invariant(written, state_frame(state)->pc)->disjuncts;
  Heap probe = written_probe(arena, written, state);
  for (int i = 0;
       i < disjuncts->count && (!matches->count || count_atoms(&matches->items[0].frame)); i++) {
    Attempt attempt;
    if (!prover_prove(prover, arena,
                      &(Entailment){&probe, &disjuncts->items[i], disjuncts->items[i].slots.count,
                                    LEFTOVER_ANY},
                      &attempt) ||
        (matches->count && count_atoms(&matches->items[0].frame) <= count_atoms(&attempt.frame)))
      continue;
    matches->count = 0;
    vec_push(arena, matches, (Match){i, attempt.derivation.substitution, attempt.frame});
  }
  Advisor advisor = prover_advisor(prover);
  return matches->count || written_invariant_holds(arena, &advisor, written, state, matches);
}

static bool *find_changed(Arena *arena, const Program *program, const Frame *frame) {
  const Function *function = frame->function;
  bool *is_changed = arena_array(arena, bool, function->registers.count);
  for (int pc = frame->pc; pc <= flow_loop_end(program, function, frame->pc); pc++)
    if (function->code.items[pc].result != NO_REGISTER)
      is_changed[function->code.items[pc].result] = true;
  return is_changed;
}

static State *restate(Arena *arena, const Program *program, const WrittenCase *written,
                      const State *state, const Match *match) {
  const Frame *frame = state_frame(state);
  Heap pattern = written_invariant(written, frame->pc)->disjuncts.items[match->choice];
  const bool *is_changed = find_changed(arena, program, frame);
  State shell = *state;
  shell.heap = match->frame;
  State *result = state_copy(arena, &shell);
  int count = pattern.slots.count, ghosts = written->pre.slots.count,
      own = result->heap.slots.count -= count;
  // The slots that stay are matched, and all are then read from a second copy.
  Term *actuals = arena_array(arena, Term, count);
  vec_unshare(arena, &pattern.slots);
  for (int i = 0; i < count; i++) {
    Value slot = pattern.slots.items[i];
    vec_push(arena, &pattern.slots, slot);
    if (i < ghosts || !is_changed[i - ghosts])
      actuals[i] =
          (i < ghosts ? result->heap.slots.items[i] : *state_register(result, i - ghosts)).term;
  }
  if (!heap_conjoin(arena, &result->heap, &pattern, actuals, count)) return NULL;
  for (int i = 0; i < count - ghosts; i++) {
    Term *value = &state_register(result, i)->term,
         stated = result->heap.slots.items[own + ghosts + i].term;
    bool is_pointer = frame->function->registers.items[i].layout->scalar.kind == SCALAR_POINTER;
    if (is_changed[i] && *value)
      *value = stated ? stated : term_fresh(is_pointer ? SORT_POINTER : SORT_INTEGER);
  }
  result->heap.slots.count = own;
  state_assume_types(arena, result);
  return result;
}

bool given_restate(Arena *arena, const Program *program, Prover *prover, const WrittenCase *written,
                   const State *state, Restatements *results) {
  Matches matches = {0};
  if (!match_most(arena, prover, written, state, &matches)) return false;
  vec_each (match, &matches) {
    State *restated = restate(arena, program, written, state, match);
    if (restated) vec_push(arena, results, (Restated){restated, match->choice});
  }
  return true;
}

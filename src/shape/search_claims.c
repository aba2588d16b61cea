// Searches with one fixed precision: for other claims than safety, and for safety in special cases.
#include "exec/start.h"
#include "shape/searcher.h"

const Checked *shape_search_without_memory(ShapeSearch *search) {
  enum { STEPS = 3000000 };
  const Task *task = search->task;
  if (!proof_may_ignore_memory(task, &SAFETY) || task->machine->heeds_annotations) return NULL;
  Request request = {task,
                     &SAFETY,
                     CUT_AT_JOINS,
                     {.likeness.merges_null = true, .merges_flags = true},
                     &(Predicates){0},
                     .ignores_memory = true};
  request.pre = start_precondition(search->arena, task->machine, task->function);
  request.pre.chunks.count = 0;
  Proof *proof = search_analyse(search, &request, STEPS).proof;
  return proof ? search_finish_proof(search, &request, proof, STEPS) : NULL;
}

const Checked *shape_search_dead_edges(ShapeSearch *search) {
  static const Claim claim = {CLAIM_DEAD_EDGES, NULL, 0};
  const Task *task = search->task;
  Heap pre = start_precondition(search->arena, task->machine, task->function);
  for (Cuts cuts = CUT_AT_LOOPS; cuts <= CUT_AT_JOINS; cuts++) {
    Request request = {task,
                       &claim,
                       cuts,
                       {.separates_data = cuts == CUT_AT_LOOPS, .is_coarse = cuts == CUT_AT_JOINS},
                       &(Predicates){0},
                       .pre = pre};
    Proof *proof = search_analyse(search, &request, DEAD_EDGE_STEPS).proof;
    if (proof) return search_check(search, task, &claim, proof, 2 * DEAD_EDGE_STEPS);
  }
  return NULL;
}

const Checked *shape_search_divergence(ShapeSearch *search, const Claim *claim, bool finds_strides,
                                       Budget *budget) {
  int64_t steps = budget->steps;
  Predicates predicates = {0};
  search_find_predicates(search, DETAIL_LINKS, &predicates);
  Precision precision = {
      {.finds_strides = finds_strides}, .separates_data = true, .delay = finds_strides ? 0 : 1};
  Request request = {search->task, claim,       CUT_AT_LOOPS,
                     precision,    &predicates, .pre = {.bindings = NULL}};
  int64_t steps_left = search->steps_left;
  Proof *proof = search_analyse(search, &request, steps).proof;
  budget_spend(budget, steps_left - search->steps_left);
  search->steps_left = steps_left;
  return proof ? search_check(search, search->task, claim, proof, 4 * steps) : NULL;
}

const Checked *shape_search_exhaustive(ShapeSearch *search, int64_t steps) {
  Proof *proof = arena_one(search->arena, Proof);
  proof->cuts = CUT_NOWHERE;
  vec_push(search->arena, &proof->contracts, (Contract){.function = search->task->function});
  return search_check(search, search->task, &SAFETY, proof, steps);
}

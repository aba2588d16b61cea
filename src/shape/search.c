#include "shape/search.h"

#include "exec/start.h"
#include "heap/predicate.h"
#include "ir/flow.h"
#include "kernel/honesty.h"
#include "shape/analysis.h"
#include "shape/derive.h"
#include "shape/ensures.h"
#include "shape/footprint.h"
#include "shape/inference.h"
#include "shape/naming.h"
#include "shape/post_predicate.h"
#include "shape/strengthen.h"
#include "shape/synthesis.h"
#include "shape/variants.h"

#include <glib.h>

enum { MOST_STRENGTHENINGS = 6, TOTAL_STEPS = 2100000, DEAD_EDGE_STEPS = 200000 };

typedef struct {
  Cuts cuts;
  Precision precision;
  Detail detail;
  int64_t steps;
  bool is_for_large_code; // worth trying only after a search has run out of steps
} Strategy;

static const Strategy strategies[] = {
    {CUT_AT_LOOPS, {{.forgets_sizes = true}, .naming = NAMED_WIDENED}, DETAIL_LINKS, 100000, false},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 30000, false},
    {CUT_AT_LOOPS, {{.merges_null = true}, .naming = NAMED_LIFTED}, DETAIL_LINKS, 160000, false},
    {CUT_AT_LOOPS, {{.forgets_sizes = true}, .separates_data = true}, DETAIL_DATA, 200000, false},
    {CUT_AT_LOOPS, {.separates_data = true, .keeps_cells = true}, DETAIL_LINKS, 100000, false},
    {CUT_AT_LOOPS, {{.forgets_sizes = true}, .naming = NAMED_WIDENED}, DETAIL_LINKS, 600000, true},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 300000, true},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_DATA, 200000, false},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_LINKS, 400000, false},
    {CUT_AT_LOOPS,
     {{.finds_strides = true}, .separates_data = true, .keeps_cells = true, .delay = 3},
     DETAIL_LINKS,
     200000,
     false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_BACKBONE,
     200000,
     false},
    {CUT_AT_JOINS,
     {{.merges_null = true, .forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     1000000,
     true},
};

struct ShapeSearch {
  Arena *arena;
  const Task *task;
  Budget budget; // of the attempt under way
  int64_t steps_left;
  Prover *prover;
  VEC(Precondition) candidates;
  Assumptions assumptions;
  Samples samples;
  FieldRole **roles; // NULL until samples are taken
  int attempts;      // each strategy with each candidate
  int last_success;
  bool was_too_large, is_hopeless;
  const Finding *obstacle;
};

static const Claim SAFETY = {CLAIM_SAFETY, NULL, 0};

// Returns the departures from the usual reading that the assumptions allow.
static Reading add_candidate(ShapeSearch *search, Reading reading) {
  Precondition pre;
  if (!derive_precondition(search->arena, search->task, &search->assumptions, reading, &pre))
    return pre.choices;
  pre.heap = footprint_with_ghosts(search->arena, &pre.heap, true);
  vec_each (known, &search->candidates)
    if (reading == READING_SINGLE_NODES && known->heap.chunks.count == pre.heap.chunks.count &&
        known->heap.instances.count == pre.heap.instances.count &&
        known->predicates.count == pre.predicates.count)
      return pre.choices;
  vec_push(search->arena, &search->candidates, pre);
  return pre.choices;
}

static void add_candidates(ShapeSearch *search) {
  const Task *task = search->task;
  if (task->is_whole_program) {
    vec_push(search->arena, &search->candidates, (Precondition){0});
    return;
  }
  search->assumptions = assumptions_gather(search->arena, task);
  // The usual reading, and then each departure from it that would make a difference.
  Reading met = add_candidate(search, READING_USUAL);
  for (Reading departure = 1; departure <= met; departure <<= 1)
    if (met & departure) add_candidate(search, departure);
}

// A whole program is one function to judge, where a library has thousands.
static int64_t allowance(const Task *task, int64_t steps) {
  return task->is_whole_program ? steps : steps / 3;
}

ShapeSearch *shape_search_new(Arena *arena, const Task *task) {
  ShapeSearch *search = arena_one(arena, ShapeSearch);
  *search = (ShapeSearch){arena, task, .steps_left = allowance(task, TOTAL_STEPS)};
  search->prover = prover_new(arena, &search->budget);
  return search;
}

static bool has_cycles(const Task *task) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions) {
    const Function *function = program->functions.items[*index];
    if (function->loops.count || flow_is_recursive(program, function)) return true;
  }
  return false;
}

// False if the detail gives nothing that another does not.
static bool find_predicates(ShapeSearch *search, Detail detail, Predicates *predicates) {
  if (!search->roles) {
    if (function_allocates(search->task) && has_cycles(search->task))
      search->samples = samples_take(search->arena, search->task);
    variants_set_markers_apart(&search->samples);
    search->roles = roles_assign(search->arena, &search->samples);
  }
  vec_unshare(search->arena, predicates);
  bool is_distinct =
      synthesise_predicates(search->arena, &search->samples, search->roles, detail, predicates);
  name_predicates(search->arena, predicates);
  vec_each (predicate, predicates)
    if ((*predicate)->arity == 1 && !(*predicate)->array)
      predicate_add_array(search->arena, (Predicate *)*predicate,
                          machine_pointer_type(search->task->machine));
  return is_distinct;
}

static void note_obstacle(ShapeSearch *search, const Finding *obstacle) {
  if (!search->obstacle) search->obstacle = arena_copy(search->arena, obstacle, sizeof *obstacle);
}

static const Checked *check(ShapeSearch *search, const Task *task, const Claim *claim,
                            const Proof *proof, int64_t steps) {
  search->budget = (Budget){steps};
  Advisor advisor = prover_advisor(search->prover);
  const Checked *checked =
      check_proof(search->arena, task, claim, proof, &advisor, &search->budget);
  if (checked_obstacle(checked) && claim->kind == CLAIM_SAFETY && proof->cuts != CUT_NOWHERE)
    note_obstacle(search, checked_obstacle(checked));
  return checked_obstacle(checked) ? NULL : checked;
}

static Analysis analyse(ShapeSearch *search, Request *request, int64_t steps) {
  search->budget = (Budget){steps};
  request->prover = search->prover;
  request->budget = &search->budget;
  Analysis analysis = analysis_run(search->arena, request);
  search->steps_left -= steps - search->budget.steps;
  if (analysis.proof) analysis.proof->ensures = analysis.proof->contracts.items[0].posts;
  return analysis;
}

// Tries for a postcondition that is a predicate of its own, such as a doubly linked list.
static Proof *with_post_predicate(ShapeSearch *search, Request request, int64_t steps) {
  Heap post;
  search->budget = (Budget){steps};
  if (request.task->is_whole_program ||
      !flow_is_recursive(request.task->machine->program, request.task->function) ||
      !post_predicate_derive(search->arena, request.task, &request.pre, search->prover,
                             &search->budget, &post))
    return NULL;
  Heaps *posts = arena_one(search->arena, Heaps);
  vec_push(search->arena, posts, post);
  request.posts = posts;
  return analyse(search, &request, steps).proof;
}

static const Checked *finish_proof(ShapeSearch *search, const Request *request, Proof *proof,
                                   int64_t steps) {
  search->budget = (Budget){steps};
  Folder folder = {search->arena, search->prover, .predicates = request->predicates};
  Heaps posts = proof->ensures;
  proof->ensures =
      ensures_normalise(&folder, proof->contracts.items, proof_leftover(search->task, &SAFETY));
  const Checked *checked = check(search, search->task, &SAFETY, proof, 2 * steps);
  if (checked || posts.count == 0) return checked;
  proof->ensures = posts;
  return check(search, search->task, &SAFETY, proof, 2 * steps);
}

static Proof *with_inference(const ShapeSearch *search, const Precondition *candidate, Proof *proof,
                             bool has_post_predicate) {
  Inference inference = {&search->assumptions, candidate, has_post_predicate};
  if (!search->task->is_whole_program)
    proof->inference = arena_copy(search->arena, &inference, sizeof inference);
  return proof;
}

static const Checked *attempt(ShapeSearch *search, const Strategy *strategy,
                              const Precondition *candidate) {
  Predicates predicates = candidate->predicates;
  if (!find_predicates(search, strategy->detail, &predicates)) return NULL;
  // Without predicates, the strategy after the first is the same as the first.
  if (strategy == &strategies[1] && predicates.count == 0) return NULL;
  Request request = {search->task,        &SAFETY,     strategy->cuts,
                     strategy->precision, &predicates, .pre = candidate->heap};
  Proof *direct =
      strategy == strategies ? with_post_predicate(search, request, strategy->steps) : NULL;
  const Checked *checked =
      direct ? check(search, search->task, &SAFETY, with_inference(search, candidate, direct, true),
                     strategy->steps)
             : NULL;
  for (int round = 0; !checked && round <= MOST_STRENGTHENINGS; round++) {
    Analysis analysis = analyse(search, &request, MIN(search->steps_left, strategy->steps));
    if (analysis.proof)
      return finish_proof(search, &request,
                          with_inference(search, candidate, analysis.proof, false),
                          strategy->steps);
    search->was_too_large |= budget_exhausted(&search->budget);
    search->is_hopeless = analysis.meets_unmodelled;
    if (search->is_hopeless) search->obstacle = NULL;
    if (!strengthen_precondition(search->arena, search->task, &request.pre, &analysis.failures)) {
      note_obstacle(search, &analysis.obstacle);
      break;
    }
  }
  return checked;
}

const Checked *shape_search_next(ShapeSearch *search, bool only_once) {
  if (search->attempts == 0) add_candidates(search);
  int count = search->candidates.count;
  while (search->attempts < count * (int)G_N_ELEMENTS(strategies) && search->steps_left > 0 &&
         !search->is_hopeless) {
    const Strategy *strategy = &strategies[search->attempts / count];
    const Precondition *candidate = &search->candidates.items[search->attempts++ % count];
    if (strategy->is_for_large_code && !search->was_too_large) continue;
    const Checked *checked = attempt(search, strategy, candidate);
    if (checked) search->last_success = search->attempts - 1;
    if (checked || only_once) return checked;
  }
  return NULL;
}

const Checked *shape_search_again(ShapeSearch *search, const Heap *pre) {
  int count = search->candidates.count, last = search->last_success;
  Precondition candidate = search->candidates.items[last % count];
  candidate.heap = *pre;
  search->steps_left = MAX(search->steps_left, strategies[last / count].steps);
  return attempt(search, &strategies[last / count], &candidate);
}

const Checked *shape_search_without_memory(ShapeSearch *search) {
  enum { STEPS = 3000000 };
  const Task *task = search->task;
  if (!proof_may_ignore_memory(task, &SAFETY)) return NULL;
  Request request = {task,
                     &SAFETY,
                     CUT_AT_JOINS,
                     {.likeness.merges_null = true, .merges_flags = true},
                     &(Predicates){0},
                     .ignores_memory = true};
  request.pre = start_precondition(search->arena, task->machine, task->function);
  request.pre.chunks.count = 0;
  Proof *proof = analyse(search, &request, STEPS).proof;
  return proof ? finish_proof(search, &request, proof, STEPS) : NULL;
}

const Finding *shape_search_obstacle(const ShapeSearch *search) { return search->obstacle; }

const Checked *shape_search_dead_edges(ShapeSearch *search) {
  static const Claim claim = {CLAIM_DEAD_EDGES, NULL, 0};
  const Task *task = search->task;
  Heap pre = start_precondition(search->arena, task->machine, task->function);
  for (Cuts cuts = CUT_AT_LOOPS; cuts <= CUT_AT_JOINS; cuts++) {
    Request request = {
        task, &claim, cuts, {.separates_data = cuts == CUT_AT_LOOPS}, &(Predicates){0}, .pre = pre};
    Proof *proof = analyse(search, &request, DEAD_EDGE_STEPS).proof;
    if (proof) return check(search, task, &claim, proof, 2 * DEAD_EDGE_STEPS);
  }
  return NULL;
}

const Checked *shape_search_divergence(ShapeSearch *search, const Claim *claim, bool finds_strides,
                                       Budget *budget) {
  int64_t steps = budget->steps;
  Predicates predicates = {0};
  find_predicates(search, DETAIL_LINKS, &predicates);
  Precision precision = {
      {.finds_strides = finds_strides}, .separates_data = true, .delay = finds_strides ? 0 : 1};
  Request request = {search->task, claim,       CUT_AT_LOOPS,
                     precision,    &predicates, .pre = {.bindings = NULL}};
  int64_t steps_left = search->steps_left;
  Proof *proof = analyse(search, &request, steps).proof;
  budget_spend(budget, steps_left - search->steps_left);
  search->steps_left = steps_left;
  return proof ? check(search, search->task, claim, proof, 4 * steps) : NULL;
}

const Checked *shape_search_exhaustive(ShapeSearch *search, int64_t steps) {
  Proof *proof = arena_one(search->arena, Proof);
  proof->cuts = CUT_NOWHERE;
  vec_push(search->arena, &proof->contracts, (Contract){.function = search->task->function});
  return check(search, search->task, &SAFETY, proof, steps);
}

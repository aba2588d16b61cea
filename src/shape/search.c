#include "shape/search.h"

#include "exec/start.h"
#include "heap/predicate.h"
#include "ir/flow.h"
#include "kernel/honesty.h"
#include "shape/analysis.h"
#include "shape/cases.h"
#include "shape/ensures.h"
#include "shape/inference.h"
#include "shape/inputs.h"
#include "shape/naming.h"
#include "shape/post_predicate.h"
#include "shape/strengthen.h"
#include "shape/synthesis.h"
#include "shape/variants.h"

#include <glib.h>

enum { MOST_STRENGTHENINGS = 6, MOST_REPAIRS = 14, TOTAL_STEPS = 2100000, DEAD_EDGE_STEPS = 60000 };
// In instructions, callees included.
enum { SMALL_FUNCTION = 80, LARGE_FUNCTION = 600, HUGE_FUNCTION = 4000 };

typedef struct {
  Cuts cuts;
  Precision precision;
  Detail detail;
  int64_t steps;
  bool is_for_large_code;  // worth trying only after a search has run out of steps
  bool follows_invariants; // those that are written
  Brevity brevity;
} Strategy;

static const Strategy as_written = {
    CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 600000, .follows_invariants = true};

static const Strategy for_reading[] = {
    {CUT_AT_LOOPS,
     {{.merges_null = true, .forgets_sizes = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_POINTERS},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     60000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 60000, .brevity = BRIEF_IN_POINTERS},
};

static const Strategy strategies[] = {
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     100000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 30000, .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED, .is_coarse = true},
     DETAIL_LINKS,
     50000,
     .is_for_large_code = true},
    {CUT_AT_JOINS,
     {{.merges_null = true, .forgets_sizes = true},
      .naming = NAMED_WIDENED,
      .merges_flags = true,
      .is_coarse = true},
     DETAIL_LINKS,
     150000,
     .is_for_large_code = true},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     160000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .separates_data = true},
     DETAIL_DATA,
     200000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {.separates_data = true, .keeps_cells = true},
     DETAIL_LINKS,
     100000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     600000,
     .is_for_large_code = true},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 300000, .is_for_large_code = true},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_DATA, 200000, .is_for_large_code = false},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_LINKS, 400000, .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.finds_strides = true}, .separates_data = true, .keeps_cells = true, .delay = 3},
     DETAIL_LINKS,
     200000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_BACKBONE,
     200000,
     .is_for_large_code = false},
    {CUT_AT_JOINS,
     {{.merges_null = true, .forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     1000000,
     .is_for_large_code = true},
};

struct ShapeSearch {
  Arena *arena;
  const Task *task;
  Budget budget; // of the attempt under way
  int64_t steps_left;
  Prover *prover;
  Guidance guidance;
  Candidates candidates;
  Assumptions assumptions;
  Samples samples;
  FieldRole **roles; // NULL until samples are taken

  const Strategy *last_strategy; // of the last success
  Candidate *last_candidate;
  Aliases aliases; // that the last analysis with repairs met
  int readings_tried;
  bool tried_as_written, was_too_large, is_hopeless;
  const Finding *obstacle;
};

static const Claim SAFETY = {CLAIM_SAFETY, NULL, 0};

static bool is_huge(const Task *task) {
  return !task->is_whole_program &&
         flow_reach_size(task->machine->program, task->function) > HUGE_FUNCTION;
}

// A whole program is one function to judge, where a library has thousands; and the more code that
// one of those leads to, the less likely it is to be proved by trying again.
static int64_t allowance(const Task *task, int64_t steps) {
  if (task->is_whole_program) return steps;
  int size = flow_reach_size(task->machine->program, task->function);
  return steps / (size > HUGE_FUNCTION    ? 40
                  : size > LARGE_FUNCTION ? 12
                  : size > SMALL_FUNCTION ? 6
                                          : 3);
}

ShapeSearch *shape_search_new(Arena *arena, const Task *task, const Guidance *guidance) {
  ShapeSearch *search = arena_one(arena, ShapeSearch);
  *search =
      (ShapeSearch){arena, task, .steps_left = allowance(task, TOTAL_STEPS), .guidance = *guidance};
  search->was_too_large = is_huge(task);
  search->prover = prover_new(arena, &search->budget);
  return search;
}

// False if the detail gives nothing that another does not.
static bool find_predicates(ShapeSearch *search, Detail detail, Predicates *predicates) {
  if (!search->roles) {
    if (!is_huge(search->task) && !search->guidance.infers_no_invariants &&
        function_allocates(search->task) &&
        flow_has_cycles(search->task->machine->program, search->task->function))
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
  search->was_too_large |= claim->kind == CLAIM_SAFETY && budget_exhausted(&search->budget);
  if (checked_obstacle(checked) && claim->kind == CLAIM_SAFETY && proof->cuts != CUT_NOWHERE) {
    // Code that is safe and only misses its contract is best described so.
    if (checked_obstacle(checked)->property == PROPERTY_CONTRACTS && search->obstacle &&
        search->obstacle->property != PROPERTY_CONTRACTS)
      search->obstacle = NULL;
    note_obstacle(search, checked_obstacle(checked));
  }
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
  if (request->written) return check(search, search->task, &SAFETY, proof, 2 * steps);
  search->budget = (Budget){steps};
  Folder folder = {search->arena, search->prover, .predicates = request->predicates};
  Heaps posts = proof->ensures;
  proof->ensures =
      ensures_normalise(&folder, proof->contracts.items, proof_leftover(search->task, &SAFETY));
  const Checked *checked = check(search, search->task, &SAFETY, proof, 2 * steps);
  if (checked || posts.count == 0) return checked;
  proof->ensures = posts;
  checked = check(search, search->task, &SAFETY, proof, 2 * steps);
  if (checked) return checked;
  proof->leaves_anything = true;
  proof->ensures = proof->contracts.items[0].posts = (Heaps){0};
  return check(search, search->task, &SAFETY, proof, 2 * steps);
}

static Proof *with_inference(const ShapeSearch *search, const Candidate *candidate, Proof *proof,
                             bool has_post_predicate) {
  Inference inference = {&search->assumptions,
                         arena_copy(search->arena, &candidate->pre, sizeof candidate->pre),
                         has_post_predicate};
  if (search->assumptions.unknowns.count)
    proof->inference = arena_copy(search->arena, &inference, sizeof inference);
  return proof;
}

// Analyses until the precondition needs no more repairs.
static Analysis analyse_and_repair(ShapeSearch *search, Request *request, int64_t steps) {
  for (int round = 0;; round++) {
    Repair repair = repair_new(search->arena, search->task, &request->pre);
    request->repair = &repair;
    Analysis analysis = analyse(search, request, MIN(search->steps_left, steps));
    request->repair = NULL;
    search->aliases = repair.aliases;
    if (analysis.proof || !repair.has_changed) return analysis;
    request->pre = input_tidy(search->arena, search->task, &repair.pre);
    if (round < MOST_REPAIRS && !budget_exhausted(&search->budget)) continue;
    analysis.failures.count = 0;
    return analysis;
  }
}

static const Checked *attempt(ShapeSearch *search, const Strategy *strategy, Candidate *candidate) {
  Predicates predicates = candidate->pre.predicates;
  if (!find_predicates(search, strategy->detail, &predicates)) return NULL;
  // Without predicates, the strategy after the first is the same as the first.
  if (strategy == &strategies[1] && predicates.count == 0) return NULL;
  Request request = {search->task,
                     &SAFETY,
                     strategy->cuts,
                     strategy->precision,
                     &predicates,
                     .pre = candidate->pre.heap,
                     .written = candidate->written,
                     .brevity = strategy->brevity,
                     .follows_invariants = strategy->follows_invariants,
                     .infers_no_invariants = search->guidance.infers_no_invariants,
                     .enters_callees = candidate->enters_callees};
  Proof *direct = strategy == strategies && !candidate->written
                      ? with_post_predicate(search, request, strategy->steps)
                      : NULL;
  const Checked *checked =
      direct ? check(search, search->task, &SAFETY, with_inference(search, candidate, direct, true),
                     strategy->steps)
             : NULL;
  int64_t steps = candidate == search->last_candidate ? MAX(strategy->steps, strategies[0].steps)
                                                      : strategy->steps;
  if (search->task->is_whole_program) steps = strategy->steps;
  for (int round = 0; !checked && round <= MOST_STRENGTHENINGS; round++) {
    Analysis analysis = candidate->is_repaired
                            ? analyse_and_repair(search, &request, steps)
                            : analyse(search, &request, MIN(search->steps_left, steps));
    if (round == 0) candidate->pre.heap = request.pre;
    if (analysis.proof) {
      checked = finish_proof(search, &request,
                             with_inference(search, candidate, analysis.proof, false), steps);
      candidate->is_spent =
          checked && !flow_has_cycles(search->task->machine->program, search->task->function);
      break;
    }
    search->was_too_large |= budget_exhausted(&search->budget);
    search->is_hopeless = analysis.meets_unmodelled;
    candidate->meets_fault |= analysis.meets_fault;
    if (search->is_hopeless || (candidate->is_repaired && strategy == strategies))
      search->obstacle = NULL;
    if (round == MOST_STRENGTHENINGS || candidate->written ||
        search->guidance.infers_no_invariants ||
        !strengthen_precondition(search->arena, search->task, &request.pre, &analysis.failures)) {
      candidate->is_spent = analysis.fails_at_once && !strategy->precision.is_coarse &&
                            !budget_exhausted(&search->budget);
      note_obstacle(search, &analysis.obstacle);
      break;
    }
  }
  return checked;
}

static bool is_due(const ShapeSearch *search, int strategy, const Candidate *candidate) {
  // Coarse numbers do not help where it is the shapes that are many.
  if (strategies[strategy].precision.is_coarse && candidate_walks_structure(candidate) &&
      flow_reach_size(search->task->machine->program, search->task->function) <= LARGE_FUNCTION)
    return false;
  if (candidate->is_repaired && candidate_walks_structure(candidate) &&
      !search->candidates.items[0]->meets_fault && !search->candidates.items[0]->is_spent)
    return false;
  return !candidate->is_spent && !(candidate->tried >> strategy & 1) &&
         (search->was_too_large || !strategies[strategy].is_for_large_code);
}

// A precondition that has given a proof needs only more precision. Until there is one, a function
// that has shown itself large needs less.
static bool is_favoured(const ShapeSearch *search, const Strategy *strategy,
                        const Candidate *candidate) {
  if (search->task->is_whole_program) return false;
  if (search->last_candidate && !search->last_candidate->is_spent)
    return candidate == search->last_candidate && !strategy->precision.likeness.forgets_sizes;
  return strategy->precision.is_coarse;
}

static bool has_written_invariants(const ShapeSearch *search) {
  const WrittenFunction *written = written_function(search->task->machine, search->task->function);
  return written && written->cases.count && written->cases.items[0].invariants.count;
}

static bool find_next(ShapeSearch *search, const Strategy **strategy, Candidate **candidate) {
  bool infers = !search->guidance.infers_no_invariants;
  if (!search->tried_as_written && (!infers || has_written_invariants(search))) {
    search->tried_as_written = true;
    *strategy = &as_written;
    *candidate = search->candidates.items[0];
    return true;
  }
  if (!infers) return false;
  if (search->guidance.is_for_reading && search->readings_tried < (int)G_N_ELEMENTS(for_reading)) {
    *strategy = &for_reading[search->readings_tried++];
    *candidate = search->candidates.items[0];
    (*candidate)->is_spent = false;
    search->steps_left += (*strategy)->steps;
    return true;
  }
  for (int only_favoured = 1; only_favoured >= 0; only_favoured--)
    for (int i = 0; i < (int)G_N_ELEMENTS(strategies); i++)
      vec_each (each, &search->candidates) {
        if (!is_due(search, i, *each) ||
            (only_favoured && !is_favoured(search, &strategies[i], *each)))
          continue;
        (*each)->tried |= 1U << i;
        *strategy = &strategies[i];
        *candidate = *each;
        return true;
      }
  return false;
}

const Checked *shape_search_next(ShapeSearch *search, bool only_once) {
  if (search->candidates.count == 0)
    search->candidates =
        candidates_propose(search->arena, search->task, &search->guidance, &search->assumptions);
  const Strategy *strategy;
  Candidate *candidate;
  while (search->steps_left > 0 && !search->is_hopeless &&
         find_next(search, &strategy, &candidate)) {
    const Checked *checked = attempt(search, strategy, candidate);
    if (checked) {
      search->last_strategy = strategy;
      search->last_candidate = candidate;
    }
    if (checked || only_once) return checked;
  }
  return NULL;
}

const Checked *shape_search_again(ShapeSearch *search, const Heap *pre) {
  Candidate candidate = {search->last_candidate->pre,
                         .enters_callees = search->last_candidate->enters_callees};
  candidate.pre.heap = *pre;
  search->steps_left = MAX(search->steps_left, search->last_strategy->steps);
  return attempt(search, search->last_strategy, &candidate);
}

static const Checked *prove_case(void *context, const Heap *pre, Aliases *aliases) {
  ShapeSearch *search = context;
  Candidate candidate = {search->last_candidate->pre, .is_repaired = true,
                         .enters_callees = search->last_candidate->enters_callees};
  candidate.pre.heap = *pre;
  const Finding *obstacle = search->obstacle;
  search->aliases.count = 0;
  const Checked *checked =
      search->steps_left > 0 ? attempt(search, search->last_strategy, &candidate) : NULL;
  search->obstacle = obstacle;
  *aliases = search->aliases;
  return checked;
}

void shape_search_cases(ShapeSearch *search, Proofs *cases, const Checked *dead_edges) {
  if (!search->last_candidate ||
      cases_complete(search->arena, cases, dead_edges, (CaseProver){prove_case, search}))
    return;
  cases->count = 1;
  // More precision would only rule out more.
  search->last_candidate->is_spent = true;
}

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
  Proof *proof = analyse(search, &request, STEPS).proof;
  return proof ? finish_proof(search, &request, proof, STEPS) : NULL;
}

const Finding *shape_search_obstacle(const ShapeSearch *search) { return search->obstacle; }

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

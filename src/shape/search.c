#include "heap/predicate.h"
#include "ir/flow.h"
#include "shape/cases.h"
#include "shape/conventions.h"
#include "shape/ensures.h"
#include "shape/inference.h"
#include "shape/inputs.h"
#include "shape/naming.h"
#include "shape/post_predicate.h"
#include "shape/searcher.h"
#include "shape/strengthen.h"
#include "shape/synthesis.h"
#include "shape/variants.h"

#include <glib.h>

const Claim SAFETY = {CLAIM_SAFETY, NULL, 0};

static int size_of_callees(const Task *task) {
  return flow_reach_size(task->machine->program, task->function) - task->function->code.count;
}

static bool is_huge(const Task *task) {
  return !task->is_whole_program && size_of_callees(task) > HUGE_FUNCTION;
}

// Merely to run through a long function takes steps.
static int64_t steps_for_length(const Task *task) {
  return STEPS_PER_INSTRUCTION * (int64_t)MAX(task->function->code.count - LARGE_FUNCTION, 0);
}

// A whole program is one function to judge, where a library has thousands; and the more code that
// one of those leads to, the less likely it is to be proved by trying again.
static int64_t allowance(const Task *task, int64_t steps) {
  if (task->is_whole_program) return steps;
  int size = size_of_callees(task);
  return steps / (size > HUGE_FUNCTION    ? 40
                  : size > LARGE_FUNCTION ? 12
                  : size > SMALL_FUNCTION ? 6
                                          : 3);
}

static int count_arithmetic(const Function *function) {
  int count = 0;
  vec_each (instruction, &function->code)
    count += instruction->opcode >= IR_ADD && instruction->opcode <= IR_SHIFT_RIGHT;
  return count;
}

// From the entry, with no step back to the head of a loop.
static int64_t count_paths(Arena *arena, const Function *function) {
  int64_t *paths = arena_array(arena, int64_t, function->code.count);
  for (int pc = function->code.count - 1; pc >= 0; pc--) {
    int next[2];
    for (int i = flow_successors(function, pc, next) - 1; i >= 0; i--)
      paths[pc] += next[i] > pc ? paths[next[i]] : 1;
    paths[pc] = CLAMP(paths[pc], 1, COUNTLESS_PATHS);
  }
  return paths[0];
}

ShapeSearch *shape_search_new(Arena *arena, const Task *task, const Guidance *guidance) {
  ShapeSearch *search = arena_one(arena, ShapeSearch);
  *search = (ShapeSearch){arena, task,
                          .steps_left = allowance(task, TOTAL_STEPS) + 4 * steps_for_length(task),
                          .guidance = *guidance};
  search->was_too_large = is_huge(task) || task->function->code.count > LARGE_FUNCTION ||
                          count_arithmetic(task->function) > MUCH_ARITHMETIC;
  search->has_countless_paths = count_paths(arena, task->function) >= COUNTLESS_PATHS;
  search->was_too_large |= search->has_countless_paths;
  search->prover = prover_new(arena, &search->budget);
  return search;
}

bool search_find_predicates(ShapeSearch *search, Detail detail, Predicates *predicates) {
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
    if ((*predicate)->arity == 1)
      predicate_add_array(search->arena, (Predicate *)*predicate,
                          machine_pointer_type(search->task->machine));
  return is_distinct;
}

static void note_obstacle(ShapeSearch *search, const Finding *obstacle) {
  if (!search->obstacle) search->obstacle = arena_copy(search->arena, obstacle, sizeof *obstacle);
}

const Checked *search_check(ShapeSearch *search, const Task *task, const Claim *claim,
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

Analysis search_analyse(ShapeSearch *search, Request *request, int64_t steps) {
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
  return search_analyse(search, &request, steps).proof;
}

const Checked *search_finish_proof(ShapeSearch *search, const Request *request, Proof *proof,
                                   int64_t steps) {
  if (request->written) return search_check(search, search->task, &SAFETY, proof, 2 * steps);
  search->budget = (Budget){steps};
  Folder folder = {search->arena, search->prover, .predicates = request->predicates};
  Heaps posts = proof->ensures;
  proof->ensures =
      ensures_normalise(&folder, proof->contracts.items, proof_leftover(search->task, &SAFETY));
  const Checked *checked = search_check(search, search->task, &SAFETY, proof, 2 * steps);
  if (checked || posts.count == 0) return checked;
  proof->ensures = posts;
  checked = search_check(search, search->task, &SAFETY, proof, 2 * steps);
  if (checked) return checked;
  proof->leaves_anything = true;
  proof->ensures = proof->contracts.items[0].posts = (Heaps){0};
  return search_check(search, search->task, &SAFETY, proof, 2 * steps);
}

static Proof *with_inference(const ShapeSearch *search, const Candidate *candidate, Proof *proof,
                             bool has_post_predicate) {
  Inference inference = {candidate->assumptions ? candidate->assumptions : &search->assumptions,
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
    Analysis analysis = search_analyse(search, request, MIN(search->steps_left, steps));
    request->repair = NULL;
    search->aliases = repair.aliases;
    if (analysis.proof || !repair.has_changed) return analysis;
    request->pre = input_tidy(search->arena, search->task, &repair.pre);
    if (round < MOST_REPAIRS && !budget_exhausted(&search->budget)) continue;
    analysis.failures.count = analysis.first_failures.count = 0;
    return analysis;
  }
}

static const Checked *attempt(ShapeSearch *search, const Strategy *strategy, Candidate *candidate) {
  Predicates predicates = candidate->pre.predicates;
  if (!search_find_predicates(search, strategy->detail, &predicates)) return NULL;
  // Without predicates, the strategy after the first is the same as the first.
  if (strategy->needs_predicates && predicates.count == 0) return NULL;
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
  Proof *direct = strategy->is_first && !candidate->written
                      ? with_post_predicate(search, request, strategy->steps)
                      : NULL;
  const Checked *checked =
      direct ? search_check(search, search->task, &SAFETY,
                            with_inference(search, candidate, direct, true), strategy->steps)
             : NULL;
  int64_t steps =
      candidate == search->last_candidate ? MAX(strategy->steps, FIRST_STEPS) : strategy->steps;
  if (search->task->is_whole_program) steps = strategy->steps;
  steps += steps_for_length(search->task);
  for (int round = 0; !checked && round <= MOST_STRENGTHENINGS; round++) {
    Analysis analysis = candidate->is_repaired
                            ? analyse_and_repair(search, &request, steps)
                            : search_analyse(search, &request, MIN(search->steps_left, steps));
    if (round == 0) candidate->pre.heap = request.pre;
    if (analysis.proof) {
      checked = search_finish_proof(
          search, &request, with_inference(search, candidate, analysis.proof, false), steps);
      candidate->is_spent =
          checked && !flow_has_cycles(search->task->machine->program, search->task->function);
      break;
    }
    search->was_too_large |= budget_exhausted(&search->budget);
    search->is_hopeless = analysis.meets_unmodelled;
    candidate->meets_fault |= analysis.meets_fault;
    if (search->is_hopeless || (candidate->is_repaired && strategy->is_first))
      search->obstacle = NULL;
    if (round == MOST_STRENGTHENINGS || candidate->written ||
        search->guidance.infers_no_invariants ||
        !strengthen_precondition(search->arena, search->task, &request.pre, &analysis)) {
      candidate->is_spent = analysis.fails_at_once && !strategy->precision.is_coarse &&
                            !budget_exhausted(&search->budget);
      note_obstacle(search, &analysis.obstacle);
      break;
    }
  }
  return checked;
}

// A proof under a precondition that few callers would meet waits for one under a likelier reading.
static const Checked *attempt_likelier(ShapeSearch *search, const Strategy *strategy,
                                       const Checked *checked, Candidate **candidate) {
  const Heap *pre = &checked_proof(checked)->contracts.items[0].pre;
  if (search->task->is_whole_program || (*candidate)->written || search->has_sought_likelier)
    return checked;
  Reading wanted = conventions_break_strings(pre)                           ? READING_NO_STRINGS
                   : conventions_break_lengths(search->task->function, pre) ? READING_CONVENTIONS
                                                                            : READING_USUAL;
  vec_each (other, &search->candidates) {
    if (!wanted || (*other)->pre.reading != wanted || (*other)->tried) continue;
    search->has_sought_likelier = true;
    const Checked *likelier = attempt(search, strategy, *other);
    if (!likelier) break;
    (*other)->is_spent = (*candidate)->is_spent;
    (*other)->tried = (*candidate)->tried;
    (*candidate)->tried = 0;
    (*candidate)->is_spent = false;
    *candidate = *other;
    return likelier;
  }
  return checked;
}

const Checked *shape_search_next(ShapeSearch *search, bool only_once) {
  if (search->candidates.count == 0)
    search->candidates =
        candidates_propose(search->arena, search->task, &search->guidance, &search->assumptions);
  const Strategy *strategy;
  Candidate *candidate;
  while (search->steps_left > 0 && !search->is_hopeless &&
         search_find_next(search, &strategy, &candidate)) {
    const Checked *checked = attempt(search, strategy, candidate);
    if (checked) {
      checked = attempt_likelier(search, strategy, checked, &candidate);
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
  // More precision would only rule out more, unless it is for want of the lengths of lists.
  search->last_candidate->is_spent = !search->last_strategy->precision.likeness.forgets_sizes ||
                                     !candidate_walks_structure(search->last_candidate);
}

bool shape_search_is_hopeless(const ShapeSearch *search) { return search->is_hopeless; }

const Finding *shape_search_obstacle(const ShapeSearch *search) { return search->obstacle; }

#include "shape/candidates.h"

#include "exec/start.h"
#include "ir/flow.h"
#include "shape/conventions.h"
#include "shape/footprint.h"
#include "shape/inputs.h"
#include "shape/reuse.h"

typedef struct {
  Arena *arena;
  const Task *task;
  const Guidance *guidance;
  const Assumptions *assumptions;
  Candidates candidates;
} Proposer;

static void propose(Proposer *p, Candidate candidate) {
  vec_push(p->arena, &p->candidates, arena_copy(p->arena, &candidate, sizeof candidate));
}

// Returns the departures from the usual reading that the assumptions allow.
static Reading propose_reading(Proposer *p, Reading reading) {
  Precondition pre;
  if (!derive_precondition(p->arena, p->task, p->assumptions, reading, &pre)) return pre.choices;
  predicates_reuse(p->arena, &p->guidance->known, &pre.predicates, &pre.heap);
  pre.heap = footprint_with_ghosts(p->arena, &pre.heap, true);
  vec_each (known, &p->candidates)
    if (reading == READING_SINGLE_NODES &&
        (*known)->pre.heap.chunks.count == pre.heap.chunks.count &&
        (*known)->pre.heap.instances.count == pre.heap.instances.count &&
        (*known)->pre.predicates.count == pre.predicates.count)
      return pre.choices;
  // Lengths alone are soon found from failures, so that reading is only kept in reserve.
  bool is_reserve = reading == READING_CONVENTIONS && !(pre.choices & READING_CLOSED_RANGES);
  propose(p, (Candidate){pre, p->assumptions, .enters_callees = !p->guidance->is_modular,
                         .is_spent = is_reserve});
  return pre.choices;
}

bool candidate_walks_structure(const Candidate *candidate) {
  vec_each (instance, &candidate->pre.heap.instances)
    vec_each (member, &instance->head.predicate->family)
      if ((*member)->is_recursive) return true;
  return false;
}

// What the usual precondition lacks is added to it; and, where no structure is walked, to nothing.
static void propose_repairs(Proposer *p, const Heap *nothing) {
  Candidate bare = {{input_tidy(p->arena, p->task, nothing), p->guidance->known, 0, 0},
                    .is_repaired = true,
                    .enters_callees = !p->guidance->is_modular};
  Candidate usual = p->candidates.count ? *p->candidates.items[0] : bare;
  if (!candidate_walks_structure(&usual)) propose(p, bare);
  if (usual.pre.heap.chunks.count == nothing->chunks.count && usual.pre.heap.instances.count == 0)
    return;
  usual.pre.heap = input_unfold_options(p->arena, p->task, &usual.pre.heap);
  usual.is_repaired = true;
  propose(p, usual);
}

static void put_first(Proposer *p, Reading reading) {
  Candidate **all = p->candidates.items;
  int place = p->candidates.count - 1;
  while (place > 0 && all[place]->pre.reading != reading) place--;
  for (Candidate *first = place > 0 ? all[place] : NULL; place > 0; all[--place] = first)
    all[place] = all[place - 1];
}

static bool has_only_lists_with_back_links(const Precondition *pre) {
  bool has_back_link = false;
  vec_each (predicate, &pre->predicates)
    vec_each (rule, &(*predicate)->rules) {
      int children = 0;
      vec_each (instance, &rule->instances) children += instance->head.predicate == *predicate;
      if (children > 1) return false;
      has_back_link |= children && (*predicate)->arity > 1;
    }
  return has_back_link;
}

// The usual reading would take the head of such a list for one of its nodes, so this comes first.
static void propose_closed(Proposer *p) {
  Assumptions closed = assumptions_gather(p->arena, p->task, true);
  p->assumptions = arena_copy(p->arena, &closed, sizeof closed);
  int place = p->candidates.count;
  propose_reading(p, READING_SEPARATE_HEADS);
  if (place < p->candidates.count &&
      has_only_lists_with_back_links(&p->candidates.items[place]->pre))
    put_first(p, READING_SEPARATE_HEADS);
}

Candidates candidates_propose(Arena *arena, const Task *task, const Guidance *guidance,
                              Assumptions *assumptions) {
  Proposer p = {arena, task, guidance, assumptions, {0}};
  Heap nothing =
      task->is_whole_program ? (Heap){0} : start_precondition(arena, task->machine, task->function);
  if (guidance->written || task->is_whole_program || guidance->infers_no_invariants) {
    Candidate given = {
        {guidance->written ? guidance->written->pre : nothing, guidance->known, 0, 0},
        .written = guidance->written};
    propose(&p, given);
    given.enters_callees = true;
    if (task->machine->heeds_annotations && !guidance->is_modular) propose(&p, given);
    return p.candidates;
  }
  *assumptions = assumptions_gather(arena, task, false);
  // The usual reading, and then each departure from it that would make a difference.
  Reading met = propose_reading(&p, READING_USUAL);
  for (Reading departure = 1; departure <= met; departure <<= 1)
    if (met & departure) propose_reading(&p, departure);
  propose_repairs(&p, &nothing);
  // Facts that are read off the failures of a recursion tend to suit its first level alone.
  if (met & READING_CLOSED_RANGES && (flow_is_recursive(task->machine->program, task->function) ||
                                      conventions_count_bounds(task->function) == 3)) {
    put_first(&p, READING_CLOSED_RANGES);
    put_first(&p, READING_CONVENTIONS);
  }
  if (assumptions->may_close && flow_has_cycles(task->machine->program, task->function))
    propose_closed(&p);
  return p.candidates;
}

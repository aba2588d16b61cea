#include "kernel/written.h"

#include "arith/arith.h"
#include "exec/written/lend.h"
#include "heap/elements.h"
#include "heap/facts.h"
#include "ir/flow.h"

#include <glib.h>

enum { DEEPEST_SPLIT = 3 };

static bool is_held(const Heap *frame, int slot_count, Term root) {
  for (int i = 0; i < slot_count; i++)
    if (frame->slots.items[i].term && term_root(frame->slots.items[i].term) == root) return true;
  vec_each (chunk, &frame->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->value.term && term_root(cell->value.term) == root) return true;
  return false;
}

static bool keeps_parameter(const Function *function, int index) {
  const char *name = function->registers.items[index].name;
  vec_each (instruction, &function->code)
    if (instruction->result == index && instruction->opcode != IR_FORGET) return false;
  // One whose address is taken lives in memory, where any store may change it.
  vec_each (other, &function->registers)
    if (other->is_object_address && g_strcmp0(other->name, name) == 0) return false;
  return name;
}

bool arguments_stay_held(const State *call, const Heap *frame) {
  int first = frame->slots.count - call->callee->parameter_count;
  for (int i = 0; i < call->callee->parameter_count; i++) {
    Term root = term_root(frame->slots.items[first + i].term);
    if (root && !term_is_rigid(root) && !is_held(frame, first, root) &&
        !keeps_parameter(call->callee, i))
      return false;
  }
  return true;
}

bool written_call_enters(const Task *task, const Function *callee, bool enters_callees) {
  const Program *program = task->machine->program;
  if (callee->code.count == 0 || flow_is_recursive(program, callee)) return false;
  vec_each (index, &flow_reach(program, callee)->functions) {
    const Function *reached = program->functions.items[*index];
    if (!enters_callees && !reached->is_model &&
        (reached->loops.count || flow_is_recursive(program, reached)))
      return false;
  }
  return true;
}

static bool writes_only_globals(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *reached = program->functions.items[*index];
    if (reached->code.count == 0 && !reached->intrinsic) return false;
    vec_each (instruction, &reached->code)
      if (instruction->opcode >= IR_STORE && instruction->opcode <= IR_FILL &&
          instruction->a.kind != OPERAND_GLOBAL)
        return false;
  }
  return true;
}

static State *stopped(Arena *arena, const State *state, Obstacle obstacle) {
  State *copy = state_copy(arena, state);
  copy->status = STATE_STUCK;
  copy->obstacle = obstacle;
  copy->obstacle.subject = state->callee->name;
  return copy;
}

// One way to hand the callee its memory, with the cases of the precondition that it then meets.
typedef struct {
  State *state;
  Loans loans;
  Matches matches;
} Handover;

typedef VEC(Handover) Handovers;

static bool match_cases(const WrittenCall *call, const WrittenFunction *callee,
                        Handover *handover) {
  Arena *arena = call->paths->executor.arena;
  Entailment *choices = arena_array(arena, Entailment, callee->cases.count);
  // Of several that hold, the last is taken: it owns the most, or is the most particular.
  for (int i = 0; i < callee->cases.count; i++)
    choices[callee->cases.count - 1 - i] =
        (Entailment){NULL, &callee->cases.items[i].demand, handover->state->callee->parameter_count,
                     LEFTOVER_ANY};
  if (!derivation_cover(arena, call->advisor, &handover->state->heap, choices, callee->cases.count,
                        &handover->matches))
    return false;
  vec_each (match, &handover->matches) {
    match->choice = callee->cases.count - 1 - match->choice;
    if (!loans_are_kept(&handover->loans, &match->frame)) return false;
  }
  return true;
}

static bool hand_over(const WrittenCall *call, const WrittenFunction *callee, const State *state,
                      int depth, Handovers *handovers) {
  Arena *arena = call->paths->executor.arena;
  Machine *machine = call->task->machine;
  bool may_lend_constants = written_call_enters(call->task, state->callee, call->enters_callees) ||
                            writes_only_globals(machine->program, state->callee);
  Lending lending = {0}, splitting = {0};
  // Owning cases come last, and lend the least.
  for (int i = callee->cases.count - 1; i >= 0; i--) {
    Handover handover = {state_copy(arena, state), {0}, {0}};
    lending =
        lend(arena, machine, handover.state, &callee->cases.items[i].demand, may_lend_constants);
    if (lending.has_split) splitting = lending;
    handover.loans = lending.loans;
    if (!match_cases(call, callee, &handover)) continue;
    vec_push(arena, handovers, handover);
    return true;
  }
  if (!splitting.has_split || depth == DEEPEST_SPLIT) return false;
  Heaps cases = {0};
  heap_unfold(arena, &state->heap, splitting.split, &cases);
  vec_each (each, &cases) {
    State refined = *state;
    refined.heap = *each;
    if (!hand_over(call, callee, &refined, depth + 1, handovers)) return false;
  }
  return true;
}

// A fact about numbers that is all that the call lacks for the case, or TERM_NONE.
static Term missing_fact(const WrittenCall *call, WrittenCase shape, const State *state) {
  Arena *arena = call->paths->executor.arena;
  Terms facts = shape.demand.facts;
  shape.demand.facts.count = 0;
  Handovers handovers = {0};
  if (!hand_over(call, &(WrittenFunction){{&shape, 1, 1}, .written_count = 1}, state, DEEPEST_SPLIT,
                 &handovers))
    return lend(arena, call->task->machine, state_copy(arena, state), &shape.demand, true).missing;
  vec_each (pattern, &facts) {
    Term fact = term_substitute(*pattern, &handovers.items[0].matches.items[0].substitution);
    if (arith_is_numeric(fact) && !heap_implies(&state->heap, fact)) return fact;
  }
  return TERM_NONE;
}

// If only a fact about numbers is missing, the state that is returned has its negation.
static State *explain(const WrittenCall *call, const WrittenFunction *callee, const State *state) {
  Arena *arena = call->paths->executor.arena;
  Obstacle obstacle = {PROPERTY_CONTRACTS,
                       .reason = "this call was not shown to meet the precondition of %s"};
  for (int i = 0; i < callee->cases.count && !obstacle.fact; i++)
    obstacle.fact = missing_fact(call, callee->cases.items[i], state);
  obstacle.need = obstacle.fact ? NEED_FACT : NEED_NOTHING;
  State *failure = stopped(arena, state, obstacle);
  if (obstacle.fact && obstacle.fact != TERM_FALSE)
    vec_push(arena, &failure->heap.facts, term_not(obstacle.fact));
  return failure;
}

// Returns what is wrong, or NULL.
static const char *go_on_after(WrittenCall *call, const WrittenCase *written,
                               const Handover *handover, const Match *match) {
  Arena *arena = call->paths->executor.arena;
  const Program *program = call->task->machine->program;
  const Function *callee = written->function;
  if (!elements_have_chunks(&match->frame)) return "%s may overwrite pointers that it does not own";
  if (call->leftover != LEFTOVER_ANY && callee->code.count &&
      !arguments_stay_held(handover->state, &match->frame))
    return "%s may lose the last pointer to an argument";
  if (callee->code.count &&
      (written->is_owning ||
       (flow_is_recursive(program, callee) && flow_reaches(program, callee, call->task->function))))
    vec_push(arena, &call->obligations, (Obligation){written, *match});
  vec_each (post, &written->posts) {
    State *after = paths_add_post(call->paths, handover->state, &match->frame, &written->pre,
                                  &match->substitution, post);
    if (!after) continue;
    if (!loans_repay(arena, &handover->loans, &after->heap))
      return "the contract of %s does not hand back all that it borrows here";
    paths_finish_call(call->paths, after);
  }
  return NULL;
}

// A structure whose nodes are variables cannot be lent, since no postcondition says which nodes
// come back. But it can be shown to meet the precondition, for a call that needs no postcondition.
static bool show(const WrittenCall *call, const WrittenFunction *callee, const State *state,
                 Handover *shown) {
  *shown = (Handover){.state = state_copy(call->paths->executor.arena, state)};
  vec_each (chunk, &shown->state->heap.chunks)
    if (chunk->storage == STORAGE_STACK || chunk->storage == STORAGE_HEAP)
      chunk->storage = STORAGE_BORROWED;
  return match_cases(call, callee, shown);
}

// The callee leaves all memory as it is, so only what it says of values counts.
static void go_on_unchanged(WrittenCall *call, const WrittenFunction *callee, const State *state,
                            const Matches *matches) {
  vec_each (match, matches) {
    const WrittenCase *written = &callee->cases.items[match->choice];
    vec_each (post, &written->posts) {
      State *after =
          paths_add_post(call->paths, state, &state->heap, &written->pre, &match->substitution,
                         &(Heap){.slots = post->slots, .facts = post->facts});
      if (after) paths_finish_call(call->paths, after);
    }
  }
}

static State *follow_without_lending(WrittenCall *call, const WrittenFunction *callee,
                                     const State *state, bool enters) {
  const Program *program = call->task->machine->program;
  bool only_reads = flow_writes_nothing(program, state->callee) &&
                    !flow_reaches(program, state->callee, call->task->function) &&
                    (call->leftover == LEFTOVER_ANY || arguments_stay_held(state, &state->heap));
  Handover shown;
  if ((!enters && !only_reads) || !show(call, callee, state, &shown))
    return explain(call, callee, state);
  if (enters) paths_enter(call->paths, state);
  else go_on_unchanged(call, callee, state, &shown.matches);
  return NULL;
}

State *written_call_follow(WrittenCall *call, const State *state) {
  Arena *arena = call->paths->executor.arena;
  const WrittenFunction *callee = written_function(call->task->machine, state->callee);
  bool enters = written_call_enters(call->task, state->callee, call->enters_callees);
  if (callee->error.message || (!enters && !callee->is_spatial))
    return stopped(arena, state,
                   (Obstacle){PROPERTY_COUNT, .reason = "the contract of %s is not one of shapes"});
  Handovers handovers = {0};
  if (!hand_over(call, callee, state, 0, &handovers))
    return follow_without_lending(call, callee, state, enters);
  if (enters) paths_enter(call->paths, state);
  for (int i = 0; i < handovers.count && !enters; i++)
    vec_each (match, &handovers.items[i].matches) {
      const char *flaw =
          go_on_after(call, &callee->cases.items[match->choice], &handovers.items[i], match);
      if (flaw) return stopped(arena, state, (Obstacle){PROPERTY_CONTRACTS, .reason = flaw});
    }
  return NULL;
}

Heap written_probe(Arena *arena, const WrittenCase *written, const State *state) {
  Heap probe = state->heap;
  vec_unshare(arena, &probe.slots);
  for (int i = 0; i < written->pre.slots.count; i++)
    vec_push(arena, &probe.slots, state->heap.slots.items[i]);
  for (int i = 0; i < written->function->registers.count; i++)
    vec_push(arena, &probe.slots, *state_register(state, i));
  return probe;
}

bool written_invariant_holds(Arena *arena, const Advisor *advisor, const WrittenCase *written,
                             const State *state, Matches *matches) {
  const Heaps *disjuncts = &written_invariant(written, state_frame(state)->pc)->disjuncts;
  Heap probe = written_probe(arena, written, state);
  Entailment *choices = arena_array(arena, Entailment, disjuncts->count);
  for (int i = 0; i < disjuncts->count; i++)
    choices[i] =
        (Entailment){NULL, &disjuncts->items[i], disjuncts->items[i].slots.count, LEFTOVER_ANY};
  return derivation_cover(arena, advisor, &probe, choices, disjuncts->count, matches);
}

const WrittenCase *written_case_of(const Task *task, const Contract *contract) {
  if (contract->written || written_has_contract(task->machine, contract->function))
    return contract->written;
  const WrittenFunction *written = written_function(task->machine, contract->function);
  return written ? written->cases.items : NULL;
}

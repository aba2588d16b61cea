#include "bugs/blame.h"

#include "kernel/honesty.h"

enum { TIMES = 3 };

// Entering the function is one more edge.
static int edge_count(const Blame *blame) { return 2 * blame->task->function->code.count + 1; }

Blame blame_new(Arena *arena, const Task *task) {
  Blame blame = {arena, task, NULL, NULL};
  blame.survivals = arena_array(arena, Survivals, TIMES * edge_count(&blame));
  blame.times = arena_array(arena, uint8_t, edge_count(&blame));
  return blame;
}

static Luck luck_of(const State *state) {
  Luck luck = {0};
  for (const Trail *entry = state->trail; entry; entry = entry->earlier) {
    uint64_t site =
        (uint64_t)1 << (entry->site->position.line * 7 + entry->site->position.column) % 64;
    if (term_is_constant(entry->value))
      *(entry->value == TERM_ZERO ? &luck.succeeded : &luck.failed) |= site;
  }
  luck.succeeded &= ~luck.failed;
  return luck;
}

// A precondition has no say in which allocations fail, so only a walk with the same luck counts.
static bool is_survivable(const Survivals *survivals, Luck luck, bool must_finish) {
  vec_each (other, survivals)
    if (!(other->succeeded & luck.failed) && !(other->failed & luck.succeeded) &&
        !(must_finish && other->is_unfinished))
      return true;
  return false;
}

static Ints numbered_edges(Blame *blame, const Decision *decisions, int most_times, bool is_fault) {
  Ints numbered = {0};
  const Decision *decision = decisions;
  for (; decision && !(is_fault && decision->edge == CALLBACK_DECISION);
       decision = decision->earlier)
    if (decision->edge != CALLBACK_DECISION &&
        blame->times[decision->edge] < (decision->starts_round || !is_fault ? most_times : 1))
      vec_push(blame->arena, &numbered, TIMES * decision->edge + blame->times[decision->edge]++);
  if (!decision) vec_push(blame->arena, &numbered, TIMES * (edge_count(blame) - 1));
  vec_each (edge, &numbered) blame->times[*edge / TIMES] = 0;
  return numbered;
}

static void add_survivals(Blame *blame, const Decision *decisions, Luck luck) {
  Ints edges = numbered_edges(blame, decisions, TIMES, false);
  vec_each (edge, &edges) {
    bool is_known = false;
    vec_each (other, &blame->survivals[*edge])
      is_known |= other->succeeded == luck.succeeded && other->failed == luck.failed &&
                  other->is_unfinished <= luck.is_unfinished;
    if (!is_known) vec_push(blame->arena, &blame->survivals[*edge], luck);
  }
}

void blame_add_survivor(Blame *blame, const State *state, const Decision *decisions) {
  Luck luck = luck_of(state);
  const Decision *finished = decisions;
  for (bool is_last_round = state->status == STATE_RUNNING; is_last_round && finished;
       finished = finished->earlier)
    is_last_round = !finished->starts_round;
  add_survivals(blame, finished, luck);
  luck.is_unfinished = true;
  if (finished != decisions) add_survivals(blame, decisions, luck);
}

// Or is a test within the condition of the assertion that failed.
static bool only_fails_assertion(const Blame *blame, int edge, const State *fault) {
  const Function *function = blame->task->function;
  if (edge == edge_count(blame) - 1) return false;
  const Instruction *branch = &function->code.items[edge / 2];
  bool is_own = fault->obstacle.property == PROPERTY_ASSERTIONS && fault->frames.count &&
                state_user_frame(fault)->function == function;
  if (is_own) {
    Position failed = frame_instruction(state_user_frame(fault))->position;
    Position test = branch->position;
    bool is_written_later =
        test.line > failed.line || (test.line == failed.line && test.column >= failed.column);
    if (is_written_later && edge / 2 < state_user_frame(fault)->pc) return true;
  }
  return code_only_fails(blame->task->machine->program, function, branch->targets[edge % 2]);
}

bool blame_falls_on_function(Blame *blame, const State *fault, const Decision *decisions) {
  // No precondition excuses a return that leaves something held.
  if (fault->obstacle.property == PROPERTY_CONTRACTS && fault->obstacle.reason) return true;
  Luck luck = luck_of(fault);
  // A capacity or a range may bound the number of rounds.
  bool may_bound_rounds = fault->obstacle.need == NEED_FACT ||
                          fault->obstacle.property == PROPERTY_ARITHMETIC ||
                          fault->obstacle.property == PROPERTY_ASSERTIONS;
  for (const Decision *decision = decisions; decision; decision = decision->earlier)
    if (decision->edge == CALLBACK_DECISION && fault->obstacle.property == PROPERTY_TERMINATION)
      return false;
  Ints edges = numbered_edges(blame, decisions, may_bound_rounds ? 1 : TIMES, true);
  vec_each (edge, &edges)
    if (!is_survivable(&blame->survivals[*edge], luck,
                       fault->obstacle.property == PROPERTY_TERMINATION) &&
        !only_fails_assertion(blame, *edge / TIMES, fault))
      return true;
  return false;
}

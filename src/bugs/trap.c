#include "bugs/trap.h"

#include "bugs/witness.h"
#include "exec/start.h"
#include "ir/flow.h"

enum { MOST_LOOPS = 16, MOST_REPLAYS = 4, REPLAY_STEPS = 100000 };

typedef struct {
  Arena *arena;
  const Task *task;
  const Loop *loop;
  int replays;
  BugSearch result;
} Trap;

static bool is_inside(const Trap *trap, const State *state) {
  return flow_is_in_loop(trap->task->machine->program, trap->task->function, trap->loop,
                         state->frames.items[0].pc);
}

static bool arrives_at_head(const Trap *trap, State *state) {
  bool arrives =
      state->has_moved && state->frames.count == 1 && state_frame(state)->pc == trap->loop->head;
  state->has_moved = false;
  return arrives;
}

// Follows two rounds from any state at the head, with any contents of memory. True if unsure.
static bool may_be_left(const Trap *trap, Arena *scratch, Budget *budget) {
  typedef struct {
    State *state;
    int rounds;
  } Path;
  const Task *task = trap->task;
  Executor executor = {scratch, task->machine, budget, .ignores_memory = true};
  Heap pre = start_precondition(scratch, task->machine, task->function);
  Path first = {start_function(scratch, task->machine, task->function, &pre), 0};
  state_frame(first.state)->pc = trap->loop->head;
  first.state->has_moved = false;
  VEC(Path) paths = {0};
  vec_push(scratch, &paths, first);
  while (paths.count) {
    Path path = paths.items[--paths.count];
    Progress status = path.state->status;
    if (status == STATE_STUCK || budget_exhausted(budget)) return true;
    if (status == STATE_FAULTED) continue;
    if (status != STATE_RUNNING || !is_inside(trap, path.state)) {
      if (path.rounds) return true;
      continue;
    }
    path.rounds += arrives_at_head(trap, path.state);
    if (path.rounds == 2) continue;
    exec_step(&executor, path.state);
    vec_each (state, &executor.successors) vec_push(scratch, &paths, (Path){*state, path.rounds});
  }
  return false;
}

static bool lies_in_loop(const Trap *trap, Position position) {
  const Function *function = trap->task->function;
  for (int pc = trap->loop->head;
       flow_is_in_loop(trap->task->machine->program, function, trap->loop, pc); pc++) {
    Position own = function->code.items[pc].position;
    if (own.file == position.file && own.line == position.line) return true;
  }
  return false;
}

static void replay(Trap *trap, const Explorer *explorer, const Walk *walk) {
  Input input;
  BugSearch run = {0};
  trap->replays++;
  if (!witness_of_walk(trap->arena, explorer, walk, &input) ||
      !bugs_try_input(trap->arena, trap->task, &input, REPLAY_STEPS, &run))
    return;
  Finding *fault = run.judgement.findings.items;
  if (!lies_in_loop(trap, fault->position)) return;
  fault->detail =
      arena_format(trap->arena, "%s%sthe loop at %s has no way out after a round",
                   fault->detail ? fault->detail : "", fault->detail ? "; " : "",
                   position_line_text(trap->arena, trap->loop->position, fault->position));
  trap->result = run;
}

// A walk has notes from the head of the loop until it leaves.
static bool observe_step(void *context, Explorer *explorer, Walk *walk) {
  Trap *trap = context;
  if (!is_inside(trap, walk->state)) walk->notes = NULL;
  if (!arrives_at_head(trap, walk->state)) return true;
  if (walk->notes) {
    replay(trap, explorer, walk);
    return false;
  }
  walk->notes = trap;
  return true;
}

static bool observe_end(void *context, Explorer *explorer, Walk *walk) {
  (void)explorer, (void)walk;
  const Trap *trap = context;
  return !trap->result.is_refuted && trap->replays < MOST_REPLAYS;
}

BugSearch bugs_search_traps(Arena *arena, const Task *task, int64_t steps) {
  BugSearch result = {0};
  Arena *scratch = arena_new();
  for (int i = 0; i < MIN(task->function->loops.count, MOST_LOOPS) && !result.is_refuted; i++) {
    const Loop *loop = &task->function->loops.items[i];
    Trap trap = {arena, task, loop, .replays = 0};
    arena_reset(scratch);
    if (task->function->code.items[loop->head].is_forever ||
        may_be_left(&trap, scratch, &(Budget){steps}))
      continue;
    Explorer explorer;
    explorer_init(&explorer, scratch, task, (Observer){observe_step, observe_end, &trap},
                  &(Budget){steps});
    explorer_run_all(&explorer);
    result = trap.result;
  }
  arena_free(scratch);
  return result;
}

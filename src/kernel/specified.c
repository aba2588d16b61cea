#include "kernel/specified.h"

#include "ir/flow.h"
#include "kernel/judge.h"
#include "kernel/visited.h"

enum { MOST_UNROLLED_ROUNDS = 6, NO_LOOP = -1 };

// The loop whose head is at `pc`, or NO_LOOP.
static int loop_at(const Function *function, int pc) {
  int low = 0, high = function->loops.count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (function->loops.items[middle].head < pc) low = middle + 1;
    else high = middle;
  }
  return low < function->loops.count && function->loops.items[low].head == pc ? low : NO_LOOP;
}

static void give_in_each(Executor *executor, const States *states, const Assertion *assertion,
                         States *cases) {
  vec_each (state, states) assertion_give(executor, *state, assertion, cases);
}

static void start(Executor *executor, const Function *function, const Assertion *assertion, int pc,
                  States *states) {
  Arena *arena = executor->arena;
  State *state = arena_one(arena, State);
  vec_push(arena, &state->frames, (Frame){function, pc, 0, {0}});
  for (int i = 0; i < function->registers.count; i++)
    vec_push(arena, &state->heap.slots, (Value){term_fresh(SORT_POINTER), false});
  States known = {0};
  assertion_give(executor, state, &function->specification->background, &known);
  give_in_each(executor, &known, assertion, states);
}

// That there is a block at the pointer of an access, which the execution could not find.
static const Assertion *access_assertion(Arena *arena, const State *state) {
  const Instruction *access = frame_instruction(state_frame(state));
  WrittenFormula *block = arena_one(arena, WrittenFormula);
  Assertion *assertion = arena_one(arena, Assertion);
  *assertion = (Assertion){block, .position = access->position, .property = PROPERTY_MEMORY,
                           .role = arena_format(arena, "the precondition of this %s",
                                                access->opcode == IR_LOAD ? "read" : "write"),
                           .text = arena_format(arena, "%s |->", access->text)};
  if (access->a.kind != OPERAND_REGISTER) {
    vec_push(arena, &block->heap.facts, TERM_FALSE);
    return assertion;
  }
  const Layout *layout = state_frame(state)->function->registers.items[access->a.index].layout;
  Term address = term_fresh(SORT_POINTER);
  vec_push(arena, &assertion->links, (Link){address, access->a.index, false});
  vec_push(arena, &block->heap.chunks,
           (Chunk){address, term_int(layout->target->size), TERM_ZERO, .storage = STORAGE_HEAP});
  return assertion;
}

static Taken run_instruction(const Taker *taker, State *state, States *successors,
                             const Assertion **failed) {
  Executor *executor = taker->executor;
  Opcode opcode = frame_instruction(state_frame(state))->opcode;
  int pc = state_frame(state)->pc;
  state->has_moved = false;
  exec_step(executor, state);
  vec_each (next, &executor->successors) {
    if ((*next)->status != STATE_RUNNING) {
      // This proves a state that has no model, and refutes any other.
      States frames = {0};
      *failed = access_assertion(executor->arena, *next);
      Taken taken = take_assertion(taker, *next, *failed, LEFTOVER_ANY, &frames);
      if (frames.count) taken.verdict = VERDICT_UNKNOWN;
      if (taken.verdict != VERDICT_PROVED) return taken;
    } else if (opcode == IR_BRANCH || state_frame(*next)->pc == pc) {
      state_settle(executor, *next, (*next)->heap, successors);
    } else {
      vec_push(executor->arena, successors, *next);
    }
  }
  return (Taken){.verdict = VERDICT_PROVED};
}

static Taken step(const Taker *taker, State *state, States *successors, const Assertion **failed) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  if (!instruction->assertion) return run_instruction(taker, state, successors, failed);
  *failed = instruction->assertion;
  state_frame(state)->pc++;
  state->has_moved = true;
  if (instruction->opcode == IR_TAKE)
    return take_assertion(taker, state, *failed, LEFTOVER_ANY, successors);
  assertion_give(taker->executor, state, *failed, successors);
  return (Taken){.verdict = VERDICT_PROVED};
}

static void forget_written(State *state, int from, int to) {
  for (int pc = from; pc < to; pc++) {
    const Instruction *instruction = &state_frame(state)->function->code.items[pc];
    if (flow_result(instruction) != NO_REGISTER)
      state_register(state, instruction->result)->term = term_fresh(SORT_POINTER);
    if (instruction->assertion)
      vec_each (link, &instruction->assertion->links)
        if (link->is_witness) state_register(state, link->index)->term = term_fresh(SORT_POINTER);
  }
}

// Appends the states in which a loop may be left, at its head.
static Taken skip_loop(const Taker *taker, const State *state, int loop, const Assertion *invariant,
                       Leftover leftover, States *successors) {
  const Function *function = state_frame(state)->function;
  int head = function->loops.items[loop].head, end = function->specification->loops.items[loop].end;
  States frames = {0};
  Taken taken = take_assertion(taker, state, invariant, leftover, &frames);
  vec_each (frame, &frames) {
    budget_spend(taker->executor->budget, (end - head) / 8);
    forget_written(*frame, head, end);
    (*frame)->has_moved = false;
  }
  give_in_each(taker->executor, &frames, invariant, successors);
  return taken;
}

// One verification condition. In its states, `warm_up` counts the rounds of open loops that were
// run, or is negative once a guess was relied on.
typedef struct {
  Arena *arena; // of the ruling
  const Task *task;
  const Guesses *guesses;
  Taker taker;
  int round; // the loop of which it is a round, or NO_LOOP
  States pending;
  Ruling refuted, unknown;
} Walk;

static void add_finding(Walk *walk, Ruling *ruling, Finding finding, const Heap *model) {
  vec_each (known, &ruling->judgement.findings)
    if (known->position.line == finding.position.line &&
        known->position.column == finding.position.column &&
        strcmp(known->message, finding.message) == 0)
      return;
  vec_push(walk->arena, &ruling->judgement.findings, finding);
  vec_push(walk->arena, &ruling->models, heap_copy(walk->arena, model));
}

static void give_up(Walk *walk, Property property, Position position, const char *message) {
  add_finding(walk, &walk->unknown, (Finding){property, position, message, NULL, NULL}, &(Heap){0});
}

static void note(Walk *walk, Taken taken, bool is_guessed, const Assertion *assertion,
                 const char *moment) {
  if (taken.verdict == VERDICT_PROVED || budget_exhausted(walk->taker.executor->budget)) return;
  const char *failure = taken.verdict == VERDICT_UNKNOWN ? "could be neither proved nor refuted"
                        : taken.is_leak                  ? "leaves memory unaccounted for"
                                                         : "may not hold";
  Finding finding = {taken.is_leak ? PROPERTY_LEAKS : assertion->property, assertion->position,
                     arena_format(walk->arena, "%s%s %s", moment, assertion->role, failure),
                     arena_format(walk->arena, "it asks for [%s]", assertion->text), NULL};
  if (is_guessed)
    finding.message =
        arena_format(walk->arena, "with the invariants inferred, %s", finding.message);
  bool refutes = taken.verdict == VERDICT_REFUTED && !is_guessed &&
                 properties_have(walk->task->properties, finding.property);
  add_finding(walk, refutes ? &walk->refuted : &walk->unknown, finding, &taken.model);
}

static const LoopSpecification *loop_of(const Walk *walk, int loop) {
  return &walk->task->function->specification->loops.items[loop];
}

static bool is_guessed(const Walk *walk, int loop) {
  return walk->guesses && !loop_of(walk, loop)->invariant.formula;
}

static const Assertion *invariant_of(const Walk *walk, int loop) {
  return is_guessed(walk, loop) ? &walk->guesses->invariants[loop]
                                : &loop_of(walk, loop)->invariant;
}

static Taken finish(Walk *walk, const State *state, const Assertion *assertion) {
  bool is_exact = properties_have(walk->task->properties, PROPERTY_LEAKS);
  return take_assertion(&walk->taker, state, assertion, is_exact ? LEFTOVER_NONE : LEFTOVER_ANY,
                        &(States){0});
}

static void unroll(Walk *walk, State *state, const Assertion *invariant) {
  state->has_moved = false;
  if (state->warm_up++ < MOST_UNROLLED_ROUNDS)
    vec_push(walk->taker.executor->arena, &walk->pending, state);
  else
    give_up(walk, PROPERTY_CONTRACTS, invariant->position, "no invariant was found for this loop");
}

static void reach_head(Walk *walk, State *state, int loop) {
  const Assertion *invariant = invariant_of(walk, loop);
  if (!invariant->formula) {
    unroll(walk, state, invariant);
    return;
  }
  if (is_guessed(walk, loop)) state->warm_up = -1;
  Leftover leftover = is_guessed(walk, loop) ? LEFTOVER_NONE : LEFTOVER_ANY;
  Taken taken = loop == walk->round
                    ? finish(walk, state, invariant)
                    : skip_loop(&walk->taker, state, loop, invariant, leftover, &walk->pending);
  note(walk, taken, state->warm_up < 0, invariant,
       loop == walk->round ? "after a round, " : "on entry, ");
  if (taken.verdict != VERDICT_PROVED && is_guessed(walk, loop) && walk->guesses->learner)
    walk->guesses->learner(walk->guesses->context, &walk->taker, loop, state);
}

// A round does not leave its loop, and nothing else enters a loop that has an invariant.
static bool is_out_of_bounds(const Walk *walk, const int *loop_with_body, int pc) {
  int entered = loop_with_body[pc] - 1;
  if (walk->round != NO_LOOP && pc == loop_of(walk, walk->round)->end) return true;
  return entered != NO_LOOP && entered != walk->round && invariant_of(walk, entered)->formula;
}

static bool is_repeat(Visited *visited, const State *state, Budget *budget) {
  const Frame *frame = state_frame(state);
  if (!state->has_moved || !flow_is_join(visited->program, frame->function, frame->pc))
    return false;
  budget_spend(budget, 2 * state_weight(state));
  return !visited_add(visited, state);
}

static void check_condition(Walk *walk, const int *loop_with_body) {
  const Function *function = walk->task->function;
  Executor *executor = walk->taker.executor;
  arena_reset(executor->arena);
  executor->successors = walk->pending = (States){0};
  bool is_round = walk->round != NO_LOOP;
  start(executor, function,
        is_round ? invariant_of(walk, walk->round) : &function->specification->pre,
        is_round ? function->loops.items[walk->round].head : 0, &walk->pending);
  vec_each (state, &walk->pending) {
    (*state)->has_moved = !is_round;
    (*state)->warm_up = is_round && is_guessed(walk, walk->round) ? -1 : 0;
  }
  Visited visited = visited_new(executor->arena, walk->task->machine->program, walk->guesses);
  while (walk->pending.count && !budget_exhausted(executor->budget)) {
    State *state = walk->pending.items[--walk->pending.count];
    int pc = state_frame(state)->pc, loop = loop_at(function, pc);
    if (loop != NO_LOOP && state->has_moved) {
      reach_head(walk, state, loop);
    } else if (is_out_of_bounds(walk, loop_with_body, pc) ||
               is_repeat(&visited, state, executor->budget)) {
      continue;
    } else if (function->code.items[pc].opcode == IR_RETURN) {
      const Assertion *post = &function->specification->post;
      note(walk, finish(walk, state, post), state->warm_up < 0, post, "");
    } else {
      const Assertion *failed = NULL;
      bool relies_on_guess = state->warm_up < 0;
      Taken taken = step(&walk->taker, state, &walk->pending, &failed);
      note(walk, taken, relies_on_guess, failed, "");
    }
  }
  visited_free(&visited);
}

static Ruling conclude(Walk *walk) {
  const Specification *specification = walk->task->function->specification;
  Ruling ruling = walk->refuted.models.count ? walk->refuted : walk->unknown;
  Judgement judgement = judge_unknown(walk->arena, walk->task, NULL);
  judgement.findings = ruling.judgement.findings;
  if (walk->refuted.models.count) judgement.verdict = VERDICT_REFUTED;
  if (judgement.findings.count == 0) {
    judgement.verdict = VERDICT_PROVED;
    judgement.precondition = specification->pre.text;
    judgement.postcondition = specification->post.text;
  }
  return (Ruling){judgement, ruling.models};
}

Ruling specified_judge(Arena *arena, const Task *task, const Guesses *guesses, Effort effort,
                       const Advisor *advisor, Budget *budget) {
  const Function *function = task->function;
  Executor executor = {arena_new(), task->machine, budget, .watched = PROPERTIES_ALL};
  Walk walk = {arena, task, guesses, .taker = {&executor, advisor, effort}};
  bool minds_races = properties_have(task->properties, PROPERTY_CONTRACTS);
  vec_each (race, &function->specification->races)
    add_finding(&walk, minds_races ? &walk.refuted : &walk.unknown,
                (Finding){PROPERTY_CONTRACTS, race->position, race->message, NULL, NULL},
                &(Heap){0});
  int *loop_with_body = arena_array(arena, int, function->code.count);
  for (int loop = 0; loop < function->loops.count; loop++)
    loop_with_body[loop_of(&walk, loop)->body] = loop + 1;
  for (walk.round = NO_LOOP; walk.round < function->loops.count; walk.round++)
    if (walk.round == NO_LOOP || invariant_of(&walk, walk.round)->formula)
      check_condition(&walk, loop_with_body);
  arena_free(executor.arena);
  if (budget_exhausted(budget))
    give_up(&walk, PROPERTY_CONTRACTS, function->position, "there are too many cases to check");
  if (task->properties != PROPERTIES_ALL && properties_have(task->properties, PROPERTY_TERMINATION))
    give_up(&walk, PROPERTY_TERMINATION, function->position,
            "this contract does not promise that the function ends");
  return conclude(&walk);
}

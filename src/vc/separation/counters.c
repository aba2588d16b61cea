#include "vc/separation/counters.h"

#include "ir/flow.h"

enum { MOST_GUESSES = 32 };

typedef struct {
  FoTerm *variable; // NULL if the loop does not set the register
  int64_t stride;   // if not 0, the register is a pointer that has moved by so many bytes, so often
  bool is_lost;     // a round may leave it without a value
} Counter;

// A sum of counters that may never be negative at the head, and may fall.
typedef struct {
  FoTerm *term;
  bool is_broken;
  SepMeasure measure;
} Guess;

struct Counters {
  LoopEntry entry;
  SepProver *prover;
  VEC(Counter) all;  // one for each register
  int last_outer_id; // of a variable that means the same in all rounds, or is a counter
  VEC(Guess) guesses;
};

// The counter's value in the state, or NULL.
static FoTerm *value_in(const Counters *counters, int index, const SepState *state) {
  FoLogic *logic = counters->prover->logic;
  FoTerm *value = state->registers.items[index];
  if (!value || !counters->all.items[index].stride) return value;
  SepSum moved = sep_difference(logic, NULL, value, counters->entry.state->registers.items[index]);
  return sep_sum_divide(&moved, num(counters->all.items[index].stride)) ? sep_sum_term(logic, moved)
                                                                        : NULL;
}

static FoTerm *in_state(const Counters *counters, FoTerm *term, const SepState *state) {
  FoLogic *logic = counters->prover->logic;
  SepBindings bindings = {0};
  for (int i = 0; i < counters->all.count; i++) {
    FoTerm *variable = counters->all.items[i].variable;
    if (!variable || !fo_mentions(term, variable)) continue;
    FoTerm *value = value_in(counters, i, state);
    if (!value) return NULL;
    sep_bind(logic, &bindings, variable, value);
  }
  return sep_substitute(logic, term, bindings);
}

static FoTerm *is_natural(FoLogic *logic, FoTerm *term) {
  return sep_at_most(logic, integer_number(logic, num(0)), term);
}

static bool is_bounded(const Counters *counters, FoTerm *term, const SepState *state) {
  FoTerm *value = in_state(counters, term, state);
  return value && sep_proves(counters->prover, state, is_natural(counters->prover->logic, value));
}

static bool is_outer(const Counters *counters, const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (!is_outer(counters, *argument)) return false;
  return term->kind != FO_VARIABLE || term->id <= counters->last_outer_id;
}

// Returns whether it is new.
static bool guess(Counters *counters, FoTerm *term) {
  Arena *arena = counters->prover->arena;
  const FoTerm *variable = NULL;
  vec_each (counter, &counters->all)
    if (counter->variable && fo_mentions(term, counter->variable)) variable = counter->variable;
  if (!variable || !counters->entry.executor->effort.infers || !is_outer(counters, term) ||
      counters->guesses.count == MOST_GUESSES)
    return false;
  vec_each (known, &counters->guesses)
    if (sep_is_same(known->term, term)) return false;
  vec_push(arena, &counters->guesses,
           {term,
            !is_bounded(counters, term, counters->entry.state),
            {.reason = arena_format(arena, "%s nears its bound", variable->text)}});
  return true;
}

// A pointer is not null; a number stays within an array, and moves no further than another.
static void guess_further(Counters *counters, FoTerm *variable, bool is_pointer, FoTerm *progress,
                          FoTerms others) {
  FoLogic *logic = counters->prover->logic;
  if (is_pointer) {
    guess(counters, sep_shift(logic, variable, -1));
    return;
  }
  vec_each (other, &others) {
    guess(counters, sep_subtract(logic, *other, progress));
    guess(counters, sep_subtract(logic, progress, *other));
  }
  vec_each (chunk, &counters->entry.state->chunks)
    if ((*chunk)->kind == SEP_ARRAY)
      guess(counters,
            sep_shift(logic, sep_subtract(logic, sep_term(*chunk, SEP_LENGTH), variable), -1));
}

static void guess_at_entry(Counters *counters) {
  FoLogic *logic = counters->prover->logic;
  const Executor *executor = counters->entry.executor;
  const Function *function = counters->entry.activation->function;
  const bool *is_live =
      flow_live_registers(executor->program, function, counters->entry.loop->head);
  FoTerms others = {0};
  for (int i = 0; i < counters->all.count; i++) {
    const Counter *counter = &counters->all.items[i];
    if (!counter->variable || counter->is_lost || !is_live[i]) continue;
    bool is_pointer = !counter->stride &&
                      sep_register_type(executor->program, function, i).kind == SCALAR_POINTER;
    FoTerm *progress =
        sep_subtract(logic, counter->variable, value_in(counters, i, counters->entry.state));
    if (executor->effort.infers_data)
      guess_further(counters, counter->variable, is_pointer, progress, others);
    if (is_pointer) continue;
    guess(counters, progress);
    guess(counters, sep_scale(logic, progress, num(-1)));
    vec_push(logic->arena, &others, progress);
  }
}

Counters *counters_new(LoopEntry entry) {
  const Function *function = entry.activation->function;
  SepProver *prover = entry.executor->prover;
  Counters *counters = arena_one(prover->arena, Counters);
  *counters = (Counters){entry, .prover = prover};
  for (int i = 0; i < function->registers.count; i++) vec_push(prover->arena, &counters->all, {0});
  for (int pc = entry.loop->head;
       flow_is_in_loop(entry.executor->program, function, entry.loop, pc); pc++) {
    const Instruction *instruction = &function->code.items[pc];
    int set = flow_result(instruction);
    if (set == NO_REGISTER) continue;
    Counter *counter = &counters->all.items[set];
    bool is_step = instruction->opcode == IR_OFFSET && instruction->a.kind == OPERAND_REGISTER &&
                   instruction->a.index == set &&
                   (!counter->variable || counter->stride == instruction->offset);
    *counter =
        (Counter){sep_fresh(prover->logic, entry.activation->contract->current.items[set]),
                  is_step ? instruction->offset : 0, .is_lost = !entry.state->registers.items[set]};
  }
  counters->last_outer_id = prover->logic->last_id;
  guess_at_entry(counters);
  return counters;
}

void counters_enter(Counters *counters, SepState *head) {
  const LoopEntry *entry = &counters->entry;
  FoLogic *logic = counters->prover->logic;
  for (int i = 0; i < counters->all.count; i++) {
    const Counter *counter = &counters->all.items[i];
    if (!counter->variable) continue;
    FoTerm *value = counter->is_lost ? NULL : counter->variable;
    if (value && counter->stride)
      value = sep_add(logic, entry->state->registers.items[i],
                      sep_scale(logic, value, num(counter->stride)));
    register_set(entry->executor, head, i, value);
    Scalar type = sep_register_type(entry->executor->program, entry->activation->function, i);
    if (value) sep_assume(counters->prover, head, sep_in_range(logic, type, value));
  }
  vec_each (bound, &counters->guesses) {
    bound->measure.is_broken = false;
    if (!bound->is_broken) sep_assume(counters->prover, head, is_natural(logic, bound->term));
  }
}

static bool check_round(Counters *counters, const SepState *head, const SepState *round) {
  bool holds = true, is_regular = round->locals.count == head->locals.count;
  for (int i = 0; is_regular && i < head->locals.count; i++)
    is_regular = round->locals.items[i] == head->locals.items[i];
  for (int i = 0; i < counters->all.count; i++) {
    Counter *counter = &counters->all.items[i];
    if (!counter->variable) is_regular &= round->registers.items[i] == head->registers.items[i];
    else if (!counter->is_lost && !value_in(counters, i, round))
      counter->is_lost = true, holds = false;
  }
  if (!is_regular)
    executor_fault(counters->entry.executor, round, PROPERTY_CONTRACTS,
                   counters->entry.loop->position,
                   "a jump into or out of this loop is not supported under a heap contract");
  vec_each (bound, &counters->guesses)
    if (!bound->is_broken && !is_bounded(counters, bound->term, round))
      bound->is_broken = true, holds = false;
  return holds;
}

bool counters_check(Counters *counters, const SepState *head, const Region *region) {
  bool holds = true;
  vec_each (round, &region->rounds) holds &= check_round(counters, head, round);
  vec_each (term, &region->comparisons) holds &= !guess(counters, *term);
  return holds;
}

void counters_measure(Counters *counters, const SepState *round) {
  vec_each (bound, &counters->guesses)
    sep_measure_check(counters->prover, round, &bound->measure, bound->term,
                      in_state(counters, bound->term, round));
}

const char *counters_reason(const Counters *counters) {
  vec_each (bound, &counters->guesses)
    if (!bound->measure.is_broken) return bound->measure.reason;
  return NULL;
}

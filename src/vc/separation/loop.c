// A loop with an invariant. The memory that the invariant leaves out, the frame, may be used too:
// it must keep its shape, and keeps each value that no round changes.
#include "vc/separation/counters.h"
#include "vc/separation/establish.h"

// A value that the frame holds.
typedef struct {
  FoTerm *variable, *first;
  bool is_changed;
} Slot;

typedef struct {
  Quantity quantity;
  FoTerm *first; // its value on entry
  bool is_broken;
} Kept;

typedef struct {
  Executor *executor;
  const Activation *activation;
  const Loop *loop;
  SepClauses clauses;
  SepState entry;           // without the frame
  SepFormula added, wanted; // the frame and the invariant
  SepOrigin frame_origin;
  VEC(Slot) slots;
  Counters *counters;
  VEC(Kept) kept;
  SepMeasures measures;
  bool is_probing; // quantities are tried one by one, and arithmetic is taken to be safe
  bool is_stale;   // something was assumed at the head that does not hold
} Cycle;

static bool is_slot(const SepAtom *chunk, int index) {
  switch (chunk->kind) {
  case SEP_CELL: return index == SEP_VALUE;
  case SEP_ARRAY: return index >= sep_contents(0);
  case SEP_FAMILY: return index > 0;
  case SEP_INSTANCE:
    return index == sep_arity(chunk->predicate) || !chunk->predicate->is_pointer.items[index];
  default: return false;
  }
}

static void take_frame(Cycle *cycle) {
  SepProver *prover = cycle->executor->prover;
  FoLogic *logic = prover->logic;
  SepCase added = {0}, wanted = {0};
  SepAtoms chunks = cycle->entry.chunks;
  vec_each (chunk, &chunks) {
    if ((*chunk)->kind == SEP_HINT) continue;
    sep_atoms_remove(logic, &cycle->entry.chunks, *chunk);
    SepAtom atom = **chunk;
    atom.is_zeroed = false;
    vec_unshare(logic->arena, &atom.terms);
    for (int i = 0; i < atom.terms.count; i++) {
      if (!is_slot(&atom, i)) continue;
      atom.terms.items[i] = sep_fresh(logic, sep_term(*chunk, i));
      vec_push(logic->arena, &added.variables, atom.terms.items[i]);
      vec_push(logic->arena, &cycle->slots, {atom.terms.items[i], .first = sep_term(*chunk, i)});
    }
    vec_push(logic->arena, &added.atoms, sep_atom(logic, atom));
    atom.origin = &cycle->frame_origin;
    vec_push(logic->arena, &wanted.atoms, sep_atom(logic, atom));
  }
  wanted.variables = added.variables;
  cycle->added = sep_formula_star(logic, sep_formula_of(logic, added), cycle->clauses.formula);
  cycle->wanted = sep_formula_star(logic, sep_formula_of(logic, wanted), cycle->clauses.formula);
  cycle->added.names = cycle->wanted.names = cycle->clauses.formula.names;
}

static FoTerm *is_kept_in(FoLogic *logic, const Kept *kept, const SepOutcome *outcome) {
  return fo_bind(
      logic, FO_FORALL, kept->quantity.bound,
      sep_equal(logic, sep_substitute(logic, kept->quantity.term, outcome->bindings), kept->first));
}

static SepOutcomes enter_head(Cycle *cycle) {
  Executor *executor = cycle->executor;
  SepProver *prover = executor->prover;
  FoLogic *logic = prover->logic;
  SepState head = cycle->entry;
  counters_enter(cycle->counters, &head);
  SepUse use =
      use_in_state(executor, cycle->activation, &head, &cycle->added, cycle->loop->position);
  vec_each (slot, &cycle->slots)
    if (!slot->is_changed) sep_bind(logic, &use.bindings, slot->variable, slot->first);
  SepOutcomes heads = sep_produce(prover, head, use);
  vec_each (outcome, &heads)
    vec_each (kept, &cycle->kept)
      if (!kept->is_broken && !cycle->is_probing)
        sep_assume(prover, &outcome->state, is_kept_in(logic, kept, outcome));
  return heads;
}

static SepOutcomes close_round(Cycle *cycle, SepState round) {
  Executor *executor = cycle->executor;
  SepProver *prover = executor->prover;
  const Function *function = cycle->activation->function;
  Position position = function->is_model ? cycle->activation->call : cycle->loop->position;
  SepDemand demand = {use_in_state(executor, cycle->activation, &round, &cycle->wanted, position),
                      .is_exact = properties_have(executor->properties, PROPERTY_LEAKS)};
  SepOutcomes outcomes;
  SepMismatch mismatch;
  if (sep_try_establish(prover, round, &demand, &outcomes, &mismatch)) return outcomes;
  if (mismatch.origin == &cycle->frame_origin)
    sep_fail(prover,
             (SepFailure){PROPERTY_CONTRACTS, position,
                          "this loop needs an invariant for the memory that it reshapes", NULL});
  sep_fail(prover, sep_explain(prover, mismatch,
                               (SepPurpose){"the invariant", "is not preserved", position}));
}

static void check_values(Cycle *cycle, const SepOutcome *head, const SepOutcome *end) {
  SepProver *prover = cycle->executor->prover;
  vec_each (slot, &cycle->slots) {
    FoTerm *is_kept =
        sep_equal(prover->logic, sep_lookup(end->bindings, slot->variable), slot->first);
    if (!slot->is_changed && !sep_knows(prover, &end->state, is_kept))
      slot->is_changed = cycle->is_stale = true;
  }
  vec_each (kept, &cycle->kept) {
    if (kept->is_broken) continue;
    SepState state = end->state;
    sep_assume(prover, &state, is_kept_in(prover->logic, kept, head));
    kept->is_broken = !sep_proves(prover, &state, is_kept_in(prover->logic, kept, end));
    cycle->is_stale |= kept->is_broken && !cycle->is_probing;
  }
}

static void check_measures(Cycle *cycle, const SepOutcome *head, const SepOutcome *end) {
  SepProver *prover = cycle->executor->prover;
  const SepFormula *invariant = &cycle->clauses.formula;
  vec_each (measure, &cycle->measures)
    sep_measure_check(prover, &end->state, measure,
                      sep_measure_value(prover, measure, invariant, head),
                      sep_measure_value(prover, measure, invariant, end));
  if (!cycle->clauses.variant) counters_measure(cycle->counters, &end->state);
}

// Runs one round from the head in each of its cases, or stops when the head turns out to be wrong.
static SepStates go_round(Cycle *cycle) {
  Executor *executor = cycle->executor;
  SepStates exits = {0};
  cycle->is_stale = false;
  cycle->measures = sep_measures_of(executor->theory->lists, &cycle->clauses);
  SepOutcomes heads = enter_head(cycle);
  vec_each (head, &heads) {
    Region region = {executor, cycle->activation, .loop = cycle->loop};
    region_run(&region, head->state);
    cycle->is_stale = !counters_check(cycle->counters, &head->state, &region);
    vec_each (round, &region.rounds) {
      SepOutcomes ends = cycle->is_stale ? (SepOutcomes){0} : close_round(cycle, *round);
      vec_each (end, &ends) check_values(cycle, head, end);
      vec_each (end, &ends)
        if (executor->must_end && !cycle->is_stale) check_measures(cycle, head, end);
    }
    if (cycle->is_stale) break;
    if (!region.rounds.count && heads.count == 1)
      vec_push(executor->prover->arena, &cycle->measures, {.reason = "it has one round at most"});
    vec_each (exit, &region.exits) vec_push(executor->prover->arena, &exits, *exit);
  }
  return exits;
}

static void conclude(const Cycle *cycle) {
  Executor *executor = cycle->executor;
  const Function *function = cycle->activation->function;
  const char *reason = sep_measures_reason(cycle->measures);
  if (!reason && !cycle->clauses.variant) reason = counters_reason(cycle->counters);
  if (reason && cycle->activation == executor->root)
    executor->loops[cycle->loop - function->loops.items].reason = reason;
  if (reason) return;
  const SepOrigin *written = cycle->clauses.variant_origin;
  if (written)
    executor_fault(executor, &cycle->entry, PROPERTY_TERMINATION, written->position,
                   "the variant '%s' may not fall, or may be negative", written->text);
  executor_fault(executor, &cycle->entry, PROPERTY_TERMINATION,
                 function->is_model ? cycle->activation->call : cycle->loop->position,
                 "no measure was found that falls on each round of this loop");
}

// Most quantities change, and so many false facts at once would swamp the prover.
static void probe(Cycle *cycle) {
  Executor *executor = cycle->executor;
  Properties properties = executor->properties;
  bool must_end = executor->must_end;
  executor->properties &= ~(1U << PROPERTY_ARITHMETIC);
  executor->must_end = false, cycle->is_probing = true;
  do go_round(cycle);
  while (cycle->is_stale);
  executor->properties = properties, executor->must_end = must_end, cycle->is_probing = false;
}

static const char *invariant_text(const Cycle *cycle, const char *text) {
  Arena *arena = cycle->executor->prover->arena;
  vec_each (kept, &cycle->kept)
    if (!kept->is_broken)
      text = arena_format(arena, "%s%s%s stays the same", text ? text : "", text ? "; " : "",
                          kept->quantity.text);
  return text;
}

// `text` is that of an invariant that was guessed.
static SepStates run_with(const LoopEntry *start, SepClauses clauses, const char *text) {
  Executor *executor = start->executor;
  SepProver *prover = executor->prover;
  const Loop *loop = start->loop;
  SepDemand demand = {.use = use_in_state(executor, start->activation, start->state,
                                          &clauses.formula, loop->position)};
  SepOutcomes entries =
      sep_establish(prover, *start->state, &demand,
                    (SepPurpose){"the invariant", "is not established", loop->position});
  Quantities quantities = executor->effort.infers_data
                              ? infer_quantities(start, clauses.formula.names)
                              : (Quantities){0};
  SepStates exits = {0}, own;
  vec_each (entry, &entries) {
    Cycle cycle = {executor,
                   start->activation,
                   loop,
                   clauses,
                   .entry = entry->state,
                   .frame_origin = {.position = loop->position, .text = "the rest of the memory"}};
    vec_each (quantity, &quantities)
      vec_push(
          prover->arena, &cycle.kept,
          {*quantity, .first = sep_substitute(prover->logic, quantity->term, entry->bindings)});
    take_frame(&cycle);
    cycle.counters = counters_new((LoopEntry){executor, start->activation, loop, &entry->state});
    if (cycle.kept.count) probe(&cycle);
    do own = go_round(&cycle);
    while (cycle.is_stale);
    if (executor->must_end) conclude(&cycle);
    if (start->activation == executor->root)
      executor->loops[loop - start->activation->function->loops.items].invariant =
          invariant_text(&cycle, text);
    vec_each (exit, &own) vec_push(prover->arena, &exits, *exit);
  }
  return exits;
}

static bool try_with(const LoopEntry *start, SepClauses clauses, const char *text,
                     SepStates *exits) {
  Executor *executor = start->executor;
  SepProver *prover = executor->prover;
  Properties properties = executor->properties;
  bool must_end = executor->must_end, tries_hard = prover->tries_hard;
  prover->tries_hard = false; // a guess is not worth it
  jmp_buf *outer = prover->exit, own;
  volatile bool holds = false;
  prover->exit = &own;
  if (!setjmp(own)) {
    *exits = run_with(start, clauses, text);
    holds = true;
  }
  prover->exit = outer;
  prover->is_supposing = false, prover->tries_hard = tries_hard;
  executor->properties = properties, executor->must_end = must_end;
  return holds;
}

static bool describes_memory(const SepFormula *formula) {
  vec_each (rule, &formula->cases)
    if (rule->atoms.count) return true;
  return false;
}

SepStates loop_run(Executor *executor, const Activation *activation, const Loop *loop,
                   SepState state) {
  FoLogic *logic = executor->prover->logic;
  SepStates exits;
  if (loop_run_as_call(executor, activation, loop, state, &exits)) return exits;
  const Instruction *head = &activation->function->code.items[loop->head];
  const AcslPoint *point = annotation_point(activation->function, head);
  SepFormula emp = sep_formula_of(logic, (SepCase){0});
  SepClauses written = {.formula = emp};
  if (point && point->kind == POINT_LOOP) written = activation->contract->points[head->offset - 1];
  LoopEntry start = {executor, activation, loop, &state};
  GuessedShapes shapes = executor->effort.infers_data && !describes_memory(&written.formula)
                             ? infer_shapes(&start)
                             : (GuessedShapes){0};
  vec_each (shape, &shapes) {
    SepClauses guessed = written;
    guessed.formula = sep_formula_star(logic, shape->formula, written.formula);
    guessed.formula.names = shape->formula.names;
    if (try_with(&start, guessed, shape->text, &exits)) return exits;
  }
  if (!shapes.count) return run_with(&start, written, NULL);
  if (try_with(&start, written, NULL, &exits)) return exits;
  sep_fail(executor->prover,
           (SepFailure){PROPERTY_CONTRACTS, loop->position,
                        .message = "no invariant was found for the memory that this loop uses"});
}

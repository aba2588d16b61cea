// A loop is cut at its head: what it may change is forgotten, and its invariants are assumed.
#include "ir/flow.h"
#include "vc/c/generator.h"

typedef enum { CHANGE_NONE, CHANGE_OFFSET, CHANGE_VALUE, CHANGE_UNSET } Change;

typedef struct {
  Generator *generator;
  Call *call;
  Path *entry;
  Round round;
  Position position;
  const Loop *loop;
  const AcslPoint *point; // NULL unless it is a loop statement of an annotated function
  AcslClauses clauses;
  Change *changes; // of each register
  Ints kept;       // the registers that it assigns although `loop assigns` does not list them
  bool may_write;
  Rehearsal rehearsal;
  FoTerms guesses;
} Cut;

static const bool *find_inside(const Cut *cut) {
  int head = cut->round.head, end = cut->round.end;
  bool *is_inside = arena_array(cut->generator->logic->arena, bool, end - head + 1);
  is_inside[0] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (int pc = end; pc > head; pc--) {
      int targets[2];
      for (int i = flow_successors(cut->call->function, pc, targets) - 1; i >= 0; i--)
        if (!is_inside[pc - head] && targets[i] >= head && targets[i] <= end &&
            is_inside[targets[i] - head])
          is_inside[pc - head] = has_grown = true;
    }
  }
  return is_inside;
}

static void find_changes(Cut *cut) {
  const Generator *generator = cut->generator;
  const Function *function = cut->call->function;
  cut->changes = arena_array(generator->logic->arena, Change, function->registers.count);
  for (int pc = cut->round.head; pc <= cut->round.end; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    if (cut->call->pending[pc]) generator_refuse(generator, "a jump into a loop");
    if (!cut->round.is_inside[pc - cut->round.head]) continue;
    Opcode opcode = instruction->opcode;
    cut->may_write |= (opcode >= IR_STORE && opcode <= IR_FILL) || opcode == IR_CALL;
    int index = instruction->result;
    if (index == NO_REGISTER) continue;
    bool steps = opcode == IR_OFFSET && instruction->a.kind == OPERAND_REGISTER &&
                 instruction->a.index == index;
    Change change = steps ? CHANGE_OFFSET : opcode == IR_UNDEFINED ? CHANGE_UNSET : CHANGE_VALUE;
    cut->changes[index] = MAX(cut->changes[index], change);
  }
  const bool *is_live = flow_live_registers(generator->program, function, cut->round.head);
  for (int i = 0; i < function->registers.count; i++) {
    const char *name = function->registers.items[i].name;
    if (!name && !is_live[i]) cut->entry->registers[i] = (CValue){0};
    if (!cut->entry->registers[i].number) cut->changes[i] = CHANGE_NONE;
    if (!cut->changes[i] || !name || !contract_find(&cut->clauses, CLAUSE_LOOP_ASSIGNS) ||
        contract_lists(&cut->clauses, CLAUSE_LOOP_ASSIGNS, NULL, i))
      continue;
    cut->changes[i] = CHANGE_NONE;
    vec_push(generator->logic->arena, &cut->kept, i);
  }
}

// A register that was set stays so, and one that may not be stays in doubt.
static Path *forget_registers(const Cut *cut) {
  const Generator *generator = cut->generator;
  Path *path = path_copy(generator, cut->entry);
  for (int i = 0; i < cut->call->function->registers.count; i++) {
    if (!cut->changes[i]) continue;
    const Register *holder = &cut->call->function->registers.items[i];
    CValue old = path->registers[i],
           any = path_choose(generator, path, holder->name, holder->layout);
    any.unit = MIN(any.unit, old.unit);
    if (cut->changes[i] == CHANGE_OFFSET) any.block = old.block;
    if (cut->changes[i] == CHANGE_UNSET) path->unset[i] = generator->logic->truth;
    path->registers[i] = any;
  }
  return path;
}

// What the path has for each variable of a rehearsal. Adds their descriptions if that is not NULL.
static FoTerms values_on(const Cut *cut, Path *path, Rehearsal *rehearsal) {
  const Generator *generator = cut->generator;
  Arena *arena = generator->logic->arena;
  FoTerms values = {0};
  for (int i = 0; i < cut->call->function->registers.count; i++) {
    if (!cut->changes[i]) continue;
    const Layout *layout = cut->call->function->registers.items[i].layout;
    CValue value = path->registers[i];
    if (!value.number) generator_refuse(generator, "a loop through the end of a variable's scope");
    if (value.block)
      value = path_align(generator, cut->call, path, value,
                         MIN(cmemory_unit(layout->target), cut->entry->registers[i].unit));
    for (int part = 0; part <= (value.block && cut->changes[i] != CHANGE_OFFSET); part++) {
      vec_push(arena, &values, part ? value.block : value.number);
      if (!rehearsal) continue;
      vec_push(arena, &rehearsal->layouts,
               part || layout->scalar.kind == SCALAR_FLOAT ? NULL : layout);
      vec_push(arena, &rehearsal->values, value);
    }
  }
  vec_push(arena, &values, path->now.contents);
  return values;
}

static FoTerm *instantiate(const Cut *cut, FoTerm *term, FoTerms values) {
  return fo_substitute(cut->generator->logic, term, (FoInstance){0}, cut->rehearsal.variables,
                       values);
}

static void add_label(const Cut *cut, Path *path, const char *kind) {
  if (cut->point)
    path_add_label(cut->generator, path,
                   point_label(cut->generator, kind,
                               (int)(cut->point - cut->call->function->annotations->points.items)));
}

static Path *go_round(Generator *generator, Call *call, Round *round, Path *head) {
  round->outer = call->round;
  call->round = round;
  call->pending[round->head] = head;
  run_range(generator, call, round->head, round->end);
  call->round = round->outer;
  return round->back;
}

// Goes round once from a state of which nothing is known, to see what the loop tests and writes.
static void rehearse(Cut *cut) {
  Generator *generator = cut->generator;
  FoLogic *logic = generator->logic;
  Rehearsal *rehearsal = &cut->rehearsal;
  int steps = generator->memory->steps.count, first_write = generator->writes;
  generator->rehearsals++;
  rehearsal->first_id = logic->last_id + 1;
  Path *head = forget_registers(cut);
  head->now.contents = fo_variable(logic, "contents", generator->memory->contents);
  rehearsal->last_id = logic->last_id;
  rehearsal->variables = values_on(cut, head, rehearsal);
  rehearsal->entry_values = values_on(cut, cut->entry, NULL);
  add_label(cut, head, "LoopCurrent");
  Call call = *cut->call;
  call.pending = arena_array(logic->arena, Path *, call.function->code.count);
  call.round = NULL;
  call.returned = NULL;
  Round round = cut->round;
  const Path *back = go_round(generator, &call, &round, head);
  vec_each (test, &round.tests) vec_push(logic->arena, &rehearsal->tests, *test);
  for (int i = 0; back && i < back->writes.count; i++)
    if (back->writes.items[i].serial >= first_write)
      vec_push(logic->arena, &rehearsal->writes, back->writes.items[i]);
  generator->rehearsals--;
  generator->memory->steps.count = steps;
  generator->position = cut->position;
}

// Proves the invariants if there is a `failure` to report, and assumes them.
static void hold_invariants(const Cut *cut, Path *path, const char *failure) {
  const Generator *generator = cut->generator;
  Arena *arena = generator->logic->arena;
  FoTerms values = values_on(cut, path, NULL);
  for (int i = 0; i < cut->guesses.count; i++) {
    const char *name = arena_format(arena, "%s %d %d", cut->call->name, cut->round.head, i);
    if (g_hash_table_contains(generator->task.refuted, name)) continue;
    FoTerm *formula = instantiate(cut, cut->guesses.items[i], values);
    Obligation *goal = failure
                           ? path_prove(generator, cut->call, path, PROPERTY_CONTRACTS,
                                        cut->position, formula, "an inferred bound may not hold")
                           : NULL;
    if (goal) goal->guess = name;
    if (!failure) path_assume(generator, path, formula);
  }
  Meaning meaning = path_meaning(generator, cut->call, path, cut->point);
  vec_each (clause, &cut->clauses) {
    if (clause->kind != CLAUSE_INVARIANT) continue;
    FoTerm *formula = term_formula(meaning, clause->formula);
    if (failure)
      path_prove(generator, cut->call, path, PROPERTY_CONTRACTS, clause->position, formula,
                 arena_format(arena, "'%s' %s", clause->text, failure));
    path_assume(generator, path, formula);
  }
}

// A location that is found through memory is taken to stay where it was on entry.
static Regions written_regions(const Cut *cut, const Path *path, FoTerm *contents) {
  Meaning meaning = path_meaning(cut->generator, cut->call, path, cut->point);
  meaning.here.contents = contents;
  meaning =
      term_with_label(term_with_label(meaning, "Here", meaning.here), "LoopCurrent", meaning.here);
  return contract_permissions(meaning, &cut->clauses).items->regions;
}

static bool regions_vary(const Regions *regions, FoTerms variables) {
  vec_each (region, regions)
    vec_each (variable, &variables) {
      const FoTerm *parts[] = {region->condition, region->block, region->low, region->high};
      for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i] && (*variable)->kind == FO_VARIABLE && fo_mentions(parts[i], *variable))
          return true;
    }
  return false;
}

static void prove_covered(const Cut *cut, const Path *back, const AcslClause *clause, Regions inner,
                          Regions outer) {
  FoLogic *logic = cut->generator->logic;
  vec_each (region, &inner)
    path_prove(
        cut->generator, cut->call, back, PROPERTY_CONTRACTS, clause->position,
        region_is_within(logic, *region, outer),
        arena_format(logic->arena, "'%s' may not keep what earlier rounds wrote", clause->text));
}

static void check_frame(const Cut *cut, Path *head, const Path *back, Regions regions,
                        int first_write) {
  const Generator *generator = cut->generator;
  FoLogic *logic = generator->logic;
  const AcslClause *clause = contract_find(&cut->clauses, CLAUSE_LOOP_ASSIGNS);
  Permission permission = {clause, logic->truth, regions};
  FoTerm *contents = cut->entry->now.contents;
  if (clause) {
    permission.regions = written_regions(cut, back, contents);
    if (regions_vary(&regions, values_on(cut, head, NULL)))
      prove_covered(cut, back, clause, regions, permission.regions);
    if (regions_vary(&regions, fo_terms(logic, contents)))
      prove_covered(cut, back, clause, permission.regions,
                    written_regions(cut, back, back->now.contents));
  }
  access_prove_within(generator, cut->call, back, first_write, permission, head->now.extents,
                      clause ? arena_format(logic->arena, "'%s'", clause->text)
                             : "what the loop was inferred to assign; add 'loop assigns'");
  for (int i = 0; clause && i < cut->kept.count; i++) {
    int index = cut->kept.items[i];
    CValue now = back->registers[index];
    path_prove(generator, cut->call, back, PROPERTY_CONTRACTS, clause->position,
               now.number && back->unset[index] != logic->truth
                   ? cvalue_equal(logic, head->registers[index], now)
                   : logic->falsity,
               arena_format(logic->arena, "'%s' may change, and is not in '%s'",
                            cut->call->function->registers.items[index].name, clause->text));
  }
  if (back->now.extents != head->now.extents)
    path_prove(generator, cut->call, back, PROPERTY_LEAKS, cut->position,
               cmemory_same_blocks(generator->memory, head->now.extents, back->now.extents),
               "a round may allocate or free memory for good, which needs a heap contract");
}

static void check_ending(const Cut *cut, Path *head, Path *back) {
  const Generator *generator = cut->generator;
  FoLogic *logic = generator->logic;
  const AcslClause *variant = contract_find(&cut->clauses, CLAUSE_VARIANT);
  bool is_excused = !variant && cut->call->function->code.items[cut->round.head].is_forever;
  if (generator->must_end != logic->truth || is_excused)
    access_prove_held(generator, cut->call, back);
  if (generator->must_end == logic->falsity || is_excused) return;
  Measures measures = {0};
  FoTerms nexts = {0};
  if (variant) {
    vec_push(logic->arena, &measures,
             (Measure){term_integer(path_meaning(generator, cut->call, head, cut->point),
                                    variant->formula),
                       arena_format(logic->arena, "%s falls", variant->subject)});
    vec_push(logic->arena, &nexts,
             term_integer(path_meaning(generator, cut->call, back, cut->point), variant->formula));
  } else if (generator->task.infers) {
    measures = guess_measures(generator, &cut->rehearsal, head->now.extents);
    FoTerms before = values_on(cut, head, NULL), after = values_on(cut, back, NULL);
    vec_each (measure, &measures) {
      vec_push(logic->arena, &nexts, instantiate(cut, measure->term, after));
      measure->term = instantiate(cut, measure->term, before);
    }
  }
  Obligation *ends =
      path_prove(generator, cut->call, back, PROPERTY_TERMINATION,
                 variant ? variant->position : cut->position, NULL,
                 variant ? arena_format(logic->arena, "'%s' may be negative or may not decrease",
                                        variant->text)
                         : "the loop may not end; add 'loop variant'");
  ends->loop = cut->call->caller ? NULL : cut->loop;
  for (int i = 0; i < measures.count; i++) {
    Alternative alternative = {.text = measures.items[i].text};
    ProveGoal goal = ends->goal;
    goal.formula = fo_binary(logic, FO_IMPLIES, generator->must_end,
                             measure_falls(logic, measures.items[i].term, nexts.items[i]));
    vec_push(logic->arena, &alternative.goals, goal);
    vec_push(logic->arena, &ends->alternatives, alternative);
  }
}

static Cut cut_at(Generator *generator, Call *call, int head, Path *entry) {
  const Function *function = call->function;
  Cut cut = {generator,
             call,
             entry,
             {head, .end = flow_loop_end(generator->program, function, head)},
             .position = generator->position};
  vec_each (loop, &function->loops)
    if (loop->head == head) cut.loop = loop;
  if (cut.loop && !function->is_model) generator->position = cut.position = cut.loop->position;
  const AcslPoint *point = annotation_point(function, &function->code.items[head]);
  if (point && point->kind == POINT_LOOP) {
    cut.point = point;
    cut.clauses = point->clauses;
  }
  contract_check_support(generator, &cut.clauses, false);
  cut.round.is_inside = find_inside(&cut);
  find_changes(&cut);
  return cut;
}

void loop_cut_and_run(Generator *generator, Call *call, int head_pc, Path *entry) {
  FoLogic *logic = generator->logic;
  Cut cut = cut_at(generator, call, head_pc, entry);
  add_label(&cut, entry, "LoopEntry");
  bool has_assigns = contract_find(&cut.clauses, CLAUSE_LOOP_ASSIGNS),
       is_complete = contract_find(&cut.clauses, CLAUSE_INVARIANT) &&
                     contract_find(&cut.clauses, CLAUSE_VARIANT);
  generator->unit->has_complete_loops |= is_complete;
  bool guesses = !generator->rehearsals && (!is_complete || generator->task.guesses_always);
  if (generator->task.infers && (guesses || (!has_assigns && cut.may_write))) rehearse(&cut);
  if (generator->task.infers && guesses) cut.guesses = guess_invariants(generator, &cut.rehearsal);
  hold_invariants(&cut, path_copy(generator, entry), "may not be established");

  Path *head = forget_registers(&cut);
  Regions regions = {0};
  if (has_assigns) regions = written_regions(&cut, head, entry->now.contents);
  else if (generator->task.infers) regions = guess_regions(generator, &cut.rehearsal, entry, call);
  else if (cut.may_write)
    vec_push(logic->arena, &regions, (Region){.condition = logic->truth, .unit = 1});
  access_forget(generator, head, regions);
  vec_each (region, &regions) {
    access_record(generator, head, *region);
    access_doubt_blanks(generator, head, *region);
  }
  hold_invariants(&cut, head, NULL);
  add_label(&cut, head, "LoopCurrent");

  int first_write = generator->writes;
  Path *back = go_round(generator, call, &cut.round, path_copy(generator, head));
  if (!back || generator->rehearsals) return;
  generator->position = cut.position;
  hold_invariants(&cut, back, "may not be preserved");
  check_frame(&cut, head, back, regions, first_write);
  check_ending(&cut, head, back);
}

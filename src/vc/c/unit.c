// All that must be proved of a function against its contract, or of a file's lemmas.
#include "ir/flow.h"
#include "vc/c/generator.h"

static const AcslClauses *clauses_of(const Function *function) {
  static const AcslClauses none = {0};
  return function->annotations ? &function->annotations->contract : &none;
}

// A struct that is passed or returned has a block of its own, which the contract does not count.
static void choose_arguments(Generator *generator, Path *path) {
  const Function *function = generator->task.function;
  Arena *arena = generator->logic->arena;
  for (int i = 0; i < function->parameter_count; i++) {
    const Register *parameter = &function->registers.items[i];
    if (parameter->is_object_address) continue;
    CValue value = path->registers[i] =
        path_choose(generator, path, parameter->name, parameter->layout);
    if (value.block) vec_push(arena, &generator->argument_blocks, value.block);
    else vec_push(arena, &generator->unit->arguments, (ProveValue){parameter->name, value.number});
  }
  for (int i = 0; i < function->parameter_count; i++) {
    const Register *parameter = &function->registers.items[i];
    if (parameter->is_object_address)
      path->registers[i] = access_allocate(
          generator, path, integer_number(generator->logic, num(parameter->layout->target->size)),
          false, false);
  }
}

// Globals are initialised.
static FoSymbol *any_blanks(const Generator *generator) {
  FoLogic *logic = generator->logic;
  FoSymbol *blank = fo_symbol_new(logic, "blank", (FoSorts){0}, logic->boolean);
  blank->parameters = fo_terms(logic, fo_variable(logic, "block", logic->integer),
                               fo_variable(logic, "offset", logic->integer));
  blank->definition =
      fo_binary(logic, FO_AND,
                integer_relate(logic, RELATION_LT,
                               integer_number(logic, num(generator->program->globals.count)),
                               *blank->parameters.items),
                fo_call(logic, fo_symbol_new(logic, "blank_on_entry", (FoSorts){0}, logic->boolean),
                        (FoSorts){0}, blank->parameters));
  return blank;
}

static void start(Generator *generator, Path *path) {
  FoLogic *logic = generator->logic;
  const AcslClauses *clauses = clauses_of(generator->task.function);
  generator->outer_extents = path->now.extents;
  if (contract_speaks_of_blanks(clauses)) path->now.blank = any_blanks(generator);
  choose_arguments(generator, path);
  Moment moment = path_moment(generator, path);
  Meaning entry = generator->entry = contract_before(generator->theory, moment), noting = entry;
  noting.valid = &generator->valid;
  contract_check_support(generator, clauses, false);
  vec_each (clause, clauses)
    if (clause->kind == CLAUSE_REQUIRES)
      path_assume(generator, path, contract_formula(entry, noting, clauses, clause));
  generator->unit->start = contract_find(clauses, CLAUSE_REQUIRES) ? path->facts : NULL;
  const AcslClause *terminates = contract_find(clauses, CLAUSE_TERMINATES),
                   *decreases = contract_find(clauses, CLAUSE_DECREASES);
  generator->must_end = terminates ? term_formula(entry, terminates->formula) : logic->truth;
  if (!generator_checks(generator, PROPERTY_TERMINATION)) generator->must_end = logic->falsity;
  generator->unit->proves_ending = generator->must_end == logic->truth;
  if (decreases) term_integer(entry, decreases->formula);
  generator->permissions = contract_permissions(entry, clauses);
  contract_prove(generator, NULL, path, entry, entry, clauses, CLAUSE_COMPLETE);
  contract_prove(generator, NULL, path, entry, entry, clauses, CLAUSE_DISJOINT);
}

static void finish(Generator *generator, Path *path) {
  const Function *function = generator->task.function;
  CUnit *unit = generator->unit;
  int first = unit->obligations.count;
  CValue result = path->registers[function->registers.count];
  if (generator->uses_heap)
    path_prove(generator, NULL, path, PROPERTY_LEAKS, function->position,
               cmemory_same_blocks(generator->memory, generator->outer_extents, path->now.extents),
               "it may allocate or free memory for good, which needs a heap contract");
  contract_prove(generator, NULL, path, generator->entry,
                 contract_on_return(generator->entry, function, path->now, result),
                 clauses_of(function), CLAUSE_ENSURES);
  ProveShown shown = unit->arguments;
  shown.capacity = shown.count; // so that growing it copies it
  if (result.number && !result.block)
    vec_push(generator->logic->arena, &shown, (ProveValue){"\\result", result.number});
  for (int i = first; i < unit->obligations.count; i++)
    unit->obligations.items[i].goal.shown = shown;
}

static void check_function(Generator *generator) {
  FoLogic *logic = generator->logic;
  const Function *function = generator->task.function;
  if (generator->task.is_whole_program && generator->program->at_exit)
    generator_refuse(generator, "atexit");
  FoTerm *contents = fo_variable(logic, "contents", generator->memory->contents),
         *extents = fo_variable(logic, "extents", generator->memory->extents);
  Path *path = path_new(generator, function, &(Path){.now = {contents, .extents = extents}});
  FoTerm *of_globals = fo_variable(logic, "globals", logic->boolean); // is filled in last
  path_assume(generator, path, of_globals);
  start(generator, path);
  Path *first = path_copy(generator, path);
  path = run_function(generator, function, NULL, "", path);
  if (!path) { // the clauses must be well typed all the same
    path = first;
    path_assume(generator, path, logic->falsity);
    if (function->result)
      path->registers[function->registers.count] =
          path_choose(generator, path, NULL, function->result);
  }
  finish(generator, path);
  if (generator->has_recursed) {
    const AcslClause *decreases = contract_find(clauses_of(function), CLAUSE_DECREASES);
    Obligation *ends = path_prove(
        generator, NULL, first, PROPERTY_TERMINATION,
        decreases ? decreases->position : function->position, NULL,
        decreases ? arena_format(logic->arena, "'%s' may be negative or may not decrease",
                                 decreases->text)
                  : "the recursion may not end; add 'decreases'");
    ends->alternatives = generator->descents;
    ends->is_recursion = true;
  }
  *of_globals =
      *cmemory_start(generator->memory, contents, extents, generator->task.is_whole_program);
}

static bool stands_for(const Function *function, const AcslDefinition *lemma) {
  const Annotations *annotations = function->annotations;
  return annotations && annotations->lemma && lemma->kind == DEFINITION_LEMMA &&
         annotations->lemma <= lemma && lemma <= annotations->last_lemma;
}

// A lemma may use only what comes before it.
static void add_theory(const Generator *generator) {
  FoLogic *logic = generator->logic;
  CUnit *unit = generator->unit;
  vec_each (axiom, &generator->theory->integers->axioms)
    vec_push(logic->arena, &unit->axioms, *axiom);
  vec_each (axiom, &generator->memory->axioms) vec_push(logic->arena, &unit->axioms, *axiom);
  int first = unit->obligations.count;
  vec_each (item, &generator->theory->items) {
    const AcslDefinition *source = item->source;
    bool is_goal = stands_for(generator->task.function, source);
    if (item->error.message && (is_goal || source->kind == DEFINITION_AXIOM) &&
        !annotation_is_spatial(generator->program, source->body) &&
        !annotation_has_collections(generator->program, source->body))
      reject(generator->theory->rejection, item->error.position, "%s", item->error.message);
    if (!item->formula || item->error.message || source->is_withheld) continue;
    if (is_goal)
      vec_push(logic->arena, &unit->obligations,
               (Obligation){{.formula = item->formula,
                             .position = source->position,
                             .failure = arena_format(logic->arena, "the lemma '%s' may not hold",
                                                     source->name),
                             .is_lemma = true},
                            PROPERTY_CONTRACTS,
                            .hidden_axioms = -unit->axioms.count});
    bool is_lemma = source->kind == DEFINITION_LEMMA;
    ProveAxiom *axiom =
        prove_axiom(logic, item->formula, (FoSorts){0}, is_lemma ? PROVE_IF_LAST : PROVE_IF_ANY);
    axiom->is_lemma = is_lemma;
    vec_push(logic->arena, &unit->axioms, axiom);
  }
  for (int i = first; i < unit->obligations.count; i++)
    unit->obligations.items[i].hidden_axioms += unit->axioms.count;
}

static bool speaks_of_blanks(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Annotations *annotations = program->functions.items[*index]->annotations;
    if (!annotations) continue;
    if (contract_speaks_of_blanks(&annotations->contract)) return true;
    vec_each (point, &annotations->points)
      if (contract_speaks_of_blanks(&point->clauses)) return true;
  }
  return false;
}

static bool writes_bit_fields(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions)
    vec_each (instruction, &program->functions.items[*index]->code)
      if (instruction->opcode == IR_STORE &&
          cmemory_is_bit_field(instruction->type, instruction->shift))
        return true;
  return false;
}

static void generate(Generator *generator) {
  generator->writes_bit_fields = writes_bit_fields(generator->program, generator->task.function);
  generator->speaks_of_blanks = speaks_of_blanks(generator->program, generator->task.function);
  // Only then is it known which bytes are initialised.
  if (generator->speaks_of_blanks) generator->task.properties |= 1U << PROPERTY_INITIALIZATION;
  if (generator->task.function->code.count) check_function(generator);
  cmemory_finish(generator->memory);
  add_theory(generator);
}

CUnit *cunit_generate(CTheory *theory, CTask task) {
  Arena *arena = theory->logic->arena;
  Generator *generator = arena_one(arena, Generator);
  *generator = (Generator){theory->logic,
                           theory,
                           theory->memory,
                           theory->memory->program,
                           task,
                           arena_one(arena, CUnit),
                           .position = task.function->position};
  generator->unit->theory = theory;
  generator->ignores_blocks = equality_ignores_blocks(generator->program, task.function);
  generator->unit->may_leave_unset = g_hash_table_contains(task.refuted, GUESS_SET_FOR_CALLER);
  if (setjmp(theory->rejection->exit)) generator->unit->error = theory->rejection->error;
  else generate(generator);
  return generator->unit;
}

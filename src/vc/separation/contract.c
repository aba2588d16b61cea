// Clauses, axioms and lemmas.
#include "vc/separation/translate.h"

enum { MOST_STEPS = 4000000 };

Scalar sep_register_type(const Program *program, const Function *function, int index) {
  const Register *variable = &function->registers.items[index];
  if (!variable->is_object_address && variable->layout->kind == LAYOUT_SCALAR)
    return variable->layout->scalar;
  return (Scalar){SCALAR_POINTER, (uint8_t)program->pointer_bits};
}

SepTheory *sep_theory_new(FoLogic *logic, const Program *program, ProveSolvers *solvers,
                          Rejection *rejection) {
  Arena *arena = logic->arena;
  SepTheory *theory = arena_one(arena, SepTheory);
  const AcslDefinitions *definitions = &program->theory->definitions;
  *theory = (SepTheory){logic,
                        fo_lists_new(logic),
                        integers_new(logic),
                        solvers,
                        program,
                        rejection,
                        .steps = {MOST_STEPS},
                        .contracts = arena_array(arena, SepContract *, program->functions.count),
                        .definitions = arena_array(arena, SepDefinition, definitions->count + 1)};
  vec_each (global, &program->globals)
    vec_push(arena, &theory->globals, fo_variable(logic, global->name, logic->integer));
  vec_each (definition, definitions)
    if (definition->kind == DEFINITION_TYPE)
      vec_push(arena, &theory->types, fo_type_new(logic, definition->name));
  vec_each (axiom, &theory->integers->axioms) vec_push(arena, &theory->standard, *axiom);
  vec_each (lemma, &theory->lists->lemmas)
    vec_push(arena, &theory->standard,
             prove_axiom(logic, *lemma, theory->lists->type->parameters, PROVE_IF_ALL));
  return theory;
}

// The conjunction of the clauses of that kind, of which one at most describes memory.
static SepFormula translate_clauses(Translator *translator, AcslClauses clauses,
                                    AcslClauseKind kind) {
  FoLogic *logic = translator->logic;
  int known = translator->names.count;
  AcslClauses spatial = {0};
  vec_each (clause, &clauses) {
    if (clause->kind != kind ||
        !annotation_is_spatial(translator->theory->program, clause->formula))
      continue;
    if (clause->behavior && kind == CLAUSE_REQUIRES)
      translate_reject(translator, clause, "a behavior cannot require memory");
    vec_each (earlier, &spatial)
      if (!translate_are_exclusive(clauses, earlier, clause))
        translate_reject(translator, clause,
                         clause->behavior && earlier->behavior
                             ? "two behaviors describe memory; add 'disjoint behaviors'"
                             : "two clauses describe memory; join them with '*' in one");
    vec_push(logic->arena, &spatial, *clause);
    translate_declare(translator, clause->formula);
  }
  SepFormula all = sep_formula_of(logic, (SepCase){0});
  vec_each (clause, &clauses) {
    if (clause->kind != kind) continue;
    translator->text = clause->subject;
    all = translate_star(translator, clause->formula, all,
                         translate_in_behavior(translator, clauses, clause));
  }
  for (int i = known; i < translator->names.count; i++)
    vec_push(logic->arena, &all.names, translator->names.items[i].value.term);
  return all;
}

static SepClauses translate_with_variant(Translator *translator, AcslClauses clauses,
                                         AcslClauseKind kind, AcslClauseKind variant_kind) {
  SepClauses made = {.formula = translate_clauses(translator, clauses, kind)};
  vec_each (clause, &clauses) {
    if (clause->kind != variant_kind) continue;
    if (made.variant) translate_reject(translator, clause, "there is more than one variant");
    translator->text = clause->subject;
    made.variant = translate_as(translator, clause->formula, integer_type);
    made.variant_origin = translate_origin(translator, clause->formula);
  }
  return made;
}

// `kinds` has a bit for each that is supported.
static void check_kinds(const Translator *translator, AcslClauses clauses, unsigned kinds) {
  vec_each (clause, &clauses)
    if (!(kinds >> clause->kind & 1) ||
        (clause->behavior && clause->kind > CLAUSE_ASSUMES && clause->kind != CLAUSE_BEHAVIOR))
      translate_reject(translator, clause, "'%s' is not supported with a heap contract",
                       clause->text);
}

static bool may_diverge(const Translator *translator, AcslClauses clauses) {
  bool may = false;
  vec_each (clause, &clauses) {
    if (clause->kind != CLAUSE_TERMINATES || is_written(clause->formula, ACSL_NAME, "\\true"))
      continue;
    if (!is_written(clause->formula, ACSL_NAME, "\\false"))
      translate_reject(translator, clause,
                       "with a heap contract, 'terminates' takes only \\true or \\false");
    may = true;
  }
  return may;
}

static SepClauses translate_point(Translator translator, const AcslPoint *point) {
  bool is_loop = point->kind == POINT_LOOP;
  translator.is_at_point = true;
  vec_unshare(translator.logic->arena, &translator.names);
  check_kinds(&translator, point->clauses,
              is_loop ? 1U << CLAUSE_INVARIANT | 1U << CLAUSE_VARIANT
                      : (unsigned)(point->kind == POINT_ASSERTION) << CLAUSE_ASSERT);
  return translate_with_variant(&translator, point->clauses,
                                is_loop ? CLAUSE_INVARIANT : CLAUSE_ASSERT, CLAUSE_VARIANT);
}

// A contract that describes no memory gives none that could be written.
static void translate_assigns(Translator *translator, AcslClauses clauses, SepContract *contract) {
  int declaration = -1;
  vec_each (clause, &clauses) {
    if (clause->kind != CLAUSE_ASSIGNS) continue;
    if (!contract->assigns || clause->locations.count) contract->assigns = clause;
    if (!contract->is_spatial) continue;
    if (declaration >= 0 && clause->declaration != declaration)
      translate_reject(translator, clause,
                       "with a heap contract, only one declaration may have 'assigns'");
    declaration = clause->declaration;
    translator->text = clause->subject;
    vec_each (location, &clause->locations)
      if (!is_written(*location, ACSL_NAME, "\\result"))
        vec_push(translator->logic->arena, &contract->assigned,
                 translate_location(translator, *location));
  }
}

static void check_read(const SepTheory *theory, Diagnostic error) {
  if (error.message) reject(theory->rejection, error.position, "%s", error.message);
}

const SepContract *sep_contract_of(SepTheory *theory, const Function *function) {
  if (theory->contracts[function->index]) return theory->contracts[function->index];
  FoLogic *logic = theory->logic;
  const Annotations *annotations =
      function->annotations ? function->annotations : &(Annotations){0};
  check_read(theory, theory->program->theory->error);
  check_read(theory, annotations->error);
  SepContract *contract = arena_one(logic->arena, SepContract);
  contract->result = fo_variable(logic, "\\result", logic->integer);
  for (int i = 0; i < function->registers.count; i++) {
    const char *name = function->registers.items[i].name;
    vec_push(logic->arena, &contract->current,
             fo_variable(logic, name ? name : "value", logic->integer));
    if (i < function->parameter_count)
      vec_push(logic->arena, &contract->entry, sep_fresh(logic, contract->current.items[i]));
  }
  Translator translator = {theory, logic, function, contract, .text = ""};
  AcslClauses clauses = annotations->contract;
  vec_each (clause, &clauses)
    contract->is_spatial |= annotation_is_spatial(theory->program, clause->formula);
  check_kinds(&translator, clauses,
              ~(1U << CLAUSE_EXITS | 1U << CLAUSE_ALLOCATES | 1U << CLAUSE_FREES));
  contract->may_diverge = may_diverge(&translator, clauses);
  contract->pre = translate_with_variant(&translator, clauses, CLAUSE_REQUIRES, CLAUSE_DECREASES);
  contract->coverage = translate_coverage(&translator, clauses);
  translate_assigns(&translator, clauses, contract);
  contract->points = arena_array(logic->arena, SepClauses, annotations->points.count + 1);
  for (int i = 0; i < annotations->points.count; i++)
    contract->points[i] = translate_point(translator, &annotations->points.items[i]);
  translator.has_result = true;
  contract->post = translate_clauses(&translator, clauses, CLAUSE_ENSURES);
  contract->uses_addresses = translator.uses_addresses;
  return theory->contracts[function->index] = contract;
}

FoTerm *sep_theory_statement(SepTheory *theory, const AcslDefinition *lemma) {
  check_read(theory, theory->program->theory->error);
  Translator translator = {theory, theory->logic, .text = ""};
  FoTerm *statement = translate_as(&translator, lemma->body, boolean_type);
  // Such a lemma is proved of another model of pointers.
  bool is_foreign =
      translator.uses_addresses && !annotation_has_collections(theory->program, lemma->body);
  if (is_foreign || sep_has_read(statement))
    translate_reject(&translator, lemma, "a lemma about lists or maps cannot read memory");
  return statement;
}

// NULL if it cannot be translated.
static FoTerm *try_statement(SepTheory *theory, const AcslDefinition *lemma) {
  Rejection *outer = theory->rejection, own = {.arena = theory->logic->arena};
  FoTerm *volatile statement = NULL;
  theory->rejection = &own;
  if (!setjmp(own.exit)) statement = sep_theory_statement(theory, lemma);
  theory->rejection = outer;
  for (int i = 0; i < theory->program->theory->definitions.count; i++)
    if (theory->definitions[i].state == DEFINITION_OPEN)
      theory->definitions[i] = (SepDefinition){0};
  return statement;
}

ProveAxioms sep_theory_axioms(SepTheory *theory, const AcslDefinition *end) {
  Arena *arena = theory->logic->arena;
  ProveAxioms axioms = theory->standard;
  vec_unshare(arena, &axioms);
  vec_each (definition, &theory->program->theory->definitions) {
    if (end && definition->body == end->body) break;
    if (definition->is_withheld) continue;
    bool is_axiom = definition->kind == DEFINITION_AXIOM;
    FoTerm *statement =
        is_axiom || definition->kind == DEFINITION_LEMMA ? try_statement(theory, definition) : NULL;
    if (!statement) continue;
    vec_push(arena, &axioms, prove_axiom(theory->logic, statement, (FoSorts){0}, PROVE_IF_ANY));
  }
  return axioms;
}

// The user's predicates and logic functions.
#include "vc/separation/read.h"
#include "vc/separation/translate.h"

const AcslDefinition *translate_lookup(const Translator *translator, const Acsl *use) {
  const AcslDefinition *found = NULL;
  vec_each (definition, &translator->theory->program->theory->definitions) {
    if (definition->kind > DEFINITION_INDUCTIVE || strcmp(definition->name, use->text) != 0 ||
        definition->parameters.count != use->parts.count)
      continue;
    if (found)
      translate_reject(translator, use,
                       "'%s' is overloaded, which a heap contract does not support", use->text);
    found = definition;
  }
  return found;
}

static SepDefinition *record_of(const SepTheory *theory, const AcslDefinition *definition) {
  return &theory->definitions[definition - theory->program->theory->definitions.items];
}

// A translator for the body, in which the parameters are bound.
static Translator enter(const Translator *outer, const Acsl *use, const AcslDefinition *definition,
                        FoTerms *parameters) {
  Translator inner = {outer->theory, outer->logic, .text = definition->name};
  if (use->labels.count || definition->labels.count > 1 || definition->reads.count ||
      (definition->labels.count && !definition->body))
    translate_reject(outer, use, "'%s' has labels or reads, which a heap contract does not support",
                     use->text);
  vec_each (parameter, &definition->parameters)
    vec_push(inner.logic->arena, parameters,
             translate_bind(&inner, *parameter, definition->position));
  return inner;
}

// That each call of the symbol within the term has a smaller measure than its parameters.
static FoTerm *calls_fall(FoLogic *logic, const FoSymbol *symbol, FoTerm *measure,
                          const FoTerm *term) {
  FoTerm *all = logic->truth;
  for (int i = 0; i < term->arguments.count; i++)
    all =
        sep_and(logic, all,
                sep_where_evaluated(logic, term, i,
                                    calls_fall(logic, symbol, measure, term->arguments.items[i])));
  if (term->kind != FO_CALL || term->symbol != symbol) return all;
  FoTerm *next = sep_substitute(logic, measure, (SepBindings){symbol->parameters, term->arguments});
  return sep_and(logic, all,
                 sep_and(logic, sep_less(logic, next, measure),
                         sep_at_most(logic, integer_number(logic, num(0)), measure)));
}

// The total length of its lists, or that of one; or a number, or the difference of two.
static FoTerms measures_of(const SepTheory *theory, FoTerms parameters) {
  FoLogic *logic = theory->logic;
  FoTerms measures = fo_terms(logic, integer_number(logic, num(0)));
  vec_each (parameter, &parameters) {
    if (!fo_list_element(theory->lists, (*parameter)->sort)) continue;
    vec_push(logic->arena, &measures,
             fo_list_apply(theory->lists, theory->lists->length, *parameter, NULL));
    measures.items[0] = sep_add(logic, measures.items[0], *vec_last(&measures));
  }
  vec_each (high, &parameters)
    vec_each (low, &parameters)
      if (fo_sort_equal((*high)->sort, logic->integer) &&
          fo_sort_equal((*low)->sort, logic->integer))
        vec_push(logic->arena, &measures, high == low ? *high : sep_subtract(logic, *high, *low));
  return measures;
}

// An equation that recurs for ever may be contradictory.
static bool is_well_founded(const SepTheory *theory, FoSymbol *symbol, const FoTerm *body) {
  FoTerms measures = measures_of(theory, symbol->parameters);
  vec_each (measure, &measures) {
    FoTerm *goal = calls_fall(theory->logic, symbol, *measure, body);
    symbol->is_recursive = goal != theory->logic->truth;
    if (!symbol->is_recursive ||
        (!sep_has_read(body) && prove_briefly(theory->logic, theory->solvers, theory->standard,
                                              &(ProveGoal){.formula = goal, .failure = ""})))
      return true;
  }
  return false;
}

static AcslType result_type(const AcslDefinition *definition) {
  return definition->kind == DEFINITION_FUNCTION ? definition->result : boolean_type;
}

static FoSymbol *define_pure(Translator *outer, const Acsl *use, const AcslDefinition *definition) {
  SepDefinition *record = record_of(outer->theory, definition);
  if (record->state == DEFINITION_OPEN && outer->text != definition->name)
    translate_reject(outer, use, "'%s' is recursive through another definition", use->text);
  FoTerms parameters = {0};
  Translator inner = enter(outer, use, definition, &parameters);
  if (record->state != DEFINITION_UNTOUCHED) return record->symbol;
  if (definition->kind == DEFINITION_INDUCTIVE)
    translate_reject(outer, use, "'%s' is inductive but not about memory; define it by recursion",
                     use->text);
  FoSymbol *symbol = record->symbol =
      fo_symbol_new(outer->logic, definition->name, (FoSorts){0},
                    translate_sort(outer, result_type(definition), definition->position));
  symbol->parameters = parameters;
  record->state = DEFINITION_OPEN;
  inner.is_pure_definition = true;
  FoTerm *body = definition->body
                     ? translate_wrapped(&inner, definition->body, result_type(definition))
                     : NULL;
  if (body && !is_well_founded(outer->theory, symbol, body))
    reject(outer->theory->rejection, definition->position,
           sep_has_read(body) ? "'%s' is recursive and reads memory; give it a heap formula instead"
                              : "the recursion of '%s' is not seen to end",
           definition->name);
  symbol->definition = body;
  record->uses_addresses = inner.uses_addresses;
  record->state = DEFINITION_DONE;
  return symbol;
}

// The term with each of its reads made on entry to the function.
static FoTerm *age(FoLogic *logic, FoTerm *term) {
  if (!sep_has_read(term)) return term;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments) *argument = age(logic, *argument);
  if (!sep_as_read(term)) return copy;
  SepRead read = *sep_as_read(term);
  read.is_old = true;
  return sep_read(logic, read, copy->arguments.items[0]);
}

Typed translate_application(Translator *translator, const Acsl *use,
                            const AcslDefinition *definition) {
  FoLogic *logic = translator->logic;
  if (annotation_is_spatial(translator->theory->program, &(Acsl){ACSL_NAME, .text = use->text}))
    translate_reject(translator, use, "'%s' describes memory, and cannot stand here", use->text);
  FoSymbol *symbol = define_pure(translator, use, definition);
  translator->uses_addresses |= record_of(translator->theory, definition)->uses_addresses;
  FoTerms arguments = {0};
  for (int i = 0; i < use->parts.count; i++)
    vec_push(logic->arena, &arguments,
             translate_as(translator, part_of(use, i), definition->parameters.items[i].type));
  FoTerm *body = symbol->definition;
  if (!body || !sep_has_read(body))
    return (Typed){fo_call(logic, symbol, (FoSorts){0}, arguments), result_type(definition)};
  return (Typed){sep_substitute(logic, translator->is_old ? age(logic, body) : body,
                                (SepBindings){symbol->parameters, arguments}),
                 result_type(definition)};
}

static bool leads_to(const Translator *translator, const Acsl *term, const AcslDefinition *target,
                     bool *is_visited);

static bool body_leads_to(const Translator *translator, const AcslDefinition *definition,
                          const AcslDefinition *target, bool *is_visited) {
  vec_each (rule, &definition->cases)
    if (leads_to(translator, rule->body, target, is_visited)) return true;
  return leads_to(translator, definition->body, target, is_visited);
}

static bool leads_to(const Translator *translator, const Acsl *term, const AcslDefinition *target,
                     bool *is_visited) {
  if (!term) return false;
  vec_each (part, &term->parts)
    if (leads_to(translator, *part, target, is_visited)) return true;
  const AcslDefinition *used = term->kind == ACSL_CALL || term->kind == ACSL_NAME
                                   ? translate_lookup(translator, term)
                                   : NULL;
  if (!used || used == target) return used;
  bool *is_known =
      &is_visited[record_of(translator->theory, used) - translator->theory->definitions];
  return !*is_known && (*is_known = true) && body_leads_to(translator, used, target, is_visited);
}

// A case `\forall ...; premise ==> P(arguments)` of an inductive predicate.
static SepFormula translate_rule(Translator *translator, const Acsl *rule,
                                 const SepPredicate *predicate, const AcslDefinition *definition) {
  FoLogic *logic = translator->logic;
  if (is_written(rule, ACSL_BINARY, "==>")) {
    SepFormula premise = translate_formula(translator, part_of(rule, 0));
    return translate_star(translator, rule, premise,
                          translate_rule(translator, part_of(rule, 1), predicate, definition));
  }
  SepCase head = {0};
  SepClaim claim = {.origin = translate_origin(translator, rule)};
  if (rule->kind == ACSL_FORALL) {
    head.variables = translate_binders(translator, rule, &claim.formula);
    sep_claims_add(logic, &head.claims, claim);
    SepFormula body = translate_rule(translator, part_of(rule, 0), predicate, definition);
    translator->bound.count -= head.variables.count;
    return translate_star(translator, rule, sep_formula_of(logic, head), body);
  }
  if (rule->kind != ACSL_CALL || translate_lookup(translator, rule) != definition)
    translate_reject(translator, rule, "a case of '%s' must conclude '%s'", definition->name,
                     definition->name);
  for (int i = 0; i < rule->parts.count; i++) {
    claim.formula =
        sep_equal(logic, predicate->parameters.items[i],
                  translate_as(translator, part_of(rule, i), definition->parameters.items[i].type));
    sep_claims_add(logic, &head.claims, claim);
  }
  return sep_formula_of(logic, head);
}

static SepFormula translate_body(Translator *translator, const AcslDefinition *definition,
                                 const SepPredicate *predicate) {
  SepFormula body = {0};
  if (definition->body) {
    translate_declare(translator, definition->body);
    body = translate_formula(translator, definition->body);
  }
  translator->bound.count = 0;
  vec_each (rule, &definition->cases) {
    SepFormula own = translate_rule(translator, rule->body, predicate, definition);
    vec_each (part, &own.cases) vec_push(translator->logic->arena, &body.cases, *part);
  }
  return body;
}

// Where a case says that a parameter is one of its variables, the parameter takes its place.
static void name_by_parameters(FoLogic *logic, const SepPredicate *predicate, SepCase *rule) {
  SepBindings bindings = {0};
  vec_each (claim, &rule->claims) {
    FoTerm **sides = claim->formula->arguments.items;
    if (claim->formula->kind == FO_EQUAL && sep_index_of(predicate->parameters, sides[0]) >= 0 &&
        sep_index_of(rule->variables, sides[1]) >= 0 && !sep_lookup(bindings, sides[1]))
      sep_bind(logic, &bindings, sides[1], sides[0]);
  }
  *rule = sep_case_instantiate(logic, rule, &bindings, NULL);
}

// A predicate reads only the memory that it describes.
static void resolve_reads(Translator *translator, SepCase *rule) {
  SepView view = {translator->logic, .now = rule->atoms};
  SepClaims written = rule->claims;
  const SepOrigin *unreadable = NULL;
  rule->claims = (SepClaims){0};
  vec_each (atom, &view.now) {
    const SepAtom *resolved = sep_resolve_atom(&view, *atom, &rule->claims);
    if (resolved) *atom = resolved;
    else unreadable = (*atom)->origin;
  }
  vec_each (claim, &written)
    if (!sep_resolve_claim(&view, *claim, &rule->claims)) unreadable = claim->origin;
  if (unreadable)
    translate_reject(translator, unreadable, "'%s' reads memory that it does not describe",
                     translator->text);
}

static bool is_about_pointers(const SepPredicate *predicate, const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (!is_about_pointers(predicate, *argument)) return false;
  int index = sep_index_of(predicate->parameters, term);
  return term->kind != FO_VARIABLE || (index >= 0 && predicate->is_pointer.items[index]);
}

// The size of a derivation is one more than those of its parts.
static void add_size(FoLogic *logic, const SepPredicate *predicate, SepCase *rule) {
  FoTerm *size = integer_number(logic, num(1));
  vec_each (atom, &rule->atoms)
    if ((*atom)->kind == SEP_INSTANCE) size = sep_add(logic, size, *vec_last(&(*atom)->terms));
  vec_each (claim, &rule->claims)
    claim->is_guard = sep_is_plain(claim->formula) && is_about_pointers(predicate, claim->formula);
  sep_claims_add(logic, &rule->claims,
                 (SepClaim){.formula = sep_equal(logic, *vec_last(&predicate->parameters), size)});
}

// The first pointer at which a case has memory; or else the first pointer.
static int find_root(const SepPredicate *predicate) {
  int root = -1;
  for (int i = 0; i < sep_arity(predicate); i++) {
    if (!predicate->is_pointer.items[i]) continue;
    if (root < 0) root = i;
    vec_each (rule, &predicate->body.cases)
      vec_each (atom, &rule->atoms)
        if ((*atom)->kind <= SEP_BLOCK &&
            fo_mentions(sep_atom_root(*atom), predicate->parameters.items[i]))
          return i;
  }
  return root;
}

static void finish_predicate(Translator *translator, SepPredicate *predicate) {
  FoLogic *logic = translator->logic;
  vec_each (rule, &predicate->body.cases) {
    vec_unshare(logic->arena, &rule->variables);
    vec_each (named, &translator->names)
      vec_push(logic->arena, &rule->variables, named->value.term);
    name_by_parameters(logic, predicate, rule);
    resolve_reads(translator, rule);
    if (predicate->is_recursive) add_size(logic, predicate, rule);
  }
  predicate->root = find_root(predicate);
  if (!predicate->is_recursive) return;
  predicate->invariant =
      sep_less(logic, integer_number(logic, num(0)), *vec_last(&predicate->parameters));
  vec_push(logic->arena, &translator->theory->predicates, predicate);
}

const SepPredicate *translate_predicate(Translator *translator, const Acsl *use) {
  FoLogic *logic = translator->logic;
  const AcslDefinition *definition =
      use->kind == ACSL_CALL || use->kind == ACSL_NAME ? translate_lookup(translator, use) : NULL;
  if (!definition || definition->kind == DEFINITION_FUNCTION ||
      !annotation_is_spatial(translator->theory->program, &(Acsl){ACSL_NAME, .text = use->text}))
    translate_reject(translator, use,
                     "'%s' is not defined as a heap predicate with these parameters", use->text);
  SepDefinition *record = record_of(translator->theory, definition);
  FoTerms parameters = {0};
  Translator inner = enter(translator, use, definition, &parameters);
  if (record->predicate) return record->predicate;
  SepPredicate *predicate = record->predicate = arena_one(logic->arena, SepPredicate);
  bool *is_visited =
      arena_array(logic->arena, bool, translator->theory->program->theory->definitions.count);
  *predicate =
      (SepPredicate){definition->name, parameters,
                     .is_recursive = body_leads_to(translator, definition, definition, is_visited)};
  vec_each (parameter, &definition->parameters)
    vec_push(logic->arena, &predicate->is_pointer, type_is_pointer(parameter->type));
  if (predicate->is_recursive) {
    vec_push(logic->arena, &predicate->parameters, fo_variable(logic, "size", logic->integer));
    vec_push(logic->arena, &predicate->is_pointer, false);
  }
  predicate->body = translate_body(&inner, definition, predicate);
  finish_predicate(&inner, predicate);
  int pointers = 0;
  vec_each (is_pointer, &predicate->is_pointer) pointers += *is_pointer;
  if (pointers == 1)
    predicate->node = definition->parameters.items[predicate->root].type.layout->target;
  return predicate;
}

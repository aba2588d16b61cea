// Heap formulas, and the logical variables that they introduce.
#include "vc/separation/translate.h"

enum { MOST_CASES = 64, MOST_PARTS = 1000 };

static bool is_spatial(const Translator *translator, const Acsl *formula) {
  return annotation_is_spatial(translator->theory->program, formula);
}

const SepOrigin *translate_origin(const Translator *translator, const Acsl *term) {
  Arena *arena = translator->logic->arena;
  SepOrigin origin = {term->position, translator->text, .brief = term->text};
  for (int i = 0; term->kind == ACSL_CALL && i < term->parts.count; i++) {
    const Acsl *argument = part_of(term, i);
    origin.brief = arena_format(arena, "%s%s%s%s", origin.brief, i ? ", " : "(",
                                argument->kind <= ACSL_NAME ? argument->text : "...",
                                i + 1 == term->parts.count ? ")" : "");
  }
  return arena_copy(arena, &origin, sizeof origin);
}

static bool is_undeclared(const Translator *translator, const Acsl *term) {
  return term->kind == ACSL_NAME && !strchr("\\?", *term->text) && strcmp(term->text, "_") != 0 &&
         strcmp(term->text, "emp") != 0 && !translate_find(translator, term->text) &&
         !translate_lookup(translator, term);
}

static bool has_undeclared(const Translator *translator, const Acsl *term) {
  if (!term || term->binders.count || term->kind == ACSL_LET) return false;
  vec_each (part, &term->parts)
    if (has_undeclared(translator, *part)) return true;
  return is_undeclared(translator, term);
}

// A name may also stand for a part of a list that is built.
static void declare_at(Translator *translator, const Acsl *term, AcslType type) {
  if (is_undeclared(translator, term)) {
    FoTerm *variable = fo_variable(translator->logic, term->text,
                                   translate_sort(translator, type, term->position));
    vec_push(translator->logic->arena, &translator->names, {term->text, {variable, type}});
  } else if (type_is(type, "\\list") &&
             (term->kind == ACSL_LIST || is_written(term, ACSL_CALL, "\\Cons"))) {
    for (int i = 0; i < term->parts.count; i++)
      declare_at(translator, part_of(term, i),
                 i && term->kind == ACSL_CALL ? type : *type.argument);
  }
}

static void declare_member(void *translator, int64_t offset, const Layout *layout,
                           const Acsl *value) {
  (void)offset;
  if (value) declare_at(translator, value, (AcslType){.layout = layout});
}

static void declare_within(Translator *translator, const Acsl *formula) {
  if (!formula || !is_spatial(translator, formula)) return;
  const AcslDefinition *definition =
      formula->kind == ACSL_CALL ? translate_lookup(translator, formula) : NULL;
  for (int i = 0; definition && i < formula->parts.count; i++)
    declare_at(translator, part_of(formula, i), definition->parameters.items[i].type);
  if (formula->kind == ACSL_POINTS_TO) {
    if (part_of(formula, 1)->kind == ACSL_ARRAY)
      declare_at(translator, part_of(part_of(formula, 1), 0), integer_type);
    else if (!has_undeclared(translator, part_of(formula, 0)))
      translate_members(translator, formula, declare_member, translator);
    return;
  }
  int count = translator->bound.count;
  vec_each (binder, &formula->binders) translate_bind(translator, *binder, formula->position);
  if (formula->kind == ACSL_LET) {
    if (has_undeclared(translator, part_of(formula, 0))) return;
    Typed value = translate_term(translator, part_of(formula, 0), NULL);
    vec_push(translator->logic->arena, &translator->bound, {formula->text, value});
  }
  vec_each (part, &formula->parts) declare_within(translator, *part);
  translator->bound.count = count;
}

void translate_declare(Translator *translator, const Acsl *formula) {
  for (int count = -1; count < translator->names.count;) {
    count = translator->names.count;
    declare_within(translator, formula);
  }
}

SepFormula translate_pure(Translator *translator, const Acsl *where, FoTerm *claim) {
  SepCase only = {0};
  sep_claims_add(translator->logic, &only.claims,
                 (SepClaim){claim, .origin = translate_origin(translator, where)});
  return sep_formula_of(translator->logic, only);
}

static void check_size(Translator *translator, const Acsl *where, int count) {
  if (count > MOST_CASES)
    translate_reject(translator, where, "a heap formula may have %d cases at most", MOST_CASES);
}

SepFormula translate_star(Translator *translator, const Acsl *where, SepFormula a, SepFormula b) {
  check_size(translator, where, a.cases.count * b.cases.count);
  SepFormula both = sep_formula_star(translator->logic, a, b);
  vec_each (rule, &both.cases) {
    if (rule->atoms.count + rule->claims.count > MOST_PARTS)
      translate_reject(translator, where, "a heap formula may have %d parts at most", MOST_PARTS);
    vec_each (claim, &rule->claims) translate_spend(translator, where, claim->formula);
    vec_each (atom, &rule->atoms)
      vec_each (term, &(*atom)->terms) translate_spend(translator, where, *term);
  }
  return both;
}

static SepFormula either(Translator *translator, const Acsl *where, SepFormula a, SepFormula b) {
  vec_each (rule, &b.cases) vec_push(translator->logic->arena, &a.cases, *rule);
  check_size(translator, where, a.cases.count);
  return a;
}

SepFormula translate_cases(Translator *translator, const Acsl *where, FoTerm *condition,
                           const Acsl *then, const Acsl *otherwise) {
  SepFormula yes = translate_star(translator, where, translate_pure(translator, where, condition),
                                  translate_formula(translator, then));
  SepFormula no = translate_pure(translator, where, fo_not(translator->logic, condition));
  if (otherwise)
    no = translate_star(translator, where, no, translate_formula(translator, otherwise));
  return either(translator, where, yes, no);
}

static SepFormula translate_choice(Translator *translator, const Acsl *test, const Acsl *then,
                                   const Acsl *otherwise) {
  return translate_cases(translator, test, translate_as(translator, test, boolean_type), then,
                         otherwise);
}

static SepFormula translate_connective(Translator *translator, const Acsl *formula) {
  const Acsl *left = part_of(formula, 0), *right = part_of(formula, 1);
  const char *sign = formula->text;
  if (strcmp(sign, "==>") == 0) return translate_choice(translator, left, right, NULL);
  if (strcmp(sign, "&&") == 0 && is_spatial(translator, left) && is_spatial(translator, right))
    translate_reject(translator, formula,
                     "both sides of this '&&' describe memory; join them with '*'");
  if (strcmp(sign, "&&") != 0 && strcmp(sign, "*") != 0 && strcmp(sign, "||") != 0)
    translate_reject(translator, formula, "a heap formula cannot be an operand of '%s'", sign);
  SepFormula first = translate_formula(translator, left);
  return (*sign == '|' ? either : translate_star)(translator, formula, first,
                                                  translate_formula(translator, right));
}

static SepFormula translate_scope(Translator *translator, const Acsl *formula) {
  int count = translator->bound.count;
  FoTerm *in_range = translator->logic->truth;
  FoTerms variables = {0};
  if (formula->kind == ACSL_EXISTS) {
    variables = translate_binders(translator, formula, &in_range);
  } else {
    Typed value = translate_term(translator, part_of(formula, 0), NULL);
    vec_push(translator->logic->arena, &translator->bound, {formula->text, value});
  }
  SepFormula head = translate_pure(translator, formula, in_range);
  head.cases.items[0].variables = variables;
  SepFormula body = translate_formula(translator, *vec_last(&formula->parts));
  translator->bound.count = count;
  return translate_star(translator, formula, head, body);
}

// An argument `_` is any value.
static FoTerms arguments_of(Translator *translator, const Acsl *use, SepCase *made) {
  const AcslDefinition *definition = translate_lookup(translator, use);
  FoTerms arguments = {0};
  for (int i = 0; i < use->parts.count; i++) {
    AcslType type = definition->parameters.items[i].type;
    bool is_any = is_written(part_of(use, i), ACSL_NAME, "_");
    vec_push(translator->logic->arena, &arguments,
             is_any ? fo_variable(translator->logic, "value",
                                  translate_sort(translator, type, use->position))
                    : translate_as(translator, part_of(use, i), type));
    if (is_any) vec_push(translator->logic->arena, &made->variables, *vec_last(&arguments));
  }
  return arguments;
}

static SepFormula translate_use(Translator *translator, const Acsl *use) {
  FoLogic *logic = translator->logic;
  const SepPredicate *predicate = translate_predicate(translator, use);
  SepCase head = {0};
  FoTerms arguments = arguments_of(translator, use, &head);
  return translate_star(
      translator, use, sep_formula_of(logic, head),
      sep_formula_use(logic, predicate, arguments, translate_origin(translator, use)));
}

static SepCase translate_wand(Translator *translator, const Acsl *formula) {
  FoLogic *logic = translator->logic;
  if (!translator->is_at_point)
    translate_reject(translator, formula,
                     "with data, 'up to' is supported only in invariants and assertions");
  SepCase made = {0};
  SepAtom wand = {SEP_WAND, .predicate = translate_predicate(translator, part_of(formula, 0)),
                  .hole = translate_predicate(translator, part_of(formula, 1)),
                  .origin = translate_origin(translator, formula)};
  vec_each (side, &formula->parts) {
    FoTerms arguments = arguments_of(translator, *side, &made);
    vec_each (argument, &arguments) vec_push(logic->arena, &wand.terms, *argument);
  }
  sep_atoms_add(logic, &made.atoms, sep_atom(logic, wand));
  return made;
}

static bool is_string(const Translator *translator, const Acsl *use) {
  return (is_written(use, ACSL_CALL, "string") || is_written(use, ACSL_CALL, "heap_string")) &&
         use->parts.count == 1 && !translate_lookup(translator, use);
}

SepFormula translate_formula(Translator *translator, const Acsl *formula) {
  FoLogic *logic = translator->logic;
  if (is_written(formula, ACSL_NAME, "emp")) return sep_formula_of(logic, (SepCase){0});
  if (!is_spatial(translator, formula))
    return translate_pure(translator, formula, translate_as(translator, formula, boolean_type));
  switch (formula->kind) {
  case ACSL_NAME:
  case ACSL_CALL:
    return is_string(translator, formula)
               ? sep_formula_of(logic, translate_string(translator, formula))
               : translate_use(translator, formula);
  case ACSL_BINARY: return translate_connective(translator, formula);
  case ACSL_CHOICE:
    return translate_choice(translator, part_of(formula, 0), part_of(formula, 1),
                            part_of(formula, 2));
  case ACSL_LET:
  case ACSL_EXISTS: return translate_scope(translator, formula);
  case ACSL_FORALL: return sep_formula_of(logic, translate_family(translator, formula));
  case ACSL_POINTS_TO: return sep_formula_of(logic, translate_points_to(translator, formula));
  case ACSL_UP_TO: return sep_formula_of(logic, translate_wand(translator, formula));
  default: translate_reject(translator, formula, "a heap formula cannot stand here");
  }
}

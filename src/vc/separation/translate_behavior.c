// Behaviors, as conditions on the clauses that they hold.
#include "vc/separation/translate.h"

#include <glib.h>

static bool is_spatial(const Translator *translator, const AcslClause *clause) {
  return annotation_is_spatial(translator->theory->program, clause->formula);
}

static const AcslClause *find_behavior(AcslClauses clauses, const char *name) {
  vec_each (clause, &clauses)
    if (clause->kind == CLAUSE_BEHAVIOR && strcmp(clause->behavior, name) == 0) return clause;
  return NULL;
}

// What the behavior assumes, on entry.
static FoTerm *condition_of(Translator *translator, AcslClauses clauses, const char *behavior) {
  FoTerm *all = translator->logic->truth;
  translator->is_old = translator->has_result;
  vec_each (clause, &clauses)
    if (clause->kind == CLAUSE_ASSUMES && strcmp(clause->behavior, behavior) == 0)
      all =
          sep_and(translator->logic, all, translate_as(translator, clause->formula, boolean_type));
  translator->is_old = false;
  return all;
}

SepFormula translate_in_behavior(Translator *translator, AcslClauses clauses,
                                 const AcslClause *clause) {
  if (!clause->behavior) return translate_formula(translator, clause->formula);
  FoTerm *condition = condition_of(translator, clauses, clause->behavior);
  if (is_spatial(translator, clause))
    return translate_cases(translator, clause->formula, condition, clause->formula, NULL);
  return translate_pure(translator, clause->formula,
                        fo_binary(translator->logic, FO_IMPLIES, condition,
                                  translate_as(translator, clause->formula, boolean_type)));
}

static bool lists(const AcslClause *clause, const char *behavior) {
  vec_each (name, &clause->behaviors)
    if (strcmp(*name, behavior) == 0) return true;
  return !clause->behaviors.count;
}

bool translate_are_exclusive(AcslClauses clauses, const AcslClause *a, const AcslClause *b) {
  vec_each (clause, &clauses)
    if (clause->kind == CLAUSE_DISJOINT && a->behavior && b->behavior &&
        strcmp(a->behavior, b->behavior) != 0 && lists(clause, a->behavior) &&
        lists(clause, b->behavior))
      return true;
  return false;
}

SepFormula translate_coverage(Translator *translator, AcslClauses clauses) {
  FoLogic *logic = translator->logic;
  SepCase all = {0};
  vec_each (clause, &clauses) {
    if (clause->kind != CLAUSE_COMPLETE && clause->kind != CLAUSE_DISJOINT) continue;
    vec_each (name, &clause->behaviors)
      if (!find_behavior(clauses, *name))
        translate_reject(translator, clause, "there is no behavior '%s'", *name);
    FoTerm *any = logic->falsity, *apart = logic->truth;
    vec_each (behavior, &clauses) {
      if (behavior->kind != CLAUSE_BEHAVIOR || !lists(clause, behavior->behavior)) continue;
      FoTerm *applies = condition_of(translator, clauses, behavior->behavior);
      apart = sep_and(logic, apart, fo_not(logic, sep_and(logic, any, applies)));
      any = fo_binary(logic, FO_OR, any, applies);
    }
    SepOrigin origin = {clause->position, .text = clause->text};
    sep_claims_add(logic, &all.claims,
                   (SepClaim){clause->kind == CLAUSE_COMPLETE ? any : apart,
                              .origin = arena_copy(logic->arena, &origin, sizeof origin)});
  }
  return sep_formula_of(logic, all);
}

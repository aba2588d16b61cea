#include "entail/search/recall.h"

enum { MOST_USES = 8, MOST_STEPS = 2000 };

// A variable of the lemma that has no value yet holds an existential one that the sequent lacks.
typedef struct {
  Seeker *seeker;
  const Sequent *sequent, *statement;
  Inference use;
  Inferences *uses;
  int first_use, steps;
} Recall;

static Term unset_value(const Recall *recall, int number) {
  return theory_variable(recall->seeker->argument.theory, SORT_POINTER,
                         recall->sequent->variable_count + number, true);
}

static bool unify(const Recall *recall, Terms *values, Term pattern, Term actual) {
  if (term_has_existential(actual) || term_has_existential(pattern)) return true;
  Term wanted =
      term_instantiate(pattern, &(Instantiation){.values = values->items, .count = values->count});
  if (wanted == actual) return true;
  if (!term_has_existential(wanted))
    return !term_root(pattern) && !term_root(actual) &&
           sequent_implies(recall->sequent, term_eq(wanted, actual));
  Term variable = wanted, value = actual;
  if (!term_is_variable(wanted) &&
      !equation_solve(term_eq(wanted, actual), 0, true, &variable, &value))
    return true;
  terms_replace(values, variable, value);
  return true;
}

static bool unify_atoms(Recall *recall, Terms *values, const Atom *pattern, const Atom *actual,
                        bool is_suggestion) {
  if (pattern->symbol != actual->symbol || actual->is_framed || --recall->steps < 0) return false;
  vec_unshare(recall->seeker->scratch, values);
  for (int i = 0; i < pattern->symbol->arity; i++)
    if (!unify(recall, values, pattern->arguments[i], actual->arguments[i]) && !is_suggestion)
      return false;
  return true;
}

static void add_use(Recall *recall, Terms values) {
  Arena *arena = recall->seeker->scratch;
  Inference use = recall->use;
  vec_unshare(arena, &values);
  for (int i = 0; i < values.count; i++) terms_replace(&values, unset_value(recall, i), TERM_ZERO);
  use.values = values;
  for (int i = recall->first_use; i < recall->uses->count && use.rule == RULE_LEMMA; i++)
    if (!memcmp(recall->uses->items[i].values.items, values.items,
                sizeof(Term) * (size_t)values.count))
      return;
  vec_unshare(arena, &use.atoms);
  vec_unshare(arena, &use.targets);
  vec_push(arena, recall->uses, use);
  if (recall->uses->count - recall->first_use == MOST_USES) recall->steps = 0;
}

static bool is_determined(const Terms *values, const Atom *pattern) {
  Instantiation how = {.values = values->items, .count = values->count};
  for (int i = 0; i < pattern->symbol->arity; i++)
    if (!term_has_existential(pattern->arguments[i]) &&
        term_has_existential(term_instantiate(pattern->arguments[i], &how)))
      return false;
  return true;
}

static void match_right(Recall *recall, Terms values, int index) {
  const Formula *patterns = &recall->statement->right, *actuals = &recall->sequent->right;
  bool is_suggestion = recall->use.rule == RULE_LEMMA;
  if (index == patterns->atoms.count) {
    vec_each (pattern, &patterns->atoms)
      if (is_suggestion && !is_determined(&values, pattern)) return;
    add_use(recall, values);
    return;
  }
  const Atom *pattern = &patterns->atoms.items[index];
  Ints *targets = &recall->use.targets;
  for (int i = 0; i < actuals->atoms.count && !(is_suggestion && is_determined(&values, pattern));
       i++) {
    Terms extended = values;
    if (ints_contain(targets, i) ||
        !unify_atoms(recall, &extended, pattern, &actuals->atoms.items[i], is_suggestion))
      continue;
    vec_push(recall->seeker->scratch, targets, i);
    match_right(recall, extended, index + 1);
    targets->count--;
  }
  if (is_suggestion) match_right(recall, values, index + 1);
}

static void match_left(Recall *recall, Terms values, int index) {
  const Formula *patterns = &recall->statement->left, *actuals = &recall->sequent->left;
  if (index == patterns->atoms.count) {
    match_right(recall, values, 0);
    return;
  }
  Ints *atoms = &recall->use.atoms;
  for (int i = 0; i < actuals->atoms.count; i++) {
    Terms extended = values;
    if (ints_contain(atoms, i) || !unify_atoms(recall, &extended, &patterns->atoms.items[index],
                                               &actuals->atoms.items[i], false))
      continue;
    vec_push(recall->seeker->scratch, atoms, i);
    match_left(recall, extended, index + 1);
    atoms->count--;
  }
}

static bool has_symbols(const Formula *actuals, const Formula *patterns) {
  vec_each (pattern, &patterns->atoms) {
    int surplus = 0;
    vec_each (each, &patterns->atoms) surplus -= each->symbol == pattern->symbol;
    vec_each (each, &actuals->atoms) surplus += each->symbol == pattern->symbol && !each->is_framed;
    if (surplus < 0) return false;
  }
  return true;
}

void lemma_find_uses(Seeker *seeker, const Sequent *sequent, int lemma, RuleKind rule,
                     Inferences *uses) {
  const Sequent *statement = &seeker->argument.lemmas.items[lemma].statement;
  if (!has_symbols(&sequent->left, &statement->left) ||
      (rule != RULE_LEMMA && !has_symbols(&sequent->right, &statement->right)))
    return;
  Recall recall = {seeker, sequent,     statement, {rule, .lemma = lemma},
                   uses,   uses->count, MOST_STEPS};
  Terms values = {0};
  for (int i = 0; i < statement->variable_count; i++)
    vec_push(seeker->scratch, &values, unset_value(&recall, i));
  match_left(&recall, values, 0);
  budget_spend(seeker->budget, 1 + (MOST_STEPS - recall.steps) / 2);
}

// Values for a goal that failed. They are a hint: with quantifiers, Z3's model may be no model.
#include "prove/solvers.h"

enum { MOST_VALUES = 12, LONGEST_VALUE = 80 };

static bool can_be_shown(FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type && (type->constructors.count > 1 || (type->builtin && !sort->arguments.count));
}

static void add_value(FoLogic *logic, ProveShown *shown, ProveValue value) {
  vec_each (known, shown)
    if (strcmp(known->name, value.name) == 0) return;
  if (shown->count < MOST_VALUES && can_be_shown(value.term->sort))
    vec_push(logic->arena, shown, value);
}

static bool binds(const FoTerm *term, const FoTerm *variable) {
  vec_each (bound, &term->bound)
    if (*bound == variable) return true;
  vec_each (argument, &term->arguments)
    if (binds(*argument, variable)) return true;
  return false;
}

// Adds the variables of `term` that are free in `whole`, but not those that are free in `others`.
static void add_variables(FoLogic *logic, ProveShown *shown, FoTerm *term, const FoTerm *whole,
                          const FoTerm *others) {
  vec_each (argument, &term->arguments) add_variables(logic, shown, *argument, whole, others);
  if (term->kind == FO_VARIABLE && term->text && !binds(whole, term) &&
      !(others && fo_mentions(others, term)))
    add_value(logic, shown, (ProveValue){term->text, term});
}

// As a user would write it, or NULL if the model does not settle it.
static char *tidy(const char *value) {
  static const char *const rewrites[][2] = {{"\\s+", " "},
                                            {"\\(- ([0-9.]+)\\)", "-\\1"},
                                            {"\\(/ (\\S+) ([0-9.]+)\\)", "\\1/\\2"},
                                            {"w[0-9]+_[0-9]+_\\w*!val![0-9]+", "_"},
                                            {"w[0-9]+_[0-9]+_([A-Z])", "\\1"},
                                            {"#x", "0x"},
                                            {"^ ?\\((.*)\\) ?$|^ ?(.*?) ?$", "\\1\\2"}};
  char *text = g_strdup(value);
  for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
    g_autoptr(GRegex) regex = g_regex_new(rewrites[i][0], 0, 0, NULL);
    g_autofree char *before = text;
    text = g_regex_replace(regex, before, -1, 0, rewrites[i][1], 0, NULL);
  }
  if (!*text || strlen(text) > LONGEST_VALUE || g_regex_match_simple("w[0-9]+_|error", text, 0, 0))
    g_clear_pointer(&text, g_free);
  return text;
}

static const char *ask(FoLogic *logic, ProveSolvers *solvers, const ProveAttempt *attempt,
                       ProveAxioms axioms, ProvePart part, ProveShown shown) {
  g_auto(Problem) problem = problem_write(logic, attempt, axioms, part, shown, ++solvers->serial);
  g_autofree char *answer = prove_run(solvers, attempt, &problem);
  if (!answer || !strchr(answer, '\n')) return NULL;
  g_auto(GStrv) values = g_strsplit(strchr(answer, '\n') + 1, "|\n", -1);
  const char *text = NULL;
  for (int i = 0; i < shown.count && values[i]; i++) {
    g_autofree char *value = tidy(values[i]);
    if (value)
      text = arena_format(logic->arena, "%s%s%s = %s", text ? text : "", text ? ", " : "",
                          shown.items[i].name, value);
  }
  return text;
}

const char *prove_values(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                         const ProveGoal *goal, ProvePart part) {
  ProveShown shown = {0};
  add_variables(logic, &shown, part.formula, part.formula,
                goal->shown.count ? goal->formula : NULL);
  vec_each (value, &goal->shown) add_value(logic, &shown, *value);
  if (!solvers->own || !shown.count) return NULL;
  ProveAttempt attempt = *solvers->own;
  const char *text = ask(logic, solvers, &attempt, axioms, part, shown);
  attempt.transformations |= PROVE_DROP_QUANTIFIERS;
  return text ? text : ask(logic, solvers, &attempt, axioms, part, shown);
}

#include "vc/separation/term.h"

#include <glib.h>

FoTerm *sep_add(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return sep_sum_term(
      logic, sep_difference(logic, NULL, fo_builtin(logic, "+", logic->integer, a, b), NULL));
}

FoTerm *sep_subtract(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return sep_sum_term(logic, sep_difference(logic, NULL, a, b));
}

FoTerm *sep_scale(FoLogic *logic, FoTerm *a, Num factor) {
  FoTerm *product = fo_builtin(logic, "*", logic->integer, integer_number(logic, factor), a);
  return sep_sum_term(logic, sep_difference(logic, NULL, product, NULL));
}

FoTerm *sep_shift(FoLogic *logic, FoTerm *a, int64_t distance) {
  return distance ? sep_add(logic, a, integer_number(logic, num(distance))) : a;
}

FoTerm *sep_equal(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return sep_is_same(a, b) ? logic->truth : fo_binary(logic, FO_EQUAL, a, b);
}

FoTerm *sep_less(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return fo_builtin(logic, "<", logic->boolean, a, b);
}

FoTerm *sep_at_most(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return fo_builtin(logic, "<=", logic->boolean, a, b);
}

FoTerm *sep_and(FoLogic *logic, FoTerm *a, FoTerm *b) { return fo_binary(logic, FO_AND, a, b); }

FoTerm *sep_is_index(FoLogic *logic, FoTerm *index, FoTerm *length) {
  return sep_and(logic, sep_at_most(logic, integer_number(logic, num(0)), index),
                 sep_less(logic, index, length));
}

FoTerm *sep_fresh(FoLogic *logic, const FoTerm *like) {
  return fo_variable(logic, like->kind == FO_VARIABLE ? like->text : "value", like->sort);
}

const char *sep_operator(const FoTerm *term) {
  if (term->kind == FO_BUILTIN) return term->text;
  return term->kind == FO_CALL && term->symbol->builtin ? term->symbol->builtin : "";
}

typedef struct Binders {
  FoTerms left, right;
  const struct Binders *outer;
} Binders;

// Triggers do not count.
static int meaningful_count(const FoTerm *term) {
  return term->kind == FO_FORALL || term->kind == FO_EXISTS ? 1 : term->arguments.count;
}

static bool is_same_under(const Binders *binders, const FoTerm *a, const FoTerm *b) {
  if (a == b && !binders) return true;
  int count = meaningful_count(a);
  if (a->kind != b->kind || a->symbol != b->symbol || count != meaningful_count(b) ||
      a->bound.count != b->bound.count)
    return false;
  if (a->kind == FO_VARIABLE) {
    for (; binders; binders = binders->outer) {
      int left = sep_index_of(binders->left, a), right = sep_index_of(binders->right, b);
      if (left >= 0 || right >= 0) return left == right;
    }
    return a == b;
  }
  if (g_strcmp0(a->text, b->text) != 0 || !fo_sort_equal(a->sort, b->sort)) return false;
  for (int i = 0; i < a->bound.count; i++)
    if (!fo_sort_equal(a->bound.items[i]->sort, b->bound.items[i]->sort)) return false;
  Binders inner = {a->bound, b->bound, binders};
  for (int i = 0; i < count; i++)
    if (!is_same_under(a->bound.count ? &inner : binders, a->arguments.items[i],
                       b->arguments.items[i]))
      return false;
  return true;
}

bool sep_is_same(const FoTerm *a, const FoTerm *b) { return is_same_under(NULL, a, b); }

bool sep_is_plain(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (!sep_is_plain(*argument)) return false;
  const FoType *type = fo_sort_head(term->sort)->type;
  return type && type->builtin && !term->sort->arguments.count && !term->bound.count &&
         (term->kind != FO_CALL || term->symbol->builtin);
}

int sep_index_of(FoTerms terms, const FoTerm *term) {
  int index = terms.count - 1;
  while (index >= 0 && terms.items[index] != term) index--;
  return index;
}

bool sep_mentions_any(const FoTerm *term, FoTerms variables) {
  vec_each (argument, &term->arguments)
    if (sep_mentions_any(*argument, variables)) return true;
  return term->kind == FO_VARIABLE && sep_index_of(variables, term) >= 0;
}

void sep_bind(FoLogic *logic, SepBindings *bindings, FoTerm *variable, FoTerm *value) {
  bindings->from.capacity = bindings->from.count, bindings->to.capacity = bindings->to.count;
  vec_push(logic->arena, &bindings->from, variable);
  vec_push(logic->arena, &bindings->to, value);
}

FoTerm *sep_lookup(SepBindings bindings, const FoTerm *variable) {
  int index = sep_index_of(bindings.from, variable);
  return index < 0 ? NULL : bindings.to.items[index];
}

FoTerm *sep_substitute(FoLogic *logic, FoTerm *term, SepBindings bindings) {
  if (!sep_mentions_any(term, bindings.from)) return term;
  return fo_substitute(logic, term, (FoInstance){0}, bindings.from, bindings.to);
}

static void add_summand(FoLogic *logic, SepSum *sum, FoTerm *term, Num factor) {
  for (int i = 0; i < sum->summands.count; i++) {
    SepSummand *summand = &sum->summands.items[i];
    if (!sep_is_same(summand->term, term)) continue;
    summand->factor = num_add(summand->factor, factor);
    if (num_is(summand->factor, 0)) vec_remove(&sum->summands, i);
    return;
  }
  if (!num_is(factor, 0)) vec_push(logic->arena, &sum->summands, {term, factor});
}

static void accumulate(FoLogic *logic, const SepAlias *aliases, SepSum *sum, FoTerm *term,
                       Num factor) {
  for (const SepAlias *alias = aliases; alias && term->kind == FO_VARIABLE; alias = alias->next)
    if (alias->variable == term) {
      accumulate(logic, aliases, sum, alias->value, factor);
      return;
    }
  const char *name = sep_operator(term);
  FoTerm **items = term->arguments.items;
  int count = term->arguments.count;
  Num value;
  if (integer_is_number(term, &value)) {
    sum->constant = num_add(sum->constant, num_multiply(value, factor));
  } else if (strcmp(name, "+") == 0 || strcmp(name, "-") == 0) {
    for (int i = 0; i < count; i++)
      accumulate(logic, aliases, sum, items[i],
                 *name == '-' && (i || count == 1) ? num_negate(factor) : factor);
  } else if (strcmp(name, "*") == 0 && count == 2 && integer_is_number(items[0], &value)) {
    accumulate(logic, aliases, sum, items[1], num_multiply(value, factor));
  } else if (strcmp(name, "*") == 0 && count == 2 && integer_is_number(items[1], &value)) {
    accumulate(logic, aliases, sum, items[0], num_multiply(value, factor));
  } else {
    add_summand(logic, sum, term, factor);
  }
}

SepSum sep_difference(FoLogic *logic, const SepAlias *aliases, FoTerm *a, FoTerm *b) {
  SepSum sum = {0};
  accumulate(logic, aliases, &sum, a, num(1));
  if (b) accumulate(logic, aliases, &sum, b, num(-1));
  return sum;
}

FoTerm *sep_sum_term(FoLogic *logic, SepSum sum) {
  FoTerm *total = NULL;
  vec_each (summand, &sum.summands) {
    FoTerm *term = summand->term;
    if (!num_is(summand->factor, 1))
      term = fo_builtin(logic, "*", logic->integer, integer_number(logic, summand->factor), term);
    total = total ? fo_builtin(logic, "+", logic->integer, total, term) : term;
  }
  if (total && num_is(sum.constant, 0)) return total;
  FoTerm *constant = integer_number(logic, sum.constant);
  return total ? fo_builtin(logic, "+", logic->integer, total, constant) : constant;
}

bool sep_sum_divide(SepSum *sum, Num divisor) {
  vec_each (summand, &sum->summands)
    if (!num_is(num_remainder(summand->factor, divisor), 0)) return false;
  if (!num_is(num_remainder(sum->constant, divisor), 0)) return false;
  vec_each (summand, &sum->summands) summand->factor = num_quotient(summand->factor, divisor);
  sum->constant = num_quotient(sum->constant, divisor);
  return true;
}

const SepAlias *sep_alias(FoLogic *logic, const SepAlias *aliases, FoTerm *a, FoTerm *b) {
  SepSum sum = sep_difference(logic, aliases, a, b);
  const SepSummand *newest = NULL;
  vec_each (summand, &sum.summands)
    if (summand->term->kind == FO_VARIABLE && num_is(num_abs(summand->factor), 1) &&
        (!newest || summand->term->id > newest->term->id))
      newest = summand;
  if (!newest) return aliases;
  SepSummand solved = *newest;
  vec_remove(&sum.summands, newest - sum.summands.items);
  sep_sum_divide(&sum, num_negate(solved.factor));
  SepAlias alias = {solved.term, sep_sum_term(logic, sum), aliases};
  return arena_copy(logic->arena, &alias, sizeof alias);
}

bool sep_is_based_on(FoLogic *logic, const SepAlias *aliases, FoTerm *address, FoTerm *base,
                     SepSum *distance) {
  *distance = sep_difference(logic, aliases, address, base);
  if (!distance->summands.count) return true;
  // A pointer has the factor 1; an index into an array of bytes may have that too.
  SepSum own = sep_difference(logic, aliases, base, NULL);
  vec_each (part, &own.summands) {
    bool is_cancelled = num_is(part->factor, 1);
    vec_each (summand, &distance->summands) is_cancelled &= !sep_is_same(summand->term, part->term);
    if (is_cancelled) return true;
  }
  return false;
}

// `known` mentions no unknown.
static bool solve(FoLogic *logic, FoTerms unknowns, FoTerm *pattern, FoTerm *known,
                  FoTerm **unknown, FoTerm **value) {
  *unknown = pattern, *value = known;
  if (sep_index_of(unknowns, pattern) >= 0) return true;
  for (int i = 0; pattern->kind == FO_CALL && i < pattern->symbol->selectors.count; i++)
    if (solve(logic, unknowns, pattern->arguments.items[i],
              fo_project(logic, pattern->symbol->selectors.items[i], known), unknown, value))
      return true;
  if (!fo_sort_equal(pattern->sort, logic->integer)) return false;
  SepSum sum = sep_difference(logic, NULL, pattern, known);
  vec_each (summand, &sum.summands) {
    if (sep_index_of(unknowns, summand->term) < 0 || !num_is(num_abs(summand->factor), 1)) continue;
    *unknown = summand->term;
    *value =
        sep_subtract(logic, *unknown, sep_scale(logic, sep_sum_term(logic, sum), summand->factor));
    return !sep_mentions_any(*value, unknowns);
  }
  return false;
}

bool sep_solve_equation(FoLogic *logic, FoTerms unknowns, const FoTerm *formula, FoTerm **unknown,
                        FoTerm **value) {
  FoTerm *const *sides = formula->arguments.items;
  for (int side = 0; formula->kind == FO_EQUAL && side < 2; side++)
    if (sep_mentions_any(sides[side], unknowns) && !sep_mentions_any(sides[!side], unknowns))
      return solve(logic, unknowns, sides[side], sides[!side], unknown, value);
  return false;
}

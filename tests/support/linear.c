#include "support/linear.h"

#include <assert.h>

int linear_set_up(void **state) {
  Linear *linear = *state = g_new(Linear, 1);
  linear->arena = arena_new();
  linear->random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(linear->letters); i++)
    linear->letters[i] = term_fresh(SORT_INTEGER);
  return 0;
}

int linear_tear_down(void **state) {
  Linear *linear = *state;
  arena_free(linear->arena);
  g_rand_free(linear->random);
  g_free(linear);
  return 0;
}

static bool accept(const char **text, const char *token) {
  while (**text == ' ') ++*text;
  if (!g_str_has_prefix(*text, token)) return false;
  *text += strlen(token);
  return true;
}

static int digits(const char **text) {
  char *end;
  int value = (int)strtol(*text, &end, 10);
  *text = end;
  return value;
}

static Term monomial(const Linear *linear, const char **text) {
  accept(text, "");
  Num factor = num(1);
  if (accept(text, "2^")) factor = num_power_of_two(digits(text));
  else if (g_ascii_isdigit(**text)) factor = num(digits(text));
  accept(text, "");
  if (!g_ascii_islower(**text)) return term_number(factor);
  return term_scale(factor, linear->letters[*(*text)++ - 'a']);
}

static Term sum(const Linear *linear, const char **text) {
  Term total = TERM_ZERO;
  for (bool negative = accept(text, "-");;) {
    total = term_add_scaled(total, num(negative ? -1 : 1), monomial(linear, text));
    negative = accept(text, "-");
    if (!negative && !accept(text, "+")) return total;
  }
}

static Term sum_or_fact(const Linear *linear, const char **text) {
  Term left = sum(linear, text);
  if (accept(text, "==")) return term_eq(left, sum(linear, text));
  if (accept(text, "!=")) return term_ne(left, sum(linear, text));
  if (accept(text, "<=")) return term_le(left, sum(linear, text));
  if (accept(text, ">=")) return term_le(sum(linear, text), left);
  if (accept(text, "<")) return term_lt(left, sum(linear, text));
  return accept(text, ">") ? term_lt(sum(linear, text), left) : left;
}

Terms linear_list(const Linear *linear, const char *text) {
  Terms terms = {0};
  while (accept(&text, "") && *text) {
    vec_push(linear->arena, &terms, sum_or_fact(linear, &text));
    if (!accept(&text, ",")) assert(!*text);
  }
  return terms;
}

Term linear_term(const Linear *linear, const char *text) { return sum_or_fact(linear, &text); }

const char *linear_name(void *linear, Term variable) {
  const Linear *known = linear;
  return arena_format(known->arena, "%c", (char)('a' + (variable - known->letters[0])));
}

Term linear_random_sum(const Linear *linear, const Terms *variables, int magnitude) {
  Term total = term_int(g_rand_int_range(linear->random, -2 * magnitude, 2 * magnitude + 1));
  vec_each (variable, variables)
    if (g_rand_boolean(linear->random))
      total = term_add_scaled(
          total, num(g_rand_int_range(linear->random, -magnitude, magnitude + 1)), *variable);
  return total;
}

Term linear_random_fact(const Linear *linear, const Terms *variables, int magnitude) {
  const TermKind kinds[] = {TERM_EQUATION, TERM_DISEQUATION, TERM_NONNEGATIVE, TERM_NONNEGATIVE,
                            TERM_NONNEGATIVE};
  for (;;) {
    Term random = linear_random_sum(linear, variables, magnitude);
    Term fact = term_fact(kinds[g_rand_int_range(linear->random, 0, G_N_ELEMENTS(kinds))], random);
    if (term_kind(fact) != TERM_TRUTH) return fact;
  }
}

int64_t linear_value(Term term, const Terms *variables, const int *point) {
  const TermNode *node = term_node(term);
  int64_t value = num_int64(node->constant);
  for (int i = 0; i < node->count; i++) {
    int at = 0;
    while (at < variables->count && variables->items[at] != node->monomials[i].variable) at++;
    assert(at < variables->count);
    value += num_int64(node->monomials[i].coefficient) * point[at];
  }
  switch (node->kind) {
  case TERM_TRUTH: return term == TERM_TRUE;
  case TERM_NONNEGATIVE: return value >= 0;
  case TERM_EQUATION: return value == 0;
  case TERM_DISEQUATION: return value != 0;
  default: return value;
  }
}

bool linear_all_hold(const Terms *facts, const Terms *variables, const int *point) {
  vec_each (fact, facts)
    if (!linear_value(*fact, variables, point)) return false;
  return true;
}

bool linear_next_point(int *point, int count, int radius) {
  for (int i = 0; i < count; i++) {
    point[i] = point[i] == radius ? -radius : point[i] + 1;
    if (point[i]) return true;
  }
  return false;
}

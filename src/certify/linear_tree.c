#include "certify/linear_tree.h"

#include <stdlib.h>

typedef struct {
  Num coefficient;
  int number;
} Numbered;

static int by_falling_number(const void *a, const void *b) {
  return ((const Numbered *)b)->number - ((const Numbered *)a)->number;
}

json_t *sum_tree(Term sum, Numbering numbering) {
  const TermNode *node = term_node(sum);
  Numbered sorted[node->count + 1];
  for (int i = 0; i < node->count; i++)
    sorted[i] = (Numbered){node->monomials[i].coefficient,
                           numbering.number(numbering.context, node->monomials[i].variable)};
  qsort(sorted, (size_t)node->count, sizeof *sorted, by_falling_number);
  json_t *tree = tree_make("Const", "n", node->constant);
  for (int i = 0; i < node->count; i++)
    tree = tree_make("Plus", "nit", sorted[i].coefficient, sorted[i].number, tree);
  return tree;
}

json_t *fact_tree(LinearFact fact, Numbering numbering) {
  const char *name = fact.kind == TERM_NONNEGATIVE ? "Nonnegative"
                     : fact.kind == TERM_EQUATION  ? "Zero"
                                                   : "Nonzero";
  return tree_make(name, "t", sum_tree(fact.sum, numbering));
}

json_t *refutation_tree(const Refutation *refutation, Numbering numbering) {
  if (refutation->kind == REFUTATION_FARKAS) {
    json_t *tree = tree_make("Absurd", "");
    vec_each (each, &refutation->multipliers)
      tree = tree_make("Times", "nit", each->factor, each->position, tree);
    return tree;
  }
  json_t *above = refutation_tree(refutation->above, numbering);
  json_t *below = refutation_tree(refutation->below, numbering);
  if (refutation->kind == REFUTATION_DIFFER)
    return tree_make("Differ", "itt", refutation->position, above, below);
  return tree_make("Split", "ttt", sum_tree(refutation->sum, numbering), above, below);
}

static void describe_monomial(GString *text, Num size, const json_t *variable,
                              const json_t *names) {
  Arena *arena = arena_new();
  if (!variable || !num_is(size, 1))
    g_string_append_printf(text, "%s%s", num_text(arena, size), variable ? "*" : "");
  Num number;
  if (tree_read_number(variable, &number)) {
    const char *name = tree_label(names, variable);
    if (name) g_string_append(text, name);
    else g_string_append_printf(text, "_%s", num_text(arena, number));
  }
  arena_free(arena);
}

// The magnitudes of the monomials with that sign. `lead` goes before the first of them and `glue`
// before the others. Returns whether there was one.
static bool describe_signed(GString *text, const json_t *sum, const json_t *names, int sign,
                            const char *lead, const char *glue) {
  bool has_any = false;
  for (; sum; sum = json_array_get(sum, 3)) {
    Num factor;
    tree_read_number(json_array_get(sum, 1), &factor);
    if (num_sign(factor) != sign) continue;
    g_string_append(text, has_any ? glue : lead);
    describe_monomial(text, num_abs(factor), json_array_get(sum, 2), names);
    has_any = true;
  }
  return has_any;
}

void sum_describe(GString *text, const json_t *sum, const json_t *names) {
  bool has_positive = describe_signed(text, sum, names, 1, "", " + ");
  if (!describe_signed(text, sum, names, -1, has_positive ? " - " : "-", " - ") && !has_positive)
    g_string_append_c(text, '0');
}

void fact_describe(GString *text, const json_t *fact, const json_t *names) {
  const char *kind = tree_constructor(fact);
  const json_t *sum = json_array_get(fact, 1);
  if (!describe_signed(text, sum, names, 1, "", " + ")) g_string_append_c(text, '0');
  g_string_append(text, strcmp(kind, "Zero") == 0      ? " = "
                        : strcmp(kind, "Nonzero") == 0 ? " != "
                                                       : " >= ");
  if (!describe_signed(text, sum, names, -1, "", " + ")) g_string_append_c(text, '0');
}

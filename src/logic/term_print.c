#include "logic/term_print.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  TermNamer *name;
  void *context;
} Printer;

static void append_summand(const Printer *printer, GString *text, Num factor, Term variable) {
  bool negative = num_sign(factor) < 0;
  if (text->len) g_string_append(text, negative ? " - " : " + ");
  else if (negative) g_string_append_c(text, '-');
  if (!variable || !num_is(num_abs(factor), 1))
    g_string_append_printf(text, "%s%s", num_text(printer->arena, num_abs(factor)),
                           variable ? " * " : "");
  if (variable) g_string_append(text, printer->name(printer->context, variable));
}

// Appends the monomials whose coefficients have that sign, each multiplied by `factor`.
static void append_monomials(const Printer *printer, GString *text, const TermNode *node, int sign,
                             int factor) {
  for (int i = 0; i < node->count; i++)
    if (num_sign(node->monomials[i].coefficient) == sign)
      append_summand(printer, text, num_multiply(num(factor), node->monomials[i].coefficient),
                     node->monomials[i].variable);
}

static const char *sum_text(const Printer *printer, const TermNode *node) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_monomials(printer, text, node, 1, 1);
  bool constant_leads = text->len == 0 && num_sign(node->constant) > 0;
  if (constant_leads) append_summand(printer, text, node->constant, TERM_NONE);
  append_monomials(printer, text, node, -1, 1);
  if (!constant_leads && (num_sign(node->constant) || text->len == 0))
    append_summand(printer, text, node->constant, TERM_NONE);
  return arena_string(printer->arena, text->str);
}

// Moves negative monomials across the relation, so that `n - i - 1 >= 0` reads `n > i`.
static const char *relation_text(const Printer *printer, const TermNode *node) {
  g_autoptr(GString) left = g_string_new(NULL);
  g_autoptr(GString) right = g_string_new(NULL);
  append_monomials(printer, left, node, 1, 1);
  bool mirrored = left->len == 0;
  append_monomials(printer, mirrored ? left : right, node, -1, -1);
  Num constant = mirrored ? node->constant : num_negate(node->constant);
  const char *relation = node->kind == TERM_EQUATION      ? "=="
                         : node->kind == TERM_DISEQUATION ? "!="
                         : mirrored                       ? "<="
                                                          : ">=";
  if (node->kind == TERM_NONNEGATIVE && right->len && num_is(constant, 1)) {
    relation = ">";
    constant = num(0);
  }
  if (num_sign(constant)) append_summand(printer, right, constant, TERM_NONE);
  if (right->len == 0) g_string_append(right, node->root ? "NULL" : "0");
  return arena_format(printer->arena, "%s %s %s", left->str, relation, right->str);
}

static const char *callback_text(const Printer *printer, Term fact) {
  Term model = term_callback_model(fact);
  if (!model)
    return arena_format(printer->arena, "callback(%s)", sum_text(printer, term_node(fact)));
  return arena_format(printer->arena, "callback(%s, %s)",
                      sum_text(printer, term_node(term_add(term_operand(fact), model))),
                      printer->name(printer->context, model));
}

const char *term_text(Arena *arena, Term term, TermNamer *name, void *context) {
  Printer printer = {arena, name, context};
  const TermNode *node = term_node(term);
  switch (node->kind) {
  case TERM_TRUTH: return term == TERM_TRUE ? "\\true" : "\\false";
  case TERM_SUM: return sum_text(&printer, node);
  case TERM_PARITY: return arena_format(arena, "parity(%s)", sum_text(&printer, node));
  case TERM_CALLBACK: return callback_text(&printer, term);
  default: return relation_text(&printer, node);
  }
}

// Works out calls of recursive functions on known values, which provers unfold only a few times.
#include "prove/transform.h"

#include <gmp.h>

enum { MOST_STEPS = 200000, DEEPEST = 4000, MOST_DIGITS = 2000 };

typedef struct {
  FoLogic *logic;
  int steps, depth;
  bool has_recursed;
} Computer;

static bool read_integer(const Computer *computer, const FoTerm *term, mpz_t value) {
  if (term->kind != FO_LITERAL || term->sort->type != computer->logic->integer->type ||
      strlen(term->text) > MOST_DIGITS)
    return false;
  bool is_negative = *term->text == '(';
  g_autofree char *digits =
      is_negative ? g_strndup(term->text + 3, strlen(term->text) - 4) : g_strdup(term->text);
  if (mpz_set_str(value, digits, 10) != 0) return false;
  if (is_negative) mpz_neg(value, value);
  return true;
}

// NULL if the operation is not one of these, or has no known result.
static FoTerm *operate(FoLogic *logic, const char *name, mpz_t a, mpz_t b) {
  int order = mpz_cmp(a, b);
  if (strspn(name, "<=>") == strlen(name))
    return strchr(name, order < 0 ? '<' : order > 0 ? '>' : '=') ? logic->truth : logic->falsity;
  bool is_quotient = strcmp(name, "div") == 0;
  if (strcmp(name, "+") == 0) {
    mpz_add(a, a, b);
  } else if (strcmp(name, "-") == 0) {
    mpz_sub(a, a, b);
  } else if (strcmp(name, "*") == 0) {
    mpz_mul(a, a, b);
  } else if ((is_quotient || strcmp(name, "mod") == 0) && mpz_sgn(b) > 0) {
    (is_quotient ? mpz_fdiv_q : mpz_fdiv_r)(a, a, b);
  } else {
    return NULL;
  }
  return fo_integer(logic,
                    mpz_get_str(arena_alloc(logic->arena, mpz_sizeinbase(a, 10) + 2), 10, a));
}

static FoTerm *calculate(const Computer *computer, const char *name, FoTerm *term) {
  FoTerms operands = term->arguments;
  mpz_t a, b;
  mpz_inits(a, b, NULL);
  // Negation is a subtraction from 0.
  bool is_known = operands.count == 2 ? read_integer(computer, operands.items[0], a)
                                      : operands.count == 1 && strcmp(name, "-") == 0;
  FoTerm *result = is_known && read_integer(computer, *vec_last(&operands), b)
                       ? operate(computer->logic, name, a, b)
                       : NULL;
  mpz_clears(a, b, NULL);
  return result ? result : term;
}

static FoTerm *compute(Computer *computer, FoTerm *term);

// A term that may be copied at no cost, and of which something is known.
static bool is_value(const FoTerm *term) {
  return term->kind == FO_LITERAL || term->kind == FO_LAMBDA || fo_is_constructed(term);
}

// A call is unfolded only if that decides which way its definition goes.
static FoTerm *compute_call(Computer *computer, FoTerm *call) {
  FoLogic *logic = computer->logic;
  const FoSymbol *symbol = call->symbol;
  if (symbol->data)
    return fo_is_constructed(call) ? call
                                   : fo_project(logic, call->symbol, call->arguments.items[0]);
  if (symbol->builtin) return calculate(computer, symbol->builtin, call);
  bool has_value = !call->arguments.count;
  vec_each (argument, &call->arguments) has_value |= is_value(*argument);
  if (!symbol->definition || !has_value) return call;
  FoTerm *body = fo_unfold(logic, call);
  bool is_decided =
      !symbol->is_recursive || (symbol->definition->kind == FO_IF && body->kind != FO_IF);
  while (body->kind == FO_IF) {
    FoTerm *test = compute(computer, body->arguments.items[0]);
    is_decided = test == logic->truth || test == logic->falsity;
    if (!is_decided) break;
    body = body->arguments.items[test == logic->truth ? 1 : 2];
  }
  if (!is_decided) return call;
  bool had_recursed = computer->has_recursed;
  computer->has_recursed = symbol->is_recursive;
  body = compute(computer, body);
  bool is_gain = computer->has_recursed || is_value(body);
  computer->has_recursed |= had_recursed;
  return is_gain ? body : call;
}

static FoTerm *compute_parts(Computer *computer, FoTerm *term) {
  FoLogic *logic = computer->logic;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  if (term->arguments.count) vec_unshare(logic->arena, &copy->arguments);
  FoTerm **items = copy->arguments.items;
  if (term->kind == FO_LET) {
    FoTerm *value = compute(computer, items[1]);
    if (is_value(value))
      return compute(computer, fo_substitute(logic, items[0], (FoInstance){0}, term->bound,
                                             fo_terms(logic, value)));
    return fo_let(logic, term->bound.items[0], value, compute(computer, items[0]));
  }
  for (int i = 0; i < copy->arguments.count; i++) {
    items[i] = compute(computer, items[i]);
    if (term->kind == FO_IF && (items[0] == logic->truth || items[0] == logic->falsity))
      return compute(computer, items[items[0] == logic->truth ? 1 : 2]);
    if (term->kind == FO_OR && items[i] == logic->truth) return logic->truth;
    if (term->kind == FO_AND && items[i] == logic->falsity) return logic->falsity;
  }
  switch (term->kind) {
  case FO_CALL: return compute_call(computer, copy);
  case FO_BUILTIN: return calculate(computer, term->text, copy);
  case FO_EQUAL: return calculate(computer, "=", copy);
  case FO_IS: return fo_is(logic, term->symbol, items[0]);
  case FO_NOT: return fo_not(logic, items[0]);
  case FO_AND:
  case FO_OR:
  case FO_IMPLIES: return fo_binary(logic, term->kind, items[0], items[1]);
  case FO_SELECT:
    return items[0]->kind == FO_LAMBDA ? compute(computer, fo_select(logic, items[0], items[1]))
                                       : copy;
  default: return copy;
  }
}

static FoTerm *compute(Computer *computer, FoTerm *term) {
  if (term->kind == FO_VARIABLE || term->kind == FO_LITERAL || term->kind == FO_TRIGGER)
    return term;
  if (++computer->depth > DEEPEST) computer->steps = MOST_STEPS;
  if (++computer->steps < MOST_STEPS) term = compute_parts(computer, term);
  computer->depth--;
  return term;
}

FoTerm *prove_compute(FoLogic *logic, FoTerm *formula) {
  Computer computer = {.logic = logic};
  formula = compute(&computer, formula);
  return computer.has_recursed && computer.steps < MOST_STEPS ? formula : NULL;
}

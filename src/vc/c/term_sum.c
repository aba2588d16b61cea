// \sum, \product and \numof, as recursive functions. Those whose terms have one shape share one.
#include "vc/c/term.h"

typedef struct {
  FoLogic *logic;
  FoTerms inner; // the variables that are bound within the term
  FoTerms parameters, values;
} Lifting;

// Replaces the largest parts that have no inner variable, but numbers, by parameters.
static FoTerm *lift(Lifting *lifting, FoTerm *term) {
  FoLogic *logic = lifting->logic;
  bool is_outer = term->kind != FO_LITERAL;
  vec_each (variable, &lifting->inner) is_outer &= !fo_mentions(term, *variable);
  if (is_outer) {
    vec_push(logic->arena, &lifting->values, term);
    vec_push(logic->arena, &lifting->parameters, fo_variable(logic, "part", term->sort));
    return *vec_last(&lifting->parameters);
  }
  if (!term->arguments.count) return term;
  vec_each (variable, &term->bound) vec_push(logic->arena, &lifting->inner, *variable);
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments) *argument = lift(lifting, *argument);
  return copy;
}

// Each parameter occurs once and in order, so shapes differ only in the other variables.
static bool is_same_shape(const FoTerm *a, const FoTerm *b, const FoTerm *a_index,
                          const FoTerm *b_index) {
  bool is_same = a->kind == b->kind && a->symbol == b->symbol && a->sort == b->sort &&
                 !a->bound.count && a->arguments.count == b->arguments.count &&
                 (a == a_index) == (b == b_index) &&
                 (a->kind == FO_VARIABLE || !a->text || strcmp(a->text, b->text) == 0);
  for (int i = 0; is_same && i < a->arguments.count; i++)
    is_same = is_same_shape(a->arguments.items[i], b->arguments.items[i], a_index, b_index);
  return is_same;
}

// The last two parameters are the bounds, and `item` is the term at the upper one.
static FoSymbol *define_fold(FoLogic *logic, bool is_product, FoTerms parameters, FoTerm *item) {
  FoSymbol *symbol =
      fo_symbol_new(logic, is_product ? "product" : "sum", (FoSorts){0}, logic->integer);
  FoTerms earlier = fo_terms_copy(logic, parameters.items, parameters.count);
  FoTerm *high = *vec_last(&parameters), *low = parameters.items[parameters.count - 2];
  *vec_last(&earlier) = integer_plus(logic, high, -1);
  FoTerm *rest = fo_call(logic, symbol, (FoSorts){0}, earlier);
  symbol->parameters = parameters;
  symbol->is_recursive = true;
  symbol->definition = fo_if(logic, integer_relate(logic, RELATION_LT, high, low),
                             integer_number(logic, num(is_product)),
                             (is_product ? integer_multiply : integer_add)(logic, rest, item));
  return symbol;
}

Typed term_fold(Meaning meaning, const Acsl *term) {
  CTheory *theory = meaning.theory;
  FoLogic *logic = theory->logic;
  const Acsl *function = term->parts.items[2];
  if (function->kind != ACSL_LAMBDA || function->binders.count != 1 ||
      !function->binders.items->type.name ||
      strcmp(function->binders.items->type.name, "integer") != 0)
    reject(theory->rejection, function->position, "expected '\\lambda' of one integer");
  FoTerm *index = fo_variable(logic, "index", logic->integer);
  Meaning inner = term_with_name(meaning, function->binders.items->name, typed_number(index));
  inner.ranges = NULL;
  FoTerm *item = strcmp(term->text, "\\numof") == 0
                     ? integer_of_truth(logic, term_formula(inner, function->parts.items[0]))
                     : term_integer(inner, function->parts.items[0]);
  Lifting lifting = {logic, .inner = fo_terms(logic, index)};
  Fold fold = {strcmp(term->text, "\\product") == 0, lift(&lifting, item), NULL};
  for (int i = 0; i < 2; i++) {
    vec_push(logic->arena, &lifting.values, term_integer(meaning, term->parts.items[i]));
    vec_push(logic->arena, &lifting.parameters,
             i ? index : fo_variable(logic, "low", logic->integer));
  }
  vec_each (known, &theory->folds)
    if (known->is_product == fold.is_product &&
        is_same_shape(known->item, fold.item, *vec_last(&known->symbol->parameters), index))
      fold.symbol = known->symbol;
  if (!fold.symbol) {
    fold.symbol = define_fold(logic, fold.is_product, lifting.parameters, fold.item);
    vec_push(logic->arena, &theory->folds, fold);
  }
  return typed_number(fo_call(logic, fold.symbol, (FoSorts){0}, lifting.values));
}

// Variants, and what it is for them to fall.
#include "vc/generator.h"

FoTerms vc_measures(Vc *vc, VcFrame frame, const MlNode *owner) {
  FoTerms measures = {0};
  vec_each (clause, &owner->clauses)
    if ((*clause)->kind == ML_VARIANT)
      vec_push(vc->arena, &measures, vc_term(vc, frame, (*clause)->a));
  return measures;
}

static FoTerm *is_below(Vc *vc, FoTerm *now, FoTerm *before) {
  FoLogic *logic = vc->logic;
  const MlSymbol *type = ml_type_of(before->sort);
  bool is_same_sort = fo_sort_equal(now->sort, before->sort);
  if (is_same_sort && before->sort->type == logic->integer->type)
    return fo_binary(logic, FO_AND,
                     fo_builtin(logic, "<=", logic->boolean, fo_integer(logic, "0"), before),
                     fo_builtin(logic, "<", logic->boolean, now, before));
  if (is_same_sort && type && type->literal && type->logical->sort == logic->integer)
    return fo_builtin(logic, "<", logic->boolean, fo_project(logic, type->logical, now),
                      fo_project(logic, type->logical, before));
  FoTerm *any = logic->falsity;
  for (int i = 0; type && i < before->sort->type->constructors.count; i++) {
    FoSymbol *constructor = before->sort->type->constructors.items[i];
    vec_each (selector, &constructor->selectors) {
      FoTerm *part = fo_project(logic, *selector, before);
      if (fo_sort_equal(part->sort, now->sort))
        any = fo_binary(logic, FO_OR, any,
                        fo_binary(logic, FO_AND, fo_is(logic, constructor, before),
                                  fo_binary(logic, FO_EQUAL, part, now)));
    }
  }
  return any;
}

// Nothing says that an order of the user's has no endless descent, so this one must hold as well.
static FoTerm *is_lexically_below(Vc *vc, FoTerm *now, FoTerm *before) {
  FoLogic *logic = vc->logic;
  if (!before->sort->type || before->sort->type->constructors.count != 1)
    return is_below(vc, now, before);
  const FoSymbol *tuple = before->sort->type->constructors.items[0];
  FoTerm *falls = logic->falsity;
  for (int i = tuple->selectors.count - 1; i >= 0; i--) {
    FoTerm *a = fo_project(logic, tuple->selectors.items[i], now),
           *b = fo_project(logic, tuple->selectors.items[i], before);
    falls = fo_binary(logic, FO_OR, is_below(vc, a, b),
                      fo_binary(logic, FO_AND, fo_binary(logic, FO_EQUAL, a, b), falls));
  }
  return falls;
}

static const MlNode *order_at(const MlNode *owner, int index) {
  vec_each (clause, &owner->clauses)
    if ((*clause)->kind == ML_VARIANT && index-- == 0) return (*clause)->b;
  return NULL;
}

FoTerm *vc_decrease(Vc *vc, VcFrame frame, const MlNode *owner, const MlNode *earlier,
                    FoTerms before) {
  FoLogic *logic = vc->logic;
  FoTerms now = vc_measures(vc, frame, owner);
  FoTerm *falls = logic->falsity;
  for (int i = (now.count < before.count ? now.count : before.count) - 1; i >= 0; i--) {
    const MlNode *order = order_at(owner, i), *other = order_at(earlier, i);
    FoTerm *a = now.items[i], *b = before.items[i], *here = logic->falsity;
    bool is_same_sort = fo_sort_equal(a->sort, b->sort);
    if (!order && !other) here = is_below(vc, a, b);
    if (order && other && is_same_sort && order->kind == ML_FUNCTION &&
        other->kind == ML_FUNCTION && order->b->symbol == other->b->symbol)
      here = fo_binary(logic, FO_AND,
                       fo_select(logic, fo_select(logic, vc_term(vc, frame, order), a), b),
                       is_lexically_below(vc, a, b));
    falls = is_same_sort
                ? fo_binary(logic, FO_OR, here,
                            fo_binary(logic, FO_AND, fo_binary(logic, FO_EQUAL, a, b), falls))
                : here;
  }
  return falls;
}

// Expressions and loops.
#include "vc/generator.h"

static VcValue unit_value(Vc *vc, const MlNode *node) {
  return (VcValue){.term = vc_unit(vc, node->sort)};
}

// Gives a large term a name, so that its uses stay small.
static VcValue name_value(Vc *vc, VcValue value, const char *name) {
  bool is_flat = true;
  for (int i = 0; value.term && i < value.term->arguments.count; i++)
    is_flat &= !value.term->arguments.items[i]->arguments.count;
  if (is_flat || value.term->kind == FO_LAMBDA) return value;
  FoTerm *constant = fo_variable(vc->logic, name, value.term->sort);
  vc_assume(vc, fo_binary(vc->logic, FO_EQUAL, constant, value.term));
  return (VcValue){.term = constant};
}

// From right to left. NULL if one of them has no value.
static VcValue *run_operands(Vc *vc, VcFrame frame, MlNodes operands) {
  VcValue *values = arena_array(vc->arena, VcValue, operands.count + 1);
  for (int i = operands.count - 1; i >= 0; i--) values[i] = vc_run(vc, frame, operands.items[i]);
  return vc->state.is_dead ? NULL : values;
}

static VcValue construct(Vc *vc, VcFrame frame, const MlNode *node, const VcValue *arguments) {
  MlRegion *region = node->region;
  if (!region) {
    region = arena_one(vc->arena, MlRegion);
    region->sort = fo_sort_head(node->sort);
    for (int i = 0; i < node->items.count; i++) vec_push(vc->arena, &region->parts, NULL);
  }
  vc_set_field(vc, region, -1, NULL);
  for (int i = 0; i < node->items.count; i++)
    vc_set_field(vc, region, i, vc_pour(vc, frame, arguments[i], region->parts.items[i]).term);
  VcValue value = {.region = region};
  if (node->symbol->owner->flags & ML_IS_OPAQUE) vc_pack(vc, frame, value);
  return vc_pour(vc, frame, value, node->region);
}

// Such a function has no contract of its own, so its body is run wherever it is called.
static bool is_expanded(const MlSymbol *function) {
  bool has_objects = ml_region_is_object(function->region);
  vec_each (parameter, &function->parameters) has_objects |= (*parameter)->region != NULL;
  return function->flags & ML_IS_SHORTHAND && !has_objects;
}

static VcValue run_call(Vc *vc, VcFrame frame, const MlNode *node) {
  const MlSymbol *symbol = node->symbol;
  VcValue *arguments = run_operands(vc, frame, node->items);
  if (!arguments) return (VcValue){0};
  vc->position = node->position, vc->scope = frame.bindings;
  if (symbol->kind == ML_SYMBOL_FIELD)
    return vc_pour(vc, frame, vc_field(vc, frame, arguments[0], symbol), node->region);
  if (symbol->kind == ML_SYMBOL_ROUTINE && is_expanded(symbol)) {
    for (int i = 0; i < node->items.count; i++)
      frame = vc_bind(vc, frame, (VcBinding){symbol->parameters.items[i], .value = arguments[i]});
    return vc_run(vc, frame, symbol->definition->b);
  }
  if (symbol->kind == ML_SYMBOL_ROUTINE && !(node->flags & ML_IS_LOGICAL))
    return vc_run_call(vc, frame, node, arguments);
  if (symbol->kind == ML_SYMBOL_CONSTRUCTOR &&
      (node->region || symbol->owner->flags & ML_IS_OPAQUE))
    return construct(vc, frame, node, arguments);
  FoTerms terms = {0};
  for (int i = 0; i < node->items.count; i++)
    vec_push(vc->arena, &terms, vc_pack(vc, frame, arguments[i]));
  return (VcValue){.term = vc_apply(vc, symbol->logical, node->instance, terms)};
}

static void run_assignment(Vc *vc, VcFrame frame, const MlNode *node) {
  MlNodes operands = {0};
  vec_each (field, &node->items) vec_push(vc->arena, &operands, (*field)->items.items[0]);
  vec_each (value, &node->clauses) vec_push(vc->arena, &operands, *value);
  const VcValue *values = run_operands(vc, frame, operands);
  VcStore before = vc_fork(vc).store;
  frame.store = &before;
  for (int i = 0; values && i < node->items.count; i++) {
    const MlRegion *record = values[i].region;
    const MlSymbol *field = node->items.items[i]->symbol;
    VcValue value =
        vc_pour(vc, frame, values[node->items.count + i], record->parts.items[field->index]);
    vc_set_field(vc, record, field->index, name_value(vc, value, field->name).term);
  }
}

// Runs `body` where the test holds, and goes on where it does not.
static void run_branch(Vc *vc, VcFrame frame, FoTerm *test, const MlNode *body, const MlNode *whole,
                       VcOutcomes *outcomes) {
  if (vc->state.is_dead) return;
  VcState rest = vc_fork(vc);
  vc_assume(vc, test);
  vc_add_outcome(vc, outcomes, vc_run(vc, frame, body), whole->region);
  vc->state = rest;
  vc->state.is_dead = test == vc->logic->truth;
  vc_assume(vc, fo_not(vc->logic, test));
}

static VcValue run_choice(Vc *vc, VcFrame frame, const MlNode *node) {
  FoLogic *logic = vc->logic;
  FoTerm *test = vc_run(vc, frame, node->a).term;
  if (vc->state.is_dead) return (VcValue){0};
  VcOutcomes outcomes = {0};
  run_branch(vc, frame, node->kind == ML_OR ? fo_not(logic, test) : test, node->b, node, &outcomes);
  VcValue other = {.term = node->kind == ML_OR ? logic->truth : logic->falsity};
  vc_add_outcome(vc, &outcomes, node->c ? vc_run(vc, frame, node->c) : other, node->region);
  return vc_merge(vc, outcomes);
}

// Takes out the exits by `exception` from `first` on, with their values in the region `target`.
static void take_exits(Vc *vc, int first, const MlSymbol *exception, VcOutcomes *outcomes,
                       const MlRegion *target) {
  for (int i = first; i < vc->exits.count; i++) {
    VcOutcome exit = vc->exits.items[i];
    if (exit.exception != exception) continue;
    vec_remove(&vc->exits, i--);
    vc->state = exit.state;
    vc_add_outcome(vc, outcomes, exit.value, target);
  }
}

static void leave(Vc *vc, const MlSymbol *exception, VcValue value) {
  if (!vc->state.is_dead)
    vec_push(vc->arena, &vc->exits, (VcOutcome){exception, vc_fork(vc), value});
  vc->state.is_dead = true;
}

static void run_cases(Vc *vc, VcFrame frame, const MlNode *node, const MlSymbol *exception,
                      VcValue value, VcOutcomes *outcomes) {
  vec_each (item, exception ? &node->clauses : &node->items) {
    if ((*item)->symbol != exception || vc->state.is_dead) continue;
    VcFrame inner = frame;
    FoTerm *test = vc_match(vc, &inner, (*item)->a, value);
    run_branch(vc, inner, test, (*item)->b, node, outcomes);
  }
}

static VcValue run_match(Vc *vc, VcFrame frame, const MlNode *node) {
  int first = vc->exits.count;
  VcValue value = vc_run(vc, frame, node->a);
  VcState normal = vc->state;
  VcOutcomes outcomes = {0}, *caught = arena_array(vc->arena, VcOutcomes, node->clauses.count + 1);
  for (int i = 0; i < node->clauses.count; i++)
    take_exits(vc, first, node->clauses.items[i]->symbol, &caught[i], NULL);
  vc->state = normal;
  if (!node->items.count) {
    vc_add_outcome(vc, &outcomes, value, node->region);
  } else if (!normal.is_dead) {
    const MlNode *pattern = node->items.items[0]->a;
    run_cases(vc, frame, node, NULL,
              pattern->kind == ML_BINDER ? name_value(vc, value, pattern->name) : value, &outcomes);
    if (!vc->state.is_dead && !ml_cases_are_exhaustive(vc->arena, node->items))
      vc_require(vc, vc->logic->falsity, node->position, "a value may match none of these cases");
  }
  for (int i = 0; i < node->clauses.count; i++) {
    const MlSymbol *exception = node->clauses.items[i]->symbol;
    MlNodes handlers = {0};
    vec_each (handler, &node->clauses)
      if ((*handler)->symbol == exception) vec_push(vc->arena, &handlers, *handler);
    value = vc_merge(vc, caught[i]);
    run_cases(vc, frame, node, exception, value, &outcomes);
    if (!ml_cases_are_exhaustive(vc->arena, handlers)) leave(vc, exception, value);
  }
  return vc_merge(vc, outcomes);
}

static VcValue run_catch(Vc *vc, VcFrame frame, const MlNode *node) {
  int first = vc->exits.count;
  VcOutcomes outcomes = {0};
  vc_add_outcome(vc, &outcomes, vc_run(vc, frame, node->a), node->region);
  take_exits(vc, first, node->symbol, &outcomes, node->region);
  return vc_merge(vc, outcomes);
}

static void assume_invariants(Vc *vc, VcFrame frame, const MlNode *loop) {
  frame.is_trusted = true;
  vec_each (clause, &loop->clauses)
    if ((*clause)->kind == ML_INVARIANT) vc_assume(vc, vc_term(vc, frame, (*clause)->a));
}

static MlRegions enter_loop(Vc *vc, VcFrame frame, const MlNode *loop) {
  vc_check_only(vc, frame, loop, ML_INVARIANT, "the invariant may not hold when the loop starts");
  return vc_forget(vc, loop);
}

static void end_round(Vc *vc, VcFrame frame, const MlNode *loop, MlRegions sealed) {
  vc->position = loop->position, vc->scope = frame.bindings;
  vc_seal(vc, sealed, false);
  vc_check_clauses(vc, frame, loop, ML_INVARIANT, NULL, (VcValue){0},
                   "the loop may not keep this invariant");
}

static void run_while(Vc *vc, VcFrame frame, const MlNode *node) {
  MlRegions sealed = enter_loop(vc, frame, node);
  assume_invariants(vc, frame, node);
  FoTerms measures = vc_measures(vc, frame, node);
  FoTerm *test = vc_run(vc, frame, node->a).term;
  if (vc->state.is_dead) return;
  VcState after = vc_fork(vc);
  vc_assume(vc, test);
  vc_run(vc, frame, node->b);
  end_round(vc, frame, node, sealed);
  if (measures.count && !vc->state.is_dead)
    vc_require(vc, vc_decrease(vc, frame, node, node, measures),
               ml_clause(node, ML_VARIANT)->position,
               "the variant may not fall, or may be negative");
  else if (!frame.may_diverge || node->flags & ML_IS_GHOST)
    vc_require(vc, vc->logic->falsity, node->position,
               "the loop may not end: it needs a variant, or its function 'diverges'");
  vc->state = after;
  vc->state.is_dead = test == vc->logic->truth;
  vc_assume(vc, fo_not(vc->logic, test));
}

static FoTerm *as_integer(Vc *vc, FoTerm *term) {
  const MlSymbol *range = ml_type_of(term->sort);
  return range ? vc_apply(vc, range->logical, (FoSorts){0}, fo_terms(vc->logic, term)) : term;
}

static VcFrame at_index(Vc *vc, VcFrame frame, const MlNode *loop, FoTerm *index) {
  return vc_bind(vc, frame, (VcBinding){loop->items.items[1]->symbol, .value.term = index});
}

// If the bounds are more than one step apart the wrong way, nothing happens and nothing is checked.
static void run_for(Vc *vc, VcFrame frame, const MlNode *node) {
  FoLogic *logic = vc->logic;
  FoTerm *last = vc_run(vc, frame, node->c).term, *first = vc_run(vc, frame, node->a).term,
         *one = fo_integer(logic, "1");
  if (vc->state.is_dead) return;
  first = as_integer(vc, first), last = as_integer(vc, last);
  const char *step = node->flags & ML_IS_DOWNWARD ? "-" : "+",
             *order = node->flags & ML_IS_DOWNWARD ? ">=" : "<=";
  FoTerm *end = fo_builtin(logic, step, logic->integer, last, one),
         *runs = fo_builtin(logic, order, logic->boolean, first, end);
  VcState skipped = vc_fork(vc);
  vc_assume(vc, runs);
  MlRegions sealed = enter_loop(vc, at_index(vc, frame, node, first), node);
  VcState after = vc_fork(vc);
  FoTerm *index =
      as_integer(vc, vc_quantify(vc, &frame, (MlNodes){node->items.items, 1, 1}).items[0]);
  vc_assume(vc, fo_builtin(logic, order, logic->boolean, first, index));
  vc_assume(vc, fo_builtin(logic, order, logic->boolean, index, last));
  assume_invariants(vc, at_index(vc, frame, node, index), node);
  vc_run(vc, at_index(vc, frame, node, index), node->b);
  end_round(vc, at_index(vc, frame, node, fo_builtin(logic, step, logic->integer, index, one)),
            node, sealed);
  VcOutcomes outcomes = {0};
  vc->state = after;
  assume_invariants(vc, at_index(vc, frame, node, end), node);
  vc_add_outcome(vc, &outcomes, (VcValue){0}, NULL);
  vc->state = skipped;
  vc_assume(vc, fo_not(logic, runs));
  vc_add_outcome(vc, &outcomes, (VcValue){0}, NULL);
  vc_merge(vc, outcomes);
}

static VcValue run_definitions(Vc *vc, VcFrame frame, const MlNode *node) {
  vec_each (function, &node->items) {
    MlSymbol *symbol = (*function)->symbol;
    vc->starts =
        vc_bind(vc, (VcFrame){.bindings = vc->starts}, (VcBinding){symbol, .store = frame.old})
            .bindings;
    if (symbol->flags & ML_IS_LOGICAL)
      symbol->logical = fo_symbol_new(vc->logic, symbol->name, symbol->variables, symbol->sort);
  }
  vec_each (function, &node->items)
    if (!is_expanded((*function)->symbol)) vc_verify(vc, frame, *function, node);
  vec_each (function, &node->items) {
    FoTerms facts = vc_publish(vc, frame, *function);
    vec_each (fact, &facts) vc_assume(vc, *fact);
  }
  return vc_run(vc, frame, node->a);
}

static void run_assertion(Vc *vc, VcFrame frame, const MlNode *node) {
  FoTerm *formula = vc_term(vc, frame, node->a);
  const ProveFacts *facts = vc->state.facts;
  if (node->kind == ML_ASSUME) vc_trust(vc, "the assumption", NULL, node->position);
  else vc_require(vc, formula, node->position, "the assertion may not hold");
  vc->state.facts = node->kind == ML_CHECK ? facts : prove_assume(vc->logic, facts, formula);
}

VcValue vc_run(Vc *vc, VcFrame frame, const MlNode *node) {
  VcValue value = {0};
  if (vc->state.is_dead) return value;
  vc->position = node->position, vc->scope = frame.bindings;
  switch (node->kind) {
  case ML_CALL: return run_call(vc, frame, node);
  case ML_ASSIGN: run_assignment(vc, frame, node); return unit_value(vc, node);
  case ML_APPLY:
  case ML_EQUAL: {
    const VcValue *values =
        run_operands(vc, frame, (MlNodes){(MlNode *[]){node->a, node->b}, 2, 2});
    if (!values) return value;
    FoTerm *a = vc_pack(vc, frame, values[0]), *b = vc_pack(vc, frame, values[1]);
    return (VcValue){.term = node->kind == ML_APPLY ? fo_select(vc->logic, a, b)
                                                    : fo_binary(vc->logic, FO_EQUAL, a, b)};
  }
  case ML_NOT:
    value = vc_run(vc, frame, node->a);
    return vc->state.is_dead ? value : (VcValue){.term = fo_not(vc->logic, value.term)};
  case ML_AND:
  case ML_OR:
  case ML_IF: return run_choice(vc, frame, node);
  case ML_MATCH: return run_match(vc, frame, node);
  case ML_CATCH: return run_catch(vc, frame, node);
  case ML_RAISE:
    value = vc_run(vc, frame, node->a);
    if (!vc->state.is_dead)
      leave(vc, node->symbol,
            node->symbol->flags & ML_IS_JUMP ? value : vc_pour(vc, frame, value, NULL));
    return value;
  case ML_ABSURD:
    vc_require(vc, vc->logic->falsity, node->position, "this point may be reached");
    vc->state.is_dead = true;
    return value;
  case ML_FUNCTION: return vc_run_lambda(vc, frame, node);
  case ML_BLOCK: return vc_run_block(vc, frame, node);
  case ML_DEFINE: return run_definitions(vc, frame, node);
  case ML_LABEL: {
    VcStore store = vc_fork(vc).store;
    return vc_run(
        vc,
        vc_bind(vc, frame,
                (VcBinding){node->symbol, .store = arena_copy(vc->arena, &store, sizeof store)}),
        node->a);
  }
  case ML_EXCEPTION:
  case ML_GHOST: return vc_run(vc, frame, node->a);
  case ML_SEQUENCE:
    vec_each (item, &node->items) value = vc_run(vc, frame, *item);
    return value;
  case ML_WHILE: run_while(vc, frame, node); return unit_value(vc, node);
  case ML_FOR: run_for(vc, frame, node); return unit_value(vc, node);
  case ML_ASSERT:
  case ML_ASSUME:
  case ML_CHECK: run_assertion(vc, frame, node); return unit_value(vc, node);
  default: return vc_value(vc, frame, node);
  }
}

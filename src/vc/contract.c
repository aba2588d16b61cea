// Contracts, as callers use them and as bodies must meet them.
#include "vc/generator.h"

static const char variant_failure[] = "the variant may not fall in this call, or may be negative";

static bool is_arithmetic(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (!is_arithmetic(*argument)) return false;
  return !term->bound.count && (term->kind != FO_CALL || term->symbol->builtin ||
                                !(term->symbol->definition || term->symbol->rules.count));
}

// The facts without those of the goals from `first` on, but for bounds and the like.
static const ProveFacts *without_goals(Vc *vc, const ProveFacts *facts, int first, int last) {
  if (last < first) return facts;
  const ProveGoal *goal = &vc->unit.goals.items[last];
  bool is_goal = facts->formula == goal->formula && facts->next == goal->facts;
  const ProveFacts *earlier = without_goals(vc, facts->next, first, last - is_goal);
  return is_goal && !is_arithmetic(facts->formula)
             ? earlier
             : prove_assume(vc->logic, earlier, facts->formula);
}

void vc_check_only(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind, const char *failure) {
  int first = vc->unit.goals.count;
  vc_check_clauses(vc, frame, owner, kind, NULL, (VcValue){0}, failure);
  vc->state.facts = without_goals(vc, vc->state.facts, first, vc->unit.goals.count - 1);
}

void vc_check_clauses(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind,
                      const MlSymbol *exception, VcValue result, const char *failure) {
  vec_each (item, &owner->clauses) {
    const MlNode *clause = *item;
    if (clause->kind != kind || (exception && clause->c->symbol != exception) || vc->state.is_dead)
      continue;
    VcFrame inner = vc_bind(vc, frame, (VcBinding){clause->symbol, .value = result});
    if (kind != ML_REQUIRES) vc->position = clause->position, vc->scope = inner.bindings;
    FoTerm *formula = vc_term(vc, inner, clause->a);
    if (!failure) vc_assume(vc, formula);
    else if (kind != ML_REQUIRES) vc_require(vc, formula, clause->position, failure);
    else
      vc_require(vc, formula, vc->position,
                 arena_format(vc->arena, "%s (%s:%d) may not hold", failure, clause->position.file,
                              clause->position.line));
  }
}

static void assume_clauses(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind,
                           const MlSymbol *exception, VcValue result) {
  frame.is_trusted = true;
  Position position = vc->position;
  vc_check_clauses(vc, frame, owner, kind, exception, result, NULL);
  vc->position = position;
}

void vc_seal(Vc *vc, MlRegions regions, bool is_trusted) {
  vec_each (region, &regions)
    if (!vc->state.is_dead && ml_region_is_object(*region))
      vc_pack(vc, (VcFrame){.is_trusted = is_trusted}, vc_arbitrary(vc, "value", NULL, *region));
}

static void seal_one(Vc *vc, const MlRegion *region, bool is_trusted) {
  vc_seal(vc, (MlRegions){(MlRegion **)&region, 1, 1}, is_trusted);
}

// Whether the code writes within the object other than by calls that answer for its invariant.
static bool opens(const MlNode *node, const MlRegion *object) {
  if (!node || node->kind == ML_FUNCTION) return false;
  bool is_given = false, is_written = false;
  vec_each (item, &node->items) {
    if (node->kind == ML_ASSIGN)
      is_written |= ml_region_reaches(object, (*item)->items.items[0]->region);
    else is_given |= ml_region_reaches((*item)->region, object);
  }
  if (node->kind == ML_CALL && node->effect) {
    vec_each (variable, &node->effect->uses)
      is_given |= ml_region_reaches((*variable)->region, object);
    vec_each (write, &node->effect->writes) is_written |= ml_region_reaches(object, write->region);
  }
  for (int i = 0; i < ml_child_count(node); i++)
    if (opens(ml_child(node, i), object)) return true;
  return is_written && !is_given;
}

MlRegions vc_forget(Vc *vc, const MlNode *node) {
  MlRegions sealed = {0};
  vec_each (cell, &vc->state.store) {
    bool is_written = false;
    vec_each (write, &node->effect->writes)
      is_written |= ml_region_reaches(cell->region, write->region) ||
                    ml_region_reaches(ml_region_part(write->region, write->field), cell->region);
    if (is_written && ml_type_of(cell->region->sort)->flags & ML_IS_OPAQUE &&
        vc_is_packed(vc, cell->region) &&
        (ml_type_of(cell->region->sort)->flags & ML_IS_PRIVATE || !opens(node, cell->region)))
      vec_push(vc->arena, &sealed, (MlRegion *)cell->region);
  }
  vec_each (write, &node->effect->writes) vc_havoc(vc, write->region, write->field);
  vc_seal(vc, sealed, true);
  return sealed;
}

static const VcStore *snapshot(Vc *vc) {
  VcStore store = vc_fork(vc).store;
  return arena_copy(vc->arena, &store, sizeof store);
}

// What `old` means in a precondition or a variant.
static const VcStore *outer_start(const Vc *vc, const MlSymbol *function) {
  const VcBinding *start = vc_lookup((VcFrame){.bindings = vc->starts}, function);
  return start ? start->store : NULL;
}

static void check_termination(Vc *vc, VcFrame frame, const MlNode *call,
                              const VcBinding *recursion) {
  const MlSymbol *callee = call->symbol;
  if (recursion && recursion->measures.count)
    vc_require(vc,
               vc_decrease(vc, frame, callee->definition, recursion->caller, recursion->measures),
               call->position, variant_failure);
  else if (recursion && !(callee->flags & ML_IS_STRUCTURAL) &&
           !(frame.may_diverge && callee->flags & ML_IS_DIVERGENT))
    vc_require(vc, vc->logic->falsity, call->position,
               "the recursion may not end: it needs a variant, or 'diverges'");
  if (callee->flags & ML_IS_DIVERGENT && !frame.may_diverge)
    vc_require(vc, vc->logic->falsity, call->position,
               "this call may not end, so its caller needs 'diverges'");
}

static void assume_exit(Vc *vc, VcFrame frame, const MlNode *owner, const MlSymbol *exception) {
  VcState normal = vc_fork(vc);
  VcValue value = vc_arbitrary(vc, exception->name, exception->sort, NULL);
  assume_clauses(vc, frame, owner, ML_RAISES, exception, value);
  vec_push(vc->arena, &vc->exits, (VcOutcome){exception, vc->state, value});
  vc->state = normal;
}

VcValue vc_run_call(Vc *vc, VcFrame frame, const MlNode *node, const VcValue *arguments) {
  const MlSymbol *callee = node->symbol;
  const MlNode *function = callee->definition;
  const VcBinding *recursion = vc_lookup(frame, callee);
  MlRegions given = {0};
  FoTerms terms = {0};
  vec_each (variable, &function->effect->uses) vec_push(vc->arena, &given, (*variable)->region);
  for (int i = 0; i < node->items.count; i++) {
    vec_push(vc->arena, &given, (MlRegion *)arguments[i].region);
    vec_push(vc->arena, &terms, vc_pack(vc, frame, arguments[i]));
    frame = vc_bind(vc, frame, (VcBinding){callee->parameters.items[i], .value = arguments[i]});
  }
  vc_seal(vc, given, false);
  frame.sorts = (FoInstance){callee->variables, node->instance};
  frame.old = outer_start(vc, callee);
  if (ml_clause(function, ML_REQUIRES))
    vc_check_only(vc, frame, function, ML_REQUIRES,
                  arena_format(vc->arena, "a precondition of '%s'", callee->name));
  check_termination(vc, frame, node, recursion);
  frame.old = node->effect->writes.count ? snapshot(vc) : NULL;
  vec_each (write, &node->effect->writes) vc_havoc(vc, write->region, write->field);
  vc_seal(vc, given, true);
  vec_each (exception, &function->effect->raises) assume_exit(vc, frame, function, *exception);

  const MlNode *stated = vc_result_term(function);
  FoTerm *known = callee->logical && !recursion
                      ? vc_apply(vc, callee->logical, node->instance, terms)
                  : stated ? vc_term(vc, frame, stated)
                           : NULL;
  VcValue result = {.term = known};
  if (!known || ml_region_is_object(node->region)) {
    result = vc_arbitrary(vc, callee->name, node->sort, node->region);
    FoTerm *whole = vc_pack(vc, (VcFrame){.is_trusted = true}, result);
    if (known) vc_assume(vc, fo_binary(vc->logic, FO_EQUAL, whole, known));
  }
  bool is_said = stated && !callee->logical && !result.region && function->clauses.count &&
                 stated != function->b;
  int posts = 0;
  vec_each (clause, &function->clauses) posts += (*clause)->kind == ML_ENSURES;
  if (!is_said || posts > 1) assume_clauses(vc, frame, function, ML_ENSURES, NULL, result);
  return result;
}

// Runs the body, and checks each way out. A block lets pass the exceptions that it does not list.
static void check_body(Vc *vc, VcFrame frame, const MlNode *owner, MlRegions sealed) {
  int first = vc->exits.count;
  VcValue result = vc_run(vc, frame, owner->b);
  vc->position = owner->position;
  vc_seal(vc, sealed, false);
  seal_one(vc, result.region, false);
  vc_check_clauses(vc, frame, owner, ML_ENSURES, NULL, result, "the postcondition may not hold");
  for (int i = first; i < vc->exits.count; i++) {
    VcOutcome exit = vc->exits.items[i];
    if (owner->kind == ML_BLOCK && !ml_lists_exception(owner, exit.exception)) continue;
    vec_remove(&vc->exits, i--);
    vc->state = exit.state;
    vc->position = owner->position;
    vc_seal(vc, sealed, false);
    vc_check_clauses(vc, frame, owner, ML_RAISES, exit.exception, exit.value,
                     "this may not hold when the exception is raised");
  }
}

static void check_existence(Vc *vc, VcFrame frame, const MlNode *node) {
  if (node->flags & ML_IS_ASSUMED) {
    if (node->clauses.count) vc_trust(vc, "the contract of ", node->name, node->position);
    return;
  }
  if (!ml_clause(node, ML_ENSURES)) return;
  FoTerm *result = fo_variable(vc->logic, "result", node->sort);
  FoTerm *post = vc_clauses(vc, frame, node, ML_ENSURES, (VcValue){.term = result});
  vc_require(vc, fo_bind(vc->logic, FO_EXISTS, fo_terms(vc->logic, result), post), node->position,
             "there may be no such value");
}

VcValue vc_run_block(Vc *vc, VcFrame frame, const MlNode *node) {
  vc_check_clauses(vc, frame, node, ML_REQUIRES, NULL, (VcValue){0}, "the precondition");
  frame.old = snapshot(vc);
  if (!node->b) check_existence(vc, frame, node);
  if (!node->b && node->effect->writes.count + node->effect->raises.count &&
      !(node->flags & ML_IS_ASSUMED))
    vc_trust(vc, "the contract of 'any'", NULL, node->position);
  VcState start = vc_fork(vc);
  MlRegions sealed = vc_forget(vc, node);
  VcState after = vc->state;
  vc->state = start;
  if (node->b) check_body(vc, frame, node, sealed);
  vc->state = after;
  vec_each (exception, &node->effect->raises)
    if (ml_lists_exception(node, *exception)) assume_exit(vc, frame, node, *exception);
  VcValue result = vc_arbitrary(vc, "result", node->sort, node->region);
  seal_one(vc, result.region, node->b || !ml_clause(node, ML_ALIAS));
  assume_clauses(vc, frame, node, ML_ENSURES, NULL, result);
  return result;
}

static void forget_mutable(Vc *vc, const MlRegion *region) {
  if (!ml_region_is_object(region)) return;
  MlSymbols fields = ml_fields_of(region->sort);
  if (ml_type_of(region->sort)->flags & ML_IS_MUTABLE) vc_havoc(vc, region, -1);
  vec_each (field, &fields) {
    if ((*field)->flags & ML_IS_MUTABLE) vc_havoc(vc, region, (*field)->index);
    else forget_mutable(vc, region->parts.items[(*field)->index]);
  }
}

void vc_verify(Vc *vc, VcFrame frame, const MlNode *function, const MlNode *group) {
  if (!function->b) {
    if (function->clauses.count)
      vc_trust(vc, "the contract of ", function->name, function->position);
    return;
  }
  VcState outside = vc_fork(vc);
  MlRegions given = {0};
  vec_each (variable, &function->effect->uses) {
    forget_mutable(vc, (*variable)->region);
    vec_push(vc->arena, &given, (*variable)->region);
  }
  vec_each (item, &function->symbol->parameters) {
    const MlSymbol *parameter = *item;
    frame =
        vc_bind(vc, frame,
                (VcBinding){parameter, .value = vc_arbitrary(vc, parameter->name, parameter->sort,
                                                             parameter->region)});
    vec_push(vc->arena, &given, parameter->region);
  }
  vc_seal(vc, given, true);
  frame.old = outer_start(vc, function->symbol);
  frame.may_diverge = function->symbol->flags & ML_IS_DIVERGENT;
  assume_clauses(vc, frame, function, ML_REQUIRES, NULL, (VcValue){0});
  if (function->symbol->flags & ML_IS_GLOBAL && ml_clause(function, ML_REQUIRES))
    vc->unit.start = vc->state.facts;
  FoTerms measures = vc_measures(vc, frame, function);
  frame.old = snapshot(vc);
  for (int i = 0; function->flags & ML_IS_RECURSIVE && i < group->items.count; i++)
    frame = vc_bind(
        vc, frame,
        (VcBinding){group->items.items[i]->symbol, .caller = function, .measures = measures});
  check_body(vc, frame, function, given);
  vc->state = outside;
}

VcValue vc_run_lambda(Vc *vc, VcFrame frame, const MlNode *node) {
  vc_verify(vc, frame, node, NULL);
  if (vc_is_term(node) && !ml_clause(node, ML_ENSURES)) return vc_value(vc, frame, node);
  FoTerm *map = fo_variable(vc->logic, "function", node->sort), *result = map;
  FoTerms variables = vc_quantify(vc, &frame, node->items);
  vec_each (variable, &variables) result = fo_select(vc->logic, result, *variable);
  frame.old = NULL;
  vc_assume(vc, fo_bind(vc->logic, FO_FORALL, variables,
                        vc_clauses(vc, frame, node, ML_ENSURES, (VcValue){.term = result})));
  return (VcValue){.term = map};
}

FoTerm *vc_for_all_calls(Vc *vc, FoTerm *call, FoTerm *pre, FoTerm *claim) {
  FoTerm *fact =
      fo_bind(vc->logic, FO_FORALL, call->arguments, fo_binary(vc->logic, FO_IMPLIES, pre, claim));
  if (call->arguments.count)
    vec_push(vc->arena, &fact->arguments,
             fo_term(vc->logic, FO_TRIGGER, call->sort, fo_terms(vc->logic, call)));
  return fact;
}

// If the postcondition is a quantifier whose triggers have every parameter, they serve for all.
static FoTerm *lemma_of(Vc *vc, FoTerms parameters, FoTerm *pre, FoTerm *post) {
  FoLogic *logic = vc->logic;
  FoTerms variables = {0};
  vec_each (parameter, &parameters)
    if (fo_mentions(pre, *parameter) || fo_mentions(post, *parameter))
      vec_push(vc->arena, &variables, *parameter);
  bool is_joined = post->kind == FO_FORALL && post->arguments.count > 1;
  vec_each (variable, &variables)
    is_joined = is_joined && fo_mentions(post->arguments.items[1], *variable);
  if (!is_joined)
    return fo_bind(logic, FO_FORALL, variables, fo_binary(logic, FO_IMPLIES, pre, post));
  vec_each (variable, &post->bound)
    if (fo_mentions(post, *variable)) vec_push(vc->arena, &variables, *variable);
  FoTerm *lemma = fo_bind(logic, FO_FORALL, variables,
                          fo_binary(logic, FO_IMPLIES, pre, post->arguments.items[0]));
  for (int i = 1; variables.count && i < post->arguments.count; i++)
    vec_push(vc->arena, &lemma->arguments, post->arguments.items[i]);
  return lemma;
}

FoTerms vc_publish(Vc *vc, VcFrame frame, const MlNode *function) {
  FoLogic *logic = vc->logic;
  const MlSymbol *symbol = function->symbol;
  if (!(symbol->flags & (ML_IS_LOGICAL | ML_IS_LEMMA))) return (FoTerms){0};
  frame.old = outer_start(vc, symbol);
  FoTerms variables = vc_quantify(vc, &frame, function->items), facts = {0};
  vec_each (used, &function->effect->uses) {
    if (!(symbol->flags & ML_IS_GLOBAL)) seal_one(vc, (*used)->region, false);
    else if (symbol->flags & ML_IS_LEMMA)
      vec_push(vc->arena, &variables,
               vc_quantify(vc, &frame, (MlNodes){(MlNode *[]){&(MlNode){.symbol = *used}}, 1, 1})
                   .items[0]);
  }
  FoTerm *pre = vc_clauses(vc, frame, function, ML_REQUIRES, (VcValue){0});
  frame.old = NULL;
  FoSymbol *logical = symbol->logical;
  VcValue result = vc_arbitrary(vc, "result", symbol->sort, NULL);
  if (logical) result.term = fo_call(logic, logical, symbol->variables, variables);
  FoTerm *post = vc_clauses(vc, frame, function, ML_ENSURES, result);
  if (!logical) {
    if (result.term->kind == FO_VARIABLE)
      post = fo_bind(logic, FO_EXISTS, fo_terms(logic, result.term), post);
    return fo_terms(logic, lemma_of(vc, variables, pre, post));
  }
  if (post != logic->truth)
    vec_push(vc->arena, &facts, vc_for_all_calls(vc, result.term, pre, post));
  if (!function->b || !vc_is_term(function->b)) return facts;
  FoTerm *body = vc_term(vc, frame, function->b);
  // A recursion that was shown to end only under its precondition defines nothing outside that.
  // A local one may end only on this path, and a definition would hold on all.
  bool is_partial = function->flags & ML_IS_RECURSIVE && !(symbol->flags & ML_IS_STRUCTURAL);
  if (is_partial && (fo_has_quantifier(pre) || !(symbol->flags & ML_IS_GLOBAL))) {
    vec_push(vc->arena, &facts,
             vc_for_all_calls(vc, result.term, pre, fo_binary(logic, FO_EQUAL, result.term, body)));
    return facts;
  }
  FoSymbol *outside = fo_symbol_new(logic, "outside", symbol->variables, symbol->sort);
  logical->parameters = variables;
  logical->definition =
      is_partial ? fo_if(logic, pre, body, fo_call(logic, outside, symbol->variables, variables))
                 : body;
  logical->is_recursive = function->flags & ML_IS_RECURSIVE;
  logical->is_trigger |= facts.count > 0;
  return facts;
}

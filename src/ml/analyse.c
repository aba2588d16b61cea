// The regions, effects and ghostness of expressions.
#include "ml/analysis.h"

void ml_analyse_term(MlAnalysis *analysis, const MlNode *term, bool must_be_fresh) {
  if (!term) return;
  if (term->kind == ML_VARIABLE) ml_use(analysis, term->symbol, term->position, must_be_fresh);
  for (int i = 0; i < ml_child_count(term); i++)
    ml_analyse_term(analysis, ml_child(term, i), must_be_fresh && term->kind != ML_AT);
}

static bool bind_pattern(MlAnalysis *analysis, const MlNode *pattern, MlValue value,
                         bool is_repeated) {
  if (pattern->flags & ML_IS_GHOST && !pattern->b) value.mask = ML_ALL_GHOST;
  if (pattern->kind == ML_EITHER) {
    bool tests_ghost = bind_pattern(analysis, pattern->a, value, is_repeated);
    return bind_pattern(analysis, pattern->b, value, true) || tests_ghost;
  }
  if (pattern->kind == ML_BINDER) {
    if (is_repeated && pattern->name && pattern->symbol->region != value.region)
      ml_refuse(analysis, pattern, "'%s' names different mutable data on the two sides of '|'",
                pattern->name);
    ml_bind_variable(analysis, pattern->symbol, value.region, value.mask);
    return pattern->b && bind_pattern(analysis, pattern->b, value, is_repeated);
  }
  bool tests_ghost = value.mask == ML_ALL_GHOST && pattern->symbol->owner->constructors.count > 1;
  for (int i = 0; i < pattern->items.count; i++) {
    bool is_ghost =
        value.mask >> i % 64 & 1 || pattern->symbol->parameters.items[i]->flags & ML_IS_GHOST;
    MlValue part = {ml_region_part(value.region, i), .mask = is_ghost ? ML_ALL_GHOST : 0};
    tests_ghost |= bind_pattern(analysis, pattern->items.items[i], part, is_repeated);
  }
  return tests_ghost;
}

bool ml_analyse_pattern(MlAnalysis *analysis, const MlNode *pattern, MlValue value) {
  return bind_pattern(analysis, pattern, value, false);
}

static MlValue analyse_as(MlAnalysis *analysis, MlNode *node, bool is_ghost) {
  bool was_ghost = analysis->in_ghost;
  analysis->in_ghost |= is_ghost;
  MlValue value = ml_analyse_expression(analysis, node);
  analysis->in_ghost = was_ghost;
  if (is_ghost) value.mask = ML_ALL_GHOST;
  return value;
}

// Alternatives, each of which is blind to what the others move.
typedef struct {
  int first_move;
  Ints hidden;
  MlValues values;
} Choice;

static void add_branch(MlAnalysis *analysis, Choice *choice, MlNode *node, bool is_ghost) {
  vec_push(analysis->arena, &choice->values, analyse_as(analysis, node, is_ghost));
  for (; choice->first_move < analysis->moves.count; choice->first_move++) {
    analysis->moves.items[choice->first_move].is_hidden = true;
    vec_push(analysis->arena, &choice->hidden, choice->first_move);
  }
}

static MlValue end_choice(MlAnalysis *analysis, const Choice *choice, const MlNode *node) {
  vec_each (index, &choice->hidden) analysis->moves.items[*index].is_hidden = false;
  return ml_join(analysis, choice->values, node->position, false);
}

static void forget(MlSymbols *symbols, const MlSymbol *symbol) {
  for (int i = symbols->count - 1; i >= 0; i--)
    if (symbols->items[i] == symbol) vec_remove(symbols, i);
}

// Analyses `node->a`, less the exceptions that the node catches. Ghost code may jump only within
// ghost code, so if it jumps here the whole node is ghost.
static MlValue analyse_guarded(MlAnalysis *analysis, MlNode *node, bool *is_ghost) {
  MlEffect *outer = ml_effect_begin(analysis), *effect = analysis->effect;
  int moves = analysis->moves.count, jumps = analysis->jumps.count;
  MlValue value = analyse_as(analysis, node->a, *is_ghost);
  bool jumps_from_ghost = false;
  for (int i = -1; i < node->clauses.count; i++) {
    const MlSymbol *caught = i < 0 ? node->symbol : node->clauses.items[i]->symbol;
    MlNodes cases = {0};
    vec_each (handler, &node->clauses)
      if ((*handler)->symbol == caught) vec_push(analysis->arena, &cases, *handler);
    jumps_from_ghost |= ml_symbols_have(&effect->ghost_raises, caught);
    if (i >= 0 && !ml_cases_are_exhaustive(analysis->arena, cases)) continue;
    forget(&effect->raises, caught);
    forget(&effect->ghost_raises, caught);
  }
  bool must_repeat = jumps_from_ghost && !*is_ghost && !analysis->in_ghost;
  ml_effect_end(analysis, outer, !must_repeat);
  if (!must_repeat) return value;
  analysis->moves.count = moves, analysis->jumps.count = jumps;
  *is_ghost = true;
  return analyse_guarded(analysis, node, is_ghost);
}

static MlValue analyse_match(MlAnalysis *analysis, MlNode *node) {
  bool is_ghost = false;
  MlValue value = node->clauses.count ? analyse_guarded(analysis, node, &is_ghost)
                                      : ml_analyse_expression(analysis, node->a);
  if (value.is_absent) value.region = ml_region_new(analysis, node->a->sort, false);
  Choice choice = {.first_move = analysis->moves.count};
  if (!node->items.count) vec_push(analysis->arena, &choice.values, value);
  for (int i = 3; i < ml_child_count(node); i++) {
    const MlNode *item = ml_child(node, i);
    bool tests_ghost = ml_analyse_pattern(analysis, item->a,
                                          item->c ? (MlValue){.mask = item->symbol->mask} : value);
    is_ghost |= tests_ghost && (ml_child_count(node) > 4 || item->c || item->a->kind == ML_EITHER);
  }
  for (int i = 3; i < ml_child_count(node); i++)
    add_branch(analysis, &choice, ml_child(node, i)->b, is_ghost);
  return end_choice(analysis, &choice, node);
}

static MlValue analyse_catch(MlAnalysis *analysis, MlNode *node) {
  int first = analysis->jumps.count;
  MlValues values = {0};
  vec_push(analysis->arena, &values, analyse_guarded(analysis, node, &(bool){false}));
  for (int i = first; i < analysis->jumps.count; i++)
    if (analysis->jumps.items[i].target == node->symbol)
      vec_push(analysis->arena, &values, analysis->jumps.items[i].value);
  return ml_join(analysis, values, node->position, false);
}

static MlValue analyse_raise(MlAnalysis *analysis, MlNode *node) {
  MlValue value = ml_analyse_expression(analysis, node->a);
  bool is_jump = node->symbol->flags & ML_IS_JUMP;
  if (is_jump) vec_push(analysis->arena, &analysis->jumps, (MlJump){node->symbol, value});
  else ml_freeze(analysis, value.region, node->position);
  ml_raise(analysis, node->symbol,
           analysis->in_ghost || (!is_jump && value.mask & ~node->symbol->mask));
  return (MlValue){.is_absent = true};
}

static void analyse_loop(MlAnalysis *analysis, MlNode *node) {
  bool is_ghost = false;
  if (node->kind == ML_FOR) {
    is_ghost = ml_analyse_expression(analysis, node->c).mask;
    is_ghost |= ml_analyse_expression(analysis, node->a).mask != 0;
    vec_each (index, &node->items) ml_bind_variable(analysis, (*index)->symbol, NULL, is_ghost);
  }
  MlEffect *outer = ml_effect_begin(analysis);
  vec_each (clause, &node->clauses) ml_analyse_term(analysis, *clause, true);
  if (node->kind == ML_WHILE) is_ghost = ml_analyse_expression(analysis, node->a).mask;
  if (is_ghost || analysis->in_ghost) node->flags |= ML_IS_GHOST;
  analyse_as(analysis, node->b, is_ghost);
  node->effect = ml_effect_end(analysis, outer, true);
  vec_each (variable, &node->effect->uses) ml_use(analysis, *variable, node->position, true);
}

static MlValue analyse(MlAnalysis *analysis, MlNode *node) {
  MlValue value = {0};
  switch (node->kind) {
  case ML_VARIABLE:
    ml_use(analysis, node->symbol, node->position, true);
    return (MlValue){node->symbol->region, .mask = node->symbol->mask};
  case ML_CALL: return ml_analyse_call(analysis, node);
  case ML_ASSIGN: return ml_analyse_assignment(analysis, node);
  case ML_APPLY:
  case ML_EQUAL: {
    MlValue argument = ml_analyse_expression(analysis, node->b);
    bool is_ghost =
        ml_analyse_expression(analysis, node->a).mask || argument.mask || node->kind == ML_EQUAL;
    if (!is_ghost) ml_freeze(analysis, argument.region, node->position);
    return (MlValue){.mask = is_ghost ? ML_ALL_GHOST : 0};
  }
  case ML_NOT: return ml_analyse_expression(analysis, node->a);
  case ML_AND:
  case ML_OR:
    return (MlValue){
        .mask = analyse_as(analysis, node->b, ml_analyse_expression(analysis, node->a).mask).mask};
  case ML_IF: {
    bool is_ghost = ml_analyse_expression(analysis, node->a).mask;
    Choice choice = {.first_move = analysis->moves.count};
    add_branch(analysis, &choice, node->b, is_ghost);
    add_branch(analysis, &choice, node->c, is_ghost);
    return end_choice(analysis, &choice, node);
  }
  case ML_MATCH: return analyse_match(analysis, node);
  case ML_CATCH: return analyse_catch(analysis, node);
  case ML_RAISE: return analyse_raise(analysis, node);
  case ML_ABSURD: return (MlValue){.is_absent = true};
  case ML_FUNCTION:
    ml_analyse_lambda(analysis, node);
    return (MlValue){.mask = node->symbol->mask ? ML_ALL_GHOST : 0};
  case ML_BLOCK: return ml_analyse_block(analysis, node);
  case ML_DEFINE:
    ml_analyse_definitions(analysis, node);
    return ml_analyse_expression(analysis, node->a);
  case ML_EXCEPTION:
  case ML_LABEL: return ml_analyse_expression(analysis, node->a);
  case ML_GHOST: return analyse_as(analysis, node->a, true);
  case ML_SEQUENCE:
    vec_each (item, &node->items) value = ml_analyse_expression(analysis, *item);
    return value;
  case ML_WHILE:
  case ML_FOR: analyse_loop(analysis, node); return value;
  default: // literals, assertions and terms
    ml_analyse_term(analysis, node->a, true);
    return (MlValue){.mask = node->kind == ML_PURE ? ML_ALL_GHOST : 0};
  }
}

MlValue ml_analyse_expression(MlAnalysis *analysis, MlNode *node) {
  MlValue value = analyse(analysis, node);
  const MlSymbol *type = ml_type_of(node->sort);
  if (type && !type->definition && !type->variables.count) value.mask = 0; // () tells nothing
  node->region = value.region;
  node->mask = value.mask, node->is_ghost_code = analysis->in_ghost;
  return value;
}

// A function that has only the alias could break an invariant of the other global unseen.
static void check_unshared(MlAnalysis *analysis, const MlNode *declaration, MlRegion *region) {
  MlRegions all = {0};
  ml_regions_gather(analysis, region, &all);
  vec_each (other, &analysis->effect->uses)
    vec_each (part, &all)
      if (ml_region_is_mutable(*part) && ml_region_reaches((*other)->region, *part))
        ml_refuse(analysis, declaration, "a global variable cannot share mutable data with '%s'",
                  (*other)->name);
}

void ml_analyse(MlAnalysis *analysis, MlNode *declaration) {
  analysis->is_inherited = declaration->flags & ML_IS_INHERITED;
  analysis->jumps.count = 0;
  ml_effect_begin(analysis);
  if (declaration->kind == ML_DEFINE) {
    ml_analyse_definitions(analysis, declaration);
  } else if (declaration->kind == ML_TYPE && declaration->b) {
    analyse_as(analysis, declaration->b, true);
  } else if (declaration->kind == ML_MATCH) {
    MlValue value = ml_analyse_expression(analysis, declaration->a);
    if (value.mask && !(declaration->symbol->flags & ML_IS_GHOST))
      ml_refuse(analysis, declaration,
                "this value depends on ghost data, so it must be declared ghost");
    check_unshared(analysis, declaration, value.region);
    ml_bind_variable(analysis, declaration->symbol, value.region, value.mask);
  }
  declaration->effect = ml_effect_end(analysis, NULL, false);
  if (declaration->effect->raises.count)
    ml_refuse(analysis, declaration, "this may raise '%s' outside any function",
              declaration->effect->raises.items[0]->name);
}

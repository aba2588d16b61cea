// The regions and effects of calls and assignments.
#include "ml/analysis.h"

// How the callee's regions correspond to the caller's.
typedef struct {
  MlAnalysis *analysis;
  const MlNode *call;
  MlRegions formals, actuals;
  Strings names; // of the variable or argument that holds each
} Match;

static const char *name_of(const MlNode *argument) {
  while (argument->kind == ML_CALL && argument->items.count == 1)
    argument = argument->items.items[0];
  bool is_named = argument->kind == ML_VARIABLE && *argument->symbol->name != '\'';
  return is_named ? argument->symbol->name : "an argument";
}

// Operands are evaluated from right to left.
static MlValue *analyse_operands(MlAnalysis *analysis, MlNodes operands) {
  MlValue *values = arena_array(analysis->arena, MlValue, operands.count + 1);
  int *times = arena_array(analysis->arena, int, operands.count + 1);
  for (int i = operands.count - 1; i >= 0; i--) {
    values[i] = ml_analyse_expression(analysis, operands.items[i]);
    times[i] = analysis->clock;
  }
  for (int i = 0; i < operands.count; i++)
    ml_check_fresh(analysis, values[i].region, times[i], name_of(operands.items[i]),
                   operands.items[i]->position);
  return values;
}

static int index_of(const Match *match, const MlRegion *formal) {
  for (int i = 0; i < match->formals.count; i++)
    if (match->formals.items[i] == formal) return i;
  return -1;
}

static void add_pair(Match *match, MlRegion *formal, MlRegion *actual, const char *name) {
  vec_push(match->analysis->arena, &match->formals, formal);
  vec_push(match->analysis->arena, &match->actuals, actual);
  vec_push(match->analysis->arena, &match->names, name);
}

static void match_region(Match *match, MlRegion *formal, MlRegion *actual, const char *name) {
  if (!formal) return;
  int known = index_of(match, formal);
  if (known >= 0 && match->actuals.items[known] != actual)
    ml_refuse(match->analysis, match->call, "'%s' needs '%s' and '%s' to be aliases",
              match->call->symbol->name, match->names.items[known], name);
  if (known >= 0) return;
  add_pair(match, formal, actual, name);
  for (int i = 0; i < formal->parts.count; i++)
    match_region(match, formal->parts.items[i], ml_region_part(actual, i), name);
}

// What the callee changes or moves, it must know under one name only.
static void check_unique(const Match *match, const MlRegion *formal) {
  int own = index_of(match, formal);
  const MlRegion *actual = own < 0 ? NULL : match->actuals.items[own];
  for (int i = 0; ml_region_is_mutable(actual) && !formal->is_generic && i < match->formals.count;
       i++) {
    const MlRegion *other = match->actuals.items[i];
    if (i != own &&
        (match->formals.items[i]->is_generic ? ml_region_reaches(other, actual) : other == actual))
      ml_refuse(match->analysis, match->call,
                "'%s' and '%s' are aliases in this call of '%s', which changes one of them",
                match->names.items[own], match->names.items[i], match->call->symbol->name);
  }
}

static void apply_generic(const Match *match, int index) {
  MlRegion *formal = match->formals.items[index], *actual = match->actuals.items[index];
  if (actual->is_generic) {
    actual->is_replaced |= formal->is_replaced;
    return;
  }
  MlRegions all = {0};
  ml_regions_gather(match->analysis, actual, &all);
  bool is_mutable = false;
  vec_each (region, &all) {
    is_mutable |= ml_region_is_mutable(*region);
    (*region)->is_replaced |= formal->is_replaced;
  }
  if (is_mutable && formal->is_replaced)
    ml_refuse(match->analysis, match->call,
              "'%s' would replace mutable data in '%s' through a type variable",
              match->call->symbol->name, match->names.items[index]);
  for (int i = 0; is_mutable && !match->analysis->in_ghost && i < index; i++)
    if (match->formals.items[i]->sort == formal->sort && match->actuals.items[i] &&
        match->actuals.items[i] != actual)
      ml_refuse(match->analysis, match->call,
                "mutable '%s' and '%s' share a type variable of '%s', so they must be aliases",
                match->names.items[i], match->names.items[index], match->call->symbol->name);
}

static MlRegion *actual_of(const Match *match, const MlRegion *formal) {
  int index = index_of(match, formal);
  return index < 0 ? NULL : match->actuals.items[index];
}

static void apply_effect(const Match *match, const MlEffect *effect) {
  MlAnalysis *analysis = match->analysis;
  Position position = match->call->position;
  for (int i = 0; i < match->formals.count; i++) {
    if (!match->actuals.items[i]) continue;
    if (match->formals.items[i]->is_generic) apply_generic(match, i);
    if (match->formals.items[i]->frozen.line)
      ml_freeze(analysis, match->actuals.items[i], position);
  }
  vec_each (write, &effect->writes) {
    MlRegion *actual = actual_of(match, write->region);
    if (!actual)
      ml_refuse(analysis, match->call,
                "'%s' would change a value that is a snapshot, or has unknown aliases",
                match->call->symbol->name);
    check_unique(match, write->region);
    ml_write(analysis, (MlWrite){actual, write->field, write->is_ghost, position});
  }
  vec_each (move, &effect->moves) {
    MlMove applied = {.position = position};
    vec_each (region, &move->regions) {
      check_unique(match, *region);
      if (actual_of(match, *region))
        vec_push(analysis->arena, &applied.regions, actual_of(match, *region));
      else if (ml_region_is_mutable(*region) && !analysis->in_ghost)
        ml_refuse(analysis, match->call, "'%s' would take over a value that has unknown aliases",
                  match->call->symbol->name);
    }
    vec_each (cover, &move->covers)
      vec_push(analysis->arena, &applied.covers,
               (MlWrite){actual_of(match, cover->region), .field = cover->field});
    ml_move(analysis, applied);
  }
  vec_each (exception, &effect->raises) ml_raise(analysis, *exception, analysis->in_ghost);
  analysis->effect->is_partial |= effect->is_partial;
}

static MlRegion *result_region(Match *match, MlRegion *formal, FoSort *sort) {
  if (!formal || index_of(match, formal) >= 0 || formal->is_generic)
    return actual_of(match, formal);
  MlRegion *region = arena_one(match->analysis->arena, MlRegion);
  *region = (MlRegion){fo_sort_head(sort), .frozen = formal->frozen};
  add_pair(match, formal, region, "the result");
  bool is_needed = ml_region_is_mutable(region);
  MlSymbols fields = ml_fields_of(sort);
  for (int i = 0; i < fields.count; i++) {
    FoSort *part = ml_field_sort(match->analysis->logic, fields.items[i], sort);
    vec_push(match->analysis->arena, &region->parts,
             result_region(match, formal->parts.items[i], part));
    is_needed |= region->parts.items[i] != NULL;
  }
  return is_needed ? region : (match->actuals.items[index_of(match, formal)] = NULL);
}

static MlValue call_routine(MlAnalysis *analysis, MlNode *node, const MlValue *arguments,
                            bool is_ghost) {
  const MlSymbol *callee = node->symbol;
  const MlEffect *effect = callee->definition->effect;
  bool was_ghost = analysis->in_ghost;
  analysis->in_ghost |= is_ghost;
  if (analysis->in_ghost && (effect->is_partial || callee->flags & ML_IS_DIVERGENT))
    ml_refuse(analysis, node, "ghost code cannot call '%s', which may not return", callee->name);
  Match match = {analysis, .call = node};
  MlEffect *outer = ml_effect_begin(analysis);
  vec_each (variable, &effect->uses) {
    ml_use(analysis, *variable, node->position, true);
    match_region(&match, (*variable)->region, (*variable)->region, (*variable)->name);
  }
  for (int i = 0; i < node->items.count; i++)
    match_region(&match, callee->parameters.items[i]->region, arguments[i].region,
                 name_of(node->items.items[i]));
  apply_effect(&match, effect);
  node->effect = ml_effect_end(analysis, outer, true);
  analysis->in_ghost = was_ghost;
  return (MlValue){result_region(&match, callee->region, node->sort),
                   .mask = is_ghost ? ML_ALL_GHOST : callee->mask};
}

static MlValue construct(MlAnalysis *analysis, const MlNode *node, const MlValue *arguments,
                         bool is_ghost) {
  const MlSymbol *type = node->symbol->owner;
  MlValue value = {.mask = is_ghost && type->definition ? ML_ALL_GHOST : 0};
  MlRegion region = {.sort = fo_sort_head(node->sort)};
  bool is_record = type->constructors.count == 1 && !(type->flags & ML_IS_RECURSIVE);
  bool is_needed = type->flags & ML_IS_MUTABLE;
  for (int i = 0; i < node->items.count; i++) {
    if (!type->definition && arguments[i].mask) value.mask |= (MlMask)1 << i % 64;
    if (!is_record && !is_ghost && !(node->symbol->parameters.items[i]->flags & ML_IS_GHOST))
      ml_freeze(analysis, arguments[i].region, node->position);
    vec_push(analysis->arena, &region.parts, arguments[i].region);
    is_needed |= is_record && arguments[i].region;
  }
  if (is_needed) value.region = arena_copy(analysis->arena, &region, sizeof region);
  return value;
}

MlValue ml_analyse_call(MlAnalysis *analysis, MlNode *node) {
  const MlSymbol *callee = node->symbol;
  const MlValue *arguments = analyse_operands(analysis, node->items);
  if (callee->kind == ML_SYMBOL_LOGIC || node->flags & ML_IS_LOGICAL)
    return (MlValue){.mask = ML_ALL_GHOST};
  bool is_ghost = callee->flags & ML_IS_GHOST;
  for (int i = 0; i < node->items.count; i++)
    is_ghost |= arguments[i].mask && !(callee->parameters.items[i]->flags & ML_IS_GHOST);
  if (callee->kind == ML_SYMBOL_ROUTINE) return call_routine(analysis, node, arguments, is_ghost);
  if (callee->kind == ML_SYMBOL_CONSTRUCTOR) return construct(analysis, node, arguments, is_ghost);
  return (MlValue){ml_region_part(arguments[0].region, callee->index),
                   .mask = is_ghost ? ML_ALL_GHOST : 0};
}

// Notes what follows when the contents of `source` go into `target`.
static void pour(MlAnalysis *analysis, MlRegion *target, MlRegion *source, Position position) {
  if (target == source) return;
  if (!ml_region_is_record(target) || !ml_region_is_record(source)) {
    MlRegions all = {0};
    ml_regions_gather(analysis, target, &all);
    vec_each (region, &all) (*region)->is_replaced = true;
    ml_freeze(analysis, source, position);
    ml_freeze(analysis, target, position);
    return;
  }
  if (source->frozen.line) target->frozen = source->frozen;
  for (int i = 0; i < target->parts.count; i++)
    pour(analysis, target->parts.items[i], source->parts.items[i], position);
}

MlValue ml_analyse_assignment(MlAnalysis *analysis, MlNode *node) {
  MlNodes operands = {0};
  for (int i = 0; i < node->items.count; i++) {
    const MlNode *left = node->items.items[i];
    if (left->kind != ML_CALL || left->symbol->kind != ML_SYMBOL_FIELD ||
        !(left->symbol->flags & ML_IS_MUTABLE))
      ml_refuse(analysis, left,
                "only a mutable field or a variable declared with 'ref' can be assigned");
    if (left->symbol->owner->owner->flags & ML_IS_PRIVATE)
      ml_refuse(analysis, left, "the type '%s' is private", left->symbol->owner->owner->name);
    vec_push(analysis->arena, &operands, left->items.items[0]);
  }
  vec_each (value, &node->clauses) vec_push(analysis->arena, &operands, *value);
  const MlValue *values = analyse_operands(analysis, operands);
  MlMove move = {.position = node->position};
  MlRegions sources = {0}, targets = {0}, records = {0};
  bool was_ghost = analysis->in_ghost;
  for (int i = 0; i < node->items.count; i++) {
    MlValue record = values[i], value = values[node->items.count + i];
    const MlSymbol *field = node->items.items[i]->symbol;
    if (!record.region)
      ml_refuse(analysis, node, "this changes a value that is a snapshot, or has unknown aliases");
    MlWrite write = {record.region, field->index, record.mask || value.mask, node->position};
    vec_each (other, &move.covers)
      if (other->region == write.region && other->field == write.field)
        ml_refuse(analysis, node, "'%s' is assigned twice", field->name);
    ml_write(analysis, write);
    vec_push(analysis->arena, &move.covers, write);
    vec_push(analysis->arena, &records, record.region);
    MlRegion *target = record.region->parts.items[field->index];
    analysis->in_ghost |= write.is_ghost || field->flags & ML_IS_GHOST;
    pour(analysis, target, value.region, node->position);
    analysis->in_ghost = was_ghost;
    if (!ml_region_is_record(target)) continue;
    ml_regions_gather(analysis, value.region, &sources);
    ml_regions_gather(analysis, target, &targets);
    if (target == value.region) continue;
    ml_regions_gather(analysis, value.region, &move.regions);
    ml_regions_gather(analysis, target, &move.regions);
  }
  vec_each (region, &move.regions)
    if (ml_region_is_mutable(*region) &&
        (ml_regions_count(&sources, *region) > 1 || ml_regions_count(&targets, *region) > 1 ||
         ml_regions_count(&records, *region)))
      ml_refuse(analysis, node, "this assignment makes or breaks an alias between two fields");
  ml_move(analysis, move);
  return (MlValue){0};
}

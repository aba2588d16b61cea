// What a function may change and what its result may alias, as its callers see it.
#include "ml/analysis.h"

// Where the region of `x.f.g` is stored.
static MlRegion **slot_of(MlAnalysis *analysis, const MlNode *term) {
  if (term->kind == ML_VARIABLE) return &term->symbol->region;
  bool is_field = term->kind == ML_CALL && term->symbol->kind == ML_SYMBOL_FIELD;
  MlRegion *record = is_field ? *slot_of(analysis, term->items.items[0]) : NULL;
  if (!ml_region_is_record(record))
    ml_refuse(analysis, term, "expected a mutable variable, or a field of one");
  return &record->parts.items[term->symbol->index];
}

static bool is_parameter(const MlNode *function, const MlNode *term) {
  while (term->kind == ML_CALL && term->items.count) term = term->items.items[0];
  return ml_symbols_have(&function->symbol->parameters, term->symbol) ||
         (term->symbol && term->symbol->flags & ML_IS_GLOBAL);
}

// The result of a function with a body gets its aliases from that.
static void apply_alias(MlAnalysis *analysis, const MlNode *function, const MlNode *clause) {
  bool keeps_right = is_parameter(function, clause->b) && !is_parameter(function, clause->a);
  const MlNode *kept = keeps_right ? clause->b : clause->a,
               *changed = keeps_right ? clause->a : clause->b;
  if (function->b && !is_parameter(function, changed)) return;
  clause->symbol->region = function->symbol->region;
  if (clause->c)
    ml_analyse_pattern(analysis, clause->c, (MlValue){.region = function->symbol->region});
  MlRegion *region = *slot_of(analysis, kept);
  if (!region || (changed->kind == ML_VARIABLE && changed->symbol != clause->symbol &&
                  !ml_symbols_have(&function->symbol->parameters, changed->symbol)))
    ml_refuse(analysis, clause,
              "an alias must join mutable parameters, the result, or their fields");
  *slot_of(analysis, changed) = region;
  function->symbol->region = clause->symbol->region;
}

static void add_declared(MlAnalysis *analysis, MlWrites *writes, const MlNode *term) {
  MlRegion *region = *slot_of(analysis, term);
  if (term->kind == ML_CALL && term->symbol->flags & ML_IS_MUTABLE) {
    vec_push(analysis->arena, writes,
             (MlWrite){*slot_of(analysis, term->items.items[0]), term->symbol->index,
                       .position = term->position});
    return;
  }
  if (!ml_region_is_record(region)) ml_refuse(analysis, term, "this is not mutable");
  MlSymbols fields = ml_fields_of(region->sort);
  vec_each (field, &fields)
    if ((*field)->flags & ML_IS_MUTABLE)
      vec_push(analysis->arena, writes,
               (MlWrite){region, (*field)->index, .position = term->position});
  vec_push(analysis->arena, writes, (MlWrite){region, -1, .position = term->position});
}

static MlWrites declared_writes(MlAnalysis *analysis, const MlNode *function) {
  MlWrites writes = {0};
  vec_each (clause, &function->clauses)
    vec_each (item, &(*clause)->items)
      if ((*clause)->kind == ML_WRITES) add_declared(analysis, &writes, *item);
  return writes;
}

// With `hides`, fields that a clone's interface does not show may change with the rest of a record.
static bool allows(MlWrite declared, MlWrite write, bool hides) {
  if (declared.region == write.region && (declared.field == write.field || write.field < 0))
    return true;
  if (ml_region_reaches(ml_region_part(declared.region, declared.field), write.region)) return true;
  MlSymbols fields = ml_fields_of(declared.region->sort);
  for (int i = 0; hides && i < fields.count; i++)
    if (!(fields.items[i]->flags & ML_IS_REFINEMENT) &&
        ((declared.region == write.region && write.field == i) ||
         ml_region_reaches(declared.region->parts.items[i], write.region)))
      return true;
  return false;
}

static void assume_effect(MlAnalysis *analysis, const MlNode *function) {
  MlMove move = {.covers = declared_writes(analysis, function), .position = function->position};
  vec_each (write, &move.covers) {
    ml_write(analysis, *write);
    ml_regions_gather(analysis, ml_region_part(write->region, write->field), &move.regions);
  }
  vec_each (region, &move.regions) (*region)->is_replaced = true;
  ml_move(analysis, move);
  vec_each (clause, &function->clauses)
    if ((*clause)->kind == ML_RAISES) ml_raise(analysis, (*clause)->c->symbol, false);
  MlRegions given = {0};
  vec_each (parameter, &function->symbol->parameters)
    if (!(*parameter)->mask) ml_regions_gather(analysis, (*parameter)->region, &given);
  vec_each (region, &given)
    if ((*region)->is_generic) ml_freeze(analysis, *region, function->position);
}

static void analyse_clauses(MlAnalysis *analysis, const MlNode *function, bool is_after) {
  vec_each (clause, &function->clauses)
    if (is_after == ((*clause)->kind == ML_ENSURES || (*clause)->kind == ML_RAISES))
      ml_analyse_term(analysis, *clause,
                      !is_after || (function->b && !analysis->is_inherited &&
                                    !(function->flags & ML_IS_REFINEMENT)));
}

static MlValue analyse_contents(MlAnalysis *analysis, MlNode *function) {
  MlValue value = {function->symbol->region, .mask = function->symbol->mask};
  analyse_clauses(analysis, function, false);
  if (function->b) value = ml_analyse_expression(analysis, function->b);
  else assume_effect(analysis, function);
  if (function->flags & ML_IS_RECURSIVE ||
      (function->flags & ML_IS_REFINEMENT && !ml_clause(function, ML_ALIAS)))
    value = ml_join(analysis, (MlValues){&value, 1, 1}, function->position, true);
  analyse_clauses(analysis, function, true);
  return value;
}

static void prepare(MlAnalysis *analysis, MlNode *function) {
  MlSymbol *symbol = function->symbol;
  vec_each (parameter, &symbol->parameters)
    (*parameter)->region = ml_region_new(analysis, (*parameter)->sort, true);
  symbol->region = ml_region_new(analysis, symbol->sort, false);
  vec_each (clause, &function->clauses)
    if ((*clause)->kind == ML_ALIAS) apply_alias(analysis, function, *clause);
  function->effect = arena_one(analysis->arena, MlEffect);
}

MlValue ml_analyse_block(MlAnalysis *analysis, MlNode *node) {
  prepare(analysis, node);
  MlEffect *outer = ml_effect_begin(analysis);
  MlValue value = analyse_contents(analysis, node);
  node->effect = ml_effect_end(analysis, outer, true);
  return value;
}

static bool covers_move(const MlMove *a, const MlMove *b) {
  vec_each (region, &b->regions)
    if (!ml_regions_count(&a->regions, *region)) return false;
  vec_each (cover, &a->covers) {
    bool is_shared = false;
    vec_each (other, &b->covers)
      is_shared |= other->region == cover->region && other->field == cover->field;
    if (!is_shared) return false;
  }
  return true;
}

// Keeps of the effect what concerns the regions that callers know.
static void restrict_effect(MlAnalysis *analysis, MlEffect *effect, const MlRegions *known,
                            int first_move) {
  for (int i = effect->writes.count - 1; i >= 0; i--)
    if (!ml_regions_count(known, effect->writes.items[i].region)) vec_remove(&effect->writes, i);
  for (int i = first_move; i < analysis->moves.count; i++) {
    const MlMove *move = &analysis->moves.items[i];
    MlMove kept = {0};
    vec_each (region, &move->regions)
      if (ml_regions_count(known, *region) && ml_region_is_mutable(*region))
        vec_push(analysis->arena, &kept.regions, *region);
    vec_each (cover, &move->covers)
      if (ml_regions_count(known, cover->region)) vec_push(analysis->arena, &kept.covers, *cover);
    bool is_new = kept.regions.count > 0;
    vec_each (other, &effect->moves) is_new &= !covers_move(other, &kept);
    if (is_new) vec_push(analysis->arena, &effect->moves, kept);
  }
  analysis->moves.count = first_move;
}

static void check_declared(MlAnalysis *analysis, const MlNode *function) {
  bool is_refinement = function->flags & ML_IS_REFINEMENT;
  if (!function->b || analysis->is_inherited) return;
  if (!is_refinement && !ml_clause(function, ML_WRITES) && !ml_clause(function, ML_READS)) return;
  MlWrites declared = declared_writes(analysis, function);
  vec_each (write, &function->effect->writes) {
    bool is_allowed = false;
    vec_each (allowed, &declared) is_allowed |= allows(*allowed, *write, is_refinement);
    if (!is_allowed)
      ml_refuse(analysis, write, "this changes something that the 'writes' clause does not list");
  }
  vec_each (move, &function->effect->moves)
    vec_each (region, &move->regions) {
      bool is_allowed = !is_refinement;
      MlWrite whole = {*region, .field = (*region)->parts.count};
      vec_each (allowed, &declared) is_allowed |= allows(*allowed, whole, true);
      if (!is_allowed)
        ml_refuse(analysis, function,
                  "what replaces '%s' keeps or returns mutable data that it is given",
                  function->name);
    }
}

static void check_raises(MlAnalysis *analysis, const MlNode *function) {
  vec_each (exception, &function->effect->raises) {
    if (function->flags & ML_IS_SHORTHAND || ml_lists_exception(function, *exception)) continue;
    if (function->flags & ML_IS_REFINEMENT)
      ml_refuse(analysis, function, "what replaces '%s' may raise '%s'", function->name,
                (*exception)->name);
    ml_refuse(analysis, function, "'%s' may raise '%s', so it needs 'raises { %s }'",
              function->name, (*exception)->name, (*exception)->name);
  }
}

static void check_pure(MlAnalysis *analysis, const MlNode *function, bool may_read) {
  const MlEffect *effect = function->effect;
  if (effect->writes.count || effect->raises.count || effect->is_partial ||
      function->symbol->flags & ML_IS_DIVERGENT)
    ml_refuse(analysis, function,
              "this function has effects, so the logic cannot have it, nor can it be a value");
  vec_each (variable, &effect->uses) {
    MlRegions all = {0};
    ml_regions_gather(analysis, (*variable)->region, &all);
    vec_each (region, &all)
      if (!may_read && ml_region_is_mutable(*region))
        ml_refuse(analysis, function,
                  "this function depends on the mutable '%s', so it is not a pure value",
                  (*variable)->name);
  }
}

static void check_function(MlAnalysis *analysis, const MlNode *function) {
  const MlSymbol *symbol = function->symbol;
  check_declared(analysis, function);
  if (symbol->flags & (ML_IS_LOGICAL | ML_IS_LEMMA))
    check_pure(analysis, function, symbol->flags & ML_IS_LEMMA);
  check_raises(analysis, function);
  if (!symbol->parameters.count && !(symbol->flags & ML_IS_GHOST) &&
      ml_region_is_object(symbol->region))
    ml_refuse(analysis, function, "'%s' is mutable, so it cannot be a constant", function->name);
  if (symbol->flags & ML_IS_GHOST && symbol->flags & (ML_IS_PARTIAL | ML_IS_DIVERGENT))
    ml_refuse(analysis, function, "a ghost function must return");
  bool is_partial = symbol->flags & ML_IS_PARTIAL;
  if (function->flags & ML_IS_REFINEMENT ? function->effect->is_partial && !is_partial
                                         : is_partial && !function->effect->is_partial)
    ml_refuse(analysis, function, "'%s' and its body differ on being partial", function->name);
}

// Returns a measure that grows whenever callers would see more.
static int analyse_function(MlAnalysis *analysis, MlNode *function) {
  MlSymbol *symbol = function->symbol;
  bool was_ghost = analysis->in_ghost;
  int first_move = analysis->moves.count;
  analysis->in_ghost |= symbol->flags & ML_IS_GHOST;
  MlEffect *outer = ml_effect_begin(analysis);
  MlRegions known = {0};
  vec_each (parameter, &symbol->parameters) {
    ml_bind_variable(analysis, *parameter, (*parameter)->region, false);
    ml_regions_gather(analysis, (*parameter)->region, &known);
  }
  MlValue value = analyse_contents(analysis, function);
  MlEffect *effect = function->effect = ml_effect_end(analysis, outer, false);
  if (!value.is_absent) symbol->region = value.region;
  effect->is_partial |= !function->b && symbol->flags & ML_IS_PARTIAL;
  bool is_exempt = analysis->in_ghost || analysis->is_inherited || symbol->flags & ML_IS_REFINEMENT;
  if (!is_exempt && effect->ghost_raises.count)
    ml_refuse(analysis, function, "ghost code or data decides whether and how this raises '%s'",
              effect->ghost_raises.items[0]->name);
  if (!is_exempt && value.mask & ~symbol->mask && symbol->flags & ML_IS_GLOBAL &&
      value.mask == ML_ALL_GHOST)
    ml_refuse(analysis, function,
              "the result of '%s' depends on ghost data, so it must be declared ghost",
              symbol->name);
  if (!is_exempt) symbol->mask |= value.mask;
  analysis->in_ghost = was_ghost;
  vec_each (variable, &effect->uses) ml_regions_gather(analysis, (*variable)->region, &known);
  restrict_effect(analysis, effect, &known, first_move);
  int measure = effect->writes.count + effect->moves.count + effect->uses.count +
                effect->raises.count + effect->is_partial + __builtin_popcountll(symbol->mask);
  vec_each (region, &known) measure += ((*region)->frozen.line != 0) + (*region)->is_replaced;
  MlRegions result = {0};
  ml_regions_gather(analysis, symbol->region, &result);
  vec_each (region, &result) measure += (*region)->frozen.line != 0;
  return measure - result.count;
}

void ml_analyse_lambda(MlAnalysis *analysis, MlNode *node) {
  prepare(analysis, node);
  analyse_function(analysis, node);
  check_pure(analysis, node, false);
  vec_each (variable, &node->effect->uses) ml_freeze(analysis, (*variable)->region, node->position);
  if (ml_clause(node, ML_REQUIRES))
    ml_refuse(analysis, node, "a function that is a value cannot have a precondition");
}

void ml_analyse_definitions(MlAnalysis *analysis, MlNode *group) {
  enum { MOST_ROUNDS = 100, DEEPEST_RECURSION = 8 };
  bool is_recursive = group->flags & ML_IS_RECURSIVE;
  // Each level multiplies the rounds.
  if ((analysis->recursions += is_recursive) > DEEPEST_RECURSION)
    ml_refuse(analysis, group, "recursive functions are nested more than %d deep",
              DEEPEST_RECURSION);
  vec_each (function, &group->items) prepare(analysis, *function);
  for (int round = 0, last = 0;; round++) {
    int measure = 0;
    vec_each (function, &group->items) measure += analyse_function(analysis, *function);
    if (!is_recursive || (round && measure == last)) break;
    if (round == MOST_ROUNDS)
      ml_refuse(analysis, group, "the effects of this recursion do not settle");
    last = measure;
  }
  analysis->recursions -= is_recursive;
  bool is_structural = is_recursive && ml_recursion_is_structural(analysis->arena, group->items);
  vec_each (function, &group->items) {
    if (is_structural) (*function)->symbol->flags |= ML_IS_STRUCTURAL;
    if (analysis->in_ghost) (*function)->symbol->flags |= ML_IS_GHOST;
    check_function(analysis, *function);
  }
}

#include "extract/erase.h"

// Marks a node that may write, jump or not return.
enum { ACTS = 1 << 30 };

static bool acts(const MlNode *node) { return node && node->flags & ACTS; }

static MlNode *like(Extraction *extraction, MlKind kind, const MlNode *model, MlMask mask) {
  MlNode *node = ml_node(extraction->arena, kind, model->position, NULL, NULL);
  node->sort = model->sort, node->mask = mask;
  return node;
}

static MlNode *unit(Extraction *extraction, const MlNode *at) {
  return like(extraction, ML_TUPLE, at, ML_ALL_GHOST);
}

static MlNode *finish(MlNode *node) {
  for (int i = 0; i < ml_child_count(node); i++)
    if (acts(ml_child(node, i))) node->flags |= ACTS;
  return node;
}

static bool is_inert(const MlNode *node) {
  return !node || node->kind == ML_VARIABLE || erased_is_unit(node) ||
         (node->kind >= ML_INTEGER && node->kind <= ML_FALSE);
}

static MlNode *let(Extraction *extraction, MlNode *pattern, MlNode *value, MlNode *body) {
  MlNode *node = like(extraction, ML_MATCH, body, body->mask);
  node->a = value;
  vec_push(extraction->arena, &node->items,
           finish(ml_node(extraction->arena, ML_CASE, value->position, pattern, body)));
  return finish(node);
}

// The steps have no value, but for the last.
static MlNode *sequence(Extraction *extraction, MlNodes steps, MlNode *last) {
  MlNode *node = like(extraction, ML_SEQUENCE, last, last->mask);
  vec_each (step, &steps)
    if (acts(*step)) vec_push(extraction->arena, &node->items, *step);
  if (!node->items.count) return last;
  if (!erased_is_unit(last)) vec_push(extraction->arena, &node->items, last);
  return node->items.count == 1 ? node->items.items[0] : finish(node);
}

static MlNode *then(Extraction *extraction, MlNode *step, MlNode *last) {
  return sequence(extraction, (MlNodes){&step, 1, 1}, last);
}

// A new variable for the node's value. Its binder is stored in `binder`.
static MlNode *temporary(Extraction *extraction, const MlNode *model, MlNode **binder) {
  MlNode *use = like(extraction, ML_VARIABLE, model, model->mask);
  *binder = like(extraction, ML_BINDER, model, model->mask);
  use->symbol = (*binder)->symbol = arena_one(extraction->arena, MlSymbol);
  *use->symbol = (MlSymbol){ML_SYMBOL_VARIABLE, .position = model->position, .sort = model->sort};
  return use;
}

static MlNode *tuple(Extraction *extraction, const MlNode *model, MlMask mask, MlNodes parts) {
  MlNode *node = like(extraction, ML_TUPLE, model, mask);
  vec_each (part, &parts)
    if (*part) vec_push(extraction->arena, &node->items, *part);
  return node->items.count == 1 ? node->items.items[0] : finish(node);
}

// Operands run from right to left. Where that matters, they are computed beforehand.
typedef struct {
  MlNodes values;         // NULL for one whose value is not needed
  MlNodes binders, steps; // the last runs first; a step without a binder has no value
} Operands;

// `hidden` tells for each operand whether its value is not needed.
static Operands erase_operands(Extraction *extraction, MlNodes nodes, const bool *hidden,
                               bool binds_all) {
  Operands operands = {0};
  bool later_acts = false, later_computes = false;
  for (int i = 0; i < nodes.count; i++) {
    MlNode *step = erase_expression(extraction, nodes.items[i], hidden[i] ? ML_ALL_GHOST : 0);
    MlNode *value = hidden[i] ? NULL : step, *binder = NULL;
    bool is_void = step->mask == ML_ALL_GHOST;
    bool is_early =
        is_void ? acts(step)
                : !is_inert(step) && (binds_all || later_acts || (acts(step) && later_computes));
    later_acts |= acts(step);
    later_computes |= !is_inert(step);
    if (value && is_void) value = unit(extraction, step);
    else if (value && is_early) value = temporary(extraction, step, &binder);
    if (is_early) {
      vec_push(extraction->arena, &operands.binders, binder);
      vec_push(extraction->arena, &operands.steps, step);
    }
    vec_push(extraction->arena, &operands.values, value);
  }
  return operands;
}

static MlNode *after_operands(Extraction *extraction, const Operands *operands, MlNode *node) {
  for (int i = 0; i < operands->steps.count; i++) {
    MlNode *binder = operands->binders.items[i], *step = operands->steps.items[i];
    node = binder ? let(extraction, binder, step, node) : then(extraction, step, node);
  }
  return node;
}

// The value of a call or raise has the parts that its symbol says. This drops more of them.
static MlNode *narrow(Extraction *extraction, MlNode *node, MlMask mask) {
  if (node->mask == mask) return node;
  if (mask == ML_ALL_GHOST)
    return let(extraction, like(extraction, ML_BINDER, node, node->mask), node,
               unit(extraction, node));
  MlNodes binders = {0}, uses = {0};
  FoSorts sorts = fo_sort_head(node->sort)->arguments;
  for (int i = 0; i < sorts.count; i++) {
    if (mask_hides(node->mask, i)) continue;
    MlNode *binder,
        *use = temporary(extraction, &(MlNode){.position = node->position, .sort = sorts.items[i]},
                         &binder);
    if (mask_hides(mask, i)) binder->symbol = NULL;
    else vec_push(extraction->arena, &uses, use);
    vec_push(extraction->arena, &binders, binder);
  }
  return let(extraction, tuple(extraction, node, node->mask, binders), node,
             tuple(extraction, node, mask, uses));
}

static MlMask normal_mask(FoSort *sort, MlMask mask) {
  return extraction_is_void(sort, mask) ? ML_ALL_GHOST : mask;
}

// A `val` of the file may print, or do anything else that its contract leaves out.
static bool routine_acts(const MlSymbol *routine) {
  const MlEffect *effect = routine->definition->effect;
  return effect->writes.count || effect->raises.count || effect->is_partial ||
         routine->flags & ML_IS_DIVERGENT ||
         !(routine->flags & ML_IS_LOGICAL || routine->module->library);
}

static bool is_ghost_call(const MlNode *node) {
  const MlSymbol *callee = node->symbol;
  bool is_ghost = callee->kind == ML_SYMBOL_LOGIC || callee->flags & ML_IS_GHOST;
  for (int i = 0; i < node->items.count; i++)
    is_ghost |= node->items.items[i]->mask && !symbol_is_ghost(callee->parameters.items[i]);
  return is_ghost;
}

static MlNode *erase_call(Extraction *extraction, const MlNode *node, MlMask mask) {
  MlSymbol *callee = node->symbol;
  bool is_routine = callee->kind == ML_SYMBOL_ROUTINE;
  bool is_tuple = callee->kind == ML_SYMBOL_CONSTRUCTOR && extraction_is_tuple(node->sort);
  bool is_active =
      is_routine && !(node->flags & ML_IS_LOGICAL) && !is_ghost_call(node) && routine_acts(callee);
  bool is_dropped = mask == ML_ALL_GHOST && !is_active;
  bool *hidden = arena_array(extraction->arena, bool, node->items.count + 1);
  for (int i = 0; i < node->items.count; i++)
    hidden[i] = is_dropped ||
                (is_tuple ? mask_hides(mask, i) : symbol_is_ghost(callee->parameters.items[i]));
  Operands operands = erase_operands(extraction, node->items, hidden, false);
  if (is_dropped) return after_operands(extraction, &operands, unit(extraction, node));
  if (is_tuple)
    return after_operands(extraction, &operands, tuple(extraction, node, mask, operands.values));
  MlNode *call =
      like(extraction, ML_CALL, node, normal_mask(node->sort, is_routine ? callee->mask : 0));
  call->symbol = callee, call->instance = node->instance, call->effect = node->effect;
  call->items = operands.values, call->flags = is_active ? ACTS : 0;
  return after_operands(extraction, &operands, narrow(extraction, finish(call), mask));
}

static MlNode *erase_apply(Extraction *extraction, const MlNode *node, MlMask mask) {
  bool is_dropped = mask == ML_ALL_GHOST;
  Operands operands = erase_operands(extraction, (MlNodes){(MlNode *[]){node->a, node->b}, 2, 2},
                                     (bool[]){is_dropped, is_dropped}, false);
  if (is_dropped) return after_operands(extraction, &operands, unit(extraction, node));
  MlNode *apply = like(extraction, ML_APPLY, node, 0);
  apply->a = operands.values.items[0], apply->b = operands.values.items[1];
  return after_operands(extraction, &operands, narrow(extraction, finish(apply), mask));
}

static MlNode *erase_assignment(Extraction *extraction, const MlNode *node) {
  int count = node->items.count, kept = 0;
  bool *hidden = arena_array(extraction->arena, bool, 2 * count);
  MlNodes nodes = {0}, writes = {0};
  for (int i = 0; i < count; i++) {
    const MlNode *field = node->items.items[i];
    hidden[i] = hidden[count + i] = field->items.items[0]->mask || node->clauses.items[i]->mask ||
                                    symbol_is_ghost(field->symbol);
    kept += !hidden[i];
    vec_push(extraction->arena, &nodes, field->items.items[0]);
  }
  vec_each (value, &node->clauses) vec_push(extraction->arena, &nodes, *value);
  Operands operands = erase_operands(extraction, nodes, hidden, kept > 1);
  for (int i = 0; i < count; i++) {
    if (hidden[i]) continue;
    MlNode *write = like(extraction, ML_ASSIGN, node, ML_ALL_GHOST);
    write->a = operands.values.items[i], write->b = operands.values.items[count + i];
    write->symbol = node->items.items[i]->symbol, write->flags = ACTS;
    vec_push(extraction->arena, &writes, write);
  }
  return after_operands(extraction, &operands,
                        sequence(extraction, writes, unit(extraction, node)));
}

static MlNode *erase_pattern(Extraction *extraction, const MlNode *pattern, MlMask mask) {
  mask = normal_mask(pattern->sort, mask);
  MlNode *node = like(extraction, ML_BINDER, pattern, mask);
  if (mask == ML_ALL_GHOST || (pattern->flags & ML_IS_GHOST && !pattern->b)) return node;
  if (pattern->kind == ML_BINDER) {
    if (pattern->b) node->b = erase_pattern(extraction, pattern->b, mask);
    if (pattern->name && !symbol_is_ghost(pattern->symbol)) node->symbol = pattern->symbol;
    return node->symbol || !node->b ? node : node->b;
  }
  node->kind = pattern->kind;
  if (pattern->kind == ML_EITHER) {
    node->a = erase_pattern(extraction, pattern->a, mask);
    node->b = erase_pattern(extraction, pattern->b, mask);
    return node;
  }
  node->symbol = pattern->symbol;
  for (int i = 0; i < pattern->items.count; i++) {
    bool is_hidden = mask_hides(mask, i % 64) || symbol_is_ghost(node->symbol->parameters.items[i]);
    vec_push(extraction->arena, &node->items,
             is_hidden ? NULL : erase_pattern(extraction, pattern->items.items[i], 0));
  }
  if (pattern->sort && fo_sort_equal(pattern->sort, extraction->program->logic->boolean))
    node->kind = node->symbol->index ? ML_TRUE : ML_FALSE;
  return extraction_is_tuple(pattern->sort) ? tuple(extraction, pattern, mask, node->items) : node;
}

static MlNode *erase_case(Extraction *extraction, const MlNode *item, MlMask matched, MlMask mask) {
  MlNode *node = ml_node(extraction->arena, ML_CASE, item->position,
                         erase_pattern(extraction, item->a, matched),
                         erase_expression(extraction, item->b, mask));
  node->symbol = item->symbol;
  return finish(node);
}

static MlNode *erase_match(Extraction *extraction, const MlNode *source, MlMask mask) {
  MlNode *node = like(extraction, ML_MATCH, source, mask);
  MlMask matched = source->items.count ? normal_mask(source->a->sort, source->a->mask) : mask;
  vec_each (item, &source->items) {
    if ((*item)->b->is_ghost_code) matched = ML_ALL_GHOST;
    vec_push(extraction->arena, &node->items, erase_case(extraction, *item, matched, mask));
    if (erased_is_wildcard(node->items.items[0]->a)) {
      matched = node->items.items[0]->a->mask = ML_ALL_GHOST;
      break;
    }
  }
  node->a = erase_expression(extraction, source->a, matched);
  for (int i = 0; acts(node->a) && i < source->clauses.count; i++) {
    const MlNode *handler = source->clauses.items[i];
    vec_push(extraction->arena, &node->clauses,
             erase_case(extraction, handler, handler->symbol->mask, mask));
  }
  if (node->clauses.count) return finish(node);
  if (!node->items.count) return node->a;
  return matched == ML_ALL_GHOST ? then(extraction, node->a, node->items.items[0]->b)
                                 : finish(node);
}

static MlNode *erase_choice(Extraction *extraction, const MlNode *source, MlMask mask) {
  if (source->a->mask) return erase_expression(extraction, source->a, ML_ALL_GHOST);
  MlNode *node = like(extraction, source->kind, source, mask);
  node->a = erase_expression(extraction, source->a, 0);
  if (source->b) node->b = erase_expression(extraction, source->b, mask);
  if (source->c) node->c = erase_expression(extraction, source->c, mask);
  if (mask == ML_ALL_GHOST && source->kind != ML_IF) {
    MlNode *second = node->b ? node->b : unit(extraction, node);
    node->b = source->kind == ML_OR ? unit(extraction, node) : second;
    node->c = source->kind == ML_OR ? second : unit(extraction, node);
    node->kind = ML_IF;
  }
  return finish(node);
}

static MlNode *erase_loop(Extraction *extraction, const MlNode *source) {
  MlNode *node = like(extraction, source->kind, source, ML_ALL_GHOST);
  bool is_ghost = source->flags & ML_IS_GHOST;
  node->flags = ACTS | (source->flags & ML_IS_DOWNWARD), node->effect = source->effect;
  node->b = erase_expression(extraction, source->b, ML_ALL_GHOST);
  if (source->kind == ML_WHILE) {
    node->a = erase_expression(extraction, source->a, is_ghost ? ML_ALL_GHOST : 0);
    if (is_ghost && acts(node->a))
      extraction_refuse(extraction, source->a->position,
                        "this condition has effects, and ghost data decides how often it runs");
    return is_ghost ? unit(extraction, node) : node;
  }
  Operands bounds = erase_operands(extraction, (MlNodes){(MlNode *[]){source->a, source->c}, 2, 2},
                                   (bool[]){is_ghost, is_ghost}, true);
  node->a = bounds.values.items[0], node->c = bounds.values.items[1];
  node->symbol = source->items.items[0]->symbol;
  return after_operands(extraction, &bounds, is_ghost ? unit(extraction, node) : node);
}

MlNode *erase_function(Extraction *extraction, const MlNode *node) {
  MlNode *function = like(extraction, ML_FUNCTION, node, 0);
  function->symbol = node->symbol, function->effect = node->effect;
  if (node->b) function->b = erase_expression(extraction, node->b, node->symbol->mask);
  return function;
}

static MlNode *erase_definitions(Extraction *extraction, const MlNode *source, MlMask mask) {
  MlNode *node = like(extraction, ML_DEFINE, source, mask);
  node->flags = source->flags & ML_IS_RECURSIVE;
  vec_each (function, &source->items) {
    if (symbol_is_ghost((*function)->symbol)) continue;
    if (!(*function)->b)
      extraction_refuse(extraction, (*function)->position, "the local '%s' has no body",
                        (*function)->name);
    vec_push(extraction->arena, &node->items, erase_function(extraction, *function));
  }
  node->a = erase_expression(extraction, source->a, mask);
  return node->items.count ? finish(node) : node->a;
}

// Raises, and the scopes of exceptions.
static MlNode *erase_jump(Extraction *extraction, const MlNode *source, MlMask mask) {
  MlNode *node = like(extraction, source->kind, source, mask);
  node->symbol = source->symbol;
  if (source->kind == ML_CATCH) node->symbol->mask = mask;
  if (source->kind == ML_RAISE) node->flags = ACTS;
  node->a = erase_expression(extraction, source->a, acts(node) ? node->symbol->mask : mask);
  return acts(node) || acts(node->a) ? finish(node) : node->a;
}

static MlNode *erase_sequence(Extraction *extraction, const MlNode *node, MlMask mask) {
  MlNodes steps = {0};
  for (int i = 0; i < node->items.count - 1; i++)
    vec_push(extraction->arena, &steps,
             erase_expression(extraction, node->items.items[i], ML_ALL_GHOST));
  return sequence(extraction, steps, erase_expression(extraction, *vec_last(&node->items), mask));
}

static MlNode *erase_kind(Extraction *extraction, const MlNode *node, MlMask mask) {
  switch (node->kind) {
  case ML_CALL: return erase_call(extraction, node, mask);
  case ML_APPLY:
  case ML_EQUAL: return erase_apply(extraction, node, mask);
  case ML_ASSIGN: return erase_assignment(extraction, node);
  case ML_MATCH: return erase_match(extraction, node, mask);
  case ML_NOT:
  case ML_AND:
  case ML_OR:
  case ML_IF: return erase_choice(extraction, node, mask);
  case ML_WHILE:
  case ML_FOR: return erase_loop(extraction, node);
  case ML_DEFINE: return erase_definitions(extraction, node, mask);
  case ML_RAISE:
  case ML_CATCH:
  case ML_EXCEPTION: return erase_jump(extraction, node, mask);
  case ML_SEQUENCE: return erase_sequence(extraction, node, mask);
  case ML_LABEL: return erase_expression(extraction, node->a, mask);
  case ML_BLOCK:
    if (node->b) return erase_expression(extraction, node->b, mask);
    bool is_seen = mask != ML_ALL_GHOST || node->effect->raises.count;
    vec_each (write, &node->effect->writes) is_seen |= write->region->is_visible;
    if (is_seen)
      extraction_refuse(extraction, node->position, "'any' or a local 'val' has no code to run");
    return unit(extraction, node);
  case ML_ABSURD: {
    MlNode *absurd = like(extraction, ML_ABSURD, node, mask);
    absurd->flags = ACTS;
    return absurd;
  }
  default: break;
  }
  if (mask == ML_ALL_GHOST) return unit(extraction, node);
  if (node->kind == ML_FUNCTION) return erase_function(extraction, node);
  MlNode *leaf = like(extraction, node->kind, node, 0);
  leaf->symbol = node->symbol, leaf->name = node->name;
  if (!is_inert(leaf))
    extraction_refuse(extraction, node->position, "this construct has no translation");
  return narrow(extraction, leaf, mask);
}

MlNode *erase_expression(Extraction *extraction, const MlNode *node, MlMask mask) {
  mask = normal_mask(node->sort, mask);
  // A clone may replace a `val function` through the logic, by a function that programs have too.
  bool is_replacement =
      node->kind == ML_CALL && node->flags & ML_IS_LOGICAL && !is_ghost_call(node);
  bool is_ghost = node->is_ghost_code || (node->mask & ~mask && !is_replacement);
  if (is_ghost && mask != ML_ALL_GHOST)
    extraction_refuse(extraction, node->position,
                      "its result depends on a value that only the logic or ghost code has");
  if (is_ghost) return unit(extraction, node);
  MlNode *erased = erase_kind(extraction, node, mask);
  return mask == ML_ALL_GHOST && !acts(erased) ? unit(extraction, node) : erased;
}

#include "front/c/effects.h"

enum { DEEPEST_CALL = 100 };

// What is known of a function with a body.
struct Summary {
  Node *body;
  Effects effects;
  bool allocates; // its result is null or a new block
  int pass;       // the last that walked it
};

typedef struct {
  Linker *linker;
  int first_pass; // of this question: what earlier ones found is complete
  int depth;      // of calls
  bool has_grown, has_met_again;
} Walk;

static const Places EVERYWHERE = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static void add_places(Places *places, Places more) {
  for (size_t i = 0; i < G_N_ELEMENTS(more.bits); i++) places->bits[i] |= more.bits[i];
}

static bool places_meet(Places a, Places b) {
  for (size_t i = 0; i < G_N_ELEMENTS(a.bits); i++)
    if (a.bits[i] & b.bits[i]) return true;
  return false;
}

static void add_effects(Effects *effects, const Effects *more) {
  add_places(&effects->read, more->read);
  add_places(&effects->written, more->written);
  effects->may_fault |= more->may_fault;
  effects->may_end |= more->may_end;
}

static bool effects_equal(const Effects *a, const Effects *b) {
  return !memcmp(&a->read, &b->read, sizeof a->read) &&
         !memcmp(&a->written, &b->written, sizeof a->written) && a->may_fault == b->may_fault &&
         a->may_end == b->may_end;
}

bool effects_conflict(const Effects *first, const Effects *second) {
  return places_meet(first->written, second->read) || places_meet(first->read, second->written) ||
         places_meet(first->written, second->written) || (first->may_end && second->may_fault);
}

static Symbol *callee_of(const Node *call) {
  const Node *target = call->parts[0];
  Symbol *symbol = target->kind == NODE_ADDRESS ? target->parts[0]->symbol : NULL;
  return symbol && symbol->function ? symbol : NULL;
}

static const Node *skip_moves(const Node *pointer) {
  while (pointer->kind == NODE_CONVERT || pointer->kind == NODE_OFFSET) pointer = pointer->parts[0];
  return pointer;
}

static Summary *summary_of(Walk *walk, Symbol *symbol);

// Whether the value is a constant, or a block that no other operand can know of yet.
static bool is_new(Walk *walk, const Node *value) {
  value = skip_moves(value);
  const Node *part = value->parts[0];
  switch (value->kind) {
  case NODE_CONSTANT: return true;
  case NODE_BLOCK: return value->list.count && is_new(walk, *vec_last(&value->list));
  case NODE_ASSIGN: return is_new(walk, value->parts[1]);
  case NODE_LOAD:
    return part->kind == NODE_VARIABLE && !part->variable->is_in_memory &&
           !part->variable->is_shared;
  case NODE_CALL: {
    Symbol *callee = callee_of(value);
    const Summary *summary = callee ? summary_of(walk, callee) : NULL;
    return summary ? summary->allocates : callee && callee->function->intrinsic == INTRINSIC_MALLOC;
  }
  default: return false;
  }
}

// Marks the variables that may hold what is not new, and returns whether there were further ones.
static bool mark_shared(Walk *walk, Summary *summary, const Node *node) {
  if (!node) return false;
  bool has_marked = false;
  Variable *variable = NULL;
  const Node *value = NULL;
  if (node->kind == NODE_ASSIGN && node->parts[0]->kind == NODE_VARIABLE)
    variable = node->parts[0]->variable, value = node->parts[1];
  if (node->kind == NODE_DECLARE && node->list.count)
    variable = node->variable, value = node->list.items[0]->parts[0];
  if (variable && !variable->is_shared &&
      !(type_is(variable->type, SCALAR_POINTER) && is_new(walk, value)))
    variable->is_shared = has_marked = true;
  if (node->kind == NODE_RETURN && node->parts[0] && !is_new(walk, node->parts[0]))
    summary->allocates = false;
  for (int i = 0; i < 3; i++) has_marked |= mark_shared(walk, summary, node->parts[i]);
  vec_each (item, &node->list) has_marked |= mark_shared(walk, summary, *item);
  return has_marked;
}

// NULL if the function has no body here, or is too many calls away.
static Summary *summary_of(Walk *walk, Symbol *symbol) {
  if (symbol->summary || !link_has_definition(symbol) || symbol->function->intrinsic ||
      walk->depth >= DEEPEST_CALL)
    return symbol->summary;
  Summary *summary = symbol->summary = arena_one(walk->linker->arena, Summary);
  Tree tree = tree_for_effects(walk->linker, symbol);
  vec_each (parameter, &tree.parameters) (*parameter)->is_shared = true;
  Summary found = {tree.body, .allocates = true};
  walk->depth++;
  while (mark_shared(walk, &found, tree.body)) continue;
  walk->depth--;
  *summary = found;
  return summary;
}

// Whether the place belongs to the callee that is being walked.
static bool is_private(Walk *walk, const Node *place) {
  if (place->kind == NODE_MEMBER) return is_private(walk, place->parts[0]);
  if (place->kind != NODE_DEREFERENCE) return place->kind != NODE_OBJECT;
  const Node *pointer = skip_moves(place->parts[0]);
  if (pointer->kind == NODE_ADDRESS) return is_private(walk, pointer->parts[0]);
  return pointer->kind != NODE_CONSTANT && is_new(walk, pointer);
}

// The array that the place is an element of, or else the place.
static const Node *whole_array(const Node *place) {
  while (place->kind == NODE_DEREFERENCE && place->parts[0]->kind == NODE_OFFSET &&
         place->parts[0]->parts[0]->kind == NODE_ADDRESS &&
         type_target(place->parts[0]->parts[0]->parts[0]->type) == place->type &&
         place->parts[0]->parts[0]->parts[0]->type->layout.kind == LAYOUT_ARRAY)
    place = place->parts[0]->parts[0]->parts[0];
  return place;
}

static bool is_in_union(const Node *place) {
  for (; (place = whole_array(place))->kind == NODE_MEMBER; place = place->parts[0])
    if (place->parts[0]->type->layout.kind == LAYOUT_UNION) return true;
  return false;
}

// C's aliasing rules let only characters and aggregates stand for scalars of another kind.
static Places places_of(Walk *walk, const Node *place) {
  Places places = {0};
  if ((place->kind == NODE_VARIABLE && !place->variable->is_in_memory) ||
      (walk->depth && is_private(walk, place)))
    return places;
  const Type *type = place->type;
  const Node *named = whole_array(place);
  uint64_t bits = UINT64_MAX;
  if (named->kind == NODE_MEMBER && !is_in_union(named))
    bits = UINT64_C(1) << named->offset / 4 % 32;
  else if ((named->kind == NODE_VARIABLE || named->kind == NODE_OBJECT) && named->text)
    bits = UINT64_C(1) << (32 + g_str_hash(named->text) % 32);
  if (!type_is_scalar(type) || is_in_union(named) || (bits == UINT64_MAX && type->layout.size == 1))
    return EVERYWHERE;
  int size = type->layout.scalar.bits;
  places.bits[type_is(type, SCALAR_POINTER) ? 3 : (size >= 32) + (size > 32)] = bits;
  return places;
}

static void walk_node(Walk *walk, const Node *node, Effects *effects);

static void walk_intrinsic(const Symbol *callee, Effects *effects) {
  Intrinsic intrinsic = callee->function->intrinsic;
  if (intrinsic == INTRINSIC_FREE) effects->written = EVERYWHERE;
  effects->may_fault |= intrinsic == INTRINSIC_FREE || intrinsic == INTRINSIC_FAIL;
  effects->may_end |= intrinsic == INTRINSIC_HALT || intrinsic == INTRINSIC_LEAVE ||
                      (intrinsic == INTRINSIC_ASSUME && !callee->unit->is_library);
}

static void walk_call(Walk *walk, const Node *call, Effects *effects) {
  Symbol *callee = callee_of(call);
  if (callee && callee->function->intrinsic) {
    bool frees_its_own = callee->function->intrinsic == INTRINSIC_FREE && walk->depth &&
                         call->list.count && is_new(walk, call->list.items[0]);
    if (!frees_its_own) walk_intrinsic(callee, effects);
    return;
  }
  Summary *summary = callee && walk->depth < DEEPEST_CALL ? summary_of(walk, callee) : NULL;
  int pass = walk->linker->effect_passes;
  walk->has_met_again |= summary && summary->pass == pass;
  if (summary && summary->pass != pass && (!summary->pass || summary->pass >= walk->first_pass)) {
    Effects found = summary->effects;
    summary->pass = pass;
    walk->depth++;
    walk_node(walk, summary->body, &found);
    walk->depth--;
    walk->has_grown |= !effects_equal(&found, &summary->effects);
    summary->effects = found;
  }
  add_effects(effects,
              summary ? &summary->effects : &(Effects){EVERYWHERE, EVERYWHERE, true, true});
}

static void walk_builtin(Walk *walk, const Node *node, Effects *effects) {
  if (node->builtin == BUILTIN_ALLOCATE || node->builtin == BUILTIN_STREAM) return;
  effects->may_fault = true;
  if (node->builtin == BUILTIN_ROOM) return;
  Node target = {NODE_DEREFERENCE,
                 .parts = {node->list.items[node->builtin == BUILTIN_OVERFLOW ? 2 : 0]}};
  if (!walk->depth || !is_private(walk, &target)) effects->written = EVERYWHERE;
  if (node->builtin <= BUILTIN_MOVE) effects->read = EVERYWHERE;
}

static bool tests_allocation(Walk *walk, const Node *condition) {
  if (condition->kind == NODE_NOT) return tests_allocation(walk, condition->parts[0]);
  if (condition->kind == NODE_COMPARE)
    return is_new(walk, condition->parts[0]) && is_new(walk, condition->parts[1]);
  return type_is(condition->type, SCALAR_POINTER) && is_new(walk, condition);
}

static void walk_node(Walk *walk, const Node *node, Effects *effects) {
  if (!node) return;
  bool might_end = effects->may_end;
  for (int i = 0; i < 3; i++) walk_node(walk, node->parts[i], effects);
  vec_each (item, &node->list) walk_node(walk, *item, effects);
  for (const Scope *scope = node->inner; scope; scope = scope == node->scope ? NULL : scope->parent)
    walk_node(walk, scope->cleanup, effects);
  NodeKind kind = node->kind;
  if (kind == NODE_LOAD || kind == NODE_UPDATE)
    add_places(&effects->read, places_of(walk, node->parts[0]));
  if (kind == NODE_ASSIGN || kind == NODE_UPDATE)
    add_places(&effects->written, places_of(walk, node->parts[0]));
  effects->may_fault |= kind == NODE_DEREFERENCE || kind == NODE_ARITHMETIC || kind == NODE_UPDATE;
  if (kind == NODE_CALL) walk_call(walk, node, effects);
  if (kind == NODE_BUILTIN) walk_builtin(walk, node, effects);
  // An allocation may just as well succeed, so what follows is reached all the same.
  if (kind == NODE_CHOICE && walk->depth && tests_allocation(walk, node->parts[0]))
    effects->may_end = might_end;
}

Effects effects_of(Linker *linker, const Node *expression) {
  Walk walk = {linker, .first_pass = linker->effect_passes + 1};
  Effects effects = {0};
  do {
    linker->effect_passes++;
    walk.has_grown = walk.has_met_again = false;
    walk_node(&walk, expression, &effects);
  } while (walk.has_grown && walk.has_met_again);
  return effects;
}

// Operands that C may evaluate in any order. Where that can matter, an execution chooses between
// the order of lowering and its reverse, which are the two that compilers use.
#include "front/c/effects.h"
#include "front/c/library.h"
#include "front/c/reader.h"

static void add_place_operands(Reader *reader, Nodes *operands, Node *place);

// The parts of an address stay where they are, for lowering to fold and to check.
static void add_pointer_operands(Reader *reader, Nodes *operands, Node *pointer) {
  if (pointer->kind == NODE_ADDRESS) {
    add_place_operands(reader, operands, pointer->parts[0]);
  } else if (pointer->kind == NODE_OFFSET) {
    add_pointer_operands(reader, operands, pointer->parts[0]);
    vec_push(reader->arena, operands, pointer->parts[1]);
  } else {
    vec_push(reader->arena, operands, pointer);
  }
}

static void add_place_operands(Reader *reader, Nodes *operands, Node *place) {
  if (place->kind == NODE_MEMBER) add_place_operands(reader, operands, place->parts[0]);
  if (place->kind == NODE_DEREFERENCE) add_pointer_operands(reader, operands, place->parts[0]);
}

Node *read_unordered(Reader *reader, Node *whole, const Nodes *operands) {
  if (!whole->has_effects || reader->is_static || reader->unit->is_library) return whole;
  Unordered site = {whole, *operands, {0}};
  vec_each (operand, operands) {
    // The scope is gone by the time that the variable is known to be needed.
    Variable *holder = NULL;
    if (type_is_aggregate(reader->types, (*operand)->type) && operands->count > 1) {
      holder = reader_add_variable(reader, reader->temporaries, NULL, (*operand)->type);
      holder->is_in_memory = false;
    }
    vec_push(reader->arena, &site.holders, holder);
  }
  vec_push(reader->arena, &reader->unordered, site);
  return whole;
}

Node *read_unordered_operator(Reader *reader, Node *node, Node *left, Node *right) {
  if (!node->has_effects || node == left) return node;
  Nodes operands = {0};
  if (node->kind == NODE_OFFSET) {
    add_pointer_operands(reader, &operands, node);
  } else if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) {
    vec_push(reader->arena, &operands, node->parts[1]);
    add_place_operands(reader, &operands, left);
  } else {
    vec_push(reader->arena, &operands, left);
    vec_push(reader->arena, &operands, right);
  }
  return read_unordered(reader, node, &operands);
}

// Unsequenced changes.

static bool are_one_variable(const Node *a, const Node *b) {
  return a->kind == b->kind &&
         (a->kind == NODE_VARIABLE ? a->variable == b->variable && a->variable->name
                                   : a->symbol && a->symbol == b->symbol);
}

static bool is_change(const Node *node) {
  return node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
}

static bool uses(const Node *node, const Node *variable) {
  if (!node) return false;
  if ((is_change(node) || node->kind == NODE_LOAD) && are_one_variable(node->parts[0], variable))
    return true;
  vec_each (item, &node->list)
    if (uses(*item, variable)) return true;
  return uses(node->parts[0], variable) || uses(node->parts[1], variable) ||
         uses(node->parts[2], variable);
}

// A variable that `node` changes and `other` uses, or NULL.
static const Node *find_clash(const Node *node, const Node *other) {
  if (!node || !node->has_effects) return NULL;
  const Node *found = NULL, *place = node->parts[0];
  if (is_change(node) && are_one_variable(place, place) && uses(other, place)) return place;
  for (int i = 0; i < 3 && !found; i++) found = find_clash(node->parts[i], other);
  for (int i = 0; i < node->list.count && !found; i++)
    found = find_clash(node->list.items[i], other);
  return found;
}

// Whether a change of the variable may still be under way when the value is there.
static bool is_changing(const Node *value, const Node *variable) {
  if (!value || !value->has_effects) return false;
  if (is_change(value) && are_one_variable(value->parts[0], variable)) return true;
  switch (value->kind) {
  case NODE_CALL: return false;
  case NODE_BLOCK:
    return !value->scope && value->list.count && is_changing(*vec_last(&value->list), variable);
  case NODE_AND:
  case NODE_OR:
  case NODE_CHOICE: break;
  default:
    if (is_changing(value->parts[0], variable)) return true;
  }
  return is_changing(value->parts[1], variable) || is_changing(value->parts[2], variable);
}

static const Node *find_unsequenced(const Unordered *site) {
  const Node *whole = site->whole, *place = whole->parts[0];
  if (whole->kind == NODE_ASSIGN && is_changing(whole->parts[1], place)) return place;
  const Node *found =
      whole->kind == NODE_UPDATE
          ? find_clash(whole->parts[1], &(Node){NODE_LOAD, .parts = {whole->parts[0]}})
          : NULL;
  vec_each (operand, &site->operands)
    for (int i = 0; i < site->operands.count && !found && (*operand)->has_effects; i++)
      if (&site->operands.items[i] != operand)
        found = find_clash(*operand, site->operands.items[i]);
  return found;
}

// The two orders.

// An operand whose turn matters.
typedef struct {
  Node *node, *evaluation;
  Variable *holder;
  Effects effects;
} Turn;

typedef VEC(Turn) Turns;

// Counts nodes. One that cannot be lowered twice outweighs all others.
static int64_t weight_of(const Node *node) {
  if (!node) return 0;
  int64_t weight = node->kind == NODE_LABEL || node->kind == NODE_POINT ? INT32_MAX : 1;
  for (int i = 0; i < 3; i++) weight += weight_of(node->parts[i]);
  vec_each (item, &node->list) weight += weight_of(*item);
  return weight;
}

// Whether it only computes with registers and constants, and cannot fail.
static bool is_plain(const Node *node) {
  if (node->kind == NODE_CONVERT) return is_plain(node->parts[0]);
  if (node->kind == NODE_ADDRESS) return node->parts[0]->kind <= NODE_OBJECT;
  return node->kind == NODE_CONSTANT ||
         (node->kind == NODE_LOAD && node->parts[0]->kind == NODE_VARIABLE &&
          !node->parts[0]->variable->is_in_memory);
}

// None if the order cannot matter.
static Turns find_turns(Reader *reader, const Unordered *site) {
  Turns turns = {0};
  for (int i = 0; i < site->operands.count; i++)
    if (!is_plain(site->operands.items[i]))
      vec_push(reader->arena, &turns,
               (Turn){site->operands.items[i], .holder = site->holders.items[i]});
  bool matters = false;
  for (int i = 0; i < turns.count && turns.count > 1 && !matters; i++) {
    turns.items[i].effects = effects_of(reader->linker, turns.items[i].node);
    for (int j = 0; j < i; j++)
      matters |= effects_conflict(&turns.items[j].effects, &turns.items[i].effects);
  }
  return matters ? turns : (Turns){0};
}

// Has the node run the block first. Its parents keep pointing to it.
static void prepend(Reader *reader, Node *node, Node *block) {
  node_append(reader, block, arena_copy(reader->arena, node, sizeof *node));
  block->type = node->type;
  *node = *block;
}

static void refuse(Reader *reader, const Unordered *site, const char *what) {
  Node *block = node_new(reader, NODE_BLOCK, reader->types->none, NULL, NULL);
  node_append(reader, block, node_unmodelled(reader, block->type, what));
  prepend(reader, site->whole->kind == NODE_OFFSET ? site->operands.items[0] : site->whole, block);
}

// Moves the operand's evaluation out, and leaves a use of its value.
static void hoist(Reader *reader, Turn *turn) {
  Node *node = turn->node, *value = arena_copy(reader->arena, node, sizeof *node);
  if (turn->holder) turn->holder->is_in_memory = true;
  Node *place = node_variable(
      reader, turn->holder ? turn->holder : reader_add_variable(reader, NULL, NULL, node->type));
  place->text = tree_text(reader->arena, node);
  place->position = node->position;
  turn->evaluation = node_assign(reader, place, value);
  *node = *node_load(reader, place);
}

// The turns from `first` up to or down to, and without, `end`.
static Node *take_turns(Reader *reader, const Turns *turns, int first, int end) {
  Node *block = node_new(reader, NODE_BLOCK, reader->types->none, NULL, NULL);
  for (int i = first; i != end; i += first < end ? 1 : -1)
    node_append(reader, block, turns->items[i].evaluation);
  return block;
}

// The heaviest operand is lowered only once, between the others, so that nesting does not double
// the code.
static void choose_order(Reader *reader, const Unordered *site, Turns *turns) {
  Type *none = reader->types->none;
  int middle = 0;
  int64_t total = 0, most = 0;
  for (int i = 0; i < turns->count; i++) {
    int64_t weight = weight_of(turns->items[i].node);
    total += weight;
    if (weight > most) most = weight, middle = i;
  }
  if (total - most >= INT32_MAX) {
    refuse(reader, site, "the order of operands that hold loops or labels");
    return;
  }
  Node *block = node_new(reader, NODE_BLOCK, none, NULL, NULL);
  vec_each (turn, turns) {
    hoist(reader, turn);
    // Without this, a path through the two choices would seem to leave the value unset.
    Node *place = turn->evaluation->parts[0];
    if (!turn->holder && turn != &turns->items[middle])
      node_append(reader, block,
                  node_assign(reader, place, node_constant(reader, place->type, num(0))));
  }
  // Any group of models declares the choice.
  library_find(reader->linker, "calloc");
  Node *is_reversed = reader_save(
      reader, block, read_model_call(reader, "__model_any_order", reader->types->boolean, NULL, 0));
  node_append(reader, block,
              node_choice(reader, none, is_reversed,
                          take_turns(reader, turns, turns->count - 1, middle),
                          take_turns(reader, turns, 0, middle)));
  node_append(reader, block, turns->items[middle].evaluation);
  node_append(reader, block,
              node_choice(reader, none, is_reversed, take_turns(reader, turns, middle - 1, -1),
                          take_turns(reader, turns, middle + 1, turns->count)));
  prepend(reader, site->whole->kind == NODE_OFFSET ? turns->items[0].node : site->whole, block);
}

void read_orders(Reader *reader) {
  vec_each (site, &reader->unordered) {
    reader->position = site->whole->position;
    const Node *variable = find_unsequenced(site);
    if (variable) {
      refuse(reader, site,
             arena_format(reader->arena, "an unsequenced change of '%s'", variable->text));
      continue;
    }
    Turns turns = find_turns(reader, site);
    if (turns.count) choose_order(reader, site, &turns);
  }
}

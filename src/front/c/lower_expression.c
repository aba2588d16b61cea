#include "front/c/lower.h"
#include "ir/floating.h"

#include <assert.h>

// The type of the register that holds a value.
static Type *holder_type(Emitter *emitter, Type *type) {
  return type_is_scalar(type) ? type : type_pointer_to(emitter->types, type);
}

static Operand zero_like(Operand value) {
  return (Operand){.kind = OPERAND_CONSTANT, .type = value.type};
}

Operand keep_value_before(Emitter *emitter, Operand value, const Node *later) {
  bool is_at_risk = value.kind == OPERAND_REGISTER && later->writes >> value.index % 64 & 1;
  if (is_at_risk) value = emit_copy(emitter, value);
  return value;
}

Operand lower_value_before(Emitter *emitter, const Node *node, const Node *later) {
  return keep_value_before(emitter, lower_value(emitter, node), later);
}

// The operands of a comparison, in the order of its relation.
static const Node *before_widening(const Node *value) {
  const Node *source = value->kind == NODE_CONVERT ? value->parts[0] : value;
  return type_is(value->type, SCALAR_FLOAT) && type_is(source->type, SCALAR_FLOAT) &&
                 source->type->layout.size < value->type->layout.size
             ? source
             : value;
}

// Gives a float constant a narrower type, if that holds it exactly.
static void narrow_constant(Operand *operand, Scalar type) {
  if (operand->kind != OPERAND_CONSTANT || operand->type.bits <= type.bits) return;
  Num narrow = floating_convert(operand->type.bits, type.bits, operand->value);
  if (num_equal(floating_convert(type.bits, operand->type.bits, narrow), operand->value))
    operand->value = narrow, operand->type = type;
}

// Floats are widened only if need be, so that `x < 1.0` says something of x itself.
static void lower_comparands(Emitter *emitter, const Node *node, Operand operands[2]) {
  const Node *left = before_widening(node->parts[0]), *right = before_widening(node->parts[1]);
  operands[node->is_reversed] = lower_value_before(emitter, left, right);
  operands[!node->is_reversed] = lower_value(emitter, right);
  emitter->position = node->position;
  if (left == node->parts[0] && right == node->parts[1]) return;
  for (int i = 0; i < 2; i++) narrow_constant(&operands[i], operands[!i].type);
  if (scalar_equal(operands[0].type, operands[1].type)) return;
  emitter->fresh = NO_REGISTER;
  for (int i = 0; i < 2; i++)
    operands[i] = emit_convert(emitter, operands[i], node->parts[0]->type);
}

// Whether the conversion turns only 0 into 0, and has no faults.
static bool keeps_truth(const Node *conversion) {
  const Type *from = conversion->parts[0]->type, *to = conversion->type;
  if (type_is(to, SCALAR_BOOL)) return true;
  if (type_is(from, SCALAR_FLOAT) || type_is(to, SCALAR_FLOAT)) return false;
  return type_is(to, SCALAR_UNBOUNDED) ||
         (!type_is(from, SCALAR_UNBOUNDED) && to->layout.scalar.bits >= from->layout.scalar.bits);
}

void lower_condition(Emitter *emitter, const Node *node, int yes, int no) {
  Node *const *parts = node->parts;
  if (node->kind == NODE_NOT) {
    lower_condition(emitter, parts[0], no, yes);
  } else if (node->kind == NODE_CONVERT && keeps_truth(node)) {
    lower_condition(emitter, parts[0], yes, no);
  } else if (node->kind == NODE_BLOCK && block_ends_quietly(node)) {
    lower_condition(emitter, lower_block_start(emitter, node), yes, no);
  } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
    int undecided = emitter_new_target(emitter);
    if (node->kind == NODE_AND) lower_condition(emitter, parts[0], undecided, no);
    else lower_condition(emitter, parts[0], yes, undecided);
    emitter_place(emitter, undecided, false);
    lower_condition(emitter, parts[1], yes, no);
  } else if (node->kind == NODE_CHOICE) {
    int arms[] = {emitter_new_target(emitter), emitter_new_target(emitter)};
    lower_condition(emitter, parts[0], arms[0], arms[1]);
    for (int i = 0; i < 2; i++) {
      emitter_place(emitter, arms[i], false);
      lower_condition(emitter, parts[i + 1], yes, no);
    }
  } else if (node->kind == NODE_COMPARE) {
    Operand operands[2];
    lower_comparands(emitter, node, operands);
    emit_branch(emitter, node->relation, operands[0], operands[1], yes, no);
  } else {
    Operand value = lower_value(emitter, node);
    emitter->position = node->position;
    emit_branch(emitter, RELATION_NE, value, zero_like(value), yes, no);
  }
}

// Whether the node's value is chosen by jumps.
static bool is_choice(const Node *node) {
  return node->kind == NODE_CHOICE || node->kind == NODE_AND || node->kind == NODE_OR ||
         (node->kind == NODE_NOT && tree_is_truth(node->parts[0]));
}

// Puts the value in `result`, or in a temporary if there is none, unless only one arm can be
// taken. The value of a void choice, such as an `if` statement, is OPERAND_NONE.
static Operand lower_choice(Emitter *emitter, int result, const Node *node) {
  Node truths[2];
  const Node *arms[] = {node->parts[1], node->parts[2]};
  for (int i = 0; i < 2 && node->kind != NODE_CHOICE; i++) {
    truths[i] = (Node){.kind = NODE_CONSTANT, .type = node->type, .position = node->position};
    truths[i].operand = operand_constant(node->type, num(!i));
    arms[i] = &truths[i];
  }
  int targets[] = {emitter_new_target(emitter), emitter_new_target(emitter)};
  int busy = emitter->busy.count, end = emitter_new_target(emitter);
  lower_condition(emitter, node->kind == NODE_CHOICE ? node->parts[0] : node, targets[0],
                  targets[1]);
  emitter_release(emitter, busy);

  bool has_value = node->type != emitter->types->none;
  if (has_value && emitter_uses(emitter, targets[0]) != emitter_uses(emitter, targets[1])) {
    int taken = emitter_uses(emitter, targets[1]);
    emitter_place(emitter, targets[taken], false);
    return lower_value(emitter, arms[taken]);
  }
  if (has_value && result == NO_REGISTER)
    result = emitter_temporary(emitter, holder_type(emitter, node->type));
  for (int i = 0; i < 2; i++) {
    emitter_place(emitter, targets[i], false);
    if (has_value) lower_into(emitter, result, arms[i]);
    else if (arms[i]) lower_effect(emitter, arms[i]);
    emit_jump(emitter, end);
  }
  emitter_place(emitter, end, false);
  return has_value ? emitter_register(emitter, result) : (Operand){0};
}

static Operand lower_block(Emitter *emitter, const Node *block) {
  Operand value = lower_value(emitter, lower_block_start(emitter, block));
  if (!block_ends_quietly(block)) value = emit_copy(emitter, value);
  lower_block_end(emitter, block);
  return value;
}

static Operand lower_unmodelled(Emitter *emitter, const Node *node) {
  Instruction instruction = {.opcode = IR_UNMODELLED,
                             .text = arena_string(emitter->linker->arena, node->text)};
  emitter->position = node->position;
  if (node->type != emitter->types->none)
    return emit_value(emitter, holder_type(emitter, node->type), instruction);
  emit_effect(emitter, instruction);
  return (Operand){0};
}

static Operand lower_operator(Emitter *emitter, const Node *node) {
  Operand operands[2];
  if (node->kind == NODE_COMPARE) {
    lower_comparands(emitter, node, operands);
    return emit_compare(emitter, node->relation, node->type, operands[0], operands[1]);
  }
  Operand first = lower_value(emitter, node->parts[0]);
  if (node->kind == NODE_ARITHMETIC) {
    first = keep_value_before(emitter, first, node->parts[1]);
    Operand second = lower_value(emitter, node->parts[1]);
    emitter->position = node->position;
    return emit_arithmetic(emitter, node->opcode, node->type, first, second);
  }
  emitter->position = node->position;
  if (node->kind == NODE_CONVERT) return emit_convert(emitter, first, node->type);
  return emit_compare(emitter, RELATION_EQ, node->type, first, zero_like(first));
}

static bool may_be_input(const Emitter *emitter, const Node *place) {
  while (place->kind == NODE_MEMBER) place = place->parts[0];
  if (place->kind == NODE_VARIABLE)
    return place->variable->index < emitter->function->parameter_count;
  return place->kind == NODE_DEREFERENCE || place->kind == NODE_OBJECT;
}

static Operand lower_access(Emitter *emitter, const Node *node) {
  bool is_address = node->kind == NODE_ADDRESS || node->kind == NODE_OFFSET;
  const Node *source = node->kind == NODE_LOAD ? node->parts[0] : node;
  Place place = is_address ? lower_target(emitter, node) : lower_place(emitter, source);
  emitter->position = source->position;
  if (!is_address && may_be_input(emitter, source)) place_trace(emitter, place, source->type);
  return is_address ? place_address(emitter, place, node->type)
                    : place_read(emitter, place, source->type, source->is_volatile);
}

Operand lower_value(Emitter *emitter, const Node *node) {
  if (node->type == emitter->types->none) {
    lower_effect(emitter, node);
    return (Operand){0};
  }
  if (is_choice(node)) return lower_choice(emitter, NO_REGISTER, node);
  switch (node->kind) {
  case NODE_CONSTANT: return node->operand;
  case NODE_CONVERT:
  case NODE_ARITHMETIC:
  case NODE_COMPARE:
  case NODE_NOT: return lower_operator(emitter, node);
  case NODE_ASSIGN: return lower_assignment(emitter, node);
  case NODE_UPDATE: return lower_update(emitter, node, true);
  case NODE_CALL: return lower_call(emitter, node, true);
  case NODE_BUILTIN: return lower_builtin(emitter, node, true);
  case NODE_BLOCK: return lower_block(emitter, node);
  case NODE_UNMODELLED: return lower_unmodelled(emitter, node);
  default: assert(node->kind <= NODE_OFFSET); return lower_access(emitter, node);
  }
}

void lower_into(Emitter *emitter, int result, const Node *node) {
  int busy = emitter->busy.count;
  Operand value =
      is_choice(node) ? lower_choice(emitter, result, node) : lower_value(emitter, node);
  emitter->position = node->position;
  if (value.kind != OPERAND_REGISTER || value.index != result) emit_move(emitter, result, value);
  emitter_release(emitter, busy);
}

void lower_effect(Emitter *emitter, const Node *node) {
  int busy = emitter->busy.count;
  if (node->kind <= NODE_LITERAL) {
    lower_place(emitter, node);
  } else if (node->kind >= NODE_DECLARE) {
    lower_statement(emitter, node);
  } else if (node->kind == NODE_BLOCK) {
    if (node->list.count) {
      lower_effect(emitter, lower_block_start(emitter, node));
      lower_block_end(emitter, node);
    }
  } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
    Node choice = {.kind = NODE_CHOICE, .type = emitter->types->none, .parts = {node->parts[0]}};
    choice.parts[node->kind == NODE_AND ? 1 : 2] = node->parts[1];
    lower_choice(emitter, NO_REGISTER, &choice);
  } else if (node->kind == NODE_UPDATE) lower_update(emitter, node, false);
  else if (node->kind == NODE_CALL) lower_call(emitter, node, false);
  else if (node->kind == NODE_BUILTIN) lower_builtin(emitter, node, false);
  else if (node->kind == NODE_CHOICE) lower_choice(emitter, NO_REGISTER, node);
  else if (node->kind == NODE_UNMODELLED) lower_unmodelled(emitter, node);
  else if (node->type == emitter->types->none ||
           (node->kind == NODE_CONVERT && !type_is(node->parts[0]->type, SCALAR_FLOAT)))
    lower_effect(emitter, node->parts[0]);
  else lower_value(emitter, node);
  emitter_release(emitter, busy);
}

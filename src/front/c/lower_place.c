#include "front/c/lower.h"
#include "ir/evaluate.h"

static Place place_at(Operand base, const Node *pointer) {
  return (Place){.variable = NO_REGISTER, .base = base, .pointer = pointer};
}

Place place_of_variable(const Emitter *emitter, const Variable *variable) {
  if (!variable->is_in_memory) return (Place){.variable = variable->index};
  return place_at(emitter_register(emitter, variable->index), NULL);
}

Operand place_address(Emitter *emitter, Place place, const Type *pointer) {
  Operand base = place.base;
  if (!place.offset) return base;
  if (base.kind == OPERAND_GLOBAL || base.kind == OPERAND_CONSTANT) {
    base.value = num_add(base.value, num(place.offset));
    if (base.kind == OPERAND_CONSTANT) base.value = ir_wrap(base.type, base.value);
    return base;
  }
  return emit_value(
      emitter, pointer,
      (Instruction){.opcode = IR_OFFSET,
                    .a = base,
                    .b = operand_constant(emitter->types->difference, num(place.offset)),
                    .offset = 1});
}

// A constant index joins the place's offset, if that stays far from overflow.
static Place move_place(Emitter *emitter, Place place, const Type *pointer, Operand index,
                        int64_t stride) {
  if (index.kind == OPERAND_CONSTANT) {
    Num offset = num_add(num(place.offset), num_multiply(index.value, num(stride)));
    if (num_bit_length(offset) < emitter->types->pointer_bits - 1) {
      place.offset = num_int64(offset);
      return place;
    }
  }
  Operand base = place_address(emitter, place, pointer);
  Instruction step = {.opcode = IR_OFFSET, .a = base, .b = index, .offset = stride};
  return place_at(emit_value(emitter, pointer, step), place.pointer);
}

void emit_index(Emitter *emitter, Operand index, Relation relation, Operand length,
                const char *array) {
  if (index.kind != OPERAND_CONSTANT || length.kind != OPERAND_CONSTANT ||
      num_sign(index.value) < 0 ||
      !ir_relation_holds(relation, index.type, index.value, length.value))
    emit_effect(
        emitter,
        (Instruction){
            .opcode = IR_INDEX, .relation = relation, .a = index, .b = length, .text = array});
}

Place lower_target(Emitter *emitter, const Node *pointer) {
  if (pointer->kind == NODE_ADDRESS) return lower_place(emitter, pointer->parts[0]);
  if (pointer->kind != NODE_OFFSET) {
    Operand base = lower_value(emitter, pointer);
    return place_at(emit_retype(emitter, base, pointer->type), pointer);
  }
  Place place = lower_target(emitter, pointer->parts[0]);
  place.base = keep_value_before(emitter, place.base, pointer->parts[1]);
  Operand index = lower_value(emitter, pointer->parts[1]);
  Operand length = pointer->parts[2] ? lower_value(emitter, pointer->parts[2]) : (Operand){0};
  emitter->position = pointer->position;
  if (pointer->parts[2])
    emit_index(emitter, index, pointer->relation, length,
               tree_text(emitter->linker->arena, pointer->parts[0]));
  return move_place(emitter, place, pointer->type, index, pointer->offset);
}

Place lower_place(Emitter *emitter, const Node *node) {
  Place place;
  switch (node->kind) {
  case NODE_VARIABLE:
    place = place_of_variable(emitter, node->variable);
    place.pointer = node;
    return place;
  case NODE_OBJECT: return place_at(node->operand, node);
  case NODE_DEREFERENCE: return lower_target(emitter, node->parts[0]);
  case NODE_MEMBER:
    place = lower_place(emitter, node->parts[0]);
    place.offset += node->offset;
    place.shift = node->shift;
    return place;
  case NODE_LITERAL:
    lower_initializer(emitter, node);
    return place_of_variable(emitter, node->variable);
  case NODE_UNMODELLED: {
    Node address = *node;
    address.type = type_pointer_to(emitter->types, node->type);
    return place_at(lower_value(emitter, &address), NULL);
  }
  default: return place_at(lower_value(emitter, node), NULL);
  }
}

static Instruction new_access(const Emitter *emitter, Opcode opcode, Place place,
                              const Type *type) {
  return (Instruction){.opcode = opcode,
                       .type = type->layout.scalar,
                       .a = place.base,
                       .offset = place.offset,
                       .is_constant = place.is_constant,
                       .shift = place.shift,
                       .text =
                           place.pointer ? tree_text(emitter->linker->arena, place.pointer) : NULL};
}

Operand place_read(Emitter *emitter, Place place, Type *type, bool is_volatile) {
  if (place.variable != NO_REGISTER) return emitter_register(emitter, place.variable);
  if (type == emitter->types->none) return (Operand){0};
  if (!type_is_scalar(type))
    return place_address(emitter, place, type_pointer_to(emitter->types, type));
  Instruction load = new_access(emitter, IR_LOAD, place, type);
  load.is_volatile = is_volatile;
  return emit_value(emitter, type, load);
}

enum { MOST_TRACED_MEMBERS = 24 };

static void load_members(Emitter *emitter, Place place, const Layout *layout, int *allowed) {
  if (layout->kind == LAYOUT_SCALAR && !((const Type *)layout)->unmodelled) {
    int busy = emitter->busy.count;
    Instruction load = new_access(emitter, IR_LOAD, place, (const Type *)layout);
    load.is_trace = true;
    emit_value(emitter, (const Type *)layout, load);
    emitter_release(emitter, busy);
    --*allowed;
  }
  for (int i = 0; layout->kind == LAYOUT_STRUCT && i < layout->fields.count && *allowed; i++) {
    const Field *field = &layout->fields.items[i];
    Place member = place;
    member.offset += field->offset;
    member.shift = field->shift;
    load_members(emitter, member, field->layout, allowed);
  }
}

void place_trace(Emitter *emitter, Place place, const Type *type) {
  if (!type_is_scalar(type))
    load_members(emitter, place, &type->layout, &(int){MOST_TRACED_MEMBERS});
}

void place_write(Emitter *emitter, Place place, Type *type, Operand value) {
  if (place.variable != NO_REGISTER) {
    emit_move(emitter, place.variable, value);
  } else if (type_is_scalar(type)) {
    Instruction store = new_access(emitter, IR_STORE, place, type);
    store.b = value;
    emit_effect(emitter, store);
  } else if (type->layout.size) {
    Operand address = place_read(emitter, place, type, false);
    Operand size = operand_constant(emitter->types->size, num(type->layout.size));
    emit_effect(emitter, (Instruction){.opcode = IR_COPY,
                                       .a = address,
                                       .b = value,
                                       .c = size,
                                       .is_constant = place.is_constant});
  }
}

Operand lower_assignment(Emitter *emitter, const Node *node) {
  const Node *target = node->parts[0];
  if (target->kind == NODE_VARIABLE && !target->variable->is_in_memory) {
    lower_into(emitter, target->variable->index, node->parts[1]);
    return emitter_register(emitter, target->variable->index);
  }
  Operand value = lower_value_before(emitter, node->parts[1], target);
  Place place = lower_place(emitter, target);
  emitter->position = target->position;
  place_write(emitter, place, target->type, value);
  return value;
}

Operand lower_update(Emitter *emitter, const Node *node, bool is_used) {
  const Node *target = node->parts[0];
  Operand right = lower_value_before(emitter, node->parts[1], target);
  Place place = lower_place(emitter, target);
  emitter->position = target->position;
  Operand old = place_read(emitter, place, target->type, target->is_volatile);
  bool gives_old = node->is_postfix && is_used;
  if (gives_old && place.variable != NO_REGISTER) old = emit_copy(emitter, old);
  if (gives_old) emitter->fresh = NO_REGISTER;

  emitter->position = node->position;
  Operand value;
  if (node->opcode == IR_OFFSET) {
    value = emit_value(
        emitter, target->type,
        (Instruction){.opcode = IR_OFFSET, .a = old, .b = right, .offset = node->offset});
  } else {
    value = emit_convert(emitter, old, node->computation);
    value = emit_arithmetic(emitter, node->opcode, node->computation, value, right);
    value = emit_convert(emitter, value, target->type);
  }
  emitter->position = target->position;
  place_write(emitter, place, target->type, value);
  if (gives_old) return old;
  return place.variable != NO_REGISTER ? emitter_register(emitter, place.variable) : value;
}

void lower_initializer(Emitter *emitter, const Node *declaration) {
  const Variable *variable = declaration->variable;
  const Types *types = emitter->types;
  Place start = place_of_variable(emitter, variable);
  start.is_constant = variable->is_constant;
  emitter->position = declaration->position;
  if (declaration->is_zeroed && type_is_scalar(variable->type))
    place_write(emitter, start, variable->type, operand_constant(variable->type, num(0)));
  else if (declaration->is_zeroed && variable->type->layout.size)
    emit_effect(emitter, (Instruction){
                             .opcode = IR_FILL,
                             .is_constant = start.is_constant,
                             .a = start.base,
                             .b = operand_constant(types->byte, num(0)),
                             .c = operand_constant(types->size, num(variable->type->layout.size))});
  for (int i = 0; i < declaration->list.count; i++) {
    const Node *part = declaration->list.items[i];
    int busy = emitter->busy.count;
    if (variable->is_in_memory) {
      Place place = start;
      place.offset = part->offset;
      place.shift = part->shift;
      place_write(emitter, place, part->type, lower_value(emitter, part->parts[0]));
    } else {
      lower_into(emitter, variable->index, part->parts[0]);
    }
    emitter_release(emitter, busy);
  }
}

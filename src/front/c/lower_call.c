#include "front/c/library.h"
#include "front/c/lower.h"

void emit_local(Emitter *emitter, int result, const Type *type, Operand size, const char *name) {
  emit_to(emitter, result,
          (Instruction){.opcode = IR_LOCAL, .a = size, .layout = &type->layout, .text = name});
}

static Operand lower_argument(Emitter *emitter, const Node *argument, const Node *call) {
  Type *type = argument->type;
  if (type_is_scalar(type)) return lower_value_before(emitter, argument, call);
  Operand value = lower_value(emitter, argument);
  int copy = emitter_temporary(emitter, type_pointer_to(emitter->types, type));
  emit_local(emitter, copy, type, operand_constant(emitter->types->size, num(type->layout.size)),
             NULL);
  Place place = {.variable = NO_REGISTER, .base = emitter_register(emitter, copy)};
  place_write(emitter, place, type, value);
  return place.base;
}

Operand lower_call(Emitter *emitter, const Node *node, bool is_used) {
  Arena *arena = emitter->linker->arena;
  Instruction call = {.opcode = IR_CALL, .a = lower_value_before(emitter, node->parts[0], node)};
  const Function *callee = call.a.kind == OPERAND_FUNCTION
                               ? emitter->linker->program->functions.items[call.a.index]
                               : NULL;
  if (!callee) call.text = tree_text(arena, node->parts[0]);
  else if (callee->intrinsic == INTRINSIC_FREE && node->list.count)
    call.text = tree_text(arena, node->list.items[0]);

  Operand result = {0};
  if (node->variable) {
    result = emitter_register(emitter, node->variable->index);
    vec_push(arena, &call.arguments, result);
  }
  int first = call.arguments.count;
  for (int i = 0; i < node->list.count; i++)
    vec_push(arena, &call.arguments, lower_argument(emitter, node->list.items[i], node));

  emitter->position = node->position;
  bool is_scalar = type_is_scalar(node->type), returns_nothing = callee && !callee->result;
  // A pointer that is thrown away still gets a register, so that its block is seen to leak.
  if (is_scalar && !returns_nothing && (is_used || type_is(node->type, SCALAR_POINTER)))
    result = emit_value(emitter, node->type, call);
  else emit_effect(emitter, call);
  if (is_scalar && returns_nothing && is_used)
    result = emit_value(emitter, node->type, (Instruction){.opcode = IR_UNDEFINED});
  for (int i = 0; i < node->list.count; i++)
    if (!type_is_scalar(node->list.items[i]->type))
      emit_effect(emitter,
                  (Instruction){.opcode = IR_RELEASE, .a = call.arguments.items[first + i]});
  return result;
}

// The exact result overflows if converting it changes it.
static Operand lower_overflow(Emitter *emitter, const Node *node, const Operand *arguments) {
  const Type *exact = type_scalar(emitter->types, "integer", SCALAR_UNBOUNDED, 128);
  const Node *pointer = node->list.items[2];
  Type *type = type_target(pointer->type);
  Operand left = emit_convert(emitter, arguments[0], exact);
  Operand right = emit_convert(emitter, arguments[1], exact);
  Operand value = emit_arithmetic(emitter, node->opcode, exact, left, right);
  emitter->fresh = NO_REGISTER;
  Operand stored = emit_convert(emitter, value, type);
  place_write(emitter, (Place){.variable = NO_REGISTER, .base = arguments[2], .pointer = pointer},
              type, stored);
  return emit_compare(emitter, RELATION_NE, node->type, value,
                      emit_convert(emitter, stored, exact));
}

Operand lower_builtin(Emitter *emitter, const Node *node, bool is_used) {
  Operand arguments[3] = {0};
  for (int i = 0; i < node->list.count; i++)
    arguments[i] = lower_value_before(emitter, node->list.items[i], node);
  emitter->position = node->position;
  emitter->fresh = NO_REGISTER;
  switch (node->builtin) {
  case BUILTIN_COPY:
  case BUILTIN_MOVE:
  case BUILTIN_FILL:
  case BUILTIN_ANY_BYTES:
    emit_effect(emitter,
                (Instruction){.opcode = node->builtin <= BUILTIN_MOVE ? IR_COPY : IR_FILL,
                              .is_volatile = node->builtin == BUILTIN_ANY_BYTES,
                              .forbids_overlap = node->builtin == BUILTIN_COPY,
                              .a = arguments[0],
                              .b = arguments[1],
                              .c = arguments[2],
                              .text = tree_text(emitter->linker->arena, node->list.items[0])});
    return arguments[0];
  case BUILTIN_ALLOCATE:
    return emit_value(emitter, node->type,
                      (Instruction){.opcode = IR_LOCAL,
                                    .a = arguments[0],
                                    .layout = &emitter->types->none->layout,
                                    .text = "alloca(...)"});
  case BUILTIN_ROOM:
    emit_index(emitter, arguments[0], RELATION_LE, arguments[1], node->text);
    return (Operand){0};
  case BUILTIN_OVERFLOW: return lower_overflow(emitter, node, arguments);
  default:
    if (!is_used) return (Operand){0};
    const char *model = arena_format(emitter->linker->scratch, "__model_%s", node->text);
    return link_use(emitter->linker, library_find(emitter->linker, model));
  }
}

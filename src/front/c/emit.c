#include "front/c/emit.h"

#include "ir/evaluate.h"

#include <assert.h>

void emitter_init(Emitter *emitter, Linker *linker, Function *function) {
  *emitter = (Emitter){.linker = linker,
                       .types = &linker->types,
                       .arena = linker->scratch,
                       .function = function,
                       .position = function->position,
                       .spare = g_hash_table_new(NULL, NULL),
                       .fresh = NO_REGISTER};
  emitter_new_target(emitter);
}

void emitter_dispose(Emitter *emitter) { g_hash_table_unref(emitter->spare); }

Operand operand_constant(const Type *type, Num value) {
  return (Operand){.kind = OPERAND_CONSTANT, .value = value, .type = type->layout.scalar};
}

static const Type *register_type(const Emitter *emitter, int index) {
  return (const Type *)emitter->function->registers.items[index].layout;
}

Operand emitter_register(const Emitter *emitter, int index) {
  return (Operand){.kind = OPERAND_REGISTER,
                   .index = index,
                   .type = register_type(emitter, index)->layout.scalar};
}

static Ints *spare_temporaries(Emitter *emitter, const Type *type) {
  Ints *spare = g_hash_table_lookup(emitter->spare, type);
  if (!spare)
    g_hash_table_insert(emitter->spare, (void *)type, spare = arena_one(emitter->arena, Ints));
  return spare;
}

int emitter_temporary(Emitter *emitter, const Type *type) {
  assert(type_is_scalar(type));
  Function *function = emitter->function;
  Ints *spare = spare_temporaries(emitter, type);
  int index = spare->count ? spare->items[--spare->count] : function->registers.count;
  if (index == function->registers.count)
    vec_push(emitter->linker->arena, &function->registers, (Register){.layout = &type->layout});
  vec_push(emitter->arena, &emitter->busy, index);
  return index;
}

void emitter_release(Emitter *emitter, int busy_count) {
  while (emitter->busy.count > busy_count) {
    int index = emitter->busy.items[--emitter->busy.count];
    Ints *spare = spare_temporaries(emitter, register_type(emitter, index));
    vec_push(emitter->arena, spare, index);
  }
}

void emit_to(Emitter *emitter, int result, Instruction instruction) {
  emitter->fresh = NO_REGISTER;
  emitter->is_dead |= emitter->code.count == CODE_LIMIT;
  if (emitter->is_dead) return;
  instruction.result = result;
  instruction.position = emitter->position;
  if (result != NO_REGISTER && instruction.type.kind == SCALAR_VOID)
    instruction.type = register_type(emitter, result)->layout.scalar;
  vec_push(emitter->arena, &emitter->code, instruction);
  Opcode opcode = instruction.opcode;
  emitter->is_dead = opcode == IR_JUMP || opcode == IR_BRANCH || opcode == IR_RETURN;
  for (int i = 0; i < 2; i++) emitter->targets.items[instruction.targets[i]].is_used = true;
}

void emit_effect(Emitter *emitter, Instruction instruction) {
  emit_to(emitter, NO_REGISTER, instruction);
}

Operand emit_value(Emitter *emitter, const Type *type, Instruction instruction) {
  instruction.type = type->layout.scalar;
  Num value;
  if (instruction.opcode >= IR_CONVERT && instruction.opcode <= IR_COMPARE &&
      instruction.a.kind == OPERAND_CONSTANT &&
      (instruction.b.kind == OPERAND_CONSTANT || instruction.b.kind == OPERAND_NONE) &&
      !ir_evaluate(&instruction, instruction.a.value, instruction.b.value, &value))
    return operand_constant(type, value);
  int result = emitter_temporary(emitter, type);
  emit_to(emitter, result, instruction);
  if (!emitter->is_dead) emitter->fresh = result;
  return emitter_register(emitter, result);
}

static bool is_fresh(const Emitter *emitter, Operand value) {
  return value.kind == OPERAND_REGISTER && value.index == emitter->fresh;
}

void emit_move(Emitter *emitter, int result, Operand value) {
  assert(scalar_equal(value.type, register_type(emitter, result)->layout.scalar));
  if (is_fresh(emitter, value)) vec_last(&emitter->code)->result = result;
  else emit_to(emitter, result, (Instruction){.opcode = IR_MOVE, .a = value});
  emitter->fresh = NO_REGISTER;
}

static Operand move_to_temporary(Emitter *emitter, Operand value, const Type *type) {
  int result = emitter_temporary(emitter, type);
  emit_move(emitter, result, value);
  if (!emitter->is_dead) emitter->fresh = result;
  return emitter_register(emitter, result);
}

Operand emit_copy(Emitter *emitter, Operand value) {
  if (value.kind != OPERAND_REGISTER) return value;
  return move_to_temporary(emitter, value, register_type(emitter, value.index));
}

Operand emit_retype(Emitter *emitter, Operand pointer, const Type *type) {
  if (pointer.kind != OPERAND_REGISTER || register_type(emitter, pointer.index) == type)
    return pointer;
  return move_to_temporary(emitter, pointer, type);
}

static bool is_address(Operand operand) {
  return operand.kind == OPERAND_GLOBAL || operand.kind == OPERAND_FUNCTION;
}

// Stands 1 in for the address of a global or function that is compared with null.
static Operand against(Operand operand, Operand other, Relation relation) {
  if (!is_address(operand) || !num_is(operand.value, 0) || other.kind != OPERAND_CONSTANT ||
      !num_is(other.value, 0) || relation > RELATION_NE)
    return operand;
  return (Operand){.kind = OPERAND_CONSTANT, .value = num(1), .type = operand.type};
}

Operand emit_compare(Emitter *emitter, Relation relation, const Type *type, Operand a, Operand b) {
  assert(scalar_equal(a.type, b.type));
  return emit_value(emitter, type,
                    (Instruction){.opcode = IR_COMPARE,
                                  .relation = relation,
                                  .a = against(a, b, relation),
                                  .b = against(b, a, relation)});
}

Operand emit_convert(Emitter *emitter, Operand value, const Type *type) {
  Scalar scalar = type->layout.scalar;
  if (scalar_equal(value.type, scalar))
    return is_fresh(emitter, value) && type != emitter->types->address
               ? emit_retype(emitter, value, type)
               : value;
  if (scalar.kind == SCALAR_BOOL)
    return emit_compare(emitter, RELATION_NE, type, value,
                        (Operand){.kind = OPERAND_CONSTANT, .type = value.type});
  if (emitter->is_static && is_address(value) && scalar.bits == value.type.bits) {
    value.type = scalar;
    return value;
  }
  return emit_value(emitter, type, (Instruction){.opcode = IR_CONVERT, .a = value});
}

Operand emit_arithmetic(Emitter *emitter, Opcode opcode, const Type *type, Operand a, Operand b) {
  if (emitter->is_static && a.kind == OPERAND_GLOBAL && b.kind == OPERAND_CONSTANT &&
      (opcode == IR_ADD || opcode == IR_SUBTRACT)) {
    Num sum = num_add(a.value, opcode == IR_ADD ? b.value : num_negate(b.value));
    a.value = num_wrap(sum, a.type.bits, true);
    return a;
  }
  if (opcode == IR_DIFFERENCE && a.kind == b.kind && a.index == b.index &&
      (a.kind == OPERAND_GLOBAL || a.kind == OPERAND_CONSTANT))
    return operand_constant(type, ir_wrap(type->layout.scalar, num_subtract(a.value, b.value)));
  // -fwrapv leaves the overflow of a division a fault.
  bool wraps = (emitter->is_static || emitter->linker->wraps) &&
               scalar_is_signed(type->layout.scalar) &&
               (opcode <= IR_MULTIPLY || opcode == IR_SHIFT_LEFT);
  return emit_value(emitter, type, (Instruction){.opcode = opcode, .a = a, .b = b, .wraps = wraps});
}

int emitter_new_target(Emitter *emitter) {
  vec_push(emitter->arena, &emitter->targets, (Target){0});
  return emitter->targets.count - 1;
}

bool emitter_uses(const Emitter *emitter, int target) {
  return emitter->targets.items[target].is_used;
}

void emitter_place(Emitter *emitter, int target, bool is_revisitable) {
  if (!is_revisitable && !emitter_uses(emitter, target)) return;
  emitter->targets.items[target].pc = emitter->code.count;
  emitter->is_dead = false;
  emitter->fresh = NO_REGISTER;
}

void emit_jump(Emitter *emitter, int target) {
  emit_effect(emitter, (Instruction){.opcode = IR_JUMP, .targets = {target}});
}

void emit_branch(Emitter *emitter, Relation relation, Operand a, Operand b, int yes, int no) {
  assert(scalar_equal(a.type, b.type));
  Operand left = against(a, b, relation), right = against(b, a, relation);
  if (left.kind == OPERAND_CONSTANT && right.kind == OPERAND_CONSTANT)
    emit_jump(emitter, ir_relation_holds(relation, a.type, left.value, right.value) ? yes : no);
  else
    emit_effect(emitter, (Instruction){.opcode = IR_BRANCH,
                                       .relation = relation,
                                       .type = a.type,
                                       .a = a,
                                       .b = b,
                                       .targets = {yes, no}});
}

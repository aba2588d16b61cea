#include "ir/machine/operate.h"

#include "ir/evaluate.h"
#include "ir/machine/undefined.h"

Value operate_address(Machine *machine, const Block *block, Num offset, Scalar type) {
  Scalar pointer_type = machine_pointer_type(machine);
  Num address = num_unsigned((block->address + low_bits(offset)) & scalar_mask(pointer_type));
  if (type.kind == SCALAR_POINTER) return (Value){.number = address, .block = block->id};
  return operate_convert(machine, pointer_type, type,
                         &(Value){.number = address, .block = block->id});
}

void operate_named_address(Machine *machine, const Operand *operand, Value *value) {
  bool is_global = operand->kind == OPERAND_GLOBAL;
  const Block *block = (is_global ? block_of_global : block_of_function)(machine, operand->index);
  Value address =
      operate_address(machine, block, is_global ? operand->value : num(0), operand->type);
  value_assign(value, &address);
}

static inline Num evaluate(Machine *machine, const Instruction *instruction, Num a, Num b) {
  Num result;
  const char *fault = ir_evaluate(instruction, a, b, &result);
  if (fault) machine_fault(machine, PROPERTY_ARITHMETIC, NULL, "%s", fault);
  if (!num_is_inline(result)) machine_check_number(machine, result);
  return result;
}

// A part of an address keeps its provenance too, so that pointers can be copied byte by byte.
Value operate_convert(Machine *machine, Scalar from, Scalar to, const Value *a) {
  Value result;
  value_assign(&result, a);
  bool has_float = from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT;
  if (has_float || to.bits > 64) {
    Instruction conversion = {.opcode = IR_CONVERT, .type = to, .a.type = from};
    result.number = evaluate(machine, &conversion, a->number, num(0));
  } else {
    result.number = ir_wrap(to, a->number);
  }
  if (a->undefined) result.undefined = undefined_after_conversion(from, to, a->undefined);
  if (a->block && (from.kind != SCALAR_POINTER || to.kind != SCALAR_POINTER)) {
    block_expose(machine, a->block);
    result.is_cast = true;
  }
  return result;
}

static bool stays_in_block(const Machine *machine, const Value *operand, Num result) {
  return operand->block && block_spans(block_at(machine, operand->block), result);
}

// An address plus or minus a number belongs to the same block, as does one with its low bits
// changed. Any other result may hide the address, as in a list linked by exclusive or.
static int inherit_block(Machine *machine, Opcode opcode, const Value *a, const Value *b,
                         Num result) {
  bool is_sum = opcode == IR_ADD;
  int block = NO_BLOCK;
  if (((is_sum || opcode == IR_SUBTRACT) && !b->block) || stays_in_block(machine, a, result))
    block = a->block;
  else if ((is_sum && !a->block) || stays_in_block(machine, b, result)) block = b->block;
  bool is_distance = opcode == IR_SUBTRACT && a->block == b->block;
  if (a->block != block && !is_distance) block_hide(machine, a->block);
  if (b->block != block && !is_distance) block_hide(machine, b->block);
  block_expose(machine, block);
  return block;
}

Value operate_arithmetic(Machine *machine, const Instruction *instruction, const Value *a,
                         const Value *b) {
  Value result = value_number(evaluate(machine, instruction, a->number, b->number));
  if (a->undefined | b->undefined) result.undefined = undefined_after_operation(instruction, a, b);
  if (a->block | b->block) {
    result.block = inherit_block(machine, instruction->opcode, a, b, result.number);
    result.is_cast = result.block != NO_BLOCK;
  }
  return result;
}

static bool has_identity(const Value *pointer) {
  return pointer->block ? !pointer->is_cast : num_is(pointer->number, 0);
}

// Pointers into different blocks are never equal, even if one block died and the other took its
// address. Their order, and a comparison with what is or was a number, go by address and reveal it.
static bool pointers_relate(Machine *machine, Relation relation, const Value *a, const Value *b) {
  if (a->block != b->block) {
    bool is_equality = relation == RELATION_EQ || relation == RELATION_NE;
    if (is_equality && has_identity(a) && has_identity(b)) return relation == RELATION_NE;
    block_expose(machine, a->block);
    block_expose(machine, b->block);
  }
  return ir_relation_holds(relation, machine_pointer_type(machine), a->number, b->number);
}

Value operate_compare(Machine *machine, const Instruction *instruction, const Value *a,
                      const Value *b) {
  Relation relation = instruction->relation;
  Scalar type = instruction->a.type;
  Value result = value_number(num(type.kind == SCALAR_POINTER
                                      ? pointers_relate(machine, relation, a, b)
                                      : ir_relation_holds(relation, type, a->number, b->number)));
  if (a->undefined | b->undefined)
    result.undefined = undefined_after_comparison(relation, type, a, b);
  return result;
}

Value operate_offset(Machine *machine, const Value *pointer, const Value *count, int64_t stride) {
  uint64_t mask = scalar_mask(machine_pointer_type(machine));
  Value result;
  value_assign(&result, pointer);
  result.number = num_unsigned(
      ((uint64_t)pointer->number.word + low_bits(count->number) * (uint64_t)stride) & mask);
  if (pointer->undefined || (count->undefined && stride)) result.undefined = mask;
  if (count->block) {
    block_hide(machine, count->block);
    block_expose(machine, pointer->block);
    result.is_cast = pointer->block != NO_BLOCK;
  }
  return result;
}

Value operate_difference(Machine *machine, Scalar type, const Value *a, const Value *b) {
  const Block *left = block_of_pointer(machine, a), *right = block_of_pointer(machine, b);
  if (left && right && left != right)
    machine_unmodelled(machine, "pointers into different objects are subtracted");
  if (left != right) {
    block_hide(machine, a->block);
    block_hide(machine, b->block);
  }
  Scalar distance = {SCALAR_SIGNED, (uint8_t)machine->program->pointer_bits};
  Value result = value_number(ir_wrap(type, ir_wrap(distance, num_subtract(a->number, b->number))));
  if (a->undefined | b->undefined) result.undefined = scalar_mask(type);
  return result;
}

// Operations on values: evaluate.h's on the numbers, and what becomes of provenance.
#pragma once

#include "ir/machine/block.h"

// OPERAND_GLOBAL or OPERAND_FUNCTION.
void operate_named_address(Machine *machine, const Operand *operand, Value *value);

// The operand's value, given the current frame's registers. It is in `scratch` if need be.
static inline const Value *operate_operand(Machine *machine, const Value *registers,
                                           const Operand *operand, Value *scratch) {
  if (operand->kind == OPERAND_REGISTER) return &registers[operand->index];
  bool is_address = operand->kind == OPERAND_GLOBAL || operand->kind == OPERAND_FUNCTION;
  if (is_address) operate_named_address(machine, operand, scratch);
  else *scratch = value_number(operand->value);
  return scratch;
}

Value operate_convert(Machine *machine, Scalar from, Scalar to, const Value *a);

// IR_ADD to IR_SHIFT_RIGHT.
Value operate_arithmetic(Machine *machine, const Instruction *instruction, const Value *a,
                         const Value *b);

// IR_COMPARE, or the condition of IR_BRANCH: 0 or 1.
Value operate_compare(Machine *machine, const Instruction *instruction, const Value *a,
                      const Value *b);

// Addresses wrap, as they do on the target.
Value operate_offset(Machine *machine, const Value *pointer, const Value *count, int64_t stride);

Value operate_difference(Machine *machine, Scalar type, const Value *a, const Value *b);

// The address of a byte in a block, as a pointer or as an integer of `type`.
Value operate_address(Machine *machine, const Block *block, Num offset, Scalar type);

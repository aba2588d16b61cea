// The meaning of operations on numbers, shared by the interpreter and symbolic execution.
#pragma once

#include "ir/ir.h"

// IR_CONVERT, IR_ADD to IR_SHIFT_RIGHT and IR_COMPARE, on numbers in the range of their operands'
// types. Returns NULL and sets `result`, or returns what the arithmetic fault is.
//
// A conversion to SCALAR_UNBOUNDED keeps the value. A shift is bad if its count is negative or not
// below the type's `bits`, or, unless it `wraps`, if it moves a negative number left. Dividing a
// float by 0 is no fault, but converting one to an integer type that cannot hold it is.
const char *ir_evaluate(const Instruction *instruction, Num a, Num b, Num *result);

// Whether `a relation b` holds at `type`.
bool ir_relation_holds(Relation relation, Scalar type, Num a, Num b);

// The value of `type` that is congruent to `a`; for SCALAR_UNBOUNDED, `a` itself.
static inline Num ir_wrap(Scalar type, Num a) {
  if (type.kind == SCALAR_UNBOUNDED) return a;
  if (type.kind == SCALAR_BOOL) return num_and(a, num(1));
  if (type.bits > 64 || !num_is_inline(a))
    return num_wrap(a, type.bits, type.kind == SCALAR_SIGNED);
  int spare = 64 - type.bits;
  uint64_t high = (uint64_t)a.word << spare;
  return type.kind == SCALAR_SIGNED ? num((int64_t)high >> spare) : num_unsigned(high >> spare);
}

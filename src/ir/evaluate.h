// The meaning of operations on numbers, shared by the interpreter and symbolic execution.
#pragma once

#include "ir/ir.h"

// IR_CONVERT, IR_ADD to IR_SHIFT_RIGHT and IR_COMPARE, on numbers in the range of their operands'
// types. Returns NULL and sets `result`, or returns what the arithmetic fault is.
const char *ir_evaluate(const Instruction *instruction, Num a, Num b, Num *result);

// Whether `a relation b` holds at `type`.
bool ir_relation_holds(Relation relation, Scalar type, Num a, Num b);

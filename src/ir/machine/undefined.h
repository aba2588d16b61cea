// Which bits of a result are undefined, given those of the operands.
#pragma once

#include "ir/machine/machine.h"

uint64_t undefined_after_conversion(Scalar from, Scalar to, uint64_t undefined);

// IR_ADD to IR_SHIFT_RIGHT.
uint64_t undefined_after_operation(const Instruction *instruction, const Value *a, const Value *b);

// Whether the defined bits leave the outcome open.
bool undefined_after_comparison(Relation relation, Scalar type, const Value *a, const Value *b);

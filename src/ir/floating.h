// IEEE 754 arithmetic on bit patterns, rounding to nearest: the binary formats of 16, 32, 64 and
// 128 bits, and x87's of 80. The host needs only float and double.
#pragma once

#include "ir/ir.h"

// IR_ADD, IR_SUBTRACT, IR_MULTIPLY or IR_DIVIDE.
Num floating_arithmetic(Opcode opcode, int bits, Num a, Num b);

bool floating_relation_holds(Relation relation, int bits, Num a, Num b);

Num floating_infinity(int bits);

// In decimal, with the digits that tell floats or doubles apart. Wider formats are rounded.
const char *floating_text(Arena *arena, int bits, Num a);

Num floating_convert(int from_bits, int to_bits, Num a);
Num floating_from_integer(int bits, Num integer);

// Truncates. False for an infinity or a NaN.
bool floating_to_integer(int bits, Num a, Num *integer);

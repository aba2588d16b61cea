// C's integers as mathematical ones in first-order terms. Constants are folded.
#pragma once

#include "ir/ir.h"
#include "prove/goal.h"

// The functions that arithmetic lacks. Goals need `axioms` to say anything of them.
typedef struct {
  FoLogic *logic;
  FoSymbol *bit_and, *power;
  ProveAxioms axioms;
} Integers;

Integers *integers_new(FoLogic *logic);

FoTerm *integer_number(FoLogic *logic, Num value);
bool integer_is_number(const FoTerm *term, Num *value);
FoTerm *integer_add(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *integer_subtract(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *integer_multiply(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *integer_plus(FoLogic *logic, FoTerm *a, int64_t b);
FoTerm *integer_times(FoLogic *logic, FoTerm *a, int64_t b);
// These two round down. The divisor is positive.
FoTerm *integer_floor(FoLogic *logic, FoTerm *a, Num divisor);
FoTerm *integer_modulo(FoLogic *logic, FoTerm *a, Num divisor);

FoTerm *integer_relate(FoLogic *logic, Relation relation, FoTerm *a, FoTerm *b);
// 1 or 0, as the formula holds; and the formula that a number is not 0.
FoTerm *integer_of_truth(FoLogic *logic, FoTerm *formula);
FoTerm *integer_truth(FoLogic *logic, FoTerm *number);

// That the number is a value of the type; and the value that C converts it to.
FoTerm *integer_fits(FoLogic *logic, Scalar type, FoTerm *number);
FoTerm *integer_wrap(FoLogic *logic, Scalar type, FoTerm *number);
bool integer_type_is_within(Scalar inner, Scalar outer);

// An opcode from IR_ADD to IR_SHIFT_RIGHT on unbounded numbers. Division truncates.
FoTerm *integer_exact(const Integers *integers, Opcode opcode, FoTerm *a, FoTerm *b);

typedef struct {
  FoTerm *value;     // if there is no fault; it then fits the instruction's type
  FoTerm *safe;      // that there is none
  const char *fault; // what may happen otherwise, as in "an addition may overflow"
} IntegerResult;

// An instruction from IR_CONVERT to IR_COMPARE whose operands are integers that fit their types.
// `b` is not used in a conversion.
IntegerResult integer_operation(const Integers *integers, const Instruction *instruction, FoTerm *a,
                                FoTerm *b);

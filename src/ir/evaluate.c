#include "ir/evaluate.h"

#include "ir/floating.h"

#include <assert.h>

bool ir_relation_holds(Relation relation, Scalar type, Num a, Num b) {
  if (type.kind == SCALAR_FLOAT) return floating_relation_holds(relation, type.bits, a, b);
  switch (relation) {
  case RELATION_EQ: return num_equal(a, b);
  case RELATION_NE: return !num_equal(a, b);
  case RELATION_LT: return num_compare(a, b) < 0;
  default: return num_compare(a, b) <= 0;
  }
}

static const char *convert(Scalar from, Scalar to, Num a, Num *result) {
  if (to.kind == SCALAR_FLOAT) {
    *result = from.kind == SCALAR_FLOAT ? floating_convert(from.bits, to.bits, a)
                                        : floating_from_integer(to.bits, a);
    return NULL;
  }
  if (from.kind == SCALAR_FLOAT &&
      !(floating_to_integer(from.bits, a, &a) && num_equal(a, ir_wrap(to, a))))
    return "a floating-point value is converted to an integer type that cannot hold it";
  *result = ir_wrap(to, a);
  return NULL;
}

// Brings the mathematical result into the instruction's type.
static inline const char *fit(const Instruction *instruction, Num exact, Num *result,
                              const char *overflow) {
  *result = ir_wrap(instruction->type, exact);
  bool must_fit = instruction->type.kind == SCALAR_SIGNED && !instruction->wraps;
  return must_fit && !num_equal(*result, exact) ? overflow : NULL;
}

static const char *multiply(const Instruction *instruction, Num a, Num b, Num *result,
                            const char *overflow) {
  // Large numbers are never freed, so a product that will only wrap must not become one.
  if (!scalar_is_signed(instruction->type) && instruction->type.bits <= 64)
    return fit(instruction, num_unsigned((uint64_t)a.word * (uint64_t)b.word), result, overflow);
  return fit(instruction, num_multiply(a, b), result, overflow);
}

static const char *divide(const Instruction *instruction, Num a, Num b, Num *result) {
  if (num_is(b, 0)) return "division by zero";
  Num quotient = num_quotient(a, b);
  const char *fault = fit(instruction, quotient, result, "signed overflow in a division");
  if (instruction->opcode == IR_REMAINDER) *result = num_subtract(a, num_multiply(quotient, b));
  return fault;
}

static const char *shift(const Instruction *instruction, Num a, Num count, Num *result) {
  if (num_sign(count) < 0) return "a shift by a negative count";
  if (num_compare(count, num(instruction->type.bits)) >= 0)
    return "a shift by the width of its type or more";
  int bits = (int)num_int64(count);
  if (instruction->opcode == IR_SHIFT_RIGHT) {
    *result =
        num_is_inline(a) ? (Num){a.word >> bits} : num_floor_divide(a, num_power_of_two(bits));
    return NULL;
  }
  if (num_sign(a) < 0 && !instruction->wraps) return "a left shift of a negative number";
  return multiply(instruction, a, num_power_of_two(bits), result,
                  "signed overflow in a left shift");
}

const char *ir_evaluate(const Instruction *instruction, Num a, Num b, Num *result) {
  Opcode opcode = instruction->opcode;
  if (instruction->type.kind == SCALAR_FLOAT && opcode >= IR_ADD && opcode <= IR_DIVIDE) {
    *result = floating_arithmetic(opcode, instruction->type.bits, a, b);
    return NULL;
  }
  switch (opcode) {
  case IR_CONVERT: return convert(instruction->a.type, instruction->type, a, result);
  case IR_ADD: return fit(instruction, num_add(a, b), result, "signed overflow in an addition");
  case IR_SUBTRACT:
    return fit(instruction, num_subtract(a, b), result, "signed overflow in a subtraction");
  case IR_MULTIPLY:
    return multiply(instruction, a, b, result, "signed overflow in a multiplication");
  case IR_DIVIDE:
  case IR_REMAINDER: return divide(instruction, a, b, result);
  case IR_SHIFT_LEFT:
  case IR_SHIFT_RIGHT: return shift(instruction, a, b, result);
  case IR_AND: *result = num_and(a, b); return NULL;
  case IR_OR: *result = num_or(a, b); return NULL;
  case IR_XOR: *result = num_xor(a, b); return NULL;
  default:
    assert(opcode == IR_COMPARE);
    *result = num(ir_relation_holds(instruction->relation, instruction->a.type, a, b));
    return NULL;
  }
}

#include "vc/c/integer.h"

#include "ir/evaluate.h"

#include <glib.h>

enum { LARGEST_TABLED_POWER = 64, LARGEST_FOLDED_SHIFT = 1024 };

FoTerm *integer_number(FoLogic *logic, Num value) {
  return fo_integer(logic, num_text(logic->arena, value));
}

bool integer_is_number(const FoTerm *term, Num *value) {
  if (term->kind != FO_LITERAL) return false;
  const char *digits = term->text + strspn(term->text, "(- ");
  if (!g_ascii_isdigit(*digits)) return false;
  for (*value = num(0); g_ascii_isdigit(*digits); digits++)
    *value = num_add(num_multiply(*value, num(10)), num(*digits - '0'));
  if (*term->text == '(') *value = num_negate(*value);
  return true;
}

static bool is_exactly(const FoTerm *term, int64_t expected) {
  Num value;
  return integer_is_number(term, &value) && num_is(value, expected);
}

static FoTerm *small(FoLogic *logic, int64_t value) { return integer_number(logic, num(value)); }

static FoTerm *operate(FoLogic *logic, const char *name, Num (*fold)(Num, Num), FoTerm *a,
                       FoTerm *b) {
  Num x, y;
  if (integer_is_number(a, &x) && integer_is_number(b, &y))
    return integer_number(logic, fold(x, y));
  return fo_builtin(logic, name, logic->integer, a, b);
}

FoTerm *integer_add(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return is_exactly(a, 0) ? b : is_exactly(b, 0) ? a : operate(logic, "+", num_add, a, b);
}

FoTerm *integer_subtract(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return a == b ? small(logic, 0) : is_exactly(b, 0) ? a : operate(logic, "-", num_subtract, a, b);
}

FoTerm *integer_multiply(FoLogic *logic, FoTerm *a, FoTerm *b) {
  if (is_exactly(a, 1) || is_exactly(b, 0)) return b;
  return is_exactly(b, 1) || is_exactly(a, 0) ? a : operate(logic, "*", num_multiply, a, b);
}

FoTerm *integer_plus(FoLogic *logic, FoTerm *a, int64_t b) {
  return integer_add(logic, a, small(logic, b));
}

FoTerm *integer_times(FoLogic *logic, FoTerm *a, int64_t b) {
  return integer_multiply(logic, small(logic, b), a);
}

static Num floor_modulo(Num a, Num b) {
  return num_subtract(a, num_multiply(num_floor_divide(a, b), b));
}

FoTerm *integer_floor(FoLogic *logic, FoTerm *a, Num divisor) {
  if (num_is(divisor, 1)) return a;
  return operate(logic, "div", num_floor_divide, a, integer_number(logic, divisor));
}

FoTerm *integer_modulo(FoLogic *logic, FoTerm *a, Num divisor) {
  if (num_is(divisor, 1)) return small(logic, 0);
  return operate(logic, "mod", floor_modulo, a, integer_number(logic, divisor));
}

static bool is_truth_value(const FoTerm *term) {
  return term->kind == FO_IF && is_exactly(term->arguments.items[1], 1) &&
         is_exactly(term->arguments.items[2], 0);
}

FoTerm *integer_relate(FoLogic *logic, Relation relation, FoTerm *a, FoTerm *b) {
  Num x = num(0), y = num(0);
  if (a == b || (integer_is_number(a, &x) && integer_is_number(b, &y)))
    return ir_relation_holds(relation, (Scalar){SCALAR_UNBOUNDED, 0}, x, y) ? logic->truth
                                                                            : logic->falsity;
  if (relation >= RELATION_LT)
    return fo_builtin(logic, relation == RELATION_LT ? "<" : "<=", logic->boolean, a, b);
  bool is_test = is_truth_value(a) && is_exactly(b, 0);
  FoTerm *formula = is_test ? a->arguments.items[0] : fo_binary(logic, FO_EQUAL, a, b);
  return (relation == RELATION_EQ) == is_test ? fo_not(logic, formula) : formula;
}

FoTerm *integer_of_truth(FoLogic *logic, FoTerm *formula) {
  return fo_if(logic, formula, small(logic, 1), small(logic, 0));
}

FoTerm *integer_truth(FoLogic *logic, FoTerm *number) {
  return integer_relate(logic, RELATION_NE, number, small(logic, 0));
}

static FoTerm *is_between(FoLogic *logic, FoTerm *low, FoTerm *number, FoTerm *high) {
  return fo_binary(logic, FO_AND, integer_relate(logic, RELATION_LE, low, number),
                   integer_relate(logic, RELATION_LE, number, high));
}

FoTerm *integer_fits(FoLogic *logic, Scalar type, FoTerm *number) {
  if (type.kind == SCALAR_UNBOUNDED || (is_truth_value(number) && type.bits > 1))
    return logic->truth;
  return is_between(logic, integer_number(logic, scalar_min(type)), number,
                    integer_number(logic, scalar_max(type)));
}

FoTerm *integer_wrap(FoLogic *logic, Scalar type, FoTerm *number) {
  if (type.kind == SCALAR_BOOL) return integer_of_truth(logic, integer_truth(logic, number));
  if (integer_fits(logic, type, number) == logic->truth) return number;
  FoTerm *least = integer_number(logic, scalar_min(type));
  return integer_add(
      logic, least,
      integer_modulo(logic, integer_subtract(logic, number, least), num_power_of_two(type.bits)));
}

// Cases are easier than a remainder, for a number that is at most one period out of range.
static FoTerm *wrap_once(FoLogic *logic, Scalar type, FoTerm *number, bool may_exceed,
                         bool may_fall_short) {
  FoTerm *period = integer_number(logic, num_power_of_two(type.bits)), *value = number;
  if (may_exceed)
    value = fo_if(
        logic, integer_relate(logic, RELATION_LE, number, integer_number(logic, scalar_max(type))),
        value, integer_subtract(logic, number, period));
  if (may_fall_short)
    value = fo_if(
        logic, integer_relate(logic, RELATION_LE, integer_number(logic, scalar_min(type)), number),
        value, integer_add(logic, number, period));
  return value;
}

bool integer_type_is_within(Scalar inner, Scalar outer) {
  return outer.kind == SCALAR_UNBOUNDED ||
         (inner.kind != SCALAR_UNBOUNDED &&
          num_compare(scalar_min(outer), scalar_min(inner)) <= 0 &&
          num_compare(scalar_max(inner), scalar_max(outer)) <= 0);
}

static FoTerm *apply(FoLogic *logic, FoSymbol *symbol, FoTerms arguments) {
  return fo_call(logic, symbol, (FoSorts){0}, arguments);
}

static FoTerm *is_natural(FoLogic *logic, FoTerm *number) {
  return integer_relate(logic, RELATION_LE, small(logic, 0), number);
}

// Each run of ones in a mask selects a remainder of a quotient.
static FoTerm *and_with_mask(FoLogic *logic, FoTerm *a, Num mask) {
  if (num_sign(mask) < 0)
    return integer_subtract(logic, a, and_with_mask(logic, a, num_subtract(num(-1), mask)));
  FoTerm *sum = small(logic, 0);
  for (int low = 0, high; low < num_bit_length(mask); low = high + 1) {
    for (high = low; num_sign(num_and(mask, num_power_of_two(high)));) high++;
    FoTerm *run = integer_modulo(logic, integer_floor(logic, a, num_power_of_two(low)),
                                 num_power_of_two(high - low));
    sum = integer_add(logic, sum,
                      integer_multiply(logic, integer_number(logic, num_power_of_two(low)), run));
  }
  return sum;
}

static FoTerm *bit_and(const Integers *integers, FoTerm *a, FoTerm *b) {
  FoLogic *logic = integers->logic;
  Num mask;
  if (integer_is_number(b, &mask)) return and_with_mask(logic, a, mask);
  if (integer_is_number(a, &mask)) return and_with_mask(logic, b, mask);
  return apply(logic, integers->bit_and, fo_terms(logic, a, b));
}

// The provers' division leaves no negative remainder, so it is C's for a dividend of 0 or more.
static FoTerm *divide(FoLogic *logic, Opcode opcode, FoTerm *a, FoTerm *b, bool may_be_negative) {
  const char *name = opcode == IR_DIVIDE ? "div" : "mod";
  Num x, y;
  if (integer_is_number(a, &x) && integer_is_number(b, &y) && num_sign(y))
    return integer_number(logic, opcode == IR_DIVIDE ? num_quotient(x, y) : num_remainder(x, y));
  FoTerm *plain = fo_builtin(logic, name, logic->integer, a, b), *zero = small(logic, 0);
  if (!may_be_negative) return plain;
  FoTerm *mirrored = fo_builtin(logic, name, logic->integer, integer_subtract(logic, zero, a), b);
  return fo_if(logic, is_natural(logic, a), plain, integer_subtract(logic, zero, mirrored));
}

static FoTerm *shift(const Integers *integers, Opcode opcode, FoTerm *a, FoTerm *count) {
  FoLogic *logic = integers->logic;
  Num bits;
  bool is_known = integer_is_number(count, &bits) && num_sign(bits) >= 0 &&
                  num_compare(bits, num(LARGEST_FOLDED_SHIFT)) <= 0;
  Num factor = is_known ? num_power_of_two((int)num_int64(bits)) : num(0);
  FoTerm *power = is_known ? integer_number(logic, factor)
                           : apply(logic, integers->power, fo_terms(logic, count));
  if (opcode == IR_SHIFT_LEFT) return integer_multiply(logic, a, power);
  return is_known ? integer_floor(logic, a, factor)
                  : fo_builtin(logic, "div", logic->integer, a, power);
}

FoTerm *integer_exact(const Integers *integers, Opcode opcode, FoTerm *a, FoTerm *b) {
  FoLogic *logic = integers->logic;
  switch (opcode) {
  case IR_ADD: return integer_add(logic, a, b);
  case IR_SUBTRACT: return integer_subtract(logic, a, b);
  case IR_MULTIPLY: return integer_multiply(logic, a, b);
  case IR_DIVIDE:
  case IR_REMAINDER: return divide(logic, opcode, a, b, true);
  case IR_AND: return bit_and(integers, a, b);
  case IR_OR:
  case IR_XOR:
    return integer_subtract(logic, integer_add(logic, a, b),
                            integer_times(logic, bit_and(integers, a, b), opcode == IR_OR ? 1 : 2));
  default: return shift(integers, opcode, a, b);
  }
}

static FoTerm *convert(FoLogic *logic, Scalar from, Scalar to, FoTerm *a) {
  if (integer_type_is_within(from, to) || integer_fits(logic, to, a) == logic->truth) return a;
  if (from.kind == SCALAR_UNBOUNDED || from.bits > to.bits) return integer_wrap(logic, to, a);
  return wrap_once(logic, to, a, !scalar_is_signed(from), scalar_is_signed(from));
}

static IntegerResult division(FoLogic *logic, const Instruction *instruction, FoTerm *a,
                              FoTerm *b) {
  Scalar type = instruction->type;
  IntegerResult result = {divide(logic, instruction->opcode, a, b, scalar_is_signed(type)),
                          integer_truth(logic, b), "a divisor may be 0"};
  FoTerm *overflows = fo_binary(
      logic, FO_AND, integer_relate(logic, RELATION_EQ, a, integer_number(logic, scalar_min(type))),
      integer_relate(logic, RELATION_EQ, b, small(logic, -1)));
  if (type.kind != SCALAR_SIGNED || overflows == logic->falsity) return result;
  result.safe = fo_binary(logic, FO_AND, result.safe, fo_not(logic, overflows));
  result.fault = "a division may be by 0, or overflow";
  return result;
}

IntegerResult integer_operation(const Integers *integers, const Instruction *instruction, FoTerm *a,
                                FoTerm *b) {
  FoLogic *logic = integers->logic;
  Opcode opcode = instruction->opcode;
  Scalar type = instruction->type;
  if (opcode == IR_CONVERT)
    return (IntegerResult){convert(logic, instruction->a.type, type, a), logic->truth, NULL};
  if (opcode == IR_COMPARE)
    return (IntegerResult){
        integer_of_truth(logic, integer_relate(logic, instruction->relation, a, b)), logic->truth,
        NULL};
  if (opcode == IR_DIVIDE || opcode == IR_REMAINDER) return division(logic, instruction, a, b);
  IntegerResult result = {integer_exact(integers, opcode, a, b), logic->truth,
                          opcode == IR_ADD        ? "an addition may overflow"
                          : opcode == IR_SUBTRACT ? "a subtraction may overflow"
                          : opcode == IR_MULTIPLY ? "a multiplication may overflow"
                                                  : "a shift may be undefined"};
  if (opcode >= IR_SHIFT_LEFT)
    result.safe = is_between(logic, small(logic, 0), b, small(logic, type.bits - 1));
  if (opcode > IR_MULTIPLY && opcode != IR_SHIFT_LEFT) return result;
  if (opcode == IR_SHIFT_LEFT && scalar_is_signed(type) && !instruction->wraps)
    result.safe = fo_binary(logic, FO_AND, result.safe, is_natural(logic, a));
  bool is_signed = scalar_is_signed(type);
  if (type.kind == SCALAR_UNBOUNDED || (is_signed && !instruction->wraps))
    result.safe = fo_binary(logic, FO_AND, result.safe, integer_fits(logic, type, result.value));
  else if (opcode > IR_SUBTRACT) result.value = integer_wrap(logic, type, result.value);
  else
    result.value = wrap_once(logic, type, result.value, is_signed || opcode == IR_ADD,
                             is_signed || opcode == IR_SUBTRACT);
  return result;
}

static void add_axiom(Integers *integers, FoTerm *call, FoTerm *formula) {
  FoLogic *logic = integers->logic;
  formula = fo_bind(logic, FO_FORALL, call->arguments, formula);
  vec_push(logic->arena, &formula->arguments,
           fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, call)));
  vec_push(logic->arena, &integers->axioms,
           prove_axiom(logic, formula, (FoSorts){0}, PROVE_IF_ALL));
}

static void add_and_axioms(Integers *integers, FoTerm *a, FoTerm *b) {
  FoLogic *logic = integers->logic;
  FoTerm *both = bit_and(integers, a, b), *zero = small(logic, 0);
  add_axiom(integers, both, fo_binary(logic, FO_EQUAL, both, bit_and(integers, b, a)));
  add_axiom(integers, both,
            fo_binary(logic, FO_IMPLIES, fo_binary(logic, FO_EQUAL, a, b),
                      fo_binary(logic, FO_EQUAL, both, a)));
  add_axiom(integers, both,
            fo_if(logic, is_natural(logic, a), is_between(logic, zero, both, a),
                  is_between(logic, integer_plus(logic, integer_add(logic, a, b), 1), both, b)));
}

Integers *integers_new(FoLogic *logic) {
  Integers *integers = arena_one(logic->arena, Integers);
  integers->logic = logic;
  integers->bit_and = fo_symbol_new(logic, "bit_and", (FoSorts){0}, logic->integer);
  integers->power = fo_symbol_new(logic, "power_of_two", (FoSorts){0}, logic->integer);
  FoTerm *a = fo_variable(logic, "a", logic->integer);
  add_and_axioms(integers, a, fo_variable(logic, "b", logic->integer));
  FoTerm *power = apply(logic, integers->power, fo_terms(logic, a));
  FoTerm *table = integer_relate(logic, RELATION_LT, small(logic, 0), power);
  for (int bits = 0; bits <= LARGEST_TABLED_POWER; bits++)
    table =
        fo_binary(logic, FO_AND, table,
                  fo_binary(logic, FO_IMPLIES, fo_binary(logic, FO_EQUAL, a, small(logic, bits)),
                            fo_binary(logic, FO_EQUAL, power,
                                      integer_number(logic, num_power_of_two(bits)))));
  add_axiom(integers, power, table);
  return integers;
}

// Integer operations as linear terms. A result that is not linear is a new variable with linear
// facts.
#include "exec/transfer.h"

#include "arith/arith.h"
#include "heap/facts.h"
#include "heap/grid.h"
#include "ir/evaluate.h"

#include <assert.h>

// Bounds past this come from types, not from the program, and make facts that help nothing.
enum { LARGEST_USEFUL_BOUND = 1 << 16, SPARE_COEFFICIENT_BITS = 9 };

static const char *const OVERFLOW = "this signed operation may overflow";
static const char *const ZERO_DIVISOR = "the divisor may be zero";

static void learn(const Transfer *t, Term fact) {
  if (fact != TERM_TRUE) vec_push(t->arena, &t->heap->facts, fact);
}

static bool holds(const Transfer *t, Term fact) { return heap_implies(t->heap, fact); }
static Term nonnegative(Term a) { return term_le(TERM_ZERO, a); }
static Term negative(Term a) { return term_scale(num(-1), a); }

static bool require(const Transfer *t, Term fact, const char *reason) {
  return transfer_require(t, fact, PROPERTY_ARITHMETIC, reason, true);
}

static Term as_constant(const Transfer *t, Term a) {
  if (term_is_constant(a)) return a;
  Interval bounds = arith_bounds(&t->heap->facts, a);
  bool is_fixed = bounds.has_low && bounds.has_high && num_equal(bounds.low, bounds.high);
  return is_fixed ? term_number(bounds.low) : a;
}

// The quotient, rounded down, if the divisor goes into every coefficient; otherwise TERM_NONE.
static Term divide_each_part(Term a, Num divisor) {
  const TermNode *node = term_node(a);
  Monomial parts[node->count + 1];
  for (int i = 0; i < node->count; i++) {
    Num coefficient = node->monomials[i].coefficient;
    parts[i] = (Monomial){num_quotient(coefficient, divisor), node->monomials[i].variable};
    if (!num_equal(num_multiply(parts[i].coefficient, divisor), coefficient)) return TERM_NONE;
  }
  return term_make(TERM_SUM, num_floor_divide(node->constant, divisor), parts, node->count);
}

// The quotient of `a` by a positive constant, rounded down.
static Term floor_divide(const Transfer *t, Term a, Num divisor) {
  if (num_is(divisor, 1)) return a;
  Term exact = divide_each_part(a, divisor);
  if (exact) return exact;
  Interval bounds = arith_bounds(&t->heap->facts, a);
  if (bounds.has_low && bounds.has_high) {
    Num low = num_floor_divide(bounds.low, divisor);
    if (num_equal(low, num_floor_divide(bounds.high, divisor))) return term_number(low);
  }
  Term quotient = term_fresh(SORT_INTEGER);
  Term rest = term_add_scaled(a, num_negate(divisor), quotient);
  learn(t, nonnegative(rest));
  learn(t, term_lt(rest, term_number(divisor)));
  if (bounds.has_low)
    learn(t, term_le(term_number(num_floor_divide(bounds.low, divisor)), quotient));
  if (bounds.has_high)
    learn(t, term_le(quotient, term_number(num_floor_divide(bounds.high, divisor))));
  return quotient;
}

Term transfer_any_between(const Transfer *t, Num low, Num high) {
  Term value = term_fresh(SORT_INTEGER);
  learn(t, term_le(term_number(low), value));
  learn(t, term_le(value, term_number(high)));
  return value;
}

static Term floor_modulo(const Transfer *t, Term a, Num divisor) {
  if (t->executor->is_coarse && !divide_each_part(a, divisor))
    return holds(t, nonnegative(a)) && holds(t, term_lt(a, term_number(divisor)))
               ? a
               : transfer_any_between(t, num(0), num_subtract(divisor, num(1)));
  return term_add_scaled(a, num_negate(divisor), floor_divide(t, a, divisor));
}

// As a hash is after a few rounds. Its exact value would only make all arithmetic slow.
static bool is_unwieldy(Term sum, Scalar type) {
  const TermNode *node = term_node(sum);
  for (int i = 0; i < node->count; i++)
    if (num_bit_length(node->monomials[i].coefficient) > type.bits + SPARE_COEFFICIENT_BITS)
      return true;
  return false;
}

static Term wrap(const Transfer *t, Term exact, Scalar type) {
  if (type.kind == SCALAR_UNBOUNDED) return exact;
  if (term_is_constant(exact)) return term_number(ir_wrap(type, term_constant(exact)));
  Num modulus = num_power_of_two(type.bits);
  Term above_min = term_add_constant(exact, num_negate(scalar_min(type)));
  Term not_under = nonnegative(above_min), not_over = term_lt(above_min, term_number(modulus));
  if (holds(t, not_under) && holds(t, not_over)) return exact;
  Term once_over = term_add_constant(above_min, num_negate(modulus));
  if (transfer_can_split(t) && holds(t, nonnegative(term_add_constant(above_min, modulus))) &&
      holds(t, term_lt(once_over, term_number(modulus)))) {
    if (!transfer_decide(t, not_under)) return term_add_constant(exact, modulus);
    return transfer_decide(t, not_over) ? exact : term_add_constant(exact, num_negate(modulus));
  }
  if (is_unwieldy(exact, type)) return transfer_fresh(t, type);
  return term_add_constant(floor_modulo(t, above_min, modulus), scalar_min(type));
}

// Brings a mathematical result into the instruction's type; TERM_NONE if no execution goes on.
static Term fit(const Transfer *t, Term exact) {
  Scalar type = t->instruction->type;
  if (type.kind != SCALAR_SIGNED || t->instruction->wraps) return wrap(t, exact, type);
  bool fits = require(t, term_le(term_number(scalar_min(type)), exact), OVERFLOW) &&
              require(t, term_le(exact, term_number(scalar_max(type))), OVERFLOW);
  return fits ? exact : TERM_NONE;
}

static Term unknown_result(const Transfer *t, bool may_fault) {
  if (may_fault) transfer_may_fault(t, PROPERTY_ARITHMETIC, "this operation may be undefined");
  return transfer_fresh(t, t->instruction->type);
}

// 1 or -1 if `a` times that is not negative, after a case split if need be; otherwise 0.
static int sign_of(const Transfer *t, Term a) {
  if (holds(t, nonnegative(a))) return 1;
  if (holds(t, nonnegative(negative(a)))) return -1;
  if (!transfer_can_split(t)) return 0;
  return transfer_decide(t, nonnegative(a)) ? 1 : -1;
}

// From (a - x)(b - y) having a known sign, for bounds x of a and y of b.
static void learn_envelope(const Transfer *t, Term product, Term a, Num x, Term b, Num y,
                           int sign) {
  Term plane =
      term_add_constant(term_add_scaled(term_scale(x, b), y, a), num_negate(num_multiply(x, y)));
  learn(t, nonnegative(term_scale(num(sign), term_subtract(product, plane))));
}

static bool is_useful_bound(Num bound) {
  return num_compare(num_abs(bound), num(LARGEST_USEFUL_BOUND)) <= 0;
}

static Term multiply(const Transfer *t, Term a, Term b);

static Term make_product(const Transfer *t, Term a, Term b) {
  if (!term_is_constant(b)) a = as_constant(t, a);
  if (term_is_constant(a)) return term_scale(term_constant(a), b);
  b = as_constant(t, b);
  if (term_is_constant(b)) return term_scale(term_constant(b), a);
  for (int side = 0; side < 2; side++) {
    const TermNode *node = term_node(side ? b : a);
    if (node->count == 1 && num_is(node->constant, 0) && !term_is_variable(side ? b : a))
      return term_scale(
          node->monomials->coefficient,
          multiply(t, side ? a : node->monomials->variable, side ? node->monomials->variable : b));
  }
  Grid *recent = t->state->products;
  for (int i = 0; i < MOST_PRODUCTS; i++)
    if (recent[i].sides[0] == a && recent[i].sides[1] == b) return recent[i].area;
  if (sign_of(t, a) > 0 && transfer_can_split(t) && !transfer_decide(t, term_lt(TERM_ZERO, a)))
    return TERM_ZERO;
  if (sign_of(t, b) > 0 && transfer_can_split(t) && !transfer_decide(t, term_lt(TERM_ZERO, b)))
    return TERM_ZERO;
  Interval x = arith_bounds(&t->heap->facts, a), y = arith_bounds(&t->heap->facts, b);
  Term product = term_fresh(SORT_INTEGER);
  Num lowest = num(0), highest = num(0);
  for (int corner = 0; corner < 4; corner++) {
    bool x_high = corner & 1, y_high = corner & 2;
    Num p = x_high ? x.high : x.low, q = y_high ? y.high : y.low;
    if ((x_high ? x.has_high : x.has_low) && (y_high ? y.has_high : y.has_low) &&
        is_useful_bound(p) && is_useful_bound(q))
      learn_envelope(t, product, a, p, b, q, x_high == y_high ? 1 : -1);
    Num value = num_multiply(p, q);
    if (corner == 0 || num_compare(value, lowest) < 0) lowest = value;
    if (corner == 0 || num_compare(value, highest) > 0) highest = value;
  }
  if (x.has_low && x.has_high && y.has_low && y.has_high) {
    learn(t, term_le(term_number(lowest), product));
    learn(t, term_le(product, term_number(highest)));
  }
  memmove(recent + 1, recent, (MOST_PRODUCTS - 1) * sizeof *recent);
  *recent = (Grid){{a, b}, product};
  return product;
}

static Term multiply(const Transfer *t, Term a, Term b) {
  Term product = make_product(t, a, b);
  grid_bound_product(t->arena, t->heap, &(Grid){{a, b}, product});
  return product;
}

// Of a number that is not negative by one that is positive.
static Term divide_magnitudes(const Transfer *t, Term a, Term b, bool wants_remainder) {
  if (term_is_constant(b))
    return wants_remainder ? floor_modulo(t, a, term_constant(b))
                           : floor_divide(t, a, term_constant(b));
  if (transfer_can_split(t) && transfer_decide(t, term_lt(a, b)))
    return wants_remainder ? a : TERM_ZERO;
  if (!wants_remainder && transfer_can_split(t) && transfer_decide(t, term_le(b, term_int(1))))
    return a;
  bool goes_in = holds(t, term_le(b, a));
  Term result = term_fresh(SORT_INTEGER);
  if (wants_remainder) {
    learn(t, nonnegative(result));
    learn(t, term_lt(result, b));
    learn(t, term_le(result, goes_in ? term_subtract(a, b) : a));
  } else {
    learn(t, term_le(term_int(goes_in), result));
    learn(t, term_le(term_scale(num(holds(t, term_le(term_int(2), b)) ? 2 : 1), result), a));
  }
  return result;
}

static Term divide(const Transfer *t, Term a, Term b) {
  const Instruction *instruction = t->instruction;
  bool wants_remainder = instruction->opcode == IR_REMAINDER;
  if (!require(t, term_ne(b, TERM_ZERO), ZERO_DIVISOR)) return TERM_NONE;
  b = as_constant(t, b);
  // Rounded bounds may show a contradiction that assuming the disequality did not.
  if (b == TERM_ZERO) {
    transfer_fault(t, PROPERTY_ARITHMETIC, ZERO_DIVISOR);
    return TERM_NONE;
  }
  int a_sign = sign_of(t, a), b_sign = sign_of(t, b);
  if (instruction->type.kind == SCALAR_SIGNED && !instruction->wraps && a_sign <= 0 &&
      b_sign <= 0) {
    // Both differences are at least 0, and only the least number over -1 makes their sum 0.
    Term above_min = term_add_constant(a, num_negate(scalar_min(instruction->type)));
    if (b_sign == 0) return unknown_result(t, !holds(t, term_lt(TERM_ZERO, above_min)));
    if (!require(t, term_lt(TERM_ZERO, term_subtract(above_min, term_plus(b, 1))), OVERFLOW))
      return TERM_NONE;
  }
  if (!b_sign) return unknown_result(t, false);
  Term divisor = term_scale(num(b_sign), b);
  if (a_sign) {
    Term magnitude = divide_magnitudes(t, term_scale(num(a_sign), a), divisor, wants_remainder);
    Term result = term_scale(num(wants_remainder ? a_sign : a_sign * b_sign), magnitude);
    return instruction->wraps && !wants_remainder ? wrap(t, result, instruction->type) : result;
  }
  Term result = unknown_result(t, false), rest = result;
  if (!wants_remainder) {
    if (!term_is_constant(b) || b == term_int(-1)) return result;
    rest = term_add_scaled(a, num_negate(term_constant(b)), result);
  }
  learn(t, term_lt(rest, divisor));
  learn(t, term_lt(negative(rest), divisor));
  return result;
}

static Term shift(const Transfer *t, Term a, Term count) {
  const Instruction *instruction = t->instruction;
  const char *bad_count = "the count of this shift may be out of range";
  bool is_left = instruction->opcode == IR_SHIFT_LEFT;
  if (!require(t, nonnegative(count), bad_count) ||
      !require(t, term_lt(count, term_int(instruction->type.bits)), bad_count) ||
      (is_left && !instruction->wraps &&
       !require(t, nonnegative(a), "a negative number may be shifted left")))
    return TERM_NONE;
  Interval bits = arith_bounds(&t->heap->facts, count);
  int low = 0, high = instruction->type.bits - 1;
  if (bits.has_low && num_sign(bits.low) > 0 && num_compare(bits.low, num(high)) <= 0)
    low = (int)num_int64(bits.low);
  if (bits.has_high && num_sign(bits.high) >= 0 && num_compare(bits.high, num(high)) < 0)
    high = (int)num_int64(bits.high);
  Num least = num_power_of_two(low);
  if (low == high) return is_left ? fit(t, term_scale(least, a)) : floor_divide(t, a, least);
  if (!holds(t, nonnegative(a))) return unknown_result(t, false);
  Term result = term_fresh(SORT_INTEGER);
  learn(t, term_le(is_left ? term_scale(least, a) : TERM_ZERO, result));
  learn(t, is_left ? term_le(result, term_scale(num_power_of_two(high), a))
                   : term_le(term_scale(least, result), a));
  return is_left ? fit(t, result) : result;
}

// `a & mask`, if the mask is one run of bits, which may have no upper end; otherwise TERM_NONE.
static Term select_bits(const Transfer *t, Term a, Num mask) {
  if (num_is(mask, 0)) return TERM_ZERO;
  Num lowest = num_and(mask, num_negate(mask)), past = num_add(mask, lowest);
  if (num_sign(past) < 0 || !num_is(num_and(past, num_subtract(past, num(1))), 0)) return TERM_NONE;
  Term low_bits = num_sign(past) ? floor_modulo(t, a, past) : a;
  return term_scale(lowest, floor_divide(t, low_bits, lowest));
}

// 1 if `a` is not negative, -1 if it is, and 0 if that is not known.
static int sign_bit(const Transfer *t, Term a, bool may_split) {
  if (may_split && transfer_can_split(t)) return transfer_decide(t, nonnegative(a)) ? 1 : -1;
  if (holds(t, nonnegative(a))) return 1;
  return holds(t, term_lt(a, TERM_ZERO)) ? -1 : 0;
}

// Bounds on `a & b`. Where one operand is the other, or its negation, plus a constant, as in
// `x & (x - 1)` and `x & -x`, they decide whether a loop ends, and are worth a case split.
static Term common_bits(const Transfer *t, Term a, Term b) {
  bool are_related = term_is_constant(term_subtract(a, b)) || term_is_constant(term_add(a, b));
  int a_sign = sign_bit(t, a, are_related), b_sign = sign_bit(t, b, are_related);
  if (t->instruction->opcode != IR_AND && !(a_sign && b_sign)) return TERM_NONE;
  Term both = term_fresh(SORT_INTEGER), either = term_subtract(term_add(a, b), both);
  if (a_sign > 0 || b_sign > 0) learn(t, nonnegative(both));
  // Clearing bits lowers a number, unless it clears the sign.
  if (a_sign > 0 || b_sign < 0) learn(t, term_le(both, a));
  if (b_sign > 0 || a_sign < 0) learn(t, term_le(both, b));
  if (a_sign < 0 || b_sign < 0) learn(t, term_lt(either, TERM_ZERO));
  if (are_related) heap_assume_range(t->arena, t->heap, either, t->instruction->type);
  heap_assume_range(t->arena, t->heap, both, t->instruction->type);
  return both;
}

// Of two numbers that are not negative, with no bit above their highest.
static Term coarse_bits(const Transfer *t, Term a, Term b) {
  Interval x = arith_bounds(&t->heap->facts, a), y = arith_bounds(&t->heap->facts, b);
  if (!x.has_low || !x.has_high || !y.has_low || !y.has_high || num_sign(x.low) < 0 ||
      num_sign(y.low) < 0)
    return unknown_result(t, false);
  int bits = num_bit_length(num_compare(x.high, y.high) > 0 ? x.high : y.high);
  Num low = t->instruction->opcode == IR_XOR ? num(0)
            : num_compare(x.low, y.low) > 0  ? x.low
                                             : y.low;
  return transfer_any_between(t, low, num_subtract(num_power_of_two(bits), num(1)));
}

static Term bitwise(const Transfer *t, Term a, Term b) {
  Opcode opcode = t->instruction->opcode;
  if (term_is_constant(a)) return bitwise(t, b, a);
  if (t->executor->is_coarse && opcode != IR_AND) return coarse_bits(t, a, b);
  Term both = a == b ? a : term_is_constant(b) ? select_bits(t, a, term_constant(b)) : TERM_NONE;
  if (!both) both = common_bits(t, a, b);
  if (!both) return unknown_result(t, false);
  // a + b counts the common bits twice.
  Term result = opcode == IR_AND
                    ? both
                    : term_add_scaled(term_add(a, b), num(opcode == IR_OR ? -1 : -2), both);
  heap_assume_range(t->arena, t->heap, result, t->instruction->type);
  return result;
}

void transfer_expose_stride(const Transfer *t, Term fact) {
  const TermNode *node = term_node(fact);
  if ((node->kind != TERM_EQUATION && node->kind != TERM_DISEQUATION) || node->root ||
      node->count != 2)
    return;
  // A quotient is newer than its dividend, and so comes second.
  const Monomial *dividend = &node->monomials[0], *quotient = &node->monomials[1];
  if (!num_is(dividend->coefficient, 1) || num_is(num_abs(quotient->coefficient), 1)) return;
  // The only remainder of 2 that is not 0 is 1.
  Term zero = term_plus(term_operand(fact), -(node->kind == TERM_DISEQUATION));
  if (!holds(t, term_eq(zero, TERM_ZERO))) return;
  Term multiple = term_subtract(dividend->variable, zero);
  for (int i = t->state->frames.items[0].base; i < t->heap->slots.count; i++) {
    Term *value = &t->heap->slots.items[i].term;
    if (*value && !term_root(*value)) *value = term_replace(*value, dividend->variable, multiple);
  }
}

Term transfer_as_integer(const Transfer *t, Term term, Scalar type) {
  Term root = term_root(term);
  bool stays_pointer = term_is_constant(term_subtract(term, root)) || term_is_rigid(root) ||
                       heap_chunk_at(t->heap, root);
  return type.bits == t->machine->program->pointer_bits && stays_pointer ? term
                                                                         : transfer_fresh(t, type);
}

Term transfer_convert(const Transfer *t, Term term, Scalar from, Scalar to) {
  if (term_root(term)) return to.kind == SCALAR_POINTER ? term : transfer_as_integer(t, term, to);
  bool widens = from.kind != SCALAR_UNBOUNDED && from.kind != SCALAR_POINTER &&
                num_compare(scalar_min(to), scalar_min(from)) <= 0 &&
                from.bits - scalar_is_signed(from) <= to.bits - scalar_is_signed(to);
  return widens ? term : wrap(t, term, to);
}

// Integer operations where an operand holds a pointer.
static Term address_arithmetic(const Transfer *t, Term a, Term b) {
  Opcode opcode = t->instruction->opcode;
  Scalar type = t->instruction->type;
  if (opcode == IR_SUBTRACT && term_root(a) == term_root(b))
    return wrap(t, term_subtract(a, b), type);
  bool is_signed_fault = scalar_is_signed(type) && !t->instruction->wraps;
  bool moves =
      opcode == IR_ADD ? !term_root(a) || !term_root(b) : opcode == IR_SUBTRACT && !term_root(b);
  if (!moves) {
    bool is_bitwise = opcode == IR_AND || opcode == IR_OR || opcode == IR_XOR;
    Term known = term_root(a) ? transfer_fresh(t, type) : a;
    if (is_bitwise) return bitwise(t, known, term_root(b) ? transfer_fresh(t, type) : b);
    return unknown_result(t, is_signed_fault || opcode > IR_MULTIPLY);
  }
  if (is_signed_fault) transfer_may_fault(t, PROPERTY_ARITHMETIC, OVERFLOW);
  Term pointer = term_root(a) ? a : b;
  Term root = term_root(pointer),
       offset = term_subtract(term_add_scaled(a, num(opcode == IR_ADD ? 1 : -1), b), root);
  pointer = term_add(root, wrap(t, offset, (Scalar){SCALAR_SIGNED, type.bits}));
  // An integer that is moved by some amount may come to be the address of another block.
  bool stays = term_is_constant(term_subtract(pointer, root)) ||
               heap_holds_byte(t->heap, pointer) ||
               heap_holds_byte(t->heap, term_plus(pointer, -1));
  return stays ? pointer : transfer_fresh(t, type);
}

static Term operate(const Transfer *t, Term a, Term b) {
  const Instruction *instruction = t->instruction;
  Scalar from = instruction->a.type, to = instruction->type;
  if (term_is_constant(a) && term_is_constant(b)) {
    Num result;
    const char *fault = ir_evaluate(instruction, term_constant(a), term_constant(b), &result);
    if (fault) transfer_fault(t, PROPERTY_ARITHMETIC, fault);
    return fault ? TERM_NONE : term_number(result);
  }
  if (from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT) {
    Term result = transfer_float_operation(t, a, b);
    return result ? result : unknown_result(t, to.kind != SCALAR_FLOAT);
  }
  if (instruction->opcode == IR_CONVERT) return transfer_convert(t, a, from, to);
  if (term_root(a) || term_root(b)) return address_arithmetic(t, a, b);
  switch (instruction->opcode) {
  case IR_ADD: return fit(t, term_add(a, b));
  case IR_SUBTRACT: return fit(t, term_subtract(a, b));
  case IR_MULTIPLY: return fit(t, multiply(t, a, b));
  case IR_DIVIDE:
  case IR_REMAINDER: return divide(t, a, b);
  case IR_SHIFT_LEFT:
  case IR_SHIFT_RIGHT: return shift(t, a, b);
  default:
    assert(instruction->opcode >= IR_AND && instruction->opcode <= IR_XOR);
    return bitwise(t, a, b);
  }
}

void transfer_arithmetic(const Transfer *t, Value a, Value b) {
  Term result = operate(t, a.term, b.term ? b.term : TERM_ZERO);
  if (!result) return;
  // Repeated squaring would otherwise fill the memory within a few steps.
  budget_spend(t->executor->budget, num_bit_length(term_constant(result)) / 256 * 16);
  transfer_finish(t, (Value){result, a.undefined || b.undefined});
}

void transfer_pointer_arithmetic(const Transfer *t, Value a, Value b) {
  const Instruction *instruction = t->instruction;
  Term result;
  if (instruction->opcode == IR_DIFFERENCE)
    result = term_root(a.term) == term_root(b.term)
                 ? wrap(t, term_subtract(a.term, b.term), instruction->type)
                 : transfer_fresh(t, instruction->type);
  else if (term_root(b.term))
    result = a.term == TERM_ZERO && instruction->offset == 1 ? b.term : term_fresh(SORT_POINTER);
  else result = term_add_scaled(a.term, num(instruction->offset), b.term);
  transfer_finish(t, (Value){result, a.undefined || b.undefined});
}

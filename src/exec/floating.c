// Floats against constants. Within one sign, bit patterns are ordered as their magnitudes are, with
// the NaNs last, so a range of floats is a range of integers.
#include "exec/transfer.h"

#include "arith/arith.h"
#include "heap/facts.h"
#include "ir/evaluate.h"
#include "ir/floating.h"

// x87's format has patterns that are out of order.
static bool is_ordered(Scalar type) { return type.kind != SCALAR_FLOAT || type.bits != 80; }

static Num sign_bit(Scalar type) { return num_power_of_two(type.bits - 1); }

static bool is_negative(Scalar type, Num pattern) {
  return num_compare(pattern, sign_bit(type)) >= 0;
}

// Ranks are ordered as the floats are. Both zeros have rank 0, and NaNs lie beyond the infinities.
static Num rank_of(Scalar type, Num pattern) {
  return is_negative(type, pattern) ? num_subtract(sign_bit(type), pattern) : pattern;
}

static int compare_to_infinity(Scalar type, Num pattern) {
  return num_compare(num_abs(rank_of(type, pattern)), floating_infinity(type.bits));
}

// Ranges cost case splits, which pay only where a float may become an integer.
static bool wants_ranges(const Transfer *t) {
  vec_each (frame, &t->state->frames)
    vec_each (each, &frame->function->code)
      if (each->opcode == IR_CONVERT && each->a.type.kind == SCALAR_FLOAT &&
          each->type.kind != SCALAR_FLOAT)
        return true;
  return false;
}

// 1 if the fact holds and -1 if it does not, after a case split if need be; otherwise 0.
static int settle(const Transfer *t, Term fact) {
  if (transfer_can_split(t)) return transfer_decide(t, fact) ? 1 : -1;
  return heap_implies(t->heap, fact) ? 1 : -heap_implies(t->heap, term_not(fact));
}

// The fact that the float's rank is from `low` to `high`, or TERM_NONE.
static Term rank_between(const Transfer *t, Scalar type, Term pattern, Num low, Num high) {
  Term sign = term_number(sign_bit(type));
  // Where all the range has one sign, patterns of the other are outside it anyway.
  int side = num_sign(low) > 0 ? 1 : num_sign(high) < 0 ? -1 : settle(t, term_lt(pattern, sign));
  if (!side) return TERM_NONE;
  Term rank = side > 0 ? pattern : term_subtract(sign, pattern);
  if (num_equal(low, high)) return term_eq(rank, term_number(low));
  Term above = term_le(term_number(low), rank), below = term_le(rank, term_number(high));
  if (heap_implies(t->heap, below)) return above;
  int is_above = settle(t, above);
  return !is_above ? TERM_NONE : is_above > 0 ? below : TERM_FALSE;
}

Term transfer_float_comparison(const Transfer *t, Term a, Term b) {
  Relation relation = t->instruction->relation;
  Scalar type = t->instruction->a.type;
  bool is_reversed = term_is_constant(a);
  Term unknown = is_reversed ? b : a, other = is_reversed ? a : b;
  if (!is_ordered(type) || term_root(unknown) || (a != b && !term_is_constant(other)) ||
      !wants_ranges(t))
    return TERM_NONE;
  Num high = floating_infinity(type.bits), low = num_negate(high);
  if (a == b ? relation == RELATION_LT : compare_to_infinity(type, term_constant(other)) > 0)
    return relation == RELATION_NE ? TERM_TRUE : TERM_FALSE;
  if (a != b) {
    Num rank = rank_of(type, term_constant(other)), gap = num(relation == RELATION_LT);
    if (relation <= RELATION_NE || is_reversed) low = num_add(rank, gap);
    if (relation <= RELATION_NE || !is_reversed) high = num_subtract(rank, gap);
  }
  Term fact = rank_between(t, type, unknown, low, high);
  return fact && relation == RELATION_NE ? term_not(fact) : fact;
}

// The least and greatest value of an integer, or pattern of a float that is finite and of one sign.
static bool find_ends(const Transfer *t, Scalar type, Term value, Num ends[2]) {
  if (term_root(value)) return false;
  Interval bounds = arith_bounds(&t->heap->facts, value);
  if (type.kind == SCALAR_FLOAT && (!bounds.has_low || num_sign(bounds.low) < 0))
    bounds.has_low = true, bounds.low = num(0);
  if (!bounds.has_low || !bounds.has_high || num_compare(bounds.low, bounds.high) > 0) return false;
  ends[0] = bounds.low, ends[1] = bounds.high;
  return type.kind != SCALAR_FLOAT || (is_negative(type, ends[0]) == is_negative(type, ends[1]) &&
                                       compare_to_infinity(type, ends[1]) < 0);
}

// Rounding keeps order, so these results lie between those for the ends of the operand's range.
static bool is_monotonic(const Instruction *instruction, Term a, Term b) {
  if (instruction->opcode == IR_CONVERT) return true;
  Term fixed = term_is_constant(a) ? a : b;
  if (!term_is_constant(fixed) || compare_to_infinity(instruction->type, term_constant(fixed)) >= 0)
    return false;
  return instruction->opcode != IR_DIVIDE ||
         (fixed == b && num_sign(rank_of(instruction->type, term_constant(b))));
}

Term transfer_float_operation(const Transfer *t, Term a, Term b) {
  const Instruction *instruction = t->instruction;
  Scalar from = instruction->a.type, to = instruction->type;
  bool is_first = !term_is_constant(a);
  Num ends[2];
  if (!is_ordered(from) || !is_ordered(to) || !is_monotonic(instruction, a, b) ||
      !wants_ranges(t) || !find_ends(t, from, is_first ? a : b, ends))
    return TERM_NONE;
  for (Num *end = ends; end < ends + 2; end++)
    if (ir_evaluate(instruction, is_first ? *end : term_constant(a),
                    is_first ? term_constant(b) : *end, end))
      return TERM_NONE;
  if (to.kind == SCALAR_FLOAT && is_negative(to, ends[0]) != is_negative(to, ends[1]))
    return TERM_NONE;
  int least = num_compare(ends[0], ends[1]) > 0;
  return transfer_any_between(t, ends[least], ends[!least]);
}

// Float and double use the host's. Other formats compute on exact rationals and round once; zeros,
// infinities and NaNs behave alike in all formats, so a double stands in for them.
#include "ir/floating.h"

#include <assert.h>
#include <float.h>
#include <glib.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "the host must round each operation to its own type");

typedef struct {
  int precision;     // with the leading bit
  int fraction_bits; // as stored: x87 stores the leading bit
  int bias;
} Format;

static Format format_of(int bits) {
  switch (bits) {
  case 16: return (Format){11, 10, 15};
  case 32: return (Format){24, 23, 127};
  case 64: return (Format){53, 52, 1023};
  case 80: return (Format){64, 64, 16383};
  default: assert(bits == 128); return (Format){113, 112, 16383};
  }
}

static bool is_native(int bits) { return bits == 32 || bits == 64; }

typedef union {
  uint32_t narrow_bits;
  uint64_t wide_bits;
  float narrow;
  double wide;
} Native;

static double native_value(int bits, Num a) {
  if (bits == 32) return (Native){.narrow_bits = (uint32_t)a.word}.narrow;
  return (Native){.wide_bits = (uint64_t)a.word}.wide;
}

// A double has over twice the precision of a float, so rounding the result of one operation on
// floats first to a double does no harm.
static Num native_pattern(int bits, double value) {
  if (bits == 32) return num((Native){.narrow = (float)value}.narrow_bits);
  return num_unsigned((Native){.wide = value}.wide_bits);
}

static double native_arithmetic(Opcode opcode, double a, double b) {
  switch (opcode) {
  case IR_ADD: return a + b;
  case IR_SUBTRACT: return a - b;
  case IR_MULTIPLY: return a * b;
  default: assert(opcode == IR_DIVIDE); return a / b;
  }
}

static void scale(mpq_ptr value, long exponent) {
  if (exponent >= 0) mpq_mul_2exp(value, value, (mp_bitcnt_t)exponent);
  else mpq_div_2exp(value, value, (mp_bitcnt_t)-exponent);
}

// Sets `value`, and returns the stand-in: 1, 0, infinity or NaN, with the number's sign.
static double decode(int bits, Num pattern, mpq_ptr value) {
  Format format = format_of(bits);
  Num unit = num_power_of_two(format.fraction_bits);
  Num leading = num_power_of_two(format.precision - 1);
  long high = num_int64(num_quotient(pattern, unit)), top = 2L * format.bias + 1;
  long exponent = high & top;
  double sign = high > top ? -1 : 1;
  Num significand = num_remainder(pattern, unit);
  if (exponent == top)
    return copysign(num_sign(num_remainder(significand, leading)) ? NAN : INFINITY, sign);
  if (exponent) significand = num_or(significand, leading);
  mpq_set_ui(value, 0, 1);
  num_to_mpz(mpq_numref(value), sign < 0 ? num_negate(significand) : significand);
  scale(value, MAX(exponent, 1) - format.bias - (format.precision - 1));
  return sign * num_sign(significand);
}

static Num assemble(int bits, bool is_negative, long exponent, Num significand) {
  Format format = format_of(bits);
  Num unit = num_power_of_two(format.fraction_bits);
  long high = exponent + (is_negative ? 2L * format.bias + 2 : 0);
  return num_add(num_multiply(num(high), unit), num_remainder(significand, unit));
}

// A zero, an infinity or a NaN.
static Num encode_special(int bits, double special) {
  Format format = format_of(bits);
  if (special == 0) return assemble(bits, signbit(special), 0, num(0));
  Num significand =
      num_multiply(num(isnan(special) ? 3 : 2), num_power_of_two(format.precision - 2));
  return assemble(bits, signbit(special), 2L * format.bias + 1, significand);
}

Num floating_infinity(int bits) { return encode_special(bits, INFINITY); }

// Of a positive number; ties go to even.
static Num nearest_integer(mpq_srcptr value) {
  mpz_t quotient, remainder;
  mpz_inits(quotient, remainder, NULL);
  mpz_fdiv_qr(quotient, remainder, mpq_numref(value), mpq_denref(value));
  mpz_mul_2exp(remainder, remainder, 1);
  int side = mpz_cmp(remainder, mpq_denref(value));
  if (side > 0 || (side == 0 && mpz_odd_p(quotient))) mpz_add_ui(quotient, quotient, 1);
  Num nearest = num_from_mpz(quotient);
  mpz_clears(quotient, remainder, NULL);
  return nearest;
}

// Rounds a number that is not 0, and spoils it.
static Num encode(int bits, mpq_ptr value) {
  Format format = format_of(bits);
  bool is_negative = mpq_sgn(value) < 0;
  mpq_abs(value, value);
  long power =
      (long)mpz_sizeinbase(mpq_numref(value), 2) - (long)mpz_sizeinbase(mpq_denref(value), 2);
  scale(value, -power);
  long exponent = MAX(power - (mpq_cmp_ui(value, 1, 1) < 0) + format.bias, 1);
  scale(value, power - (exponent - format.bias) + format.precision - 1);
  Num significand = nearest_integer(value);
  if (num_bit_length(significand) < format.precision) exponent = 0;
  if (num_bit_length(significand) > format.precision) {
    significand = num_quotient(significand, num(2));
    exponent++;
  }
  if (exponent > 2L * format.bias) return encode_special(bits, is_negative ? -INFINITY : INFINITY);
  return assemble(bits, is_negative, exponent, significand);
}

Num floating_arithmetic(Opcode opcode, int bits, Num a, Num b) {
  if (is_native(bits))
    return native_pattern(bits,
                          native_arithmetic(opcode, native_value(bits, a), native_value(bits, b)));
  mpq_t left, right;
  mpq_inits(left, right, NULL);
  double x = decode(bits, a, left), y = decode(bits, b, right);
  bool is_exact = isfinite(x) && isfinite(y) && (opcode != IR_DIVIDE || y != 0);
  if (is_exact && opcode == IR_ADD) mpq_add(left, left, right);
  if (is_exact && opcode == IR_SUBTRACT) mpq_sub(left, left, right);
  if (is_exact && opcode == IR_MULTIPLY) mpq_mul(left, left, right);
  if (is_exact && opcode == IR_DIVIDE) mpq_div(left, left, right);
  Num result = is_exact && mpq_sgn(left) ? encode(bits, left)
                                         : encode_special(bits, native_arithmetic(opcode, x, y));
  mpq_clears(left, right, NULL);
  return result;
}

static bool native_relation_holds(Relation relation, double a, double b) {
  switch (relation) {
  case RELATION_EQ: return a == b;
  case RELATION_NE: return a != b;
  case RELATION_LT: return a < b;
  default: return a <= b;
  }
}

bool floating_relation_holds(Relation relation, int bits, Num a, Num b) {
  if (is_native(bits))
    return native_relation_holds(relation, native_value(bits, a), native_value(bits, b));
  mpq_t left, right;
  mpq_inits(left, right, NULL);
  double x = decode(bits, a, left), y = decode(bits, b, right);
  bool holds = isfinite(x) && isfinite(y) ? native_relation_holds(relation, mpq_cmp(left, right), 0)
                                          : native_relation_holds(relation, x, y);
  mpq_clears(left, right, NULL);
  return holds;
}

Num floating_convert(int from_bits, int to_bits, Num a) {
  if (from_bits == to_bits) return a;
  if (is_native(from_bits) && is_native(to_bits))
    return native_pattern(to_bits, native_value(from_bits, a));
  mpq_t value;
  mpq_init(value);
  double stand_in = decode(from_bits, a, value);
  Num result = mpq_sgn(value) ? encode(to_bits, value) : encode_special(to_bits, stand_in);
  mpq_clear(value);
  return result;
}

Num floating_from_integer(int bits, Num integer) {
  if (num_is(integer, 0)) return integer;
  if (is_native(bits) && num_bit_length(integer) <= DBL_MANT_DIG)
    return native_pattern(bits, (double)num_int64(integer));
  mpq_t value;
  mpq_init(value);
  num_to_mpz(mpq_numref(value), integer);
  Num result = encode(bits, value);
  mpq_clear(value);
  return result;
}

bool floating_to_integer(int bits, Num a, Num *integer) {
  if (is_native(bits) && fabs(native_value(bits, a)) < 0x1p63) {
    *integer = num((int64_t)native_value(bits, a));
    return true;
  }
  mpq_t value;
  mpq_init(value);
  bool is_finite = isfinite(decode(bits, a, value));
  mpz_tdiv_q(mpq_numref(value), mpq_numref(value), mpq_denref(value));
  *integer = num_from_mpz(mpq_numref(value));
  mpq_clear(value);
  return is_finite;
}

const char *floating_text(Arena *arena, int bits, Num a) {
  Num wide = floating_convert(bits, 64, num_wrap(a, bits, false));
  return arena_format(arena, "%.*g", bits <= 32 ? 9 : 17, native_value(64, wide));
}

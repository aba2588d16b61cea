// Checks evaluate.h against the host's own arithmetic.
#include "ir/evaluate.h"
#include "support/testing.h"

#include <float.h>
#include <glib.h>
#include <math.h>

typedef unsigned __int128 Wide;

static const Scalar int32 = {SCALAR_SIGNED, 32}, int64 = {SCALAR_SIGNED, 64};

static Num from_wide(Wide bits) {
  return num_add(num_multiply(num_unsigned((uint64_t)(bits >> 64)), num_power_of_two(64)),
                 num_unsigned((uint64_t)bits));
}

// Long runs of equal bits find the edge cases.
static Wide random_bits(GRand *random) {
  Wide bits = 0;
  for (int filled = 0; filled < 256;) {
    int run = g_rand_int_range(random, 1, g_rand_boolean(random) ? 4 : 50);
    bits = bits << run | (g_rand_boolean(random) ? ((Wide)1 << run) - 1 : 0);
    filled += run;
  }
  return bits;
}

static void expect(Instruction instruction, Num a, Num b, bool faults, Num expected) {
  Num result;
  assert_int_equal(ir_evaluate(&instruction, a, b, &result) != NULL, faults);
  if (!faults) assert_true(num_equal(result, expected));
}

static Instruction operation(Opcode opcode, Scalar type) {
  return (Instruction){.opcode = opcode, .type = type, .a.type = type};
}

static Instruction conversion(Scalar from, Scalar to) {
  return (Instruction){.opcode = IR_CONVERT, .type = to, .a.type = from};
}

static void signed_operations_fault_exactly_when_c_leaves_them_undefined(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 50000; round++) {
    int32_t a = (int32_t)random_bits(random), b = (int32_t)random_bits(random), wrapped;
    bool overflows = __builtin_add_overflow(a, b, &wrapped);
    expect(operation(IR_ADD, int32), num(a), num(b), overflows, num(wrapped));
    overflows = __builtin_sub_overflow(a, b, &wrapped);
    expect(operation(IR_SUBTRACT, int32), num(a), num(b), overflows, num(wrapped));
    overflows = __builtin_mul_overflow(a, b, &wrapped);
    Instruction product = operation(IR_MULTIPLY, int32);
    expect(product, num(a), num(b), overflows, num(wrapped));
    product.wraps = true;
    expect(product, num(a), num(b), false, num(wrapped));
    expect(operation(IR_MULTIPLY, (Scalar){SCALAR_UNBOUNDED, 32}), num(a), num(b), false,
           num((int64_t)a * b));
    bool bad = b == 0 || (a == INT32_MIN && b == -1);
    expect(operation(IR_DIVIDE, int32), num(a), num(b), bad, num(bad ? 0 : a / b));
    expect(operation(IR_REMAINDER, int32), num(a), num(b), bad, num(bad ? 0 : a % b));
    int count = g_rand_int_range(random, -2, 35);
    bad = count < 0 || count > 31;
    expect(operation(IR_SHIFT_RIGHT, int32), num(a), num(count), bad, num(bad ? 0 : a >> count));
    bad = bad || a < 0 || a > INT32_MAX >> count;
    expect(operation(IR_SHIFT_LEFT, int32), num(a), num(count), bad, num(bad ? 0 : a << count));
    expect(conversion(int32, (Scalar){SCALAR_SIGNED, 8}), num(a), num(0), false, num((int8_t)a));
  }
}

static void unsigned_operations_wrap_at_every_width(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int round = 0; round < 5000; round++) {
    int bits = 1 + round % 128, count = g_rand_int_range(random, 0, bits);
    Scalar type = {SCALAR_UNSIGNED, (uint8_t)bits};
    Wide mask = ~(Wide)0 >> (128 - bits);
    Wide a = random_bits(random) & mask, b = (random_bits(random) & mask) | 1;
    const Wide results[] = {[IR_ADD] = a + b,
                            [IR_SUBTRACT] = a - b,
                            [IR_MULTIPLY] = a * b,
                            [IR_DIVIDE] = a / b,
                            [IR_REMAINDER] = a % b,
                            [IR_AND] = a & b,
                            [IR_OR] = a | b,
                            [IR_XOR] = a ^ b,
                            [IR_SHIFT_LEFT] = a << count,
                            [IR_SHIFT_RIGHT] = a >> count};
    for (Opcode opcode = IR_ADD; opcode <= IR_SHIFT_RIGHT; opcode++)
      expect(operation(opcode, type), from_wide(a),
             opcode >= IR_SHIFT_LEFT ? num(count) : from_wide(b), false,
             from_wide(results[opcode] & mask));
  }
}

// x87's format on x86, and the 128-bit one on most other hosts.
static const Scalar extended = {SCALAR_FLOAT, LDBL_MANT_DIG == 64 ? 80 : 8 * sizeof(long double)};

static Num pattern(const void *value, int bits) {
  Wide word = 0;
  memcpy(&word, value, (size_t)bits / 8);
  return from_wide(word);
}

static long double random_extended(GRand *random) {
  static const long double specials[] = {0, INFINITY, NAN, LDBL_MAX, LDBL_MIN, LDBL_TRUE_MIN};
  static const int ranges[] = {2, 70, 200, 1100, 16500};
  int range = ranges[g_rand_int_range(random, 0, G_N_ELEMENTS(ranges))];
  long double value =
      g_rand_int_range(random, 0, 8)
          ? ldexpl((long double)random_bits(random), g_rand_int_range(random, -range, range) - 128)
          : specials[g_rand_int_range(random, 0, G_N_ELEMENTS(specials))];
  return g_rand_boolean(random) ? value : -value;
}

static void expect_float(Instruction instruction, Num a, Num b, const void *expected) {
  Scalar type = instruction.type;
  Num result, wanted = pattern(expected, type.bits);
  assert_null(ir_evaluate(&instruction, a, b, &result));
  if (ir_relation_holds(RELATION_EQ, type, wanted, wanted)) assert_true(num_equal(result, wanted));
  else assert_true(ir_relation_holds(RELATION_NE, type, result, result));
}

static void floats_round_as_the_hardware_does(void **state) {
  (void)state;
  const Scalar single = {SCALAR_FLOAT, 32}, twice = {SCALAR_FLOAT, 64};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int round = 0; round < 10000; round++) {
    long double a = random_extended(random), b = round % 16 ? random_extended(random) : a;
    Num x = pattern(&a, extended.bits), y = pattern(&b, extended.bits);
    float c = (float)a, d = (float)b;
    const long double results[] = {a + b, a - b, a * b, a / b};
    const float single_results[] = {c + d, c - d, c * d, c / d};
    const bool relations[] = {a == b, a != b, a < b, a <= b};
    for (int i = 0; i < 4; i++) {
      expect_float(operation(IR_ADD + i, extended), x, y, &results[i]);
      expect_float(operation(IR_ADD + i, single), pattern(&c, 32), pattern(&d, 32),
                   &single_results[i]);
      assert_int_equal(ir_relation_holds(RELATION_EQ + i, extended, x, y), relations[i]);
    }
    expect_float(conversion(extended, single), x, y, &c);
    expect_float(conversion(extended, twice), x, y, &(double){(double)a});
    expect_float(conversion(single, extended), pattern(&c, 32), y, &(long double){c});
    Wide integer = random_bits(random) >> round % 128;
    Scalar wide = {SCALAR_UNSIGNED, 128};
    expect_float(conversion(wide, single), from_wide(integer), y, &(float){(float)integer});
    bool fits = truncl(a) >= -0x1p63L && a < 0x1p63L;
    expect(conversion(extended, int64), x, y, !fits, num(fits ? (int64_t)a : 0));
    fits = c >= -0x1p31F && c < 0x1p31F;
    expect(conversion(single, int32), pattern(&c, 32), y, !fits, num(fits ? (int32_t)c : 0));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(signed_operations_fault_exactly_when_c_leaves_them_undefined),
      cmocka_unit_test(unsigned_operations_wrap_at_every_width),
      cmocka_unit_test(floats_round_as_the_hardware_does),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/num.h"
#include "support/testing.h"

#include <glib.h>

static void agrees_with_gmp_around_the_inline_limit(void **state) {
  (void)state;
  const struct {
    Num (*ours)(Num, Num);
    void (*theirs)(mpz_ptr, mpz_srcptr, mpz_srcptr);
  } operations[] = {{num_add, mpz_add},          {num_subtract, mpz_sub},
                    {num_multiply, mpz_mul},     {num_quotient, mpz_tdiv_q},
                    {num_remainder, mpz_tdiv_r}, {num_floor_divide, mpz_fdiv_q},
                    {num_gcd, mpz_gcd},          {num_and, mpz_and},
                    {num_or, mpz_ior},           {num_xor, mpz_xor}};
  gmp_randstate_t random;
  gmp_randinit_default(random);
  mpz_t a, b, expected;
  mpz_inits(a, b, expected, NULL);
  for (unsigned round = 0; round < 20000; round++) {
    mpz_rrandomb(a, random, gmp_urandomm_ui(random, 135));
    mpz_rrandomb(b, random, 1 + gmp_urandomm_ui(random, 135));
    if (round & 1) mpz_neg(a, a);
    if (round & 2) mpz_neg(b, b);
    Num x = num_from_mpz(a), y = num_from_mpz(b);
    assert_int_equal(num_compare(x, y) < 0, mpz_cmp(a, b) < 0);
    assert_int_equal(num_bit_length(y), mpz_sizeinbase(b, 2));
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
      operations[i].theirs(expected, a, b);
      assert_true(num_equal(operations[i].ours(x, y), num_from_mpz(expected)));
    }
  }
  mpz_clears(a, b, expected, NULL);
  gmp_randclear(random);
}

static void wraps_to_a_width(void **state) {
  (void)state;
  assert_true(num_is(num_wrap(num(200), 8, true), -56));
  assert_true(num_is(num_wrap(num(-1), 8, false), 255));
  assert_true(num_is(num_wrap(num_wrap(num(-1), 128, false), 128, true), -1));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_gmp_around_the_inline_limit),
                                     cmocka_unit_test(wraps_to_a_width)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/num.h"

#include <assert.h>
#include <glib.h>

// A large number's word is its sign times (NUM_INLINE_LIMIT + its magnitude's index), so equality,
// sign and negation need no look-up.
static GPtrArray *magnitudes;
static GHashTable *magnitude_indexes;

static guint hash_magnitude(gconstpointer value) { return (guint)mpz_fdiv_ui(value, 4294967291U); }

static gboolean same_magnitude(gconstpointer a, gconstpointer b) { return mpz_cmpabs(a, b) == 0; }

static __int128 intern_magnitude(mpz_srcptr value) {
  if (!magnitudes) {
    magnitudes = g_ptr_array_new();
    magnitude_indexes = g_hash_table_new(hash_magnitude, same_magnitude);
  }
  mpz_t magnitude;
  mpz_roinit_n(magnitude, mpz_limbs_read(value), (mp_size_t)mpz_size(value));
  gpointer index;
  if (!g_hash_table_lookup_extended(magnitude_indexes, magnitude, NULL, &index)) {
    mpz_ptr copy = g_malloc(sizeof(mpz_t));
    mpz_init_set(copy, magnitude);
    index = GUINT_TO_POINTER(magnitudes->len);
    g_ptr_array_add(magnitudes, copy);
    g_hash_table_insert(magnitude_indexes, copy, index);
  }
  return NUM_INLINE_LIMIT + GPOINTER_TO_UINT(index);
}

Num num_from_mpz(mpz_srcptr value) {
  __int128 magnitude = mpz_sizeinbase(value, 2) <= 126
                           ? (__int128)mpz_getlimbn(value, 1) << 64 | mpz_getlimbn(value, 0)
                           : intern_magnitude(value);
  return (Num){mpz_sgn(value) < 0 ? -magnitude : magnitude};
}

void num_to_mpz(mpz_ptr result, Num a) {
  __int128 magnitude = num_abs(a).word;
  if (num_is_inline(a)) mpz_import(result, 1, -1, sizeof magnitude, 0, 0, &magnitude);
  else mpz_set(result, g_ptr_array_index(magnitudes, (guint)(magnitude - NUM_INLINE_LIMIT)));
  if (a.word < 0) mpz_neg(result, result);
}

Num num_through_gmp(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Num a, Num b) {
  mpz_t left, right;
  mpz_inits(left, right, NULL);
  num_to_mpz(left, a);
  num_to_mpz(right, b);
  operation(left, left, right);
  Num result = num_from_mpz(left);
  mpz_clears(left, right, NULL);
  return result;
}

static bool both_inline(Num a, Num b) { return num_is_inline(a) && num_is_inline(b); }

// A division of 128 bits is a call of the compiler's library, and several times slower.
static __int128 divide(__int128 a, __int128 b) {
  if (b == -1) return -a;
  return a == (int64_t)a && b == (int64_t)b ? (int64_t)a / (int64_t)b : a / b;
}

static __int128 rest(__int128 a, __int128 b) { return a - divide(a, b) * b; }

Num num_quotient(Num a, Num b) {
  assert(b.word != 0);
  return both_inline(a, b) ? (Num){divide(a.word, b.word)} : num_through_gmp(mpz_tdiv_q, a, b);
}

Num num_remainder(Num a, Num b) {
  assert(b.word != 0);
  return both_inline(a, b) ? (Num){rest(a.word, b.word)} : num_through_gmp(mpz_tdiv_r, a, b);
}

Num num_floor_divide(Num a, Num b) {
  assert(b.word != 0);
  if (!both_inline(a, b)) return num_through_gmp(mpz_fdiv_q, a, b);
  __int128 quotient = divide(a.word, b.word);
  return (Num){quotient - (quotient * b.word != a.word && (a.word < 0) != (b.word < 0))};
}

Num num_gcd(Num a, Num b) {
  if (!both_inline(a, b)) return num_through_gmp(mpz_gcd, a, b);
  __int128 x = num_abs(a).word, y = num_abs(b).word;
  while (y > 1) {
    __int128 smaller = rest(x, y);
    x = y;
    y = smaller;
  }
  return (Num){y ? 1 : x};
}

Num num_and(Num a, Num b) {
  if (both_inline(a, b) && num_word_fits(a.word & b.word)) return (Num){a.word & b.word};
  return num_through_gmp(mpz_and, a, b);
}

Num num_or(Num a, Num b) {
  return both_inline(a, b) ? (Num){a.word | b.word} : num_through_gmp(mpz_ior, a, b);
}

Num num_xor(Num a, Num b) {
  if (both_inline(a, b) && num_word_fits(a.word ^ b.word)) return (Num){a.word ^ b.word};
  return num_through_gmp(mpz_xor, a, b);
}

static void shift_left(mpz_ptr result, mpz_srcptr a, mpz_srcptr bits) {
  mpz_mul_2exp(result, a, mpz_get_ui(bits));
}

Num num_power_of_two(int exponent) {
  assert(exponent >= 0);
  if (exponent < 126) return (Num){(__int128)1 << exponent};
  return num_through_gmp(shift_left, num(1), num(exponent));
}

int num_bit_length(Num a) {
  __int128 magnitude = num_abs(a).word;
  if (!num_is_inline(a))
    return (int)mpz_sizeinbase(magnitudes->pdata[(guint)(magnitude - NUM_INLINE_LIMIT)], 2);
  if (magnitude >> 64) return 128 - __builtin_clzll((uint64_t)(magnitude >> 64));
  return magnitude ? 64 - __builtin_clzll((uint64_t)magnitude) : 0;
}

Num num_wrap(Num a, int bits, bool is_signed) {
  Num modulus = num_power_of_two(bits);
  Num low = num_and(a, num_subtract(modulus, num(1)));
  bool negative = is_signed && num_compare(low, num_power_of_two(bits - 1)) >= 0;
  return negative ? num_subtract(low, modulus) : low;
}

char *num_text(Arena *arena, Num a) {
  mpz_t value;
  mpz_init(value);
  num_to_mpz(value, a);
  char *text = mpz_get_str(arena_alloc(arena, mpz_sizeinbase(value, 10) + 2), 10, value);
  mpz_clear(value);
  return text;
}

// Exact integers, passed by value. Those below 2^126 in magnitude are held inline; larger ones are
// interned GMP numbers that live as long as the process. A zeroed Num is 0.
#pragma once

#include "base/arena.h"

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  __int128 word;
} Num;

#define NUM_INLINE_LIMIT ((__int128)1 << 126)

static inline bool num_word_fits(__int128 word) {
  return word < NUM_INLINE_LIMIT && word > -NUM_INLINE_LIMIT;
}
static inline bool num_is_inline(Num a) { return num_word_fits(a.word); }

static inline Num num(int64_t value) { return (Num){value}; }
static inline Num num_unsigned(uint64_t value) { return (Num){value}; }
static inline bool num_equal(Num a, Num b) { return a.word == b.word; }
static inline bool num_is(Num a, int64_t value) { return a.word == value; }
static inline int num_sign(Num a) { return (a.word > 0) - (a.word < 0); }
static inline bool num_fits_int64(Num a) { return a.word == (int64_t)a.word; }
static inline int64_t num_int64(Num a) { return (int64_t)a.word; }
static inline Num num_negate(Num a) { return (Num){-a.word}; }
static inline Num num_abs(Num a) { return a.word < 0 ? num_negate(a) : a; }

Num num_from_mpz(mpz_srcptr value);
void num_to_mpz(mpz_ptr result, Num a);

// The slow path of the inline functions below.
Num num_through_gmp(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Num a, Num b);

static inline Num num_add(Num a, Num b) {
  if (num_is_inline(a) && num_is_inline(b) && num_word_fits(a.word + b.word))
    return (Num){a.word + b.word};
  return num_through_gmp(mpz_add, a, b);
}

static inline Num num_subtract(Num a, Num b) { return num_add(a, num_negate(b)); }

static inline Num num_multiply(Num a, Num b) {
  __int128 product;
  if (num_is_inline(a) && num_is_inline(b) && !__builtin_mul_overflow(a.word, b.word, &product) &&
      num_word_fits(product))
    return (Num){product};
  return num_through_gmp(mpz_mul, a, b);
}

// Negative, zero or positive as a is below, at or above b.
static inline int num_compare(Num a, Num b) {
  if (num_is_inline(a) || num_is_inline(b)) return (a.word > b.word) - (a.word < b.word);
  return num_sign(num_subtract(a, b));
}

// The divisor must not be 0. `quotient` and `remainder` truncate, as C does.
Num num_quotient(Num a, Num b);
Num num_remainder(Num a, Num b);
Num num_floor_divide(Num a, Num b);
Num num_gcd(Num a, Num b);

// On two's complement numbers of unbounded width.
Num num_and(Num a, Num b);
Num num_or(Num a, Num b);
Num num_xor(Num a, Num b);

Num num_power_of_two(int exponent);

// The number of bits in the magnitude; 0 for 0.
int num_bit_length(Num a);

// The number that is congruent to `a` modulo 2^bits and fits a type of that width.
Num num_wrap(Num a, int bits, bool is_signed);

char *num_text(Arena *arena, Num a);

static inline uint64_t num_hash(Num a) {
  return (uint64_t)a.word + (uint64_t)(a.word >> 64) * 0xD6E8FEB86659FD93U;
}

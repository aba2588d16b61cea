#include <assert.h>
#include <stdint.h>

// proved
// requires emp
// ensures \result >= 0 && \result <= 255
uint8_t saturates(float x) {
  if (!(x > 0)) return 0;
  if (x > 255) return 255;
  return (uint8_t)x;
}

// proved
// requires emp
int16_t scales_a_sample(double x) { return x >= -1 && x <= 1 ? (int16_t)(x * 32767) : 0; }

// proved
uint8_t rounds_a_colour(float x) {
  if (x != x || x < 0.0) return 0;
  return x > 1.0 ? 255 : (uint8_t)(x * 255 + 0.5);
}

// proved
int picks_a_bucket(const float *x) {
  static const int sizes[4] = {1, 2, 3, 4};
  return *x >= 0 && *x < 4 ? sizes[(int)*x] : 0;
}

// unknown memory
int picks_one_too_many(float x) {
  static const int sizes[4] = {1, 2, 3, 4};
  return x >= 0 && x <= 4 ? sizes[(int)x] : 0;
}

// unknown arithmetic
uint8_t forgets_nan(float x) { return x < 0 ? 0 : x > 255 ? 255 : (uint8_t)x; }

// The constant is rounded up to 2^31.
// unknown arithmetic
int trusts_the_largest_int(float x) { return x >= 0 && x <= INT32_MAX ? (int)x : 0; }

// unknown arithmetic
int converts_anything(double x) { return (int)x; }

// unknown assertions
int asserts_a_range(float x) {
  assert(x > 0 && x < 10);
  return (int)x;
}

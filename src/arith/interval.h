// Ranges of integers, either end of which may be open. A zeroed interval holds every integer.
#pragma once

#include "base/num.h"

typedef struct {
  bool has_low, has_high;
  Num low, high;
} Interval;

static inline Interval interval_point(Num value) { return (Interval){true, true, value, value}; }
static inline Interval interval_from(Num low) { return (Interval){.has_low = true, .low = low}; }
static inline Interval interval_up_to(Num high) {
  return (Interval){.has_high = true, .high = high};
}

static inline bool interval_is_empty(const Interval *range) {
  return range->has_low && range->has_high && num_compare(range->low, range->high) > 0;
}

static inline bool interval_is_point(const Interval *range) {
  return range->has_low && range->has_high && num_equal(range->low, range->high);
}

static inline bool interval_contains(const Interval *range, Num value) {
  return (!range->has_low || num_compare(range->low, value) <= 0) &&
         (!range->has_high || num_compare(value, range->high) <= 0);
}

static inline bool interval_includes(const Interval *outer, const Interval *inner) {
  return (!outer->has_low || (inner->has_low && num_compare(outer->low, inner->low) <= 0)) &&
         (!outer->has_high || (inner->has_high && num_compare(inner->high, outer->high) <= 0));
}

// Intersects `range` with `other`.
static inline void interval_meet(Interval *range, Interval other) {
  if (other.has_low && (!range->has_low || num_compare(other.low, range->low) > 0)) {
    range->has_low = true;
    range->low = other.low;
  }
  if (other.has_high && (!range->has_high || num_compare(other.high, range->high) < 0)) {
    range->has_high = true;
    range->high = other.high;
  }
}

static inline Interval interval_negate(Interval range) {
  return (Interval){range.has_high, range.has_low, num_negate(range.high), num_negate(range.low)};
}

static inline Interval interval_shift(Interval range, Num offset) {
  if (range.has_low) range.low = num_add(range.low, offset);
  if (range.has_high) range.high = num_add(range.high, offset);
  return range;
}

// Adds `factor`, which is not 0, times any member of `other`.
static inline void interval_add_scaled(Interval *range, Num factor, const Interval *other) {
  Interval turned = num_sign(factor) < 0 ? interval_negate(*other) : *other;
  factor = num_abs(factor);
  range->has_low &= turned.has_low;
  range->has_high &= turned.has_high;
  if (range->has_low) range->low = num_add(range->low, num_multiply(factor, turned.low));
  if (range->has_high) range->high = num_add(range->high, num_multiply(factor, turned.high));
}

// The integers that lie in `range` when multiplied by `divisor`, which is not 0.
static inline Interval interval_divide(Interval range, Num divisor) {
  if (num_sign(divisor) < 0) range = interval_negate(range);
  divisor = num_abs(divisor);
  if (num_is(divisor, 1)) return range;
  if (range.has_low) range.low = num_negate(num_floor_divide(num_negate(range.low), divisor));
  if (range.has_high) range.high = num_floor_divide(range.high, divisor);
  return range;
}

// The member of a non-empty interval that is closest to 0.
static inline Num interval_smallest(const Interval *range) {
  if (range->has_low && num_sign(range->low) > 0) return range->low;
  return range->has_high && num_sign(range->high) < 0 ? range->high : num(0);
}

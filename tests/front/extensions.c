#include "check.h"

#include <limits.h>

struct pair {
  int a, b;
};

static int calls;
static int next(void) { return ++calls; }
int original(void) { return 3; }
int other_name(void) __attribute__((alias("original")));
int relabelled(void) __asm__("original");
static int hidden[2] = {1, 2}, labelled __asm__("label") = 3;
extern int revealed[2] __asm__("hidden"), label;
__attribute__((weak)) int replaceable(void) { return 4; }
static _Thread_local int per_thread = 5;

int main(void) {
  int x = 1;
  CHECK((next() ?: 9) == 1 && calls == 1 && (calls - 1 ?: 9) == 9);
  CHECK(_Generic(x, int : 1, default : next()) == 1 && _Generic(1.0F, float : 2, int : 3) == 2);
  CHECK(__builtin_choose_expr(sizeof x == 4, 7, next()) == 7 && calls == 1);
  CHECK(__builtin_types_compatible_p(__typeof__(next()), int) && !__builtin_constant_p(next()));
  CHECK(__builtin_constant_p(3) && __builtin_expect(x, 0) == 1 && calls == 1);
  CHECK(({
          long doubled = 2 * x;
          doubled;
        }) == 2);
  CHECK(({
          struct pair made = {x, 8};
          made;
        }).b == 8);
  for (;;)
    x = ({
      __label__ done;
      if (x > 2) break;
      goto done;
    done:
      x + 1;
    });
  CHECK(x == 3 && other_name() == 3 && relabelled() == 3 && replaceable() == 4 && per_thread == 5);
  revealed[1] = label++;
  CHECK(hidden[1] == 3 && labelled == 4);
  CHECK(__builtin_popcount(x) == 2 && __builtin_clz(x) == 30 && __builtin_ctzll(x * 8LL) == 3);
  CHECK(__builtin_ffs(x * 4) == 3 && __builtin_parity(x) == 0);
  CHECK(__builtin_bswap16(x) == 0x300 && __builtin_bswap32(x + 0x1200) == 0x3120000 &&
        __builtin_bswap64(x) == 3ULL << 56);

  unsigned long long product;
  CHECK(__builtin_add_overflow(INT_MAX, x, &x) && x == INT_MIN + 2);
  CHECK(!__builtin_ssub_overflow(x, 2, &x) && x == INT_MIN);
  CHECK(__builtin_mul_overflow(ULLONG_MAX, ULLONG_MAX, &product) && product == 1);
  CHECK(__builtin_isnan(x * __builtin_nan("")) && !__builtin_isinf(x + 0.5));
  return 0;
}

#include "check.h"

#define ONE(n)                                                                                     \
  case n:                                                                                          \
    return (n) + 1000;
#define FOUR(n, gap) ONE(n) ONE(n + gap) ONE(n + 2 * gap) ONE(n + 3 * gap)
#define SIXTEEN(n, gap)                                                                            \
  FOUR(n, gap) FOUR(n + 4 * gap, gap) FOUR(n + 8 * gap, gap) FOUR(n + 12 * gap, gap)
#define SIXTY_FOUR(n, gap)                                                                         \
  SIXTEEN(n, gap) SIXTEEN(n + 16 * gap, gap) SIXTEEN(n + 32 * gap, gap) SIXTEEN(n + 48 * gap, gap)

static int choose(int value) {
  switch (value) {
    SIXTY_FOUR(100, 3)
    SIXTY_FOUR(-64, 1)
  case 64 ... 70: return 1; SIXTY_FOUR(0, 1)
  }
  return 0;
}

static int choose_unsigned(unsigned value) {
  switch (value) {
    SIXTY_FOUR(-100, 1)
    SIXTY_FOUR(0, 2)
    SIXTY_FOUR(200, 1)
  default: return 0;
  }
}

int main(void) {
  for (int i = -120; i < 320; i++) {
    int is_listed = (i >= -64 && i < 64) || (i >= 100 && i < 292 && i % 3 == 1);
    CHECK(choose(i) == (is_listed ? i + 1000 : i >= 64 && i <= 70));
    is_listed =
        (i >= -100 && i < -36) || (i >= 0 && i < 128 && i % 2 == 0) || (i >= 200 && i < 264);
    CHECK(choose_unsigned(i) == (is_listed ? i + 1000 : 0));
  }
  return 0;
}

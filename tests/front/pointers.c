#include "check.h"

#include <stdint.h>

static int twice(int x) { return 2 * x; }
static int (*choose(void))(int) { return twice; }
static void bump(int *p) { ++*p; }
static int through_memory(int x) {
  bump(&x);
  return x;
}

int main(void) {
  int grid[3][4] = {{0}, {1, 2, 3, 4}}, *p = grid[1], (*row)[4] = grid;
  unsigned one = 1;
  void *bytes = p;

  CHECK(p[2] == 3 && 2 [p] == 3 && *(one + p) == 2 && (p + 3)[-1] == 3 && *(p + 2 - one) == 2);
  CHECK(*p++ == 1 && *++p == 3 && (p -= one)[0] == 2);
  CHECK(p - grid[1] == 1 && grid[1] - p == -1 && &grid[2] - row == 2 && (*++row)[3] == 4);
  CHECK(*(int *)(bytes + sizeof(int)) == 2 && p > grid[1] && p <= &grid[1][1] && p != 0);
  CHECK(*(int *)((uintptr_t)p + sizeof(int)) == 3 && &*p == p);
  CHECK(choose()(4) == 8 && (**choose)()(1) == 2 && choose() == &twice);
  CHECK(through_memory(1) == 2);
  p = 0;
  CHECK(!p && &*p == 0 && (p ?: grid[1])[0] == 1);
  return 0;
}

#include "check.h"

struct flags {
  unsigned low : 3;
  int : 2;
  int sign : 4;
  _Bool on : 1;
  unsigned : 0;
  unsigned long long wide : 40;
  int one : 1;
  unsigned whole : 32;
};

struct __attribute__((packed)) tight {
  char first : 3;
  unsigned straddles : 31;
};

static struct flags initial = {9, -3, 2, .one = -1};

int main(void) {
  struct flags f = {.sign = 7, .wide = -1};
  struct tight t = {1, 0x7fffffff};

  CHECK(initial.low == 1 && initial.sign == -3 && initial.on == 1 && initial.one == -1);
  CHECK(f.low == 0 && f.wide == 0xffffffffffULL);
  CHECK((f.low = 12) == 4 && f.low - 5 < 0 && f.whole - 1 > 0);
  CHECK(f.sign++ == 7 && f.sign == -8 && (f.sign -= 1) == 7);
  CHECK((f.on = 4) == 1 && (f.on += 1) == 1 && ++f.on == 1 && f.on-- == 1 && !f.on);
  CHECK((f.one = 3 > 2) == -1 && (f.low /= -1) == 4);
  CHECK((t.straddles += 1U) == 0 && t.first == 1 && sizeof t == 5);
  return 0;
}

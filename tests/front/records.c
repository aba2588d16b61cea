#include "check.h"

#include <stddef.h>

struct point {
  int x, y;
};
struct shape {
  char tag;
  struct point corners[2];
  union {
    unsigned word;
    struct {
      unsigned char low, high;
    };
  };
};
union number {
  int integer;
  float real;
};
struct empty {};

static struct point flip(struct point p) {
  int x = p.x;
  p.x = p.y;
  p.y = x;
  return p;
}

static struct shape make(int n) { return (struct shape){.corners[1].y = n}; }
static struct point flip_twice(struct point p) { return flip(flip(p)); }
static struct empty nothing(struct empty e) { return e; }

int main(void) {
  struct point a = {1, 2}, b, c;
  struct shape s = make(5), *p = &s;

  c = b = flip(a);
  CHECK(a.x == 1 && b.x == 2 && c.y == 1 && flip_twice(a).y == 2);
  a = flip(a);
  CHECK(a.x == 2 && (a.y ? a : c).x == 2 && (b.x = 9, b).x == 9);
  CHECK(p->corners[1].y == 5 && make(3).corners[a.y].y == 3 && (a.x && make(0).tag) == 0);
  p->word = 0x1234;
  CHECK(p->low == 0x34 && s.high == 0x12);
  CHECK(((union number)1.0F).integer == 0x3f800000);
  CHECK(offsetof(struct shape, corners[1].y) == 16 && (size_t) & ((struct shape *)0)->high == 21);
  CHECK(offsetof(struct shape, corners[a.y].y) == 16);
  CHECK((struct shape *)((char *)&p->word - offsetof(struct shape, word)) == p);
  struct point (*indirect)(struct point) = flip;
  CHECK(indirect(a).x == 1);
  nothing((struct empty){});
  return 0;
}

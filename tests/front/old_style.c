#include "check.h"

static count;

narrow(c, f) char c;
float f;
{ return c + (int)f; }

nothing_returned() { count++; }

static int first(int *p) { return *p; }

main() {
  int value = 5, (*loose)() = first;
  long as_number = &value;
  int *back = as_number;
  char *(*incompatible)(void) = first;

  nothing_returned();
  later(2);
  CHECK(narrow(257, 2.5) == 3 && count == 3);
  CHECK(loose(back) == 5 && (void *)incompatible == (void *)first && strlen("abc") == 3);
}

later(by) { count += by; }

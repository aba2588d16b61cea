#include "check.h"

#include <stdarg.h>

struct triple {
  char a, b, c;
};

static long long add(int count, va_list list) {
  long long sum = 0;
  while (count--) sum += va_arg(list, int);
  return sum;
}

static long long add_twice(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  long long sum = add(count, list) + add(count, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

static struct triple mix(int *calls, ...) {
  static int count;
  va_list list;
  va_start(list, calls);
  double real = va_arg(list, double);
  struct triple triple = va_arg(list, struct triple);
  triple.a += real + va_arg(list, long long) + *va_arg(list, char *) + va_arg(list, long double);
  va_end(list);
  *calls = ++count;
  return triple;
}

static int second_row(int width, ...) {
  va_list list;
  va_start(list, width);
  int first = va_arg(list, int(*)[++width])[1][0];
  va_end(list);
  return first + width;
}

int main(void) {
  int calls;
  CHECK(second_row(1, (int[2][2]){{1, 2}, {30, 4}}) == 32);
  CHECK(add_twice(0) == 0 && add_twice(3, 1, (char)2, (int)add_twice(1, 2)) == 14);
  struct triple triple = mix(&calls, 1.0f, (struct triple){1, 2, 3}, 4LL, "\5", 6.0L);
  CHECK(triple.a == 17 && triple.c == 3 && calls == 1);
  return 0;
}

#include "check.h"

static int classify(long value) {
  int result = 0;
  switch (value) {
    int hidden;
  case 1: result++; // fall through
  default: result += 10; break;
  case 2 ... 4: hidden = 5; return hidden;
  case -1: {
    int cell[1] = {7};
  case -2: cell[0] = 8; result = cell[0];
  }
  }
  return result;
}

static int unrolled(int count) {
  int total = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
  case 0: do { total++;
    case 2: total++;
    case 1: total++;
    } while (--rounds > 0);
  }
  return total;
}

int main(void) {
  CHECK(classify(1) == 11 && classify(9) == 10 && classify(3) == 5 && classify(5) == 10);
  CHECK(classify(-1) == 8 && classify(-2) == 8 && unrolled(7) == 7 && unrolled(6) == 6);

  int sum = 0, i = 0;
  for (int j = 0; j < 10; j++) {
    switch (j) {
    case 2: continue;
    case 3: break;
    }
    if (j == 5) break;
    sum += j;
  }
  CHECK(sum == 8);
  for (; i < 3;) i++;
  for (i = 0;; i++)
    if (i == 4) break;
  do {
    if (i++ < 6) continue;
    sum = 0;
  } while (sum);
  CHECK(i == 7);

  if (0) {
  inside:
    sum = 42;
  } else {
    goto inside;
  }
  while (0) sum = 0;
  CHECK(sum == 42);

  i = 0;
  (void)(i && sum++);
  i || sum++;
  i ? sum++ : (void)0;
  CHECK(sum == 43 && (i || sum) == 1 && !(i && sum) == 1 && (i ? 0 : sum) && !!sum == 1);
  return 0;
}

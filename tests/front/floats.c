#include "check.h"

static double third = 1.0 / 3, infinite = __builtin_inf();
static float tenth = 0.1;

int main(void) {
  double zero = 0, nan = __builtin_nan("");
  float large = 16777216.0F;
  long double fine = 1.0L + 0x1p-63L;
  int count = 7;

  CHECK(1 / -zero < 0 && 1 / - -zero > 0 && !-zero);
  CHECK(!(nan < 1) && !(nan >= 1) && nan != nan && nan && (_Bool)nan);
  CHECK(++large == 16777216.0F && tenth != 0.1 && tenth == 0.1F);
  CHECK(fine > 1 && (double)fine == 1 && 0.1L != 0.1);
  CHECK((int)-2.9 == -2 && (unsigned char)(third * 600) == 200 && (_Bool)0.5);
  CHECK((count *= 0.5) == 3 && infinite > 1e308);
  CHECK((double)18446744073709551615ULL == 0x1p64);
  return 0;
}

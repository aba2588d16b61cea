#include "check.h"

enum sign { MINUS = -1, ZERO, BIG = 0x7fffffff };
enum wide { HUGE_VALUE = 1ULL << 40 };

int main(void) {
  signed char small = 127;
  unsigned char byte = 255;
  short negative = -7;
  unsigned wrapped = 0;
  long long wide = 1LL << 62;
  _Bool flag = 256;

  CHECK(++small == -128 && byte++ == 255 && byte == 0);
  CHECK(negative / 2 == -3 && negative % 2 == -1 && negative >> 1 == -4);
  CHECK(--wrapped == 4294967295U && wrapped + 2 == 1 && -wrapped == 1);
  CHECK((negative < wrapped) == 1 && (-1 < 1U) == 0);
  CHECK(~negative == 6 && ~wrapped == 0 && ~byte == -1);
  CHECK((int)wide == 0 && wide >> 61 == 2 && (unsigned long long)-wide == 3ULL << 62);
  CHECK(flag == 1 && ++flag == 1 && --flag == 0 && --flag == 1);
  flag += 2;
  CHECK(flag == 1 && (flag ^= 1) == 0);
  byte = 200;
  byte += 100;
  CHECK(byte == 44 && (byte <<= 3) == 96 && (byte /= -1) == 160);
  negative = -2;
  negative /= 2U;
  CHECK(negative == -1);
  CHECK((6 & byte) == 0 && (6 | byte) == 166 && (255 ^ byte) == 95);
  CHECK('\xff' == (char)255 && L'\x100' == 256 && 'ab' == 0x6162);
  CHECK(MINUS < ZERO && BIG == 2147483647 && HUGE_VALUE >> 40 == 1);
  CHECK(sizeof(char[3][5]) == 15 && _Alignof(short) == 2 && sizeof small++ == 1 && small == -128);
#ifdef __SIZEOF_INT128__
  unsigned __int128 all = -1;
  CHECK(all >> 127 == 1 && all * all == 1 && (__int128)wide * wide >> 124 == 1);
#endif
  return 0;
}

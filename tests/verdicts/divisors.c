// flags: --property termination

// unknown termination
// fails x is 1 and second is -8
void shifted_divisor(unsigned char x, int second) {
  if (second < -8 || second > 7) return;
  unsigned char y = second;
  while (x != 0) {
    x = x << 4;
    x = x * 7 - y % x;
  }
}

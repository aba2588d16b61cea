// A negative number, shifted right, ends up as -1 and not as 0.
int main(int argc, char **argv) {
  (void)argv;
  unsigned length = 0;
  for (int bits = 1 - argc; bits; bits >>= 1) length++;
  return length > 8;
}

// With high == low + 1, the middle is low, and the range stops shrinking.
int main(int argc, char **argv) {
  (void)argv;
  int low = 0, high = 1000;
  while (low < high) {
    int middle = (low + high) / 2;
    if (middle <= argc) low = middle;
    else high = middle - 1;
  }
  return low;
}

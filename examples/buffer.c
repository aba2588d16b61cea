// Arrays and strings: the precondition says how long each must be.

int find(const int *sorted, int count, int key) {
  int low = 0, high = count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (sorted[middle] == key) return middle;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  return -1;
}

void copy(char *target, const char *source) {
  do *target++ = *source;
  while (*source++);
}

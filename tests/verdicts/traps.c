#include <stdio.h>
#include <string.h>

// refuted memory: written out of bounds
void count_down_unsigned(int *items, unsigned count) {
  for (unsigned i = count - 1; i >= 0; i--) items[i] = 0;
}

// refuted memory: read out of bounds
void print_backwards(const char *text) {
  for (size_t i = strlen(text) - 1; i >= 0; i--) putchar(text[i]);
}

// refuted memory: written out of bounds
void count_the_wrong_way(int *items, int count) {
  for (int i = count - 1; i >= 0; i++) items[i] = 0;
}

// refuted memory: written out of bounds
void count_the_wrong_variable(int *items, int rows, int columns) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; i++) items[i] = 0;
}

/* A caller may know that the key is there. */
// unknown memory
size_t find_last(const int *items, size_t count, int key) {
  for (size_t i = count - 1; i >= 0; i--)
    if (items[i] == key) return i;
  return count;
}

// unknown memory
void feed(const int *items, void (*take)(int)) {
  for (int i = 0;; i++) take(items[i]);
}

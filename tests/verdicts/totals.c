// Signed totals, which stay in range because there are only so many narrow numbers to add.
#include <stddef.h>
#include <stdint.h>

struct node {
  int value;
  struct node *next, *down;
};

// proved
// requires a |-> int[length] && length >= n
int64_t sum(const int *a, int n) {
  int64_t total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

// proved
// requires a |-> unsigned char[length] && length >= n && n <= 8421504
int sum_bytes(const unsigned char *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

// unknown arithmetic
int sum_without_room(const int *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}

// proved
int64_t sum_list(const struct node *list) {
  int64_t total = 0;
  for (; list; list = list->next) total += list->value;
  return total;
}

// proved
int64_t dot(const int16_t *a, const int16_t *b, int n) {
  int64_t total = 0;
  for (int i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

// proved
int height(const struct node *tree) {
  if (!tree) return 0;
  int a = height(tree->next), b = height(tree->down);
  return 1 + (a > b ? a : b);
}

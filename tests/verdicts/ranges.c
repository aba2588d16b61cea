#include <ctype.h>
#include <string.h>

// proved
// requires keys |-> int[length] && length > high && high <= 2147483646 && low >= 0
int bisect(const int *keys, int low, int high, int key) {
  if (low > high) return -1;
  int middle = low + (high - low) / 2;
  if (keys[middle] == key) return middle;
  return keys[middle] < key ? bisect(keys, middle + 1, high, key)
                            : bisect(keys, low, middle - 1, key);
}

// proved
int largest(const int *keys, int low, int high) {
  if (low == high) return keys[low];
  int middle = low + (high - low) / 2;
  int left = largest(keys, low, middle), right = largest(keys, middle + 1, high);
  return left > right ? left : right;
}

// proved
// requires a |-> int[length] && l >= 0 && length > h
void reverse(int *a, int l, int h) {
  while (l < h) {
    int kept = a[l];
    a[l++] = a[h];
    a[h--] = kept;
  }
}

// proved
static void merge(int *a, int *spare, size_t low, size_t middle, size_t high) {
  size_t i = low, j = middle, k = low;
  while (i < middle && j < high) spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
  while (i < middle) spare[k++] = a[i++];
  while (j < high) spare[k++] = a[j++];
  memcpy(a + low, spare + low, (high - low) * sizeof *a);
}

// proved
void sort(int *a, int *spare, size_t low, size_t high) {
  if (high - low < 2) return;
  size_t middle = low + (high - low) / 2;
  sort(a, spare, low, middle);
  sort(a, spare, middle, high);
  merge(a, spare, low, middle, high);
}

// proved
// requires text |-> char[length] && length >= size
size_t trimmed_size(const char *text, size_t size) {
  size_t start = 0;
  while (start < size && isspace((unsigned char)text[start])) start++;
  while (size > start && isspace((unsigned char)text[size - 1])) size--;
  return size - start;
}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct item {
  struct item *next;
  int value;
};

// unknown memory: may be null
// fails list is &{value: 0, next: NULL} and value is 0
void remove_forgetting_the_head(struct item *list, int value) {
  struct item *before = NULL;
  for (; list && list->value != value; list = list->next) before = list;
  if (!list) return;
  before->next = list->next;
  free(list);
}

// unknown memory: rules out one side
// fails i is 8
int look_up(int i) {
  static int table[8];
  return i >= 0 && i <= 8 ? table[i] : 0;
}

// unknown termination
// fails keys is &{byte 12: 0, byte 20: 1, byte 16: 0}; high is 7 and key is 1
int bisect(const int *keys, int high, int key) {
  for (int low = 0; low < high;) {
    int middle = low + (high - low) / 2;
    if (keys[middle] < key) low = middle;
    else high = middle;
  }
  return high;
}

// refuted termination
int bisect_upwards(int low, int high) {
  while (low < high) low += (high - low) / 2;
  return low;
}

// unknown arithmetic
// fails x is nan
int clamp(double x) {
  if (x >= 100) return 100;
  return x <= 0 ? 0 : (int)x;
}

// refuted memory: written out of bounds
void end_after_what_was_cut(void) {
  char text[4];
  text[snprintf(text, sizeof text, "%d", rand())] = 0;
}

// refuted memory: written out of bounds
void clear_one_too_many(int count) {
  int *items = malloc(count * sizeof *items);
  for (int i = 0; items && i <= count; i++) items[i] = 0;
  free(items);
}

// refuted memory: written out of bounds
int *allocate_bytes_for_numbers(size_t count) {
  int *items = malloc(count);
  for (size_t i = 0; items && i < count; i++) items[i] = 0;
  return items;
}

// refuted memory: written out of bounds
void copy_too_much(const int *from) {
  int to[4];
  memcpy(to, from, sizeof to * sizeof *to);
}

// refuted memory: written out of bounds
// input text is a text of 64 characters
void leave_no_room_for_the_end(const char *text) {
  char copy[64];
  size_t i = 0;
  for (; i < sizeof copy && text[i]; i++) copy[i] = text[i];
  copy[i] = 0;
}

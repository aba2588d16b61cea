#include <stdlib.h>

struct vector {
  int *items;
  size_t count, capacity;
};

// refuted leaks: could not be resized
void overwrite(char **text, size_t size) { *text = realloc(*text, size); }

// refuted leaks: could not be resized
int push(struct vector *vector, int item) {
  if (vector->count == vector->capacity) {
    vector->capacity = 2 * vector->capacity + 1;
    vector->items = realloc(vector->items, vector->capacity * sizeof(int));
    if (!vector->items) return -1;
  }
  vector->items[vector->count++] = item;
  return 0;
}

char *buffer;

// refuted leaks: could not be resized
int reserve(unsigned size) {
  buffer = realloc(buffer, size + 1UL);
  return buffer != NULL;
}

// proved
char *leave_to_the_caller(char *text, size_t size) {
  text = realloc(text, size);
  return text;
}

// proved
char *return_the_old(char **text) {
  char *old = *text;
  *text = realloc(old, 8);
  return *text ? NULL : old;
}

// proved
void free_the_old(char **text) {
  char *old = *text;
  *text = realloc(old, 8);
  if (!*text) free(old);
}

// proved
struct vector by_value(struct vector vector) {
  vector.items = realloc(vector.items, 8);
  return vector;
}

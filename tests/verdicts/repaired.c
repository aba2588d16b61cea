// Preconditions that no traversal gives away: allocator tables, stacks of tagged values, aliases.
#include <assert.h>
#include <stdlib.h>

struct hooks {
  void *(*allocate)(size_t);
  void (*release)(void *);
};

// proved
// requires hooks |-> {allocate: allocate} && callback(allocate, malloc) && allocate != NULL
int *new_number(const struct hooks *hooks) {
  int *number = hooks->allocate(sizeof *number);
  if (number) *number = 0;
  return number;
}

// refuted memory: null
int *trusts_the_allocator(const struct hooks *hooks) {
  int *number = hooks->allocate(sizeof *number);
  *number = 0;
  return number;
}

// refuted memory: freed
int reads_what_it_released(const struct hooks *hooks, int *number) {
  hooks->release(number);
  return *number;
}

struct text {
  size_t length;
};

struct value {
  union {
    long number;
    struct text *text;
  };
  char is_text;
};

struct stack {
  struct value *base, *top;
};

// proved
long length_at(const struct stack *stack, int index) {
  const struct value *value = index >= 0 ? stack->base + index : stack->top + index;
  if (value >= stack->top) return 0;
  return value->is_text ? (long)value->text->length : value->number;
}

// proved
// requires to |-> ? * from |-> v || to |-> ? && from == to
void copy_unless_same(int *to, const int *from) {
  if (to != from) *to = *from;
}

// unknown
void is_off_by_one(int i, int *other) {
  int table[8];
  if (i < 0 || i > 8 || !other) return;
  table[i] = *other;
}

// unknown memory: out of bounds
void starts_too_early(int *numbers, int count) {
  for (int i = 0; i < count; i++) numbers[i - 1] = 0;
}

// unknown
void asserts_a_range(const int *start, const int *end) { assert((start && end) || start == end); }

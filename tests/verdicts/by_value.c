#include <stdlib.h>

struct node {
  struct node *next;
};

struct slice {
  int *items;
  long count;
};

struct cursor {
  struct node *at;
};

// refuted leaks: never freed
// input slice is {items: NULL, count: 0}
void fill_the_copy(struct slice slice) { slice.items = malloc(8); }

// proved
static void allocate(struct slice *slice) { slice->items = malloc(8); }

// refuted leaks: never freed
void have_the_copy_filled(struct slice slice) { allocate(&slice); }

// proved
// requires slice |-> {items: items, count: count} * items |-> raw int[length] && length >= count
// ensures slice |-> {items: items, count: count} * items |-> raw int[length]
void use_up_the_copy(struct slice slice) {
  for (; slice.count > 0; slice.count--) *slice.items++ = 0;
}

// proved
void copy_from_the_caller(const struct slice *given) {
  struct slice slice = *given;
  for (long i = 0; i < slice.count; i++) slice.items[i] = 0;
}

// proved
void pass_on(const struct slice *given) { use_up_the_copy(*given); }

struct cursor current;

// proved
void free_through_a_copy(void) {
  for (struct cursor cursor = current; cursor.at;) {
    struct node *node = cursor.at;
    cursor.at = node->next;
    free(node);
  }
}

/*@ requires emp; ensures emp; */
// refuted leaks: never freed
void fill_under_a_contract(struct slice slice) { slice.items = malloc(8); }

struct point {
  int x, y;
};

/*@ requires emp; ensures emp; */
// proved
int is_right(struct point point) {
  if (point.x > 0) return 1;
  return 0;
}

/*@ requires count |-> _; ensures count |-> 0; */
// proved
struct point mirror(struct point point, int *count) {
  *count = 0;
  return (struct point){point.y, point.x};
}

/*@ requires emp && [| x |] != \Nil; ensures emp; */
// unknown
int pass_what_is_not_set(int x, int y) {
  struct point point;
  return x > 1000 && y > 1000 && y < 9999 && x == 3 * y + 7777 ? is_right(point) : 0;
}

/*@ requires point.x >= 0; ensures \result == point.x; */
// proved
int count_the_copy_down(struct point point) {
  int count = 0;
  //@ loop invariant 0 <= point.x && count + point.x == \at(point.x, Pre);
  for (; point.x > 0; point.x--) count++;
  return count;
}

/*@ requires from |-> {x: x} * to |-> {} && [| x |] != \Nil; ensures from |-> {} * to |-> {x: x}; */
// proved
void copy_what_is_half_set(const struct point *from, struct point *to) { *to = *from; }

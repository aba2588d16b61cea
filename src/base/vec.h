// Typed growable arrays that live in an arena. A zeroed vector is empty.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    int count, capacity;                                                                           \
  }

typedef VEC(int) Ints;
typedef VEC(const char *) Strings;

// Returns a larger copy of `items` and updates `capacity`.
void *vec_grow(Arena *arena, const void *items, int count, int *capacity, size_t item_size)
    __attribute__((returns_nonnull));

// The macros take a pointer to the vector, and may evaluate it more than once.
#define vec_item_size(vec) sizeof(__typeof__((vec)->items[0]))

#define vec_push(arena, vec, ...)                                                                  \
  do {                                                                                             \
    __typeof__((vec)->items[0]) pushed_ = __VA_ARGS__;                                             \
    if ((vec)->count >= (vec)->capacity)                                                           \
      (vec)->items =                                                                               \
          vec_grow(arena, (vec)->items, (vec)->count, &(vec)->capacity, vec_item_size(vec));       \
    (vec)->items[(vec)->count++] = pushed_;                                                        \
  } while (0)

// Gives the vector its own copy of its items, after a struct assignment shared them.
#define vec_unshare(arena, vec)                                                                    \
  ((vec)->capacity = (vec)->count,                                                                 \
   (vec)->items = arena_copy(arena, (vec)->items, vec_item_size(vec) * (size_t)(vec)->count))

// Keeps the order of the other items.
#define vec_remove(vec, index)                                                                     \
  do {                                                                                             \
    int removed_ = (int)(index);                                                                   \
    (vec)->count--;                                                                                \
    memmove((vec)->items + removed_, (vec)->items + removed_ + 1,                                  \
            vec_item_size(vec) * (size_t)((vec)->count - removed_));                               \
  } while (0)

#define vec_last(vec) (&(vec)->items[(vec)->count - 1])

// `item` points at each item in turn. The body must not add or remove items.
#define vec_each(item, vec)                                                                        \
  for (__typeof__((vec)->items[0]) *item = (vec)->items;                                           \
       (item) && (item) < (vec)->items + (vec)->count; (item)++)

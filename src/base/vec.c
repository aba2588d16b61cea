#include "base/vec.h"

void *vec_grow(Arena *arena, const void *items, int count, int *capacity, size_t item_size) {
  *capacity = count < 2 ? 4 : 2 * count;
  void *larger = arena_alloc(arena, item_size * (size_t)*capacity);
  return count ? memcpy(larger, items, item_size * (size_t)count) : larger;
}

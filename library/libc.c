// Allocation, and the end of the program.
#include "libc.h"

void *calloc(size_t count, size_t size) {
  size_t total;
  if (count == 1) total = size;
  else if (size == 0 || count <= __SIZE_MAX__ / size) total = count * size;
  else return FAIL(ENOMEM, NULL);
  void *block = malloc(total);
  if (block) __builtin_memset(block, 0, total);
  return block;
}

// As in glibc, a size of 0 frees the block.
void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  size_t old_size = __model_block_size(old);
  void *block = 0;
  if (size) {
    block = malloc(size);
    if (!block) return 0;
    __builtin_memmove(block, old, old_size < size ? old_size : size);
  }
  free(old);
  return block;
}

void *reallocarray(void *old, size_t count, size_t size) {
  if (size && count > __SIZE_MAX__ / size) return FAIL(ENOMEM, NULL);
  return realloc(old, count * size);
}

static void *__model_allocate_aligned(size_t alignment, size_t size) {
  if (!alignment || alignment & (alignment - 1))
    __model_unmodelled("an alignment that is not a power of two");
  void *block = malloc(size);
  if (IS_EXACT && (size_t)block % alignment) __model_unmodelled("an address with this alignment");
  return block;
}

void *aligned_alloc(size_t alignment, size_t size) {
  return __model_allocate_aligned(alignment, size);
}
void *memalign(size_t alignment, size_t size) { return __model_allocate_aligned(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *block = __model_allocate_aligned(alignment, size);
  if (!block) return ENOMEM;
  *result = block;
  return 0;
}

// Ending.

enum { HANDLER_LIMIT = 32 };
static void (*__model_handlers[HANDLER_LIMIT])(void);
static unsigned __model_handler_count;

int atexit(void (*handler)(void)) {
  if (__model_handler_count == HANDLER_LIMIT) __model_unmodelled("more than 32 exit handlers");
  __model_handlers[__model_handler_count++] = handler;
  return 0;
}

void __model_run_exit_handlers(void) {
  while (__model_handler_count) __model_handlers[--__model_handler_count]();
}

void __model_exit_with_handlers(void) {
  __model_run_exit_handlers();
  _Exit(0);
}

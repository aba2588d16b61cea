#include "base/arena.h"

#include <glib.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_PAGE_SIZE = 8 << 10, LARGEST_PAGE_SIZE = 1 << 20 };

typedef struct Page {
  struct Page *older;
  size_t size;
  _Alignas(ALIGNMENT) char bytes[];
} Page;

struct Arena {
  Page *page;
  size_t page_used, total_used;
};

static void add_page(Arena *arena, size_t size) {
  Page *page = g_malloc(sizeof(Page) + size);
  page->older = arena->page;
  page->size = size;
  arena->page = page;
  arena->page_used = 0;
}

static void free_pages(Page *page) {
  while (page) {
    Page *older = page->older;
    g_free(page);
    page = older;
  }
}

Arena *arena_new(void) {
  Arena *arena = g_new0(Arena, 1);
  add_page(arena, FIRST_PAGE_SIZE);
  return arena;
}

void arena_free(Arena *arena) {
  free_pages(arena->page);
  g_free(arena);
}

void arena_reset(Arena *arena) {
  free_pages(arena->page->older);
  arena->page->older = NULL;
  arena->page_used = arena->total_used = 0;
}

static void *reserve(Arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (size > arena->page->size - arena->page_used) {
    size_t doubled = MIN(2 * arena->page->size, LARGEST_PAGE_SIZE);
    add_page(arena, MAX(size, doubled));
  }
  void *bytes = arena->page->bytes + arena->page_used;
  arena->page_used += size;
  arena->total_used += size;
  return bytes;
}

void *arena_alloc(Arena *arena, size_t size) { return memset(reserve(arena, size), 0, size); }

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = reserve(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text) {
  return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  return arena_string(arena, text);
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

size_t arena_used(const Arena *arena) { return arena->total_used; }

// Region allocation: everything in an arena is freed at once.
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// Frees the contents and keeps the arena for reuse.
void arena_reset(Arena *arena);

// Zeroed memory, aligned for any type. Never NULL.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments);

// Bytes handed out since the last reset.
size_t arena_used(const Arena *arena);

#define arena_array(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define arena_one(arena, Type) arena_array(arena, Type, 1)

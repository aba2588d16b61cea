// The pure part of a symbolic heap: what it implies, and adding to it.
#pragma once

#include "logic/heap.h"

enum { NULL_PAGE_SIZE = 4096 };

// True only if the fact holds in every model of the heap.
bool heap_implies(const Heap *heap, Term fact);

// Conjoins a fact, and returns false if the heap is then seen to have no model. An equation between
// pointers replaces a root throughout the heap, so terms held elsewhere go stale. Integer variables
// are never replaced.
bool heap_assume(Arena *arena, Heap *heap, Term fact);

// Whether two chunks cannot both be in one heap.
bool chunks_clash(const Chunk *a, const Chunk *b);

// Whether the byte at `pointer` is certainly in a live chunk.
bool heap_holds_byte(const Heap *heap, Term pointer);

// Whether the pointer is a number so close to 0 that no block lies there.
bool pointer_is_near_null(Term pointer);

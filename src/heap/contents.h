// The bytes of a chunk: reading, writing and forgetting them. Offsets count from the chunk's
// address, and the caller has checked them against its size.
#pragma once

#include "logic/heap.h"

typedef enum { BYTES_UNDEFINED, BYTES_DEFINED, BYTES_ZERO } Bytes;

// What is known of the value at the place of `wanted`, at its type.
Value chunk_peek(const Terms *facts, const Chunk *chunk, const Cell *wanted);

// Records what a read found at a place, so that the next read there finds the same.
void chunk_remember(Arena *arena, const Terms *facts, Chunk *chunk, const Cell *cell);

void chunk_store(Arena *arena, const Terms *facts, Chunk *chunk, const Cell *cell);

// Sets the bytes from `from` to before `to`.
void chunk_fill(Arena *arena, const Terms *facts, Chunk *chunk, Term from, Term to, Bytes bytes);

// As memmove does. The chunks may be the same.
void chunk_move(Arena *arena, const Terms *facts, Chunk *target, Term target_offset,
                const Chunk *source, Term source_offset, Term length);

// Whether every byte from `from` to before `to` is 0.
bool chunk_is_zero(const Terms *facts, const Chunk *chunk, Term from, Term to);

// Removes the cells that are marked, and keeps in the fill what it can of them.
void chunk_forget(const Terms *facts, Chunk *chunk, const bool *marked);

// An offset before which no byte is 0, by the chunk's `nonzero` and its cells.
Term chunk_nonzero_prefix(const Terms *facts, const Chunk *chunk);

// The bytes from `start` up to and with the first that is 0, if they are all defined and it is
// known how many they are; or TERM_NONE.
Term chunk_string_size(const Terms *facts, const Chunk *chunk, Term start);

// Whether initialised bytes lead from `start` to some NUL.
bool chunk_holds_string(const Terms *facts, const Chunk *chunk, Term start);

// Whether the two cells certainly take up the same bits.
bool cells_coincide(const Terms *facts, const Cell *a, const Cell *b);

// Whether the two cells certainly share no bit.
bool cells_apart(const Terms *facts, const Cell *a, const Cell *b);

// Whether the contents of `chunk` imply those of `wanted`.
bool chunk_implies(const Heap *heap, const Chunk *chunk, const Chunk *wanted);

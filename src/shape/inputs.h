// Edits to a precondition whose slots name all its values: the arguments, and then ghosts.
#pragma once

#include "kernel/proof.h"

// What a term of a state is in the precondition that the state started from, of whose slots the
// state has the first `ghosts`. TERM_NONE if it does not come from there. Of a pointer, the offset
// may be known only in part, which `is_exact` then tells.
Term input_of(const Heap *pre, int ghosts, const State *state, Term term, bool *is_exact);

// Gives the chunk any number of elements, and at least the bytes that it has.
void input_open_size(Arena *arena, const Task *task, Heap *pre, Chunk *chunk, int64_t element);

// Makes the chunk an array in which the pointer to it may be at any element.
void input_open_start(Arena *arena, const Task *task, Heap *pre, Chunk *chunk, int64_t element);

// Whether the pointer is at a variable place in its block.
static inline bool input_is_interior(Term pointer) { return term_node(pointer)->count > 1; }

// Replaces a root throughout, and takes out the memory that was there.
void input_replace(Arena *arena, Heap *pre, Term root, Term pointer);

// Without what the arguments and globals no longer lead to, and with the ghosts named afresh.
Heap input_tidy(Arena *arena, const Task *task, const Heap *pre);

// With each optional structure taken to be there.
Heap input_unfold_options(Arena *arena, const Task *task, const Heap *pre);

// Which members of an object repeat, as those of the elements of an array do.
#pragma once

#include "logic/heap.h"

// Offsets from `first`, a stride apart. The stride is 0 for a member that does not repeat.
typedef struct {
  int64_t first, stride;
  int64_t bytes; // of the array; 0 if that is the whole object, whatever its size
} Column;

// The column of the member at `offset` in an object of that layout, or in an array of them. Short
// arrays have none: their elements are told apart.
Column column_at(const Layout *layout, bool is_array, Term offset);

// None, unless the member is a pointer that fits the stride.
Column column_of_pointer(const Layout *layout, bool is_array, Term offset, Scalar type);
Column column_of_cell(const Chunk *chunk, const Cell *cell);

// Whether a slot holds the index of the cell.
bool column_is_selected(const Heap *heap, Column column, const Cell *cell);

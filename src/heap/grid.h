// The one kind of fact that is not linear: a product is at most some number, as rows times columns
// are at most the length of an array.
#pragma once

#include "logic/heap.h"

bool grid_implies(const Heap *heap, const Grid *known, const Grid *wanted);

// Adds what the grids of the heap's chunks say of a product, which is `exact.area`.
void grid_bound_product(Arena *arena, Heap *heap, const Grid *exact);

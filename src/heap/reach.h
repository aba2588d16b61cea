// Which atoms of a heap can be reached by following pointers.
#pragma once

#include "logic/heap.h"

typedef struct {
  bool *chunks, *instances;
} Reached;

// Marks the atoms whose every block is certainly reached from one of the pointers.
Reached heap_reach(Arena *arena, const Heap *heap, const Terms *pointers);

// Likewise, counting locals, globals and borrowed chunks as reached.
Reached heap_reach_live(Arena *arena, const Heap *heap, const Terms *pointers);

// Whether some block from malloc may be out of reach of the pointers and of all other memory.
bool heap_may_leak(Arena *arena, const Heap *heap, const Terms *pointers);

// Tagged nodes, as in a syntax tree: which links a node has depends on a number in it.
#pragma once

#include "logic/heap.h"

// A bit for each value from 0 up; the highest stands for all the others.
typedef unsigned __int128 TagSet;
enum { OTHER_TAGS = 127 };

// The values that a member of the holder had whenever a pointer was followed.
typedef struct {
  TagSet values; // 0 if no member has always been tested
  int64_t offset;
} Tags;

static inline bool tags_have(TagSet values, int tag) { return values >> tag & 1; }

// What the heap knows of the first member of the chunk that was compared with constants.
Tags tags_of_chunk(const Heap *heap, const Chunk *chunk);

Tags tags_unite(Tags a, Tags b);

// Whether the member at the offset shares its place with others.
bool layout_has_union_at(const Layout *layout, int64_t offset);

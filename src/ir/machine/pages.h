// The cells of a block. They are kept in pages, made when first touched; until then each cell is
// the block's `background`. Every write keeps the hashes in Memory up to date.
#pragma once

#include "ir/machine/block.h"

enum { PAGE_CELLS = 1024 };

static inline int page_length(const Block *block, int64_t index) {
  return (int)MIN(PAGE_CELLS, block->size - index * PAGE_CELLS);
}

// The cells from `offset` on, if the page that was used last has all `count` of them; or NULL.
static inline Cell *pages_peek(const Block *block, int64_t offset, int count) {
  uint64_t within = (uint64_t)(offset - block->recent_index * PAGE_CELLS);
  return block->recent && within < PAGE_CELLS && within + count <= PAGE_CELLS
             ? block->recent + within
             : NULL;
}

// The range must be inside the block.
void pages_read(Machine *machine, Block *block, int64_t offset, int count, Cell *cells);
void pages_write(Machine *machine, Block *block, int64_t offset, int count, const Cell *cells);

// Makes every cell the background again.
void pages_drop(Machine *machine, Block *block);

// Calls `visit` on each page that was touched.
void pages_each(const Block *block, void (*visit)(void *, int64_t index, const Cell *, int count),
                void *context);

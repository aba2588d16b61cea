#include "ir/machine/pages.h"

#include <assert.h>

// A block of one page holds it in `recent`, and needs no table.
static void turn_to_page(Machine *machine, Block *block, int64_t index) {
  if (block->size > PAGE_CELLS && !block->pages)
    block->pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  block->recent_index = index;
  block->recent = block->pages ? g_hash_table_lookup(block->pages, GSIZE_TO_POINTER(index)) : NULL;
  if (block->recent) return;
  int length = page_length(block, index);
  block->recent = g_new(Cell, length);
  for (int i = 0; i < length; i++) block->recent[i] = block->background;
  if (block->pages) g_hash_table_insert(block->pages, GSIZE_TO_POINTER(index), block->recent);
  machine->memory.page_bytes += length * (int64_t)sizeof(Cell);
  machine_check_memory(machine);
}

// Cuts `count` down to the cells that are in the same page as the first.
static inline Cell *cells_at(Machine *machine, Block *block, int64_t offset, int *count) {
  assert(offset >= 0 && offset + *count <= block->size);
  if (!pages_peek(block, offset, 1)) turn_to_page(machine, block, offset / PAGE_CELLS);
  int within = (int)(offset % PAGE_CELLS);
  *count = MIN(*count, PAGE_CELLS - within);
  return block->recent + within;
}

void pages_read(Machine *machine, Block *block, int64_t offset, int count, Cell *cells) {
  for (int done = 0, part; done < count; done += part) {
    part = count - done;
    const Cell *source = cells_at(machine, block, offset + done, &part);
    memcpy(cells + done, source, sizeof(Cell) * (size_t)part);
  }
}

// The hash is the sum, over all bytes, of a weight times the difference from the background.
static uint64_t weight(uint64_t address) {
  uint64_t product = address * UINT64_C(0x9e3779b97f4a7c15);
  return product ^ product >> 29;
}

static void change_hash(Memory *memory, Block *block, uint64_t change) {
  block->hash += change;
  memory->hash += change;
  if (block->kind == BLOCK_LOCAL && block->index >= memory->young_depth)
    memory->young_hash += change;
}

void pages_write(Machine *machine, Block *block, int64_t offset, int count, const Cell *cells) {
  uint64_t change = 0, address = block->address + (uint64_t)offset;
  for (int done = 0, part; done < count;) {
    part = count - done;
    Cell *target = cells_at(machine, block, offset + done, &part);
    for (int i = 0; i < part; i++, done++) {
      change += weight(address + done) * (uint64_t)(cells[done].bits - target[i].bits);
      target[i] = cells[done];
    }
  }
  change_hash(&machine->memory, block, change);
}

void pages_each(const Block *block, void (*visit)(void *, int64_t index, const Cell *, int count),
                void *context) {
  if (!block->pages) {
    if (block->recent) visit(context, 0, block->recent, page_length(block, 0));
    return;
  }
  GHashTableIter pages;
  gpointer index, cells;
  g_hash_table_iter_init(&pages, block->pages);
  while (g_hash_table_iter_next(&pages, &index, &cells))
    visit(context, (int64_t)index, cells, page_length(block, (int64_t)index));
}

static void discount_page(void *memory, int64_t index, const Cell *cells, int count) {
  (void)index, (void)cells;
  ((Memory *)memory)->page_bytes -= count * (int64_t)sizeof(Cell);
}

void pages_drop(Machine *machine, Block *block) {
  pages_each(block, discount_page, &machine->memory);
  if (block->pages) g_hash_table_unref(block->pages);
  else g_free(block->recent);
  block->pages = NULL;
  block->recent = NULL;
  change_hash(&machine->memory, block, -block->hash);
}

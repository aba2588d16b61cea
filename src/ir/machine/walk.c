#include "ir/machine/walk.h"

#include "ir/machine/pages.h"

// Spreads the cost of a walk over the blocks that die before the next.
enum { FEWEST_DEAD_BLOCKS = 1024, CELLS_PER_DEAD_BLOCK = 64 };

Walk walk_start(Machine *machine, GByteArray *record) {
  machine->memory.walk_count++;
  return (Walk){machine, g_ptr_array_new(), record, 0};
}

static void record(Walk *walk, const void *bytes, size_t size) {
  if (walk->record) g_byte_array_append(walk->record, bytes, (guint)size);
}

// The block's number in this walk; 0 for NO_BLOCK.
static int reach(Walk *walk, int id) {
  if (!id) return 0;
  Block *block = block_at(walk->machine, id);
  if (!walk_reached(walk->machine, block)) {
    g_ptr_array_add(walk->reached, block);
    block->walk = walk->machine->memory.walk_count;
    block->walk_order = (int)walk->reached->len;
  }
  return block->walk_order;
}

void walk_block(Walk *walk, int id) {
  int order = reach(walk, id);
  record(walk, &order, sizeof order);
}

void walk_value(Walk *walk, const Value *value) {
  record(walk, &value->number, sizeof value->number);
  record(walk, &value->undefined, sizeof value->undefined);
  record(walk, &value->is_cast, sizeof value->is_cast);
  walk_block(walk, value->block);
}

void walk_blocks(Walk *walk, const Ints *ids) {
  record(walk, &ids->count, sizeof ids->count);
  for (int i = 0; i < ids->count; i++) walk_block(walk, ids->items[i]);
}

static void walk_page(void *context, int64_t index, const Cell *cells, int count) {
  Walk *walk = context;
  Cell renumbered[PAGE_CELLS];
  for (int i = 0; i < count; i++) {
    renumbered[i] = cells[i];
    if (!(cells[i].flags & CELL_UNBOUNDED)) renumbered[i].block = reach(walk, cells[i].block);
  }
  record(walk, &index, sizeof index);
  record(walk, renumbered, sizeof(Cell) * (size_t)count);
  walk->cell_count += count;
}

void walk_finish(Walk *walk) {
  const int64_t end = -1; // no page or block has this number
  record(walk, &end, sizeof end);
  for (guint i = 0; i < walk->reached->len; i++) {
    const Block *block = walk->reached->pdata[i];
    const uint64_t heading[] = {block->kind,           (uint64_t)block->index, block->is_live,
                                block->is_exposed,     block->is_pending,      block->address,
                                (uint64_t)block->size, block->background.word};
    record(walk, heading, sizeof heading);
    pages_each(block, walk_page, walk);
    record(walk, &end, sizeof end);
  }
  g_ptr_array_unref(walk->reached);
}

void walk_recycle_dead_blocks(Machine *machine) {
  Memory *memory = &machine->memory;
  if (memory->dead_count < FEWEST_DEAD_BLOCKS + memory->dead_limit) return;
  Walk walk = walk_start(machine, NULL);
  walk_blocks(&walk, &memory->permanent);
  for (int i = 0; i < machine->register_count; i++) walk_value(&walk, &machine->registers[i]);
  for (int id = 1; id < memory->blocks.count; id++)
    if (block_at(machine, id)->is_live) walk_block(&walk, id);
  walk_finish(&walk);
  memory->unused_ids.count = 0;
  for (int id = 1; id < memory->blocks.count; id++)
    if (!walk_reached(machine, block_at(machine, id)))
      vec_push(machine->arena, &memory->unused_ids, id);
  memory->dead_count = 0;
  memory->dead_limit = memory->blocks.count / 4 +
                       (int)((walk.cell_count + machine->register_count) / CELLS_PER_DEAD_BLOCK);
}

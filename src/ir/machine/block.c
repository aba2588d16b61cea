#include "ir/machine/block.h"

#include "ir/machine/pages.h"

#include <assert.h>

// The IR does not say how an object is aligned, so each gets more than programs ask for. With
// 64-bit pointers no address survives a cast to int.
typedef struct {
  uint64_t first, limit, alignment;
} AddressSpace;

static AddressSpace address_space(const Machine *machine) {
  int bits = machine->program->pointer_bits;
  if (bits == 64) return (AddressSpace){UINT64_C(1) << 40, UINT64_C(1) << 62, 4096};
  return (AddressSpace){UINT64_C(1) << (bits - 8), UINT64_C(15) << (bits - 4), 128};
}

void blocks_start(Machine *machine) {
  Memory *memory = &machine->memory;
  vec_push(machine->arena, &memory->blocks, NULL);
  memory->globals = arena_array(machine->arena, int, machine->program->globals.count);
  memory->functions = arena_array(machine->arena, int, machine->program->functions.count);
  memory->next_address = address_space(machine).first;
  memory->vacancies = g_hash_table_new(NULL, NULL);
}

void blocks_finish(Machine *machine) {
  Memory *memory = &machine->memory;
  for (int id = 1; id < memory->blocks.count; id++) pages_drop(machine, block_at(machine, id));
  g_hash_table_unref(memory->vacancies);
  if (memory->exposed) g_tree_unref(memory->exposed);
}

static Addresses *vacancies_for(Machine *machine, BlockKind kind, int64_t size) {
  gpointer key = GSIZE_TO_POINTER(2 * (size_t)size + (kind == BLOCK_HEAP));
  Addresses *vacancies = g_hash_table_lookup(machine->memory.vacancies, key);
  if (!vacancies) {
    vacancies = arena_one(machine->arena, Addresses);
    g_hash_table_insert(machine->memory.vacancies, key, vacancies);
  }
  return vacancies;
}

// 0 if there is no room. A gap follows each block, so the address just past it is in no other.
static uint64_t take_address(Machine *machine, Addresses *vacancies, int64_t size) {
  if (vacancies && vacancies->count) return vacancies->items[--vacancies->count];
  AddressSpace space = address_space(machine);
  uint64_t address = machine->memory.next_address;
  uint64_t span = ((uint64_t)size / space.alignment + 1) * space.alignment;
  if (span > space.limit - address) return 0;
  machine->memory.next_address += span;
  return address;
}

static Block *take_record(Machine *machine, int *id) {
  Memory *memory = &machine->memory;
  if (memory->unused_ids.count) {
    *id = memory->unused_ids.items[--memory->unused_ids.count];
  } else {
    *id = memory->blocks.count;
    vec_push(machine->arena, &memory->blocks, arena_one(machine->arena, Block));
    machine_check_memory(machine);
  }
  return block_at(machine, *id);
}

Block *block_try_new(Machine *machine, BlockKind kind, Num size) {
  if (num_sign(size) < 0 || num_bit_length(size) >= machine->program->pointer_bits) return NULL;
  bool is_mortal = kind == BLOCK_HEAP || kind == BLOCK_LOCAL;
  Addresses *vacancies = is_mortal ? vacancies_for(machine, kind, num_int64(size)) : NULL;
  uint64_t address = take_address(machine, vacancies, num_int64(size));
  if (!address) return NULL;
  int id;
  Block *block = take_record(machine, &id);
  *block = (Block){.kind = kind,
                   .id = id,
                   .is_live = true,
                   .address = address,
                   .size = num_int64(size),
                   .vacancies = vacancies};
  if (is_mortal) block->background = (Cell){.undefined = UINT8_MAX, .unread = UINT8_MAX};
  if (kind == BLOCK_GLOBAL || kind == BLOCK_ARGUMENTS)
    vec_push(machine->arena, &machine->memory.permanent, id);
  return block;
}

Block *block_new(Machine *machine, BlockKind kind, Num size) {
  Block *block = block_try_new(machine, kind, size);
  if (!block)
    machine_unmodelled(machine, "there is no room for an object of %s bytes",
                       num_text(machine->messages, size));
  return block;
}

void block_end(Machine *machine, Block *block) {
  assert(block->is_live && block->vacancies);
  block->is_live = false;
  block->death = machine_place(machine).position;
  pages_drop(machine, block);
  if (block->is_exposed) g_tree_remove(machine->memory.exposed, &block->address);
  vec_push(machine->arena, block->vacancies, block->address);
  machine->memory.dead_count++;
}

Block *block_of_global(Machine *machine, int index) {
  int *id = &machine->memory.globals[index];
  if (*id) return block_at(machine, *id);
  const Global *global = &machine->program->globals.items[index];
  Block *block = block_new(machine, BLOCK_GLOBAL, num(global->size));
  block->index = index;
  block->name = global->name;
  block->is_pending = true;
  block->is_constant = global->is_constant;
  *id = block->id;
  return block;
}

Block *block_of_function(Machine *machine, int index) {
  int *id = &machine->memory.functions[index];
  if (*id) return block_at(machine, *id);
  Block *block = block_new(machine, BLOCK_FUNCTION, num(0));
  block->index = index;
  block->name = machine->program->functions.items[index]->name;
  *id = block->id;
  return block;
}

static int compare_addresses(gconstpointer a, gconstpointer b) {
  uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

void block_expose(Machine *machine, int id) {
  Block *block = block_at(machine, id);
  if (!block || block->is_exposed || !block->is_live) return;
  block->is_exposed = true;
  if (!machine->memory.exposed) machine->memory.exposed = g_tree_new(compare_addresses);
  g_tree_insert(machine->memory.exposed, &block->address, block);
}

void block_hide(Machine *machine, int id) {
  block_expose(machine, id);
  if (id) block_at(machine, id)->is_hidden = true;
}

Block *block_of_cast_pointer(const Machine *machine, const Value *pointer) {
  if (num_is(pointer->number, 0)) return NULL;
  Block *origin = block_at(machine, pointer->block);
  GTree *exposed = machine->memory.exposed;
  if (!exposed || (origin && origin->is_live && block_spans(origin, pointer->number)))
    return origin;
  uint64_t address = low_bits(pointer->number);
  GTreeNode *above = g_tree_upper_bound(exposed, &address);
  GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(exposed);
  Block *found = node ? g_tree_node_value(node) : NULL;
  return found && block_spans(found, pointer->number) ? found : origin;
}

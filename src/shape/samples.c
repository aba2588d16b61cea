#include "shape/samples.h"

#include "explore/explore.h"
#include "heap/contents.h"
#include "heap/facts.h"
#include "ir/flow.h"
#include "shape/columns.h"

enum {
  SAMPLING_STEPS = 40000,
  STEPS_PER_RUN = 2500,
  MOST_RUNS = 40,
  MOST_RUNS_WHILE_SPARSE = 400,
  ENOUGH_BLOCKS = 600,
  MOST_SAMPLES = 120,
  MOST_BLOCKS = 60,
  MOST_FIELDS = 24
};

typedef struct {
  Arena *arena;
  const Task *task;
  GRand *random;
  Heaps heaps;
  int64_t weight; // of all the heaps that were offered
} Sampler;

static bool is_own_block(const Walk *walk, const Chunk *chunk) {
  return chunk->storage == STORAGE_HEAP && !walk_supply(walk, term_root(chunk->address));
}

// Reservoir sampling, in which larger heaps count for more.
static bool observe_step(void *context, Explorer *explorer, Walk *walk) {
  Sampler *sampler = context;
  const Program *program = sampler->task->machine->program;
  const Frame *frame = state_frame(walk->state);
  if (!flow_is_loop_head(program, frame->function, frame->pc) &&
      !(frame_instruction(frame)->opcode == IR_RETURN &&
        flow_is_recursive(program, frame->function)))
    return true;
  int blocks = 0;
  vec_each (chunk, &walk->state->heap.chunks) blocks += is_own_block(walk, chunk);
  if (blocks < 2 || blocks > MOST_BLOCKS) return blocks < 2;
  sampler->weight += blocks;
  if (g_rand_double(sampler->random) * (double)sampler->weight > MOST_SAMPLES * blocks) return true;
  State *state = state_copy(sampler->arena, walk->state);
  state_forget_temporaries(explorer->executor.arena, sampler->task->machine, state);
  vec_each (chunk, &state->heap.chunks)
    if (chunk->storage == STORAGE_HEAP && !is_own_block(walk, chunk))
      chunk->storage = STORAGE_BORROWED;
  if (sampler->heaps.count < MOST_SAMPLES) vec_push(sampler->arena, &sampler->heaps, state->heap);
  else sampler->heaps.items[g_rand_int_range(sampler->random, 0, MOST_SAMPLES)] = state->heap;
  return true;
}

static bool observe_end(void *context, Explorer *explorer, Walk *walk) {
  (void)context, (void)explorer, (void)walk;
  return true;
}

static bool is_text(const Heap *heap, const Chunk *chunk) {
  if (chunk->layout && (chunk->layout->kind != LAYOUT_SCALAR || chunk->layout->size != 1))
    return false;
  vec_each (cell, &chunk->cells)
    if (cell->type.bits == 8 && cell->value.term && !term_root(cell->value.term) &&
        heap_implies(heap, term_eq(term_plus(cell->offset, 1), chunk->size)) &&
        heap_implies(heap, term_eq(cell->value.term, TERM_ZERO)))
      return true;
  return false;
}

static int find_kind(Arena *arena, Samples *samples, const Heap *heap, const Chunk *chunk) {
  bool holds_text = is_text(heap, chunk);
  bool has_fixed_size = term_is_constant(chunk->size) && chunk->size != TERM_ZERO && !holds_text;
  Term size = has_fixed_size ? chunk->size : TERM_NONE;
  for (int i = 0; i < samples->kinds.count; i++) {
    Kind *kind = &samples->kinds.items[i];
    if (kind->size != size || kind->is_text != holds_text ||
        (kind->layout && chunk->layout && kind->layout != chunk->layout &&
         kind->layout->size == chunk->layout->size))
      continue;
    if (!kind->layout || (chunk->layout && chunk->layout->size > kind->layout->size))
      kind->layout = chunk->layout;
    return i;
  }
  vec_push(arena, &samples->kinds, (Kind){size, chunk->layout, {0}, holds_text});
  return samples->kinds.count - 1;
}

static void add_field(Arena *arena, Kind *kind, const Cell *cell) {
  if (!term_is_constant(cell->offset) || !cell->value.term || kind->is_text) return;
  bool is_pointer = term_root(cell->value.term) || cell->type.kind == SCALAR_POINTER;
  vec_each (field, &kind->fields)
    if (!cells_apart(&(Terms){0}, field, cell)) {
      if (is_pointer) *field = *cell;
      return;
    }
  if (kind->fields.count >= MOST_FIELDS && !is_pointer) return;
  vec_push(arena, &kind->fields, *cell);
  for (Cell *field = vec_last(&kind->fields);
       field > kind->fields.items && term_lt(cell->offset, field[-1].offset) == TERM_TRUE;
       field--) {
    field[0] = field[-1];
    field[-1] = *cell;
  }
}

static Block *block_at(const Heap *heap, Block *blocks, Term pointer) {
  const Chunk *chunk =
      pointer && term_root(pointer) ? heap_chunk_at(heap, term_root(pointer)) : NULL;
  return chunk && chunk->storage == STORAGE_HEAP ? &blocks[chunk - heap->chunks.items] : NULL;
}

static void name_block(Block *block) {
  if (block) block->is_named = true;
}

static void add_sample(Arena *arena, Samples *samples, const Heap *heap, int sample) {
  Block *blocks = arena_array(arena, Block, heap->chunks.count);
  vec_each (slot, &heap->slots) name_block(block_at(heap, blocks, slot->term));
  vec_each (chunk, &heap->chunks) {
    vec_each (cell, &chunk->cells) {
      Block *target = block_at(heap, blocks, cell->value.term);
      if (target && column_of_cell(chunk, cell).stride) target->is_element = true;
      else if (chunk->storage != STORAGE_HEAP) name_block(target);
    }
    if (chunk->storage != STORAGE_HEAP) continue;
    Block *block = &blocks[chunk - heap->chunks.items];
    block->sample = sample;
    block->chunk = chunk;
    block->kind = find_kind(arena, samples, heap, chunk);
    const Kind *kind = &samples->kinds.items[block->kind];
    block->contents = arena_array(arena, Content, kind->fields.count);
    for (int i = 0; i < kind->fields.count; i++) {
      Value value = chunk_peek(&heap->facts, chunk, &kind->fields.items[i]);
      block->contents[i] = (Content){value, block_at(heap, blocks, value.term)};
    }
    vec_push(arena, &samples->blocks, block);
  }
}

// A field that all the blocks which a link leads to lack, and their holders have; or -1.
static int find_missing_field(const Samples *samples, int kind, int link) {
  for (int field = 0; field < samples->kinds.items[kind].fields.count; field++) {
    int links = 0, stubs = 0;
    vec_each (block, &samples->blocks) {
      const Block *target = (*block)->kind == kind ? (*block)->contents[link].target : NULL;
      if (!target || target == *block || target->kind != kind || target->is_named) continue;
      links++;
      stubs +=
          target->contents[field].value.undefined && !(*block)->contents[field].value.undefined;
    }
    if (links && stubs == links) return field;
  }
  return -1;
}

// One struct may serve both as a node and as something that a node owns.
static void set_stubs_apart(Arena *arena, Samples *samples) {
  for (int kind = samples->kinds.count - 1; kind >= 0; kind--)
    for (int link = 0; link < samples->kinds.items[kind].fields.count; link++) {
      int missing = find_missing_field(samples, kind, link);
      if (missing < 0) continue;
      vec_each (block, &samples->blocks)
        if ((*block)->kind == kind && (*block)->contents[missing].value.undefined)
          (*block)->kind = samples->kinds.count;
      vec_push(arena, &samples->kinds, samples->kinds.items[kind]);
    }
}

// Where most runs end early, the few blocks that they show would pass for a rule.
static bool wants_run(const Sampler *sampler, int run, const Budget *budget) {
  bool is_sparse =
      sampler->weight ? sampler->weight < ENOUGH_BLOCKS : budget->steps > SAMPLING_STEPS / 2;
  return !budget_exhausted(budget) && run < (is_sparse ? MOST_RUNS_WHILE_SPARSE : MOST_RUNS);
}

Samples samples_take(Arena *arena, const Task *task) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Sampler sampler = {arena, task, random, {0}, 0};
  Arena *scratch = arena_new();
  Budget budget = {SAMPLING_STEPS};
  Task unwatched = *task;
  unwatched.properties = 0;
  for (int run = 0; wants_run(&sampler, run, &budget); run++) {
    arena_reset(scratch);
    Explorer explorer;
    explorer_init(&explorer, scratch, &unwatched, (Observer){observe_step, observe_end, &sampler},
                  &budget);
    explorer_run_one(&explorer, random, STEPS_PER_RUN);
  }
  arena_free(scratch);
  Samples samples = {0};
  const Program *program = task->machine->program;
  if (!program->malloc_never_fails)
    samples.largest_block = term_number(scalar_max((Scalar){SCALAR_SIGNED, program->pointer_bits}));
  vec_each (heap, &sampler.heaps)
    vec_each (chunk, &heap->chunks) {
      int kind = chunk->storage == STORAGE_HEAP ? find_kind(arena, &samples, heap, chunk) : -1;
      vec_each (cell, &chunk->cells)
        if (kind >= 0 && !column_of_cell(chunk, cell).stride)
          add_field(arena, &samples.kinds.items[kind], cell);
    }
  for (int i = 0; i < sampler.heaps.count; i++)
    add_sample(arena, &samples, &sampler.heaps.items[i], i);
  set_stubs_apart(arena, &samples);
  return samples;
}

// The beginning and end of blocks.
#include "exec/transfer.h"

#include "heap/facts.h"

// Ended blocks are kept to tell a certain fault from lost knowledge, but must not pile up.
enum { MOST_ENDED_BLOCKS = 8 };

static Term add_block(const Transfer *t, Storage storage, Value size, const Layout *layout) {
  Term address = term_fresh(SORT_POINTER);
  if (t->executor->ignores_memory || (t->executor->is_permissive && storage == STORAGE_HEAP)) {
    heap_assume(t->arena, t->heap, term_ne(address, TERM_ZERO));
    return address;
  }
  Scalar size_type = {SCALAR_UNSIGNED, t->machine->program->pointer_bits};
  if (term_root(size.term)) size.term = transfer_fresh(t, size_type);
  budget_spend(t->executor->budget, t->heap->chunks.count / 16);
  vec_push(t->arena, &t->heap->chunks,
           (Chunk){address, size.term, TERM_ZERO, .storage = storage, .layout = layout});
  for (const Grid *product = t->state->products; product < t->state->products + MOST_PRODUCTS;
       product++)
    if (product->area && term_mentions(size.term, product->area))
      vec_last(&t->heap->chunks)->grid = *product;
  return address;
}

static void end_block(const Transfer *t, Chunk *chunk) {
  transfer_end_elements(t, chunk);
  *chunk = (Chunk){chunk->address, TERM_ZERO, TERM_ZERO, .storage = STORAGE_ENDED};
}

static Value *local_slot(const Transfer *t, int local) {
  return state_register(t->state, state_frame(t->state)->function->registers.count + local);
}

static const Ints *locals(const Transfer *t) {
  return machine_locals(t->machine, state_frame(t->state)->function);
}

void transfer_local(const Transfer *t, Value size) {
  int local = 0;
  while (locals(t)->items[local] != state_frame(t->state)->pc) local++;
  if (local_slot(t, local)->term != TERM_ZERO) {
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "alloca in a loop is not modelled"});
    return;
  }
  heap_forget_ended_blocks(t->heap, MOST_ENDED_BLOCKS);
  Value address = {add_block(t, STORAGE_STACK, size, t->instruction->layout), false};
  if (!t->executor->ignores_memory) *local_slot(t, local) = address;
  transfer_finish(t, address);
}

static bool release_local(const Transfer *t, Value *slot) {
  if (slot->term == TERM_ZERO) return true;
  Chunk *chunk = slot->term ? heap_chunk_at(t->heap, term_root(slot->term)) : NULL;
  if (!chunk || chunk->storage != STORAGE_STACK)
    return transfer_stuck(
        t, (Obstacle){PROPERTY_MEMORY, .reason = "the state of a local is not known here"});
  end_block(t, chunk);
  slot->term = TERM_ZERO;
  return true;
}

void transfer_release(const Transfer *t, Value pointer) {
  Value *slot = &(Value){t->executor->ignores_memory ? TERM_ZERO : TERM_NONE, false};
  for (int local = 0; local < locals(t)->count; local++)
    if (local_slot(t, local)->term == pointer.term) slot = local_slot(t, local);
  if (release_local(t, slot)) transfer_finish(t, (Value){0});
}

bool transfer_release_frame(const Transfer *t) {
  for (int local = 0; local < locals(t)->count; local++)
    if (!release_local(t, local_slot(t, local))) return false;
  return true;
}

void transfer_leave(const Transfer *t, Value saved) {
  State *state = t->state;
  // What a caller's setjmp saved is some initialised value.
  if (state->is_whole_program || saved.undefined || term_is_constant(saved.term)) {
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "this longjmp may have no setjmp"});
    return;
  }
  if (t->machine->program->pairs.count) {
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "longjmp is not modelled with --pair"});
    return;
  }
  vec_each (chunk, &t->heap->chunks)
    if (chunk->storage == STORAGE_STACK) end_block(t, chunk);
  for (int i = state->frames.items[0].base; i < t->heap->slots.count; i++)
    t->heap->slots.items[i] = (Value){TERM_ZERO, false};
  state->status = STATE_HALTED;
  transfer_emit(t);
}

void transfer_malloc(const Transfer *t, Value size) {
  if (!t->machine->program->malloc_never_fails) {
    bool is_scripted = t->executor->script;
    if (!is_scripted || transfer_choose(t, (Scalar){SCALAR_BOOL, 8}) != TERM_ZERO) {
      Transfer failed = transfer_fork(t);
      transfer_record(&failed, term_int(1), TERM_NONE);
      transfer_finish(&failed, (Value){TERM_ZERO, false});
      if (is_scripted) return;
    }
    transfer_record(t, TERM_ZERO, TERM_NONE);
    // The C library gives no block in which a difference of pointers could overflow.
    Term largest =
        term_number(scalar_max((Scalar){SCALAR_SIGNED, t->machine->program->pointer_bits}));
    if (!is_scripted && !term_root(size.term) &&
        !heap_assume(t->arena, t->heap, term_le(size.term, largest)))
      return;
  }
  // The new block may take the address of an old one, so those are no longer told apart from it.
  heap_forget_ended_blocks(t->heap, 0);
  transfer_finish(t, (Value){add_block(t, STORAGE_HEAP, size, NULL), false});
}

static bool find_heap_block(const Transfer *t, Value pointer, Chunk **block) {
  const char *invalid = "the pointer that is freed may not be the start of a live heap block";
  if (pointer.undefined && properties_have(t->executor->watched, PROPERTY_MEMORY))
    return transfer_fault(t, PROPERTY_MEMORY, "the pointer that is freed may be uninitialised");
  if (!transfer_expose(t, pointer.term)) return false;
  Term root = term_root(pointer.term);
  *block = root ? heap_chunk_at(t->heap, root) : NULL;
  if (!*block && (pointer.term == TERM_ZERO || transfer_does_without_memory(t))) return true;
  if (!*block || (*block)->storage == STORAGE_BORROWED)
    return transfer_stuck(
        t, (Obstacle){PROPERTY_MEMORY, invalid, .need = NEED_HEAP_BLOCK, .pointer = pointer.term});
  if ((*block)->storage != STORAGE_HEAP) return transfer_fault(t, PROPERTY_MEMORY, invalid);
  return transfer_require(t, term_eq(pointer.term, (*block)->address), PROPERTY_MEMORY, invalid,
                          true);
}

void transfer_free(const Transfer *t, Value pointer, bool only_measures) {
  Chunk *block = NULL;
  if (!find_heap_block(t, pointer, &block)) return;
  // realloc measures a block before it frees it.
  if (block && layout_is_stream(block->layout) &&
      (only_measures || !state_frame(t->state)->function->is_model)) {
    transfer_stuck(t,
                   (Obstacle){PROPERTY_MEMORY, .reason = "this may free a stream without fclose"});
    return;
  }
  Value size = {0};
  if (only_measures) size.term = block ? block->size : transfer_fresh(t, t->instruction->type);
  else if (block) end_block(t, block);
  // realloc may leave its new block where the old one was.
  if (!only_measures && state_frame(t->state)->function->is_model)
    heap_forget_ended_blocks(t->heap, 0);
  transfer_finish(t, size);
}

// Loads, stores and operations on runs of bytes.
#include "exec/transfer.h"

#include "arith/arith.h"
#include "heap/contents.h"
#include "heap/facts.h"

enum { MOST_CELLS_TO_TELL_APART = 12, LARGEST_SEARCHED_TABLE = 64, MOST_TABLE_POINTERS = 256 };

typedef struct {
  Chunk *chunk; // NULL if the executor does without memory there
  Term offset;
} Place;

static const Layout *pointee(const Transfer *t, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER) return NULL;
  return state_frame(t->state)->function->registers.items[operand->index].layout->target;
}

// Several borrowed chunks can share a root.
static Chunk *find_chunk(const Transfer *t, Term address) {
  Term root = term_root(address);
  const Global *global = machine_global_at(t->machine, root);
  if (global && global->is_constant)
    return (Chunk *)machine_initial_chunk(t->machine,
                                          (int)(global - t->machine->program->globals.items));
  Chunk *first = heap_chunk_at(t->heap, root);
  if (!first || first->storage != STORAGE_BORROWED) return first;
  for (Chunk *other = first + 1; other <= vec_last(&t->heap->chunks); other++)
    if (term_root(other->address) == root &&
        heap_implies(t->heap, term_le(other->address, address)) &&
        heap_implies(t->heap, term_lt(address, term_add(other->address, other->size))))
      return other;
  return first;
}

static bool check_bounds(const Transfer *t, const Place *place, Term length) {
  const Chunk *chunk = place->chunk;
  const Global *global = machine_global_at(t->machine, term_root(chunk->address));
  bool is_whole = chunk->storage != STORAGE_BORROWED && !(global && global->is_external);
  const char *reason = "the access through %s may be out of bounds";
  return transfer_require(t, term_le(TERM_ZERO, place->offset), PROPERTY_MEMORY, reason,
                          is_whole) &&
         transfer_require(t, term_le(term_add(place->offset, length), chunk->size), PROPERTY_MEMORY,
                          reason, is_whole);
}

static bool is_constant(const Transfer *t, const Chunk *chunk) {
  if (chunk->storage != STORAGE_STACK) return chunk->storage == STORAGE_CONSTANT;
  return !t->instruction->is_constant && state_has_constant_local(t->machine, t->state, chunk);
}

// To its model a stream is any block, so only what a block was made as tells the two apart.
static bool is_false_stream(const Transfer *t, const Chunk *chunk, const Layout *layout) {
  if (!state_frame(t->state)->function->is_model || !layout_is_stream(layout) ||
      chunk->storage == STORAGE_BORROWED)
    return false;
  if (chunk->layout) layout = chunk->layout;
  return !layout_is_stream(layout) ||
         (term_is_constant(chunk->size) && chunk->size != term_int(layout->size));
}

static bool locate(const Transfer *t, const Operand *operand, Value pointer, int64_t offset,
                   Term length, bool writes, Place *place) {
  if (pointer.undefined && properties_have(t->executor->watched, PROPERTY_MEMORY))
    return transfer_fault(t, PROPERTY_MEMORY, "%s may be uninitialised");
  Term address = term_plus(pointer.term, offset), root = term_root(address);
  if (pointer_is_near_null(pointer.term))
    return transfer_fault(t, PROPERTY_MEMORY, "%s may be null");
  if (!transfer_expose(t, address)) return false;
  Chunk *chunk = root ? find_chunk(t, address) : NULL;
  if (chunk && t->executor->ignores_memory && chunk->storage != STORAGE_CONSTANT) chunk = NULL;
  *place = (Place){chunk, chunk ? term_subtract(address, chunk->address) : TERM_NONE};
  if (!chunk && transfer_does_without_memory(t))
    return !root || heap_assume(t->arena, t->heap, term_ne(root, TERM_ZERO));
  if (!chunk)
    return transfer_stuck(t, (Obstacle){PROPERTY_MEMORY, "%s is not known to point to live memory",
                                        .need = NEED_MEMORY, .pointer = pointer.term,
                                        .layout = pointee(t, operand)});
  if (chunk->storage == STORAGE_ENDED)
    return transfer_fault(t, PROPERTY_MEMORY, "%s may point to memory that is no longer live");
  if (writes && is_constant(t, chunk))
    return transfer_fault(t, PROPERTY_MEMORY, "%s may point to a constant");
  const Layout *layout = pointee(t, operand);
  if (is_false_stream(t, chunk, layout))
    return transfer_stuck(
        t, (Obstacle){PROPERTY_MEMORY,
                      .reason = "this may be a stream that the library did not open"});
  if (layout && layout->size &&
      (pointer.term == chunk->address || layout->scalar.kind == SCALAR_POINTER) &&
      chunk->storage == STORAGE_HEAP &&
      (!chunk->layout ||
       (layout->size > chunk->layout->size && term_int(layout->size) == chunk->size)))
    chunk->layout = layout;
  return check_bounds(t, place, length) && transfer_free_slots(t, chunk, address, length, writes);
}

// Pointers, terminators and a lone value are worth a case split on whether an access at a variable
// offset hits them.
static void tell_cells_apart(const Transfer *t, const Chunk *chunk, const Cell *accessed) {
  const Terms *facts = &t->heap->facts;
  Terms special = {0}, plain = {0};
  vec_each (cell, &chunk->cells) {
    Term value = cell->value.term;
    if (!value || cell->type.bits != accessed->type.bits || cell->offset == accessed->offset ||
        (term_is_constant(cell->offset) && term_is_constant(accessed->offset)))
      continue;
    Terms *offsets = value == TERM_ZERO || term_root(value) ? &special : &plain;
    if (offsets->count > (offsets == &plain ? 1 : MOST_CELLS_TO_TELL_APART)) continue;
    if (!cells_apart(facts, cell, accessed)) vec_push(t->arena, offsets, cell->offset);
  }
  bool is_optional =
      (special.count > 1 && accessed->type.kind != SCALAR_POINTER) || t->executor->is_coarse;
  if (special.count > MOST_CELLS_TO_TELL_APART || (is_optional && !transfer_can_split(t))) return;
  if (special.count == 0 && plain.count == 1 && transfer_can_split(t)) special = plain;
  vec_each (offset, &special)
    if (!transfer_decide(t, term_lt(accessed->offset, *offset)))
      transfer_decide(t, term_le(accessed->offset, *offset));
}

// A constant with too many entries to tell apart.
static bool is_table(const Chunk *chunk) {
  return chunk->storage == STORAGE_CONSTANT && chunk->zeroed &&
         chunk->cells.count > LARGEST_SEARCHED_TABLE;
}

static bool has_cell_at(const Chunk *chunk, const Cell *read) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == read->offset && cell->value.term && cell->type.bits == read->type.bits)
      return true;
  return false;
}

// No range describes the pointers of a constant table, so each gets a case of its own.
static bool choose_entry(const Transfer *t, const Chunk *table, Cell *read) {
  if (table->storage != STORAGE_CONSTANT || read->type.kind != SCALAR_POINTER ||
      term_is_constant(read->offset))
    return false;
  Num stride = num(0);
  const TermNode *offset = term_node(read->offset);
  for (int i = 0; i < offset->count; i++)
    stride = num_gcd(stride, offset->monomials[i].coefficient);
  Interval range = arith_bounds(&t->heap->facts, read->offset);
  if (!range.has_low || !range.has_high ||
      num_compare(num_subtract(range.high, range.low),
                  num_multiply(stride, num(MOST_TABLE_POINTERS))) >= 0)
    return false;
  while (num_compare(range.low, range.high) < 0) {
    Num middle = num_floor_divide(num_add(range.low, range.high), num(2));
    if (transfer_decide(t, term_le(read->offset, term_number(middle)))) range.high = middle;
    else range.low = num_add(middle, num(1));
  }
  read->offset = term_number(range.low);
  return true;
}

void transfer_index(const Transfer *t, Value index, Value length) {
  const char *reason = "the index into %s may be out of bounds";
  if (term_root(index.term)) index.term = transfer_fresh(t, t->instruction->a.type);
  if (term_root(length.term)) length.term = transfer_fresh(t, t->instruction->b.type);
  if (t->executor->ignores_memory ||
      (transfer_require(t, term_le(TERM_ZERO, index.term), PROPERTY_MEMORY, reason, true) &&
       transfer_require(
           t, term_lt(index.term, term_plus(length.term, t->instruction->relation == RELATION_LE)),
           PROPERTY_MEMORY, reason, true)))
    transfer_finish(t, (Value){0});
}

static bool locate_cell(const Transfer *t, Value pointer, bool writes, Place *place, Cell *cell) {
  const Instruction *instruction = t->instruction;
  Term length = term_int(scalar_bytes(instruction->type, instruction->shift));
  if (!locate(t, &instruction->a, pointer, instruction->offset, length, writes, place))
    return false;
  *cell = (Cell){place->offset, .type = instruction->type, .shift = instruction->shift};
  if (place->chunk && choose_entry(t, place->chunk, cell)) return true;
  if (place->chunk && (writes || !(has_cell_at(place->chunk, cell) || is_table(place->chunk))))
    tell_cells_apart(t, place->chunk, cell);
  return true;
}

// What a table of constants can give at a variable index lies between its least and greatest
// entries.
static void bound_by_table(const Transfer *t, const Chunk *table, const Cell *read) {
  int width = scalar_bytes(read->type, 0);
  if (!table->zeroed || read->shift || read->type.kind == SCALAR_FLOAT ||
      term_root(read->value.term))
    return;
  const TermNode *offset = term_node(read->offset);
  for (int i = 0; i < offset->count; i++)
    if (num_sign(num_remainder(offset->monomials[i].coefficient, num(width)))) return;
  if (num_sign(num_remainder(offset->constant, num(width)))) return;
  Num low = num(0), high = num(0);
  vec_each (cell, &table->cells) {
    Term value = cell->value.term;
    if (!scalar_equal(cell->type, read->type) || cell->shift || !term_is_constant(value) ||
        num_int64(term_constant(cell->offset)) % width)
      return;
    if (num_compare(term_constant(value), low) < 0) low = term_constant(value);
    if (num_compare(term_constant(value), high) > 0) high = term_constant(value);
  }
  vec_push(t->arena, &t->heap->facts, term_le(term_number(low), read->value.term));
  vec_push(t->arena, &t->heap->facts, term_le(read->value.term, term_number(high)));
}

void transfer_load(const Transfer *t, Value pointer) {
  Place place;
  Cell cell;
  if (!locate_cell(t, pointer, false, &place, &cell)) return;
  if (!place.chunk || t->instruction->is_volatile) {
    transfer_finish(t, (Value){transfer_choose(t, cell.type), false});
    return;
  }
  if (is_table(place.chunk) && !term_is_constant(cell.offset)) {
    Interval offsets = arith_bounds(&t->heap->facts, cell.offset);
    if (interval_is_point(&offsets)) cell.offset = term_number(offsets.low);
  }
  bool is_looked_up = is_table(place.chunk) && !term_is_constant(cell.offset);
  budget_spend(t->executor->budget,
               place.chunk->cells.count / (term_is_constant(cell.offset) || is_looked_up ? 32 : 1));
  Term prefix = cell.type.bits == 8 && !cell.shift ? place.chunk->nonzero : TERM_NONE;
  bool is_nonzero = prefix && transfer_decide(t, term_lt(cell.offset, prefix));
  cell.value =
      is_looked_up ? (Value){TERM_NONE, false} : chunk_peek(&t->heap->facts, place.chunk, &cell);
  if (!cell.value.term) {
    cell.value.term = transfer_fresh(t, cell.type);
    transfer_record(t, cell.value.term,
                    cell.value.undefined ? TERM_NONE : term_add(place.chunk->address, cell.offset));
    if (place.chunk->storage == STORAGE_CONSTANT) bound_by_table(t, place.chunk, &cell);
    else chunk_remember(t->arena, &t->heap->facts, place.chunk, &cell);
  } else if (t->executor->keeps_trail && cell.value.term == TERM_ZERO &&
             cell.type.kind == SCALAR_POINTER && place.chunk->storage == STORAGE_HEAP &&
             term_is_constant(cell.offset)) {
    // Samples know a member by its cell, which a zeroed block lacks.
    chunk_remember(t->arena, &t->heap->facts, place.chunk, &cell);
  } else if (term_root(cell.value.term) && cell.type.kind != SCALAR_POINTER) {
    cell.value.term = transfer_as_integer(t, cell.value.term, cell.type);
  }
  if (!is_nonzero || heap_assume(t->arena, t->heap, term_ne(cell.value.term, TERM_ZERO)))
    transfer_finish(t, cell.value);
}

void transfer_store(const Transfer *t, Value pointer, Value value) {
  Place place;
  Cell cell;
  if (!locate_cell(t, pointer, true, &place, &cell)) return;
  cell.value = value;
  if (place.chunk) {
    budget_spend(t->executor->budget,
                 place.chunk->cells.count / (term_is_constant(cell.offset) ? 32 : 1));
    chunk_store(t->arena, &t->heap->facts, place.chunk, &cell);
  }
  transfer_finish(t, (Value){0});
}

static bool check_apart(const Transfer *t, Term a, Term a_size, Term b, Term b_size) {
  Term gap = transfer_decide(t, term_lt(a, b)) ? term_le(term_add(a, a_size), b)
                                               : term_le(term_add(b, b_size), a);
  return transfer_require(t, gap, PROPERTY_MEMORY,
                          "the source and the target of this copy may overlap", true);
}

// Ranges with different roots can be accessed only if they lie in different chunks.
void transfer_apart(const Transfer *t) {
  Term terms[4], root = TERM_NONE;
  for (int i = 0; i < 4; i++) {
    terms[i] = transfer_operand(t, &t->instruction->arguments.items[i]).term;
    if (i % 2 && term_root(terms[i]))
      terms[i] = transfer_fresh(t, t->instruction->arguments.items[i].type);
  }
  if (term_root(terms[0]) == term_root(terms[2])) root = term_root(terms[0]);
  if (!root || t->executor->ignores_memory ||
      check_apart(t, term_subtract(terms[0], root), terms[1], term_subtract(terms[2], root),
                  terms[3]))
    transfer_finish(t, (Value){0});
}

void transfer_bytes(const Transfer *t, Value target, Value source, Value length) {
  const Instruction *instruction = t->instruction;
  const Terms *facts = &t->heap->facts;
  if (term_root(length.term)) length.term = transfer_fresh(t, instruction->c.type);
  Place to, from = {0};
  bool copies = instruction->opcode == IR_COPY;
  if (!transfer_decide(t, term_ne(length.term, TERM_ZERO))) {
    transfer_finish(t, (Value){0});
    return;
  }
  if ((copies && !locate(t, &instruction->b, source, 0, length.term, false, &from)) ||
      !locate(t, &instruction->a, target, 0, length.term, true, &to))
    return;
  if (instruction->forbids_overlap && to.chunk && to.chunk == from.chunk &&
      (transfer_decide(t, term_lt(to.offset, from.offset)) ||
       transfer_decide(t, term_lt(from.offset, to.offset))) &&
      !check_apart(t, to.offset, length.term, from.offset, length.term))
    return;
  if (to.chunk && from.chunk) {
    budget_spend(t->executor->budget, from.chunk->cells.count * (1 + to.chunk->cells.count / 32));
    chunk_move(t->arena, facts, to.chunk, to.offset, from.chunk, from.offset, length.term);
    transfer_move_elements(t, from.chunk, source.term, target.term, length.term);
  } else if (to.chunk) {
    bool repeats = !copies && !instruction->is_volatile;
    Bytes bytes = repeats && source.undefined           ? BYTES_UNDEFINED
                  : repeats && source.term == TERM_ZERO ? BYTES_ZERO
                                                        : BYTES_DEFINED;
    chunk_fill(t->arena, facts, to.chunk, to.offset, term_add(to.offset, length.term), bytes);
  }
  transfer_finish(t, (Value){0});
}

#include "exec/written/lend.h"

#include "heap/contents.h"
#include "heap/facts.h"

typedef struct {
  Arena *arena;
  Machine *machine;
  Heap *heap;
  int arguments;
  bool may_lend_constants;
  TermMap known; // the values of the demand's variables
  Lending result;
} Lender;

static Term resolve(const Lender *lender, Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (!term_is_rigid(node->monomials[i].variable) &&
        !term_map_get(&lender->known, node->monomials[i].variable))
      return TERM_NONE;
  return term_substitute(term, &lender->known);
}

static void learn(Lender *lender, Term pattern, Term value) {
  if (pattern && value && term_is_variable(pattern) && !resolve(lender, pattern))
    term_map_set(lender->arena, &lender->known, pattern, value);
}

static bool holds(const Lender *lender, Term fact) { return heap_implies(lender->heap, fact); }

static bool require(Lender *lender, Term bound) {
  if (holds(lender, bound)) return true;
  lender->result.missing = bound;
  return false;
}

// The lender whose real address has that root, whether or not it is already hidden.
static Chunk *find_lender(const Lender *lender, Term root, Term *start) {
  vec_each (loan, &lender->result.loans) {
    *start = lender->heap->slots.items[loan->slot].term;
    if (loan->hidden && term_root(*start) == root) return heap_chunk_at(lender->heap, loan->hidden);
  }
  const Global *global = machine_global_at(lender->machine, root);
  Chunk *chunk = !global || !global->is_constant ? heap_chunk_at(lender->heap, root)
                 : lender->may_lend_constants
                     ? (Chunk *)machine_initial_chunk(
                           lender->machine, (int)(global - lender->machine->program->globals.items))
                     : NULL;
  if (chunk) *start = chunk->address;
  return chunk && chunk->storage != STORAGE_ENDED ? chunk : NULL;
}

static bool is_free(const Lender *lender, Term hidden, Term offset, Term size) {
  vec_each (loan, &lender->result.loans)
    if (loan->hidden == hidden &&
        !holds(lender, term_le(term_add(loan->offset, loan->size), offset)) &&
        !holds(lender, term_le(term_add(offset, size), loan->offset)))
      return false;
  return true;
}

static Chunk part_of(const Lender *lender, const Chunk *whole, Term offset, Term size) {
  Chunk part = {.size = size, .filled = TERM_ZERO};
  const Terms *facts = &lender->heap->facts;
  if (offset == TERM_ZERO && size == whole->size) return chunk_copy(lender->arena, whole);
  chunk_move(lender->arena, facts, &part, TERM_ZERO, whole, offset, size);
  Term nonzero = term_subtract(chunk_nonzero_prefix(facts, whole), offset);
  if (holds(lender, term_le(TERM_ZERO, nonzero)) && holds(lender, term_le(nonzero, size)))
    part.nonzero = nonzero;
  return part;
}

// Returns the chunk that is to match the wanted one, or NULL.
static Chunk *provide(Lender *lender, const Chunk *wanted, Term address) {
  Heap *heap = lender->heap;
  Term start, root = term_root(address);
  Chunk *whole = find_lender(lender, root, &start);
  if (!whole) {
    if (!lender->result.has_split)
      lender->result.has_split = heap_find_split(heap, root, &lender->result.split);
    return NULL;
  }
  Term offset = term_subtract(address, start), size = resolve(lender, wanted->size);
  if (!size)
    size = term_subtract(wanted->nonzero ? term_plus(chunk_nonzero_prefix(&heap->facts, whole), 1)
                                         : whole->size,
                         offset);
  bool is_whole = offset == TERM_ZERO && size == whole->size,
       is_constant = whole->storage == STORAGE_CONSTANT;
  if (wanted->storage != STORAGE_BORROWED ||
      (is_whole && whole->storage == STORAGE_BORROWED && whole->address == start))
    return whole->address == start && !is_constant ? whole : NULL;
  if (term_root(size) || !require(lender, term_le(TERM_ZERO, offset)) ||
      !require(lender, term_le(TERM_ZERO, size)) ||
      !require(lender, term_le(term_add(offset, size), whole->size)) ||
      (!is_whole && heap_has_instance_at(heap, root)) ||
      !is_free(lender, is_constant ? TERM_NONE : whole->address, offset, size))
    return NULL;
  Chunk part = part_of(lender, whole, offset, size);
  part.address = address;
  part.storage = STORAGE_BORROWED;
  part.layout = wanted->layout;
  if (!is_constant && whole->address == start) whole->address = term_fresh(SORT_POINTER);
  Loan loan = {is_constant ? TERM_NONE : whole->address, offset, size,
               heap->slots.count - lender->arguments};
  vec_push(lender->arena, &lender->result.loans, loan);
  vec_push(lender->arena, &heap->slots, (Value){0});
  memmove(heap->slots.items + loan.slot + 1, heap->slots.items + loan.slot,
          sizeof(Value) * (size_t)lender->arguments);
  heap->slots.items[loan.slot] = (Value){start, false};
  vec_push(lender->arena, &heap->chunks, part);
  return vec_last(&heap->chunks);
}

static void name_values(Lender *lender, const Chunk *wanted, Chunk *chunk) {
  learn(lender, wanted->size, chunk->size);
  vec_each (pattern, &wanted->cells) {
    Cell cell = *pattern;
    cell.offset = resolve(lender, pattern->offset);
    if (!pattern->value.term || !cell.offset || term_root(cell.offset)) continue;
    cell.value = chunk_peek(&lender->heap->facts, chunk, &cell);
    if (!cell.value.term && holds(lender, term_le(TERM_ZERO, cell.offset)) &&
        holds(lender,
              term_le(term_plus(cell.offset, scalar_bytes(cell.type, cell.shift)), chunk->size))) {
      cell.value.term = term_fresh(cell.type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER);
      heap_assume_range(lender->arena, lender->heap, cell.value.term, cell.type);
      chunk_remember(lender->arena, &lender->heap->facts, chunk, &cell);
    }
    learn(lender, pattern->value.term, cell.value.term);
  }
}

Lending lend(Arena *arena, Machine *machine, State *call, const Heap *demand,
             bool may_lend_constants) {
  Lender lender = {
      arena, machine, &call->heap, call->callee->parameter_count, may_lend_constants, .known = {0}};
  for (int i = 0; i < lender.arguments; i++)
    learn(&lender, demand->slots.items[i].term,
          call->heap.slots.items[call->heap.slots.count - lender.arguments + i].term);
  bool *is_done = arena_array(arena, bool, demand->chunks.count);
  for (int i = 0; i < demand->chunks.count; i++) {
    const Chunk *wanted = &demand->chunks.items[i];
    Term address = is_done[i] ? TERM_NONE : resolve(&lender, wanted->address);
    if (!address || !term_root(address)) continue;
    Chunk *chunk = provide(&lender, wanted, address);
    if (chunk) name_values(&lender, wanted, chunk);
    is_done[i] = true;
    i = -1;
  }
  return lender.result;
}

bool loans_are_kept(const Loans *loans, const Heap *frame) {
  vec_each (loan, loans)
    if (loan->hidden && !heap_chunk_at(frame, loan->hidden)) return false;
  return true;
}

static bool repay(Arena *arena, const Loan *loan, Heap *heap) {
  Term address = term_add(heap->slots.items[loan->slot].term, loan->offset);
  for (int i = 0; i < heap->chunks.count; i++) {
    Chunk part = heap->chunks.items[i];
    if (part.storage != STORAGE_BORROWED || term_root(part.address) != term_root(address) ||
        !heap_implies(heap, term_eq(part.address, address)) ||
        !heap_implies(heap, term_eq(part.size, loan->size)))
      continue;
    vec_remove(&heap->chunks, i);
    Chunk *whole = loan->hidden ? heap_chunk_at(heap, loan->hidden) : NULL;
    if (whole && loan->offset == TERM_ZERO && loan->size == whole->size)
      *whole = (Chunk){whole->address,
                       whole->size,
                       part.filled,
                       part.nonzero,
                       part.zeroed,
                       whole->storage,
                       .cells.items = part.cells.items,
                       .cells.count = part.cells.count,
                       .cells.capacity = part.cells.capacity,
                       whole->layout};
    else if (whole)
      chunk_move(arena, &heap->facts, whole, loan->offset, &part, TERM_ZERO, loan->size);
    return true;
  }
  return false;
}

bool loans_repay(Arena *arena, const Loans *loans, Heap *heap) {
  vec_each (loan, loans)
    if (!repay(arena, loan, heap)) return false;
  for (int i = loans->count - 1; i >= 0; i--) {
    const Loan *loan = &loans->items[i];
    Chunk *whole = loan->hidden ? heap_chunk_at(heap, loan->hidden) : NULL;
    if (whole) whole->address = heap->slots.items[loan->slot].term;
    vec_remove(&heap->slots, loan->slot);
  }
  return true;
}

#include "heap/facts.h"

#include "arith/arith.h"
#include "heap/parity.h"

bool pointer_is_near_null(Term pointer) {
  return term_is_constant(pointer) &&
         num_compare(num_abs(term_constant(pointer)), num(NULL_PAGE_SIZE)) < 0;
}

// A sum about pointers, read as `left - right`, where `left` is a bare root.
typedef struct {
  Term left, right;
} Sides;

static bool split_sides(Term fact, Sides *sides) {
  Term sum = term_operand(fact), root = term_root(sum);
  Num sign = term_coefficient(sum, root);
  if (!num_is(num_abs(sign), 1)) return false;
  *sides = (Sides){root, term_subtract(root, term_scale(sign, sum))};
  Term other = term_root(sides->right);
  return !other || (num_is(term_coefficient(sides->right, other), 1) &&
                    !term_root(term_subtract(sides->right, other)));
}

static bool is_whole_block(const Heap *heap, Term root) {
  const Chunk *chunk = heap_chunk_at(heap, root);
  return chunk ? chunk->storage != STORAGE_BORROWED : term_is_rigid(root);
}

static bool chunk_holds_byte(const Heap *heap, const Chunk *chunk, Term pointer) {
  Term offset = term_subtract(pointer, chunk->address);
  return chunk->storage != STORAGE_ENDED &&
         arith_entails(&heap->facts, term_le(TERM_ZERO, offset)) &&
         arith_entails(&heap->facts, term_lt(offset, chunk->size));
}

bool heap_holds_byte(const Heap *heap, Term pointer) {
  const Chunk *chunk = heap_chunk_at(heap, term_root(pointer));
  return chunk && chunk_holds_byte(heap, chunk, pointer);
}

static bool points_into_block(const Heap *heap, Term root, int segments_left) {
  if (term_is_rigid(root) || heap_chunk_at(heap, root)) return true;
  vec_each (instance, &heap->instances) {
    if (instance_root(instance) != root) continue;
    if (arith_entails(&heap->facts, term_lt(TERM_ZERO, instance->size))) return true;
    Term end = instance->hole.predicate ? term_root(instance->hole.arguments[0]) : TERM_NONE;
    if (end && segments_left > 0 && points_into_block(heap, end, segments_left - 1)) return true;
  }
  return false;
}

// Chunks may lie side by side, so two pointers differ only if their being equal would put the start
// of one chunk inside the other.
static bool chunks_would_overlap(const Heap *heap, const Chunk *a, const Chunk *b, Sides sides) {
  Term shifts[] = {term_subtract(a->address, sides.left), term_subtract(b->address, sides.right)};
  for (int i = 0; i < 2; i++)
    if (chunk_holds_byte(heap, a, term_add(sides.left, shifts[i])) &&
        chunk_holds_byte(heap, b, term_add(sides.right, shifts[i])))
      return true;
  return false;
}

static bool sides_differ(const Heap *heap, Sides sides) {
  Term other = term_root(sides.right);
  if (!other) return pointer_is_near_null(sides.right) && points_into_block(heap, sides.left, 2);
  const Chunk *a = heap_chunk_at(heap, sides.left), *b = heap_chunk_at(heap, other);
  if (a && b) {
    bool are_whole = a->storage != STORAGE_BORROWED && b->storage != STORAGE_BORROWED;
    Term gap = term_subtract(term_subtract(sides.right, b->address),
                             term_subtract(sides.left, a->address));
    bool has_ended = a->storage == STORAGE_ENDED || b->storage == STORAGE_ENDED;
    return (has_ended && term_is_constant(gap)) || (are_whole && gap == TERM_ZERO) ||
           chunks_would_overlap(heap, a, b, sides);
  }
  // A global that is not in the heap may be what a borrowed or renamed static chunk stands for.
  const Chunk *only = a ? a : b;
  if (only && !term_is_rigid(term_root(only->address)) && only->storage != STORAGE_HEAP &&
      only->storage != STORAGE_STACK && only->storage != STORAGE_ENDED)
    return false;
  return term_is_constant(term_subtract(sides.right, other)) && is_whole_block(heap, sides.left) &&
         is_whole_block(heap, other);
}

bool heap_implies(const Heap *heap, Term fact) {
  if (term_kind(fact) == TERM_TRUTH) return fact == TERM_TRUE;
  if (terms_contain(&heap->facts, fact)) return true;
  if (term_kind(fact) == TERM_CALLBACK) return false;
  if (term_kind(fact) == TERM_PARITY) return facts_imply_parity(&heap->facts, fact);
  if (!term_root(fact)) return arith_entails(&heap->facts, fact);
  Sides sides;
  return term_kind(fact) == TERM_DISEQUATION && split_sides(fact, &sides) &&
         sides_differ(heap, sides);
}

bool chunks_clash(const Chunk *a, const Chunk *b) {
  if (term_root(a->address) != term_root(b->address)) return false;
  bool a_whole = a->storage != STORAGE_BORROWED, b_whole = b->storage != STORAGE_BORROWED;
  if (a_whole || b_whole)
    return (a_whole || term_lt(TERM_ZERO, a->size) == TERM_TRUE) &&
           (b_whole || term_lt(TERM_ZERO, b->size) == TERM_TRUE);
  return term_lt(a->address, term_add(b->address, b->size)) == TERM_TRUE &&
         term_lt(b->address, term_add(a->address, a->size)) == TERM_TRUE &&
         term_lt(TERM_ZERO, a->size) == TERM_TRUE && term_lt(TERM_ZERO, b->size) == TERM_TRUE;
}

static Term lookup_binding(void *context, Term variable) {
  const Binding *binding = context;
  return variable == binding->variable ? binding->value : TERM_NONE;
}

static bool replace_root(Arena *arena, Heap *heap, Term root, Term value) {
  Binding *binding = arena_one(arena, Binding);
  *binding = (Binding){root, value, heap->bindings};
  heap->bindings = binding;
  heap_rewrite(heap, lookup_binding, binding);
  for (int i = heap->facts.count - 1; i >= 0; i--) {
    if (heap->facts.items[i] == TERM_FALSE) return false;
    if (heap->facts.items[i] == TERM_TRUE) vec_remove(&heap->facts, i);
  }
  return true;
}

static bool is_replaceable(const Heap *heap, Term root) {
  return root && !term_is_rigid(root) && !heap_chunk_at(heap, root);
}

// Where no root can go, the equation is dropped, which only weakens the heap.
static bool assume_pointer_equation(Arena *arena, Heap *heap, Term fact) {
  Sides sides;
  if (!split_sides(fact, &sides)) return true;
  Term other = term_root(sides.right);
  // An integer variable may be the address of a block, and must not hide that block.
  if (is_replaceable(heap, sides.left) && (other || term_is_constant(sides.right)))
    return replace_root(arena, heap, sides.left, sides.right);
  if (!is_replaceable(heap, other)) return true;
  return replace_root(arena, heap, other,
                      term_subtract(sides.left, term_subtract(sides.right, other)));
}

bool heap_assume(Arena *arena, Heap *heap, Term fact) {
  if (term_kind(fact) == TERM_TRUTH) return fact == TERM_TRUE;
  if (terms_contain(&heap->facts, fact)) return true;
  if (term_kind(fact) < TERM_CALLBACK && heap_implies(heap, term_not(fact))) return false;
  if (term_root(fact) && term_kind(fact) == TERM_EQUATION)
    return assume_pointer_equation(arena, heap, fact);
  if (!term_root(fact) || term_kind(fact) != TERM_NONNEGATIVE) vec_push(arena, &heap->facts, fact);
  return true;
}

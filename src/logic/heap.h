// Symbolic heaps: a stack of values, a separating conjunction of chunks and predicate instances,
// and linear facts. Every variable is existential, except the rigid ones that name globals and
// functions.
#pragma once

#include "logic/layout.h"
#include "logic/term_map.h"

static inline bool term_is_rigid(Term variable) { return term_node(variable)->tag > 0; }

// For term_rewrite, with a Renaming.
static inline Term rename_unless_rigid(void *renaming, Term variable) {
  return term_is_rigid(variable) ? TERM_NONE : rename_variable(renaming, variable);
}

typedef struct {
  Term term;      // TERM_NONE if nothing is known
  bool undefined; // it may come from uninitialised storage
} Value;

// The bits at a place, read as `type`, give the value. Cells may overlap.
typedef struct {
  Term offset;
  Value value;
  Scalar type;
  uint8_t shift;
} Cell;

typedef enum {
  STORAGE_HEAP,     // a whole block from malloc
  STORAGE_STACK,    // a whole local
  STORAGE_STATIC,   // a whole global
  STORAGE_CONSTANT, // a whole global that must not be written
  STORAGE_ENDED,    // a block that was freed or went out of scope
  STORAGE_BORROWED, // a writable part of any live block, which stays the caller's
} Storage;

// Unless `area` is TERM_NONE, the product of the sides is at most that; see heap/grid.h.
typedef struct {
  Term sides[2], area;
} Grid;

// `size` bytes from `address`. Of the bytes under no cell, those before `filled` are an array
// segment that is defined, and 0 if `zeroed`; the others may be undefined.
typedef struct {
  Term address, size, filled;
  Term nonzero; // unless TERM_NONE, no byte before this offset is 0, as in a string
  bool zeroed;
  Storage storage;
  VEC(Cell) cells;
  const Layout *layout; // a hint; may be NULL
  Grid grid;            // a pure fact, which a chunk carries so that it lasts
} Chunk;

typedef struct Predicate Predicate;

typedef VEC(const Predicate *) Predicates;

enum { MAX_ARITY = 6 };

// The first argument is the root, where the structure starts.
typedef struct {
  const Predicate *predicate;
  Term arguments[MAX_ARITY];
  Term *further; // the arguments past MAX_ARITY, which predicate_finish does not admit
} Call;

static inline Term *call_argument(const Call *call, int index) {
  return index < MAX_ARITY ? (Term *)&call->arguments[index] : &call->further[index - MAX_ARITY];
}

// A finite derivation of `head` by its predicate's rules. If `hole` has a predicate, exactly one
// leaf of the derivation is left open and is that call: a list with a hole is a list segment, and
// the same goes for trees and nested structures. `size` counts the uses of rules that have chunks.
typedef struct {
  Call head, hole;
  Term size;
} Instance;

// A pointer variable that was replaced throughout a heap, and the replacements before it.
typedef struct Binding {
  Term variable, value;
  const struct Binding *earlier;
} Binding;

typedef struct {
  VEC(Value) slots;
  VEC(Chunk) chunks;
  VEC(Instance) instances;
  Terms facts;
  const Binding *bindings; // no part of the meaning: lets a search recover its inputs
} Heap;

typedef VEC(Heap) Heaps;

// What a search for a lemma from one predicate to another came to. It is only a hint.
typedef struct {
  const Predicate *target;
  bool has_hole;
  int reading; // how the target's arguments are chosen, or -1 if no way would do
} Conversion;

enum { REMEMBERED_CONVERSIONS = 6 };

// The least fixed point of its rules. A rule's slots are patterns for the arguments, and each of
// its instances has a variable of its own as size.
struct Predicate {
  const char *name;
  bool is_standard;         // it has the structure of one in the library
  const char *segment_name; // of an instance whose hole is of this predicate too; may be NULL
  int arity;
  Heaps rules;
  // Only in the predicate for arrays of another, which has no rules; see heap/elements.h.
  const Predicate *element;
  Scalar slot;
  int64_t stride;
  Arena *arena; // for the arrays of other strides
  // If arrays of this are in use, the one whose slots lie side by side; in an array, the next.
  const Predicate *array;

  // The rest is set by predicate_finish.
  VEC(const Predicate *) family; // itself and those that its rules lead to
  bool is_recursive;
  bool can_be_empty;
  bool owns_heap;
  bool has_arrays; // in a rule of its family
  int back;        // the argument that is a stored link to the previous node, or 0

  Conversion conversions[REMEMBERED_CONVERSIONS]; // see kernel/conversion.h
};

Chunk chunk_copy(Arena *arena, const Chunk *chunk);
Heap heap_copy(Arena *arena, const Heap *heap);

// Calls `visit` on each term, other than TERM_NONE, that the heap holds.
typedef void TermVisitor(void *context, Term *term);
void chunk_visit(Chunk *chunk, TermVisitor *visit, void *context);
void instance_visit(Instance *instance, TermVisitor *visit, void *context);
void heap_visit(Heap *heap, TermVisitor *visit, void *context);

void heap_rewrite(Heap *heap, TermLookup *lookup, void *context);
void heap_substitute(Heap *heap, const TermMap *map);

// How many of the heap's terms mention a variable; and a map from each variable to that number.
int heap_count_uses(const Heap *heap, Term variable);
TermMap heap_tally_uses(Arena *arena, const Heap *heap);

// The variables that are not rigid, in order of appearance.
Terms heap_variables(Arena *arena, const Heap *heap);

// Likewise, leaving out those that only facts mention.
Terms heap_shape_variables(Arena *arena, const Heap *heap);

// A chunk whose address has that root, or NULL.
Chunk *heap_chunk_at(const Heap *heap, Term root);

// Whether an instance, or else a chunk, starts at that root.
bool heap_has_instance_at(const Heap *heap, Term root);
bool heap_has_atom_at(const Heap *heap, Term root);

bool heap_has_slot(const Heap *heap, Term value);

static inline Term instance_root(const Instance *instance) {
  return term_root(instance->head.arguments[0]);
}

// The root of the last node of a doubly linked segment, or TERM_NONE.
static inline Term instance_last(const Instance *instance) {
  const Predicate *predicate = instance->hole.predicate;
  if (!predicate || !predicate->back) return TERM_NONE;
  return term_root(instance->hole.arguments[predicate->back]);
}

static inline bool heap_is_empty(const Heap *heap) {
  return heap->chunks.count == 0 && heap->instances.count == 0;
}

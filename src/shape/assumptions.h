// The first step of second-order bi-abduction. Each pointer in the input satisfies a predicate that
// is not yet known; running the function gathers what it assumes of these unknown predicates.
#pragma once

#include "kernel/proof.h"
#include "shape/closing.h"
#include "shape/columns.h"
#include "shape/tags.h"

typedef struct Unknown Unknown;

// The pointer was compared with the other one, moved by `offset` bytes.
typedef struct {
  Unknown *other;
  int64_t offset;
} Comparison;

typedef struct {
  int64_t offset;
  Scalar type;
  uint8_t shift;
} Read;

// What is assumed of a pointer itself.
typedef struct {
  bool is_tested;      // U(x) && x == NULL => emp
  bool is_tested_here; // and not only in a callee
  bool is_asserted;    // U(x) => x != NULL
  bool is_called;
  Term presumed; // the function that it is called in place of; see ir/allocators.h
  // Once it has been followed: a bit for each of the first 64 bytes of its holder at which a field
  // that was not 0 on every occasion starts. Such a field guards the assumption.
  bool is_followed;
  uint64_t guards;
  Tags tags;
  bool has_count; // it leads to an array, of which a member of its holder says how much is used
  int64_t count_offset;
  const Layout *variant; // what it points to, if it is a member of a union
  Column column;         // if it stands for the pointers of an array
  bool is_walked;        // it leads from one round of a traversal to the next
  BackLink back;
} PointerUse;

// What is assumed of the memory behind it: U(x) => x |-> {f: y, ...} * U_f(y) * ...
typedef struct {
  bool is_accessed, is_freed, is_array;
  bool is_indexed;      // in a member that is an array
  bool is_read_in_bulk; // at variable offsets, or by a copy
  Scalar terminator;    // the type of array elements that are compared with 0, if any
  int64_t low, high;    // the constant offsets that are used
  const Layout *layout; // of what starts at `layout_offset`
  int64_t layout_offset;
  VEC(Read) reads; // of values that the function did not write first
} MemoryUse;

struct Unknown {
  int index;
  Unknown *parent; // NULL for an argument or a global
  int64_t offset;  // of the pointer, from its parent
  VEC(Unknown *) children;
  PointerUse pointer;
  MemoryUse memory;
  VEC(Comparison) comparisons;
  Unknown *ordered_with;  // by < or by subtraction, and so in the same block
  VEC(Unknown *) repeats; // ancestors that the same code has accessed: U(x) => U_ancestor(x)
};

typedef struct {
  VEC(Unknown *) unknowns; // the arguments first, then the writable globals
  Terms globals;           // the addresses of those
  bool may_close;          // some store is through a link that may lead back
} Assumptions;

// With `closes`, each link that may lead back is taken to; see closing.h.
Assumptions assumptions_gather(Arena *arena, const Task *task, bool closes);

// These add what `added` assumes to `use`.
void pointer_use_merge(PointerUse *use, PointerUse added);
void memory_use_merge(Arena *arena, MemoryUse *use, const MemoryUse *added);

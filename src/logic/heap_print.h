// Symbolic heaps and predicates as text, in the notation of docs/contracts.md.
#pragma once

#include "logic/heap.h"
#include "logic/term_print.h"

// Names for the variables of one heap.
typedef struct {
  Arena *arena;
  TermNamer *name_rigid;
  void *context;
  const bool *is_pointer; // by slot
  // If given, the types of the slots, and the text is then an annotation: it leaves nothing out,
  // and its pointers move by elements, as in C.
  const Layout *const *slot_layouts;
  TermMap indexes;
  Strings names;
  VEC(const Layout *) pointees;
  Strings taken; // by this heap or by the precondition that it goes with
  // Of the last heap: the text of each chunk (NULL if it is not shown), of each instance, and then
  // of all that is pure.
  Strings parts;
  int pointer_bits; // of the target; 0 if that is not known
} Naming;

// The heap, with each slot called by its name in `slot_names`, where that is not NULL.
const char *heap_text(Naming *naming, const Heap *heap, const char *const *slot_names);

// The name that heap_text gave to a variable, or NULL.
const char *naming_find(const Naming *naming, Term variable);

// What a reader of an annotation takes it to point to, or NULL.
const Layout *naming_pointee(const Naming *naming, Term variable);

const char *predicate_text(const Naming *naming, const Predicate *predicate);

// Its definition as an annotation, with a line for each rule. `naming` gives the names that are
// taken.
const char *predicate_annotation(const Naming *naming, const Predicate *predicate);

// The member at an offset, such as "next" or "link.prev" or "items[2]"; NULL if there is none.
const char *layout_path(Arena *arena, const Layout *layout, int64_t offset, int shift);

// Whether the chunk is a FILE of the C library, whose contents are not shown.
bool chunk_is_stream(const Chunk *chunk);

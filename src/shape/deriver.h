// What the parts of derive.h share.
#pragma once

#include "shape/classes.h"
#include "shape/derive.h"

enum { MOST_CHUNKS = 200 };

typedef struct {
  Arena *arena;
  const Task *task;
  Reading reading;
  bool allocates;
  Precondition *result;
  int chunks;
  Predicates nullable_elements;
} Deriver;

// The chunk that holds a reference, in the heap that is being built.
typedef struct {
  Heap *heap;
  bool is_outermost;
  Term owner;
  const Chunk *chunk;
  int64_t low;
} Site;

// How a node treats its links to its own class.
typedef struct {
  Term ring_end;          // they lead back to here
  Term before;            // what its back link holds
  const Unknown *only_as; // if given, they own nothing unless they were followed from here
  bool has_guards;
  uint64_t zero_guards; // by offset
  bool lacks_arrays;    // those that have counts are null
  Term count;           // of the elements that are used, if the node is such an array
  const Tags *tag;      // if given, the values of its tag, which all have the same links
} Links;

// derive.c
bool derive_is_nullable(Deriver *d, const Reference *reference, const Class *holder);
void derive_instance(Deriver *d, Heap *heap, Class *class, Term pointer, Term before, Term end);
// What the back link of the node that the field leads to holds, if it was seen to lead back.
Term derive_before(Deriver *d, const Site *site, const Reference *field, bool is_inner,
                   Term otherwise);
void derive_reference(Deriver *d, const Site *site, const Class *holder, const Reference *reference,
                      Term pointer);

// derive_node.c
Term derive_field_value(const Site *site, int64_t offset);
void derive_cells(Deriver *d, const Site *site, const Class *class, Chunk *chunk, int64_t low);
bool derive_was_followed(const Unknown *holder, int64_t offset);
Term derive_bound_of_array(const Reference *bound, Term start);
Cell *derive_cell_at(const Chunk *chunk, const Class *class, int64_t offset);
bool derive_is_counted(const Reference *field);
void derive_fields(Deriver *d, const Site *site, Class *class, Links links);
void derive_elements(Deriver *d, Heap *heap, const Class *array, const Chunk *chunk, Term start,
                     Term used);
void derive_node(Deriver *d, const Site *outer, Class *class, Term pointer, Links links);

// derive_rules.c
const Reference *derive_find_back_link(Deriver *d, const Class *class);
// The offset of the field that must not be 0 for a link to be followed, or -1. Only a link that
// could otherwise never end needs one.
int64_t derive_guard_of(const Class *class, const Reference *field);
bool derive_is_active(const Reference *field, Links links);
void derive_apply_guards(Deriver *d, Heap *heap, Chunk *chunk, const Class *class,
                         uint64_t zero_guards);
// Only the pointers that go with the tag are asked for.
void derive_apply_tag(Deriver *d, Heap *heap, Chunk *chunk, const Class *class, Links links);
// A tag is needed by a link that could otherwise never end, and by a member of a union. One that is
// only told from 0 is a guard.
const Tags *derive_find_tag(const Class *class);
const Predicate *derive_class_predicate(Deriver *d, Class *class);

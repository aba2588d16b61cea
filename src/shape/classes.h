// The second step of second-order bi-abduction: unknown predicates that must be the same one are
// merged into classes, and the cycles among those are the recursive structures.
#pragma once

#include "shape/assumptions.h"

typedef struct Class Class;

// Where a structure without null links stops.
typedef struct {
  enum { END_NONE, END_ARGUMENT, END_SIBLING, END_OWNER, END_ITSELF } kind;
  int64_t place;  // the argument's index, or the offset of the sibling field
  int64_t offset; // from that pointer
} End;

// An argument, a global, or a field of all the members of a class.
typedef struct {
  int64_t offset;
  Class *target;
  PointerUse pointer;
  End end;
  bool skips;             // it is where the list that another field of its node starts ends
  const Unknown *unknown; // of an argument or a global
  const Unknown *anchor;  // an argument or a sibling field in whose array it points, or NULL
} Reference;

struct Class {
  Class *merged_into;
  MemoryUse memory;
  VEC(Reference) fields;
  bool is_recursive;
  Predicate *predicate; // once derived
};

typedef VEC(Reference) References;

// A reference for each argument and then each global. With `reuses`, a single node of a struct that
// is elsewhere recursive is taken to start such a structure too.
References classes_form(Arena *arena, const Assumptions *assumptions, int argument_count,
                        bool reuses);

// Whether following fields leads from one class to the other, in one step or more.
bool class_leads_to(Arena *arena, const Class *from, const Class *to);

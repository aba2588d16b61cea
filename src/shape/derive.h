// The last step of second-order bi-abduction: definitions for the unknown predicates, and from them
// a precondition.
#pragma once

#include "shape/assumptions.h"
#include "shape/fold.h"

// Ways to read the assumptions where they leave a choice.
typedef struct {
  bool ignores_tests_in_callees; // a pointer that only a callee tests is not null
  bool leaves_length_open; // a list that is never tested may be empty, until numbers say otherwise
  bool has_strings;        // an array whose elements are compared with 0 ends in one
} Reading;

typedef struct {
  Heap heap;
  Predicates predicates;
  Reading choices; // those that were met
} Precondition;

// False if the assumptions give no well-formed predicates.
bool derive_precondition(Arena *arena, const Task *task, const Assumptions *assumptions,
                         Reading reading, Precondition *result);

// Whether the function can come to call malloc.
bool function_allocates(const Task *task);

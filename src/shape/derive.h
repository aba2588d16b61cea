// The last step of second-order bi-abduction: definitions for the unknown predicates, and from them
// a precondition.
#pragma once

#include "shape/assumptions.h"
#include "shape/fold.h"

// Departures from the usual way to read the assumptions, one bit each.
typedef enum {
  READING_USUAL = 0,
  READING_NO_BACK_LINKS = 1, // a link that is followed, though never walked, owns what it leads to
  READING_CALLEES_TESTS_IGNORED = 2, // a pointer that only a callee tests is not null
  READING_OPEN_LENGTHS =
      4,                  // a list that is never tested may be empty, unless numbers say otherwise
  READING_NO_STRINGS = 8, // an array whose elements are compared with 0 need not end in one
  READING_SINGLE_NODES = 16, // see classes_form
  READING_WHOLE_ROOTS = 32,  // an argument also owns the links that only the nodes below it follow
  READING_ALL_STRINGS = 64,  // characters that are read end in a 0, though nothing tests for it
  READING_POINTERS_END_IN_NULL =
      128,                      // in an array whose pointers are tested, only the last is null
  READING_COUNTED_LISTS = 256,  // a member that is called a length counts the structure beside it
  READING_CONVENTIONS = 512,    // see conventions_suggest
  READING_CLOSED_RANGES = 1024, // likewise
  READING_SEPARATE_HEADS =
      2048, // as READING_SINGLE_NODES, for the assumptions in which links lead back
} Reading;

typedef struct {
  Heap heap;
  Predicates predicates;
  Reading reading;
  Reading choices; // the departures that would make a difference
} Precondition;

// False if the assumptions give no well-formed predicates.
bool derive_precondition(Arena *arena, const Task *task, const Assumptions *assumptions,
                         Reading reading, Precondition *result);

// Whether the function can come to call malloc.
bool function_allocates(const Task *task);

// The disjunction of heaps that a search keeps for one place in the program.
#pragma once

#include "exec/state.h"
#include "shape/fold.h"
#include "shape/generalise.h"

// How finely states are told apart.
typedef struct {
  Likeness likeness;
  NamedChunks naming;
  bool merges_flags;   // variables that only ever hold constants are not told apart by them
  bool separates_data; // by the constants in their structs
  bool keeps_cells;    // a heap with more known cells is not merged into one with fewer
  bool is_coarse;      // see Executor and arith/hull.h
  bool joins_finely;   // even so
  bool is_literal;     // no cell is forgotten
  int delay;           // heaps of one shape to keep apart before joining any
} Precision;

typedef struct {
  Heap heap;
  uint64_t outline; // heaps of one shape have the same one
  int joins;
} Disjunct;

typedef struct {
  Arena *arena; // of the disjuncts
  Folder folder;
  Machine *machine;
  Precision precision;
  Leftover leftover;
  Budget *budget;
  bool joins_counts; // results above 1 are not told apart, as a recursion has no end of them
  bool **flags;      // by function: the registers that only ever hold constants
} Merger;

Merger merger_new(Arena *arena, Folder folder, Machine *machine, Precision precision,
                  Leftover leftover, Budget *budget);

enum { MERGE_COVERED = -1, MERGE_FAILED = -2 };

// Makes the disjuncts cover a state, whose heap is used up. Returns the index of the one that grew
// for it; `count` if `fresh` is to be added instead; or one of the values above.
int merge_state(Merger *merger, Disjunct **disjuncts, int count, State *state, Disjunct *fresh);

// The concrete interpreter: the reference meaning of the IR, and the judge of counterexamples.
#pragma once

#include "base/budget.h"
#include "ir/input.h"
#include "ir/property.h"

typedef enum {
  RUN_ENDED,      // returned, halted, or stopped at a fault of a property that was not asked for
  RUN_VIOLATED,   // broke `property`; for termination, came back to the very same state
  RUN_DISCARDED,  // failed an assumption
  RUN_UNMODELLED, // met a construct or a call with no meaning here, or a limit on memory
  RUN_UNFINISHED, // used up its budget
} RunEnd;

typedef struct {
  RunEnd end;
  Property property;
  Position position;        // in the user's code, never in a model
  const Function *function; // that holds the position
  const char *message;      // such as "'x' is read after it was freed"
  const char *detail;       // such as "freed at line 20"; may be NULL
  bool is_silent;           // a fault that compiled code survives, with its sanitizers too
  int lost_input;           // one more than the place of a leaked block among the input's, or 0
  bool returned;            // the function itself returned, with `result` if that is a number
  bool returned_address;    // the result points into a block
  Num result;
} Run;

// Runs the input, one step of the budget for each instruction and for each 16 bytes that one copies
// or fills. Strings go in `arena`. An input that is not valid is RUN_DISCARDED.
//
// A block leaks when no variable in scope, live temporary or global reaches it. Unless the input is
// a whole program, the caller is taken to hold the result and every block that it passed in. Leaks
// are looked for when the run stops, so another violation that stops it first is the one reported.
Run ir_interpret(Arena *arena, const Program *program, const Input *input, Properties properties,
                 Budget *budget);

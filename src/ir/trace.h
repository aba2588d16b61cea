// One execution, recorded for its reader.
#pragma once

#include "ir/interpret.h"
#include "logic/picture.h"

// The state before a line of the user's code runs.
typedef struct {
  Position position;
  const Function *function;
  int depth;       // of calls, from 0
  int64_t skipped; // the steps that are left out before this one
  Picture picture;
} TraceStep;

typedef VEC(TraceStep) TraceSteps;

// The first and last steps up to the violation of `property`; of an endless run, only the first.
TraceSteps trace_steps(Arena *arena, const Program *program, const Input *input, Property property);

// A result of one of the __VERIFIER_nondet functions.
typedef struct {
  Position position;
  const Function *caller, *callee;
  Scalar type;
  Num value;
} TraceChoice;

typedef struct {
  VEC(TraceChoice) choices; // in order
  int settled;              // from this one on, each call repeats the last value that it has
  Position end;             // of the last line that it ran
  // Of an endless run, as far as it was followed.
  int loop_entries;      // how often it came to the given loop from outside
  TraceSteps late_steps; // without pictures: one for each line that its second half runs
} TraceHistory;

// `loop` is the position of a loop, if the run is endless.
TraceHistory trace_history(Arena *arena, const Program *program, const Input *input,
                           Property property, Position loop);

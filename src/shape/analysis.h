// The search for invariants and for the contracts of recursive functions: symbolic execution to a
// fixed point, with abstraction at cut points.
#pragma once

#include "kernel/proof.h"
#include "kernel/verdict.h"
#include "shape/merge.h"
#include "shape/repair.h"

// For invariants that people are to read: the ghosts that no written postcondition needs are
// forgotten, and no invariant is kept that another covers.
typedef enum { BRIEF_IN_NOTHING, BRIEF_IN_POINTERS, BRIEF_IN_ALL } Brevity;

typedef struct {
  const Task *task;
  const Claim *claim;
  Cuts cuts;
  Precision precision;
  const Predicates *predicates;
  Heap pre;                   // of a task that is not a whole program
  const Heaps *posts;         // if given, the task's postcondition is these and is not searched for
  const WrittenCase *written; // that `pre` is a copy of, if any
  Brevity brevity;
  bool follows_invariants;   // at a loop that has a written one, that is all the abstraction
  bool infers_no_invariants; // but for the loops of the library's models
  bool enters_callees, ignores_memory; // see Proof
  Repair *repair; // if given, it watches, and the search ends once it has changed something
  Prover *prover;
  Budget *budget;
} Request;

typedef struct {
  Proof *proof;          // without `ensures`; NULL if none was found
  Finding obstacle;      // why not
  bool meets_unmodelled; // and so no other search can do better
  bool meets_fault;      // or memory that it does not have
  bool fails_at_once;    // before any abstraction, and so at any precision
  // States of the task's own call that a stronger precondition might rule out. Their first slots
  // are those of the precondition.
  States failures;
  States first_failures; // the earliest such states, which know more, whatever became of the search
  Grid hoisted;          // of the last product that was computed before a cut point; see grids.h
} Analysis;

Analysis analysis_run(Arena *arena, const Request *request);

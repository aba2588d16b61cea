// Symbolic execution from one cut point to the next.
#pragma once

#include "exec/step.h"

typedef enum {
  CUT_NOWHERE,  // follow every path to its end
  CUT_AT_LOOPS, // and at calls of recursive functions
  CUT_AT_JOINS, // also wherever paths meet
} Cuts;

typedef struct {
  Executor executor;
  Cuts cuts;
  States pending, stopped;
  const Function *traced;
  bool *edges; // if given: by twice the place of a branch of `traced` plus its side, those taken
  void (*observe)(void *context, const State *state); // if given, before each instruction
  void *context;
} Paths;

// Starts afresh from a state, in the executor's arena.
void paths_start(Paths *paths, State *state);

// Goes on after a call by contract. `frame` is the caller's heap less the precondition, which was
// matched by `substitution`, and `post` is one case of the postcondition.
void paths_resume(Paths *paths, const State *caller, const Heap *frame, const Heap *pre,
                  const TermMap *substitution, const Heap *post);

// The two halves of that. The first returns NULL if the case has no model, and otherwise a state
// whose last slot is the result.
State *paths_add_post(Paths *paths, const State *caller, const Heap *frame, const Heap *pre,
                      const TermMap *substitution, const Heap *post);
void paths_finish_call(Paths *paths, State *state);

// Goes on inside the callee instead.
void paths_enter(Paths *paths, const State *caller);

// The next state that has stopped, which is STATE_RUNNING if it is at a cut point. NULL when there
// is none left, or the budget is exhausted.
State *paths_next(Paths *paths);

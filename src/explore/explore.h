// Runs a function symbolically along single paths, with no abstraction. The input is made up as the
// code asks for it: each pointer of the input that is dereferenced gets a heap block of its own.
#pragma once

#include "kernel/proof.h"

#include <glib.h>

// A block of the input, and those before it.
typedef struct Supply {
  Term root;
  Term address, size; // the block may start before the root, around an intrusive link
  const struct Supply *earlier;
} Supply;

// See explore/leap.h.
typedef struct Leap Leap;
typedef struct Round Round;

typedef struct {
  State *state;
  const Supply *supplies;
  const void *notes; // the observer's; inherited by the walks that this one forks into
  int forks;
  const Leap *leaps;
  const Round *rounds, *trial; // the second is set in the round after a leap
  const Instruction *last_step;
} Walk;

typedef struct Explorer Explorer;

typedef struct {
  // Before each instruction. Returning false abandons the walk, which then ends while running.
  bool (*step)(void *context, Explorer *explorer, Walk *walk);
  // Returning false ends the exploration.
  bool (*end)(void *context, Explorer *explorer, Walk *walk);
  void *context;
} Observer;

struct Explorer {
  const Task *task;
  Executor executor;
  Observer observer;
  Terms arguments;
  Walk start;
  bool leaps; // over the rounds of loops, as well as going through them
  bool is_stopped;
  bool passed_loop_head; // since the last fork
};

// The arena holds the states.
void explorer_init(Explorer *explorer, Arena *arena, const Task *task, Observer observer,
                   Budget *budget);

// Follows all paths, first those that go where few have been, until the budget is exhausted. The
// walks that are then left end while running. Returns whether there were none.
bool explorer_run_all(Explorer *explorer);

// Follows one path at random, for at most that many steps.
void explorer_run_one(Explorer *explorer, GRand *random, int steps);

// Where the input holds a pointer with this root: the address of its cell, the root itself for an
// argument or a global, and TERM_NONE if it is no part of the input.
Term explorer_origin(const Explorer *explorer, const Walk *walk, Term root);

const Supply *walk_supply(const Walk *walk, Term root);

// What a driver file says of a prover. docs/provers.md describes the format.
#pragma once

#include "base/source.h"
#include "prove/syntax.h"

#include <jansson.h>

// Attempts are made round by round, and between rounds the goal is transformed.
enum { PROVE_LAST_ROUND = 3 };

typedef struct ProveDriver ProveDriver;

// One way to run a prover.
typedef struct {
  const ProveDriver *driver;
  const char *name; // "DRIVER:ATTEMPT", as sessions have it
  int round;
  double seconds; // of CPU
  Strings options;
  const char *epilogue;
  unsigned transformations; // with the driver's and the printer's
  unsigned features;        // a problem must have one of these, if there are any
} ProveAttempt;

typedef struct {
  const char *ours, *theirs;
} ProveBuiltin;
typedef VEC(ProveBuiltin) ProveBuiltins;

struct ProveDriver {
  const ProveSyntax *syntax;
  Strings command; // empty for Z3 in this process
  const char *prelude, *epilogue;
  const char *proved, *failed; // patterns of the output; the second may be NULL
  const char *countered;       // the pattern of a model; may be NULL
  ProveBuiltins types, symbols;
  Strings removed_axioms;
  VEC(ProveAttempt) attempts;
};

// Reads the built-in driver of that name, or else that file. NULL after an error.
const ProveDriver *prove_driver_load(Arena *arena, const char *name, Diagnostics *errors);

// What the prover writes for one of our names, or NULL.
const char *prove_builtin(ProveBuiltins builtins, const char *ours);

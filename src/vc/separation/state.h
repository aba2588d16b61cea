// The state of one path, and questions about it.
#pragma once

#include "base/budget.h"
#include "ir/property.h"
#include "prove/goal.h"
#include "vc/separation/formula.h"

#include <setjmp.h>

// A state is copied by assignment: nothing that it points to is changed in place.
typedef struct {
  SepAtoms chunks; // the memory that is owned
  const ProveFacts *facts;
  const ProveFacts *light; // those without quantifiers, and with no meaning for defined functions
  const SepAlias *aliases;
  FoTerms registers; // NULL for one that holds nothing
  SepAtoms locals;   // as blocks
  FoTerm *result;    // once it has returned; may be NULL
  int pc;
  bool has_returned;
} SepState;
typedef VEC(SepState) SepStates;

// What was not proved.
typedef struct {
  Property property;
  Position position;
  const char *message, *detail;
} SepFailure;

typedef struct {
  FoLogic *logic;
  Arena *arena;
  ProveSolvers *solvers;
  ProveAxioms axioms;
  Num largest_object;
  const SepShapes *shapes;   // of the structs that contracts have arrays of
  FoSymbols defined, opaque; // functions, and what stands for each in light facts
  Budget budget;             // questions to the solver
  bool tries_hard;           // slow attempts are allowed
  bool could_try_harder;     // one of them would have been made
  bool is_supposing;         // new chunks are not known to be apart from those that are there
  SepFailure failure;
  jmp_buf *exit;
} SepProver;

void sep_assume(SepProver *prover, SepState *state, FoTerm *fact);

// Each is true only if the formula holds in the state. The first asks no solver, and the second
// uses only the light facts. The last is for what the proof cannot do without.
bool sep_plainly_knows(const SepProver *prover, const SepState *state, const FoTerm *formula);
bool sep_knows(SepProver *prover, const SepState *state, FoTerm *formula);
bool sep_proves(SepProver *prover, const SepState *state, FoTerm *formula);
bool sep_insists(SepProver *prover, const SepState *state, FoTerm *formula);

// Whether `a - b` is plainly a constant.
bool sep_distance(const SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b,
                  int64_t *distance);
bool sep_coincide(const SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b);
// The address without the constant that is added to it.
FoTerm *sep_base(const SepProver *prover, const SepState *state, FoTerm *address);

// That a value lies in the range of its type.
FoTerm *sep_in_range(FoLogic *logic, Scalar type, FoTerm *value);
// A new variable of that type.
FoTerm *sep_any(SepProver *prover, SepState *state, const char *name, Scalar type);

// Adds memory that is apart from all that is owned, with what follows from that.
void sep_acquire(SepProver *prover, SepState *state, const SepAtom *chunk);

// Ends the proof, by a jump to the prover's exit.
_Noreturn void sep_fail(SepProver *prover, SepFailure failure);
// Likewise, but returns if no execution comes to the state.
void sep_fail_if_reached(SepProver *prover, const SepState *state, SepFailure failure);

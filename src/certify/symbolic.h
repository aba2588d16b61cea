// The symbolic states of coq/Symbolic.v, and the weakenings that make one match a clause.
#pragma once

#include "base/budget.h"
#include "certify/heap_program.h"

#include <jansson.h>

// Where a script goes: a member of a JSON array.
typedef struct {
  json_t *list;
  size_t index;
  int depth; // the scripts around it
} Gap;

// The vectors are shared between states, so a change first unshares them. Coq may have the facts in
// another order.
typedef struct {
  int count; // of variables
  Terms initial, registers;
  Formula formula;
} Symbolic;

// A clause about some terms. More terms than it has parameters give its first existentials.
typedef struct {
  const Clause *clause;
  Terms about;
  Holders ghosts; // its next parameters, which are existential too
} Wanted;

typedef VEC(Wanted) Wishes;

// A case of a state, whose first atoms are those of a wanted clause.
typedef struct {
  Symbolic state;
  Gap gap;
  int wish;
  int first_ghost, first_witness, end_witness; // the new variables that it is about
  int position; // of a cell that was to be exposed, which need not be first
} Granted;

typedef VEC(Granted) Grants;

typedef struct {
  Theory *theory;
  Budget *budget;
  bool is_exact;
} Weakener;

// Fills the gap with the script, whose last argument is a list, and returns that list's first gap.
// The list gets `count` members.
Gap gap_fill(Gap gap, json_t *script, int count);

// What it costs to copy the state or to look it over, in the prover's steps.
int64_t symbolic_cost(const Symbolic *state);

// Gives the state a new variable.
Term symbolic_fresh(Theory *theory, Symbolic *state, Sort sort);

// As Coq's `conjoin`.
void symbolic_conjoin(Theory *theory, Symbolic *state, const Clause *clause, const Terms *about);

// As Coq's `knows`.
bool symbolic_knows(const Symbolic *state, Term fact);

// That there is a cell of that kind, about its address and then its fields.
Clause cell_clause(Theory *theory, int record);

// Fills the gap if the state evidently has no model.
bool symbolic_refute(const Weakener *weakener, const Symbolic *state, Gap gap);

// Weakens the state into cases that each grant a wish, with other atoms only if `has_frame`.
bool symbolic_cover(const Weakener *weakener, const Symbolic *state, Gap gap, const Wishes *wishes,
                    bool has_frame, Grants *grants);

// Weakens the state into cases that each have a cell of that kind at the address.
bool symbolic_expose(const Weakener *weakener, const Symbolic *state, Gap gap, int record,
                     Term address, Grants *grants);

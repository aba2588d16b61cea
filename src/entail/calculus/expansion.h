// Depth-first enumeration of the ways to expand a formula into records. Evaluating a formula on a
// heap and making up a heap for it differ only in what they do with each record.
#pragma once

#include "base/budget.h"
#include "entail/calculus/store.h"

// An atom that is still to be expanded, in a list that is shared between alternatives.
typedef struct {
  const Atom *atom;
  int base;  // the unknown of its variable 0
  int owner; // the atom of the formula that it comes from
  int depth; // the clauses with records above it
  int idle;  // the clauses without records above it, since the last with one
  int next;  // or -1
} Pending;

typedef struct {
  Pending pending; // its `next` is the rest of the list
  int first, tried, count;
  StoreMark store;
  int list_length, taken, records_pending, uses;
} Alternative;

// The variable 0 of the clause is the unknown `base`.
typedef struct {
  const Symbol *symbol;
  int clause, base;
} ClauseUse;

typedef struct Expansion Expansion;

struct Expansion {
  Store store;
  Budget *budget;
  int deepest, idlest; // limits for the members of Pending
  int most_records;    // taken or pending
  bool follows_roots;  // prefer atoms whose addresses are known
  bool uses_summaries; // to prune early
  int64_t patience;    // if not 0, how much work to go on for once `idlest` is met
  bool was_cut;        // a limit other than `most_records` may have hidden an expansion
  bool was_idle;       // `idlest` was such a limit
  int most_uses;       // `uses` gets no more than these
  VEC(ClauseUse) uses; // the clauses so far, each before those that expand its atoms
  Ints taken;          // one entry for each record so far; `take` adds it
  // Gives the alternatives for an atom as a count, and which one to start from.
  int (*offer)(Expansion *expansion, const Pending *pending, int *first);
  // Takes an alternative for a record, whose arguments are those unknowns.
  bool (*take)(Expansion *expansion, const Pending *pending, const int *arguments, int choice);
  // Whether a complete expansion ends the enumeration.
  bool (*accept)(Expansion *expansion);

  VEC(Pending) lists;
  VEC(Alternative) alternatives;
  int records_pending;
};

void expansion_free(Expansion *expansion);

// Empties the store but for one unknown for each variable.
void expansion_reset(Expansion *expansion, int variable_count);

// Whether some expansion was accepted; the store then still holds it.
bool expansion_run(Expansion *expansion, const Formula *formula);

// The value of an argument of a pending atom, if it is a constant or a variable that has one.
bool pending_value(const Expansion *expansion, const Pending *pending, int argument,
                   int64_t *value);

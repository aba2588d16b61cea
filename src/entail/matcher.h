// What the parts of prove.h share.
#pragma once

#include "entail/prove.h"
#include "entail/unify.h"

// In the order in which they are tried, once their roots are known.
typedef enum { GOAL_STEP, GOAL_CELL, GOAL_CHUNK, GOAL_INSTANCE, GOAL_CONTENTS, GOAL_FACT } GoalKind;

// Goals form shared lists, so that backtracking costs nothing.
typedef struct Goal {
  GoalKind kind;
  bool is_outermost; // from the right-hand heap itself, not from a rule
  const Chunk *chunk, *matched;
  const Cell *cell;
  const Instance *instance;
  Term fact;
  const Step *step; // to be made before the step that the goal came from, out of `instance` if that
                    // is given
  const struct Goal *next;
} Goal;

typedef struct {
  Arena *arena;
  Unifier *unifier;
  const Entailment *entailment;
  const Heap *left;
  bool *chunk_used, *instance_used;
  VEC(Step) steps; // parents before their children
  Budget budget;
  Attempt *attempt;
} Search;

static inline Term resolve(Search *search, Term term) {
  return unifier_resolve(search->unifier, term);
}

static inline void resolve_in_place(void *search, Term *term) { *term = resolve(search, *term); }

static inline bool unify(Search *search, Term a, Term b) {
  return unifier_unify(search->unifier, search->left, a, b);
}

static inline const Goal *push_goal(Search *search, Goal goal, const Goal *next) {
  goal.next = next;
  return arena_copy(search->arena, &goal, sizeof goal);
}

bool match_goals(Search *search, const Goal *goals);
bool match_with_step(Search *search, Step step, const Goal *goals);
bool match_array(Search *search, const Instance *wanted, const Goal *rest);

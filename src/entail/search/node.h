// What the two halves of the search by induction share: induct.c cancels atoms, and lemma.c
// conjectures lemmas and proves them.
#pragma once

#include "entail/search/subgoal.h"

// Within one lemma's proof; and at one sequent.
enum { MOST_SPLITS = 3, MOST_REWRITES = 2, MOST_IDLE_MOVES = 6, MOST_SETBACKS = 2 };

// What a branch of the search may still do.
typedef struct {
  int fuel, full_fuel, least_weight;
  int splits, rewrites, idle_moves, moves;
  int lemma, depth; // the innermost lemma under way, and how many there are
  Nesting shrunk;   // those whose heaps are known to be larger than the innermost one's
} Allowance;

// The search at one sequent.
typedef struct {
  Seeker *seeker;
  Subgoal goal;
  Allowance allowance;
  int setbacks; // moves that seemed valid and led nowhere
  Terms wishes; // facts for want of which a move failed
} Node;

static inline bool node_is_spent(const Node *node) {
  return node->setbacks >= MOST_SETBACKS || budget_exhausted(node->seeker->budget);
}

bool subgoal_prove(Seeker *seeker, Subgoal goal, Allowance allowance);

// Applies a rule, and proves each of its premises.
bool subgoal_prove_premises(Seeker *seeker, const Subgoal *goal, Inference inference,
                            Allowance allowance);

// Goes on from the result of a move, if that seems valid.
bool node_pursue(Node *node, Subgoal next, Allowance allowance, bool may_wish);

// Takes by a lemma the smallest part that stands on its own, and proves the rest.
bool node_try_part(Node *node);

// That, or else rewrites an atom by a lemma, or else takes everything by one.
bool node_try_induction(Node *node);

// Termination arguments for integer transition systems, and their checker.
//
// An argument is a list of steps that each rewrite a graph of cases and edges, which starts as the
// system's locations and transitions. Every run of the system stays a run of the graph, and edges
// are marked as soon as no run can take them infinitely often. Lexicographic rankings are several
// RANKING_DESCENT steps; multiphase ones split cases on the sign of each phase's function.
#pragma once

#include "arith/system.h"

enum { WIDEST_INTEGER = 128 }; // bits

typedef enum {
  // Each claim is a case and a fact over its variables. The case keeps the states that satisfy the
  // fact; a new case, numbered after all others, takes the rest.
  RANKING_SPLIT_CASES,
  // Each claim is an edge and a fact. The edge becomes two, with the fact and with its negation.
  RANKING_SPLIT_EDGES,
  // The claims are edges into the case `separated`. They lead to a new copy of it instead.
  RANKING_SEPARATE,
  // Each claim is a case and a fact over its variables. Together the facts must be inductive.
  RANKING_INVARIANT,
  // Each claim is a case and a sum over its variables. No recurring edge may leave those cases or
  // raise the sum. Edges on which it falls from 0 or more cease to recur.
  RANKING_DESCENT,
  // Claims as for a descent. No recurring edge may leave those cases, and each must multiply the
  // sum by an integer, modulo 2^bits. Edges on which that is even and the sum is no multiple of
  // 2^bits cease to recur.
  RANKING_DOUBLING,
  // A disjunctively well-founded transition invariant. The claims are sums at one case, the cut.
  // Every path of recurring edges from the cut must satisfy one of the `summaries`, by induction,
  // and
  // under each summary at the cut one of the sums must have fallen from 0 or more. The edges from
  // the
  // cut cease to recur.
  RANKING_TRANSITION_INVARIANT,
} RankingRule;

typedef struct {
  int index;
  Term term;
  bool incidental; // not checked: an explanation of this case's loop can do without the claim
} RankingClaim;

// Relates the state in which a path left the cut to that in which it has come to a case.
typedef struct {
  int index;
  Terms facts; // over the step's `saved` variables and the case's own
} Summary;

typedef struct {
  RankingRule rule;
  VEC(RankingClaim) claims;
  int separated;
  int bits;
  Terms saved; // stand for the cut's variables, in order, at the start of a path
  VEC(Summary) summaries;
} RankingStep;

typedef struct Ranking {
  VEC(RankingStep) steps;
} Ranking;

// Sets `bounded[l]` for each location that the argument shows no run to visit infinitely often, and
// returns whether that is all of them. Runs that take excused transitions infinitely often do not
// count. A faulty argument shows nothing.
bool ranking_check(const System *system, const Ranking *ranking, bool *bounded);

// Some of the states at a location.
typedef struct {
  int location;
  bool initial;
  Terms facts;
} Case;

typedef struct {
  int source, target; // cases
  const Terms *updates;
  Terms facts; // the source's and the guard
  bool recurs; // it lies on a cycle of edges that a run may take infinitely often
} Edge;

typedef struct {
  Arena *arena;
  const System *system;
  VEC(Case) cases;
  VEC(Edge) edges;
  const int *components; // of each case, under the recurring edges: the number of one member
} CaseGraph;

CaseGraph case_graph_new(Arena *arena, const System *system);

// A graph that can change without changing the original.
CaseGraph case_graph_copy(const CaseGraph *graph);

// False if the step is faulty; the graph is then unchanged. Cases keep their numbers, and so do
// edges under the rules that only make them cease to recur.
bool case_graph_apply(CaseGraph *graph, const RankingStep *step);

static inline const Terms *case_variables(const CaseGraph *graph, int index) {
  return &graph->system->locations.items[graph->cases.items[index].location].variables;
}

// A term over the target's variables, as its value after the edge is taken.
Term edge_after(const CaseGraph *graph, const Edge *edge, Term term);

// A term over the case's variables, with `values` in their place.
Term case_instantiate(const CaseGraph *graph, int index, const Terms *values, Term term);

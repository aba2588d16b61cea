// Termination arguments for integer transition systems, and their checker.
//
// An argument is a list of steps that each rewrite a graph of cases and edges, which starts as the
// system's locations and transitions. Every run of the system stays a run of the graph, and edges
// are marked as soon as no run can take them infinitely often. Lexicographic rankings are several
// RANKING_DESCENT steps; multiphase ones split cases on the sign of each phase's function.
#pragma once

#include "arith/system.h"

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
} RankingRule;

typedef struct {
  int index;
  Term term;
  bool incidental; // not checked: an explanation of this case's loop can do without the claim
} RankingClaim;

typedef struct {
  RankingRule rule;
  VEC(RankingClaim) claims;
  int separated;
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
// edges under RANKING_DESCENT.
bool case_graph_apply(CaseGraph *graph, const RankingStep *step);

static inline const Terms *case_variables(const CaseGraph *graph, int index) {
  return &graph->system->locations.items[graph->cases.items[index].location].variables;
}

// A term over the target's variables, as its value after the edge is taken.
Term edge_after(const CaseGraph *graph, const Edge *edge, Term term);

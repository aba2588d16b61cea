// Verification conditions of WhyML programs.
#pragma once

#include "ml/tree.h"
#include "prove/goal.h"

// All that must be proved of one declaration. Units are numbered from 1, in source order.
typedef struct {
  const char *name;
  Position position;
  ProveAxioms axioms;      // what was declared before it
  const ProveFacts *start; // its precondition
  VEC(ProveGoal) goals;
  const ProveFacts *assumed; // the user's axioms, if no earlier unit had them all
  bool is_listed;            // the report shows it. Any other has no goals
  Ints needs;                // the units that it rests on. Only its recursive group may come later
} VcUnit;

typedef struct {
  VEC(VcUnit) units;
  Strings assumptions; // what the file takes on trust
} VcTasks;

// For the modules of the file being checked, in source order.
VcTasks vc_generate(const MlProgram *program);

// The classical conditions: each goal once for every path to it, with no disjunction of paths among
// its facts. A goal with too many paths becomes one that fails and says so.
VcUnit vc_by_paths(FoLogic *logic, VcUnit unit);

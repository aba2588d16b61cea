// Weakest preconditions copy what follows a choice into each of its branches. The same conditions
// come from distributing each goal over the joins among its facts.
#include "prove/transform.h"
#include "vc/vc.h"

enum { MOST_PATHS = 1024 };

// Returns false as soon as there are too many.
static bool add_paths(FoLogic *logic, ProvePart part, ProveParts *paths) {
  ProveParts cases = prove_cases(logic, part, true);
  if (!cases.count) vec_push(logic->arena, paths, part);
  vec_each (item, &cases)
    if (!add_paths(logic, *item, paths)) return false;
  return paths->count <= MOST_PATHS;
}

VcUnit vc_by_paths(FoLogic *logic, VcUnit unit) {
  VcUnit classical = unit;
  classical.goals.count = classical.goals.capacity = 0;
  vec_each (joined, &unit.goals) {
    ProveGoal goal = *joined;
    ProveParts paths = {0};
    if (!add_paths(logic, (ProvePart){goal.facts, goal.formula}, &paths)) {
      const char *failure = arena_format(
          logic->arena, "more than %d paths lead here; leave out --classical-vc", MOST_PATHS);
      vec_push(logic->arena, &classical.goals,
               (ProveGoal){NULL, logic->falsity, goal.position, .failure = failure});
      break;
    }
    vec_each (path, &paths) {
      goal.facts = path->facts;
      vec_push(logic->arena, &classical.goals, goal);
    }
  }
  return classical;
}

// The order of attempts: short ones first, since most goals are easy and most failures are slow.
#include "prove/smt.h"
#include "prove/transform.h"

enum { GLANCE_STEPS = 5000, SHORT_STEPS = 150000, LONG_STEPS = 2000000, DEEPEST_UNFOLDING = 2 };

typedef struct {
  FoLogic *logic;
  ProveSolvers *solvers;
  ProveAxioms axioms;
} Prover;

static bool ask(const Prover *prover, ProvePart part, int steps, bool expands_all,
                bool uses_models) {
  g_autofree char *problem = smt_problem(prover->logic, prover->axioms, part.facts, part.formula,
                                         expands_all, smt_next_serial(prover->solvers));
  return smt_ask_z3(prover->solvers, problem, steps, uses_models);
}

static ProveParts split(const Prover *prover, const ProveFacts *facts, FoTerm *formula) {
  ProveParts parts = {0};
  prove_split(prover->logic, facts, formula, &parts);
  return parts;
}

// Drops the parts that short attempts prove, up to the first that they do not.
static bool prove_quickly(const Prover *prover, ProveParts *parts) {
  for (; parts->count; parts->items++, parts->count--)
    if (!ask(prover, *parts->items, SHORT_STEPS, false, false) &&
        !ask(prover, *parts->items, SHORT_STEPS, true, true))
      return false;
  return true;
}

static bool prove_parts(const Prover *prover, ProveParts parts, int depth);

static bool prove_hard(const Prover *prover, ProvePart part, int depth) {
  const FoTerm *goal = part.formula;
  if (depth < DEEPEST_UNFOLDING && goal->kind == FO_CALL && goal->symbol->definition &&
      !goal->symbol->builtin) {
    ProveParts parts = split(prover, part.facts, fo_unfold(prover->logic, goal));
    if (parts.count > 1 && prove_parts(prover, parts, depth + 1)) return true;
  }
  g_autofree char *problem = smt_problem(prover->logic, prover->axioms, part.facts, part.formula,
                                         false, smt_next_serial(prover->solvers));
  return smt_ask_others(problem) || smt_ask_z3(prover->solvers, problem, LONG_STEPS, false) ||
         ask(prover, part, LONG_STEPS, true, true);
}

static bool prove_parts(const Prover *prover, ProveParts parts, int depth) {
  for (; !prove_quickly(prover, &parts); parts.items++, parts.count--)
    if (!prove_hard(prover, *parts.items, depth)) return false;
  return true;
}

bool prove_goal(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, const ProveGoal *goal) {
  Prover prover = {logic, solvers, axioms};
  ProveParts parts = split(&prover, goal->facts, goal->formula);
  if (!goal->is_lemma) return prove_parts(&prover, parts, 0);
  if (prove_quickly(&prover, &parts)) return true;
  FoTerms inductions = prove_inductions(logic, goal->formula);
  vec_each (formula, &inductions) {
    ProveParts cases = split(&prover, goal->facts, *formula);
    if (prove_quickly(&prover, &cases)) return true;
  }
  return prove_parts(&prover, parts, 0) ||
         (inductions.count &&
          prove_parts(&prover, split(&prover, goal->facts, inductions.items[0]), 0));
}

bool prove_is_contradictory(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                            const ProveFacts *facts) {
  return ask(&(Prover){logic, solvers, axioms}, (ProvePart){facts, logic->falsity}, GLANCE_STEPS,
             false, false);
}

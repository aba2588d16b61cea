#include "entail/calculus/summary.h"

typedef struct {
  Arena *arena;
  int64_t *steps;
  OutcomeVisitor *visit;
  void *context;
} Walk;

static bool walk_outcomes(const Walk *walk, const Sequent *sequent) {
  *walk->steps -= 1 + sequent->left.atoms.count;
  if (*walk->steps < 0) return false;
  if (sequent_is_inconsistent(sequent)) return true;
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    if (sequent->left.atoms.items[i].is_decided) continue;
    vec_each (situation, &sequent->left.atoms.items[i].symbol->cases) {
      if (sequent_excludes(sequent, i, situation)) continue;
      Sequent narrowed = sequent_copy(walk->arena, sequent);
      sequent_decide(walk->arena, &narrowed, i, situation);
      if (!walk_outcomes(walk, &narrowed)) return false;
    }
    return true;
  }
  return walk->visit(walk->context, sequent);
}

bool clause_each_outcome(Arena *arena, const Symbol *symbol, const Clause *clause, int64_t *steps,
                         OutcomeVisitor *visit, void *context) {
  Sequent statement = {
      .left = clause->body, .slots = symbol->parameters, .variable_count = clause->variable_count};
  Sequent body = sequent_start(arena, &statement);
  return walk_outcomes(&(Walk){arena, steps, visit, context}, &body);
}

bool situation_covers(const Situation *situation, const Sequent *outcome) {
  if (situation->is_empty && outcome->left.atoms.count > 0) return false;
  for (Arguments rest = situation->allocated; rest; rest &= rest - 1)
    if (sequent_owner(outcome, outcome->slots.items[__builtin_ctzll(rest)]) < 0) return false;
  Instantiation how = {.values = outcome->slots.items, .count = outcome->slots.count};
  vec_each (fact, &situation->facts)
    if (!sequent_implies(outcome, term_instantiate(*fact, &how))) return false;
  return true;
}

static bool is_covered(void *context, const Sequent *outcome) {
  const Symbol *symbol = context;
  vec_each (situation, &symbol->cases)
    if (situation_covers(situation, outcome)) return situation_covers(&symbol->always, outcome);
  return false;
}

static bool is_well_formed(const Situation *situation, int arity) {
  vec_each (fact, &situation->facts)
    if (!term_is_universal(*fact, arity) || term_kind(*fact) == TERM_SUM) return false;
  return arity >= 64 || situation->allocated < argument_bit(arity);
}

static bool says_nothing(const Situation *situation) {
  return situation->facts.count == 0 && !situation->allocated && !situation->is_empty;
}

bool summary_holds(Arena *arena, const Theory *theory) {
  vec_each (entry, &theory->symbols) {
    if (!is_well_formed(&(*entry)->always, (*entry)->arity)) return false;
    vec_each (situation, &(*entry)->cases)
      if (!is_well_formed(situation, (*entry)->arity)) return false;
  }
  vec_each (entry, &theory->symbols) {
    Symbol *symbol = *entry;
    if (symbol->cases.count == 1 && says_nothing(symbol->cases.items) &&
        says_nothing(&symbol->always))
      continue;
    int64_t steps = INT64_MAX;
    vec_each (clause, &symbol->clauses)
      if (!clause_each_outcome(arena, symbol, clause, &steps, is_covered, symbol)) return false;
  }
  return true;
}

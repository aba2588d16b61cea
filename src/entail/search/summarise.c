#include "entail/search/summarise.h"

#include "arith/hull.h"
#include "entail/calculus/summary.h"

enum { MOST_CASES = 24, STEPS_PER_SYMBOL = 20000 };

typedef struct {
  Arena *arena;
  Symbol *symbol;
  Terms integers; // its parameters of that sort
  Ints rounds;    // by case: how often it was joined
  bool is_merged; // it had too many cases, and now keeps one
  int64_t steps;
  VEC(Situation) found;
} Summariser;

static void project_pointers(Summariser *summariser, const Sequent *outcome, Situation *situation) {
  const Term *parameters = summariser->symbol->parameters.items, *values = outcome->slots.items;
  for (int i = 0; i < summariser->symbol->arity; i++) {
    if (!term_root(parameters[i])) continue;
    if (sequent_owner(outcome, values[i]) >= 0) situation->allocated |= argument_bit(i);
    for (int j = -1; j < i; j++) {
      Term parameter = j < 0 ? TERM_ZERO : parameters[j], value = j < 0 ? TERM_ZERO : values[j];
      if (j < 0 ? situation->allocated & argument_bit(i) : !term_root(parameter)) continue;
      if (value == values[i])
        vec_push(summariser->arena, &situation->facts, term_eq(parameters[i], parameter));
      else if (sequent_implies(outcome, term_ne(values[i], value)))
        vec_push(summariser->arena, &situation->facts, term_ne(parameters[i], parameter));
    }
  }
}

static bool note_outcome(void *context, const Sequent *outcome) {
  Summariser *summariser = context;
  Arena *arena = summariser->arena;
  vec_each (known, &summariser->symbol->cases)
    if (situation_covers(known, outcome)) return true;
  vec_each (known, &summariser->found)
    if (situation_covers(known, outcome)) return true;
  Situation situation = {.is_empty = outcome->left.atoms.count == 0};
  Terms variables = {0}, values = {0};
  vec_each (parameter, &summariser->integers) {
    Term value = outcome->slots.items[variable_number(*parameter)];
    if (term_root(value)) continue;
    vec_push(arena, &variables, *parameter);
    vec_push(arena, &values, value);
  }
  if (values.count) situation.facts = hull_image(arena, &outcome->left.facts, &variables, &values);
  project_pointers(summariser, outcome, &situation);
  vec_push(arena, &summariser->found, situation);
  summariser->steps -= (int64_t)summariser->symbol->arity * summariser->symbol->arity / 4;
  return true;
}

static bool subsumes(const Situation *weak, const Situation *strong, bool with_numbers) {
  if ((weak->allocated & ~strong->allocated) || weak->is_empty > strong->is_empty) return false;
  vec_each (fact, &weak->facts)
    if (term_root(*fact) ? !terms_contain(&strong->facts, *fact)
                         : with_numbers && !arith_entails(&strong->facts, *fact))
      return false;
  return true;
}

static Situation join(const Summariser *summariser, const Situation *known, const Situation *added,
                      int round) {
  Situation joined = {.allocated = known->allocated & added->allocated,
                      .is_empty = known->is_empty && added->is_empty};
  if (summariser->integers.count)
    joined.facts = hull_join(summariser->arena, &known->facts, &added->facts, &summariser->integers,
                             &(Hints){0}, round);
  vec_each (fact, &known->facts)
    if (term_root(*fact) && terms_contain(&added->facts, *fact))
      vec_push(summariser->arena, &joined.facts, *fact);
  return joined;
}

static Situation join_cases(const Summariser *summariser) {
  const Symbol *symbol = summariser->symbol;
  Situation joined = symbol->cases.items[0];
  for (int i = 1; i < symbol->cases.count; i++)
    joined = join(summariser, &joined, &symbol->cases.items[i], 0);
  return joined;
}

static void add_case(Summariser *summariser, const Situation *added) {
  Symbol *symbol = summariser->symbol;
  for (int i = 0; i < symbol->cases.count; i++) {
    Situation *known = &symbol->cases.items[i];
    if (summariser->is_merged || (subsumes(known, added, false) && subsumes(added, known, false))) {
      *known = join(summariser, known, added, summariser->rounds.items[i]++);
      return;
    }
  }
  for (int i = symbol->cases.count - 1; i >= 0; i--) {
    if (!subsumes(added, &symbol->cases.items[i], true)) continue;
    vec_remove(&symbol->cases, i);
    vec_remove(&summariser->rounds, i);
  }
  vec_push(summariser->arena, &symbol->cases, *added);
  vec_push(summariser->arena, &summariser->rounds, 0);
  if (symbol->cases.count <= MOST_CASES) return;
  symbol->cases.items[0] = join_cases(summariser);
  symbol->cases.count = 1;
  summariser->is_merged = true;
}

// Returns whether the summary changed.
static bool improve(Summariser *summariser, Arena *scratch, Budget *budget) {
  Symbol *symbol = summariser->symbol;
  int64_t before = summariser->steps;
  bool has_changed = false;
  vec_each (clause, &symbol->clauses) {
    if (summariser->steps < 0) break;
    arena_reset(scratch);
    summariser->found.count = 0;
    clause_each_outcome(scratch, symbol, clause, &summariser->steps, note_outcome, summariser);
    vec_each (situation, &summariser->found) add_case(summariser, situation);
    has_changed |= summariser->found.count > 0;
  }
  if (!budget_spend(budget, before - summariser->steps)) summariser->steps = -1;
  if (before < 0 || summariser->steps >= 0) return has_changed;
  symbol->cases.count = 0;
  vec_push(summariser->arena, &symbol->cases, (Situation){0});
  return true;
}

void theory_summarise(Theory *theory, Budget *budget) {
  Arena *arena = theory->arena, *scratch = arena_new();
  VEC(Summariser) summarisers = {0};
  for (int i = theory->symbols.count - 1; i >= 0; i--) {
    Summariser summariser = {arena, theory->symbols.items[i], .steps = STEPS_PER_SYMBOL};
    if (summariser.symbol->is_record) continue;
    summariser.symbol->cases.count = 0;
    vec_each (parameter, &summariser.symbol->parameters)
      if (!term_root(*parameter)) vec_push(arena, &summariser.integers, *parameter);
    vec_push(arena, &summarisers, summariser);
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    vec_each (summariser, &summarisers) has_changed |= improve(summariser, scratch, budget);
  }
  vec_each (summariser, &summarisers) {
    Symbol *symbol = summariser->symbol;
    symbol->always = (Situation){0};
    if (symbol->cases.count) symbol->always = join_cases(summariser);
    else vec_push(arena, &symbol->always.facts, TERM_FALSE);
  }
  arena_free(scratch);
}

static bool reaches(const Symbol *from, const Symbol *to, bool *is_seen) {
  vec_each (clause, &from->clauses)
    vec_each (atom, &clause->body.atoms) {
      if (atom->symbol == to) return true;
      if (is_seen[atom->symbol->index]) continue;
      is_seen[atom->symbol->index] = true;
      if (reaches(atom->symbol, to, is_seen)) return true;
    }
  return false;
}

// A predicate that has no measure yet is taken to have the same one, as in mutual recursion.
static bool is_measure(const Symbol *symbol, Term measure, const Traits *traits) {
  vec_each (clause, &symbol->clauses) {
    Term total = TERM_ZERO;
    vec_each (atom, &clause->body.atoms) {
      Term own = traits[atom->symbol->index].measure;
      if (!own && atom->symbol->arity != symbol->arity) return false;
      total = term_add(total, fact_of_atom(own ? own : measure, atom));
    }
    if (!arith_entails(&clause->body.facts, term_eq(total, measure))) return false;
  }
  return true;
}

static Term find_measure(const Symbol *symbol, const Traits *traits) {
  vec_each (high, &symbol->parameters) {
    if (term_root(*high)) continue;
    vec_each (low, &symbol->parameters) {
      Term measure = low == high ? *high : term_subtract(*high, *low);
      if (!term_root(*low) && is_measure(symbol, measure, traits)) return measure;
    }
  }
  return TERM_NONE;
}

static void note_parameters(const Symbol *symbol, const Clause *clause, const Atom *atom,
                            Traits *traits) {
  bool has_calls = false;
  vec_each (each, &clause->body.atoms) has_calls |= !each->symbol->is_record;
  for (int i = 0; i < symbol->arity; i++) {
    Term parameter = symbol->parameters.items[i];
    if (atom->symbol->is_record && atom_mentions(atom, parameter))
      traits->anchors |= argument_bit(i);
    if (atom->symbol->is_record && has_calls && atom->arguments[0] == parameter)
      traits->heads |= argument_bit(i);
    if (atom->symbol == symbol && atom->arguments[i] != parameter)
      traits->varying |= argument_bit(i);
  }
}

const Traits *theory_traits(Theory *theory) {
  int count = theory->symbols.count;
  Traits *traits = arena_array(theory->arena, Traits, count);
  bool *is_seen = arena_array(theory->arena, bool, count);
  for (int i = 0; i < count; i++)
    if (theory->symbols.items[i]->is_record) traits[i] = (Traits){term_int(1), .anchors = 1};
  for (int i = count - 1; i >= 0; i--) {
    const Symbol *symbol = theory->symbols.items[i];
    if (symbol->is_record) continue;
    memset(is_seen, 0, (size_t)count);
    traits[i].is_recursive = reaches(symbol, symbol, is_seen);
    traits[i].measure = find_measure(symbol, traits);
    vec_each (clause, &symbol->clauses)
      vec_each (atom, &clause->body.atoms) note_parameters(symbol, clause, atom, &traits[i]);
  }
  return traits;
}

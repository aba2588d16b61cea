#include "certify/symbolic.h"

#include "certify/entailment.h"

// In the prover's steps, of about a microsecond.
enum { QUICK_STEPS = 20000, LONG_STEPS = 600000, WRITING_STEPS = 500, MOST_SPLITS = 6 };

Gap gap_fill(Gap gap, json_t *script, int count) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(list, json_null());
  json_array_append_new(script, list);
  json_array_set_new(gap.list, gap.index, script);
  return (Gap){list, 0, gap.depth + 1};
}

int64_t symbolic_cost(const Symbolic *state) {
  return 20 + state->count + state->registers.count +
         4 * (int64_t)(state->formula.facts.count + state->formula.atoms.count);
}

Term symbolic_fresh(Theory *theory, Symbolic *state, Sort sort) {
  return theory_variable(theory, sort, state->count++, false);
}

static Clause instance_of(Theory *theory, const Clause *clause, const Terms *about, int first) {
  Clause instance = {.variable_count = first + clause->variable_count - about->count};
  formula_conjoin(
      theory->arena, &instance.body, &clause->body,
      &(Instantiation){theory, about->items, about->count, first - about->count, false});
  return instance;
}

// The clause's variables are the state's, and then new ones.
static void conjoin(Arena *arena, Symbolic *state, const Clause *clause) {
  Formula both = formula_copy(arena, &clause->body);
  vec_each (atom, &state->formula.atoms) vec_push(arena, &both.atoms, *atom);
  both.facts = state->formula.facts;
  vec_unshare(arena, &both.facts);
  vec_each (fact, &clause->body.facts)
    if (*fact != TERM_TRUE) terms_add(arena, &both.facts, *fact);
  state->formula = both;
  state->count = clause->variable_count;
}

void symbolic_conjoin(Theory *theory, Symbolic *state, const Clause *clause, const Terms *about) {
  Clause instance = instance_of(theory, clause, about, state->count);
  conjoin(theory->arena, state, &instance);
}

bool symbolic_knows(const Symbolic *state, Term fact) {
  return fact == TERM_TRUE || terms_contain(&state->formula.facts, fact);
}

Clause cell_clause(Theory *theory, int record) {
  const Symbol *symbol = theory->symbols.items[record];
  Clause clause = {.variable_count = symbol->arity};
  vec_push(theory->arena, &clause.body.atoms,
           (Atom){.symbol = symbol, .arguments = symbol->parameters.items});
  return clause;
}

typedef struct {
  const Weakener *weakener;
  const Wishes *wishes;
  Clause *instances; // of the wishes, for the case in hand
  bool has_frame;
  Grants *grants;
  Term address; // if the one wish is for a cell
  int record;
} Coverer;

static FlatEntailment entailment_from(const Weakener *weakener, const Symbolic *state) {
  return (FlatEntailment){weakener->theory, state->count, state->formula,
                          .is_exact = weakener->is_exact};
}

// Returns the gap for the first conclusion, or one with no list if there is no proof.
static Gap weaken(const Weakener *weakener, FlatEntailment *entailment, bool has_frame,
                  int64_t steps, Gap gap) {
  if (budget_exhausted(weakener->budget)) return (Gap){0};
  Budget budget = {steps};
  json_t *evidence = has_frame ? entailment_prove_framed(entailment, &budget)
                               : entailment_prove(entailment, &budget);
  budget_spend(weakener->budget, steps - budget.steps + WRITING_STEPS);
  if (!evidence) return (Gap){0};
  json_t *disjuncts = json_array();
  vec_each (clause, &entailment->conclusions)
    json_array_append_new(disjuncts, clause_tree(clause, entailment->variable_count));
  return gap_fill(gap, tree_make("Weakens", "tt", disjuncts, evidence),
                  entailment->conclusions.count);
}

static Symbolic weakened(Arena *arena, Symbolic state, const Clause *conclusion) {
  state.formula.atoms.count = 0;
  conjoin(arena, &state, conclusion);
  return state;
}

// With its equations substituted, in the slots too.
static Sequent solved(Arena *arena, const Symbolic *state, Terms slots) {
  return sequent_start(arena,
                       &(Sequent){state->formula, .slots = slots, .variable_count = state->count});
}

bool symbolic_refute(const Weakener *weakener, const Symbolic *state, Gap gap) {
  Sequent sequent = solved(weakener->theory->arena, state, (Terms){0});
  FlatEntailment entailment = entailment_from(weakener, state);
  return sequent_is_inconsistent(&sequent) &&
         weaken(weakener, &entailment, false, QUICK_STEPS, gap).list;
}

// Tries the wishes as one disjunction. With a frame there is only one.
static bool grant(Coverer *coverer, const Symbolic *state, Gap gap, const Ints *wishes,
                  int64_t steps) {
  Arena *arena = coverer->weakener->theory->arena;
  FlatEntailment entailment = entailment_from(coverer->weakener, state);
  vec_each (wish, wishes) vec_push(arena, &entailment.conclusions, coverer->instances[*wish]);
  bool has_frame = coverer->has_frame && wishes->count;
  gap = weaken(coverer->weakener, &entailment, has_frame, steps, gap);
  for (int i = 0; gap.list && i < entailment.conclusions.count; i++, gap.index++) {
    int wish = wishes->items[has_frame ? 0 : i];
    vec_push(arena, coverer->grants,
             (Granted){weakened(arena, *state, &entailment.conclusions.items[i]), gap, wish,
                       state->count, state->count + coverer->wishes->items[wish].ghosts.count,
                       coverer->instances[wish].variable_count, 0});
  }
  return gap.list;
}

// Whether the state does not evidently contradict the clause. If so, and `open` is TERM_NONE, that
// gets a fact of the clause that the state leaves open, if there is one.
static bool may_hold(Arena *arena, const Symbolic *state, const Clause *clause, Term *open) {
  Terms facts = {0};
  vec_each (fact, &clause->body.facts)
    if (term_is_universal(*fact, state->count)) vec_push(arena, &facts, *fact);
  Sequent sequent = solved(arena, state, facts);
  Term undecided = TERM_NONE;
  for (int i = 0; i < facts.count; i++) {
    if (sequent_implies(&sequent, term_not(sequent.slots.items[i]))) return false;
    if (!undecided && !sequent_implies(&sequent, sequent.slots.items[i]))
      undecided = facts.items[i];
  }
  if (!*open) *open = undecided;
  return true;
}

static bool cover(Coverer *coverer, const Symbolic *state, Gap gap, int splits);

static bool cover_by_fact(Coverer *coverer, const Symbolic *state, Gap gap, Term fact, int splits) {
  int offset = 0;
  gap = gap_fill(
      gap, tree_make("Splits", "t", fact_tree(linear_fact_of(fact), flat_numbering(&offset))), 2);
  for (int side = 0; side < 2; side++, gap.index++, fact = term_not(fact)) {
    Symbolic part = *state;
    conjoin(coverer->weakener->theory->arena, &part,
            &(Clause){{.facts = {&fact, 1, 1}}, state->count});
    if (!cover(coverer, &part, gap, splits)) return false;
  }
  return true;
}

static bool links_backwards(const Theory *theory, const Symbol *symbol) {
  const Predicate *hole = symbol->instance.hole.predicate;
  return hole && hole->back && hole == symbol->instance.head.predicate && !theory->has_sizes;
}

// A segment is empty, or a shorter one and then one use of a rule. The prover unfolds only from the
// start, but can show this by induction.
static Clause unfolded_from_end(Theory *theory, Symbolic state, int position, const Clause *rule) {
  Atom segment = state.formula.atoms.items[position];
  int arity = segment.symbol->arity, half = arity / 2, rest = -1;
  for (int i = 0; i < rule->body.atoms.count; i++)
    if (rule->body.atoms.items[i].symbol == segment.symbol) rest = i;
  Terms about = {(Term *)segment.arguments, arity, arity}, shorter = about;
  vec_unshare(theory->arena, &about);
  vec_unshare(theory->arena, &shorter);
  for (int i = 0; i < half && rest >= 0; i++)
    about.items[i] = shorter.items[half + i] =
        symbolic_fresh(theory, &state, term_node(segment.symbol->parameters.items[i])->sort);
  Clause clause = instance_of(theory, rule, &about, state.count);
  if (rest >= 0) {
    Atom *next = &clause.body.atoms.items[rest];
    for (int i = 0; i < half; i++)
      vec_push(theory->arena, &clause.body.facts,
               term_eq(next->arguments[i], about.items[half + i]));
    next->arguments = shorter.items;
  }
  for (int i = 0; i < state.formula.atoms.count; i++)
    if (i != position) vec_push(theory->arena, &clause.body.atoms, state.formula.atoms.items[i]);
  return clause;
}

// The first predicate atom that has the address as its root, or else as the last node of a doubly
// linked segment. -1 if there is none, or the state has a cell there.
static int find_holder(const Theory *theory, const Symbolic *state, Term address, bool *is_last) {
  Terms slots = {0};
  vec_each (atom, &state->formula.atoms) {
    const Symbol *symbol = atom->symbol;
    int last = links_backwards(theory, symbol)
                   ? symbol->arity / 2 + symbol->instance.hole.predicate->back
                   : 0;
    vec_push(theory->arena, &slots, term_eq(atom->arguments[0], address));
    vec_push(theory->arena, &slots, term_eq(atom->arguments[last], address));
  }
  slots = solved(theory->arena, state, slots).slots;
  int found = -1;
  for (int i = 0; i < slots.count; i++) {
    if (slots.items[i] != TERM_TRUE) continue;
    if (state->formula.atoms.items[i / 2].symbol->is_record) return -1;
    if (found < 0 || found % 2 > i % 2) found = i;
  }
  *is_last = found % 2;
  return found < 0 ? -1 : found / 2;
}

// The prover could find the cell itself, but may then forget what it holds.
static bool cover_from_start(Coverer *coverer, const Symbolic *state, Gap gap, int position,
                             int splits) {
  Theory *theory = coverer->weakener->theory;
  Atom atom = state->formula.atoms.items[position];
  Symbolic rest = *state;
  vec_unshare(theory->arena, &rest.formula.atoms);
  vec_remove(&rest.formula.atoms, position);
  gap = gap_fill(gap, tree_make("Unfolds", "i", position), atom.symbol->clauses.count);
  vec_each (rule, &atom.symbol->clauses) {
    Symbolic part = rest;
    symbolic_conjoin(theory, &part, rule, &(Terms){(Term *)atom.arguments, atom.symbol->arity, 0});
    if (!cover(coverer, &part, gap, splits)) return false;
    gap.index++;
  }
  return true;
}

static bool cover_from_end(Coverer *coverer, const Symbolic *state, Gap gap, int position,
                           int splits) {
  FlatEntailment entailment = entailment_from(coverer->weakener, state);
  Arena *arena = entailment.theory->arena;
  vec_each (rule, &state->formula.atoms.items[position].symbol->clauses)
    vec_push(arena, &entailment.conclusions,
             unfolded_from_end(entailment.theory, *state, position, rule));
  gap = weaken(coverer->weakener, &entailment, false, LONG_STEPS, gap);
  for (int i = 0; i < entailment.conclusions.count && gap.list; i++, gap.index++) {
    Symbolic part = weakened(arena, *state, &entailment.conclusions.items[i]);
    if (!cover(coverer, &part, gap, splits)) return false;
  }
  return gap.list;
}

static int find_cell(const Symbolic *state, int record, Term address) {
  for (int i = 0; i < state->formula.atoms.count; i++) {
    const Atom *atom = &state->formula.atoms.items[i];
    if (atom->symbol->index == record &&
        symbolic_knows(state, term_eq(atom->arguments[0], address)))
      return i;
  }
  return -1;
}

// Other facts can mislead the search for a lemma. Coq keeps them all the same.
static bool grant_by_equations(Coverer *coverer, const Symbolic *state, Gap gap,
                               const Ints *wishes) {
  Symbolic less = *state;
  less.formula.facts = (Terms){0};
  vec_each (fact, &state->formula.facts)
    if (term_kind(*fact) == TERM_EQUATION)
      vec_push(coverer->weakener->theory->arena, &less.formula.facts, *fact);
  return !coverer->has_frame && wishes->count == 1 &&
         less.formula.facts.count < state->formula.facts.count &&
         grant(coverer, &less, gap, wishes, LONG_STEPS / 4);
}

static bool cover(Coverer *coverer, const Symbolic *state, Gap gap, int splits) {
  Arena *arena = coverer->weakener->theory->arena;
  if (!budget_spend(coverer->weakener->budget, (1 + coverer->wishes->count) * symbolic_cost(state)))
    return false;
  if (symbolic_refute(coverer->weakener, state, gap)) return true;
  if (coverer->address && splits < MOST_SPLITS) {
    bool is_last;
    int position = find_holder(coverer->weakener->theory, state, coverer->address, &is_last);
    if (position >= 0)
      return (is_last ? cover_from_end : cover_from_start)(coverer, state, gap, position,
                                                           splits + 1);
  }
  int cell = coverer->address ? find_cell(state, coverer->record, coverer->address) : -1;
  if (cell >= 0) {
    vec_push(arena, coverer->grants, (Granted){*state, gap, .position = cell});
    return true;
  }
  for (int i = 0; i < coverer->wishes->count; i++) {
    const Wanted *wish = &coverer->wishes->items[i];
    Symbolic with_ghosts = *state;
    Terms about = wish->about;
    vec_unshare(arena, &about);
    vec_each (ghost, &wish->ghosts)
      vec_push(arena, &about, symbolic_fresh(coverer->weakener->theory, &with_ghosts, ghost->sort));
    coverer->instances[i] =
        instance_of(coverer->weakener->theory, wish->clause, &about, with_ghosts.count);
  }
  Ints possible = {0};
  Term open = TERM_NONE;
  for (int wish = 0; wish < coverer->wishes->count; wish++) {
    if (!may_hold(arena, state, &coverer->instances[wish], &open)) continue;
    if (grant(coverer, state, gap, &(Ints){&wish, 1, 1}, QUICK_STEPS)) return true;
    vec_push(arena, &possible, wish);
  }
  if (open && splits < MOST_SPLITS) return cover_by_fact(coverer, state, gap, open, splits + 1);
  if (grant_by_equations(coverer, state, gap, &possible)) return true;
  if (!coverer->has_frame || possible.count == 0)
    return grant(coverer, state, gap, &possible, LONG_STEPS);
  vec_each (wish, &possible)
    if (grant(coverer, state, gap, &(Ints){wish, 1, 1}, LONG_STEPS)) return true;
  return false;
}

bool symbolic_cover(const Weakener *weakener, const Symbolic *state, Gap gap, const Wishes *wishes,
                    bool has_frame, Grants *grants) {
  Theory *theory = weakener->theory;
  Coverer coverer = {weakener, wishes, arena_array(theory->arena, Clause, wishes->count), has_frame,
                     .grants = grants};
  return cover(&coverer, state, gap, 0);
}

bool symbolic_expose(const Weakener *weakener, const Symbolic *state, Gap gap, int record,
                     Term address, Grants *grants) {
  Clause cell = cell_clause(weakener->theory, record), instance;
  Wishes wishes = {&(Wanted){&cell, {&address, 1, 1}, {0}}, 1, 1};
  return cover(&(Coverer){weakener, &wishes, &instance, true, grants, address, record}, state, gap,
               0);
}

#include "entail/search/conjecture.h"

#include "arith/arith.h"
#include "entail/search/observe.h"

enum { LARGEST_KEPT_CONSTANT = 8, LARGEST_STRIDE = 4, MOST_PAIRED_POINTERS = 12 };

// `assumed`, if it is a fact, narrows the test to the models where it holds.
static bool seems_valid(Seeker *seeker, const Sequent *statement, Term assumed, Term intruder) {
  Sequent copy = sequent_copy(seeker->scratch, statement);
  if (assumed) vec_push(seeker->scratch, &copy.left.facts, assumed);
  sequent_absorb(seeker->scratch, &copy, 0);
  return sequent_is_inconsistent(&copy) ||
         sampler_test(seeker->sampler, &copy, 2 * seeker->trials, intruder) != TRUTH_FALSE;
}

static void set_argument(Seeker *seeker, Atom *atom, int index, Term value) {
  Term *arguments =
      arena_copy(seeker->scratch, atom->arguments, sizeof(Term) * (size_t)atom->symbol->arity);
  arguments[index] = value;
  atom->arguments = arguments;
}

static Conjecture conjecture_copy(Seeker *seeker, const Conjecture *conjecture) {
  Conjecture copy = {sequent_copy(seeker->scratch, &conjecture->statement), conjecture->use};
  vec_unshare(seeker->scratch, &copy.use.values);
  return copy;
}

static bool is_integer_argument(const Atom *atom, int index) {
  return !term_root(atom->symbol->parameters.items[index]);
}

bool sequent_count_records(Seeker *seeker, const Sequent *sequent, const Ints *atoms,
                           const Ints *targets, Terms *facts) {
  Term balance = TERM_ZERO;
  for (int on_right = 0; on_right < 2; on_right++)
    vec_each (index, on_right ? targets : atoms) {
      const Atom *atom = &(on_right ? &sequent->right : &sequent->left)->atoms.items[*index];
      Term measure = seeker->traits[atom->symbol->index].measure;
      if (!measure) return false;
      balance = term_add_scaled(balance, num(on_right ? -1 : 1), fact_of_atom(measure, atom));
      vec_each (fact, &atom->symbol->always.facts)
        if (on_right && !term_root(*fact))
          terms_add(seeker->scratch, facts, fact_of_atom(*fact, atom));
    }
  vec_push(seeker->scratch, facts, term_eq(balance, TERM_ZERO));
  return true;
}

// Adds what the rest of the sequent says about the pointers of the conjecture.
static void add_context(Seeker *seeker, Conjecture *conjecture, const Sequent *sequent,
                        const TermMap *names) {
  Sequent *statement = &conjecture->statement, alone = sequent_start(seeker->scratch, statement);
  bool *inside = arena_array(seeker->scratch, bool, sequent->left.atoms.count);
  vec_each (index, &conjecture->use.atoms) inside[*index] = true;
  Terms pointers = {0};
  vec_push(seeker->scratch, &pointers, TERM_ZERO);
  vec_each (value, &conjecture->use.values) {
    if (!term_root(*value)) continue;
    vec_push(seeker->scratch, &pointers, *value);
    if (sequent_is_outside(sequent, *value, inside))
      vec_push(seeker->scratch, &statement->absent, term_map_get(names, *value));
  }
  alone.absent = statement->absent;
  for (int i = 0; i < pointers.count && pointers.count <= MOST_PAIRED_POINTERS; i++)
    for (int j = 0; j < i; j++) {
      Term fact = term_ne(pointers.items[i], pointers.items[j]);
      if (sequent_implies(sequent, fact) && !sequent_implies(&alone, term_substitute(fact, names)))
        terms_add(seeker->scratch, &statement->left.facts, term_substitute(fact, names));
    }
}

static Conjecture restate(Seeker *seeker, const Sequent *sequent, Ints atoms, Ints targets) {
  Arena *arena = seeker->scratch;
  TermMap names = {0};
  bool is_refutation = terms_contain(&sequent->right.facts, TERM_FALSE);
  Conjecture conjecture =
      conjecture_of_atoms(seeker, sequent, atoms, is_refutation ? (Ints){0} : targets, &names);
  // Existential integers may be bounded by variables that are in no atom.
  vec_each (fact, &sequent->right.facts)
    if (targets.count == sequent->right.atoms.count && !is_refutation)
      conjecture_name_variables(seeker, &conjecture, *fact, &names);
  Sequent known = *sequent;
  Terms integers = {0};
  vec_each (value, &conjecture.use.values)
    if (!term_root(*value) && *value != TERM_ZERO) vec_push(arena, &integers, *value);
  known.left.facts =
      integers.count ? arith_project(arena, &sequent->left.facts, &integers) : (Terms){0};
  vec_each (fact, &sequent->left.facts)
    if (term_root(*fact)) vec_push(arena, &known.left.facts, *fact);
  conjecture_add_facts(seeker, &conjecture, &known, &names);
  add_context(seeker, &conjecture, sequent, &names);
  return conjecture;
}

static Ints first_numbers(Arena *arena, int count) {
  Ints numbers = {0};
  for (int i = 0; i < count; i++) vec_push(arena, &numbers, i);
  return numbers;
}

// Returns whether that is more general than before.
static bool generalise_counts(Seeker *seeker, Conjecture *conjecture, bool shares) {
  Sequent *statement = &conjecture->statement;
  TermMap variables = {0};
  int replaced = 0, repeated = 0;
  for (int on_right = 0; on_right < 2; on_right++)
    vec_each (atom, on_right ? &statement->right.atoms : &statement->left.atoms)
      for (int i = 0; i < atom->symbol->arity; i++) {
        Term old = atom->arguments[i], variable = term_map_get(&variables, old);
        if (!is_integer_argument(atom, i) || term_has_existential(old)) continue;
        repeated += variable != TERM_NONE;
        replaced += !atom->symbol->is_record;
        if (!variable || !shares) {
          Terms *values = &conjecture->use.values;
          Term value = term_instantiate(
              old, &(Instantiation){.values = values->items, .count = values->count});
          variable = conjecture_add_variable(seeker, conjecture, SORT_INTEGER, value);
          term_map_set(seeker->scratch, &variables, old, variable);
        }
        set_argument(seeker, atom, i, variable);
      }
  for (int i = statement->left.facts.count - 1; i >= 0; i--)
    if (!term_root(statement->left.facts.items[i])) vec_remove(&statement->left.facts, i);
  Ints atoms = first_numbers(seeker->scratch, statement->left.atoms.count);
  Ints targets = first_numbers(seeker->scratch, statement->right.atoms.count);
  sequent_count_records(seeker, statement, &atoms, &targets, &statement->left.facts);
  vec_each (fact, &statement->left.facts)
    if (term_has_existential(*fact)) return false;
  sequent_absorb(seeker->scratch, statement, statement->left.atoms.count);
  return replaced > 0 && (!shares || repeated > 0);
}

// A large constant becomes any number with the same remainder, for the least divisor that will do.
static void generalise_constant(Seeker *seeker, Conjecture *conjecture, int atom, int index) {
  Term constant = conjecture->statement.left.atoms.items[atom].arguments[index];
  for (int stride = 1; stride <= LARGEST_STRIDE; stride++) {
    Conjecture trial = conjecture_copy(seeker, conjecture);
    Num quotient = num_floor_divide(term_constant(constant), num(stride));
    Term variable = conjecture_add_variable(seeker, &trial, SORT_INTEGER, term_number(quotient));
    Term general =
        term_add_scaled(constant, num(stride), term_subtract(variable, term_number(quotient)));
    for (int on_right = 0; on_right < 2; on_right++)
      vec_each (each, on_right ? &trial.statement.right.atoms : &trial.statement.left.atoms)
        for (int i = 0; i < each->symbol->arity; i++)
          if (each->arguments[i] == constant) set_argument(seeker, each, i, general);
    if (!seems_valid(seeker, &trial.statement, TERM_NONE, TERM_NONE)) continue;
    *conjecture = trial;
    return;
  }
}

// A null pointer that recursion replaces becomes a variable, along with one on the right.
static void generalise_null(Seeker *seeker, Conjecture *conjecture, int atom, int index) {
  for (int target = 0; target < conjecture->statement.right.atoms.count; target++) {
    const Atom *wanted = &conjecture->statement.right.atoms.items[target];
    for (int i = 0; i < wanted->symbol->arity; i++) {
      if (wanted->arguments[i] != TERM_ZERO || is_integer_argument(wanted, i)) continue;
      Conjecture trial = conjecture_copy(seeker, conjecture);
      Term variable = conjecture_add_variable(seeker, &trial, SORT_POINTER, TERM_ZERO);
      set_argument(seeker, &trial.statement.left.atoms.items[atom], index, variable);
      set_argument(seeker, &trial.statement.right.atoms.items[target], i, variable);
      vec_push(seeker->scratch, &trial.statement.absent, variable);
      if (!seems_valid(seeker, &trial.statement, TERM_NONE, TERM_NONE)) continue;
      *conjecture = trial;
      return;
    }
  }
}

// Constants that are data become variables in the same order.
static void generalise_data(Seeker *seeker, Conjecture *conjecture) {
  Conjecture trial = conjecture_copy(seeker, conjecture);
  Sequent *statement = &trial.statement;
  Terms constants = {0}, variables = {0};
  for (int on_right = 0; on_right < 2; on_right++)
    vec_each (atom, on_right ? &statement->right.atoms : &statement->left.atoms)
      for (int i = 0; i < atom->symbol->arity; i++) {
        Term constant = atom->arguments[i];
        if (!is_integer_argument(atom, i) || !term_is_constant(constant)) continue;
        int index = 0;
        while (index < constants.count && constants.items[index] != constant) index++;
        if (index == constants.count) {
          vec_push(seeker->scratch, &constants, constant);
          vec_push(seeker->scratch, &variables,
                   conjecture_add_variable(seeker, &trial, SORT_INTEGER, constant));
        }
        set_argument(seeker, atom, i, variables.items[index]);
      }
  if (constants.count == 0) return;
  for (int i = 0; i < constants.count; i++) {
    Term constant = constants.items[i], variable = variables.items[i];
    for (int j = 0; j < constants.count; j++)
      if (term_lt(constant, constants.items[j]) == TERM_TRUE)
        vec_push(seeker->scratch, &statement->left.facts, term_lt(variable, variables.items[j]));
    // A bound by the constant becomes a bound by its variable.
    for (int on_right = 0; on_right < 2; on_right++)
      vec_each (fact, on_right ? &statement->right.facts : &statement->left.facts) {
        if (term_kind(*fact) != TERM_NONNEGATIVE || term_node(*fact)->count != 1) continue;
        Term bounded = term_node(*fact)->monomials[0].variable;
        if (*fact == term_le(bounded, constant)) *fact = term_le(bounded, variable);
        if (*fact == term_le(constant, bounded)) *fact = term_le(variable, bounded);
      }
  }
  if (seems_valid(seeker, statement, TERM_NONE, TERM_NONE)) *conjecture = trial;
}

// Facts on the right that the others imply would only keep the lemma from applying to itself.
static void drop_consequences(Seeker *seeker, Sequent *statement) {
  Terms *facts = &statement->right.facts;
  for (int i = facts->count - 1; i >= 0; i--) {
    Terms others = statement->left.facts;
    vec_unshare(seeker->scratch, &others);
    for (int j = 0; j < facts->count; j++)
      if (j != i) vec_push(seeker->scratch, &others, facts->items[j]);
    vec_each (atom, &statement->right.atoms)
      vec_each (fact, &atom->symbol->always.facts)
        vec_push(seeker->scratch, &others, fact_of_atom(*fact, atom));
    if (arith_entails(&others, facts->items[i])) vec_remove(facts, i);
  }
}

static void generalise_arguments(Seeker *seeker, Conjecture *conjecture) {
  for (int i = 0; i < conjecture->statement.left.atoms.count; i++) {
    const Symbol *symbol = conjecture->statement.left.atoms.items[i].symbol;
    for (Arguments rest = seeker->traits[symbol->index].varying; rest; rest &= rest - 1) {
      int index = __builtin_ctzll(rest);
      const Atom *atom = &conjecture->statement.left.atoms.items[i];
      Term argument = atom->arguments[index];
      if (!is_integer_argument(atom, index)) {
        if (argument == TERM_ZERO) generalise_null(seeker, conjecture, i, index);
      } else if (term_is_constant(argument) &&
                 num_compare(num_abs(term_constant(argument)), num(LARGEST_KEPT_CONSTANT)) > 0) {
        generalise_constant(seeker, conjecture, i, index);
      }
    }
  }
}

// Tries the smallest bounds in place of a large one.
static Term weaken_bound(Seeker *seeker, const Sequent *without, Term fact) {
  Num bound = num_negate(term_constant(fact));
  for (int small = 1; small <= LARGEST_STRIDE && term_kind(fact) == TERM_NONNEGATIVE; small++) {
    if (num_compare(num(small), bound) >= 0) break;
    Term weaker = term_le(term_int(small), term_add_constant(term_operand(fact), bound));
    if (seems_valid(seeker, without, weaker, TERM_NONE)) return weaker;
  }
  return fact;
}

static void drop_assumptions(Seeker *seeker, Sequent *statement, bool drops_numbers) {
  Terms *facts = &statement->left.facts;
  for (int i = facts->count - 1; i >= 0; i--) {
    Term fact = facts->items[i];
    if (!drops_numbers && !term_root(fact)) continue;
    vec_remove(facts, i);
    if (term_kind(fact) == TERM_TRUTH || !seems_valid(seeker, statement, term_not(fact), TERM_NONE))
      vec_push(seeker->scratch, facts, weaken_bound(seeker, statement, fact));
  }
  for (int i = statement->absent.count - 1; i >= 0; i--) {
    Term pointer = statement->absent.items[i];
    vec_remove(&statement->absent, i);
    if (term_is_variable(pointer) && !seems_valid(seeker, statement, TERM_NONE, pointer))
      vec_push(seeker->scratch, &statement->absent, pointer);
  }
}

// Gives existential variables the values that they have in every sample.
static void strengthen(Seeker *seeker, Sequent *statement) {
  Terms equations = sequent_guess_witnesses(seeker, statement);
  if (equations.count == 0) return;
  Sequent trial = sequent_copy(seeker->scratch, statement);
  vec_each (fact, &equations) vec_push(seeker->scratch, &trial.right.facts, *fact);
  sequent_absorb_right(seeker->scratch, &trial);
  if (seems_valid(seeker, &trial, TERM_NONE, TERM_NONE)) *statement = trial;
}

static bool balance_integers(Seeker *seeker, Subgoal *goal, const Ints *atoms,
                             const Ints *targets) {
  Terms facts = {0};
  if (terms_contain(&goal->sequent.right.facts, TERM_FALSE) ||
      !sequent_count_records(seeker, &goal->sequent, atoms, targets, &facts))
    return false;
  vec_each (fact, &facts) subgoal_step(seeker, goal, (Inference){RULE_WITNESS, .fact = *fact});
  return subgoal_choose_integers(seeker, goal);
}

bool conjecture_make(Seeker *seeker, Subgoal *goal, Ints atoms, Ints targets, Generalisation how,
                     Conjecture *conjecture) {
  bool counts = how == GENERALISE_COUNTS || how == GENERALISE_SHARED;
  if (counts && !balance_integers(seeker, goal, &atoms, &targets)) return false;
  *conjecture = restate(seeker, &goal->sequent, atoms, targets);
  if (counts && !generalise_counts(seeker, conjecture, how == GENERALISE_SHARED)) return false;
  if (!seems_valid(seeker, &conjecture->statement, TERM_NONE, TERM_NONE)) return false;
  if (how == GENERALISE_NOTHING) return true;
  strengthen(seeker, &conjecture->statement);
  drop_consequences(seeker, &conjecture->statement);
  if (!counts) generalise_data(seeker, conjecture);
  generalise_arguments(seeker, conjecture);
  drop_assumptions(seeker, &conjecture->statement, !counts);
  return true;
}

// That the atom's predicate, for any arguments, entails nothing yet.
static Conjecture conjecture_about(Seeker *seeker, const Sequent *sequent, int atom) {
  const Atom *found = &sequent->left.atoms.items[atom];
  const Symbol *symbol = found->symbol;
  Conjecture conjecture = {.use.rule = RULE_LEMMA};
  vec_push(seeker->scratch, &conjecture.use.atoms, atom);
  for (int i = 0; i < symbol->arity; i++)
    conjecture_add_variable(seeker, &conjecture, term_node(symbol->parameters.items[i])->sort,
                            found->arguments[i]);
  vec_push(seeker->scratch, &conjecture.statement.left.atoms,
           (Atom){symbol, .arguments = symbol->parameters.items});
  return conjecture;
}

// Adds an atom with existential arguments to the right.
static Atom *add_unknown_atom(Seeker *seeker, Conjecture *conjecture, const Symbol *symbol) {
  Formula general = {.atoms = {&(Atom){symbol, .arguments = symbol->parameters.items}, 1, 1}};
  Instantiation how = {seeker->argument.theory, .shift = conjecture->statement.variable_count,
                       .is_existential = true};
  formula_conjoin(seeker->scratch, &conjecture->statement.right, &general, &how);
  for (int i = 0; i < symbol->arity; i++)
    conjecture_add_variable(seeker, conjecture, SORT_POINTER, TERM_ZERO);
  return vec_last(&conjecture->statement.right.atoms);
}

// Whether samples tie the right to the left, and then do not refute the statement.
static bool fill_in(Seeker *seeker, Sequent *statement) {
  statement->right.facts = sequent_guess_witnesses(seeker, statement);
  if (statement->right.facts.count == 0) return false;
  Ints atoms = formula_live_atoms(seeker->scratch, &statement->left);
  Ints targets = formula_live_atoms(seeker->scratch, &statement->right);
  Terms counts = {0};
  if (sequent_count_records(seeker, statement, &atoms, &targets, &counts))
    vec_push(seeker->scratch, &statement->right.facts, *vec_last(&counts));
  sequent_absorb_right(seeker->scratch, statement);
  return seems_valid(seeker, statement, TERM_NONE, TERM_NONE);
}

bool conjecture_conversion(Seeker *seeker, const Sequent *sequent, int atom, const Symbol *target,
                           Conjecture *conjecture) {
  *conjecture = conjecture_about(seeker, sequent, atom);
  add_unknown_atom(seeker, conjecture, target);
  return fill_in(seeker, &conjecture->statement);
}

bool conjecture_far_end(Seeker *seeker, const Sequent *sequent, int atom,
                        const Situation *situation, int argument, Conjecture *conjecture) {
  const Symbol *symbol = sequent->left.atoms.items[atom].symbol, *record = NULL;
  vec_each (clause, &symbol->clauses)
    vec_each (each, &clause->body.atoms)
      if (each->symbol->is_record) record = each->symbol;
  if (!record || !(situation->allocated & argument_bit(argument))) return false;
  *conjecture = conjecture_about(seeker, sequent, atom);
  Sequent *statement = &conjecture->statement;
  set_argument(seeker, add_unknown_atom(seeker, conjecture, record), 0,
               symbol->parameters.items[argument]);
  add_unknown_atom(seeker, conjecture, symbol);
  vec_each (fact, &situation->facts) vec_push(seeker->scratch, &statement->left.facts, *fact);
  if (!fill_in(seeker, statement)) return false;
  drop_assumptions(seeker, statement, true);
  return true;
}

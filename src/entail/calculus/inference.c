#include "entail/calculus/inference.h"

static bool in_range(int index, int count) { return index >= 0 && index < count; }

static bool is_fact(Term term) {
  return term && term_kind(term) != TERM_SUM && term_kind(term) != TERM_CALLBACK;
}

static bool is_in_scope(Term term, int count) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (term_node(variable)->tag >= 0 || variable_number(variable) >= count) return false;
  }
  return term != TERM_NONE;
}

static bool formula_is_well_formed(const Formula *formula, bool (*is_allowed)(Term, int),
                                   int count) {
  vec_each (atom, &formula->atoms)
    for (int i = 0; i < atom->symbol->arity; i++)
      if (!is_allowed(atom->arguments[i], count) || term_kind(atom->arguments[i]) != TERM_SUM)
        return false;
  vec_each (fact, &formula->facts)
    if (!is_fact(*fact) || !is_allowed(*fact, count)) return false;
  return true;
}

bool statement_is_well_formed(const Sequent *statement) {
  int count = statement->variable_count;
  vec_each (term, &statement->absent)
    if (!term_is_universal(*term, count)) return false;
  return formula_is_well_formed(&statement->left, term_is_universal, count) &&
         formula_is_well_formed(&statement->right, is_in_scope, count);
}

static const Atom *live_atom(const Sequent *sequent, int index) {
  if (!in_range(index, sequent->left.atoms.count)) return NULL;
  const Atom *atom = &sequent->left.atoms.items[index];
  return atom->is_framed ? NULL : atom;
}

static bool axiom_applies(const Sequent *sequent) {
  vec_each (atom, &sequent->left.atoms)
    if (!atom->is_framed && !sequent->is_open) return false;
  return sequent->right.atoms.count == 0 && sequent->right.facts.count == 0;
}

static bool cases_apply(const Sequent *sequent, const Inference *inference) {
  const Symbol *symbol = sequent->left.atoms.items[inference->left].symbol;
  if (symbol->is_record || inference->premises.count != symbol->cases.count) return false;
  for (int i = 0; i < symbol->cases.count; i++)
    if (!inference->premises.items[i] &&
        !sequent_excludes(sequent, inference->left, &symbol->cases.items[i]))
      return false;
  return true;
}

// Values are infinitely many, so a variable can avoid any number of them.
static bool is_only_avoiding(const Sequent *sequent, Term variable) {
  vec_each (atom, &sequent->right.atoms)
    if (atom_mentions(atom, variable)) return false;
  vec_each (fact, &sequent->right.facts)
    if (term_kind(*fact) != TERM_DISEQUATION && term_mentions(*fact, variable)) return false;
  return variable_is_existential(variable);
}

static bool hypothesis_applies(const Sequent *sequent, Term fact) {
  if (!term_has_existential(fact)) return sequent_implies(sequent, fact);
  const TermNode *node = term_node(fact);
  for (int i = 0; i < node->count; i++)
    if (is_only_avoiding(sequent, node->monomials[i].variable)) return true;
  return false;
}

static Instantiation lemma_instantiation(const Argument *argument, const Sequent *sequent,
                                         const Inference *inference) {
  return (Instantiation){argument->theory, inference->values.items, inference->values.count,
                         sequent->variable_count, false};
}

static bool atom_is_instance(const Sequent *sequent, const Atom *atom, const Atom *pattern,
                             const Instantiation *how) {
  if (!atom || atom->symbol != pattern->symbol) return false;
  for (int i = 0; i < atom->symbol->arity; i++) {
    Term wanted = term_instantiate(pattern->arguments[i], how);
    if (wanted != atom->arguments[i] &&
        !sequent_implies(sequent, term_eq(wanted, atom->arguments[i])))
      return false;
  }
  return true;
}

static bool lemma_applies(const Argument *argument, const Sequent *sequent,
                          const Inference *inference) {
  if (!in_range(inference->lemma, argument->lemmas.count)) return false;
  const Sequent *statement = &argument->lemmas.items[inference->lemma].statement;
  if (statement->is_open || inference->values.count != statement->variable_count ||
      inference->atoms.count != statement->left.atoms.count)
    return false;
  vec_each (value, &inference->values)
    if (!term_is_universal(*value, sequent->variable_count) || term_kind(*value) != TERM_SUM)
      return false;
  Instantiation how = lemma_instantiation(argument, sequent, inference);
  bool inside[sequent->left.atoms.count + 1];
  memset(inside, 0, sizeof inside);
  for (int i = 0; i < inference->atoms.count; i++) {
    int index = inference->atoms.items[i];
    const Atom *pattern = &statement->left.atoms.items[i];
    if (!atom_is_instance(sequent, live_atom(sequent, index), pattern, &how) || inside[index])
      return false;
    inside[index] = true;
  }
  vec_each (fact, &statement->left.facts)
    if (!sequent_implies(sequent, term_instantiate(*fact, &how))) return false;
  vec_each (term, &statement->absent)
    if (!sequent_is_outside(sequent, term_instantiate(*term, &how), inside)) return false;
  return true;
}

static bool targets_fit(const Formula *right, const Formula *offered, const Ints *targets) {
  if (targets->count != offered->atoms.count) return false;
  for (int i = 0; i < targets->count; i++) {
    int target = targets->items[i];
    if (!in_range(target, right->atoms.count) ||
        ints_contain(&(Ints){targets->items, i, i}, target) ||
        right->atoms.items[target].symbol != offered->atoms.items[i].symbol)
      return false;
  }
  return true;
}

bool inference_applies(const Argument *argument, const Sequent *sequent,
                       const Inference *inference) {
  const Formula *right = &sequent->right;
  const Atom *live = live_atom(sequent, inference->left);
  const Symbol *wanted = in_range(inference->right, right->atoms.count)
                             ? right->atoms.items[inference->right].symbol
                             : NULL;
  Term fact = inference->fact;
  switch (inference->rule) {
  case RULE_AXIOM: return axiom_applies(sequent);
  case RULE_INCONSISTENT: return sequent_is_inconsistent(sequent);
  case RULE_SPLIT: return is_fact(fact) && term_is_universal(fact, sequent->variable_count);
  case RULE_CASES:
    return in_range(inference->left, sequent->left.atoms.count) && cases_apply(sequent, inference);
  case RULE_UNROLL_LEFT: return live && !live->symbol->is_record;
  case RULE_UNROLL_RIGHT: return wanted && in_range(inference->clause, wanted->clauses.count);
  case RULE_FRAME: return live && live->symbol == wanted;
  case RULE_HYPOTHESIS:
    return in_range(inference->right, right->facts.count) &&
           hypothesis_applies(sequent, right->facts.items[inference->right]);
  case RULE_WITNESS: return is_fact(fact) && is_in_scope(fact, sequent->variable_count);
  case RULE_LEMMA: return lemma_applies(argument, sequent, inference);
  case RULE_FRAME_BY_LEMMA:
    return lemma_applies(argument, sequent, inference) &&
           targets_fit(right, &argument->lemmas.items[inference->lemma].statement.right,
                       &inference->targets);
  }
  return false;
}

int inference_premise_count(const Sequent *sequent, const Inference *inference) {
  switch (inference->rule) {
  case RULE_AXIOM:
  case RULE_INCONSISTENT: return 0;
  case RULE_SPLIT: return 2;
  case RULE_CASES: return sequent->left.atoms.items[inference->left].symbol->cases.count;
  case RULE_UNROLL_LEFT: return sequent->left.atoms.items[inference->left].symbol->clauses.count;
  default: return 1;
  }
}

static void unroll(Arena *arena, Theory *theory, Sequent *sequent, bool on_right, int index,
                   int clause_index) {
  Formula *side = on_right ? &sequent->right : &sequent->left;
  Atom atom = side->atoms.items[index];
  const Clause *clause = &atom.symbol->clauses.items[clause_index];
  int arity = atom.symbol->arity;
  vec_remove(&side->atoms, index);
  int first_new = side->atoms.count;
  Instantiation how = {theory, atom.arguments, arity, sequent->variable_count - arity, on_right};
  formula_conjoin(arena, side, &clause->body, &how);
  sequent->variable_count += clause->variable_count - arity;
  if (on_right) sequent_absorb_right(arena, sequent);
  else sequent_absorb(arena, sequent, first_new);
}

static void require_equal(Arena *arena, Sequent *sequent, const Atom *found, const Atom *wanted) {
  for (int i = 0; i < found->symbol->arity; i++)
    if (found->arguments[i] != wanted->arguments[i])
      vec_push(arena, &sequent->right.facts, term_eq(found->arguments[i], wanted->arguments[i]));
}

static void mark_framed(Sequent *sequent, int index) {
  sequent->left.atoms.items[index].is_framed = true;
  sequent->has_progress |= sequent->left.atoms.items[index].allocated != 0;
}

static void frame(Arena *arena, Sequent *sequent, int left, int right) {
  require_equal(arena, sequent, &sequent->left.atoms.items[left],
                &sequent->right.atoms.items[right]);
  vec_remove(&sequent->right.atoms, right);
  mark_framed(sequent, left);
  sequent_absorb_right(arena, sequent);
}

static void remove_atoms(Formula *formula, const Ints *removed) {
  int kept = 0;
  for (int i = 0; i < formula->atoms.count; i++)
    if (!ints_contain(removed, i)) formula->atoms.items[kept++] = formula->atoms.items[i];
  formula->atoms.count = kept;
}

static void use_lemma(Arena *arena, const Argument *argument, Sequent *sequent,
                      const Inference *inference) {
  const Sequent *statement = &argument->lemmas.items[inference->lemma].statement;
  Instantiation how = lemma_instantiation(argument, sequent, inference);
  if (inference->rule == RULE_LEMMA) remove_atoms(&sequent->left, &inference->atoms);
  int first_new = sequent->left.atoms.count;
  formula_conjoin(arena, &sequent->left, &statement->right, &how);
  sequent->variable_count += statement->variable_count;
  sequent_absorb(arena, sequent, first_new);
  if (inference->rule == RULE_LEMMA) return;
  for (int i = 0; i < inference->targets.count; i++)
    require_equal(arena, sequent, &sequent->left.atoms.items[first_new + i],
                  &sequent->right.atoms.items[inference->targets.items[i]]);
  sequent->left.atoms.count = first_new;
  remove_atoms(&sequent->right, &inference->targets);
  vec_each (index, &inference->atoms) mark_framed(sequent, *index);
  sequent_absorb_right(arena, sequent);
}

void inference_apply(Arena *arena, const Argument *argument, Sequent *sequent,
                     const Inference *inference, int premise) {
  int left = inference->left, right = inference->right;
  switch (inference->rule) {
  case RULE_AXIOM:
  case RULE_INCONSISTENT: break;
  case RULE_SPLIT:
    vec_push(arena, &sequent->left.facts, premise ? term_not(inference->fact) : inference->fact);
    sequent_absorb(arena, sequent, sequent->left.atoms.count);
    break;
  case RULE_CASES:
    sequent_decide(arena, sequent, left,
                   &sequent->left.atoms.items[left].symbol->cases.items[premise]);
    break;
  case RULE_UNROLL_LEFT: unroll(arena, argument->theory, sequent, false, left, premise); break;
  case RULE_UNROLL_RIGHT:
    unroll(arena, argument->theory, sequent, true, right, inference->clause);
    break;
  case RULE_FRAME: frame(arena, sequent, left, right); break;
  case RULE_HYPOTHESIS: vec_remove(&sequent->right.facts, right); break;
  case RULE_WITNESS:
    vec_push(arena, &sequent->right.facts, inference->fact);
    sequent_absorb_right(arena, sequent);
    break;
  case RULE_LEMMA:
  case RULE_FRAME_BY_LEMMA: use_lemma(arena, argument, sequent, inference); break;
  }
}

bool sequent_shrinks_to(const Sequent *sequent, const Ints *atoms) {
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    if (atom->allocated && !atom->is_framed && !ints_contain(atoms, i)) return true;
  }
  return sequent->has_progress;
}

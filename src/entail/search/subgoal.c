#include "entail/search/subgoal.h"

#include "arith/arith.h"

enum { SPLITS_PER_FACT = 12, MOST_WITNESS_TRIES = 40 };

int seeker_add_lemma(Seeker *seeker, const Sequent *statement, Subgoal *start) {
  // The array of lemmas moves, so the proof hangs from a step that changes nothing.
  Inference *root = arena_one(seeker->arena, Inference);
  *root = (Inference){.rule = RULE_WITNESS, .fact = TERM_TRUE};
  vec_push(seeker->arena, &root->premises, NULL);
  vec_push(seeker->arena, &seeker->argument.lemmas,
           (Lemma){sequent_keep(seeker->arena, statement), root, NULL});
  vec_push(seeker->arena, &seeker->standings, (Standing){LEMMA_OPEN, 0});
  *start = (Subgoal){sequent_start(seeker->scratch, statement), root->premises.items};
  return seeker->argument.lemmas.count - 1;
}

bool seeker_refutes(Seeker *seeker, const Sequent *sequent, Style style) {
  if (!sampler_draw(seeker->sampler, sequent, style)) return false;
  sampler_rebase(seeker->sampler, &sequent->slots);
  return sampler_judge(seeker->sampler, &seeker->argument.lemmas.items[0].statement,
                       10 * style.steps) == TRUTH_FALSE;
}

static void charge(Seeker *seeker, const Sequent *sequent) {
  budget_spend(seeker->budget, 1 + (sequent->left.atoms.count + sequent->left.facts.count) / 128);
}

Subgoal subgoal_copy(Seeker *seeker, const Subgoal *goal) {
  charge(seeker, &goal->sequent);
  return (Subgoal){sequent_copy(seeker->scratch, &goal->sequent), goal->proof};
}

Inference *subgoal_branch(Seeker *seeker, const Subgoal *goal, Inference inference) {
  int count = inference_premise_count(&goal->sequent, &inference);
  inference.premises.items = arena_array(seeker->arena, const Inference *, count);
  inference.premises.count = count;
  vec_unshare(seeker->arena, &inference.atoms);
  vec_unshare(seeker->arena, &inference.targets);
  vec_unshare(seeker->arena, &inference.values);
  Inference *kept = arena_copy(seeker->arena, &inference, sizeof inference);
  *goal->proof = kept;
  return kept;
}

void subgoal_descend(Seeker *seeker, Subgoal *goal, Inference *inference, int premise) {
  charge(seeker, &goal->sequent);
  inference_apply(seeker->scratch, &seeker->argument, &goal->sequent, inference, premise);
  goal->proof = &inference->premises.items[premise];
}

Subgoal subgoal_premise(Seeker *seeker, const Subgoal *goal, Inference *branching, int premise) {
  Subgoal next = subgoal_copy(seeker, goal);
  subgoal_descend(seeker, &next, branching, premise);
  return next;
}

bool subgoal_step(Seeker *seeker, Subgoal *goal, Inference inference) {
  if (!inference_applies(&seeker->argument, &goal->sequent, &inference)) return false;
  Inference *kept = subgoal_branch(seeker, goal, inference);
  if (kept->premises.count > 0) subgoal_descend(seeker, goal, kept, 0);
  return true;
}

static bool is_possible(const Sequent *sequent, int atom, int index) {
  return !sequent_excludes(sequent, atom,
                           &sequent->left.atoms.items[atom].symbol->cases.items[index]);
}

bool subgoal_needs(const Subgoal *goal, const Inference *branching, int premise) {
  return branching->rule != RULE_CASES || is_possible(&goal->sequent, branching->left, premise);
}

// The one case that an atom has left; NO_CASE if it has none, and MANY_CASES if it has more.
enum { NO_CASE = -1, MANY_CASES = -2 };

static int only_case(const Sequent *sequent, int atom) {
  int only = NO_CASE;
  for (int i = 0; i < sequent->left.atoms.items[atom].symbol->cases.count && only != MANY_CASES;
       i++)
    if (is_possible(sequent, atom, i)) only = only == NO_CASE ? i : MANY_CASES;
  return only;
}

// An atom that a substitution changed is looked at again at once, the others in the next pass.
bool subgoal_settle(Seeker *seeker, Subgoal *goal) {
  const Sequent *sequent = &goal->sequent;
  for (bool has_changed = true; has_changed;) {
    if (subgoal_step(seeker, goal, (Inference){.rule = RULE_INCONSISTENT})) return true;
    has_changed = false;
    vec_each (atom, &sequent->left.atoms) atom->is_examined = false;
    for (int i = sequent->left.atoms.count - 1; i >= 0; i--) {
      Atom *atom = &sequent->left.atoms.items[i];
      if (atom->is_decided || atom->is_examined) continue;
      atom->is_examined = true;
      charge(seeker, sequent);
      int only = only_case(sequent, i);
      if (only == MANY_CASES) continue;
      Inference *cases = subgoal_branch(seeker, goal, (Inference){RULE_CASES, .left = i});
      if (only == NO_CASE) return true;
      subgoal_descend(seeker, goal, cases, only);
      has_changed = true;
      i = sequent->left.atoms.count;
    }
  }
  return false;
}

static Arguments possibly_allocated(const Atom *atom) {
  Arguments allocated = 0;
  vec_each (situation, &atom->symbol->cases) allocated |= situation->allocated;
  return atom->is_decided ? 0 : allocated;
}

int sequent_find_conflict(const Sequent *sequent) {
  Arena *arena = arena_new();
  TermMap claims = {0};
  int best = -1;
  Term most = 1;
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    for (Arguments rest = possibly_allocated(atom); rest; rest &= rest - 1) {
      Term address = atom->arguments[__builtin_ctzll(rest)];
      Term count = term_map_get(&claims, address) + 1;
      term_map_set(arena, &claims, address, count);
      if (count > most) most = count, best = i;
    }
  }
  arena_free(arena);
  return best;
}

static bool refute(Seeker *seeker, Subgoal *goal, int *splits, Sequent *survivor) {
  if (subgoal_settle(seeker, goal)) return true;
  int atom = sequent_find_conflict(&goal->sequent);
  for (int i = 0; i < goal->sequent.left.atoms.count && atom < 0; i++)
    if (!goal->sequent.left.atoms.items[i].is_decided) atom = i;
  if (atom < 0 || --*splits < 0 || budget_exhausted(seeker->budget)) {
    if (survivor) *survivor = goal->sequent;
    return false;
  }
  Inference *cases = subgoal_branch(seeker, goal, (Inference){RULE_CASES, .left = atom});
  // Later cases tend to be the larger ones, which identify less and so survive.
  for (int i = cases->premises.count - 1; i >= 0; i--) {
    if (!subgoal_needs(goal, cases, i)) continue;
    Subgoal next = subgoal_premise(seeker, goal, cases, i);
    if (!refute(seeker, &next, splits, survivor)) return false;
  }
  return true;
}

bool subgoal_refute(Seeker *seeker, const Subgoal *goal, int splits, Sequent *survivor) {
  Subgoal copy = subgoal_copy(seeker, goal);
  return refute(seeker, &copy, &splits, survivor);
}

static bool learn(Seeker *seeker, Subgoal *goal, Term fact) {
  bool is_open = false;
  vec_each (atom, &goal->sequent.left.atoms) is_open |= !atom->is_decided;
  if (fact == TERM_FALSE || !is_open) return false;
  Inference *split = subgoal_branch(seeker, goal, (Inference){RULE_SPLIT, .fact = fact});
  Subgoal otherwise = subgoal_premise(seeker, goal, split, 1);
  int splits = SPLITS_PER_FACT + goal->sequent.left.atoms.count;
  if (!refute(seeker, &otherwise, &splits, NULL)) return false;
  subgoal_descend(seeker, goal, split, 0);
  return true;
}

Term subgoal_discharge(Seeker *seeker, Subgoal *goal) {
  const Terms *facts = &goal->sequent.right.facts;
  if (terms_contain(facts, TERM_FALSE)) return TERM_FALSE;
  for (int i = 0; i < facts->count;) {
    Term fact = facts->items[i];
    if (subgoal_step(seeker, goal, (Inference){RULE_HYPOTHESIS, .right = i})) continue;
    if (term_has_existential(fact)) i++;
    else if (terms_contain(&goal->sequent.left.facts, fact) || !learn(seeker, goal, fact))
      return fact;
    else i = 0;
  }
  return TERM_NONE;
}

static Term first_existential_integer(Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (variable_is_existential(variable) && !term_root(variable)) return variable;
  }
  return TERM_NONE;
}

static bool choose(Seeker *seeker, Subgoal *goal, int *tries);

static bool choose_by(Seeker *seeker, Subgoal *goal, Term equation, int *tries) {
  Subgoal next = subgoal_copy(seeker, goal);
  if (--*tries < 0 || !subgoal_step(seeker, &next, (Inference){RULE_WITNESS, .fact = equation}) ||
      !choose(seeker, &next, tries))
    return false;
  *goal = next;
  return true;
}

// Each variable in turn takes one of its bounds, the lower ones first.
static bool choose(Seeker *seeker, Subgoal *goal, int *tries) {
  if (subgoal_discharge(seeker, goal)) return false;
  const Terms *facts = &goal->sequent.right.facts;
  Term variable = TERM_NONE;
  vec_each (fact, facts)
    if (!variable) variable = first_existential_integer(*fact);
  if (!variable) return true;
  for (int slack = 0; slack < 2; slack++)
    for (int sign = 1; sign >= -1; sign -= 2)
      for (int i = 0; i < facts->count; i++) {
        Term fact = facts->items[i];
        if (term_kind(fact) == TERM_NONNEGATIVE && num_is(term_coefficient(fact, variable), sign) &&
            choose_by(seeker, goal, term_eq(term_operand(fact), term_int(slack)), tries))
          return true;
      }
  Terms all = *facts;
  vec_unshare(seeker->scratch, &all);
  vec_each (fact, &goal->sequent.left.facts) vec_push(seeker->scratch, &all, *fact);
  TermMap solution = {0};
  Term value =
      arith_model(seeker->scratch, &all, &solution) ? term_map_get(&solution, variable) : 0;
  return value && choose_by(seeker, goal, term_eq(variable, value), tries);
}

bool subgoal_choose_integers(Seeker *seeker, Subgoal *goal) {
  int tries = MOST_WITNESS_TRIES;
  return choose(seeker, goal, &tries);
}

Ints formula_live_atoms(Arena *arena, const Formula *formula) {
  Ints live = {0};
  for (int i = 0; i < formula->atoms.count; i++)
    if (!formula->atoms.items[i].is_framed) vec_push(arena, &live, i);
  return live;
}

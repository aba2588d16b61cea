#include "entail/search/induct.h"

#include "arith/arith.h"
#include "entail/search/conjecture.h"
#include "entail/search/node.h"
#include "entail/search/recall.h"

enum {
  MOST_MOVES = 500,       // on one branch, which bounds the stack
  MOST_GUESSED_ATOMS = 7, // with more on the right, tests are too weak to guide a guess
  QUICK_SPLITS = 24,
};

static bool is_abbreviation(const Seeker *seeker, const Atom *atom) {
  return atom->symbol->clauses.count == 1 && !seeker->traits[atom->symbol->index].is_recursive;
}

static bool take_forced_step(Seeker *seeker, Subgoal *goal) {
  const Sequent *sequent = &goal->sequent;
  for (int j = 0; j < sequent->right.atoms.count; j++) {
    const Atom *wanted = &sequent->right.atoms.items[j];
    if (is_abbreviation(seeker, wanted))
      return subgoal_step(seeker, goal, (Inference){RULE_UNROLL_RIGHT, .right = j});
    int owner = wanted->symbol->is_record ? sequent_owner(sequent, wanted->arguments[0]) : -1;
    if (owner >= 0 &&
        subgoal_step(seeker, goal, (Inference){RULE_FRAME, .left = owner, .right = j}))
      return true;
  }
  for (int i = 0; i < sequent->left.atoms.count; i++)
    if (is_abbreviation(seeker, &sequent->left.atoms.items[i]) &&
        subgoal_step(seeker, goal, (Inference){RULE_UNROLL_LEFT, .left = i}))
      return true;
  return false;
}

// A fact that is missing for both sides to have as many records, or TERM_NONE.
static Term compare_counts(Seeker *seeker, const Sequent *sequent) {
  Arena *arena = seeker->scratch;
  Ints atoms = formula_live_atoms(arena, &sequent->left);
  Ints targets = formula_live_atoms(arena, &sequent->right);
  Terms facts = {0};
  if (sequent->is_open || !sequent_count_records(seeker, sequent, &atoms, &targets, &facts))
    return TERM_NONE;
  vec_each (fact, &facts)
    if (!term_has_existential(*fact) && !arith_entails(&sequent->left.facts, *fact)) return *fact;
  vec_each (fact, &sequent->left.facts) vec_push(arena, &facts, *fact);
  vec_each (fact, &sequent->right.facts) vec_push(arena, &facts, *fact);
  return arith_contradictory(&facts) ? TERM_FALSE : TERM_NONE;
}

bool node_pursue(Node *node, Subgoal next, Allowance allowance, bool may_wish) {
  Seeker *seeker = node->seeker;
  while (take_forced_step(seeker, &next)) continue;
  if (subgoal_step(seeker, &next, (Inference){.rule = RULE_INCONSISTENT})) return true;
  Term missing = subgoal_discharge(seeker, &next);
  if (!missing && subgoal_step(seeker, &next, (Inference){.rule = RULE_AXIOM})) return true;
  if (!missing) missing = compare_counts(seeker, &next.sequent);
  if (missing && missing != TERM_FALSE && may_wish)
    terms_add(seeker->scratch, &node->wishes, missing);
  if (missing ||
      sampler_test(seeker->sampler, &next.sequent, seeker->trials, TERM_NONE) == TRUTH_FALSE)
    return false;
  if (subgoal_prove(seeker, next, allowance)) return true;
  node->setbacks++;
  return false;
}

static bool may_be_equal(Term found, Term wanted) {
  return found == wanted || term_has_existential(wanted) ||
         (!term_root(found) && !term_root(wanted));
}

static bool has_known_root(const Atom *atom) {
  for (Arguments rest = atom->symbol->roots; rest; rest &= rest - 1)
    if (!term_has_existential(atom->arguments[__builtin_ctzll(rest)])) return true;
  return false;
}

static bool has_known_pointer(const Atom *atom) {
  for (int i = 0; i < atom->symbol->arity; i++)
    if (term_root(atom->arguments[i]) && !term_has_existential(atom->arguments[i])) return true;
  return false;
}

typedef enum { FRAME_ANCHORED, FRAME_FLOATING, FRAME_RECORD } FrameKind;

static FrameKind frame_kind(const Atom *wanted) {
  if (wanted->symbol->is_record) return FRAME_RECORD;
  return has_known_pointer(wanted) ? FRAME_ANCHORED : FRAME_FLOATING;
}

static bool try_frames(Node *node, FrameKind kind) {
  const Sequent *sequent = &node->goal.sequent;
  for (int j = 0; j < sequent->right.atoms.count; j++)
    for (int i = 0; i < sequent->left.atoms.count && !node_is_spent(node); i++) {
      const Atom *found = &sequent->left.atoms.items[i], *wanted = &sequent->right.atoms.items[j];
      bool fits =
          found->symbol == wanted->symbol && !found->is_framed && frame_kind(wanted) == kind;
      for (int k = 0; fits && k < found->symbol->arity; k++)
        fits = may_be_equal(found->arguments[k], wanted->arguments[k]);
      if (!fits) continue;
      Subgoal next = subgoal_copy(node->seeker, &node->goal);
      subgoal_step(node->seeker, &next, (Inference){RULE_FRAME, .left = i, .right = j});
      if (node_pursue(node, next, node->allowance, true)) return true;
    }
  return false;
}

// The clause's record to match first: one at a parameter if there is any. -1 if it has none.
static int leading_record(const Symbol *symbol, const Clause *clause) {
  int leading = -1;
  for (int i = 0; i < clause->body.atoms.count; i++) {
    const Atom *atom = &clause->body.atoms.items[i];
    if (!atom->symbol->is_record) continue;
    if (terms_contain(&symbol->parameters, atom->arguments[0])) return i;
    if (leading < 0) leading = i;
  }
  return leading;
}

static bool record_may_fit(const Atom *found, const Atom *pattern, const Atom *call) {
  if (found->symbol != pattern->symbol || found->is_framed) return false;
  for (int i = 0; i < found->symbol->arity; i++)
    if (term_is_universal(pattern->arguments[i], call->symbol->arity) &&
        !may_be_equal(found->arguments[i], fact_of_atom(pattern->arguments[i], call)))
      return false;
  return true;
}

static bool try_clause(Node *node, int target, int index, bool with_record) {
  Seeker *seeker = node->seeker;
  const Sequent *sequent = &node->goal.sequent;
  const Atom *call = &sequent->right.atoms.items[target];
  const Clause *clause = &call->symbol->clauses.items[index];
  int leading = leading_record(call->symbol, clause);
  if (with_record != (leading >= 0)) return false;
  Inference unroll = {RULE_UNROLL_RIGHT, .right = target, .clause = index};
  if (!with_record) {
    Allowance allowance = node->allowance;
    if (clause->body.atoms.count > 0 && allowance.idle_moves-- == 0) return false;
    bool may_wish = true;
    vec_each (atom, &sequent->left.atoms) may_wish &= atom->is_framed || atom->symbol->is_record;
    Subgoal next = subgoal_copy(seeker, &node->goal);
    return subgoal_step(seeker, &next, unroll) && node_pursue(node, next, allowance, may_wish);
  }
  for (int i = 0; i < sequent->left.atoms.count && !node_is_spent(node); i++) {
    if (!record_may_fit(&sequent->left.atoms.items[i], &clause->body.atoms.items[leading], call))
      continue;
    Subgoal next = subgoal_copy(seeker, &node->goal);
    Inference frame = {RULE_FRAME, .left = i, .right = sequent->right.atoms.count - 1 + leading};
    if (subgoal_step(seeker, &next, unroll) && subgoal_step(seeker, &next, frame) &&
        node_pursue(node, next, node->allowance, true))
      return true;
  }
  return false;
}

static bool try_clauses(Node *node, bool with_record, bool is_rooted) {
  const Formula *right = &node->goal.sequent.right;
  for (int j = 0; j < right->atoms.count; j++) {
    if (has_known_root(&right->atoms.items[j]) != is_rooted) continue;
    for (int i = 0; i < right->atoms.items[j].symbol->clauses.count && !node_is_spent(node); i++)
      if (try_clause(node, j, i, with_record)) return true;
  }
  return false;
}

static bool try_lemmas(Node *node, RuleKind rule) {
  Seeker *seeker = node->seeker;
  Allowance allowance = node->allowance;
  if (rule == RULE_LEMMA && allowance.rewrites-- == 0) return false;
  for (int lemma = seeker->standings.count - 1; lemma > 0 && !node_is_spent(node); lemma--) {
    Standing standing = seeker->standings.items[lemma];
    if (standing.status == LEMMA_ABANDONED || (rule == RULE_LEMMA && standing.status != LEMMA_OPEN))
      continue;
    Inferences uses = {0};
    lemma_find_uses(seeker, &node->goal.sequent, lemma, rule, &uses);
    vec_each (use, &uses) {
      if (node_is_spent(node) || ((standing.assumes & ~allowance.shrunk) &&
                                  !sequent_shrinks_to(&node->goal.sequent, &use->atoms)))
        continue;
      Subgoal next = subgoal_copy(seeker, &node->goal);
      if (!subgoal_step(seeker, &next, *use) || !node_pursue(node, next, allowance, false))
        continue;
      seeker->standings.items[allowance.lemma].assumes |= standing.assumes;
      return true;
    }
  }
  return false;
}

bool subgoal_prove_premises(Seeker *seeker, const Subgoal *goal, Inference inference,
                            Allowance allowance) {
  Inference *branching = subgoal_branch(seeker, goal, inference);
  for (int i = 0; i < branching->premises.count; i++) {
    Subgoal next = subgoal_premise(seeker, goal, branching, i);
    if (!subgoal_refute(seeker, &next, QUICK_SPLITS, NULL) &&
        !subgoal_prove(seeker, next, allowance))
      return false;
  }
  return true;
}

static bool try_splits(Node *node) {
  Allowance allowance = node->allowance;
  if (allowance.splits-- == 0) return false;
  vec_each (wish, &node->wishes) {
    const Sequent *sequent = &node->goal.sequent;
    if (node_is_spent(node) || !term_is_universal(*wish, sequent->variable_count) ||
        sequent_implies(sequent, term_not(*wish)))
      continue;
    if (subgoal_prove_premises(node->seeker, &node->goal, (Inference){RULE_SPLIT, .fact = *wish},
                               allowance))
      return true;
    node->setbacks++;
  }
  return false;
}

bool subgoal_prove(Seeker *seeker, Subgoal goal, Allowance allowance) {
  if (!budget_spend(seeker->budget, 2) || allowance.moves-- == 0) return false;
  do {
    if (subgoal_settle(seeker, &goal)) return true;
  } while (take_forced_step(seeker, &goal));
  Node node = {seeker, goal, allowance, .setbacks = 0};
  Term missing = subgoal_discharge(seeker, &node.goal);
  if (missing == TERM_FALSE)
    return subgoal_refute(seeker, &node.goal, QUICK_SPLITS, NULL) ||
           try_lemmas(&node, RULE_LEMMA) || try_lemmas(&node, RULE_FRAME_BY_LEMMA) ||
           node_try_induction(&node);
  if (missing) {
    if (allowance.splits-- == 0) return false;
    Inference *split = subgoal_branch(seeker, &node.goal, (Inference){RULE_SPLIT, .fact = missing});
    Subgoal otherwise = subgoal_premise(seeker, &node.goal, split, 1);
    subgoal_step(seeker, &otherwise, (Inference){RULE_WITNESS, .fact = TERM_FALSE});
    allowance.splits++;
    return subgoal_prove(seeker, otherwise, allowance) &&
           subgoal_prove(seeker, subgoal_premise(seeker, &node.goal, split, 0), allowance);
  }
  if (node.goal.sequent.right.atoms.count == 0) {
    Subgoal last = subgoal_copy(seeker, &node.goal);
    if (subgoal_choose_integers(seeker, &last) &&
        subgoal_step(seeker, &last, (Inference){.rule = RULE_AXIOM}))
      return true;
  }
  if (try_frames(&node, FRAME_ANCHORED) || try_lemmas(&node, RULE_FRAME_BY_LEMMA) ||
      (node.goal.sequent.right.atoms.count > MOST_GUESSED_ATOMS && node_try_part(&node)) ||
      try_frames(&node, FRAME_FLOATING) || try_clauses(&node, true, true) ||
      try_frames(&node, FRAME_RECORD) || try_clauses(&node, true, false) ||
      try_clauses(&node, false, true) || try_clauses(&node, false, false))
    return true;
  bool has_moved = node.setbacks > 0;
  node.setbacks = 0;
  if (try_lemmas(&node, RULE_LEMMA) || try_splits(&node)) return true;
  node.setbacks = 0;
  return (!has_moved || allowance.full_fuel > 1) && node_try_induction(&node);
}

bool induct_prove(Seeker *seeker, const Subgoal *goal, int fuel) {
  Allowance allowance = {
      fuel, fuel, INT32_MAX, MOST_SPLITS, MOST_REWRITES, MOST_IDLE_MOVES, MOST_MOVES, .lemma = 0};
  return subgoal_prove(seeker, subgoal_copy(seeker, goal), allowance);
}

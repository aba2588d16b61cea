#include "entail/search/induct.h"

#include "arith/arith.h"
#include "entail/search/conjecture.h"
#include "entail/search/observe.h"
#include "entail/search/recall.h"

#include <glib.h>

enum {
  DEEPEST_NESTING = 60,
  MOST_SPLITS = 3,
  MOST_REWRITES = 2,
  MOST_IDLE_MOVES = 6,
  MOST_MOVES = 500, // on one branch, which bounds the stack
  MOST_SETBACKS = 2,
  MOST_GUESSED_ATOMS = 7, // with more on the right, tests are too weak to guide a guess
  MOST_INDUCTION_ATOMS = 3,
  QUICK_SPLITS = 24,
};

// What a branch of the search may still do.
typedef struct {
  int fuel, full_fuel, least_weight;
  int splits, rewrites, idle_moves, moves;
  int lemma, depth; // the innermost lemma under way, and how many there are
  Nesting shrunk;   // those whose heaps are known to be larger than the innermost one's
} Allowance;

// The search at one sequent.
typedef struct {
  Seeker *seeker;
  Subgoal goal;
  Allowance allowance;
  int setbacks; // moves that seemed valid and led nowhere
  Terms wishes; // facts for want of which a move failed
} Node;

static bool prove(Seeker *seeker, Subgoal goal, Allowance allowance);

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

// Goes on from the result of a move, if that seems valid.
static bool pursue(Node *node, Subgoal next, Allowance allowance, bool may_wish) {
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
  if (prove(seeker, next, allowance)) return true;
  node->setbacks++;
  return false;
}

static bool is_spent(const Node *node) {
  return node->setbacks >= MOST_SETBACKS || budget_exhausted(node->seeker->budget);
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
    for (int i = 0; i < sequent->left.atoms.count && !is_spent(node); i++) {
      const Atom *found = &sequent->left.atoms.items[i], *wanted = &sequent->right.atoms.items[j];
      bool fits =
          found->symbol == wanted->symbol && !found->is_framed && frame_kind(wanted) == kind;
      for (int k = 0; fits && k < found->symbol->arity; k++)
        fits = may_be_equal(found->arguments[k], wanted->arguments[k]);
      if (!fits) continue;
      Subgoal next = subgoal_copy(node->seeker, &node->goal);
      subgoal_step(node->seeker, &next, (Inference){RULE_FRAME, .left = i, .right = j});
      if (pursue(node, next, node->allowance, true)) return true;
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
    return subgoal_step(seeker, &next, unroll) && pursue(node, next, allowance, may_wish);
  }
  for (int i = 0; i < sequent->left.atoms.count && !is_spent(node); i++) {
    if (!record_may_fit(&sequent->left.atoms.items[i], &clause->body.atoms.items[leading], call))
      continue;
    Subgoal next = subgoal_copy(seeker, &node->goal);
    Inference frame = {RULE_FRAME, .left = i, .right = sequent->right.atoms.count - 1 + leading};
    if (subgoal_step(seeker, &next, unroll) && subgoal_step(seeker, &next, frame) &&
        pursue(node, next, node->allowance, true))
      return true;
  }
  return false;
}

static bool try_clauses(Node *node, bool with_record, bool is_rooted) {
  const Formula *right = &node->goal.sequent.right;
  for (int j = 0; j < right->atoms.count; j++) {
    if (has_known_root(&right->atoms.items[j]) != is_rooted) continue;
    for (int i = 0; i < right->atoms.items[j].symbol->clauses.count && !is_spent(node); i++)
      if (try_clause(node, j, i, with_record)) return true;
  }
  return false;
}

static bool try_lemmas(Node *node, RuleKind rule) {
  Seeker *seeker = node->seeker;
  Allowance allowance = node->allowance;
  if (rule == RULE_LEMMA && allowance.rewrites-- == 0) return false;
  for (int lemma = seeker->standings.count - 1; lemma > 0 && !is_spent(node); lemma--) {
    Standing standing = seeker->standings.items[lemma];
    if (standing.status == LEMMA_ABANDONED || (rule == RULE_LEMMA && standing.status != LEMMA_OPEN))
      continue;
    Inferences uses = {0};
    lemma_find_uses(seeker, &node->goal.sequent, lemma, rule, &uses);
    vec_each (use, &uses) {
      if (is_spent(node) || ((standing.assumes & ~allowance.shrunk) &&
                             !sequent_shrinks_to(&node->goal.sequent, &use->atoms)))
        continue;
      Subgoal next = subgoal_copy(seeker, &node->goal);
      if (!subgoal_step(seeker, &next, *use) || !pursue(node, next, allowance, false)) continue;
      seeker->standings.items[allowance.lemma].assumes |= standing.assumes;
      return true;
    }
  }
  return false;
}

static bool prove_premises(Seeker *seeker, const Subgoal *goal, Inference inference,
                           Allowance allowance) {
  Inference *branching = subgoal_branch(seeker, goal, inference);
  for (int i = 0; i < branching->premises.count; i++) {
    Subgoal next = subgoal_premise(seeker, goal, branching, i);
    if (!subgoal_refute(seeker, &next, QUICK_SPLITS, NULL) && !prove(seeker, next, allowance))
      return false;
  }
  return true;
}

static bool try_splits(Node *node) {
  Allowance allowance = node->allowance;
  if (allowance.splits-- == 0) return false;
  vec_each (wish, &node->wishes) {
    const Sequent *sequent = &node->goal.sequent;
    if (is_spent(node) || !term_is_universal(*wish, sequent->variable_count) ||
        sequent_implies(sequent, term_not(*wish)))
      continue;
    if (prove_premises(node->seeker, &node->goal, (Inference){RULE_SPLIT, .fact = *wish},
                       allowance))
      return true;
    node->setbacks++;
  }
  return false;
}

// Higher if unrolling the atom is likelier to give a record that the right can take.
static int induction_promise(const Seeker *seeker, const Sequent *sequent, const Atom *atom) {
  const Traits *traits = &seeker->traits[atom->symbol->index];
  int promise = 0;
  vec_each (wanted, &sequent->right.atoms) {
    Arguments roots = wanted->symbol->is_record ? 1 : wanted->symbol->roots;
    Arguments anchors = seeker->traits[wanted->symbol->index].anchors;
    for (int i = 0; i < atom->symbol->arity; i++)
      for (int j = 0; j < wanted->symbol->arity; j++) {
        if (atom->arguments[i] != wanted->arguments[j] || !term_root(atom->arguments[i])) continue;
        bool is_root = roots & argument_bit(j), is_anchor = anchors & argument_bit(j);
        int match = is_root && (atom->symbol->roots & argument_bit(i)) ? 4
                    : is_anchor && (traits->anchors & argument_bit(i)) ? 3
                                                                       : 1 + is_anchor;
        promise = MAX(promise, 2 * match + !traits->is_recursive);
      }
  }
  return promise;
}

static bool unroll_some_atom(Seeker *seeker, const Subgoal *goal, Allowance allowance) {
  const Sequent *sequent = &goal->sequent;
  Ints tried = {0};
  while (tried.count < MIN(MOST_INDUCTION_ATOMS, allowance.full_fuel) &&
         !budget_exhausted(seeker->budget)) {
    int best = -1, best_promise = -1;
    for (int i = 0; i < sequent->left.atoms.count; i++) {
      const Atom *atom = &sequent->left.atoms.items[i];
      if (atom->is_framed || atom->symbol->is_record || ints_contain(&tried, i)) continue;
      int promise = induction_promise(seeker, sequent, atom);
      if (promise > best_promise) best = i, best_promise = promise;
    }
    if (best < 0) break;
    if (prove_premises(seeker, goal, (Inference){RULE_UNROLL_LEFT, .left = best}, allowance))
      return true;
    vec_push(seeker->scratch, &tried, best);
  }
  return false;
}

static uint32_t mix(uint32_t hash, uint32_t word) {
  return (uint32_t)(((uint64_t)(hash ^ word) * 0x9E3779B97F4A7C15U + hash) >> 29) | 1;
}

static uint32_t statement_hash(const Sequent *statement) {
  uint32_t hash = 1;
  for (int on_right = 0; on_right < 2; on_right++) {
    const Formula *side = on_right ? &statement->right : &statement->left;
    vec_each (atom, &side->atoms) {
      hash = mix(hash, (uint32_t)(2 * atom->symbol->index + on_right) << 1);
      for (int i = 0; i < atom->symbol->arity; i++) hash = mix(hash, atom->arguments[i] << 1);
    }
    vec_each (fact, &side->facts) hash = mix(hash, *fact << 1);
  }
  vec_each (term, &statement->absent) hash = mix(hash, *term << 1);
  return hash;
}

// Lemmas that assumed this one now stand or fall with it.
static void close_lemma(Seeker *seeker, int lemma, Nesting own, bool is_proved) {
  Nesting inherited = seeker->standings.items[lemma].assumes & ~own;
  seeker->standings.items[lemma].status = LEMMA_PROVED;
  for (int i = lemma; i < seeker->standings.count; i++) {
    Standing *standing = &seeker->standings.items[i];
    if (!(standing->assumes & own)) continue;
    standing->assumes = (standing->assumes & ~own) | inherited;
    if (!is_proved) standing->status = LEMMA_ABANDONED;
  }
}

static bool prove_conjecture(Seeker *seeker, Conjecture *conjecture, Allowance allowance) {
  uint32_t hash = statement_hash(&conjecture->statement);
  Term effort = (Term)(allowance.full_fuel * 16 + allowance.fuel + 1);
  conjecture->use.lemma = (int)term_map_get(&seeker->theorems, hash);
  if (conjecture->use.lemma) return true;
  if (term_map_get(&seeker->failures, hash) >= effort) return false;
  Arena *outer = seeker->scratch;
  seeker->scratch = arena_new();
  Subgoal start;
  int parent = allowance.lemma;
  Nesting own = (Nesting)1 << allowance.depth++;
  allowance.lemma = conjecture->use.lemma =
      seeker_add_lemma(seeker, &conjecture->statement, &start);
  seeker->standings.items[allowance.lemma].assumes = own;
  bool is_proved = unroll_some_atom(seeker, &start, allowance);
  close_lemma(seeker, allowance.lemma, own, is_proved);
  if (is_proved)
    seeker->standings.items[parent].assumes |= seeker->standings.items[allowance.lemma].assumes;
  else term_map_set(seeker->arena, &seeker->failures, hash, effort);
  if (is_proved && !seeker->standings.items[allowance.lemma].assumes)
    term_map_set(seeker->arena, &seeker->theorems, hash, (Term)allowance.lemma);
  arena_free(seeker->scratch);
  seeker->scratch = outer;
  return is_proved;
}

// Pays for unrolling one of the atoms.
static bool pay_for_induction(const Sequent *sequent, const Ints *atoms, int targets,
                              Allowance *allowance) {
  int calls = 0;
  vec_each (index, atoms) calls += !sequent->left.atoms.items[*index].symbol->is_record;
  if (calls == 0 || allowance->depth == DEEPEST_NESTING) return false;
  if (2 * calls + targets < allowance->least_weight) {
    allowance->least_weight = 2 * calls + targets;
    allowance->fuel = allowance->full_fuel;
  }
  allowance->splits = MOST_SPLITS;
  allowance->rewrites = MOST_REWRITES;
  allowance->idle_moves = MOST_IDLE_MOVES;
  return allowance->fuel-- > 0;
}

// Takes a part of the subgoal by a new lemma, and proves the rest.
static bool try_conjectures(Node *node, Ints atoms, Ints targets) {
  const Subgoal *goal = &node->goal;
  Seeker *seeker = node->seeker;
  Allowance inner = node->allowance;
  if (!pay_for_induction(&goal->sequent, &atoms, targets.count, &inner)) return false;
  if (sequent_shrinks_to(&goal->sequent, &atoms)) inner.shrunk = ((Nesting)1 << inner.depth) - 1;
  int attempts = 0;
  for (Generalisation how = 0; how < GENERALISATIONS && attempts < inner.full_fuel; how++) {
    Subgoal next = subgoal_copy(seeker, goal);
    Conjecture conjecture;
    if (budget_exhausted(seeker->budget) ||
        !conjecture_make(seeker, &next, atoms, targets, how, &conjecture))
      continue;
    attempts++;
    if (prove_conjecture(seeker, &conjecture, inner) &&
        subgoal_step(seeker, &next, conjecture.use) && pursue(node, next, node->allowance, false))
      return true;
  }
  return attempts == 0 && targets.count == goal->sequent.right.atoms.count &&
         (inner.shrunk = node->allowance.shrunk, unroll_some_atom(seeker, goal, inner));
}

static bool is_wanted(const Formula *right, const Symbol *symbol) {
  vec_each (wanted, &right->atoms) {
    if (wanted->symbol == symbol) return true;
    vec_each (clause, &wanted->symbol->clauses)
      vec_each (atom, &clause->body.atoms)
        if (atom->symbol == symbol) return true;
  }
  return false;
}

// Rewrites an atom whose predicate the right has no use for to one that it has.
static bool try_conversions(Node *node, const Ints *atoms) {
  Seeker *seeker = node->seeker;
  const Sequent *sequent = &node->goal.sequent;
  vec_each (index, atoms) {
    const Symbol *symbol = sequent->left.atoms.items[*index].symbol;
    if (symbol->is_record || is_wanted(&sequent->right, symbol)) continue;
    vec_each (wanted, &sequent->right.atoms) {
      Conjecture conjecture;
      Allowance inner = node->allowance;
      if (wanted->symbol->is_record || is_spent(node) ||
          !conjecture_conversion(seeker, sequent, *index, wanted->symbol, &conjecture) ||
          !pay_for_induction(sequent, &conjecture.use.atoms, 1, &inner))
        continue;
      if (sequent_shrinks_to(sequent, &conjecture.use.atoms))
        inner.shrunk = ((Nesting)1 << inner.depth) - 1;
      Subgoal next = subgoal_copy(seeker, &node->goal);
      if (prove_conjecture(seeker, &conjecture, inner) &&
          subgoal_step(seeker, &next, conjecture.use) && pursue(node, next, node->allowance, false))
        return true;
    }
    break;
  }
  return false;
}

static bool try_part(Node *node) {
  const Sequent *sequent = &node->goal.sequent;
  Ints atoms = {0}, targets = {0};
  return (sequent->right.atoms.count > 1 || sequent->is_open) &&
         sequent_find_part(node->seeker, sequent, &atoms, &targets) &&
         try_conjectures(node, atoms, targets);
}

static bool try_induction(Node *node) {
  Seeker *seeker = node->seeker;
  const Sequent *sequent = &node->goal.sequent;
  Ints live = formula_live_atoms(seeker->scratch, &sequent->left);
  int calls = 0;
  vec_each (index, &live) calls += !sequent->left.atoms.items[*index].symbol->is_record;
  if (calls == 0 || budget_exhausted(seeker->budget)) return false;
  return try_part(node) ||
         (calls > 1 && node->allowance.full_fuel > 1 && try_conversions(node, &live)) ||
         try_conjectures(node, live, formula_live_atoms(seeker->scratch, &sequent->right));
}

static bool prove(Seeker *seeker, Subgoal goal, Allowance allowance) {
  if (!budget_spend(seeker->budget, 2) || allowance.moves-- == 0) return false;
  do {
    if (subgoal_settle(seeker, &goal)) return true;
  } while (take_forced_step(seeker, &goal));
  Node node = {seeker, goal, allowance, .setbacks = 0};
  Term missing = subgoal_discharge(seeker, &node.goal);
  if (missing == TERM_FALSE)
    return subgoal_refute(seeker, &node.goal, QUICK_SPLITS, NULL) ||
           try_lemmas(&node, RULE_LEMMA) || try_lemmas(&node, RULE_FRAME_BY_LEMMA) ||
           try_induction(&node);
  if (missing) {
    if (allowance.splits-- == 0) return false;
    Inference *split = subgoal_branch(seeker, &node.goal, (Inference){RULE_SPLIT, .fact = missing});
    Subgoal otherwise = subgoal_premise(seeker, &node.goal, split, 1);
    subgoal_step(seeker, &otherwise, (Inference){RULE_WITNESS, .fact = TERM_FALSE});
    allowance.splits++;
    return prove(seeker, otherwise, allowance) &&
           prove(seeker, subgoal_premise(seeker, &node.goal, split, 0), allowance);
  }
  if (node.goal.sequent.right.atoms.count == 0) {
    Subgoal last = subgoal_copy(seeker, &node.goal);
    if (subgoal_choose_integers(seeker, &last) &&
        subgoal_step(seeker, &last, (Inference){.rule = RULE_AXIOM}))
      return true;
  }
  if (try_frames(&node, FRAME_ANCHORED) || try_lemmas(&node, RULE_FRAME_BY_LEMMA) ||
      (node.goal.sequent.right.atoms.count > MOST_GUESSED_ATOMS && try_part(&node)) ||
      try_frames(&node, FRAME_FLOATING) || try_clauses(&node, true, true) ||
      try_frames(&node, FRAME_RECORD) || try_clauses(&node, true, false) ||
      try_clauses(&node, false, true) || try_clauses(&node, false, false))
    return true;
  bool has_moved = node.setbacks > 0;
  node.setbacks = 0;
  if (try_lemmas(&node, RULE_LEMMA) || try_splits(&node)) return true;
  node.setbacks = 0;
  return (!has_moved || allowance.full_fuel > 1) && try_induction(&node);
}

bool induct_prove(Seeker *seeker, const Subgoal *goal, int fuel) {
  Allowance allowance = {
      fuel, fuel, INT32_MAX, MOST_SPLITS, MOST_REWRITES, MOST_IDLE_MOVES, MOST_MOVES, .lemma = 0};
  return prove(seeker, subgoal_copy(seeker, goal), allowance);
}

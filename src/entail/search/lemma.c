#include "entail/search/node.h"

#include "entail/search/conjecture.h"
#include "entail/search/observe.h"

enum { DEEPEST_NESTING = 60, MOST_INDUCTION_ATOMS = 3 };

static bool unroll_far_end(Seeker *seeker, const Subgoal *goal, int atom, Allowance allowance);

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
    if (subgoal_prove_premises(seeker, goal, (Inference){RULE_UNROLL_LEFT, .left = best},
                               allowance))
      return true;
    if (allowance.full_fuel > 1 && unroll_far_end(seeker, goal, best, allowance)) return true;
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

// An argument at which the right wants a record, and the atom has one deep inside; or -1.
static int find_far_end(const Traits *traits, const Sequent *sequent, const Atom *atom) {
  Arguments heads = traits[atom->symbol->index].heads;
  for (Arguments rest = atom->symbol->always.allocated & ~heads; rest; rest &= rest - 1)
    vec_each (wanted, &sequent->right.atoms)
      for (Arguments roots = traits[wanted->symbol->index].heads; roots; roots &= roots - 1)
        if (wanted->arguments[__builtin_ctzll(roots)] == atom->arguments[__builtin_ctzll(rest)])
          return __builtin_ctzll(rest);
  return -1;
}

// Induction from the other end of a structure, by a lemma that takes a record off there.
static bool unroll_far_end(Seeker *seeker, const Subgoal *goal, int atom, Allowance allowance) {
  const Atom *unrolled = &goal->sequent.left.atoms.items[atom];
  int argument = find_far_end(seeker->traits, &goal->sequent, unrolled);
  if (argument < 0 || allowance.depth >= DEEPEST_NESTING || allowance.fuel == 0) return false;
  Inference *cases = subgoal_branch(seeker, goal, (Inference){RULE_CASES, .left = atom});
  for (int i = 0; i < cases->premises.count; i++) {
    if (!subgoal_needs(goal, cases, i)) continue;
    Subgoal next = subgoal_premise(seeker, goal, cases, i);
    Conjecture conjecture;
    Allowance inner = allowance;
    inner.fuel--;
    bool is_proved;
    if (conjecture_far_end(seeker, &next.sequent, atom, &unrolled->symbol->cases.items[i], argument,
                           &conjecture))
      is_proved = prove_conjecture(seeker, &conjecture, inner) &&
                  subgoal_step(seeker, &next, conjecture.use) &&
                  subgoal_prove(seeker, next, allowance);
    else
      is_proved = subgoal_prove_premises(seeker, &next, (Inference){RULE_UNROLL_LEFT, .left = atom},
                                         allowance);
    if (!is_proved) return false;
  }
  return true;
}

// Pays for unrolling one of the atoms.
static bool pay_for_induction(const Sequent *sequent, const Ints *atoms, int targets,
                              Allowance *allowance) {
  int calls = 0;
  vec_each (index, atoms) calls += !sequent->left.atoms.items[*index].symbol->is_record;
  if (calls == 0 || allowance->depth >= DEEPEST_NESTING) return false;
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
        subgoal_step(seeker, &next, conjecture.use) &&
        node_pursue(node, next, node->allowance, false))
      return true;
  }
  // What no conjecture captures is unrolled in place.
  inner.shrunk = node->allowance.shrunk;
  return attempts == 0 && targets.count == goal->sequent.right.atoms.count &&
         unroll_some_atom(seeker, goal, inner);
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
      if (wanted->symbol->is_record || node_is_spent(node) ||
          !conjecture_conversion(seeker, sequent, *index, wanted->symbol, &conjecture) ||
          !pay_for_induction(sequent, &conjecture.use.atoms, 1, &inner))
        continue;
      if (sequent_shrinks_to(sequent, &conjecture.use.atoms))
        inner.shrunk = ((Nesting)1 << inner.depth) - 1;
      Subgoal next = subgoal_copy(seeker, &node->goal);
      if (prove_conjecture(seeker, &conjecture, inner) &&
          subgoal_step(seeker, &next, conjecture.use) &&
          node_pursue(node, next, node->allowance, false))
        return true;
    }
    break;
  }
  return false;
}

bool node_try_part(Node *node) {
  const Sequent *sequent = &node->goal.sequent;
  Ints atoms = {0}, targets = {0};
  return (sequent->right.atoms.count > 1 || sequent->is_open) &&
         sequent_find_part(node->seeker, sequent, &atoms, &targets) &&
         try_conjectures(node, atoms, targets);
}

bool node_try_induction(Node *node) {
  Seeker *seeker = node->seeker;
  const Sequent *sequent = &node->goal.sequent;
  Ints live = formula_live_atoms(seeker->scratch, &sequent->left);
  int calls = 0;
  vec_each (index, &live) calls += !sequent->left.atoms.items[*index].symbol->is_record;
  if (calls == 0 || budget_exhausted(seeker->budget)) return false;
  return node_try_part(node) ||
         (calls > 1 && node->allowance.full_fuel > 1 && try_conversions(node, &live)) ||
         try_conjectures(node, live, formula_live_atoms(seeker->scratch, &sequent->right));
}

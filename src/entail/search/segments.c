#include "entail/search/segments.h"

#include "entail/search/excerpt.h"
#include "entail/search/segment_shape.h"

// The lemmas that join a path from its far end: a record alone, a record or a segment in front of
// a segment. Each asks that the far end is outside.
typedef enum { JOIN_LAST, JOIN_RECORD, JOIN_SEGMENT, JOIN_KINDS } JoinKind;

typedef struct {
  Seeker *seeker;
  const SegmentShape *shapes; // by symbol
  int (*joins)[JOIN_KINDS];   // by symbol: a lemma, or 0
  bool wants_countermodel;
} Decider;

// What matching one atom came to.
typedef struct {
  enum { MATCH_DONE, MATCH_BRANCH, MATCH_FAILED } kind;
  Inference branching;
  int host; // of a failure: a segment on the left that could hold `intruder`, if that is a term
  Term intruder;
} Match;

static Truth decide(Decider *decider, Subgoal *goal);

static Term atom_root(const Decider *decider, const Atom *atom) {
  return atom->arguments[decider->shapes[atom->symbol->index].root];
}

static Term atom_end(const Decider *decider, const Atom *atom) {
  int end = decider->shapes[atom->symbol->index].end;
  return end < 0 ? TERM_ZERO : atom->arguments[end];
}

static Match by_cases(int atom) {
  return (Match){MATCH_BRANCH, .branching = {RULE_CASES, .left = atom}};
}

// The atom at a root, or -1. If several may be there, `match` says how to tell which.
static int find_atom(const Decider *decider, const Sequent *sequent, Term root, Match *match) {
  int found = -1;
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    if (atom->is_framed || atom_root(decider, atom) != root) continue;
    if (found >= 0) {
      *match = by_cases(i);
      return -1;
    }
    found = i;
  }
  if (found < 0) *match = (Match){.kind = MATCH_FAILED};
  return found;
}

// Applies a join to the atom `first` and, but for JOIN_LAST, the last atom on the left.
static void use_join(Decider *decider, Subgoal *goal, int lemma, int first) {
  Seeker *seeker = decider->seeker;
  const Sequent *statement = &seeker->argument.lemmas.items[lemma].statement;
  int atoms[] = {first, goal->sequent.left.atoms.count - 1}, count = statement->variable_count;
  Inference use = {RULE_LEMMA, .lemma = lemma, .atoms = {atoms, statement->left.atoms.count, 2},
                   .values = {arena_array(seeker->scratch, Term, count), count, count}};
  for (int i = 0; i < use.atoms.count; i++)
    for (int j = 0; j < statement->left.atoms.items[i].symbol->arity; j++)
      use.values.items[variable_number(statement->left.atoms.items[i].arguments[j])] =
          goal->sequent.left.atoms.items[atoms[i]].arguments[j];
  subgoal_step(seeker, goal, use);
}

static int join_lemma(Decider *decider, const Symbol *symbol, JoinKind kind) {
  int *lemma = &decider->joins[symbol->index][kind];
  if (*lemma) return *lemma;
  Seeker *seeker = decider->seeker;
  const SegmentShape *shape = &decider->shapes[symbol->index];
  Sequent statement = segment_join_statement(seeker->argument.theory, symbol, shape,
                                             kind != JOIN_SEGMENT, kind != JOIN_LAST);
  Subgoal goal;
  *lemma = seeker_add_lemma(seeker, &statement, &goal);
  seeker->standings.items[*lemma].status = LEMMA_PROVED;
  seeker->argument.lemmas.items[*lemma].name = kind == JOIN_SEGMENT ? "append-list" : "roll-list";
  if (kind != JOIN_SEGMENT) {
    decide(decider, &goal);
    return *lemma;
  }
  Inference *unroll = subgoal_branch(seeker, &goal, (Inference){RULE_UNROLL_LEFT, .left = 0});
  for (int i = 0; i < unroll->premises.count; i++) {
    Subgoal next = subgoal_premise(seeker, &goal, unroll, i);
    if (i != shape->empty_clause) {
      // The rest of the first segment is the newest atom, and the second segment the oldest.
      int atoms[] = {next.sequent.left.atoms.count - 1, 0};
      const Atom *rest = &next.sequent.left.atoms.items[atoms[0]];
      Term values[] = {atom_root(decider, rest), atom_end(decider, rest),
                       statement.absent.items[0]};
      subgoal_step(seeker, &next,
                   (Inference){RULE_LEMMA, .lemma = *lemma, .atoms = {atoms, 2, 2},
                               .values = {values, 3, 3}});
    }
    decide(decider, &next);
  }
  return *lemma;
}

// Takes a path of atoms, which the end of the segment on the right is outside of, as that segment.
static Match take_path(Decider *decider, Subgoal *goal, Ints path, int target) {
  Seeker *seeker = decider->seeker;
  const Symbol *symbol = goal->sequent.right.atoms.items[target].symbol;
  Conjecture whole =
      conjecture_of_atoms(seeker, &goal->sequent, path, (Ints){&target, 1, 1}, &(TermMap){0});
  vec_push(seeker->scratch, &whole.statement.absent,
           atom_end(decider, whole.statement.right.atoms.items));
  Subgoal inner;
  whole.use.lemma = seeker_add_lemma(seeker, &whole.statement, &inner);
  seeker->standings.items[whole.use.lemma].status = LEMMA_PROVED;
  for (int i = path.count - 1; i >= 0; i--) {
    bool is_last = i == path.count - 1;
    if (whole.statement.left.atoms.items[i].symbol->is_record)
      use_join(decider, &inner, join_lemma(decider, symbol, is_last ? JOIN_LAST : JOIN_RECORD), i);
    else if (!is_last) use_join(decider, &inner, join_lemma(decider, symbol, JOIN_SEGMENT), i);
  }
  bool is_taken = decide(decider, &inner) == TRUTH_TRUE && subgoal_step(seeker, goal, whole.use);
  return (Match){.kind = is_taken ? MATCH_DONE : MATCH_FAILED};
}

// Nothing keeps `end` out of the path's segments, unless something that is undecided does.
static Match intrude(const Decider *decider, const Sequent *sequent, const Ints *path, Term end) {
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    if (!atom->is_decided && atom_root(decider, atom) == end) return by_cases(i);
  }
  if (!sequent->left.atoms.items[path->items[0]].is_decided) return by_cases(path->items[0]);
  return (Match){MATCH_FAILED, .host = path->items[0], .intruder = end};
}

static Match match_path(Decider *decider, Subgoal *goal, int target) {
  const Sequent *sequent = &goal->sequent;
  const Atom *wanted = &sequent->right.atoms.items[target];
  const SegmentShape *shape = &decider->shapes[wanted->symbol->index];
  Term end = atom_end(decider, wanted);
  Ints path = {0};
  bool inside[sequent->left.atoms.count];
  memset(inside, 0, sizeof inside);
  Match match = {.kind = MATCH_FAILED};
  if (shape->link < 0) return match;
  for (Term at = atom_root(decider, wanted); at != end;) {
    int found = find_atom(decider, sequent, at, &match);
    if (found < 0 || inside[found]) return match;
    const Atom *atom = &sequent->left.atoms.items[found];
    if (atom->symbol != wanted->symbol && atom->symbol != shape->record) return match;
    inside[found] = true;
    vec_push(decider->seeker->scratch, &path, found);
    at = atom->symbol->is_record ? atom->arguments[shape->link] : atom_end(decider, atom);
  }
  if (!sequent_is_outside(sequent, end, inside)) return intrude(decider, sequent, &path, end);
  return take_path(decider, goal, path, target);
}

static Match match_atom(Decider *decider, Subgoal *goal, int target) {
  Seeker *seeker = decider->seeker;
  const Sequent *sequent = &goal->sequent;
  const Atom *wanted = &sequent->right.atoms.items[target];
  const SegmentShape *shape = &decider->shapes[wanted->symbol->index];
  Term root = atom_root(decider, wanted), end = atom_end(decider, wanted);
  Match match = {.kind = MATCH_DONE};
  Inference step = {RULE_UNROLL_RIGHT, .right = target, .clause = shape->empty_clause};
  if (wanted->symbol->is_record || root != end) {
    int index = find_atom(decider, sequent, root, &match);
    if (index < 0) return match;
    const Atom *found = &sequent->left.atoms.items[index];
    if (found->symbol == wanted->symbol && atom_end(decider, found) == end)
      step = (Inference){RULE_FRAME, .left = index, .right = target};
    else if (found->symbol->is_record && found->symbol != shape->record)
      return (Match){.kind = MATCH_FAILED};
    else if (wanted->symbol->is_record)
      return (Match){MATCH_BRANCH, .branching = {RULE_UNROLL_LEFT, .left = index}};
    else if (!found->symbol->is_record) return match_path(decider, goal, target);
    else if (sequent_implies(sequent, term_ne(root, end))) step.clause = !shape->empty_clause;
    else return (Match){MATCH_BRANCH, .branching = {RULE_SPLIT, .fact = term_eq(root, end)}};
  }
  subgoal_step(seeker, goal, step);
  return match;
}

static Match match_all(Decider *decider, Subgoal *goal) {
  const Formula *right = &goal->sequent.right;
  for (;;) {
    for (int i = right->facts.count - 1; i >= 0; i--) {
      Term fact = right->facts.items[i];
      if (subgoal_step(decider->seeker, goal, (Inference){RULE_HYPOTHESIS, .right = i}) ||
          term_has_existential(fact))
        continue;
      if (term_kind(fact) != TERM_DISEQUATION) return (Match){.kind = MATCH_FAILED};
      return (Match){MATCH_BRANCH, .branching = {RULE_SPLIT, .fact = term_not(fact)}};
    }
    int target = right->atoms.count - 1;
    while (target >= 0 && (term_has_existential(atom_root(decider, &right->atoms.items[target])) ||
                           term_has_existential(atom_end(decider, &right->atoms.items[target]))))
      target--;
    if (target < 0) {
      bool is_done = subgoal_step(decider->seeker, goal, (Inference){.rule = RULE_AXIOM});
      return (Match){.kind = is_done ? MATCH_DONE : MATCH_FAILED};
    }
    Match match = match_atom(decider, goal, target);
    if (match.kind != MATCH_DONE) return match;
  }
}

// In the most general model, variables differ and every segment has two records.
static bool refutes(Decider *decider, const Sequent *sequent) {
  Sequent whole = sequent_copy(decider->seeker->scratch, sequent);
  vec_each (atom, &whole.left.atoms) atom->is_framed = false;
  Style general = {2, 2, .steps = 100 + 20 * (int64_t)whole.left.atoms.count};
  return seeker_refutes(decider->seeker, &whole, general);
}

static Truth find_countermodel(Decider *decider, const Subgoal *goal, const Match *match) {
  if (!decider->wants_countermodel) return TRUTH_UNKNOWN;
  if (refutes(decider, &goal->sequent)) return TRUTH_FALSE;
  if (!match->intruder) return TRUTH_UNKNOWN;
  Seeker *seeker = decider->seeker;
  const Symbol *symbol = goal->sequent.left.atoms.items[match->host].symbol;
  Inference *unroll =
      subgoal_branch(seeker, goal, (Inference){RULE_UNROLL_LEFT, .left = match->host});
  Subgoal next =
      subgoal_premise(seeker, goal, unroll, !decider->shapes[symbol->index].empty_clause);
  Term second = atom_root(decider, vec_last(&next.sequent.left.atoms));
  vec_push(seeker->scratch, &next.sequent.left.facts, term_eq(second, match->intruder));
  return refutes(decider, &next.sequent) ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

static Truth decide(Decider *decider, Subgoal *goal) {
  Seeker *seeker = decider->seeker;
  for (;;) {
    if (budget_exhausted(seeker->budget)) return TRUTH_UNKNOWN;
    if (subgoal_settle(seeker, goal)) return TRUTH_TRUE;
    Match match = match_all(decider, goal);
    if (match.kind == MATCH_DONE) return TRUTH_TRUE;
    if (match.kind == MATCH_FAILED) {
      int conflict = sequent_find_conflict(&goal->sequent);
      if (conflict < 0) return find_countermodel(decider, goal, &match);
      match = by_cases(conflict);
    }
    // Every branching here has two premises.
    Inference *branching = subgoal_branch(seeker, goal, match.branching);
    Arena *outer = seeker->scratch;
    seeker->scratch = arena_new();
    Subgoal first = subgoal_premise(seeker, goal, branching, 0);
    Truth truth = decide(decider, &first);
    arena_free(seeker->scratch);
    seeker->scratch = outer;
    if (truth != TRUTH_TRUE) return truth;
    subgoal_descend(seeker, goal, branching, 1);
  }
}

static int variable_of(Term term, int otherwise) {
  return term_is_constant(term) ? otherwise
                                : variable_number(term_node(term)->monomials[0].variable);
}

// Proves apart the parts that share no variable, so that their case analyses do not multiply.
static void take_independent_parts(Decider *decider, Subgoal *goal) {
  Seeker *seeker = decider->seeker;
  const Sequent *sequent = &goal->sequent;
  int none = sequent->variable_count, undecided_parts = 0;
  int *parents = arena_array(seeker->scratch, int, none + 1);
  bool *is_undecided = arena_array(seeker->scratch, bool, none + 1);
  for (int on_right = 0; on_right < 2; on_right++)
    vec_each (atom, on_right ? &sequent->right.atoms : &sequent->left.atoms)
      for (int i = 0, root = variable_of(atom_root(decider, atom), none); i < atom->symbol->arity;
           i++)
        partition_merge(parents, root, variable_of(atom->arguments[i], root));
  vec_each (atom, &sequent->left.atoms) {
    int part = partition_find(parents, variable_of(atom_root(decider, atom), none));
    undecided_parts += !atom->is_decided && !is_undecided[part];
    is_undecided[part] |= !atom->is_decided;
  }
  for (int part = 0; part < none && undecided_parts > 1; part++) {
    if (!is_undecided[part]) continue;
    Ints sides[2] = {0};
    for (int on_right = 0; on_right < 2; on_right++) {
      const Formula *side = on_right ? &sequent->right : &sequent->left;
      for (int i = 0; i < side->atoms.count; i++) {
        int root = variable_of(atom_root(decider, &side->atoms.items[i]), none);
        if (root < none && partition_find(parents, root) == part)
          vec_push(seeker->scratch, &sides[on_right], i);
      }
    }
    TermMap names = {0};
    Conjecture conjecture = conjecture_of_atoms(seeker, sequent, sides[0], sides[1], &names);
    conjecture_add_facts(seeker, &conjecture, sequent, &names);
    Subgoal inner;
    conjecture.use.lemma = seeker_add_lemma(seeker, &conjecture.statement, &inner);
    Decider apart = *decider;
    apart.wants_countermodel = false;
    bool is_proved = decide(&apart, &inner) == TRUTH_TRUE;
    seeker->standings.items[conjecture.use.lemma].status =
        is_proved ? LEMMA_PROVED : LEMMA_ABANDONED;
    if (is_proved) subgoal_step(seeker, goal, conjecture.use);
  }
}

bool theory_has_only_segments(const Theory *theory) {
  SegmentShape shape;
  vec_each (symbol, &theory->symbols)
    if (!segment_recognise(*symbol, &shape)) return false;
  return true;
}

Truth segments_decide(Seeker *seeker, const Subgoal *goal) {
  const Theory *theory = seeker->argument.theory;
  SegmentShape *shapes = arena_array(seeker->scratch, SegmentShape, theory->symbols.count);
  vec_each (symbol, &theory->symbols) segment_recognise(*symbol, &shapes[(*symbol)->index]);
  Decider decider = {seeker, shapes,
                     arena_alloc(seeker->scratch, sizeof *decider.joins * theory->symbols.count),
                     true};
  Subgoal copy = subgoal_copy(seeker, goal);
  if (subgoal_settle(seeker, &copy)) return TRUTH_TRUE;
  if (!copy.sequent.is_open) take_independent_parts(&decider, &copy);
  return decide(&decider, &copy);
}

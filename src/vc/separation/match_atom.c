// How each kind of atom is found in a state.
#include "logic/collections.h"
#include "vc/separation/array.h"
#include "vc/separation/establish.h"
#include "vc/separation/family.h"
#include "vc/separation/match_parts.h"

enum { MOST_FOLDS = 48 };

static void unify(Match *match, const SepAtom *atom, int index, FoTerm *actual) {
  match_unify(match, sep_term(atom, index), actual, (SepClaim){.origin = atom->origin});
}

static void claim(Match *match, const SepAtom *atom, FoTerm *formula) {
  sep_claims_add(match->prover->logic, &match->claims, (SepClaim){formula, .origin = atom->origin});
}

static bool continue_with(Match match, const SepAtom *taken) {
  sep_atoms_add(match.prover->logic, &match.taken, taken);
  return match_continue(match);
}

static bool miss(const Match *match, const SepAtom *atom) {
  if (sep_atom_root(atom) && match_is_closed(match, sep_atom_root(atom)))
    match_advise_opening(match, sep_atom_root(atom));
  return match_fail(match, SEP_MISSING, atom->origin);
}

// A lemma may ask that a cell be owned, wherever it has gone in this match.
static bool match_kept(Match match, const SepAtom *atom) {
  if (match.prover->is_supposing) return false;
  SepState all = match.state;
  vec_each (chunk, &match.taken) sep_atoms_add(match.prover->logic, &all.chunks, *chunk);
  FoTerm *size = sep_atom_size(match.prover->logic, atom);
  if (sep_locate(match.prover, &all, sep_atom_root(atom), size)) return match_continue(match);
  match.state = all;
  return miss(&match, atom);
}

static bool match_cell(Match match, const SepAtom *atom) {
  FoTerm *value = sep_take_cell(match.prover, &match.state, sep_atom_root(atom), atom->type);
  if (!value) return miss(&match, atom);
  unify(&match, atom, SEP_VALUE, value);
  return continue_with(match, sep_atom_with(match.prover->logic, atom, SEP_VALUE, value));
}

static bool match_bytes(Match match, const SepAtom *atom) {
  SepAtoms pieces;
  FoTerm *size = sep_term(atom, SEP_SIZE);
  if (!match_is_closed(&match, size) ||
      !sep_take_bytes(match.prover, &match.state, sep_atom_root(atom), size, &pieces))
    return miss(&match, atom);
  vec_each (piece, &pieces) sep_atoms_add(match.prover->logic, &match.taken, *piece);
  return match_continue(match);
}

static bool match_block(Match match, const SepAtom *atom) {
  const SepAtom *block = sep_take_block(match.prover, &match.state, sep_atom_root(atom));
  if (!block) return miss(&match, atom);
  unify(&match, atom, SEP_SIZE, sep_term(block, SEP_SIZE));
  return continue_with(match, block);
}

static void match_initialised(Match *match, const SepAtom *atom, const SepAtom *array, int index) {
  FoLogic *logic = match->prover->logic;
  if (!match_is_closed(match, sep_term(atom, index))) {
    unify(match, atom, index, sep_term(array, index));
  } else if (!sep_is_same(sep_term(atom, index), sep_term(array, index))) {
    FoTerm *any = fo_variable(logic, "i", logic->integer);
    FoTerm *is_needed = sep_and(logic, sep_is_index(logic, any, sep_term(array, SEP_LENGTH)),
                                fo_select(logic, sep_term(atom, index), any));
    claim(match, atom,
          fo_bind(logic, FO_FORALL, fo_terms(logic, any),
                  fo_binary(logic, FO_IMPLIES, is_needed,
                            fo_select(logic, sep_term(array, index), any))));
  }
}

static bool match_array(Match match, const SepAtom *atom) {
  FoTerm *length = sep_term(atom, SEP_LENGTH);
  const SepAtom *array =
      sep_take_array(match.prover, &match.state, sep_atom_root(atom), atom->shape,
                     match_is_closed(&match, length) ? length : NULL);
  if (!array) return miss(&match, atom);
  unify(&match, atom, SEP_LENGTH, sep_term(array, SEP_LENGTH));
  for (int i = 0; i < atom->shape->members.count; i++) {
    unify(&match, atom, sep_contents(i), sep_term(array, sep_contents(i)));
    match_initialised(&match, atom, array, sep_initialised(i));
  }
  return continue_with(match, array);
}

static bool match_family(Match match, const SepAtom *atom) {
  FoLogic *logic = match.prover->logic;
  FoTerm *wanted = match_is_closed(&match, sep_term(atom, 0)) ? sep_term(atom, 0) : NULL;
  const SepAtom *family = sep_family_take(match.prover, &match.state, atom->shape, wanted);
  FoTerm *owned = sep_term(family, 0);
  for (int i = wanted != NULL; i < atom->terms.count; i++)
    unify(&match, atom, i, sep_term(family, i));
  if (!wanted || sep_is_same(wanted, owned)) return continue_with(match, family);
  claim(&match, atom, fo_map_relate(logic, FO_IMPLIES, wanted, owned));
  const SepAtom *rest = sep_atom_with(logic, family, 0, fo_set_difference(logic, owned, wanted));
  if (!sep_is_empty(match.prover, &match.state, rest))
    sep_atoms_add(logic, &match.state.chunks, rest);
  return continue_with(match, sep_atom_with(logic, family, 0, wanted));
}

static bool is_like(const SepAtom *a, const SepAtom *b) {
  return a->kind == b->kind && a->predicate == b->predicate && a->hole == b->hole &&
         (a->kind == SEP_BYTES || scalar_equal(a->type, b->type));
}

static bool match_chunk(Match match, const SepAtom *atom, const SepAtom *chunk) {
  sep_atoms_remove(match.prover->logic, &match.state.chunks, chunk);
  for (int i = 0; i < atom->terms.count; i++) {
    bool is_guard = i < sep_arity(atom->predicate) && atom->predicate->is_pointer.items[i];
    match_unify(&match, sep_term(atom, i), sep_term(chunk, i),
                (SepClaim){.origin = atom->origin, .is_guard = is_guard});
  }
  return continue_with(match, chunk);
}

// Tries those at the very address; or if there is none, those that the solver puts there.
static bool match_as_it_is(Match match, const SepAtom *atom) {
  SepProver *prover = match.prover;
  FoTerm *root = sep_atom_root(atom);
  bool is_placed = root && match_is_closed(&match, root), is_found = false;
  for (int asks = 0; asks < 2 && !is_found; asks++)
    vec_each (chunk, &match.state.chunks) {
      if (!is_like(atom, *chunk)) continue;
      if (is_placed && !(asks ? sep_knows(prover, &match.state,
                                          sep_equal(prover->logic, root, sep_atom_root(*chunk)))
                              : sep_coincide(prover, &match.state, root, sep_atom_root(*chunk))))
        continue;
      is_found = true;
      if (match_chunk(match, atom, *chunk)) return true;
    }
  return false;
}

static bool fold(Match match, const SepAtom *atom, const SepCase *rule, bool is_one_of_several) {
  SepBindings bindings = {atom->predicate->parameters, atom->terms};
  SepCase wanted = sep_case_instantiate(match.prover->logic, rule, &bindings, atom->origin);
  return ++match.folds <= MOST_FOLDS && match_add_case(&match, wanted, is_one_of_several) &&
         match_continue(match);
}

// Each lemma starts from an instance at the same address.
static bool may_start_lemma(const Match *match, const SepAtom *atom, const SepCase *lemma) {
  vec_each (chunk, &match->state.chunks)
    if (is_like(*chunk, lemma->atoms.items[0]) &&
        sep_coincide(match->prover, &match->state, sep_atom_root(*chunk), sep_atom_root(atom)))
      return true;
  return false;
}

// A lemma says nothing of the size of what it makes.
static bool use_lemma(Match match, const SepAtom *atom, const SepCase *lemma) {
  FoLogic *logic = match.prover->logic;
  int last = sep_arity(atom->predicate);
  FoTerm *size = sep_fresh(logic, sep_term(atom, last));
  unify(&match, atom, last, size);
  return fold(match, sep_atom_with(logic, atom, last, size), lemma, false);
}

static bool match_instance(Match match, const SepAtom *atom) {
  const SepPredicate *predicate = atom->predicate;
  if (match_as_it_is(match, atom)) return true;
  if (atom->is_direct) return false;
  vec_each (lemma, &predicate->lemmas)
    if (may_start_lemma(&match, atom, lemma) && use_lemma(match, atom, lemma)) return true;
  vec_each (rule, &predicate->body.cases)
    if (fold(match, atom, rule, predicate->body.cases.count > 1)) return true;
  return miss(&match, atom);
}

static bool match_wand(Match match, const SepAtom *atom) {
  bool is_closed = true;
  vec_each (term, &atom->terms) is_closed &= match_is_closed(&match, *term);
  if (match_as_it_is(match, atom)) return true;
  if (!is_closed) return miss(&match, atom);
  if (!sep_package(match.prover, &match.state, atom, match.search->steps))
    return match_fail(&match, SEP_UNPROVED, atom->origin);
  return continue_with(match, atom);
}

// Memory whose address nothing determines may be any of its kind.
static bool guess_address(Match match, const SepAtom *atom) {
  FoTerm *base = sep_base(match.prover, &match.state, sep_atom_root(atom));
  FoTerm *offset = sep_subtract(match.prover->logic, sep_atom_root(atom), base);
  if (sep_index_of(match.unknowns, base) < 0) return miss(&match, atom);
  sep_atoms_add(match.prover->logic, &match.wanted, atom);
  vec_each (chunk, &match.state.chunks) {
    if (!is_like(atom, *chunk)) continue;
    Match guess = match;
    match_unify(&guess, base, sep_subtract(match.prover->logic, sep_atom_root(*chunk), offset),
                (SepClaim){.origin = atom->origin});
    if (match_continue(guess)) return true;
  }
  return miss(&match, atom);
}

bool match_atom(Match match, const SepAtom *atom) {
  if (atom->kind <= SEP_BLOCK && !match_is_closed(&match, sep_atom_root(atom)))
    return guess_address(match, atom);
  if (atom->is_kept) return match_kept(match, atom);
  switch (atom->kind) {
  case SEP_CELL: return match_cell(match, atom);
  case SEP_BYTES: return match_bytes(match, atom);
  case SEP_ARRAY: return match_array(match, atom);
  case SEP_BLOCK: return match_block(match, atom);
  case SEP_FAMILY: return match_family(match, atom);
  case SEP_INSTANCE: return match_instance(match, atom);
  default: return match_wand(match, atom);
  }
}

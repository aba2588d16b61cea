#include "vc/separation/read.h"

static FoTerm *read_array(const SepView *view, const SepRead *read, const SepAtom *array,
                          FoTerm *address, FoTerm **in_range) {
  FoLogic *logic = view->logic;

  SepSum distance;
  if (!sep_is_based_on(logic, NULL, address, sep_atom_root(array), &distance) &&
      !sep_is_based_on(logic, view->aliases, address, sep_atom_root(array), &distance))
    return NULL;
  int member = sep_shape_find(array->shape, read->type, &distance);
  if (member < 0) return NULL;
  FoTerm *index = sep_sum_term(logic, distance);
  *in_range = sep_is_index(logic, index, sep_term(array, SEP_LENGTH));
  return fo_select(
      logic,
      sep_term(array, read->asks_initialised ? sep_initialised(member) : sep_contents(member)),
      index);
}

static FoTerm *read_family(const SepView *view, const SepRead *read, const SepAtom *family,
                           FoTerm *address, FoTerm **in_range) {
  FoLogic *logic = view->logic;
  SepSum sum = sep_difference(logic, NULL, address, NULL);
  for (int i = 1; i < family->terms.count; i++) {
    const SepMember *member = &family->shape->members.items[i - 1];
    if (!num_is(sum.constant, member->offset) || !scalar_equal(member->type, read->type)) continue;
    FoTerm *object = sep_shift(logic, address, -member->offset);
    *in_range = fo_select(logic, sep_term(family, 0), object);
    return read->asks_initialised ? logic->truth : fo_select(logic, sep_term(family, i), object);
  }
  return NULL;
}

static FoTerm *read_chunk(const SepView *view, const SepRead *read, const SepAtom *chunk,
                          FoTerm *address, FoTerm **in_range) {
  if (chunk->kind == SEP_FAMILY) return read_family(view, read, chunk, address, in_range);
  if (chunk->kind == SEP_ARRAY) return read_array(view, read, chunk, address, in_range);
  if (!scalar_equal(chunk->type, read->type)) return NULL;
  SepSum distance = sep_difference(view->logic, view->aliases, address, sep_atom_root(chunk));
  if (distance.summands.count || !num_is(distance.constant, 0)) return NULL;
  *in_range = view->logic->truth;
  return read->asks_initialised ? view->logic->truth : sep_term(chunk, SEP_VALUE);
}

static FoTerm *read_chunks(const SepView *view, const SepRead *read, FoTerm *address,
                           FoTerm **in_range) {
  static const SepKind kinds[] = {SEP_CELL, SEP_ARRAY, SEP_FAMILY};
  SepAtoms chunks = read->is_old ? view->old : view->now;
  FoTerm *value = NULL;
  for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
    for (int i = chunks.count - 1; i >= 0 && !value; i--)
      if (chunks.items[i]->kind == kinds[kind])
        value = read_chunk(view, read, chunks.items[i], address, in_range);
  return value;
}

FoTerm *sep_where_evaluated(FoLogic *logic, const FoTerm *term, int index, FoTerm *needed) {
  FoTerm *first = term->arguments.items[0];
  if (needed == logic->truth) return needed;
  if (term->kind == FO_LET)
    return index ? needed : fo_let(logic, term->bound.items[0], term->arguments.items[1], needed);
  if (term->bound.count) return fo_bind(logic, FO_FORALL, term->bound, needed);
  bool is_lazy = term->kind == FO_AND || term->kind == FO_OR || term->kind == FO_IMPLIES ||
                 term->kind == FO_IF;
  if (!index || !is_lazy) return needed;
  return fo_binary(logic, FO_IMPLIES,
                   term->kind == FO_OR || index == 2 ? fo_not(logic, first) : first, needed);
}

FoTerm *sep_resolve(const SepView *view, FoTerm *term, FoTerm **in_range) {
  FoLogic *logic = view->logic;
  *in_range = logic->truth;
  if (!sep_has_read(term)) return term;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  FoTerms needs = fo_terms_copy(logic, term->arguments.items, term->arguments.count);
  vec_unshare(logic->arena, &copy->arguments);
  for (int i = 0; i < needs.count; i++) {
    copy->arguments.items[i] = sep_resolve(view, term->arguments.items[i], &needs.items[i]);
    if (!copy->arguments.items[i]) return NULL;
  }
  for (int i = 0; i < needs.count; i++)
    *in_range = sep_and(logic, *in_range, sep_where_evaluated(logic, copy, i, needs.items[i]));
  const SepRead *read = sep_as_read(term);
  if (!read) return copy;
  FoTerm *is_inside, *value = read_chunks(view, read, copy->arguments.items[0], &is_inside);
  if (value) *in_range = sep_and(logic, *in_range, is_inside);
  return value && sep_has_read(value) ? NULL : value;
}

const SepAtom *sep_resolve_atom(const SepView *view, const SepAtom *atom, SepClaims *claims) {
  SepClaims more = *claims;
  for (int i = 0; i < atom->terms.count; i++) {
    FoTerm *in_range, *term = sep_resolve(view, sep_term(atom, i), &in_range);
    if (!term) return NULL;
    atom = sep_atom_with(view->logic, atom, i, term);
    sep_claims_add(view->logic, &more, (SepClaim){in_range, atom->origin, .is_only_checked = true});
  }
  *claims = more;
  return atom;
}

bool sep_resolve_claim(const SepView *view, SepClaim claim, SepClaims *claims) {
  FoTerm *in_range;
  claim.formula = sep_resolve(view, claim.formula, &in_range);
  if (!claim.formula) return false;
  sep_claims_add(view->logic, claims, claim);
  sep_claims_add(view->logic, claims, (SepClaim){in_range, claim.origin, .is_only_checked = true});
  return true;
}

#include "vc/separation/family.h"

#include "logic/collections.h"
#include "vc/separation/array.h"

const SepAtom *sep_family_member(SepProver *prover, const SepState *state, FoTerm *address,
                                 Scalar type, FoTerm **object, int *index) {
  FoLogic *logic = prover->logic;
  *object = sep_base(prover, state, address);
  vec_each (chunk, &state->chunks)
    for (*index = 1; (*chunk)->kind == SEP_FAMILY && *index < (*chunk)->terms.count; ++*index) {
      const SepMember *member = &(*chunk)->shape->members.items[*index - 1];
      if (scalar_equal(member->type, type) &&
          sep_coincide(prover, state, sep_shift(logic, *object, member->offset), address) &&
          sep_proves(prover, state, fo_select(logic, sep_term(*chunk, 0), *object)))
        return *chunk;
    }
  return NULL;
}

bool sep_family_extract(SepProver *prover, SepState *state, FoTerm *address) {
  FoLogic *logic = prover->logic;
  FoTerm *object = sep_base(prover, state, address);
  vec_each (chunk, &state->chunks) {
    const SepAtom *family = *chunk;
    if (family->kind != SEP_FAMILY ||
        !sep_proves(prover, state, fo_select(logic, sep_term(family, 0), object)))
      continue;
    FoTerms values = {0};
    for (int i = 1; i < family->terms.count; i++)
      vec_push(prover->arena, &values, fo_select(logic, sep_term(family, i), object));
    sep_atoms_remove(logic, &state->chunks, family);
    SepAtoms atoms = sep_shape_atoms(logic, family->shape, object, values, family->origin);
    vec_each (atom, &atoms) sep_acquire(prover, state, *atom);
    FoTerm *others = fo_map_store(logic, sep_term(family, 0), object, logic->falsity);
    sep_atoms_add(logic, &state->chunks, sep_atom_with(logic, family, 0, others));
    return true;
  }
  return false;
}

static const SepAtom *empty_family(FoLogic *logic, const SepShape *shape) {
  SepAtom family = {SEP_FAMILY, .shape = shape};
  vec_push(logic->arena, &family.terms, fo_map_constant(logic, logic->integer, logic->falsity));
  for (int i = 0; i < shape->members.count; i++)
    vec_push(logic->arena, &family.terms,
             fo_variable(logic, "member", fo_sort_map(logic, logic->integer, logic->integer)));
  return sep_atom(logic, family);
}

static const SepAtom *merge(FoLogic *logic, const SepAtom *a, const SepAtom *b) {
  const SepAtom *both =
      sep_atom_with(logic, a, 0, fo_set_combine(logic, FO_OR, sep_term(a, 0), sep_term(b, 0)));
  for (int i = 1; i < a->terms.count; i++) {
    FoTerm *any = fo_variable(logic, "object", logic->integer);
    FoTerm *value =
        fo_if(logic, fo_select(logic, sep_term(a, 0), any), fo_select(logic, sep_term(a, i), any),
              fo_select(logic, sep_term(b, i), any));
    both = sep_atom_with(logic, both, i, fo_bind(logic, FO_LAMBDA, fo_terms(logic, any), value));
  }
  return both;
}

// The family with the object at the address, if the state has all of that.
static const SepAtom *absorb(SepProver *prover, SepState *state, const SepAtom *family,
                             FoTerm *object) {
  FoLogic *logic = prover->logic;
  SepState rest = *state;
  const SepAtom *grown = sep_atom_with(
      logic, family, 0, fo_map_store(logic, sep_term(family, 0), object, logic->truth));
  FoTerms maps = {family->terms.items + 1, family->terms.count - 1, 0};
  SepAtoms parts = sep_shape_atoms(logic, family->shape, object, maps, NULL), pieces;
  int index = 0;
  vec_each (part, &parts) {
    FoTerm *address = sep_atom_root(*part), *second = sep_term(*part, 1);
    if ((*part)->kind == SEP_CELL) {
      FoTerm *value = sep_take_cell(prover, &rest, address, (*part)->type);
      if (!value) return family;
      grown = sep_atom_with(logic, grown, ++index, fo_map_store(logic, second, object, value));
    } else if ((*part)->kind == SEP_BYTES) {
      if (!sep_take_bytes(prover, &rest, address, second, &pieces)) return family;
    } else {
      const SepAtom *block = sep_take_block(prover, &rest, address);
      if (!block || !sep_coincide(prover, &rest, sep_term(block, SEP_SIZE), second)) return family;
    }
  }
  *state = rest;
  if (!prover->is_supposing)
    sep_assume(prover, state, fo_not(logic, fo_select(logic, sep_term(family, 0), object)));
  return grown;
}

const SepAtom *sep_family_take(SepProver *prover, SepState *state, const SepShape *shape,
                               FoTerm *wanted) {
  FoLogic *logic = prover->logic;
  const SepAtom *family = NULL;
  SepAtoms before = state->chunks;
  vec_each (chunk, &before) {
    if ((*chunk)->kind != SEP_FAMILY || !sep_shape_equal((*chunk)->shape, shape)) continue;
    family = family ? merge(logic, family, *chunk) : *chunk;
    sep_atoms_remove(logic, &state->chunks, *chunk);
  }
  if (!family) family = empty_family(logic, shape);
  vec_each (chunk, &before) {
    bool may_start = shape->is_heap ? (*chunk)->kind == SEP_BLOCK : (*chunk)->kind <= SEP_BYTES;
    if (wanted && may_start &&
        sep_proves(prover, state, fo_select(logic, wanted, sep_atom_root(*chunk))))
      family = absorb(prover, state, family, sep_atom_root(*chunk));
  }
  return family;
}

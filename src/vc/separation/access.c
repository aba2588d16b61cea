#include "vc/separation/access.h"

#include "logic/collections.h"
#include "vc/separation/array.h"
#include "vc/separation/family.h"

// One value of a chunk: its term at `index`, or what that map has at `key`. In an array, the
// next term tells whether it is initialised.
typedef struct {
  const SepAtom *chunk;
  int index;
  FoTerm *key;
} Place;

// The cell, or the run of bytes of constant size, that the address plainly points into.
static const SepAtom *find_plain(const SepProver *prover, const SepState *state, FoTerm *address) {
  int64_t offset, size;
  vec_each (chunk, &state->chunks)
    if ((*chunk)->kind <= SEP_BYTES &&
        sep_distance(prover, state, address, sep_atom_root(*chunk), &offset) && offset >= 0 &&
        sep_distance(prover, state, sep_atom_size(prover->logic, *chunk), NULL, &size) &&
        offset < size)
      return *chunk;
  return NULL;
}

// Makes one array of the chunks from `start` on, if the address is that of a member of an element.
static Place find_element_in(SepProver *prover, SepState *state, const SepAtom *start,
                             const SepShape *shape, FoTerm *address, Scalar type) {
  FoLogic *logic = prover->logic;
  FoTerm *first = sep_atom_root(start), *extent = sep_extent(prover, state, start, shape);
  FoTerm *size = integer_number(logic, num(scalar_bytes(type, 0))), *key = NULL;
  int member = -1;
  while (!key && ++member < shape->members.count)
    if (scalar_equal(shape->members.items[member].type, type))
      key = sep_count_elements(
          prover, state,
          sep_subtract(logic, address,
                       sep_shift(logic, first, shape->members.items[member].offset)),
          shape->size);
  const SepAtom *array =
      key && sep_proves(prover, state, sep_is_within(logic, address, size, first, extent))
          ? sep_take_array(prover, state, first, shape, NULL)
          : NULL;
  if (array) sep_atoms_add(logic, &state->chunks, array);
  return (Place){array, sep_contents(member), key};
}

// Bytes do not tell their type, so the structs that contracts have arrays of are tried first.
static Place find_element_from(SepProver *prover, SepState *state, const SepAtom *start,
                               FoTerm *address, Scalar type) {
  if (start->kind == SEP_ARRAY)
    return find_element_in(prover, state, start, start->shape, address, type);
  vec_each (shape, prover->shapes) {
    SepSum distance = sep_difference(prover->logic, state->aliases, address, sep_atom_root(start));
    Place place = sep_shape_find(*shape, type, &distance) < 0
                      ? (Place){0}
                      : find_element_in(prover, state, start, *shape, address, type);
    if (place.chunk) return place;
  }
  return find_element_in(prover, state, start, sep_scalar_shape(prover->logic, type), address,
                         type);
}

static Place find_element(SepProver *prover, SepState *state, FoTerm *address, Scalar type,
                          bool is_based) {
  SepSum distance;
  vec_each (chunk, &state->chunks) {
    if ((*chunk)->kind > SEP_ARRAY || (!is_based && (*chunk)->kind != SEP_ARRAY) ||
        is_based != sep_is_based_on(prover->logic, state->aliases, address, sep_atom_root(*chunk),
                                    &distance))
      continue;
    Place place = find_element_from(prover, state, *chunk, address, type);
    if (place.chunk) return place;
  }
  return (Place){0};
}

static Place find_place(SepProver *prover, SepState *state, FoTerm *address, Scalar type) {
  const SepAtom *plain = find_plain(prover, state, address);
  if (plain) {
    bool is_it = plain->kind == SEP_CELL && scalar_equal(plain->type, type) &&
                 sep_coincide(prover, state, sep_atom_root(plain), address);
    return (Place){is_it ? plain : NULL, SEP_VALUE, NULL};
  }
  Place place = find_element(prover, state, address, type, true);
  if (!place.chunk)
    place.chunk = sep_family_member(prover, state, address, type, &place.key, &place.index);
  return place.chunk ? place : find_element(prover, state, address, type, false);
}

FoTerm *sep_load(SepProver *prover, SepState *state, FoTerm *address, Scalar type) {
  FoLogic *logic = prover->logic;
  Place place = find_place(prover, state, address, type);
  if (!place.chunk) {
    SepState rest = *state;
    FoTerm *value = sep_take_cell(prover, &rest, address, type);
    state->facts = rest.facts, state->light = rest.light;
    return value;
  }
  FoTerm *held = sep_term(place.chunk, place.index);
  if (!place.key) return held;
  if (place.chunk->kind == SEP_ARRAY &&
      !sep_insists(prover, state,
                   fo_select(logic, sep_term(place.chunk, place.index + 1), place.key)))
    return NULL;
  FoTerm *value = sep_any(prover, state, NULL, type);
  sep_assume(prover, state, sep_equal(logic, value, fo_select(logic, held, place.key)));
  return value;
}

bool sep_store(SepProver *prover, SepState *state, FoTerm *address, Scalar type, FoTerm *value) {
  FoLogic *logic = prover->logic;
  Place place = find_place(prover, state, address, type);
  const SepAtom *changed = place.chunk;
  if (!changed) {
    SepAtoms old;
    if (!sep_take_bytes(prover, state, address, integer_number(logic, num(scalar_bytes(type, 0))),
                        &old))
      return false;
    SepAtom cell = {SEP_CELL, fo_terms(logic, address, value), type,
                    .origin = old.count ? old.items[0]->origin : NULL};
    sep_atoms_add(logic, &state->chunks, sep_atom(logic, cell));
    return true;
  }
  if (place.key) value = fo_map_store(logic, sep_term(changed, place.index), place.key, value);
  changed = sep_atom_with(logic, changed, place.index, value);
  FoTerm *initialised = changed->kind == SEP_ARRAY ? sep_term(changed, place.index + 1) : NULL;
  if (initialised && fo_select(logic, initialised, place.key) != logic->truth)
    changed = sep_atom_with(logic, changed, place.index + 1,
                            fo_map_store(logic, initialised, place.key, logic->truth));
  sep_atoms_remove(logic, &state->chunks, place.chunk);
  sep_atoms_add(logic, &state->chunks, changed);
  return true;
}

bool sep_copy(SepProver *prover, SepState *state, FoTerm *to, FoTerm *from, FoTerm *size) {
  FoLogic *logic = prover->logic;
  SepState source = *state;
  SepAtoms pieces, old;
  if (!sep_take_bytes(prover, &source, from, size, &pieces) ||
      !sep_take_bytes(prover, state, to, size, &old))
    return false;
  vec_each (piece, &pieces) {
    SepAtom moved = **piece;
    moved.origin = old.count ? old.items[0]->origin : NULL;
    sep_atoms_add(logic, &state->chunks,
                  sep_atom_with(logic, sep_atom(logic, moved), SEP_ADDRESS, to));
    to = sep_add(logic, to, sep_atom_size(logic, *piece));
  }
  return true;
}

bool sep_fill(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size, bool is_zero) {
  FoLogic *logic = prover->logic;
  SepAtoms old;
  if (!sep_take_bytes(prover, state, address, size, &old)) return false;
  SepAtom bytes = {SEP_BYTES, fo_terms(logic, address, size), .is_zeroed = is_zero,
                   .origin = old.count ? old.items[0]->origin : NULL};
  sep_atoms_add(logic, &state->chunks, sep_atom(logic, bytes));
  return true;
}

bool sep_share_object(SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  for (int is_based = 1; is_based >= 0; is_based--)
    vec_each (chunk, &state->chunks) {
      bool is_family = (*chunk)->kind == SEP_FAMILY;
      if ((*chunk)->kind > SEP_FAMILY) continue;
      FoTerm *start = is_family ? sep_base(prover, state, a) : sep_atom_root(*chunk), *extent;
      SepSum distance;
      if (is_based != sep_is_based_on(logic, state->aliases, a, start, &distance)) continue;
      if (is_family) extent = integer_number(logic, num((*chunk)->shape->size));
      else if ((*chunk)->kind == SEP_BLOCK) extent = sep_term(*chunk, SEP_SIZE);
      else extent = sep_extent(prover, state, *chunk, NULL);
      FoTerm *are_inside = sep_and(logic, sep_is_within(logic, a, zero, start, extent),
                                   sep_is_within(logic, b, zero, start, extent));
      if (is_family)
        are_inside = sep_and(logic, are_inside, fo_select(logic, sep_term(*chunk, 0), start));
      if (sep_proves(prover, state, are_inside)) return true;
    }
  return false;
}

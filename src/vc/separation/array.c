#include "vc/separation/array.h"

#include "logic/collections.h"

// Nothing in it is initialised.
static const SepAtom *blank_array(FoLogic *logic, const SepShape *shape, FoTerm *address,
                                  FoTerm *length, const SepOrigin *origin) {
  SepAtom array = {SEP_ARRAY, fo_terms(logic, address, length), .shape = shape, .origin = origin};
  for (int i = 0; i < shape->members.count; i++) {
    vec_push(logic->arena, &array.terms,
             fo_variable(logic, "contents", fo_sort_map(logic, logic->integer, logic->integer)));
    vec_push(logic->arena, &array.terms, fo_map_constant(logic, logic->integer, logic->falsity));
  }
  return sep_atom(logic, array);
}

// The array with that value for the member of each element.
static const SepAtom *filled(FoLogic *logic, const SepAtom *array, int member, FoTerm *value,
                             FoTerm *is_initialised) {
  array = sep_atom_with(logic, array, sep_contents(member),
                        fo_map_constant(logic, logic->integer, value));
  return sep_atom_with(logic, array, sep_initialised(member),
                       fo_map_constant(logic, logic->integer, is_initialised));
}

// NULL unless the chunk is a run of whole elements.
static const SepAtom *as_array(SepProver *prover, const SepState *state, const SepAtom *chunk,
                               const SepShape *shape) {
  FoLogic *logic = prover->logic;
  if (chunk->kind == SEP_ARRAY && sep_shape_equal(chunk->shape, shape)) return chunk;
  FoTerm *length = chunk->kind == SEP_BYTES
                       ? sep_count_elements(prover, state, sep_atom_size(logic, chunk), shape->size)
                       : NULL;
  if (!length) return NULL;
  const SepAtom *array = blank_array(logic, shape, sep_atom_root(chunk), length, chunk->origin);
  for (int i = 0; chunk->is_zeroed && i < shape->members.count; i++)
    array = filled(logic, array, i, integer_number(logic, num(0)), logic->truth);
  return array;
}

// Removes one element, member by member.
static const SepAtom *take_element(SepProver *prover, SepState *state, FoTerm *address,
                                   const SepShape *shape, const SepOrigin *origin) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  const SepAtom *element =
      blank_array(logic, shape, address, integer_number(logic, num(1)), origin);
  SepAtoms pieces;
  for (int i = 0; i < shape->members.count; i++) {
    const SepMember *member = &shape->members.items[i];
    SepState rest = *state;
    if (!sep_take_bytes(prover, &rest, sep_shift(logic, address, member->offset),
                        integer_number(logic, num(scalar_bytes(member->type, 0))), &pieces))
      return NULL;
    const SepAtom *piece = pieces.count == 1 ? pieces.items[0] : NULL;
    if (!piece) continue;
    if (piece->kind == SEP_CELL && scalar_equal(piece->type, member->type))
      element = filled(logic, element, i, sep_term(piece, SEP_VALUE), logic->truth);
    else if (piece->is_zeroed) element = filled(logic, element, i, zero, logic->truth);
    else if (piece->kind == SEP_ARRAY &&
             sep_shape_equal(piece->shape, sep_scalar_shape(logic, member->type)))
      element = filled(logic, element, i, fo_select(logic, sep_term(piece, sep_contents(0)), zero),
                       fo_select(logic, sep_term(piece, sep_initialised(0)), zero));
  }
  return sep_take_bytes(prover, state, address, integer_number(logic, num(shape->size)), &pieces)
             ? element
             : NULL;
}

static const SepAtom *concatenate(FoLogic *logic, const SepAtom *first, const SepAtom *second) {
  FoTerm *length = sep_term(first, SEP_LENGTH);
  const SepAtom *both =
      sep_atom_with(logic, first, SEP_LENGTH, sep_add(logic, length, sep_term(second, SEP_LENGTH)));
  for (int member = 0; member < first->shape->members.count; member++)
    for (int part = sep_contents(member); part <= sep_initialised(member); part++) {
      FoTerm *key = fo_variable(logic, "i", logic->integer);
      FoTerm *early = fo_select(logic, sep_term(first, part), key);
      FoTerm *late = fo_select(logic, sep_term(second, part), sep_subtract(logic, key, length));
      bool is_blank =
          fo_select(logic, sep_term(second, sep_initialised(member)), key) == logic->falsity;
      if (sep_is_same(early, late) || (part == sep_contents(member) && is_blank)) continue;
      both = sep_atom_with(logic, both, part,
                           fo_bind(logic, FO_LAMBDA, fo_terms(logic, key),
                                   fo_if(logic, sep_less(logic, key, length), early, late)));
    }
  return both;
}

// The state holds just the array's bytes.
static const SepAtom *gather(SepProver *prover, SepState state, FoTerm *address,
                             const SepShape *shape) {
  FoLogic *logic = prover->logic;
  const SepAtom *array = NULL;
  for (int count = 0; state.chunks.count; count++) {
    FoTerm *next = array ? sep_add(logic, address, sep_atom_size(logic, array)) : address;
    const SepAtom *chunk = sep_starting_at(prover, &state, state.chunks, next);
    if (!chunk || count == SEP_MOST_PIECES) return NULL;
    const SepAtom *part = as_array(prover, &state, chunk, shape);
    if (part) sep_atoms_remove(logic, &state.chunks, chunk);
    else part = take_element(prover, &state, next, shape, chunk->origin);
    if (!part) return NULL;
    array = array ? concatenate(logic, array, part) : part;
  }
  return array ? sep_atom_with(logic, array, SEP_ADDRESS, address)
               : blank_array(logic, shape, address, integer_number(logic, num(0)), NULL);
}

const SepAtom *sep_take_array(SepProver *prover, SepState *state, FoTerm *address,
                              const SepShape *shape, FoTerm *length) {
  const SepAtom *first = sep_starting_at(prover, state, state->chunks, address);
  if (!length && !first) return NULL;
  FoTerm *size = length ? sep_scale(prover->logic, length, num(shape->size))
                        : sep_extent(prover, state, first, shape);
  SepState rest = *state;
  SepAtoms pieces;
  if (!sep_take_bytes(prover, &rest, address, size, &pieces)) return NULL;
  SepState own = rest;
  own.chunks = pieces;
  const SepAtom *array = gather(prover, own, address, shape);
  if (array) *state = rest;
  return array;
}

FoTerm *sep_take_cell(SepProver *prover, SepState *state, FoTerm *address, Scalar type) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  SepState rest = *state;
  const SepAtom *array = sep_take_array(prover, &rest, address, sep_scalar_shape(logic, type),
                                        integer_number(logic, num(1)));
  if (!array ||
      !sep_proves(prover, &rest, fo_select(logic, sep_term(array, sep_initialised(0)), zero)))
    return NULL;
  *state = rest;
  FoTerm *value = fo_select(logic, sep_term(array, sep_contents(0)), zero);
  if (value->kind == FO_SELECT) sep_assume(prover, state, sep_in_range(logic, type, value));
  return value;
}

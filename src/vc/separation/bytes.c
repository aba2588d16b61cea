#include "vc/separation/bytes.h"

#include "logic/collections.h"
#include "vc/separation/family.h"

enum { MOST_PIECES = 256 };

static bool is_memory(const SepAtom *chunk) { return chunk->kind <= SEP_ARRAY; }

FoTerm *sep_is_within(FoLogic *logic, FoTerm *address, FoTerm *size, FoTerm *start,
                      FoTerm *extent) {
  FoTerm *offset = sep_subtract(logic, address, start);
  return sep_and(logic, sep_at_most(logic, integer_number(logic, num(0)), offset),
                 sep_at_most(logic, sep_add(logic, offset, size), extent));
}

static FoTerm *holds(FoLogic *logic, const SepAtom *chunk, FoTerm *address, FoTerm *size) {
  return sep_is_within(logic, address, size, sep_atom_root(chunk), sep_atom_size(logic, chunk));
}

const SepAtom *sep_locate(SepProver *prover, const SepState *state, FoTerm *address, FoTerm *size) {
  FoLogic *logic = prover->logic;
  SepAtoms others = {0};
  FoTerm *is_in_another = logic->falsity;
  vec_each (chunk, &state->chunks) {
    SepSum distance;
    if (!is_memory(*chunk)) continue;
    FoTerm *is_inside = holds(logic, *chunk, address, size);
    if (sep_is_based_on(logic, state->aliases, address, sep_atom_root(*chunk), &distance)) {
      if (sep_proves(prover, state, is_inside)) return *chunk;
    } else {
      vec_push(prover->arena, &others, *chunk);
      is_in_another = fo_binary(logic, FO_OR, is_in_another, is_inside);
    }
  }
  if (!others.count || !sep_knows(prover, state, is_in_another)) return NULL;
  vec_each (chunk, &others)
    if (sep_knows(prover, state, holds(logic, *chunk, address, size))) return *chunk;
  return NULL;
}

FoTerm *sep_count_elements(SepProver *prover, const SepState *state, FoTerm *bytes, int width) {
  FoLogic *logic = prover->logic;
  SepSum written = sep_difference(logic, NULL, bytes, NULL);
  if (sep_sum_divide(&written, num(width))) return sep_sum_term(logic, written);
  SepSum sum = sep_difference(logic, state->aliases, bytes, NULL);
  if (sep_sum_divide(&sum, num(width))) return sep_sum_term(logic, sum);
  FoTerm *count =
      fo_builtin(logic, "div", logic->integer, bytes, integer_number(logic, num(width)));
  bool is_exact =
      sum.summands.count &&
      sep_knows(prover, state, sep_equal(logic, sep_scale(logic, count, num(width)), bytes));
  return is_exact ? count : NULL;
}

// The map that has at 0 what `map` has at `index`.
static FoTerm *map_from(FoLogic *logic, FoTerm *map, FoTerm *index) {
  FoTerm *key = fo_variable(logic, "i", logic->integer);
  return fo_bind(logic, FO_LAMBDA, fo_terms(logic, key),
                 fo_select(logic, map, sep_add(logic, key, index)));
}

// Replaces a chunk by its parts before and after `offset`, which lies within it.
static void cut(SepProver *prover, SepState *state, const SepAtom *chunk, FoTerm *offset,
                const SepAtom *parts[2]) {
  FoLogic *logic = prover->logic;
  FoTerm *start = sep_atom_root(chunk), *middle = sep_add(logic, start, offset);
  FoTerm *index = chunk->kind == SEP_ARRAY
                      ? sep_count_elements(prover, state, offset, scalar_bytes(chunk->type, 0))
                      : NULL;
  SepAtom after = *chunk;
  if (index) {
    parts[0] = sep_atom_with(logic, chunk, SEP_LENGTH, index);
    after.terms = fo_terms(logic, middle, sep_subtract(logic, sep_term(chunk, SEP_LENGTH), index),
                           map_from(logic, sep_term(chunk, SEP_CONTENTS), index),
                           map_from(logic, sep_term(chunk, SEP_INITIALISED), index));
  } else {
    after.kind = SEP_BYTES;
    after.terms = fo_terms(logic, start, offset);
    parts[0] = sep_atom(logic, after);
    after.terms = fo_terms(logic, middle, sep_subtract(logic, sep_atom_size(logic, chunk), offset));
  }
  parts[1] = sep_atom(logic, after);
  sep_atoms_remove(logic, &state->chunks, chunk);
  for (int i = 0; i < 2; i++) sep_atoms_add(logic, &state->chunks, parts[i]);
}

static const SepAtom *starting_at(const SepProver *prover, const SepState *state, SepAtoms chunks,
                                  FoTerm *address) {
  vec_each (chunk, &chunks)
    if (is_memory(*chunk) && sep_coincide(prover, state, sep_atom_root(*chunk), address))
      return *chunk;
  return NULL;
}

// A chunk that starts at the address, if cutting one can make it.
static const SepAtom *cut_at(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size) {
  FoLogic *logic = prover->logic;
  FoTerm *one = integer_number(logic, num(1));
  const SepAtom *chunk = sep_locate(prover, state, address, size), *parts[2];
  if (!chunk) chunk = sep_locate(prover, state, address, one);
  if (!chunk && sep_family_extract(prover, state, address))
    chunk = sep_locate(prover, state, address, one);
  if (!chunk) return NULL;
  FoTerm *start = sep_atom_root(chunk), *is_start = sep_equal(logic, start, address);
  if (sep_knows(prover, state, is_start)) {
    state->aliases = sep_alias(logic, state->aliases, start, address);
    return chunk;
  }
  cut(prover, state, chunk, sep_subtract(logic, address, start), parts);
  return parts[1];
}

bool sep_take_bytes(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size,
                    SepAtoms *pieces) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  SepState rest = *state;
  *pieces = (SepAtoms){0};
  while (!sep_coincide(prover, &rest, size, zero)) {
    const SepAtom *chunk = starting_at(prover, &rest, rest.chunks, address), *parts[2];
    if (!chunk && sep_knows(prover, &rest, sep_equal(logic, size, zero))) break;
    if (!chunk) chunk = cut_at(prover, &rest, address, size);
    if (!chunk || pieces->count == MOST_PIECES) return false;
    FoTerm *own = sep_atom_size(logic, chunk);
    if (!sep_proves(prover, &rest, sep_at_most(logic, own, size))) {
      if (!sep_proves(
              prover, &rest,
              sep_and(logic, sep_at_most(logic, zero, size), sep_at_most(logic, size, own))))
        return false;
      cut(prover, &rest, chunk, size, parts);
      chunk = parts[0], own = size;
    }
    sep_atoms_remove(logic, &rest.chunks, chunk);
    vec_push(prover->arena, pieces, chunk);
    address = sep_add(logic, address, own);
    size = sep_subtract(logic, size, own);
  }
  *state = rest;
  return true;
}

static const SepAtom *find_block(SepProver *prover, const SepState *state, FoTerm *address) {
  vec_each (chunk, &state->chunks)
    if ((*chunk)->kind == SEP_BLOCK && sep_coincide(prover, state, sep_atom_root(*chunk), address))
      return *chunk;
  vec_each (chunk, &state->chunks)
    if ((*chunk)->kind == SEP_BLOCK &&
        sep_knows(prover, state, sep_equal(prover->logic, sep_atom_root(*chunk), address)))
      return *chunk;
  return NULL;
}

const SepAtom *sep_take_block(SepProver *prover, SepState *state, FoTerm *address) {
  const SepAtom *block = find_block(prover, state, address);
  if (!block && sep_family_extract(prover, state, address))
    block = find_block(prover, state, address);
  if (block) sep_atoms_remove(prover->logic, &state->chunks, block);
  return block;
}

static bool fits_array(const SepAtom *chunk, Scalar type) {
  return type.kind == SCALAR_VOID || chunk->kind == SEP_BYTES || scalar_equal(chunk->type, type);
}

FoTerm *sep_extent(const SepProver *prover, const SepState *state, const SepAtom *chunk,
                   Scalar type) {
  FoLogic *logic = prover->logic;
  FoTerm *start = sep_atom_root(chunk), *extent = integer_number(logic, num(0));
  for (SepAtoms rest = state->chunks; chunk && fits_array(chunk, type);
       chunk = starting_at(prover, state, rest, sep_add(logic, start, extent))) {
    extent = sep_add(logic, extent, sep_atom_size(logic, chunk));
    sep_atoms_remove(logic, &rest, chunk);
  }
  return extent;
}

static SepAtom new_array(FoLogic *logic, Scalar type, FoTerm *address, FoTerm *length,
                         FoTerm *each) {
  FoTerm *contents =
      each ? fo_map_constant(logic, logic->integer, each)
           : fo_variable(logic, "contents", fo_sort_map(logic, logic->integer, logic->integer));
  FoTerm *initialised =
      fo_map_constant(logic, logic->integer, each ? logic->truth : logic->falsity);
  return (SepAtom){SEP_ARRAY, fo_terms(logic, address, length, contents, initialised),
                   .type = type};
}

static const SepAtom *as_array(SepProver *prover, const SepState *state, const SepAtom *chunk,
                               Scalar type) {
  FoLogic *logic = prover->logic;
  if (chunk->kind == SEP_ARRAY && fits_array(chunk, type)) return chunk;
  FoTerm *length =
      sep_count_elements(prover, state, sep_atom_size(logic, chunk), scalar_bytes(type, 0));
  if (!length) return NULL;
  FoTerm *each = chunk->is_zeroed ? integer_number(logic, num(0)) : NULL;
  if (chunk->kind == SEP_CELL && fits_array(chunk, type)) each = sep_term(chunk, SEP_VALUE);
  SepAtom array = new_array(logic, type, sep_atom_root(chunk), length, each);
  array.origin = chunk->origin;
  return sep_atom(logic, array);
}

static const SepAtom *concatenate(FoLogic *logic, const SepAtom *first, const SepAtom *second) {
  FoTerm *length = sep_term(first, SEP_LENGTH);
  const SepAtom *both =
      sep_atom_with(logic, first, SEP_LENGTH, sep_add(logic, length, sep_term(second, SEP_LENGTH)));
  for (int part = SEP_CONTENTS; part <= SEP_INITIALISED; part++) {
    FoTerm *key = fo_variable(logic, "i", logic->integer);
    FoTerm *later_key = sep_subtract(logic, key, length);
    FoTerm *early = fo_select(logic, sep_term(first, part), key);
    FoTerm *late = fo_select(logic, sep_term(second, part), later_key);
    bool is_blank = fo_select(logic, sep_term(second, SEP_INITIALISED), key) == logic->falsity;
    if (sep_is_same(early, late) || (part == SEP_CONTENTS && is_blank)) continue;
    both = sep_atom_with(logic, both, part,
                         fo_bind(logic, FO_LAMBDA, fo_terms(logic, key),
                                 fo_if(logic, sep_less(logic, key, length), early, late)));
  }
  return both;
}

const SepAtom *sep_take_array(SepProver *prover, SepState *state, FoTerm *address, Scalar type,
                              FoTerm *length) {
  FoLogic *logic = prover->logic;
  const SepAtom *first = starting_at(prover, state, state->chunks, address), *array = NULL;
  if (!length && !first) return NULL;
  FoTerm *size = length ? sep_scale(logic, length, num(scalar_bytes(type, 0)))
                        : sep_extent(prover, state, first, type);
  SepState rest = *state;
  SepAtoms pieces;
  if (!sep_take_bytes(prover, &rest, address, size, &pieces)) return NULL;
  vec_each (piece, &pieces) {
    const SepAtom *part = as_array(prover, &rest, *piece, type);
    if (!part) return NULL;
    array = array ? concatenate(logic, array, part) : part;
  }
  *state = rest;
  if (!array)
    return sep_atom(logic, new_array(logic, type, address, integer_number(logic, num(0)), NULL));
  return sep_atom_with(logic, array, SEP_ADDRESS, address);
}

FoTerm *sep_take_cell(SepProver *prover, SepState *state, FoTerm *address, Scalar type) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  SepState rest = *state;
  const SepAtom *array =
      sep_take_array(prover, &rest, address, type, integer_number(logic, num(1)));
  if (!array ||
      !sep_proves(prover, &rest, fo_select(logic, sep_term(array, SEP_INITIALISED), zero)))
    return NULL;
  *state = rest;
  FoTerm *value = fo_select(logic, sep_term(array, SEP_CONTENTS), zero);
  if (value->kind == FO_SELECT) sep_assume(prover, state, sep_in_range(logic, type, value));
  return value;
}

#include "vc/separation/bytes.h"

#include "vc/separation/family.h"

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

FoTerm *sep_count_elements(SepProver *prover, const SepState *state, FoTerm *bytes, int64_t width) {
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

// Those that are plainly empty are left out.
static void replace(SepProver *prover, SepState *state, const SepAtom *chunk,
                    const SepAtom *const *parts, int count) {
  sep_atoms_remove(prover->logic, &state->chunks, chunk);
  for (int i = 0; i < count; i++)
    if (!sep_coincide(prover, state, sep_atom_size(prover->logic, parts[i]), NULL))
      sep_atoms_add(prover->logic, &state->chunks, parts[i]);
}

static const SepAtom *array_from(FoLogic *logic, const SepAtom *array, FoTerm *index) {
  SepAtom rest = *array;
  rest.terms = fo_terms(
      logic, sep_add(logic, sep_atom_root(array), sep_scale(logic, index, num(array->shape->size))),
      sep_subtract(logic, sep_term(array, SEP_LENGTH), index));
  for (int i = sep_contents(0); i < array->terms.count; i++)
    vec_push(logic->arena, &rest.terms, map_from(logic, sep_term(array, i), index));
  return sep_atom(logic, rest);
}

// Gives the element at `index` a chunk for each member.
static void open_element(SepProver *prover, SepState *state, const SepAtom *array, FoTerm *index) {
  FoLogic *logic = prover->logic;
  SepShape known = {.size = array->shape->size};
  FoTerms values = {0};
  for (int i = 0; i < array->shape->members.count; i++) {
    if (!sep_proves(prover, state, fo_select(logic, sep_term(array, sep_initialised(i)), index)))
      continue;
    vec_push(logic->arena, &known.members, array->shape->members.items[i]);
    vec_push(logic->arena, &values, fo_select(logic, sep_term(array, sep_contents(i)), index));
    sep_assume(prover, state,
               sep_in_range(logic, vec_last(&known.members)->type, *vec_last(&values)));
  }
  SepAtoms parts = sep_shape_atoms(logic, &known, sep_atom_root(array_from(logic, array, index)),
                                   values, array->origin);
  sep_atoms_add(logic, &parts, sep_atom_with(logic, array, SEP_LENGTH, index));
  sep_atoms_add(logic, &parts, array_from(logic, array, sep_shift(logic, index, 1)));
  replace(prover, state, array, parts.items, parts.count);
}

// Replaces a chunk by its parts before and after `offset`, which lies within it. False if that is
// within an element, which has been opened instead.
static bool cut(SepProver *prover, SepState *state, const SepAtom *chunk, FoTerm *offset,
                const SepAtom *parts[2]) {
  FoLogic *logic = prover->logic;
  int64_t width = chunk->kind == SEP_ARRAY ? chunk->shape->size : 0;
  FoTerm *index = width ? sep_count_elements(prover, state, offset, width) : NULL;
  if (width && !index) {
    SepSum element = sep_difference(logic, state->aliases, offset, NULL);
    element.constant = num_multiply(num_floor_divide(element.constant, num(width)), num(width));
    if (sep_sum_divide(&element, num(width))) {
      open_element(prover, state, chunk, sep_sum_term(logic, element));
      return false;
    }
  }
  FoTerm *start = sep_atom_root(chunk);
  SepAtom bytes = {SEP_BYTES, fo_terms(logic, start, offset), .is_zeroed = chunk->is_zeroed,
                   .origin = chunk->origin};
  parts[0] = index ? sep_atom_with(logic, chunk, SEP_LENGTH, index) : sep_atom(logic, bytes);
  bytes.terms = fo_terms(logic, sep_add(logic, start, offset),
                         sep_subtract(logic, sep_atom_size(logic, chunk), offset));
  parts[1] = index ? array_from(logic, chunk, index) : sep_atom(logic, bytes);
  sep_atoms_remove(logic, &state->chunks, chunk);
  for (int i = 0; i < 2; i++) sep_atoms_add(logic, &state->chunks, parts[i]);
  return true;
}

const SepAtom *sep_starting_at(const SepProver *prover, const SepState *state, SepAtoms chunks,
                               FoTerm *address) {
  vec_each (chunk, &chunks)
    if (is_memory(*chunk) && sep_coincide(prover, state, sep_atom_root(*chunk), address))
      return *chunk;
  return NULL;
}

// Cuts the chunk that has the address, so that one comes nearer to starting there.
static bool cut_at(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size) {
  FoLogic *logic = prover->logic;
  FoTerm *one = integer_number(logic, num(1));
  const SepAtom *chunk = sep_locate(prover, state, address, size), *parts[2];
  if (!chunk) chunk = sep_locate(prover, state, address, one);
  if (!chunk) return sep_family_extract(prover, state, address);
  FoTerm *start = sep_atom_root(chunk);
  if (sep_knows(prover, state, sep_equal(logic, start, address))) {
    parts[1] = chunk;
  } else if (!cut(prover, state, chunk, sep_subtract(logic, address, start), parts)) {
    return true;
  }
  sep_atoms_remove(logic, &state->chunks, parts[1]);
  sep_atoms_add(logic, &state->chunks, sep_atom_with(logic, parts[1], SEP_ADDRESS, address));
  return true;
}

bool sep_take_bytes(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size,
                    SepAtoms *pieces) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  SepState rest = *state;
  *pieces = (SepAtoms){0};
  for (int steps = 0; !sep_coincide(prover, &rest, size, zero); steps++) {
    const SepAtom *chunk = sep_starting_at(prover, &rest, rest.chunks, address), *parts[2];
    if (!chunk && sep_knows(prover, &rest, sep_equal(logic, size, zero))) break;
    if (steps == SEP_MOST_PIECES || (!chunk && !cut_at(prover, &rest, address, size))) return false;
    if (!chunk) continue;
    FoTerm *own = sep_atom_size(logic, chunk);
    if (!sep_proves(prover, &rest, sep_at_most(logic, own, size))) {
      if (!sep_proves(
              prover, &rest,
              sep_and(logic, sep_at_most(logic, zero, size), sep_at_most(logic, size, own))))
        return false;
      if (!cut(prover, &rest, chunk, size, parts)) continue;
      chunk = parts[0], own = size;
    }
    sep_atoms_remove(logic, &rest.chunks, chunk);
    vec_push(prover->arena, pieces, sep_atom_with(logic, chunk, SEP_ADDRESS, address));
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

static bool fits_array(const SepAtom *chunk, const SepShape *shape) {
  if (!shape || chunk->kind == SEP_BYTES) return true;
  if (chunk->kind == SEP_ARRAY) return sep_shape_equal(chunk->shape, shape);
  vec_each (member, &shape->members)
    if (scalar_equal(member->type, chunk->type)) return true;
  return false;
}

FoTerm *sep_extent(const SepProver *prover, const SepState *state, const SepAtom *chunk,
                   const SepShape *shape) {
  FoLogic *logic = prover->logic;
  FoTerm *start = sep_atom_root(chunk), *extent = integer_number(logic, num(0));
  for (SepAtoms rest = state->chunks; chunk && fits_array(chunk, shape);
       chunk = sep_starting_at(prover, state, rest, sep_add(logic, start, extent))) {
    extent = sep_add(logic, extent, sep_atom_size(logic, chunk));
    sep_atoms_remove(logic, &rest, chunk);
  }
  return extent;
}

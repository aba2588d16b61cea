// Owned memory as runs of bytes: finding, cutting and joining chunks.
//
// A function that fails may have cut or joined chunks, but leaves the state with all its memory.
#pragma once

#include "vc/separation/state.h"

enum { SEP_MOST_PIECES = 256 };

// A chunk within which lie `size` bytes at the address, or NULL.
const SepAtom *sep_locate(SepProver *prover, const SepState *state, FoTerm *address, FoTerm *size);

// Removes those bytes from the state, and gives them as chunks in the order of their addresses.
bool sep_take_bytes(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size,
                    SepAtoms *pieces);

// Removes the right to free the block at the address. NULL if it is not owned.
const SepAtom *sep_take_block(SepProver *prover, SepState *state, FoTerm *address);

// One of the chunks that plainly starts at the address, or NULL.
const SepAtom *sep_starting_at(const SepProver *prover, const SepState *state, SepAtoms chunks,
                               FoTerm *address);

// `bytes / width`, or NULL unless that is exact.
FoTerm *sep_count_elements(SepProver *prover, const SepState *state, FoTerm *bytes, int64_t width);

// The bytes from the chunk's start to the end of those that plainly follow it. With a shape, it
// stops at a chunk that holds what an array of that cannot.
FoTerm *sep_extent(const SepProver *prover, const SepState *state, const SepAtom *chunk,
                   const SepShape *shape);

// That `size` bytes at the address lie within `extent` bytes at `start`.
FoTerm *sep_is_within(FoLogic *logic, FoTerm *address, FoTerm *size, FoTerm *start, FoTerm *extent);

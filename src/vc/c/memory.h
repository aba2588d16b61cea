// C's memory in first-order terms.
//
// A pointer is a block and an offset. The contents of memory are one abstract value, which is read
// through a function for each kind of cell, at an index that counts cells of that size. These are
// all views of the same bytes: a write says what its own view then holds, and that each view is
// unchanged where it does not overlap. So no assumption on aliasing is made, only on alignment.
#pragma once

#include "vc/c/integer.h"

// A number, or if it has a `block` a pointer whose offset is `number` times `unit` bytes.
typedef struct {
  FoTerm *number, *block;
  int64_t unit;
} CValue;

// For all values of the variables that meet the condition, the offsets from `low` up to `high`, in
// units of `unit` bytes. A missing bound is infinite, and a missing block is every block.
typedef struct {
  FoTerms variables;
  FoTerm *condition, *block, *low, *high;
  int64_t unit;
} Region;
typedef VEC(Region) Regions;

// A view of memory. Of a pointer there is one for its block, and one for its offset in each unit.
typedef struct {
  Scalar type;
  int shift;    // of a bit-field
  int64_t unit; // of a pointer's offset; 0 for its block
  FoSymbol *read;
} View;

typedef struct MemoryStep MemoryStep;

typedef struct {
  FoLogic *logic;
  const Program *program;
  FoSort *contents, *extents;
  FoSymbol *extent;   // of a block, in bytes; -1 unless it is live
  FoSymbol *writable; // of a block
  FoSymbol *is_heap;  // likewise
  FoSymbol *is_unset; // of a byte in some contents; only runs give it a meaning
  VEC(View) cells;
  VEC(MemoryStep *) steps;
  bool *uses_global;
  ProveAxioms axioms;
} CMemory;

CMemory *cmemory_new(FoLogic *logic, const Program *program);

// The alignment of the type, which is the unit of pointers to it.
int64_t cmemory_unit(const Layout *target);

// Whether values of the type can be loaded and stored.
bool cmemory_can_hold(Scalar type);
// One that fills whole bytes as a plain integer would counts as such.
bool cmemory_is_bit_field(Scalar type, int shift);
// What the addresses of such cells count, in bytes.
int cmemory_cell_unit(Scalar type, int shift);

CValue pointer_null(FoLogic *logic);
// The address of a global or a function.
CValue pointer_of_operand(CMemory *memory, Operand operand);
CValue pointer_move(FoLogic *logic, CValue pointer, FoTerm *count, int64_t stride);
// The pointer with its offset in another unit. `*is_aligned` is the condition for that to be exact.
CValue pointer_in_unit(FoLogic *logic, CValue pointer, int64_t unit, FoTerm **is_aligned);
// Of their offsets alone.
FoTerm *pointer_relate_offsets(FoLogic *logic, Relation relation, CValue a, CValue b);
FoTerm *pointer_equal(FoLogic *logic, CValue a, CValue b);
FoTerm *cvalue_equal(FoLogic *logic, CValue a, CValue b);
// From `b` to `a`, in steps of `stride` bytes, rounded down.
FoTerm *pointer_distance(FoLogic *logic, CValue a, CValue b, int64_t stride);

// `count` objects of that size.
Region region_of(FoLogic *logic, CValue start, FoTerm *count, int64_t size);
FoTerm *region_overlaps(FoLogic *logic, Region a, Region b);
// That each byte of the region is in one of the others.
FoTerm *region_is_within(FoLogic *logic, Region region, Regions others);

FoTerm *cmemory_extent(const CMemory *memory, FoTerm *extents, FoTerm *block);
FoTerm *cmemory_is_live(const CMemory *memory, FoTerm *extents, FoTerm *block);
FoTerm *cmemory_same_blocks(const CMemory *memory, FoTerm *extents, FoTerm *other_extents);
// For `writable` and `is_heap`.
FoTerm *cmemory_block_is(const CMemory *memory, FoSymbol *kind, FoTerm *block);
FoTerm *cmemory_is_valid(const CMemory *memory, FoTerm *extents, Region region, bool for_writing);

// The address is in the cell's unit. `target` is what a pointer is read as pointing to.
CValue cmemory_load(CMemory *memory, FoTerm *contents, CValue address, Scalar type, int shift,
                    const Layout *target);

// Each of these replaces `*contents` and returns what is known of the new value. The formula is
// only complete after `cmemory_finish`, when all the views are known.
FoTerm *cmemory_store(CMemory *memory, FoTerm **contents, CValue address, Scalar type, int shift,
                      CValue value);
FoTerm *cmemory_forget(CMemory *memory, FoTerm **contents, Regions regions);
FoTerm *cmemory_copy(CMemory *memory, FoTerm **contents, CValue target, CValue source,
                     FoTerm *size);
FoTerm *cmemory_fill(CMemory *memory, FoTerm **contents, CValue target, FoTerm *byte, FoTerm *size);

// Likewise for `*extents`; complete at once.
FoTerm *cmemory_resize(CMemory *memory, FoTerm **extents, FoTerm *block, FoTerm *size);

// What holds of the globals that were used when a function starts, or a whole program.
FoTerm *cmemory_start(CMemory *memory, FoTerm *contents, FoTerm *extents, bool is_whole_program);
void cmemory_finish(CMemory *memory);

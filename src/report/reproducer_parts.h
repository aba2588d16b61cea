// What the parts of reproducer_make share. The code that they write is C89 with GNU extensions, and
// includes no header, so that it fits any program.
#pragma once

#include "ir/pairs.h"
#include "report/reproducer.h"

#include <glib.h>

// A symbol that the reproducer names in a linked file, where it may be static.
typedef struct {
  const char *file, *name;
} Export;

typedef struct {
  Arena *arena;
  const Program *program;
  const Input *input;
  Property property;
  const Build *build;
  const char *source; // the file that the reproducer includes; the others are linked
  GString *prologue;  // goes before that file, out of reach of its macros
  GString *body;      // the statements of the function that makes the call
  Strings wrapped;    // functions whose calls the linker hands to the reproducer
  VEC(Export) exports;
  const char *limit;
} Writer;

static inline void writer_limit(Writer *writer, const char *limit) {
  if (!writer->limit) writer->limit = limit;
}

// The intrinsic that the function is. One of a pair that has no body only returns a choice.
static inline Intrinsic acting_intrinsic(const Program *program, const Function *function) {
  bool only_chooses = !function->intrinsic && !function->code.count && pair_of(program, function);
  return only_chooses ? INTRINSIC_NONDET : function->intrinsic;
}

// An initializer for the reproducer's type `reproducer_bits`.
const char *writer_bits(const Writer *writer, Num number, Scalar type);

// The C type that carries values of `type` into and out of calls.
const char *writer_type(Scalar type);

// An expression for where a block of the input is; NULL if C cannot name it.
const char *writer_block_address(Writer *writer, int index);

// Builds the input's memory and calls the function. The other arguments are as in Rehearsal.
void reproducer_write_call(Writer *writer, int lost_input, bool drops_result);

// Whether a clause of the function's contract starts there.
bool reproducer_is_at_clause(const Function *function, Position position);

// Compiled code evaluates no annotation. This has the reproducer compare what the call returns and
// leaves in memory with the outcome that was seen to break one, and fail if they are the same.
void reproducer_write_outcome(Writer *writer, const Finding *finding);

// Stands in for the functions that make choices or end the run.
void reproducer_write_choices(Writer *writer, const Choices *const *in_order, int count);

// Whether the reproducer stands in for the function that makes the choice at that instruction.
bool reproducer_controls(const Program *program, const Function *holder, const Instruction *site);

typedef struct {
  VEC(const Choices *) choices; // that the reproducer makes, in the order of their first use
  bool needs_others;            // the fault depends on choices that it cannot make
  bool ends_in_other_fault;     // a leak is followed by a fault that was not checked
  bool is_silent;               // as in Run
  int lost_input;               // likewise
  bool drops_result;            // a missing `return` may leave the leaked address in the result
} Rehearsal;

// Learns from the interpreter how the counterexample uses its choices.
Rehearsal reproducer_rehearse(const Writer *writer);

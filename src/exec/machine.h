// What symbolic execution knows of a program apart from any state: the rigid variables for its
// globals and functions, their initial contents, and the layout of frames.
#pragma once

#include "ir/ir.h"
#include "ir/property.h"
#include "logic/heap.h"

typedef struct Written Written;

typedef struct {
  Arena *arena;
  const Program *program;
  Term *symbols;             // globals, then functions; made on first use
  Chunk **initial;           // by global
  Ints **locals;             // by function
  Written *written;          // see exec/written/written.h
  const Predicate *argument; // a string of the command line; made on first use
  bool heeds_annotations;    // in proofs of safety
} Machine;

Machine *machine_new(Arena *arena, const Program *program);

Term machine_global(const Machine *machine, int index);
Term machine_function(const Machine *machine, int index);

// What a root stands for, or NULL.
const Global *machine_global_at(const Machine *machine, Term root);
const Function *machine_function_at(const Machine *machine, Term root);

// The global as the program starts. Constants stay here and are never part of a heap.
const Chunk *machine_initial_chunk(Machine *machine, int global);

// Where the function's IR_LOCAL instructions are.
const Ints *machine_locals(Machine *machine, const Function *function);

static inline Scalar machine_pointer_type(const Machine *machine) {
  return (Scalar){SCALAR_POINTER, machine->program->pointer_bits};
}

// Abstraction of a state to a sketch: what lies between the values of some registers becomes
// shapes, found by asking the prover which of them can be taken out.
#pragma once

#include "ir/sketch.h"
#include "kernel/take.h"

// What becomes of the record that a register points to.
typedef enum {
  ROLE_DEAD,   // the register is not mentioned
  ROLE_KEPT,   // it stays a record, unless others that nothing names hang from it
  ROLE_LIFTED, // it starts a shape
  ROLE_INNER,  // it may lie inside a shape
} PointerRole;

typedef struct {
  Arena *arena; // of the sketches
  const Function *function;
  Terms variables; // by register
} Sketcher;

// NULL if some instance is no shape.
Sketch *sketch_state(const Sketcher *sketcher, const Taker *taker, const State *state,
                     const PointerRole *roles);

// Sets the formula and the links.
void sketch_to_assertion(const Sketcher *sketcher, const Sketch *sketch, Assertion *assertion);

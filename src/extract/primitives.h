// What the types, functions and exceptions of the standard library become.
//
// In a template, $1 is the first operand or type argument that is not ghost. For OCaml, #1 is an
// integer operand as a native int, and a leading # says that the result is one; %1 is one as a Z.t,
// and a leading % cuts a Z.t down to the bits of the result; $W is the width of the first operand.
// For C, $0 is the type of the result, or if there is none of the first operand.
#pragma once

#include "ml/tree.h"

typedef struct {
  const char *library, *module; // a NULL module stands for any
  const char *name;
  const char *ocaml;
  const char *c;    // NULL if C has none
  const char *wide; // for OCaml, where a machine integer does not fit in a native int
} Primitive;

// NULL if the symbol is to be extracted from its definition, or has none.
const Primitive *primitive_of(const MlSymbol *symbol);

// For a function of bv or mach.bv.
const Primitive *primitive_of_bits(const char *name);

// Whether the sort is `name` of that library.
bool primitive_is_type(FoSort *sort, const char *library, const char *name);

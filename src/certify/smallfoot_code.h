// The code of Smallfoot procedures in the heap language. Variables are registers, globals too. A
// call passes in those that a caller can know of, and takes back those that the callee sets.
#pragma once

#include "certify/lexicon.h"
#include "ir/specification.h"

typedef struct {
  const Function *function;
  VEC(Named) inputs, outputs;
  // In the routine, of each of the function's registers. The inputs come first. The second half of
  // a pair is as many places further on as the function has registers.
  int *registers;
  int *starts; // of each instruction
} Interface;

typedef struct {
  Lexicon *lexicon;
  const Program *program;
  VEC(Interface *) interfaces; // by routine
  const char *obstacle;
} ProcedureTranslator;

// The number of the function's routine, which is given one if it has none.
int smallfoot_code_routine(ProcedureTranslator *translator, const Function *function);

// Gives routines to its callees. Sets the obstacle if something cannot be translated.
Routine smallfoot_code_translate(ProcedureTranslator *translator, const Interface *interface);

// NULL if the assertion has no link to that register.
const Link *assertion_link_to(const Assertion *assertion, int index);

// The number that a register stands for, or TERM_NONE.
Term register_numeral(const Function *function, int index);

// Whether one of the instructions from `from` to before `to` sets the register.
bool register_is_set(const Function *function, int index, int from, int to);

// The code of C functions in the heap language.
#pragma once

#include "certify/lexicon.h"
#include "kernel/proof.h"

// The body of a function within a routine: its own, or that of a call which is entered.
typedef struct Body {
  const Function *function;
  const struct Body *caller;
  int base;              // its first register
  int *starts;           // of each instruction
  struct Body **entered; // by instruction
} Body;

typedef struct {
  Lexicon *lexicon;
  const Program *program;
  VEC(const Function *) functions; // one for each routine; any other function is entered
  Ints freed;                      // kinds of cell
  const char *obstacle;
} CodeTranslator;

// Returns the body of the function itself. Sets the obstacle if something cannot be translated.
const Body *c_code_translate(CodeTranslator *translator, const Function *function,
                             Routine *routine);

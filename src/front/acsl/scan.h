// The tokens of ACSL, and the expansion of C's macros among them.
#pragma once

#include "base/num.h"
#include "base/rejection.h"

typedef enum { ACSL_WORD, ACSL_INTEGER, ACSL_LITERAL, ACSL_SIGN, ACSL_END } AcslTokenKind;

typedef struct {
  AcslTokenKind kind; // a literal is a string or a real number
  const char *text;   // a word includes its backslash; a Unicode sign has its ASCII spelling
  Num value;
  Position position;
  const char *start, *end; // in the source; those of the use, for a token from a macro
} AcslToken;
typedef VEC(AcslToken) AcslTokens;

// Adds the tokens of a text that starts at `position`.
void acsl_scan(Rejection *rejection, const char *text, const char *end, Position position,
               AcslTokens *tokens);

// The first word of an annotation, which may be empty. `*after` is where it ends.
const char *acsl_first_word(const char *text, const char *end, const char **after);

// Gives the text of a macro after its name, or NULL. It starts with '(' if it takes arguments.
typedef struct {
  const char *(*find)(void *context, const char *name);
  void *context;
} AcslMacros;

// Adds the tokens to `expanded`, with macros replaced.
void acsl_expand(Rejection *rejection, AcslMacros macros, AcslTokens tokens, AcslTokens *expanded);

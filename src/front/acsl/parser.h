// What the files of the ACSL parser share.
#pragma once

#include "front/acsl/parse.h"

typedef struct {
  Rejection *rejection;
  Arena *arena;
  AcslScope scope;
  AcslToken *token; // the next; an ACSL_END follows the last
  Strings bound;    // the names of the logic that hide C's
  int depth;
} AcslParser;

static inline bool acsl_token_is(const AcslToken *token, const char *text) {
  return strcmp(token->text, text) == 0;
}

// parse_type.c

bool acsl_accept(AcslParser *parser, const char *text);
void acsl_expect(AcslParser *parser, const char *text);
_Noreturn void acsl_reject_token(AcslParser *parser, const char *wanted);
const char *acsl_parse_word(AcslParser *parser);
// Goes one level deeper. The caller lowers `depth` again.
void acsl_descend(AcslParser *parser);
bool acsl_is_bound(const AcslParser *parser, const char *name);

bool acsl_starts_type(AcslParser *parser, const AcslToken *token);
// With any stars after it.
AcslType acsl_parse_type(AcslParser *parser);
// Adds their names to `bound`.
AcslBinders acsl_parse_binders(AcslParser *parser);
// None if no brace follows.
Strings acsl_parse_labels(AcslParser *parser);

// parse_term.c

Acsl *acsl_parse_term(AcslParser *parser);

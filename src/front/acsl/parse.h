// From the tokens of ACSL to its syntax tree.
#pragma once

#include "front/acsl/scan.h"
#include "ir/annotation.h"

// What C's names mean at the place of an annotation.
typedef struct {
  void *context;
  // Turns an ACSL_NAME into a variable or a number, if it is one.
  void (*resolve)(void *context, Acsl *name);
  // By a typedef's name, "struct tag", or the usual spelling of a basic type. NULL if unknown.
  const Layout *(*find_type)(void *context, const char *name);
  const Layout *(*pointer_to)(void *context, const Layout *target);
} AcslScope;

typedef struct {
  AcslDefinitions definitions;
  AcslClauses clauses;
} AcslAnnotation;

AcslAnnotation acsl_parse(Rejection *rejection, AcslScope scope, AcslTokens tokens);

// Whether a clause of a contract, or any annotation, may start with this word.
bool acsl_starts_clause(const char *word);
bool acsl_is_keyword(const char *word);

// WhyML programs as OCaml or C, with their ghost code erased. See docs/extract.md.
#pragma once

#include "ml/tree.h"

typedef enum { EXTRACT_OCAML, EXTRACT_C } ExtractLanguage;

typedef struct {
  ExtractLanguage language;
  const char *file;
  Strings names; // of the modules and functions to start from; if empty, all of the file's
} ExtractRequest;

// The source text, which lives in the program's arena; or NULL, with the cause in `error`.
const char *extract_program(const MlProgram *program, const ExtractRequest *request,
                            Diagnostic *error);

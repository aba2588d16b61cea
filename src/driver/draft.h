// The annotations that `infer` has for a program so far, and the program as it reads with them.
#pragma once

#include "driver/insertion.h"
#include "front/c/front.h"
#include "report/annotate.h"

// Of one function. Each is tried in this order until the function checks. An echo hands back each
// case of the full precondition as it was, which suits a function that only reads.
typedef enum { FORM_SHORT, FORM_FULL, FORM_ECHO, FORM_NONE } Form;

typedef struct {
  const Function *function; // in the program as it was
  int file;
  Judgement inferred;
  Proofs cases; // empty if it gets no contract: it has one, or is `main`, or was not proved
  Form form, form_before_echo;
  bool has_tried_full, has_tried_echo, short_form_checks;
  bool omits_numbers; // that the contracts of its callees do not let it promise
  Annotation contract;
  Annotation *loops;
  bool is_checked;  // with its annotations alone
  Finding obstacle; // if not
} Entry;

typedef struct {
  Arena *arena;
  FrontOptions front;
  FileText *sources;
  Glossary glossary;
  VEC(Entry) entries;
} Draft;

FileText draft_text(const Draft *draft, int file);

// The program of those texts, and by entry the function there. NULL if they do not read.
Program *draft_load(const Draft *draft, Arena *arena, const Function **functions,
                    Diagnostics *errors);

// The statement that a program meets its contract, as a tree of coq/Programs.v and as text.
#pragma once

#include "certify/heap_program.h"
#include "certify/tree.h"

#define PROGRAM_CONSTRUCTORS                                                                       \
  "Into Assign Choose Jump Branch Load Store Allocate Free Invoke Return Stop Procedure Contract " \
  "Specified Plain At Meeting Calling Executes Weakens Unfolds Splits Closes Annotation Outline "  \
  "ProgramProof "

json_t *contract_tree(const HeapProgram *program, const Outline *outline);
json_t *program_tree(const HeapProgram *program);

// Appends the name in a form that is plain and unlike the others, or null if it has none.
void labels_add(json_t *labels, const char *name);

// Labels for its symbols, procedures, registers and contract.
json_t *program_names(const HeapProgram *program);

void program_describe(GString *text, const json_t *statement, const json_t *names);

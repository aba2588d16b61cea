// Turns the prover's arguments into the evidence of coq/Checker.v. Nothing here is trusted.
#pragma once

#include "certify/branch.h"

// What the first lemma's right-hand side is to the entailment.
typedef struct {
  int conclusion;       // the index of the one that it is, unless there is a `choice`
  const Symbol *choice; // it calls this, the theory's last symbol, whose clauses they are
  FlatEntailment
      *frames; // if not NULL, this gets as conclusions its products with what is left over
} Reading;

// The kernel has checked the argument, whose first lemma is a statement of the entailment.
Elaboration elaborate_argument(const FlatEntailment *entailment, const Argument *argument,
                               Reading reading);

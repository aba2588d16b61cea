// The kinds of claim that a certificate may hold.
#pragma once

#include "base/arena.h"

#include <glib.h>
#include <jansson.h>

// In the Coq module, `soundness : forall s p, check s p = true -> meaning s`.
typedef struct {
  const char *name;
  const char *module, *meaning, *soundness;
  const char *constructors; // that its trees may use, as tree_print wants them
  // Appends lines that say what the statement means. Coq has accepted the statement; the names may
  // be any JSON.
  void (*describe)(GString *text, const json_t *statement, const json_t *names);
} ClaimKind;

// The constructors of sums, facts and refutations, and those of an entailment and its proof.
#define LINEAR_CONSTRUCTORS " Const Plus Nonnegative Zero Nonzero Times Absurd Split Differ "
#define ENTAILMENT_CONSTRUCTORS                                                                    \
  LINEAR_CONSTRUCTORS "true false Struct Call Atom Formula Exists Entailment Evidence Summarised " \
                      "Summary Situation Proved Statement Distinguish Replace Clash Arithmetic "   \
                      "Cases Unfold Locate Frame Apply Fold Avoid Finish "

// NULL if there is none.
const ClaimKind *claim_kind_named(const char *name);

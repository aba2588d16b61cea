// The claims that `solve` makes of a script: one for each case of a check-sat.
#pragma once

#include "front/smt/script.h"
#include "kernel/decide.h"

#include <jansson.h>

// Where a case is in a script. Both numbers count from 0.
typedef struct {
  const SmtQuery *query;
  int number, which;
} CasePlace;

// Whether the case has no model if its entailment is valid. The entailment is about a heap with no
// further records; those cannot make an inexact formula false, but can make an exact one so.
bool case_follows_from_entailment(const SmtCase *each);

// Adds the claim of a decision that is not unknown, or why it cannot be certified.
void solve_certify(json_t *certificate, CasePlace place, const Decision *decision);

void solve_leave_uncertified(json_t *certificate, int number, const char *reason);

// Translates the script again. Returns NULL if each claim is the one that it gives, and every
// check-sat is either settled by claims or listed as not certified; otherwise what differs.
const char *solve_confirm_certificate(Arena *arena, const json_t *certificate, const char *path);

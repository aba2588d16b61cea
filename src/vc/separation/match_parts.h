// What the two halves of the matcher share.
#pragma once

#include "vc/separation/match.h"

// A match in progress. It is copied by assignment.
typedef struct {
  SepProver *prover;
  const SepDemand *demand;
  SepSearch *search;
  SepState state;
  SepBindings bindings; // of the formula's variables, perhaps to terms with unknowns
  FoTerms unknowns;
  SepAtoms wanted, taken;
  SepClaims claims;
  int index, folds;
} Match;

// Matches all that is still wanted.
bool match_continue(Match match);
// Matches one atom, which is no longer among those wanted, and then the rest.
bool match_atom(Match match, const SepAtom *atom);

static inline bool match_is_closed(const Match *match, const FoTerm *term) {
  return !sep_mentions_any(term, match->unknowns) && !sep_has_read(term);
}

// Makes the terms equal, by a value for an unknown or else by a claim.
void match_unify(Match *match, FoTerm *pattern, FoTerm *actual, SepClaim kind);
// Wants what the case does as well. False if its claims are refuted at once.
bool match_add_case(Match *match, SepCase more, bool is_one_of_several);
// Records why the match fails, and returns false.
bool match_fail(const Match *match, SepStage stage, const SepOrigin *origin);
// Advises to open what is folded at the address.
void match_advise_opening(const Match *match, FoTerm *address);

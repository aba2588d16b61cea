// The preconditions that a search for a proof of safety starts from.
#pragma once

#include "shape/derive.h"

typedef struct {
  Precondition pre;
  const Assumptions *assumptions; // that it was derived from; NULL for the usual ones too
  const WrittenCase *written;     // that it is a copy of; then it must stay as it is
  bool is_repaired;               // as the analysis goes
  bool enters_callees;            // see Proof
  unsigned tried;                 // a bit for each strategy
  bool meets_fault;               // some analysis of it did
  bool is_spent;                  // no other precision would do better with it
} Candidate;

typedef VEC(Candidate *) Candidates;

// What a search is told beforehand.
typedef struct {
  const WrittenCase *written; // the case of the function's contract to prove; may be NULL
  Predicates known;           // to be used where they fit
  bool infers_no_invariants;  // nor a precondition
  bool is_for_reading;        // short invariants are worth some more attempts
  bool is_modular;            // no callee that has a contract and a loop is entered
} Guidance;

// The likeliest first. Sets the assumptions that they were derived from.
Candidates candidates_propose(Arena *arena, const Task *task, const Guidance *guidance,
                              Assumptions *assumptions);

bool candidate_walks_structure(const Candidate *candidate);

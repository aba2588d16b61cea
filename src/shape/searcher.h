// What the parts of search.h share.
#pragma once

#include "shape/analysis.h"
#include "shape/search.h"
#include "shape/synthesis.h"

enum {
  MOST_STRENGTHENINGS = 6,
  MOST_REPAIRS = 14,
  FIRST_STEPS = 100000,
  STEPS_PER_INSTRUCTION = 150,
  TOTAL_STEPS = 2100000,
  COUNTLESS_PATHS = 1 << 30,
  DEAD_EDGE_STEPS = 60000
};
// In instructions.
enum { SMALL_FUNCTION = 60, LARGE_FUNCTION = 600, HUGE_FUNCTION = 4000, MUCH_ARITHMETIC = 100 };

typedef struct {
  Cuts cuts;
  Precision precision;
  Detail detail;
  int64_t steps;
  bool is_for_large_code;  // worth trying only after a search has run out of steps
  bool is_for_leaves;      // only with the usual precondition, and where little is called
  bool follows_invariants; // those that are written
  bool is_first, needs_predicates;
  Brevity brevity;
} Strategy;

struct ShapeSearch {
  Arena *arena;
  const Task *task;
  Budget budget; // of the attempt under way
  int64_t steps_left;
  Prover *prover;
  Guidance guidance;
  Candidates candidates;
  Assumptions assumptions;
  Samples samples;
  FieldRole **roles; // NULL until samples are taken

  const Strategy *last_strategy; // of the last success
  Candidate *last_candidate;
  Aliases aliases; // that the last analysis with repairs met
  int readings_tried;
  bool tried_as_written, has_sought_likelier, was_too_large, has_countless_paths, is_hopeless;
  const Finding *obstacle;
};

extern const Claim SAFETY;

// False if the detail gives nothing that another does not.
bool search_find_predicates(ShapeSearch *search, Detail detail, Predicates *predicates);

const Checked *search_check(ShapeSearch *search, const Task *task, const Claim *claim,
                            const Proof *proof, int64_t steps);

Analysis search_analyse(ShapeSearch *search, Request *request, int64_t steps);

const Checked *search_finish_proof(ShapeSearch *search, const Request *request, Proof *proof,
                                   int64_t steps);

bool search_find_next(ShapeSearch *search, const Strategy **strategy, Candidate **candidate);

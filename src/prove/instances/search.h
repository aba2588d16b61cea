// What the parts of the search for instances share.
#pragma once

#include "prove/instances/oracle.h"
#include "prove/instances/rule.h"

// How freely a quantifier is used.
typedef enum {
  SOURCE_FACT,
  SOURCE_AXIOM,
  SOURCE_LEMMA,
  SOURCE_DEFINITION,
} Source;

typedef struct Known {
  int generation;    // what it cost to come upon the term
  unsigned prepared; // bit 1 if it may have to be true, bit 0 if false
  Source source;     // of a quantifier
  Ground *witnessed; // the body of a quantifier at its witnesses
  Grounds instances;
  bool is_asserted;
  int valued_round, relevant_round;
  Num value;
} Known;

// The terms that matter in a model and apply one symbol, one for each list of values.
typedef struct {
  const void *symbol;
  Grounds calls;
} Family;

typedef struct {
  Ground *quantifier;
  const RulePlan *plan;
  Ground *matched[RULE_MOST_STEPS];
  int cost;
  bool is_conflict; // it is false in the model
  int order;
} Candidate;

typedef struct {
  GroundStore *store;
  Oracle *oracle;
  Arena *arena, *round_arena;
  GHashTable
      *definitions;    // the formulas of each recursive or inductive symbol; outlives the search
  GHashTable *defined; // the symbols whose formulas are asserted
  GHashTable *tried;   // candidates that were taken
  Grounds touched, roots;
  int round, level;
  int64_t work; // that is left

  // For the current model.
  GHashTable *table; // calls by their symbol and values
  VEC(Family) families;
  Grounds active, simple, indexes;
  VEC(Candidate) candidates;
  int next_level; // the least at which there is more to try
} Search;

// model.c

// The term is closed and was asserted, or is a constant.
Num model_value_of(Search *search, Ground *term);
Known *search_know(Search *search, Ground *term, int generation);
// Finds the terms and quantifiers by which the model satisfies the roots.
void model_survey(Search *search);
const Grounds *model_family(const Search *search, const void *symbol);

// Values for the variables of one quantifier.
typedef struct {
  Search *search;
  Num values[RULE_MOST_VARIABLES];
  Ground *const *matched;
  int matched_count;
  int missing;   // calls that the model does not have
  bool is_novel; // one of them has an argument that was computed anew
} Guess;

// False if the value depends on a call or a quantifier that the model does not have.
bool model_guess(Guess *guess, Ground *term, Num *value);

// match.c

// Adds the candidates that are not true in the model.
void match_quantifier(Search *search, Ground *quantifier);
// The body at the terms that were matched.
Ground *match_instance(Search *search, const Candidate *candidate);
GHashTable *match_new_set(void);

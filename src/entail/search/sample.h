// Makes up models of left-hand sides: to refute a sequent, and to weed out false conjectures before
// any work is spent on them. The choices are pseudo-random, and the same in every run.
#pragma once

#include "entail/calculus/model.h"
#include "entail/calculus/sequent.h"

typedef struct Sampler Sampler;

Sampler *sampler_new(Theory *theory, Budget *budget);

// The last model stays.
void sampler_free(Sampler *sampler);

typedef struct {
  int least, most; // how many times each predicate is unrolled, where that is free
  int aliasing;    // the percentage of free pointers that get a value already in use
  Term intruder;   // a variable that, if it is free, becomes the address of a record
  bool is_deep;    // fix the integers first, and unroll as far as that takes
  bool is_loose;   // keep most integers away from their bounds
  int limit;       // if not 0, how deep clauses with records, and those without, may nest
  int64_t steps;
} Style;

// The model is of the atoms that are not framed, and lasts until the next one is made. NULL if none
// was found.
const Model *sampler_draw(Sampler *sampler, const Sequent *sequent, Style style);

// The atom on the left that a record of the last model comes from.
int sampler_owner(const Sampler *sampler, int record);

// Replaces the stack of the last model by the values of the terms.
void sampler_rebase(Sampler *sampler, const Terms *terms);

// Evaluates the right-hand side on the last model.
Truth sampler_judge(Sampler *sampler, const Sequent *sequent, int64_t steps);

Evaluator *sampler_evaluator(const Sampler *sampler);

// TRUTH_FALSE if one of that many small models refutes the sequent; it is then the last one.
// TRUTH_UNKNOWN if there seem to be no small models.
Truth sampler_test(Sampler *sampler, const Sequent *sequent, int trials, Term intruder);

const Model *sampler_model(const Sampler *sampler);

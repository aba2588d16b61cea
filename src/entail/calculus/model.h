// Concrete stacks and heaps, and the truth of formulas in them.
#pragma once

#include "entail/calculus/expansion.h"

typedef struct {
  const Symbol *symbol;
  int start; // where its address, and then its fields, are in `words`
} Record;

typedef struct Model {
  VEC(int64_t) stack; // by the number of a universal variable
  VEC(Record) records;
  VEC(int64_t) words;
} Model;

typedef enum { TRUTH_UNKNOWN, TRUTH_TRUE, TRUTH_FALSE } Truth;

// Keeps its memory between evaluations.
typedef struct Evaluator Evaluator;

Evaluator *evaluator_new(Theory *theory);
void evaluator_free(Evaluator *evaluator);

// After a true evaluation, it holds the expansion that was found.
Expansion *evaluator_expansion(Evaluator *evaluator);

// Whether the heap, or a part of it if `is_open`, satisfies the formula for some values of the
// existential variables, which are numbered below the size of the stack too. It is unknown if the
// records are not a heap.
Truth evaluator_run(Evaluator *evaluator, const Model *model, const Formula *formula, bool is_open,
                    Budget *budget);

// After a true evaluation: the atom of the formula that took a record, or -1; and whether a
// variable has a value, and which.
int evaluator_taker(const Evaluator *evaluator, int record);
bool evaluator_value(const Evaluator *evaluator, Term variable, int64_t *value);

// A sum of universal variables.
Num model_value(const Model *model, Term sum);

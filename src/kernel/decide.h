// Entailment and satisfiability, by the full prover: a checked proof, a checked countermodel, or
// unknown.
//
// Heaps are read as records. A chunk is at a variable, has a constant size, and has its cells at
// constant offsets; a cell that it lacks holds any value. Chunks of different size or storage are
// different kinds of record. Values are integers, and no chunk is at 0. A pointer is a variable or
// a constant, and facts about pointers are equations and disequations. Anything else is unknown.
//
// Predicates need only a name, an arity and rules, not predicate_finish. Rules may have any facts,
// and need no root and no chunk. Instances may have holes. An instance whose size is TERM_NONE, or
// a variable that nothing else mentions, has any size.
#pragma once

#include "base/budget.h"
#include "entail/derivation.h"

typedef enum { DECISION_UNKNOWN, DECISION_VALID, DECISION_INVALID } DecisionKind;

typedef struct Argument Argument;

typedef struct {
  DecisionKind kind;
  const char *reason; // why it is unknown

  // If it is valid: the proof (else only its statement), and under LEFTOVER_ANY the cases of what
  // is left over. Each frame is in variables of its own. Its slots are those of the left-hand heap,
  // then those of the right-hand heap past `slot_count`.
  const Argument *argument;
  Heaps frames;

  // If it is invalid: a model of the left-hand heap that satisfies no choice. It has only slots and
  // chunks, and all their terms are constants.
  Heap countermodel;
  const struct Model *model; // the same, for the statement that is the argument's first lemma
} Decision;

// Whether `left` entails one of the choices, which agree in their `leftover` and `slot_count` and
// in the number of their slots; their own `left` is not read. With no choices, it is valid if
// `left` has no model. The budget is spent at about a step a microsecond.
Decision decide_entailment(Arena *arena, const Heap *left, const Entailment *choices, int count,
                           Budget *budget);

// True only if the entailment is valid in the memory model of C, where it also matters which bytes
// are defined. The slots must be defined.
bool decide_on_bytes(const Entailment *entailment, Budget *budget);

// Abduction: looks for atoms and facts whose addition keeps the left-hand heap satisfiable and
// makes the entailment valid. On success `missing` has them, in the variables of the left-hand heap
// and new ones, and the decision is about the enlarged heap.
Decision decide_abduction(Arena *arena, const Entailment *entailment, Budget *budget,
                          Heap *missing);

// Evidence that one symbolic heap entails another.
#pragma once

#include "heap/unfold.h"

// What may be left of the left-hand heap once the right-hand one is taken out of it.
typedef enum {
  LEFTOVER_ANY,     // a frame, or garbage that nobody minds
  LEFTOVER_NO_HEAP, // anything but blocks from malloc
  LEFTOVER_NONE,
} Leftover;

// `left` entails `right`, whose first `slot_count` slots are to match the last ones of `left`.
typedef struct {
  const Heap *left, *right;
  int slot_count;
  Leftover leftover;
} Entailment;

// Each step rewrites the left-hand heap to a weaker one.
typedef enum {
  STEP_EMPTY,  // add the empty segment from `first.head` to itself
  STEP_APPEND, // replace `first` and `second`, which starts at the hole of `first`, by their join
  STEP_FOLD,   // replace an instance of a rule of `first.head.predicate` by the call it derives
  STEP_NO_ELEMENTS, // add `first`, an array of owned pointers that owns nothing
  STEP_ELEMENT, // replace `second`, whose root is in the first slot of `first`, by that one slot
  STEP_JOIN_ELEMENTS, // replace `first` and `second`, which starts where `first` ends, by their
                      // join
} StepKind;

typedef struct {
  StepKind kind;
  Instance first, second;
  int rule;
  int open_call; // of a fold: the rule's instance that has the hole `first.hole`, or -1
  TermMap substitution;
} Step;

// After the steps, the heap holds the right-hand heap under the substitution, atom for atom.
typedef struct {
  VEC(Step) steps;
  TermMap substitution;
} Derivation;

// A move towards showing that a heap entails one of several others.
typedef struct {
  enum { ADVICE_GIVE_UP, ADVICE_SPLIT, ADVICE_MATCH } kind;
  Split split;
  int choice;
  Derivation derivation;
} Advice;

// Advises on entailments that share their left-hand heap.
typedef struct {
  Advice (*advise)(void *context, Arena *arena, const Entailment *choices, int count);
  void *context;
} Advisor;

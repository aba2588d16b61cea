// What the kernel checked, in the source's own names.
#pragma once

#include "kernel/check.h"
#include "logic/heap_print.h"

// Sets the judgement's precondition, postcondition and predicates.
void describe_contract(Arena *arena, const Proofs *cases, Judgement *judgement);

// Shows the precondition of one case to `see`, and then each postcondition, just after printing it.
typedef struct {
  void (*see)(void *context, Naming *naming, const Heap *heap, const char *const *slot_names,
              const char *text);
  void *context;
} HeapViewer;

void describe_heaps(Arena *arena, const Checked *checked, const HeapViewer *viewer);

// Adds one case to the judgement's contract. If `taken` is given, the text is that of an
// annotation, whose logical variables avoid those names. The viewer may be NULL.
void describe_case(Arena *arena, const Task *task, const Contract *contract, const Strings *taken,
                   const HeapViewer *viewer, Judgement *judgement);

// Unless the formula, which may be NULL, has it already.
void describe_add_disjunct(Arena *arena, const char **formula, const char *disjunct);

// Takes out what the library's models keep to themselves, and returns the variables that it held.
Terms describe_hide_models(Arena *arena, const Machine *machine, Heap *heap);

// A TermNamer for globals and functions, whose context is the Machine.
const char *describe_rigid(void *context, Term variable);

// Sets the judgement's explanation: the assumptions behind the contract, and each step from them.
void describe_inference(Arena *arena, const Checked *checked, Judgement *judgement);

const char *describe_predicate(Arena *arena, Machine *machine, const Predicate *predicate);

// What a variable of a location of the checked system stands for there, such as "i", "p->count" or
// "size(sll(x))". The context is a Spot.
typedef struct {
  Arena *arena;
  const Checked *checked;
  int location;
} Spot;

const char *describe_variable(void *spot, Term variable);

// A sentence such as "x is a list of one cell and n is 3"; NULL if the input holds nothing.
const char *describe_input(Arena *arena, const Program *program, const Judgement *refutation);

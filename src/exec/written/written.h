// The heap contracts and loop invariants that are written in a C program, as symbolic heaps. They
// may speak of shapes and of linear arithmetic; docs/contracts.md has the notation.
#pragma once

#include "exec/machine.h"

// The slots of each heap are those of the precondition, and then the function's registers.
typedef struct {
  int head;
  Position position;
  Heaps disjuncts;
} WrittenInvariant;

// One disjunct of a precondition, with the rest of the contract as it reads under that. The slots
// are as in a Contract.
typedef struct WrittenCase {
  const Function *function;
  Heap pre;
  Heap demand; // `pre` without the facts that hold of all real memory
  Heaps posts;
  VEC(WrittenInvariant) invariants;
  const char **names; // by slot: as an invariant would write its value; may be NULL
  bool is_owning;     // the nodes that the text borrows are taken to be blocks from malloc
} WrittenCase;

typedef struct {
  // Those that are written come first. A function with no contract has one, with no slots.
  VEC(WrittenCase) cases;
  int written_count;
  bool is_spatial;  // so that its contract accounts for all the memory that it uses
  Diagnostic error; // what is not understood, if it has a message
} WrittenFunction;

// From now on the machine's proofs of safety heed the program's annotations.
void written_enable(Machine *machine);

// NULL if the function has no annotations, or they are not heeded.
const WrittenFunction *written_function(Machine *machine, const Function *function);

bool written_has_contract(const Machine *machine, const Function *function);

const WrittenInvariant *written_invariant(const WrittenCase *written, int head);

// Whether the program's text defines the predicate.
bool written_defines(const Machine *machine, const Predicate *predicate);

// The program's predicates that are understood, and their owning forms.
Predicates written_predicates(Machine *machine);

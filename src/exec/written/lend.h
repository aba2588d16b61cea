// Lending memory to a callee. A contract that borrows some bytes may be given any live ones: a part
// of a local, of a global or of a block from malloc. They are taken out for the call, as a borrowed
// chunk, and put back afterwards.
#pragma once

#include "exec/state.h"
#include "heap/unfold.h"

typedef struct {
  Term hidden; // the address of the lender meanwhile; TERM_NONE for a constant
  Term offset, size;
  int slot; // holds the lender's real address
} Loan;

typedef VEC(Loan) Loans;

typedef struct {
  Loans loans;
  Term missing;   // a bound that kept something from being lent, or TERM_NONE
  bool has_split; // a chunk that is wanted may be inside the instance that `split` names
  Split split;
} Lending;

// Changes the heap of a calling state so that it has the borrowed chunks of `demand`, as far as it
// plainly can. Also names the defined values that those chunks are to hold.
Lending lend(Arena *arena, Machine *machine, State *call, const Heap *demand,
             bool may_lend_constants);

// Whether each lender is still in what the callee leaves to its caller.
bool loans_are_kept(const Loans *loans, const Heap *frame);

// After the postcondition was added, with the result as the last slot. False if something that was
// lent has not come back.
bool loans_repay(Arena *arena, const Loans *loans, Heap *heap);

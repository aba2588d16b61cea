// Written contracts. A function that has one is checked on its own: it takes and gives parts of
// the heap with IR_TAKE and IR_GIVE, and that is also how it calls a function by its contract,
// acquires and releases a resource, or runs calls in parallel.
#pragma once

#include "ir/ir.h"
#include "ir/property.h"
#include "logic/heap.h"

typedef struct WrittenFormula WrittenFormula;
typedef struct Vocabulary Vocabulary;

typedef struct {
  Term condition;                 // an equation or a disequation
  const WrittenFormula *sides[2]; // where it fails, and where it holds
} Conditional;

// The separating conjunction of a heap, which has no slots, and of one side of each conditional.
struct WrittenFormula {
  Heap heap;
  VEC(Conditional) conditionals;
};

// A variable of a formula, and the register that holds its value. A witness is an output: the
// formula is to hold for some value of it, which the register then gets.
typedef struct {
  Term variable;
  int index;
  bool is_witness;
} Link;

// A variable of the source, by the front end's number for its name, and its register.
typedef struct {
  int name, index;
  enum { NAMED_PARAMETER, NAMED_LOCAL, NAMED_GLOBAL } kind;
} Named;

// A number other than 0 may be an address like any other value, so it is a register of which only
// the function's background facts are known.
typedef struct {
  uint64_t number;
  int index;
} Numeral;

// The sequential command that an IR_TAKE or an IR_GIVE stands for, which a certificate runs.
typedef enum {
  DEED_NONE,    // it is about other processes
  DEED_CHOOSE,  // its one witness gets any value
  DEED_XOR,     // its witness gets the exclusive or of the `arguments`
  DEED_NEW,     // of its one chunk
  DEED_DISPOSE, // likewise
  DEED_CALL,    // of `callee`; the next two instructions belong to it
} Deed;

// A formula at one place in a function. Its variables that have no link are existential.
struct Assertion {
  const WrittenFormula *formula; // NULL, in a loop, for an invariant that is to be inferred
  VEC(Link) links;
  Position position;
  Property property; // that is violated if the formula cannot be taken
  const char *role;  // for messages, such as "the precondition of push"
  const char *text;  // as written
  Deed deed;
  int callee;
  VEC(Named) arguments; // for a callee's parameters and locals; an operand 0 has NO_REGISTER
};

// The loop's instructions run from its head to before `end`. It is entered only at its head, and
// left only by a jump to `end` from before `body`. Loops are in the order of their heads.
typedef struct {
  Assertion invariant;
  int body, end;
} LoopSpecification;

// The registers that an assertion reads are also the `arguments` of its instruction: for an
// invariant, of each jump to the head, and for the postcondition, of the return.
//
// The function starts in exactly `pre` and must end in exactly `post`. Every register starts with
// an arbitrary value, and nothing is promised about termination.
struct Specification {
  Assertion pre, post;
  Assertion background;         // facts about registers that are never set, which always hold
  VEC(LoopSpecification) loops; // one for each of the function's
  VEC(Named) variables;
  VEC(Numeral) numerals;
  Ints callees;                 // whose contracts it takes and gives, once for each call
  const Layout *record;         // of every cell
  Diagnostics races;            // on variables, which the front end finds
  const Vocabulary *vocabulary; // if an invariant may be left open; see ir/sketch.h
  // Where the language gives a predicate two meanings, the whole program under the other, which
  // `reading` then describes.
  const Program *other_reading;
  const char *reading;
};

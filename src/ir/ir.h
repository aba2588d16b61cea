// Control-flow programs: functions as flat arrays of instructions over typed registers and memory.
//
// A value is a number, or a pointer: a block and a byte offset. The null pointer is the number 0.
// An integer as wide as a pointer may hold a pointer, and a pointer may hold a number. A value that
// comes from uninitialised storage is arbitrary and marked undefined, as is all computed from it.
//
// A new member that the C front end sets must also be listed in driver/project/codec.c.
#pragma once

#include "base/source.h"
#include "logic/layout.h"

typedef enum {
  OPERAND_NONE,
  OPERAND_REGISTER, // `index` into the function's registers
  OPERAND_CONSTANT, // `value`
  OPERAND_GLOBAL,   // the address of global `index`, plus `value` bytes
  OPERAND_FUNCTION, // the address of function `index`
} OperandKind;

typedef struct {
  Num value;
  int index;
  Scalar type;
  uint8_t kind; // an OperandKind
} Operand;

typedef enum {
  IR_MOVE,      // result = a
  IR_UNDEFINED, // result = an undefined value; a choice
  IR_FORGET,    // the variable in register `result` goes out of scope and holds nothing
  IR_CONVERT,   // result = a, converted as C does from a.type to `type`, which is not SCALAR_BOOL

  // result = a OP b at `type`, which both operands have, except the count of a shift.
  IR_ADD,
  IR_SUBTRACT,
  IR_MULTIPLY,
  IR_DIVIDE,
  IR_REMAINDER,
  IR_AND,
  IR_OR,
  IR_XOR,
  IR_SHIFT_LEFT,
  IR_SHIFT_RIGHT,

  IR_COMPARE,    // result = a `relation` b ? 1 : 0; the operands have one type
  IR_OFFSET,     // result = pointer a, moved by b * `offset` bytes; b has any integer type
  IR_DIFFERENCE, // result = the bytes from pointer b to pointer a
  IR_INDEX,      // a fault unless 0 <= a `relation` b; guards an array within a larger object

  IR_LOAD,    // result = the `type` at a + `offset` bytes + `shift` bits
  IR_STORE,   // the `type` at a + `offset` bytes + `shift` bits = b, which is in its range
  IR_COPY,    // copy c bytes from b to a, as memmove does
  IR_FILL,    // set c bytes at a to the unsigned char b
  IR_LOCAL,   // result = a new undefined block of a bytes, which ends at IR_RELEASE or on return
  IR_RELEASE, // end the block at a, which IR_LOCAL made

  IR_CALL,   // result (if any) = a(arguments); b is a hint, see ir/allocators.h
  IR_JUMP,   // to targets[0]
  IR_BRANCH, // to targets[0] if a `relation` b, else to targets[1]
  IR_RETURN, // a (if any)

  // Only in a function with a specification. Both set the witnesses of `assertion`.
  IR_TAKE, // remove a part of the heap that satisfies `assertion`; there must be one
  IR_GIVE, // add any heap that satisfies `assertion`

  IR_UNMODELLED, // nothing is known of what happens here; `text` names the construct
} Opcode;

// On floats, each but RELATION_NE is false when an operand is NaN.
typedef enum { RELATION_EQ, RELATION_NE, RELATION_LT, RELATION_LE } Relation;

enum { NO_REGISTER = -1 };

// See ir/specification.h.
typedef struct Assertion Assertion;
typedef struct Specification Specification;

typedef struct {
  Opcode opcode;
  Relation relation;
  int result; // a register, or NO_REGISTER
  Scalar type;
  uint8_t shift;
  bool wraps;           // signed overflow wraps and is no fault
  bool forbids_overlap; // a copy between different ranges that overlap is a fault
  bool is_volatile;     // a load whose value is a choice, or a fill that may set any bytes
  bool is_trace;        // a load for inference alone: an IR_COPY of the same bytes follows
  bool is_forever;      // a jump that heads a loop which is meant to run for ever
  bool is_constant;     // a local that only its initializer may write, or a write of that one
  Operand a, b, c;
  int64_t offset;
  int targets[2];
  VEC(Operand) arguments;
  const Layout *layout; // of the object that IR_LOCAL makes
  const char *text;     // for messages: the pointer of an access as written, a local's name
  Position position;
  const Assertion *assertion;
} Instruction;

typedef struct {
  const char *name; // NULL for a temporary
  const Layout *layout;
  bool is_object_address; // holds the address of the variable `name`, which lives in memory
} Register;

// Functions that the engines implement themselves. The rest of the C library is modelled in C.
typedef enum {
  INTRINSIC_NONE,
  INTRINSIC_MALLOC,     // (size); a choice: 0 succeeds, 1 returns NULL
  INTRINSIC_FREE,       // (pointer)
  INTRINSIC_BLOCK_SIZE, // (pointer) to the start of a live heap block; faults as free would
  INTRINSIC_NONDET,     // any value of the result's type; a choice. A pointer is any number
  INTRINSIC_ASSUME,     // (condition); an execution in which it is 0 does not count
  INTRINSIC_HALT,       // ends the execution at once, with every variable still live
  INTRINSIC_FAIL,       // a failed assertion
  // 1 in an execution that claims to be real, and 0 in a proof. A model must allow only what can
  // happen where it is 1, and all that can happen where it is 0.
  INTRINSIC_IS_EXACT,
  // (number) becomes the error that `errno` is still to get, as ENOMEM does when malloc fails.
  // Returns the earlier one, or 0. To symbolic execution the result is arbitrary.
  INTRINSIC_SWAP_ERROR,
  // (pointer) the bytes up to and with the first NUL, if it is plain how many they are; or 0
  INTRINSIC_KNOWN_SIZE,
  INTRINSIC_APART,       // (pointer, size, pointer, size) a fault if the ranges overlap
  INTRINSIC_UNSPECIFIED, // a number computed from the arguments; the interpreter cannot go on
  // (number, base) the most characters that its digits and sign can take, if that is plain; or 0
  INTRINSIC_KNOWN_DIGITS,
  // (a word of a jmp_buf) leaves the judged function, for a setjmp of one of its callers. The
  // interpreter cannot go on.
  INTRINSIC_LEAVE,
  // () in a model: a proof goes on only if the judged function called it, and has no caller here.
  // The interpreter cannot go on.
  INTRINSIC_IN_OUTERMOST,
  // (pointer) 0 unless it is plain that initialised bytes lead from there to a NUL; then 1 if their
  // number is a constant, or else 2
  INTRINSIC_IS_KNOWN_STRING,
} Intrinsic;

// A loop statement, or a label that a later goto jumps back to.
typedef struct {
  int head; // the instruction that each round comes back to
  Position position;
} Loop;

typedef struct Flow Flow;

// Structs and unions are passed as the address of a copy that the caller makes, and returned
// through a hidden first parameter. Extra arguments of a call are ignored, as the ABI has it.
typedef struct {
  const char *name;
  int index;
  Position position;
  Intrinsic intrinsic;
  bool is_model;              // from the built-in library: faults in it are reported at its caller
  bool is_listed;             // defined in a file that the user named, and so given a verdict
  bool may_return_holding;    // what it acquired is for its caller to release
  uint8_t acquires, releases; // one more than an index into the program's pairs, or 0
  int parameter_count;        // the first registers
  const Layout *result;       // a scalar; NULL if there is none
  VEC(Register) registers;
  VEC(Instruction) code; // empty if there is no body; never runs past its end
  VEC(Loop) loops;
  Flow *flow;                      // see ir/flow.h
  Specification *specification;    // NULL unless a contract is written
  struct Annotations *annotations; // see ir/annotation.h; NULL if it has none
} Function;

typedef struct {
  int64_t offset;
  int shift;
  Operand value; // not a register; its type gives the width
} Initializer;

typedef struct {
  const char *name; // of a string literal: its text, quoted
  Position position;
  const Layout *layout;
  int64_t size;
  bool is_constant;              // writing it is a fault
  bool is_local;                 // a static variable of a function
  bool is_external;              // declared and never defined, so its contents are unknown
  VEC(Initializer) initializers; // disjoint, by offset; the other bits are 0
} Global;

// A function that must follow each call of certain others. See ir/pairs.h.
typedef struct {
  const char *release;
  bool has_object; // the first argument tells what is acquired or released
} Pairing;

typedef struct {
  Arena *arena; // owns the program
  VEC(Function *) functions;
  VEC(Global) globals;
  VEC(Pairing) pairs;
  int pointer_bits;
  const Function *at_exit; // runs after `main` returns; NULL if no handler can be registered
  bool malloc_never_fails;
  struct AcslTheory *theory; // see ir/annotation.h; NULL if there is no annotation
} Program;

// The intrinsic that the instruction calls by name, if any.
static inline Intrinsic instruction_intrinsic(const Program *program, const Instruction *call) {
  bool is_direct = call->opcode == IR_CALL && call->a.kind == OPERAND_FUNCTION;
  return is_direct ? program->functions.items[call->a.index]->intrinsic : INTRINSIC_NONE;
}

// Whether it holds the address at which a struct is returned.
static inline bool register_is_result(const Register *holder) {
  return holder->name && !strcmp(holder->name, "\\result");
}

// Everything that decides one execution of a function.
#pragma once

#include "ir/ir.h"

typedef enum {
  INPUT_NUMBER,
  INPUT_BLOCK,    // `number` bytes into the input's block `index`
  INPUT_GLOBAL,   // `number` bytes into global `index`
  INPUT_FUNCTION, // function `index`
  INPUT_CALLBACK, // a function, told from others by `index`, that only returns a choice
} InputKind;

typedef struct {
  Num number;
  InputKind kind;
  int index;
} InputValue;

typedef struct {
  int64_t offset;
  int shift;
  Scalar type;
  InputValue value;
} InputCell;

// A heap block that the caller passes in, or new contents for a global. Other bytes are 0.
typedef struct {
  int global; // or -1 for a heap block
  int64_t size;
  VEC(InputCell) cells;
} InputBlock;

// The values that one instruction chooses, in turn. The last one repeats for ever, and an
// instruction with no entry chooses 0. Besides the choices that ir.h names, an IR_LOAD that finds
// undefined bits not yet read chooses the value, and so fixes them; IR_COPY fixes them at 0. A
// value outside the range of its type is wrapped into it.
typedef struct {
  const Instruction *site;
  VEC(Num) values;
} Choices;

typedef struct {
  const Function *function;
  // A whole program has no caller: `at_exit` runs, and only globals outlive the return. Its
  // arguments are numbers and it has no blocks, but for main's argv and envp. Each of those is an
  // array whose cells point, in order, to strings of their own; or 0, which stands for argc empty
  // strings and for an empty environment.
  bool is_whole_program;
  VEC(InputValue) arguments;
  VEC(InputBlock) blocks;
  VEC(Choices) choices;
} Input;

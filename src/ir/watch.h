// A run whose registers and memory can be looked at before each instruction.
//
// Here global `i` is block `i + 1`, other blocks have higher numbers, and null is block 0.
#pragma once

#include "ir/interpret.h"

typedef struct Watch Watch;
typedef struct WatchedMemory WatchedMemory;

// A number, or with a `block` the offset of a pointer.
typedef struct {
  Num number;
  int block;
} WatchedValue;

// As ir_interpret. The run ends as RUN_DISCARDED when `look` returns false. `depth` counts from 0.
typedef bool WatchLook(void *context, Watch *watch, const Function *function,
                       const Instruction *instruction, int depth);
Run watch_run(Arena *arena, const Program *program, const Input *input, Properties properties,
              Budget *budget, WatchLook *look, void *context);

// These two are false for a value that is uninitialised, or a pointer that has been a number.
bool watch_operand(Watch *watch, Operand operand, WatchedValue *value);
bool watch_load(const WatchedMemory *memory, int block, Num offset, Scalar type, int shift,
                WatchedValue *value);
bool watch_is_unset(const WatchedMemory *memory, int block, Num offset);

// A copy of the live blocks, which with `is_leaving` lack the variables of the current call. NULL
// if they are too large.
const WatchedMemory *watch_memory(Watch *watch, Arena *arena, bool is_leaving);

// In bytes; -1 unless the block is live.
int64_t watch_extent(const WatchedMemory *memory, int block);

// Finds the next byte, from that block and offset on, that both have and in which they differ.
bool watch_next_change(const WatchedMemory *before, const WatchedMemory *after, int *block,
                       int64_t *offset);

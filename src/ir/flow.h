// Facts about control flow and calls. Each is computed on first use and kept in the program's
// arena.
#pragma once

#include "ir/ir.h"

// Stores the instructions that can follow `pc` and returns how many there are.
int flow_successors(const Function *function, int pc, int successors[2]);

// Every cycle of instructions passes a loop head. The head of each Loop that can repeat is one.
bool flow_is_loop_head(const Program *program, const Function *function, int pc);

// The outermost loop whose head is `pc`, or NULL.
const Loop *flow_loop_at(const Function *function, int pc);

// A loop reaches as far as the last jump back to its head, or to that of a loop within it. -1 if
// nothing jumps back to `head`.
int flow_loop_end(const Program *program, const Function *function, int head);

static inline bool flow_is_in_loop(const Program *program, const Function *function,
                                   const Loop *loop, int pc) {
  return pc >= loop->head && pc <= flow_loop_end(program, function, loop->head);
}

// Whether going from one instruction to the other ends a round of a loop that is meant to run for
// ever.
static inline bool flow_goes_round_for_ever(const Instruction *from, const Instruction *to) {
  return to <= from && to->is_forever;
}

// Whether several instructions lead to `pc`.
bool flow_is_join(const Program *program, const Function *function, int pc);

// For each register, whether its value before `pc` may still be read.
const bool *flow_live_registers(const Program *program, const Function *function, int pc);

// What a function can come to use: itself, the functions and globals that it names, and those that
// their code and initializers name in turn. Both are indexes, in increasing order.
typedef struct {
  Ints functions, globals;
} Reach;

const Reach *flow_reach(const Program *program, const Function *function);

bool flow_reaches(const Program *program, const Function *from, const Function *to);

// Whether all the code that the function can reach is there, and writes to no memory.
bool flow_writes_nothing(const Program *program, const Function *function);

// Whether a call may write through the pointer that is that parameter, or through one in memory.
enum { FLOW_STORED_POINTER = -1 };
bool flow_may_write_through(const Program *program, const Function *function, int parameter);

// The instructions of all that the function can reach, and whether any of them has a loop or is
// recursive.
int flow_reach_size(const Program *program, const Function *function);
bool flow_has_cycles(const Program *program, const Function *function);

// Whether a call of the function may, through direct calls or pointers, lead to another.
bool flow_is_recursive(const Program *program, const Function *function);

// The operands of an instruction: a, b and c, which may be OPERAND_NONE, and then its arguments.
static inline int flow_operand_count(const Instruction *instruction) {
  return 3 + instruction->arguments.count;
}
static inline const Operand *flow_operand(const Instruction *instruction, int index) {
  if (index >= 3) return &instruction->arguments.items[index - 3];
  return index == 0 ? &instruction->a : index == 1 ? &instruction->b : &instruction->c;
}

// The register that the instruction sets or forgets, or NO_REGISTER.
int flow_result(const Instruction *instruction);

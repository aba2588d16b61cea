// Writes a function's instructions: temporaries, jump targets, and the folding of constants.
#pragma once

#include "front/c/link.h"

// A function that needs this many instructions is refused.
enum { CODE_LIMIT = 1 << 19 };

typedef struct {
  int pc;
  bool is_used;
} Target;

typedef struct {
  int jump, target; // the instruction that goes back, and where to
  Position position;
} BackEdge;

typedef struct {
  Linker *linker;
  Types *types;
  Arena *arena;
  Function *function;
  Marks *marks;
  Position position;     // for new instructions
  VEC(Instruction) code; // with jumps to `targets`, which count from 1
  VEC(Target) targets;
  VEC(BackEdge) back_edges;
  GHashTable *spare; // free temporaries, by layout
  Ints busy;         // the temporaries in use, oldest first
  int fresh;         // the temporary that the last instruction set and nothing else knows of
  bool is_dead;      // nothing leads here, so instructions are dropped
  bool is_static;    // in a global's initializer
} Emitter;

void emitter_init(Emitter *emitter, Linker *linker, Function *function);
void emitter_dispose(Emitter *emitter);

// Gives the function its code, without unreachable instructions, needless jumps and unused
// temporaries, and its loops.
void emitter_finish(Emitter *emitter);

Operand operand_constant(const Type *type, Num value);
Operand emitter_register(const Emitter *emitter, int index);

// A temporary is in use until the count of `busy` ones is brought back down.
int emitter_temporary(Emitter *emitter, const Type *type);
void emitter_release(Emitter *emitter, int busy_count);

// An instruction without a result, and one whose result is the given register.
void emit_effect(Emitter *emitter, Instruction instruction);
void emit_to(Emitter *emitter, int result, Instruction instruction);

// The result of an instruction: a constant if it is certain, or else a new temporary.
Operand emit_value(Emitter *emitter, const Type *type, Instruction instruction);

void emit_move(Emitter *emitter, int result, Operand value);
Operand emit_copy(Emitter *emitter, Operand value);
Operand emit_convert(Emitter *emitter, Operand value, const Type *type);
Operand emit_arithmetic(Emitter *emitter, Opcode opcode, const Type *type, Operand a, Operand b);
Operand emit_compare(Emitter *emitter, Relation relation, const Type *type, Operand a, Operand b);

// The pointer in a register whose layout is the given type's, unless it is a constant.
Operand emit_retype(Emitter *emitter, Operand pointer, const Type *type);

int emitter_new_target(Emitter *emitter);
bool emitter_uses(const Emitter *emitter, int target);

// Only a revisitable target may be jumped to after it is placed.
void emitter_place(Emitter *emitter, int target, bool is_revisitable);
void emit_jump(Emitter *emitter, int target);
void emit_branch(Emitter *emitter, Relation relation, Operand a, Operand b, int yes, int no);

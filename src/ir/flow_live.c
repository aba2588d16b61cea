// Live registers. Each register is followed backwards from its reads, through basic blocks, so the
// work is the size of the answer and a temporary costs next to nothing.
#include "ir/flow_cache.h"

#include <assert.h>

struct Liveness {
  int *block_start; // for each instruction, the first of its basic block
  Ints *live_in;    // for each first instruction
  bool **answers;   // for each instruction that was asked about
};

// Basic blocks are named by their first instruction.
typedef struct {
  Arena *arena;
  Ints *predecessors;      // of each block
  Ints *readers, *writers; // of each register; a reader reads it before any write
  int *written, *reached;  // of each block: the last register, plus 1, for which that held
  Ints pending;
} Blocks;

static int *find_block_starts(const Program *program, const Function *function) {
  int *start = arena_array(program->arena, int, function->code.count);
  for (int pc = 1; pc < function->code.count; pc++) {
    int successors[2];
    bool continues = flow_successors(function, pc - 1, successors) == 1 && successors[0] == pc &&
                     !flow_is_join(program, function, pc);
    start[pc] = continues ? start[pc - 1] : pc;
  }
  return start;
}

static bool ends_with(const Ints *blocks, int block) {
  return blocks->count && *vec_last(blocks) == block;
}

static void record_instruction(Blocks *blocks, const Instruction *instruction, int block) {
  for (int i = 0; i < flow_operand_count(instruction); i++) {
    const Operand *operand = flow_operand(instruction, i);
    if (operand->kind == OPERAND_REGISTER && !ends_with(&blocks->writers[operand->index], block))
      vec_push(blocks->arena, &blocks->readers[operand->index], block);
  }
  int result = flow_result(instruction);
  if (result != NO_REGISTER) vec_push(blocks->arena, &blocks->writers[result], block);
}

static void follow_register(Arena *arena, Liveness *liveness, Blocks *blocks, int index) {
  int stamp = index + 1;
  vec_each (block, &blocks->writers[index]) blocks->written[*block] = stamp;
  vec_each (block, &blocks->readers[index]) vec_push(blocks->arena, &blocks->pending, *block);
  while (blocks->pending.count) {
    int block = blocks->pending.items[--blocks->pending.count];
    if (blocks->reached[block] == stamp) continue;
    blocks->reached[block] = stamp;
    vec_push(arena, &liveness->live_in[block], index);
    vec_each (earlier, &blocks->predecessors[block])
      if (blocks->written[*earlier] != stamp) vec_push(blocks->arena, &blocks->pending, *earlier);
  }
}

static Liveness *find_liveness(const Program *program, const Function *function) {
  int count = function->code.count, register_count = function->registers.count;
  Liveness *liveness = arena_one(program->arena, Liveness);
  liveness->block_start = find_block_starts(program, function);
  liveness->live_in = arena_array(program->arena, Ints, count);
  liveness->answers = arena_array(program->arena, bool *, count);

  Arena *scratch = arena_new();
  Blocks blocks = {.arena = scratch,
                   .predecessors = arena_array(scratch, Ints, count),
                   .readers = arena_array(scratch, Ints, register_count),
                   .writers = arena_array(scratch, Ints, register_count),
                   .written = arena_array(scratch, int, count),
                   .reached = arena_array(scratch, int, count)};
  for (int pc = 0; pc < count; pc++) {
    int block = liveness->block_start[pc], successors[2];
    record_instruction(&blocks, &function->code.items[pc], block);
    for (int i = flow_successors(function, pc, successors) - 1; i >= 0; i--)
      if (liveness->block_start[successors[i]] == successors[i])
        vec_push(scratch, &blocks.predecessors[successors[i]], block);
  }
  for (int index = 0; index < register_count; index++)
    follow_register(program->arena, liveness, &blocks, index);
  arena_free(scratch);
  return liveness;
}

static bool *live_before(Arena *arena, const Function *function, const Liveness *liveness, int pc) {
  bool *live = arena_array(arena, bool, function->registers.count);
  int last = pc, successors[2];
  while (last + 1 < function->code.count && liveness->block_start[last + 1] != last + 1) last++;
  for (int i = flow_successors(function, last, successors) - 1; i >= 0; i--)
    vec_each (index, &liveness->live_in[successors[i]]) live[*index] = true;
  for (; last >= pc; last--) {
    const Instruction *instruction = &function->code.items[last];
    if (flow_result(instruction) != NO_REGISTER) live[instruction->result] = false;
    for (int i = 0; i < flow_operand_count(instruction); i++) {
      const Operand *operand = flow_operand(instruction, i);
      if (operand->kind == OPERAND_REGISTER) live[operand->index] = true;
    }
  }
  return live;
}

const bool *flow_live_registers(const Program *program, const Function *function, int pc) {
  assert(pc >= 0 && pc < function->code.count);
  Flow *flow = flow_of(program, function);
  if (!flow->liveness) flow->liveness = find_liveness(program, function);
  bool **answer = &flow->liveness->answers[pc];
  if (!*answer) *answer = live_before(program->arena, function, flow->liveness, pc);
  return *answer;
}

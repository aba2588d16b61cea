#include "front/c/emit.h"

enum { UNKNOWN = -1, ON_PATH = -2 };

static int target_count(const Instruction *instruction) {
  return instruction->opcode == IR_BRANCH ? 2 : instruction->opcode == IR_JUMP;
}

static bool is_plain_jump(const Instruction *instruction) {
  return instruction->opcode == IR_JUMP && !instruction->is_forever && !instruction->offset;
}

static bool *find_reachable(const Emitter *emitter) {
  bool *is_reachable = arena_array(emitter->arena, bool, emitter->code.count);
  Ints work = {0};
  vec_push(emitter->arena, &work, 0);
  while (work.count) {
    for (int pc = work.items[--work.count]; !is_reachable[pc]; pc++) {
      const Instruction *instruction = &emitter->code.items[pc];
      is_reachable[pc] = true;
      for (int i = 0; i < target_count(instruction); i++)
        vec_push(emitter->arena, &work, instruction->targets[i]);
      if (target_count(instruction) || instruction->opcode == IR_RETURN) break;
    }
  }
  return is_reachable;
}

// For each instruction, the first that is no jump on the way from it; or one jump of a cycle.
static int *find_destinations(const Emitter *emitter) {
  const Instruction *code = emitter->code.items;
  int *destinations = arena_array(emitter->arena, int, emitter->code.count);
  for (int pc = 0; pc < emitter->code.count; pc++)
    destinations[pc] = is_plain_jump(&code[pc]) ? UNKNOWN : pc;
  for (int start = 0; start < emitter->code.count; start++) {
    int end = start;
    for (; destinations[end] == UNKNOWN; end = code[end].targets[0]) destinations[end] = ON_PATH;
    if (destinations[end] != ON_PATH) end = destinations[end];
    for (int pc = start; destinations[pc] == ON_PATH; pc = code[pc].targets[0])
      destinations[pc] = end;
  }
  return destinations;
}

// A label is a loop if a reachable jump leads back to it.
static void find_loops(Emitter *emitter) {
  const bool *is_reachable = find_reachable(emitter);
  bool *is_listed = arena_array(emitter->arena, bool, emitter->targets.count);
  vec_each (edge, &emitter->back_edges) {
    if (!is_reachable[edge->jump] || is_listed[edge->target]) continue;
    is_listed[edge->target] = true;
    vec_push(emitter->linker->arena, &emitter->function->loops,
             (Loop){emitter->targets.items[edge->target].pc, edge->position});
  }
}

static int compare_loops(const void *first, const void *second) {
  const Position *a = &((const Loop *)first)->position, *b = &((const Loop *)second)->position;
  return a->line != b->line ? a->line - b->line : a->column - b->column;
}

// Keeps what is reachable, except jumps to the next instruction that is kept.
static void keep_needed_code(const Emitter *emitter, const int *destinations) {
  Function *function = emitter->function;
  bool *is_kept = find_reachable(emitter);
  int count = emitter->code.count, next = -1;
  for (int pc = count - 1; pc >= 0; pc--) {
    const Instruction *instruction = &emitter->code.items[pc];
    if (is_plain_jump(instruction) && instruction->targets[0] == next) is_kept[pc] = false;
    if (is_kept[pc]) next = pc;
  }
  int *numbers = arena_array(emitter->arena, int, count);
  for (int pc = 0; pc < count; pc++) {
    numbers[pc] = function->code.capacity;
    function->code.capacity += is_kept[pc];
  }
  function->code.items = arena_array(emitter->linker->arena, Instruction, function->code.capacity);
  for (int pc = 0; pc < count; pc++) {
    if (!is_kept[pc]) continue;
    Instruction *instruction = &function->code.items[function->code.count++];
    *instruction = emitter->code.items[pc];
    for (int i = 0; i < target_count(instruction); i++)
      instruction->targets[i] = numbers[instruction->targets[i]];
  }
  vec_each (loop, &function->loops) loop->head = numbers[destinations[loop->head]];
}

// `numbers` has each register's new index plus 1, or 0 if it has none yet.
static void renumber(Function *function, const Register *old, int *numbers, int *index) {
  if (!numbers[*index]) {
    function->registers.items[function->registers.count++] = old[*index];
    numbers[*index] = function->registers.count;
  }
  *index = numbers[*index] - 1;
}

static void keep_needed_registers(const Emitter *emitter) {
  Function *function = emitter->function;
  int count = function->registers.count;
  if (!count) return;
  const Register *old = arena_copy(emitter->arena, function->registers.items, sizeof *old * count);
  int *numbers = arena_array(emitter->arena, int, count);
  function->registers.count = 0;
  for (int i = 0; i < count; i++)
    if (old[i].name) renumber(function, old, numbers, &(int){i});
  vec_each (instruction, &function->code) {
    Operand *operands[] = {&instruction->a, &instruction->b, &instruction->c};
    for (int i = 0; i < 3 + instruction->arguments.count; i++) {
      Operand *operand = i < 3 ? operands[i] : &instruction->arguments.items[i - 3];
      if (operand->kind == OPERAND_REGISTER) renumber(function, old, numbers, &operand->index);
    }
    if (instruction->result != NO_REGISTER) renumber(function, old, numbers, &instruction->result);
  }
}

void emitter_finish(Emitter *emitter) {
  vec_each (instruction, &emitter->code)
    for (int i = 0; i < target_count(instruction); i++)
      instruction->targets[i] = emitter->targets.items[instruction->targets[i]].pc;
  find_loops(emitter);
  const int *destinations = find_destinations(emitter);
  vec_each (instruction, &emitter->code)
    for (int i = 0; i < target_count(instruction); i++)
      instruction->targets[i] = destinations[instruction->targets[i]];
  keep_needed_code(emitter, destinations);
  keep_needed_registers(emitter);
  Function *function = emitter->function;
  if (function->loops.count)
    qsort(function->loops.items, function->loops.count, sizeof(Loop), compare_loops);
}

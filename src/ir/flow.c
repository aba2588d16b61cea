// The shape of a function's control flow: successors, joins and loop heads.
#include "ir/flow_cache.h"
#include "ir/graph.h"

#include <assert.h>
#include <glib.h>

Flow *flow_of(const Program *program, const Function *function) {
  if (!function->flow) ((Function *)function)->flow = arena_one(program->arena, Flow);
  return function->flow;
}

int flow_result(const Instruction *instruction) {
  switch (instruction->opcode) {
  case IR_INDEX:
  case IR_STORE:
  case IR_COPY:
  case IR_FILL:
  case IR_RELEASE:
  case IR_JUMP:
  case IR_BRANCH:
  case IR_RETURN:
  case IR_TAKE:
  case IR_GIVE:
  case IR_UNMODELLED: return NO_REGISTER;
  default: return instruction->result;
  }
}

int flow_successors(const Function *function, int pc, int successors[2]) {
  assert(pc >= 0 && pc < function->code.count);
  const Instruction *instruction = &function->code.items[pc];
  switch (instruction->opcode) {
  case IR_RETURN: return 0;
  case IR_JUMP: successors[0] = instruction->targets[0]; return 1;
  case IR_BRANCH:
    successors[0] = instruction->targets[0];
    successors[1] = instruction->targets[1];
    return successors[0] == successors[1] ? 1 : 2;
  default: successors[0] = pc + 1; return pc + 1 < function->code.count;
  }
}

// Without the edges into the instructions that are `cut`.
static Graph control_graph(Arena *arena, const Function *function, const bool *cut) {
  Graph graph = graph_new(arena, function->code.count);
  for (int pc = 0; pc < graph.count; pc++) {
    int successors[2];
    int count = flow_successors(function, pc, successors);
    for (int i = 0; i < count; i++)
      if (!cut[successors[i]]) vec_push(arena, &graph.successors[pc], successors[i]);
  }
  return graph;
}

// The loops that the user wrote come first, so that a jump into the middle of one adds no second
// head. `do ... while (0)` inside another loop lies on a cycle, but nothing on it goes back there.
static bool *find_loop_heads(const Program *program, const Function *function) {
  Arena *scratch = arena_new();
  int count = function->code.count;
  bool *is_head = arena_array(program->arena, bool, count);
  Graph graph = control_graph(scratch, function, is_head);
  Cycles cycles = graph_cycles(scratch, &graph);
  bool *repeats = cycles.closes_cycle;
  for (int pc = 0; pc < count; pc++)
    vec_each (next, &graph.successors[pc])
      repeats[*next] |= *next <= pc && cycles.component[*next] == cycles.component[pc];
  vec_each (loop, &function->loops) is_head[loop->head] = repeats[loop->head];

  graph = control_graph(scratch, function, is_head);
  cycles = graph_cycles(scratch, &graph);
  for (int pc = 0; pc < count; pc++) is_head[pc] |= cycles.closes_cycle[pc];
  arena_free(scratch);
  return is_head;
}

bool flow_is_loop_head(const Program *program, const Function *function, int pc) {
  assert(pc >= 0 && pc < function->code.count);
  Flow *flow = flow_of(program, function);
  if (!flow->is_loop_head) flow->is_loop_head = find_loop_heads(program, function);
  return flow->is_loop_head[pc];
}

const Loop *flow_loop_at(const Function *function, int pc) {
  vec_each (loop, &function->loops)
    if (loop->head == pc) return loop;
  return NULL;
}

static int *find_loop_ends(Arena *arena, const Function *function) {
  int count = function->code.count, *ends = arena_array(arena, int, count);
  for (int pc = 0; pc < count; pc++) {
    int targets[2];
    ends[pc] = -1;
    for (int i = flow_successors(function, pc, targets) - 1; i >= 0; i--)
      if (targets[i] <= pc) ends[targets[i]] = pc;
  }
  for (int head = count - 1; head >= 0; head--)
    for (int pc = head + 1; pc <= ends[head]; pc++) ends[head] = MAX(ends[head], ends[pc]);
  return ends;
}

int flow_loop_end(const Program *program, const Function *function, int head) {
  assert(head >= 0 && head < function->code.count);
  Flow *flow = flow_of(program, function);
  if (!flow->loop_ends) flow->loop_ends = find_loop_ends(program->arena, function);
  return flow->loop_ends[head];
}

static bool *find_joins(const Program *program, const Function *function) {
  bool *is_join = arena_array(program->arena, bool, function->code.count);
  bool *is_entered = arena_array(program->arena, bool, function->code.count);
  is_entered[0] = true; // by the call
  for (int pc = 0; pc < function->code.count; pc++) {
    int successors[2];
    int count = flow_successors(function, pc, successors);
    for (int i = 0; i < count; i++) {
      is_join[successors[i]] = is_entered[successors[i]];
      is_entered[successors[i]] = true;
    }
  }
  return is_join;
}

bool flow_is_join(const Program *program, const Function *function, int pc) {
  assert(pc >= 0 && pc < function->code.count);
  Flow *flow = flow_of(program, function);
  if (!flow->is_join) flow->is_join = find_joins(program, function);
  return flow->is_join[pc];
}

// What functions can come to use, and which of them are recursive.
#include "ir/flow_cache.h"
#include "ir/graph.h"

static void add_name(Arena *arena, Reach *names, const Operand *operand) {
  if (operand->kind == OPERAND_FUNCTION) vec_push(arena, &names->functions, operand->index);
  if (operand->kind == OPERAND_GLOBAL) vec_push(arena, &names->globals, operand->index);
}

static const Reach *names_in_code(const Program *program, const Function *function) {
  Flow *flow = flow_of(program, function);
  if (flow->names) return flow->names;
  flow->names = arena_one(program->arena, Reach);
  vec_each (instruction, &function->code)
    for (int i = 0; i < flow_operand_count(instruction); i++)
      add_name(program->arena, flow->names, flow_operand(instruction, i));
  return flow->names;
}

static Ints marked_indexes(Arena *arena, const bool *marks, int limit, int count) {
  Ints indexes = {arena_array(arena, int, count), 0, count};
  for (int index = 0; index < limit; index++)
    if (marks[index]) indexes.items[indexes.count++] = index;
  return indexes;
}

static Reach find_reach(const Program *program, const Function *function) {
  Arena *scratch = arena_new();
  bool *has_function = arena_array(scratch, bool, program->functions.count);
  bool *has_global = arena_array(scratch, bool, program->globals.count);
  int function_count = 0, global_count = 0;
  Reach pending = {0};
  vec_push(scratch, &pending.functions, function->index);
  while (pending.functions.count || pending.globals.count) {
    if (pending.globals.count) {
      int index = pending.globals.items[--pending.globals.count];
      if (has_global[index]) continue;
      has_global[index] = true;
      global_count++;
      vec_each (initializer, &program->globals.items[index].initializers)
        add_name(scratch, &pending, &initializer->value);
    } else {
      int index = pending.functions.items[--pending.functions.count];
      if (has_function[index]) continue;
      has_function[index] = true;
      function_count++;
      const Reach *names = names_in_code(program, program->functions.items[index]);
      vec_each (name, &names->functions) vec_push(scratch, &pending.functions, *name);
      vec_each (name, &names->globals) vec_push(scratch, &pending.globals, *name);
    }
  }
  Arena *arena = program->arena;
  Reach reach = {marked_indexes(arena, has_function, program->functions.count, function_count),
                 marked_indexes(arena, has_global, program->globals.count, global_count)};
  arena_free(scratch);
  return reach;
}

const Reach *flow_reach(const Program *program, const Function *function) {
  Flow *flow = flow_of(program, function);
  if (!flow->reach) {
    flow->reach = arena_one(program->arena, Reach);
    *flow->reach = find_reach(program, function);
  }
  return flow->reach;
}

Ints flow_addressed_functions(Arena *arena, const Program *program) {
  Reach taken = {0};
  vec_each (function, &program->functions)
    vec_each (instruction, &(*function)->code)
      for (int i = instruction->opcode == IR_CALL; i < flow_operand_count(instruction); i++)
        add_name(arena, &taken, flow_operand(instruction, i));
  vec_each (global, &program->globals)
    vec_each (initializer, &global->initializers) add_name(arena, &taken, &initializer->value);
  return taken.functions;
}

// One more node stands for all pointers: calls through one lead to it, and it leads to each
// function whose address is taken.
static Graph call_graph(Arena *arena, const Program *program) {
  int pointer = program->functions.count;
  Graph graph = graph_new(arena, pointer + 1);
  for (int caller = 0; caller < pointer; caller++)
    vec_each (instruction, &program->functions.items[caller]->code)
      if (instruction->opcode == IR_CALL)
        vec_push(arena, &graph.successors[caller],
                 instruction->a.kind == OPERAND_FUNCTION ? instruction->a.index : pointer);
  graph.successors[pointer] = flow_addressed_functions(arena, program);
  return graph;
}

static void find_recursion(const Program *program) {
  Arena *scratch = arena_new();
  Graph graph = call_graph(scratch, program);
  const int *component = graph_cycles(scratch, &graph).component;
  bool *is_recursive = arena_array(program->arena, bool, program->functions.count);
  for (int caller = 0; caller < program->functions.count; caller++) {
    vec_each (callee, &graph.successors[caller])
      is_recursive[caller] |= component[*callee] == component[caller];
    flow_of(program, program->functions.items[caller])->is_recursive = &is_recursive[caller];
  }
  arena_free(scratch);
}

bool flow_is_recursive(const Program *program, const Function *function) {
  Flow *flow = flow_of(program, function);
  if (!flow->is_recursive) find_recursion(program);
  return *flow->is_recursive;
}

bool flow_reaches(const Program *program, const Function *from, const Function *to) {
  vec_each (index, &flow_reach(program, from)->functions)
    if (*index == to->index) return true;
  return false;
}

bool flow_writes_nothing(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *reached = program->functions.items[*index];
    if (!reached->code.count) return false;
    vec_each (instruction, &reached->code)
      if ((instruction->opcode >= IR_STORE && instruction->opcode <= IR_FILL) ||
          instruction->opcode == IR_UNMODELLED ||
          (instruction->opcode == IR_CALL && instruction->a.kind != OPERAND_FUNCTION))
        return false;
  }
  return true;
}

int flow_reach_size(const Program *program, const Function *function) {
  int instructions = 0;
  vec_each (index, &flow_reach(program, function)->functions)
    instructions += program->functions.items[*index]->code.count;
  return instructions;
}

bool flow_has_cycles(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *reached = program->functions.items[*index];
    if (reached->loops.count || flow_is_recursive(program, reached)) return true;
  }
  return false;
}

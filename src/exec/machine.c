#include "exec/machine.h"

#include "exec/state.h"

Machine *machine_new(Arena *arena, const Program *program) {
  Machine *machine = arena_one(arena, Machine);
  int globals = program->globals.count, functions = program->functions.count;
  *machine = (Machine){arena, program, arena_array(arena, Term, globals + functions),
                       arena_array(arena, Chunk *, globals),
                       .locals = arena_array(arena, Ints *, functions)};
  return machine;
}

static Term symbol(const Machine *machine, int index) {
  if (!machine->symbols[index]) machine->symbols[index] = term_variable(SORT_POINTER, 1 + index);
  return machine->symbols[index];
}

Term machine_global(const Machine *machine, int index) { return symbol(machine, index); }

Term machine_function(const Machine *machine, int index) {
  return symbol(machine, machine->program->globals.count + index);
}

const Global *machine_global_at(const Machine *machine, Term root) {
  int index = term_node(root)->tag - 1;
  const Program *program = machine->program;
  return index >= 0 && index < program->globals.count ? &program->globals.items[index] : NULL;
}

const Function *machine_function_at(const Machine *machine, Term root) {
  int index = term_node(root)->tag - 1 - machine->program->globals.count;
  return index >= 0 ? machine->program->functions.items[index] : NULL;
}

const Chunk *machine_initial_chunk(Machine *machine, int global) {
  if (machine->initial[global]) return machine->initial[global];
  const Global *source = &machine->program->globals.items[global];
  Chunk *chunk = machine->initial[global] = arena_one(machine->arena, Chunk);
  chunk->address = machine_global(machine, global);
  chunk->size = chunk->filled = term_int(source->size);
  chunk->zeroed = !source->is_external;
  chunk->layout = source->layout;
  // An array defined elsewhere may be longer than its declaration here says.
  chunk->storage = source->is_constant   ? STORAGE_CONSTANT
                   : source->is_external ? STORAGE_BORROWED
                                         : STORAGE_STATIC;
  vec_each (initializer, &source->initializers)
    vec_push(machine->arena, &chunk->cells,
             (Cell){term_int(initializer->offset),
                    state_operand(machine, NULL, &initializer->value), initializer->value.type,
                    initializer->shift});
  return chunk;
}

const Ints *machine_locals(Machine *machine, const Function *function) {
  Ints **locals = &machine->locals[function->index];
  if (*locals) return *locals;
  *locals = arena_one(machine->arena, Ints);
  for (int pc = 0; pc < function->code.count; pc++)
    if (function->code.items[pc].opcode == IR_LOCAL) vec_push(machine->arena, *locals, pc);
  return *locals;
}

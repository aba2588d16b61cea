#include "ir/allocators.h"

#include "ir/flow.h"

enum { DEEPEST_WRAPPER = 3, LONGEST_WRAPPER = 40 };

typedef VEC(const Function *) Functions;

static bool is_untyped_pointer(const Layout *layout) {
  return layout && layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_POINTER &&
         layout->target && layout->target->kind == LAYOUT_OPAQUE;
}

static bool wraps(const Program *program, const Function *function, Intrinsic wanted, int depth) {
  if (function->intrinsic == wanted) return true;
  if (depth == DEEPEST_WRAPPER || function->code.count > LONGEST_WRAPPER) return false;
  vec_each (call, &function->code)
    if (call->opcode == IR_CALL && call->a.kind == OPERAND_FUNCTION &&
        wraps(program, program->functions.items[call->a.index], wanted, depth + 1))
      return true;
  return false;
}

bool allocators_may_be_presumed(const Program *program, const Function *function) {
  for (int i = 0; i < function->parameter_count && function->registers.count; i++) {
    const Layout *layout = function->registers.items[i].layout;
    if (layout->scalar.kind == SCALAR_POINTER && !is_untyped_pointer(layout)) return false;
  }
  return function->intrinsic == INTRINSIC_MALLOC || is_untyped_pointer(function->result)
             ? wraps(program, function, INTRINSIC_MALLOC, 0)
             : !function->result && wraps(program, function, INTRINSIC_FREE, 0);
}

static void note_taken(const Operand *operand, bool *is_taken) {
  if (operand->kind == OPERAND_FUNCTION) is_taken[operand->index] = true;
}

const bool *allocators_find_taken(Arena *arena, const Program *program) {
  bool *is_taken = arena_array(arena, bool, program->functions.count);
  vec_each (function, &program->functions)
    vec_each (instruction, &(*function)->code)
      for (int i = instruction->opcode == IR_CALL; i < flow_operand_count(instruction); i++)
        note_taken(flow_operand(instruction, i), is_taken);
  vec_each (global, &program->globals)
    vec_each (initializer, &global->initializers) note_taken(&initializer->value, is_taken);
  return is_taken;
}

static Functions find_allocators(Arena *arena, const Program *program) {
  Functions found = {0};
  const bool *is_taken = allocators_find_taken(arena, program);
  vec_each (function, &program->functions)
    if (is_taken[(*function)->index] && allocators_may_be_presumed(program, *function))
      vec_push(arena, &found, *function);
  return found;
}

static bool points_to_allocator(const Layout *pointer) {
  return pointer->kind == LAYOUT_SCALAR && pointer->target &&
         pointer->target->kind == LAYOUT_FUNCTION && is_untyped_pointer(pointer->target->target);
}

static bool is_beside_allocator(const Layout *holder, int64_t offset) {
  bool has_allocator = false;
  if (!holder || holder->kind != LAYOUT_STRUCT) return false;
  vec_each (field, &holder->fields) {
    has_allocator |= points_to_allocator(field->layout);
    if (field->layout->kind == LAYOUT_STRUCT && offset >= field->offset &&
        offset < field->offset + field->layout->size)
      return is_beside_allocator(field->layout, offset - field->offset);
  }
  return has_allocator;
}

// A destructor has the type of `free`, so only its place in a table tells them apart.
static bool is_from_table(const Program *program, const Function *function,
                          const Instruction *call) {
  const Instruction *load = call;
  while (load > function->code.items && call - load < LONGEST_WRAPPER &&
         (load == call || load->result != call->a.index))
    load--;
  if (load->opcode != IR_LOAD || load->result != call->a.index) return false;
  if (load->a.kind == OPERAND_GLOBAL)
    return is_beside_allocator(program->globals.items[load->a.index].layout,
                               num_int64(load->a.value) + load->offset);
  return load->a.kind == OPERAND_REGISTER &&
         is_beside_allocator(function->registers.items[load->a.index].layout->target, load->offset);
}

static bool takes_arguments(const Function *callee, const Instruction *call) {
  if (callee->intrinsic)
    return call->arguments.count == 1 && (call->arguments.items[0].type.kind == SCALAR_POINTER) ==
                                             (callee->intrinsic == INTRINSIC_FREE);
  if (callee->parameter_count != call->arguments.count) return false;
  for (int i = 0; i < callee->parameter_count; i++)
    if (!scalar_equal(callee->registers.items[i].layout->scalar, call->arguments.items[i].type))
      return false;
  return true;
}

// Of several that fit, the library's own is the plainest.
static const Function *choose(const Functions *allocators, const Instruction *call,
                              bool allocates) {
  const Function *chosen = NULL;
  vec_each (each, allocators) {
    const Function *candidate = *each;
    if (allocates == (candidate->result || candidate->intrinsic == INTRINSIC_MALLOC) &&
        takes_arguments(candidate, call) && (!chosen || candidate->code.count < chosen->code.count))
      chosen = candidate;
  }
  return chosen;
}

// A library may leave its table for its users to fill, and never name malloc or free itself.
static const Function *library_function(Program *program, Intrinsic intrinsic,
                                        const Instruction *call) {
  Function wanted = {intrinsic == INTRINSIC_MALLOC ? "malloc" : "free", program->functions.count,
                     .intrinsic = intrinsic, .is_model = true};
  if (!takes_arguments(&wanted, call)) return NULL;
  vec_each (function, &program->functions)
    if (strcmp((*function)->name, wanted.name) == 0)
      return (*function)->intrinsic == intrinsic ? *function : NULL;
  vec_push(program->arena, &program->functions, arena_copy(program->arena, &wanted, sizeof wanted));
  return *vec_last(&program->functions);
}

static void presume(Program *program, const Functions *allocators, const Function *function,
                    Instruction *call) {
  bool has_size = false;
  vec_each (argument, &call->arguments) has_size |= argument->type.kind == SCALAR_UNSIGNED;
  bool allocates = points_to_allocator(function->registers.items[call->a.index].layout);
  if (allocates ? !has_size : !is_from_table(program, function, call)) return;
  const Function *callee = choose(allocators, call, allocates);
  if (!callee)
    callee = library_function(program, allocates ? INTRINSIC_MALLOC : INTRINSIC_FREE, call);
  if (callee) call->b = (Operand){.index = callee->index, .type = call->a.type, OPERAND_FUNCTION};
}

void allocators_presume(Program *program) {
  Arena *scratch = arena_new();
  Functions allocators = find_allocators(scratch, program);
  for (int i = 0; i < program->functions.count; i++) {
    const Function *function = program->functions.items[i];
    vec_each (call, &function->code)
      if (call->opcode == IR_CALL && call->a.kind == OPERAND_REGISTER)
        presume(program, &allocators, function, call);
  }
  arena_free(scratch);
}

// Which facts a precondition may have: those whose limits are in the code.
#include "ir/flow.h"
#include "kernel/honesty.h"

enum { LONGEST_FAILING_PATH = 64 };

bool code_only_fails(const Program *program, const Function *function, int pc) {
  for (int steps = 0; steps < LONGEST_FAILING_PATH; steps++) {
    const Instruction *instruction = &function->code.items[pc];
    if (instruction->opcode == IR_CALL) {
      if (instruction->a.kind != OPERAND_FUNCTION) return false;
      function = program->functions.items[instruction->a.index];
      if (function->intrinsic || function->code.count == 0)
        return function->intrinsic == INTRINSIC_FAIL;
      pc = 0;
      continue;
    }
    int next[2];
    if (flow_successors(function, pc, next) != 1) return false;
    pc = next[0];
  }
  return false;
}

// Asking for more than this, of a number or of memory, rules out all ordinary inputs.
enum { LARGEST_DEMAND_BITS = 24 };

static bool is_near(Num limit, int64_t capacity) {
  return capacity > 1 && num_compare(num_abs(num_subtract(limit, num(capacity))), num(1)) <= 0;
}

static bool layout_has_capacity(const Layout *layout, Num limit, int depth) {
  if (!layout) return false;
  if (layout->kind == LAYOUT_ARRAY && layout->target->size &&
      is_near(limit, layout->size / layout->target->size))
    return true;
  if (layout->kind == LAYOUT_SCALAR && layout->scalar.bits == 8 &&
      is_near(limit, num_int64(scalar_max(layout->scalar))))
    return true;
  vec_each (field, &layout->fields)
    if (layout_has_capacity(field->layout, limit, depth)) return true;
  bool is_pointer = layout->kind == LAYOUT_SCALAR;
  return depth >= is_pointer && layout_has_capacity(layout->target, limit, depth - is_pointer);
}

static bool function_has_capacity(const Program *program, const Function *function, Num limit) {
  vec_each (each, &function->registers)
    if (layout_has_capacity(each->layout, limit, 1)) return true;
  for (int pc = 0; pc < function->code.count; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    bool is_shift = instruction->opcode == IR_SHIFT_LEFT || instruction->opcode == IR_SHIFT_RIGHT;
    if ((is_shift && is_near(limit, instruction->type.bits - 1)) ||
        layout_has_capacity(instruction->layout, limit, 0))
      return true;
    bool is_asserted = instruction->opcode == IR_BRANCH &&
                       (code_only_fails(program, function, instruction->targets[0]) ||
                        code_only_fails(program, function, instruction->targets[1]));
    for (int side = 0; is_asserted && side < 2; side++) {
      const Operand *operand = side ? &instruction->b : &instruction->a;
      if (operand->kind == OPERAND_CONSTANT &&
          num_compare(num_abs(num_subtract(limit, num_abs(operand->value))), num(1)) <= 0)
        return true;
    }
  }
  return false;
}

static bool is_capacity(const Task *task, Num limit, bool counts_literals) {
  const Program *program = task->machine->program;
  const Reach *reach = flow_reach(program, task->function);
  vec_each (index, &reach->globals) {
    const Global *global = &program->globals.items[*index];
    if ((counts_literals || *global->name != '"') && layout_has_capacity(global->layout, limit, 0))
      return true;
  }
  vec_each (index, &reach->functions)
    if (function_has_capacity(program, program->functions.items[*index], limit)) return true;
  return false;
}

bool code_asserts_equality(const Task *task, const Num *constant, bool of_pointers) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions)
    vec_each (test, &program->functions.items[*index]->code) {
      if (test->opcode != IR_BRANCH || test->relation > RELATION_NE ||
          (test->a.type.kind == SCALAR_POINTER) != of_pointers)
        continue;
      const Operand *fixed = test->a.kind == OPERAND_CONSTANT ? &test->a : &test->b;
      if ((fixed->kind == OPERAND_CONSTANT ? constant && num_equal(*constant, fixed->value)
                                           : !constant) &&
          code_only_fails(program, program->functions.items[*index],
                          test->targets[test->relation == RELATION_EQ]))
        return true;
    }
  return false;
}

// With a constant that is not positive, any multiple of a solution is one too, so nothing is
// bounded, unless the only solutions are those near 0.
static bool allows_fact(const Task *task, Term fact, bool counts_literals) {
  const TermNode *node = term_node(fact);
  if (node->kind == TERM_CALLBACK) return true;
  // Leaving out one index would hide the commonest fault of all.
  if (node->kind == TERM_DISEQUATION)
    return node->root || num_is(node->constant, 0) ||
           num_compare(num_abs(node->constant), num(NARROWEST_RANGE)) >= 0;
  Num value = num_negate(node->constant);
  if (node->kind == TERM_EQUATION)
    return node->count == 1 ? code_asserts_equality(task, &value, node->root)
                            : !node->root && code_asserts_equality(task, NULL, false);
  if (node->kind != TERM_NONNEGATIVE || node->root) return false;
  bool has_room_to_grow = false;
  Num largest = num(1);
  for (int i = 0; i < node->count; i++) {
    Num coefficient = node->monomials[i].coefficient;
    has_room_to_grow |= num_sign(coefficient) > 0;
    if (num_compare(num_abs(coefficient), largest) > 0) largest = num_abs(coefficient);
  }
  if (num_sign(node->constant) < 0 && num_bit_length(node->constant) > LARGEST_DEMAND_BITS)
    return false;
  // -1 is the commonest of sentinels.
  if (has_room_to_grow &&
      (num_sign(node->constant) <= 0 || (node->count == 1 && num_is(node->constant, 1))))
    return true;
  Num limit = num_quotient(num_abs(node->constant), largest);
  return num_compare(limit, num(NARROWEST_RANGE)) >= 0 || is_capacity(task, limit, counts_literals);
}

bool honesty_allows_fact(const Task *task, Term fact) { return allows_fact(task, fact, true); }

// The length of a literal may bound an index into it, but not a string that is passed in.
static bool is_about_a_string(const Heap *pre, Term fact) {
  const TermNode *node = term_node(fact);
  vec_each (chunk, &pre->chunks)
    if (chunk->nonzero && node->count == 1 && term_mentions(chunk->size, node->monomials->variable))
      return term_kind(fact) == TERM_NONNEGATIVE && num_sign(node->monomials->coefficient) < 0;
  return false;
}

bool honesty_allows_fact_of(const Task *task, const Heap *pre, Term fact) {
  return allows_fact(task, fact, !is_about_a_string(pre, fact));
}

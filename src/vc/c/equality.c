// Equality of pointers in code. Blocks may lie side by side, and reuse an address, so a pointer
// that is not inside its own block may equal one into another.
#include "ir/flow.h"
#include "vc/c/generator.h"

static bool is_base(const Instruction *instruction, const Operand *operand) {
  Opcode opcode = instruction->opcode;
  return (operand == &instruction->a &&
          (opcode == IR_OFFSET || (opcode >= IR_LOAD && opcode <= IR_FILL))) ||
         (operand == &instruction->b && opcode == IR_COPY);
}

// Whether the pointer that is computed at `pc` is only the base of one later instruction.
static bool is_fleeting(const Program *program, const Function *function, int pc) {
  int result = function->code.items[pc].result;
  for (const Instruction *use; (use = &function->code.items[++pc])->opcode < IR_JUMP;) {
    for (int i = 0; i < flow_operand_count(use); i++)
      if (flow_operand(use, i)->kind == OPERAND_REGISTER && flow_operand(use, i)->index == result &&
          !is_base(use, flow_operand(use, i)))
        return false;
    if (use->result == result || !flow_live_registers(program, function, pc + 1)[result])
      return true;
  }
  return false;
}

// Whether the function, or one that it may call, has any pointer but those that it is given.
static bool makes_pointers(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *reached = program->functions.items[*index];
    if (!reached->code.count) return true;
    for (int pc = 0; pc < reached->code.count; pc++) {
      const Instruction *instruction = &reached->code.items[pc];
      if (instruction->opcode == IR_LOCAL ||
          (instruction->opcode == IR_OFFSET && !is_fleeting(program, reached, pc)))
        return true;
      for (int i = 0; i < flow_operand_count(instruction); i++)
        if (flow_operand(instruction, i)->kind == OPERAND_GLOBAL &&
            !is_base(instruction, flow_operand(instruction, i)))
          return true;
    }
  }
  return false;
}

static bool compares_pointers(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions)
    vec_each (test, &program->functions.items[*index]->code)
      if ((test->opcode == IR_COMPARE || test->opcode == IR_BRANCH) &&
          test->relation <= RELATION_NE && test->a.type.kind == SCALAR_POINTER &&
          test->a.kind != OPERAND_CONSTANT && test->b.kind != OPERAND_CONSTANT)
        return true;
  return false;
}

static bool names_block(const Acsl *term) {
  if (!term) return false;
  vec_each (part, &term->parts)
    if (names_block(*part)) return true;
  if (term->kind == ACSL_VARIABLE)
    return term->operand.kind == OPERAND_GLOBAL && term->type.layout->kind != LAYOUT_SCALAR;
  return acsl_is(term, ACSL_UNARY, "&") || acsl_is(term, ACSL_CALL, "\\base_addr") ||
         acsl_is(term, ACSL_CALL, "\\offset") || acsl_is(term, ACSL_CALL, "\\block_length");
}

static bool clauses_name_block(const AcslClauses *clauses) {
  vec_each (clause, clauses)
    if (names_block(clause->formula)) return true;
  return false;
}

static bool annotations_name_block(const Program *program, const Function *function) {
  vec_each (definition, &program->theory->definitions)
    if (names_block(definition->body)) return true;
  vec_each (index, &flow_reach(program, function)->functions) {
    const Annotations *annotations = program->functions.items[*index]->annotations;
    if (!annotations) continue;
    if (clauses_name_block(&annotations->contract)) return true;
    vec_each (point, &annotations->points)
      if (clauses_name_block(&point->clauses)) return true;
  }
  return false;
}

bool equality_ignores_blocks(const Program *program, const Function *function) {
  return compares_pointers(program, function) && !makes_pointers(program, function) &&
         !annotations_name_block(program, function);
}

FoTerm *equality_in_code(const Generator *generator, const Path *path, CValue a, CValue b) {
  FoLogic *logic = generator->logic;
  FoTerm *is_same = pointer_equal(logic, a, b);
  if (generator->ignores_blocks) return is_same;
  FoTerm *zero = integer_number(logic, num(0)), *are_inside = logic->truth;
  FoTerm *coincide = fo_binary(logic, FO_AND, fo_variable(logic, "adjacent", logic->boolean),
                               integer_relate(logic, RELATION_NE, a.block, b.block));
  for (int i = 0; i < 2; i++) {
    CValue pointer = i ? b : a;
    Region byte = region_of(logic, pointer, integer_number(logic, num(1)), 1);
    FoTerm *is_function = integer_relate(logic, RELATION_LT, pointer.block, zero);
    are_inside =
        fo_binary(logic, FO_AND, are_inside,
                  fo_binary(logic, FO_OR, is_function,
                            cmemory_is_valid(generator->memory, path->now.extents, byte, false)));
    coincide =
        fo_binary(logic, FO_AND, coincide, integer_relate(logic, RELATION_NE, pointer.block, zero));
  }
  return fo_binary(logic, FO_OR, is_same,
                   fo_binary(logic, FO_AND, coincide, fo_not(logic, are_inside)));
}

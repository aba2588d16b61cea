// The instructions of a function, in their order.
#include "ir/flow.h"
#include "vc/c/generator.h"

enum { MOST_STEPS = 20000, LARGEST_UNNAMED = 8, LARGEST_REHEARSED = 60, DEEPEST_CALL = 32 };

CValue run_operand(const Generator *generator, const Call *call, Path *path, Operand operand) {
  FoLogic *logic = generator->logic;
  if (operand.kind == OPERAND_NONE) return (CValue){0};
  bool is_pointer = operand.type.kind == SCALAR_POINTER;
  if (operand.kind == OPERAND_CONSTANT) {
    if (!is_pointer) return (CValue){.number = integer_number(logic, operand.value)};
    if (num_is(operand.value, 0)) return pointer_null(logic);
    generator_refuse(generator, "a number that is used as a pointer");
  }
  if (operand.kind != OPERAND_REGISTER) {
    if (!is_pointer) generator_refuse(generator, "an address that is used as a number");
    return pointer_of_operand(generator->memory, operand);
  }
  int index = operand.index;
  if (!path->registers[index].number) generator_refuse(generator, "this jump past a declaration");
  const char *name = call->function->registers.items[index].name;
  if (path->unset[index] && generator_checks(generator, PROPERTY_INITIALIZATION)) {
    path_require(generator, call, path, PROPERTY_INITIALIZATION, fo_not(logic, path->unset[index]),
                 name ? arena_format(logic->arena, "'%s' may be used before it is set", name)
                      : "a value may be used that was never set, or never returned");
    path->unset[index] = NULL;
  }
  return path->registers[index];
}

// Terms are trees, so a large one gets a name before it is copied.
static FoTerm *named(const Generator *generator, Path *path, const char *name, FoTerm *term) {
  if (!term_is_larger(term, generator->rehearsals ? LARGEST_REHEARSED : LARGEST_UNNAMED))
    return term;
  FoTerm *variable = fo_variable(generator->logic, name ? name : "value", term->sort);
  path_assume(generator, path, fo_binary(generator->logic, FO_EQUAL, variable, term));
  return variable;
}

static FoTerm *compare(const Generator *generator, const Path *path, const Instruction *instruction,
                       CValue a, CValue b) {
  FoLogic *logic = generator->logic;
  Relation relation = instruction->relation;
  if (instruction->a.type.kind == SCALAR_FLOAT) return fo_variable(logic, "order", logic->boolean);
  if (!a.block) return integer_relate(logic, relation, a.number, b.number);
  if (relation <= RELATION_NE) {
    FoTerm *is_equal = equality_in_code(generator, path, a, b);
    return relation == RELATION_EQ ? is_equal : fo_not(logic, is_equal);
  }
  // Different blocks may lie in any order.
  return fo_if(logic, integer_relate(logic, RELATION_EQ, a.block, b.block),
               pointer_relate_offsets(logic, relation, a, b),
               fo_variable(logic, "order", logic->boolean));
}

// Offsets are exact here, so a step must be one that does not wrap round the addresses.
static CValue offset(const Generator *generator, const Call *call, Path *path,
                     const Instruction *instruction, CValue pointer, FoTerm *count) {
  FoLogic *logic = generator->logic;
  Scalar distance = {SCALAR_SIGNED, (uint8_t)generator->program->pointer_bits};
  Scalar type = instruction->b.type;
  if (type.kind == SCALAR_UNBOUNDED ||
      type.bits + num_bit_length(num(instruction->offset)) >= distance.bits) {
    FoTerm *fits = integer_fits(logic, distance, integer_times(logic, count, instruction->offset));
    path_prove(generator, call, path, PROPERTY_MEMORY, generator->position, fits,
               "a pointer may be moved far outside its object");
    path_assume(generator, path, fits);
  }
  return pointer_move(logic, pointer, count, instruction->offset);
}

static CValue difference(const Generator *generator, const Call *call, Path *path,
                         const Instruction *instruction, CValue a, CValue b) {
  FoLogic *logic = generator->logic;
  FoTerm *bytes = pointer_distance(logic, a, b, 1);
  FoTerm *is_defined =
      fo_binary(logic, FO_AND, integer_relate(logic, RELATION_EQ, a.block, b.block),
                integer_fits(logic, instruction->type, bytes));
  path_prove(generator, call, path, PROPERTY_MEMORY, generator->position, is_defined,
             "pointers into different objects may be subtracted");
  path_assume(generator, path, is_defined);
  return (CValue){.number = bytes};
}

static CValue compute(const Generator *generator, const Call *call, Path *path,
                      const Instruction *instruction, CValue a, CValue b) {
  const Register *result = &call->function->registers.items[instruction->result];
  ScalarKind from = instruction->a.type.kind, to = instruction->type.kind;
  if (from == SCALAR_POINTER && to == SCALAR_POINTER) return a;
  if (from == SCALAR_POINTER || to == SCALAR_POINTER)
    generator_refuse(generator, "a conversion between a pointer and a number");
  if (to == SCALAR_FLOAT) return path_choose(generator, path, result->name, result->layout);
  if (from == SCALAR_FLOAT) generator_refuse(generator, "a conversion from floating point");
  IntegerResult exact =
      integer_operation(generator->theory->integers, instruction, a.number, b.number);
  path_require(generator, call, path, PROPERTY_ARITHMETIC, exact.safe, exact.fault);
  if (instruction->opcode < IR_DIVIDE) return (CValue){.number = exact.value};
  FoTerm *value = named(generator, path, result->name, exact.value);
  path_assume(generator, path, integer_fits(generator->logic, instruction->type, value));
  return (CValue){.number = value};
}

// False if nothing follows the instruction.
static bool execute(Generator *generator, const Call *call, Path *path,
                    const Instruction *instruction) {
  if (instruction->is_trace) return true;
  FoLogic *logic = generator->logic;
  const Register *target = instruction->result == NO_REGISTER
                               ? NULL
                               : &call->function->registers.items[instruction->result];
  CValue operands[3] = {0}, result = {0};
  for (int i = 0; i < 3 && instruction->opcode != IR_CALL; i++)
    operands[i] = run_operand(generator, call, path, *flow_operand(instruction, i));
  CValue a = operands[0], b = operands[1];
  switch (instruction->opcode) {
  case IR_MOVE: result = a; break;
  case IR_UNDEFINED:
    if (target) result = path_choose(generator, path, target->name, target->layout);
    break;
  case IR_FORGET: break;
  case IR_COMPARE:
    result.number = integer_of_truth(logic, compare(generator, path, instruction, a, b));
    break;
  case IR_OFFSET: result = offset(generator, call, path, instruction, a, b.number); break;
  case IR_DIFFERENCE: result = difference(generator, call, path, instruction, a, b); break;
  case IR_INDEX:
    path_require(
        generator, call, path, PROPERTY_MEMORY,
        fo_binary(logic, FO_AND,
                  integer_relate(logic, RELATION_LE, integer_number(logic, num(0)), a.number),
                  integer_relate(logic, instruction->relation, a.number, b.number)),
        "an index may be outside its array");
    break;
  case IR_CALL:
    if (!call_run(generator, call, path, instruction, &result)) return false;
    break;
  case IR_TAKE:
  case IR_GIVE:
  case IR_UNMODELLED:
    path_prove(generator, call, path, PROPERTY_CONTRACTS, generator->position, logic->falsity,
               arena_format(logic->arena, "%s is not modelled", instruction->text));
    return false;
  default:
    if (instruction->opcode < IR_LOAD) result = compute(generator, call, path, instruction, a, b);
    else access_execute(generator, call, path, instruction, operands, &result);
  }
  if (!target) return true;
  if (result.number && !result.block != (target->layout->scalar.kind != SCALAR_POINTER))
    generator_refuse(generator, "a conversion between a pointer and a number");
  result.number = named(generator, path, target->name, result.number);
  result.block = named(generator, path, "block", result.block);
  path->registers[instruction->result] = result;
  path->unset[instruction->result] = instruction->opcode == IR_UNDEFINED ? logic->truth : NULL;
  return true;
}

static void go(const Generator *generator, Call *call, int from, int to, Path *path) {
  Path **waiting = to > from ? &call->pending[to] : NULL;
  for (Round *round = call->round; round && !waiting; round = round->outer)
    if (round->head == to) waiting = &round->back;
  if (!waiting && generator->rehearsals) return;
  if (!waiting) generator_refuse(generator, "a jump into a loop");
  *waiting =
      path_join(generator, call->function, *waiting, path,
                *waiting ? flow_live_registers(generator->program, call->function, to) : NULL);
}

static bool stays(const Round *round, int target) {
  return target >= round->head && target <= round->end && round->is_inside[target - round->head];
}

static void note_test(const Generator *generator, Round *round, const Instruction *branch, CValue a,
                      CValue b) {
  if (branch->a.type.kind == SCALAR_FLOAT) return;
  Test test = {branch->relation, a.number, b.number,
               !stays(round, branch->targets[0]) || !stays(round, branch->targets[1])};
  if (a.block) {
    FoTerm *is_aligned;
    test.a = pointer_in_unit(generator->logic, a, MIN(a.unit, b.unit), &is_aligned).number;
    test.b = pointer_in_unit(generator->logic, b, MIN(a.unit, b.unit), &is_aligned).number;
  }
  static const Relation opposites[] = {RELATION_NE, RELATION_EQ, RELATION_LE, RELATION_LT};
  if (!stays(round, branch->targets[0]))
    test = (Test){opposites[test.relation], test.b, test.a, true};
  vec_push(generator->logic->arena, &round->tests, test);
}

static void branch(const Generator *generator, Call *call, int pc, Path *path) {
  const Instruction *instruction = &call->function->code.items[pc];
  CValue a = run_operand(generator, call, path, instruction->a),
         b = run_operand(generator, call, path, instruction->b);
  if (call->round) note_test(generator, call->round, instruction, a, b);
  FoTerm *holds = compare(generator, path, instruction, a, b);
  Path *sides[] = {path, path_copy(generator, path)};
  for (int side = 0; side < 2; side++) {
    FoTerm *known = side ? fo_not(generator->logic, holds) : holds;
    if (known == generator->logic->falsity) continue;
    path_assume(generator, sides[side], known);
    go(generator, call, pc, instruction->targets[side], sides[side]);
  }
}

static void leave(const Generator *generator, Call *call, Path *path,
                  const Instruction *instruction) {
  const Function *function = call->function;
  CValue result = run_operand(generator, call, path, instruction->a);
  if (result.block)
    result = path_align(generator, call, path, result, cmemory_unit(function->result->target));
  while (path->locals.count) access_release(generator, path, *vec_last(&path->locals));
  memset(path->registers, 0, sizeof(CValue) * (size_t)function->registers.count);
  memset(path->unset, 0, sizeof(FoTerm *) * (size_t)function->registers.count);
  path->registers[function->registers.count] = result;
  call->returned = path_join(generator, function, call->returned, path, NULL);
}

void run_range(Generator *generator, Call *call, int first, int last) {
  const Function *function = call->function;
  for (int pc = first; pc <= last; pc++) {
    Path *path = call->pending[pc];
    if (!path) continue;
    call->pending[pc] = NULL;
    const Instruction *instruction = &function->code.items[pc];
    if (!function->is_model) generator->position = instruction->position;
    if (++generator->steps > MOST_STEPS)
      generator_refuse(generator, arena_format(generator->logic->arena,
                                               "code that takes more than %d steps to go through",
                                               MOST_STEPS));
    const AcslPoint *point = annotation_point(function, instruction);
    bool is_head = flow_loop_end(generator->program, function, pc) >= 0;
    if (is_head && !(call->round && call->round->head == pc)) {
      loop_cut_and_run(generator, call, pc, path);
    } else if (instruction->opcode == IR_JUMP) {
      if (point && !(is_head && point->kind == POINT_LOOP))
        contract_pass_point(generator, call, path, point);
      go(generator, call, pc, instruction->targets[0], path);
    } else if (instruction->opcode == IR_BRANCH) {
      branch(generator, call, pc, path);
    } else if (instruction->opcode == IR_RETURN) {
      leave(generator, call, path, instruction);
    } else if (execute(generator, call, path, instruction)) {
      go(generator, call, pc, pc + 1, path);
    }
  }
}

// A parameter that needs a block is first copied to one, under its own name.
static int end_of_prologue(const Function *function) {
  const Instruction *code = function->code.items;
  int pc = 0;
  while (code[pc].opcode == IR_LOCAL) {
    const Instruction *copy = &code[pc + 1];
    while (copy->is_trace) copy++;
    if ((copy->opcode != IR_STORE && copy->opcode != IR_COPY) || copy->b.kind != OPERAND_REGISTER ||
        copy->b.index >= function->parameter_count ||
        code[pc].text != function->registers.items[copy->b.index].name)
      break;
    pc = (int)(copy - code) + 1 + (copy[1].opcode == IR_FORGET && copy[1].result == copy->b.index);
  }
  return pc;
}

Path *run_function(Generator *generator, const Function *function, const Call *caller,
                   const char *name, Path *path) {
  Arena *arena = generator->logic->arena;
  const Annotations *annotations = function->annotations;
  int depth = 0;
  for (const Call *outer = caller; outer; outer = outer->caller)
    if (outer->function == function || ++depth > DEEPEST_CALL)
      generator_refuse(generator, arena_format(arena, "recursion of '%s', which has no contract,",
                                               function->name));
  Call call = {function, caller, name, arena_array(arena, Path *, function->code.count),
               .first_writes =
                   arena_array(arena, int, annotations ? annotations->points.count : 0)};
  int start = end_of_prologue(function);
  call.pending[0] = path;
  run_range(generator, &call, 0, start - 1);
  path_add_label(generator, call.pending[start], "Pre");
  run_range(generator, &call, start, function->code.count - 1);
  return call.returned;
}

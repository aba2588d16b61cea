#include "certify/smallfoot_code.h"

const Link *assertion_link_to(const Assertion *assertion, int index) {
  vec_each (link, &assertion->links)
    if (link->index == index) return link;
  return NULL;
}

bool register_is_set(const Function *function, int index, int from, int to) {
  for (int pc = from; pc < to; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    const Link *link =
        instruction->assertion ? assertion_link_to(instruction->assertion, index) : NULL;
    if (instruction->result == index || (link && link->is_witness)) return true;
  }
  return false;
}

int smallfoot_code_routine(ProcedureTranslator *translator, const Function *function) {
  for (int i = 0; i < translator->interfaces.count; i++)
    if (translator->interfaces.items[i]->function == function) return i;
  Arena *arena = translator->lexicon->theory->arena;
  const Specification *specification = function->specification;
  Interface *interface = arena_one(arena, Interface);
  *interface =
      (Interface){function, .registers = arena_array(arena, int, function->registers.count),
                  .starts = arena_array(arena, int, function->code.count + 1)};
  memset(interface->registers, -1, sizeof(int) * (size_t)function->registers.count);
  vec_each (variable, &specification->variables) {
    if (variable->kind == NAMED_LOCAL && !assertion_link_to(&specification->pre, variable->index) &&
        !assertion_link_to(&specification->post, variable->index))
      continue;
    interface->registers[variable->index] = interface->inputs.count;
    vec_push(arena, &interface->inputs, *variable);
    if (register_is_set(function, variable->index, 0, function->code.count))
      vec_push(arena, &interface->outputs, *variable);
  }
  for (int i = 0, next = interface->inputs.count; i < function->registers.count; i++)
    if (interface->registers[i] < 0) interface->registers[i] = next++;
  vec_push(arena, &translator->interfaces, interface);
  return translator->interfaces.count - 1;
}

Term register_numeral(const Function *function, int index) {
  vec_each (numeral, &function->specification->numerals)
    if (numeral->index == index) return term_number(num_unsigned(numeral->number));
  return TERM_NONE;
}

typedef struct {
  ProcedureTranslator *translator;
  Arena *arena;
  const Interface *interface;
  Routine *routine;
  int half_count;
  const Instruction *instruction;
  Ints jumps; // actions whose targets are still instructions of the function
} Coder;

static Term add_register(Coder *coder) {
  vec_push(coder->arena, &coder->routine->registers, (Holder){NULL, SORT_POINTER});
  return routine_register(coder->translator->lexicon->theory, coder->routine,
                          coder->routine->registers.count - 1);
}

// Of a register of the function, or of 0 for NO_REGISTER.
static Pair pair_in(const Coder *coder, int index) {
  const Function *function = coder->interface->function;
  Pair pair = {{index == NO_REGISTER ? TERM_ZERO : register_numeral(function, index), TERM_ZERO}};
  if (pair.halves[0]) return pair;
  for (int half = 0; half < coder->half_count; half++)
    pair.halves[half] =
        routine_register(coder->translator->lexicon->theory, coder->routine,
                         coder->interface->registers[index] + half * function->registers.count);
  return pair;
}

static int register_of(Operand operand) {
  return operand.kind == OPERAND_REGISTER ? operand.index : NO_REGISTER;
}

static Term plain_value(Coder *coder, int index) {
  Pair pair = pair_in(coder, index);
  if (pair.halves[1] != TERM_ZERO)
    pair_emit_plain(coder->arena, coder->routine, coder->instruction->position, pair);
  return pair.halves[0];
}

// `result` is a register, or TERM_NONE.
static Action *emit(Coder *coder, ActionKind kind, Term result) {
  Action action = {kind, .position = coder->instruction->position};
  if (result) vec_push(coder->arena, &action.results, variable_number(result));
  vec_push(coder->arena, &coder->routine->code, action);
  return vec_last(&coder->routine->code);
}

static void assign(Coder *coder, Pair target, Pair value) {
  for (int half = 0; half < coder->half_count; half++)
    if (target.halves[half] != value.halves[half])
      emit(coder, ACTION_ASSIGN, target.halves[half])->value = value.halves[half];
}

// After the first half of a register was given a plain value.
static void clear_second_half(Coder *coder, int index) {
  Pair pair = pair_in(coder, index);
  assign(coder, pair, (Pair){{pair.halves[0], TERM_ZERO}});
}

static int register_passed(const Coder *coder, const Assertion *call, const Named *input) {
  vec_each (argument, &call->arguments)
    if (argument->name == input->name) return argument->index;
  vec_each (variable, &coder->interface->function->specification->variables)
    if (variable->name == input->name && variable->kind == NAMED_GLOBAL) return variable->index;
  return NO_REGISTER;
}

// A global that the caller never mentions may have any value.
static void translate_call(Coder *coder, const Assertion *call) {
  ProcedureTranslator *translator = coder->translator;
  int routine =
      smallfoot_code_routine(translator, translator->program->functions.items[call->callee]);
  const Interface *callee = translator->interfaces.items[routine];
  Action invoke = {ACTION_INVOKE, .callee = routine, .position = coder->instruction->position};
  vec_each (input, &callee->inputs) {
    int index = register_passed(coder, call, input);
    Term passed = index == NO_REGISTER ? add_register(coder) : plain_value(coder, index);
    if (index == NO_REGISTER) emit(coder, ACTION_CHOOSE, passed);
    if (terms_contain(&invoke.values, passed)) translator->obstacle = "passes one variable twice";
    vec_push(coder->arena, &invoke.values, passed);
  }
  vec_each (output, &callee->outputs)
    vec_push(coder->arena, &invoke.results,
             variable_number(invoke.values.items[callee->registers[output->index]]));
  vec_push(coder->arena, &coder->routine->code, invoke);
}

static Action *emit_access(Coder *coder, ActionKind kind, Term result, Term pointer) {
  Action *access = emit(coder, kind, result);
  access->pointer = pointer;
  access->record =
      lexicon_kind(coder->translator->lexicon, coder->interface->function->specification->record);
  return access;
}

// Loads into the registers of `value`, or stores it. A load may overwrite the pointer, and so takes
// the first half last.
static void access_field(Coder *coder, ActionKind kind, Term pointer, int64_t offset, Pair value) {
  const Layout *record = coder->interface->function->specification->record;
  for (int half = coder->half_count - 1; half >= 0; half--) {
    Action *access =
        emit_access(coder, kind, kind == ACTION_LOAD ? value.halves[half] : TERM_NONE, pointer);
    access->field =
        lexicon_field(coder->translator->lexicon, access->record, offset + half * record->size,
                      record->fields.items->layout->scalar);
    access->value = value.halves[half];
  }
}

static void translate_new(Coder *coder, const Assertion *deed) {
  Term address = pair_in(coder, deed->links.items->index).halves[0];
  emit_access(coder, ACTION_ALLOCATE, address, TERM_NONE);
  clear_second_half(coder, deed->links.items->index);
  vec_each (cell, &deed->formula->heap.chunks.items->cells)
    if (cell->value.term == TERM_ZERO)
      access_field(coder, ACTION_STORE, address, num_int64(term_constant(cell->offset)),
                   pair_in(coder, NO_REGISTER));
}

static void translate_xor(Coder *coder, const Assertion *deed) {
  coder->translator->lexicon->reading.has_xor = true;
  if (coder->half_count == 1) {
    coder->translator->obstacle = "has an exclusive or";
    return;
  }
  Pair total = pair_in(coder, deed->arguments.items[0].index);
  for (int i = 1; i < deed->arguments.count; i++) {
    Pair next = pair_in(coder, deed->links.items->index);
    for (int half = 0; half < 2 && i < deed->arguments.count - 1; half++)
      next.halves[half] = add_register(coder);
    pair_emit_xor(coder->arena, coder->routine, coder->instruction->position, next, total,
                  pair_in(coder, deed->arguments.items[i].index));
    total = next;
  }
}

static void translate_deed(Coder *coder, const Assertion *deed) {
  int first = deed->links.count ? deed->links.items->index : NO_REGISTER;
  switch (deed->deed) {
  case DEED_NONE: coder->translator->obstacle = "is concurrent"; break;
  case DEED_XOR: translate_xor(coder, deed); break;
  case DEED_CALL: translate_call(coder, deed); break;
  case DEED_NEW: translate_new(coder, deed); break;
  case DEED_DISPOSE: emit_access(coder, ACTION_FREE, TERM_NONE, plain_value(coder, first)); break;
  case DEED_CHOOSE:
    emit(coder, ACTION_CHOOSE, pair_in(coder, first).halves[0]);
    clear_second_half(coder, first);
  }
}

// The arguments of a jump to the head of a loop are the registers that its invariant reads.
static void translate_jump(Coder *coder) {
  const Instruction *jump = coder->instruction;
  vec_each (read, &jump->arguments) plain_value(coder, read->index);
  Term a = plain_value(coder, register_of(jump->a)), b = plain_value(coder, register_of(jump->b));
  vec_push(coder->arena, &coder->jumps, coder->routine->code.count);
  Action *action = emit(coder, jump->opcode == IR_JUMP ? ACTION_JUMP : ACTION_BRANCH, TERM_NONE);
  action->value = jump->relation == RELATION_EQ ? term_eq(a, b) : term_ne(a, b);
  memcpy(action->targets, jump->targets, sizeof action->targets);
}

static void translate_return(Coder *coder) {
  Terms results = {0};
  vec_each (output, &coder->interface->outputs)
    vec_push(coder->arena, &results, plain_value(coder, output->index));
  emit(coder, ACTION_RETURN, TERM_NONE)->values = results;
}

static void translate_instruction(Coder *coder) {
  const Instruction *instruction = coder->instruction;
  Pair result = pair_in(coder, instruction->result);
  int a = register_of(instruction->a);
  switch (instruction->opcode) {
  case IR_MOVE: assign(coder, result, pair_in(coder, a)); break;
  case IR_LOAD:
    access_field(coder, ACTION_LOAD, plain_value(coder, a), instruction->offset, result);
    break;
  case IR_STORE:
    access_field(coder, ACTION_STORE, plain_value(coder, a), instruction->offset,
                 pair_in(coder, register_of(instruction->b)));
    break;
  case IR_JUMP:
  case IR_BRANCH: translate_jump(coder); break;
  case IR_RETURN: translate_return(coder); break;
  default: translate_deed(coder, instruction->assertion);
  }
}

Routine smallfoot_code_translate(ProcedureTranslator *translator, const Interface *interface) {
  const Function *function = interface->function;
  Routine routine = {function->name, .argument_count = interface->inputs.count};
  Coder coder = {translator,
                 translator->lexicon->theory->arena,
                 interface,
                 &routine,
                 translator->lexicon->reading.pairs == PAIRS_NONE ? 1 : 2,
                 .instruction = function->code.items};
  for (int i = 0; i < coder.half_count * function->registers.count; i++) add_register(&coder);
  vec_each (variable, &function->specification->variables) {
    routine.registers.items[interface->registers[variable->index]].name =
        function->registers.items[variable->index].name;
    clear_second_half(&coder, variable->index);
  }
  for (int pc = 0; pc < function->code.count; pc++) {
    coder.instruction = &function->code.items[pc];
    interface->starts[pc] = routine.code.count;
    translate_instruction(&coder);
    if (coder.instruction->assertion && coder.instruction->assertion->deed == DEED_CALL) pc += 2;
  }
  vec_each (jump, &coder.jumps) {
    int *targets = routine.code.items[*jump].targets;
    for (int side = 0; side < 2; side++) targets[side] = interface->starts[targets[side]];
  }
  return routine;
}

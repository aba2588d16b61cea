// An integer operation is exact where C's result is the linear one, unless it overflows. Any other
// gives an arbitrary value.
#include "certify/c_code.h"

enum { MOST_ACTIONS = 20000 };

typedef struct {
  CodeTranslator *translator;
  Arena *arena;
  Routine *routine;
  Body *body;
  const Instruction *instruction;
  int result;   // where an entered function's result goes, or NO_REGISTER
  Ints jumps;   // actions whose targets are still instructions of the body
  Ints returns; // jumps to the end of an entered body
} Coder;

static void refuse(Coder *coder, const char *what) {
  if (coder->translator->obstacle) return;
  const Function *function = coder->body->function;
  coder->translator->obstacle =
      function->is_model
          ? arena_format(coder->arena, "it calls '%s', whose model has %s", function->name, what)
          : arena_format(coder->arena, "line %d has %s", coder->instruction->position.line, what);
}

static Action *emit(Coder *coder, ActionKind kind, int result) {
  Action action = {kind, .position = coder->instruction->position};
  if (result != NO_REGISTER) vec_push(coder->arena, &action.results, result);
  vec_push(coder->arena, &coder->routine->code, action);
  return vec_last(&coder->routine->code);
}

static int next_pc(const Coder *coder) { return coder->routine->code.count; }

static int result_of(const Coder *coder) {
  int result = coder->instruction->result;
  return result == NO_REGISTER ? result : coder->body->base + result;
}

static Term value_of(Coder *coder, Operand operand) {
  if (operand.kind == OPERAND_REGISTER)
    return routine_register(coder->translator->lexicon->theory, coder->routine,
                            coder->body->base + operand.index);
  if (operand.kind == OPERAND_GLOBAL) refuse(coder, "a global or a string");
  if (operand.kind == OPERAND_FUNCTION) refuse(coder, "a pointer to a function");
  return term_number(operand.value);
}

// TERM_NONE stands for any value.
static void assign(Coder *coder, int result, Term value) {
  if (result != NO_REGISTER)
    emit(coder, value ? ACTION_ASSIGN : ACTION_CHOOSE, result)->value = value;
}

static void emit_branch(Coder *coder, Term condition, int holds, int fails) {
  Action *branch = emit(coder, ACTION_BRANCH, NO_REGISTER);
  branch->value = condition;
  branch->targets[0] = holds;
  branch->targets[1] = fails;
}

static bool is_integer(Scalar type) {
  return type.kind != SCALAR_FLOAT && type.kind != SCALAR_POINTER;
}

static Term condition_of(Coder *coder) {
  const Instruction *test = coder->instruction;
  Term a = value_of(coder, test->a), b = value_of(coder, test->b);
  if (test->a.type.kind == SCALAR_FLOAT) refuse(coder, "a comparison of floating-point numbers");
  if (test->relation == RELATION_EQ) return term_eq(a, b);
  if (test->relation == RELATION_NE) return term_ne(a, b);
  if (test->a.type.kind == SCALAR_POINTER) refuse(coder, "an ordering of pointers");
  return test->relation == RELATION_LT ? term_lt(a, b) : term_le(a, b);
}

static void translate_comparison(Coder *coder) {
  int pc = next_pc(coder);
  emit_branch(coder, condition_of(coder), pc + 1, pc + 3);
  assign(coder, result_of(coder), term_int(1));
  emit(coder, ACTION_JUMP, NO_REGISTER)->targets[0] = pc + 4;
  assign(coder, result_of(coder), TERM_ZERO);
}

static Term conversion_of(Coder *coder) {
  Scalar from = coder->instruction->a.type, to = coder->instruction->type;
  Term value = value_of(coder, coder->instruction->a);
  if (scalar_sort(from) != scalar_sort(to)) refuse(coder, "a cast between a pointer and a number");
  if (to.kind == SCALAR_POINTER) return value;
  if (!is_integer(from) || !is_integer(to)) return TERM_NONE;
  bool fits = from.kind != SCALAR_UNBOUNDED && num_compare(scalar_min(to), scalar_min(from)) <= 0 &&
              num_compare(scalar_max(from), scalar_max(to)) <= 0;
  return fits || to.kind == SCALAR_UNBOUNDED ? value : TERM_NONE;
}

static Term arithmetic_of(Coder *coder) {
  const Instruction *operation = coder->instruction;
  Term a = value_of(coder, operation->a), b = value_of(coder, operation->b);
  if (operation->type.kind == SCALAR_POINTER) refuse(coder, "arithmetic on a pointer");
  if (!scalar_is_signed(operation->type) || operation->wraps) return TERM_NONE;
  if (operation->opcode == IR_ADD) return term_add(a, b);
  if (operation->opcode == IR_SUBTRACT) return term_subtract(a, b);
  if (operation->opcode != IR_MULTIPLY) return TERM_NONE;
  if (term_is_constant(a)) return term_scale(term_constant(a), b);
  return term_is_constant(b) ? term_scale(term_constant(b), a) : TERM_NONE;
}

// A wrong kind cannot make a program correct, since an access faults on a cell of another kind.
static int kind_behind(Coder *coder, int index) {
  const Layout *target =
      index == NO_REGISTER ? NULL : coder->body->function->registers.items[index].layout->target;
  if (target && target->size > 0) return lexicon_kind(coder->translator->lexicon, target);
  refuse(coder, "a block whose type is not known");
  return -1;
}

static int kind_at(Coder *coder, Operand pointer) {
  value_of(coder, pointer);
  return kind_behind(coder, pointer.kind == OPERAND_REGISTER ? pointer.index : NO_REGISTER);
}

static void translate_access(Coder *coder) {
  const Instruction *access = coder->instruction;
  int kind = kind_at(coder, access->a);
  if (kind < 0) return;
  int field = lexicon_field(coder->translator->lexicon, kind, access->offset, access->type);
  if (field < 0 || access->shift || access->is_volatile)
    refuse(coder, "an access to an array, a union, a bit-field or a volatile object");
  bool loads = access->opcode == IR_LOAD;
  Action *action = emit(coder, loads ? ACTION_LOAD : ACTION_STORE, result_of(coder));
  action->pointer = value_of(coder, access->a);
  action->value = loads ? TERM_NONE : value_of(coder, access->b);
  action->record = kind;
  action->field = field;
}

static void translate_malloc(Coder *coder, Operand size) {
  int kind = kind_behind(coder, coder->instruction->result);
  if (kind < 0) return;
  const Layout *layout = coder->translator->lexicon->kinds.items[kind].layout;
  if (size.kind != OPERAND_CONSTANT || !num_is(size.value, layout->size))
    refuse(coder, "an allocation that is not of one object");
  Action *allocate = emit(coder, ACTION_ALLOCATE, result_of(coder));
  allocate->record = kind;
  allocate->may_fail = !coder->translator->program->malloc_never_fails;
}

static void translate_free(Coder *coder, Operand operand) {
  int kind = kind_at(coder, operand), pc = next_pc(coder);
  Term pointer = value_of(coder, operand);
  emit_branch(coder, term_ne(pointer, TERM_ZERO), pc + 1, pc + 2);
  Action *release = emit(coder, ACTION_FREE, NO_REGISTER);
  release->pointer = pointer;
  release->record = kind;
  vec_push(coder->arena, &coder->translator->freed, kind);
}

static void translate_intrinsic(Coder *coder, const Function *callee) {
  const Instruction *call = coder->instruction;
  Operand first = call->arguments.count ? call->arguments.items[0] : (Operand){0};
  int pc = next_pc(coder);
  switch (callee->intrinsic) {
  case INTRINSIC_MALLOC: translate_malloc(coder, first); break;
  case INTRINSIC_FREE: translate_free(coder, first); break;
  case INTRINSIC_NONDET:
  case INTRINSIC_UNSPECIFIED: assign(coder, result_of(coder), TERM_NONE); break;
  case INTRINSIC_ASSUME:
    emit_branch(coder, term_ne(value_of(coder, first), TERM_ZERO), pc + 2, pc + 1);
    emit(coder, ACTION_STOP, NO_REGISTER);
    break;
  case INTRINSIC_HALT:
  case INTRINSIC_FAIL:
    if (coder->translator->program->at_exit) refuse(coder, "an exit that may run handlers");
    emit(coder, ACTION_STOP, NO_REGISTER);
    break;
  default: refuse(coder, arena_format(coder->arena, "a call of '%s'", callee->name));
  }
}

static Body *body_new(Arena *arena, Routine *routine, const Function *function,
                      const Body *caller) {
  Body *body = arena_one(arena, Body);
  *body = (Body){function, caller, routine->registers.count,
                 arena_array(arena, int, function->code.count),
                 arena_array(arena, Body *, function->code.count)};
  vec_each (each, &function->registers)
    vec_push(arena, &routine->registers, (Holder){each->name, scalar_sort(each->layout->scalar)});
  return body;
}

static void translate_body(Coder *coder);

static void enter(Coder *coder, const Function *callee, const Terms *arguments) {
  for (const Body *outer = coder->body; outer; outer = outer->caller)
    if (outer->function == callee) refuse(coder, "a recursive call that has no contract");
  if (coder->translator->obstacle) return;
  Body *body = body_new(coder->arena, coder->routine, callee, coder->body);
  coder->body->entered[coder->instruction - coder->body->function->code.items] = body;
  for (int i = 0; i < callee->registers.count; i++)
    if (i < arguments->count || callee->registers.items[i].name)
      assign(coder, body->base + i, i < arguments->count ? arguments->items[i] : TERM_NONE);
  Coder inner = {coder->translator, coder->arena, coder->routine, body, .result = result_of(coder)};
  translate_body(&inner);
  vec_each (jump, &inner.returns) coder->routine->code.items[*jump].targets[0] = next_pc(coder);
}

static bool fits_callee(const Instruction *call, const Function *callee) {
  if (call->arguments.count != callee->parameter_count) return false;
  for (int i = 0; i < callee->parameter_count; i++)
    if (!scalar_equal(call->arguments.items[i].type, callee->registers.items[i].layout->scalar))
      return false;
  return call->result == NO_REGISTER ||
         (callee->result && scalar_equal(call->type, callee->result->scalar));
}

static void translate_call(Coder *coder) {
  const Instruction *call = coder->instruction;
  const CodeTranslator *translator = coder->translator;
  if (call->a.kind != OPERAND_FUNCTION) {
    refuse(coder, "a call through a pointer");
    return;
  }
  const Function *callee = translator->program->functions.items[call->a.index];
  if (callee->intrinsic) {
    translate_intrinsic(coder, callee);
    return;
  }
  if (callee->code.count == 0 || !fits_callee(call, callee)) {
    refuse(coder,
           arena_format(coder->arena, "a call of '%s' that has no body to fit", callee->name));
    return;
  }
  Terms arguments = {0};
  vec_each (argument, &call->arguments)
    vec_push(coder->arena, &arguments, value_of(coder, *argument));
  for (int i = 0; i < translator->functions.count; i++) {
    if (translator->functions.items[i] != callee) continue;
    Action *invoke = emit(coder, ACTION_INVOKE, result_of(coder));
    invoke->callee = i;
    invoke->values = arguments;
    return;
  }
  enter(coder, callee, &arguments);
}

static void translate_return(Coder *coder) {
  const Instruction *instruction = coder->instruction;
  Term value = instruction->a.kind ? value_of(coder, instruction->a) : TERM_NONE;
  if (coder->body->caller) {
    assign(coder, coder->result, value);
    vec_push(coder->arena, &coder->returns, next_pc(coder));
    emit(coder, ACTION_JUMP, NO_REGISTER);
    return;
  }
  if (coder->body->function->result && !value) refuse(coder, "a return without its value");
  Action *action = emit(coder, ACTION_RETURN, NO_REGISTER);
  if (coder->body->function->result) vec_push(coder->arena, &action->values, value);
}

static void translate_instruction(Coder *coder) {
  const Instruction *instruction = coder->instruction;
  switch (instruction->opcode) {
  case IR_MOVE: assign(coder, result_of(coder), value_of(coder, instruction->a)); break;
  case IR_UNDEFINED:
  case IR_FORGET: assign(coder, result_of(coder), TERM_NONE); break;
  case IR_CONVERT: assign(coder, result_of(coder), conversion_of(coder)); break;
  case IR_ADD ... IR_SHIFT_RIGHT: assign(coder, result_of(coder), arithmetic_of(coder)); break;
  case IR_COMPARE: translate_comparison(coder); break;
  case IR_LOAD:
  case IR_STORE: translate_access(coder); break;
  case IR_CALL: translate_call(coder); break;
  case IR_RETURN: translate_return(coder); break;
  case IR_JUMP:
    vec_push(coder->arena, &coder->jumps, next_pc(coder));
    emit(coder, ACTION_JUMP, NO_REGISTER)->targets[0] = instruction->targets[0];
    break;
  case IR_BRANCH:
    vec_push(coder->arena, &coder->jumps, next_pc(coder));
    emit_branch(coder, condition_of(coder), instruction->targets[0], instruction->targets[1]);
    break;
  case IR_OFFSET:
  case IR_INDEX:
  case IR_DIFFERENCE: refuse(coder, "arithmetic on a pointer"); break;
  case IR_LOCAL:
  case IR_RELEASE: refuse(coder, "a local that lives in memory"); break;
  case IR_COPY:
  case IR_FILL: refuse(coder, "an operation on a run of bytes"); break;
  default: refuse(coder, "a construct that is not modelled");
  }
}

static void translate_body(Coder *coder) {
  const Function *function = coder->body->function;
  for (int pc = 0; pc < function->code.count && !coder->translator->obstacle; pc++) {
    coder->instruction = &function->code.items[pc];
    coder->body->starts[pc] = next_pc(coder);
    translate_instruction(coder);
    if (next_pc(coder) > MOST_ACTIONS) refuse(coder, "too much code, with that of its callees");
  }
  vec_each (jump, &coder->jumps) {
    int *targets = coder->routine->code.items[*jump].targets;
    for (int side = 0; side < 2; side++) targets[side] = coder->body->starts[targets[side]];
  }
}

const Body *c_code_translate(CodeTranslator *translator, const Function *function,
                             Routine *routine) {
  Arena *arena = translator->lexicon->theory->arena;
  *routine = (Routine){function->name, .argument_count = function->parameter_count};
  Coder coder = {translator, arena, routine, body_new(arena, routine, function, NULL),
                 .result = NO_REGISTER};
  translate_body(&coder);
  return coder.body;
}

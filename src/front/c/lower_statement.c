#include "front/c/lower.h"
#include "front/c/marks.h"

static void emit_undefined(Emitter *emitter, const Variable *variable) {
  emit_to(emitter, variable->index, (Instruction){.opcode = IR_UNDEFINED, .text = variable->name});
}

static Operand size_of(const Emitter *emitter, const Type *type) {
  return operand_constant(emitter->types->size, num(type->layout.size));
}

// From here on, the variable's register holds its address.
static void allocate(Emitter *emitter, const Variable *variable, Operand size) {
  Register *holder = &emitter->function->registers.items[variable->index];
  holder->layout = &type_pointer_to(emitter->types, variable->type)->layout;
  holder->is_object_address = variable->name != NULL;
  emit_local(emitter, variable->index, variable->type, size, variable->name);
  if (!emitter->is_dead) vec_last(&emitter->code)->is_constant = variable->is_constant;
}

static void forget(Emitter *emitter, int index) {
  const Register *holder = &emitter->function->registers.items[index];
  Scalar scalar = holder->layout->scalar;
  if (holder->name && scalar.kind != SCALAR_FLOAT && scalar.bits >= emitter->types->pointer_bits)
    emit_to(emitter, index, (Instruction){.opcode = IR_FORGET});
}

static void end_variable(Emitter *emitter, const Variable *variable) {
  if (variable->is_in_memory)
    emit_effect(emitter, (Instruction){.opcode = IR_RELEASE,
                                       .a = emitter_register(emitter, variable->index),
                                       .text = variable->name});
  forget(emitter, variable->index);
}

static void enter_scope(Emitter *emitter, const Scope *scope, bool is_by_jump) {
  for (int i = 0; i < scope->variables.count; i++) {
    const Variable *variable = scope->variables.items[i];
    if (variable->is_in_memory) allocate(emitter, variable, size_of(emitter, variable->type));
    else if (is_by_jump || variable->may_be_skipped) emit_undefined(emitter, variable);
  }
}

// Leaves the scopes from `inner` out to, and without, `outer`.
static void leave_scopes(Emitter *emitter, const Scope *inner, const Scope *outer) {
  Position position = emitter->position;
  for (const Scope *scope = inner; scope != outer && !emitter->is_dead; scope = scope->parent) {
    if (scope->cleanup) lower_effect(emitter, scope->cleanup);
    emitter->position = position;
    if (scope->array) end_variable(emitter, scope->array);
    for (int i = scope->variables.count - 1; i >= 0; i--)
      end_variable(emitter, scope->variables.items[i]);
  }
}

static void enter_scopes(Emitter *emitter, const Scope *outer, const Scope *inner) {
  if (inner == outer) return;
  enter_scopes(emitter, outer, inner->parent);
  enter_scope(emitter, inner, true);
}

const Node *lower_block_start(Emitter *emitter, const Node *block) {
  if (block->scope) enter_scope(emitter, block->scope, false);
  for (int i = 0; i + 1 < block->list.count; i++) lower_effect(emitter, block->list.items[i]);
  return *vec_last(&block->list);
}

void lower_block_end(Emitter *emitter, const Node *block) {
  if (!block->scope) return;
  emitter->position = block->position;
  leave_scopes(emitter, block->inner, block->scope->parent);
}

static int target_of(Emitter *emitter, Label *label) {
  if (!label->target) label->target = emitter_new_target(emitter);
  return label->target;
}

void lower_goto(Emitter *emitter, const Scope *scope, Label *label) {
  if (emitter->is_dead) return;
  const Scope *common = scope, *other = label->scope;
  while (common != other)
    if (common->depth > other->depth) common = common->parent;
    else other = other->parent;
  leave_scopes(emitter, scope, common);
  enter_scopes(emitter, common, label->scope);
  int target = target_of(emitter, label);
  if (label->is_placed)
    vec_push(emitter->arena, &emitter->back_edges,
             (BackEdge){emitter->code.count, target, label->position});
  emit_jump(emitter, target);
}

// Meeting a declaration again, in one lifetime, makes the object's value indeterminate again.
static void make_undefined(Emitter *emitter, const Variable *variable) {
  Operand size = size_of(emitter, variable->type);
  int blank = emitter_temporary(emitter, type_pointer_to(emitter->types, variable->type));
  Operand source = emitter_register(emitter, blank);
  emit_local(emitter, blank, variable->type, size, NULL);
  emit_effect(emitter, (Instruction){.opcode = IR_COPY,
                                     .a = emitter_register(emitter, variable->index),
                                     .b = source,
                                     .c = size});
  emit_effect(emitter, (Instruction){.opcode = IR_RELEASE, .a = source});
}

static void lower_declaration(Emitter *emitter, const Node *node) {
  const Variable *variable = node->variable;
  bool is_initialized = node->is_zeroed || node->list.count;
  if (node->parts[0]) {
    Operand size = lower_value(emitter, node->parts[0]);
    emitter->position = node->position;
    allocate(emitter, variable, size);
    if (is_initialized)
      emit_effect(emitter, (Instruction){.opcode = IR_FILL,
                                         .a = emitter_register(emitter, variable->index),
                                         .b = operand_constant(emitter->types->byte, num(0)),
                                         .c = size});
  } else if (!variable->is_in_memory) {
    if (!is_initialized || variable->is_read_early) emit_undefined(emitter, variable);
  } else if (!is_initialized && variable->may_be_redeclared) {
    make_undefined(emitter, variable);
  }
  lower_initializer(emitter, node);
}

static void lower_return(Emitter *emitter, const Node *node) {
  const Function *function = emitter->function;
  const Node *given = node->parts[0];
  Operand value = given ? lower_value(emitter, given) : (Operand){0};
  emitter->position = node->position;
  if (given && type_is_aggregate(emitter->types, given->type))
    place_write(emitter, (Place){.variable = NO_REGISTER, .base = emitter_register(emitter, 0)},
                given->type, value);
  if (!function->result) value = (Operand){0};
  else if (!given)
    value = emit_value(emitter, (const Type *)function->result,
                       (Instruction){.opcode = IR_UNDEFINED, .text = "\\result"});
  for (const Scope *scope = node->scope; scope; scope = scope->parent)
    if (scope->cleanup) lower_effect(emitter, scope->cleanup);
  emitter->position = node->position;
  emit_effect(emitter, (Instruction){.opcode = IR_RETURN, .type = value.type, .a = value});
}

// A jump to the next instruction that is never dropped.
static void emit_marker(Emitter *emitter, int64_t point, bool is_forever) {
  int next = emitter_new_target(emitter);
  emit_effect(emitter,
              (Instruction){
                  .opcode = IR_JUMP, .is_forever = is_forever, .offset = point, .targets = {next}});
  emitter_place(emitter, next, false);
}

// A marked loop shares its head with no other: jumps are threaded neither through the head, nor
// through the idle branch before it.
static void lower_label(Emitter *emitter, Label *label) {
  bool is_marked =
      label->is_revisitable && marks_take(emitter->marks, MARK_FOREVER, label->position);
  int head = target_of(emitter, label);
  Operand zero = operand_constant(emitter->types->byte, num(0));
  if (is_marked)
    emit_effect(
        emitter,
        (Instruction){
            .opcode = IR_BRANCH, .type = zero.type, .a = zero, .b = zero, .targets = {head, head}});
  emitter_place(emitter, head, label->is_revisitable);
  label->is_placed = true;
  if (is_marked || label->point) emit_marker(emitter, label->point, is_marked);
}

void lower_statement(Emitter *emitter, const Node *node) {
  emitter->position = node->position;
  switch (node->kind) {
  case NODE_DECLARE: lower_declaration(emitter, node); break;
  case NODE_GOTO: lower_goto(emitter, node->scope, node->label); break;
  case NODE_SWITCH: lower_switch(emitter, node); break;
  case NODE_RETURN: lower_return(emitter, node); break;
  case NODE_POINT: emit_marker(emitter, node->offset, false); break;
  default: lower_label(emitter, node->label);
  }
}

// A struct is passed in a block that outlives the call, so what is put there would seem to be kept.
static bool needs_own_block(const Variable *parameter) {
  if (type_is_scalar(parameter->type)) return parameter->is_in_memory;
  return parameter->is_exposed || parameter->is_assigned;
}

// Such a parameter starts as a copy of what was passed.
static void spill_parameter(Emitter *emitter, Variable *parameter) {
  int given = parameter->index;
  Function *function = emitter->function;
  parameter->index = function->registers.count;
  vec_push(emitter->linker->arena, &function->registers, function->registers.items[given]);
  allocate(emitter, parameter, size_of(emitter, parameter->type));
  Place place = place_of_variable(emitter, parameter);
  place.is_constant = parameter->is_constant;
  place_trace(emitter, (Place){.variable = NO_REGISTER, .base = emitter_register(emitter, given)},
              parameter->type);
  place_write(emitter, place, parameter->type, emitter_register(emitter, given));
  forget(emitter, given);
}

// Finishing keeps the named registers, in their order, and puts them first.
static void resolve_mentions(const Emitter *emitter, const Mentions *mentions) {
  const Function *function = emitter->function;
  int *numbers = arena_array(emitter->arena, int, function->registers.count);
  for (int i = 1; i < function->registers.count; i++)
    numbers[i] = numbers[i - 1] + (function->registers.items[i - 1].name != NULL);
  vec_each (mention, mentions) {
    const Variable *variable = mention->variable;
    mention->name->is_in_memory = variable->is_in_memory;
    mention->name->operand = (Operand){
        .kind = OPERAND_REGISTER,
        .index = numbers[variable->index],
        .type = (variable->is_in_memory ? emitter->types->address : variable->type)->layout.scalar};
  }
}

static void locate_points(const Function *function) {
  for (int pc = 0; pc < function->code.count; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    if (annotation_point(function, instruction))
      function->annotations->points.items[instruction->offset - 1].pc = pc;
  }
}

void lower_function(Linker *linker, const Symbol *symbol) {
  Function *function = symbol->function;
  Tree tree = tree_of_function(linker, symbol);
  if (linker->clang.errors->count) return;
  function->is_model = symbol->unit->is_library;
  Emitter emitter;
  emitter_init(&emitter, linker, function);
  emitter.marks = symbol->unit->marks;
  function->may_return_holding = marks_take(emitter.marks, MARK_HOLDING, function->position);
  if (linker->unasked_call.file && !strcmp(function->name, "main")) {
    emitter.position = linker->unasked_call;
    emit_effect(&emitter, (Instruction){.opcode = IR_UNMODELLED,
                                        .text = "a constructor or destructor function"});
  }
  vec_each (parameter, &tree.parameters)
    if (needs_own_block(*parameter)) spill_parameter(&emitter, *parameter);
  lower_effect(&emitter, tree.body);
  resolve_mentions(&emitter, &tree.mentions);
  if (emitter.code.count < CODE_LIMIT) emitter_finish(&emitter);
  else
    link_error(linker, function->position, "'%s' is too long: it needs %d instructions or more",
               function->name, CODE_LIMIT);
  locate_points(function);
  emitter_dispose(&emitter);
}

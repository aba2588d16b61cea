// Statements and procedures. Allocation, disposal, calls and critical regions all come down to
// taking and giving formulas.
#include "front/smallfoot/lower.h"

#include <inttypes.h>

static const char *text_of(const Builder *builder, int name) {
  return source_text(builder->lowering->source, name);
}

static int add_register(Builder *builder, const char *name) {
  vec_push(builder->arena, &builder->function->registers,
           (Register){name, builder->lowering->word, false});
  vec_push(builder->arena, &builder->variables, term_fresh(SORT_POINTER));
  return builder->variables.count - 1;
}

int builder_variable(Builder *builder, int name) {
  int index = name_map_get(&builder->registers, name);
  if (index >= 0) return index;
  index = add_register(builder, text_of(builder, name));
  name_map_set(builder->arena, &builder->registers, name, index);
  Named named = {name, index,
                 builder->lowering->source->is_global[name] ? NAMED_GLOBAL : NAMED_LOCAL};
  if (index < builder->procedure->parameter_count) named.kind = NAMED_PARAMETER;
  vec_push(builder->arena, &builder->function->specification->variables, named);
  return index;
}

int builder_numeral(Builder *builder, const Phrase *number) {
  vec_each (numeral, &builder->numerals)
    if (numeral->number == number->number) return numeral->index;
  if (builder->numerals.count == MOST_NUMERALS)
    reject(builder->lowering->source->rejection, number->position,
           "%s deals with more than %d different numbers", builder->function->name, MOST_NUMERALS);
  int index = add_register(builder, arena_format(builder->arena, "%" PRIu64, number->number));
  vec_push(builder->arena, &builder->numerals, (Numeral){number->number, index});
  return index;
}

int builder_temporary(Builder *builder) {
  if (builder->temporaries_used == builder->temporaries.count)
    vec_push(builder->arena, &builder->temporaries, add_register(builder, NULL));
  return builder->temporaries.items[builder->temporaries_used++];
}

static Operand in_register(const Builder *builder, int index) {
  return (Operand){.index = index, .type = builder->lowering->word->scalar, OPERAND_REGISTER};
}

static Operand null_pointer(const Builder *builder) {
  return (Operand){.type = builder->lowering->word->scalar, OPERAND_CONSTANT};
}

static int next_pc(const Builder *builder) { return builder->function->code.count; }

static Instruction *emit(Builder *builder, Opcode opcode, Position position) {
  vec_push(builder->arena, &builder->function->code,
           (Instruction){opcode, .result = NO_REGISTER, .type = builder->lowering->word->scalar,
                         .position = position});
  return vec_last(&builder->function->code);
}

static void emit_move(Builder *builder, int result, Operand value, Position position) {
  Instruction *move = emit(builder, IR_MOVE, position);
  move->result = result;
  move->a = value;
}

static Instruction *emit_reader(Builder *builder, Opcode opcode, const Assertion *assertion) {
  Instruction *instruction = emit(builder, opcode, assertion->position);
  vec_each (link, &assertion->links)
    if (!link->is_witness)
      vec_push(builder->arena, &instruction->arguments, in_register(builder, link->index));
  return instruction;
}

static void emit_assertion(Builder *builder, Opcode opcode, const Assertion *assertion) {
  Instruction *instruction = emit_reader(builder, opcode, assertion);
  instruction->assertion = assertion;
  instruction->text = assertion->text;
}

static int emit_arbitrary(Builder *builder, Position position) {
  int index = builder_temporary(builder);
  Assertion *any = assertion_new(builder, position);
  any->deed = DEED_CHOOSE;
  assertion_link(builder, any, index, true);
  emit_assertion(builder, IR_GIVE, any);
  return index;
}

static Operand lower_value(Builder *builder, const Phrase *value);

static Term link_operand(Builder *builder, Assertion *assertion, Operand operand) {
  if (operand.kind == OPERAND_CONSTANT) return TERM_ZERO;
  return assertion_link(builder, assertion, operand.index, false);
}

static int lower_xor(Builder *builder, const Phrase *value) {
  Assertion *definition = assertion_new(builder, value->position);
  int index = builder_temporary(builder);
  Term sum = assertion_link(builder, definition, index, true);
  vec_each (part, &value->parts) {
    Operand operand = lower_value(builder, *part);
    sum = term_add(sum, link_operand(builder, definition, operand));
    vec_push(builder->arena, &definition->arguments,
             (Named){.index = operand.kind == OPERAND_REGISTER ? operand.index : NO_REGISTER});
  }
  assertion_add_fact(builder, definition, term_fact(TERM_PARITY, sum));
  definition->deed = DEED_XOR;
  emit_assertion(builder, IR_GIVE, definition);
  builder->uses_xor = true;
  return index;
}

static Operand lower_value(Builder *builder, const Phrase *value) {
  switch (value->kind) {
  case PHRASE_NAME: return in_register(builder, builder_variable(builder, value->name));
  case PHRASE_NUMBER:
    return value->number ? in_register(builder, builder_numeral(builder, value))
                         : null_pointer(builder);
  case PHRASE_XOR: return in_register(builder, lower_xor(builder, value));
  default: return in_register(builder, emit_arbitrary(builder, value->position));
  }
}

// Goes on if the condition holds. Adds to `exits` the branches that are taken if it fails.
static void lower_test(Builder *builder, const Phrase *test, Ints *exits) {
  if (test->kind == PHRASE_AND) {
    vec_each (part, &test->parts) lower_test(builder, *part, exits);
    return;
  }
  Operand a = null_pointer(builder), b = a;
  if (test->kind == PHRASE_ORDERED) {
    a = in_register(builder, emit_arbitrary(builder, test->position));
  } else if (test->kind != PHRASE_FALSE) {
    a = lower_value(builder, test->parts.items[0]);
    b = lower_value(builder, test->parts.items[1]);
  }
  vec_push(builder->arena, exits, next_pc(builder));
  Instruction *branch = emit(builder, IR_BRANCH, test->position);
  branch->relation = test->kind == PHRASE_EQUAL ? RELATION_EQ : RELATION_NE;
  branch->a = a;
  branch->b = b;
  branch->targets[0] = next_pc(builder);
}

static void land(Builder *builder, const Ints *exits) {
  vec_each (pc, exits) builder->function->code.items[*pc].targets[1] = next_pc(builder);
}

static Assertion *describe(Builder *builder, Assertion *assertion, const char *role, int subject,
                           const Bracket *bracket) {
  const char *name = text_of(builder, subject);
  bool is_second = assertion->role;
  assertion->role =
      is_second ? arena_format(builder->arena, "%s, joined with that of %s,", assertion->role, name)
                : arena_format(builder->arena, "%s of %s", role, name);
  assertion->text =
      is_second ? arena_format(builder->arena, "(%s) * (%s)", assertion->text, bracket->text)
                : bracket->text;
  return assertion;
}

static Assertion *lower_bracket(Builder *builder, const Bracket *bracket, Position position,
                                Scope *scope) {
  Assertion *assertion = assertion_new(builder, position);
  assertion_add(builder, assertion, bracket->phrase, scope);
  return assertion;
}

static void lower_command(Builder *builder, const Command *command);

static void lower_if(Builder *builder, const Command *command) {
  Ints exits = {0};
  lower_test(builder, command->value, &exits);
  lower_command(builder, command->parts.items[0]);
  int jump = next_pc(builder);
  emit(builder, IR_JUMP, command->position);
  land(builder, &exits);
  if (command->parts.count == 2) lower_command(builder, command->parts.items[1]);
  builder->function->code.items[jump].targets[0] = next_pc(builder);
}

static void lower_while(Builder *builder, const Command *command) {
  Function *function = builder->function;
  const Bracket *written = &command->invariant;
  LoopSpecification loop = {*lower_bracket(builder, written, written->position, &(Scope){0}), 0, 0};
  loop.invariant.role = written->is_written ? "the loop invariant" : "the omitted loop invariant";
  loop.invariant.text = written->text;
  if (!written->is_written && builder->lowering->vocabulary) loop.invariant.formula = NULL;
  // Keeps the head apart from that of an outer loop, and from the end of an earlier one.
  int head = next_pc(builder) + 1, index = function->loops.count;
  emit_reader(builder, IR_JUMP, &loop.invariant)->targets[0] = head;
  vec_push(builder->arena, &function->loops, (Loop){head, command->position});
  vec_push(builder->arena, &function->specification->loops, loop);

  Ints exits = {0};
  lower_test(builder, command->value, &exits);
  loop.body = next_pc(builder);
  lower_command(builder, command->parts.items[0]);
  emit_reader(builder, IR_JUMP, &loop.invariant)->targets[0] = head;
  loop.end = next_pc(builder);
  land(builder, &exits);
  function->specification->loops.items[index] = loop;
}

// Other processes may change the resource's variables as soon as it is released.
static void forget_shared(Builder *builder, const Resource *resource, Position position) {
  const Conduct *conduct = &builder->lowering->conducts[builder->procedure->index];
  Assertion *any = assertion_new(builder, position);
  Names mentioned = {0};
  phrase_names(builder->arena, resource->invariant.phrase, &mentioned);
  vec_each (name, &resource->protected)
    assertion_link(builder, any, builder_variable(builder, name->index), true);
  vec_each (name, &mentioned)
    if (conduct_has(conduct, EFFECT_SUFFERS, name->index))
      assertion_link(builder, any, builder_variable(builder, name->index), true);
  emit_assertion(builder, IR_GIVE, any);
}

static void lower_with(Builder *builder, const Command *command) {
  const Resource *resource = command->resource;
  Assertion *invariant =
      lower_bracket(builder, &resource->invariant, command->position, &(Scope){0});
  describe(builder, invariant, "the invariant", resource->name.index, &resource->invariant);
  invariant->role = arena_format(builder->arena, "at the end of this region, %s", invariant->role);
  emit_assertion(builder, IR_GIVE, invariant);
  Ints waits = {0};
  lower_test(builder, command->value, &waits);
  lower_command(builder, command->parts.items[0]);
  emit_assertion(builder, IR_TAKE, invariant);
  forget_shared(builder, resource, command->position);
  if (waits.count == 0) return;

  // While the guard is false, nothing happens.
  int after = next_pc(builder) + 2;
  emit(builder, IR_JUMP, command->position)->targets[0] = after;
  land(builder, &waits);
  Assertion *never = assertion_new(builder, command->position);
  assertion_add_fact(builder, never, TERM_FALSE);
  emit_assertion(builder, IR_GIVE, never);
}

static Scope pass_arguments(Builder *builder, const Invocation *call) {
  const Procedure *callee = call->callee;
  Scope scope = {0};
  for (int i = 0; i < callee->parameter_count; i++) {
    int formal = callee->variables.items[i].index, value = i - callee->reference_count;
    int index = value < 0 ? builder_variable(builder, call->references.items[i].index)
                          : builder_temporary(builder);
    if (value >= 0)
      emit_move(builder, index, lower_value(builder, call->values.items[value]),
                call->name.position);
    if (!source_is_existential(builder->lowering->source, formal))
      name_map_set(builder->arena, &scope, formal, index);
  }
  // The callee's locals start with values that the caller cannot choose.
  Names mentioned = {0};
  phrase_names(builder->arena, callee->pre.phrase, &mentioned);
  phrase_names(builder->arena, callee->post.phrase, &mentioned);
  vec_each (name, &mentioned)
    if (name_map_get(&scope, name->index) < 0 &&
        !builder->lowering->source->is_global[name->index] &&
        !source_is_existential(builder->lowering->source, name->index))
      name_map_set(builder->arena, &scope, name->index,
                   emit_arbitrary(builder, call->name.position));
  return scope;
}

static void forget_written(Builder *builder, const Invocation *call, const Scope *scope,
                           Assertion *any) {
  const Source *source = builder->lowering->source;
  const Conduct *conduct = &builder->lowering->conducts[call->callee->index];
  vec_each (effect, &conduct->effects) {
    if (effect->kind != EFFECT_WRITES) continue;
    int index = source->is_global[effect->subject] ? builder_variable(builder, effect->subject)
                                                   : name_map_get(scope, effect->subject);
    if (index >= 0) assertion_link(builder, any, index, true);
  }
  for (int i = 0; i < call->references.count; i++)
    if (conduct_has(conduct, EFFECT_WRITES, call->callee->variables.items[i].index))
      assertion_link(builder, any, builder_variable(builder, call->references.items[i].index),
                     true);
}

static void note_call(Builder *builder, Assertion *pre, const Invocation *call,
                      const Scope *scope) {
  pre->deed = DEED_CALL;
  pre->callee = call->callee->index;
  for (int i = 0; i < scope->capacity; i++) {
    int name = (int)scope->pairs[i].key - 1;
    if (name >= 0)
      vec_push(builder->arena, &pre->arguments, (Named){.name = name, name_map_get(scope, name)});
  }
}

// Parallel calls are one call, of the separating conjunction of their contracts.
static void lower_calls(Builder *builder, const Command *command) {
  Scope scopes[2];
  Assertion *pre = assertion_new(builder, command->position);
  Assertion *written = assertion_new(builder, command->position);
  Assertion *post = assertion_new(builder, command->position);
  for (int i = 0; i < command->calls.count; i++) {
    const Invocation *call = &command->calls.items[i];
    vec_push(builder->arena, &builder->function->specification->callees, call->callee->index);
    scopes[i] = pass_arguments(builder, call);
    forget_written(builder, call, &scopes[i], written);
    assertion_add(builder, pre, call->callee->pre.phrase, &scopes[i]);
    describe(builder, pre, "the precondition", call->name.index, &call->callee->pre);
    assertion_add(builder, post, call->callee->post.phrase, &scopes[i]);
  }
  if (command->calls.count == 1) note_call(builder, pre, command->calls.items, scopes);
  emit_assertion(builder, IR_TAKE, pre);
  emit_assertion(builder, IR_GIVE, written);
  emit_assertion(builder, IR_GIVE, post);
}

static void lower_access(Builder *builder, const Command *command) {
  bool loads = command->kind == COMMAND_LOOKUP;
  Operand address = lower_value(builder, command->address);
  Operand value = loads ? (Operand){0} : lower_value(builder, command->value);
  int result = loads ? builder_variable(builder, command->name.index) : NO_REGISTER;
  Instruction *access = emit(builder, loads ? IR_LOAD : IR_STORE, command->address->position);
  access->result = result;
  access->a = address;
  access->b = value;
  access->offset = builder->lowering->offsets[command->field];
  access->text = command->address_text;
}

static void lower_new(Builder *builder, const Command *command) {
  Assertion *record = assertion_new(builder, command->position);
  int address = builder_temporary(builder);
  assertion_add_record(builder, record, assertion_link(builder, record, address, true), true);
  record->deed = DEED_NEW;
  emit_assertion(builder, IR_GIVE, record);
  emit_move(builder, builder_variable(builder, command->name.index), in_register(builder, address),
            command->position);
}

static void lower_dispose(Builder *builder, const Command *command) {
  Assertion *record = assertion_new(builder, command->position);
  Term address = link_operand(builder, record, lower_value(builder, command->address));
  assertion_add_record(builder, record, address, false);
  record->deed = DEED_DISPOSE;
  record->property = PROPERTY_MEMORY;
  record->role = "the precondition of dispose";
  record->text = arena_format(builder->arena, "%s |->", command->address_text);
  emit_assertion(builder, IR_TAKE, record);
}

static void lower_command(Builder *builder, const Command *command) {
  builder->temporaries_used = 0;
  switch (command->kind) {
  case COMMAND_ASSIGN: {
    Operand value = lower_value(builder, command->value);
    emit_move(builder, builder_variable(builder, command->name.index), value, command->position);
    break;
  }
  case COMMAND_LOOKUP:
  case COMMAND_MUTATE: lower_access(builder, command); break;
  case COMMAND_NEW: lower_new(builder, command); break;
  case COMMAND_DISPOSE: lower_dispose(builder, command); break;
  case COMMAND_IF: lower_if(builder, command); break;
  case COMMAND_WHILE: lower_while(builder, command); break;
  case COMMAND_WITH: lower_with(builder, command); break;
  case COMMAND_CALL: lower_calls(builder, command); break;
  case COMMAND_BLOCK: vec_each (part, &command->parts) lower_command(builder, *part);
  }
}

static void lower_contract(Builder *builder, Specification *specification) {
  const Procedure *procedure = builder->procedure;
  Scope scope = {0};
  specification->pre = *lower_bracket(builder, &procedure->pre, procedure->pre.position, &scope);
  specification->pre.text = procedure->pre.text;
  vec_each (effect, &builder->lowering->conducts[procedure->index].effects)
    if (effect->kind == EFFECT_REQUIRES && strcmp(builder->function->name, "init") != 0)
      specification->pre.text =
          arena_format(builder->arena, "%s, holding %s", specification->pre.text,
                       text_of(builder, effect->subject));
  // The postcondition shares the existentials of the precondition, so their registers are kept.
  builder->temporaries.count = builder->temporaries_used = 0;
  specification->post = *lower_bracket(builder, &procedure->post, procedure->post.position, &scope);
  specification->post.role =
      procedure->is_implied ? "after init, the precondition of main" : "the postcondition";
  specification->post.text = procedure->post.text;
}

void lower_procedure(Lowering *lowering, const Procedure *procedure) {
  Arena *arena = lowering->arena;
  Function *function = arena_one(arena, Function);
  Specification *specification = arena_one(arena, Specification);
  Builder builder = {lowering, arena, procedure, .function = function};
  *function =
      (Function){text_of(&builder, procedure->name.index), procedure->index,
                 procedure->name.position, .is_listed = true, .specification = specification};
  vec_push(arena, &lowering->program->functions, function);
  vec_each (name, &procedure->variables) builder_variable(&builder, name->index);
  lower_contract(&builder, specification);
  lower_command(&builder, procedure->body);
  emit_reader(&builder, IR_RETURN, &specification->post);
  specification->background = *assertion_new(&builder, function->position);
  assertion_add_numerals(&builder, &specification->background);
  vec_each (numeral, &builder.numerals) vec_push(arena, &specification->numerals, *numeral);
  specification->record = lowering->record;
  specification->vocabulary = lowering->vocabulary;
  specification->other_reading = lowering->other_reading;
  if (lowering->is_second_reading)
    specification->reading = "dlseg and xlseg have their second meanings";
  specification->races = lowering->conducts[procedure->index].races;
}

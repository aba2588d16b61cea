// Variables are registers, globals too. A call passes in those that its callee's caller can know
// of, and takes back those of them that the callee sets.
#include "certify/smallfoot_program.h"

#include "certify/lexicon.h"
#include "ir/flow.h"

enum { MOST_CASES = 256 };

typedef VEC(Named) Variables;

typedef struct {
  const Function *function;
  Variables inputs, outputs;
  int *registers; // in the routine, of each of the function's; the inputs come first
  int *starts;    // of each instruction
} Interface;

typedef struct {
  Arena *arena;
  const Program *source;
  InvariantGuesser *guess;
  HeapProgram *program;
  Lexicon lexicon;
  VEC(Interface *) interfaces; // by routine
  const char *obstacle;
} Translator;

static const Link *link_of(const Assertion *assertion, int index) {
  vec_each (link, &assertion->links)
    if (link->index == index) return link;
  return NULL;
}

static bool is_set(const Function *function, int index) {
  vec_each (instruction, &function->code) {
    const Link *link = instruction->assertion ? link_of(instruction->assertion, index) : NULL;
    if (instruction->result == index || (link && link->is_witness)) return true;
  }
  return false;
}

static int routine_of(Translator *translator, const Function *function) {
  for (int i = 0; i < translator->interfaces.count; i++)
    if (translator->interfaces.items[i]->function == function) return i;
  Arena *arena = translator->arena;
  const Specification *specification = function->specification;
  Interface *interface = arena_one(arena, Interface);
  *interface =
      (Interface){function, .registers = arena_array(arena, int, function->registers.count),
                  .starts = arena_array(arena, int, function->code.count + 1)};
  memset(interface->registers, -1, sizeof(int) * (size_t)function->registers.count);
  vec_each (variable, &specification->variables) {
    if (variable->kind == NAMED_LOCAL && !link_of(&specification->pre, variable->index) &&
        !link_of(&specification->post, variable->index))
      continue;
    interface->registers[variable->index] = interface->inputs.count;
    vec_push(arena, &interface->inputs, *variable);
    if (is_set(function, variable->index)) vec_push(arena, &interface->outputs, *variable);
  }
  for (int i = 0, next = interface->inputs.count; i < function->registers.count; i++)
    if (interface->registers[i] < 0) interface->registers[i] = next++;
  vec_push(arena, &translator->interfaces, interface);
  return translator->interfaces.count - 1;
}

// The code of one procedure.
typedef struct {
  Translator *translator;
  const Interface *interface;
  Routine *routine;
  const Instruction *instruction;
} Coder;

static Term numeral_in(const Function *function, int index) {
  vec_each (numeral, &function->specification->numerals)
    if (numeral->index == index) return term_number(num_unsigned(numeral->number));
  return TERM_NONE;
}

static Term register_term(const Coder *coder, int index) {
  return routine_register(coder->translator->lexicon.theory, coder->routine, index);
}

static Term value_in(const Coder *coder, int index) {
  Term numeral = numeral_in(coder->interface->function, index);
  return numeral ? numeral : register_term(coder, coder->interface->registers[index]);
}

static Term value_of(const Coder *coder, Operand operand) {
  return operand.kind == OPERAND_REGISTER ? value_in(coder, operand.index) : TERM_ZERO;
}

static Action *emit(Coder *coder, ActionKind kind, int result) {
  Action action = {kind, .position = coder->instruction->position};
  if (result != NO_REGISTER) vec_push(coder->translator->arena, &action.results, result);
  vec_push(coder->translator->arena, &coder->routine->code, action);
  return vec_last(&coder->routine->code);
}

static int add_register(Coder *coder) {
  vec_push(coder->translator->arena, &coder->routine->registers, (Holder){NULL, SORT_POINTER});
  return coder->routine->registers.count - 1;
}

static int register_passed(const Coder *coder, const Assertion *call, const Named *input) {
  vec_each (argument, &call->arguments)
    if (argument->name == input->name) return coder->interface->registers[argument->index];
  vec_each (variable, &coder->interface->function->specification->variables)
    if (variable->name == input->name && variable->kind == NAMED_GLOBAL)
      return coder->interface->registers[variable->index];
  return NO_REGISTER;
}

// A global that the caller never mentions may have any value.
static void translate_call(Coder *coder, const Assertion *call) {
  Translator *translator = coder->translator;
  int routine = routine_of(translator, translator->source->functions.items[call->callee]);
  const Interface *callee = translator->interfaces.items[routine];
  Ints passed = {0};
  Action invoke = {ACTION_INVOKE, .callee = routine, .position = coder->instruction->position};
  vec_each (input, &callee->inputs) {
    int index = register_passed(coder, call, input);
    if (ints_contain(&passed, index)) translator->obstacle = "a call passes one variable twice";
    if (index == NO_REGISTER) emit(coder, ACTION_CHOOSE, index = add_register(coder));
    vec_push(translator->arena, &passed, index);
    vec_push(translator->arena, &invoke.values, register_term(coder, index));
  }
  vec_each (output, &callee->outputs)
    vec_push(translator->arena, &invoke.results, passed.items[callee->registers[output->index]]);
  vec_push(translator->arena, &coder->routine->code, invoke);
}

static int kind_of(Coder *coder) {
  return lexicon_kind(&coder->translator->lexicon,
                      coder->interface->function->registers.items->layout->target);
}

static Action *emit_access(Coder *coder, ActionKind kind, int result, Term pointer, int field) {
  Action *access = emit(coder, kind, result);
  access->pointer = pointer;
  access->record = kind_of(coder);
  access->field = field;
  return access;
}

static void translate_deed(Coder *coder, const Assertion *deed) {
  const Link *link = deed->links.items;
  int first = deed->links.count ? coder->interface->registers[link->index] : NO_REGISTER;
  const Chunk *record = deed->formula->heap.chunks.items;
  switch (deed->deed) {
  case DEED_NONE: coder->translator->obstacle = "it is concurrent"; break;
  case DEED_XOR: coder->translator->obstacle = "it computes an exclusive or"; break;
  case DEED_CHOOSE: emit(coder, ACTION_CHOOSE, first); break;
  case DEED_CALL: translate_call(coder, deed); break;
  case DEED_DISPOSE:
    emit_access(coder, ACTION_FREE, NO_REGISTER, link ? value_in(coder, link->index) : TERM_ZERO,
                0);
    break;
  case DEED_NEW:
    emit_access(coder, ACTION_ALLOCATE, first, TERM_NONE, 0);
    for (int i = 0; i < record->cells.count; i++)
      if (record->cells.items[i].value.term == TERM_ZERO)
        emit_access(coder, ACTION_STORE, NO_REGISTER, register_term(coder, first), i)->value =
            TERM_ZERO;
  }
}

static void translate_instruction(Coder *coder) {
  const Instruction *instruction = coder->instruction;
  int result = instruction->result == NO_REGISTER
                   ? NO_REGISTER
                   : coder->interface->registers[instruction->result];
  Term a = value_of(coder, instruction->a), b = value_of(coder, instruction->b);
  Action *action;
  switch (instruction->opcode) {
  case IR_MOVE: emit(coder, ACTION_ASSIGN, result)->value = a; break;
  case IR_LOAD:
  case IR_STORE:
    action = emit_access(coder, result == NO_REGISTER ? ACTION_STORE : ACTION_LOAD, result, a, 0);
    action->field = lexicon_field(&coder->translator->lexicon, action->record, instruction->offset,
                                  instruction->type);
    action->value = b;
    break;
  case IR_JUMP:
  case IR_BRANCH:
    action = emit(coder, instruction->opcode == IR_JUMP ? ACTION_JUMP : ACTION_BRANCH, NO_REGISTER);
    action->value = instruction->relation == RELATION_EQ ? term_eq(a, b) : term_ne(a, b);
    memcpy(action->targets, instruction->targets, sizeof action->targets);
    break;
  case IR_RETURN:
    action = emit(coder, ACTION_RETURN, NO_REGISTER);
    vec_each (output, &coder->interface->outputs)
      vec_push(coder->translator->arena, &action->values, value_in(coder, output->index));
    break;
  default: translate_deed(coder, instruction->assertion);
  }
}

static Routine translate_code(Translator *translator, const Interface *interface) {
  const Function *function = interface->function;
  Routine routine = {function->name, .argument_count = interface->inputs.count};
  Coder coder = {translator, interface, .routine = &routine};
  for (int i = 0; i < function->registers.count; i++) add_register(&coder);
  vec_each (variable, &function->specification->variables)
    routine.registers.items[interface->registers[variable->index]].name =
        function->registers.items[variable->index].name;
  for (int pc = 0; pc < function->code.count; pc++) {
    coder.instruction = &function->code.items[pc];
    interface->starts[pc] = routine.code.count;
    translate_instruction(&coder);
    if (coder.instruction->assertion && coder.instruction->assertion->deed == DEED_CALL) pc += 2;
  }
  vec_each (action, &routine.code)
    for (int side = 0; side < 2; side++)
      action->targets[side] = interface->starts[action->targets[side]];
  return routine;
}

static void conjoin(Arena *arena, Heap *heap, const Heap *more) {
  vec_each (chunk, &more->chunks) vec_push(arena, &heap->chunks, chunk_copy(arena, chunk));
  vec_each (instance, &more->instances) vec_push(arena, &heap->instances, *instance);
  vec_each (fact, &more->facts) vec_push(arena, &heap->facts, *fact);
}

// Conjoins the formula to each case, which becomes one for each way through the conditionals.
static void expand(Translator *translator, const WrittenFormula *formula, Heaps *cases) {
  Arena *arena = translator->arena;
  vec_each (heap, cases) conjoin(arena, heap, &formula->heap);
  vec_each (conditional, &formula->conditionals) {
    if (cases->count > MOST_CASES) translator->obstacle = "a formula has too many cases";
    if (translator->obstacle) return;
    Heaps both = {0};
    for (int holds = 1; holds >= 0; holds--) {
      Heaps side = {0};
      vec_each (heap, cases) {
        vec_push(arena, &side, heap_copy(arena, heap));
        vec_push(arena, &vec_last(&side)->facts,
                 holds ? conditional->condition : term_not(conditional->condition));
      }
      expand(translator, conditional->sides[holds], &side);
      vec_each (heap, &side) vec_push(arena, &both, *heap);
    }
    *cases = both;
  }
}

// `slots` has, for each holder, the function's register whose link gives its value, or -1.
static void pledge(Translator *translator, const Function *function, const Assertion *assertion,
                   const Ints *slots, Clauses *clauses) {
  Arena *arena = translator->arena;
  Heaps cases = {0};
  Holders about = {0};
  vec_push(arena, &cases, (Heap){0});
  vec_each (index, slots) {
    const Link *link = link_of(assertion, *index);
    bool is_own = link && link->is_witness && assertion != &function->specification->pre;
    vec_push(arena, &cases.items->slots,
             (Value){link && !is_own ? link->variable : TERM_NONE, false});
    vec_push(arena, &about, (Holder){NULL, SORT_POINTER});
  }
  expand(translator, assertion->formula, &cases);
  TermMap numerals = {0};
  vec_each (link, &assertion->links)
    if (numeral_in(function, link->index))
      term_map_set(arena, &numerals, link->variable, numeral_in(function, link->index));
  vec_each (heap, &cases) heap_substitute(heap, &numerals);
  lexicon_pledge(&translator->lexicon, &cases, &about, clauses);
}

static void pledge_loops(Translator *translator, const Interface *interface, const Routine *routine,
                         Outline *outline) {
  Arena *arena = translator->arena;
  const Function *function = interface->function;
  Ints slots = {0};
  for (int i = 0; i < outline->given.count + routine->registers.count; i++)
    vec_push(arena, &slots, -1);
  for (int i = 0; i < function->registers.count; i++)
    if (!numeral_in(function, i)) slots.items[outline->given.count + interface->registers[i]] = i;
  const LoopSpecification *loops = function->specification->loops.items;
  const Assertion *guesses = NULL;
  for (int i = 0; i < function->loops.count; i++)
    vec_push(arena, &outline->checkpoints,
             (Checkpoint){interface->starts[function->loops.items[i].head],
                          .end = interface->starts[loops[i].end]});
  for (int i = 0; i < function->loops.count; i++) {
    if (!loops[i].invariant.formula && !guesses)
      guesses = translator->guess(arena, translator->source, function);
    if (loops[i].invariant.formula || guesses)
      pledge(translator, function, loops[i].invariant.formula ? &loops[i].invariant : &guesses[i],
             &slots, &outline->checkpoints.items[i].cases);
    else translator->obstacle = "a loop has no invariant";
  }
}

// The precondition's existentials are the ghosts. The postcondition is about the last value of each
// variable, which is a result if the procedure sets it.
static void pledge_outline(Translator *translator, Outline *outline) {
  Arena *arena = translator->arena;
  const Interface *interface = translator->interfaces.items[outline->routine];
  const Routine *routine = &translator->program->routines.items[outline->routine];
  const Specification *specification = interface->function->specification;
  Ints slots = {0};
  vec_each (input, &interface->inputs) {
    vec_push(arena, &slots, input->index);
    vec_push(arena, &outline->given, routine->registers.items[interface->registers[input->index]]);
  }
  vec_each (link, &specification->pre.links) {
    if (!link->is_witness) continue;
    vec_push(arena, &slots, link->index);
    vec_push(arena, &outline->given, (Holder){NULL, SORT_POINTER});
  }
  pledge(translator, interface->function, &specification->pre, &slots, &outline->requires);
  vec_each (output, &interface->outputs) {
    const char *name = interface->function->registers.items[output->index].name;
    slots.items[interface->registers[output->index]] = -1;
    vec_push(arena, &slots, output->index);
    vec_push(arena, &outline->results, (Holder){arena_format(arena, "%s'", name), SORT_POINTER});
  }
  pledge(translator, interface->function, &specification->post, &slots, &outline->ensures);
  pledge_loops(translator, interface, routine, outline);
}

const char *smallfoot_program_translate(Arena *arena, const Program *source,
                                        const Function *function, InvariantGuesser *guess,
                                        HeapProgram *program) {
  Translator translator = {arena, source, guess, program,
                           .lexicon = lexicon_new(arena, NUMBERS_NONE)};
  *program = (HeapProgram){.theory = translator.lexicon.theory};
  routine_of(&translator, function);
  for (int i = 0; i < translator.interfaces.count && !translator.obstacle; i++) {
    const Interface *interface = translator.interfaces.items[i];
    vec_push(arena, &program->routines, translate_code(&translator, interface));
    vec_push(arena, &program->outlines, (Outline){.routine = i});
    if (translator.obstacle && i > 0)
      return arena_format(arena, "it calls %s, and of that: %s", interface->function->name,
                          translator.obstacle);
  }
  vec_each (outline, &program->outlines)
    if (!translator.obstacle) pledge_outline(&translator, outline);
  return translator.obstacle ? translator.obstacle : lexicon_finish(&translator.lexicon);
}

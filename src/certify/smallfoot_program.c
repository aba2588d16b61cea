#include "certify/smallfoot_program.h"

#include "certify/smallfoot_code.h"

enum { MOST_CASES = 256, ANY_VALUE = -1, ZERO_VALUE = -2 };

typedef struct {
  Arena *arena;
  InvariantGuesser *guess;
  HeapProgram *program;
  Lexicon lexicon;
  ProcedureTranslator code;
} Translator;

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
    if (cases->count > MOST_CASES) translator->code.obstacle = "a formula has too many cases";
    if (translator->code.obstacle) return;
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

// `slots` has, for each holder, the function's register whose link gives its value, or else
// ANY_VALUE or ZERO_VALUE.
static void pledge(Translator *translator, const Function *function, const Assertion *assertion,
                   const Ints *slots, Clauses *clauses) {
  Arena *arena = translator->arena;
  Heaps cases = {0};
  Holders about = {0};
  vec_push(arena, &cases, (Heap){0});
  vec_each (index, slots) {
    const Link *link = assertion_link_to(assertion, *index);
    bool is_own = link && link->is_witness && assertion != &function->specification->pre;
    Term value = *index == ZERO_VALUE ? TERM_ZERO : link && !is_own ? link->variable : TERM_NONE;
    vec_push(arena, &cases.items->slots, (Value){value, false});
    vec_push(arena, &about, (Holder){NULL, SORT_POINTER});
  }
  expand(translator, assertion->formula, &cases);
  TermMap numerals = {0};
  vec_each (link, &assertion->links)
    if (register_numeral(function, link->index))
      term_map_set(arena, &numerals, link->variable, register_numeral(function, link->index));
  vec_each (heap, &cases) {
    vec_each (fact, &heap->facts)
      if (term_kind(*fact) == TERM_PARITY && term_substitute(*fact, &numerals) != *fact)
        translator->code.obstacle = "an annotation has an exclusive or of a number";
    heap_substitute(heap, &numerals);
  }
  lexicon_pledge(&translator->lexicon, &cases, &about, clauses);
}

static void pledge_loop(Translator *translator, const Interface *interface, int loop,
                        const Assertion *invariant, Outline *outline) {
  const Function *function = interface->function;
  int given = outline->given.count,
      count = translator->program->routines.items[outline->routine].registers.count;
  int head = function->loops.items[loop].head, end = function->specification->loops.items[loop].end;
  Checkpoint *checkpoint = &outline->checkpoints.items[loop];
  *checkpoint =
      (Checkpoint){interface->starts[head], .is_kept = arena_array(translator->arena, bool, count)};
  Ints slots = {0};
  for (int i = 0; i < given + count; i++) vec_push(translator->arena, &slots, ANY_VALUE);
  for (int i = 0; i < function->registers.count; i++) {
    int first = interface->registers[i], second = first + function->registers.count;
    if (register_numeral(function, i)) continue;
    slots.items[given + first] = i;
    checkpoint->is_kept[first] = !register_is_set(function, i, head, end);
    if (translator->lexicon.reading.pairs == PAIRS_NONE) continue;
    const Link *link = assertion_link_to(invariant, i);
    if (link && !link->is_witness) slots.items[given + second] = ZERO_VALUE;
    checkpoint->is_kept[second] = checkpoint->is_kept[first];
  }
  pledge(translator, function, invariant, &slots, &checkpoint->cases);
}

static void pledge_loops(Translator *translator, const Interface *interface, Outline *outline) {
  const Function *function = interface->function;
  const Assertion *guesses = NULL;
  for (int i = 0; i < function->loops.count; i++)
    vec_push(translator->arena, &outline->checkpoints, (Checkpoint){0});
  for (int i = 0; i < function->loops.count && !translator->code.obstacle; i++) {
    const Assertion *written = &function->specification->loops.items[i].invariant;
    if (!written->formula && !guesses)
      guesses = translator->guess(translator->arena, translator->code.program, function);
    if (written->formula || guesses)
      pledge_loop(translator, interface, i, written->formula ? written : &guesses[i], outline);
    else translator->code.obstacle = "a loop has no invariant";
  }
}

// The precondition's existentials are the ghosts. The postcondition is about the last value of each
// variable, which is a result if the procedure sets it.
static void pledge_outline(Translator *translator, Outline *outline) {
  Arena *arena = translator->arena;
  const Interface *interface = translator->code.interfaces.items[outline->routine];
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
    slots.items[interface->registers[output->index]] = ANY_VALUE;
    vec_push(arena, &slots, output->index);
    vec_push(arena, &outline->results, (Holder){arena_format(arena, "%s'", name), SORT_POINTER});
  }
  pledge(translator, interface->function, &specification->post, &slots, &outline->ensures);
  pledge_loops(translator, interface, outline);
}

static const char *translate(Translator *translator, const Function *function) {
  Arena *arena = translator->arena;
  HeapProgram *program = translator->program;
  ProcedureTranslator *code = &translator->code;
  smallfoot_code_routine(code, function);
  for (int i = 0; i < code->interfaces.count; i++) {
    const Interface *interface = code->interfaces.items[i];
    vec_push(arena, &program->routines, smallfoot_code_translate(code, interface));
    vec_push(arena, &program->outlines, (Outline){.routine = i});
    if (code->obstacle && i == 0) return arena_format(arena, "it %s", code->obstacle);
    if (code->obstacle)
      return arena_format(arena, "it needs %s, which %s", interface->function->name,
                          code->obstacle);
  }
  vec_each (outline, &program->outlines)
    if (!code->obstacle) pledge_outline(translator, outline);
  return code->obstacle ? code->obstacle : lexicon_finish(&translator->lexicon);
}

const char *smallfoot_program_translate(Arena *arena, const Program *source,
                                        const Function *function, InvariantGuesser *guess,
                                        Pairs pairs, HeapProgram *program) {
  Translator translator = {arena,
                           guess,
                           program,
                           lexicon_new(arena, NUMBERS_NONE),
                           {&translator.lexicon, .program = source}};
  translator.lexicon.reading.pairs = pairs;
  *program = (HeapProgram){.theory = translator.lexicon.theory};
  const char *obstacle = translate(&translator, function);
  program->has_xor = translator.lexicon.reading.has_xor;
  return obstacle;
}

#include "certify/c_program.h"

#include "certify/c_code.h"

static int routine_of(const CodeTranslator *translator, const Function *function) {
  int index = 0;
  while (index < translator->functions.count && translator->functions.items[index] != function)
    index++;
  return index;
}

static Holders holders_join(Arena *arena, Holders first, const Holders *second) {
  vec_unshare(arena, &first);
  vec_each (holder, second) vec_push(arena, &first, *holder);
  return first;
}

// A case of an invariant, with the routine's registers in place of those of its frames. Returns
// where it holds, or -1 if that is within a call that is made by a contract.
static int place_invariant(Arena *arena, const Invariant *invariant, const Body *body,
                           int given_count, int register_count, Heap *heap) {
  *heap = invariant->heap;
  const Value *slots = invariant->heap.slots.items;
  heap->slots.count = heap->slots.capacity = given_count + register_count;
  heap->slots.items = arena_array(arena, Value, heap->slots.count);
  for (int i = 0; i < given_count && i < invariant->frames.items[0].base; i++)
    heap->slots.items[i] = slots[i];
  vec_each (frame, &invariant->frames) {
    if (!body || body->function != frame->function) break;
    for (int i = 0; i < frame->function->registers.count; i++)
      heap->slots.items[given_count + body->base + i] = slots[frame->base + i];
    if (frame == vec_last(&invariant->frames)) return body->starts[frame->pc];
    body = body->entered[frame->pc];
  }
  return -1;
}

static void pledge_invariants(Lexicon *lexicon, const Proof *proof, int contract, const Body *body,
                              const Routine *routine, Outline *outline) {
  Arena *arena = lexicon->theory->arena;
  Heaps *cases = arena_array(arena, Heaps, routine->code.count);
  vec_each (invariant, &proof->invariants) {
    Heap heap;
    if (invariant->contract != contract) continue;
    int pc = place_invariant(arena, invariant, body, outline->given.count, routine->registers.count,
                             &heap);
    if (pc >= 0) vec_push(arena, &cases[pc], heap);
  }
  for (int pc = 0; pc < routine->code.count; pc++)
    if (cases[pc].count) vec_push(arena, &outline->checkpoints, (Checkpoint){.pc = pc});
  Holders about = holders_join(arena, outline->given, &routine->registers);
  vec_each (checkpoint, &outline->checkpoints)
    lexicon_pledge(lexicon, &cases[checkpoint->pc], &about, &checkpoint->cases);
}

static void pledge_contract(Lexicon *lexicon, const Contract *contract, const Routine *routine,
                            Outline *outline) {
  Arena *arena = lexicon->theory->arena;
  for (int i = 0; i < routine->argument_count; i++)
    vec_push(arena, &outline->given, routine->registers.items[i]);
  for (int i = routine->argument_count; i < contract->pre.slots.count; i++) {
    Term ghost = contract->pre.slots.items[i].term;
    vec_push(arena, &outline->given,
             (Holder){NULL, ghost && term_root(ghost) ? SORT_POINTER : SORT_INTEGER});
  }
  if (contract->function->result)
    vec_push(arena, &outline->results,
             (Holder){"result", scalar_sort(contract->function->result->scalar)});
  Holders about = holders_join(arena, outline->given, &outline->results);
  lexicon_pledge(lexicon, &(Heaps){(Heap *)&contract->pre, 1, 1}, &outline->given,
                 &outline->requires);
  lexicon_pledge(lexicon, &contract->posts, &about, &outline->ensures);
}

// The contract that the report shows. A whole program starts and ends with nothing.
static Contract promise_of(Arena *arena, const Task *task, const Proof *proof) {
  Contract promise = {task->function, proof->contracts.items[0].pre, proof->ensures, NULL};
  if (!task->is_whole_program && !proof->leaves_anything) return promise;
  promise.posts = (Heaps){0};
  if (task->is_whole_program) promise.pre = (Heap){0};
  vec_push(arena, &promise.posts, (Heap){0});
  return promise;
}

const char *c_program_translate(Arena *arena, const Task *task, const Proof *proof, Numbers numbers,
                                HeapProgram *program) {
  if (task->is_whole_program && task->machine->program->at_exit)
    return "it has handlers for its exit";
  Lexicon lexicon = lexicon_new(arena, numbers);
  CodeTranslator translator = {&lexicon, .program = task->machine->program};
  vec_each (contract, &proof->contracts)
    if (routine_of(&translator, contract->function) == translator.functions.count)
      vec_push(arena, &translator.functions, contract->function);
  *program = (HeapProgram){.theory = lexicon.theory};
  const Body **bodies = arena_array(arena, const Body *, translator.functions.count);
  for (int i = 0; i < translator.functions.count; i++) {
    vec_push(arena, &program->routines, (Routine){0});
    bodies[i] =
        c_code_translate(&translator, translator.functions.items[i], vec_last(&program->routines));
  }
  if (translator.obstacle) return translator.obstacle;

  // The promise has the invariants of the first contract, whose own outline serves recursive calls.
  Contract promise = promise_of(arena, task, proof);
  int first = task->is_whole_program;
  vec_push(arena, &program->outlines, (Outline){0});
  for (int i = first; i < proof->contracts.count; i++)
    vec_push(arena, &program->outlines,
             (Outline){.routine = routine_of(&translator, proof->contracts.items[i].function)});
  for (int i = 0; i < program->outlines.count; i++) {
    Outline *outline = &program->outlines.items[i];
    const Routine *routine = &program->routines.items[outline->routine];
    int contract = i ? i - 1 + first : 0;
    pledge_contract(&lexicon, i ? &proof->contracts.items[contract] : &promise, routine, outline);
    pledge_invariants(&lexicon, proof, contract, bodies[outline->routine], routine, outline);
  }
  vec_each (kind, &translator.freed)
    if (lexicon.kinds.items[*kind].is_borrowed)
      return "it frees some objects of a type and borrows others";
  return lexicon_finish(&lexicon);
}

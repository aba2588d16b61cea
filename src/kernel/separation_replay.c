#include "kernel/separation_replay.h"

#include "vc/separation/concrete.h"

enum { REPLAY_STEPS = 20000 };

static SepBindings bind_input(FoLogic *logic, const SepTheory *theory, const SepContract *contract,
                              const SeparationInput *given) {
  SepBindings bindings = {0};
  vec_each (name, &contract->pre.formula.names) {
    FoTerm *value = sep_lookup(given->names, *name);
    // Without a value, the postcondition would choose another than the precondition did.
    sep_bind(logic, &bindings, *name,
             value && !sep_has_read(value) ? value : sep_fresh(logic, *name));
  }
  for (int i = 0; i < contract->entry.count; i++)
    sep_bind(logic, &bindings, contract->entry.items[i],
             integer_number(logic, image_address(given->input.arguments.items[i])));
  for (int i = 0; i < theory->globals.count; i++) {
    vec_push(logic->arena, &bindings.from, theory->globals.items[i]);
    vec_push(logic->arena, &bindings.to,
             integer_number(logic, image_address((InputValue){.kind = INPUT_GLOBAL, .index = i})));
  }
  return bindings;
}

static bool is_plain_call(const SepTheory *theory, const Input *input) {
  bool is_plain = !input->is_whole_program, has_global = false;
  vec_each (block, &input->blocks) {
    is_plain &= block->global >= 0 || !has_global;
    has_global |= block->global >= 0;
  }
  for (int i = 0; i < input->arguments.count && i < input->function->parameter_count; i++) {
    InputValue argument = input->arguments.items[i];
    bool is_pointer = sep_register_type(theory->program, input->function, i).kind == SCALAR_POINTER;
    is_plain &= argument.kind == INPUT_NUMBER ? !is_pointer || num_is(argument.number, 0)
                                              : is_pointer && argument.kind <= INPUT_GLOBAL;
  }
  return is_plain && input->arguments.count == input->function->parameter_count;
}

// Such as "s is [| 1, 0 |] and n is 2"; NULL if no value can be shown.
static const char *values_text(SepWorld world, FoTerms names, const char *text) {
  Arena *arena = world.logic->arena;
  vec_each (name, &names) {
    const char *value = sep_evaluate_text(&world, *name);
    if (value)
      text = arena_format(arena, "%s%s%s is %s", text ? text : "", text ? ", " : "", (*name)->text,
                          value);
  }
  return text;
}

static SepAddresses find_freeable(Arena *arena, const Image *heap, const SepAddresses *given) {
  SepAddresses freeable = {0};
  vec_each (block, heap) {
    bool is_freeable = !given || block->is_new;
    for (int i = 0; given && i < given->count; i++)
      is_freeable |= num_equal(given->items[i], block->address);
    if (is_freeable && !block->is_global) vec_push(arena, &freeable, block->address);
  }
  return freeable;
}

// That of the postcondition with this text, or with none of the first.
static Position clause_position(const Function *function, const char *text) {
  vec_each (clause, &function->annotations->contract)
    if (clause->kind == CLAUSE_ENSURES && (!text || clause->subject == text))
      return clause->position;
  return function->annotations->contract.items->position;
}

static bool check_postcondition(SepHeap heap, const SepContract *contract, const Function *function,
                                Properties properties, Finding *finding) {
  FoLogic *logic = heap.world.logic;
  heap.coverage = SEP_ANY_PART;
  SepAnswer answer = sep_holds(&heap, &contract->post);
  if (answer.truth == TRUTH_NO && answer.origin &&
      properties_have(properties, PROPERTY_CONTRACTS)) {
    heap.world.bindings = answer.bindings;
    const char *values = values_text(heap.world, contract->pre.formula.names, NULL);
    values = values_text(heap.world, contract->post.names, values);
    if (function->result && function->result->scalar.kind != SCALAR_POINTER)
      values = values_text(heap.world, fo_terms(logic, contract->result), values);
    *finding = (Finding){
        PROPERTY_CONTRACTS, clause_position(function, answer.origin->text),
        arena_format(logic->arena, "the postcondition '%s' is false", answer.origin->text),
        .detail = values};
    return true;
  }
  heap.coverage = SEP_ALL_BLOCKS;
  *finding = (Finding){PROPERTY_LEAKS, clause_position(function, NULL),
                       .message = "a block is neither freed nor described by the postcondition"};
  return answer.truth == TRUTH_YES && properties_have(properties, PROPERTY_LEAKS) &&
         sep_holds(&heap, &contract->post).truth == TRUTH_NO;
}

Judgement separation_replay(FoLogic *logic, const SepTheory *theory, const SepContract *contract,
                            const SeparationInput *given, Properties properties,
                            bool *is_admitted) {
  Arena *arena = logic->arena;
  const Input *input = &given->input;
  const Function *function = input->function;
  Judgement judgement = {.function = function};
  *is_admitted = false;
  if (!annotation_has_contract(function) || !is_plain_call(theory, input)) return judgement;
  if (contract->may_diverge) properties &= ~(1U << PROPERTY_TERMINATION);
  ImageRun replay = image_run(arena, theory->program, input, properties, &(Budget){REPLAY_STEPS});
  if (!replay.has_before) return judgement;
  SepHeap heap = {{logic, bind_input(logic, theory, contract, given), .now = &replay.before},
                  find_freeable(arena, &replay.before, NULL),
                  SEP_ALL_BYTES};
  SepAnswer start = sep_holds(&heap, &contract->pre.formula);
  *is_admitted = start.truth == TRUTH_YES;
  if (!*is_admitted) return judgement;

  Run run = replay.run;
  Finding finding = {run.property, run.position, run.message, run.detail, NULL};
  heap.world.now = &replay.after, heap.world.old = &replay.before;
  heap.freeable = find_freeable(arena, &replay.after, &start.blocks);
  sep_bind(logic, &heap.world.bindings, contract->result, integer_number(logic, replay.result));
  if (run.end != RUN_VIOLATED &&
      !(replay.has_after && check_postcondition(heap, contract, function, properties, &finding)))
    return judgement;
  judgement.verdict = VERDICT_REFUTED;
  judgement.counterexample = arena_copy(arena, input, sizeof *input);
  vec_push(arena, &judgement.findings, finding);
  vec_each (loop, &function->loops) {
    bool is_endless =
        finding.property == PROPERTY_TERMINATION && loop->position.line == finding.position.line;
    vec_push(arena, &judgement.loops,
             {loop->position, .verdict = is_endless ? VERDICT_REFUTED : VERDICT_UNKNOWN});
  }
  return judgement;
}

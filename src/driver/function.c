#include "driver/function.h"

#include "driver/analyze.h"
#include "driver/competition.h"
#include "driver/heap_contract.h"
#include "driver/reproduce.h"
#include "driver/verify.h"
#include "logic/term.h"
#include "report/describe.h"
#include "report/illustrate.h"
#include "report/record.h"

#include "driver/certificate.h"
#include "driver/contract.h"
#include "driver/contract_text.h"
#include "driver/shape_contract.h"
#include "ir/annotation.h"
#include "ir/flow.h"
#include "ir/specification.h"
#include "kernel/honesty.h"
#include "kernel/written.h"
#include <glib.h>

static void list_proved_properties(json_t *record, Properties proved) {
  if (!proved) return;
  json_t *names = json_array();
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    if (properties_have(proved, property))
      json_array_append_new(names, json_string(property_name(property)));
  json_object_set_new(json_object_get(record, "function"), "proved", names);
}

static void list_assumptions(json_t *record, const Strings *assumed) {
  if (!assumed->count) return;
  json_t *keys = json_object();
  vec_each (text, assumed) {
    g_autofree char *valid = g_utf8_make_valid(*text, -1);
    json_object_set_new(keys, valid, json_true());
  }
  json_object_set_new(record, "assumed", keys);
}

static void list_premises(json_t *record, const Ints *premises) {
  if (!premises->count) return;
  json_t *indexes = json_array();
  vec_each (index, premises) json_array_append_new(indexes, json_integer(*index));
  json_object_set_new(record, "premises", indexes);
}

// The checker of shapes goes through the code of some callees, and by the contracts of the others.
static void assume_callees(Arena *arena, const Program *program, Judgement *judgement) {
  VEC(const Function *) callees = {0};
  Task task = {&(Machine){.program = program}, judgement->function, 0, false};
  vec_each (index, &flow_reach(program, judgement->function)->functions) {
    const Function *callee = program->functions.items[*index];
    if (annotation_has_contract(callee) && callee != judgement->function &&
        !written_call_enters(&task, callee, false))
      vec_push(arena, &callees, callee);
  }
  contract_list_assumptions(arena, program, callees.items, callees.count, judgement);
}

// A project's report counts the functions that are safe and end, whatever else is unknown of them.
static void prove_chief_properties(Arena *arena, const Program *program, Properties asked,
                                   Judgement *judgement) {
  Properties chief = asked & (1U << PROPERTY_MEMORY | 1U << PROPERTY_TERMINATION);
  if (judgement->verdict != VERDICT_UNKNOWN || judgement->proved || !chief ||
      properties_have(chief, judgement->findings.items[0].property))
    return;
  Judgement lesser =
      analyze_task(arena, &(Task){machine_new(arena, program), judgement->function, chief, false},
                   &(Guidance){0});
  judgement->proved = lesser.verdict == VERDICT_PROVED ? chief : lesser.proved;
}

static bool leaves_all_initialised(const Proof *proof) {
  bool is_initialised = proof->ensures.count;
  vec_each (post, &proof->ensures) {
    vec_each (slot, &post->slots) is_initialised &= !slot->undefined;
    vec_each (chunk, &post->chunks) {
      is_initialised &= chunk->storage == STORAGE_ENDED || chunk->filled == chunk->size;
      vec_each (cell, &chunk->cells) is_initialised &= !cell->value.undefined;
    }
  }
  return is_initialised;
}

// NULL unless it holds on every input.
static const Proof *prove_initialisation(Arena *arena, const Program *program,
                                         const Function *function, bool is_whole_program) {
  Task task = {machine_new(arena, program), function, 1U << PROPERTY_INITIALIZATION,
               is_whole_program};
  Judgement judgement = analyze_task(arena, &task, &(Guidance){0});
  if (judgement.verdict != VERDICT_PROVED) return NULL;
  const Proof *proof = checked_proof(judgement.safety);
  return precondition_asks_for_something(&proof->contracts.items[0].pre) ? NULL : proof;
}

// ACSL cannot say that a loop fills a local array, but inference can find that out.
static Judgement judge_acsl(Arena *arena, const CheckOptions *options, const Program *program,
                            const Function *function, bool is_whole_program) {
  Judgement judgement = contract_judge(arena, options, program, function, is_whole_program);
  if (judgement.verdict != VERDICT_UNKNOWN || judgement.findings.count == 0 ||
      judgement.findings.items[0].property != PROPERTY_INITIALIZATION)
    return judgement;
  const Proof *proof = prove_initialisation(arena, program, function, is_whole_program);
  if (!proof) return judgement;
  CheckOptions others = *options;
  others.question.properties &= ~(1U << PROPERTY_INITIALIZATION);
  judgement = contract_judge(arena, &others, program, function, is_whole_program);
  judgement.may_leave_unset |= !leaves_all_initialised(proof);
  return judgement;
}

// A whole program needs no annotations for the properties of its code alone.
static bool needs_no_annotations(const Program *program, const Function *function,
                                 Properties properties, bool is_whole_program) {
  return is_whole_program &&
         !(properties & (1U << PROPERTY_CONTRACTS | 1U << PROPERTY_ASSERTIONS)) &&
         !annotation_has_contract(function) && !program->theory->has_ghost_code;
}

static Judgement judge_c(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program) {
  Properties properties = options->question.properties;
  bool is_annotated = annotation_concerns(program, function), is_understood = false;
  bool uses_heap = is_annotated && annotation_uses_heap(program, function);
  Judgement shapes = {0};
  if (!is_annotated || uses_heap) {
    Guidance guidance = {.infers_no_invariants = options->infers_nothing,
                         .is_modular = options->infers_nothing};
    shapes = shape_contract_judge(arena, program, function, properties, is_whole_program, guidance,
                                  &is_understood);
    if (!is_annotated && !is_whole_program && is_understood && options->project.build_folder &&
        !options->infers_nothing)
      prove_chief_properties(arena, program, properties, &shapes);
    if (is_annotated && (shapes.verdict == VERDICT_PROVED || shapes.safety || shapes.proved))
      assume_callees(arena, program, &shapes);
    if (!is_annotated || shapes.verdict != VERDICT_UNKNOWN) return shapes;
  }
  if (needs_no_annotations(program, function, properties, is_whole_program))
    return analyze_task(arena, &(Task){machine_new(arena, program), function, properties, true},
                        &(Guidance){0});
  if (!uses_heap) return judge_acsl(arena, options, program, function, is_whole_program);
  Judgement judgement = heap_contract_judge(arena, options, program, function, is_whole_program);
  return is_understood && judgement.verdict == VERDICT_UNKNOWN ? shapes : judgement;
}

static json_t *judge(const CheckOptions *options, const Program *program, const Function *function,
                     bool is_whole_program) {
  Arena *arena = arena_new();
  TermScope scope = term_scope_open();
  Properties properties = options->question.properties;
  Judgement judgement;
  if (function->specification) judgement = verify_function(arena, program, function, properties);
  else judgement = judge_c(arena, options, program, function, is_whole_program);
  competition_narrow(options, &judgement);
  if (options->explains && judgement.proof) describe_inference(arena, judgement.proof, &judgement);
  json_t *record = record_of_judgement(&judgement);
  list_proved_properties(record, judgement.proved);
  list_assumptions(record, &judgement.assumed);
  bool is_specified = function->specification && judgement.verdict == VERDICT_PROVED;
  list_premises(record, is_specified ? &function->specification->callees : &judgement.premises);
  if (judgement.may_leave_unset) json_object_set_new(record, "may_leave_unset", json_true());
  if (options->question.wants_steps)
    illustrate_steps(program, &judgement, options->question.wants_pictures, record);
  if (options->question.wants_pictures) illustrate_contract(&judgement, record);
  reproduce_save(options, program, &judgement, record);
  competition_save_witness(options, program, &judgement, record);
  if (options->certificate_file) certificate_attach(arena, options, program, &judgement, record);
  arena_free(arena);
  term_scope_close(scope);
  return record;
}

static bool is_entry(const CheckOptions *options, const Function *function) {
  return options->names_are_entries || strcmp(function->name, "main") == 0;
}

json_t *function_judge(const CheckOptions *options, const Program *program,
                       const Function *function) {
  return judge(options, program, function, is_entry(options, function));
}

json_t *function_judge_premise(const CheckOptions *options, const Program *program,
                               const Function *function) {
  CheckOptions quiet = *options;
  quiet.question.properties |= 1U << PROPERTY_CONTRACTS;
  quiet.certificate_file = quiet.reproducer_folder = NULL;
  quiet.competition = (Competition){0};
  return judge(&quiet, program, function, false);
}

bool function_is_judged_as_premise(const CheckOptions *options, const Function *function) {
  return !is_entry(options, function) &&
         properties_have(options->question.properties, PROPERTY_CONTRACTS);
}

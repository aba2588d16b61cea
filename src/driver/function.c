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
#include "kernel/honesty.h"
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

static void assume_callees(Arena *arena, const CheckOptions *options, const Program *program,
                           Judgement *judgement) {
  VEC(const Function *) callees = {0};
  vec_each (index, &flow_reach(program, judgement->function)->functions)
    if (annotation_has_contract(program->functions.items[*index]))
      vec_push(arena, &callees, program->functions.items[*index]);
  contract_list_assumptions(arena, options, program, callees.items, callees.count, judgement);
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

static bool is_always_initialised(Arena *arena, const Program *program, const Function *function,
                                  bool is_whole_program) {
  Task task = {machine_new(arena, program), function, 1U << PROPERTY_INITIALIZATION,
               is_whole_program};
  Judgement judgement = analyze_task(arena, &task, &(Guidance){0});
  return judgement.verdict == VERDICT_PROVED &&
         !precondition_asks_for_something(&checked_proof(judgement.safety)->contracts.items[0].pre);
}

// ACSL cannot say that a loop fills a local array, but inference can find that out.
static bool judge_acsl(Arena *arena, const CheckOptions *options, const Program *program,
                       const Function *function, bool is_whole_program, Judgement *judgement) {
  if (!contract_judge(arena, options, program, function, is_whole_program, judgement)) return false;
  if (judgement->verdict != VERDICT_UNKNOWN || judgement->findings.count == 0 ||
      judgement->findings.items[0].property != PROPERTY_INITIALIZATION ||
      !is_always_initialised(arena, program, function, is_whole_program))
    return true;
  CheckOptions others = *options;
  others.question.properties &= ~(1U << PROPERTY_INITIALIZATION);
  return contract_judge(arena, &others, program, function, is_whole_program, judgement);
}

static Judgement judge_c(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function) {
  bool is_whole_program = options->names_are_entries || strcmp(function->name, "main") == 0;
  bool is_annotated = annotation_concerns(program, function), is_understood = false;
  Judgement shapes = {0}, judgement;
  if (!is_annotated || annotation_uses_heap(program, function)) {
    Guidance guidance = {.infers_no_invariants = options->infers_nothing,
                         .is_modular = options->infers_nothing};
    shapes = shape_contract_judge(arena, program, function, options->question.properties,
                                  is_whole_program, guidance, &is_understood);
    if (!is_annotated && !is_whole_program && is_understood && options->project.build_folder &&
        !options->infers_nothing)
      prove_chief_properties(arena, program, options->question.properties, &shapes);
    if (is_annotated && shapes.verdict == VERDICT_PROVED)
      assume_callees(arena, options, program, &shapes);
    if (!is_annotated || shapes.verdict != VERDICT_UNKNOWN) return shapes;
  }
  if (heap_contract_judge(arena, options, program, function, is_whole_program, &judgement))
    return is_understood && judgement.verdict == VERDICT_UNKNOWN ? shapes : judgement;
  if (judge_acsl(arena, options, program, function, is_whole_program, &judgement)) return judgement;
  return analyze_function(arena, program, function, options->question.properties, is_whole_program);
}

json_t *function_judge(const CheckOptions *options, const Program *program,
                       const Function *function) {
  Arena *arena = arena_new();
  TermScope scope = term_scope_open();
  Properties properties = options->question.properties;
  Judgement judgement;
  if (function->specification) judgement = verify_function(arena, program, function, properties);
  else judgement = judge_c(arena, options, program, function);
  competition_narrow(options, &judgement);
  if (options->explains && judgement.proof) describe_inference(arena, judgement.proof, &judgement);
  json_t *record = record_of_judgement(&judgement);
  list_proved_properties(record, judgement.proved);
  list_assumptions(record, &judgement.assumed);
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

#include "driver/certificate.h"

#include "certify/program.h"
#include "certify/program_tree.h"
#include "certify/termination.h"
#include "driver/verify.h"
#include "kernel/check.h"
#include "report/describe.h"
#include "report/record.h"
#include "termination/search.h"

enum { RANKING_STEPS = 300000 };

static void add_claim(Arena *arena, json_t *record, const char *kind, const char *topic,
                      Certified result) {
  json_t *claim = json_pack("{ss ss}", "kind", kind, "topic", topic);
  json_array_append_new(json_object_get(record, "claims"), claim);
  if (!result.obstacle) {
    json_object_set_new(claim, "statement", result.statement);
    json_object_set_new(claim, "names", result.names);
    json_object_set_new(claim, "proof", result.proof);
    return;
  }
  json_object_set_new(claim, "reason", record_string(result.obstacle));
  const char *note = arena_format(arena, "%s is not certified: %s", topic, result.obstacle);
  json_array_append_new(json_object_get(json_object_get(record, "function"), "notes"),
                        record_string(note));
}

static json_t *location_labels(Arena *arena, const Checked *safety, int location, bool is_start) {
  const State *state = checked_state(safety, location);
  const Frame *frame = state_user_frame(state);
  int line = frame->pc ? frame_instruction(frame)->position.line : 0;
  vec_each (loop, &frame->function->loops)
    if (loop->head == frame->pc && !state->has_moved) line = loop->position.line;
  g_autoptr(GString) remark = g_string_new(is_start ? "the start of " : "in ");
  if (line && !is_start) g_string_printf(remark, "line %d, in ", line);
  g_string_append(remark, frame->function->name);
  json_t *variables = json_array();
  vec_each (variable, &checked_system(safety)->locations.items[location].variables) {
    const char *name = describe_variable(&(Spot){arena, safety, location}, *variable);
    bool is_plain = name && g_regex_match_simple("^[A-Za-z]\\w*$", name, 0, 0);
    if (name && !is_plain)
      g_string_append_printf(remark, "; _%zu is %s", json_array_size(variables), name);
    labels_add(variables, is_plain ? name : NULL);
  }
  return json_pack("{so so}", "remark", record_string(remark->str), "variables", variables);
}

static Certified certify_termination(Arena *arena, const Checked *safety, const Ranking *ranking) {
  const System *system = checked_system(safety);
  if (!ranking) ranking = termination_search(arena, system, &(Budget){RANKING_STEPS});
  Certified result = {0};
  result.obstacle = termination_certify(arena, system, ranking, &result.statement, &result.proof);
  if (result.obstacle) return result;
  result.names = json_pack("[o]", location_labels(arena, safety, 0, true));
  for (int i = 0; i < system->locations.count; i++)
    json_array_append_new(result.names, location_labels(arena, safety, i, false));
  return result;
}

static Certified certify_smallfoot(Arena *arena, const Program *program, const Function *function,
                                   Properties properties) {
  const Function *first_reading = program->functions.items[function->index];
  return program_certify_smallfoot(
      arena, function == first_reading ? program : first_reading->specification->other_reading,
      function, verify_guess_invariants, properties_have(properties, PROPERTY_LEAKS));
}

// A precondition that is a disjunction has a proof for each case.
static void add_claims_of_case(Arena *arena, json_t *record, const Judgement *judgement,
                               int index) {
  const Checked *safety = index ? judgement->further_cases.items[index - 1] : judgement->safety;
  const Task *task = checked_task(safety);
  const char *part = judgement->further_cases.count
                         ? arena_format(arena, ", in case %d of %d,", index + 1,
                                        judgement->further_cases.count + 1)
                         : "";
  if (properties_have(task->properties, PROPERTY_MEMORY))
    add_claim(arena, record, "program", arena_format(arena, "memory safety%s", part),
              program_certify_c(arena, task, checked_proof(safety)));
  if (properties_have(task->properties, PROPERTY_TERMINATION))
    add_claim(arena, record, "termination", arena_format(arena, "termination%s", part),
              certify_termination(arena, safety, index ? NULL : judgement->ranking));
}

void certificate_attach(Arena *arena, const CheckOptions *options, const Program *program,
                        const Judgement *judgement, json_t *record) {
  if (judgement->verdict != VERDICT_PROVED) return;
  json_object_set_new(record, "claims", json_array());
  if (judgement->function->specification)
    add_claim(arena, record, "program", "memory safety",
              certify_smallfoot(arena, program, judgement->function, options->question.properties));
  for (int i = 0; judgement->safety && i <= judgement->further_cases.count; i++)
    add_claims_of_case(arena, record, judgement, i);
  if (json_array_size(json_object_get(record, "claims"))) return;
  const char *obstacle = judgement->safety ? "only memory and termination have certificates"
                                           : "it is made of verification conditions";
  add_claim(arena, record, "program", "the proof", (Certified){.obstacle = obstacle});
}

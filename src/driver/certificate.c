#include "driver/certificate.h"

#include "certify/termination.h"
#include "kernel/check.h"
#include "report/describe.h"
#include "report/record.h"

typedef struct {
  const char *kind, *topic;
  json_t *statement, *names, *proof;
  const char *obstacle; // if not NULL, why there is no proof
} Attempt;

static void add_attempt(Arena *arena, json_t *record, const Attempt *attempt) {
  json_t *claim = json_pack("{ss ss}", "kind", attempt->kind, "topic", attempt->topic);
  json_array_append_new(json_object_get(record, "claims"), claim);
  if (!attempt->obstacle) {
    json_object_set_new(claim, "statement", attempt->statement);
    json_object_set_new(claim, "names", attempt->names);
    json_object_set_new(claim, "proof", attempt->proof);
    return;
  }
  json_object_set_new(claim, "reason", record_string(attempt->obstacle));
  const char *note =
      arena_format(arena, "%s is not certified: %s", attempt->topic, attempt->obstacle);
  json_array_append_new(json_object_get(json_object_get(record, "function"), "notes"),
                        record_string(note));
}

static json_t *location_labels(Arena *arena, const Checked *safety, int location, bool is_start) {
  const State *state = checked_state(safety, location);
  const Frame *frame = state_user_frame(state);
  int line = frame->pc ? frame_instruction(frame)->position.line : 0;
  vec_each (loop, &frame->function->loops)
    if (loop->head == frame->pc && !state->has_moved) line = loop->position.line;
  const char *place = is_start ? "the start"
                      : line   ? arena_format(arena, "line %d in %s", line, frame->function->name)
                               : arena_format(arena, "in %s", frame->function->name);
  json_t *variables = json_array();
  Strings used = {0};
  vec_each (variable, &checked_system(safety)->locations.items[location].variables) {
    const char *name = describe_variable(&(Spot){arena, safety, location}, *variable);
    bool is_clear = name && !strchr(name, ' ');
    vec_each (other, &used) is_clear = is_clear && strcmp(*other, name) != 0;
    vec_push(arena, &used, is_clear ? name : arena_format(arena, "_%d", used.count));
    json_array_append_new(variables, record_string(*vec_last(&used)));
  }
  return json_pack("{so so}", "place", record_string(place), "variables", variables);
}

static Attempt attempt_termination(Arena *arena, const Judgement *judgement) {
  Attempt attempt = {"termination", .topic = "termination"};
  const System *system = checked_system(judgement->safety);
  attempt.obstacle = judgement->further_cases.count
                         ? "its precondition has several cases"
                         : termination_certify(arena, system, judgement->ranking,
                                               &attempt.statement, &attempt.proof);
  if (attempt.obstacle) return attempt;
  attempt.names = json_pack("[o]", location_labels(arena, judgement->safety, 0, true));
  for (int i = 0; i < system->locations.count; i++)
    json_array_append_new(attempt.names, location_labels(arena, judgement->safety, i, false));
  return attempt;
}

void certificate_attach(Arena *arena, const CheckOptions *options, const Program *program,
                        const Judgement *judgement, json_t *record) {
  (void)program;
  if (judgement->verdict != VERDICT_PROVED || !judgement->safety) return;
  json_object_set_new(record, "claims", json_array());
  Properties properties = options->question.properties;
  if (properties_have(properties, PROPERTY_TERMINATION)) {
    Attempt attempt = attempt_termination(arena, judgement);
    add_attempt(arena, record, &attempt);
  }
}

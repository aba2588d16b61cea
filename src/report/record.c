#include "report/record.h"

#include "report/excerpt.h"

const char *verdict_name(Verdict verdict) {
  static const char *const names[] = {
      [VERDICT_UNKNOWN] = "unknown", [VERDICT_PROVED] = "proved", [VERDICT_REFUTED] = "refuted"};
  return names[verdict];
}

json_t *record_string(const char *text) {
  if (!text) return json_null();
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

const char *record_text(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

int record_number(const json_t *object, const char *key) {
  return (int)json_integer_value(json_object_get(object, key));
}

Verdict record_verdict(const json_t *object) {
  const char *name = record_text(object, "verdict");
  if (g_strcmp0(name, verdict_name(VERDICT_PROVED)) == 0) return VERDICT_PROVED;
  if (g_strcmp0(name, verdict_name(VERDICT_REFUTED)) == 0) return VERDICT_REFUTED;
  return VERDICT_UNKNOWN;
}

static void set_text(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, record_string(text));
}

void record_set_position(json_t *object, Position position) {
  set_text(object, "file", position.file);
  json_object_set_new(object, "line", json_integer(position.line));
  json_object_set_new(object, "column", json_integer(position.column));
}

void record_set_excerpt(json_t *object, Position position) {
  int caret = 0;
  g_autofree char *text = excerpt_read(position, &caret);
  json_object_set_new(object, "excerpt",
                      text ? json_pack("{ss si}", "text", text, "caret", caret) : json_null());
}

static json_t *finding_object(const Judgement *judgement, const Finding *finding) {
  json_t *object = json_object();
  set_text(object, "property",
           finding->property == PROPERTY_COUNT ? NULL : property_name(finding->property));
  record_set_position(object, finding->position);
  set_text(object, "function", judgement->function->name);
  set_text(object, "verdict", verdict_name(judgement->verdict));
  set_text(object, "message", finding->message);
  set_text(object, "detail", finding->detail);
  set_text(object, "input", finding->input);
  if (judgement->verdict == VERDICT_REFUTED) record_set_excerpt(object, finding->position);
  return object;
}

static json_t *loop_object(const LoopVerdict *loop) {
  json_t *object = json_object();
  record_set_position(object, loop->position);
  set_text(object, "verdict", verdict_name(loop->verdict));
  set_text(object, "reason", loop->reason);
  set_text(object, "invariant", loop->invariant);
  json_object_set_new(object, "forever", json_boolean(loop->may_go_on));
  return object;
}

json_t *record_of_judgement(const Judgement *judgement) {
  json_t *predicates = json_array(), *loops = json_array();
  json_t *violations = json_array(), *reasons = json_array(), *notes = json_array();
  for (int i = 0; i < judgement->notes.count; i++)
    json_array_append_new(notes, record_string(judgement->notes.items[i]));
  for (int i = 0; i < judgement->predicates.count; i++)
    json_array_append_new(predicates, record_string(judgement->predicates.items[i]));
  for (int i = 0; i < judgement->loops.count; i++)
    json_array_append_new(loops, loop_object(&judgement->loops.items[i]));
  for (int i = 0; i < judgement->findings.count; i++)
    json_array_append_new(judgement->verdict == VERDICT_REFUTED ? violations : reasons,
                          finding_object(judgement, &judgement->findings.items[i]));

  json_t *function = json_object();
  set_text(function, "name", judgement->function->name);
  record_set_position(function, judgement->function->position);
  set_text(function, "verdict", verdict_name(judgement->verdict));
  set_text(function, "requires", judgement->precondition);
  set_text(function, "ensures", judgement->postcondition);
  json_object_set_new(function, "predicates", predicates);
  json_t *explanation = json_array();
  vec_each (step, &judgement->explanation) json_array_append_new(explanation, record_string(*step));
  json_object_set_new(function, "explanation", explanation);
  json_object_set_new(function, "loops", loops);
  set_text(function, "recursion", judgement->recursion);
  json_object_set_new(function, "notes", notes);
  json_object_set_new(function, "reasons", reasons);
  return json_pack("{so so}", "function", function, "findings", violations);
}

json_t *record_of_failure(const Function *function, const char *reason) {
  Finding finding = {.property = PROPERTY_COUNT, .position = function->position, .message = reason};
  Judgement judgement = {.function = function, .findings = {.items = &finding, .count = 1}};
  Arena *arena = arena_new();
  for (int i = 0; i < function->loops.count; i++)
    vec_push(arena, &judgement.loops, (LoopVerdict){.position = function->loops.items[i].position});
  json_t *record = record_of_judgement(&judgement);
  arena_free(arena);
  return record;
}

void record_doubt(json_t *record, Position position, const char *message) {
  json_t *function = json_object_get(record, "function"), *loop;
  size_t index;
  set_text(function, "verdict", verdict_name(VERDICT_UNKNOWN));
  json_array_foreach (json_object_get(function, "loops"), index, loop) {
    set_text(loop, "verdict", verdict_name(VERDICT_UNKNOWN));
    set_text(loop, "reason", NULL);
    set_text(loop, "invariant", NULL);
  }
  set_text(function, "requires", NULL);
  set_text(function, "ensures", NULL);
  set_text(function, "recursion", NULL);
  json_array_clear(json_object_get(function, "notes"));
  json_object_del(function, "proved");
  json_object_del(record, "claims");
  Judgement doubted = {.function = &(Function){.name = record_text(function, "name")}};
  json_array_append_new(
      json_object_get(function, "reasons"),
      finding_object(&doubted, &(Finding){PROPERTY_CONTRACTS, position, .message = message}));
}

json_t *record_of_error(Diagnostic error) {
  json_t *object = json_object();
  record_set_position(object, error.position);
  set_text(object, "message", error.message);
  record_set_excerpt(object, error.position);
  return json_pack("{so}", "error", object);
}

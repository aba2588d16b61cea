#include "report/sarif.h"

#include "ir/property.h"
#include "report/excerpt.h"
#include "report/record.h"

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// By property; the last is for what is unknown.
static const char *const rule_texts[PROPERTY_COUNT + 1] = {
    [PROPERTY_MEMORY] = "An invalid access or free",
    [PROPERTY_LEAKS] = "Memory that is never freed",
    [PROPERTY_TERMINATION] = "A loop or recursion that never ends",
    [PROPERTY_ARITHMETIC] = "A signed overflow, division by zero or bad shift",
    [PROPERTY_INITIALIZATION] = "A branch on an uninitialised value",
    [PROPERTY_ASSERTIONS] = "An assertion that fails",
    [PROPERTY_CONTRACTS] = "A contract that is broken",
    [PROPERTY_COUNT] = "A function that was neither proved nor refuted"};

typedef struct {
  const char *folder; // the current one, with a slash at its end
  GHashTable *sources;
} Places;

static json_t *text_object(const char *text) { return json_pack("{ss}", "text", text); }

// In a message, "[text](target)" would be a link.
static json_t *message_object(const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  if (strstr(text, "](")) {
    g_string_replace(escaped, "[", "\\[", 0);
    g_string_replace(escaped, "]", "\\]", 0);
  }
  return text_object(escaped->str);
}

static json_t *artifact(const Places *places, const char *file) {
  g_autofree char *full = g_canonicalize_filename(file, places->folder);
  bool is_inside = g_str_has_prefix(full, places->folder);
  g_autofree char *path =
      g_uri_escape_string(full + (is_inside ? strlen(places->folder) : 0), "/", FALSE);
  if (is_inside) return json_pack("{ss ss}", "uri", path, "uriBaseId", "SRCROOT");
  return json_pack("{ss+}", "uri", "file://", path);
}

// Records count columns in bytes, and SARIF in characters.
static int character_column(Places *places, const char *file, int line, int column) {
  const char *text = excerpt_line(places->sources, file, line);
  if (!text) return column;
  g_autofree char *before = g_utf8_make_valid(text, (gssize)strnlen(text, (size_t)column - 1));
  return (int)g_utf8_strlen(before, -1) + 1;
}

static json_t *location(Places *places, const json_t *object) {
  json_t *result = json_object();
  const char *file = record_text(object, "file"), *function = record_text(object, "function");
  int line = record_number(object, "line"), column = record_number(object, "column");
  if (json_object_get(object, "depth"))
    json_object_set_new(result, "logicalLocations",
                        json_pack("[{ss ss}]", "name", function, "kind", "function"));
  if (!file) return result;
  json_t *physical = json_pack("{so}", "artifactLocation", artifact(places, file));
  if (line > 0)
    json_object_set_new(physical, "region",
                        json_pack("{si si}", "startLine", line, "startColumn",
                                  column > 0 ? character_column(places, file, line, column) : 1));
  json_object_set_new(result, "physicalLocation", physical);
  return result;
}

static json_t *code_flows(Places *places, const json_t *steps) {
  json_t *flow = json_array();
  size_t index;
  const json_t *step;
  json_array_foreach (steps, index, step) {
    const char *message = record_text(step, "message");
    g_autoptr(GString) text = g_string_new(NULL);
    if (record_number(step, "skipped"))
      g_string_printf(text, "after %d more steps: ", record_number(step, "skipped"));
    if (*message) g_string_append(text, message);
    else g_string_append_printf(text, "in %s", record_text(step, "function"));
    json_t *place = location(places, step);
    json_object_set_new(place, "message", message_object(text->str));
    const char *importance = index + 1 == json_array_size(steps) ? "essential"
                             : *message                          ? "important"
                                                                 : "unimportant";
    json_array_append_new(flow, json_pack("{so si si ss}", "location", place, "nestingLevel",
                                          record_number(step, "depth"), "executionOrder",
                                          (int)index + 1, "importance", importance));
  }
  return json_pack("[{s[{so}]}]", "threadFlows", "locations", flow);
}

static const char *rule_name(Property rule) {
  return rule == PROPERTY_COUNT ? "unknown" : property_name(rule);
}

static const char *rule_level(Property rule) {
  return rule == PROPERTY_COUNT ? "warning" : "error";
}

static void append_member(GString *text, const char *before, const json_t *object, const char *key,
                          const char *after) {
  const char *member = record_text(object, key);
  if (member) g_string_append_printf(text, "%s%s%s", before, member, after);
}

static json_t *result_object(Places *places, const json_t *finding) {
  bool is_refuted = record_verdict(finding) == VERDICT_REFUTED;
  Property rule = 0;
  while (rule < PROPERTY_COUNT &&
         !(is_refuted && g_strcmp0(record_text(finding, "property"), property_name(rule)) == 0))
    rule++;
  g_autoptr(GString) text = g_string_new(NULL);
  append_member(text, "In ", finding, "function", is_refuted ? ": " : ", which is not proved: ");
  if (!is_refuted) append_member(text, "", finding, "property", ": ");
  append_member(text, "", finding, "message", "");
  append_member(text, ", when ", finding, "input", "");
  append_member(text, "; ", finding, "detail", "");
  json_t *result = json_pack("{ss si ss so s[o]}", "ruleId", rule_name(rule), "ruleIndex", rule,
                             "level", rule_level(rule), "message", message_object(text->str),
                             "locations", location(places, finding));
  const json_t *steps = json_object_get(finding, "steps");
  if (json_array_size(steps)) json_object_set_new(result, "codeFlows", code_flows(places, steps));
  return result;
}

static json_t *result_objects(Places *places, const json_t *document) {
  json_t *results = json_array();
  size_t index, inner;
  const json_t *finding, *function;
  json_array_foreach (json_object_get(document, "findings"), index, finding)
    json_array_append_new(results, result_object(places, finding));
  json_array_foreach (json_object_get(document, "functions"), index, function)
    json_array_foreach (json_object_get(function, "reasons"), inner, finding)
      json_array_append_new(results, result_object(places, finding));
  return results;
}

static json_t *invocation(Places *places, const json_t *document) {
  json_t *notifications = json_array();
  const json_t *errors = json_object_get(document, "errors"), *item;
  size_t index;
  json_array_foreach (errors, index, item)
    json_array_append_new(notifications, json_pack("{ss so s[o]}", "level", "error", "message",
                                                   message_object(record_text(item, "message")),
                                                   "locations", location(places, item)));
  json_array_foreach (json_object_get(document, "assumptions"), index, item) {
    g_autofree char *text = g_strconcat("assumed: ", json_string_value(item), NULL);
    json_array_append_new(notifications,
                          json_pack("{ss so}", "level", "note", "message", message_object(text)));
  }
  return json_pack("{sb so}", "executionSuccessful", json_array_size(errors) == 0,
                   "toolExecutionNotifications", notifications);
}

static json_t *tool(void) {
  json_t *rules = json_array();
  for (Property rule = 0; rule <= PROPERTY_COUNT; rule++)
    json_array_append_new(rules, json_pack("{ss so s{ss}}", "id", rule_name(rule),
                                           "shortDescription", text_object(rule_texts[rule]),
                                           "defaultConfiguration", "level", rule_level(rule)));
  return json_pack("{s{ss ss so}}", "driver", "name", "Surefoot", "semanticVersion",
                   SUREFOOT_VERSION, "rules", rules);
}

json_t *sarif_of_document(const json_t *document) {
  g_autofree char *here = g_get_current_dir();
  g_autofree char *folder = g_strconcat(here, g_str_has_suffix(here, "/") ? "" : "/", NULL);
  g_autofree char *root = g_uri_escape_string(folder, "/", FALSE);
  g_autoptr(GHashTable) sources = excerpt_sources_new();
  Places places = {folder, sources};
  json_t *run = json_pack("{so s[o] s{s{ss+}} ss so s{ss}}", "tool", tool(), "invocations",
                          invocation(&places, document), "originalUriBaseIds", "SRCROOT", "uri",
                          "file://", root, "columnKind", "unicodeCodePoints", "results",
                          result_objects(&places, document), "properties", "verdict",
                          record_text(document, "verdict"));
  return json_pack("{ss ss s[o]}", "$schema", schema, "version", "2.1.0", "runs", run);
}

#include "driver/project/summary.h"

#include "driver/project/causes.h"
#include "report/record.h"

#include <glib.h>

enum { MOST_CAUSES = 8, EXAMPLES = 2, MOST_NAMES = 6 };

static bool has_property(const json_t *items, Property property) {
  size_t index;
  const json_t *item;
  json_array_foreach (items, index, item) {
    const char *name =
        json_is_string(item) ? json_string_value(item) : record_text(item, "property");
    if (g_strcmp0(name, property_name(property)) == 0) return true;
  }
  return false;
}

static json_t *total_of(const json_t *records, Property property) {
  int counts[VERDICT_REFUTED + 1] = {0};
  size_t index;
  const json_t *record;
  json_array_foreach (records, index, record) {
    const json_t *function = json_object_get(record, "function");
    if (record_verdict(function) == VERDICT_PROVED ||
        has_property(json_object_get(function, "proved"), property))
      counts[VERDICT_PROVED]++;
    else
      counts[has_property(json_object_get(record, "findings"), property) ? VERDICT_REFUTED
                                                                         : VERDICT_UNKNOWN]++;
  }
  return json_pack("{si si si}", "proved", counts[VERDICT_PROVED], "refuted",
                   counts[VERDICT_REFUTED], "unknown", counts[VERDICT_UNKNOWN]);
}

static void count_up(json_t *object, const char *key) {
  json_object_set_new(object, key, json_integer(record_number(object, key) + 1));
}

static void add_unknown(json_t *groups, json_t *function) {
  json_t *reason = json_array_get(json_object_get(function, "reasons"), 0);
  Arena *arena = arena_new();
  Cause cause = cause_of(arena, reason ? record_text(reason, "message") : "no reason was given");
  json_t *group = json_object_get(groups, cause.title);
  if (!group) {
    group = json_pack("{ss si ss? s{} s[]}", "cause", cause.title, "count", 0, "advice",
                      cause.advice, "names", "examples");
    json_object_set_new(groups, cause.title, group);
  }
  count_up(group, "count");
  if (cause.name) count_up(json_object_get(group, "names"), cause.name);
  json_t *examples = json_object_get(group, "examples");
  const json_t *place = record_text(reason, "file") ? reason : function;
  if (json_array_size(examples) < EXAMPLES)
    json_array_append_new(
        examples, json_pack("{sO sO sO sO?}", "function", json_object_get(function, "name"), "file",
                            json_object_get(place, "file"), "line", json_object_get(place, "line"),
                            "message", json_object_get(reason, "message")));
  arena_free(arena);
}

static int compare_counts(const void *a, const void *b) {
  return record_number(*(json_t *const *)b, "count") - record_number(*(json_t *const *)a, "count");
}

// The values of the object, which it takes, by falling "count" and otherwise in their order.
static json_t *rank(json_t *object) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  const char *key;
  json_t *item, *ranked = json_array();
  json_object_foreach(object, key, item) g_ptr_array_add(items, item);
  g_ptr_array_sort(items, compare_counts);
  for (unsigned i = 0; i < items->len; i++) json_array_append(ranked, items->pdata[i]);
  json_decref(object);
  return ranked;
}

static void rank_names(json_t *group) {
  const char *name;
  json_t *count, *names = json_object();
  json_object_foreach(json_object_get(group, "names"), name, count)
      json_object_set_new(names, name, json_pack("{ss sO}", "name", name, "count", count));
  json_object_set_new(group, "names", rank(names));
}

json_t *summary_make(const json_t *records, Properties properties) {
  json_t *totals = json_object(), *groups = json_object(), *each;
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    if (properties_have(properties, property))
      json_object_set_new(totals, property_name(property), total_of(records, property));
  size_t index;
  json_array_foreach (records, index, each)
    if (record_verdict(json_object_get(each, "function")) == VERDICT_UNKNOWN)
      add_unknown(groups, json_object_get(each, "function"));
  json_t *causes = rank(groups);
  json_array_foreach (causes, index, each) rank_names(each);
  return json_pack("{so so}", "properties", totals, "causes", causes);
}

static void print_totals(TextOutput out, json_t *totals) {
  text_line(out, "%-16s %8s %6s %8s %8s", "property", "proved", "", "refuted", "unknown");
  const char *name;
  json_t *total;
  json_object_foreach(totals, name, total) {
    int proved = record_number(total, "proved"), refuted = record_number(total, "refuted");
    int unknown = record_number(total, "unknown");
    text_line(out, "%-16s %8d %5d%% %8d %8d", name, proved,
              (int)(100 * (int64_t)proved / (proved + refuted + unknown)), refuted, unknown);
  }
}

static void print_names(TextOutput out, const json_t *names) {
  if (!json_array_size(names)) return;
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < MIN(json_array_size(names), MOST_NAMES); i++) {
    const json_t *item = json_array_get(names, i);
    g_string_append_printf(text, "%s%s (%d)", i ? ", " : "", record_text(item, "name"),
                           record_number(item, "count"));
  }
  if (json_array_size(names) > MOST_NAMES)
    g_string_append_printf(text, " and %zu more", json_array_size(names) - MOST_NAMES);
  text_line(out, "        %s", text->str);
}

static void print_cause(TextOutput out, const json_t *cause) {
  text_line(out, "%6d  %s", record_number(cause, "count"), record_text(cause, "cause"));
  print_names(out, json_object_get(cause, "names"));
  size_t index;
  const json_t *example;
  json_array_foreach (json_object_get(cause, "examples"), index, example)
    text_line(out, "        %s:%d, for %s: %s", record_text(example, "file"),
              record_number(example, "line"), record_text(example, "function"),
              record_text(example, "message"));
  if (record_text(cause, "advice"))
    text_line(out, "        to do: %s", record_text(cause, "advice"));
}

void summary_print(TextOutput out, const json_t *summary) {
  print_totals(out, json_object_get(summary, "properties"));
  const json_t *causes = json_object_get(summary, "causes"), *cause;
  if (json_array_size(causes)) fputs("\nwhy functions are unknown:\n", out.stream);
  int rest = 0;
  size_t index;
  json_array_foreach (causes, index, cause) {
    if (index < MOST_CAUSES) print_cause(out, cause);
    else rest += record_number(cause, "count");
  }
  if (rest) text_line(out, "%6d  for other causes; --list shows every function", rest);
  fputc('\n', out.stream);
}

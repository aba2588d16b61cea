// A counterexample as segments: the result of each nondeterministic call in turn, and then the
// target, or the waypoints that an endless run passes again and again.
#include "report/witness.h"

#include "ir/trace.h"
#include "report/excerpt.h"

#include <math.h>

enum { LONGEST_PERIOD = 64, LEAST_REPETITIONS = 8, LEAST_CHOICES_OF_A_CYCLE = 1000 };

typedef struct {
  Arena *arena;
  GHashTable *sources;
  json_t *segments;
} Writer;

// Takes over `constraint`, which may be NULL.
static void add_segment(Writer *writer, const char *type, const char *action, json_t *constraint,
                        json_t *location) {
  json_array_append_new(writer->segments, json_pack("{s[{s{ss ss so* so}}]}", "segment", "waypoint",
                                                    "type", type, "action", action, "constraint",
                                                    constraint, "location", location));
}

// The source from the position to the end of its line.
static const char *text_at(const Writer *writer, Position position) {
  const char *line = excerpt_line(writer->sources, position.file, position.line);
  return line ? line + strnlen(line, (size_t)MAX(position.column - 1, 0)) : "";
}

// A call is named by its closing parenthesis. With no column, it is the first call on its line.
static Position call_end(const Writer *writer, const TraceChoice *choice) {
  const char *text = text_at(writer, choice->position), *end = strchr(text, ')');
  Position position = choice->position;
  position.column =
      end && g_str_has_prefix(text, choice->callee->name) ? position.column + (int)(end - text) : 0;
  return position;
}

// NULL for a value that C has no constant for.
static const char *constant_text(Arena *arena, Scalar type, Num value) {
  if (type.kind == SCALAR_FLOAT) {
    if (type.bits > 64) return NULL;
    union {
      uint64_t bits;
      float narrow;
      double wide;
    } real = {(uint64_t)value.word};
    double number = type.bits == 32 ? real.narrow : real.wide;
    return isfinite(number) ? arena_format(arena, "%.17g", number) : NULL;
  }
  if (num_is(value, INT64_MIN)) return "(-9223372036854775807LL - 1)";
  bool is_large = num_compare(num_abs(value), num(INT32_MAX)) > 0;
  return arena_format(arena, "%s%s", num_text(arena, value),
                      !is_large                ? ""
                      : scalar_is_signed(type) ? "LL"
                                               : "ULL");
}

static void add_choice(Writer *writer, const TraceChoice *choice, const char *action,
                       const char *format) {
  const char *value = constant_text(writer->arena, choice->type, choice->value);
  if (value)
    add_segment(writer, "function_return", action,
                json_pack("{ss+ ss}", "value", "\\result == ", value, "format", format),
                witness_location(call_end(writer, choice), choice->caller));
}

static bool is_same_call(const TraceChoice *a, const TraceChoice *b) {
  return a->position.file == b->position.file && a->position.line == b->position.line &&
         a->position.column == b->position.column && num_equal(a->value, b->value);
}

// The length of the cycle in which the choices end, or 0; and in `start`, where that begins.
static int find_period(const TraceHistory *history, int *start) {
  const TraceChoice *choices = history->choices.items;
  int count = history->choices.count;
  if (count - history->settled < LEAST_CHOICES_OF_A_CYCLE) return 0;
  for (int period = 1; period <= LONGEST_PERIOD; period++) {
    *start = count - period;
    while (*start > 0 && is_same_call(&choices[*start - 1], &choices[*start - 1 + period]))
      --*start;
    if (*start <= count / 2 && count - *start >= LEAST_REPETITIONS * period) return period;
  }
  return 0;
}

// Whether the line is one whole statement, so that it runs each time that the line is reached.
static bool is_plain_statement(const Writer *writer, Position position) {
  const char *before = excerpt_line(writer->sources, position.file, position.line - 1);
  position.column = 1;
  return g_regex_match_simple("^\\s*(?!(for|while|do|else|case|default)\\b)[\\w*(+-][^{}]*;\\s*$",
                              text_at(writer, position), G_REGEX_RAW, 0) &&
         before && g_regex_match_simple("(^|[;{}:]|\\*/)\\s*$", before, G_REGEX_RAW, 0);
}

// For a run that no choices describe. A loop that is entered once and never left is named by its
// condition; otherwise any statement will do that keeps being run.
static bool add_plain_cycle(Writer *writer, const TraceHistory *history, Position loop) {
  if (history->loop_entries == 1 && g_regex_match_simple("^(while\\b|for\\s*\\([^;]*;\\s*[^;\\s])",
                                                         text_at(writer, loop), G_REGEX_RAW, 0)) {
    add_segment(writer, "branching", "cycle", json_pack("{ss}", "value", "true"),
                witness_location(loop, NULL));
    return true;
  }
  vec_each (step, &history->late_steps) {
    if (!is_plain_statement(writer, step->position)) continue;
    step->position.column = 0;
    add_segment(writer, "assumption", "cycle",
                json_pack("{ss ss}", "value", "1", "format", "c_expression"),
                witness_location(step->position, step->function));
    return true;
  }
  return false;
}

json_t *witness_segments(Arena *arena, const Program *program, const Judgement *judgement) {
  const Finding *finding = &judgement->findings.items[0];
  TraceHistory history = trace_history(arena, program, judgement->counterexample, finding->property,
                                       finding->position);
  g_autoptr(GHashTable) sources = excerpt_sources_new();
  Writer writer = {arena, sources, json_array()};
  const TraceChoice *choices = history.choices.items;
  if (finding->property != PROPERTY_TERMINATION) {
    vec_each (choice, &history.choices) add_choice(&writer, choice, "follow", "acsl_expression");
    Position target = history.end;
    target.column = 0;
    add_segment(&writer, "target", "follow", NULL, witness_location(target, NULL));
    return writer.segments;
  }
  int start = 0, period = find_period(&history, &start);
  if (!period) start = MIN(history.choices.count, history.settled + LEAST_CHOICES_OF_A_CYCLE);
  for (int i = 0; i < start; i++) add_choice(&writer, &choices[i], "follow", "ext_c_expression");
  size_t stem = json_array_size(writer.segments);
  for (int i = 0; i < period; i++)
    add_choice(&writer, &choices[start + i], "cycle", "ext_c_expression");
  if (json_array_size(writer.segments) > stem ||
      add_plain_cycle(&writer, &history, finding->position))
    return writer.segments;
  json_decref(writer.segments);
  return NULL;
}

#include "report/text.h"

#include "report/excerpt.h"
#include "report/glossary.h"
#include "report/record.h"

#include <stdlib.h>
#include <unistd.h>

// The parameters of ANSI's "select graphic rendition".
typedef enum { PLAIN = 0, BOLD = 1, RED = 31, GREEN = 32, YELLOW = 33 } Style;

TextOutput text_output(FILE *stream) {
  const char *no_colour = getenv("NO_COLOR");
  bool is_declined = (no_colour && *no_colour) || g_strcmp0(getenv("TERM"), "dumb") == 0;
  return (TextOutput){stream, !is_declined && isatty(fileno(stream))};
}

__attribute__((format(printf, 3, 0))) static void put_list(TextOutput out, Style style,
                                                           const char *format, va_list arguments) {
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  g_autoptr(GString) text = g_string_new("");
  excerpt_append_printable(text, 0, raw, strlen(raw));
  if (out.has_colour && style != PLAIN)
    fprintf(out.stream, "\033[1;%dm%s\033[0m", style, text->str);
  else fputs(text->str, out.stream);
}

__attribute__((format(printf, 3, 4))) static void put(TextOutput out, Style style,
                                                      const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_list(out, style, format, arguments);
  va_end(arguments);
}

static void end_line(TextOutput out) { fputc('\n', out.stream); }

void text_line(TextOutput out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_list(out, PLAIN, format, arguments);
  va_end(arguments);
  end_line(out);
}

// Prints the member between `before` and `after`, unless it is null.
static void put_member(TextOutput out, const char *before, const json_t *object, const char *key,
                       const char *after) {
  const char *text = record_text(object, key);
  if (text) put(out, PLAIN, "%s%s%s", before, text, after);
}

static void put_place(TextOutput out, Style style, const json_t *object) {
  const char *file = record_text(object, "file");
  int line = record_number(object, "line"), column = record_number(object, "column");
  put(out, style, "%s", file ? file : "surefoot");
  if (line) put(out, style, ":%d", line);
  if (line && column) put(out, style, ":%d", column);
}

static void print_excerpt(TextOutput out, const json_t *object) {
  const json_t *excerpt = json_object_get(object, "excerpt");
  if (!json_is_object(excerpt)) return;
  g_autofree char *margin = g_strdup_printf("%5d", record_number(object, "line"));
  text_line(out, "%s | %s", margin, record_text(excerpt, "text"));
  put(out, PLAIN, "%*s | %*s", (int)strlen(margin), "", record_number(excerpt, "caret"), "");
  put(out, GREEN, "^");
  end_line(out);
}

void text_error(TextOutput out, const json_t *error) {
  put_place(out, BOLD, error);
  put(out, PLAIN, ": ");
  put(out, RED, "error:");
  put_member(out, " ", error, "message", "");
  put_member(out, " [", error, "property", "]");
  end_line(out);
  print_excerpt(out, error);
}

static void print_violation(TextOutput out, const json_t *finding) {
  text_error(out, finding);
  put_member(out, "    in ", finding, "function", "");
  put_member(out, ", when ", finding, "input", "");
  put_member(out, "; ", finding, "detail", "");
  end_line(out);
  const json_t *reproducer = json_object_get(finding, "reproducer");
  if (!json_is_object(reproducer)) return;
  put_member(out, "    reproducer: ", reproducer, "file", "");
  put_member(out, "; ", reproducer, "limit", "");
  end_line(out);
}

static void print_heading(TextOutput out, const json_t *function) {
  static const Style styles[] = {
      [VERDICT_UNKNOWN] = YELLOW, [VERDICT_PROVED] = GREEN, [VERDICT_REFUTED] = RED};
  Verdict verdict = record_verdict(function);
  put_member(out, "", function, "file", ":");
  put(out, PLAIN, "%-3d ", record_number(function, "line"));
  put(out, BOLD, "%s", record_text(function, "name"));
  put(out, PLAIN, "   ");
  put(out, styles[verdict], "%s", verdict_name(verdict));
  end_line(out);
}

static void print_contract(TextOutput out, const json_t *function) {
  static const char *const clauses[] = {"requires", "ensures"};
  for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++) {
    const char *clause = record_text(function, clauses[i]);
    if (clause) text_line(out, "    %-9s %s", clauses[i], clause);
  }
  size_t index;
  const json_t *predicate;
  json_array_foreach (json_object_get(function, "predicates"), index, predicate)
    text_line(out, "    %-9s %s", "where", json_string_value(predicate));
  const json_t *step;
  json_array_foreach (json_object_get(function, "explanation"), index, step)
    text_line(out, "      %s", json_string_value(step));
}

static void print_termination(TextOutput out, const json_t *function) {
  size_t index;
  const json_t *loop;
  json_array_foreach (json_object_get(function, "loops"), index, loop) {
    const char *invariant = record_text(loop, "invariant");
    if (invariant)
      text_line(out, "    the loop at line %d keeps [%s]", record_number(loop, "line"), invariant);
    if (!record_text(loop, "reason")) continue;
    put(out, PLAIN, "    the loop at line %d %s", record_number(loop, "line"),
        json_is_true(json_object_get(loop, "forever")) ? "may run for ever" : "ends");
    put_member(out, ": ", loop, "reason", "");
    end_line(out);
  }
  const char *recursion = record_text(function, "recursion");
  if (recursion) text_line(out, "    the recursion ends: %s", recursion);
  const json_t *note;
  json_array_foreach (json_object_get(function, "notes"), index, note)
    text_line(out, "    %s", json_string_value(note));
}

static void print_reason(TextOutput out, const json_t *reason) {
  put(out, PLAIN, "    ");
  put_member(out, "", reason, "property", ": ");
  put_member(out, "", reason, "message", "");
  put_member(out, ", when ", reason, "input", "");
  put_member(out, "; ", reason, "detail", "");
  if (record_text(reason, "property") && record_text(reason, "file")) {
    put(out, PLAIN, " (");
    put_place(out, PLAIN, reason);
    put(out, PLAIN, ")");
  }
  end_line(out);
}

void text_function(TextOutput out, const json_t *record, json_t *shown_predicates) {
  const json_t *violations = json_object_get(record, "findings");
  size_t index;
  const json_t *finding;
  json_array_foreach (violations, index, finding) print_violation(out, finding);
  if (json_array_size(violations) > 0) return;
  json_t *function = glossary_reconcile(shown_predicates, json_object_get(record, "function"));
  print_heading(out, function);
  print_contract(out, function);
  print_termination(out, function);
  json_array_foreach (json_object_get(function, "reasons"), index, finding)
    print_reason(out, finding);
  json_decref(function);
}

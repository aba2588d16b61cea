#include "report/report.h"

#include "report/html.h"
#include "report/record.h"
#include "report/sarif.h"

#include <glib.h>

typedef struct {
  int functions[VERDICT_REFUTED + 1]; // by verdict
  int errors;
} Tally;

struct Report {
  Format format;
  Question question;
  TextOutput out, error_out;
  Tally total, program;
  json_t *functions, *findings, *errors, *programs;
  json_t *shown_predicates, *attached;
  json_t *assumed; // its keys are what the records assume
};

Report *report_new(Format format, Question question, TextOutput out, TextOutput errors) {
  Report *report = g_new(Report, 1);
  *report = (Report){.format = format,
                     .question = question,
                     .out = out,
                     .error_out = errors,
                     .functions = json_array(),
                     .findings = json_array(),
                     .errors = json_array(),
                     .programs = json_array(),
                     .shown_predicates = json_object(),
                     .attached = json_object(),
                     .assumed = json_object()};
  return report;
}

static void tally_add(Tally *tally, const json_t *record) {
  const json_t *function = json_object_get(record, "function");
  if (function) tally->functions[record_verdict(function)]++;
  else tally->errors++;
}

static int tally_functions(const Tally *tally) {
  return tally->functions[VERDICT_PROVED] + tally->functions[VERDICT_REFUTED] +
         tally->functions[VERDICT_UNKNOWN];
}

static Status tally_status(const Tally *tally) {
  if (tally->errors) return STATUS_ERROR;
  if (tally->functions[VERDICT_REFUTED]) return STATUS_REFUTED;
  return tally->functions[VERDICT_UNKNOWN] ? STATUS_UNKNOWN : STATUS_PROVED;
}

static const char *overall_verdict(const Report *report, const Tally *tally) {
  static const char *const names[] = {[STATUS_PROVED] = "proved",
                                      [STATUS_REFUTED] = "refuted",
                                      [STATUS_ERROR] = "error",
                                      [STATUS_UNKNOWN] = "unknown"};
  return report->question.parse_only && !tally->errors ? "parsed" : names[tally_status(tally)];
}

void report_count(Report *report, const json_t *record) {
  tally_add(&report->total, record);
  tally_add(&report->program, record);
  json_object_update(report->assumed, json_object_get(record, "assumed"));
  json_t *error = json_object_get(record, "error");
  if (error) {
    fflush(report->out.stream);
    text_error(report->error_out, error);
    json_array_append(report->errors, error);
  } else if (report->format != FORMAT_TEXT) {
    // The page shows findings with their function.
    bool is_page = report->format == FORMAT_HTML;
    json_t *function = json_copy(json_object_get(record, "function"));
    if (is_page) json_object_set(function, "findings", json_object_get(record, "findings"));
    json_array_append_new(report->functions, function);
    if (!is_page) json_array_extend(report->findings, json_object_get(record, "findings"));
  }
}

void report_add(Report *report, const json_t *record) {
  report_count(report, record);
  if (report->format == FORMAT_TEXT && !json_object_get(record, "error"))
    text_function(report->out, record, report->shown_predicates);
}

void report_attach(Report *report, const char *key, json_t *value) {
  json_object_set_new(report->attached, key, value);
}

void report_add_errors(Report *report, const Diagnostics *errors) {
  vec_each (error, errors) {
    json_t *record = record_of_error(*error);
    report_add(report, record);
    json_decref(record);
  }
}

void report_assume(Report *report, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  json_object_set_new(report->assumed, valid, json_true());
}

const TextOutput *report_text_output(const Report *report) {
  return report->format == FORMAT_TEXT ? &report->out : NULL;
}

void report_end_program(Report *report, const char *file) {
  const Tally *tally = &report->program;
  json_array_append_new(report->programs, json_pack("{so ss}", "file", record_string(file),
                                                    "verdict", overall_verdict(report, tally)));
  if (report->format == FORMAT_TEXT && !report->question.parse_only && !tally->errors &&
      !tally_functions(tally))
    text_line(report->out, "%s: no functions to check", file);
  report->program = (Tally){0};
}

// What the verdicts rest on. There is nothing to say without a verdict.
static json_t *list_assumptions(const Report *report) {
  const Question *question = &report->question;
  const struct {
    bool applies;
    const char *text;
  } candidates[] = {
      {question->math_integers, "int and wider signed types are unbounded (--math-integers)"},
      {question->malloc_never_fails, "malloc never fails (--malloc-never-fails)"},
      {question->has_pairs,
       "a function of a pair that has no body returns, and writes no memory (--pair)"},
      {!properties_have(question->properties, PROPERTY_MEMORY),
       "there is no memory fault (--property leaves out memory)"},
      {!properties_have(question->properties, PROPERTY_ARITHMETIC),
       "there is no arithmetic fault (--property leaves out arithmetic)"},
      {!properties_have(question->properties, PROPERTY_ASSERTIONS),
       "no assertion fails (--property leaves out assertions)"},
  };
  json_t *assumptions = json_array();
  for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
    if (candidates[i].applies && tally_functions(&report->total))
      json_array_append_new(assumptions, json_string(candidates[i].text));
  for (void *it = json_object_iter(report->assumed); it;
       it = json_object_iter_next(report->assumed, it))
    json_array_append_new(assumptions, json_string(json_object_iter_key(it)));
  return assumptions;
}

static void print_summary(const Report *report, const json_t *assumptions) {
  size_t index;
  const json_t *assumption;
  json_array_foreach (assumptions, index, assumption)
    text_line(report->out, "assumed: %s", json_string_value(assumption));
  const Tally *total = &report->total;
  if (tally_functions(total)) {
    const int *count = total->functions;
    fprintf(report->out.stream, "%d proved, %d refuted, %d unknown", count[VERDICT_PROVED],
            count[VERDICT_REFUTED], count[VERDICT_UNKNOWN]);
    if (total->errors)
      fprintf(report->out.stream, "; %d error%s", total->errors, total->errors > 1 ? "s" : "");
    fputc('\n', report->out.stream);
  } else if (!total->errors) {
    text_line(report->out, "%s",
              report->question.parse_only ? "parsed without errors" : "no functions to check");
  }
}

static void print_document(const Report *report, json_t *assumptions) {
  json_t *document =
      json_pack("{ss sO sO sO sO}", "verdict", overall_verdict(report, &report->total),
                "assumptions", assumptions, "functions", report->functions, "findings",
                report->findings, "errors", report->errors);
  if (json_array_size(report->programs)) json_object_set(document, "programs", report->programs);
  json_object_update(document, report->attached);
  if (report->format == FORMAT_HTML) {
    html_print(report->out.stream, document);
  } else {
    json_t *shown =
        report->format == FORMAT_SARIF ? sarif_of_document(document) : json_incref(document);
    json_dumpf(shown, report->out.stream, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', report->out.stream);
    json_decref(shown);
  }
  json_decref(document);
}

Status report_finish(Report *report) {
  json_t *assumptions = list_assumptions(report);
  if (report->format == FORMAT_TEXT) print_summary(report, assumptions);
  else print_document(report, assumptions);
  Status status = tally_status(&report->total);
  json_decref(assumptions);
  json_decref(report->functions);
  json_decref(report->findings);
  json_decref(report->errors);
  json_decref(report->programs);
  json_decref(report->shown_predicates);
  json_decref(report->attached);
  json_decref(report->assumed);
  g_free(report);
  return status;
}

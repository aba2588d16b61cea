#include "driver/solve.h"

#include "certify/certificate.h"
#include "driver/solve_certificate.h"
#include "report/evidence.h"
#include "report/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { STEPS_PER_QUERY = 8000000, READ_SIZE = 16 << 10, LONGEST_TIMEOUT = 100000000 };

static void give_up(int signal) {
  (void)signal;
  static const char answer[] = "unknown\n", reason[] = "surefoot: the time limit has passed\n";
  bool is_written = write(STDOUT_FILENO, answer, sizeof answer - 1) > 0 &&
                    write(STDERR_FILENO, reason, sizeof reason - 1) > 0;
  _exit(is_written ? STATUS_UNKNOWN : STATUS_ERROR);
}

static void set_time_limit(double seconds) {
  int64_t microseconds = (int64_t)(MIN(seconds, LONGEST_TIMEOUT) * 1e6) + 1;
  signal(SIGALRM, give_up);
  setitimer(ITIMER_REAL,
            &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}},
            NULL);
}

// Stops just past the limit on size, so that an endless stream is refused too.
static bool read_input(const char *file, GString *text) {
  int descriptor = file ? open(file, O_RDONLY) : STDIN_FILENO;
  ssize_t count = descriptor < 0 ? -1 : 1;
  while (count > 0 && text->len <= SMT_LARGEST_INPUT) {
    char buffer[READ_SIZE];
    count = read(descriptor, buffer, sizeof buffer);
    if (count > 0) g_string_append_len(text, buffer, count);
  }
  if (file && count >= 0) close(descriptor);
  return count >= 0;
}

static Decision decide_case(Arena *arena, const SmtCase *each, Budget *budget) {
  Decision decision =
      decide_entailment(arena, &each->heap, each->excluded.items, each->excluded.count, budget);
  if (decision.kind == DECISION_VALID && !case_follows_from_entailment(each))
    return (Decision){.reason = "an exact formula is negated, and no exact one is asserted"};
  return decision;
}

typedef VEC(Decision) Decisions;

// The decisions are of the cases up to the first with a model. The clock stops meanwhile: the
// answer has been given, and this work has its own limits.
static void certify(json_t *certificate, const SmtQuery *query, int number,
                    const Decisions *decisions) {
  struct itimerval left;
  setitimer(ITIMER_REAL, &(struct itimerval){0}, &left);
  if (decisions->count == 0)
    solve_leave_uncertified(certificate, number, "its assertions were read as false");
  for (int i = 0; i < decisions->count; i++)
    if (i == decisions->count - 1 || vec_last(decisions)->kind == DECISION_VALID)
      solve_certify(certificate, (CasePlace){query, number, i}, &decisions->items[i]);
  setitimer(ITIMER_REAL, &left, NULL);
}

// Returns whether the answer is known. `certificate` may be NULL.
static bool answer(const SolveOptions *options, const SmtQuery *query, int number,
                   json_t *certificate, TextOutput out, TextOutput errors) {
  Arena *arena = arena_new();
  Budget budget = {STEPS_PER_QUERY};
  Decisions decisions = {0};
  Decision last = {.kind = DECISION_VALID};
  Diagnostic doubt = query->unsupported;
  for (int i = 0; i < query->cases.count && last.kind != DECISION_INVALID; i++) {
    // One hard case must not starve the others.
    Budget share = {budget.steps / MIN(query->cases.count - i, 4)}, before = share;
    last = decide_case(arena, &query->cases.items[i], &share);
    budget_spend(&budget, before.steps - share.steps);
    vec_push(arena, &decisions, last);
    if (last.kind == DECISION_UNKNOWN) doubt.message = last.reason;
  }
  bool is_known = last.kind == DECISION_INVALID || !doubt.message;
  text_line(out, "%s", last.kind == DECISION_INVALID ? "sat" : is_known ? "unsat" : "unknown");
  if (last.kind == DECISION_INVALID) {
    if (options->prints_model) evidence_print_model(out, &last.countermodel, &query->constants);
  } else if (is_known && options->prints_proof) {
    vec_each (proof, &decisions) evidence_print_argument(out, proof->argument, &query->constants);
  }
  fflush(out.stream);
  if (!is_known && doubt.position.file)
    text_line(errors, "%s:%d:%d: note: %s", doubt.position.file, doubt.position.line,
              doubt.position.column, doubt.message);
  else if (!is_known) text_line(errors, "surefoot: note: %s", doubt.message);
  if (certificate && is_known) certify(certificate, query, number, &decisions);
  else if (certificate) solve_leave_uncertified(certificate, number, doubt.message);
  arena_free(arena);
  return is_known;
}

static Diagnostic save(Arena *arena, const json_t *certificate, const char *path,
                       TextOutput errors) {
  const json_t *each;
  size_t i;
  json_array_foreach (json_object_get(certificate, "uncertified"), i, each)
    text_line(errors, "surefoot: note: %s is not certified: %s",
              json_string_value(json_object_get(each, "subject")),
              json_string_value(json_object_get(each, "reason")));
  return (Diagnostic){{.file = path}, certificate_write(arena, certificate, path)};
}

Status solve_run(const SolveOptions *options, TextOutput out, TextOutput errors) {
  set_time_limit(options->timeout);
  const char *name = options->file ? options->file : "<stdin>";
  Arena *arena = arena_new();
  g_autoptr(GString) text = g_string_new(NULL);
  SmtQueries queries = {0};
  Diagnostic error = {{.file = name}, NULL};
  if (read_input(options->file, text))
    error = smt_read(arena, name, text->str, text->len, &queries);
  else error.message = arena_format(arena, "cannot read it: %s", g_strerror(errno));
  if (!error.message && queries.count == 0)
    error = (Diagnostic){{.file = name}, "there is no (check-sat)"};
  Status status = STATUS_PROVED;
  json_auto_t *certificate = options->certificate_file && !error.message
                                 ? certificate_new("solve", name, text->str, text->len)
                                 : NULL;
  for (int i = 0; i < queries.count && !error.message; i++)
    if (!answer(options, &queries.items[i], i, certificate, out, errors)) status = STATUS_UNKNOWN;
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  if (certificate) error = save(arena, certificate, options->certificate_file, errors);
  if (error.message) {
    json_t *record = record_of_error(error);
    text_error(errors, json_object_get(record, "error"));
    json_decref(record);
    status = STATUS_ERROR;
  }
  arena_free(arena);
  return status;
}

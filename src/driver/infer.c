#include "driver/infer.h"

#include "driver/draft.h"
#include "driver/ledger.h"
#include "driver/shape_contract.h"

#include "ir/annotation.h"
#include "ir/flow.h"
#include "kernel/written.h"
#include "report/record.h"
#include "shape/naming.h"
#include "shape/reuse.h"

#include <glib.h>

enum { MOST_MEGABYTES = 64 };

static bool is_main(const Function *function) { return strcmp(function->name, "main") == 0; }

static Proofs proofs_of(Arena *arena, const Judgement *judgement) {
  Proofs cases = {0};
  if (judgement->verdict != VERDICT_PROVED) return cases;
  vec_push(arena, &cases, judgement->safety);
  vec_each (further, &judgement->further_cases) vec_push(arena, &cases, *further);
  return cases;
}

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  Position p = a->function->position, q = b->function->position;
  return a->file != b->file ? a->file - b->file
         : p.line != q.line ? p.line - q.line
                            : p.column - q.column;
}

static void list_entries(Draft *draft, const Program *program) {
  vec_each (function, &program->functions)
    for (int file = 0; file < draft->front.files.count; file++)
      if ((*function)->is_listed && (*function)->code.count &&
          !g_strcmp0((*function)->position.file, draft->front.files.items[file]))
        vec_push(draft->arena, &draft->entries,
                 (Entry){*function, file,
                         .loops = arena_array(draft->arena, Annotation, (*function)->loops.count)});
  if (draft->entries.count)
    qsort(draft->entries.items, (size_t)draft->entries.count, sizeof(Entry), compare_entries);
  for (int i = 0; program->theory && i < program->theory->definitions.count; i++)
    vec_push(draft->arena, &draft->glossary.definitions,
             (Definition){program->theory->definitions.items[i].name, NULL});
}

static void add_predicates(Arena *arena, const Heap *heap, Predicates *found) {
  vec_each (instance, &heap->instances)
    vec_each (member, &instance->head.predicate->family) {
      bool is_found = false;
      vec_each (other, found) is_found |= *other == *member;
      if (!is_found) vec_push(arena, found, *member);
    }
}

static void add_predicates_of(Arena *arena, const Judgement *judgement, Predicates *found) {
  Proofs cases = proofs_of(arena, judgement);
  vec_each (checked, &cases) {
    const Proof *proof = checked_proof(*checked);
    add_predicates(arena, &proof->contracts.items[0].pre, found);
    vec_each (post, &proof->ensures) add_predicates(arena, post, found);
    vec_each (invariant, &proof->invariants) add_predicates(arena, &invariant->heap, found);
  }
}

// The first pass finds each function's own predicates. The second uses one for each structure of
// the program, so that what a function leaves is what the next one needs.
static void infer_contracts(Draft *draft, const Program *program, Properties properties) {
  Arena *arena = draft->arena;
  Machine *machine = machine_new(arena, program);
  written_enable(machine);
  Guidance guidance = {.known = written_predicates(machine)};
  Predicates found = guidance.known;
  vec_unshare(arena, &found);
  for (int pass = 0; pass < 2; pass++) {
    vec_each (entry, &draft->entries) {
      const Function *function = entry->function;
      Predicates own = {0};
      add_predicates_of(arena, &entry->inferred, &own);
      if (annotation_has_contract(function) || (pass && (own.count == 0 || is_main(function))))
        continue;
      Judgement judgement =
          analyze_task(arena, &(Task){machine, function, properties, is_main(function)}, &guidance);
      if (pass == 0 || judgement.verdict == VERDICT_PROVED) entry->inferred = judgement;
      if (pass == 0) add_predicates_of(arena, &judgement, &found);
      if (!is_main(function)) entry->cases = proofs_of(arena, &entry->inferred);
    }
    if (pass) break;
    int written = guidance.known.count;
    Predicates united =
        predicates_unite(arena, &(Predicates){found.items + written, found.count - written, 0});
    vec_each (predicate, &united) vec_push(arena, &guidance.known, *predicate);
    name_predicates(arena, &guidance.known);
  }
}

static bool has_invariant(const Function *function, const Loop *loop) {
  for (int i = 0; function->annotations && i < function->annotations->points.count; i++)
    if (function->annotations->points.items[i].pc == loop->head &&
        function->annotations->points.items[i].clauses.count)
      return true;
  return false;
}

static bool is_in_play(const Entry *entry) {
  return entry->form != FORM_NONE &&
         (annotation_has_contract(entry->function) || entry->inferred.verdict == VERDICT_PROVED);
}

// Reads the draft back, and either finds the invariants that it lacks or checks it with no
// inference.
static bool read_back(Draft *draft, Properties properties, bool infers, Diagnostics *errors) {
  Arena *arena = draft->arena;
  const Function **functions = arena_array(arena, const Function *, draft->entries.count);
  const Program *program = draft_load(draft, arena, functions, errors);
  for (int i = 0; program && i < draft->entries.count; i++) {
    Entry *entry = &draft->entries.items[i];
    const Function *original = entry->function;
    if (!is_in_play(entry) || !functions[i] ||
        (infers ? original->loops.count == 0 : !entry->is_checked))
      continue;
    bool is_understood;
    Guidance guidance = {.infers_no_invariants = !infers,
                         .is_for_reading = entry->form == FORM_SHORT,
                         .is_modular = true};
    Judgement judgement = shape_contract_judge(arena, program, functions[i], properties,
                                               is_main(original), guidance, &is_understood);
    Proofs cases = proofs_of(arena, &judgement);
    // What the user wrote beyond shapes is for `check` to judge.
    entry->is_checked =
        cases.count ||
        (original->annotations && (!is_understood || !annotation_uses_heap(program, functions[i])));
    if (judgement.findings.count) entry->obstacle = judgement.findings.items[0];
    for (int j = 0; infers && cases.count && j < original->loops.count; j++)
      if (!has_invariant(original, &original->loops.items[j]))
        entry->loops[j] = annotate_loop(&draft->glossary, &cases, &functions[i]->loops.items[j]);
  }
  return program;
}

static void write_contracts(Draft *draft) {
  Proofs uses = {0};
  vec_each (entry, &draft->entries) {
    Proofs own = proofs_of(draft->arena, &entry->inferred);
    vec_each (checked, &own) vec_push(draft->arena, &uses, *checked);
  }
  vec_each (entry, &draft->entries) {
    entry->is_checked = is_in_play(entry);
    entry->contract = entry->is_checked && entry->cases.count
                          ? annotate_contract(&draft->glossary, &entry->cases,
                                              entry->form == FORM_SHORT ? NULL : &uses,
                                              entry->form == FORM_ECHO ? PROMISE_PRECONDITION
                                              : entry->omits_numbers   ? PROMISE_SHAPES
                                                                       : PROMISE_ALL)
                          : (Annotation){0};
    memset(entry->loops, 0, sizeof(Annotation) * (size_t)entry->function->loops.count);
  }
}

// Has the callees whose contracts the function relies on say more. Returns whether any will.
static bool ask_callees(Draft *draft, const Program *program, const Entry *caller) {
  Task task = {&(Machine){.program = program}, caller->function, 0, false};
  bool has_asked = false;
  vec_each (callee, &draft->entries)
    if (flow_reaches(program, caller->function, callee->function) && callee->cases.count &&
        callee->form == FORM_SHORT && callee->is_checked && !callee->has_tried_full &&
        !written_call_enters(&task, callee->function, false)) {
      callee->form = FORM_FULL;
      has_asked = callee->has_tried_full = true;
    }
  return has_asked;
}

static bool try_echo(const Program *program, Entry *entry) {
  const Layout *result = entry->function->result;
  if (entry->has_tried_echo || !entry->cases.count ||
      !flow_writes_nothing(program, entry->function) ||
      (result && result->scalar.kind == SCALAR_POINTER))
    return false;
  entry->form_before_echo = entry->form;
  entry->form = FORM_ECHO;
  return entry->has_tried_echo = true;
}

static bool ask_for_echoes(Draft *draft, const Program *program, const Entry *caller) {
  bool has_asked = false;
  vec_each (callee, &draft->entries)
    if (flow_reaches(program, caller->function, callee->function) && callee->is_checked &&
        callee->has_tried_full)
      has_asked |= try_echo(program, callee);
  return has_asked;
}

// It next promises only shapes, then an echo, and then nothing. What its callees said only for its
// sake is no longer needed.
static void give_up(Draft *draft, const Program *program, Entry *entry) {
  entry->form = entry->omits_numbers || !entry->cases.count ? FORM_NONE : FORM_SHORT;
  entry->omits_numbers = true;
  if (entry->form == FORM_NONE) try_echo(program, entry);
  vec_each (callee, &draft->entries) {
    bool is_needed = callee->form != FORM_FULL || !callee->short_form_checks;
    vec_each (caller, &draft->entries)
      is_needed |= caller->form == FORM_FULL && !caller->short_form_checks &&
                   flow_reaches(program, caller->function, callee->function);
    if (!is_needed) callee->form = FORM_SHORT;
  }
}

// Whether a function that it calls, and that does not call it, is to be revised first.
static bool awaits_callee(const Draft *draft, const Program *program, const Entry *caller,
                          const bool *has_failed) {
  for (int i = 0; i < draft->entries.count; i++) {
    const Function *callee = draft->entries.items[i].function;
    if (has_failed[i] && flow_reaches(program, caller->function, callee) &&
        !flow_reaches(program, callee, caller->function))
      return true;
  }
  return false;
}

// Returns whether anything is to be written differently.
static bool revise(Draft *draft, const Program *program) {
  bool has_changed = false, *has_failed = arena_array(draft->arena, bool, draft->entries.count);
  for (int i = 0; i < draft->entries.count; i++)
    has_failed[i] = is_in_play(&draft->entries.items[i]) && !draft->entries.items[i].is_checked;
  for (int i = 0; i < draft->entries.count; i++) {
    Entry *entry = &draft->entries.items[i];
    entry->short_form_checks |= entry->is_checked && !entry->has_tried_full;
    if (!has_failed[i] || awaits_callee(draft, program, entry, has_failed)) continue;
    has_changed = true;
    if (entry->form == FORM_ECHO) entry->form = entry->form_before_echo;
    else if (entry->form == FORM_FULL && entry->short_form_checks)
      entry->form = FORM_SHORT, entry->short_form_checks = false;
    else if (!entry->has_tried_full) entry->form = FORM_FULL, entry->has_tried_full = true;
    else if (!ask_callees(draft, program, entry) &&
             !(entry->omits_numbers && ask_for_echoes(draft, program, entry)))
      give_up(draft, program, entry);
  }
  return has_changed;
}

static Status report_errors(const Diagnostics *errors, FILE *stream) {
  vec_each (error, errors) {
    Position at = error->position;
    if (at.file && at.line)
      fprintf(stream, "%s:%d:%d: error: %s\n", at.file, at.line, at.column, error->message);
    else fprintf(stream, "%s: error: %s\n", at.file ? at.file : "surefoot", error->message);
  }
  return STATUS_ERROR;
}

typedef struct {
  FILE *stream;
  Status status;

} Review;

static void review_record(void *context, json_t *record) {
  Review *review = context;
  const json_t *function = json_object_get(record, "function");
  Verdict verdict = record_verdict(function);
  if (verdict == VERDICT_PROVED) return;
  bool is_refuted = verdict == VERDICT_REFUTED;
  const json_t *finding = json_array_get(
      is_refuted ? json_object_get(record, "findings") : json_object_get(function, "reasons"), 0);
  fprintf(review->stream, "%s:%d: %s is %s, with the annotations that it has: %s\n",
          record_text(function, "file"), record_number(function, "line"),
          record_text(function, "name"), is_refuted ? "refuted" : "not proved",
          record_text(finding, "message"));
  if (review->status != STATUS_REFUTED)
    review->status = is_refuted ? STATUS_REFUTED : STATUS_UNKNOWN;
}

// What the user wrote is judged as `check` judges it, since the new annotations may rest on it.
static Status review_written(const Draft *draft, const Program *program,
                             const InferOptions *options, FILE *stream) {
  VEC(const Function *) functions = {0};
  vec_each (function, &program->functions)
    if ((*function)->is_listed && (*function)->annotations)
      vec_push(draft->arena, &functions, *function);
  if (!functions.count) return STATUS_PROVED;
  CheckOptions check = {.question.properties = options->properties,
                        .jobs = (int)g_get_num_processors(),
                        .timeout = options->timeout};
  Review review = {stream, STATUS_PROVED};
  Ledger *ledger = ledger_new(program);
  ledger_judge(ledger, &check, functions.items, functions.count, review_record, &review);
  ledger_free(ledger);
  return review.status;
}

static Status report_entries(const Draft *draft, Status status, FILE *stream) {
  vec_each (entry, &draft->entries) {
    if (entry->is_checked) continue;
    bool is_refuted = entry->inferred.verdict == VERDICT_REFUTED;
    const Finding *finding =
        entry->inferred.findings.count ? entry->inferred.findings.items : &entry->obstacle;
    fprintf(stream, "%s:%d: %s gets no annotations, since %s: %s\n", entry->function->position.file,
            entry->function->position.line, entry->function->name,
            is_refuted                       ? "it is refuted"
            : entry->inferred.findings.count ? "it is not proved"
                                             : "it does not check with them alone",
            finding->message ? finding->message : "no proof was found");
    if (status != STATUS_REFUTED) status = is_refuted ? STATUS_REFUTED : STATUS_UNKNOWN;
  }
  return status;
}

static void deliver(const Draft *draft, bool writes, FILE *output, Diagnostics *errors) {
  for (int file = 0; file < draft->front.files.count; file++) {
    const char *path = draft->front.files.items[file];
    FileText text = draft_text(draft, file);
    if (!writes && draft->front.files.count > 1)
      fprintf(output, "%s// %s\n", file ? "\n" : "", path);
    if (!writes) fwrite(text.text, 1, text.length, output);
    const char *error = writes && text.length > draft->sources[file].length
                            ? insertions_save(draft->arena, path, draft->sources[file], text)
                            : NULL;
    if (error)
      vec_push(draft->arena, errors,
               (Diagnostic){{.file = path},
                            arena_format(draft->arena, "cannot write the annotations: %s", error)});
  }
}

static Status infer(Draft *draft, const InferOptions *options, FILE *output, FILE *stream) {
  Diagnostics errors = {0};
  for (int file = 0; file < draft->front.files.count; file++) {
    const char *path = draft->front.files.items[file];
    draft->sources[file] = file_read(draft->arena, path, MOST_MEGABYTES);
    const char *error = g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".i")
                            ? draft->sources[file].error
                            : "expected a C file, whose name ends in .c or .i";
    if (error) vec_push(draft->arena, &errors, (Diagnostic){{.file = path}, error});
  }
  const Program *program = errors.count ? NULL : front_c_load(draft->arena, &draft->front, &errors);
  if (!program) return report_errors(&errors, stream);
  Status reviewed = review_written(draft, program, options, stream);
  list_entries(draft, program);
  infer_contracts(draft, program, options->properties);
  do {
    write_contracts(draft);
    if (!read_back(draft, options->properties, true, &errors) ||
        !read_back(draft, options->properties, false, &errors))
      return report_errors(&errors, stream);
  } while (revise(draft, program));
  deliver(draft, options->writes, output, &errors);
  Status status = report_entries(draft, reviewed, stream);
  return errors.count ? report_errors(&errors, stream) : status;
}

Status infer_run(const InferOptions *options, FILE *output, FILE *errors) {
  Arena *arena = arena_new();
  Draft draft = {arena, options->front, arena_array(arena, FileText, options->front.files.count),
                 .glossary.arena = arena};
  Status status = infer(&draft, options, output, errors);
  arena_free(arena);
  return status;
}

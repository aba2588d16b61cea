// A libFuzzer entry for each reader that Surefoot has of its own. $FUZZ_TARGET chooses one.
#include "fuzz_parsers/targets.h"
#include "certify/certificate.h"
#include "certify/kinds.h"
#include "certify/tree.h"
#include "driver/project/baseline.h"
#include "driver/project/database.h"
#include "extract/extract.h"
#include "front/acsl/parse.h"
#include "front/smallfoot/front.h"
#include "front/smt/script.h"
#include "front/whyml/front.h"
#include "prove/driver.h"
#include "prove/session.h"

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

// The same bytes as a string and as a file.
typedef struct {
  Arena *arena;
  const char *text, *path;
  size_t length;
  Diagnostics errors;
} Sample;

static void read_whyml(Sample *sample) {
  const MlProgram *program =
      front_whyml_load(sample->arena, sample->path, (Strings){0}, &sample->errors);
  Diagnostic refusal;
  for (ExtractLanguage language = EXTRACT_OCAML; program && language <= EXTRACT_C; language++)
    extract_program(program, &(ExtractRequest){language, sample->path, .names = {0}}, &refusal);
}

static void read_smallfoot(Sample *sample) {
  front_smallfoot_load(sample->arena, sample->path, sample->length % 2, &sample->errors);
}

static void read_smt(Sample *sample) {
  Diagnostic error =
      smt_read(sample->arena, sample->path, sample->text, sample->length, &(SmtQueries){0});
  if (error.message) vec_push(sample->arena, &sample->errors, error);
}

static const Layout integer = {LAYOUT_SCALAR, "int", 4, .scalar = {SCALAR_SIGNED, 32}};

static void resolve_name(void *context, Acsl *name) { (void)context, (void)name; }

static const Layout *find_type(void *context, const char *name) {
  (void)context;
  return strstr(name, "int") || g_str_has_suffix(name, "_type") ? &integer : NULL;
}

static const Layout *pointer_to(void *arena, const Layout *target) {
  Layout pointer = {LAYOUT_SCALAR, "pointer", 8, {SCALAR_POINTER, 64}, .target = target};
  return arena_copy(arena, &pointer, sizeof pointer);
}

// A macro is defined by the rest of the line on which "#NAME" stands, in a comment of the sample.
static const char *find_macro(void *context, const char *name) {
  const Sample *sample = context;
  const char *found = strstr(sample->text, arena_format(sample->arena, "#%s", name));
  if (!found) return NULL;
  found += strlen(name) + 1;
  // Clang has refused any definition whose parameters are malformed.
  return g_regex_match_simple("^( |\\(([a-z]+(, [a-z]+)*)?\\))", found, G_REGEX_RAW, 0)
             ? arena_format(sample->arena, "%.*s", (int)strcspn(found, "\n"), found)
             : NULL;
}

static void parse_acsl(Sample *sample, Rejection *rejection) {
  if (setjmp(rejection->exit)) return;
  AcslTokens tokens = {0}, expanded = {0};
  acsl_scan(rejection, sample->text, sample->text + sample->length, (Position){sample->path, 1, 1},
            &tokens);
  acsl_expand(rejection, (AcslMacros){find_macro, sample}, tokens, &expanded);
  acsl_parse(rejection, (AcslScope){sample->arena, resolve_name, find_type, pointer_to}, expanded);
}

static void read_acsl(Sample *sample) {
  Rejection rejection = {.arena = sample->arena};
  parse_acsl(sample, &rejection);
  if (rejection.error.message) vec_push(sample->arena, &sample->errors, rejection.error);
}

static void read_driver(Sample *sample) {
  prove_driver_load(sample->arena, sample->path, &sample->errors);
}

// Closing writes the session, so that is given a file of its own.
static void read_session(Sample *sample) {
  g_autofree char *path = NULL;
  int file = g_file_open_tmp(NULL, &path, NULL);
  if (write(file, sample->text, sample->length) < 0) abort();
  close(file);
  ProveSession *session = prove_session_open(sample->arena, path, &sample->errors);
  if (session) {
    prove_session_begin(session, "a.mlw", "Top.g");
    prove_session_hint(session, 1);
    prove_session_close(session, &sample->errors);
  }
  unlink(path);
}

// As far as `recheck` goes before it starts Coq.
static void read_certificate(Sample *sample) {
  json_t *certificate = NULL;
  const char *error = certificate_read(sample->arena, sample->path, &certificate);
  if (error) {
    vec_push(sample->arena, &sample->errors, (Diagnostic){.message = error});
    return;
  }
  g_autoptr(GString) script = g_string_new(NULL), term = g_string_new(NULL);
  size_t index;
  const json_t *claim;
  json_array_foreach (json_object_get(certificate, "claims"), index, claim) {
    const ClaimKind *kind = claim_kind_named(json_string_value(json_object_get(claim, "kind")));
    for (int i = 0; kind && i < 2; i++)
      tree_print(sample->arena, script, term, "part",
                 json_object_get(claim, i ? "proof" : "statement"), kind->constructors);
  }
  json_decref(certificate);
}

static void read_database(Sample *sample) {
  database_read(sample->arena, sample->path, &sample->errors);
}

static void read_baseline(Sample *sample) {
  Baseline baseline = {sample->arena, sample->path, PROPERTIES_ALL, NULL};
  baseline_read(&baseline, false, &sample->errors);
  json_t *records = json_array();
  if (!sample->errors.count) json_decref(baseline_compare(&baseline, records));
  json_decref(records);
  json_decref(baseline.document);
}

static const struct {
  const char *name;
  void (*read)(Sample *sample);
} targets[] = {{"whyml", read_whyml},
               {"smallfoot", read_smallfoot},
               {"smt", read_smt},
               {"acsl", read_acsl},
               {"driver", read_driver},
               {"session", read_session},
               {"certificate", read_certificate},
               {"database", read_database},
               {"baseline", read_baseline}};

bool target_accepts(const char *name, const void *bytes, size_t length) {
  size_t index = 0;
  while (index < G_N_ELEMENTS(targets) && g_strcmp0(targets[index].name, name) != 0) index++;
  assert(index < G_N_ELEMENTS(targets));
  int file = memfd_create("sample", 0);
  if (write(file, bytes, length) != (ssize_t)length) abort();
  Arena *arena = arena_new();
  char *text = memcpy(arena_alloc(arena, length + 1), bytes, length);
  Sample sample = {arena, text, arena_format(arena, "/proc/self/fd/%d", file), .length = length};
  targets[index].read(&sample);
  vec_each (error, &sample.errors) assert(*error->message);
  bool is_accepted = !sample.errors.count;
  arena_free(arena);
  close(file);
  return is_accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  target_accepts(g_getenv("FUZZ_TARGET"), bytes, length);
  return 0;
}

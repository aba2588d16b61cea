#include "driver/certificate.h"

#include "base/file.h"
#include "certify/certificate.h"
#include "report/record.h"

#include <glib.h>

enum { MOST_MEGABYTES = 256, CONFIRMING_SECONDS = 600 };

static json_t *strings_tree(const Strings *strings) {
  json_t *array = json_array();
  vec_each (each, strings) json_array_append_new(array, record_string(*each));
  return array;
}

static json_t *options_tree(const CheckOptions *options) {
  json_t *properties = json_array();
  for (Property each = 0; each < PROPERTY_COUNT; each++)
    if (properties_have(options->question.properties, each))
      json_array_append_new(properties, json_string(property_name(each)));
  return json_pack("{so so sb sb sb sb sb so}", "properties", properties, "names",
                   strings_tree(&options->names), "names_are_entries", options->names_are_entries,
                   "math_integers", options->question.math_integers, "malloc_never_fails",
                   options->question.malloc_never_fails, "infers_invariants",
                   options->infers_invariants, "infers_nothing", options->infers_nothing,
                   "compiler_flags", strings_tree(&options->compiler_flags));
}

// Names the options that change what a claim is about, so that its reader sees them.
static const char *subject_of(Arena *arena, const CheckOptions *options, const json_t *function,
                              const char *topic) {
  g_autoptr(GString) conditions = g_string_new(NULL);
  if (options->names_are_entries) g_string_append(conditions, " --entry");
  if (options->question.math_integers) g_string_append(conditions, " --math-integers");
  if (options->question.malloc_never_fails) g_string_append(conditions, " --malloc-never-fails");
  vec_each (flag, &options->compiler_flags) g_string_append_printf(conditions, " %s", *flag);
  return arena_format(arena, "%s%s%s%s%s", topic ? topic : "", topic ? " of " : "",
                      record_text(function, "name"), conditions->len ? ", under" : "",
                      conditions->str);
}

static void add_claims(Arena *arena, const CheckOptions *options, const json_t *record,
                       json_t *certificate) {
  const json_t *function = json_object_get(record, "function");
  const json_t *claims = json_object_get(record, "claims");
  if (function && json_array_size(claims) == 0)
    certificate_add_uncertified(certificate, subject_of(arena, options, function, NULL),
                                record_verdict(function) == VERDICT_PROVED
                                    ? "there are no certificates for this kind of proof"
                                    : "it was not proved");
  for (size_t i = 0; i < json_array_size(claims); i++) {
    const json_t *claim = json_array_get(claims, i);
    const char *subject = subject_of(arena, options, function, record_text(claim, "topic"));
    if (record_text(claim, "reason"))
      certificate_add_uncertified(certificate, subject, record_text(claim, "reason"));
    else
      certificate_add(certificate, record_text(claim, "kind"), subject,
                      json_incref(json_object_get(claim, "statement")),
                      json_incref(json_object_get(claim, "names")),
                      json_incref(json_object_get(claim, "proof")));
  }
}

static const char *first_error(const json_t *records) {
  for (size_t i = 0; i < json_array_size(records); i++) {
    const json_t *error = json_object_get(json_array_get(records, i), "error");
    if (error) return record_text(error, "message");
  }
  return NULL;
}

static json_t *certificate_of(Arena *arena, const CheckOptions *options, const json_t *records,
                              FileText source) {
  json_t *certificate =
      certificate_new("check", options->files.items[0], source.text, source.length);
  json_object_set_new(certificate, "options", options_tree(options));
  for (size_t i = 0; i < json_array_size(records); i++)
    add_claims(arena, options, json_array_get(records, i), certificate);
  return certificate;
}

void certificate_save(const CheckOptions *options, const json_t *records, Report *report) {
  if (first_error(records)) return;
  Arena *arena = arena_new();
  FileText source = file_read(arena, options->files.items[0], MOST_MEGABYTES);
  Diagnostic error = {{.file = options->files.items[0]}, source.error};
  if (!source.error) {
    json_t *certificate = certificate_of(arena, options, records, source);
    error = (Diagnostic){{.file = options->certificate_file},
                         certificate_write(arena, certificate, options->certificate_file)};
    json_decref(certificate);
  }
  if (error.message) {
    json_t *record = record_of_error(error);
    report_add(report, record);
    json_decref(record);
  }
  arena_free(arena);
}

static bool read_strings(Arena *arena, const json_t *array, Strings *strings) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    if (!json_is_string(json_array_get(array, i))) return false;
    vec_push(arena, strings, json_string_value(json_array_get(array, i)));
  }
  return json_is_array(array);
}

// Other flags could have the compiler load code or write files, at the word of a certificate.
static const char *find_unsafe_flag(const Strings *flags) {
  for (int i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i];
    bool takes_next = g_regex_match_simple("^-[DUI]$", flag, G_REGEX_DOLLAR_ENDONLY, 0);
    if (takes_next && i + 1 < flags->count && *flags->items[i + 1] != '@') i++;
    else if (!g_regex_match_simple("^-([DUI].|std=|(O[0-3s]?|m32|m64|fwrapv|f(un)?signed-char)$)",
                                   flag, 0, 0))
      return flag;
  }
  return NULL;
}

static const char *read_options(Arena *arena, json_t *stored, CheckOptions *options) {
  json_t *properties, *names, *flags;
  int are_entries, math_integers, never_fails, infers, infers_nothing;
  Strings wanted = {0};
  if (json_unpack(stored, "{so so sb sb sb sb sb so}", "properties", &properties, "names", &names,
                  "names_are_entries", &are_entries, "math_integers", &math_integers,
                  "malloc_never_fails", &never_fails, "infers_invariants", &infers,
                  "infers_nothing", &infers_nothing, "compiler_flags", &flags) != 0 ||
      !read_strings(arena, properties, &wanted) || !read_strings(arena, names, &options->names) ||
      !read_strings(arena, flags, &options->compiler_flags))
    return "its options are malformed";
  for (Property each = 0; each < PROPERTY_COUNT; each++)
    vec_each (name, &wanted)
      if (strcmp(*name, property_name(each)) == 0) options->question.properties |= 1U << each;
  options->names_are_entries = are_entries;
  options->question.math_integers = math_integers;
  options->question.malloc_never_fails = never_fails;
  options->infers_invariants = infers;
  options->infers_nothing = infers_nothing;
  const char *flag = find_unsafe_flag(&options->compiler_flags);
  if (flag)
    return arena_format(arena, "the compiler flag '%.40s' is not taken from a certificate", flag);
  return options->question.properties ? NULL : "its options are malformed";
}

static bool has_statement(const json_t *claims, const json_t *claim) {
  const char *keys[] = {"kind", "subject", "statement", "names"};
  for (size_t i = 0; i < json_array_size(claims); i++) {
    bool is_same = true;
    for (size_t k = 0; k < G_N_ELEMENTS(keys) && is_same; k++)
      is_same = json_equal(json_object_get(json_array_get(claims, i), keys[k]),
                           json_object_get(claim, keys[k]));
    if (is_same) return true;
  }
  return false;
}

static bool has_subject(const json_t *certificate, const json_t *entry) {
  for (int is_proved = 0; is_proved < 2; is_proved++) {
    const json_t *list = json_object_get(certificate, is_proved ? "claims" : "uncertified");
    for (size_t i = 0; i < json_array_size(list); i++)
      if (json_equal(json_object_get(json_array_get(list, i), "subject"),
                     json_object_get(entry, "subject")))
        return true;
  }
  return false;
}

// The subject of a claim or an omission that the certificate lacks, or NULL.
static const char *find_missing(const json_t *certificate, const json_t *derived) {
  for (int is_proved = 0; is_proved < 2; is_proved++) {
    const json_t *list = json_object_get(derived, is_proved ? "claims" : "uncertified");
    for (size_t i = 0; i < json_array_size(list); i++)
      if (!has_subject(certificate, json_array_get(list, i)))
        return record_text(json_array_get(list, i), "subject");
  }
  return NULL;
}

const char *check_confirm_certificate(Arena *arena, const json_t *certificate, const char *path) {
  CheckOptions options = {.certificate_file = "", .jobs = 1, .timeout = CONFIRMING_SECONDS};
  vec_push(arena, &options.files, path);
  const char *error = read_options(arena, json_object_get(certificate, "options"), &options);
  if (error) return error;
  json_t *records = check_records(&options, NULL);
  json_t *derived = certificate_of(arena, &options, records, (FileText){"", 0, NULL});
  if (first_error(records)) error = arena_string(arena, first_error(records));
  const json_t *claims = json_object_get(certificate, "claims");
  for (size_t i = 0; i < json_array_size(claims) && !error; i++)
    if (!has_statement(json_object_get(derived, "claims"), json_array_get(claims, i)))
      error =
          arena_format(arena, "claim %zu is not a statement that Surefoot derives from it", i + 1);
  const char *missing = error ? NULL : find_missing(certificate, derived);
  if (missing) error = arena_format(arena, "it says nothing of '%s'", missing);
  json_decref(derived);
  json_decref(records);
  return error;
}

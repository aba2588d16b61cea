#include "cli/options.h"

#include "cli/command.h"
#include "cli/options_project.h"
#include "driver/competition.h"

#include <glib.h>

enum { MOST_JOBS = 512 };

// The options as typed. Values are checked afterwards, so that --format holds for their errors.
typedef struct {
  char **properties, **entries, **functions, **libraries, **pairs, **drivers;
  char *format, *timeout, *jobs, *reproducer, *certificate, *session, *witness;
  gboolean each, math_integers, malloc_never_fails, infer_invariants, explain, parse_only, help,
      no_infer, classical_vc, version;
  TypedProject project;
} Typed;

static void typed_clear(Typed *typed) {
  g_strfreev(typed->properties);
  g_strfreev(typed->entries);
  g_strfreev(typed->functions);
  g_strfreev(typed->libraries);
  g_strfreev(typed->pairs);
  g_free(typed->format);
  g_free(typed->timeout);
  g_free(typed->jobs);
  g_free(typed->reproducer);
  g_free(typed->certificate);
  g_free(typed->session);
  g_free(typed->witness);
  g_strfreev(typed->drivers);
  typed_project_clear(&typed->project);
}

// When parsing fails GLib takes back what it stored, but not what a callback did.
static gboolean keep_format(const char *option, const char *value, void *typed, GError **error) {
  (void)option, (void)error;
  g_free(((Typed *)typed)->format);
  ((Typed *)typed)->format = g_strdup(value);
  return TRUE;
}

static GOptionContext *context_new(Arena *arena, Typed *typed) {
  // GLib converts strings from the locale's encoding, but takes file names as they are.
  const GOptionArg flag = G_OPTION_ARG_NONE, one = G_OPTION_ARG_FILENAME,
                   many = G_OPTION_ARG_FILENAME_ARRAY;
  const GOptionEntry table[] = {
      {"property", 0, 0, many, &typed->properties,
       "Check only these, separated by commas; or what a .prp file says", "LIST"},
      {"entry", 0, 0, many, &typed->entries, "Judge the whole program, starting at NAME", "NAME"},
      {"function", 0, 0, many, &typed->functions, "Judge only this function", "NAME"},
      {"pair", 0, 0, many, &typed->pairs, "Prove that RELEASE follows each call of ACQUIRE",
       "ACQUIRE:RELEASE"},
      {"each", 0, 0, flag, &typed->each, "Treat every file as a program of its own", NULL},
      {"math-integers", 0, 0, flag, &typed->math_integers,
       "Make int and wider signed types unbounded", NULL},
      {"malloc-never-fails", 0, 0, flag, &typed->malloc_never_fails,
       "Assume that allocation succeeds", NULL},
      {"infer-invariants", 0, 0, flag, &typed->infer_invariants,
       "Fill in the loop invariants that a .sf file omits", NULL},
      {"no-infer", 0, 0, flag, &typed->no_infer, "Use only the annotations that are written", NULL},
      {"classical-vc", 0, 0, flag, &typed->classical_vc,
       "Make a goal for each path, with no merging", NULL},
      {"driver", 0, 0, many, &typed->drivers, "Use the prover that this driver describes",
       "DRIVER"},
      {"session", 0, 0, one, &typed->session, "Replay and update the proofs recorded in FILE",
       "FILE"},
      {"certificate", 0, 0, one, &typed->certificate,
       "Save the proofs in FILE, for 'surefoot recheck'", "FILE"},
      {"explain", 0, 0, flag, &typed->explain, "Show how each contract was inferred", NULL},
      {"library", 'L', 0, many, &typed->libraries, "Look for WhyML modules in DIR first", "DIR"},
      {"parse-only", 0, 0, flag, &typed->parse_only, "Stop after type checking", NULL},
      {"format", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, keep_format,
       "Report as text (the default), json, sarif or html", "FORMAT"},
      {"reproducer", 0, 0, one, &typed->reproducer,
       "Write a C file that shows each refutation into DIR", "DIR"},
      {"witness", 0, 0, one, &typed->witness, "Write an SV-COMP witness of the verdict to FILE",
       "FILE"},
      {"timeout", 0, 0, one, &typed->timeout,
       arena_format(arena, "Give up on a function after this long (default: %d)", DEFAULT_TIMEOUT),
       "SECONDS"},
      {"jobs", 'j', 0, one, &typed->jobs, "Use up to N processes (default: one a core)", "N"},
      {"help", 'h', 0, flag, &typed->help, "Show this help", NULL},
      {"version", 0, 0, flag, &typed->version, "Show the version", NULL},
      G_OPTION_ENTRY_NULL};
  g_set_prgname("surefoot check");
  GOptionContext *context =
      g_option_context_new("(FILE... | -p BUILD_DIR [FILE...]) [-- COMPILER FLAGS]");
  g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, typed, NULL));
  g_option_context_add_main_entries(context, table, NULL);
  typed_project_add_options(context, &typed->project);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  g_option_context_set_summary(
      context, "Proves the functions in C files (.c or .i) memory safe and terminating, or shows\n"
               "an input on which they fail. Checks a Smallfoot program (.sf) or a WhyML\n"
               "file (.mlw) against its contracts.");
  g_option_context_set_description(
      context,
      arena_format(
          arena,
          "Properties (all by default):\n  %s\n\n"
          "Other commands:\n  solve   separation-logic problems (see 'surefoot solve --help')\n"
          "  infer   inferred contracts, as annotations (see 'surefoot infer --help')\n"
          "  extract WhyML as OCaml or C (see 'surefoot extract --help')\n"
          "  recheck a certificate, by Coq (see 'surefoot recheck --help')\n\n"
          "Exit status:\n"
          "  0 all proved, 1 something refuted, 2 bad usage or input,\n"
          "  3 nothing refuted but something unknown",
          command_property_names(arena)));
  return context;
}

// Returns the words before "--", for GLib, which does not understand -j4.
static GStrv split_words(Arena *arena, char *const *words, Strings *compiler_flags) {
  g_autoptr(GStrvBuilder) own = g_strv_builder_new();
  for (; *words && strcmp(*words, "--") != 0; words++) {
    bool has_joined_jobs = g_str_has_prefix(*words, "-j") && (*words)[2];
    g_strv_builder_add(own,
                       has_joined_jobs ? arena_format(arena, "--jobs=%s", *words + 2) : *words);
  }
  if (*words)
    while (*++words) vec_push(arena, compiler_flags, *words);
  return g_strv_builder_end(own);
}

static void copy_strings(Arena *arena, Strings *copies, char *const *strings) {
  for (; strings && *strings; strings++) vec_push(arena, copies, arena_string(arena, *strings));
}

// The functions named read_* return what is wrong, or NULL.

static const char *read_format(Arena *arena, const char *name, Format *format) {
  if (!name || strcmp(name, "text") == 0) *format = FORMAT_TEXT;
  else if (strcmp(name, "json") == 0) *format = FORMAT_JSON;
  else if (strcmp(name, "sarif") == 0) *format = FORMAT_SARIF;
  else if (strcmp(name, "html") == 0) *format = FORMAT_HTML;
  else
    return arena_format(arena, "unknown format '%s'; the formats are text, json, sarif, html",
                        name);
  return NULL;
}

static const char *read_pairs(Arena *arena, char *const *texts, CheckOptions *check) {
  for (; texts && *texts; texts++) {
    g_auto(GStrv) names = g_strsplit(*texts, ":", -1);
    if (g_strv_length(names) != 2 || !*names[0] || !*names[1] || g_str_equal(names[0], names[1]))
      return arena_format(arena, "--pair needs two functions, as in lock:unlock, not '%s'", *texts);
    vec_each (known, &check->pairs)
      if (g_str_equal(known->release, names[0]) || g_str_equal(known->acquire, names[1]) ||
          (g_str_equal(known->acquire, names[0]) && !g_str_equal(known->release, names[1])))
        return arena_format(arena, "--pair %s conflicts with --pair %s:%s", *texts, known->acquire,
                            known->release);
    if (check->pairs.count == MOST_PAIRS)
      return arena_format(arena, "--pair can be given at most %d times", MOST_PAIRS);
    vec_push(arena, &check->pairs,
             (PairNames){arena_string(arena, names[0]), arena_string(arena, names[1])});
    check->question.has_pairs = true;
    check->question.properties |= 1U << PROPERTY_CONTRACTS;
  }
  return NULL;
}

static const char *read_jobs(Arena *arena, const char *text, int *jobs) {
  gint64 count = MIN(g_get_num_processors(), MOST_JOBS);
  if (text && !g_ascii_string_to_signed(text, 10, 1, MOST_JOBS, &count, NULL))
    return arena_format(arena, "-j needs a whole number from 1 to %d, not '%s'", MOST_JOBS, text);
  *jobs = (int)count;
  return NULL;
}

static const char *read_operands(Arena *arena, char *const *operands, Strings *files) {
  for (char *const *word = operands; *word; word++)
    if (**word == '-')
      return arena_format(arena, "unknown option '%s'; compiler flags go after '--'", *word);
  if (!operands[0]) return "expected a command, as in 'surefoot check FILE...'";
  if (strcmp(operands[0], "check") != 0)
    return arena_format(
        arena, "unknown command '%s'; expected 'check' or another that --help lists", operands[0]);
  copy_strings(arena, files, operands + 1);
  return NULL;
}

static const char *read_check(Arena *arena, const Typed *typed, char *const *operands,
                              CheckOptions *check) {
  if (typed->entries && typed->functions) return "--entry and --function cannot be used together";
  check->names_are_entries = typed->entries != NULL;
  copy_strings(arena, &check->names, typed->entries ? typed->entries : typed->functions);
  if (typed->reproducer && !*typed->reproducer) return "--reproducer needs the name of a folder";
  check->explains = typed->explain;
  if (typed->reproducer) check->reproducer_folder = arena_string(arena, typed->reproducer);
  copy_strings(arena, &check->library_folders, typed->libraries);
  copy_strings(arena, &check->drivers, typed->drivers);
  if (typed->session) check->session_file = arena_string(arena, typed->session);
  if (typed->certificate) check->certificate_file = arena_string(arena, typed->certificate);
  check->infers_nothing = typed->no_infer;
  check->uses_classical_vc = typed->classical_vc;
  check->each = typed->each;
  check->infers_invariants = typed->infer_invariants;
  check->question = (Question){.math_integers = typed->math_integers,
                               .malloc_never_fails = typed->malloc_never_fails,
                               .parse_only = typed->parse_only};
  bool has_property_file =
      typed->properties &&
      g_regex_match_simple("\\.prp$", *typed->properties, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  const char *error = has_property_file ? competition_read(arena, *typed->properties, check)
                                        : command_read_properties(arena, typed->properties,
                                                                  &check->question.properties);
  if (!error) error = read_pairs(arena, typed->pairs, check);
  if (!error) error = command_read_timeout(arena, typed->timeout, &check->timeout);
  if (!error) error = read_jobs(arena, typed->jobs, &check->jobs);
  if (!error) error = read_operands(arena, operands, &check->files);
  check->project.has_properties = typed->properties != NULL;
  if (!error) error = typed_project_read(arena, &typed->project, check);
  if (!error && !check->files.count && !check->project.build_folder)
    return "expected a file to check, or -p and a build folder";
  if (!error && has_property_file && (typed->properties[1] || check->project.build_folder))
    return "a property file cannot be used with another --property, or with -p";
  if (!error && typed->witness && (!has_property_file || check->each))
    return "--witness needs --property FILE.prp, and one program";
  if (typed->witness) check->competition.witness_file = arena_string(arena, typed->witness);
  if (!error && typed->certificate &&
      (check->files.count != 1 || check->each || check->pairs.count))
    return "--certificate is for one file, without --each or --pair";
  return error;
}

Options options_parse(Arena *arena, char *const *words) {
  Options options = {.check.project.words = words};
  Typed typed = {0};
  g_autoptr(GOptionContext) context = context_new(arena, &typed);
  g_auto(GStrv) rest = split_words(arena, words, &options.check.compiler_flags);
  g_autoptr(GError) error = NULL;
  g_option_context_parse_strv(context, &rest, &error);
  options.error = read_format(arena, typed.format, &options.format);
  if (error) {
    options.error = arena_string(arena, error->message);
  } else if (typed.help) {
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    options.reply = arena_string(arena, help);
  } else if (typed.version) {
    options.reply = "surefoot " SUREFOOT_VERSION "\n";
  } else if (!options.error) {
    options.error = read_check(arena, &typed, rest + 1, &options.check);
    options.check.question.wants_pictures = options.format == FORMAT_HTML;
    options.check.question.wants_steps =
        options.format == FORMAT_HTML || options.format == FORMAT_SARIF;
  }
  typed_clear(&typed);
  return options;
}

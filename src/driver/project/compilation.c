// A compiler's command, cut down to the flags that bear on what a file means. A list of those to
// keep, unlike one of those to drop, holds for flags that only some compiler or version has.
#include "base/file.h"
#include "driver/project/database.h"
#include "driver/project/paths.h"

#include <fnmatch.h>
#include <glib.h>

enum { MOST_RESPONSE_FILES = 64, RESPONSE_MEGABYTES = 16 };

static const char kept[] =
    "-@(std=*|-std=*|ansi|nostdinc|undef|trigraphs|pthread|O*([0-9sgz])|-target=*|"
    "f?(no-)@(?(un)signed-@(char|bitfields)|short-@(enums|wchar)|pack-struct*|wrapv|"
    "strict-overflow|gnu89-inline|@(ms|plan9)-extensions|asm|builtin|pic|PIC|pie|PIE|"
    "dollars-in-identifiers|openmp|blocks|single-precision-constant)|"
    "f@(freestanding|hosted|bracket-depth=*|@(input|exec|wide-exec)-charset=*|sso-struct=*)|"
    "m@(16|32|64|x32|arch=*|cpu=*|abi=*|long-double-*|@(big|little)-endian)|"
    "m?(no-)@(align-double|ms-bitfields|mmx|sse*([0-9.])|ssse3|avx*([0-9])|avx512*|aes|pclmul|sha|"
    "bmi?(2)|popcnt|lzcnt|fma|f16c|crc32|cx16|rdrnd|vpclmulqdq))";

// Flags whose value is the next word, and is of no use.
static const char dropped_with_value[] =
    "-@(M[FTQJ]|L|l|T|u|z|e|B|Xlinker|Xassembler|mllvm|-param|arch|aux-info|dumpbase|dumpdir|"
    "include-pch|imultilib|iprefix|-serialize-diagnostics)";

typedef enum {
  VALUE_TEXT,
  VALUE_FOLDER,
  VALUE_INCLUDED,
  VALUE_ROOT,
  VALUE_OUTPUT,
  VALUE_LANGUAGE
} Value;

// The value is joined to the flag, or is the next word.
static const struct {
  const char *flag;
  Value value;
} valued[] = {
    {"-D", VALUE_TEXT},           {"-U", VALUE_TEXT},           {"-target", VALUE_TEXT},
    {"-I", VALUE_FOLDER},         {"-isystem", VALUE_FOLDER},   {"-iquote", VALUE_FOLDER},
    {"-idirafter", VALUE_FOLDER}, {"-include", VALUE_INCLUDED}, {"-imacros", VALUE_INCLUDED},
    {"-isysroot", VALUE_ROOT},    {"--sysroot", VALUE_ROOT},    {"-o", VALUE_OUTPUT},
    {"-x", VALUE_LANGUAGE}};

typedef struct {
  Arena *arena;
  const char *folder;
  Compilation *compilation;
  Strings words;
  int response_files;
  const char *language; // as -x gives it; may be NULL
} Reading;

static bool matches(const char *pattern, const char *word) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

// GLib's splitter refuses an empty text, and takes a CR for a letter.
bool command_split(Arena *arena, const char *text, Strings *words) {
  g_autofree char *line = g_strdelimit(g_strconcat("cc ", text, NULL), "\r", ' ');
  g_auto(GStrv) parts = NULL;
  if (!g_shell_parse_argv(line, NULL, &parts, NULL)) return false;
  for (char **part = parts + 1; *part; part++) vec_push(arena, words, arena_string(arena, *part));
  return true;
}

static void add_words(Reading *reading, const Strings *words);

static void add_response_file(Reading *reading, const char *name) {
  Arena *arena = reading->arena;
  FileText file = file_read(arena, path_absolute(arena, reading->folder, name), RESPONSE_MEGABYTES);
  Strings words = {0};
  if (++reading->response_files > MOST_RESPONSE_FILES) file.error = "there are too many of them";
  if (!file.error && !command_split(arena, file.text, &words)) file.error = "a quote is not closed";
  if (file.error)
    reading->compilation->failure =
        arena_format(arena, "its response file '%s': %s", name, file.error);
  else add_words(reading, &words);
}

// Opens response files, and what is passed on to the preprocessor or to Clang's front end.
static void add_words(Reading *reading, const Strings *words) {
  vec_each (word, words) {
    if (reading->compilation->failure) return;
    if (**word == '@') {
      add_response_file(reading, *word + 1);
    } else if (g_str_has_prefix(*word, "-Wp,")) {
      g_auto(GStrv) parts = g_strsplit(*word + strlen("-Wp,"), ",", -1);
      for (char **part = parts; *part; part++)
        vec_push(reading->arena, &reading->words, arena_string(reading->arena, *part));
    } else if (!g_str_equal(*word, "-Xclang") && !g_str_equal(*word, "-Xpreprocessor")) {
      vec_push(reading->arena, &reading->words, *word);
    }
  }
}

static void take_value(Reading *reading, const char *flag, Value kind, const char *value) {
  Arena *arena = reading->arena;
  Compilation *compilation = reading->compilation;
  const char *path = kind == VALUE_TEXT ? NULL : path_absolute(arena, reading->folder, value);
  switch (kind) {
  case VALUE_LANGUAGE: reading->language = value; return;
  case VALUE_OUTPUT: {
    g_autofree char *output = g_canonicalize_filename(path, NULL);
    compilation->output = arena_string(arena, output);
    return;
  }
  case VALUE_FOLDER:
    if (*value == '=') break; // it is below the system root
    vec_push(arena, &compilation->include_folders, path);
    value = path;
    break;
  case VALUE_INCLUDED:
    if (g_file_test(path, G_FILE_TEST_EXISTS)) value = path;
    break;
  case VALUE_ROOT: value = path_absolute(arena, reading->folder, value + (*value == '=')); break;
  case VALUE_TEXT: break;
  }
  vec_push(arena, &compilation->flags, flag);
  vec_push(arena, &compilation->flags, value);
}

// Returns how many more words the flag takes.
static int read_flag(Reading *reading, const char *word, const char *next) {
  for (size_t i = 0; i < G_N_ELEMENTS(valued); i++) {
    if (!g_str_has_prefix(word, valued[i].flag) || g_str_equal(word, "-include-pch")) continue;
    const char *joined = word + strlen(valued[i].flag);
    if (*joined || next)
      take_value(reading, valued[i].flag, valued[i].value, *joined ? joined : next);
    return !*joined;
  }
  if (word[1] == 'W') return 0;
  if (matches("-f?(no-)common", word)) reading->compilation->has_common = word[2] == 'c';
  else if (matches(kept, word)) vec_push(reading->arena, &reading->compilation->flags, word);
  return matches(dropped_with_value, word);
}

// A cross compiler is named after its target, as aarch64-linux-gnu-gcc-12 is. Launchers such as
// ccache come before it. False for a compiler of C++.
static bool read_compiler(Reading *reading, const char *word) {
  g_autofree char *name = g_path_get_basename(word);
  if (matches("*++?(-+([0-9.]))", name)) return false;
  if (!matches("*-*-@(gcc|cc|clang)?(-+([0-9.]))", name)) return true;
  if (g_ascii_isdigit(strrchr(name, '-')[1])) *strrchr(name, '-') = '\0';
  *strrchr(name, '-') = '\0';
  take_value(reading, "-target", VALUE_TEXT, arena_string(reading->arena, name));
  return true;
}

bool compilation_read_command(Arena *arena, const char *folder, const Strings *words,
                              Compilation *compilation) {
  Reading reading = {arena, folder, compilation, .language = NULL};
  add_words(&reading, words);
  const char **word = reading.words.items;
  int count = reading.words.count, i = 0;
  bool is_c =
      g_str_has_suffix(compilation->file, ".c") || g_str_has_suffix(compilation->file, ".i");
  for (; i < count && *word[i] != '-'; i++) is_c &= read_compiler(&reading, word[i]);
  for (; i < count; i++)
    if (*word[i] == '-') i += read_flag(&reading, word[i], i + 1 < count ? word[i + 1] : NULL);
  if (!reading.language || g_str_equal(reading.language, "none")) return is_c;
  return g_str_equal(reading.language, "c") || g_str_equal(reading.language, "cpp-output");
}

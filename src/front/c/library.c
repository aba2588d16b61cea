#include "front/c/library.h"

#include <assert.h>
#include <fnmatch.h>

extern const char library_libc_header[], library_libc[], library_libc_ctype[],
    library_libc_ctype_tables[], library_libc_descriptor[], library_libc_extra[],
    library_libc_number[], library_libc_parse[], library_libc_print[], library_libc_stream[],
    library_libc_system[];

static const char *const groups[] = {
    library_libc,        library_libc_ctype,  library_libc_ctype_tables, library_libc_descriptor,
    library_libc_extra,  library_libc_number, library_libc_parse,        library_libc_print,
    library_libc_stream, library_libc_system};

static const struct {
  const char *pattern;
  Intrinsic intrinsic;
} intrinsics[] = {
    {"malloc", INTRINSIC_MALLOC},
    {"free", INTRINSIC_FREE},
    {"__model_block_size", INTRINSIC_BLOCK_SIZE},
    {"__model_any_*", INTRINSIC_NONDET},
    {"__model_apart", INTRINSIC_APART},
    {"__model_assume", INTRINSIC_ASSUME},
    {"__model_known_size", INTRINSIC_KNOWN_SIZE},
    {"__model_known_digits", INTRINSIC_KNOWN_DIGITS},
    {"__model_leave", INTRINSIC_LEAVE},
    {"__model_in_outermost", INTRINSIC_IN_OUTERMOST},
    {"__model_is_known_string", INTRINSIC_IS_KNOWN_STRING},
    {"__model_is_exact", INTRINSIC_IS_EXACT},
    {"__model_swap_error", INTRINSIC_SWAP_ERROR},
    {"__model_unspecified_real", INTRINSIC_UNSPECIFIED},
    {"__VERIFIER_nondet_*", INTRINSIC_NONDET},
    {"__VERIFIER_assume", INTRINSIC_ASSUME},
    {"abort", INTRINSIC_HALT},
    {"exit", INTRINSIC_HALT},
    {"_exit", INTRINSIC_HALT},
    {"_Exit", INTRINSIC_HALT},
    {"__builtin_trap", INTRINSIC_HALT},
    {"__assert_fail", INTRINSIC_FAIL},
    {"__assert_perror_fail", INTRINSIC_FAIL},
    {"__assert", INTRINSIC_FAIL},
    {"__VERIFIER_error", INTRINSIC_FAIL},
    {"reach_error", INTRINSIC_FAIL},
    {"__builtin_unreachable", INTRINSIC_FAIL},
};

// The functions that only compute a number from numbers.
static bool is_mathematical(const char *name) {
  static const char *const names[] = {
      "acos",  "acosh",    "asin",   "asinh",     "atan",      "atan2", "atanh",     "cbrt",
      "ceil",  "copysign", "cos",    "cosh",      "erf",       "erfc",  "exp",       "exp2",
      "expm1", "fdim",     "floor",  "fma",       "fmax",      "fmin",  "fmod",      "hypot",
      "ilogb", "ldexp",    "llrint", "llround",   "log",       "log10", "log1p",     "log2",
      "logb",  "lrint",    "lround", "nearbyint", "nextafter", "pow",   "remainder", "rint",
      "round", "scalbn",   "sin",    "sinh",      "sqrt",      "tan",   "tanh",      "tgamma",
      "trunc", "difftime", NULL};
  if (g_strv_contains(names, name)) return true;
  if (!g_str_has_suffix(name, "f") && !g_str_has_suffix(name, "l")) return false;
  g_autofree char *stem = g_strndup(name, strlen(name) - 1);
  return g_strv_contains(names, stem);
}

static Intrinsic intrinsic_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++)
    if (!fnmatch(intrinsics[i].pattern, name, 0)) return intrinsics[i].intrinsic;
  return is_mathematical(name) ? INTRINSIC_UNSPECIFIED : INTRINSIC_NONE;
}

// A program may have a `log` or a `round` of its own in a file that was not named.
static bool is_declared_on_numbers(Linker *linker, const Symbol *symbol) {
  Declaration parameter;
  bool has_float = type_is(type_target(symbol->type), SCALAR_FLOAT);
  for (int i = 0; (parameter = link_parameter(symbol, i)); i++) {
    const Type *type = type_import(&linker->types, symbol->unit, syntax_declared(parameter).type);
    if (!type_is_scalar(type) || type_is(type, SCALAR_POINTER)) return false;
    has_float |= type_is(type, SCALAR_FLOAT);
  }
  return has_float && symbol->function->result;
}

bool library_is_intrinsic(const char *name) { return intrinsic_named(name) != INTRINSIC_NONE; }

// Old programs declare these functions with all sorts of types, which therefore do not count.
bool library_make_intrinsic(Linker *linker, const Symbol *symbol) {
  Function *function = symbol->function;
  const Types *types = &linker->types;
  Intrinsic intrinsic = intrinsic_named(function->name);
  const Type *parameter = NULL, *result = NULL;
  switch (intrinsic) {
  case INTRINSIC_NONE: return false;
  case INTRINSIC_MALLOC: parameter = types->size, result = types->address; break;
  case INTRINSIC_FREE: parameter = types->address; break;
  case INTRINSIC_KNOWN_SIZE:
  case INTRINSIC_BLOCK_SIZE: parameter = types->address, result = types->size; break;
  case INTRINSIC_KNOWN_DIGITS: result = types->size; break;
  case INTRINSIC_ASSUME: parameter = types->boolean; break;
  case INTRINSIC_IS_KNOWN_STRING: parameter = types->address, result = types->integer; break;
  case INTRINSIC_IS_EXACT: result = types->integer; break;
  case INTRINSIC_SWAP_ERROR: parameter = result = types->integer; break;
  case INTRINSIC_UNSPECIFIED:
    if (!is_declared_on_numbers(linker, symbol)) return false;
    result = (const Type *)function->result;
    break;
  case INTRINSIC_NONDET:
    if (!function->result) return false;
    result =
        g_str_has_suffix(function->name, "_bool") ? types->boolean : (const Type *)function->result;
    break;
  default: break;
  }
  function->intrinsic = intrinsic;
  function->result = result ? &result->layout : NULL;
  if (parameter)
    vec_push(linker->arena, &function->registers, (Register){"value", &parameter->layout, false});
  function->parameter_count = function->registers.count;
  return true;
}

bool library_breaks_control_flow(const char *name) {
  static const char *const names[] = {"setjmp",         "sigsetjmp",   "longjmp_chk", "getcontext",
                                      "setcontext",     "swapcontext", "fork",        "vfork",
                                      "clone",          "signal",      "sysv_signal", "sigaction",
                                      "pthread_create", "thrd_create", NULL};
  return g_strv_contains(names, name + strspn(name, "_"));
}

// The name that the line starts to define for other files, or NULL.
static char *defined_name(const char *line) {
  if (!g_ascii_isalpha(*line)) return NULL;
  const char *end = line + strcspn(line, "(=\n");
  if (*end == '\n' || g_str_has_prefix(line, "static") || g_str_has_prefix(line, "enum") ||
      (*end == '(' && strchr(end, '\n')[-1] == ';'))
    return NULL;
  end -= *end == '=';
  const char *start = end;
  while (g_ascii_isalnum(start[-1]) || start[-1] == '_') start--;
  return g_strndup(start, end - start);
}

static GHashTable *index_models(void) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
    for (const char *line = groups[i]; *line; line = strchr(line, '\n') + 1) {
      char *name = defined_name(line);
      if (name) g_hash_table_insert(names, name, (void *)&groups[i]);
    }
  return names;
}

static void load_group(Linker *linker, const char *group) {
  static const char include[] = "#include \"libc.h\"";
  const char *flags[] = {"-target", linker->units.items[0]->target, "-nostdinc", "-ffreestanding"};
  g_autofree char *text =
      g_strconcat(library_libc_header, strstr(group, include) + strlen(include), NULL);
  Unit *unit = unit_parse(&linker->clang, "<libc>", text, strlen(text),
                          &(Strings){flags, G_N_ELEMENTS(flags), G_N_ELEMENTS(flags)});
  assert(unit);
  unit->is_library = true;
  link_add_unit(linker, unit);
}

Symbol *library_find(Linker *linker, const char *name) {
  if (!linker->models) linker->models = index_models();
  const char *const *group = g_hash_table_lookup(linker->models, name);
  if (!group) return NULL;
  unsigned bit = 1U << (group - groups);
  if (!(linker->loaded_groups & bit)) load_group(linker, *group);
  linker->loaded_groups |= bit;
  return link_find(linker, name);
}

void library_link_exit_handlers(Linker *linker) {
  const Symbol *atexit = link_find(linker, "atexit");
  if (!atexit || !atexit->function || link_is_defined(atexit)) return;
  if (!linker->program->at_exit) {
    Symbol *handlers = link_find(linker, "__model_run_exit_handlers");
    link_use(linker, handlers);
    linker->program->at_exit = handlers->function;
  }
  Symbol *exit = link_find(linker, "exit");
  if (!exit || !exit->function || exit->function->intrinsic == INTRINSIC_NONE) return;
  const Symbol *model = link_find(linker, "__model_exit_with_handlers");
  exit->function->intrinsic = INTRINSIC_NONE;
  exit->unit = model->unit;
  exit->declaration = model->declaration;
  exit->strength = STRENGTH_MODEL;
  vec_push(linker->arena, &linker->pending, exit);
}

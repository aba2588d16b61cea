#include "front/c/library.h"

#include <assert.h>
#include <fnmatch.h>

extern const char library_libc[];

static const struct {
  const char *pattern;
  Intrinsic intrinsic;
} intrinsics[] = {
    {"malloc", INTRINSIC_MALLOC},
    {"free", INTRINSIC_FREE},
    {"__model_block_size", INTRINSIC_BLOCK_SIZE},
    {"__model_any_int", INTRINSIC_NONDET},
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

static Intrinsic intrinsic_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++)
    if (!fnmatch(intrinsics[i].pattern, name, 0)) return intrinsics[i].intrinsic;
  return INTRINSIC_NONE;
}

bool library_is_intrinsic(const char *name) { return intrinsic_named(name) != INTRINSIC_NONE; }

// Old programs declare these functions with all sorts of types, which therefore do not count.
bool library_make_intrinsic(Linker *linker, Function *function) {
  const Types *types = &linker->types;
  Intrinsic intrinsic = intrinsic_named(function->name);
  const Type *parameter = NULL, *result = NULL;
  switch (intrinsic) {
  case INTRINSIC_NONE: return false;
  case INTRINSIC_MALLOC: parameter = types->size, result = types->address; break;
  case INTRINSIC_FREE: parameter = types->address; break;
  case INTRINSIC_BLOCK_SIZE: parameter = types->address, result = types->size; break;
  case INTRINSIC_ASSUME: parameter = types->boolean; break;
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
  static const char *const names[] = {
      "setjmp",      "sigsetjmp",   "longjmp",        "siglongjmp",  "longjmp_chk", "getcontext",
      "setcontext",  "swapcontext", "fork",           "vfork",       "clone",       "signal",
      "sysv_signal", "sigaction",   "pthread_create", "thrd_create", NULL};
  return g_strv_contains(names, name + strspn(name, "_"));
}

// A line that starts with a letter and holds a bracket is a heading, unless it says `extern`.
static GHashTable *index_models(void) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const char *line = library_libc; *line; line = strchr(line, '\n') + 1) {
    const char *end = line + strcspn(line, "(\n");
    if (!g_ascii_isalpha(*line) || *end != '(' || g_str_has_prefix(line, "extern")) continue;
    const char *start = end;
    while (g_ascii_isalnum(start[-1]) || start[-1] == '_') start--;
    g_hash_table_add(names, g_strndup(start, end - start));
  }
  return names;
}

static void load_models(Linker *linker) {
  const char *flags[] = {"-target", linker->units.items[0]->target, "-nostdinc", "-ffreestanding"};
  Unit *unit = unit_parse(&linker->clang, "<libc>", library_libc, strlen(library_libc),
                          &(Strings){flags, G_N_ELEMENTS(flags), G_N_ELEMENTS(flags)});
  assert(unit);
  linker->library = unit;
  link_add_unit(linker, unit);
}

Symbol *library_find(Linker *linker, const char *name) {
  if (!linker->models) linker->models = index_models();
  if (!g_hash_table_contains(linker->models, name)) return NULL;
  if (!linker->library) load_models(linker);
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

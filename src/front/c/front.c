#include "front/c/annotation.h"
#include "front/c/library.h"
#include "front/c/lower.h"
#include "front/c/marks.h"
#include "ir/allocators.h"

#include <fnmatch.h>

// The user's flags, without those that would have the parser write files.
static Strings parser_flags(Linker *linker, const Strings *given) {
  linker->wraps = false;
  Strings flags = {0};
  for (int i = 0; i < given->count; i++) {
    const char *flag = given->items[i];
    if (!strcmp(flag, "-fwrapv") || !strcmp(flag, "-fno-strict-overflow")) linker->wraps = true;
    if (!strcmp(flag, "-fno-wrapv")) linker->wraps = false;
    if (!fnmatch("-@(o|M[FTQJ])", flag, FNM_EXTMATCH)) i++;
    else if (fnmatch("-@(M*|Wp,-M*|save-temps*)", flag, FNM_EXTMATCH) != 0)
      vec_push(linker->arena, &flags, flag);
  }
  // The checked variants of library functions would hide those that have models.
  vec_push(linker->arena, &flags, "-U_FORTIFY_SOURCE");
  // Proofs follow the functions of <ctype.h> better than the tables behind its macros.
  vec_push(linker->arena, &flags, "-D__NO_CTYPE");
  // Clang would ignore this attribute of gcc's, and read the members in the wrong byte order.
  vec_push(linker->arena, &flags, "-D__scalar_storage_order__=scalar_storage_order");
  vec_push(linker->arena, &flags,
           "-Dscalar_storage_order(order)=unavailable(\"scalar_storage_order is not supported\")");
  return flags;
}

// What gcc's preprocessor leaves of glibc's headers uses extensions that Clang lacks.
static void allow_gcc_output(Arena *arena, const char *text, Strings *flags) {
  static const char *const floats[][2] = {{"_Float32", "float"},
                                          {"_Float64", "double"},
                                          {"_Float32x", "double"},
                                          {"_Float64x", "long double"},
                                          {"_Float128", "__float128"}};
  vec_unshare(arena, flags);
  vec_push(arena, flags, "-Ulinux");
  vec_push(arena, flags, "-Uunix");
  vec_push(arena, flags, "-Ui386");
  vec_push(arena, flags, "-D__malloc__(...)=__malloc__");
  for (size_t i = 0; i < G_N_ELEMENTS(floats); i++)
    if (strstr(text, floats[i][0]) && !strstr(text, arena_format(arena, " %s;", floats[i][0])))
      vec_push(arena, flags, arena_format(arena, "-D%s=%s", floats[i][0], floats[i][1]));
}

static void add_file(Linker *linker, const char *path, Strings flags) {
  g_autofree char *text = NULL;
  g_autoptr(GError) error = NULL;
  size_t length;
  if (!g_file_get_contents(path, &text, &length, &error)) {
    link_error(linker, (Position){.file = path}, "%s", error->message);
    return;
  }
  // On a last line with no end, Clang finds each column by scanning back.
  if (length && text[length - 1] != '\n') {
    text = g_realloc(text, ++length + 1);
    memcpy(text + length - 1, "\n", sizeof "\n");
  }
  if (g_str_has_suffix(path, ".i")) allow_gcc_output(linker->arena, text, &flags);
  Unit *unit = unit_parse(&linker->clang, path, text, length, &flags);
  if (!unit) return;
  unit = annotation_read(linker, unit, &flags);
  if (!linker->units.count) {
    types_init(&linker->types, linker->arena, unit, linker->options->math_integers);
    linker->program->pointer_bits = unit->pointer_bits;
    if (fnmatch("@(x86_64|i?86|aarch64|arm64|riscv32|riscv64)?(-*)", unit->target, FNM_EXTMATCH) !=
        0)
      link_error(linker, (Position){.file = path}, "the target '%s' is not supported",
                 unit->target);
  }
  unit->wraps = linker->wraps;
  unit->marks = marks_find(unit);
  link_add_unit(linker, unit);
}

static void use_exported(Linker *linker) {
  for (int i = 0; i < linker->exported.count; i++) {
    Symbol *symbol = link_find(linker, linker->exported.items[i]->name);
    if (!symbol) continue;
    link_use(linker, symbol);
    if (symbol->function && link_is_defined(symbol)) link_use(linker, link_callee(linker, symbol));
  }
}

// A unit that registers handlers provides the `exit` that runs them for all the others.
static void link_exit(Linker *linker) {
  const Symbol *atexit = link_find(linker, "atexit");
  int used = linker->pending.count;
  if (linker->separate && atexit && atexit->function && !link_is_defined(atexit)) {
    const Symbol *model = link_find(linker, "__model_exit_with_handlers");
    link_use(linker, link_declare(linker, model->unit, "exit", model->declaration));
  }
  if (linker->pending.count == used) library_link_exit_handlers(linker);
}

static void lower_program(Linker *linker) {
  annotation_link(linker);
  vec_each (symbol, &linker->listed)
    if (!(*symbol)->alias) link_use(linker, *symbol);
  use_exported(linker);
  for (int i = 0; i < linker->pending.count && !linker->clang.errors->count; i++) {
    const Symbol *symbol = linker->pending.items[i];
    arena_reset(linker->scratch);
    linker->wraps = symbol->unit->wraps;
    if (symbol->initializer) lower_global(linker, symbol);
    else if (symbol->function && link_has_definition(symbol) && !symbol->function->intrinsic)
      lower_function(linker, symbol);
    if (i == linker->pending.count - 1) link_exit(linker);
  }
}

static Program *load(Arena *arena, const FrontOptions *options, Separate *separate,
                     Diagnostics *errors) {
  Diagnostics found = {0};
  Linker linker = {.options = options,
                   .arena = arena,
                   .program = arena_one(arena, Program),
                   .separate = separate};
  *linker.program = (Program){.arena = arena, .malloc_never_fails = options->malloc_never_fails};
  if (clang_open(&linker.clang, arena, &found)) {
    link_init(&linker);
    for (int i = 0; i < options->files.count; i++) {
      const Strings *flags =
          options->flags_by_file ? &options->flags_by_file[i] : &options->compiler_flags;
      add_file(&linker, options->files.items[i], parser_flags(&linker, flags));
    }
    if (!found.count) lower_program(&linker);
    if (!found.count && separate) link_export(&linker);
    else if (!found.count) allocators_presume(linker.program);
    link_dispose(&linker);
    clang_close(&linker.clang);
  }
  vec_each (error, &found) vec_push(arena, errors, *error);
  return found.count ? NULL : linker.program;
}

Program *front_c_load(Arena *arena, const FrontOptions *options, Diagnostics *errors) {
  return load(arena, options, NULL, errors);
}

bool front_c_load_separate(Arena *arena, const FrontOptions *options, Separate *separate,
                           Diagnostics *errors) {
  return load(arena, options, separate, errors);
}

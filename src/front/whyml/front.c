#include "front/whyml/front.h"

#include "base/file.h"
#include "front/whyml/checker.h"

#include <glib.h>

enum { LARGEST_FILE_MEGABYTES = 16, MOST_MODULES = 2000 };

// Pairs of a path under library/whyml and its text, and then NULL.
extern const char *const library_whyml[];

static const WhyToken *scan_file(Rejection *failure, const char *file) {
  FileText read = file_read(failure->arena, file, LARGEST_FILE_MEGABYTES);
  if (read.error) reject(failure, (Position){.file = file}, "%s", read.error);
  return why_scan(failure, file, read.text, read.length);
}

static WhyFile *add_file(WhyChecker *checker, const char *library, bool is_builtin,
                         const WhyToken *tokens) {
  WhyFile *file = arena_one(checker->arena, WhyFile);
  *file = (WhyFile){library, .is_builtin = is_builtin};
  MlNodes modules = why_parse_file(checker->failure, tokens);
  if (modules.count > MOST_MODULES)
    why_fail(checker, modules.items[MOST_MODULES], "a file may have at most %d modules",
             MOST_MODULES);
  vec_each (syntax, &modules) {
    vec_each (other, &file->modules)
      if ((*other)->name == (*syntax)->name)
        why_fail(checker, *syntax, "there is already a module '%s'", (*other)->name);
    MlSymbol *module = why_symbol(checker, ML_SYMBOL_SCOPE, (*syntax)->name, (*syntax)->position);
    module->module = NULL;
    *(WhyMembers *)module->members = (WhyMembers){.file = file, .syntax = *syntax};
    vec_push(checker->arena, &file->modules, module);
  }
  vec_push(checker->arena, &checker->files, file);
  return file;
}

WhyFile *why_library(WhyChecker *checker, const char *library, Position use) {
  vec_each (file, &checker->files)
    if (g_strcmp0((*file)->library, library) == 0) return *file;
  const char *name = arena_format(checker->arena, "%s.mlw",
                                  g_strdelimit(arena_string(checker->arena, library), ".", '/'));
  vec_each (folder, &checker->folders) {
    const char *path = arena_format(checker->arena, "%s/%s", *folder, name);
    if (checker->prelude && g_file_test(path, G_FILE_TEST_EXISTS))
      return add_file(checker, library, false, scan_file(checker->failure, path));
  }
  for (const char *const *entry = library_whyml; *entry; entry += 2)
    if (strcmp(*entry, name) == 0)
      return add_file(checker, library, true,
                      why_scan(checker->failure, arena_format(checker->arena, "<library>/%s", name),
                               entry[1], strlen(entry[1])));
  reject(checker->failure, use, "there is no library '%s'; name the folder that has %s with -L",
         library, name);
}

static MlSymbol *add_builtin(WhyChecker *checker, MlSymbolKind kind, const char *name,
                             FoSort *sort) {
  MlSymbol *symbol = why_symbol(checker, kind, g_intern_string(name), (Position){0});
  symbol->sort = sort;
  unsigned classes = kind == ML_SYMBOL_TYPE    ? WHY_TYPES
                     : kind == ML_SYMBOL_LOGIC ? WHY_LOGIC
                                               : WHY_VALUES;
  why_bind(checker, (WhyBinding){symbol->name, classes, .symbol = symbol});
  return symbol;
}

// Names that start with a quote are the parser's, and no file can hide them.
static void add_builtins(WhyChecker *checker) {
  FoLogic *logic = checker->logic;
  checker->string = fo_sort(logic, fo_type_new(logic, "string"), (FoSorts){0});
  add_builtin(checker, ML_SYMBOL_TYPE, "int", logic->integer);
  add_builtin(checker, ML_SYMBOL_TYPE, "real", logic->real);
  add_builtin(checker, ML_SYMBOL_TYPE, "string", checker->string);
  add_builtin(checker, ML_SYMBOL_TYPE, "unit", why_unit(checker));
  add_builtin(checker, ML_SYMBOL_TYPE, "'bool", logic->boolean);
  MlSymbol *boolean = add_builtin(checker, ML_SYMBOL_TYPE, "bool", logic->boolean);
  for (int i = 0; i < 2; i++) {
    MlSymbol *constructor =
        add_builtin(checker, ML_SYMBOL_CONSTRUCTOR, i ? "True" : "False", logic->boolean);
    constructor->index = i, constructor->owner = boolean;
    vec_push(checker->arena, &boolean->constructors, constructor);
  }
  MlSymbol *any = add_builtin(checker, ML_SYMBOL_LOGIC, "'any", fo_sort_variable(logic, "'a"));
  why_generalise(checker, any);
  any->logical = fo_symbol_new(logic, "any", any->variables, any->sort);
  checker->equality = add_builtin(checker, ML_SYMBOL_LOGIC, "=", logic->boolean);
  for (int i = 0; i < 2; i++) vec_push(checker->arena, &checker->equality->parameters, any);
  why_generalise(checker, checker->equality);
  checker->builtin_count = checker->log.count;

  MlSymbol *prelude = why_library(checker, "why3", (Position){0})->modules.items[0];
  why_check_module(checker, prelude, (Position){0});
  vec_each (member, &((WhyMembers *)prelude->members)->exports) {
    why_bind(checker, *member);
    if (strcmp(member->name, "string'make") == 0)
      checker->program->string = member->symbol->logical;
    if (strcmp(member->name, "ref") == 0)
      why_bind(checker,
               (WhyBinding){g_intern_string("'ref"), member->classes, .symbol = member->symbol});
  }
  checker->prelude = prelude;
  checker->builtin_count = checker->log.count;
}

static bool load(WhyChecker *checker, const char *path) {
  if (setjmp(checker->failure->exit)) return false;
  const WhyFile *file = add_file(checker, NULL, false, scan_file(checker->failure, path));
  add_builtins(checker);
  vec_each (module, &file->modules) why_check_module(checker, *module, (*module)->position);
  return true;
}

MlProgram *front_whyml_load(Arena *arena, const char *file, Strings folders, Diagnostics *errors) {
  Rejection failure = {.arena = arena};
  MlProgram *program = arena_one(arena, MlProgram);
  program->logic = fo_logic_new(arena);
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  WhyChecker checker = {
      arena,   &failure,      program->logic, program, ml_analysis_new(program->logic, &failure),
      folders, .names = names};
  if (load(&checker, file)) return program;
  vec_push(arena, errors, failure.error);
  return NULL;
}

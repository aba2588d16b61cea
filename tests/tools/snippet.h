// Small C programs, given as strings, for the tests of the interpreter.
#pragma once

#include "front/c/front.h"
#include "ir/interpret.h"
#include "support/testing.h"

#include <glib.h>
#include <glib/gstdio.h>

// The snippet's first line is line 1, and it can use the usual functions without declaring them.
static inline Program *snippet_load(Arena *arena, const char *source, FrontOptions options) {
  static const char prelude[] =
      "typedef __SIZE_TYPE__ size_t; typedef __UINTPTR_TYPE__ uintptr_t; "
      "void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *), "
      "*memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), "
      "*memset(void *, int, size_t), exit(int), abort(void), reach_error(void), "
      "__VERIFIER_assume(int); size_t strlen(const char *); "
      "int atexit(void (*)(void)), __VERIFIER_nondet_int(void); "
      "struct node { struct node *next; int key; }; ";
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("snippet-XXXXXX.c", &path, NULL), NULL);
  assert_true(g_file_set_contents_full(path, arena_format(arena, "%s%s\n", prelude, source), -1,
                                       G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  vec_push(arena, &options.files, arena_string(arena, path));
  Diagnostics errors = {0};
  Program *program = front_c_load(arena, &options, &errors);
  g_unlink(path);
  if (!program) fail_msg("%s\n%s", source, errors.items[0].message);
  return program;
}

static inline const Function *snippet_function(const Program *program, const char *name) {
  for (int i = 0; i < program->functions.count; i++)
    if (!strcmp(program->functions.items[i]->name, name)) return program->functions.items[i];
  fail_msg("no function %s", name);
  return NULL;
}

// Such as "returned 0", or "memory 3: 'p' is freed twice; first freed at line 2".
static inline const char *snippet_run(const Program *program, const Input *input,
                                      Properties properties) {
  static const char *const ends[] = {"ended", NULL, "discarded", "unmodelled", "unfinished"};
  Arena *arena = program->arena;
  Run run = ir_interpret(arena, program, input, properties, &(Budget){2000000});
  if (run.end == RUN_ENDED && run.returned)
    return arena_format(arena, "returned %s", num_text(arena, run.result));
  return arena_format(
      arena, "%s %d: %s; %s", run.end == RUN_VIOLATED ? property_name(run.property) : ends[run.end],
      run.position.line, run.message ? run.message : "", run.detail ? run.detail : "");
}

// `pattern` may hold * for any text.
static inline void snippet_expect(const char *outcome, const char *pattern, const char *context) {
  if (!g_pattern_match_simple(pattern, outcome))
    fail_msg("%s\n  expected: %s\n  got:      %s", context, pattern, outcome);
}

// Runs each program of tests/front in the interpreter, and compiled by the C compiler.
#include "tools/snippet.h"

static void interpret(const char *path, const char *flag) {
  Arena *arena = arena_new();
  FrontOptions options = {.malloc_never_fails = true};
  vec_push(arena, &options.files, path);
  vec_push(arena, &options.compiler_flags, flag);
  vec_push(arena, &options.compiler_flags, "-D_FORTIFY_SOURCE=2");
  Diagnostics errors = {0};
  const Program *program = front_c_load(arena, &options, &errors);
  if (!program) fail_msg("%s: %s", path, errors.items[0].message);
  Input input = {.function = snippet_function(program, "main"), .is_whole_program = true};
  snippet_expect(snippet_run(program, &input, PROPERTIES_ALL), "returned 0", path);
  arena_free(arena);
}

static void run(const char **command) {
  int status;
  assert_true(g_spawn_sync(NULL, (char **)command, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                           &status, NULL));
  assert_int_equal(status, 0);
}

static void test_program(void **state) {
  g_autofree char *path = g_build_filename(TESTS_DIR, "front", *state, NULL);
  g_autofree char *binary = NULL;
  g_close(g_file_open_tmp("front-XXXXXX", &binary, NULL), NULL);
  run((const char *[]){"gcc", "-w", path, "-o", binary, NULL});
  run((const char *[]){binary, NULL});
  g_unlink(binary);
  interpret(path, "-m64");
  interpret(path, "-m32");
  interpret(path, "-O2");
}

#define PROGRAM(name)                                                                              \
  { name, test_program, NULL, NULL, name }

int main(void) {
  const struct CMUnitTest tests[] = {
      PROGRAM("bit_fields.c"),      PROGRAM("control.c"),      PROGRAM("extensions.c"),
      PROGRAM("floats.c"),          PROGRAM("initializers.c"), PROGRAM("integers.c"),
      PROGRAM("library.c"),         PROGRAM("old_style.c"),    PROGRAM("pointers.c"),
      PROGRAM("atomics.c"),         PROGRAM("formats.c"),      PROGRAM("streams.c"),
      PROGRAM("variadic.c"),        PROGRAM("records.c"),      PROGRAM("scopes.c"),
      PROGRAM("variable_arrays.c"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

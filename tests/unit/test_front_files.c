// Files, flags, errors and linking.
#include "tools/snippet.h"

typedef struct {
  Arena *arena;
  char *folder;
  Strings written;
  FrontOptions options;
  Diagnostics errors;
} Fixture;

// libclang leaks when it gives up on a file.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__lsan_default_suppressions(void) { return "leak:libclang\nleak:libLLVM\n"; }

static int set_up(void **state) {
  Fixture *fixture = *state = g_new0(Fixture, 1);
  fixture->arena = arena_new();
  fixture->folder = g_dir_make_tmp("front é XXXXXX", NULL);
  return 0;
}

// Fails if the front end left a file of its own.
static int tear_down(void **state) {
  Fixture *fixture = *state;
  vec_each (path, &fixture->written) g_unlink(*path);
  int status = g_rmdir(fixture->folder);
  g_free(fixture->folder);
  arena_free(fixture->arena);
  g_free(fixture);
  return status;
}

// Headers are written but not named.
static void add(Fixture *fixture, const char *name, const char *text) {
  const char *path = arena_format(fixture->arena, "%s/%s", fixture->folder, name);
  g_unlink(path);
  if (text) assert_true(g_file_set_contents_full(path, text, -1, 0, 0600, NULL));
  vec_push(fixture->arena, &fixture->written, path);
  if (!g_str_has_suffix(name, ".h")) vec_push(fixture->arena, &fixture->options.files, path);
}

static const Program *load(Fixture *fixture) {
  fixture->errors.count = 0;
  const Program *program = front_c_load(fixture->arena, &fixture->options, &fixture->errors);
  fixture->options = (FrontOptions){0};
  assert_true(!program == (fixture->errors.count > 0));
  return program;
}

static void expect_error(Fixture *fixture, const char *pattern) {
  assert_null(load(fixture));
  const Diagnostic *error = fixture->errors.items;
  const char *file = error->position.file ? strrchr(error->position.file, '/') + 1 : "";
  snippet_expect(arena_format(fixture->arena, "%s:%d:%d: %s", file, error->position.line,
                              error->position.column, error->message),
                 pattern, "");
}

static void expect_result(const Program *program, const char *pattern) {
  assert_non_null(program);
  Input input = {.function = snippet_function(program, "main"), .is_whole_program = true};
  snippet_expect(snippet_run(program, &input, PROPERTIES_ALL), pattern, "");
}

static void test_errors_have_places(void **state) {
  Fixture *fixture = *state;
  add(fixture, "absent.c", NULL);
  expect_error(fixture, "absent.c:0:0: *No such file*");
  add(fixture, "a.c", "int f(void) {\n  return 1 +;\n}\n");
  expect_error(fixture, "a.c:2:13: expected expression");
  add(fixture, "a.c", "\n#include \"absent.h\"\n");
  expect_error(fixture, "a.c:2:10: 'absent.h' file not found");
  add(fixture, "a.c", "int x;\n");
  vec_push(fixture->arena, &fixture->options.compiler_flags, "--no-such-flag");
  expect_error(fixture, "*--no-such-flag*");
  add(fixture, "a.c", "int x;\n");
  vec_push(fixture->arena, &fixture->options.compiler_flags, "-std=c3");
  expect_error(fixture, "*-std=c3*");
  add(fixture, "a.c", "int x = 1;\n");
  add(fixture, "b.c", "\nint x = 2;\n");
  expect_error(fixture, "b.c:2:5: 'x' is already defined at *a.c:1");
}

static void test_flags_write_nothing_and_warnings_are_dropped(void **state) {
  Fixture *fixture = *state;
  const char *output = arena_format(fixture->arena, "%s/output", fixture->folder);
  const char *flags[] = {"-MD", "-MF", output, "-c", "-o", output, "-Wall", "-Werror", "-DN=3"};
  fixture->options.compiler_flags = (Strings){flags, G_N_ELEMENTS(flags), G_N_ELEMENTS(flags)};
  add(fixture, "a.c", "main() { int unused; return N; }\n");
  expect_result(load(fixture), "returned 3");
}

static void test_files_link(void **state) {
  Fixture *fixture = *state;
  add(fixture, "a.c",
      "struct cell; int key(struct cell *), shared, table[]; extern struct cell one;\n"
      "static int own = 1; static int helper(void) { return own; }\n"
      "__attribute__((weak)) int hook(void) { return 0; }\n"
      "int main(void) { shared = 100; table[2] = 0; return helper() + key(&one) + hook(); }\n");
  add(fixture, "b.c",
      "struct cell { struct cell *next; int key; } one = {0, 10}; int shared, table[3];\n"
      "static int own = 1000; static int helper(void) { return own; }\n"
      "int key(struct cell *c) { return c->key + shared + helper(); }\n");
  add(fixture, "c.c",
      "struct cell { struct cell *next; int key; };\n"
      "void visit(struct cell *c) {} int hook(void) { return 10000; }\n");
  const Program *program = load(fixture);
  expect_result(program, "returned 11111");
  assert_ptr_equal(snippet_function(program, "key")->registers.items[0].layout,
                   snippet_function(program, "visit")->registers.items[0].layout);
}

static void test_what_is_listed_and_where(void **state) {
  Fixture *fixture = *state;
  add(fixture, "a.h", "static int included(void) { return 0; }\n");
  add(fixture, "a.i",
      "#include \"a.h\"\n"
      "# 1 \"/usr/include/old.h\" 1 3 4\n"
      "static int systemic(void) { return 0; } extern _Float128 wide(void);\n"
      "void *get(void) __attribute__((__malloc__(systemic, 1)));\n"
      "# 90 \"original.c\" 2\n"
      "int main(void) { int linux = 0; return included() + systemic() + linux; }\n");
  const Program *program = load(fixture);
  expect_result(program, "returned 0");
  const Function *entry = snippet_function(program, "main");
  assert_true(entry->is_listed && g_str_has_suffix(entry->position.file, "a.i"));
  assert_int_equal(entry->position.line, 6);
  assert_false(snippet_function(program, "included")->is_listed);
  assert_false(snippet_function(program, "systemic")->is_listed);
}

static void test_files_as_people_save_them(void **state) {
  Fixture *fixture = *state;
  add(fixture, "a.c",
      "\xEF\xBB\xBFint main(void) {\r\n\tint caf\xC3\xA9 = 0; // \xE9\r\n\treturn 1 / \\\r\n"
      "caf\xC3\xA9;\r\n}");
  const Program *program = load(fixture);
  expect_result(program, "arithmetic 3:*");
  assert_int_equal(snippet_function(program, "main")->position.column, 5);
}

static void add_repeated(Fixture *fixture, const char *start, const char *middle, int count,
                         const char *end) {
  g_autoptr(GString) text = g_string_new(start);
  for (int i = 0; i < count; i++) g_string_append(text, middle);
  add(fixture, "a.c", g_string_append(text, end)->str);
}

static void test_nesting(void **state) {
  Fixture *fixture = *state;
  add_repeated(fixture, "int main(void) { int x = 1; return 0", " + x", 1900, "; }");
  expect_result(load(fixture), "returned 1900");
  add_repeated(fixture, "int main(void) { int x = 0; ", "if (x) x++; else ", 1900, "return 2; }");
  expect_result(load(fixture), "returned 2");
  add_repeated(fixture, "int f(int x) { return 0", " + x", 2100, "; }");
  expect_error(fixture, "a.c:1:*nested more than 2000 deep");
  add_repeated(fixture, "int ", "*", 300, "f(void) { return 0; }");
  expect_error(fixture, "a.c:1:*nested more than 256 deep");
  add_repeated(fixture, "int f(int x) { return ", "!", 200000, "x; }");
  expect_error(fixture, "a.c:*nested too deeply");
}

static void test_byte_order_that_clang_ignores(void **state) {
  Fixture *fixture = *state;
  add(fixture, "a.c",
      "struct __attribute__((__scalar_storage_order__(\"big-endian\"))) s { int i; };\n"
      "int f(struct s *p) { return p->i; }");
  expect_error(fixture, "a.c:2:*scalar_storage_order is not supported");
}

// Each jump out of the block ends the life of each of its variables.
static void test_code_that_grows_too_long(void **state) {
  Fixture *fixture = *state;
  add_repeated(fixture,
               "#define JOIN(a, b) a##b\n#define POINTER(n) int *JOIN(p, n);\nvoid f(int x) { {",
               "POINTER(__COUNTER__) if (x) goto end;", 750, "} end:; }");
  expect_error(fixture, "a.c:3:6: 'f' is too long*");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(test_errors_have_places),
      TEST(test_flags_write_nothing_and_warnings_are_dropped),
      TEST(test_files_link),
      TEST(test_what_is_listed_and_where),
      TEST(test_files_as_people_save_them),
      TEST(test_nesting),
      TEST(test_byte_order_that_clang_ignores),
      TEST(test_code_that_grows_too_long),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

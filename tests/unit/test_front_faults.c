// Lowering keeps every fault, adds none, and names what it does not model.
#include "tools/snippet.h"

static void expect_with(FrontOptions options, const char *source, const char *pattern) {
  Arena *arena = arena_new();
  const Program *program = snippet_load(arena, source, options);
  Input input = {.function = snippet_function(program, "main"), .is_whole_program = true};
  snippet_expect(snippet_run(program, &input, PROPERTIES_ALL), pattern, source);
  arena_free(arena);
}

static void expect(const char *source, const char *pattern) {
  expect_with((FrontOptions){0}, source, pattern);
}

static void expect_body(const char *body, const char *pattern) {
  g_autofree char *source = g_strdup_printf("int main(void) { %s }", body);
  expect(source, pattern);
}

static void test_objects_die_on_every_way_out(void **state) {
  (void)state;
  const char *dead = "memory 1: 'p' is read after its object went out of scope*";
  expect_body("int *p; { int x = 1; p = &x; } return *p;", dead);
  expect_body("int *p; for (;;) { int x = 1; p = &x; break; } return *p;", dead);
  expect_body("int *p = 0; for (;;) { int x = 1; if (p) return *p; p = &x; continue; }", dead);
  expect_body("int *p; { int x = 1; p = &x; goto out; } out: return *p;", dead);
  expect_body("int *p; switch (1) { int x; case 1: x = 1; p = &x; } return *p;", dead);
  expect_body("int *p; goto in; { int x; in: x = 1; p = &x; } return *p;", dead);
  expect_body("int *p = 0, n = 1; again: if (p) return *p; int a[n]; p = a; goto again;", dead);
  expect_body("int *p; if (1) p = &(int){1}; return *p;", dead);
  expect_body("int *p = ({ int x = 1; &x; }); return *p;", dead);
  expect("struct s { int a[1]; } f(void) { return (struct s){{1}}; } "
         "int main(void) { int *p = f().a; return *p; }",
         dead);
  expect("int *f(int x) { return &x; } int main(void) { int *p = f(1); return *p; }", dead);
  expect("struct s { int a; }; int *f(struct s x) { return &x.a; } "
         "int main(void) { int *p = f((struct s){1}); return *p; }",
         dead);
  expect_body("int *p; { p = __builtin_alloca(4); *p = 3; } return *p;", "returned 3");
}

static void test_variables_start_undefined(void **state) {
  (void)state;
  const char *undefined = "initialization 1:*";
  expect_body("for (int i = 0; i < 2; i++) { int x; if (i && x) return 1; x = 1; }", undefined);
  expect_body("goto in; int x = 1; in: if (x) return 1;", undefined);
  expect_body("switch (1) { int x = 1; case 1: if (x) return 1; }", undefined);
  expect_body("int x = x; if (x) return 1;", undefined);
  expect_body("int n = 0; again:; int a[1]; if (n++ && *a) return 1; *a = 1; goto again;",
              undefined);
  expect("int f(void) {} int main(void) { if (f()) return 1; }", undefined);
  expect("int f(void) {} int main(void) { f(); }", "returned 0");
}

static void test_pointers_are_forgotten(void **state) {
  (void)state;
  expect_body("{ void *p = malloc(1); } exit(0);", "leaks *");
  expect_body("{ long p = (long)malloc(1); } exit(0);", "leaks *");
  expect_body("void *p = malloc(1); exit(0);", "ended *");
  expect("void f(void *p) { void **q = &p; *q = 0; exit(0); } int main(void) { f(malloc(1)); }",
         "leaks *");
}

static void test_folding_loses_no_fault(void **state) {
  (void)state;
  expect_body("2147483647 + 1;", "arithmetic 1: signed overflow*");
  expect_body("if (1 / 0) return 1;", "arithmetic 1: division by zero*");
  expect_body("return -(-2147483647 - 1);", "arithmetic *");
  expect_body("(void)(1 << 32);", "arithmetic *");
  expect_body("(int)1e10;", "arithmetic *");
  expect_body("int *p = 0; (void)*p;", "memory 1: 'p' is read while it is null*");
  expect_body("int *p = 0; return sizeof *p + (0 && *p) + _Generic(*p, int: 1);", "returned 5");
  expect_body("*\"text\" = 0;", "memory *constant*");
  expect("const int c[1] = {1}; int main(void) { *(int *)c = 0; }", "memory *constant*");
}

static void test_integer_conventions(void **state) {
  (void)state;
  const char *flags[] = {"-fwrapv"};
  const char *source = "int main(void) { int x = 2147483647; return x + 1 < 0; }";
  expect_with((FrontOptions){.compiler_flags = {flags, 1, 1}}, source, "returned 1");
  expect_with((FrontOptions){.math_integers = true}, source, "returned 0");
  expect_with((FrontOptions){.math_integers = true},
              "int main(void) { short s = 32767; unsigned u = 0; return ++s < 0 && --u > 0; }",
              "returned 1");
}

static void test_messages_name_the_pointer(void **state) {
  (void)state;
  expect_body("struct node n = {0}, *p = &n; return p->next->key;", "memory 1: 'p->next' is read*");
  expect_body("int *a[2] = {0}, i = 0; *a[i + 1] = 0;", "memory 1: 'a[i + 1]' is written*");
  expect_body("int a[2]; a[2] = 0;", "memory 1: 'a' is written out of bounds*");
  expect_body("int *p = malloc(4), **q = &p; free(p); free(*q);", "memory 1: '*q' is freed twice*");
  expect_body("struct { void (*f)(void); } s = {0}; s.f();", "memory 1: 's.f' is called*");
}

static void test_library_faults(void **state) {
  (void)state;
  expect_body("char a[2] = \"ab\"; return strlen(a);", "memory 1: *'strlen' is read out of*");
  expect_body("char a[2]; strcpy(a, \"ab\");", "memory 1: *'strcpy' is written out of*");
  expect_body("char *s = strdup(\"a\"); free(s); printf(\"%d %s\", 1, s);", "memory 1: *freed*");
  expect_body("char a[1] = \"a\"; printf(\"%.2s\", a);", "memory 1: *out of bounds*");
  expect_body("return memcmp(\"a\", \"bcd\", 3);", "memory 1: *out of bounds*");
  expect_body("int x; realloc(&x, 8);", "memory 1: *does not come from malloc*");
  expect_body("char *p = malloc(1), *q = realloc(p, 2); *p = 0;", "memory 1: *freed*");
  expect_body("return abs(-2147483647 - 1);", "arithmetic 1:*");
  expect_body("__builtin_unreachable();", "assertions 1:*");
  expect_body("__VERIFIER_assume(0);", "discarded *");
  expect("size_t strlen(const char *s) { return 7; } "
         "int main(void) { char a[2]; strcpy(a, \"a\"); return strlen(a); }",
         "returned 7");
}

static void test_exit_handlers(void **state) {
  (void)state;
  const char *handlers = "int *p; void release(void) { free(p); } void use(void) { *p = 1; } ";
  g_autofree char *right = g_strconcat(
      handlers, "int main(void) { p = malloc(4); atexit(release); atexit(use); }", NULL);
  g_autofree char *wrong = g_strconcat(
      handlers, "int main(void) { p = malloc(4); atexit(use); atexit(release); exit(0); }", NULL);
  expect(right, "returned 0");
  expect(wrong, "memory 1: 'p' is written after it was freed*");
}

static void test_the_rest_is_named(void **state) {
  (void)state;
  expect_body("__asm__(\"nop\");", "unmodelled 1: inline assembly*");
  expect_body("long buffer[32]; _setjmp(buffer);", "unmodelled 1: _setjmp*");
  expect_body("pthread_create(0, 0, 0, 0);", "unmodelled 1: pthread_create*");
  expect_body("_Atomic struct node x; struct node y = x;", "unmodelled 1: *_Atomic(struct node)*");
  expect_body("int x = 0; __sync_fetch_and_nand(&x, 1);", "unmodelled 1: this atomic operation*");
  expect_body("_Complex double z; return __real__ z;", "unmodelled 1: *_Complex double*");
  expect_body("int __attribute__((vector_size(8))) v; v[0] = 1;", "unmodelled 1: *vector_size*");
  expect_body("goto *&&end; end:;", "unmodelled 1: a computed goto*");
  expect_body("int n = -1, a[n];", "unmodelled 1: an array whose length is negative*");
  expect_body("int n; printf(\"%n\", &n);", "unmodelled 1: *this conversion*");
  expect_body("printf(\"%d\");", "unmodelled 1: a variable argument that is missing*");
  expect_body("char a[9]; sprintf(a, \"%g\", 1.0);", "unmodelled 1: the exact text*");
  expect_body("double sqrt(double); return sqrt(4);", "unmodelled 1: the exact result*");
  expect_body("int close(struct node *); struct node n; close(&n);", "unmodelled 1: a call that*");
  expect_body("int remove(struct node *); struct node n; remove(&n);",
              "unmodelled 1: a call that*");
  expect_body("void log(char *); log(0);", "unmodelled 1: 'log' has no body*");
  expect_body("int n; sscanf(\"1\", \"%d\", &n);", "unmodelled 1: the exact effect of sscanf*");
  expect_body("int n; scanf(\"%n\", &n);", "unmodelled 1: scanf with this format*");
  expect_body("extern void *stdout; stdout = 0;", "unmodelled 1: a change of a standard stream*");
  expect_body("int *__errno_location(), *p = &*__errno_location();", "unmodelled 1: *of errno*");
  expect_body("int n = 0, a[2] = {[0 ... 1] = n++};", "unmodelled 1: a side effect*");
  expect_body("volatile struct node a = {0}; struct node b = a;", "unmodelled 1: *volatile*");
  const char *variadic = "int f(int n, ...) { __builtin_va_list l; __builtin_va_start(l, n); "
                         "return __builtin_va_arg(l, int); } int main(void) { return ";
  const char *const calls[][2] = {{"f(1, 2); }", "returned 2"},
                                  {"f(1); }", "unmodelled 1: a variable argument*"},
                                  {"f(1, 2.0f); }", "unmodelled 1: a variable argument*"},
                                  {"(&f)(1, 2); }", "unmodelled 1: va_start*"}};
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
    g_autofree char *source = g_strconcat(variadic, calls[i][0], NULL);
    expect(source, calls[i][1]);
  }
  expect("__asm__(\".section .init_array; .quad 0; .text\"); int main(void) {}",
         "unmodelled 1: a constructor*");
  expect("__attribute__((constructor)) void f(void) {} int main(void) {}",
         "unmodelled 1: a constructor*");
  expect("__attribute__((weak)) void f(void); int main(void) { return !f; }",
         "unmodelled 1: the weak symbol 'f'*");
  expect("int f(); int main(void) { return f(); } int f(x) { return x; }",
         "unmodelled 1: a call that does not match*");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_objects_die_on_every_way_out),
      cmocka_unit_test(test_variables_start_undefined),
      cmocka_unit_test(test_pointers_are_forgotten),
      cmocka_unit_test(test_folding_loses_no_fault),
      cmocka_unit_test(test_integer_conventions),
      cmocka_unit_test(test_messages_name_the_pointer),
      cmocka_unit_test(test_library_faults),
      cmocka_unit_test(test_exit_handlers),
      cmocka_unit_test(test_the_rest_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

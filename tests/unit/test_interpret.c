// Each kind of fault is found in a small program, and is not found in its sound neighbour.
#include "tools/snippet.h"

typedef struct {
  const char *outcome; // see snippet_run
  const char *body;    // of main
  const char *before;  // other definitions, on the first line; may be NULL
} Case;

static void check_on(const Case *test, FrontOptions options, Properties properties,
                     const char *flag) {
  Arena *arena = arena_new();
  if (flag) vec_push(arena, &options.compiler_flags, flag);
  const char *source =
      arena_format(arena, "%s int main(void) { %s }", test->before ? test->before : "", test->body);
  Program *program = snippet_load(arena, source, options);
  Input input = {.function = snippet_function(program, "main"), .is_whole_program = true};
  snippet_expect(snippet_run(program, &input, properties), test->outcome, source);
  arena_free(arena);
}

static void check(const Case *tests, size_t count, FrontOptions options, Properties properties) {
  for (size_t i = 0; i < count; i++) {
    check_on(&tests[i], options, properties, NULL);
    check_on(&tests[i], options, properties, "-m32");
  }
}

#define CHECK(tests) check(tests, G_N_ELEMENTS(tests), (FrontOptions){0}, PROPERTIES_ALL)
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static void bad_accesses(void **state) {
  (void)state;
  const Case tests[] = {
      {"memory 2: 'p' is read while it is null*", "struct node *p = 0;\n return p->key;"},
      {"memory 3: 'p' is read after it was freed; freed at line 2",
       "int *p = malloc(4); *p = 1;\n free(p);\n return *p;"},
      {"memory 1: 'p' is written after it was freed*",
       "int *p = malloc(4); free(p); int *q = malloc(4); *p = 1;"},
      {"memory 1: * is written out of bounds; 4 bytes at offset 12 of 'a', whose size is 12",
       "int a[3]; for (int i = 0; i <= 3; i++) a[i] = 0;"},
      {"memory 1: *read out of bounds; 1 byte at offset -1 *",
       "char *p = malloc(4); return p[-1];"},
      {"memory 1: *out of bounds*", "int *p = malloc(3); *p = 0;"},
      {"memory 1: *out of bounds*", "char *p = malloc(0); *p = 0;"},
      {"returned 7", "int a[2] = {7}, *p = a + 1000000; return p[-1000000];"},
      {"memory 2: 'p' is read after its object went out of scope; the life of 'x' ended at line 1",
       "int *p; { int x = 1; p = &x; }\n return *p;"},
      {"memory 1: *out of scope*", "return *f();",
       "int *f(void) { int x = 1, *p = &x; return p; }"},
      {"memory 1: *written while it points to a constant*", "char *s = \"ab\"; s[0] = s[1];"},
      {"memory 1: *constant; it points to 'c'", "*(int *)&c = 2;", "const int c = 1;"},
      {"memory 1: 'p' is read while it is uninitialised*", "int *p; return *p;"},
      {"memory 1: *uninitialised*", "struct node *p = malloc(sizeof *p); return p->next->key;"},
      {"memory 1: *points to no object*", "return *(int *)0x12340;"},
      {"memory 2: a pointer passed to 'strlen' is read out of bounds*",
       "char s[2] = {1, 2};\n return strlen(s);"},
      {"memory 1: 'p' is read while it is null*", "struct node *p = 0, n = *p;"},
      {"memory 1: the source of a copy is read while it is null*",
       "union { int i; } *p = 0, n = *p;"},
      {"memory 1: *written out of bounds*", "char a[4], b[8] = {0}; int n = 5; memcpy(a, b, n);"},
      {"memory 1: *out of bounds*", "char a[4]; size_t n = -1; memset(a, 0, n);"},
      {"returned 5", "int t[2] = {5, 5}; unsigned u; return t[u & 1];"},
  };
  CHECK(tests);
}

static void bad_frees_and_calls(void **state) {
  (void)state;
  const Case tests[] = {
      {"memory 2: * is freed twice; first freed at line 1",
       "int *p = malloc(4); free(p);\n free(p);"},
      {"memory 1: *does not come from malloc; it points to 'x'", "int x, *p = &x; free(p);"},
      {"memory 1: *start of its block*", "char *p = malloc(4); free(p + 1);"},
      {"memory 1: *freed while it is uninitialised*", "char *p; free(p);"},
      {"memory 1: *", "char *p = malloc(4); free(p); p = realloc(p, 8);"},
      {"returned 0", "free(0); char *p = malloc(4); free(p + 1 - 1); free(malloc(0));"},
      {"memory 1: *called while it is null*", "void (*f)(void) = 0; f();"},
      {"memory 1: *does not point to a function*", "int x; ((void (*)(void))&x)();"},
      {"returned 3", "int (*g)(int, int) = (int (*)(int, int))f; return g(3, 4);",
       "int f(int x) { return x; }"},
      {"unmodelled 1: *too few arguments*", "int (*g)(void) = (int (*)(void))f; return g();",
       "int f(int x) { return x; }"},
      {"unmodelled 1: *does not match*", "int (*g)(double) = (int (*)(double))f; return g(1);",
       "int f(int x) { return x; }"},
  };
  CHECK(tests);
}

static void leaks(void **state) {
  (void)state;
  const Case tests[] = {
      {"leaks 2: *once 'main' has returned", "\n void *p = malloc(4);\n return 0;"},
      {"returned 0", "g = malloc(sizeof *g); g->next = malloc(4);", "struct node *g;"},
      {"returned 0", "g = (char *)malloc(8) + 4;", "char *g;"},
      {"leaks 2:*", "g = malloc(sizeof *g);\n g->next = malloc(4); free(g);", "struct node *g;"},
      {"leaks 1:*", "struct node *p = malloc(sizeof *p); p->next = p; p = 0; exit(0);"},
      {"ended 1:*", "void *p = malloc(4), *a[1] = {malloc(4)}; exit(0);"},
      {"leaks 1:*", "{ void *p = malloc(4); } abort();"},
      {"leaks 1:*", "malloc(4); for (;;) {}"},
      {"leaks 1:*", "for (unsigned i = 0;; i++) if (i == 5) malloc(4);"},
      {"unfinished*", "for (unsigned i = 0;; i++) f(malloc(4), g());",
       "int g(void) { for (unsigned i = 0;; i++) {} } void f(void *p, int x) { free(p); }"},
      {"returned 0", "g = malloc(4); atexit(f);", "void *g; void f(void) { free(g); }"},
      {"leaks 1:*", "g = malloc(4); atexit(f);", "void *g; void f(void) { g = 0; }"},
      {"memory 1: *out of scope*", "int x; g = &x; atexit(f);", "int *g; void f(void) { *g = 1; }"},
      {"returned 0", "g = (uintptr_t)malloc(4) + 100;", "uintptr_t g;"},
      {"returned 0", "g = ~(uintptr_t)malloc(4);", "uintptr_t g;"},
      {"leaks 1:*", "g = (uintptr_t)malloc(4) | 1; g = 0;", "uintptr_t g;"},
  };
  CHECK(tests);
}

static void addresses_and_provenance(void **state) {
  (void)state;
  const Case tests[] = {
      {"returned 1",
       "void *p = malloc(4); uintptr_t a = (uintptr_t)p; free(p); void *q = malloc(4);"
       "int same = a == (uintptr_t)q; if (same) *(int *)a = 1; free(q); return same;"},
      {"returned 0", "void *p = malloc(4); free(p); void *q = malloc(4); int same = p == q;"
                     "free(q); return same;"},
      {"returned 2", "int x = 1, y = 2; uintptr_t both = (uintptr_t)&x ^ (uintptr_t)&y;"
                     "return *(int *)(both ^ (uintptr_t)&x);"},
      {"returned 2", "int x = 1, y = 2; uintptr_t gap = (uintptr_t)&y - (uintptr_t)&x;"
                     "return *(int *)((uintptr_t)&x + gap);"},
      {"memory 1: *after it was freed*",
       "int *p = malloc(8); uintptr_t a = (uintptr_t)p + 4; free(p); return *(int *)a;"},
      {"returned 9", "int x = 9, *p = &x, *q; char *to = (char *)&q, *from = (char *)&p;"
                     "for (int i = 0; i < sizeof p; i++) to[i] = from[i]; return *q + (p != q);"},
      {"memory 1: *after it was freed*",
       "int *p = malloc(4), *q; memcpy(&q, &p, sizeof p); free(p); return *q;"},
      {"returned 0", "_Alignas(64) char c; return (uintptr_t)&c % 64;"},
      {"returned 4", "return **p + f();",
       "int x = 1, *q = &x, **p = &q; int g(void) { return 3; } int (*f)(void) = g;"},
      {"unmodelled 1: *subtracted*", "int x, y, *p = &x; return p - &y;"},
      {"memory 1: *out of scope; the life of 'x'*",
       "int *p; { int x; p = &x; } for (int i = 0; i < 9000; i++) free(malloc(1)); return *p;"},
  };
  CHECK(tests);
}

static void undefined_values(void **state) {
  (void)state;
  const Case tests[] = {
      {"initialization 2:*", "int x;\n if (x + 1 > 3) return 1;"},
      {"initialization 1:*", "int *p = malloc(8), r = 0; p[0] = 1; if (p[1]) r = 1;"},
      {"initialization 1:*", "struct node a, b; a.next = 0; b = a; if (b.key) return 1;"},
      {"returned 1", "struct node a, b; a.key = 1; b = a; if (b.key) return 1;"},
      {"returned 1", "struct { int a : 3, b : 3; } s; s.a = -1; if (s.a == -1) return 1;"},
      {"initialization 1:*", "struct { int a : 3, b : 3; } s; s.a = 1; if (s.b) return 1;"},
      {"returned 1",
       "unsigned x, z = 0; if ((x & z) || x * z || !(x | 1) || (x << 4 & 15)) return 0;"
       "if ((x & 7) < 8) return 1;"},
      {"initialization 1:*", "signed char c; if (c >> 20) return 1;"},
      {"initialization 1: 'strlen'*", "char s[4]; return strlen(s);"},
      {"returned 0", "int *p = calloc(2, 4), r = p[1] ? 1 : 0; free(p); return r;"},
  };
  CHECK(tests);
}

static void arithmetic_and_assertions(void **state) {
  (void)state;
  const Case tests[] = {
      {"arithmetic 2: signed overflow*", "int x = 2147483647;\n return x + 1;"},
      {"arithmetic 1: division by zero*", "int x = 0; return 1 / x;"},
      {"arithmetic 1: *shift*", "int x = 32; return 1u << x;"},
      {"arithmetic 1: *floating-point*", "double x = 3e9; return x;"},
      {"returned 1", "unsigned x = -1; char c = 127; c++; return x + 1 == 0 && c == -128;"},
      {"returned 1", "long double a[2] = {1, 0x1p-63L}; return a[0] + a[1] > 1;"},
      {"assertions 2:*", "\n reach_error();"},
      {"discarded*", "__VERIFIER_assume(__VERIFIER_nondet_int()); reach_error();"},
  };
  CHECK(tests);
  check_on(&(Case){"returned -5", "__int128 a[1] = {-5}; unsigned __int128 b[1] = {a[0]};"
                                  "return b[0] >> 127 ? (int)b[0] : 0;"},
           (FrontOptions){0}, PROPERTIES_ALL, NULL);
}

static void a_fault_that_was_not_asked_for_only_ends_the_run(void **state) {
  (void)state;
  const Case tests[] = {
      {"ended 1:*", "int *p = 0; *p = 1; for (;;) {}"},
      {"ended 1:*", "int x = 0; x = 1 / x; for (;;) {}"},
      {"ended 1:*", "reach_error(); for (;;) {}"},
      {"termination 1:*", "int x; malloc(1); while (!x) {}"},
  };
  check(tests, G_N_ELEMENTS(tests), (FrontOptions){0}, 1U << PROPERTY_TERMINATION);
}

static void repeated_states(void **state) {
  (void)state;
  const Case tests[] = {
      {"termination 2: this loop never ends*", "\n for (unsigned char c = 0; c < 300; c++) {}"},
      {"termination 1:*", "while (1) {\n for (int i = 0; i < 100; i++) f(); }",
       "void f(void) { int a[9]; for (int i = 0; i < 9; i++) a[i] = i; }"},
      {"termination 2:*", "for (int i = 0; i < 9; i++)\n while (i == 5) {}"},
      {"termination 1:*", "for (;;) { int *p = malloc(4); *p = g; g = (g + 1) % 7; free(p); }",
       "int g;"},
      {"termination 1:*", "struct node a = {&a}; for (struct node *p = &a; p; p = p->next) {}"},
      {"termination 1:*", "again: goto again;"},
      {"termination 2: this recursion never ends*", "f(9);",
       "void f(int n) { int a[2] = {n};\n f(a[0] ? n - 1 : 3); }"},
      {"returned 0", "while (g[999] < 5000) g[999]++;", "int g[1000];"},
      {"returned 0", "for (int i = 0; i < 1000; i++) f(3);", "void f(int n) { while (n) n--; }"},
      {"returned 0", "f();", "int g; void f(void) { if (g++ < 5000) f(); }"},
      {"returned 0", "int x = 0; f(&x);", "void f(int *p) { if (++*p < 5000) f(p); }"},
      {"returned 100000", "return f(100000);", "int f(int n) { return n ? f(n - 1) + 1 : 0; }"},
      {"unfinished*", "for (unsigned long long i = 1; i; i++) {}"},
  };
  CHECK(tests);
}

static void large_blocks_and_unknowns(void **state) {
  (void)state;
  const Case tests[] = {
      {"returned 3", "size_t n = (size_t)1 << (sizeof n == 8 ? 40 : 30); char *p = calloc(n, 1);"
                     "p[n - 1] = 3; int r = p[n - 1] + p[n / 2]; free(p); return r;"},
      {"returned 1", "return !malloc(-1);"},
      {"returned 1", "static char a[5000]; for (int i = 0; i < 5000; i++) a[i] = i % 101;"
                     "memmove(a + 3, a, 4990); memmove(a, a + 3, 4990);"
                     "for (int i = 0; i < 4990; i++) if (a[i] != i % 101) return 0;"
                     "int *p = (int *)(a + 1022); *p = 123456789; return *p == 123456789;"},
      {"unmodelled 1: *too much memory*",
       "g = malloc(1 << 30); for (int i = 0;; i += 1024) g[i] = 1;", "char *g;"},
      {"unmodelled 2: 'f' has no body*", "\n f();", "void f(void);"},
      {"unmodelled 1: 'e' is declared but never defined*", "return e;", "extern int e;"},
      {"unmodelled 1: *assembly*", "__asm__(\"hlt\");"},
  };
  CHECK(tests);
}

static void unbounded_integers(void **state) {
  (void)state;
  const Case tests[] = {
      {"returned -1427247692705959881058285969449495136382746624",
       "int a[2] = {-1}; for (int i = 0; i < 150; i++) a[0] *= 2; memcpy(a + 1, a, 4); return "
       "a[1];"},
      {"returned 4294967296", "long long a[1] = {65536}; int b[1] = {a[0] * a[0]}; return b[0];"},
      {"returned 0", "unsigned u = -1; return u + 1;"},
      {"unmodelled*bytes*", "int x = 2147483647; x++; return *(char *)&x;"},
      {"unmodelled*too large*", "for (int x = 2;; x *= x) {}"},
  };
  check(tests, G_N_ELEMENTS(tests), (FrontOptions){.math_integers = true}, PROPERTIES_ALL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_accesses),
      cmocka_unit_test(bad_frees_and_calls),
      cmocka_unit_test(leaks),
      cmocka_unit_test(addresses_and_provenance),
      cmocka_unit_test(undefined_values),
      cmocka_unit_test(arithmetic_and_assertions),
      cmocka_unit_test(a_fault_that_was_not_asked_for_only_ends_the_run),
      cmocka_unit_test(repeated_states),
      cmocka_unit_test(large_blocks_and_unknowns),
      cmocka_unit_test(unbounded_integers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

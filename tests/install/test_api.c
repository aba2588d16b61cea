// libsurefoot, as it lies in the build tree.
#include <surefoot.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})
#define HEAP "(declare-sort Loc 0) (declare-heap (Loc Loc)) (declare-const x Loc) "

static void verdicts_of_each_function(void **state) {
  (void)state;
  SurefootResult *result = surefoot_check_text("caf\xC3\xA9 1.c",
                                               "int get(int *p) { return *p; }\n"
                                               "int fail(void) { int n = ZERO; return 1 / n; }\n"
                                               "int other(void); int ask(void) { return other(); }",
                                               WORDS("-j1", "--", "-DZERO=0"));
  assert_int_equal(result->verdict, SUREFOOT_REFUTED);
  assert_int_equal(result->unit_count, 3);
  assert_int_equal(result->units[0].verdict, SUREFOOT_PROVED);
  assert_non_null(strstr(result->units[0].precondition, "p |-> "));
  assert_string_equal(result->units[0].file, "caf\xC3\xA9 1.c");
  assert_int_equal(result->finding_count, 2);
  assert_string_equal(result->findings[0].property, "arithmetic");
  assert_int_equal(result->findings[0].line, 2);
  assert_int_equal(result->findings[1].verdict, SUREFOOT_UNKNOWN);
  assert_string_equal(result->findings[1].unit, "ask");
  assert_non_null(strstr(result->output, "\"functions\""));
  surefoot_free(result);
}

static void entailments(void **state) {
  (void)state;
  SurefootResult *result = surefoot_solve(
      HEAP "(assert (pto x x)) (check-sat) (assert (not (pto x x))) (check-sat)", WORDS("--model"));
  assert_int_equal(result->verdict, SUREFOOT_REFUTED);
  assert_int_equal(result->unit_count, 2);
  assert_int_equal(result->units[1].verdict, SUREFOOT_PROVED);
  surefoot_free(result);
}

static void expect_error(SurefootResult *result, const char *text) {
  assert_int_equal(result->verdict, SUREFOOT_ERROR);
  assert_int_equal(result->findings[0].verdict, SUREFOOT_ERROR);
  assert_non_null(strstr(result->findings[0].message, text));
  surefoot_free(result);
}

static void errors_are_findings(void **state) {
  (void)state;
  expect_error(surefoot_check(NULL), "expected a file");
  expect_error(surefoot_check(WORDS("--help")), "no report");
  expect_error(surefoot_check_text("a/b.c", "", NULL), "no folder");
  expect_error(surefoot_check_text("g.mlw", "goal g:", NULL), "expected");
  expect_error(surefoot_solve("(assert", NULL), "script.smt2:1");
  expect_error(surefoot_solve(HEAP, NULL), "");
  surefoot_free(NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_of_each_function),
                                     cmocka_unit_test(entailments),
                                     cmocka_unit_test(errors_are_findings)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// The solve command, from text to what it prints.
#include "driver/solve.h"
#include "front/smt/script.h"
#include "support/testing.h"

#include <glib.h>
#include <glib/gstdio.h>

// It is one line, so that what follows is line 2.
static const char prelude[] =
    "(declare-sort L 0) (declare-datatypes ((R 0)) (((c (next L))))) (declare-heap (L R))"
    "(define-fun-rec ls ((a L) (b L)) Bool (or (and (= a b) (_ emp L R))"
    "  (exists ((u L)) (and (distinct a b) (sep (pto a (c u)) (ls u b))))))"
    "(define-fun-rec path ((a L) (b L)) Bool (or (and (= a b) emp)"
    "  (exists ((u L)) (sep (pto a (c u)) (path u b)))))"
    "(define-fun-rec back ((a L) (b L)) Bool (or (and (= a b) emp)"
    "  (exists ((u L)) (sep (pto u (c b)) (back a u)))))"
    "(define-fun-rec sized ((a L) (b L) (n Int)) Bool (or (and (= a b) (= n 0) emp)"
    "  (exists ((u L)) (sep (pto a (c u)) (sized u b (- n 1))))))"
    "(define-funs-rec ((even ((a L) (n Int)) Bool) (odd ((a L) (n Int)) Bool)) ("
    "  (or (and (= a (as nil L)) (= n 0) emp) (exists ((u L)) (sep (pto a (c u)) (odd u (- n 1)))))"
    "  (exists ((u L)) (sep (pto a (c u)) (even u (- n 1))))))"
    "(define-fun-rec never ((a L)) Bool (never a))"
    "(declare-const x L) (declare-const y L) (declare-const z L) (declare-const n Int)\n";

typedef struct {
  Status status;
  char *out, *errors;
} Run;

static Run run_text(const char *text, size_t length, bool prints_evidence) {
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("solve-XXXXXX.smt2", &path, NULL), NULL);
  assert_true(
      g_file_set_contents_full(path, text, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  Run run;
  size_t sizes[2];
  TextOutput out = {open_memstream(&run.out, &sizes[0]), false},
             errors = {open_memstream(&run.errors, &sizes[1]), false};
  run.status = solve_run(&(SolveOptions){path, .prints_proof = prints_evidence,
                                         .prints_model = prints_evidence, .timeout = 600},
                         out, errors);
  fclose(out.stream);
  fclose(errors.stream);
  g_unlink(path);
  return run;
}

// `out` is all of the output, or with evidence a part of it. `error` is a part of the errors.
static void expect(const char *commands, bool prints_evidence, Status status, const char *out,
                   const char *error) {
  g_autofree char *text = g_strconcat(prelude, commands, NULL);
  Run run = run_text(text, strlen(text), prints_evidence);
  if (run.status != status ||
      (prints_evidence ? !strstr(run.out, out) : strcmp(run.out, out) != 0) ||
      !strstr(run.errors, error))
    fail_msg("%.300s\ngave %d:\n%s%s", commands, run.status, run.out, run.errors);
  free(run.out);
  free(run.errors);
}

static void expect_entailment(const char *left, const char *right, bool is_valid) {
  g_autofree char *commands =
      g_strdup_printf("(assert %s) (assert (not %s)) (check-sat)", left, right);
  expect(commands, false, STATUS_PROVED, is_valid ? "unsat\n" : "sat\n", "");
}

static void a_segment_is_known_by_its_definition(void **state) {
  (void)state;
  expect_entailment("(sep (ls x y) (ls y z))", "(ls x z)", false);
  expect_entailment("(sep (path x y) (path y z))", "(path x z)", true);
  expect_entailment("(sep (ls x y) (ls y z) (pto z (c x)))", "(sep (ls x z) (pto z (c x)))", true);
  expect_entailment("(ls x x)", "emp", true);
  expect_entailment("(path x x)", "emp", false);
  expect_entailment("(ls x y)", "(path x y)", true);
  expect_entailment("(path x y)", "(ls x y)", false);
}

static void lemmas_are_found(void **state) {
  (void)state;
  expect_entailment("(sep (back x y) (path y z))", "(back x z)", true);
  expect_entailment("(and (distinct x y) (path x y))",
                    "(exists ((u L)) (sep (path x u) (pto u (c y))))", true);
  expect_entailment("(sized x y 1000)", "(exists ((u L)) (sep (sized x u 300) (sized u y 700)))",
                    true);
  expect_entailment("(sized x y 1000)", "(exists ((u L)) (sep (sized x u 300) (sized u y 701)))",
                    false);
  expect_entailment("(even x n)", "(sized x (as nil L) n)", true);
  expect_entailment("(path x (as nil L))",
                    "(or (exists ((k Int)) (even x k)) (exists ((k Int)) (odd x k)))", true);
}

static void induction_may_start_at_the_far_end(void **state) {
  (void)state;
  expect("(declare-sort M 0) (declare-datatype D ((d (after M) (before M)))) (declare-heap (M D))"
         "(define-fun-rec rev ((h M) (p M) (t M) (a M)) Bool (or (and (= h t) (pto h (d a p)))"
         "  (exists ((u M)) (sep (pto t (d a u)) (rev h p u t)))))"
         "(define-fun-rec dll ((h M) (p M)) Bool (or (pto h (d (as nil M) p))"
         "  (exists ((u M)) (sep (pto h (d u p)) (dll u h)))))"
         "(declare-const h M) (declare-const p M) (declare-const t M)"
         "(assert (rev h p t (as nil M))) (assert (not (dll h p))) (check-sat)",
         false, STATUS_PROVED, "unsat\n", "");
}

static void predicates_are_least_fixed_points(void **state) {
  (void)state;
  expect("(assert (never x)) (check-sat)", false, STATUS_PROVED, "unsat\n", "");
  expect("(assert (pto (as nil L) (c x))) (check-sat)", false, STATUS_PROVED, "unsat\n", "");
  expect("(assert (and (< n 0) (sized x y n))) (check-sat)", false, STATUS_PROVED, "unsat\n", "");
  expect("(assert (sized x y 5000)) (check-sat)", false, STATUS_PROVED, "sat\n", "");
}

static void heaps_are_exact(void **state) {
  (void)state;
  expect_entailment("(sep (pto x (c y)) (pto y (c z)))", "(pto x (c y))", false);
  expect_entailment("(sep (pto x (c y)) (pto y (c z)))", "(sep (pto x (c y)) true)", true);
  expect_entailment("(sep (pto x (c y)) (pto y (c z)))", "(distinct x y)", true);
  expect_entailment("(sep (pto x (c y)) true)", "(sep (pto x (c y)) true)", true);
  expect("(assert (sep (pto x (c y)) true)) (assert (not (pto x (c y)))) (check-sat)", false,
         STATUS_UNKNOWN, "unknown\n", "no exact one");
}

static void scripts_have_scopes(void **state) {
  (void)state;
  expect("(check-sat) (push 1) (declare-const w L) (assert (distinct w w)) (check-sat) (pop 1)"
         "(declare-const w Int) (assert (> w n)) (check-sat) (exit) (check-sat)",
         false, STATUS_PROVED, "sat\nunsat\nsat\n", "");
  expect("(define-fun is-x ((a L)) Bool (= a x)) (assert (let ((x y)) (is-x x)))"
         "(assert (distinct x y)) (check-sat)",
         false, STATUS_PROVED, "unsat\n", "");
  expect("(assert (=> (= x y) (> n 0))) (assert (= (* 2 n) 0)) (check-sat) (assert (= x y)) "
         "(check-sat)",
         false, STATUS_PROVED, "sat\nunsat\n", "");
}

static void evidence_is_printed(void **state) {
  (void)state;
  expect("(assert (and (= n 7) (= y z (as nil L)) (pto x (c y)))) (check-sat)", true, STATUS_PROVED,
         "sat\nx = 1\ny = 0\nz = 0\nn = 7\n1 -> c(next: 0)\n", "");
  const char *append = "(assert (sep (ls x y) (ls y (as nil L)) (ls (as nil L) z)))"
                       "(assert (not (ls x z))) (check-sat)";
  expect(append, true, STATUS_PROVED, "  nil-not-lval ls(nil, z)\n  substitution z := 0\n", "");
  expect(append, true, STATUS_PROVED, "append-list", "");
}

static void what_is_not_supported_is_unknown(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"(assert (wand emp emp))", ":2:9: note: 'wand' is not supported"},
      {"(assert (and (ls x y) (path x y)))", "a plain conjunction of spatial formulas"},
      {"(assert (ls x y)) (assert (path x y))", "a plain conjunction of spatial formulas"},
      {"(assert (sep (not emp) emp))", "negation under a separating conjunction"},
      {"(declare-sort M 0) (declare-heap (M R))", "a second sort of locations"},
      {"(declare-sort M 0) (declare-const m M) (assert (not (exists ((u M)) (distinct u m))))",
       "'exists' over a sort"},
      {"(assert (= (* n n) 4))", "a product of variables"},
      {"(define-fun-rec p ((a L)) Bool (= a a))", "not an exact symbolic heap"},
      {"(define-fun-rec p ((a L)) Bool (pto a (c x)))", "mentions a declared constant"},
      {"(define-fun f () Bool f) (assert f)", "expands this much"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *commands = g_strconcat(cases[i][0], " (check-sat)", NULL);
    expect(commands, false, STATUS_UNKNOWN, "unknown\n", cases[i][1]);
  }
}

static void errors_have_a_place_and_a_cause(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"(assert (ls x w))", ":2:15: error: unknown name 'w'"},
      {"(assert (ls x))", ":2:9: error: 'ls' needs 2 arguments, not 1"},
      {"(assert (ls x n))", ":2:15: error: expected a term of sort L, not Int"},
      {"(assert (pto x y))", ":2:16: error: expected a term of sort R, not L"},
      {"(assert (pto n (c x)))", "declare-heap has no locations of sort Int"},
      {"\r\n (assert (ls x y)", ":3:2: error: this ( is never closed"},
      {"(set-info :a |b)", ":2:14: error: this | is never closed"},
      {"(check-sat))", ":2:12: error: unexpected ')'"},
      {"(assert \xE2\x80\x9Cx)", "unexpected byte 0xE2"},
      {"(declare-const x L)", "'x' is already declared"},
      {"(declare-const w M)", "unknown sort 'M'"},
      {"(pop 1)", "from 0 to 0"},
      {"(chek-sat)", "unknown command 'chek-sat'"},
      {"", "there is no (check-sat)"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    expect(cases[i][0], false, STATUS_ERROR, "", cases[i][1]);
}

static void nesting_is_limited(void **state) {
  (void)state;
  for (int depth = SMT_DEEPEST_NESTING - 1; depth <= SMT_DEEPEST_NESTING; depth++) {
    g_autoptr(GString) text = g_string_new("(assert ");
    for (int i = 0; i < depth; i++) g_string_append(text, "(and ");
    g_string_append(text, "true");
    for (int i = 0; i < depth; i++) g_string_append_c(text, ')');
    g_string_append(text, ") (check-sat)");
    if (depth < SMT_DEEPEST_NESTING) expect(text->str, false, STATUS_PROVED, "sat\n", "");
    else expect(text->str, false, STATUS_ERROR, "", "nested more than 2000 deep");
  }
}

static void editors_leave_their_marks(void **state) {
  (void)state;
  static const char text[] =
      "\xEF\xBB\xBF; caf\xE9\r(check-sat) (declare-const |\xC3\xA9 x| Int)\r\n"
      "(assert\t(< |\xC3\xA9 x| |\xC3\xA9 x|)) (check-sat)";
  Run run = run_text(text, sizeof text - 1, false);
  assert_string_equal(run.out, "sat\nunsat\n");
  free(run.out);
  free(run.errors);
}

static void damaged_scripts_are_read_or_refused(void **state) {
  (void)state;
  static const char *const scraps[] = {"(",     ")",      "()",  " x ",   " 0 ", " L ",
                                       " Int ", " Bool ", " c ", " emp ", "|",   ";"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int refused = 0;
  for (int i = 0; i < 3000; i++) {
    g_autoptr(GString) text = g_string_new(prelude);
    g_string_append(text, "(assert (let ((w x)) (sep (ls w y) (pto y (c z))))) (check-sat)");
    int at = g_rand_int_range(random, 0, (int)text->len - 8);
    g_string_erase(text, at, g_rand_int_range(random, 0, 8));
    g_string_insert(text, at, scraps[g_rand_int_range(random, 0, G_N_ELEMENTS(scraps))]);
    Arena *arena = arena_new();
    Diagnostic error = smt_read(arena, "damaged", text->str, text->len, &(SmtQueries){0});
    if (error.message) assert_true(error.position.line >= 1 && error.position.column >= 1);
    refused += error.message != NULL;
    arena_free(arena);
  }
  assert_true(refused > 2000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_segment_is_known_by_its_definition),
                                     cmocka_unit_test(lemmas_are_found),
                                     cmocka_unit_test(induction_may_start_at_the_far_end),
                                     cmocka_unit_test(predicates_are_least_fixed_points),
                                     cmocka_unit_test(heaps_are_exact),
                                     cmocka_unit_test(scripts_have_scopes),
                                     cmocka_unit_test(evidence_is_printed),
                                     cmocka_unit_test(what_is_not_supported_is_unknown),
                                     cmocka_unit_test(errors_have_a_place_and_a_cause),
                                     cmocka_unit_test(nesting_is_limited),
                                     cmocka_unit_test(editors_leave_their_marks),
                                     cmocka_unit_test(damaged_scripts_are_read_or_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// Whatever the prover decides of random problems has evidence that Coq accepts.
#include "certify/certificate.h"
#include "certify/coq.h"
#include "certify/entailment.h"
#include "driver/solve_certificate.h"
#include "entail/calculus/flatten.h"
#include "support/entailments.h"
#include "support/testing.h"

enum { PROBLEMS = 120, STEPS = 20000, SECONDS = 600 };

// Adds claims about one problem, whose text is their subject.
typedef void Claimer(Arena *arena, json_t *certificate, const SmtQuery *query, const char *text);

static void check_claims(Claimer *claim, size_t fewest) {
  Arena *arena = arena_new();
  json_auto_t *certificate = certificate_new("solve", "random", "", 0);
  const json_t *claims = json_object_get(certificate, "claims");
  Problem problem = {.random = problem_random_new()};
  Strings texts = {0};
  for (int i = 0; i < PROBLEMS; i++) {
    (i < PROBLEMS / 2 ? problem_draw_segments : problem_draw_predicates)(&problem,
                                                                         1 + (i % 4 == 0));
    g_autoptr(GString) text = problem_text(&problem);
    SmtQueries queries = {0};
    assert_null(smt_read(arena, "random", text->str, text->len, &queries).message);
    claim(arena, certificate, queries.items, text->str);
    while ((size_t)texts.count < json_array_size(claims))
      vec_push(arena, &texts, arena_string(arena, text->str));
  }
  CoqOutcome outcome = coq_check(arena, claims, SECONDS);
  if (outcome.kind != COQ_ACCEPTED)
    fail_msg("%s:\n%s", outcome.reason, texts.items[outcome.accepted]);
  assert_in_range(outcome.accepted, fewest, PROBLEMS);
  g_rand_free(problem.random);
  arena_free(arena);
}

static Decision decide(Arena *arena, const SmtCase *only, Leftover leftover) {
  Entailment wanted = only->excluded.items[0];
  wanted.leftover = leftover;
  return decide_entailment(arena, &only->heap, &wanted, 1, &(Budget){STEPS});
}

static void claim_decision(Arena *arena, json_t *certificate, const SmtQuery *query,
                           const char *text) {
  const SmtCase *only = query->cases.items;
  Decision decision = decide(arena, only, only->excluded.items[0].leftover);
  if (decision.kind == DECISION_UNKNOWN) return;
  solve_certify(certificate, (CasePlace){query, 0, 0}, &decision);
  const json_t *failure = json_array_get(json_object_get(certificate, "uncertified"), 0);
  if (failure) fail_msg("%s:\n%s", json_string_value(json_object_get(failure, "reason")), text);
}

static FlatEntailment flatten(Arena *arena, const SmtCase *only) {
  Theory *theory = arena_one(arena, Theory);
  theory->arena = arena;
  Sequent statement;
  assert_null(
      sequent_flatten(theory, &only->heap, only->excluded.items, 1, &statement, &(Terms){0}));
  return entailment_of_statement(theory, &statement);
}

static void claim_frames(Arena *arena, json_t *certificate, const SmtQuery *query,
                         const char *text) {
  FlatEntailment entailment = flatten(arena, query->cases.items);
  if (entailment.conclusions.count == 0) return;
  json_t *evidence = entailment_prove_framed(&entailment, &(Budget){STEPS});
  if (!evidence) {
    if (decide(arena, query->cases.items, LEFTOVER_ANY).kind == DECISION_VALID)
      fail_msg("it has a frame, but no evidence:\n%s", text);
    return;
  }
  assert_true(entailment.is_exact);
  certificate_add(certificate, "valid", text, entailment_tree(&entailment), NULL, evidence);
}

// The premise entails itself with a fact or with its negation, but mostly neither alone.
static void claim_choice(Arena *arena, json_t *certificate, const SmtQuery *query,
                         const char *text) {
  FlatEntailment entailment = flatten(arena, query->cases.items);
  Term fact = term_eq(theory_variable(entailment.theory, SORT_POINTER, 0, false), TERM_ZERO);
  entailment.conclusions.count = 0;
  for (int is_negated = 0; is_negated < 2; is_negated++) {
    Clause clause = {formula_copy(arena, &entailment.premise), entailment.variable_count};
    vec_push(arena, &clause.body.facts, is_negated ? term_not(fact) : fact);
    vec_push(arena, &entailment.conclusions, clause);
  }
  json_t *evidence = entailment_prove(&entailment, &(Budget){(int64_t)4 * STEPS});
  if (evidence)
    certificate_add(certificate, "valid", text, entailment_tree(&entailment), NULL, evidence);
}

static void decisions_are_certified(void **state) {
  (void)state;
  check_claims(claim_decision, PROBLEMS * 9 / 10);
}

static void frames_are_certified(void **state) {
  (void)state;
  check_claims(claim_frames, PROBLEMS / 4);
}

static void choices_are_certified(void **state) {
  (void)state;
  check_claims(claim_choice, PROBLEMS * 3 / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(decisions_are_certified),
                                     cmocka_unit_test(frames_are_certified),
                                     cmocka_unit_test(choices_are_certified)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// The kernel must refuse each kind of evidence once it has been tampered with.
#include "kernel/honesty.h"
#include "kernel/judge.h"
#include "shape/search.h"
#include "support/testing.h"
#include "termination/search.h"
#include "tools/snippet.h"

#include "entail/prove.h"

enum { STEPS = 1000000 };

static const char source[] =
    "void drop(struct node *x) { while (x) { struct node *n = x->next; free(x); x = n; } }\n"
    "struct node *flip(struct node *x) { struct node *r = 0;"
    "  while (x) { struct node *n = x->next; x->next = r; r = x; x = n; } return r; }\n"
    "struct node *last(struct node *x) { return x->next ? last(x->next) : x; }\n"
    "int first(struct node *x) { if (x) return x->key; return 0; }\n"
    "void clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }\n"
    "void spin(unsigned n) { while (n) n |= 1; }\n"
    "void count(unsigned n) { while (n) n--; }\n"
    "int main(void) { int n = __VERIFIER_nondet_int(), *p = 0; if (n == 7) return *p;"
    "  for (unsigned i = n; i % 2;) i += 2; }\n";

typedef struct {
  Arena *arena;
  Program *program;
  Budget budget;
  Advisor advisor;
  Task task;
  Proof proof; // a copy, deep enough to tamper with
} Bench;

static int set_up(void **state) {
  Arena *arena = arena_new();
  Bench *bench = *state = arena_one(arena, Bench);
  bench->arena = arena;
  bench->program = snippet_load(arena, source, (FrontOptions){0});
  bench->advisor = prover_advisor(prover_new(arena, &bench->budget));
  return 0;
}

static int tear_down(void **state) {
  arena_free(((Bench *)*state)->arena);
  return 0;
}

static void copy_heaps(Arena *arena, Heaps *heaps) {
  vec_unshare(arena, heaps);
  vec_each (heap, heaps) *heap = heap_copy(arena, heap);
}

static void set_task(Bench *bench, const char *name) {
  bench->task =
      (Task){machine_new(bench->arena, bench->program), snippet_function(bench->program, name),
             PROPERTIES_ALL, strcmp(name, "main") == 0};
}

static const Checked *check_with(Bench *bench, const Advisor *advisor) {
  bench->budget.steps = STEPS;
  return check_proof(bench->arena, &bench->task, &(Claim){.kind = CLAIM_SAFETY}, &bench->proof,
                     advisor, &bench->budget);
}

static const Checked *check(Bench *bench) { return check_with(bench, &bench->advisor); }

static const Ranking *rank(const Bench *bench, const Checked *checked) {
  return termination_search(bench->arena, checked_system(checked), &(Budget){STEPS});
}

static Verdict verdict(Bench *bench) {
  const Checked *checked = check(bench);
  return judge_proof(bench->arena, checked, checked_obstacle(checked) ? NULL : rank(bench, checked),
                     NULL)
      .verdict;
}

static Proof *find_proof(Bench *bench, const char *name) {
  set_task(bench, name);
  const Checked *found =
      shape_search_next(shape_search_new(bench->arena, &bench->task, &(Guidance){0}), false);
  assert_non_null(found);
  Proof *proof = &bench->proof;
  *proof = *checked_proof(found);
  vec_unshare(bench->arena, &proof->contracts);
  vec_each (contract, &proof->contracts) {
    contract->pre = heap_copy(bench->arena, &contract->pre);
    copy_heaps(bench->arena, &contract->posts);
  }
  vec_unshare(bench->arena, &proof->invariants);
  vec_each (invariant, &proof->invariants)
    invariant->heap = heap_copy(bench->arena, &invariant->heap);
  copy_heaps(bench->arena, &proof->ensures);
  assert_null(checked_obstacle(check(bench)));
  return proof;
}

static void refuses_tampered_invariants(void **state) {
  Bench *bench = *state;
  Proof *proof = find_proof(bench, "drop");
  assert_int_equal(verdict(bench), VERDICT_PROVED);
  proof->invariants.count = 0;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  find_proof(bench, "drop");
  vec_each (invariant, &bench->proof.invariants) invariant->heap.instances.count = 0;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  find_proof(bench, "drop");
  vec_each (invariant, &bench->proof.invariants)
    vec_push(bench->arena, &invariant->heap.facts, TERM_FALSE);
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  find_proof(bench, "clear");
  vec_each (invariant, &bench->proof.invariants) invariant->heap.facts.count = 0;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);
}

static void refuses_tampered_contracts(void **state) {
  Bench *bench = *state;
  find_proof(bench, "last")->contracts.items[0].posts.count = 0;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  find_proof(bench, "last")->contracts.items[0].pre.facts.count = 0;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  find_proof(bench, "flip");
  vec_each (post, &bench->proof.ensures) vec_last(&post->slots)->term = TERM_ZERO;
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);

  // A contract for another function.
  Contract *contract = find_proof(bench, "drop")->contracts.items;
  contract->function = snippet_function(bench->program, "first");
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);
}

typedef struct {
  Advisor honest;
  int tampering, times;
} Forger;

static void shift_values(TermMap *map) {
  for (int i = 0; i < map->capacity; i++)
    if (map->pairs[i].key) map->pairs[i].value = term_plus(map->pairs[i].value, 1);
}

static Advice forge(void *context, Arena *arena, const Entailment *choices, int count) {
  Forger *forger = context;
  Advice advice = forger->honest.advise(forger->honest.context, arena, choices, count);
  Derivation *derivation = &advice.derivation;
  vec_each (step, &derivation->steps) {
    if (step->kind != STEP_FOLD || step->rule == 0) continue;
    forger->times++;
    if (forger->tampering == 0) step->rule = 0;
    if (forger->tampering == 1) step->rule = 7;
    if (forger->tampering == 2) step->kind = STEP_EMPTY;
    if (forger->tampering == 3) shift_values(&step->substitution);
    if (forger->tampering == 4) shift_values(&derivation->substitution);
    if (forger->tampering == 5) advice.choice = count;
  }
  return advice;
}

static void refuses_tampered_derivations(void **state) {
  Bench *bench = *state;
  find_proof(bench, "flip");
  for (int tampering = 0; tampering <= 6; tampering++) {
    Forger forger = {bench->advisor, tampering, 0};
    const Checked *checked = check_with(bench, &(Advisor){.advise = forge, .context = &forger});
    assert_true(forger.times > 0);
    assert_int_equal(checked_obstacle(checked) == NULL, tampering == 6);
  }
}

static void refuses_a_missing_or_borrowed_ranking(void **state) {
  Bench *bench = *state;
  find_proof(bench, "count");
  const Checked *ending = check(bench);
  const Ranking *ranking = rank(bench, ending);
  assert_int_equal(judge_proof(bench->arena, ending, ranking, NULL).verdict, VERDICT_PROVED);
  assert_int_equal(judge_proof(bench->arena, ending, NULL, NULL).verdict, VERDICT_UNKNOWN);
  find_proof(bench, "spin");
  assert_int_equal(judge_proof(bench->arena, check(bench), ranking, NULL).verdict, VERDICT_UNKNOWN);
}

static Input input_choosing(const Bench *bench, int value) {
  Input input = {.function = bench->task.function, .is_whole_program = true};
  vec_each (instruction, &bench->task.function->code) {
    Choices choices = {instruction, {0}};
    vec_push(bench->arena, &choices.values, num(value));
    if (instruction->opcode == IR_CALL) vec_push(bench->arena, &input.choices, choices);
  }
  return input;
}

static void refuses_tampered_counterexamples(void **state) {
  Bench *bench = *state;
  set_task(bench, "main");
  Input input = input_choosing(bench, 7);
  assert_int_equal(judge_input(bench->arena, &bench->task, &input, &(Budget){STEPS}).verdict,
                   VERDICT_REFUTED);
  input.function = snippet_function(bench->program, "first");
  assert_int_equal(judge_input(bench->arena, &bench->task, &input, &(Budget){STEPS}).verdict,
                   VERDICT_UNKNOWN);
  input = input_choosing(bench, 8);
  assert_int_equal(judge_input(bench->arena, &bench->task, &input, &(Budget){STEPS}).verdict,
                   VERDICT_UNKNOWN);
}

static void refuses_a_recurrent_set_for_another_input(void **state) {
  Bench *bench = *state;
  set_task(bench, "main");
  Input odd = input_choosing(bench, 3), even = input_choosing(bench, 4);
  Claim claim = {.kind = CLAIM_DIVERGENCE, .script = &odd};
  const Checked *found = shape_search_divergence(
      shape_search_new(bench->arena, &bench->task, &(Guidance){0}), &claim, true, &(Budget){STEPS});
  assert_non_null(found);
  assert_int_equal(judge_divergence(bench->arena, found, NULL, &(Budget){STEPS}).verdict,
                   VERDICT_REFUTED);
  claim.script = &even;
  bench->budget.steps = STEPS;
  const Checked *forged = check_proof(bench->arena, &bench->task, &claim, checked_proof(found),
                                      &bench->advisor, &bench->budget);
  assert_non_null(checked_obstacle(forged));
  assert_int_equal(judge_divergence(bench->arena, forged, NULL, &(Budget){STEPS}).verdict,
                   VERDICT_UNKNOWN);
}

// The proof still checks under each stronger precondition, so only honesty stands in the way.
static void assert_dishonest(Bench *bench) {
  assert_null(checked_obstacle(check(bench)));
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);
}

static void refuses_preconditions_that_bound_a_list(void **state) {
  Bench *bench = *state;
  Heap *pre = &find_proof(bench, "drop")->contracts.items[0].pre;
  vec_push(bench->arena, &pre->facts, term_le(pre->instances.items[0].size, term_int(3)));
  assert_dishonest(bench);

  // Two cells, spelled out.
  pre = &find_proof(bench, "drop")->contracts.items[0].pre;
  Term size = pre->instances.items[0].size;
  for (int step = 0; step < 3; step++) {
    Heaps cases = {0};
    heap_unfold(bench->arena, pre, (Split){.instance = 0}, &cases);
    *pre = cases.items[step < 2];
  }
  assert_int_equal(pre->chunks.count, 2);
  pre->facts.count = 0;
  vec_push(bench->arena, &pre->facts, term_le(term_int(2), size));
  assert_non_null(honesty_of_precondition(bench->arena, &bench->task, pre));
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);
}

static void refuses_preconditions_that_bound_a_loop_or_rule_out_a_branch(void **state) {
  Bench *bench = *state;
  Heap *pre = &find_proof(bench, "clear")->contracts.items[0].pre;
  assert_int_equal(verdict(bench), VERDICT_PROVED);
  vec_push(bench->arena, &pre->facts, term_le(pre->slots.items[1].term, term_int(5)));
  assert_dishonest(bench);

  pre = &find_proof(bench, "first")->contracts.items[0].pre;
  assert_int_equal(verdict(bench), VERDICT_PROVED);
  vec_push(bench->arena, &pre->facts, term_ne(pre->slots.items[0].term, TERM_ZERO));
  assert_dishonest(bench);
}

static void refuses_an_unsatisfiable_precondition(void **state) {
  Bench *bench = *state;
  Heap *pre = &find_proof(bench, "clear")->contracts.items[0].pre;
  Term n = pre->slots.items[1].term;
  vec_push(bench->arena, &pre->facts, term_lt(pre->chunks.items[0].size, n));
  vec_push(bench->arena, &pre->facts, term_lt(TERM_ZERO, n));
  assert_non_null(honesty_of_precondition(bench->arena, &bench->task, pre));
  assert_int_equal(verdict(bench), VERDICT_UNKNOWN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(refuses_tampered_invariants),
      cmocka_unit_test(refuses_tampered_contracts),
      cmocka_unit_test(refuses_tampered_derivations),
      cmocka_unit_test(refuses_a_missing_or_borrowed_ranking),
      cmocka_unit_test(refuses_tampered_counterexamples),
      cmocka_unit_test(refuses_a_recurrent_set_for_another_input),
      cmocka_unit_test(refuses_preconditions_that_bound_a_list),
      cmocka_unit_test(refuses_preconditions_that_bound_a_loop_or_rule_out_a_branch),
      cmocka_unit_test(refuses_an_unsatisfiable_precondition)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

// Frames, abduction and lemmas for C, and the kernel's refusal of false evidence.
#include "entail/calculus/flatten.h"
#include "entail/prove.h"
#include "entail/search/seek.h"
#include "front/smt/script.h"
#include "heap/predicate.h"
#include "kernel/argument.h"
#include "kernel/decide.h"
#include "kernel/derivation.h"
#include "support/testing.h"

enum { STEPS = 1000000 };

static int set_up(void **state) {
  *state = arena_new();
  return 0;
}

static int tear_down(void **state) {
  arena_free(*state);
  return 0;
}

static Entailment read_entailment(Arena *arena, const char *left, const char *right,
                                  Leftover leftover) {
  const char *text =
      arena_format(arena,
                   "(declare-sort L 0) (declare-heap (L L))"
                   "(define-fun-rec ls ((a L) (b L)) Bool (or (and (= a b) emp)"
                   "  (exists ((u L)) (and (distinct a b) (sep (pto a u) (ls u b))))))"
                   "(define-fun-rec path ((a L) (b L)) Bool (or (and (= a b) emp)"
                   "  (exists ((u L)) (sep (pto a u) (path u b)))))"
                   "(declare-const x L) (declare-const y L) (declare-const z L) (declare-const w L)"
                   "(assert %s) (assert (not %s)) (check-sat)",
                   left, right);
  SmtQueries queries = {0};
  assert_null(smt_read(arena, "test", text, strlen(text), &queries).message);
  const SmtCase *only = queries.items[0].cases.items;
  return (Entailment){&only->heap, only->excluded.items[0].right, 4, leftover};
}

static void frames_are_inferred(void **state) {
  Entailment asked =
      read_entailment(*state, "(sep (path x y) (path y z) (pto w x))", "(path x z)", LEFTOVER_ANY);
  Decision decision = decide_entailment(*state, asked.left, &asked, 1, &(Budget){STEPS});
  assert_int_equal(decision.kind, DECISION_VALID);
  assert_int_equal(decision.frames.count, 1);
  const Heap *frame = decision.frames.items;
  assert_int_equal(frame->instances.count, 0);
  assert_int_equal(frame->chunks.count, 1);
  assert_int_equal(frame->chunks.items[0].address, frame->slots.items[3].term);
  assert_int_equal(frame->chunks.items[0].cells.items[0].value.term, frame->slots.items[0].term);
}

static void a_frame_may_be_the_rest_of_a_segment(void **state) {
  Entailment asked = read_entailment(*state, "(and (distinct x y) (ls x y))",
                                     "(exists ((u L)) (pto x u))", LEFTOVER_ANY);
  Decision decision = decide_entailment(*state, asked.left, &asked, 1, &(Budget){STEPS});
  assert_int_equal(decision.frames.count, 1);
  const Heap *frame = decision.frames.items;
  assert_int_equal(frame->instances.count, 1);
  assert_int_equal(frame->instances.items[0].head.arguments[1], frame->slots.items[1].term);
  assert_true(terms_contain(&frame->facts, term_ne(frame->slots.items[0].term, TERM_ZERO)));
}

static void what_is_missing_is_abduced(void **state) {
  Entailment asked =
      read_entailment(*state, "(sep (pto x y) (path y z))", "(path x w)", LEFTOVER_NONE);
  Heap missing;
  assert_int_equal(decide_abduction(*state, &asked, &(Budget){STEPS}, &missing).kind,
                   DECISION_VALID);
  assert_int_equal(missing.chunks.count + missing.facts.count, 0);
  assert_int_equal(missing.instances.count, 1);
  assert_int_equal(missing.instances.items[0].head.arguments[0], asked.left->slots.items[2].term);
  assert_int_equal(missing.instances.items[0].head.arguments[1], asked.left->slots.items[3].term);
  // Only an unsatisfiable addition would do.
  asked = read_entailment(*state, "(pto x y)", "(sep (pto x y) (pto x z))", LEFTOVER_ANY);
  assert_int_equal(decide_abduction(*state, &asked, &(Budget){STEPS}, &missing).kind,
                   DECISION_UNKNOWN);
}

typedef struct {
  Arena *arena;
  Theory theory;
  Sequent statement;
  Argument argument;
  Model model;
} Evidence;

static void find_evidence(Evidence *evidence, Arena *arena, const char *left, const char *right,
                          Truth truth) {
  *evidence = (Evidence){arena, .theory.arena = arena};
  Entailment asked = read_entailment(arena, left, right, LEFTOVER_NONE);
  assert_null(
      sequent_flatten(&evidence->theory, asked.left, &asked, 1, &evidence->statement, &(Terms){0}));
  assert_int_equal(seek_evidence(&evidence->theory, &evidence->statement, &(Budget){STEPS},
                                 &evidence->argument, &evidence->model),
                   truth);
}

static bool is_accepted(Evidence *evidence) {
  return argument_check(evidence->arena, &evidence->argument, &evidence->statement, &(Sequents){0});
}

// Cuts the proof short at each inference in turn, in each way.
static int cut_each(Evidence *evidence, const Inference **place) {
  const Inference *proof = *place;
  int count = 1;
  for (RuleKind rule = RULE_AXIOM; rule <= RULE_INCONSISTENT; rule++) {
    *place = &(Inference){.rule = rule};
    assert_true(proof->rule == rule || !is_accepted(evidence));
  }
  *place = NULL;
  assert_false(is_accepted(evidence));
  *place = proof;
  vec_each (premise, &proof->premises)
    if (*premise) count += cut_each(evidence, premise);
  return count;
}

static void unfinished_proofs_are_refused(void **state) {
  Evidence evidence;
  find_evidence(&evidence, *state, "(sep (path x y) (path y z))", "(path x z)", TRUTH_TRUE);
  assert_true(is_accepted(&evidence));
  assert_true(cut_each(&evidence, &vec_last(&evidence.argument.lemmas)->proof) > 5);
}

static void a_lemma_needs_its_conditions(void **state) {
  Evidence evidence;
  find_evidence(&evidence, *state, "(sep (ls x y) (ls y z) (pto z w))", "(sep (ls x z) (pto z w))",
                TRUTH_TRUE);
  assert_true(is_accepted(&evidence));
  vec_last(&evidence.argument.lemmas)->statement.absent.count = 0;
  assert_false(is_accepted(&evidence));
}

static void a_cycle_must_shrink_the_heap(void **state) {
  Evidence evidence;
  find_evidence(&evidence, *state, "(path x y)", "(ls x y)", TRUTH_FALSE);
  int first = 0;
  const Inference *axiom = &(Inference){.rule = RULE_AXIOM};
  Inference circle = {RULE_FRAME_BY_LEMMA, .atoms = {&first, 1, 1}, .targets = {&first, 1, 1},
                      .values = sequent_universals(*state, &evidence.statement),
                      .premises = {&axiom, 1, 1}};
  evidence.argument.lemmas.items[0].proof = &circle;
  Sequent start = sequent_start(*state, &evidence.statement);
  assert_true(inference_applies(&evidence.argument, &start, &circle));
  assert_false(is_accepted(&evidence));
}

static void summaries_are_checked(void **state) {
  Evidence evidence;
  find_evidence(&evidence, *state, "(ls x y)", "(ls x y)", TRUTH_TRUE);
  Symbol *segment = *vec_last(&evidence.theory.symbols);
  segment->cases.items[1].allocated |= argument_bit(1);
  assert_false(is_accepted(&evidence));
  segment->cases.count = 1;
  assert_false(is_accepted(&evidence));
}

static void countermodels_are_evaluated(void **state) {
  Evidence evidence;
  find_evidence(&evidence, *state, "(sep (pto x y) (pto y z))", "(ls x z)", TRUTH_FALSE);
  Model *model = &evidence.model;
  assert_true(countermodel_check(&evidence.theory, model, &evidence.statement, &(Budget){STEPS}));
  model->stack.items[2] = 99;
  assert_false(countermodel_check(&evidence.theory, model, &evidence.statement, &(Budget){STEPS}));
  // Now the left is true again, and so is the right.
  model->words.items[3] = 99;
  assert_false(countermodel_check(&evidence.theory, model, &evidence.statement, &(Budget){STEPS}));
}

// A list of C structs with `next` at 0, `prev` at 8 if there are two arguments, and maybe a defined
// key at 16.
static const Predicate *define_list(Arena *arena, int arity, bool has_key) {
  Predicate *list = arena_one(arena, Predicate);
  *list = (Predicate){.name = "list", .arity = arity};
  Term root = term_fresh(SORT_POINTER), next = term_fresh(SORT_POINTER),
       prev = term_fresh(SORT_POINTER);
  Heap empty = {0}, step = {0};
  for (int i = 0; i < arity; i++) {
    vec_push(arena, &empty.slots, (Value){i ? prev : TERM_ZERO, false});
    vec_push(arena, &step.slots, (Value){i ? prev : root, false});
  }
  Chunk node = {root, term_int(24), TERM_ZERO, .storage = STORAGE_HEAP};
  for (int i = 0; i < arity; i++)
    vec_push(arena, &node.cells,
             (Cell){term_int(8 * i), {i ? prev : next, false}, {SCALAR_POINTER, 64}, 0});
  if (has_key)
    vec_push(arena, &node.cells, (Cell){term_int(16), {TERM_NONE, false}, {SCALAR_SIGNED, 32}, 0});
  vec_push(arena, &step.chunks, node);
  vec_push(arena, &step.instances,
           (Instance){{list, .arguments = {next, root}}, .size = term_fresh(SORT_INTEGER)});
  vec_push(arena, &list->rules, empty);
  vec_push(arena, &list->rules, step);
  assert_true(predicate_finish(arena, list));
  return list;
}

static bool covers(Arena *arena, const Predicate *from, const Predicate *to, bool has_hole) {
  Heap heaps[2] = {0};
  for (int i = 0; i < 2; i++) {
    const Predicate *predicate = i ? to : from;
    Instance instance = {
        {predicate, .arguments = {term_fresh(SORT_POINTER), term_fresh(SORT_POINTER)}},
        .size = term_fresh(SORT_INTEGER)};
    if (has_hole)
      instance.hole =
          (Call){predicate, .arguments = {term_fresh(SORT_POINTER), term_fresh(SORT_POINTER)}};
    vec_push(arena, &heaps[i].instances, instance);
    vec_push(arena, &heaps[i].slots, (Value){instance.head.arguments[0], false});
    vec_push(arena, &heaps[i].slots, (Value){instance.hole.arguments[0], false});
    vec_push(arena, &heaps[i].slots, (Value){instance.size, false});
  }
  Budget budget = {STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  return derivation_cover(arena, &advisor, &heaps[0],
                          &(Entailment){NULL, &heaps[1], 3, LEFTOVER_NO_HEAP}, 1, &(Matches){0});
}

static void c_predicates_are_converted(void **state) {
  const Predicate *singly = define_list(*state, 1, false), *doubly = define_list(*state, 2, false);
  const Predicate *keyed = define_list(*state, 1, true);
  assert_true(covers(*state, doubly, singly, false));
  assert_true(covers(*state, doubly, singly, true));
  assert_true(covers(*state, keyed, singly, false));
  assert_true(covers(*state, define_list(*state, 2, true), doubly, true));
  assert_false(covers(*state, singly, doubly, false));
  // A key that may be undefined is no defined key, though either may have any value.
  assert_false(covers(*state, singly, keyed, false));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(frames_are_inferred),
                                     cmocka_unit_test(a_frame_may_be_the_rest_of_a_segment),
                                     cmocka_unit_test(what_is_missing_is_abduced),
                                     cmocka_unit_test(unfinished_proofs_are_refused),
                                     cmocka_unit_test(a_lemma_needs_its_conditions),
                                     cmocka_unit_test(a_cycle_must_shrink_the_heap),
                                     cmocka_unit_test(summaries_are_checked),
                                     cmocka_unit_test(countermodels_are_evaluated),
                                     cmocka_unit_test(c_predicates_are_converted)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

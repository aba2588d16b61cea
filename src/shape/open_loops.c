// Each guess starts as `false`, and gains a case for each state that the checker finds it to miss.
// Once all hold, each gives way to a single case, and to fewer facts, wherever the proof survives.
#include "shape/open_loops.h"

#include "heap/segment.h"
#include "ir/flow.h"
#include "shape/sketching.h"

#include <stdlib.h>

enum { MOST_CASES = 48, MOST_POINTERS_TO_VARY = 4, CASES_TO_GENERALISE = 3 };

typedef struct {
  Sketch *sketch;
  const State *state; // that it was made from
} Sample;

typedef VEC(Sample) Samples;

typedef struct {
  PointerRole *roles;
  Samples samples;
  const Sketch *guess;
} OpenLoop;

typedef struct {
  Arena *arena;
  const Task *task;
  const Advisor *advisor;
  Budget *budget;
  Sketcher sketcher;
  OpenLoop *loops;
  Assertion *guesses;
  bool has_grown, has_failed;
} Search;

static void set_guess(Search *search, int loop, const Sketch *sketch) {
  search->loops[loop].guess = sketch;
  sketch_to_assertion(&search->sketcher, sketch, &search->guesses[loop]);
}

// 1 or -1 if the equation or its negation is known to hold of the registers, and otherwise 0.
static int sample_decides(const Search *search, const Sample *sample, Term equation) {
  const TermNode *node = term_node(equation);
  Term values[2] = {TERM_ZERO, TERM_ZERO};
  for (int i = 0; i < node->count; i++) {
    const Terms *variables = &search->sketcher.variables;
    int index = 0;
    while (index < variables->count && variables->items[index] != node->monomials[i].variable)
      index++;
    if (index == variables->count) return 0;
    values[i] = state_register(sample->state, index)->term;
  }
  return values[0] == values[1] ? 1 : -heap_keeps_apart(&sample->state->heap, values[0], values[1]);
}

static Term equation_of(Term fact) {
  return term_kind(fact) == TERM_EQUATION ? fact : term_not(fact);
}

// An equation that holds of some samples and fails of all the others, or TERM_NONE.
static Term find_test(const Search *search, const Samples *samples) {
  vec_each (source, samples)
    vec_each (fact, &source->sketch->heap.facts) {
      int counts[3] = {0};
      vec_each (sample, samples) counts[1 + sample_decides(search, sample, equation_of(*fact))]++;
      if (counts[0] && !counts[1] && counts[2]) return equation_of(*fact);
    }
  return TERM_NONE;
}

// Where no test tells the cases apart, a test of an existential chooses among them.
static const Sketch *disjoin(const Search *search, const Samples *samples) {
  if (samples->count == 1) return samples->items[0].sketch;
  Sketch *sketch = arena_one(search->arena, Sketch);
  if (samples->count == 0) {
    vec_push(search->arena, &sketch->heap.facts, TERM_FALSE);
    return sketch;
  }
  Term test = find_test(search, samples);
  Samples sides[2] = {{0}};
  vec_each (sample, samples)
    vec_push(search->arena,
             &sides[test ? sample_decides(search, sample, test) > 0 : sample == samples->items],
             *sample);
  sketch->condition = test ? test : term_eq(term_fresh(SORT_POINTER), TERM_ZERO);
  for (int side = 0; side < 2; side++) sketch->sides[side] = disjoin(search, &sides[side]);
  return sketch;
}

static bool covers(const Taker *taker, const Assertion *guess, const State *state) {
  return take_assertion(taker, state, guess, LEFTOVER_NONE, &(States){0}).verdict == VERDICT_PROVED;
}

static void learn(void *context, const Taker *taker, int loop, const State *state) {
  Search *search = context;
  OpenLoop *open = &search->loops[loop];
  if (search->has_failed || covers(taker, &search->guesses[loop], state)) return;
  Sketch *sketch = sketch_state(&search->sketcher, taker, state, open->roles);
  Term emptiness = sketch ? TERM_NONE : heap_open_emptiness(&state->heap);
  if (emptiness) {
    States cases = {0};
    state_split(taker->executor, state, emptiness, &cases);
    vec_each (each, &cases) learn(search, taker, loop, *each);
    return;
  }
  search->has_failed = !sketch || open->samples.count == MOST_CASES;
  if (search->has_failed) return;

  Assertion assertion = search->guesses[loop];
  sketch_to_assertion(&search->sketcher, sketch, &assertion);
  search->has_failed = !covers(taker, &assertion, state);
  State *kept = state_copy(search->arena, state);
  kept->heap.bindings = NULL;
  vec_push(search->arena, &open->samples, (Sample){sketch, kept});
  set_guess(search, loop, disjoin(search, &open->samples));
  search->has_grown = true;
}

static bool check(Search *search, Learner *learner) {
  Arena *scratch = arena_new();
  Guesses guesses = {search->guesses, learner, search};
  Verdict verdict = specified_judge(scratch, search->task, &guesses, EFFORT_QUICK, search->advisor,
                                    search->budget)
                        .judgement.verdict;
  arena_free(scratch);
  return verdict == VERDICT_PROVED;
}

// Takes the sketch as the loop's guess if the function is proved with it.
static bool try_guess(Search *search, const Taker *taker, int loop, const Sketch *sketch) {
  const Sketch *old = search->loops[loop].guess;
  set_guess(search, loop, sketch);
  bool holds = true;
  vec_each (sample, &search->loops[loop].samples)
    holds = holds && covers(taker, &search->guesses[loop], sample->state);
  if (holds && check(search, NULL)) return true;
  set_guess(search, loop, old);
  return false;
}

static void keep_common_facts(const Search *search, const Samples *samples, Sketch *sketch) {
  for (int i = sketch->heap.facts.count - 1; i >= 0; i--) {
    Term fact = sketch->heap.facts.items[i];
    bool is_common = true;
    vec_each (sample, samples)
      is_common &= sample_decides(search, sample, equation_of(fact)) ==
                   (term_kind(fact) == TERM_EQUATION ? 1 : -1);
    if (!is_common) vec_remove(&sketch->heap.facts, i);
  }
}

// Tries every role for the registers that point to a record or a shape.
static Sketch *generalise(Search *search, const Taker *taker, int loop, const Sample *sample) {
  const OpenLoop *open = &search->loops[loop];
  int count = search->sketcher.variables.count, ways = 1;
  PointerRole *roles = arena_copy(search->arena, open->roles, sizeof *roles * (size_t)count);
  Ints varied = {0};
  for (int i = 0; i < count && varied.count < MOST_POINTERS_TO_VARY; i++) {
    const Heap *heap = &sample->state->heap;
    if (roles[i] == ROLE_DEAD || !heap_chunk_at(heap, heap->slots.items[i].term)) continue;
    vec_push(search->arena, &varied, i);
    ways *= 3;
  }
  for (int way = 0; way < ways && !budget_exhausted(search->budget); way++) {
    int digits = way;
    vec_each (index, &varied) {
      roles[*index] = ROLE_KEPT + digits % 3;
      digits /= 3;
    }
    Sketch *sketch = sketch_state(&search->sketcher, taker, sample->state, roles);
    if (!sketch) continue;
    keep_common_facts(search, &open->samples, sketch);
    if (try_guess(search, taker, loop, sketch)) return sketch;
  }
  return NULL;
}

static void drop_facts(Search *search, const Taker *taker, int loop, Sketch *sketch) {
  for (int i = sketch->heap.facts.count - 1; i >= 0; i--) {
    Terms facts = sketch->heap.facts;
    vec_unshare(search->arena, &sketch->heap.facts);
    vec_remove(&sketch->heap.facts, i);
    if (try_guess(search, taker, loop, search->loops[loop].guess)) continue;
    sketch->heap.facts = facts;
    set_guess(search, loop, search->loops[loop].guess);
  }
}

// Later samples, and those with more atoms, tend to be the more general.
static int compare_samples(const void *left, const void *right) {
  const Sketch *a = ((const Sample *)left)->sketch, *b = ((const Sample *)right)->sketch;
  if (a->uses.count != b->uses.count) return b->uses.count - a->uses.count;
  if (a->heap.chunks.count != b->heap.chunks.count)
    return b->heap.chunks.count - a->heap.chunks.count;
  return (a->heap.facts.count < b->heap.facts.count) - (a->heap.facts.count > b->heap.facts.count);
}

static void simplify(Search *search, const Taker *taker, int loop) {
  Samples samples = search->loops[loop].samples;
  if (samples.count == 0) return;
  vec_unshare(search->arena, &samples);
  qsort(samples.items, (size_t)samples.count, sizeof(Sample), compare_samples);
  for (int i = 0; i < samples.count && i < CASES_TO_GENERALISE; i++) {
    Sketch *single = generalise(search, taker, loop, &samples.items[i]);
    if (!single) continue;
    drop_facts(search, taker, loop, single);
    return;
  }
  vec_each (sample, &samples) drop_facts(search, taker, loop, sample->sketch);
}

static bool open_loops(Search *search) {
  const Function *function = search->task->function;
  bool has_any = false;
  for (int loop = 0; loop < function->loops.count; loop++) {
    search->guesses[loop] = function->specification->loops.items[loop].invariant;
    if (search->guesses[loop].formula) continue;
    has_any = true;
    PointerRole *roles = arena_array(search->arena, PointerRole, function->registers.count);
    const bool *live = flow_live_registers(search->task->machine->program, function,
                                           function->loops.items[loop].head);
    for (int i = 0; i < function->registers.count; i++)
      if (live[i] && function->registers.items[i].name) roles[i] = ROLE_KEPT;
    search->loops[loop].roles = roles;
    set_guess(search, loop, disjoin(search, &search->loops[loop].samples));
  }
  return has_any;
}

const Assertion *open_loops_guess(Arena *arena, const Task *task, const Advisor *advisor,
                                  Budget *budget) {
  const Function *function = task->function;
  Search search = {arena,
                   task,
                   advisor,
                   budget,
                   {arena, function, {0}},
                   arena_array(arena, OpenLoop, function->loops.count),
                   .guesses = arena_array(arena, Assertion, function->loops.count)};
  for (int i = 0; i < function->registers.count; i++)
    vec_push(arena, &search.sketcher.variables, term_fresh(SORT_POINTER));
  if (!open_loops(&search)) return NULL;
  bool is_proved;
  do {
    search.has_grown = false;
    is_proved = check(&search, learn);
  } while (search.has_grown && !search.has_failed);
  if (search.has_failed || budget_exhausted(budget)) return NULL;

  // Later loops go first, since what they need decides what the earlier ones must keep.
  for (int loop = function->loops.count - 1; loop >= 0; loop--) {
    if (!search.loops[loop].guess) continue;
    Executor executor = {arena_new(), task->machine, .budget = budget};
    if (is_proved) simplify(&search, &(Taker){&executor, advisor, EFFORT_QUICK}, loop);
    arena_free(executor.arena);
    search.guesses[loop].role = "the inferred loop invariant";
    search.guesses[loop].text = function->specification->vocabulary->write(
        arena, function, &search.sketcher.variables, search.loops[loop].guess);
  }
  return search.guesses;
}

#include "exec/assertion.h"

#include "heap/contents.h"
#include "heap/facts.h"
#include "heap/parity.h"
#include "heap/segment.h"

// Conditionals that are still to be resolved.
typedef struct Pending {
  const Conditional *conditional;
  const struct Pending *next;
} Pending;

// A choice in the making.
typedef struct {
  Heap heap;
  const Pending *pending;
} Draft;

typedef struct {
  Arena *arena;
  Heap *heap;     // of the state
  TermMap values; // of the formula's variables that the state determines
  Terms variables;
  VEC(Draft) drafts;
  Goal goal;
} Expansion;

static void know(Expansion *expansion, Term variable, Term value) {
  term_map_set(expansion->arena, &expansion->values, variable, value);
  vec_push(expansion->arena, &expansion->variables, variable);
  vec_push(expansion->arena, &expansion->goal.known, value);
}

// How many of the term's variables have no value yet, and one of them.
static int count_unknowns(const Expansion *expansion, Term term, Term *unknown) {
  const TermNode *node = term_node(term);
  int count = 0;
  for (int i = 0; i < node->count; i++) {
    if (term_map_get(&expansion->values, node->monomials[i].variable)) continue;
    *unknown = node->monomials[i].variable;
    count++;
  }
  return count;
}

static bool is_witness(const Assertion *assertion, Term variable) {
  vec_each (link, &assertion->links)
    if (link->variable == variable) return link->is_witness;
  return false;
}

// A witness is solved for only when the formula has one choice left, since others may differ.
static bool solve_parities(Expansion *expansion, const Heap *part, const Assertion *unless_in) {
  int count = expansion->variables.count;
  vec_each (fact, &part->facts) {
    Term unknown;
    if (term_kind(*fact) != TERM_PARITY || count_unknowns(expansion, *fact, &unknown) != 1 ||
        !(term_coefficient(*fact, unknown).word & 1) ||
        (unless_in && is_witness(unless_in, unknown)))
      continue;
    Term rest = term_replace(term_operand(*fact), unknown, TERM_ZERO);
    know(expansion, unknown,
         heap_name_parity(expansion->arena, expansion->heap,
                          term_substitute(rest, &expansion->values)));
  }
  return expansion->variables.count > count;
}

// The contents of a record at a known address are known.
static bool read_records(Expansion *expansion, const Heap *choice) {
  int count = expansion->variables.count;
  vec_each (wanted, &choice->chunks) {
    const Chunk *found =
        heap_chunk_at(expansion->heap, term_map_get(&expansion->values, wanted->address));
    for (int i = 0; found && i < wanted->cells.count; i++) {
      const Cell *cell = &wanted->cells.items[i];
      Term unknown, value = chunk_peek(&expansion->heap->facts, found, cell).term;
      if (value && count_unknowns(expansion, cell->value.term, &unknown))
        know(expansion, unknown, value);
    }
  }
  return expansion->variables.count > count;
}

static void add_draft(Expansion *expansion, Draft draft, const WrittenFormula *formula,
                      Term condition, const Assertion *assertion) {
  Arena *arena = expansion->arena;
  if (terms_contain(&draft.heap.facts, term_not(condition))) return;
  draft.heap = heap_copy(arena, &draft.heap);
  vec_push(arena, &draft.heap.facts, condition);
  vec_each (fact, &formula->heap.facts) vec_push(arena, &draft.heap.facts, *fact);
  vec_each (chunk, &formula->heap.chunks)
    vec_push(arena, &draft.heap.chunks, chunk_copy(arena, chunk));
  vec_each (instance, &formula->heap.instances) vec_push(arena, &draft.heap.instances, *instance);
  for (int i = formula->conditionals.count - 1; i >= 0; i--)
    draft.pending = arena_copy(arena, &(Pending){&formula->conditionals.items[i], draft.pending},
                               sizeof(Pending));
  solve_parities(expansion, &formula->heap, assertion);
  vec_push(arena, &expansion->drafts, draft);
}

static void expand_drafts(Expansion *expansion, const Assertion *assertion, bool is_taken,
                          Budget *budget) {
  while (expansion->drafts.count && !expansion->goal.open_case) {
    Draft draft = expansion->drafts.items[--expansion->drafts.count];
    if (!budget_spend(budget, 2 * state_weight(&(State){.heap = draft.heap}))) return;
    if (!draft.pending) {
      vec_push(expansion->arena, &expansion->goal.choices, draft.heap);
      continue;
    }
    const Conditional *conditional = draft.pending->conditional;
    draft.pending = draft.pending->next;
    Term unknown, condition = conditional->condition, at_state = TERM_NONE;
    if (!count_unknowns(expansion, condition, &unknown))
      at_state = term_substitute(condition, &expansion->values);
    bool can_hold = !at_state || !heap_implies(expansion->heap, term_not(at_state));
    bool can_fail = !at_state || !heap_implies(expansion->heap, at_state);
    if (is_taken && at_state && can_hold && can_fail) expansion->goal.open_case = at_state;
    if (can_fail)
      add_draft(expansion, draft, conditional->sides[0], term_not(condition), assertion);
    if (can_hold) add_draft(expansion, draft, conditional->sides[1], condition, assertion);
  }
}

// Equations become shared variables, which is how patterns hold them. False if there is no model.
static bool finish_choice(const Expansion *expansion, const Assertion *assertion, Heap *choice) {
  Arena *arena = expansion->arena;
  vec_each (variable, &expansion->variables)
    vec_push(arena, &choice->slots, (Value){*variable, false});
  vec_each (link, &assertion->links)
    if (link->is_witness) vec_push(arena, &choice->slots, (Value){link->variable, false});
  for (int i = 0; i < choice->facts.count;) {
    Term fact = choice->facts.items[i++];
    if (term_kind(fact) != TERM_EQUATION && term_kind(fact) != TERM_TRUTH) continue;
    vec_remove(&choice->facts, i - 1);
    if (!heap_assume(arena, choice, fact)) return false;
    i = 0;
  }
  return true;
}

static Goal expand(Executor *executor, State *state, const Assertion *assertion, bool is_taken) {
  Expansion expansion = {executor->arena, .heap = &state->heap};
  vec_each (link, &assertion->links)
    if (!link->is_witness)
      know(&expansion, link->variable, state_register(state, link->index)->term);
  add_draft(&expansion, (Draft){.pending = NULL}, assertion->formula, TERM_TRUE, assertion);
  expand_drafts(&expansion, assertion, is_taken, executor->budget);
  Heaps *choices = &expansion.goal.choices;
  bool is_solving = is_taken && choices->count == 1 && heap_has_parity(choices->items);
  while (is_solving)
    is_solving = read_records(&expansion, choices->items) ||
                 solve_parities(&expansion, choices->items, NULL);
  int kept = 0;
  vec_each (choice, choices)
    if (finish_choice(&expansion, assertion, choice)) choices->items[kept++] = *choice;
  choices->count = kept;
  return expansion.goal;
}

Goal assertion_goal(Executor *executor, State *state, const Assertion *assertion) {
  return expand(executor, state, assertion, true);
}

void assertion_bind(State *state, const Assertion *assertion) {
  Heap *heap = &state->heap;
  for (int i = assertion->links.count - 1; i >= 0; i--)
    if (assertion->links.items[i].is_witness)
      *state_register(state, assertion->links.items[i].index) =
          heap->slots.items[--heap->slots.count];
}

void assertion_give(Executor *executor, State *state, const Assertion *assertion, States *cases) {
  Goal goal = expand(executor, state, assertion, false);
  vec_each (choice, &goal.choices) {
    if (!budget_spend(executor->budget, state_weight(state))) return;
    State *next = choice == vec_last(&goal.choices) ? state : state_copy(executor->arena, state);
    if (!heap_conjoin(executor->arena, &next->heap, choice, goal.known.items, goal.known.count))
      continue;
    assertion_bind(next, assertion);
    state_settle(executor, next, next->heap, cases);
  }
}

static bool starts_or_ends_at(const Instance *instance, Term root) {
  return root && (instance_root(instance) == root || instance_last(instance) == root);
}

// An instance that is likely to be empty, or to make another one so.
static bool find_crowded(const Heap *heap, Split *split) {
  for (int i = 0; i < heap->instances.count; i++) {
    const Instance *instance = &heap->instances.items[i];
    *split = (Split){i, segment_avoids(instance, instance_last(instance))};
    if (split->from_hole || segment_avoids(instance, instance_root(instance))) return true;
    for (int j = 0; j < i; j++) {
      split->from_hole = starts_or_ends_at(&heap->instances.items[j], instance_last(instance));
      if (split->from_hole || starts_or_ends_at(&heap->instances.items[j], instance_root(instance)))
        return true;
    }
  }
  return false;
}

// There are always more values than a variable is said to differ from.
static void drop_idle_facts(Arena *arena, Heap *heap) {
  Terms facts = heap->facts;
  heap->facts.count = 0;
  Terms held = heap_variables(arena, heap);
  TermMap kept = {0};
  vec_each (fact, &facts)
    if (term_kind(*fact) == TERM_PARITY) terms_add_variables(arena, &held, *fact);
  vec_each (variable, &held) term_map_set(arena, &kept, *variable, *variable);
  vec_each (fact, &facts) {
    const TermNode *node = term_node(*fact);
    bool matters = node->root && !term_map_get(&kept, *fact);
    for (int i = 0; i < node->count; i++)
      matters = matters && term_map_get(&kept, node->monomials[i].variable);
    if (!matters) continue;
    term_map_set(arena, &kept, *fact, *fact);
    facts.items[heap->facts.count++] = *fact;
  }
}

void state_settle(Executor *executor, const State *state, Heap heap, States *cases) {
  Arena *arena = executor->arena;
  Heaps pending = {0};
  vec_push(arena, &pending, heap);
  while (pending.count) {
    State next = *state;
    next.heap = pending.items[--pending.count];
    if (!budget_spend(executor->budget, 2 * state_weight(&next))) return;
    if (!heap_merge_parities(arena, &next.heap)) continue;
    drop_idle_facts(arena, &next.heap);
    vec_each (instance, &next.heap.instances)
      if (!term_is_variable(instance->size)) instance->size = term_fresh(SORT_INTEGER);
    Split split;
    if (heap_find_empty(&next.heap, &split) || find_crowded(&next.heap, &split)) {
      heap_unfold(arena, &next.heap, split, &pending);
      continue;
    }
    vec_unshare(arena, &next.frames);
    vec_push(arena, cases, arena_copy(arena, &next, sizeof next));
  }
}

void state_split(Executor *executor, const State *state, Term fact, States *cases) {
  for (int side = 0; side < 2; side++) {
    Heap heap = heap_copy(executor->arena, &state->heap);
    if (heap_assume(executor->arena, &heap, side ? fact : term_not(fact)))
      state_settle(executor, state, heap, cases);
  }
}

#include "kernel/parity_model.h"

#include "heap/contents.h"
#include "heap/facts.h"
#include "heap/parity.h"

enum { MOST_DETOURS = 3, DEEPEST_SEARCH = 4000 };

// An atom that is still to be found, or a disequation that must hold in the end.
typedef struct Want {
  const Chunk *chunk;
  const Instance *instance;
  Term disequation;
  const struct Want *next;
} Want;

// Variables newer than `newest` are unknowns, which equations are solved for.
typedef struct {
  Arena *arena;
  const Entailment *entailment;
  Budget *budget;
  Term newest;
  bool *used;
  int used_count, depth;
} Evaluation;

typedef struct {
  Parities unknowns;
  const Want *atoms, *disequations;
} Branch;

static bool is_open(const Evaluation *e, Term form) {
  return form != TERM_ZERO && form_newest(form) > e->newest;
}

static bool equate(const Evaluation *e, Branch *branch, Term a, Term b) {
  Term form = parities_form(&branch->unknowns, term_add(a, b));
  if (form != TERM_ZERO && !is_open(e, form)) return false;
  parities_add(&branch->unknowns, form);
  return true;
}

static Branch fork_branch(const Evaluation *e, Branch branch) {
  TermMap *map = &branch.unknowns.solved;
  budget_spend(e->budget, 1 + map->capacity / 16);
  map->pairs = arena_copy(e->arena, map->pairs, sizeof(TermPair) * (size_t)map->capacity);
  return branch;
}

static void push(const Evaluation *e, const Want **list, Want want) {
  want.next = *list;
  *list = arena_copy(e->arena, &want, sizeof want);
}

static Heap with_unknowns(const Evaluation *e, const Heap *pattern) {
  Terms variables = heap_variables(e->arena, pattern);
  TermMap map = {0};
  vec_each (variable, &variables) term_map_set(e->arena, &map, *variable, term_fresh(SORT_POINTER));
  Heap copy = heap_copy(e->arena, pattern);
  heap_substitute(&copy, &map);
  return copy;
}

static bool want_heap(const Evaluation *e, Branch *branch, const Heap *heap) {
  vec_each (chunk, &heap->chunks) push(e, &branch->atoms, (Want){.chunk = chunk});
  vec_each (instance, &heap->instances) push(e, &branch->atoms, (Want){.instance = instance});
  vec_each (fact, &heap->facts)
    if (term_kind(*fact) == TERM_DISEQUATION)
      push(e, &branch->disequations, (Want){.disequation = term_operand(*fact)});
    else if (*fact == TERM_FALSE || !equate(e, branch, term_operand(*fact), TERM_ZERO))
      return false;
  return true;
}

static bool evaluate(Evaluation *e, Branch branch);

static bool find_chunk(Evaluation *e, const Branch *branch, const Chunk *wanted) {
  const Heap *model = e->entailment->left;
  Term address = parities_form(&branch->unknowns, wanted->address);
  for (int i = 0; i < model->chunks.count; i++) {
    const Chunk *chunk = &model->chunks.items[i];
    if (e->used[i] || (!is_open(e, address) && address != chunk->address)) continue;
    Branch next = fork_branch(e, *branch);
    bool fits = chunk->size == wanted->size && equate(e, &next, address, chunk->address);
    vec_each (cell, &wanted->cells) {
      Term value = chunk_peek(&model->facts, chunk, cell).term;
      fits = fits && (!value || equate(e, &next, cell->value.term, value));
    }
    e->used[i] = true;
    e->used_count++;
    if (fits && evaluate(e, next)) return true;
    e->used[i] = false;
    e->used_count--;
  }
  return false;
}

static bool find_instance(Evaluation *e, const Branch *branch, const Instance *wanted) {
  const Predicate *predicate = wanted->head.predicate;
  if (wanted->hole.predicate == predicate) {
    Branch next = fork_branch(e, *branch);
    bool fits = true;
    for (int i = 0; i < predicate->arity; i++)
      fits = fits && equate(e, &next, wanted->head.arguments[i], wanted->hole.arguments[i]);
    if (fits && evaluate(e, next)) return true;
  }
  vec_each (rule, &predicate->rules)
    for (int open = 0; open < (wanted->hole.predicate ? rule->instances.count : 1); open++) {
      Heap body = with_unknowns(e, rule);
      if (wanted->hole.predicate) body.instances.items[open].hole = wanted->hole;
      Branch next = fork_branch(e, *branch);
      bool fits = true;
      for (int i = 0; i < predicate->arity; i++)
        fits = fits && equate(e, &next, wanted->head.arguments[i], body.slots.items[i].term);
      if (fits && want_heap(e, &next, &body) && evaluate(e, next)) return true;
    }
  return false;
}

// Atoms at known places go first, and of either sort chunks, so that unfolding comes to an end.
static const Want *remove_best(const Evaluation *e, Branch *branch) {
  const Want *best = NULL, *rest = NULL;
  int best_rank = 4;
  for (const Want *want = branch->atoms; want && best_rank > 0; want = want->next) {
    Term root = want->chunk ? want->chunk->address : want->instance->head.arguments[0];
    int rank = 2 * is_open(e, parities_form(&branch->unknowns, root)) + !want->chunk;
    if (rank >= best_rank) continue;
    best = want;
    best_rank = rank;
  }
  if (best) rest = best->next;
  for (const Want *want = branch->atoms; want != best; want = want->next) push(e, &rest, *want);
  branch->atoms = rest;
  return best;
}

// Unknowns that are left take new values, so a disequation holds unless its sides are one term.
static bool evaluate(Evaluation *e, Branch branch) {
  if (!budget_spend(e->budget, e->depth < DEEPEST_SEARCH ? 1 : INT32_MAX)) return true;
  const Want *best = remove_best(e, &branch);
  if (best) {
    e->depth++;
    bool holds = best->chunk ? find_chunk(e, &branch, best->chunk)
                             : find_instance(e, &branch, best->instance);
    e->depth--;
    return holds;
  }
  for (const Want *want = branch.disequations; want; want = want->next)
    if (parities_form(&branch.unknowns, want->disequation) == TERM_ZERO) return false;
  return e->entailment->leftover == LEFTOVER_ANY ||
         e->used_count == e->entailment->left->chunks.count;
}

bool parity_model_satisfies(Arena *arena, const Entailment *entailment, Budget *budget) {
  const Heap *model = entailment->left;
  Evaluation e = {arena, entailment, budget, term_fresh(SORT_POINTER),
                  .used = arena_array(arena, bool, model->chunks.count)};
  Heap right = with_unknowns(&e, entailment->right);
  Branch branch = {.unknowns.arena = arena};
  const Value *actuals = model->slots.items + model->slots.count - entailment->slot_count;
  for (int i = 0; i < entailment->slot_count; i++)
    if (!equate(&e, &branch, right.slots.items[i].term, actuals[i].term)) return false;
  return want_heap(&e, &branch, &right) && evaluate(&e, branch);
}

typedef struct {
  Arena *arena;
  const Heap *left;
  const Entailment *choices;
  int count;
  Budget *budget;
  Heap *model;
} Refuter;

static void set_to_form(void *parities, Term *term) {
  if (term_root(*term)) *term = parities_form(parities, *term);
}

// Tries the model of a heap without instances in which as few values as possible are equal.
static bool try_model(const Refuter *r, const Heap *heap) {
  Parities parities = parities_solve(r->arena, &heap->facts);
  *r->model = heap_copy(r->arena, &(Heap){.slots = heap->slots, .chunks = heap->chunks});
  heap_visit(r->model, set_to_form, &parities);
  for (int i = 0; i < r->count; i++) {
    Entailment choice = r->choices[i];
    choice.left = r->model;
    if (parity_model_satisfies(r->arena, &choice, r->budget)) return false;
  }
  Entailment own = {r->model, r->left, r->left->slots.count, LEFTOVER_NONE};
  return parity_model_satisfies(r->arena, &own, r->budget) && !budget_exhausted(r->budget);
}

static bool try_aliases(const Refuter *r, const Heap *heap) {
  Terms variables = heap_variables(r->arena, heap);
  vec_push(r->arena, &variables, TERM_ZERO);
  Terms compared = {0};
  int known = r->count ? r->choices[0].slot_count : 0;
  for (int i = heap->slots.count - known; i < heap->slots.count; i++)
    terms_add(r->arena, &compared, heap->slots.items[i].term);
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells) terms_add(r->arena, &compared, cell->value.term);
  vec_each (value, &compared)
    vec_each (variable, &variables) {
      if (!budget_spend(r->budget, 4 + heap->chunks.count)) return false;
      if (*value == *variable || (!term_root(*variable) && *variable != TERM_ZERO)) continue;
      Heap merged = heap_copy(r->arena, heap);
      if (heap_assume(r->arena, &merged, term_eq(*value, *variable)) &&
          heap_merge_parities(r->arena, &merged) && try_model(r, &merged))
        return true;
    }
  return false;
}

// The first case of an unfolding is the smallest. Any other is a detour, and so is an alias.
static bool search(const Refuter *r, const Heap *heap, int detours, int depth) {
  if (!budget_spend(r->budget, 8 + heap->chunks.count + heap->instances.count) ||
      depth > DEEPEST_SEARCH)
    return false;
  if (heap->instances.count == 0)
    return detours == 0 ? try_model(r, heap) : detours == 1 && try_aliases(r, heap);
  Heaps cases = {0};
  heap_unfold(r->arena, heap, (Split){heap->instances.count - 1, false}, &cases);
  int cost = 0;
  vec_each (each, &cases) {
    if (!heap_merge_parities(r->arena, each)) continue;
    if (detours >= cost && search(r, each, detours - cost, depth + 1)) return true;
    cost = 1;
  }
  return false;
}

bool parity_model_refute(Arena *arena, const Heap *left, const Entailment *choices, int count,
                         Budget *budget, Heap *model) {
  Refuter refuter = {arena, left, choices, count, budget, model};
  for (int detours = 0; detours <= MOST_DETOURS + left->instances.count; detours++)
    if (search(&refuter, left, detours, 0)) return true;
  return false;
}

#include "entail/matcher.h"
#include "heap/contents.h"
#include "heap/elements.h"
#include "heap/facts.h"

enum { STEPS_PER_ATTEMPT = 3000 };

struct Prover {
  Unifier unifier;
  Budget *budget;
};

Prover *prover_new(Arena *arena, Budget *budget) {
  Prover *prover = arena_one(arena, Prover);
  *prover = (Prover){{.arena = arena}, budget};
  return prover;
}

static bool unify_calls(Search *search, const Call *a, const Call *b) {
  if (a->predicate != b->predicate) return false;
  for (int i = 0; i < a->predicate->arity; i++)
    if (!unify(search, a->arguments[i], b->arguments[i])) return false;
  return true;
}

static void hint_split(Search *search, Term root) {
  Attempt *attempt = search->attempt;
  if (!attempt->has_hint) attempt->has_hint = heap_find_split(search->left, root, &attempt->hint);
}

typedef struct {
  Search *search;
  TermMap *map;
} Opener;

static Term open_variable(void *context, Term variable) {
  Opener *opener = context;
  if (term_is_rigid(variable)) return TERM_NONE;
  Term value = term_map_get(opener->map, variable);
  if (!value) {
    value = unifier_unknown(opener->search->unifier, term_node(variable)->sort);
    term_map_set(opener->search->arena, opener->map, variable, value);
  }
  return value;
}

static bool lacks_chunk(Search *search, const Heap *pattern, const TermMap *map) {
  vec_each (chunk, &pattern->chunks) {
    Term value = term_map_get(map, term_root(chunk->address));
    Term root = value ? term_root(resolve(search, value)) : TERM_NONE;
    if (!value || (root && (term_is_open(root) || heap_chunk_at(search->left, root)))) continue;
    if (pattern == search->entailment->right) hint_split(search, root);
    return true;
  }
  return false;
}

// Matches the pattern's slots, and copies the rest of it with unknowns for its other variables.
static bool open_pattern(Search *search, const Heap *pattern, const Value *actuals, int count,
                         TermMap *map, Heap *opened) {
  Opener opener = {search, map};
  for (int i = 0; i < count; i++) {
    Value slot = pattern->slots.items[i], actual = actuals[i];
    if (!slot.term) continue;
    if (!actual.term || (actual.undefined && !slot.undefined)) return false;
    if (term_is_variable(slot.term) && !term_is_rigid(slot.term) && !term_map_get(map, slot.term) &&
        (term_root(slot.term) || !term_root(actual.term)))
      term_map_set(search->arena, map, slot.term, actual.term);
    else if (!unify(search, term_rewrite(slot.term, open_variable, &opener), actual.term))
      return false;
  }
  if (lacks_chunk(search, pattern, map)) return false;
  Heap rest = *pattern;
  // Most attempts fail before they come to the facts of the right-hand heap.
  if (pattern == search->entailment->right) rest.facts.count = 0;
  rest.slots.items += count;
  rest.slots.count -= count;
  *opened = heap_copy(search->arena, &rest);
  heap_rewrite(opened, open_variable, &opener);
  return true;
}

static const Goal *push_heap(Search *search, const Heap *heap, bool is_outermost,
                             const Goal *goals) {
  vec_each (fact, &heap->facts) goals = push_goal(search, (Goal){GOAL_FACT, .fact = *fact}, goals);
  for (int i = heap->instances.count - 1; i >= 0; i--)
    goals = push_goal(search, (Goal){GOAL_INSTANCE, .instance = &heap->instances.items[i]}, goals);
  for (int i = heap->chunks.count - 1; i >= 0; i--)
    goals =
        push_goal(search, (Goal){GOAL_CHUNK, is_outermost, .chunk = &heap->chunks.items[i]}, goals);
  return goals;
}

static bool solve_cell(Search *search, const Goal *goal, const Goal *rest) {
  Cell cell = *goal->cell;
  cell.offset = resolve(search, cell.offset);
  UnifierMark mark = unifier_mark(search->unifier);
  bool is_placed = !term_is_open(cell.offset);
  for (int i = 0; i < (is_placed ? 1 : goal->matched->cells.count); i++) {
    if (!is_placed) cell.offset = goal->matched->cells.items[i].offset;
    Value found = chunk_peek(&search->left->facts, goal->matched, &cell);
    if ((is_placed || unify(search, goal->cell->offset, cell.offset)) &&
        (!cell.value.term || (found.term && unify(search, cell.value.term, found.term))) &&
        match_goals(search, rest))
      return true;
    unifier_undo(search->unifier, mark);
  }
  return false;
}

// Binds what the cells at constant offsets determine, and leaves the other cells as goals.
static bool match_cells(Search *search, const Chunk *wanted, const Chunk *chunk,
                        const Goal **goals) {
  *goals = push_goal(search, (Goal){GOAL_CONTENTS, .chunk = wanted, .matched = chunk}, *goals);
  vec_each (cell, &wanted->cells) {
    if (!term_is_constant(cell->offset)) {
      *goals = push_goal(search, (Goal){GOAL_CELL, .matched = chunk, .cell = cell}, *goals);
    } else if (cell->value.term) {
      Value found = chunk_peek(&search->left->facts, chunk, cell);
      if (!found.term || (found.undefined && !cell->value.undefined) ||
          !unify(search, cell->value.term, found.term))
        return false;
    }
  }
  return true;
}

static bool solve_chunk(Search *search, const Goal *goal, const Goal *rest) {
  const Chunk *wanted = goal->chunk;
  Term address = resolve(search, wanted->address);
  bool is_open = term_is_open(address);
  UnifierMark mark = unifier_mark(search->unifier);
  for (int i = 0; i < search->left->chunks.count; i++) {
    const Chunk *chunk = &search->left->chunks.items[i];
    if (search->chunk_used[i] || chunk->storage != wanted->storage ||
        (!is_open && term_root(chunk->address) != term_root(address)))
      continue;
    const Goal *goals = rest;
    search->chunk_used[i] = true;
    if (unify(search, address, chunk->address) && unify(search, wanted->size, chunk->size) &&
        match_cells(search, wanted, chunk, &goals) && match_goals(search, goals))
      return true;
    search->chunk_used[i] = false;
    unifier_undo(search->unifier, mark);
  }
  if (goal->is_outermost) hint_split(search, term_root(address));
  return false;
}

// The longest fill that the chunk has once the cells that `wanted` lacks are forgotten.
static Term available_fill(Search *search, const Chunk *chunk, const Chunk *wanted) {
  const Terms *facts = &search->left->facts;
  Chunk rest = chunk_copy(search->arena, chunk);
  bool *marked = arena_array(search->arena, bool, rest.cells.count);
  for (int i = 0; i < rest.cells.count; i++) {
    marked[i] = true;
    vec_each (cell, &wanted->cells)
      marked[i] = marked[i] && !cells_coincide(facts, cell, &rest.cells.items[i]);
  }
  chunk_forget(facts, &rest, marked);
  return rest.filled;
}

static bool solve_contents(Search *search, const Goal *goal, const Goal *rest) {
  Chunk wanted = chunk_copy(search->arena, goal->chunk);
  chunk_visit(&wanted, resolve_in_place, search);
  if (wanted.nonzero && term_is_open(wanted.nonzero)) {
    if (!unify(search, wanted.nonzero, chunk_nonzero_prefix(&search->left->facts, goal->matched)))
      return false;
    chunk_visit(&wanted, resolve_in_place, search);
  }
  const Grid *grid = &goal->matched->grid;
  if (wanted.grid.area && grid->area) {
    Term *ours[] = {&wanted.grid.sides[0], &wanted.grid.sides[1], &wanted.grid.area};
    Term theirs[] = {grid->sides[0], grid->sides[1], grid->area};
    for (int i = 0; i < 3; i++)
      if (term_is_open(*ours[i]) && !unify(search, *ours[i], theirs[i])) return false;
    chunk_visit(&wanted, resolve_in_place, search);
  }
  if (term_is_open(wanted.filled)) {
    if (!unify(search, wanted.filled, available_fill(search, goal->matched, &wanted))) return false;
    wanted.filled = resolve(search, wanted.filled);
  }
  return chunk_implies(search->left, goal->matched, &wanted) && match_goals(search, rest);
}

bool match_with_step(Search *search, Step step, const Goal *goals) {
  vec_push(search->arena, &search->steps, step);
  if (match_goals(search, goals)) return true;
  search->steps.count--;
  return false;
}

static bool solve_by_empty(Search *search, const Instance *wanted, const Goal *rest) {
  UnifierMark mark = unifier_mark(search->unifier);
  if (unify_calls(search, &wanted->head, &wanted->hole) && unify(search, wanted->size, TERM_ZERO) &&
      match_with_step(search, (Step){STEP_EMPTY, .first = *wanted}, rest))
    return true;
  unifier_undo(search->unifier, mark);
  return false;
}

// Uses an instance of the left-hand heap; if it has a hole, the goal goes on from there.
static bool solve_by_instance(Search *search, const Instance *wanted, const Instance *found,
                              const Goal *rest) {
  if (!unify_calls(search, &wanted->head, &found->head)) return false;
  if (!found->hole.predicate)
    return !wanted->hole.predicate && unify(search, wanted->size, found->size) &&
           match_goals(search, rest);
  Instance *remainder = arena_one(search->arena, Instance);
  *remainder = (Instance){found->hole, wanted->hole, term_subtract(wanted->size, found->size)};
  return match_with_step(search, (Step){STEP_APPEND, .first = *found, .second = *remainder},
                         push_goal(search, (Goal){GOAL_INSTANCE, .instance = remainder}, rest));
}

static bool solve_by_rule(Search *search, const Instance *wanted, int rule_index, int open_call,
                          const Goal *rest) {
  const Predicate *predicate = wanted->head.predicate;
  const Heap *rule = &predicate->rules.items[rule_index];
  if (open_call >= 0 && (rule->instances.items[open_call].hole.predicate ||
                         instance_is_array(&rule->instances.items[open_call])))
    return false;
  Value arguments[MAX_ARITY];
  for (int i = 0; i < predicate->arity; i++)
    arguments[i] = (Value){wanted->head.arguments[i], false};
  Step step = {STEP_FOLD, *wanted, .rule = rule_index, .open_call = open_call};
  Heap body;
  if (!open_pattern(search, rule, arguments, predicate->arity, &step.substitution, &body) ||
      !unify(search, wanted->size, rule_size(&body)))
    return false;
  if (open_call >= 0) body.instances.items[open_call].hole = wanted->hole;
  return match_with_step(search, step, push_heap(search, &body, false, rest));
}

static bool solve_by_rules(Search *search, const Instance *wanted, Term root, const Goal *rest) {
  UnifierMark mark = unifier_mark(search->unifier);
  const Heaps *rules = &wanted->head.predicate->rules;
  bool can_allocate = root && (term_is_open(root) || heap_chunk_at(search->left, root));
  for (int i = 0; i < rules->count; i++) {
    if (!can_allocate && !heap_is_empty(&rules->items[i])) continue;
    int ways = wanted->hole.predicate ? rules->items[i].instances.count : 1;
    for (int way = 0; way < ways; way++) {
      if (solve_by_rule(search, wanted, i, wanted->hole.predicate ? way : -1, rest)) return true;
      unifier_undo(search->unifier, mark);
    }
  }
  return false;
}

static bool solve_step(Search *search, const Goal *goal, const Goal *rest) {
  return match_with_step(
      search, *goal->step,
      goal->instance ? push_goal(search, (Goal){GOAL_INSTANCE, .instance = goal->instance}, rest)
                     : rest);
}

static bool solve_instance(Search *search, const Instance *wanted, const Goal *rest) {
  Term root = term_root(resolve(search, wanted->head.arguments[0]));
  bool has_hole = wanted->hole.predicate;
  bool is_greedy = has_hole && term_is_open(resolve(search, wanted->hole.arguments[0]));
  if (has_hole && !is_greedy && solve_by_empty(search, wanted, rest)) return true;
  UnifierMark mark = unifier_mark(search->unifier);
  for (int i = 0; i < search->left->instances.count; i++) {
    const Instance *found = &search->left->instances.items[i];
    if (search->instance_used[i] || (instance_root(found) != root && !term_is_open(root))) continue;
    if (found->head.predicate != wanted->head.predicate) {
      hint_split(search, root);
      continue;
    }
    search->instance_used[i] = true;
    if (solve_by_instance(search, wanted, found, rest)) return true;
    search->instance_used[i] = false;
    unifier_undo(search->unifier, mark);
  }
  return solve_by_rules(search, wanted, root, rest) ||
         (is_greedy && solve_by_empty(search, wanted, rest));
}

static bool leftover_is_allowed(Search *search) {
  Leftover leftover = search->entailment->leftover;
  if (leftover == LEFTOVER_ANY) return true;
  for (int i = 0; i < search->left->chunks.count; i++) {
    Storage storage = search->left->chunks.items[i].storage;
    if (!search->chunk_used[i] &&
        (leftover == LEFTOVER_NONE ? storage != STORAGE_ENDED : storage == STORAGE_HEAP))
      return false;
  }
  for (int i = 0; i < search->left->instances.count; i++)
    if (!search->instance_used[i] &&
        (leftover == LEFTOVER_NONE || search->left->instances.items[i].head.predicate->owns_heap))
      return false;
  return true;
}

static bool solve_facts(Search *search, const Goal *goals) {
  if (!leftover_is_allowed(search)) return false;
  TermMap *map = &search->attempt->derivation.substitution;
  vec_each (fact, &search->entailment->right->facts)
    goals = push_goal(search, (Goal){GOAL_FACT, .fact = term_substitute(*fact, map)}, goals);
  unifier_close(search->unifier);
  for (; goals; goals = goals->next) {
    Term fact = resolve(search, goals->fact);
    if (heap_implies(search->left, fact)) continue;
    hint_split(search, term_root(fact));
    return false;
  }
  return true;
}

// Lower goes first: goals that leave no choice, then those that must guess.
static int goal_rank(Search *search, const Goal *goal) {
  enum { CERTAIN, WHOLE, OPEN_ENDED, CELL, UNROOTED_CHUNK, UNROOTED, CONTENTS, FACT };
  switch (goal->kind) {
  case GOAL_STEP: return CERTAIN;
  case GOAL_CELL: return term_is_open(resolve(search, goal->cell->offset)) ? CELL : CERTAIN;
  case GOAL_CHUNK:
    return term_is_open(resolve(search, goal->chunk->address)) ? UNROOTED_CHUNK : CERTAIN;
  case GOAL_INSTANCE: {
    const Instance *instance = goal->instance;
    if (term_is_open(resolve(search, instance->head.arguments[0]))) return UNROOTED;
    bool is_open =
        instance->hole.predicate && term_is_open(resolve(search, instance->hole.arguments[0]));
    return is_open ? OPEN_ENDED : WHOLE;
  }
  case GOAL_CONTENTS: return CONTENTS;
  default: return FACT;
  }
}

static const Goal *without(Search *search, const Goal *goals, const Goal *removed) {
  if (goals == removed) return goals->next;
  return push_goal(search, *goals, without(search, goals->next, removed));
}

bool match_goals(Search *search, const Goal *goals) {
  if (!budget_spend(&search->budget, 1)) return false;
  const Goal *best = NULL;
  int best_rank = 0;
  for (const Goal *goal = goals; goal && (!best || best_rank > 0); goal = goal->next) {
    int rank = goal_rank(search, goal);
    if (best && rank >= best_rank) continue;
    best = goal;
    best_rank = rank;
  }
  if (!best || best->kind == GOAL_FACT) return solve_facts(search, goals);
  const Goal *rest = without(search, goals, best);
  switch (best->kind) {
  case GOAL_CELL: return solve_cell(search, best, rest);
  case GOAL_CHUNK: return solve_chunk(search, best, rest);
  case GOAL_STEP: return solve_step(search, best, rest);
  case GOAL_INSTANCE:
    return (instance_is_array(best->instance) ? match_array : solve_instance)(search,
                                                                              best->instance, rest);
  default: return leftover_is_allowed(search) && solve_contents(search, best, rest);
  }
}

static void resolve_map(Search *search, TermMap *map) {
  for (int i = 0; i < map->capacity; i++)
    if (map->pairs[i].key) resolve_in_place(search, &map->pairs[i].value);
}

static void conclude(Search *search) {
  Attempt *attempt = search->attempt;
  resolve_map(search, &attempt->derivation.substitution);
  for (int i = search->steps.count - 1; i >= 0; i--) {
    Step *step = &search->steps.items[i];
    resolve_map(search, &step->substitution);
    instance_visit(&step->first, resolve_in_place, search);
    if (step->second.size) instance_visit(&step->second, resolve_in_place, search);
    vec_push(search->arena, &attempt->derivation.steps, *step);
  }
  Heap *frame = &attempt->frame;
  *frame = heap_copy(search->arena, search->left);
  for (int i = frame->chunks.count - 1; i >= 0; i--)
    if (search->chunk_used[i]) vec_remove(&frame->chunks, i);
  for (int i = frame->instances.count - 1; i >= 0; i--)
    if (search->instance_used[i]) vec_remove(&frame->instances, i);
}

bool prover_prove(Prover *prover, Arena *arena, const Entailment *entailment, Attempt *attempt) {
  const Heap *left = entailment->left;
  *attempt = (Attempt){0};
  Search search = {.arena = arena,
                   .unifier = &prover->unifier,
                   .entailment = entailment,
                   .left = left,
                   .chunk_used = arena_array(arena, bool, left->chunks.count),
                   .instance_used = arena_array(arena, bool, left->instances.count),
                   .budget = {STEPS_PER_ATTEMPT},
                   .attempt = attempt};
  const Value *actuals = left->slots.items + left->slots.count - entailment->slot_count;
  Heap right;
  bool proved = open_pattern(&search, entailment->right, actuals, entailment->slot_count,
                             &attempt->derivation.substitution, &right) &&
                match_goals(&search, push_heap(&search, &right, true, NULL));
  if (proved) conclude(&search);
  unifier_undo(search.unifier, (UnifierMark){0});
  budget_spend(prover->budget, 1 + STEPS_PER_ATTEMPT - search.budget.steps);
  return proved;
}

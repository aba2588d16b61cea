#include "shape/post_predicate.h"

#include "exec/start.h"
#include "heap/predicate.h"
#include "shape/generalise.h"
#include "shape/naming.h"

enum { MOST_RULES = 4 };

typedef struct {
  Arena *arena;
  const Task *task;
  const Heap *pre;
  Predicate *predicate;
  int slots[MAX_ARITY]; // the slot of the postcondition that each argument is
} Deriver;

static Heap post_of(const Deriver *d) {
  Heap post = {0};
  for (int i = 0; i <= d->pre->slots.count; i++) vec_push(d->arena, &post.slots, (Value){0});
  Instance instance = {.head.predicate = d->predicate, .size = term_fresh(SORT_INTEGER)};
  for (int i = 0; i < d->predicate->arity; i++)
    post.slots.items[d->slots[i]].term = instance.head.arguments[i] = term_fresh(SORT_POINTER);
  vec_push(d->arena, &post.instances, instance);
  return post;
}

static bool choose_arguments(Deriver *d) {
  const Function *function = d->task->function;
  int *arity = &d->predicate->arity;
  for (int is_root = 1; is_root >= 0; is_root--)
    for (int i = 0; i < function->parameter_count && *arity < MAX_ARITY - 1; i++) {
      Term argument = d->pre->slots.items[i].term;
      if (term_root(argument) && (argument == instance_root(d->pre->instances.items)) == is_root)
        d->slots[(*arity)++] = i;
      if (is_root && i == function->parameter_count - 1 && *arity == 0) return false;
    }
  if (function->result && function->result->scalar.kind == SCALAR_POINTER)
    d->slots[(*arity)++] = d->pre->slots.count;
  return *arity > 1;
}

// Keeps only the shape of the state.
static bool add_rule(Deriver *d, const State *returned) {
  Heap rule = heap_copy(d->arena, &returned->heap);
  rule.slots = (__typeof__(rule.slots)){0};
  rule.facts.count = 0;
  for (int i = 0; i < d->predicate->arity; i++)
    vec_push(d->arena, &rule.slots, returned->heap.slots.items[d->slots[i]]);
  vec_each (chunk, &rule.chunks)
    vec_each (cell, &chunk->cells)
      if (cell->type.kind != SCALAR_POINTER) cell->value.term = TERM_NONE;
  vec_each (instance, &rule.instances) instance->size = term_fresh(SORT_INTEGER);
  vec_each (known, &d->predicate->rules)
    if (generalise(d->arena, known, &rule, (Likeness){0}, &(Generalisation){0})) return true;
  vec_push(d->arena, &d->predicate->rules, rule);
  // Base cases read best first.
  for (Heap *at = vec_last(&d->predicate->rules);
       at > d->predicate->rules.items && at[-1].instances.count > rule.instances.count; at--) {
    at[0] = at[-1];
    at[-1] = rule;
  }
  return d->predicate->rules.count <= MOST_RULES;
}

static bool call_itself(const Deriver *d, Paths *paths, Prover *prover, const State *state,
                        const Heap *post) {
  Attempt attempt;
  Entailment entailment = {&state->heap, d->pre, state->callee->parameter_count, LEFTOVER_ANY};
  if (state->callee != d->task->function || !prover_prove(prover, d->arena, &entailment, &attempt))
    return false;
  paths_resume(paths, state, &attempt.frame, d->pre, &attempt.derivation.substitution, post);
  return true;
}

static bool gather_rules(Deriver *d, Prover *prover, Budget *budget) {
  Paths paths = proof_paths(d->task, &(Claim){CLAIM_SAFETY, NULL, 0}, CUT_AT_LOOPS, budget);
  paths.executor.arena = d->arena;
  d->predicate->can_be_empty = true;
  Heap post = post_of(d);
  States returned = {0};
  paths_start(&paths, start_function(d->arena, d->task->machine, d->task->function, d->pre));
  for (State *state; (state = paths_next(&paths));) {
    if (state->status == STATE_RETURNED) vec_push(d->arena, &returned, state);
    else if (state->status != STATE_CALLING || !call_itself(d, &paths, prover, state, &post))
      return false;
  }
  // The rules are added last, so that G stays unknown while the function runs.
  vec_each (state, &returned)
    if (!add_rule(d, *state)) return false;
  return returned.count > 0;
}

// Keeps the arguments that `order` lists, in that order.
static void rearrange(Deriver *d, const int *order, int count) {
  vec_each (rule, &d->predicate->rules) {
    Value *slots =
        arena_copy(d->arena, rule->slots.items, sizeof(Value) * (size_t)rule->slots.count);
    for (int i = 0; i < count; i++) rule->slots.items[i] = slots[order[i]];
    rule->slots.count = count;
    vec_each (instance, &rule->instances) {
      Call old = instance->head;
      for (int i = 0; i < count && old.predicate == d->predicate; i++)
        instance->head.arguments[i] = old.arguments[order[i]];
    }
  }
  Deriver old = *d;
  for (int i = 0; i < count; i++) d->slots[i] = old.slots[order[i]];
  d->predicate->arity = count;
}

static bool is_stored(const Predicate *predicate, int argument) {
  vec_each (rule, &predicate->rules)
    vec_each (chunk, &rule->chunks)
      vec_each (cell, &chunk->cells)
        if (cell->value.term && term_root(cell->value.term) &&
            cell->value.term == rule->slots.items[argument].term)
          return true;
  return false;
}

// An argument is useless unless a node stores it, or it is the result and names a node.
static void drop_useless_arguments(Deriver *d) {
  int kept[MAX_ARITY] = {0}, count = 1;
  bool stores_any = false;
  for (int i = 1; i < d->predicate->arity; i++) {
    bool is_result = d->slots[i] == d->pre->slots.count;
    stores_any |= !is_result && is_stored(d->predicate, i);
    if (is_result ? stores_any : is_stored(d->predicate, i)) kept[count++] = i;
  }
  rearrange(d, kept, count);
}

static bool stores_pointers(const Function *function) {
  vec_each (instruction, &function->code)
    if (instruction->opcode == IR_STORE && instruction->type.kind == SCALAR_POINTER) return true;
  return false;
}

bool post_predicate_derive(Arena *arena, const Task *task, const Heap *pre, Prover *prover,
                           Budget *budget, Heap *post) {
  Deriver d = {arena, task, pre, arena_one(arena, Predicate), {0}};
  if (!stores_pointers(task->function) || pre->instances.count != 1 || pre->chunks.count ||
      !choose_arguments(&d) || !gather_rules(&d, prover, budget))
    return false;
  drop_useless_arguments(&d);
  if (d.predicate->arity == 1 || !predicate_finish(arena, d.predicate)) return false;
  int order[MAX_ARITY];
  if (name_from_library(arena, d.predicate, order)) rearrange(&d, order, d.predicate->arity);
  else d.predicate->name = arena_format(arena, "after_%s", task->function->name);
  *post = post_of(&d);
  return predicate_finish(arena, d.predicate);
}

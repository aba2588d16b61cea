#include "entail/calculus/model.h"

#include "arith/arith.h"

enum { SHALLOW_IDLING = 12, IDLING_GROWTH = 16, DEEPEST_IDLING = 1 << 26 };
enum { FIRST_PATIENCE = 4000, PATIENCE_GROWTH = 64, STEPS_PER_RESIDUE = 20 };

struct Evaluator {
  Expansion expansion; // first, so that the callbacks can find the rest
  Theory *theory;
  const Model *model;
  bool is_open;
  Ints buckets; // open addressing by address; a record's index plus 1
  Ints places;  // where each record was last put in `taken`
  Ints takers;  // and for which atom of the formula
};

static int *find_bucket(Evaluator *evaluator, int64_t address) {
  const Model *model = evaluator->model;
  for (uint64_t at = (uint64_t)address;; at++) {
    int *bucket = &evaluator->buckets.items[at % (uint64_t)evaluator->buckets.count];
    if (!*bucket || model->words.items[model->records.items[*bucket - 1].start] == address)
      return bucket;
  }
}

static bool index_records(Evaluator *evaluator) {
  const Model *model = evaluator->model;
  Arena *arena = evaluator->theory->arena;
  evaluator->buckets.count = evaluator->places.count = evaluator->takers.count = 0;
  for (int i = 0; i <= 2 * model->records.count; i++) vec_push(arena, &evaluator->buckets, 0);
  for (int i = 0; i < model->records.count; i++) {
    int64_t address = model->words.items[model->records.items[i].start];
    int *bucket = find_bucket(evaluator, address);
    if (address == 0 || *bucket) return false;
    *bucket = i + 1;
    vec_push(arena, &evaluator->places, 0);
    vec_push(arena, &evaluator->takers, 0);
  }
  return true;
}

static int offer(Expansion *expansion, const Pending *pending, int *first) {
  const Symbol *symbol = pending->atom->symbol;
  int64_t address;
  *first = 0;
  if (!symbol->is_record) return symbol->clauses.count;
  if (pending_value(expansion, pending, 0, &address)) return 1;
  return ((Evaluator *)expansion)->model->records.count;
}

static bool is_taken(const Evaluator *evaluator, int record) {
  const Ints *taken = &evaluator->expansion.taken;
  int place = evaluator->places.items[record];
  return place < taken->count && taken->items[place] == record;
}

static bool take(Expansion *expansion, const Pending *pending, const int *arguments, int choice) {
  Evaluator *evaluator = (Evaluator *)expansion;
  int64_t address;
  if (pending_value(expansion, pending, 0, &address)) choice = *find_bucket(evaluator, address) - 1;
  if (choice < 0) return false;
  const Record *record = &evaluator->model->records.items[choice];
  if (record->symbol != pending->atom->symbol || is_taken(evaluator, choice)) return false;
  for (int i = 0; i < record->symbol->arity; i++)
    if (!store_bind(&expansion->store, arguments[i],
                    evaluator->model->words.items[record->start + i]))
      return false;
  evaluator->places.items[choice] = expansion->taken.count;
  evaluator->takers.items[choice] = pending->owner;
  stack_push(&expansion->taken, choice);
  return true;
}

static bool accept(Expansion *expansion) {
  Evaluator *evaluator = (Evaluator *)expansion;
  if (!evaluator->is_open && expansion->taken.count < evaluator->model->records.count) return false;
  if (expansion->store.conditions.count == 0) return true;
  Arena *arena = arena_new();
  Terms residue = store_residue(&expansion->store, arena, evaluator->theory, &(Ints){0});
  bool holds = residue.count == 0 || arith_model(arena, &residue, &(TermMap){0});
  expansion->was_cut |= !holds && !arith_contradictory(&residue);
  budget_spend(expansion->budget, residue.count > 0 ? STEPS_PER_RESIDUE + residue.count : 0);
  arena_free(arena);
  return holds;
}

Evaluator *evaluator_new(Theory *theory) {
  Evaluator *evaluator = arena_one(theory->arena, Evaluator);
  evaluator->theory = theory;
  evaluator->expansion = (Expansion){
      .deepest = INT32_MAX, .follows_roots = true, .offer = offer, .take = take, .accept = accept};
  return evaluator;
}

void evaluator_free(Evaluator *evaluator) { expansion_free(&evaluator->expansion); }

Expansion *evaluator_expansion(Evaluator *evaluator) { return &evaluator->expansion; }

static void bind_universals(Evaluator *evaluator, Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    int number = variable_number(node->monomials[i].variable);
    if (!variable_is_existential(node->monomials[i].variable))
      store_bind(&evaluator->expansion.store, number, evaluator->model->stack.items[number]);
  }
}

Truth evaluator_run(Evaluator *evaluator, const Model *model, const Formula *formula, bool is_open,
                    Budget *budget) {
  Expansion *expansion = &evaluator->expansion;
  evaluator->model = model;
  evaluator->is_open = is_open;
  expansion->budget = budget;
  expansion->most_records = model->records.count;
  if (!index_records(evaluator)) return TRUTH_UNKNOWN;
  // Clauses without records can recurse for ever, so their nesting is limited. Each limit in turn
  // gets a share of the work, and the shares grow.
  for (expansion->patience = FIRST_PATIENCE;; expansion->patience *= PATIENCE_GROWTH)
    for (int limit = 3; limit < DEEPEST_IDLING;
         limit *= limit < SHALLOW_IDLING ? 2 : IDLING_GROWTH) {
      expansion_reset(expansion, model->stack.count);
      expansion->idlest = limit;
      vec_each (fact, &formula->facts) bind_universals(evaluator, *fact);
      vec_each (atom, &formula->atoms)
        for (int i = 0; i < atom->symbol->arity; i++)
          bind_universals(evaluator, atom->arguments[i]);
      if (expansion_run(expansion, formula)) return TRUTH_TRUE;
      if (!expansion->was_cut) return TRUTH_FALSE;
      if (!budget_spend(budget, 1) || !expansion->was_idle || expansion->patience > INT32_MAX)
        return TRUTH_UNKNOWN;
      if (limit > expansion->patience) break;
    }
}

int evaluator_taker(const Evaluator *evaluator, int record) {
  return is_taken(evaluator, record) ? evaluator->takers.items[record] : -1;
}

bool evaluator_value(const Evaluator *evaluator, Term variable, int64_t *value) {
  return store_value(&evaluator->expansion.store, variable_number(variable), value);
}

Num model_value(const Model *model, Term sum) {
  const TermNode *node = term_node(sum);
  Num value = node->constant;
  for (int i = 0; i < node->count; i++) {
    int64_t factor = model->stack.items[variable_number(node->monomials[i].variable)];
    value = num_add(value, num_multiply(node->monomials[i].coefficient, num(factor)));
  }
  return value;
}

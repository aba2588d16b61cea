#include "entail/search/sample.h"

#include "arith/arith.h"

#include <glib.h>

enum {
  SPARE_DEPTH = 8,
  IDLE_LIMIT = 12,
  STEPS_PER_RESIDUE = 8,
  MOST_SLACKS = 12,
  SMALL_STEPS = 150
};

// A record of the expansion, whose arguments are unknowns.
typedef struct {
  Record record;
  int owner;
} Made;

struct Sampler {
  Expansion expansion; // first, so that the callbacks can find the rest
  Theory *theory;
  Budget *budget;
  Evaluator *evaluator;
  uint64_t random;
  const Sequent *sequent;
  Style style;
  Arena *scratch; // for one draw
  Terms universals;
  Ints targets; // by atom: how often to unroll it
  VEC(Made) made;
  Ints arguments;
  int64_t next_value;
  Model model;
  Ints owners;
};

static int random_below(Sampler *sampler, int bound) {
  sampler->random = sampler->random * 6364136223846793005U + 1442695040888963407U;
  return (int)((sampler->random >> 33) % (uint64_t)bound);
}

static int clause_appeal(const Clause *clause, bool grows, bool must_allocate) {
  int calls = 0;
  vec_each (atom, &clause->body.atoms) calls += !atom->symbol->is_record;
  if (must_allocate && clause->body.atoms.count == 0) return 0;
  return (calls > 0) == grows ? 2 : 1;
}

static int offer(Expansion *expansion, const Pending *pending, int *first) {
  Sampler *sampler = (Sampler *)expansion;
  const Symbol *symbol = pending->atom->symbol;
  *first = 0;
  if (symbol->is_record) return 1;
  int level = pending->depth + pending->idle, best = -1, ties = 0;
  bool grows = level < sampler->targets.items[pending->owner];
  if (level > 0 && sampler->style.least < sampler->style.most)
    grows = grows && random_below(sampler, 6) > 0;
  for (int i = 0; i < symbol->clauses.count; i++) {
    int appeal = clause_appeal(&symbol->clauses.items[i], grows, pending->atom->allocated);
    if (appeal > best) best = appeal, ties = 0;
    if (appeal == best && random_below(sampler, ++ties) == 0) *first = i;
  }
  return symbol->clauses.count;
}

static bool take(Expansion *expansion, const Pending *pending, const int *arguments, int choice) {
  (void)choice;
  Sampler *sampler = (Sampler *)expansion;
  Arena *arena = sampler->theory->arena;
  int64_t address, first = sampler->theory->first_address;
  if (store_value(&expansion->store, arguments[0], &address)
          ? address == 0 || address >= first
          : !store_bind(&expansion->store, arguments[0], first + expansion->taken.count))
    return false;
  sampler->made.count = expansion->taken.count;
  const Record *last = sampler->made.count ? &vec_last(&sampler->made)->record : NULL;
  sampler->arguments.count = last ? last->start + last->symbol->arity : 0;
  const Symbol *symbol = pending->atom->symbol;
  vec_push(arena, &sampler->made, (Made){{symbol, sampler->arguments.count}, pending->owner});
  for (int i = 0; i < symbol->arity; i++) vec_push(arena, &sampler->arguments, arguments[i]);
  stack_push(&expansion->taken, 0);
  return true;
}

// Some solution of the facts, with slack in a random choice of them as far as they allow it.
static bool solve_integers(Sampler *sampler, Arena *arena, Terms facts, const Terms *variables,
                           TermMap *solution) {
  Terms pushed = facts;
  vec_unshare(arena, &pushed);
  int start = random_below(sampler, facts.count), odds = 2 + 4 * sampler->style.is_loose;
  for (int i = 0; i < facts.count && pushed.count < facts.count + MOST_SLACKS; i++) {
    Term fact = facts.items[(start + i) % facts.count];
    if (term_kind(fact) == TERM_NONNEGATIVE && random_below(sampler, odds) > 0)
      vec_push(arena, &pushed, term_le(term_int(1 + random_below(sampler, 3)), term_operand(fact)));
  }
  Term variable = variables->items[random_below(sampler, variables->count)];
  vec_push(arena, &pushed, term_le(term_int(random_below(sampler, 4)), variable));
  for (;; pushed.count = (pushed.count + facts.count) / 2) {
    budget_spend(sampler->expansion.budget, STEPS_PER_RESIDUE + facts.count);
    *solution = (TermMap){0};
    if (arith_model(arena, &pushed, solution)) return true;
    if (pushed.count == facts.count) return false;
  }
}

// `unknowns` gives the unknown of each variable's number; if it is NULL they are the same.
static bool fix_integers(Sampler *sampler, Arena *arena, const Terms *facts, const Ints *unknowns) {
  Terms variables = {0};
  vec_each (fact, facts)
    if (arith_is_numeric(*fact)) terms_add_variables(arena, &variables, *fact);
  if (variables.count == 0) return true;
  TermMap solution = {0};
  if (!solve_integers(sampler, arena, *facts, &variables, &solution)) return false;
  vec_each (variable, &variables) {
    Term value = term_map_get(&solution, *variable);
    int number = variable_number(*variable);
    if (value &&
        (!num_fits_int64(term_constant(value)) ||
         !store_bind(&sampler->expansion.store, unknowns ? unknowns->items[number] : number,
                     num_int64(term_constant(value)))))
      return false;
  }
  return true;
}

static bool try_value(Store *store, int unknown, int64_t value) {
  StoreMark mark = store_mark(store);
  if (store_bind(store, unknown, value)) return true;
  store_undo(store, mark);
  return false;
}

static int64_t fill(Sampler *sampler, int unknown) {
  Store *store = &sampler->expansion.store;
  int64_t value, first = sampler->theory->first_address;
  if (store_value(store, unknown, &value)) return value;
  if (random_below(sampler, 100) < sampler->style.aliasing) {
    value = first + random_below(sampler, (int)(sampler->next_value - first) + 1);
    if (value == sampler->next_value) value = 0;
    if (try_value(store, unknown, value)) return value;
  }
  // Only disequations wait, and each rules out one value.
  for (int i = 0; i <= store->conditions.count; i++)
    if (try_value(store, unknown, sampler->next_value++)) break;
  return sampler->next_value - 1;
}

// The atom whose expansion has a record at the address, or -1.
static int owner_of(const Sampler *sampler, Term term) {
  Num index = num_subtract(model_value(&sampler->model, term), num(sampler->theory->first_address));
  if (num_sign(index) < 0 || num_compare(index, num(sampler->expansion.taken.count)) >= 0)
    return -1;
  return sampler->made.items[num_int64(index)].owner;
}

static bool respects_allocation(const Sampler *sampler) {
  const Sequent *sequent = sampler->sequent;
  vec_each (term, &sequent->absent)
    if (owner_of(sampler, *term) >= 0) return false;
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    for (Arguments rest = atom->symbol->is_record ? 0 : atom->allocated; rest; rest &= rest - 1)
      if (owner_of(sampler, atom->arguments[__builtin_ctzll(rest)]) != i) return false;
  }
  return true;
}

static void fill_stack(Sampler *sampler) {
  Model *model = &sampler->model;
  model->stack.count = 0;
  for (int i = 0; i < sampler->universals.count; i++)
    vec_push(sampler->theory->arena, &model->stack,
             sampler->universals.items[i] == TERM_ZERO ? 0 : fill(sampler, i));
}

static bool accept(Expansion *expansion) {
  Sampler *sampler = (Sampler *)expansion;
  Arena *arena = sampler->theory->arena;
  if (expansion->store.conditions.count > 0) {
    Ints unknowns = {0};
    Terms residue = store_residue(&expansion->store, sampler->scratch, sampler->theory, &unknowns);
    if (!fix_integers(sampler, sampler->scratch, &residue, &unknowns)) return false;
  }
  int count = expansion->taken.count;
  sampler->next_value = sampler->theory->first_address + count;
  if (sampler->style.intruder && count > 0)
    try_value(&expansion->store, variable_number(sampler->style.intruder),
              sampler->theory->first_address + random_below(sampler, count));
  fill_stack(sampler);
  budget_spend(expansion->budget, 1 + sampler->sequent->variable_count / 32);
  if (!respects_allocation(sampler)) return false;
  Model *model = &sampler->model;
  model->records.count = model->words.count = sampler->owners.count = 0;
  for (const Made *made = sampler->made.items; count-- > 0; made++) {
    if (sampler->sequent->left.atoms.items[made->owner].is_framed) continue;
    vec_push(arena, &model->records, (Record){made->record.symbol, model->words.count});
    vec_push(arena, &sampler->owners, made->owner);
    for (int i = 0; i < made->record.symbol->arity; i++)
      vec_push(arena, &model->words,
               fill(sampler, sampler->arguments.items[made->record.start + i]));
  }
  return true;
}

Sampler *sampler_new(Theory *theory, Budget *budget) {
  Sampler *sampler = arena_one(theory->arena, Sampler);
  *sampler = (Sampler){
      .expansion = {.most_records = INT32_MAX, .offer = offer, .take = take, .accept = accept},
      .theory = theory,
      .budget = budget,
      .evaluator = evaluator_new(theory)};
  return sampler;
}

void sampler_free(Sampler *sampler) {
  expansion_free(&sampler->expansion);
  evaluator_free(sampler->evaluator);
}

const Model *sampler_draw(Sampler *sampler, const Sequent *sequent, Style style) {
  Expansion *expansion = &sampler->expansion;
  Budget budget = {MIN(style.steps, sampler->budget->steps)}, before = budget;
  sampler->sequent = sequent;
  sampler->style = style;
  sampler->targets.count = 0;
  for (int i = 0; i < sequent->left.atoms.count; i++)
    vec_push(sampler->theory->arena, &sampler->targets,
             style.least + random_below(sampler, style.most - style.least + 1));
  expansion->budget = &budget;
  expansion->deepest = style.is_deep ? INT32_MAX : style.most + SPARE_DEPTH;
  expansion->idlest = style.is_deep ? INT32_MAX : IDLE_LIMIT;
  if (style.limit) expansion->deepest = expansion->idlest = style.limit;
  expansion->uses_summaries = style.is_deep;
  expansion_reset(expansion, sequent->variable_count);
  sampler->scratch = arena_new();
  sampler->universals = sequent_universals(sampler->scratch, sequent);
  bool is_found =
      (!style.is_deep || fix_integers(sampler, sampler->scratch, &sequent->left.facts, NULL)) &&
      expansion_run(expansion, &sequent->left);
  arena_free(sampler->scratch);
  budget_spend(sampler->budget, 1 + before.steps - budget.steps);
  return is_found ? &sampler->model : NULL;
}

int sampler_owner(const Sampler *sampler, int record) { return sampler->owners.items[record]; }
Evaluator *sampler_evaluator(const Sampler *sampler) { return sampler->evaluator; }
const Model *sampler_model(const Sampler *sampler) { return &sampler->model; }

void sampler_rebase(Sampler *sampler, const Terms *terms) {
  Model *model = &sampler->model;
  int count = model->stack.count;
  vec_each (term, terms)
    vec_push(sampler->theory->arena, &model->stack, num_int64(model_value(model, *term)));
  for (int i = 0; i < terms->count; i++) model->stack.items[i] = model->stack.items[count + i];
  model->stack.count = terms->count;
}

Truth sampler_judge(Sampler *sampler, const Sequent *sequent, int64_t steps) {
  Budget budget = {MIN(steps, sampler->budget->steps)}, before = budget;
  Truth truth = evaluator_run(sampler->evaluator, &sampler->model, &sequent->right,
                              sequent->is_open, &budget);
  budget_spend(sampler->budget, 1 + before.steps - budget.steps);
  return truth;
}

Truth sampler_test(Sampler *sampler, const Sequent *sequent, int trials, Term intruder) {
  static const Style styles[] = {{1, 3, .aliasing = 0},  {0, 1, .aliasing = 0},
                                 {0, 2, .aliasing = 60}, {2, 4, .aliasing = 0},
                                 {0, 3, .aliasing = 30}, {1, 2, .aliasing = 90}};
  int misses = 0, hits = 0;
  int64_t steps = SMALL_STEPS + 8 * sequent->left.atoms.count;
  for (int i = 0; i < trials && (hits > 0 || misses < 3 + trials / 32); i++) {
    Style style = styles[i % G_N_ELEMENTS(styles)];
    style.intruder = intruder;
    style.is_deep = misses > hits;
    style.steps = steps;
    if (!sampler_draw(sampler, sequent, style)) {
      misses += !style.is_deep || hits == 0;
      continue;
    }
    hits += !style.is_deep || hits == 0;
    misses += style.is_deep;
    if (sampler_judge(sampler, sequent, 2 * steps) == TRUTH_FALSE) return TRUTH_FALSE;
  }
  return hits > 0 ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

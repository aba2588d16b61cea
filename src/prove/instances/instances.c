#include "prove/instances/instances.h"

#include "prove/instances/search.h"

enum { MAY_BE_FALSE = 1, MAY_BE_TRUE = 2, MAY_BE_EITHER = 3 };
enum { MOST_PER_ROUND = 60, WORK_PER_ROUND = 1000, WORK_PER_TERM = 4 };

struct ProveInstances {
  GroundStore *store;
  Oracle *oracle;
  GHashTable *definitions;
};

ProveInstances *prove_instances_new(FoLogic *logic) {
  GroundStore *store = ground_store_new(logic);
  Oracle *oracle = oracle_new(store);
  if (!oracle) {
    ground_store_free(store);
    return NULL;
  }
  ProveInstances instances = {store, oracle, g_hash_table_new(NULL, NULL)};
  return arena_copy(store->arena, &instances, sizeof instances);
}

void prove_instances_free(ProveInstances *instances) {
  oracle_free(instances->oracle);
  g_hash_table_unref(instances->definitions);
  ground_store_free(instances->store);
}

static void prepare(Search *search, Ground *term, unsigned sides, int generation);

static void assert_formula(Search *search, Ground *formula, int generation) {
  Known *known = search_know(search, formula, generation);
  if (known->is_asserted) return;
  known->is_asserted = true;
  oracle_assert(search->oracle, formula);
}

static void add_root(Search *search, Ground *formula, Source source) {
  if (!formula) return;
  if (formula->kind == GROUND_AND) {
    for (int i = 0; i < formula->count; i++) add_root(search, formula->parts[i], source);
    return;
  }
  search_know(search, formula, 0)->source = source;
  vec_push(search->arena, &search->roots, formula);
  assert_formula(search, formula, 0);
  prepare(search, formula, MAY_BE_TRUE, 0);
}

// For all the arguments of the call, which alone is matched.
static Ground *unfolding(GroundStore *store, FoTerm *call, FoKind kind, FoTerm *meaning) {
  FoLogic *logic = store->logic;
  Ground *all = ground_translate(
      store, fo_bind(logic, FO_FORALL, call->arguments, fo_binary(logic, kind, call, meaning)));
  if (all && all->kind == GROUND_FORALL)
    all->rule = rule_new(
        store, all,
        ground_make(store, (Ground){GROUND_CALL, .count = all->count - 1, .sort = call->sort,
                                    .head = call->symbol, .parts = all->parts + 1}));
  return all;
}

// The unfolding comes first, and then any rules.
static Grounds *describe(GroundStore *store, const Ground *use) {
  FoLogic *logic = store->logic;
  FoSymbol *symbol = (FoSymbol *)use->head;
  FoTerms variables = {0};
  for (int i = 0; i < use->count; i++)
    vec_push(logic->arena, &variables, fo_variable(logic, "x", use->parts[i]->sort));
  FoTerm *call = fo_call(logic, symbol, (FoSorts){0}, variables), *cases = logic->falsity;
  vec_each (rule, &symbol->rules)
    cases = fo_binary(logic, FO_OR, cases, fo_rule_inverse(logic, *rule, variables));
  Grounds *formulas = arena_one(store->arena, Grounds);
  vec_push(store->arena, formulas,
           symbol->definition ? unfolding(store, call, FO_EQUAL, fo_unfold(logic, call))
                              : unfolding(store, call, FO_IMPLIES, cases));
  vec_each (rule, &symbol->rules) vec_push(store->arena, formulas, ground_translate(store, *rule));
  return formulas;
}

static void define(Search *search, const Ground *call) {
  const FoSymbol *symbol = call->head;
  if (!(symbol->rules.count || (symbol->definition && symbol->is_recursive)) ||
      !g_hash_table_add(search->defined, (void *)symbol))
    return;
  Grounds *formulas = g_hash_table_lookup(search->definitions, symbol);
  if (!formulas)
    g_hash_table_insert(search->definitions, (void *)symbol,
                        formulas = describe(search->store, call));
  for (int i = 0; i < formulas->count; i++)
    add_root(search, formulas->items[i], i ? SOURCE_AXIOM : SOURCE_DEFINITION);
}

// A little of what holds of products, quotients and remainders.
static Ground *arithmetic_fact(GroundStore *store, Ground *call) {
  Ground *a = call->parts[0], *b = call->parts[1], *zero = ground_number(store, num(0));
  if (call->head == store->product) return ground_equal(store, call, ground_product(store, b, a));
  Ground *is_natural = ground_at_most(store, zero, call);
  Ground *fact = ground_implies(store, ground_at_most(store, zero, a),
                                ground_and(store, is_natural, ground_at_most(store, call, a)));
  if (call->head == store->remainder)
    fact = ground_and(
        store, fact,
        ground_and(store, is_natural, ground_not(store, ground_at_most(store, b, call))));
  return ground_implies(store, ground_not(store, ground_at_most(store, b, zero)), fact);
}

static void prepare_call(Search *search, Ground *call, unsigned sides, int generation) {
  GroundStore *store = search->store;
  if (call->head == store->product || call->head == store->quotient ||
      call->head == store->remainder) {
    Ground *fact = arithmetic_fact(store, call);
    assert_formula(search, fact, generation);
    prepare(search, fact, MAY_BE_TRUE, generation);
    return;
  }
  define(search, call);
  Ground *meaning = ground_unfold(store, call);
  if (!meaning) return;
  assert_formula(search, ground_equal(store, call, meaning), generation);
  prepare(search, meaning, sides, generation);
}

static void add_witnesses(Search *search, Ground *quantifier, int generation) {
  GroundStore *store = search->store;
  Ground **witnesses = arena_array(search->arena, Ground *, quantifier->count);
  for (int i = 1; i < quantifier->count; i++)
    witnesses[i - 1] = ground_witness(store, quantifier->parts[i]->sort);
  Ground *body = quantifier->known->witnessed =
      ground_substitute(store, quantifier->parts[0], quantifier, witnesses);
  assert_formula(search, ground_implies(store, body, quantifier), generation);
  prepare(search, body, MAY_BE_FALSE, generation);
}

// Unfolds predicates, and gives witnesses to the quantifiers that may be false.
static void prepare(Search *search, Ground *term, unsigned sides, int generation) {
  if (!ground_is_formula(search->store, term)) sides = MAY_BE_EITHER;
  Known *known = search_know(search, term, generation);
  sides &= ~known->prepared;
  if (!sides) return;
  known->prepared |= sides;
  search->work -= WORK_PER_TERM;
  if (term->kind == GROUND_FORALL) {
    if (sides & MAY_BE_FALSE) add_witnesses(search, term, generation);
    return;
  }
  for (int i = 0; i < term->count; i++) {
    bool keeps = term->kind == GROUND_AND || (term->kind == GROUND_IF && i > 0);
    unsigned flipped = (sides & MAY_BE_FALSE) << 1 | sides >> 1;
    prepare(search, term->parts[i],
            keeps                      ? sides
            : term->kind == GROUND_NOT ? flipped
                                       : MAY_BE_EITHER,
            generation);
  }
  if (term->kind == GROUND_CALL) prepare_call(search, term, sides, generation);
}

static int compare_candidates(const void *first, const void *second) {
  const Candidate *a = first, *b = second;
  if (a->is_conflict != b->is_conflict) return b->is_conflict - a->is_conflict;
  return a->cost != b->cost ? a->cost - b->cost : a->order - b->order;
}

// Returns how many were new.
static int add_instances(Search *search) {
  int added = 0;
  if (search->candidates.count)
    qsort(search->candidates.items, (size_t)search->candidates.count, sizeof(Candidate),
          compare_candidates);
  for (int i = 0; i < search->candidates.count && added < MOST_PER_ROUND; i++) {
    const Candidate *candidate = &search->candidates.items[i];
    g_hash_table_add(search->tried, arena_copy(search->arena, candidate, sizeof *candidate));
    Ground *instance = match_instance(search, candidate);
    Ground *implied = ground_implies(search->store, candidate->quantifier, instance);
    if (implied == search->store->truth || (implied->known && implied->known->is_asserted))
      continue;
    added++;
    vec_push(search->arena, &candidate->quantifier->known->instances, instance);
    assert_formula(search, implied, candidate->cost);
    prepare(search, instance, MAY_BE_TRUE, candidate->cost);
  }
  search->candidates.count = 0;
  return added;
}

static bool refute(Search *search, int highest_level) {
  for (;;) {
    search->work -= WORK_PER_ROUND + search->touched.count;
    OracleAnswer answer = oracle_check(search->oracle);
    if (answer != ORACLE_HAS_MODEL || search->work <= 0) return answer == ORACLE_CONTRADICTORY;
    model_survey(search);
    for (;;) {
      search->next_level = INT32_MAX;
      vec_each (quantifier, &search->active) match_quantifier(search, *quantifier);
      if (add_instances(search)) break;
      if (search->next_level > highest_level || search->work <= 0) return false;
      search->level = search->next_level;
    }
  }
}

static int64_t option(const ProveAttempt *attempt, const char *name, int64_t otherwise) {
  vec_each (text, &attempt->options)
    if (g_str_has_prefix(*text, name)) return g_ascii_strtoll(*text + strlen(name), NULL, 10);
  return otherwise;
}

bool prove_by_instances(ProveInstances *instances, const ProveAttempt *attempt, ProveAxioms axioms,
                        ProvePart part) {
  enum { USUAL_LEVEL = 4, USUAL_WORK = 500000, FEWEST_Z3_STEPS = 300000 };
  GroundStore *store = instances->store;
  Ground *goal = ground_translate(store, part.formula);
  if (!goal) return false;
  Search search = {store,
                   instances->oracle,
                   arena_new(),
                   arena_new(),
                   instances->definitions,
                   g_hash_table_new(NULL, NULL),
                   match_new_set(),
                   .work = option(attempt, ":work", USUAL_WORK)};
  oracle_restart(search.oracle, (unsigned)CLAMP(search.work / 4, FEWEST_Z3_STEPS, INT32_MAX));
  add_root(&search, ground_not(store, goal), SOURCE_FACT);
  for (const ProveFacts *facts = part.facts; facts; facts = facts->next)
    add_root(&search, ground_translate(store, facts->formula), SOURCE_FACT);
  vec_each (axiom, &axioms)
    if (!(*axiom)->is_lemma || !(attempt->transformations & PROVE_DROP_LEMMAS))
      add_root(&search, ground_translate(store, (*axiom)->formula),
               (*axiom)->is_lemma ? SOURCE_LEMMA : SOURCE_AXIOM);
  bool is_proved = refute(&search, (int)option(attempt, ":level", USUAL_LEVEL));
  vec_each (term, &search.touched) (*term)->known = NULL;
  if (search.table) g_hash_table_unref(search.table);
  g_hash_table_unref(search.defined);
  g_hash_table_unref(search.tried);
  arena_free(search.round_arena);
  arena_free(search.arena);
  return is_proved;
}

#include "prove/instances/rule.h"

enum {
  MOST_PATTERNS = 24,
  MOST_PLANS = 24,
  MOST_TRIES = 2000,
  LIKE_COST = 1,
  INDEX_COST = 1,
  EDGE_COST = 3,
  LONE_COST = 2,
  ANY_COST = 4
};

typedef uint32_t Mask; // of variables, or of patterns
static const uint64_t HAS_INNER = UINT64_C(1) << RULE_MOST_VARIABLES;

typedef struct {
  GroundStore *store;
  const Ground *quantifier;
  int depth, tries;
  GHashTable *masks;
  Grounds patterns, sums; // the latter are compared with 0
  Mask used;              // the variables that the body has
  VEC(Mask) covers;       // the patterns of each exact plan
  VEC(uint64_t) near;     // the patterns and the missing variable of each loose plan
  Rule *rule;
} Planner;

// The variables of the term. Gathers patterns on the way.
static uint64_t variables_of(Planner *planner, Ground *term) {
  if (term->lowest == GROUND_CLOSED) return 0;
  if (term->kind == GROUND_BOUND)
    return term->lowest == planner->depth ? UINT64_C(1) << num_int64(term->constant) : HAS_INNER;
  uint64_t mask = GPOINTER_TO_SIZE(g_hash_table_lookup(planner->masks, term));
  if (mask) return mask;
  for (int i = 0; i < term->count; i++) mask |= variables_of(planner, term->parts[i]);
  g_hash_table_insert(planner->masks, term, GSIZE_TO_POINTER(mask));
  if (term->kind == GROUND_CALL && !(mask & HAS_INNER) && planner->patterns.count < MOST_PATTERNS)
    vec_push(planner->store->arena, &planner->patterns, term);
  if ((term->kind == GROUND_AT_MOST || (term->kind == GROUND_EQUAL && term->count == 1)) &&
      !(mask & HAS_INNER) && planner->sums.count < MOST_PATTERNS)
    vec_push(planner->store->arena, &planner->sums, term);
  return mask;
}

// False unless the argument can be checked, or solved for the one variable that it lacks.
static bool find_move(Planner *planner, Ground *argument, Mask bound, RuleMove *move) {
  Mask missing = (Mask)variables_of(planner, argument) & ~bound;
  if (missing & (missing - 1)) return false;
  move->variable = g_bit_nth_lsf(missing, -1);
  if (!missing || argument->kind == GROUND_BOUND) return true;
  Ground *variable = planner->quantifier->parts[1 + move->variable];
  for (int i = 0; argument->kind == GROUND_SUM && i < argument->count; i++) {
    if (argument->parts[i] != variable) continue;
    move->factor = argument->factors[i];
    move->rest = ground_add(planner->store, argument, num_negate(move->factor), variable);
    return !(variables_of(planner, move->rest) & missing);
  }
  return false;
}

// Checks come as early as they can. Returns the variables that are bound afterwards.
static Mask find_step(Planner *planner, Ground *pattern, Mask bound, RuleStep *step) {
  *step = (RuleStep){.pattern = pattern};
  g_autofree bool *is_done = g_new0(bool, pattern->count);
  for (int pass = 0, idle = 0; idle < 2; pass++) {
    idle++;
    for (int i = 0; i < pattern->count; i++) {
      RuleMove move = {.argument = i};
      if (is_done[i] || !find_move(planner, pattern->parts[i], bound, &move) ||
          (pass % 2 == 0 && move.variable != RULE_NO_VARIABLE))
        continue;
      is_done[i] = true, idle = 0;
      vec_push(planner->store->arena, &step->moves, move);
      if (move.variable != RULE_NO_VARIABLE) bound |= 1U << move.variable;
    }
  }
  return bound;
}

static void add_plan(Planner *planner, RulePlan plan, RuleStep last, int cost) {
  plan.steps[plan.count++] = last;
  plan.cost = cost;
  vec_push(planner->store->arena, &planner->rule->plans, plan);
}

// The values on both sides of each comparison.
static void add_edge_plans(Planner *planner, RulePlan plan, int variable) {
  GroundStore *store = planner->store;
  vec_each (test, &planner->sums)
    for (int side = 0; side <= ((*test)->kind == GROUND_AT_MOST); side++) {
      RuleMove move = {.factor = num(1), .rest = ground_number(store, num(0))};
      if (!find_move(planner, (*test)->parts[0], ~(1U << variable), &move) ||
          move.variable != variable)
        continue;
      // The first value that fails the test lies one factor past the last that meets it.
      if (side)
        move.rest =
            ground_add(store, move.rest, num(-1), ground_number(store, num_abs(move.factor)));
      RuleStep step = {0};
      vec_push(store->arena, &step.moves, move);
      add_plan(planner, plan, step, EDGE_COST);
    }
}

// The last variable may be whatever some call has in its place, at the edge of a comparison, or any
// simple term.
static void add_loose_plans(Planner *planner, RulePlan plan, Mask chosen, int variable) {
  Arena *arena = planner->store->arena;
  uint64_t key = (uint64_t)variable << MOST_PATTERNS | chosen;
  vec_each (known, &planner->near)
    if (*known >> MOST_PATTERNS == (uint64_t)variable && (*known & key) == *known) return;
  if (planner->near.count == MOST_PLANS) return;
  vec_push(arena, &planner->near, key);
  int first = planner->rule->plans.count;
  vec_each (pattern, &planner->patterns)
    for (int i = 0; i < (*pattern)->count; i++) {
      bool is_new = (*pattern)->parts[i] == planner->quantifier->parts[1 + variable];
      for (int j = first; is_new && j < planner->rule->plans.count; j++) {
        const RuleStep *other = &planner->rule->plans.items[j].steps[plan.count];
        is_new = other->pattern->head != (*pattern)->head || other->moves.items->argument != i;
      }
      if (!is_new) continue;
      RuleStep step = {.pattern = *pattern};
      vec_push(arena, &step.moves, (RuleMove){.argument = i, .variable = variable});
      add_plan(planner, plan, step, LIKE_COST);
    }
  if (!plan.count) add_edge_plans(planner, plan, variable);
  RuleStep step = {0};
  vec_push(arena, &step.moves, (RuleMove){.variable = variable});
  add_plan(planner, plan, step, plan.count ? ANY_COST : LONE_COST);
  step.wants_index = true;
  if (plan.count) add_plan(planner, plan, step, INDEX_COST);
}

static bool is_covered(const Planner *planner, Mask chosen) {
  vec_each (cover, &planner->covers)
    if ((*cover & chosen) == *cover) return true;
  return false;
}

// Finds the plans of `length` patterns that have no shorter one within them.
static void extend(Planner *planner, RulePlan plan, Mask chosen, Mask bound, int length) {
  Mask missing = planner->used & ~bound;
  if (plan.count == length) {
    if (!(missing & (missing - 1)) && length < RULE_MOST_STEPS - 1)
      add_loose_plans(planner, plan, chosen, g_bit_nth_lsf(missing, -1));
    return;
  }
  for (int i = 0; i < planner->patterns.count && planner->tries++ < MOST_TRIES; i++) {
    Mask more = chosen | 1U << i;
    if (more == chosen || is_covered(planner, more) || planner->covers.count == MOST_PLANS)
      continue;
    RuleStep step;
    Mask now = find_step(planner, planner->patterns.items[i], bound, &step);
    if (step.moves.count < step.pattern->count || now == bound) continue;
    if (now == planner->used) {
      vec_push(planner->store->arena, &planner->covers, more);
      add_plan(planner, plan, step, 0);
      continue;
    }
    RulePlan longer = plan;
    longer.steps[longer.count++] = step;
    extend(planner, longer, more, now, length);
  }
}

Rule *rule_new(GroundStore *store, const Ground *quantifier, Ground *head) {
  Rule *rule = arena_one(store->arena, Rule);
  if (quantifier->count - 1 > RULE_MOST_VARIABLES) return rule;
  g_autoptr(GHashTable) masks = g_hash_table_new(NULL, NULL);
  Planner planner = {store, quantifier, quantifier->parts[1]->lowest, .masks = masks, .rule = rule};
  planner.used = (Mask)variables_of(&planner, quantifier->parts[0]);
  rule->call_count = planner.patterns.count;
  if (head) {
    RuleStep step;
    find_step(&planner, head, 0, &step);
    add_plan(&planner, (RulePlan){0}, step, 0);
  } else if (!planner.used) {
    vec_push(store->arena, &rule->plans, (RulePlan){0});
  }
  for (int length = 0; !head && planner.used && length <= RULE_MOST_STEPS; length++)
    extend(&planner, (RulePlan){0}, 0, 0, length);
  return rule;
}

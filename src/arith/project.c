// Gaussian, then Fourier-Motzkin elimination. Each derived fact is a combination of others, with
// positive factors for inequalities, so whatever is dropped on the way the result is implied.
#include "arith/project.h"

#include "arith/slice.h"

enum { COMBINATION_LIMIT = 256, PRUNING_THRESHOLD = 8 };

// A fact of the same kind as `fact`, without the variable. `other` is an equation, or both are
// inequalities in which the variable has opposite signs.
static Term cancel(Term fact, Term other, Term variable) {
  const TermNode *nodes[] = {term_node(fact), term_node(other)};
  Num own = term_coefficient(fact, variable), theirs = term_coefficient(other, variable);
  Num factors[] = {num_abs(theirs), num_sign(theirs) > 0 ? num_negate(own) : own};
  Monomial monomials[nodes[0]->count + nodes[1]->count];
  int count = 0;
  Num constant = num(0);
  for (int side = 0; side < 2; side++) {
    constant = num_add(constant, num_multiply(factors[side], nodes[side]->constant));
    for (int i = 0; i < nodes[side]->count; i++)
      monomials[count++] =
          (Monomial){num_multiply(factors[side], nodes[side]->monomials[i].coefficient),
                     nodes[side]->monomials[i].variable};
  }
  return term_make(nodes[0]->kind, constant, monomials, count);
}

// 1 or -1 if the monomials of one are those of the other times that, and otherwise 0.
static int parallel(const TermNode *a, const TermNode *b) {
  if (a->count != b->count || a->count == 0) return 0;
  int sign = num_sign(a->monomials[0].coefficient) * num_sign(b->monomials[0].coefficient);
  for (int i = 0; i < a->count; i++) {
    Num coefficient = b->monomials[i].coefficient;
    if (a->monomials[i].variable != b->monomials[i].variable ||
        !num_equal(a->monomials[i].coefficient, sign > 0 ? coefficient : num_negate(coefficient)))
      return 0;
  }
  return sign;
}

// Keeps only the stronger of parallel inequalities, and makes an equation of two that meet.
static void add_fact(Arena *arena, Terms *facts, Term fact) {
  if (fact == TERM_TRUE) return;
  const TermNode *node = term_node(fact);
  for (int i = 0; i < facts->count; i++) {
    if (facts->items[i] == fact) return;
    const TermNode *other = term_node(facts->items[i]);
    if (node->kind != TERM_NONNEGATIVE || other->kind != TERM_NONNEGATIVE) continue;
    int sign = parallel(node, other);
    if (sign > 0 && num_compare(other->constant, node->constant) < 0) return;
    bool meet = sign < 0 && num_equal(other->constant, num_negate(node->constant));
    if (sign <= 0 && !meet) continue;
    vec_remove(facts, i);
    add_fact(arena, facts, meet ? term_fact(TERM_EQUATION, fact) : fact);
    return;
  }
  vec_push(arena, facts, fact);
}

// Takes out and returns the facts that mention the variable.
static Terms extract(Arena *arena, Terms *facts, Term variable) {
  Terms taken = {0};
  int count = 0;
  vec_each (fact, facts) {
    if (term_mentions(*fact, variable)) vec_push(arena, &taken, *fact);
    else facts->items[count++] = *fact;
  }
  facts->count = count;
  return taken;
}

// Uses one equation to eliminate a variable, one with a small coefficient so as to lose no
// divisibility. False if no equation has a variable to eliminate.
static bool eliminate_by_equation(Arena *arena, Terms *facts, const TermMap *kept) {
  Term equation = TERM_NONE;
  const Monomial *best = NULL;
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    for (int i = 0; i < node->count && node->kind == TERM_EQUATION; i++) {
      const Monomial *monomial = &node->monomials[i];
      if (term_map_get(kept, monomial->variable) ||
          (best && num_compare(num_abs(monomial->coefficient), num_abs(best->coefficient)) >= 0))
        continue;
      best = monomial;
      equation = *fact;
    }
    if (best && num_is(num_abs(best->coefficient), 1)) break;
  }
  if (!best) return false;
  Terms taken = extract(arena, facts, best->variable);
  vec_each (fact, &taken) add_fact(arena, facts, cancel(*fact, equation, best->variable));
  return true;
}

// The variable whose elimination adds the fewest inequalities, or TERM_NONE if none is left.
static Term cheapest_variable(Arena *arena, const Terms *facts, const TermMap *kept) {
  typedef struct {
    Term variable;
    int lower, upper;
  } Tally;
  VEC(Tally) tallies = {0};
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    for (int i = 0; i < node->count; i++) {
      Term variable = node->monomials[i].variable;
      if (term_map_get(kept, variable)) continue;
      int at = 0;
      while (at < tallies.count && tallies.items[at].variable != variable) at++;
      if (at == tallies.count) vec_push(arena, &tallies, (Tally){variable, 0, 0});
      if (num_sign(node->monomials[i].coefficient) > 0) tallies.items[at].lower++;
      else tallies.items[at].upper++;
    }
  }
  const Tally *best = tallies.items;
  vec_each (tally, &tallies)
    if ((tally->lower - 1) * (tally->upper - 1) < (best->lower - 1) * (best->upper - 1))
      best = tally;
  return best ? best->variable : TERM_NONE;
}

// Removes those of the facts from `first` on that the rest imply.
static void prune_from(Terms *facts, int first) {
  for (int i = facts->count - 1; i >= first; i--) {
    Term fact = facts->items[i];
    facts->items[i] = TERM_TRUE;
    if (arith_entails(facts, fact)) vec_remove(facts, i);
    else facts->items[i] = fact;
  }
}

void project_prune(Terms *facts) { prune_from(facts, 0); }

static bool bounds_on_side(Term fact, Term variable, int sign) {
  return term_kind(fact) == TERM_NONNEGATIVE && num_sign(term_coefficient(fact, variable)) == sign;
}

static void eliminate_by_inequalities(Arena *arena, Terms *facts, Term variable) {
  Terms taken = extract(arena, facts, variable);
  int before = facts->count, combinations = 0;
  vec_each (lower, &taken) {
    if (!bounds_on_side(*lower, variable, 1)) continue;
    vec_each (upper, &taken)
      if (bounds_on_side(*upper, variable, -1) && combinations++ < COMBINATION_LIMIT)
        add_fact(arena, facts, cancel(*lower, *upper, variable));
  }
  if (facts->count - before <= taken.count || facts->count - before < PRUNING_THRESHOLD) return;
  prune_from(facts, before);
  int limit = before + taken.count + 2 * PRUNING_THRESHOLD;
  if (facts->count > limit) facts->count = limit;
}

// A disequation at the edge of its sum's range is an inequality, which survives elimination.
static Term sharpen(const Terms *facts, Term fact) {
  if (term_kind(fact) != TERM_DISEQUATION) return fact;
  Term sum = term_operand(fact);
  Interval range = arith_bounds(facts, sum);
  if (range.has_low && num_sign(range.low) >= 0) return term_lt(TERM_ZERO, sum);
  return range.has_high && num_sign(range.high) <= 0 ? term_lt(sum, TERM_ZERO) : fact;
}

Terms project_eliminate(Arena *arena, const Terms *facts, const Terms *kept) {
  Arena *scratch = arena_new();
  TermMap is_kept = {0};
  vec_each (variable, kept) term_map_set(scratch, &is_kept, *variable, TERM_TRUE);
  Terms relevant = slice_around(scratch, facts, kept), result = {0}, others = {0};
  Slices slices = slice_all(scratch, &relevant);
  bool contradictory = terms_contain(facts, TERM_FALSE);
  vec_each (slice, &slices) {
    Terms left = {0};
    vec_each (fact, slice) add_fact(scratch, &left, sharpen(slice, *fact));
    for (;;) {
      if (eliminate_by_equation(scratch, &left, &is_kept)) continue;
      Term variable = cheapest_variable(scratch, &left, &is_kept);
      if (!variable) break;
      eliminate_by_inequalities(scratch, &left, variable);
    }
    contradictory |= terms_contain(&left, TERM_FALSE);
    vec_each (fact, &left) {
      if (term_kind(*fact) == TERM_EQUATION) vec_push(arena, &result, *fact);
      else vec_push(scratch, &others, *fact);
    }
  }
  vec_each (fact, &others) vec_push(arena, &result, *fact);
  if (contradictory) {
    result.count = 0;
    vec_push(arena, &result, TERM_FALSE);
  }
  arena_free(scratch);
  return result;
}

Terms arith_project(Arena *arena, const Terms *facts, const Terms *kept) {
  Terms result = project_eliminate(arena, facts, kept);
  project_prune(&result);
  return result;
}

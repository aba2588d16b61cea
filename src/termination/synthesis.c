// By Farkas' lemma a linear condition holds on a polyhedron exactly if it holds at its vertices and
// along its rays, and each of those is a linear constraint on the unknown coefficients. They are
// found as needed: solve for the smallest coefficients, minimise each condition over its edge, and
// add the vertex or ray at which one fails. The linear program thus has no multipliers, and its
// size does not depend on the guards. (Gonnord, Monniaux and Radanne, PLDI 2015, use the same
// idea.)
#include "termination/synthesis.h"

#include "arith/affine.h"
#include "arith/arith.h"
#include "termination/relation.h"

#include <glib.h>

enum { NEW_ROWS_PER_ROUND = 16, MODEST_COEFFICIENT = 4, COEFFICIENT_BITS = 28 };
enum { UNKNOWN_LIMIT = 2000, ENTRY_LIMIT = 2000000, ALTERNATIVE_LIMIT = 4 };

// The unknowns of one function are a constant and then a coefficient for each variable.
typedef struct {
  Terms variables; // those of the case that its equations do not determine
  Ints positions;  // of each, among the case's variables
  int first;       // the first unknown of its function within a phase
} Template;

typedef struct {
  const Template *source, *target;
  Relation *relation; // observes the source's variables, then their targets' new values
} Link;

// A condition on a link is the phase whose function must fall, or `phases` for the lower bound.
typedef struct {
  int link, condition;
  int variable; // of the simplex
  Num scale;
} Row;

typedef struct {
  Arena *arena;
  Budget *budget;
  Template *templates;
  Link *links;
  int template_count, link_count, phases;
  int unknowns_per_phase, unknown_count;
  Simplex *simplex; // unknown u is column 2 u minus column 2 u + 1
  Form smallness;
  VEC(Row) rows;
  int row_limit;
  int chosen; // the link on which the last function must fall and be bounded
  Num *solution;
} Synthesis;

static Template template_new(Synthesis *synthesis, const Terms *variables, const Terms *facts) {
  Arena *arena = synthesis->arena;
  Terms equations = {0};
  for (int i = 0; i < facts->count; i++)
    if (term_kind(facts->items[i]) == TERM_EQUATION && term_is_over(facts->items[i], variables))
      vec_push(arena, &equations, facts->items[i]);
  Term *defined = arena_array(arena, Term, variables->count);
  if (equations.count) {
    Problem problem = problem_new(arena, &equations, variables, synthesis->budget);
    if (problem_simplify(&problem)) affine_join(&problem, &problem, variables, defined);
  }
  Template template = {.first = synthesis->unknowns_per_phase};
  for (int i = 0; i < variables->count; i++) {
    if (defined[i] || term_root(variables->items[i])) continue;
    vec_push(arena, &template.variables, variables->items[i]);
    vec_push(arena, &template.positions, i);
  }
  synthesis->unknowns_per_phase += 1 + template.variables.count;
  return template;
}

static const Template *template_of(const Synthesis *synthesis, const Component *component,
                                   int index) {
  int at = 0;
  while (component->cases.items[at] != index) at++;
  return &synthesis->templates[at];
}

static bool link_edges(Synthesis *synthesis, const CaseGraph *graph, const Component *component,
                       bool with_ranges) {
  for (int i = 0; i < synthesis->link_count; i++) {
    const Edge *edge = &graph->edges.items[component->edges.items[i]];
    Link *link = &synthesis->links[i];
    link->source = template_of(synthesis, component, edge->source);
    link->target = template_of(synthesis, component, edge->target);
    Terms observed = link->source->variables;
    observed.capacity = observed.count;
    for (int j = 0; j < link->target->positions.count; j++)
      vec_push(synthesis->arena, &observed, edge->updates->items[link->target->positions.items[j]]);
    link->relation =
        relation_new(synthesis->arena, &edge->facts, &observed, with_ranges, synthesis->budget);
    if (!link->relation) return false;
  }
  return true;
}

// Constants are free; coefficients are differences of non-negative columns, whose sum is kept low.
static void open_program(Synthesis *synthesis) {
  int columns = 2 * synthesis->unknown_count, count = 0;
  Interval *bounds = arena_array(synthesis->arena, Interval, columns);
  Monomial *costs = arena_array(synthesis->arena, Monomial, columns);
  for (int phase = 0; phase < synthesis->phases; phase++)
    for (int i = 0; i < synthesis->template_count; i++) {
      const Template *template = &synthesis->templates[i];
      int first = 2 * (phase * synthesis->unknowns_per_phase + template->first);
      bounds[first + 1] = interval_point(num(0));
      for (int j = 2; j < 2 + 2 * template->variables.count; j++) {
        bounds[first + j] = interval_from(num(0));
        costs[count++] = (Monomial){num(-1), (Term)(first + j)};
      }
    }
  synthesis->smallness = (Form){costs, count};
  synthesis->row_limit =
      MIN(64 + 2 * columns + 8 * synthesis->phases * synthesis->link_count, ENTRY_LIMIT / columns);
  synthesis->simplex =
      simplex_new(synthesis->arena, bounds, columns, synthesis->row_limit, synthesis->budget);
  synthesis->solution = arena_array(synthesis->arena, Num, synthesis->unknown_count);
}

// A condition is a signed sum of functions, each taken before or after the link.
typedef struct {
  int first_unknown, first_observed, count, sign;
} Part;

static int list_parts(const Synthesis *synthesis, const Link *link, int condition, Part parts[3]) {
  int count = 0, before = link->source->variables.count, stride = synthesis->unknowns_per_phase;
  if (condition > 0)
    parts[count++] = (Part){(condition - 1) * stride + link->source->first, 0, before, 1};
  if (condition == synthesis->phases) return count;
  parts[count++] = (Part){condition * stride + link->source->first, 0, before, 1};
  parts[count++] =
      (Part){condition * stride + link->target->first, before, link->target->variables.count, -1};
  return count;
}

// The least value of a condition under the present solution. False if there is none.
static bool minimize(const Synthesis *synthesis, const Link *link, int condition,
                     Fraction *minimum) {
  int observed = link->source->variables.count + link->target->variables.count;
  Num weights[observed + 1], constant = num(0);
  memset(weights, 0, sizeof weights);
  Part parts[3];
  for (int i = list_parts(synthesis, link, condition, parts) - 1; i >= 0; i--) {
    const Num *function = &synthesis->solution[parts[i].first_unknown];
    for (int j = -1; j < parts[i].count; j++) {
      Num *total = j < 0 ? &constant : &weights[parts[i].first_observed + j];
      *total = (parts[i].sign > 0 ? num_add : num_subtract)(*total, function[j + 1]);
    }
  }
  budget_spend(synthesis->budget, 20 + 2 * observed);
  if (!relation_minimize(link->relation, weights, minimum)) return false;
  minimum->numerator = num_add(minimum->numerator, num_multiply(constant, minimum->denominator));
  return true;
}

static bool is_strict(const Synthesis *synthesis, int link, int condition) {
  return condition < synthesis->phases - 1 ||
         (condition < synthesis->phases && link == synthesis->chosen);
}

static Interval row_range(const Synthesis *synthesis, const Row *row) {
  if (row->condition == synthesis->phases && row->link != synthesis->chosen) return (Interval){0};
  return interval_from(is_strict(synthesis, row->link, row->condition) ? row->scale : num(0));
}

static void add_row(Synthesis *synthesis, int link, int condition) {
  Generator witness = relation_witness(synthesis->links[link].relation);
  VEC(Monomial) monomials = {0};
  Part parts[3];
  for (int i = list_parts(synthesis, &synthesis->links[link], condition, parts) - 1; i >= 0; i--)
    for (int j = -1; j < parts[i].count; j++) {
      Num value = j < 0 ? witness.scale : witness.values[parts[i].first_observed + j];
      if (!num_sign(value)) continue;
      if (parts[i].sign < 0) value = num_negate(value);
      Term column = (Term)(2 * (parts[i].first_unknown + j + 1));
      vec_push(synthesis->arena, &monomials, (Monomial){value, column});
      if (j >= 0) vec_push(synthesis->arena, &monomials, (Monomial){num_negate(value), column + 1});
    }
  Row row = {link, condition, 0, witness.scale};
  row.variable = simplex_add_row(synthesis->simplex, (Form){monomials.items, monomials.count},
                                 row_range(synthesis, &row));
  vec_push(synthesis->arena, &synthesis->rows, row);
}

// Any finite lower bound will do, since a constant can be added to all functions at once.
static bool holds(const Synthesis *synthesis, int link, int condition) {
  Fraction minimum;
  return minimize(synthesis, &synthesis->links[link], condition, &minimum) &&
         (condition == synthesis->phases ||
          num_sign(minimum.numerator) >= is_strict(synthesis, link, condition));
}

// False if a coefficient is so large that it must be trading one type's range against another's.
static bool read_solution(Synthesis *synthesis) {
  Fraction values[synthesis->unknown_count];
  for (int i = 0; i < synthesis->unknown_count; i++) {
    values[i] = simplex_value(synthesis->simplex, 2 * i);
    if (num_sign(values[i].numerator)) continue;
    values[i] = simplex_value(synthesis->simplex, 2 * i + 1);
    values[i].numerator = num_negate(values[i].numerator);
  }
  fractions_clear(values, synthesis->unknown_count, synthesis->solution);
  for (int i = 0; i < synthesis->smallness.count; i++)
    if (num_bit_length(synthesis->solution[synthesis->smallness.monomials[i].variable / 2]) >
        COEFFICIENT_BITS)
      return false;
  return true;
}

static bool solve_for_link(Synthesis *synthesis, int chosen) {
  int previous = synthesis->chosen;
  synthesis->chosen = chosen;
  vec_each (row, &synthesis->rows)
    if (row->link == chosen || row->link == previous)
      simplex_set_bounds(synthesis->simplex, row->variable, row_range(synthesis, row));
  for (;;) {
    Fraction cost;
    if (simplex_check(synthesis->simplex) != ANSWER_FEASIBLE ||
        !simplex_maximize(synthesis->simplex, synthesis->smallness, &cost) ||
        !read_solution(synthesis))
      return false;
    int added = 0;
    for (int i = 0; i < synthesis->link_count && added < NEW_ROWS_PER_ROUND; i++) {
      int link = (chosen + i) % synthesis->link_count;
      for (int condition = 0; condition < synthesis->phases + (link == chosen); condition++) {
        if (holds(synthesis, link, condition)) continue;
        if (budget_exhausted(synthesis->budget) || synthesis->rows.count == synthesis->row_limit)
          return false;
        add_row(synthesis, link, condition);
        added++;
      }
      if (added && link == chosen) break;
    }
    if (!added) return true;
  }
}

// What to add to a single phase's functions so that they are at least 0 wherever they are bounded.
static Num lift(const Synthesis *synthesis) {
  Interval needed = {0};
  for (int i = 0; i < synthesis->link_count && synthesis->phases == 1; i++) {
    Fraction minimum;
    if (minimize(synthesis, &synthesis->links[i], 1, &minimum))
      interval_meet(&needed, interval_from(num_floor_divide(num_negate(minimum.numerator),
                                                            minimum.denominator)));
  }
  return needed.low;
}

// Also sets `size` to the largest coefficient, once their common factor is taken out.
static Term *first_functions(const Synthesis *synthesis, Arena *arena, Num *size) {
  Term *functions = arena_array(arena, Term, synthesis->template_count);
  Num offset = lift(synthesis), largest = num(0), common = num(0);
  for (int i = 0; i < synthesis->template_count; i++) {
    const Template *template = &synthesis->templates[i];
    const Num *unknowns = &synthesis->solution[template->first];
    Monomial monomials[template->variables.count + 1];
    for (int j = 0; j < template->variables.count; j++) {
      monomials[j] = (Monomial){unknowns[j + 1], template->variables.items[j]};
      common = num_gcd(unknowns[j + 1], common);
      if (num_compare(num_abs(unknowns[j + 1]), largest) > 0) largest = num_abs(unknowns[j + 1]);
    }
    functions[i] =
        term_make(TERM_SUM, num_add(unknowns[0], offset), monomials, template->variables.count);
  }
  *size = num_sign(common) ? num_quotient(largest, common) : common;
  return functions;
}

// Large coefficients often encode a lexicographic order, which another link shows more plainly.
static Term *choose_functions(Synthesis *synthesis, Arena *arena) {
  Term *best = NULL;
  Num best_size = num(0);
  int found = 0;
  for (int link = 0; link < synthesis->link_count && found < ALTERNATIVE_LIMIT; link++) {
    if (budget_exhausted(synthesis->budget)) break;
    if (!solve_for_link(synthesis, link)) continue;
    found++;
    Num size;
    Term *functions = first_functions(synthesis, arena, &size);
    if (synthesis->phases > 1 || num_compare(size, num(MODEST_COEFFICIENT)) <= 0) return functions;
    if (best && num_compare(size, best_size) >= 0) continue;
    best = functions;
    best_size = size;
  }
  return best;
}

Term *synthesize(Prover *prover, const Component *component, int phases, bool with_ranges) {
  const CaseGraph *graph = &prover->graph;
  Arena *arena = arena_new();
  Synthesis synthesis = {.arena = arena,
                         .budget = &prover->budget,
                         .templates = arena_array(arena, Template, component->cases.count),
                         .links = arena_array(arena, Link, component->edges.count),
                         .template_count = component->cases.count,
                         .link_count = component->edges.count,
                         .phases = phases};
  for (int i = 0; i < component->cases.count; i++) {
    int index = component->cases.items[i];
    synthesis.templates[i] =
        template_new(&synthesis, case_variables(graph, index), &graph->cases.items[index].facts);
  }
  synthesis.unknown_count = phases * synthesis.unknowns_per_phase;
  Term *functions = NULL;
  if (synthesis.unknown_count <= UNKNOWN_LIMIT &&
      link_edges(&synthesis, graph, component, with_ranges)) {
    open_program(&synthesis);
    functions = choose_functions(&synthesis, graph->arena);
  }
  arena_free(arena);
  return functions;
}

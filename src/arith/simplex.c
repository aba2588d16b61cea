// A row of the tableau stands for
//   denominator * basic = value + sum of coefficient[c] * (nonbasic[c] - its current value).
// Nonbasic variables only ever rest on integers, so every entry is an integer.
#include "arith/simplex.h"

#include "arith/effort.h"

#include <assert.h>

enum { DENOMINATOR, VALUE, FIRST_COLUMN };
enum { WIDE_COST = 16, LARGE_COST = 256 };

typedef struct {
  Interval bounds;
  Num value; // while nonbasic
  bool basic;
  int place; // its row, or its position within each row
} Variable;

struct Simplex {
  Arena *arena;
  Budget *budget;
  Variable *variables;
  Num **rows; // the one after the last holds the objective
  int *basic, *nonbasic;
  int *support; // scratch: where the pivot row is not 0
  int width, row_count, row_limit;
  int ray_column, ray_direction; // the last move that the objective called for
};

Simplex *simplex_new(Arena *arena, const Interval *bounds, int columns, int row_limit,
                     Budget *budget) {
  int width = FIRST_COLUMN + columns;
  Simplex *simplex = arena_one(arena, Simplex);
  *simplex = (Simplex){.arena = arena,
                       .budget = budget,
                       .variables = arena_array(arena, Variable, columns + row_limit),
                       .rows = arena_array(arena, Num *, row_limit + 1),
                       .basic = arena_array(arena, int, row_limit),
                       .nonbasic = arena_array(arena, int, width),
                       .support = arena_array(arena, int, width),
                       .width = width,
                       .row_limit = row_limit};
  for (int i = 0; i < columns; i++) {
    assert(!interval_is_empty(&bounds[i]));
    simplex->variables[i] =
        (Variable){bounds[i], interval_smallest(&bounds[i]), false, FIRST_COLUMN + i};
    simplex->nonbasic[FIRST_COLUMN + i] = i;
  }
  return simplex;
}

// Num's product, with a shorter way for machine words.
static inline Num times(Num a, Num b) {
  if (num_fits_int64(a) && num_fits_int64(b)) {
    __int128 product = (__int128)num_int64(a) * num_int64(b);
    if (num_word_fits(product)) return (Num){product};
  }
  return num_multiply(a, b);
}

static void scale_row(Num *row, int width, Num factor) {
  if (num_is(factor, 1)) return;
  for (int i = 0; i < width; i++)
    if (num_sign(row[i])) row[i] = times(row[i], factor);
}

static void reduce_row(Num *row, int width) {
  Num divisor = row[DENOMINATOR];
  for (int i = width - 1; i >= VALUE && !num_is(divisor, 1); i--)
    if (num_sign(row[i])) divisor = num_gcd(row[i], divisor);
  if (num_is(divisor, 1)) return;
  for (int i = 0; i < width; i++)
    if (num_sign(row[i])) row[i] = num_quotient(row[i], divisor);
}

// Writes the form, in terms of the nonbasic variables, into the row after the last.
static Num *express(Simplex *simplex, Form form) {
  Num **slot = &simplex->rows[simplex->row_count];
  if (*slot) memset(*slot, 0, sizeof(Num) * (size_t)simplex->width);
  else *slot = arena_array(simplex->arena, Num, simplex->width);
  Num *row = *slot;
  row[DENOMINATOR] = num(1);
  for (int i = 0; i < form.count; i++) {
    const Variable *variable = &simplex->variables[form.monomials[i].variable];
    Num factor = times(form.monomials[i].coefficient, row[DENOMINATOR]);
    if (!variable->basic) {
      row[variable->place] = num_add(row[variable->place], factor);
      row[VALUE] = num_add(row[VALUE], times(factor, variable->value));
      continue;
    }
    const Num *definition = simplex->rows[variable->place];
    scale_row(row, simplex->width, definition[DENOMINATOR]);
    for (int j = VALUE; j < simplex->width; j++)
      if (num_sign(definition[j])) row[j] = num_add(row[j], times(factor, definition[j]));
    reduce_row(row, simplex->width);
  }
  budget_spend(simplex->budget, simplex->width);
  return row;
}

int simplex_add_row(Simplex *simplex, Form form, Interval range) {
  assert(simplex->row_count < simplex->row_limit && !interval_is_empty(&range));
  express(simplex, form);
  int row = simplex->row_count++, variable = simplex->width - FIRST_COLUMN + row;
  simplex->variables[variable] = (Variable){.bounds = range, .basic = true, .place = row};
  simplex->basic[row] = variable;
  return variable;
}

// The steps that rewriting a row took. Numbers beyond the inline ones are slow and stay in memory.
static int64_t row_cost(const Num *row, int support, int width) {
  int64_t entries = num_is(row[DENOMINATOR], 1) ? support : support + width;
  if (!num_is_inline(row[DENOMINATOR]) || !num_is_inline(row[VALUE])) return LARGE_COST * entries;
  return num_fits_int64(row[DENOMINATOR]) ? entries : WIDE_COST * entries;
}

// Makes the basic variable of a row nonbasic at `target`, in exchange for that of `column`, and
// rewrites the first `row_count` rows to match.
static void pivot(Simplex *simplex, int pivot_row, int column, Num target, int row_count) {
  Variable *leaving = &simplex->variables[simplex->basic[pivot_row]];
  Variable *entering = &simplex->variables[simplex->nonbasic[column]];
  Num *solved = simplex->rows[pivot_row];
  Num coefficient = solved[column], denominator = solved[DENOMINATOR];
  solved[VALUE] = num_subtract(solved[VALUE], times(denominator, target));
  // A fixed variable never moves again, so its column may as well be 0.
  solved[column] = interval_is_point(&leaving->bounds) ? num(0) : num_negate(denominator);
  solved[DENOMINATOR] = num_abs(coefficient);
  int support = 0;
  for (int i = VALUE; i < simplex->width; i++) {
    if (!num_sign(solved[i])) continue;
    if (num_sign(coefficient) > 0) solved[i] = num_negate(solved[i]);
    simplex->support[support++] = i;
  }
  int64_t steps = simplex->width + row_count;
  for (int r = 0; r < row_count; r++) {
    Num *row = simplex->rows[r], factor = row[column];
    if (r == pivot_row || !num_sign(factor)) continue;
    row[column] = num(0);
    scale_row(row, simplex->width, solved[DENOMINATOR]);
    for (int s = 0; s < support; s++) {
      int i = simplex->support[s];
      row[i] = num_add(row[i], times(factor, solved[i]));
    }
    steps += row_cost(row, support, simplex->width);
    reduce_row(row, simplex->width);
  }
  solved[VALUE] = num_add(solved[VALUE], times(solved[DENOMINATOR], entering->value));
  budget_spend(simplex->budget, steps);
  effort_add(steps);
  *leaving = (Variable){leaving->bounds, target, false, column};
  *entering = (Variable){entering->bounds, num(0), true, pivot_row};
  simplex->basic[pivot_row] = (int)(entering - simplex->variables);
  simplex->nonbasic[column] = (int)(leaving - simplex->variables);
}

static void move_nonbasic(Simplex *simplex, Variable *variable, Num target, int row_count) {
  Num step = num_subtract(target, variable->value);
  variable->value = target;
  for (int r = 0; r < row_count; r++) {
    Num *row = simplex->rows[r];
    row[VALUE] = num_add(row[VALUE], times(row[variable->place], step));
  }
  budget_spend(simplex->budget, row_count);
}

static bool has_end(const Interval *range, int direction) {
  return direction > 0 ? range->has_high : range->has_low;
}

static Num end(const Interval *range, int direction) {
  return direction > 0 ? range->high : range->low;
}

// How far a row's variable can go in a direction in which it is bounded, times its denominator.
static Num slack(const Num *row, const Interval *bounds, int direction) {
  Num gap = num_subtract(times(end(bounds, direction), row[DENOMINATOR]), row[VALUE]);
  return direction > 0 ? gap : num_negate(gap);
}

// The direction in which a row's variable is out of bounds, or 0.
static int excess(const Simplex *simplex, int row) {
  const Interval *bounds = &simplex->variables[simplex->basic[row]].bounds;
  if (bounds->has_low && num_sign(slack(simplex->rows[row], bounds, -1)) < 0) return -1;
  return bounds->has_high && num_sign(slack(simplex->rows[row], bounds, 1)) < 0;
}

// A column that can move the row in that direction, or 0. Taking the least variable is Bland's
// rule, which cannot cycle; unit coefficients keep the entries small.
static int choose_column(const Simplex *simplex, const Num *row, int direction, bool prefer_units) {
  int best = 0;
  bool best_is_unit = false;
  for (int i = FIRST_COLUMN; i < simplex->width; i++) {
    int needed = direction * num_sign(row[i]);
    if (!needed) continue;
    const Variable *variable = &simplex->variables[simplex->nonbasic[i]];
    if (has_end(&variable->bounds, needed) &&
        num_equal(variable->value, end(&variable->bounds, needed)))
      continue;
    bool is_unit = prefer_units && num_is(num_abs(row[i]), 1);
    if (!best || is_unit > best_is_unit ||
        (is_unit == best_is_unit && simplex->nonbasic[i] < simplex->nonbasic[best])) {
      best = i;
      best_is_unit = is_unit;
    }
  }
  return best;
}

Answer simplex_check(Simplex *simplex) {
  for (int pivots = 0; budget_spend(simplex->budget, simplex->row_count); pivots++) {
    int row = -1;
    for (int r = 0; r < simplex->row_count; r++)
      if ((row < 0 || simplex->basic[r] < simplex->basic[row]) && excess(simplex, r)) row = r;
    if (row < 0) return ANSWER_FEASIBLE;
    int direction = excess(simplex, row);
    int column = choose_column(simplex, simplex->rows[row], -direction, pivots < simplex->width);
    if (!column) return ANSWER_INFEASIBLE;
    Num target = end(&simplex->variables[simplex->basic[row]].bounds, direction);
    pivot(simplex, row, column, target, simplex->row_count);
  }
  return ANSWER_UNKNOWN;
}

// Moves a column's variable until it or a basic variable meets a bound. False if none does.
static bool advance(Simplex *simplex, int column, int direction) {
  Variable *moved = &simplex->variables[simplex->nonbasic[column]];
  bool limited = has_end(&moved->bounds, direction);
  Num target = end(&moved->bounds, direction);
  Fraction limit = {num_abs(num_subtract(target, moved->value)), num(1)};
  int limiting = -1;
  for (int r = 0; r < simplex->row_count; r++) {
    const Num *row = simplex->rows[r];
    const Interval *bounds = &simplex->variables[simplex->basic[r]].bounds;
    int heading = direction * num_sign(row[column]);
    if (!heading || !has_end(bounds, heading)) continue;
    Fraction room = {slack(row, bounds, heading), num_abs(row[column])};
    int order = !limited ? -1
                         : num_compare(times(room.numerator, limit.denominator),
                                       times(limit.numerator, room.denominator));
    if (order < 0 ||
        (order == 0 && limiting >= 0 && simplex->basic[r] < simplex->basic[limiting])) {
      limited = true;
      limit = room;
      limiting = r;
      target = end(bounds, heading);
    }
  }
  if (limiting >= 0) pivot(simplex, limiting, column, target, simplex->row_count + 1);
  else if (limited) move_nonbasic(simplex, moved, target, simplex->row_count + 1);
  return limited;
}

bool simplex_maximize(Simplex *simplex, Form form, Fraction *maximum) {
  const Num *objective = express(simplex, form);
  while (budget_spend(simplex->budget, simplex->row_count)) {
    int column = choose_column(simplex, objective, 1, false);
    if (!column) {
      *maximum = (Fraction){objective[VALUE], objective[DENOMINATOR]};
      return true;
    }
    simplex->ray_column = column;
    simplex->ray_direction = num_sign(objective[column]);
    if (!advance(simplex, column, simplex->ray_direction)) return false;
  }
  return false;
}

void simplex_set_bounds(Simplex *simplex, int variable, Interval range) {
  Variable *changed = &simplex->variables[variable];
  assert(!interval_is_point(&changed->bounds) && !interval_is_empty(&range));
  changed->bounds = range;
  if (!changed->basic && !interval_contains(&range, changed->value))
    move_nonbasic(simplex, changed, interval_smallest(&range), simplex->row_count);
}

Fraction simplex_value(const Simplex *simplex, int variable) {
  const Variable *found = &simplex->variables[variable];
  if (!found->basic) return (Fraction){found->value, num(1)};
  return (Fraction){simplex->rows[found->place][VALUE], simplex->rows[found->place][DENOMINATOR]};
}

Fraction simplex_ray(const Simplex *simplex, int variable) {
  const Variable *found = &simplex->variables[variable];
  Num direction = num(simplex->ray_direction);
  if (!found->basic)
    return (Fraction){found->place == simplex->ray_column ? direction : num(0), num(1)};
  const Num *row = simplex->rows[found->place];
  return (Fraction){times(direction, row[simplex->ray_column]), row[DENOMINATOR]};
}

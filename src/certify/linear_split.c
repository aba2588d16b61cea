// Splitting on the given variables may never end where equations such as 2x = 2y + 1 are at fault.
// So the variables are first changed, by steps that map integers to integers in both directions,
// until the equations fix some of the new ones and do not mention the rest.
#include "certify/linear_split.h"

// A sum of the given variables, and its value at the point times the common denominator.
typedef struct {
  Term sum;
  Num value;
} Measured;

typedef struct {
  LinearMatrix *matrix;
  Num denominator;
  Measured *basis; // the variables that the rows are over
  bool *is_fixed;
  Num *slacks; // the value of each fact's sum, times the denominator
} Lattice;

static Measured measured_add(Measured a, Num factor, Measured b) {
  return (Measured){term_add_scaled(a.sum, factor, b.sum),
                    num_add(a.value, num_multiply(factor, b.value))};
}

static Lattice lattice_new(Arena *arena, LinearMatrix *matrix, const Fraction *point) {
  int width = matrix->variables.count;
  Lattice lattice = {matrix, num(1), arena_array(arena, Measured, width),
                     arena_array(arena, bool, width), arena_array(arena, Num, matrix->facts.count)};
  for (int j = 0; j < width; j++) {
    Num shared = num_gcd(lattice.denominator, point[j].denominator);
    lattice.denominator =
        num_multiply(lattice.denominator, num_quotient(point[j].denominator, shared));
  }
  for (int j = 0; j < width; j++) {
    Num scale = num_quotient(lattice.denominator, point[j].denominator);
    lattice.basis[j] =
        (Measured){matrix->variables.items[j], num_multiply(point[j].numerator, scale)};
  }
  for (int i = 0; i < matrix->facts.count; i++) {
    Num slack = num_multiply(term_constant(matrix->facts.items[i].sum), lattice.denominator);
    for (int j = 0; j < width; j++)
      slack = num_add(slack, num_multiply(matrix->rows[i][j], lattice.basis[j].value));
    lattice.slacks[i] = slack;
  }
  return lattice;
}

// a * x + b * y is a * (x + q * y) + (b - q * a) * y.
static void shear(Lattice *lattice, int x, int y, Num q) {
  for (int i = 0; i < lattice->matrix->facts.count; i++) {
    Num *row = lattice->matrix->rows[i];
    row[y] = num_subtract(row[y], num_multiply(q, row[x]));
  }
  lattice->basis[x] = measured_add(lattice->basis[x], q, lattice->basis[y]);
}

// Euclid's algorithm on the columns, until the equation has one variable that is not yet fixed.
static void fix_by_equation(Lattice *lattice, const Num *row) {
  int width = lattice->matrix->variables.count;
  for (;;) {
    int least = -1, count = 0;
    for (int j = 0; j < width; j++) {
      if (lattice->is_fixed[j] || !num_sign(row[j])) continue;
      count++;
      if (least < 0 || num_compare(num_abs(row[j]), num_abs(row[least])) < 0) least = j;
    }
    if (count == 1) lattice->is_fixed[least] = true;
    if (count <= 1) return;
    for (int j = 0; j < width; j++)
      if (j != least && !lattice->is_fixed[j] && num_sign(row[j]))
        shear(lattice, least, j, num_quotient(row[j], row[least]));
  }
}

// How far the sum is above the nearest integer below it, times the denominator.
static Num fraction_of(const Lattice *lattice, Measured measured) {
  Num whole = num_floor_divide(measured.value, lattice->denominator);
  return num_subtract(measured.value, num_multiply(whole, lattice->denominator));
}

static Term rounded_up(const Lattice *lattice, Measured measured) {
  Num whole = num_floor_divide(measured.value, lattice->denominator);
  return term_add_constant(measured.sum, num_subtract(num(-1), whole));
}

// The inequality divided by the common factor of its free variables, if that excludes the point.
static Term find_cut(const Lattice *lattice, int index) {
  const Num *row = lattice->matrix->rows[index];
  int width = lattice->matrix->variables.count;
  Num factor = num(0);
  for (int j = 0; j < width; j++)
    if (!lattice->is_fixed[j]) factor = num_gcd(row[j], factor);
  if (num_compare(factor, num(1)) <= 0) return TERM_NONE;
  Measured divided = {TERM_ZERO, num(0)};
  for (int j = 0; j < width; j++)
    if (!lattice->is_fixed[j] && num_sign(row[j]))
      divided = measured_add(divided, num_quotient(row[j], factor), lattice->basis[j]);
  Num room = num_multiply(factor, fraction_of(lattice, divided));
  return num_compare(lattice->slacks[index], room) < 0 ? rounded_up(lattice, divided) : TERM_NONE;
}

// A large coefficient suggests a narrow range, as with the multiple that wrapping takes off.
static Term find_branch(const Lattice *lattice) {
  Term branch = TERM_NONE;
  Num largest = num(-1);
  for (int j = 0; j < lattice->matrix->variables.count; j++) {
    if (!num_sign(fraction_of(lattice, lattice->basis[j]))) continue;
    for (int i = 0; i < lattice->matrix->facts.count; i++) {
      Num size = num_abs(lattice->matrix->rows[i][j]);
      if (num_compare(size, largest) <= 0) continue;
      largest = size;
      branch = rounded_up(lattice, lattice->basis[j]);
    }
  }
  return branch;
}

static Term find_sum(Lattice *lattice) {
  const LinearFacts *facts = &lattice->matrix->facts;
  for (int i = 0; i < facts->count; i++)
    if (facts->items[i].kind == TERM_EQUATION) fix_by_equation(lattice, lattice->matrix->rows[i]);
  for (int j = 0; j < lattice->matrix->variables.count; j++)
    if (lattice->is_fixed[j] && num_sign(fraction_of(lattice, lattice->basis[j])))
      return rounded_up(lattice, lattice->basis[j]);
  for (int i = 0; i < facts->count; i++) {
    Term cut = facts->items[i].kind == TERM_NONNEGATIVE ? find_cut(lattice, i) : TERM_NONE;
    if (cut) return cut;
  }
  return find_branch(lattice);
}

bool linear_choose_split(Arena *arena, LinearMatrix *matrix, const Fraction *point,
                         Refutation *split) {
  Lattice lattice = lattice_new(arena, matrix, point);
  for (int i = 0; i < matrix->facts.count; i++) {
    if (matrix->facts.items[i].kind != TERM_DISEQUATION ||
        num_compare(num_abs(lattice.slacks[i]), lattice.denominator) >= 0)
      continue;
    *split = (Refutation){REFUTATION_DIFFER, .position = i};
    return true;
  }
  *split = (Refutation){REFUTATION_SPLIT, .sum = find_sum(&lattice)};
  return split->sum != TERM_NONE;
}

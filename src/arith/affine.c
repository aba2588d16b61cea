// Each problem gives a variable as a form over its own free variables, plus a constant. Put the two
// forms and the difference of the constants side by side: a combination of variables is the same
// constant in both problems exactly if that combination of these vectors is 0.
#include "arith/affine.h"

typedef struct {
  Num *entries; // the vector, then which combination of the variables it stands for
  int leading;  // its first entry that is not 0
} Vector;

// Subtracts from `entries` the multiple of a vector that clears the vector's leading entry.
static void reduce(Num *entries, const Vector *vector, int width) {
  Num factor = entries[vector->leading], scale = vector->entries[vector->leading];
  if (!num_sign(factor)) return;
  Num divisor = num(0);
  for (int i = 0; i < width; i++) {
    if (!num_sign(entries[i]) && !num_sign(vector->entries[i])) continue;
    entries[i] =
        num_subtract(num_multiply(scale, entries[i]), num_multiply(factor, vector->entries[i]));
    divisor = num_gcd(entries[i], divisor);
  }
  for (int i = 0; i < width && !num_is(divisor, 1); i++)
    if (num_sign(entries[i])) entries[i] = num_quotient(entries[i], divisor);
}

// Returns the constant.
static Num write_form(Num *entries, const Problem *problem, Term variable) {
  Num constant;
  Form form = problem_form(problem, variable, &constant);
  for (int i = 0; i < form.count; i++)
    entries[form.monomials[i].variable] = form.monomials[i].coefficient;
  return constant;
}

static Term equation_of(const Num *combination, const Num *constants, const Terms *variables) {
  Monomial monomials[variables->count];
  int count = 0;
  Num constant = num(0);
  for (int i = 0; i < variables->count; i++) {
    if (!num_sign(combination[i])) continue;
    monomials[count++] = (Monomial){combination[i], variables->items[i]};
    constant = num_subtract(constant, num_multiply(combination[i], constants[i]));
  }
  return term_make(TERM_EQUATION, constant, monomials, count);
}

void affine_join(const Problem *first, const Problem *second, const Terms *variables,
                 Term *defined) {
  Arena *arena = first->arena;
  int length = first->variables.count + second->variables.count + 1;
  int width = length + variables->count;
  Num *constants = arena_array(arena, Num, variables->count);
  Num *entries = arena_array(arena, Num, width);
  VEC(Vector) basis = {0};
  for (int i = 0; i < variables->count; i++) {
    memset(entries, 0, sizeof(Num) * (size_t)width);
    constants[i] = write_form(entries, first, variables->items[i]);
    entries[length - 1] = num_subtract(
        constants[i], write_form(entries + first->variables.count, second, variables->items[i]));
    entries[length + i] = num(1);
    vec_each (vector, &basis) reduce(entries, vector, width);
    int leading = 0;
    while (leading < length && !num_sign(entries[leading])) leading++;
    defined[i] = leading < length ? TERM_NONE : equation_of(entries + length, constants, variables);
    if (leading < length)
      vec_push(arena, &basis,
               (Vector){arena_copy(arena, entries, sizeof(Num) * (size_t)width), leading});
  }
}

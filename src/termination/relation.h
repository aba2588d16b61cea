// An edge as a rational polyhedron, seen through a list of sums: the values of some variables
// before and after it.
#pragma once

#include "arith/simplex.h"

typedef struct Relation Relation;

// A vertex of the polyhedron, with the coordinates values / scale, or a ray, with scale 0.
typedef struct {
  Num *values; // one for each observed sum
  Num scale;
} Generator;

// Forgets disequations, and unless `with_ranges` is set, the ranges of types. NULL if the budget
// runs out or the facts have no solution.
Relation *relation_new(Arena *arena, const Terms *facts, const Terms *observed, bool with_ranges,
                       Budget *budget);

// The least value of the observed sums under these weights. False if there is none, or if the
// budget runs out.
bool relation_minimize(Relation *relation, const Num *weights, Fraction *minimum);

// Where the last minimum lies, or the ray that showed there to be none.
Generator relation_witness(const Relation *relation);

// Multiplies fractions by their least common denominator, which it returns.
Num fractions_clear(const Fraction *fractions, int count, Num *integers);

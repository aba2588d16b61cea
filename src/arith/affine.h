// Karr's join: the equations that hold throughout two polyhedra. Not trusted.
#pragma once

#include "arith/problem.h"

// For each variable that is an affine function of earlier ones in both simplified problems, the
// same function in each, the equation that says so. That variable has no other equation.
// `defined` receives the equation, or TERM_NONE, of each variable.
void affine_join(const Problem *first, const Problem *second, const Terms *variables,
                 Term *defined);

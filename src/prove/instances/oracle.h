// Z3, asked only about formulas without quantifiers. To it, a quantified formula is an atom.
#pragma once

#include "prove/instances/ground.h"

typedef struct Oracle Oracle;

// NULL if Z3 cannot be loaded.
Oracle *oracle_new(GroundStore *store);
void oracle_free(Oracle *oracle);

// Forgets all that was asserted. Each check then has that many of Z3's steps.
void oracle_restart(Oracle *oracle, unsigned steps);
void oracle_assert(Oracle *oracle, Ground *formula);

typedef enum { ORACLE_CONTRADICTORY = -1, ORACLE_UNSURE, ORACLE_HAS_MODEL } OracleAnswer;
OracleAnswer oracle_check(Oracle *oracle);

// In the last model: an integer, 0 or 1 for a formula, or a number that stands for an element.
Num oracle_value(Oracle *oracle, Ground *term);

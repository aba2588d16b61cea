// Transition systems for tests, from text.
#pragma once

#include "kernel/ranking.h"
#include "support/linear.h"

// Reads "x, y; 0 > 1: y >= 1 -> x, y; 1 > 1: x > 0 -> x - y, y": the variables of every location,
// then each transition's locations, guard and updates, if any. Other letters are chosen freely. The
// prefix "0 > 1:" can be left out of the first transition, and "1 > 1:" of the others.
System system_parse(const Linear *linear, const char *text);

// A TermNamer for the variables of such a system, whose context is a Linear.
const char *system_name(void *linear, Term variable);

// The variables of a location, and then the one that its random transitions choose.
Terms system_scope(const Linear *linear, const System *system, int location);

void transition_randomize(const Linear *linear, const System *system, Transition *transition);

// Over x and y, with three locations, in one of two shapes that `round` picks.
System system_random(const Linear *linear, int round);

// An argument of transition invariants alone.
const Ranking *ranking_by_terminator(const Linear *linear, const System *system);

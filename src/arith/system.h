// Integer transition systems: what is left of a program, heap and all, when only its integers and
// the sizes of its structures are kept.
#pragma once

#include "logic/term.h"

typedef struct {
  Terms variables; // of this location alone; no other location shares one
  Terms invariant; // facts over them that hold whenever a run is here
} Location;

// A step is possible for any integers that satisfy the source's invariant and the guard. Variables
// that are not the source's are chosen freely on each step.
typedef struct {
  int source, target;
  Terms guard;
  Terms updates;   // one sum for each variable of the target
  bool is_excused; // a run that takes such steps infinitely often need not end
} Transition;

// Runs start at location 0, in any state that satisfies its invariant.
typedef struct {
  VEC(Location) locations;
  VEC(Transition) transitions;
} System;

// Equal for systems that differ only in the names of their variables.
uint64_t system_hash(const System *system);

// Which variables procedures share, and the conditions that rule out races on them.
#pragma once

#include "front/smallfoot/syntax.h"
#include "logic/term_map.h"

// Each takes in the procedures that are called. What happens to a variable inside a critical region
// that guards it does not count.
typedef enum {
  EFFECT_WRITES,   // a variable
  EFFECT_READS,    // a variable, or mentions it in a formula
  EFFECT_REQUIRES, // that its caller holds a resource
  EFFECT_SUFFERS,  // a parallel process's writes to a variable of a resource invariant
} EffectKind;

typedef struct {
  EffectKind kind;
  int subject; // the name of the variable or resource
  Name cause;  // the use of a variable that has this effect
} Effect;

typedef struct {
  VEC(Effect) effects;
  TermMap known;
  Diagnostics races;
} Conduct;

// Returns one for each procedure. Rejects a global that is passed to a procedure that uses it.
const Conduct *sharing_analyse(Source *source);

bool conduct_has(const Conduct *conduct, EffectKind kind, int subject);

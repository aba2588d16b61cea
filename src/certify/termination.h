// Translates termination arguments into the evidence that coq/Termination.v checks.
#pragma once

#include "certify/system_tree.h"
#include "kernel/ranking.h"

#define TERMINATION_CONSTRUCTORS                                                                   \
  "true false Transition Location Blocked Enters Depends Node Order Descent Doubling Summaries "   \
  "Ranking Trend CannotExtend ExtendsTo Ranked Cut TransitionInvariant "

// Sets the statement that the system has no infinite run, and its proof. Otherwise returns why not.
const char *termination_certify(Arena *arena, const System *system, const Ranking *ranking,
                                json_t **statement, json_t **proof);

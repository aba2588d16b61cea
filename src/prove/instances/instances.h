// Proof by instances. Z3 decides only formulas without quantifiers; each of its models shows which
// instances of the quantified ones to add next. Calls are matched by their values in the model, so
// a[o + i] matches any read of that array, which a prover's own triggers cannot do.
//
// Only instances, witnesses and definitions are ever added, so how they are chosen is not trusted.
#pragma once

#include "prove/problem.h"

// Keeps the terms of one declaration's goals.
typedef struct ProveInstances ProveInstances;

// NULL if Z3 cannot be loaded.
ProveInstances *prove_instances_new(FoLogic *logic);
void prove_instances_free(ProveInstances *instances);

// True only if the part holds. The attempt's options are ":level N", the highest cost of an
// instance, and ":work N", a number of steps.
bool prove_by_instances(ProveInstances *instances, const ProveAttempt *attempt, ProveAxioms axioms,
                        ProvePart part);

// Z3 as a library, which reads SMT-LIB.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct ProveZ3 ProveZ3;

// NULL, with a reason, if Z3 cannot be loaded.
ProveZ3 *prove_z3_load(Arena *arena, const char **reason);

// Drops all that Z3 has learnt, so that its next answers do not depend on earlier problems.
void prove_z3_forget(ProveZ3 *z3);

// Returns what Z3 prints, which the caller frees, or NULL. With `is_apart` it runs in a child that
// starts afresh; otherwise in this process, where its first options stay in force.
char *prove_z3_run(ProveZ3 *z3, const char *commands, double seconds, bool is_apart);

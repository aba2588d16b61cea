// Proof sessions: a file that says which step proved each goal. It only orders the search, so
// nothing in it can make a goal proved.
#pragma once

#include "base/source.h"

typedef struct ProveSession ProveSession;

// Reads the file, if there is one. NULL after an error.
ProveSession *prove_session_open(Arena *arena, const char *file, Diagnostics *errors);

// Starts a declaration. What is recorded of it replaces what the file has.
void prove_session_begin(ProveSession *session, const char *file, const char *name);
// The step that proved the goal last time, or NULL.
const char *prove_session_hint(const ProveSession *session, uint64_t goal);
// May be called in a forked process.
void prove_session_record(const ProveSession *session, uint64_t goal, const char *step);

// Writes the file all at once, keeping what other runs have put there meanwhile.
void prove_session_close(ProveSession *session, Diagnostics *errors);

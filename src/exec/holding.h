// Acquire and release, as ir/pairs.h has them. A state may list an object that is no longer held,
// unless it follows a script. A call by contract starts with nothing held.
#pragma once

#include "exec/transfer.h"

// These return false if they have stopped the state.
bool holding_note_call(const Transfer *t, const Function *callee);
bool holding_allows_return(const Transfer *t);

// What C's habits suggest of a function's numbers. Only for choosing what to try.
#pragma once

#include "kernel/proof.h"

// The name may be NULL.
bool conventions_name_length(const char *name);

// Facts about the precondition's arrays: that a length follows its array, and that parameters such
// as `low` and `high` are indexes in order. With `is_closed`, `high` is an index too.
Terms conventions_suggest(Arena *arena, const Function *function, const Heap *pre, bool is_closed);

// How many such parameters there are: 0, 2, or 3 with a middle.
int conventions_count_bounds(const Function *function);

// Whether it ties an array's length to another's or to two such indexes, or asks for a string where
// a length is given. Few callers would meet that.
bool conventions_break_lengths(const Function *function, const Heap *pre);
bool conventions_break_strings(const Heap *pre);

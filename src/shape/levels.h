// Skip lists: a list whose nodes may have further links, each of which jumps over a list of the
// level below.
#pragma once

#include "shape/fold.h"

// The predicate one level above `below`, whose last rule is a node that is followed by itself. The
// new link is at `offset` of the node.
Predicate *levels_add(Arena *arena, const Predicate *below, Term offset, Scalar pointer_type);

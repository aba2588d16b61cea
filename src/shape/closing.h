// Links of the input that may lead back: `prev` in a ring, `pprev` to the slot that holds a node,
// or a pointer to the owner of a list. Code that unlinks a node writes through them.
#pragma once

#include "explore/explore.h"

typedef struct {
  bool leads_back;
  bool is_shared; // by the nodes of a list; else each leads to the one before it
  int64_t gap;    // from where it points, to the link that leads on from there
} BackLink;

// For the next instruction, if it is the first access through such a link. `target` is where the
// link would point.
BackLink closing_find(const Explorer *explorer, const Walk *walk, Term *target);

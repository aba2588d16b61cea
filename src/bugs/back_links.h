// A walk gives each pointer of the input a block of its own. In real data `head->next->prev` leads
// back to `head`, so a store through it changes what the walk goes on to read there.
#pragma once

#include "explore/explore.h"

// The stores that a walk has made into blocks that lie two links or more from an argument.
typedef struct FarStore FarStore;

// Adds the walk's next instruction, if that is such a store.
const FarStore *back_links_note(Arena *arena, const Explorer *explorer, const Walk *walk,
                                const FarStore *stores);

// Whether the walk is about to read what one of the stores would have changed, had it gone back.
bool back_links_matter(const Explorer *explorer, const Walk *walk, const FarStore *stores);

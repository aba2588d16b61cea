// The forms that blocks of one kind take: by the constants in their tags, and by which of their
// owning links point back into the block itself.
#pragma once

#include "shape/roles.h"

typedef struct {
  const Block *example;            // NULL if the samples show none
  bool *may_be_null, *may_lead_on; // by field, for the links that own
  unsigned
      followers; // a bit for each variant that its blocks own, and the top one for anything else
} Variant;

typedef VEC(Variant) Variants;

// Treats as named the blocks that hold a constant which no other block of their sample does, such
// as a sentinel's, so that predicates leave them out.
void variants_set_markers_apart(const Samples *samples);

// Whether the field is an integer that takes a few constant values.
bool variants_is_tag(const Samples *samples, int kind, int field);

// At least one.
Variants variants_find(Arena *arena, const Samples *samples, const FieldRole *roles, int kind,
                       bool by_tags);

// The one other variant that always comes next, such as black after red; or NULL.
const Variant *variants_follower(const Variants *variants, const Variant *variant);

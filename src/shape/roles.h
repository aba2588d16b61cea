// What each field of a kind of block is for, judged from samples.
#pragma once

#include "shape/samples.h"

typedef enum {
  ROLE_UNSET,    // it may be undefined
  ROLE_DATA,     // defined, and no more is known
  ROLE_CONSTANT, // always `value`
  ROLE_OWNS,     // the one way to a block of kind `target`, if not null
  ROLE_SELF,     // points into its own block
  ROLE_BACK,     // points into the block of its own kind that owns it
  ROLE_SKIPS,    // if set, it leads further down the list, and `offset` counts how often it was
  ROLE_TAIL,     // points into a block of kind `target` that it owns through another field, if any
  ROLE_SHARED,   // the same throughout a structure
} Role;

typedef struct {
  Role role;
  Term value;
  int target;
  int64_t offset; // into the block that it points to
} FieldRole;

// By kind and then by field. Sets the owner of each block.
FieldRole **roles_assign(Arena *arena, const Samples *samples);

// How far into its target a link points.
int64_t content_offset(const Content *content);

// Whether a claim that held in `hits` of `total` cases is taken to be the rule.
static inline bool is_the_rule(int hits, int total) { return total > 0 && 10 * hits >= 8 * total; }

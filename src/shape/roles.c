#include "shape/roles.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 100 };

typedef struct {
  int kind, field;
  int target;  // the kind that it mostly points to, by preference its own
  int links;   // to other blocks of that kind
  int sharing; // how many of those go where another one goes
} Link;

typedef struct {
  Arena *arena;
  const Samples *samples;
  FieldRole **roles;
} Assigner;

int64_t content_offset(const Content *content) {
  return num_int64(
      term_constant(term_subtract(content->value.term, content->target->chunk->address)));
}

static Block *link_target(const Block *block, const Link *link) {
  Block *target = block->kind == link->kind ? block->contents[link->field].target : NULL;
  return target && target != block && target->kind == link->target ? target : NULL;
}

static Link measure_link(const Assigner *a, int kind, int field) {
  int *counts = arena_array(a->arena, int, a->samples->kinds.count);
  vec_each (block, &a->samples->blocks) {
    const Block *target = (*block)->kind == kind ? (*block)->contents[field].target : NULL;
    if (target && target != *block) counts[target->kind]++;
  }
  Link link = {kind, field, kind, 0, 0};
  for (int other = 0; other < a->samples->kinds.count; other++)
    if (counts[other] > counts[link.target] && counts[other] > 8 * counts[kind])
      link.target = other;
  link.links = counts[link.target];
  vec_each (block, &a->samples->blocks) {
    Block *target = link_target(*block, &link);
    if (!target) continue;
    link.sharing += target->owner != NULL;
    target->owner = *block;
  }
  vec_each (block, &a->samples->blocks) (*block)->owner = NULL;
  return link;
}

// Backbones come first: links within a kind, that do not share, and that are always kept up.
static int compare_links(const void *left, const void *right) {
  const Link *a = left, *b = right;
  int by_kind = (b->target == b->kind) - (a->target == a->kind);
  int by_sharing = 10 * a->sharing / a->links - 10 * b->sharing / b->links;
  bool is_close = 10 * abs(a->links - b->links) <= a->links + b->links;
  if (by_kind || by_sharing) return by_kind ? by_kind : by_sharing;
  if (!is_close) return b->links - a->links;
  return a->kind != b->kind ? a->kind - b->kind : a->field - b->field;
}

static bool is_above(const Block *candidate, const Block *block, int limit) {
  for (; block && limit > 0; block = block->owner, limit--)
    if (block == candidate) return true;
  return false;
}

// A block on a ring has an owner on that ring, and may still be where the ring is entered.
static bool can_own(const Block *block, const Block *target, int limit) {
  bool enters_ring = target->kind != block->kind && target->owner &&
                     target->owner->kind == target->kind && is_above(target, target->owner, limit);
  if (target->kind != block->kind && is_above(target, block, limit)) return false;
  return !target->owner || enters_ring;
}

static void try_ownership(const Assigner *a, const Link *link) {

  int possible = 0;
  const Content *example = NULL;
  vec_each (block, &a->samples->blocks) {
    const Block *target = link_target(*block, link);
    if (!target || !can_own(*block, target, LONGEST_CHAIN)) continue;
    possible++;
    example = &(*block)->contents[link->field];
  }
  if (!is_the_rule(possible - link->sharing, link->links)) return;
  a->roles[link->kind][link->field] =
      (FieldRole){ROLE_OWNS, TERM_NONE, link->target, content_offset(example)};
  vec_each (block, &a->samples->blocks) {
    Block *target = link_target(*block, link);
    if (target && can_own(*block, target, LONGEST_CHAIN)) target->owner = *block;
  }
}

static bool is_fixed(Term value) {
  return value &&
         (term_is_constant(value) || (term_root(value) && term_is_rigid(term_root(value))));
}

static int count_skips(const Assigner *a, int kind, int field) {
  int set = 0, ahead = 0, jumps = 0;
  vec_each (entry, &a->samples->blocks) {
    const Block *block = *entry,
                *target = block->kind == kind ? block->contents[field].target : NULL;
    if (!target) continue;
    set++;
    ahead += target != block && target->kind == kind && is_above(block, target, LONGEST_CHAIN) &&
             !is_above(target, block, LONGEST_CHAIN);
    jumps += target->owner != block;
  }
  return ahead == set && jumps ? set : 0;
}

// The kind of the owned blocks that the field points into, or -1.
static int find_tail(const Assigner *a, int kind, int field) {
  int set = 0, below = 0, target = -1;
  vec_each (block, &a->samples->blocks) {
    const Block *held = (*block)->kind == kind ? (*block)->contents[field].target : NULL;
    if (!held || held == *block) continue;
    set++;
    if (held->kind == kind || !is_above(*block, held, LONGEST_CHAIN)) continue;
    below++;
    target = held->kind;
  }
  if (target < 0 || !is_the_rule(below, set)) return -1;
  // A plain segment does not describe the way to the end of a skip list.
  for (int link = 0; link < a->samples->kinds.items[target].fields.count; link++)
    if (a->roles[target][link].role != ROLE_OWNS && count_skips(a, target, link)) return -1;
  return target;
}

static FieldRole judge_field(const Assigner *a, int kind, int field, bool only_unnamed) {
  int total = 0, defined = 0, constant = 0, self = 0, inner = 0, back = 0, shared = 0, outer = 0,
      to_owner = 0;
  FieldRole role = {ROLE_UNSET, TERM_NONE, 0, 0};
  int64_t self_offset = 0, back_offset = 0;
  vec_each (entry, &a->samples->blocks) {
    const Block *block = *entry, *owner = block->owner;
    if (block->kind != kind || (only_unnamed && block->is_named)) continue;
    const Content *content = &block->contents[field];
    if (total++ == 0) role.value = content->value.term;
    defined += !content->value.undefined;
    constant += content->value.term == role.value && is_fixed(role.value);
    if (content->target == block) self_offset = content_offset(content), self++;
    if (owner && owner->kind == kind) {
      inner++;
      if (content->target == owner) back_offset = content_offset(content), back++;
      shared += content->value.term && term_root(content->value.term) &&
                content->value.term == owner->contents[field].value.term;
    } else if (owner) {
      outer++;
      to_owner += content->target != NULL;
    }
  }
  if (total == 0) return only_unnamed ? judge_field(a, kind, field, false) : role;
  if (is_the_rule(back, inner)) return (FieldRole){ROLE_BACK, TERM_NONE, kind, back_offset};
  int skips = count_skips(a, kind, field);
  if (skips && (!inner || shared < inner)) return (FieldRole){ROLE_SKIPS, TERM_NONE, kind, skips};
  if (defined < total) return role;
  if (find_tail(a, kind, field) >= 0)
    return (FieldRole){ROLE_TAIL, TERM_NONE, find_tail(a, kind, field), 0};
  if (self == total) return (FieldRole){ROLE_SELF, TERM_NONE, kind, self_offset};
  role.role = constant == total                                          ? ROLE_CONSTANT
              : (inner ? shared == inner : is_the_rule(to_owner, outer)) ? ROLE_SHARED
                                                                         : ROLE_DATA;
  return role;
}

// Short runs seldom put two entries in one bucket of a table, but the type of the link tells.
static bool is_unused_chain(const Assigner *a, int kind, int field) {
  const Kind *own = &a->samples->kinds.items[kind];
  bool is_element = false, is_link = false;
  vec_each (block, &a->samples->blocks)
    is_element |= (*block)->kind == kind && (*block)->is_element;
  for (int i = 0; own->layout && i < own->layout->fields.count; i++) {
    const Field *member = &own->layout->fields.items[i];
    is_link |= term_int(member->offset) == own->fields.items[field].offset &&
               member->layout->target == own->layout;
  }
  return is_element && is_link && a->roles[kind][field].role == ROLE_CONSTANT &&
         a->roles[kind][field].value == TERM_ZERO;
}

FieldRole **roles_assign(Arena *arena, const Samples *samples) {
  Assigner a = {arena, samples, arena_array(arena, FieldRole *, samples->kinds.count)};
  VEC(Link) links = {0};
  for (int kind = 0; kind < samples->kinds.count; kind++) {
    a.roles[kind] = arena_array(arena, FieldRole, samples->kinds.items[kind].fields.count);
    for (int field = 0; field < samples->kinds.items[kind].fields.count; field++) {
      Link link = measure_link(&a, kind, field);
      if (link.links) vec_push(arena, &links, link);
    }
  }
  if (links.count) qsort(links.items, (size_t)links.count, sizeof(Link), compare_links);
  vec_each (link, &links) try_ownership(&a, link);
  for (int kind = 0; kind < samples->kinds.count; kind++)
    for (int field = 0; field < samples->kinds.items[kind].fields.count; field++)
      if (a.roles[kind][field].role != ROLE_OWNS)
        a.roles[kind][field] = judge_field(&a, kind, field, true);
  for (int kind = 0; kind < samples->kinds.count; kind++)
    for (int field = 0; field < samples->kinds.items[kind].fields.count; field++)
      if (is_unused_chain(&a, kind, field))
        a.roles[kind][field] = (FieldRole){ROLE_OWNS, TERM_NONE, kind, 0};
  return a.roles;
}

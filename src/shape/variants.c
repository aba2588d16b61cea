#include "shape/variants.h"

enum { MOST_TAG_VALUES = 4, MOST_VARIANTS = 8 };

static bool holds_number(const Samples *samples, const Block *block, int field) {
  Value value = block->contents[field].value;
  return value.term && term_is_constant(value.term) && !value.undefined &&
         samples->kinds.items[block->kind].fields.items[field].type.kind != SCALAR_POINTER;
}

// Whether two blocks of one sample share the value, or any constant if that is TERM_NONE.
static bool is_ever_repeated(const Samples *samples, int kind, int field, Term value) {
  vec_each (block, &samples->blocks) {
    if ((*block)->kind != kind || !holds_number(samples, *block, field)) continue;
    Term own = (*block)->contents[field].value.term;
    for (Block **other = block + 1;
         (!value || own == value) && other <= vec_last(&samples->blocks) &&
         (*other)->sample == (*block)->sample;
         other++)
      if ((*other)->kind == kind && (*other)->contents[field].value.term == own) return true;
  }
  return false;
}

void variants_set_markers_apart(const Samples *samples) {
  for (int kind = 0; kind < samples->kinds.count; kind++)
    for (int field = 0; field < samples->kinds.items[kind].fields.count; field++) {
      if (!variants_is_tag(samples, kind, field) ||
          !is_ever_repeated(samples, kind, field, TERM_NONE))
        continue;
      Term common[MOST_TAG_VALUES];
      Terms known = {common, 0, MOST_TAG_VALUES};
      vec_each (block, &samples->blocks) {
        Term value = (*block)->kind == kind ? (*block)->contents[field].value.term : TERM_NONE;
        if (!value || (*block)->is_named || terms_contain(&known, value)) continue;
        if (is_ever_repeated(samples, kind, field, value)) common[known.count++] = value;
        else (*block)->is_named = true;
      }
    }
}

bool variants_is_tag(const Samples *samples, int kind, int field) {
  Term values[MOST_TAG_VALUES];
  Terms known = {values, 0, MOST_TAG_VALUES};
  vec_each (block, &samples->blocks) {
    if ((*block)->kind != kind || (*block)->is_named) continue;
    if (!holds_number(samples, *block, field)) return false;
    if (terms_contain(&known, (*block)->contents[field].value.term)) continue;
    if (known.count == MOST_TAG_VALUES) return false;
    values[known.count++] = (*block)->contents[field].value.term;
  }
  return known.count > 0;
}

static bool is_alike(const Block *a, const Block *b, const FieldRole *roles, const bool *is_tag,
                     int fields) {
  for (int field = 0; field < fields; field++) {
    const Content *x = &a->contents[field], *y = &b->contents[field];
    // Within one kind, a link to the block itself is a ring of one.
    bool may_point_home = roles[field].role == ROLE_OWNS && roles[field].target != a->kind;
    if ((is_tag[field] && x->value.term != y->value.term) ||
        (may_point_home && (x->target == a) != (y->target == b)) ||
        (roles[field].role == ROLE_TAIL &&
         (x->target && x->target != a) != (y->target && y->target != b)))
      return false;
  }
  return true;
}

static int find_variant(const Variants *variants, const Block *block, const FieldRole *roles,
                        const bool *is_tag, int fields) {
  int index = 0;
  while (index < variants->count &&
         !is_alike(variants->items[index].example, block, roles, is_tag, fields))
    index++;
  return index;
}

static void find_followers(const Samples *samples, Variants *variants, const FieldRole *roles,
                           const bool *is_tag, int kind) {
  int fields = samples->kinds.items[kind].fields.count;
  vec_each (block, &samples->blocks)
    for (int field = 0; field < fields && (*block)->kind == kind && !(*block)->is_named; field++) {
      if (roles[field].role != ROLE_OWNS || roles[field].target != kind) continue;
      const Block *next = (*block)->contents[field].target;
      int follower = next && next->kind == kind
                         ? find_variant(variants, next, roles, is_tag, fields)
                         : variants->count;
      variants->items[find_variant(variants, *block, roles, is_tag, fields)].followers |=
          1U << (follower < variants->count ? follower : MOST_VARIANTS);
    }
}

static const Variant *only_follower(const Variants *variants, const Variant *variant) {
  for (int i = 0; i < variants->count; i++)
    if (variant->followers == 1U << i && &variants->items[i] != variant) return &variants->items[i];
  return NULL;
}

const Variant *variants_follower(const Variants *variants, const Variant *variant) {
  const Variant *follower = only_follower(variants, variant);
  return follower && !only_follower(variants, follower) ? follower : NULL;
}

Variants variants_find(Arena *arena, const Samples *samples, const FieldRole *roles, int kind,
                       bool by_tags) {
  int fields = samples->kinds.items[kind].fields.count;
  bool *is_tag = arena_array(arena, bool, fields);
  for (int field = 0; field < fields && by_tags; field++)
    is_tag[field] = variants_is_tag(samples, kind, field);
  Variants variants = {0};
  vec_each (entry, &samples->blocks) {
    const Block *block = *entry;
    if (block->kind != kind || block->is_named) continue;
    int index = find_variant(&variants, block, roles, is_tag, fields);
    if (index == variants.count)
      vec_push(
          arena, &variants,
          (Variant){block, arena_array(arena, bool, fields), arena_array(arena, bool, fields), 0});
    for (int field = 0; field < fields; field++) {
      bool is_null = block->contents[field].value.term == TERM_ZERO;
      // Only a tag tells where in a list a block stands.
      bool is_open = !by_tags && roles[field].role == ROLE_OWNS && roles[field].target == kind;
      variants.items[index].may_be_null[field] |= is_null || is_open;
      variants.items[index].may_lead_on[field] |= !is_null || is_open;
    }
  }
  if (variants.count > MOST_VARIANTS && by_tags)
    return variants_find(arena, samples, roles, kind, false);
  if (variants.count == 0 || variants.count > MOST_VARIANTS) {
    bool *always = memset(arena_array(arena, bool, fields), true, (size_t)fields);
    variants.count = 0;
    vec_push(arena, &variants, (Variant){NULL, always, always, 0});
  } else if (by_tags) {
    find_followers(samples, &variants, roles, is_tag, kind);
  }
  return variants;
}

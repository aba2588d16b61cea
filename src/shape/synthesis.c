#include "shape/synthesis.h"

#include "heap/predicate.h"
#include "shape/levels.h"
#include "shape/variants.h"

enum { LONGEST_CHAIN = 100 };

typedef struct {
  Arena *arena;
  const Samples *samples;
  FieldRole **roles;
  Detail detail;
  bool is_distinct;
  Predicate *predicates; // by kind
  Variants *variants;    // by kind
  int64_t *entries;      // by kind: how far into a block the pointer to it points
} Synthesiser;

// A node of a rule: its chunk's cells by field, of which some are not in use.
typedef struct {
  int kind;
  Term address;
  Term *values;
  const Variant *variant;
} Node;

static int field_count(const Synthesiser *s, int kind) {
  return s->samples->kinds.items[kind].fields.count;
}

static Role role_of(Synthesiser *s, int kind, int field) {
  const FieldRole *role = &s->roles[kind][field];
  bool is_link = s->samples->kinds.items[kind].fields.items[field].type.kind == SCALAR_POINTER;
  if (role->role == ROLE_UNSET || role->role == ROLE_SKIPS || role->role == ROLE_TAIL ||
      role->role == ROLE_OWNS || role->role == ROLE_DATA)
    return role->role;
  bool is_dropped = is_link ? s->detail == DETAIL_BACKBONE : s->detail != DETAIL_DATA;
  s->is_distinct |= is_link == is_dropped;
  return is_dropped ? ROLE_DATA : role->role;
}

static bool is_parameter(Role role) { return role == ROLE_BACK || role == ROLE_SHARED; }

// The field that makes a kind a list, or -1.
static int backbone(const Synthesiser *s, int kind) {
  int found = -1;
  for (int field = 0; field < field_count(s, kind); field++) {
    if (s->roles[kind][field].role != ROLE_OWNS || s->roles[kind][field].target != kind) continue;
    if (found >= 0) return -1;
    found = field;
  }
  return found;
}

// The last block of the list that a block owns through a field.
static const Block *last_of(const Synthesiser *s, const Block *owner, int field) {
  const Block *first = owner->contents[field].target, *last = first;
  int next = backbone(s, first->kind);
  for (int length = 0; next >= 0 && length < LONGEST_CHAIN; length++) {
    const Block *following = last->contents[next].target;
    if (!following || following->kind != first->kind || following == first) break;
    last = following;
  }
  return last;
}

// What a field of the first or last block of an inner structure holds, seen from the owner.
typedef struct {
  enum { SEEN_VARIOUS, SEEN_NULL, SEEN_OWNER, SEEN_FIRST, SEEN_LAST, SEEN_FIELD } kind;
  int64_t place; // an offset into the block, or the owner's field
} Seen;

static Seen see(const Synthesiser *s, const Block *owner, int field, const Content *content) {
  if (content->value.term == TERM_ZERO) return (Seen){SEEN_NULL, 0};
  if (content->target == owner) return (Seen){SEEN_OWNER, content_offset(content)};
  for (int other = 0; other < field_count(s, owner->kind); other++)
    if (is_parameter(s->roles[owner->kind][other].role) &&
        owner->contents[other].value.term == content->value.term)
      return (Seen){SEEN_FIELD, other};
  const Block *first = owner->contents[field].target, *last = last_of(s, owner, field);
  if (content->target == last &&
      (last != first || content != &last->contents[backbone(s, last->kind)]))
    return (Seen){SEEN_LAST, content_offset(content)};
  return content->target == first ? (Seen){SEEN_FIRST, content_offset(content)}
                                  : (Seen){SEEN_VARIOUS, 0};
}

typedef enum { OF_FIRST, OF_LAST, OF_OWNER } Holder;

static bool owns_through(const Synthesiser *s, const Block *block, int kind, int field) {
  const Block *first = block->kind == kind ? block->contents[field].target : NULL;
  return first && first->kind == s->roles[kind][field].target;
}

// A majority vote over the blocks of a kind, on a field of a block that hangs from their `field`.
static Seen usually_seen(const Synthesiser *s, int kind, int field, Holder holder, int held) {
  Seen leader = {SEEN_VARIOUS, 0};
  for (int pass = 0, lead = 0, hits = 0, total = 0; pass < 2; pass++) {
    vec_each (entry, &s->samples->blocks) {
      const Block *owner = *entry;
      if (!owns_through(s, owner, kind, field)) continue;
      const Block *block = holder == OF_OWNER  ? owner
                           : holder == OF_LAST ? last_of(s, owner, field)
                                               : owner->contents[field].target;
      Seen seen = see(s, owner, field, &block->contents[held]);
      if (pass == 0 && lead == 0) leader = seen;
      bool agrees = seen.kind == leader.kind && seen.place == leader.place;
      lead += agrees ? 1 : -1;
      hits += pass && agrees;
      total += pass;
    }
    if (pass && !is_the_rule(hits, total)) leader.kind = SEEN_VARIOUS;
  }
  return leader;
}

static Term seen_term(const Node *owner, Seen seen, Term last) {
  switch (seen.kind) {
  case SEEN_NULL: return TERM_ZERO;
  case SEEN_OWNER: return term_plus(owner->address, seen.place);
  case SEEN_FIELD:
    return owner->values[seen.place] ? owner->values[seen.place] : term_fresh(SORT_POINTER);
  case SEEN_LAST: return last;
  default: return term_fresh(SORT_POINTER);
  }
}

static void add_node(Synthesiser *s, Heap *rule, const Call *call, const Variant *variant,
                     const Call *ring_end);

// A node whose link to the next one holds `end`.
static void add_last_node(Synthesiser *s, Heap *rule, const Call *call, Term end) {
  int position = rule->chunks.count, kind = (int)(call->predicate - s->predicates);
  add_node(s, rule, call, s->variants[kind].items, NULL);
  Term offset = s->samples->kinds.items[kind].fields.items[backbone(s, kind)].offset;
  vec_each (cell, &rule->chunks.items[position].cells) {
    if (cell->offset != offset) continue;
    for (int i = rule->instances.count - 1; i >= 0; i--)
      if (rule->instances.items[i].head.arguments[0] == cell->value.term)
        vec_remove(&rule->instances, i);
    cell->value.term = end;
  }
}

static void add_inner_structure(Synthesiser *s, Heap *rule, Node *owner, int field) {
  int kind = s->roles[owner->kind][field].target, next = backbone(s, kind), count = 1;
  Instance instance = {{&s->predicates[kind], .arguments = {owner->values[field]}},
                       .size = term_fresh(SORT_INTEGER)};
  Seen end = next < 0 ? (Seen){SEEN_NULL, 0} : usually_seen(s, owner->kind, field, OF_LAST, next);
  Call hole = {&s->predicates[kind],
               .arguments = {end.kind == SEEN_FIRST ? owner->values[field]
                                                    : seen_term(owner, end, TERM_ZERO)}};
  Term last = term_fresh(SORT_POINTER);
  bool has_back_links = false, has_hole = end.kind == SEEN_OWNER || end.kind == SEEN_FIELD;
  for (int inner = 0; inner < field_count(s, kind) && count < s->predicates[kind].arity; inner++) {
    Role role = role_of(s, kind, inner);
    if (!is_parameter(role)) continue;
    instance.head.arguments[count] =
        seen_term(owner, usually_seen(s, owner->kind, field, OF_FIRST, inner), last);
    hole.arguments[count] = role == ROLE_BACK ? last : instance.head.arguments[count];
    count++;
    has_back_links |= role == ROLE_BACK;
  }
  for (int other = 0; other < field_count(s, owner->kind) && next >= 0 && end.kind != SEEN_FIRST;
       other++) {
    Seen tail = s->roles[owner->kind][other].role == ROLE_TAIL
                    ? usually_seen(s, owner->kind, field, OF_OWNER, other)
                    : (Seen){SEEN_VARIOUS, 0};
    if (tail.kind != SEEN_LAST) continue;
    owner->values[other] = last;
    has_hole = true;
    if (has_back_links) continue;
    // Without back links, the last node must stand outside the segment to be found.
    Call last_node = hole;
    last_node.arguments[0] = term_plus(last, s->entries[kind] - tail.place);
    instance.hole = last_node;
    vec_push(s->arena, &rule->instances, instance);
    add_last_node(s, rule, &last_node, hole.arguments[0]);
    return;
  }
  if (end.kind == SEEN_FIRST) {
    add_node(s, rule, &instance.head, s->variants[kind].items, &hole);
    return;
  }
  if (has_hole) instance.hole = hole;
  else if (!owner->variant->may_be_null[field])
    vec_push(s->arena, &rule->facts, term_ne(owner->values[field], TERM_ZERO));
  vec_push(s->arena, &rule->instances, instance);
}

// A back link may point at the very field that owns its block, which differs from child to child.
static int64_t back_offset(const Synthesiser *s, int kind, int field, int back) {
  vec_each (block, &s->samples->blocks) {
    const Block *child =
        owns_through(s, *block, kind, field) ? (*block)->contents[field].target : NULL;
    if (child && !child->is_named && child->contents[back].target == *block)
      return content_offset(&child->contents[back]);
  }
  return s->roles[kind][back].offset;
}

static void add_child(Synthesiser *s, Heap *rule, const Node *node, int field,
                      const Call *ring_end) {
  Instance child = {{&s->predicates[node->kind], .arguments = {node->values[field]}},
                    ring_end ? *ring_end : (Call){0},
                    term_fresh(SORT_INTEGER)};
  for (int other = 0, count = 1;
       other < field_count(s, node->kind) && count < child.head.predicate->arity; other++) {
    Role role = role_of(s, node->kind, other);
    if (role == ROLE_SHARED) child.head.arguments[count++] = node->values[other];
    if (role == ROLE_BACK)
      child.head.arguments[count++] =
          term_plus(node->address, back_offset(s, node->kind, field, other));
  }
  const Variant *follower = field == backbone(s, node->kind)
                                ? variants_follower(&s->variants[node->kind], node->variant)
                                : NULL;
  if (follower) {
    add_node(s, rule, &child.head, follower, ring_end);
    return;
  }
  vec_push(s->arena, &rule->instances, child);
  // Only where some other variant can end the structure.
  bool others_end = false;
  vec_each (other, &s->variants[node->kind]) others_end |= other->may_be_null[field];
  if (others_end && !node->variant->may_be_null[field])
    vec_push(s->arena, &rule->facts, term_ne(node->values[field], TERM_ZERO));
}

static bool is_always_filled(const Synthesiser *s, int kind) {
  vec_each (block, &s->samples->blocks)
    if ((*block)->kind == kind && (*block)->chunk->filled != (*block)->chunk->size) return false;
  return true;
}

static void make_text(Arena *arena, Chunk *chunk) {
  chunk->filled = chunk->size;
  vec_push(arena, &chunk->cells,
           (Cell){term_plus(chunk->size, -1), {TERM_ZERO, false}, {SCALAR_SIGNED, 8}, 0});
}

// Adds the root node of a call, and all that it owns.
static void add_node(Synthesiser *s, Heap *rule, const Call *call, const Variant *variant,
                     const Call *ring_end) {
  int index = (int)(call->predicate - s->predicates), position = rule->chunks.count;
  if (position > s->samples->kinds.count * 8) return;
  const Kind *kind = &s->samples->kinds.items[index];
  Node node = {index, term_plus(call->arguments[0], -s->entries[index]),
               arena_array(s->arena, Term, kind->fields.count), variant};
  const Block *example = variant->example;
  bool *is_open = arena_array(s->arena, bool, kind->fields.count);
  Term size = kind->size ? kind->size : term_fresh(SORT_INTEGER);
  vec_push(s->arena, &rule->chunks,
           (Chunk){node.address, size, is_always_filled(s, index) ? size : TERM_ZERO,
                   .storage = STORAGE_HEAP, .layout = kind->layout});
  if (kind->is_text) {
    make_text(s->arena, vec_last(&rule->chunks));
    vec_push(s->arena, &rule->facts, term_lt(TERM_ZERO, size));
    if (s->samples->largest_block)
      vec_push(s->arena, &rule->facts, term_le(size, s->samples->largest_block));
  }
  for (int field = 0, count = 1; field < kind->fields.count; field++) {
    Role role = role_of(s, index, field);
    if (role == ROLE_OWNS) {
      bool is_other_kind = s->roles[index][field].target != index;
      if (is_other_kind && example && example->contents[field].target == example)
        node.values[field] = term_plus(node.address, content_offset(&example->contents[field]));
      else if (s->variants[index].count > 1 && !variant->may_lead_on[field])
        node.values[field] = TERM_ZERO;
      else node.values[field] = term_fresh(SORT_POINTER), is_open[field] = true;
    }
    if (role == ROLE_DATA && s->detail == DETAIL_DATA && example &&
        variants_is_tag(s->samples, index, field)) {
      node.values[field] = example->contents[field].value.term;
      s->is_distinct = true;
    }
    if (role == ROLE_TAIL && example && example->contents[field].target == example)
      node.values[field] = term_plus(node.address, content_offset(&example->contents[field]));
    if (role == ROLE_TAIL && example && example->contents[field].value.term == TERM_ZERO)
      node.values[field] = TERM_ZERO;
    if (role == ROLE_CONSTANT) node.values[field] = s->roles[index][field].value;
    if (role == ROLE_SELF)
      node.values[field] = term_plus(node.address, s->roles[index][field].offset);
    if (is_parameter(role) && count < call->predicate->arity)
      node.values[field] = call->arguments[count++];
  }
  for (int field = 0; field < kind->fields.count; field++) {
    if (!is_open[field]) continue;
    if (s->roles[index][field].target == index) add_child(s, rule, &node, field, ring_end);
    else add_inner_structure(s, rule, &node, field);
  }
  for (int field = 0; field < kind->fields.count; field++) {
    Cell cell = kind->fields.items[field];
    cell.value = (Value){node.values[field], s->roles[index][field].role == ROLE_UNSET ||
                                                 s->roles[index][field].role == ROLE_SKIPS};
    if (!cell.value.undefined || rule->chunks.items[position].filled != TERM_ZERO)
      vec_push(s->arena, &rule->chunks.items[position].cells, cell);
  }
}

static void add_rule(Synthesiser *s, Predicate *predicate, const Variant *variant) {
  Heap rule = {0};
  Call head = {.predicate = predicate};
  for (int i = 0; i < predicate->arity; i++) {
    head.arguments[i] = i || variant ? term_fresh(SORT_POINTER) : TERM_ZERO;
    vec_push(s->arena, &rule.slots, (Value){head.arguments[i], false});
  }
  if (variant) add_node(s, &rule, &head, variant, NULL);
  vec_push(s->arena, &predicate->rules, rule);
}

// The links that are set more often are the lower levels. Higher ones are to be tried first.
static void add_with_levels(const Synthesiser *s, int kind, const Predicate *predicate,
                            int64_t more_than, Predicates *predicates) {
  int next = -1;
  for (int field = 0; field < field_count(s, kind) && predicate->arity == 1; field++) {
    const FieldRole *role = &s->roles[kind][field];
    if (role->role == ROLE_SKIPS && role->offset < more_than &&
        (next < 0 || role->offset > s->roles[kind][next].offset))
      next = field;
  }
  if (next >= 0) {
    const Cell *link = &s->samples->kinds.items[kind].fields.items[next];
    add_with_levels(s, kind, levels_add(s->arena, predicate, link->offset, link->type),
                    s->roles[kind][next].offset, predicates);
  }
  if (predicate_finish(s->arena, predicate)) vec_push(s->arena, predicates, predicate);
}

// For arrays whose pointers are followed untested.
static void add_without_null(Synthesiser *s, int kind, Predicates *predicates) {
  bool is_element = false;
  vec_each (block, &s->samples->blocks)
    is_element |= (*block)->kind == kind && (*block)->is_element;
  if (!is_element || s->predicates[kind].arity != 1 || backbone(s, kind) >= 0) return;
  Predicate *node = arena_one(s->arena, Predicate);
  *node = (Predicate){.arity = 1, .rules = s->predicates[kind].rules};
  vec_unshare(s->arena, &node->rules);
  vec_remove(&node->rules, 0);
  if (!predicate_finish(s->arena, node)) return;
  vec_push(s->arena, predicates, node);
  s->is_distinct = true;
}

bool synthesise_predicates(Arena *arena, const Samples *samples, FieldRole **roles, Detail detail,
                           Predicates *predicates) {
  int count = samples->kinds.count;
  Synthesiser s = {arena,
                   samples,
                   roles,
                   detail,
                   false,
                   arena_array(arena, Predicate, count),
                   arena_array(arena, Variants, count),
                   arena_array(arena, int64_t, count)};
  for (int kind = 0; kind < count; kind++) {
    s.predicates[kind].arity = 1;
    s.variants[kind] = variants_find(arena, samples, roles[kind], kind, detail == DETAIL_DATA);
    for (int field = 0; field < field_count(&s, kind); field++) {
      s.predicates[kind].arity +=
          is_parameter(role_of(&s, kind, field)) && s.predicates[kind].arity < MAX_ARITY;
      if (roles[kind][field].role == ROLE_OWNS)
        s.entries[roles[kind][field].target] = roles[kind][field].offset;
    }
  }
  for (int kind = 0; kind < count; kind++) {
    add_rule(&s, &s.predicates[kind], NULL);
    vec_each (variant, &s.variants[kind]) add_rule(&s, &s.predicates[kind], variant);
  }
  for (int kind = 0; kind < count && detail == DETAIL_DENSE; kind++)
    add_without_null(&s, kind, predicates);
  for (int kind = 0; kind < count; kind++)
    add_with_levels(&s, kind, &s.predicates[kind], INT64_MAX, predicates);
  return s.is_distinct || detail == DETAIL_LINKS;
}

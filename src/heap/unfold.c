#include "heap/unfold.h"

#include "arith/arith.h"
#include "heap/elements.h"
#include "heap/facts.h"

#include <assert.h>

static bool can_stand_for(const Renaming *renaming, Term pattern, Term actual) {
  return term_is_variable(pattern) && !term_is_rigid(pattern) &&
         !term_map_get(&renaming->map, pattern) && (term_root(pattern) || !term_root(actual));
}

static bool add_chunk(Arena *arena, Heap *heap, const Chunk *chunk) {
  if (term_is_constant(chunk->address)) return false;
  if (!term_root(chunk->address)) return true;
  vec_each (other, &heap->chunks)
    if (chunks_clash(chunk, other)) return false;
  vec_push(arena, &heap->chunks, *chunk);
  return true;
}

// Pending terms wait among the slots, where the replacement of a root reaches them too.
static void push_pending(Arena *arena, Heap *heap, Term term) {
  vec_push(arena, &heap->slots, (Value){term, false});
}

// `equations` come first, while the new roots have no chunks and so can still be replaced.
static bool add_renamed(Arena *arena, Heap *heap, Heap *added, const Terms *equations) {
  int base = heap->slots.count;
  const Binding *known = heap->bindings;
  vec_each (equation, equations) push_pending(arena, heap, *equation);
  for (int i = base; i < heap->slots.count; i++)
    if (!heap_assume(arena, heap, heap->slots.items[i].term)) return false;
  heap->slots.count = base;

  VEC(const Binding *) newest_first = {0};
  for (const Binding *binding = heap->bindings; binding != known; binding = binding->earlier)
    vec_push(arena, &newest_first, binding);
  for (int i = newest_first.count - 1; i >= 0; i--) {
    TermMap map = {0};
    term_map_set(arena, &map, newest_first.items[i]->variable, newest_first.items[i]->value);
    heap_substitute(added, &map);
  }

  vec_each (slot, &added->slots) vec_push(arena, &heap->slots, *slot);
  vec_each (chunk, &added->chunks)
    if (!add_chunk(arena, heap, chunk)) return false;
  vec_each (instance, &added->instances) {
    vec_push(arena, &heap->instances, *instance);
    bool can_be_empty = instance->hole.predicate || instance->head.predicate->can_be_empty;
    vec_push(arena, &added->facts, term_le(term_int(can_be_empty ? 0 : 1), instance->size));
    if (instance_is_array(instance) && !elements_are_counted(instance->head.predicate))
      vec_push(arena, &added->facts, term_le(instance->size, TERM_ZERO));
  }
  vec_each (fact, &added->facts) {
    bool replaces_root = term_root(*fact) && term_kind(*fact) == TERM_EQUATION;
    if (!replaces_root && !heap_assume(arena, heap, *fact)) return false;
  }
  return true;
}

bool heap_conjoin(Arena *arena, Heap *heap, const Heap *pattern, const Term *actuals, int count) {
  assert(count <= pattern->slots.count);
  Renaming renaming = {.arena = arena};
  for (int i = 0; i < count; i++) {
    Term slot = pattern->slots.items[i].term;
    if (slot && actuals[i] && can_stand_for(&renaming, slot, actuals[i]))
      term_map_set(arena, &renaming.map, slot, actuals[i]);
  }
  Heap added = heap_copy(arena, pattern);
  heap_rewrite(&added, rename_unless_rigid, &renaming);
  Terms equations = {0};
  for (int i = 0; i < count; i++) {
    Term slot = added.slots.items[i].term;
    if (slot && actuals[i] && slot != actuals[i])
      vec_push(arena, &equations, term_eq(slot, actuals[i]));
  }
  added.slots.items += count;
  added.slots.count -= count;
  return add_renamed(arena, heap, &added, &equations);
}

Term rule_size(const Heap *rule) {
  Term size = term_int(rule->chunks.count > 0);
  vec_each (instance, &rule->instances) size = term_add(size, instance->size);
  return size;
}

// One case of an unfolding: a pattern whose slots are to equal `actuals`.
typedef struct {
  Arena *arena;
  Heap pattern;
  Terms actuals;
} Case;

static void match_term(Case *c, Term pattern, Term actual) {
  push_pending(c->arena, &c->pattern, pattern);
  vec_push(c->arena, &c->actuals, actual);
}

static void match_call(Case *c, const Call *pattern, const Call *actual) {
  for (int i = 0; i < actual->predicate->arity; i++)
    match_term(c, pattern->arguments[i], actual->arguments[i]);
}

static Call fresh_call(const Predicate *predicate) {
  Call call = {.predicate = predicate};
  for (int i = 0; i < predicate->arity; i++) call.arguments[i] = term_fresh(SORT_POINTER);
  return call;
}

// Starts a case from a rule, and gives the call that the rule derives.
static Case rule_case(Arena *arena, const Predicate *predicate, const Heap *rule, Call *derived) {
  Case c = {arena, heap_copy(arena, rule), {0}};
  *derived = (Call){.predicate = predicate};
  for (int i = 0; i < predicate->arity; i++) derived->arguments[i] = rule->slots.items[i].term;
  c.pattern.slots.count = 0;
  return c;
}

static void add_case(Case *c, const Heap *rest, Term size, const Instance *instance, Heaps *cases) {
  match_term(c, size, instance->size);
  Heap heap = heap_copy(c->arena, rest);
  if (heap_conjoin(c->arena, &heap, &c->pattern, c->actuals.items, c->actuals.count))
    vec_push(c->arena, cases, heap);
}

static bool leads_to(const Predicate *from, const Predicate *to) {
  vec_each (member, &from->family)
    if (*member == to) return true;
  return false;
}

static void unfold_root(Arena *arena, const Heap *rest, const Instance *instance, Heaps *cases) {
  const Predicate *predicate = instance->head.predicate, *open = instance->hole.predicate;
  vec_each (rule, &predicate->rules) {
    for (int i = 0; i < (open ? rule->instances.count : 1); i++) {
      if (open && (rule->instances.items[i].hole.predicate ||
                   instance_is_array(&rule->instances.items[i]) ||
                   !leads_to(rule->instances.items[i].head.predicate, open)))
        continue;
      Call derived;
      Case c = rule_case(arena, predicate, rule, &derived);
      match_call(&c, &derived, &instance->head);
      if (open) {
        c.pattern.instances.items[i].hole = fresh_call(open);
        match_call(&c, &c.pattern.instances.items[i].hole, &instance->hole);
      }
      add_case(&c, rest, rule_size(rule), instance, cases);
    }
  }
}

static void unfold_hole(Arena *arena, const Heap *rest, const Instance *instance, Heaps *cases) {
  vec_each (member, &instance->head.predicate->family)
    vec_each (rule, &(*member)->rules)
      for (int i = 0; i < rule->instances.count; i++) {
        const Instance *open = &rule->instances.items[i];
        if (open->hole.predicate || open->head.predicate != instance->hole.predicate) continue;
        // The rest of the segment takes the place, and the size variable, of the open call.
        Instance before = {.head = fresh_call(instance->head.predicate), .size = open->size};
        Case c = rule_case(arena, *member, rule, &before.hole);
        c.pattern.instances.items[i] = before;
        match_call(&c, &open->head, &instance->hole);
        match_call(&c, &before.head, &instance->head);
        add_case(&c, rest, rule_size(rule), instance, cases);
      }
}

void heap_unfold(Arena *arena, const Heap *heap, Split split, Heaps *cases) {
  assert(split.instance >= 0 && split.instance < heap->instances.count);
  Instance instance = heap->instances.items[split.instance];
  Heap rest = *heap;
  vec_unshare(arena, &rest.instances);
  vec_remove(&rest.instances, split.instance);
  if (instance_is_array(&instance)) {
    bool is_empty = elements_own_nothing(heap, &instance);
    Heap same = heap_copy(arena, is_empty ? &rest : heap);
    if (!is_empty || heap_assume(arena, &same, term_eq(instance.size, TERM_ZERO)))
      vec_push(arena, cases, same);
    return;
  }
  if (instance.hole.predicate == instance.head.predicate) {
    Case empty = {.arena = arena};
    Call shared = fresh_call(instance.head.predicate);
    match_call(&empty, &shared, &instance.head);
    match_call(&empty, &shared, &instance.hole);
    add_case(&empty, &rest, TERM_ZERO, &instance, cases);
  }
  if (split.from_hole && instance.hole.predicate) unfold_hole(arena, &rest, &instance, cases);
  else unfold_root(arena, &rest, &instance, cases);
}

bool heap_find_split(const Heap *heap, Term root, Split *split) {
  if (!root || heap->instances.count == 0 || heap_chunk_at(heap, root)) return false;
  for (int from_hole = 0; from_hole < 2; from_hole++)
    for (int i = 0; i < heap->instances.count; i++) {
      const Instance *instance = &heap->instances.items[i];
      if (instance_is_array(instance) ||
          (from_hole ? instance_last(instance) : instance_root(instance)) != root)
        continue;
      *split = (Split){i, from_hole};
      return true;
    }
  return false;
}

static bool cannot_be_node(const Heap *heap, Term pointer) {
  return term_is_constant(pointer) || heap_chunk_at(heap, term_root(pointer));
}

bool heap_find_empty(const Heap *heap, Split *split) {
  for (int i = 0; i < heap->instances.count; i++) {
    const Instance *instance = &heap->instances.items[i];
    const Call *hole = &instance->hole;
    bool at_hole = hole->predicate == instance->head.predicate && hole->predicate->back &&
                   cannot_be_node(heap, hole->arguments[hole->predicate->back]);
    if (instance_is_array(instance)
            ? heap_implies(heap, term_le(instance->head.arguments[1], instance->head.arguments[0]))
            : at_hole || cannot_be_node(heap, instance->head.arguments[0]) ||
                  arith_entails(&heap->facts, term_le(instance->size, TERM_ZERO))) {
      *split = (Split){i, at_hole};
      return true;
    }
  }
  return false;
}

static Term shift_root(void *context, Term variable) {
  const Term *address = context;
  Term root = term_root(*address);
  return variable == root ? term_subtract(root, term_subtract(*address, root)) : TERM_NONE;
}

void heap_align_blocks(Heap *heap) {
  vec_each (chunk, &heap->chunks) {
    Term address = chunk->address;
    if (chunk->storage != STORAGE_BORROWED && address != term_root(address) &&
        !term_is_rigid(term_root(address)))
      heap_rewrite(heap, shift_root, &address);
  }
}

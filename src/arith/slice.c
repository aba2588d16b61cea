#include "arith/slice.h"

#include "arith/arith.h"

// A union-find structure whose elements are the slots of a hash table of variables.
typedef struct {
  Term variable;
  uint32_t parent;
} Slot;

typedef struct {
  Slot *slots;
  uint32_t mask;
} Partition;

// The slot that holds the variable, or the empty one that would.
static uint32_t find_slot(const Partition *partition, Term variable) {
  uint32_t slot = variable * 0x9E3779B1U >> 8 & partition->mask;
  while (partition->slots[slot].variable && partition->slots[slot].variable != variable)
    slot = (slot + 1) & partition->mask;
  return slot;
}

static uint32_t find_class(Partition *partition, Term variable) {
  Slot *slots = partition->slots;
  uint32_t slot = find_slot(partition, variable);
  if (!slots[slot].variable) slots[slot] = (Slot){variable, slot};
  while (slots[slot].parent != slot) slot = slots[slot].parent = slots[slots[slot].parent].parent;
  return slot;
}

static void unite(Partition *partition, Term first, const TermNode *node) {
  uint32_t class = find_class(partition, first);
  for (int i = 0; i < node->count; i++)
    partition->slots[find_class(partition, node->monomials[i].variable)].parent = class;
}

static int count_occurrences(const Terms *terms) {
  int count = 0;
  vec_each (term, terms) count += term_node(*term)->count;
  return count;
}

static Partition partition_new(Arena *arena, const Terms *facts, int extra) {
  uint32_t size = 8, occurrences = (uint32_t)(count_occurrences(facts) + extra);
  while (size < occurrences + occurrences / 4 + 1) size *= 2;
  Partition partition = {arena_array(arena, Slot, size), size - 1};
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    if (node->count > 1 && arith_is_numeric(*fact))
      unite(&partition, node->monomials[0].variable, node);
  }
  return partition;
}

static bool constrains(Term fact) { return term_node(fact)->count && arith_is_numeric(fact); }

static Term first_variable(Term term) { return term_node(term)->monomials[0].variable; }

Slices slice_all(Arena *arena, const Terms *facts) {
  Partition partition = partition_new(arena, facts, 0);
  int *numbers = arena_array(arena, int, partition.mask + 1); // of each class's slice, from 1
  Slices slices = {0};
  vec_each (fact, facts) {
    if (!constrains(*fact)) continue;
    int *number = &numbers[find_class(&partition, first_variable(*fact))];
    if (!*number) {
      vec_push(arena, &slices, (Terms){0});
      *number = slices.count;
    }
    vec_push(arena, &slices.items[*number - 1], *fact);
  }
  return slices;
}

Terms slice_around(Arena *arena, const Terms *facts, const Terms *terms) {
  Partition partition = partition_new(arena, facts, count_occurrences(terms));
  Term seed = TERM_NONE;
  vec_each (term, terms) {
    if (term_is_constant(*term)) continue;
    if (!seed) seed = first_variable(*term);
    unite(&partition, seed, term_node(*term));
  }
  if (!seed) return (Terms){0};
  Terms slice = {arena_array(arena, Term, facts->count + 1), 0, facts->count + 1};
  uint32_t class = find_class(&partition, seed);
  vec_each (fact, facts) {
    if (!constrains(*fact)) continue;
    Term variable = first_variable(*fact);
    if (partition.slots[find_slot(&partition, variable)].variable &&
        find_class(&partition, variable) == class)
      slice.items[slice.count++] = *fact;
  }
  return slice;
}

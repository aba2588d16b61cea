#include "arith/failures.h"

#include "arith/ranks.h"
#include "base/hash.h"

enum { SLOT_BITS = 13 };

uint64_t failure_key(Arena *arena, const Terms *facts) {
  int occurrences = 0;
  vec_each (fact, facts) occurrences += term_node(*fact)->count;
  Terms sorted = {arena_array(arena, Term, occurrences), 0, occurrences};
  vec_each (fact, facts) ranks_add(&sorted, term_node(*fact));
  uint64_t key = 1;
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    key =
        hash_mix(hash_mix(key, (uint64_t)node->count << 8 | node->kind), num_hash(node->constant));
    for (int i = 0; i < node->count; i++) {
      int rank = ranks_find(&sorted, node->monomials[i].variable);
      key = hash_mix(hash_mix(key, (uint64_t)rank), num_hash(node->monomials[i].coefficient));
    }
  }
  return key;
}

Failure *failure_slot(uint64_t key) {
  static Failure slots[1 << SLOT_BITS];
  return &slots[key >> (64 - SLOT_BITS)];
}

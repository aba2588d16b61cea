#include "arith/system.h"

static uint64_t hash_terms(const Terms *terms) {
  uint64_t hash = 0;
  vec_each (term, terms) {
    const TermNode *node = term_node(*term);
    hash = hash * 31 + node->kind * 8191 + term_number(node->constant);
    for (int i = 0; i < node->count; i++)
      hash = hash * 131 + term_number(node->monomials[i].coefficient);
  }
  return hash;
}

uint64_t system_hash(const System *system) {
  uint64_t hash = 0;
  vec_each (location, &system->locations) hash = hash * 65599 + hash_terms(&location->invariant);
  vec_each (step, &system->transitions)
    hash = hash * 65599 + hash_terms(&step->guard) * 7 + hash_terms(&step->updates) +
           (uint64_t)step->target;
  return hash;
}

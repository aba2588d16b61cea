// The part of prove.h that picks one of several right-hand sides, and advises the kernel.
#include "entail/prove.h"

#include "heap/facts.h"

bool attempt_hides(const Entailment *entailment, const Attempt *attempt, Term pointer) {
  Term root = pointer ? term_root(pointer) : TERM_NONE;
  if (!root || term_is_rigid(root) || !heap_has_atom_at(entailment->left, root) ||
      heap_has_atom_at(&attempt->frame, root))
    return false;
  vec_each (slot, &entailment->right->slots)
    if (slot->term &&
        term_root(term_substitute(slot->term, &attempt->derivation.substitution)) == root)
      return false;
  return true;
}

static int count_hidden(const Entailment *entailment, const Attempt *attempt) {
  int hidden = 0;
  for (int i = 0; i < entailment->left->slots.count - entailment->slot_count; i++)
    hidden += attempt_hides(entailment, attempt, entailment->left->slots.items[i].term);
  return hidden;
}

int prover_choose(Prover *prover, Arena *arena, const Entailment *choices, int count,
                  Attempt *best) {
  int chosen = -1, fewest_hidden = INT32_MAX;
  *best = (Attempt){0};
  for (int i = 0; i < count && fewest_hidden > 0; i++) {
    Attempt attempt;
    bool proved = prover_prove(prover, arena, &choices[i], &attempt);
    int hidden = proved ? count_hidden(&choices[i], &attempt) : INT32_MAX;
    if (hidden < fewest_hidden || (chosen < 0 && !best->has_hint)) *best = attempt;
    if (hidden >= fewest_hidden) continue;
    chosen = i;
    fewest_hidden = hidden;
  }
  return chosen;
}

static Advice advise(void *prover, Arena *arena, const Entailment *choices, int count) {
  Attempt attempt;
  int choice = prover_choose(prover, arena, choices, count, &attempt);
  if (choice >= 0)
    return (Advice){ADVICE_MATCH, .choice = choice, .derivation = attempt.derivation};
  return (Advice){attempt.has_hint ? ADVICE_SPLIT : ADVICE_GIVE_UP, .split = attempt.hint};
}

Advisor prover_advisor(Prover *prover) { return (Advisor){advise, prover}; }

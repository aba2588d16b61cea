#include "shape/cases.h"

#include "shape/inputs.h"

enum { MOST_ATTEMPTS = 24, MOST_ATTEMPTS_PER_BRANCH = 6 };

// A case that could be tried: a proved precondition, with two of its pointers made equal.
typedef struct {
  const Heap *pre;
  Alias alias;
} Opening;

typedef VEC(Opening) Openings;

static int slot_of(const Heap *pre, Term root) {
  for (int i = 0; i < pre->slots.count; i++)
    if (term_root(pre->slots.items[i].term) == root) return i;
  return -1;
}

// The pointer that is further from the arguments gives way.
static bool identify(Arena *arena, const Task *task, const Opening *opening, Heap *pre) {
  const Term *pointers = opening->alias.pointers;
  int side = term_root(pointers[1]) && slot_of(opening->pre, term_root(pointers[1])) >
                                           slot_of(opening->pre, term_root(pointers[0]));
  Term replaced = pointers[side], root = term_root(replaced);
  if (term_is_rigid(root) || (input_is_interior(replaced) && !term_root(pointers[!side])))
    return false;
  *pre = heap_copy(arena, opening->pre);
  input_replace(arena, pre, root, term_subtract(pointers[!side], term_subtract(replaced, root)));
  *pre = input_tidy(arena, task, pre);
  return true;
}

// The comparison at the branch itself, or else the nearest one before it.
static int nearest_opening(const Openings *openings, const Instruction *branch) {
  int best = -1;
  for (int i = 0; i < openings->count; i++) {
    const Instruction *site = openings->items[i].alias.site;
    if (site <= branch && (best < 0 || site > openings->items[best].alias.site)) best = i;
  }
  return best;
}

static const Checked *prove_case(Arena *arena, CaseProver prover, const Heap *pre,
                                 Openings *openings) {
  Aliases aliases = {0};
  const Checked *checked = prover.prove(prover.context, pre, &aliases);
  for (int i = 0; checked && i < aliases.count; i++)
    vec_push(arena, openings,
             (Opening){&checked_proof(checked)->contracts.items[0].pre, aliases.items[i]});
  return checked;
}

static void drop_needless_cases(Arena *arena, Proofs *cases, const Checked *dead_edges) {
  for (int i = cases->count - 2; i > 0; i--) {
    Proofs others = *cases;
    vec_unshare(arena, &others);
    vec_remove(&others, i);
    if (!honesty_excluded_branch(&others, dead_edges)) *cases = others;
  }
}

bool cases_complete(Arena *arena, Proofs *cases, const Checked *dead_edges, CaseProver prover) {
  const Task *task = checked_task(cases->items[0]);
  Openings openings = {0};
  prove_case(arena, prover, &checked_proof(cases->items[0])->contracts.items[0].pre, &openings);
  const Instruction *branch, *previous = NULL;
  for (int attempts = 0, here = 0; (branch = honesty_excluded_branch(cases, dead_edges));
       attempts++) {
    here = branch == previous ? here + 1 : 0;
    previous = branch;
    int index = nearest_opening(&openings, branch);
    if (index < 0 || attempts == MOST_ATTEMPTS || here == MOST_ATTEMPTS_PER_BRANCH) return false;
    Opening opening = openings.items[index];
    vec_remove(&openings, index);
    Heap pre;
    if (!identify(arena, task, &opening, &pre)) continue;
    const Checked *checked = prove_case(arena, prover, &pre, &openings);
    if (checked && !honesty_of_further_case(arena, cases->items[0], checked))
      vec_push(arena, cases, checked);
  }
  drop_needless_cases(arena, cases, dead_edges);
  return true;
}

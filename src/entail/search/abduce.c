// Cancels as much of the right as the left has, without regard to validity. What stays on the
// right is then missing.
#include "entail/search/abduce.h"

#include "entail/calculus/flatten.h"
#include "entail/calculus/inference.h"

enum { MOST_GUESSES = 6 };

typedef struct {
  Arena *arena;
  Argument argument;
  Budget *budget;
  VEC(Sequent) ends;
} Abducer;

static Term atom_root(const Atom *atom) {
  Arguments roots = atom->symbol->is_record ? 1 : atom->symbol->roots;
  return roots ? atom->arguments[__builtin_ctzll(roots)] : TERM_NONE;
}

static void cancel(Abducer *abducer, const Sequent *sequent);

static void cancel_after(Abducer *abducer, const Sequent *sequent, Inference inference) {
  Sequent next = sequent_copy(abducer->arena, sequent);
  inference_apply(abducer->arena, &abducer->argument, &next, &inference, 0);
  cancel(abducer, &next);
}

// A segment that ends early leaves the rest to be found: each argument in which the two differ is
// taken to be an end, which continues in the parameter that the empty clause equates it with.
static void cancel_prefix(Abducer *abducer, const Sequent *sequent, int left, int right) {
  Sequent next = sequent_copy(abducer->arena, sequent);
  Atom *found = &next.left.atoms.items[left], *wanted = &next.right.atoms.items[right];
  const Symbol *symbol = found->symbol;
  Term *rest = arena_copy(abducer->arena, wanted->arguments, sizeof(Term) * (size_t)symbol->arity);
  vec_each (clause, &symbol->clauses)
    for (int i = 0; i < symbol->arity && clause->body.atoms.count == 0; i++)
      for (int j = 0; j < symbol->arity; j++)
        if (found->arguments[i] == wanted->arguments[i] &&
            found->arguments[j] != wanted->arguments[j] &&
            terms_contain(&clause->body.facts,
                          term_eq(symbol->parameters.items[i], symbol->parameters.items[j])))
          rest[i] = found->arguments[j];
  found->is_framed = true;
  wanted->arguments = rest;
  if (atom_root(wanted) != atom_root(found)) cancel(abducer, &next);
}

static void cancel_pair(Abducer *abducer, const Sequent *sequent, int left, int right) {
  const Symbol *found = sequent->left.atoms.items[left].symbol;
  const Symbol *wanted = sequent->right.atoms.items[right].symbol;
  if (found == wanted) {
    if (!found->is_record) cancel_prefix(abducer, sequent, left, right);
    cancel_after(abducer, sequent, (Inference){RULE_FRAME, .left = left, .right = right});
  }
  for (int i = 0; i < wanted->clauses.count && found->is_record; i++) {
    const Formula *body = &wanted->clauses.items[i].body;
    if (body->atoms.count > 0 && body->atoms.items[0].symbol == found)
      cancel_after(abducer, sequent, (Inference){RULE_UNROLL_RIGHT, .right = right, .clause = i});
  }
}

static void cancel(Abducer *abducer, const Sequent *sequent) {
  if (abducer->ends.count == MOST_GUESSES ||
      !budget_spend(abducer->budget, 1 + sequent->left.atoms.count) ||
      terms_contain(&sequent->right.facts, TERM_FALSE))
    return;
  for (int j = 0; j < sequent->right.atoms.count; j++)
    for (int i = 0; i < sequent->left.atoms.count; i++) {
      const Atom *found = &sequent->left.atoms.items[i];
      if (found->is_framed || !atom_root(found) ||
          atom_root(found) != atom_root(&sequent->right.atoms.items[j]))
        continue;
      cancel_pair(abducer, sequent, i, j);
      return;
    }
  vec_push(abducer->arena, &abducer->ends, *sequent);
}

Heaps abduce_guesses(Arena *arena, const Entailment *entailment, Budget *budget) {
  Theory theory = {.arena = arena};
  Abducer abducer = {arena, {.theory = &theory}, .budget = budget};
  Heaps guesses = {0};
  vec_push(arena, &guesses, (Heap){0});
  Sequent statement;
  Terms origins;
  if (sequent_flatten(&theory, entailment->left, entailment, 1, &statement, &origins))
    return guesses;
  Sequent start = sequent_start(arena, &statement);
  cancel(&abducer, &start);
  Terms own = heap_variables(arena, entailment->left);
  vec_each (end, &abducer.ends) {
    TermMap names = {0};
    for (int i = 0; i < origins.count; i++) {
      Term origin = origins.items[i];
      if (origin && (term_is_rigid(origin) || terms_contain(&own, origin)))
        term_map_set(arena, &names, theory_variable(&theory, term_node(origin)->sort, i, false),
                     origin);
    }
    for (int i = end->right.facts.count - 1; i >= 0; i--)
      if (sequent_implies(end, end->right.facts.items[i])) vec_remove(&end->right.facts, i);
    vec_push(arena, &guesses, formula_raise(arena, &theory, &end->right, &(Terms){0}, &names));
  }
  return guesses;
}

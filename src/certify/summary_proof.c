#include "certify/summary_proof.h"

#include "entail/calculus/summary.h"

static void establish_situation(Branch *branch, const Situation *situation) {
  const Terms *slots = &branch->sequent.slots;
  Instantiation how = {.values = slots->items, .count = slots->count};
  vec_each (fact, &situation->facts) branch_establish(branch, term_instantiate(*fact, &how));
}

static bool finish(Branch *branch, const Symbol *symbol) {
  if (!situation_covers(&symbol->always, &branch->sequent)) return false;
  for (int i = 0; i < symbol->cases.count; i++) {
    if (!situation_covers(&symbol->cases.items[i], &branch->sequent)) continue;
    establish_situation(branch, &symbol->always);
    establish_situation(branch, &symbol->cases.items[i]);
    branch_write(branch, tree_make("Finish", "it", i, json_array()));
    return true;
  }
  return false;
}

// As the kernel does, but it stops deciding atoms as soon as some case covers the outcome.
static void cover(Branch *branch, int index, const void *symbol) {
  (void)index;
  const Sequent *sequent = &branch->sequent;
  while (!sequent_is_inconsistent(sequent)) {
    if (finish(branch, symbol)) return;
    int open = 0;
    while (open < sequent->left.atoms.count && sequent->left.atoms.items[open].is_decided) open++;
    if (open == sequent->left.atoms.count) break;
    if (!branch_divide(branch, &(Inference){RULE_CASES, .left = open}, cover, symbol)) return;
  }
  branch_close(branch, -1);
}

static json_t *situation_tree(const Symbol *symbol, const Situation *situation, bool is_empty) {
  json_t *taken = json_array();
  for (Arguments rest = situation->allocated; rest; rest &= rest - 1)
    json_array_append_new(taken, sum_tree(symbol->parameters.items[__builtin_ctzll(rest)],
                                          flat_numbering(&(int){0})));
  return tree_make("Situation", "ttb", flat_facts_tree(&situation->facts, 0), taken, is_empty);
}

static json_t *prove_summary(Transcript *transcript, const Symbol *symbol) {
  json_t *cases = json_array(), *closure = json_array();
  vec_each (each, &symbol->cases)
    json_array_append_new(cases, situation_tree(symbol, each, each->is_empty));
  vec_each (clause, &symbol->clauses) {
    Sequent body = {.left = clause->body,
                    .slots = symbol->parameters,
                    .variable_count = clause->variable_count};
    Branch branch = branch_start(transcript, &body);
    cover(&branch, 0, symbol);
    branch_free(&branch);
    json_array_append_new(closure, transcript->steps);
  }
  json_t *always = situation_tree(symbol, &symbol->always, false);
  return tree_make("Summarised", "tt", tree_make("Summary", "itt", symbol->arity, always, cases),
                   closure);
}

json_t *summaries_prove(Transcript *transcript, int count) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++)
    json_array_append_new(
        list, prove_summary(transcript, transcript->argument->theory->symbols.items[i]));
  return list;
}

#include "kernel/decide.h"

#include "entail/calculus/flatten.h"
#include "entail/search/abduce.h"
#include "entail/search/seek.h"
#include "kernel/argument.h"

static Heap raise_model(Arena *arena, const Theory *theory, const Model *model, const Term *slots,
                        int slot_count) {
  Heap heap = {0};
  for (int i = 0; i < slot_count; i++)
    vec_push(arena, &heap.slots, (Value){term_number(model_value(model, slots[i])), false});
  vec_each (record, &model->records) {
    Term arguments[record->symbol->arity];
    for (int i = 0; i < record->symbol->arity; i++)
      arguments[i] = term_int(model->words.items[record->start + i]);
    heap_add_atom(arena, theory, &heap, record->symbol, arguments);
  }
  return heap;
}

// A frame keeps what the atoms that were taken say about distinct addresses.
static Heap raise_frame(Arena *arena, const Theory *theory, Sequent *leaf, TermMap names) {
  Terms addresses = {0};
  vec_push(arena, &addresses, TERM_ZERO);
  for (int is_framed = 0; is_framed < 2; is_framed++)
    vec_each (atom, &leaf->left.atoms) {
      int others = addresses.count;
      for (Arguments rest = atom->is_framed == is_framed ? atom->allocated : 0; rest;
           rest &= rest - 1) {
        Term address = atom->arguments[__builtin_ctzll(rest)];
        for (int i = 0; i < others && is_framed; i++)
          vec_push(arena, &leaf->left.facts, term_ne(address, addresses.items[i]));
        vec_push(arena, &addresses, address);
      }
    }
  return formula_raise(arena, theory, &leaf->left, &leaf->slots, &names);
}

// The rigid variables keep their names.
static TermMap rigid_names(Theory *theory, const Terms *origins) {
  TermMap names = {0};
  for (int i = 0; i < origins->count; i++) {
    Term origin = origins->items[i];
    if (origin && term_is_rigid(origin))
      term_map_set(theory->arena, &names,
                   theory_variable(theory, term_node(origin)->sort, i, false), origin);
  }
  return names;
}

static Decision decide(Theory *theory, const Heap *left, const Entailment *choices, int count,
                       Budget *budget) {
  Arena *arena = theory->arena;
  Sequent statement;
  Terms origins;
  const char *obstacle = sequent_flatten(theory, left, choices, count, &statement, &origins);
  if (obstacle) return (Decision){.reason = obstacle};
  Argument *argument = arena_one(arena, Argument);
  Model model;
  Budget checking = *budget;
  Truth truth = seek_evidence(theory, &statement, budget, argument, &model);
  if (truth == TRUTH_UNKNOWN) return (Decision){.reason = "found no proof and no countermodel"};
  if (truth == TRUTH_FALSE) {
    if (!countermodel_check(theory, &model, &statement, &checking))
      return (Decision){.reason = "the kernel could not confirm a countermodel"};
    argument->lemmas.items[0].statement = statement;
    return (Decision){DECISION_INVALID, .argument = argument,
                      .model = arena_copy(arena, &model, sizeof model),
                      .countermodel = raise_model(arena, theory, &model, statement.slots.items,
                                                  left->slots.count)};
  }
  Sequents leaves = {0};
  if (!argument_check(arena, argument, &statement, &leaves))
    return (Decision){.reason = "the kernel rejected a proof"};
  Decision decision = {DECISION_VALID, .argument = argument};
  vec_each (leaf, &leaves)
    vec_push(arena, &decision.frames,
             raise_frame(arena, theory, leaf, rigid_names(theory, &origins)));
  return decision;
}

Decision decide_entailment(Arena *arena, const Heap *left, const Entailment *choices, int count,
                           Budget *budget) {
  Theory *theory = arena_one(arena, Theory);
  theory->arena = arena;
  return decide(theory, left, choices, count, budget);
}

bool decide_on_bytes(const Entailment *entailment, Budget *budget) {
  Theory theory = {arena_new(), .tracks_definedness = true};
  bool is_valid = decide(&theory, entailment->left, entailment, 1, budget).kind == DECISION_VALID;
  arena_free(theory.arena);
  return is_valid;
}

Decision decide_abduction(Arena *arena, const Entailment *entailment, Budget *budget,
                          Heap *missing) {
  Heaps guesses = abduce_guesses(arena, entailment, budget);
  vec_each (guess, &guesses) {
    Heap whole = heap_copy(arena, entailment->left);
    vec_each (chunk, &guess->chunks) vec_push(arena, &whole.chunks, *chunk);
    vec_each (instance, &guess->instances) vec_push(arena, &whole.instances, *instance);
    vec_each (fact, &guess->facts) vec_push(arena, &whole.facts, *fact);
    if (decide_entailment(arena, &whole, NULL, 0, budget).kind != DECISION_INVALID) continue;
    Decision decision = decide_entailment(arena, &whole, entailment, 1, budget);
    *missing = *guess;
    if (decision.kind == DECISION_VALID) return decision;
  }
  return (Decision){.reason = "found nothing to add that makes it valid"};
}

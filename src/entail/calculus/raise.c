// The half of flatten.h that makes symbolic heaps.
#include "entail/calculus/flatten.h"

static const Term *fill_call(Arena *arena, Call *call, const Term *arguments) {
  int arity = call->predicate ? call->predicate->arity : 0;
  if (arity > MAX_ARITY) call->further = arena_array(arena, Term, arity - MAX_ARITY);
  for (int i = 0; i < arity; i++) *call_argument(call, i) = arguments[i];
  return arguments + arity;
}

void heap_add_atom(Arena *arena, const Theory *theory, Heap *heap, const Symbol *symbol,
                   const Term *arguments) {
  if (symbol->is_record) {
    Chunk chunk = chunk_copy(arena, &symbol->chunk);
    chunk.address = arguments[0];
    for (int i = 0; i < chunk.cells.count; i++)
      chunk.cells.items[i].value = (Value){arguments[i + 1], false};
    vec_push(arena, &heap->chunks, chunk);
    return;
  }
  Instance instance = symbol->instance;
  const Term *size = fill_call(arena, &instance.hole, fill_call(arena, &instance.head, arguments));
  instance.size = theory->has_sizes ? *size : term_fresh(SORT_INTEGER);
  vec_push(arena, &heap->instances, instance);
}

Heap formula_raise(Arena *arena, const Theory *theory, const Formula *formula, const Terms *slots,
                   TermMap *names) {
  Renaming renaming = {arena, *names};
  Heap heap = {0};
  vec_each (slot, slots)
    vec_push(arena, &heap.slots, (Value){term_rewrite(*slot, rename_variable, &renaming), false});
  vec_each (atom, &formula->atoms) {
    if (atom->is_framed) continue;
    Term *arguments = arena_array(arena, Term, atom->symbol->arity);
    for (int i = 0; i < atom->symbol->arity; i++)
      arguments[i] = term_rewrite(atom->arguments[i], rename_variable, &renaming);
    heap_add_atom(arena, theory, &heap, atom->symbol, arguments);
  }
  vec_each (fact, &formula->facts)
    terms_add(arena, &heap.facts, term_rewrite(*fact, rename_variable, &renaming));
  *names = renaming.map;
  return heap;
}

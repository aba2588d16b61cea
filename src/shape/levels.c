#include "shape/levels.h"

#include "heap/contents.h"

Predicate *levels_add(Arena *arena, const Predicate *below, Term offset, Scalar pointer_type) {
  Predicate *above = arena_one(arena, Predicate);
  above->arity = 1;
  Heap empty = {0}, node = heap_copy(arena, vec_last(&below->rules));
  vec_push(arena, &empty.slots, (Value){TERM_ZERO, false});
  Term next = term_fresh(SORT_POINTER);
  chunk_store(arena, &node.facts, node.chunks.items,
              &(Cell){offset, {next, false}, pointer_type, 0});
  vec_each (instance, &node.instances)
    if (instance->head.predicate == below) instance->hole = (Call){below, .arguments = {next}};
  vec_push(arena, &node.instances,
           (Instance){{above, .arguments = {next}}, .size = term_fresh(SORT_INTEGER)});
  vec_push(arena, &above->rules, empty);
  vec_push(arena, &above->rules, node);
  return above;
}

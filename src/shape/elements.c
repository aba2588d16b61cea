#include "shape/elements.h"

#include "heap/contents.h"
#include "heap/elements.h"
#include "heap/facts.h"
#include "heap/predicate.h"
#include "ir/flow.h"
#include "shape/columns.h"

static bool uses_named_atom(const Heap *before, const Heap *after, const Terms *named) {
  vec_each (root, named) {
    if (heap_chunk_at(before, *root) && !heap_chunk_at(after, *root)) return true;
    int lost = 0;
    vec_each (instance, &before->instances) lost += instance_root(instance) == *root;
    vec_each (instance, &after->instances) lost -= instance_root(instance) == *root;
    if (lost) return true;
  }
  return false;
}

static bool has_slot_like(const Instance *run, Term address) {
  return instance_is_array(run) &&
         elements_are_aligned(run->head.predicate, run->head.arguments[0], address);
}

static const Predicate *element_of(const Heap *heap, Term address) {
  vec_each (instance, &heap->instances)
    if (has_slot_like(instance, address)) return instance->head.predicate->element;
  return NULL;
}

static bool fold_element(const Folder *folder, Heap *heap, const Terms *named, Term array,
                         int index, const Predicate *element) {
  Arena *arena = folder->arena;
  const Chunk *chunk = heap_chunk_at(heap, term_root(array));
  Cell cell = chunk->cells.items[index];
  int64_t stride = column_of_cell(chunk, &cell).stride;
  const Chunk *target = heap_chunk_at(heap, term_root(cell.value.term));
  const Layout *layout = vec_last(&element->rules)->chunks.count
                             ? vec_last(&element->rules)->chunks.items[0].layout
                             : NULL;
  if (!element->array || (target && target->layout && layout && target->layout != layout))
    return false;
  Heap left = *heap, right = {0};
  left.slots = (__typeof__(left.slots)){&cell.value, 1, 1};
  vec_push(arena, &right.slots, (Value){term_fresh(SORT_POINTER), false});
  vec_push(arena, &right.instances,
           (Instance){{element, .arguments = {right.slots.items[0].term}},
                      .size = term_fresh(SORT_INTEGER)});
  Attempt attempt;
  if (!prover_prove(folder->prover, arena, &(Entailment){&left, &right, 1, LEFTOVER_ANY},
                    &attempt) ||
      uses_named_atom(heap, &attempt.frame, named))
    return false;
  attempt.frame.slots = heap->slots;
  *heap = attempt.frame;
  vec_push(arena, &heap->instances,
           elements_one(predicate_array(element, stride), term_add(array, cell.offset)));
  if (elements_are_counted(element->array))
    vec_last(&heap->instances)->size =
        term_substitute(right.instances.items[0].size, &attempt.derivation.substitution);
  return true;
}

// The buckets of a hash table start out null, and are filled in any order.
static void spread_over_nulls(Heap *heap, const Chunk *chunk, Column column) {
  Instance *run = vec_last(&heap->instances);
  const Predicate *array = run->head.predicate;
  Term first = term_plus(chunk->address, column.first),
       end = term_add(first, column.bytes ? term_int(column.bytes) : chunk->size);
  Instance before = elements_between(array, first, run->head.arguments[0]),
           after = elements_between(array, run->head.arguments[1], end);
  if (array->element->is_recursive && elements_own_nothing(heap, &before) &&
      elements_own_nothing(heap, &after))
    run->head = elements_between(array, first, end).head;
}

// A null that a run follows is still to be visited, if a run or the index has come up to it.
static bool is_to_be_visited(const Heap *heap, const Cell *cell, Term address, Column column) {
  bool ends_one = column_is_selected(heap, column, cell), starts_one = false;
  vec_each (run, &heap->instances) {
    if (!has_slot_like(run, address)) continue;
    ends_one |= heap_implies(heap, term_eq(run->head.arguments[1], address));
    starts_one |=
        heap_implies(heap, term_eq(run->head.arguments[0], term_plus(address, column.stride)));
  }
  return ends_one && starts_one;
}

static bool fold_cell(const Folder *folder, Heap *heap, const Terms *named, Term array, int index) {
  const Chunk *chunk = heap_chunk_at(heap, term_root(array));
  const Cell *cell = &chunk->cells.items[index];
  Column column = column_of_cell(chunk, cell);
  Term value = cell->value.term, address = term_add(array, cell->offset);
  if (!column.stride || !value || terms_contain(&folder->kept_elements, value)) return false;
  const Predicate *known = element_of(heap, address);
  if (!term_root(value) &&
      (!known || (folder->empties_arrays && !is_to_be_visited(heap, cell, address, column))))
    return false;
  if (known) return fold_element(folder, heap, named, array, index, known);
  vec_each (predicate, folder->predicates)
    if (fold_element(folder, heap, named, array, index, *predicate)) {
      spread_over_nulls(heap, heap_chunk_at(heap, term_root(array)), column);
      return true;
    }
  return false;
}

static bool join_runs(Heap *heap) {
  vec_each (first, &heap->instances)
    vec_each (second, &heap->instances) {
      if (first == second || !instance_is_array(first) ||
          first->head.predicate != second->head.predicate ||
          instance_root(first) != instance_root(second) ||
          !heap_implies(heap, term_eq(first->head.arguments[1], second->head.arguments[0])))
        continue;
      first->head.arguments[1] = second->head.arguments[1];
      first->size = term_add(first->size, second->size);
      vec_remove(&heap->instances, second - heap->instances.items);
      return true;
    }
  return false;
}

static bool can_call(const Program *program, const Instruction *instruction, Intrinsic intrinsic) {
  if (instruction->opcode != IR_CALL || instruction->a.kind != OPERAND_FUNCTION) return false;
  vec_each (index, &flow_reach(program, program->functions.items[instruction->a.index])->functions)
    if (program->functions.items[*index]->intrinsic == intrinsic) return true;
  return false;
}

bool elements_are_being_freed(const Program *program, const State *state) {
  vec_each (frame, &state->frames)
    vec_each (loop, &frame->function->loops) {
      int last = loop->head;
      for (int pc = last, next[2]; pc < frame->function->code.count; pc++)
        for (int i = flow_successors(frame->function, pc, next) - 1; i >= 0; i--)
          if (next[i] == loop->head) last = pc;
      bool frees = false, allocates = false;
      for (int pc = loop->head; pc <= last && loop->head <= frame->pc && frame->pc <= last; pc++) {
        frees |= can_call(program, &frame->function->code.items[pc], INTRINSIC_FREE);
        allocates |= can_call(program, &frame->function->code.items[pc], INTRINSIC_MALLOC);
      }
      if (frees && !allocates) return true;
    }
  return false;
}

void elements_fold(const Folder *folder, Heap *heap, const Terms *named) {
  Terms arrays = {0};
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells)
      if (column_of_cell(chunk, cell).stride) terms_add(folder->arena, &arrays, chunk->address);
  vec_each (array, &arrays) {
    int count = heap_chunk_at(heap, term_root(*array))
                    ? heap_chunk_at(heap, term_root(*array))->cells.count
                    : 0;
    bool *folded = arena_array(folder->arena, bool, count), any = false;
    for (int i = 0; i < count; i++) any |= folded[i] = fold_cell(folder, heap, named, *array, i);
    if (any) chunk_forget(&heap->facts, heap_chunk_at(heap, term_root(*array)), folded);
  }
  while (join_runs(heap)) {
  }
}

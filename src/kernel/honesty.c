#include "kernel/honesty.h"

#include "arith/arith.h"
#include "exec/start.h"
#include "heap/contents.h"
#include "heap/elements.h"
#include "heap/facts.h"
#include "heap/unfold.h"
#include "ir/flow.h"

static bool is_terminator(const Chunk *chunk, const Cell *cell) {
  return cell->value.term == TERM_ZERO && !term_is_constant(chunk->size) &&
         term_plus(cell->offset, scalar_bytes(cell->type, 0)) == chunk->size;
}

// Whether the term is a variable that is not yet taken, or a pointer moved by a multiple of one.
static bool takes_new_variable(Arena *arena, Term term, Terms *taken) {
  if (!term_is_variable(term) && term_root(term)) term = term_subtract(term, term_root(term));
  const TermNode *node = term_node(term);
  if (node->count != 1 || !num_is(node->constant, 0)) return false;
  Term variable = node->monomials[0].variable;
  if (term_is_rigid(variable) || terms_contain(taken, variable)) return false;
  vec_push(arena, taken, variable);
  return true;
}

// Each chunk has one holder at most, so following holders upwards finds any cycle.
static bool leads_to(const Heap *heap, const Chunk *from, const Chunk *to, int steps) {
  if (from == to || steps == 0) return true;
  vec_each (holder, &heap->chunks)
    vec_each (cell, &holder->cells)
      if (cell->value.term == term_root(to->address))
        return leads_to(heap, from, holder, steps - 1);
  return false;
}

// Whether the cells fix nothing: each holds a variable that is neither a slot nor held by another.
static bool cells_are_open(Arena *arena, const Heap *heap, bool may_have_tags,
                           bool may_have_nulls) {
  Terms taken = {0};
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells) {
      Term value = cell->value.term;
      bool is_tag =
          may_have_tags && cell->type.kind != SCALAR_POINTER && value && term_is_constant(value);
      bool is_null = may_have_nulls && cell->type.kind == SCALAR_POINTER && value == TERM_ZERO;
      if (!value || is_tag || is_null || is_terminator(chunk, cell)) continue;
      if (!takes_new_variable(arena, value, &taken)) return false;
    }
  // A chunk that a cycle of chunks leads back to would close a ring of a fixed length.
  vec_each (chunk, &heap->chunks) {
    if (chunk->zeroed && chunk->filled != TERM_ZERO) return false;
    vec_each (cell, &chunk->cells) {
      const Chunk *target = cell->value.term && term_is_variable(cell->value.term)
                                ? heap_chunk_at(heap, cell->value.term)
                                : NULL;
      if (target && leads_to(heap, target, chunk, heap->chunks.count)) return false;
    }
  }
  return true;
}

static bool call_is_open(const Call *call) {
  return term_root(call->arguments[0]) && !term_is_rigid(term_root(call->arguments[0]));
}

static bool are_in_other_columns(const Heap *pre, const Instance *a, const Instance *b) {
  const Predicate *array = b->head.predicate;
  Term from = b->head.arguments[0];
  return (a->head.predicate->stride == array->stride &&
          elements_contact(a, from, term_int(scalar_bytes(array->slot, 0)), &(Term){0}) ==
              SLOTS_MISSED) ||
         elements_avoid(pre, a, from, term_subtract(elements_end(b), from));
}

// Whether the array's slots lie in its chunk, and nothing else speaks of them.
static bool slots_are_open(const Heap *pre, const Instance *array) {
  const Chunk *chunk = heap_chunk_at(pre, instance_root(array));
  if (!chunk || !heap_implies(pre, term_le(chunk->address, array->head.arguments[0])) ||
      !heap_implies(pre, term_le(elements_end(array), term_add(chunk->address, chunk->size))))
    return false;
  vec_each (cell, &chunk->cells)
    if (!elements_avoid(pre, array, term_add(chunk->address, cell->offset),
                        term_int(scalar_bytes(cell->type, cell->shift))))
      return false;
  vec_each (other, &pre->instances)
    if (other != array && instance_root(other) == instance_root(array) &&
        (!instance_is_array(other) || !are_in_other_columns(pre, array, other)))
      return false;
  return !chunk->nonzero;
}

// Whether the rule, with instances that have models, has one. `known` lists predicates that do.
static bool rule_has_model(Arena *arena, const Heap *rule, const bool *known,
                           const Predicate *owner) {
  vec_each (instance, &rule->instances) {
    const Call *call = &instance->head;
    const Predicate *called = call->predicate->element ? call->predicate->element : call->predicate;
    bool can_be_empty =
        call->predicate->element
            ? !term_is_constant(term_subtract(call->arguments[1], call->arguments[0]))
            : instance->hole.predicate == called;
    for (int i = 0; i < owner->family.count; i++)
      if (owner->family.items[i] == called && !known[i] && !can_be_empty) return false;
  }
  return heap_conjoin(arena, &(Heap){0}, rule, NULL, 0);
}

// Every rule can be used, and only a recursive predicate fixes links, as it must to end. A rule
// other than the last may be for one value of a tag.
static bool predicate_is_open(Arena *arena, const Predicate *predicate, bool has_hole) {
  bool *has_model = arena_array(arena, bool, predicate->family.count);
  has_model[0] = has_hole;
  for (int round = 0; round < predicate->family.count; round++)
    for (int i = 0; i < predicate->family.count; i++)
      vec_each (rule, &predicate->family.items[i]->rules)
        has_model[i] = has_model[i] || rule_has_model(arena, rule, has_model, predicate);
  vec_each (member, &predicate->family) {
    bool allocates = false;
    vec_each (rule, &(*member)->rules) {
      allocates |= !heap_is_empty(rule);
      if (!rule_has_model(arena, rule, has_model, predicate) ||
          (!(*member)->is_recursive &&
           !cells_are_open(arena, rule, rule != vec_last(&(*member)->rules), false)))
        return false;
      vec_each (instance, &rule->instances)
        if (!call_is_open(&instance->head) ||
            (instance_is_array(instance) && !slots_are_open(rule, instance)))
          return false;
      vec_each (fact, &rule->facts)
        if (term_kind(*fact) == TERM_EQUATION) return false;
    }
    if (!allocates) return false;
  }
  return true;
}

static bool chunk_is_possible(const Task *task, const Chunk *chunk) {
  Term root = term_root(chunk->address);
  const Global *global = machine_global_at(task->machine, root);
  if (!global)
    return root && !term_is_rigid(root) &&
           (chunk->storage == STORAGE_HEAP || chunk->storage == STORAGE_BORROWED);
  const Chunk *real =
      machine_initial_chunk(task->machine, (int)(global - task->machine->program->globals.items));
  return !global->is_constant && chunk->address == root && chunk->size == real->size &&
         chunk->storage == real->storage;
}

static bool arguments_are_open(Arena *arena, const Task *task, const Heap *pre) {
  Terms taken = {0};
  for (int i = 0; i < task->function->parameter_count; i++) {
    Term argument = pre->slots.items[i].term;
    if (!argument || !(term_is_variable(argument) || term_root(argument)) ||
        !takes_new_variable(arena, argument, &taken))
      return false;
  }
  return true;
}

// The greatest size of an instance; negative if there is none.
static int greatest_size(const Predicate *predicate) {
  if (predicate->is_recursive || predicate->element) return -1;
  int greatest = 0;
  vec_each (rule, &predicate->rules) {
    int size = rule->chunks.count > 0;
    vec_each (instance, &rule->instances) {
      int part = greatest_size(instance->head.predicate);
      if (part < 0) return part;
      size += part;
    }
    if (size > greatest) greatest = size;
  }
  return greatest;
}

static bool sizes_are_open(Arena *arena, const Task *task, const Heap *pre) {
  State *start = start_function(arena, task->machine, task->function, pre);
  vec_each (instance, &pre->instances)
    if (!term_is_variable(instance->size) && !instance_is_array(instance)) return false;
  vec_each (instance, &pre->instances)
    if (instance->head.predicate->is_recursive)
      vec_push(arena, &start->heap.facts, term_le(term_int(NARROWEST_RANGE), instance->size));
  vec_each (instance, &pre->instances) {
    int greatest = greatest_size(instance->head.predicate);
    if (greatest >= 0)
      vec_push(arena, &start->heap.facts, term_le(instance->size, term_int(greatest)));
  }
  Scalar distance = {SCALAR_SIGNED, task->machine->program->pointer_bits};
  vec_each (chunk, &pre->chunks)
    vec_push(arena, &start->heap.facts, term_le(chunk->size, term_number(scalar_max(distance))));
  TermMap model = {0};
  vec_each (chunk, &pre->chunks) {
    if (!chunk->grid.area) continue;
    // With one side fixed, the product is linear.
    Term side = chunk->grid.sides[1];
    if (!arith_model(arena, &start->heap.facts, &model)) return false;
    Num value = term_constant(term_substitute(side, &model));
    vec_push(arena, &start->heap.facts, term_eq(side, term_number(value)));
    vec_push(arena, &start->heap.facts,
             term_le(term_scale(value, chunk->grid.sides[0]), chunk->grid.area));
  }
  return arith_model(arena, &start->heap.facts, &model);
}

static bool fixes_a_number(Arena *arena, const Task *task, const Heap *pre) {
  const Terms *facts = &start_function(arena, task->machine, task->function, pre)->heap.facts;
  Terms variables = heap_variables(arena, pre);
  vec_each (variable, &variables) {
    Interval range = arith_bounds(facts, *variable);
    // An equation must pass honesty_allows_fact.
    if (interval_is_point(&range) &&
        !terms_contain(&pre->facts, term_eq(*variable, term_number(range.low))))
      return true;
  }
  return false;
}

static const char *find_flaw(Arena *arena, const Task *task, const Heap *pre,
                             bool may_fix_pointers) {
  vec_each (chunk, &pre->chunks)
    if (!chunk_is_possible(task, chunk)) return "no input meets it";
  if (!heap_conjoin(arena, &(Heap){0}, pre, NULL, 0)) return "no input meets it";
  if ((!may_fix_pointers &&
       (!arguments_are_open(arena, task, pre) ||
        !cells_are_open(arena, pre, false, code_asserts_equality(task, &(Num){0}, true)))) ||
      fixes_a_number(arena, task, pre))
    return "it fixes a part of the input";
  vec_each (instance, &pre->instances) {
    const Predicate *predicate = instance->head.predicate;
    if (instance_is_array(instance)) {
      if (!slots_are_open(pre, instance) || !predicate_is_open(arena, predicate->element, false))
        return "it bounds the size of a structure";
      continue;
    }
    if (!call_is_open(&instance->head) || heap_chunk_at(pre, instance_root(instance)) ||
        !predicate_is_open(arena, predicate, instance->hole.predicate == predicate))
      return "it bounds the size of a structure";
    for (const Instance *other = pre->instances.items; other < instance; other++)
      if (instance_root(other) == instance_root(instance))
        return "it bounds the size of a structure";
  }
  vec_each (fact, &pre->facts)
    if (!honesty_allows_fact_of(task, pre, *fact) ||
        (term_kind(*fact) == TERM_EQUATION && term_root(*fact)))
      return "it bounds a number by a limit that is not in the code";
  Terms floats = float_variables(arena, task->function, pre);
  vec_each (fact, &pre->facts)
    vec_each (variable, &floats)
      if (term_mentions(*fact, *variable)) return "it bounds a float";
  return sizes_are_open(arena, task, pre) ? NULL : "it bounds the size of a structure";
}

const char *honesty_of_precondition(Arena *arena, const Task *task, const Heap *pre) {
  return find_flaw(arena, task, pre, false);
}

static bool keeps_bounds(Arena *arena, const Heap *first, const Heap *further) {
  Terms variables = heap_variables(arena, further);
  vec_each (fact, &first->facts) {
    const TermNode *node = term_node(*fact);
    bool applies = arith_is_numeric(*fact);
    for (int i = 0; i < node->count; i++)
      applies &= terms_contain(&variables, node->monomials[i].variable);
    if (applies && !arith_entails(&further->facts, *fact)) return false;
  }
  return true;
}

static bool loops_go_round(Arena *arena, const Checked *checked) {
  const System *system = checked_system(checked);
  const int *component = checked_components(arena, checked);
  for (int location = 1; location < system->locations.count; location++) {
    const Frame *head = state_frame(checked_state(checked, location));
    bool goes_round =
        head->function != checked_task(checked)->function ||
        !flow_is_loop_head(checked_task(checked)->machine->program, head->function, head->pc);
    vec_each (step, &system->transitions)
      goes_round |= component[step->source] == component[step->target] &&
                    frame_instruction(state_frame(checked_state(checked, step->source))) ==
                        frame_instruction(head);
    if (!goes_round) return false;
  }
  return true;
}

const char *honesty_of_further_case(Arena *arena, const Checked *first, const Checked *further) {
  const Heap *pre = &checked_proof(further)->contracts.items[0].pre;
  if (!keeps_bounds(arena, &checked_proof(first)->contracts.items[0].pre, pre))
    return "one of its cases lifts the bounds of another";
  if (!loops_go_round(arena, further)) return "one of its cases bounds the rounds of a loop";
  return find_flaw(arena, checked_task(further), pre, true);
}

static bool names_global(const Function *function, int global) {
  vec_each (instruction, &function->code)
    for (int i = 0; i < flow_operand_count(instruction); i++) {
      const Operand *operand = flow_operand(instruction, i);
      if (operand->kind == OPERAND_GLOBAL && operand->index == global) return true;
    }
  return false;
}

static bool admits_first_call(Arena *arena, const Task *task, const Heap *pre) {
  Machine *machine = task->machine;
  Heap *heap = &start_function(arena, machine, task->function, pre)->heap;
  vec_each (chunk, &heap->chunks) {
    const Global *global = machine_global_at(machine, term_root(chunk->address));
    if (!global || !global->is_local) continue;
    int index = (int)(global - machine->program->globals.items);
    if (!names_global(task->function, index)) continue;
    vec_each (cell, &chunk->cells) {
      Term initial = chunk_peek(&heap->facts, machine_initial_chunk(machine, index), cell).term;
      if (initial && cell->value.term &&
          !heap_assume(arena, heap, term_eq(cell->value.term, initial)))
        return false;
    }
  }
  return true;
}

bool honesty_admits_first_call(Arena *arena, const Proofs *cases) {
  vec_each (checked, cases)
    if (admits_first_call(arena, checked_task(*checked),
                          &checked_proof(*checked)->contracts.items[0].pre))
      return true;
  return false;
}

static bool is_taken(const Proofs *cases, int pc, int side) {
  vec_each (checked, cases)
    if (checked_takes_edge(*checked, pc, side)) return true;
  return false;
}

const Instruction *honesty_excluded_branch(const Proofs *cases, const Checked *dead_edges) {
  const Task *task = checked_task(cases->items[0]);
  const Function *function = task->function;
  for (int pc = 0; pc < function->code.count; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    for (int side = 0; side < 2 && instruction->opcode == IR_BRANCH; side++)
      if (!is_taken(cases, pc, side) && (!dead_edges || checked_takes_edge(dead_edges, pc, side)) &&
          !code_only_fails(task->machine->program, function, instruction->targets[side]))
        return instruction;
  }
  return NULL;
}

bool precondition_asks_for_something(const Heap *pre) {
  vec_each (chunk, &pre->chunks)
    if (!term_is_rigid(term_root(chunk->address))) return true;
  return pre->instances.count || pre->facts.count;
}

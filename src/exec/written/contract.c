// Contracts and loop invariants, with the slots that proofs expect.
#include "exec/start.h"
#include "exec/written/reader.h"
#include "ir/flow.h"

#include <glib.h>

static Acsls formulas_of(Written *written, const AcslClauses *clauses, AcslClauseKind kind,
                         const char *behavior) {
  Acsls formulas = {0};
  vec_each (clause, clauses) {
    AcslClauseKind own = clause->kind;
    bool is_read =
        clause->behavior
            ? own == CLAUSE_BEHAVIOR || own == CLAUSE_ASSUMES || own == CLAUSE_ENSURES
            : own == CLAUSE_REQUIRES || own == CLAUSE_ENSURES || own == CLAUSE_INVARIANT ||
                  (own == CLAUSE_TERMINATES && acsl_is(clause->formula, ACSL_NAME, "\\true"));
    if (!is_read)
      reject(written->rejection, clause->position, "the checker of shapes does not read '%s'",
             clause->text);
    if (own == kind && g_strcmp0(clause->behavior, behavior) == 0)
      vec_push(written->arena, &formulas, clause->formula);
  }
  return formulas;
}

// The globals that the function uses and the precondition need not name: those of the library's
// models, and all of them if there is no other memory that they could overlap.
static Heap unspoken_globals(Written *written, const Function *function, const Heap *pre) {
  Heap all = start_precondition(written->arena, written->machine, function), unspoken = {0};
  bool has_other_memory = pre->instances.count;
  vec_each (chunk, &pre->chunks) has_other_memory |= !term_is_rigid(term_root(chunk->address));
  vec_each (chunk, &all.chunks)
    if (!has_other_memory ||
        g_str_has_prefix(machine_global_at(written->machine, chunk->address)->name, "__model_"))
      vec_push(written->arena, &unspoken.chunks, *chunk);
  return unspoken;
}

// The structs that are passed or returned, which a contract need not describe.
static Heap unspoken_structs(Arena *arena, const Function *function, const Heap *pre) {
  Heap unspoken = {0};
  for (int i = 0; i < function->parameter_count && i < pre->slots.count; i++) {
    const Register *parameter = &function->registers.items[i];
    Term address = pre->slots.items[i].term;
    if (!parameter->is_object_address || !term_root(address) || heap_chunk_at(pre, address))
      continue;
    const Layout *layout = parameter->layout->target;
    Term size = term_int(layout->size);
    vec_push(arena, &unspoken.chunks,
             (Chunk){address, size, register_is_result(parameter) ? TERM_ZERO : size,
                     .storage = STORAGE_BORROWED, .layout = layout});
  }
  return unspoken;
}

static void add_missing_chunks(Arena *arena, Heap *heap, const Heap *added) {
  vec_each (chunk, &added->chunks)
    if (!heap_chunk_at(heap, chunk->address)) vec_push(arena, &heap->chunks, *chunk);
}

// A scope for a clause after the precondition, with that many slots of its own.
static Scope later_scope(const Scope *entry, int slots) {
  Scope scope = {entry->written, entry->function, entry, .result = -1, .names = entry->names};
  scope.heap.slots = entry->heap.slots;
  vec_unshare(entry->written->arena, &scope.heap.slots);
  for (int i = 0; i < slots; i++) vec_push(entry->written->arena, &scope.heap.slots, (Value){0});
  return scope;
}

// Empties the slots of the precondition that the heap says nothing of, and marks the others.
static void mark_ghosts(Heap *heap, const Heap *pre, bool *is_used) {
  for (int i = pre->slots.count - 1; i >= 0; i--) {
    Term *slot = &heap->slots.items[i].term;
    if (*slot == pre->slots.items[i].term && term_is_variable(*slot) &&
        heap_count_uses(heap, *slot) == 1)
      *slot = TERM_NONE;
    else is_used[i] = true;
  }
}

static bool is_length(const Heap *heap, Term value) {
  vec_each (chunk, &heap->chunks)
    if (term_mentions(chunk->size, value)) return true;
  vec_each (instance, &heap->instances)
    if (instance->size == value) return true;
  return false;
}

static void finish_heap(Heap *heap, const bool *is_used, int ghosts) {
  for (int i = ghosts - 1; i >= 0; i--)
    if (!is_used[i]) vec_remove(&heap->slots, i);
  heap_forget_lone_values(heap);
}

static const char *ghost_name(const Scope *entry, int slot, int depth) {
  Arena *arena = entry->written->arena;
  Term value = entry->heap.slots.items[slot].term;
  if (slot < entry->function->parameter_count) {
    const Register *parameter = &entry->function->registers.items[slot];
    return arena_format(arena, depth ? "%s%s" : "\\at(%s%s, Pre)",
                        parameter->is_object_address ? "&" : "", parameter->name);
  }
  vec_each (name, &entry->names)
    if (name->value.term == value) return name->name;
  const char *structure = NULL;
  Term root = TERM_NONE;
  vec_each (chunk, &entry->heap.chunks)
    if (chunk->size == value && chunk->nonzero) structure = "string", root = chunk->address;
  vec_each (instance, &entry->heap.instances)
    if (instance->size == value && !instance->hole.predicate)
      structure = instance->head.predicate->name, root = instance->head.arguments[0];
  for (int i = 0; i < entry->heap.slots.count && structure && !depth; i++)
    if (entry->heap.slots.items[i].term == root && ghost_name(entry, i, 1))
      return arena_format(arena, "\\at(size(%s(%s)), Pre)", structure, ghost_name(entry, i, 1));
  return NULL;
}

static void read_invariants(const Scope *entry, bool has_contract, WrittenCase *result) {
  Written *written = entry->written;
  vec_each (point, &entry->function->annotations->points) {
    if (point->clauses.count == 0) continue;
    if (point->kind != POINT_LOOP)
      reject(written->rejection, point->position,
             "the checker of shapes does not read this annotation");
    if (point->pc != NO_POINT &&
        !flow_is_loop_head(written->machine->program, entry->function, point->pc))
      reject(written->rejection, point->position,
             "the checker of shapes reads no invariant of a loop that cannot go round");
    Acsls formulas = formulas_of(written, &point->clauses, CLAUSE_INVARIANT, NULL);
    Scope start = later_scope(entry, entry->function->registers.count);
    start.first_register = entry->heap.slots.count;
    start.has_locals = true;
    if (!has_contract) start.entry = NULL;
    Scopes disjuncts = read_formulas(&start, &formulas);
    WrittenInvariant invariant = {point->pc, point->clauses.items[0].position, {0}};
    vec_each (disjunct, &disjuncts) vec_push(written->arena, &invariant.disjuncts, disjunct->heap);
    vec_push(written->arena, &result->invariants, invariant);
  }
}

static WrittenCase read_case(Scope *entry, const Acsls *ensures) {
  Written *written = entry->written;
  Arena *arena = written->arena;
  const Function *function = entry->function;
  bool has_contract = annotation_has_contract(function);
  Heap globals = unspoken_globals(written, function, &entry->heap);
  Heap structs = unspoken_structs(arena, function, &entry->heap);
  add_missing_chunks(arena, &entry->heap, &structs);
  Terms variables = heap_shape_variables(arena, &entry->heap);
  vec_each (variable, &variables)
    if (!heap_has_slot(&entry->heap, *variable))
      vec_push(arena, &entry->heap.slots, (Value){*variable, false});
  int ghosts = entry->heap.slots.count;

  WrittenCase result = {function, heap_copy(arena, &entry->heap),
                        .names = arena_array(arena, const char *, ghosts)};
  Scope after = later_scope(entry, 1);
  after.result = ghosts;
  if (function->result)
    after.heap.slots.items[ghosts].term =
        term_fresh(layout_is_pointer(function->result) ? SORT_POINTER : SORT_INTEGER);
  Scopes posts = has_contract ? read_formulas(&after, ensures) : (Scopes){0};
  vec_each (post, &posts) vec_push(arena, &result.posts, post->heap);
  read_invariants(entry, has_contract, &result);
  vec_each (post, &result.posts) add_missing_chunks(arena, post, &structs);
  vec_each (invariant, &result.invariants)
    vec_each (disjunct, &invariant->disjuncts) add_missing_chunks(arena, disjunct, &structs);

  bool *is_used = arena_array(arena, bool, ghosts);
  vec_each (post, &result.posts) mark_ghosts(post, &entry->heap, is_used);
  vec_each (invariant, &result.invariants)
    vec_each (disjunct, &invariant->disjuncts) mark_ghosts(disjunct, &entry->heap, is_used);
  for (int i = 0, kept = 0; i < ghosts; i++) {
    Term value = entry->heap.slots.items[i].term;
    is_used[i] |= i < function->parameter_count ||
                  (!term_root(value) && heap_count_uses(&entry->heap, value) > 2) ||
                  is_length(&entry->heap, value);
    if (is_used[i]) result.names[kept++] = ghost_name(entry, i, 0);
  }
  finish_heap(&result.pre, is_used, ghosts);
  add_missing_chunks(arena, &result.pre, &globals);
  vec_each (post, &result.posts) {
    finish_heap(post, is_used, ghosts);
    add_missing_chunks(arena, post, &globals);
  }
  vec_each (invariant, &result.invariants)
    vec_each (disjunct, &invariant->disjuncts) finish_heap(disjunct, is_used, ghosts);
  result.demand = heap_copy(arena, &result.pre);
  vec_each (limit, &entry->limits) terms_add(arena, &result.pre.facts, *limit);
  return result;
}

static bool own_all(Written *written, Heaps *heaps) {
  bool has_changed = false;
  vec_unshare(written->arena, heaps);
  vec_each (heap, heaps) {
    *heap = heap_copy(written->arena, heap);
    has_changed |= heap_own_nodes(written, heap);
  }
  return has_changed;
}

static void add_owning_case(Written *written, WrittenFunction *result, WrittenCase owning) {
  Heaps pres = {(Heap[]){owning.pre, owning.demand}, 2, 2};
  own_all(written, &owning.posts);
  if (!own_all(written, &pres)) return;
  vec_unshare(written->arena, &owning.invariants);
  vec_each (invariant, &owning.invariants) own_all(written, &invariant->disjuncts);
  Renaming renaming = {.arena = written->arena};
  for (int i = 0; i < 2; i++) heap_rewrite(&pres.items[i], rename_unless_rigid, &renaming);
  owning.pre = pres.items[0];
  owning.demand = pres.items[1];
  owning.is_owning = true;
  vec_push(written->arena, &result->cases, owning);
}

static void read_cases(Written *written, const Function *function, const char *behavior,
                       WrittenFunction *result) {
  const AcslClauses *contract = &function->annotations->contract;
  Acsls requires =
      formulas_of(written, contract, behavior ? CLAUSE_ASSUMES : CLAUSE_REQUIRES, behavior);
  Acsls ensures = formulas_of(written, contract, CLAUSE_ENSURES, behavior);
  Scope start = {written, function, .result = -1};
  if (contract->count)
    start.heap.slots = start_precondition(written->arena, written->machine, function).slots;
  Scopes cases = read_formulas(&start, &requires);
  if (cases.count == 0)
    reject(written->rejection, contract->items[0].position, "no input meets this precondition");
  vec_each (entry, &cases) {
    WrittenCase each = read_case(entry, &ensures);
    Renaming renaming = {.arena = written->arena};
    heap_rewrite(&each.pre, rename_unless_rigid, &renaming);
    heap_rewrite(&each.demand, rename_unless_rigid, &renaming);
    vec_push(written->arena, &result->cases, each);
  }
}

static bool are_alike(const Acsl *a, const Acsl *b) {
  if (!a || !b) return a == b;
  bool is_alike = a->kind == b->kind && g_strcmp0(a->text, b->text) == 0 &&
                  num_equal(a->value, b->value) && a->type.layout == b->type.layout &&
                  a->is_heap == b->is_heap && a->parts.count == b->parts.count &&
                  a->binders.count + b->binders.count == 0;
  for (int i = 0; is_alike && i < a->parts.count; i++)
    is_alike = are_alike(a->parts.items[i], b->parts.items[i]);
  return is_alike;
}

// Whether each disjunct of the formula is all that some behavior assumes.
static bool is_covered(Written *written, const AcslClauses *contract, const Acsl *formula) {
  vec_each (clause, contract) {
    Acsls assumed = clause->kind == CLAUSE_BEHAVIOR
                        ? formulas_of(written, contract, CLAUSE_ASSUMES, clause->behavior)
                        : (Acsls){0};
    if (assumed.count == 1 && are_alike(assumed.items[0], formula)) return true;
  }
  return acsl_is(formula, ACSL_BINARY, "||") &&
         is_covered(written, contract, formula->parts.items[0]) &&
         is_covered(written, contract, formula->parts.items[1]);
}

static bool is_disjunct(const Acsl *part, const Acsl *formula) {
  return are_alike(part, formula) ||
         (acsl_is(formula, ACSL_BINARY, "||") && (is_disjunct(part, formula->parts.items[0]) ||
                                                  is_disjunct(part, formula->parts.items[1])));
}

// Behaviors give each case of the precondition a postcondition of its own.
static void read_behaviors(Written *written, const Function *function, WrittenFunction *result) {
  const AcslClauses *contract = &function->annotations->contract;
  Acsls requires = formulas_of(written, contract, CLAUSE_REQUIRES, NULL);
  vec_each (clause, contract) {
    if (!clause->behavior) continue;
    if (requires.count != 1 || formulas_of(written, contract, CLAUSE_ENSURES, NULL).count ||
        !is_covered(written, contract, requires.items[0]) ||
        formulas_of(written, contract, CLAUSE_ASSUMES, clause->behavior).count != 1 ||
        (clause->kind == CLAUSE_ASSUMES && !is_disjunct(clause->formula, requires.items[0])))
      reject(
          written->rejection, clause->position,
          "the checker of shapes reads only behaviors that assume the cases of the precondition");
    if (clause->kind == CLAUSE_BEHAVIOR) read_cases(written, function, clause->behavior, result);
  }
}

static void read_function(Written *written, const Function *function, WrittenFunction *result) {
  vec_each (clause, &function->annotations->contract)
    result->is_spatial |= annotation_is_spatial(written->machine->program, clause->formula);
  read_behaviors(written, function, result);
  if (result->cases.count == 0) read_cases(written, function, NULL, result);
  result->written_count = result->cases.count;
  for (int i = 0; i < result->written_count; i++)
    add_owning_case(written, result, result->cases.items[i]);
}

// Returns the error, which has no message if all went well.
static Diagnostic attempt(Written *written, void (*read)(Written *, const void *, void *),
                          const void *source, void *result) {
  Rejection *rejection = written->rejection = arena_one(written->arena, Rejection);
  rejection->arena = written->arena;
  if (!setjmp(rejection->exit)) read(written, source, result);
  const AcslDefinitions *definitions = &written->machine->program->theory->definitions;
  vec_each (half_read, &written->unfinished)
    for (int i = 0; i < definitions->count; i++)
      if (written->predicates[i] == *half_read) written->predicates[i] = NULL;
  written->unfinished.count = 0;
  return rejection->error;
}

void written_enable(Machine *machine) {
  const Program *program = machine->program;
  if (!program->theory) return;
  machine->heeds_annotations = true;
  Written *written = machine->written = arena_one(machine->arena, Written);
  *written = (Written){machine,
                       machine->arena,
                       NULL,
                       arena_array(machine->arena, WrittenFunction *, program->functions.count),
                       arena_array(machine->arena, Predicate *, program->theory->definitions.count),
                       .owning = {0}};
}

static void read_annotations(Written *written, const void *function, void *result) {
  read_function(written, function, result);
}

const WrittenFunction *written_function(Machine *machine, const Function *function) {
  Written *written = machine->written;
  if (!machine->heeds_annotations || !function->annotations) return NULL;
  WrittenFunction **result = &written->functions[function->index];
  if (*result) return *result;
  *result = arena_one(written->arena, WrittenFunction);
  Diagnostic error = function->annotations->error;
  if (!error.message) error = machine->program->theory->error;
  if (!error.message) error = attempt(written, read_annotations, function, *result);
  if (error.message) **result = (WrittenFunction){.error = error};
  return *result;
}

bool written_has_contract(const Machine *machine, const Function *function) {
  return machine->heeds_annotations && function->annotations &&
         (function->annotations->contract.count ||
          (function->annotations->error.message && function->code.count == 0));
}

const WrittenInvariant *written_invariant(const WrittenCase *written, int head) {
  for (int i = 0; written && i < written->invariants.count; i++)
    if (written->invariants.items[i].head == head) return &written->invariants.items[i];
  return NULL;
}

static void read_definition(Written *written, const void *definition, void *predicates) {
  Acsl use = {ACSL_NAME, .text = ((const AcslDefinition *)definition)->name};
  Heap heap = {0};
  vec_push(written->arena, &heap.instances,
           (Instance){.head.predicate = read_predicate(written, &use)});
  vec_push(written->arena, (Predicates *)predicates, heap.instances.items[0].head.predicate);
  heap_own_nodes(written, &heap);
}

Predicates written_predicates(Machine *machine) {
  Predicates predicates = {0};
  for (int i = 0; machine->written && i < machine->program->theory->definitions.count; i++) {
    const AcslDefinition *definition = &machine->program->theory->definitions.items[i];
    if (definition->kind == DEFINITION_PREDICATE &&
        annotation_is_spatial(machine->program, definition->body))
      attempt(machine->written, read_definition, definition, &predicates);
  }
  for (int i = 0; machine->written && i < machine->written->owning.count; i++)
    vec_push(machine->arena, &predicates, machine->written->owning.items[i]);
  return predicates;
}

bool written_defines(const Machine *machine, const Predicate *predicate) {
  for (int i = 0; machine->written && i < machine->program->theory->definitions.count; i++)
    if (machine->written->predicates[i] == predicate) return true;
  return false;
}

#include "report/annotate.h"

#include "arith/arith.h"
#include "heap/contents.h"
#include "ir/annotation.h"
#include "report/describe.h"

#include <glib.h>

static Strings c_names(Arena *arena, const Task *task) {
  static const char *const reserved[] = {"heap",    "raw",  "zeroed",  "byte", "emp",
                                         "integer", "real", "boolean", "up"};
  const Program *program = task->machine->program;
  Strings names = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++) vec_push(arena, &names, reserved[i]);
  vec_each (function, &program->functions)
    if (!(*function)->is_model) vec_push(arena, &names, (*function)->name);
  vec_each (global, &program->globals) vec_push(arena, &names, global->name);
  return names;
}

static Strings names_in_scope(Arena *arena, const Task *task) {
  Strings names = c_names(arena, task);
  vec_each (each, &task->function->registers)
    if (each->name) vec_push(arena, &names, each->name);
  for (int i = 0; task->function->annotations && i < task->function->annotations->contract.count;
       i++) {
    g_auto(GStrv) words = g_regex_split_simple(
        "\\W+", task->function->annotations->contract.items[i].text, G_REGEX_RAW, 0);
    for (char **word = words; *word; word++) vec_push(arena, &names, arena_string(arena, *word));
  }
  return names;
}

static int find_definition(const Glossary *glossary, const char *name) {
  for (int i = 0; i < glossary->definitions.count; i++)
    if (strcmp(glossary->definitions.items[i].name, name) == 0) return i;
  return -1;
}

static const char *definition_text(Arena *arena, const Task *task, const Predicate *predicate) {
  return predicate_annotation(&(Naming){arena, describe_rigid, task->machine,
                                        .taken = c_names(arena, task),
                                        .pointer_bits = task->machine->program->pointer_bits},
                              predicate);
}

// Renames the predicate until its name is free, or has this very definition.
static int define(Glossary *glossary, const Task *task, Predicate *predicate) {
  const char *stem = predicate->name;
  for (int number = 2;; number++) {
    int index = find_definition(glossary, predicate->name);
    if (index >= 0 && written_defines(task->machine, predicate)) return index;
    const char *text = definition_text(glossary->arena, task, predicate);
    if (index >= 0 && g_strcmp0(glossary->definitions.items[index].text, text) == 0) return index;
    if (index < 0) {
      vec_push(glossary->arena, &glossary->definitions,
               (Definition){arena_string(glossary->arena, predicate->name), text});
      return glossary->definitions.count - 1;
    }
    predicate->name = arena_format(glossary->arena, "%s%d", stem, number);
  }
}

static void define_all(Glossary *glossary, const Task *task, const Heap *heap,
                       Annotation *annotation) {
  vec_each (instance, &heap->instances)
    for (int i = instance->head.predicate->family.count - 1; i >= 0; i--) {
      int index = define(glossary, task, (Predicate *)instance->head.predicate->family.items[i]);
      vec_push(glossary->arena, &annotation->definitions, index);
    }
}

static bool can_be_written(const Machine *machine, Term term) {
  for (int i = 0; term && i < term_node(term)->count; i++) {
    Term variable = term_node(term)->monomials[i].variable;
    const Global *global = term_root(variable) ? machine_global_at(machine, variable) : NULL;
    if (global && (!g_ascii_isalpha(*global->name) || strpbrk(global->name, "\" "))) return false;
  }
  return !term || !term_root(term) || term_kind(term) == TERM_SUM || num_is(term_constant(term), 0);
}

// Weakens the heap by what an annotation has no words for, and by what types say anyway.
static Heap writable(Arena *arena, const Machine *machine, const Heap *heap, const Frames *frames) {
  State state = {heap_copy(arena, heap), *frames, .status = STATE_RUNNING};
  Heap *result = &state.heap;
  heap_forget_ended_blocks(result, 0);
  vec_each (slot, &result->slots)
    if (slot->undefined || !can_be_written(machine, slot->term)) *slot = (Value){0};
  vec_each (chunk, &result->chunks)
    vec_each (cell, &chunk->cells) {
      if (cell->value.undefined || cell->type.kind == SCALAR_FLOAT ||
          !can_be_written(machine, cell->value.term))
        cell->value.term = TERM_NONE;
      else if (cell->value.term && term_root(cell->value.term)) cell->type.kind = SCALAR_POINTER;
    }
  vec_each (chunk, &result->chunks) {
    Chunk unfilled = *chunk;
    unfilled.filled = TERM_ZERO;
    if (term_is_constant(chunk->filled) && chunk_implies(heap, &unfilled, chunk)) *chunk = unfilled;
  }
  result->facts = (Terms){0};
  state_assume_types(arena, &state);
  Terms evident = result->facts, shown = heap_shape_variables(arena, result);
  result->facts = (Terms){0};
  vec_each (fact, &heap->facts) {
    bool is_kept = can_be_written(machine, *fact) && !arith_entails(&evident, *fact);
    for (int i = 0; i < term_node(*fact)->count; i++)
      is_kept &= term_is_rigid(term_node(*fact)->monomials[i].variable) ||
                 terms_contain(&shown, term_node(*fact)->monomials[i].variable);
    if (is_kept) terms_add(arena, &result->facts, *fact);
  }
  // A structure that is not empty has a root.
  vec_each (instance, &result->instances)
    for (int i = result->facts.count - 1; i >= 0; i--)
      if (result->facts.items[i] == term_ne(instance->head.arguments[0], TERM_ZERO) &&
          !instance->head.predicate->element &&
          arith_entails(&result->facts, term_lt(TERM_ZERO, instance->size)))
        vec_remove(&result->facts, i);
  return *result;
}

static const char *clause(Arena *arena, const char *keyword, const char *formula) {
  g_autoptr(GString) text = g_string_new(formula);
  bool is_split = g_string_replace(text, " || ", " ||\n  ", 0);
  return arena_format(arena, "%s%s%s;", keyword, is_split ? "\n  " : " ", text->str);
}

static bool is_size(const Heap *heap, Term term) {
  vec_each (instance, &heap->instances)
    if (instance->size == term) return true;
  return false;
}

static void add_case(Glossary *glossary, const Task *task, const Heap *pre, const Heaps *posts,
                     Annotation *annotation, Judgement *text) {
  Arena *arena = glossary->arena;
  Contract contract = {.pre = writable(arena, task->machine, pre, &(Frames){0})};
  define_all(glossary, task, pre, annotation);
  vec_each (post, posts) {
    define_all(glossary, task, post, annotation);
    Heap shown = *post, evident = {0};
    vec_unshare(arena, &shown.slots);
    for (int i = 0; i < shown.slots.count; i++) {
      const Layout *layout = i == shown.slots.count - 1 ? task->function->result
                             : i < task->function->parameter_count
                                 ? task->function->registers.items[i].layout
                                 : NULL;
      if (layout && layout->scalar.kind == SCALAR_FLOAT) shown.slots.items[i] = (Value){0};
      Term value = shown.slots.items[i].term;
      if (layout) heap_assume_range(arena, &evident, value, layout->scalar);
      else if (value && i < pre->slots.count && is_size(pre, pre->slots.items[i].term))
        vec_push(arena, &evident.facts, term_le(TERM_ZERO, value));
    }
    vec_unshare(arena, &shown.facts);
    for (int i = shown.facts.count - 1; i >= 0; i--)
      if (arith_entails(&evident.facts, shown.facts.items[i])) vec_remove(&shown.facts, i);
    vec_push(arena, &contract.posts, writable(arena, task->machine, &shown, &(Frames){0}));
  }
  Strings taken = names_in_scope(arena, task);
  describe_case(arena, task, &contract, &taken, NULL, text);
}

static bool has_locals(const Heap *heap) {
  vec_each (chunk, &heap->chunks)
    if (chunk->storage == STORAGE_STACK) return true;
  return false;
}

static const char *ensures_of(Arena *arena, const Judgement *text) {
  return clause(arena, "ensures", text->postcondition ? text->postcondition : "\\false");
}

static void forget_numbers(Arena *arena, Heap *post, const Layout *result) {
  *post = heap_copy(arena, post);
  for (int i = post->facts.count - 1; i >= 0; i--)
    if (!term_root(post->facts.items[i])) vec_remove(&post->facts, i);
  if (result && result->scalar.kind != SCALAR_POINTER) *vec_last(&post->slots) = (Value){0};
  vec_each (chunk, &post->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->type.kind != SCALAR_POINTER && !chunk->nonzero) cell->value.term = TERM_NONE;
}

Annotation annotate_contract(Glossary *glossary, const Proofs *cases, const Proofs *uses,
                             Promise promise) {
  Arena *arena = glossary->arena;
  const Task *task = checked_task(cases->items[0]);
  Annotation annotation = {0};
  VEC(Contract) contracts = {0};
  vec_each (checked, cases) {
    const Proof *proof = checked_proof(*checked);
    vec_push(arena, &contracts, proof->contracts.items[0]);
    if (!uses) vec_last(&contracts)->posts = proof->ensures;
    if (!proof->leaves_anything) continue;
    Heap anything = {0};
    while (anything.slots.count <= proof->contracts.items[0].pre.slots.count)
      vec_push(arena, &anything.slots, (Value){0});
    vec_push(arena, &vec_last(&contracts)->posts, anything);
  }
  for (int i = 0; uses && i < uses->count; i++)
    vec_each (contract, &checked_proof(uses->items[i])->contracts)
      if (contract->function == task->function &&
          contract != checked_proof(uses->items[i])->contracts.items && !has_locals(&contract->pre))
        vec_push(arena, &contracts, *contract);
  const char *requires = NULL, *behaviors = "", *only = NULL;
  int count = 0;
  vec_each (contract, &contracts) {
    Judgement text = {0};
    vec_unshare(arena, &contract->posts);
    if (promise == PROMISE_PRECONDITION) {
      Heap same = heap_copy(arena, &contract->pre);
      vec_push(arena, &same.slots, (Value){0});
      contract->posts.count = 0;
      vec_push(arena, &contract->posts, same);
    }
    vec_each (post, &contract->posts)
      if (promise != PROMISE_ALL) forget_numbers(arena, post, task->function->result);
    add_case(glossary, task, &contract->pre, &contract->posts, &annotation, &text);
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "\nassumes %s;\n%s", text.precondition, only = ensures_of(arena, &text));
    g_string_replace(body, "\n", "\n  ", 0);
    if (strstr(behaviors, body->str)) continue;
    describe_add_disjunct(arena, &requires, text.precondition);
    behaviors = arena_format(arena, "%s\nbehavior case%d:%s", behaviors, ++count, body->str);
  }
  annotation.text = arena_format(arena, "%s%s%s", clause(arena, "requires", requires),
                                 count > 1 ? "" : "\n", count > 1 ? behaviors : only);
  return annotation;
}

static bool is_assigned(const Function *function, int index) {
  vec_each (instruction, &function->code)
    if (instruction->result == index && instruction->opcode != IR_FORGET) return true;
  return false;
}

// The slots of an invariant that have names: the variables first, and then the ghosts.
typedef struct {
  Heap heap;
  Strings names;
  VEC(bool) is_pointer;
  VEC(const Layout *) layouts;
} Visible;

static void show_slot(Arena *arena, Visible *visible, Value value, const char *name,
                      const Layout *layout) {
  if (!name || !value.term || (layout && layout->scalar.kind == SCALAR_FLOAT)) return;
  vec_push(arena, &visible->heap.slots, value);
  vec_push(arena, &visible->names, name);
  vec_push(arena, &visible->layouts, layout);
  vec_push(arena, &visible->is_pointer,
           term_root(value.term) || (layout && layout->scalar.kind == SCALAR_POINTER));
}

static Visible find_visible(Arena *arena, const Task *task, const WrittenCase *written,
                            const Invariant *invariant) {
  const Function *function = task->function;
  Heap whole = writable(arena, task->machine, &invariant->heap, &invariant->frames);
  describe_hide_models(arena, task->machine, &whole);
  Visible visible = {whole, .names = {0}};
  memset(&visible.heap.slots, 0, sizeof visible.heap.slots);
  const Value *registers = whole.slots.items + invariant->frames.items[0].base;
  for (int i = 0; i < function->registers.count; i++) {
    const Register *each = &function->registers.items[i];
    // A local that holds nothing yet may not even be declared yet.
    const Chunk *local = each->is_object_address && registers[i].term
                             ? heap_chunk_at(&whole, registers[i].term)
                             : NULL;
    if (local && local->storage == STORAGE_STACK && local->cells.count == 0 &&
        local->filled == TERM_ZERO)
      continue;
    show_slot(arena, &visible, registers[i],
              each->name && each->is_object_address ? arena_format(arena, "&%s", each->name)
                                                    : each->name,
              each->layout);
  }
  for (int i = 0; written && i < written->pre.slots.count; i++) {
    bool is_parameter = i < function->parameter_count;
    if (is_parameter && !is_assigned(function, i) && registers[i].term) continue;
    Term ghost = whole.slots.items[i].term;
    if (!is_parameter && ghost && term_is_variable(ghost) &&
        heap_count_uses(&whole, ghost) ==
            1 + terms_contain(&whole.facts, term_le(TERM_ZERO, ghost)))
      continue;
    show_slot(arena, &visible, whole.slots.items[i], written->names[i],
              is_parameter ? function->registers.items[i].layout : NULL);
  }
  // What the loop does not speak of stays as it is.
  for (int i = visible.heap.chunks.count - 1; i >= 0; i--) {
    const Chunk *chunk = &visible.heap.chunks.items[i];
    if (chunk->storage == STORAGE_STACK && !heap_has_slot(&visible.heap, chunk->address))
      vec_remove(&visible.heap.chunks, i);
  }
  visible.heap = writable(arena, task->machine, &visible.heap, &(Frames){0});
  return visible;
}

Annotation annotate_loop(Glossary *glossary, const Proofs *cases, const Loop *loop) {
  Arena *arena = glossary->arena;
  const Task *task = checked_task(cases->items[0]);
  Annotation annotation = {0};
  const char *formula = NULL;
  vec_each (checked, cases) {
    const Proof *proof = checked_proof(*checked);
    vec_each (invariant, &proof->invariants) {
      if (invariant->contract || invariant->frames.count > 1 ||
          invariant->frames.items[0].pc != loop->head)
        continue;
      Visible visible = find_visible(arena, task, proof->contracts.items[0].written, invariant);
      define_all(glossary, task, &visible.heap, &annotation);
      vec_push(arena, &visible.layouts, NULL);
      Naming naming = {arena,
                       describe_rigid,
                       task->machine,
                       visible.is_pointer.items,
                       visible.layouts.items,
                       .taken = names_in_scope(arena, task),
                       .pointer_bits = task->machine->program->pointer_bits};
      describe_add_disjunct(arena, &formula,
                            heap_text(&naming, &visible.heap, visible.names.items));
    }
  }
  if (formula) annotation.text = clause(arena, "loop invariant", formula);
  return annotation;
}

#include "report/describe.h"

#include "exec/start.h"
#include "logic/heap_print.h"

#include <glib.h>

const char *describe_rigid(void *context, Term variable) {
  const Machine *machine = context;
  const Global *global = machine_global_at(machine, variable);
  if (!global) return machine_function_at(machine, variable)->name;
  if (g_str_has_prefix(global->name, "__model_std")) return global->name + strlen("__model_");
  bool is_array = global->layout && global->layout->kind == LAYOUT_ARRAY;
  return is_array ? global->name : arena_format(machine->arena, "&%s", global->name);
}

const char *describe_predicate(Arena *arena, Machine *machine, const Predicate *predicate) {
  return predicate_text(
      &(Naming){arena, describe_rigid, machine, .pointer_bits = machine->program->pointer_bits},
      predicate);
}

static void define_predicates(Arena *arena, Machine *machine, const Heap *heap,
                              Strings *definitions) {
  vec_each (instance, &heap->instances)
    vec_each (member, &instance->head.predicate->family) {
      const char *text = describe_predicate(arena, machine, *member);
      bool is_known = false;
      vec_each (known, definitions) is_known |= strcmp(*known, text) == 0;
      if (!is_known) vec_push(arena, definitions, text);
    }
}

Terms describe_hide_models(Arena *arena, const Machine *machine, Heap *heap) {
  Heap hidden = {0};
  for (int i = heap->chunks.count - 1; i >= 0; i--) {
    Chunk *chunk = &heap->chunks.items[i];
    const Global *global = machine_global_at(machine, term_root(chunk->address));
    bool is_models = global && g_str_has_prefix(global->name, "__model_"),
         is_stream = chunk_is_stream(chunk);
    if (!is_models && !is_stream) continue;
    vec_each (cell, &chunk->cells)
      if (cell->value.term) vec_push(arena, &hidden.slots, cell->value);
    chunk->cells.count = 0;
    if (is_models) vec_remove(&heap->chunks, i);
  }
  return heap_variables(arena, &hidden);
}

// Leaves floats only as variables, which show that two are the same, and returns those.
static Terms hide_bit_patterns(Arena *arena, const Function *function, Heap *post,
                               const Heap *pre) {
  Terms floats = float_variables(arena, function, post),
        inputs = float_variables(arena, function, pre);
  for (int i = 0; i < post->slots.count; i++) {
    Term *term = &post->slots.items[i].term;
    bool is_float = i < pre->slots.count
                        ? terms_contain(&inputs, pre->slots.items[i].term)
                        : function->result && function->result->scalar.kind == SCALAR_FLOAT;
    if (is_float && *term && term_is_variable(*term)) vec_push(arena, &floats, *term);
    else if (is_float) *term = TERM_NONE;
  }
  vec_each (chunk, &post->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->type.kind == SCALAR_FLOAT && cell->value.term && cell->value.term != TERM_ZERO &&
          !term_is_variable(cell->value.term))
        cell->value.term = TERM_NONE;
  return floats;
}

// A postcondition, weakened to say nothing of bit patterns, of the models or of the ghosts that
// only they held.
static Heap visible_post(Arena *arena, const Task *task, const Heap *post, const Heap *pre,
                         const Terms *hidden_in_pre) {
  Heap part = heap_copy(arena, post);
  Terms hidden = describe_hide_models(arena, task->machine, &part);
  Terms floats = hide_bit_patterns(arena, task->function, &part, pre);
  vec_each (variable, &floats) vec_push(arena, &hidden, *variable);
  for (int i = 0; i < pre->slots.count; i++)
    if (terms_contain(hidden_in_pre, pre->slots.items[i].term)) {
      vec_push(arena, &hidden, part.slots.items[i].term);
      part.slots.items[i].term = TERM_NONE;
    }
  for (int i = part.facts.count - 1; i >= 0; i--) {
    Terms variables = heap_variables(arena, &(Heap){.facts = {&part.facts.items[i], 1, 1}});
    bool is_hidden = false;
    vec_each (variable, &variables) is_hidden |= terms_contain(&hidden, *variable);
    if (is_hidden) vec_remove(&part.facts, i);
  }
  return part;
}

// A value of the precondition needs a name only if a postcondition speaks of it.
static bool is_mentioned(Arena *arena, const Heaps *posts, int slot) {
  vec_each (post, posts) {
    Term term = post->slots.items[slot].term;
    Heap rest = heap_copy(arena, post);
    rest.slots.items[slot].term = TERM_NONE;
    Terms variables = heap_variables(arena, &rest);
    if (term && (!term_is_variable(term) || terms_contain(&variables, term))) return true;
  }
  return false;
}

void describe_add_disjunct(Arena *arena, const char **formula, const char *disjunct) {
  g_auto(GStrv) known = g_strsplit(*formula ? *formula : "", " || ", -1);
  if (g_strv_contains((const char *const *)known, disjunct)) return;
  *formula = *formula ? arena_format(arena, "%s || %s", *formula, disjunct) : disjunct;
}

static const char *show_heap(const HeapViewer *viewer, Naming *naming, const Heap *heap,
                             const char *const *names) {
  const char *text = heap_text(naming, heap, names);
  if (viewer) viewer->see(viewer->context, naming, heap, names, text);
  return text;
}

void describe_case(Arena *arena, const Task *task, const Contract *contract, const Strings *taken,
                   const HeapViewer *viewer, Judgement *judgement) {
  const Function *function = task->function;
  Heap pre = heap_copy(arena, &contract->pre);
  Terms hidden = describe_hide_models(arena, task->machine, &pre);
  Heaps posts = {0};
  vec_each (post, &contract->posts)
    vec_push(arena, &posts, visible_post(arena, task, post, &pre, &hidden));
  int count = pre.slots.count;
  const char **names = arena_array(arena, const char *, count + 1);
  bool *is_pointer = arena_array(arena, bool, count + 1);
  const Layout **layouts = arena_array(arena, const Layout *, count + 1);
  for (int i = 0; i < count; i++) {
    is_pointer[i] = term_root(pre.slots.items[i].term) ||
                    (i < function->parameter_count &&
                     function->registers.items[i].layout->scalar.kind == SCALAR_POINTER);
    const char *name = i < function->parameter_count ? function->registers.items[i].name : NULL;
    if (name && taken && function->registers.items[i].is_object_address)
      name = arena_format(arena, "&%s", name);
    if (i < function->parameter_count) layouts[i] = function->registers.items[i].layout;
    if (i < function->parameter_count) names[i] = name ? name : "\\result_object";
    else if (!is_mentioned(arena, &posts, i)) pre.slots.items[i].term = TERM_NONE;
  }
  Naming naming = {arena,
                   describe_rigid,
                   task->machine,
                   is_pointer,
                   taken ? layouts : NULL,
                   .taken = taken ? *taken : (Strings){0},
                   .pointer_bits = task->machine->program->pointer_bits};
  vec_unshare(arena, &naming.taken);
  describe_add_disjunct(arena, &judgement->precondition, show_heap(viewer, &naming, &pre, names));
  define_predicates(arena, task->machine, &pre, &judgement->predicates);

  for (int i = function->parameter_count; i < count; i++) {
    const char *name =
        pre.slots.items[i].term ? naming_find(&naming, pre.slots.items[i].term) : NULL;
    const Layout *pointee = name ? naming_pointee(&naming, pre.slots.items[i].term) : NULL;
    layouts[i] = arena_copy(arena, &(Layout){LAYOUT_SCALAR, .target = pointee}, sizeof(Layout));
    names[i] =
        name && g_str_has_prefix(name, "size(") ? arena_format(arena, "\\old(%s)", name) : name;
  }
  names[count] = "\\result";
  layouts[count] = function->result;
  is_pointer[count] = function->result && function->result->scalar.kind == SCALAR_POINTER;
  vec_each (post, &posts) {
    Naming own = {arena,
                  describe_rigid,
                  task->machine,
                  is_pointer,
                  naming.slot_layouts,
                  .taken = naming.taken,
                  .pointer_bits = naming.pointer_bits};
    vec_unshare(arena, &own.taken);
    describe_add_disjunct(arena, &judgement->postcondition, show_heap(viewer, &own, post, names));
    define_predicates(arena, task->machine, post, &judgement->predicates);
  }
}

static void describe_proof(Arena *arena, const Checked *checked, const HeapViewer *viewer,
                           Judgement *judgement) {
  const Proof *proof = checked_proof(checked);
  Contract shown = {.pre = proof->contracts.items[0].pre, .posts = proof->ensures};
  describe_case(arena, checked_task(checked), &shown, NULL, viewer, judgement);
}

void describe_heaps(Arena *arena, const Checked *checked, const HeapViewer *viewer) {
  describe_proof(arena, checked, viewer, &(Judgement){0});
}

void describe_contract(Arena *arena, const Proofs *cases, Judgement *judgement) {
  if (checked_task(cases->items[0])->is_whole_program) return;
  judgement->proof = cases->items[0];

  vec_each (checked, cases) describe_proof(arena, *checked, NULL, judgement);
  vec_each (checked, cases)
    if (checked_proof(*checked)->leaves_anything) judgement->postcondition = "\\true";
  if (!judgement->postcondition) judgement->postcondition = "\\false";
}

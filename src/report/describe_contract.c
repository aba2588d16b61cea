#include "report/describe.h"

#include "logic/heap_print.h"

#include <glib.h>

static const char *name_rigid(void *context, Term variable) {
  const Machine *machine = context;
  const Global *global = machine_global_at(machine, variable);
  if (!global) return machine_function_at(machine, variable)->name;
  bool is_array = global->layout && global->layout->kind == LAYOUT_ARRAY;
  return is_array ? global->name : arena_format(machine->arena, "&%s", global->name);
}

const char *describe_predicate(Arena *arena, Machine *machine, const Predicate *predicate) {
  return predicate_text(arena, predicate, name_rigid, machine);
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

void describe_contract(Arena *arena, const Checked *checked, Judgement *judgement) {
  const Task *task = checked_task(checked);
  const Proof *proof = checked_proof(checked);
  const Function *function = task->function;
  if (task->is_whole_program) return;
  judgement->proof = checked;
  Heap pre = heap_copy(arena, &proof->contracts.items[0].pre);
  int count = pre.slots.count;
  const char **names = arena_array(arena, const char *, count + 1);
  bool *is_pointer = arena_array(arena, bool, count + 1);
  for (int i = 0; i < count; i++) {
    is_pointer[i] = term_root(pre.slots.items[i].term);
    const char *name = i < function->parameter_count ? function->registers.items[i].name : NULL;
    if (i < function->parameter_count) names[i] = name ? name : "\\result_object";
    else if (!is_mentioned(arena, &proof->ensures, i)) pre.slots.items[i].term = TERM_NONE;
  }
  Naming naming = {arena, name_rigid, task->machine, is_pointer, .names = {0}};
  judgement->precondition = heap_text(&naming, &pre, names);
  define_predicates(arena, task->machine, &pre, &judgement->predicates);

  for (int i = function->parameter_count; i < count; i++) {
    const char *name =
        pre.slots.items[i].term ? naming_find(&naming, pre.slots.items[i].term) : NULL;
    names[i] =
        name && g_str_has_prefix(name, "size(") ? arena_format(arena, "\\old(%s)", name) : name;
  }
  names[count] = "\\result";
  is_pointer[count] = function->result && function->result->scalar.kind == SCALAR_POINTER;
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (post, &proof->ensures) {
    Naming own = {arena, name_rigid, task->machine, is_pointer, .taken = naming.taken};
    vec_unshare(arena, &own.taken);
    g_string_append_printf(text, "%s%s", text->len ? " || " : "", heap_text(&own, post, names));
    define_predicates(arena, task->machine, post, &judgement->predicates);
  }
  judgement->postcondition = text->len ? arena_string(arena, text->str) : "\\false";
}

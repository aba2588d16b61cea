#include "logic/heap_printer.h"

// Whether the fact only gives the sizes that any such object can have.
static bool goes_without_saying(const Naming *naming, const Heap *heap, Term fact) {
  Term largest = term_int(naming->pointer_bits == 32 ? INT32_MAX : INT64_MAX);
  vec_each (chunk, &heap->chunks)
    if (fact == term_le(term_int(chunk_is_string(chunk)), chunk->size) ||
        fact == term_le(chunk->size, largest))
      return true;
  return false;
}

// Two inequalities that meet read better as an equation.
static Term with_converse(const Terms *facts, Term fact) {
  bool meets = term_kind(fact) == TERM_NONNEGATIVE &&
               terms_contain(facts, term_le(term_operand(fact), TERM_ZERO));
  return meets ? term_fact(TERM_EQUATION, fact) : fact;
}

void printer_name_size(Printer *printer, Term size, const char *structure) {
  Naming *naming = printer->naming;
  const char *name = arena_format(naming->arena, "size(%s)", structure);
  if (term_is_variable(size) && !naming_find(naming, size)) naming_set(naming, size, name, NULL);
  else if (naming->slot_layouts)
    vec_push(naming->arena, &printer->remarks,
             arena_format(naming->arena, "%s == %s", name, naming_text(naming, size)));
}

static const char *arguments_text(Printer *printer, const Call *call) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < call->predicate->arity; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "",
                           printer_is_anonymous(printer, call->arguments[i]) &&
                                   (i || !printer->naming->slot_layouts)
                               ? "_"
                               : naming_pointer_text(printer->naming, call->arguments[i]));
  return arena_string(printer->naming->arena, text->str);
}

static void print_instance(Printer *printer, const Instance *instance) {
  Arena *arena = printer->naming->arena;
  const Predicate *head = instance->head.predicate, *hole = instance->hole.predicate;
  const char *arguments = arguments_text(printer, &instance->head);
  if (head->element && head->stride != scalar_bytes(head->slot, 0))
    arguments = arena_format(arena, "%s, %" G_GINT64_FORMAT, arguments, head->stride);
  const char *text = head->element
                         ? arena_format(arena, "each(%s, %s)", head->element->name, arguments)
                     : !hole ? arena_format(arena, "%s(%s)", head->name, arguments)
                     : hole == head && head->segment_name && !printer->naming->slot_layouts
                         ? arena_format(arena, "%s(%s, %s)", head->segment_name, arguments,
                                        arguments_text(printer, &instance->hole))
                         : arena_format(arena, "(%s(%s) up to %s(%s))", head->name, arguments,
                                        hole->name, arguments_text(printer, &instance->hole));
  g_string_append(printer->text, text);
  if (!head->element) printer_name_size(printer, instance->size, text);
}

static void separate(GString *text, const char *separator) {
  if (text->len) g_string_append(text, separator);
}

// Notes what was printed from `start` on.
static void note_part(Printer *printer, size_t start, const char *separator) {
  Naming *naming = printer->naming;
  size_t skipped = start && printer->text->len > start ? strlen(separator) : 0;
  const char *part = printer->text->str + start + skipped;
  vec_push(naming->arena, &naming->parts, *part ? arena_string(naming->arena, part) : NULL);
}

const char *heap_text(Naming *naming, const Heap *heap, const char *const *slot_names) {
  g_autoptr(GString) text = g_string_new(NULL);
  Printer printer = {naming, {0}, text, {0}, heap};
  naming->parts = (Strings){0};
  Heap shown = *heap;
  shown.facts = (Terms){0};
  vec_each (fact, &heap->facts)
    if (!goes_without_saying(naming, heap, *fact))
      terms_add(naming->arena, &shown.facts, with_converse(&heap->facts, *fact));
  for (int i = 0; i < heap->slots.count; i++) {
    Term slot = heap->slots.items[i].term;
    if (slot_names[i]) vec_push(naming->arena, &naming->taken, slot_names[i]);
    if (slot && slot_names[i] && term_is_variable(slot) && !term_is_rigid(slot) &&
        !naming_find(naming, slot))
      naming_set(naming, slot, slot_names[i],
                 naming->slot_layouts && naming->slot_layouts[i] ? naming->slot_layouts[i]->target
                                                                 : NULL);
  }
  printer.uses = heap_tally_uses(naming->arena, &shown);
  bool has_other_memory = heap->instances.count;
  vec_each (chunk, &heap->chunks) has_other_memory |= !term_is_rigid(term_root(chunk->address));
  vec_each (chunk, &heap->chunks) {
    // A global is worth showing for its contents, or because other memory must lie apart from it.
    size_t start = text->len;
    if (!term_is_rigid(term_root(chunk->address)) || chunk->cells.count || has_other_memory) {
      separate(text, " * ");
      print_chunk(&printer, chunk);
    }
    note_part(&printer, start, " * ");
  }
  vec_each (instance, &heap->instances) {
    size_t start = text->len;
    separate(text, " * ");
    print_instance(&printer, instance);
    note_part(&printer, start, " * ");
  }
  if (naming->slot_layouts && text->len == 0) g_string_append(text, "emp");
  size_t pure_start = text->len;
  vec_each (remark, &printer.remarks) g_string_append_printf(text, " && %s", *remark);
  for (int i = 0; i < heap->slots.count; i++) {
    Term slot = heap->slots.items[i].term;
    if (!slot || !slot_names[i] || naming_find(naming, slot) == slot_names[i]) continue;
    separate(text, " && ");
    g_string_append_printf(text, "%s == %s", slot_names[i],
                           naming->is_pointer[i] ? naming_pointer_text(naming, slot)
                                                 : naming_text(naming, slot));
  }
  vec_each (fact, &shown.facts) {
    separate(text, " && ");
    g_string_append(text, naming_text(naming, *fact));
  }
  note_part(&printer, pure_start, " && ");
  return arena_string(naming->arena, text->len ? text->str : "emp");
}

static const char *const names[MAX_ARITY] = {"x", "y", "z", "u", "w", "t"};
static const bool is_pointer[MAX_ARITY] = {true, true, true, true, true, true};

const char *predicate_annotation(const Naming *naming, const Predicate *predicate) {
  Layout pointer = {LAYOUT_SCALAR, .target = NULL};
  vec_each (rule, &predicate->rules)
    vec_each (chunk, &rule->chunks)
      if (chunk->address == rule->slots.items[0].term && chunk->layout &&
          chunk->layout->kind != LAYOUT_ARRAY)
        pointer.target = chunk->layout;
  const Layout *layouts[MAX_ARITY];
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "predicate %s", predicate->name);
  for (int i = 0; i < predicate->arity; i++) {
    layouts[i] = &pointer;
    g_string_append_printf(text, "%s%s *%s", i ? ", " : "(",
                           pointer.target ? pointer.target->name : "void", names[i]);
  }
  vec_each (rule, &predicate->rules) {
    Naming own = {naming->arena,
                  naming->name_rigid,
                  naming->context,
                  is_pointer,
                  layouts,
                  .taken = naming->taken,
                  .pointer_bits = naming->pointer_bits};
    vec_unshare(naming->arena, &own.taken);
    g_string_append_printf(text, "%s%s", rule == predicate->rules.items ? ") =\n  " : " ||\n  ",
                           heap_text(&own, rule, names));
  }
  return arena_format(naming->arena, "%s;", text->str);
}

const char *predicate_text(const Naming *naming, const Predicate *predicate) {
  Arena *arena = naming->arena;
  g_autoptr(GString) text = g_string_new(predicate->name);
  for (int i = 0; i < predicate->arity; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "(", names[i]);
  vec_each (rule, &predicate->rules)
    g_string_append_printf(
        text, "%s%s", rule == predicate->rules.items ? ") = " : " || ",
        heap_text(&(Naming){arena, naming->name_rigid, naming->context, .is_pointer = is_pointer,
                            .pointer_bits = naming->pointer_bits},
                  rule, names));
  return arena_string(arena, text->str);
}

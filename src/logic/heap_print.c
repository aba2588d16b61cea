#include "logic/heap_print.h"

#include <glib.h>

const char *layout_path(Arena *arena, const Layout *layout, int64_t offset, int shift) {
  if (!layout || offset < 0) return NULL;
  if (layout->kind == LAYOUT_SCALAR) return offset == 0 ? "" : NULL;
  if (layout->kind == LAYOUT_ARRAY && layout->target->size) {
    const char *rest = layout_path(arena, layout->target, offset % layout->target->size, shift);
    return rest ? arena_format(arena, "[%" G_GINT64_FORMAT "]%s%s", offset / layout->target->size,
                               *rest && *rest != '[' ? "." : "", rest)
                : NULL;
  }
  vec_each (field, &layout->fields) {
    bool is_inside = offset - field->offset < field->layout->size ||
                     (field->layout->kind == LAYOUT_ARRAY && !field->layout->size);
    if (!is_inside || (field->layout->kind == LAYOUT_SCALAR && field->shift != shift)) continue;
    const char *rest = layout_path(arena, field->layout, offset - field->offset, shift);
    if (rest)
      return arena_format(arena, "%s%s%s", field->name,
                          *field->name && *rest && *rest != '[' ? "." : "", rest);
  }
  return NULL;
}

const char *naming_find(const Naming *naming, Term variable) {
  Term index = term_map_get(&naming->indexes, variable);
  return index ? naming->names.items[index - 1] : NULL;
}

static void set_name(Naming *naming, Term variable, const char *name) {
  vec_push(naming->arena, &naming->names, name);
  term_map_set(naming->arena, &naming->indexes, variable, (Term)naming->names.count);
}

static bool is_taken(const Naming *naming, const char *name) {
  vec_each (taken, &naming->taken)
    if (strcmp(*taken, name) == 0) return true;
  return false;
}

static void suggest_name(Naming *naming, Term term, const char *stem) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (term_is_rigid(variable) || naming_find(naming, variable)) continue;
    const char *name = stem;
    for (int number = 2; is_taken(naming, name); number++)
      name = arena_format(naming->arena, "%s%d", stem, number);
    vec_push(naming->arena, &naming->taken, name);
    set_name(naming, variable, name);
  }
}

static const char *variable_text(void *context, Term variable) {
  Naming *naming = context;
  if (term_is_rigid(variable)) return naming->name_rigid(naming->context, variable);
  suggest_name(naming, variable, term_root(variable) ? "p" : "n");
  return naming_find(naming, variable);
}

static const char *text_of(Naming *naming, Term term) {
  return term_text(naming->arena, term, variable_text, naming);
}

static const char *pointer_text(Naming *naming, Term term) {
  return term == TERM_ZERO ? "NULL" : text_of(naming, term);
}

typedef struct {
  Naming *naming;
  TermMap uses; // how often each variable occurs
  GString *text;
} Printer;

static bool is_anonymous(const Printer *printer, Term term) {
  return !term || (term_is_variable(term) && !term_is_rigid(term) &&
                   term_map_get(&printer->uses, term) == 1);
}

static const char *cell_text(Printer *printer, const Cell *cell, const char *path) {
  Naming *naming = printer->naming;
  if (cell->value.undefined) return "?";
  if (is_anonymous(printer, cell->value.term)) return "_";
  const char *stem = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
  suggest_name(naming, cell->value.term, stem && *stem && !strchr(stem, '[') ? stem : "v");
  return cell->type.kind == SCALAR_POINTER ? pointer_text(naming, cell->value.term)
                                           : text_of(naming, cell->value.term);
}

static void print_cells(Printer *printer, const Chunk *chunk, const Layout *layout) {
  Arena *arena = printer->naming->arena;
  g_string_append_c(printer->text, '{');
  vec_each (cell, &chunk->cells) {
    const char *path =
        term_is_constant(cell->offset)
            ? layout_path(arena, layout, num_int64(term_constant(cell->offset)), cell->shift)
            : NULL;
    const char *place =
        path && *path ? path
                      : arena_format(arena, "byte %s", text_of(printer->naming, cell->offset));
    g_string_append_printf(printer->text, "%s%s: %s", cell > chunk->cells.items ? ", " : "", place,
                           cell_text(printer, cell, path));
  }
  g_string_append_c(printer->text, '}');
}

static bool is_string(const Chunk *chunk) {
  Term last = term_plus(chunk->size, -1);
  return chunk->nonzero == last && chunk->filled == chunk->size && chunk->cells.count == 1 &&
         chunk->cells.items[0].offset == last && chunk->cells.items[0].value.term == TERM_ZERO;
}

bool chunk_is_stream(const Chunk *chunk) {
  return chunk->layout && !g_strcmp0(chunk->layout->name, "struct _IO_FILE") &&
         chunk->size == term_int(chunk->layout->size);
}

// Whether the fact only gives the sizes that any such object can have.
static bool goes_without_saying(const Heap *heap, Term fact) {
  vec_each (chunk, &heap->chunks)
    if (fact == term_le(term_int(is_string(chunk)), chunk->size) ||
        fact == term_le(chunk->size, term_int(INT32_MAX)) ||
        fact == term_le(chunk->size, term_int(INT64_MAX)))
      return true;
  return false;
}

// Such as "int[n]", in bytes unless the size is a multiple of the element's.
static void print_array(Printer *printer, const Chunk *chunk, bool is_filled) {
  const Layout *element =
      chunk->layout && chunk->layout->kind == LAYOUT_ARRAY ? chunk->layout->target : chunk->layout;
  const TermNode *size = term_node(chunk->size);
  Term length = chunk->size;
  if (element && element->size && size->count <= 1 &&
      num_is(num_remainder(size->constant, num(element->size)), 0) &&
      (size->count == 0 || num_is(size->monomials[0].coefficient, element->size)))
    length = term_add_constant(size->count ? size->monomials[0].variable : TERM_ZERO,
                               num_quotient(size->constant, num(element->size)));
  else element = NULL;
  bool hides_length = term_is_variable(length) && !naming_find(printer->naming, length) &&
                      term_map_get(&printer->uses, length) <= 1U + is_filled;
  if (!hides_length) suggest_name(printer->naming, length, "length");
  g_string_append_printf(printer->text, "%s%s[%s]",
                         !is_filled      ? "raw "
                         : chunk->zeroed ? "zeroed "
                                         : "",
                         element ? element->name : "byte",
                         hides_length ? "_" : text_of(printer->naming, length));
}

static void print_chunk(Printer *printer, const Chunk *chunk) {
  Naming *naming = printer->naming;
  const Layout *layout = chunk->layout;
  if (chunk->storage == STORAGE_ENDED) {
    g_string_append_printf(printer->text, "freed(%s)", text_of(naming, chunk->address));
    return;
  }
  if (is_string(chunk)) {
    const char *address = text_of(naming, chunk->address);
    g_string_append_printf(printer->text, "%sstring(%s)",
                           chunk->storage == STORAGE_HEAP ? "heap_" : "", address);
    if (term_is_variable(chunk->size) && !naming_find(naming, chunk->size))
      set_name(naming, chunk->size, arena_format(naming->arena, "size(string(%s))", address));
    return;
  }
  if (chunk_is_stream(chunk)) {
    g_string_append_printf(printer->text, "%sstream(%s)",
                           chunk->storage == STORAGE_HEAP ? "heap_" : "",
                           text_of(naming, chunk->address));
    return;
  }
  g_string_append_printf(printer->text, "%s |-> %s", text_of(naming, chunk->address),
                         chunk->storage == STORAGE_HEAP ? "heap " : "");
  bool is_typed = layout && term_int(layout->size) == chunk->size;
  int64_t bits_in_cells = 0;
  vec_each (cell, &chunk->cells) bits_in_cells += cell->type.bits;
  bool is_filled = chunk->filled == chunk->size && chunk->size != term_int(bits_in_cells / 8);
  if (is_typed && layout->kind == LAYOUT_SCALAR && chunk->cells.count <= 1) {
    g_string_append(printer->text, chunk->cells.count ? cell_text(printer, chunk->cells.items, NULL)
                                   : !is_filled       ? "?"
                                   : chunk->zeroed    ? "0"
                                                      : "_");
    return;
  }
  if (!is_typed || is_filled) {
    print_array(printer, chunk, is_filled);
    if (chunk->cells.count == 0) return;
    g_string_append_c(printer->text, ' ');
  }
  print_cells(printer, chunk, layout);
}

static const char *arguments_text(Printer *printer, const Call *call) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < call->predicate->arity; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "",
                           is_anonymous(printer, call->arguments[i])
                               ? "_"
                               : pointer_text(printer->naming, call->arguments[i]));
  return arena_string(printer->naming->arena, text->str);
}

static void print_instance(Printer *printer, const Instance *instance) {
  Arena *arena = printer->naming->arena;
  const Predicate *head = instance->head.predicate, *hole = instance->hole.predicate;
  const char *arguments = arguments_text(printer, &instance->head);
  const char *text = head->element
                         ? arena_format(arena, "each(%s, %s)", head->element->name, arguments)
                     : !hole ? arena_format(arena, "%s(%s)", head->name, arguments)
                     : hole == head && head->segment_name
                         ? arena_format(arena, "%s(%s, %s)", head->segment_name, arguments,
                                        arguments_text(printer, &instance->hole))
                         : arena_format(arena, "(%s(%s) up to %s(%s))", head->name, arguments,
                                        hole->name, arguments_text(printer, &instance->hole));
  g_string_append(printer->text, text);
  if (term_is_variable(instance->size) && !naming_find(printer->naming, instance->size))
    set_name(printer->naming, instance->size, arena_format(arena, "size(%s)", text));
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
  Printer printer = {naming, {0}, text};
  naming->parts = (Strings){0};
  Heap shown = *heap;
  shown.facts = (Terms){0};
  vec_each (fact, &heap->facts)
    if (!goes_without_saying(heap, *fact)) vec_push(naming->arena, &shown.facts, *fact);
  for (int i = 0; i < heap->slots.count; i++) {
    Term slot = heap->slots.items[i].term;
    if (slot_names[i]) vec_push(naming->arena, &naming->taken, slot_names[i]);
    if (slot && slot_names[i] && term_is_variable(slot) && !term_is_rigid(slot) &&
        !naming_find(naming, slot))
      set_name(naming, slot, slot_names[i]);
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
  size_t pure_start = text->len;
  for (int i = 0; i < heap->slots.count; i++) {
    Term slot = heap->slots.items[i].term;
    if (!slot || !slot_names[i] || naming_find(naming, slot) == slot_names[i]) continue;
    separate(text, " && ");
    g_string_append_printf(text, "%s == %s", slot_names[i],
                           slot == TERM_ZERO && naming->is_pointer[i] ? "NULL"
                                                                      : text_of(naming, slot));
  }
  vec_each (fact, &shown.facts) {
    separate(text, " && ");
    g_string_append(text, text_of(naming, *fact));
  }
  note_part(&printer, pure_start, " && ");
  return arena_string(naming->arena, text->len ? text->str : "emp");
}

const char *predicate_text(Arena *arena, const Predicate *predicate, TermNamer *name_rigid,
                           void *context) {
  static const char *const names[MAX_ARITY] = {"x", "y", "z", "u", "w", "t"};
  static const bool is_pointer[MAX_ARITY] = {true, true, true, true, true, true};
  g_autoptr(GString) text = g_string_new(predicate->name);
  for (int i = 0; i < predicate->arity; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "(", names[i]);
  vec_each (rule, &predicate->rules)
    g_string_append_printf(
        text, "%s%s", rule == predicate->rules.items ? ") = " : " || ",
        heap_text(&(Naming){arena, name_rigid, context, .is_pointer = is_pointer}, rule, names));
  return arena_string(arena, text->str);
}

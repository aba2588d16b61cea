#include "logic/heap_printer.h"

typedef struct {
  const Cell *cell;
  bool needs_type;
  const Layout *target; // if given, what the member must point to
} Sought;

// Sets the layout of the member, if it finds one.
static const char *find_path(Arena *arena, const Layout *layout, int64_t offset, Sought sought,
                             const Layout **member) {
  if (!layout || offset < 0) return NULL;
  *member = layout;
  if (layout->kind == LAYOUT_SCALAR)
    return offset == 0 && (!sought.needs_type || scalar_equal(layout->scalar, sought.cell->type)) &&
                   (!sought.target || layout->target == sought.target)
               ? ""
               : NULL;
  if (layout->kind == LAYOUT_ARRAY && layout->target->size) {
    const char *rest =
        find_path(arena, layout->target, offset % layout->target->size, sought, member);
    return rest ? arena_format(arena, "[%" G_GINT64_FORMAT "]%s%s", offset / layout->target->size,
                               *rest && *rest != '[' ? "." : "", rest)
                : NULL;
  }
  vec_each (field, &layout->fields) {
    bool is_inside = offset - field->offset < field->layout->size ||
                     (field->layout->kind == LAYOUT_ARRAY && !field->layout->size);
    if (!is_inside || (field->layout->kind == LAYOUT_SCALAR && field->shift != sought.cell->shift))
      continue;
    const char *rest = find_path(arena, field->layout, offset - field->offset, sought, member);
    if (rest)
      return arena_format(arena, "%s%s%s", field->name,
                          *field->name && *rest && *rest != '[' ? "." : "", rest);
  }
  return NULL;
}

const char *layout_path(Arena *arena, const Layout *layout, int64_t offset, int shift) {
  return find_path(arena, layout, offset, (Sought){.cell = &(Cell){.shift = (uint8_t)shift}},
                   &layout);
}

bool printer_is_anonymous(const Printer *printer, Term term) {
  return !term || (term_is_variable(term) && !term_is_rigid(term) &&
                   term_map_get(&printer->uses, term) == 1);
}

static const char *cell_text(Printer *printer, const Cell *cell, const char *path,
                             const Layout *member) {
  Naming *naming = printer->naming;
  if (cell->value.undefined) return "?";
  if (printer_is_anonymous(printer, cell->value.term)) return "_";
  const char *stem = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
  naming_suggest(naming, cell->value.term, stem && *stem && !strchr(stem, '[') ? stem : "v",
                 member ? member->target : NULL);
  return cell->type.kind == SCALAR_POINTER ? naming_pointer_text(naming, cell->value.term)
                                           : naming_text(naming, cell->value.term);
}

static const char *cast_to(Arena *arena, Scalar type) {
  if (type.kind == SCALAR_POINTER) return "(void *)";
  if (type.kind == SCALAR_FLOAT)
    return type.bits == 32 ? "(float)" : type.bits == 64 ? "(double)" : "(long double)";
  const char *width = type.bits <= 8    ? "char"
                      : type.bits <= 16 ? "short"
                      : type.bits <= 32 ? "int"
                                        : "long long";
  return arena_format(arena, "(%s %s)", scalar_is_signed(type) ? "signed" : "unsigned", width);
}

// An annotation has only a single term after a cast or beside an arrow.
static const char *enclosed(const Printer *printer, const char *text) {
  bool is_single =
      !strchr(text, ' ') || (*text == '\\' && g_str_has_suffix(text, ")") && !strstr(text, ") "));
  return is_single || !printer->naming->slot_layouts
             ? text
             : arena_format(printer->naming->arena, "(%s)", text);
}

static const Layout *pointee(const Heap *heap, Term pointer) {
  vec_each (instance, &heap->instances)
    vec_each (rule, &instance->head.predicate->rules)
      if (instance->head.arguments[0] == pointer && rule->chunks.count)
        return rule->chunks.items[0].layout;
  const Chunk *chunk = pointer ? heap_chunk_at(heap, pointer) : NULL;
  return chunk ? chunk->layout : NULL;
}

static void print_cells(Printer *printer, const Chunk *chunk, const Layout *layout) {
  Arena *arena = printer->naming->arena;
  bool is_exact = printer->naming->slot_layouts;
  g_string_append_c(printer->text, '{');
  vec_each (cell, &chunk->cells) {
    const Layout *member = NULL;
    const char *path = NULL;
    // Of the members of a union, the one of the right type is meant.
    Sought tries[] = {{cell, true, pointee(printer->heap, cell->value.term)},
                      {cell, is_exact, NULL}};
    for (int i = 0; i < 2 && !path && term_is_constant(cell->offset); i++)
      path = find_path(arena, layout, num_int64(term_constant(cell->offset)), tries[i], &member);
    bool is_named = path && *path;
    const char *place =
        is_named ? path
                 : arena_format(arena, "byte %s", naming_text(printer->naming, cell->offset));
    bool needs_cast =
        is_exact && !is_named &&
        !(layout && layout->kind == LAYOUT_SCALAR && scalar_equal(layout->scalar, cell->type));
    const char *value = cell_text(printer, cell, path, is_named ? member : NULL);
    g_string_append_printf(printer->text, "%s%s: %s%s", cell > chunk->cells.items ? ", " : "",
                           place, needs_cast ? cast_to(arena, cell->type) : "",
                           needs_cast ? enclosed(printer, value) : value);
  }
  g_string_append_c(printer->text, '}');
}

bool chunk_is_string(const Chunk *chunk) {
  Term last = term_plus(chunk->size, -1);
  return chunk->nonzero == last && chunk->filled == chunk->size && chunk->cells.count == 1 &&
         chunk->cells.items[0].offset == last && chunk->cells.items[0].value.term == TERM_ZERO;
}

bool chunk_is_stream(const Chunk *chunk) {
  return layout_is_stream(chunk->layout) && chunk->size == term_int(chunk->layout->size);
}

// Such as "int[n]", in bytes unless the size is a multiple of the element's. Returns the element.
static const Layout *print_array(Printer *printer, const Chunk *chunk, bool is_filled) {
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
  if (!hides_length) naming_suggest(printer->naming, length, "length", NULL);
  g_string_append_printf(printer->text, "%s%s[%s]",
                         !is_filled      ? "raw "
                         : chunk->zeroed ? "zeroed "
                                         : "",
                         element                         ? element->name
                         : printer->naming->slot_layouts ? "char"
                                                         : "byte",
                         hides_length ? "_" : naming_text(printer->naming, length));
  return element;
}

static void remark_on_prefix(Printer *printer, const Chunk *chunk, const char *kind, Term bytes) {
  Naming *naming = printer->naming;
  if (!naming->slot_layouts || !bytes || bytes == TERM_ZERO) return;
  const char *address = naming_text(naming, chunk->address);
  vec_push(
      naming->arena, &printer->remarks,
      arena_format(naming->arena, "%s_prefix(%s, %s)", kind, address, naming_text(naming, bytes)));
}

static const char *factor_text(Printer *printer, Term factor) {
  const char *text = naming_text(printer->naming, factor);
  return term_is_variable(factor) ? text : arena_format(printer->naming->arena, "(%s)", text);
}

static void remark_on_grid(Printer *printer, const Chunk *chunk) {
  Naming *naming = printer->naming;
  const Grid *grid = &chunk->grid;
  if (!grid->area) return;
  const char *rows = factor_text(printer, grid->sides[0]),
             *width = factor_text(printer, grid->sides[1]);
  const char *area = naming_text(naming, grid->area);
  vec_push(naming->arena, &printer->remarks,
           naming->slot_layouts
               ? arena_format(naming->arena, "grid(%s, %s, %s, %s)",
                              naming_text(naming, chunk->address), rows, width, area)
               : arena_format(naming->arena, "%s >= %s * %s", area, rows, width));
}

static bool print_known_object(Printer *printer, const Chunk *chunk) {
  const char *kind = chunk->storage == STORAGE_ENDED ? "freed"
                     : chunk_is_string(chunk)        ? "string"
                     : chunk_is_stream(chunk)        ? "stream"
                                                     : NULL;
  if (!kind) return false;
  const char *object = arena_format(printer->naming->arena, "%s(%s)", kind,
                                    naming_text(printer->naming, chunk->address));
  g_string_append_printf(printer->text, "%s%s", chunk->storage == STORAGE_HEAP ? "heap_" : "",
                         object);
  if (chunk_is_string(chunk)) printer_name_size(printer, chunk->size, object);
  return true;
}

static const char *address_text(Printer *printer, const Chunk *chunk, bool is_object) {
  Naming *naming = printer->naming;
  const char *text = enclosed(printer, naming_text(naming, chunk->address));
  bool is_evident = term_is_variable(chunk->address) &&
                    (*text == '&' || naming_pointee(naming, chunk->address) == chunk->layout);
  return naming->slot_layouts && is_object && !is_evident
             ? arena_format(naming->arena, "(%s *)%s", chunk->layout->name, text)
             : text;
}

void print_chunk(Printer *printer, const Chunk *chunk) {
  const Layout *layout = chunk->layout;
  bool is_exact = printer->naming->slot_layouts;
  if (print_known_object(printer, chunk)) return;
  bool is_typed = layout && term_int(layout->size) == chunk->size &&
                  !(is_exact && layout->kind == LAYOUT_ARRAY);
  int64_t bits_in_cells = 0;
  vec_each (cell, &chunk->cells) bits_in_cells += cell->type.bits;
  bool is_covered = chunk->size == term_int(bits_in_cells / 8),
       is_filled = chunk->filled == chunk->size && !is_covered;
  bool is_value = is_typed && layout->kind == LAYOUT_SCALAR && chunk->cells.count <= 1 &&
                  (!is_exact || !chunk->cells.count ||
                   scalar_equal(chunk->cells.items[0].type, layout->scalar));
  g_string_append_printf(printer->text, "%s |-> %s",
                         address_text(printer, chunk, is_value || (is_typed && !is_filled)),
                         chunk->storage == STORAGE_HEAP ? "heap " : "");
  if (is_value) {
    g_string_append(printer->text,
                    chunk->cells.count
                        ? enclosed(printer, cell_text(printer, chunk->cells.items, NULL, layout))
                    : !is_filled    ? "?"
                    : chunk->zeroed ? "0"
                                    : "_");
    return;
  }
  if (!is_typed || is_filled) {
    const Layout *element = print_array(printer, chunk, is_filled);
    if (is_exact) layout = element;
    if (chunk->cells.count) g_string_append_c(printer->text, ' ');
  }
  if (chunk->cells.count || (is_typed && !is_filled)) print_cells(printer, chunk, layout);
  if (!is_filled && !is_covered)
    remark_on_prefix(printer, chunk, chunk->zeroed ? "zero" : "initialized", chunk->filled);
  remark_on_prefix(printer, chunk, "nonzero", chunk->nonzero);
  remark_on_grid(printer, chunk);
}

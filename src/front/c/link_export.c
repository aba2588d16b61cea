// What the linker has learnt of a unit that it lowers alone.
#include "front/c/link.h"

static bool is_from_header(const Symbol *symbol) {
  if (!symbol->function || symbol->takes_pack || symbol->unit->is_library ||
      !symbol->function->code.count || unit_lists(symbol->unit, symbol->declaration))
    return false;
  const Clang *clang = symbol->unit->clang;
  return !clang->Location_isInSystemHeader(
      clang->getCursorLocation(unit_cursor(symbol->unit, symbol->declaration)));
}

static Linkage linkage_of(const Symbol *symbol) {
  return (Linkage){.name = symbol->variadic ? symbol->variadic->name : symbol->name,
                   .address = symbol->address,
                   .visibility = symbol->is_external        ? VISIBLE_BY_NAME
                                 : symbol->unit->is_library ? VISIBLE_IN_MODELS
                                                            : VISIBLE_IN_UNIT,
                   .strength = symbol->strength,
                   .takes_pack = symbol->takes_pack,
                   .is_in_header = is_from_header(symbol)};
}

// An ordinary use of a declaration is lowered in the same way wherever it is defined.
static bool relies_on_absence(const Symbol *symbol, bool is_named) {
  if (symbol->alias) return symbol->strength == STRENGTH_WEAK;
  if (link_is_defined(symbol)) return false;
  if (symbol->address.kind == OPERAND_NONE) return is_named || symbol->called;
  return symbol->strength == STRENGTH_MODEL || symbol->is_weak ||
         (symbol->function && symbol->function->intrinsic);
}

static void list_assumed(Linker *linker) {
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  GHashTableIter each;
  void *value;
  g_hash_table_iter_init(&each, linker->resolved);
  while (g_hash_table_iter_next(&each, NULL, &value)) g_hash_table_add(named, value);
  g_hash_table_iter_init(&each, linker->symbols);
  while (g_hash_table_iter_next(&each, NULL, &value)) {
    const Symbol *symbol = value;
    if (symbol->is_external && relies_on_absence(symbol, g_hash_table_contains(named, symbol)))
      vec_push(linker->arena, &linker->separate->assumed, symbol->name);
  }
}

static void add_source(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Linker *linker = data;
  const Clang *clang = &linker->clang;
  const Unit *unit = linker->units.items[0];
  SourceFile source = {.path = clang_take_string(clang, linker->arena, clang->getFileName(file))};
  source.is_system =
      clang->Location_isInSystemHeader(clang->getLocationForOffset(unit->handle, file, 0));
  vec_push(linker->arena, &linker->separate->sources, source);
}

void link_export(Linker *linker) {
  Separate *separate = linker->separate;
  vec_each (symbol, &linker->pending)
    vec_push(linker->arena, &separate->linkages, linkage_of(*symbol));
  vec_each (each, &linker->exported) {
    if (!(*each)->alias) continue;
    Linkage linkage = linkage_of(*each);
    linkage.address = link_find(linker, linkage.name)->address;
    linkage.is_alias = true;
    vec_push(linker->arena, &separate->linkages, linkage);
  }
  GHashTableIter strings;
  void *address;
  g_hash_table_iter_init(&strings, linker->strings);
  while (g_hash_table_iter_next(&strings, NULL, &address))
    vec_push(linker->arena, &separate->linkages,
             (Linkage){"", *(Operand *)address, .visibility = VISIBLE_BY_CONTENT});
  list_assumed(linker);
  linker->clang.getInclusions(linker->units.items[0]->handle, add_source, linker);
  separate->program = linker->program;
  separate->target = linker->units.items[0]->target;
  separate->has_constructor = linker->unasked_call.file;
}

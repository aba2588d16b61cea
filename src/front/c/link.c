#include "front/c/link.h"

#include "front/c/library.h"
#include "front/c/unchanged.h"

static Symbol *intern_symbol(Linker *linker, const char *key, const char *name);

void link_init(Linker *linker) {
  linker->scratch = arena_new();
  linker->callees = arena_new();
  linker->symbols = g_hash_table_new(g_str_hash, g_str_equal);
  linker->strings = g_hash_table_new(g_str_hash, g_str_equal);
  linker->resolved = g_hash_table_new(NULL, NULL);
  linker->touched = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  if (!linker->separate) return;
  vec_each (name, &linker->separate->elsewhere)
    intern_symbol(linker, *name, *name)->strength = STRENGTH_ELSEWHERE;
}

void link_dispose(Linker *linker) {
  if (linker->units.count) types_dispose(&linker->types);
  vec_each (unit, &linker->units) unit_dispose(*unit);
  if (linker->models) g_hash_table_unref(linker->models);
  g_hash_table_unref(linker->symbols);
  g_hash_table_unref(linker->strings);
  g_hash_table_unref(linker->resolved);
  g_hash_table_unref(linker->touched);
  arena_free(linker->scratch);
  arena_free(linker->callees);
}

void link_error(Linker *linker, Position position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(linker->arena, format, arguments);
  va_end(arguments);
  vec_push(linker->arena, linker->clang.errors, (Diagnostic){position, message});
}

static Symbol *new_symbol(Linker *linker, const char *name) {
  Symbol *symbol = arena_one(linker->arena, Symbol);
  symbol->name = name;
  return symbol;
}

static char *static_key(Linker *linker, const Unit *unit, const char *name) {
  return arena_format(linker->scratch, "%p %s", (const void *)unit, name);
}

static Symbol *intern_symbol(Linker *linker, const char *key, const char *name) {
  Symbol *symbol = g_hash_table_lookup(linker->symbols, key);
  if (symbol) return symbol;
  symbol = new_symbol(linker, arena_string(linker->arena, name));
  symbol->is_external = key == name;
  g_hash_table_insert(linker->symbols, arena_string(linker->arena, key), symbol);
  return symbol;
}

static Strength strength_of(const Linker *linker, const Unit *unit, CXCursor cursor,
                            const Attributes *attributes) {
  const Clang *clang = &linker->clang;
  if (!attributes->alias && !clang->isCursorDefinition(cursor)) {
    if (cursor.kind != CXCursor_VarDecl || clang->Cursor_hasVarDeclExternalStorage(cursor))
      return STRENGTH_DECLARED;
    return attributes->is_weak ? STRENGTH_WEAK : STRENGTH_TENTATIVE;
  }
  if (unit->is_library) return STRENGTH_MODEL;
  if (attributes->is_weak) return STRENGTH_WEAK;
  if (!clang->Cursor_isFunctionInlined(cursor) ||
      clang->getCursorLinkage(cursor) != CXLinkage_External)
    return STRENGTH_DEFINED;
  return clang->Location_isInSystemHeader(clang->getCursorLocation(cursor)) ? STRENGTH_SYSTEM_INLINE
                                                                            : STRENGTH_INLINE;
}

static Symbol *symbol_of(Linker *linker, const Unit *unit, CXCursor cursor,
                         const Attributes *attributes) {
  const char *name = syntax_declared(cursor.data[0]).name, *label = name;
  enum CXLinkageKind linkage = linker->clang.getCursorLinkage(cursor);
  if (attributes->link_name)
    label =
        arena_format(linker->scratch, "%.*s", attributes->link_name_length, attributes->link_name);
  else if (linkage == CXLinkage_NoLinkage)
    return new_symbol(linker, arena_string(linker->arena, name));
  // The assembler binds a label to the unit's own definition, even a static one.
  const char *key = static_key(linker, unit, label);
  if (linkage != CXLinkage_External || g_hash_table_contains(linker->symbols, key))
    return intern_symbol(linker, key, name);
  return intern_symbol(linker, label, label);
}

static int64_t size_of(Linker *linker, const Unit *unit, Declaration variable) {
  return type_import(&linker->types, unit, syntax_declared(variable).type)->layout.size;
}

// Weighs one more declaration of the symbol.
static void declare(Linker *linker, Symbol *symbol, const Unit *unit, Declaration declaration,
                    Strength strength) {
  if (strength == STRENGTH_DEFINED && symbol->strength == STRENGTH_DEFINED) {
    Position first = unit_declaration_position(symbol->unit, symbol->declaration);
    link_error(linker, unit_declaration_position(unit, declaration),
               "'%s' is already defined at %s:%d", symbol->name, first.file, first.line);
  }
  bool is_better =
      strength > symbol->strength ||
      (strength == STRENGTH_TENTATIVE && symbol->strength == strength &&
       size_of(linker, unit, declaration) > size_of(linker, symbol->unit, symbol->declaration));
  if (symbol->declaration && (!is_better || symbol->address.kind != OPERAND_NONE)) return;
  symbol->unit = unit;
  symbol->declaration = declaration;
  symbol->strength = MAX(symbol->strength, strength);
  symbol->alias = NULL;
}

Symbol *link_declare(Linker *linker, const Unit *unit, const char *name, Declaration declaration) {
  Symbol *symbol = intern_symbol(linker, name, name);
  declare(linker, symbol, unit, declaration, STRENGTH_DECLARED);
  return symbol;
}

typedef struct {
  Symbol *symbol;
  const char *target;
} Alias;

typedef struct {
  Linker *linker;
  const Unit *unit;
  VEC(Alias) aliases;
} Scan;

static enum CXChildVisitResult scan_declaration(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Scan *scan = data;
  Linker *linker = scan->linker;
  if (cursor.kind == CXCursor_UnexposedDecl && syntax_assembles_constructor(cursor.data[0]))
    linker->unasked_call = unit_declaration_position(scan->unit, cursor.data[0]);
  if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl)
    return CXChildVisit_Continue;
  Declaration declaration = cursor.data[0];
  Attributes attributes = unit_attributes(scan->unit, declaration);
  Strength strength = strength_of(linker, scan->unit, cursor, &attributes);
  if (attributes.runs_unasked)
    linker->unasked_call = unit_declaration_position(scan->unit, declaration);
  bool is_prototype = strength == STRENGTH_DECLARED && cursor.kind == CXCursor_FunctionDecl;
  if (is_prototype && linker->separate && linker->separate->uses_prototypes &&
      !scan->unit->is_library && unit_lists(scan->unit, declaration))
    vec_push(linker->arena, &linker->exported, link_resolve(linker, scan->unit, declaration));
  if (strength == STRENGTH_DECLARED && !attributes.is_weak && !scan->unit->is_library)
    return CXChildVisit_Continue;

  Symbol *symbol = symbol_of(linker, scan->unit, cursor, &attributes);
  symbol->is_weak |= attributes.is_weak;
  declare(linker, symbol, scan->unit, declaration, strength);
  if (symbol->declaration != declaration || strength == STRENGTH_DECLARED ||
      strength == STRENGTH_MODEL || symbol->strength == STRENGTH_ELSEWHERE)
    return CXChildVisit_Continue;
  if (linker->separate && symbol->is_external && strength > STRENGTH_MODEL)
    vec_push(linker->arena, &linker->exported, symbol);
  if (attributes.alias) {
    char *target = arena_format(linker->scratch, "%.*s", attributes.alias_length, attributes.alias);
    vec_push(linker->scratch, &scan->aliases, (Alias){symbol, target});
  } else if (cursor.kind == CXCursor_FunctionDecl &&
             (unit_lists(scan->unit, declaration) || !strcmp(symbol->name, "main")))
    vec_push(linker->arena, &linker->listed, symbol);
  return CXChildVisit_Continue;
}

static Symbol *follow_aliases(Symbol *symbol) {
  while (symbol->alias) symbol = symbol->alias;
  return symbol;
}

static void bind_alias(Linker *linker, const Unit *unit, Alias alias) {
  Symbol *target = g_hash_table_lookup(linker->symbols, static_key(linker, unit, alias.target));
  if (!target) target = link_declare(linker, unit, alias.target, alias.symbol->declaration);
  target->is_weak |= alias.symbol->is_weak;
  if (follow_aliases(target) != alias.symbol) alias.symbol->alias = target;
  else
    link_error(linker, unit_declaration_position(unit, alias.symbol->declaration),
               "'%s' is an alias of itself", alias.symbol->name);
}

void link_add_unit(Linker *linker, Unit *unit) {
  vec_push(linker->arena, &linker->units, unit);
  Scan scan = {.linker = linker, .unit = unit};
  linker->clang.visitChildren(unit->root, scan_declaration, &scan);
  vec_each (alias, &scan.aliases) bind_alias(linker, unit, *alias);
}

Symbol *link_resolve(Linker *linker, const Unit *unit, Declaration declaration) {
  Symbol *symbol = g_hash_table_lookup(linker->resolved, declaration);
  if (symbol) return symbol;
  CXCursor cursor = unit_cursor(unit, declaration);
  Attributes attributes = unit_attributes(unit, declaration);
  symbol = symbol_of(linker, unit, cursor, &attributes);
  if (!symbol->declaration) {
    symbol->is_weak = attributes.is_weak;
    declare(linker, symbol, unit, declaration, strength_of(linker, unit, cursor, &attributes));
  }
  symbol = follow_aliases(symbol);
  g_hash_table_insert(linker->resolved, (void *)declaration, symbol);
  return symbol;
}

Symbol *link_find(const Linker *linker, const char *name) {
  Symbol *symbol = g_hash_table_lookup(linker->symbols, name);
  return symbol ? follow_aliases(symbol) : NULL;
}

Declaration link_parameter(const Symbol *function, int index) {
  const Clang *clang = function->unit->clang;
  CXCursor cursor = unit_cursor(function->unit, function->declaration);
  if (index >= clang->Cursor_getNumArguments(cursor)) return NULL;
  return clang->Cursor_getArgument(cursor, index).data[0];
}

static void add_parameter(Linker *linker, Function *function, const char *name, Type *type) {
  bool is_aggregate = type_is_aggregate(&linker->types, type);
  if (is_aggregate) type = type_pointer_to(&linker->types, type);
  name =
      *name ? name : arena_format(linker->scratch, "\\argument%d", function->parameter_count + 1);
  vec_push(linker->arena, &function->registers,
           (Register){arena_string(linker->arena, name), &type->layout, is_aggregate});
  function->parameter_count++;
}

static void add_function(Linker *linker, Symbol *symbol, Position position) {
  Function *function = symbol->function = arena_one(linker->arena, Function);
  function->name = symbol->name;
  function->index = linker->program->functions.count;
  function->position = position;
  function->is_listed = link_has_definition(symbol) && link_is_defined(symbol) &&
                        !symbol->takes_pack && unit_lists(symbol->unit, symbol->declaration);
  vec_push(linker->arena, &linker->program->functions, function);
  symbol->address = (Operand){.kind = OPERAND_FUNCTION,
                              .index = function->index,
                              .type = linker->types.address->layout.scalar};

  Type *result = type_target(symbol->type);
  if (type_is_scalar(result)) function->result = &result->layout;
  if (!link_is_defined(symbol) && library_make_intrinsic(linker, symbol)) return;
  if (type_is_aggregate(&linker->types, result))
    add_parameter(linker, function, "\\result", result);
  Declaration parameter;
  for (int i = 0; (parameter = link_parameter(symbol, i)); i++) {
    Declared declared = syntax_declared(parameter);
    add_parameter(linker, function, declared.name,
                  type_import(&linker->types, symbol->unit, declared.type));
  }
  if (symbol->takes_pack) add_parameter(linker, function, "...", linker->types.address);
}

static enum CXChildVisitResult find_va_start(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent, (void)data;
  if (cursor.kind != CXCursor_DeclRefExpr) return CXChildVisit_Recurse;
  Syntax syntax = syntax_read(cursor.data[1]);
  bool is_found = syntax.kind == SYNTAX_NAME &&
                  !strcmp(syntax_declared(syntax.declaration).name, "__builtin_va_start");
  return is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

// Whether the definition, which a separate unit may not have, may use `va_start`.
static bool may_take_pack(Linker *linker, Symbol *symbol) {
  CXCursor cursor = unit_cursor(symbol->unit, symbol->declaration);
  if (!linker->clang.Cursor_isVariadic(cursor)) return false;
  if (link_has_definition(symbol)) return linker->clang.visitChildren(cursor, find_va_start, NULL);
  // Only a prototype has a parameter here. Without one, libclang takes a function for variadic.
  if (!linker->separate || symbol->is_weak || !link_parameter(symbol, 0) ||
      library_is_intrinsic(symbol->name))
    return false;
  link_use(linker, symbol);
  return true;
}

Symbol *link_callee(Linker *linker, Symbol *symbol) {
  if (symbol->called) return symbol->called;
  if (!link_is_defined(symbol)) library_find(linker, symbol->name);
  if (!may_take_pack(linker, symbol)) return symbol->called = symbol;
  symbol->called = arena_one(linker->arena, Symbol);
  *symbol->called = (Symbol){.name = symbol->unit->is_library
                                         ? symbol->name
                                         : arena_format(linker->arena, "%s(...)", symbol->name),
                             .unit = symbol->unit,
                             .declaration = symbol->declaration,
                             .strength = symbol->strength,
                             .is_external = symbol->is_external,
                             .variadic = symbol,
                             .takes_pack = true};
  return symbol->called;
}

Operand link_add_global(Linker *linker, const char *name, Position position, const Type *type) {
  vec_push(
      linker->arena, &linker->program->globals,
      (Global){
          .name = name, .position = position, .layout = &type->layout, .size = type->layout.size});
  return (Operand){.kind = OPERAND_GLOBAL,
                   .index = linker->program->globals.count - 1,
                   .type = linker->types.address->layout.scalar};
}

Operand link_use(Linker *linker, Symbol *symbol) {
  if (symbol->address.kind != OPERAND_NONE) return symbol->address;
  if (!link_is_defined(symbol)) library_find(linker, symbol->name);
  Declared declared = syntax_declared(symbol->declaration);
  Position position = unit_declaration_position(symbol->unit, symbol->declaration);
  symbol->type = type_import(&linker->types, symbol->unit, declared.type);
  if (declared.cursor_kind == CXCursor_FunctionDecl) {
    add_function(linker, symbol, position);
  } else {
    symbol->address = link_add_global(linker, symbol->name, position, symbol->type);
    if (link_has_definition(symbol))
      symbol->initializer = unit_initializer(symbol->unit, symbol->declaration);
    Global *global = vec_last(&linker->program->globals);
    global->is_constant = declared.is_const || unchanged_table(linker, symbol);
    global->is_local = linker->clang.getCursorLinkage(
                           unit_cursor(symbol->unit, symbol->declaration)) == CXLinkage_NoLinkage;
    global->is_external = !link_has_definition(symbol);
    // The size of the definition is for the link to find.
    if (linker->separate && global->is_external && !global->size)
      symbol->strength = STRENGTH_ELSEWHERE;
  }
  vec_push(linker->arena, &linker->pending, symbol);
  return symbol->address;
}

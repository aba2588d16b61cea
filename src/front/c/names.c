#include "front/c/names.h"

typedef struct Macro {
  CXCursor cursor;
  const char *text; // after its name, once that is asked
  struct Macro *earlier;
} Macro;

typedef struct {
  Linker *linker;
  const Unit *unit;
  LocalNames locals;
  Order order;
  GString *digest;
} Place;

static const char *prefix_of(CXCursor cursor) {
  return cursor.kind == CXCursor_StructDecl  ? "struct "
         : cursor.kind == CXCursor_UnionDecl ? "union "
         : cursor.kind == CXCursor_EnumDecl  ? "enum "
                                             : "";
}

typedef struct {
  const Unit *unit;
  CXCursor block;
} Block;

static enum CXChildVisitResult index_inner(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  const Block *block = data;
  const Unit *unit = block->unit;
  const Clang *clang = unit->clang;
  if (cursor.kind == CXCursor_CompoundStmt || cursor.kind == CXCursor_ForStmt) {
    clang->visitChildren(cursor, index_inner, &(Block){unit, cursor});
    return CXChildVisit_Continue;
  }
  if (*prefix_of(cursor) || cursor.kind == CXCursor_EnumConstantDecl)
    vec_push(
        clang->arena, &unit->comments->inner_names,
        {arena_format(clang->arena, "%s%s", prefix_of(cursor),
                      clang_take_string(clang, clang->arena, clang->getCursorSpelling(cursor))),
         cursor, comments_order(unit, clang->getCursorLocation(cursor)),
         comments_order(unit, clang->getRangeEnd(clang->getCursorExtent(block->block)))});
  return CXChildVisit_Recurse;
}

static enum CXChildVisitResult index_cursor(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  const Unit *unit = data;
  const Clang *clang = unit->clang;
  const Comments *names = unit->comments;
  const char *prefix = prefix_of(cursor);
  if (cursor.kind == CXCursor_FunctionDecl && clang->isCursorDefinition(cursor))
    clang->visitChildren(cursor, index_inner, &(Block){unit, cursor});
  if (!*prefix && cursor.kind != CXCursor_MacroDefinition && cursor.kind != CXCursor_VarDecl &&
      cursor.kind != CXCursor_TypedefDecl && cursor.kind != CXCursor_EnumConstantDecl)
    return CXChildVisit_Continue;
  char *name = clang_take_string(clang, clang->arena, clang->getCursorSpelling(cursor));
  if (cursor.kind == CXCursor_MacroDefinition) {
    Macro macro = {cursor, NULL, g_hash_table_lookup(names->macros, name)};
    g_hash_table_insert(names->macros, name, arena_copy(clang->arena, &macro, sizeof macro));
  } else {
    g_hash_table_insert(names->declared, arena_format(clang->arena, "%s%s", prefix, name),
                        arena_copy(clang->arena, &cursor, sizeof cursor));
  }
  return *prefix ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void names_index(const Unit *unit) {
  unit->clang->visitChildren(unit->root, index_cursor, (void *)unit);
}

bool names_has_definition(const CommentGroup *group) {
  vec_each (comment, &group->comments) {
    const char *after, *start = acsl_first_word(comment->text, comment->end, &after);
    g_autofree char *word = g_strndup(start, (size_t)(after - start));
    if (!acsl_starts_clause(word)) return true;
  }
  return false;
}

static const char *spell_macro(const Unit *unit, CXCursor cursor) {
  const Clang *clang = unit->clang;
  CXToken *tokens;
  unsigned count;
  clang->tokenize(unit->handle, clang->getCursorExtent(cursor), &tokens, &count);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 1; i < count; i++) {
    const char *token =
        clang_take_string(clang, clang->arena, clang->getTokenSpelling(unit->handle, tokens[i]));
    if (g_str_has_prefix(token, "/*") || g_str_has_prefix(token, "//")) continue;
    if (!clang->equalLocations(
            clang->getRangeEnd(clang->getTokenExtent(unit->handle, tokens[i - 1])),
            clang->getRangeStart(clang->getTokenExtent(unit->handle, tokens[i]))) ||
        (!text->len && i > 1))
      g_string_append_c(text, ' ');
    g_string_append(text, token);
  }
  clang->disposeTokens(unit->handle, tokens, count);
  return arena_string(clang->arena, text->str);
}

static const char *find_macro(void *context, const char *name) {
  const Place *place = context;
  const Unit *unit = place->unit;
  for (Macro *macro = g_hash_table_lookup(unit->comments->macros, name); macro;
       macro = macro->earlier) {
    Order order = comments_order(unit, unit->clang->getCursorLocation(macro->cursor));
    if (order_compare(order, place->order) > 0) continue;
    vec_each (undefinition, &unit->comments->undefinitions)
      if (!strcmp(undefinition->name, name) && order_compare(order, undefinition->order) < 0 &&
          order_compare(undefinition->order, place->order) < 0)
        return NULL;
    if (!macro->text) macro->text = spell_macro(unit, macro->cursor);
    return macro->text;
  }
  return NULL;
}

static const InnerName *find_inner(const Place *place, const char *name) {
  const InnerName *found = NULL;
  vec_each (inner, &place->unit->comments->inner_names)
    if (!strcmp(inner->name, name) && order_compare(inner->start, place->order) < 0 &&
        order_compare(place->order, inner->end) < 0)
      found = inner;
  return found;
}

// NULL too if a later enumerator hides it.
static Declaration find_local(const Place *place, const char *name) {
  Declaration local = place->locals.find ? place->locals.find(place->locals.context, name) : NULL;
  const InnerName *inner = local ? find_inner(place, name) : NULL;
  if (!inner) return local;
  const Unit *unit = place->unit;
  CXCursor cursor = {CXCursor_UnexposedDecl, 0, {local, NULL, unit->handle}};
  return order_compare(comments_order(unit, unit->clang->getCursorLocation(cursor)), inner->start) >
                 0
             ? local
             : NULL;
}

static const CXCursor *find_global(const Place *place, const char *name) {
  const InnerName *inner = find_inner(place, name);
  return inner ? &inner->cursor : g_hash_table_lookup(place->unit->comments->declared, name);
}

static const Layout *import(const Place *place, QualifiedType type) {
  const Layout *layout = &type_import(&place->linker->types, place->unit, type)->layout;
  g_string_append_printf(place->digest, " %s", layout->name);
  // Two units may have different structs of one name.
  const Layout *record = layout;
  while (record->target) record = record->target;
  vec_each (field, &record->fields)
    g_string_append_printf(place->digest, " %s %s %d", field->layout->name, field->name,
                           (int)field->offset);
  return layout;
}

static void resolve(void *context, Acsl *name) {
  const Place *place = context;
  Declaration declaration = find_local(place, name->text);
  const CXCursor *global = declaration ? NULL : find_global(place, name->text);
  if (global && global->kind == CXCursor_EnumConstantDecl) {
    const Clang *clang = place->unit->clang;
    Scalar type = import(place, clang->getCursorType(*global).data[0])->scalar;
    name->kind = ACSL_NUMBER;
    name->value =
        num_wrap(num(clang->getEnumConstantDeclValue(*global)), type.bits, scalar_is_signed(type));
    g_string_append(place->digest, num_text(place->linker->scratch, name->value));
    return;
  }
  bool is_local = declaration;
  if (global) declaration = global->data[0];
  if (!declaration || syntax_declared(declaration).cursor_kind != CXCursor_VarDecl) return;
  name->kind = ACSL_VARIABLE;
  name->type.layout = import(place, syntax_declared(declaration).type);
  if (!is_local || !place->locals.bind(place->locals.context, declaration, name)) {
    name->operand = link_use(place->linker, link_resolve(place->linker, place->unit, declaration));
    name->is_in_memory = true;
    // An annotation may take a table that the code never changes to be writable.
    place->linker->program->globals.items[name->operand.index].is_constant =
        syntax_declared(declaration).is_const;
  }
  g_string_append_printf(place->digest, "%d", name->operand.index);
}

static const Layout *find_basic_type(Types *types, const Unit *unit, const char *name) {
  if (!strcmp(name, "void")) return &types->none->layout;
  if (!strcmp(name, "_Bool")) return &types->boolean->layout;
  if (!strcmp(name, "double")) return &types->real->layout;
  if (!strcmp(name, "float")) return &type_scalar(types, name, SCALAR_FLOAT, 32)->layout;
  const char *core = strstr(name, "signed ") ? strchr(name, ' ') + 1 : name;
  int bits = !strcmp(core, "char")        ? 8
             : !strcmp(core, "short")     ? 16
             : !strcmp(core, "int")       ? 32
             : !strcmp(core, "long")      ? types->pointer_bits
             : !strcmp(core, "long long") ? 64
                                          : 0;
  bool is_unsigned =
      *name == 'u' ||
      (!strcmp(name, "char") && g_hash_table_contains(unit->comments->macros, "__CHAR_UNSIGNED__"));
  return bits ? &type_scalar(types, name, is_unsigned ? SCALAR_UNSIGNED : SCALAR_SIGNED, bits)
                     ->layout
              : NULL;
}

static const Layout *find_type(void *context, const char *name) {
  const Place *place = context;
  Declaration local = find_local(place, name);
  if (local) {
    Declared declared = syntax_declared(local);
    return declared.cursor_kind == CXCursor_TypedefDecl ? import(place, declared.type) : NULL;
  }
  const CXCursor *global = find_global(place, name);
  if (!global) return find_basic_type(&place->linker->types, place->unit, name);
  if (global->kind == CXCursor_VarDecl || global->kind == CXCursor_EnumConstantDecl) return NULL;
  return import(place, place->unit->clang->getCursorType(*global).data[0]);
}

static const Layout *pointer_to(void *context, const Layout *target) {
  return &type_pointer_to(&((const Place *)context)->linker->types, (Type *)target)->layout;
}

static AcslAnnotation parse(Place *place, Rejection *rejection, const CommentGroup *group) {
  AcslTokens expanded = {0};
  vec_each (comment, &group->comments) {
    AcslTokens tokens = {0};
    acsl_scan(rejection, comment->text, comment->end, comment->position, &tokens);
    place->order = comment->order;
    acsl_expand(rejection, (AcslMacros){find_macro, place}, tokens, &expanded);
  }
  vec_each (token, &expanded) g_string_append_printf(place->digest, " %s", token->text);
  return acsl_parse(rejection, (AcslScope){place, resolve, find_type, pointer_to}, expanded);
}

bool names_parse(Linker *linker, const Unit *unit, const CommentGroup *group, LocalNames locals,
                 AcslAnnotation *annotation, Diagnostic *error, GString *digest) {
  Rejection *rejection = arena_one(linker->arena, Rejection);
  rejection->arena = linker->arena;
  if (setjmp(rejection->exit)) {
    if (!error->message) *error = rejection->error;
    g_string_append(digest, rejection->error.message);
    return false;
  }
  *annotation = parse(&(Place){linker, unit, locals, .digest = digest}, rejection, group);
  return true;
}

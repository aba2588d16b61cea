#include "front/c/unchanged.h"

typedef struct {
  Linker *linker;
  const Unit *unit;
  GHashTable *reads; // the names within loads
  GHashTable *touched;
} Survey;

// The name of the object that the place is an element or a member of; NULL if a pointer leads to
// it.
static Statement name_within(Statement place) {
  Syntax syntax = syntax_read(place);
  if (syntax.kind == SYNTAX_WRAPPER || syntax.kind == SYNTAX_MEMBER)
    return name_within(syntax.parts[0]);
  if (syntax.kind != SYNTAX_INDEX) return syntax.kind == SYNTAX_NAME ? place : NULL;
  Syntax pointer = syntax_read(syntax.parts[0]);
  return pointer.kind == SYNTAX_DECAY ? name_within(pointer.parts[0]) : NULL;
}

static void touch_label(const Survey *survey, const char *label, int length) {
  if (label)
    g_hash_table_add(survey->touched, arena_format(survey->linker->arena, "%.*s", length, label));
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, void *data) {
  Survey *survey = data;
  if (parent.kind == CXCursor_TranslationUnit && cursor.kind != CXCursor_VarDecl &&
      (cursor.kind != CXCursor_FunctionDecl || !survey->unit->clang->isCursorDefinition(cursor)))
    return CXChildVisit_Continue;
  if (cursor.kind == CXCursor_VarDecl) {
    Attributes attributes = unit_attributes(survey->unit, cursor.data[0]);
    touch_label(survey, attributes.alias, attributes.alias_length);
    touch_label(survey, attributes.link_name, attributes.link_name_length);
  }
  if (cursor.kind < CXCursor_FirstExpr || cursor.kind > CXCursor_LastExpr)
    return CXChildVisit_Recurse;
  Syntax syntax = syntax_read(cursor.data[1]);
  if (syntax.kind == SYNTAX_LOAD && !syntax_read(syntax.parts[0]).is_volatile)
    g_hash_table_add(survey->reads, (void *)name_within(syntax.parts[0]));
  if (syntax.kind == SYNTAX_NAME && !g_hash_table_contains(survey->reads, cursor.data[1]))
    g_hash_table_add(survey->touched, (void *)syntax_declared(syntax.declaration).name);
  bool is_size = cursor.kind == CXCursor_UnaryExpr && syntax.kind == SYNTAX_CONSTANT;
  return is_size ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

// Variables go by their names, which spares following declarations to their definitions.
static GHashTable *touched_names(Linker *linker, const Unit *unit) {
  GHashTable *touched = g_hash_table_lookup(linker->touched, unit);
  if (touched) return touched;
  g_autoptr(GHashTable) reads = g_hash_table_new(NULL, NULL);
  Survey survey = {linker, unit, reads, g_hash_table_new(g_str_hash, g_str_equal)};
  unit->clang->visitChildren(unit->root, survey_cursor, &survey);
  g_hash_table_insert(linker->touched, (void *)unit, survey.touched);
  return survey.touched;
}

bool unchanged_table(Linker *linker, const Symbol *global) {
  Declared declared = syntax_declared(global->declaration);
  return !global->is_external && global->initializer && !global->unit->is_library &&
         !declared.has_attributes && type_is_aggregate(&linker->types, global->type) &&
         !g_hash_table_contains(touched_names(linker, global->unit), declared.name);
}

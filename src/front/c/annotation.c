#include "front/c/annotation.h"

#include "front/c/names.h"

typedef struct {
  Linker *linker;
  const Unit *unit;
  AcslTheory *theory;
  GHashTable *seen; // the digests of annotations, so that those of a header count once
  GChecksum *checksum;
  int next_group; // the first that is not before the current declaration
  CXCursor function;
  bool has_hidden_parameter;
} Attacher;

Unit *annotation_read(Linker *linker, Unit *unit, const Strings *flags) {
  (void)linker;
  unit = comments_find(unit, flags);
  if (unit->comments) names_index(unit);
  return unit;
}

static void refuse(Diagnostic *error, Position position, const char *message) {
  if (!error->message) *error = (Diagnostic){position, message};
}

static int parameter_index(const Attacher *attacher, const char *name) {
  const Clang *clang = attacher->unit->clang;
  int index = clang->Cursor_getNumArguments(attacher->function) - 1;
  while (index >= 0 &&
         strcmp(syntax_declared(clang->Cursor_getArgument(attacher->function, index).data[0]).name,
                name) != 0)
    index--;
  return index;
}

static Declaration find_parameter(void *context, const char *name) {
  const Attacher *attacher = context;
  int index = parameter_index(attacher, name);
  if (index < 0) return NULL;
  return attacher->unit->clang->Cursor_getArgument(attacher->function, index).data[0];
}

static bool bind_parameter(void *context, Declaration variable, Acsl *name) {
  (void)variable;
  const Attacher *attacher = context;
  name->is_in_memory = name->type.layout->kind != LAYOUT_SCALAR;
  name->operand =
      (Operand){.kind = OPERAND_REGISTER,
                .index = parameter_index(attacher, name->text) + attacher->has_hidden_parameter,
                .type = name->is_in_memory ? attacher->linker->types.address->layout.scalar
                                           : name->type.layout->scalar};
  return true;
}

static Function *annotate(const Attacher *attacher, CXCursor cursor) {
  Linker *linker = attacher->linker;
  Symbol *symbol = link_resolve(linker, attacher->unit, cursor.data[0]);
  link_use(linker, symbol);
  if (!symbol->function) return NULL;
  if (!symbol->function->annotations)
    symbol->function->annotations = arena_one(linker->arena, Annotations);
  return symbol->function;
}

static bool is_new(const Attacher *attacher, const GString *digest) {
  g_checksum_update(attacher->checksum, (const guchar *)digest->str, (gssize)digest->len);
  return g_hash_table_add(attacher->seen, g_strdup(digest->str));
}

static void add_contract(Attacher *attacher, CommentGroup *group, CXCursor cursor) {
  Linker *linker = attacher->linker;
  const Type *type =
      type_import(&linker->types, attacher->unit, syntax_declared(cursor.data[0]).type);
  attacher->function = cursor;
  attacher->has_hidden_parameter = type_is_aggregate(&linker->types, type_target(type));
  AcslAnnotation annotation;
  Diagnostic error = {0};
  g_autoptr(GString) digest = g_string_new(NULL);
  bool is_parsed = names_parse(linker, attacher->unit, group,
                               (LocalNames){attacher, find_parameter, bind_parameter}, &annotation,
                               &error, digest);
  bool has_definitions = is_parsed ? annotation.definitions.count : names_has_definition(group);
  Function *function = is_parsed && !annotation.clauses.count ? NULL : annotate(attacher, cursor);
  if (!function) return;
  group->is_read = !has_definitions;
  group->has_owner = true;
  // Callers rely on the contract, so a body in a header is checked too.
  Strength strength = link_resolve(linker, attacher->unit, cursor.data[0])->strength;
  function->is_listed |= strength == STRENGTH_INLINE || strength == STRENGTH_DEFINED;
  g_string_append_printf(digest, " of %d", function->index);
  if (!is_new(attacher, digest)) return;
  if (!is_parsed) {
    refuse(&function->annotations->error, error.position, error.message);
    return;
  }
  AcslClauses *contract = &function->annotations->contract;
  int declaration = contract->count;
  vec_each (clause, &annotation.clauses) {
    clause->declaration = declaration;
    if (clause->kind < CLAUSE_INVARIANT) vec_push(linker->arena, contract, *clause);
    else
      refuse(&function->annotations->error, clause->position,
             "this clause belongs in a function's body");
  }
  if (!function->annotations->error.message)
    function->annotations->error = annotation_find_clash(contract);
}

// The groups within a definition wait for its body to be read.
static void reserve_groups(Attacher *attacher, CXCursor cursor, CXSourceRange extent) {
  const Unit *unit = attacher->unit;
  const Comments *comments = unit->comments;
  CXSourceLocation start = unit->clang->getRangeStart(extent),
                   end = unit->clang->getRangeEnd(extent);
  Order first = comments_order(unit, start), last = comments_order(unit, end);
  bool has_any = false;
  for (; attacher->next_group < comments->groups.count; attacher->next_group++) {
    CommentGroup *group = comments->groups.items[attacher->next_group];
    if (order_compare(group->comments.items->order, last) >= 0) break;
    if (order_compare(group->comments.items->order, first) < 0) continue;
    group->function = cursor.data[0];
    has_any = true;
    vec_each (comment, &group->comments)
      g_checksum_update(attacher->checksum, (const guchar *)comment->text,
                        comment->end - comment->text);
  }
  vec_each (ghost, &comments->ghosts)
    if (position_is_within(ghost->start, unit_position(unit, start), unit_position(unit, end)) ||
        position_is_within(unit_position(unit, start), ghost->start, ghost->end)) {
      if (!ghost->is_placed) ghost->function = cursor.data[0];
      has_any = true;
    }
  if (has_any) annotate(attacher, cursor);
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Attacher *attacher = data;
  const Unit *unit = attacher->unit;
  if (cursor.kind >= CXCursor_FirstPreprocessing && cursor.kind <= CXCursor_LastPreprocessing)
    return CXChildVisit_Continue;
  CXSourceRange extent = unit->clang->getCursorExtent(cursor);
  Position start = unit_position(unit, unit->clang->getRangeStart(extent));
  comments_place_ghost(unit->comments, start);
  if (cursor.kind != CXCursor_FunctionDecl) return CXChildVisit_Continue;
  CommentGroup *group = comments_before(unit->comments, start);
  if (group && group->has_owner)
    refuse(&attacher->theory->error, start, "a contract must be before one function only");
  else if (group) add_contract(attacher, group, cursor);
  if (unit->clang->isCursorDefinition(cursor)) reserve_groups(attacher, cursor, extent);
  return CXChildVisit_Continue;
}

static void add_definitions(Attacher *attacher, const CommentGroup *group) {
  AcslTheory *theory = attacher->theory;
  AcslAnnotation annotation;
  g_autoptr(GString) digest = g_string_new(NULL);
  bool is_parsed = names_parse(attacher->linker, attacher->unit, group, (LocalNames){0},
                               &annotation, &theory->error, digest);
  if (!is_new(attacher, digest) || !is_parsed) return;
  if (annotation.clauses.count && !group->has_owner)
    refuse(&theory->error, annotation.clauses.items->position,
           "this clause is neither before a function nor in one");
  vec_each (definition, &annotation.definitions)
    vec_push(attacher->linker->arena, &theory->definitions, *definition);
}

static bool is_ghost(const Unit *unit, CXCursor cursor) {
  return comments_ghost_at(unit->comments,
                           unit_position(unit, unit->clang->getCursorLocation(cursor)));
}

static bool assigns_only_ghosts(const Attacher *attacher, CXCursor cursor) {
  const Function *function =
      link_resolve(attacher->linker, attacher->unit, cursor.data[0])->function;
  bool has_clause = false;
  for (int i = 0; function && function->annotations && i < function->annotations->contract.count;
       i++) {
    const AcslClause *clause = &function->annotations->contract.items[i];
    has_clause |= clause->kind == CLAUSE_ASSIGNS && !clause->behavior;
    vec_each (location, &clause->locations) {
      const Acsl *root = *location;
      while (root->kind == ACSL_MEMBER) root = root->parts.items[0];
      if (root->kind == ACSL_INDEX && root->parts.items[0]->kind == ACSL_VARIABLE &&
          root->parts.items[0]->type.layout->kind == LAYOUT_ARRAY)
        root = root->parts.items[0];
      if (root->kind != ACSL_VARIABLE || root->operand.kind != OPERAND_GLOBAL ||
          !comments_ghost_at(
              attacher->unit->comments,
              attacher->linker->program->globals.items[root->operand.index].position))
        return false;
    }
  }
  return has_clause;
}

// A ghost declaration must not hide or stand for a real one.
static enum CXChildVisitResult check_ghost_names(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  const Attacher *attacher = data;
  const Unit *unit = attacher->unit;
  const Clang *clang = unit->clang;
  CXSourceLocation location = clang->getCursorLocation(cursor);
  if (clang->Location_isInSystemHeader(location)) return CXChildVisit_Continue;
  bool is_use = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_TypeRef;
  if (is_use && !is_ghost(unit, cursor) && is_ghost(unit, clang->getCursorReferenced(cursor)))
    refuse(&attacher->theory->error, unit_position(unit, location),
           "real code depends on ghost code");
  if (cursor.kind == CXCursor_FunctionDecl && is_ghost(unit, cursor) &&
      !is_ghost(unit, clang->getCursorDefinition(cursor)) && !assigns_only_ghosts(attacher, cursor))
    refuse(&attacher->theory->error, unit_position(unit, location),
           "a ghost function needs a body in ghost code, or 'assigns' with only ghost variables");
  return CXChildVisit_Recurse;
}

static void attach_unit(Attacher *attacher) {
  const Comments *comments = attacher->unit->comments;
  if (comments->error.message)
    refuse(&attacher->theory->error, comments->error.position, comments->error.message);
  attacher->theory->has_ghost_code |= comments->ghosts.count > 0;

  attacher->next_group = 0;
  attacher->unit->clang->visitChildren(attacher->unit->root, visit_declaration, attacher);
  if (comments->ghosts.count)
    attacher->unit->clang->visitChildren(attacher->unit->root, check_ghost_names, attacher);
  vec_each (group, &comments->groups)
    if (!(*group)->is_read && !(*group)->function) add_definitions(attacher, *group);
  vec_each (ghost, &comments->ghosts)
    if (!ghost->is_placed && !ghost->function)
      refuse(&attacher->theory->error, ghost->start,
             "ghost code must be whole statements or declarations");
}

// Lemmas are judged as functions are.
static void add_lemmas(Program *program) {
  Function *function = NULL;
  int count = 0;
  vec_each (lemma, &program->theory->definitions) {
    if (lemma->kind != DEFINITION_LEMMA) continue;
    bool is_alone = annotation_is_spatial(program, lemma->body) ||
                    annotation_has_collections(program, lemma->body);
    if (is_alone || !function || function->position.file != lemma->position.file) {
      function = arena_one(program->arena, Function);
      *function =
          (Function){lemma->name, program->functions.count, lemma->position, .is_listed = true,
                     .annotations = arena_one(program->arena, Annotations)};
      vec_push(program->arena, &program->functions, function);
      function->annotations->lemma = lemma;
      count = 0;
    } else {
      function->name = arena_format(program->arena, "%s and %d more",
                                    function->annotations->lemma->name, ++count);
    }
    function->annotations->last_lemma = lemma;
    if (is_alone) function = NULL;
  }
}

void annotation_link(Linker *linker) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  Attacher attacher = {.linker = linker, .seen = seen, .checksum = checksum};
  // Models that are loaded meanwhile add units, which have no annotations.
  for (int i = 0; i < linker->units.count; i++) {
    attacher.unit = linker->units.items[i];
    const Comments *comments = attacher.unit->comments;
    if (!comments || !(comments->groups.count || comments->ghosts.count || comments->error.message))
      continue;
    if (!attacher.theory)
      linker->program->theory = attacher.theory = arena_one(linker->arena, AcslTheory);
    attach_unit(&attacher);
  }
  if (!attacher.theory) return;
  attacher.theory->digest = arena_string(linker->arena, g_checksum_get_string(checksum));
  add_lemmas(linker->program);
}

// The annotations and the ghost code in a function's body.
#include "front/c/names.h"
#include "front/c/reader.h"

static void refuse(const Reader *reader, Position position, const char *message) {
  Diagnostic *error = &reader->function->annotations->error;
  if (!error->message) *error = (Diagnostic){position, message};
}

static Declaration find_local(void *context, const char *name) {
  const Reader *reader = context;
  for (const Scope *scope = reader->scope; scope; scope = scope->parent)
    for (int i = scope->declarations.count - 1; i >= 0; i--)
      if (!strcmp(syntax_declared(scope->declarations.items[i]).name, name))
        return scope->declarations.items[i];
  return NULL;
}

static bool bind_local(void *context, Declaration declaration, Acsl *name) {
  Reader *reader = context;
  Variable *variable = g_hash_table_lookup(reader->known, declaration);
  if (variable) vec_push(reader->arena, &reader->mentions, (Mention){name, variable});
  return variable;
}

// Those clauses of the group whose kinds lie between these two.
static AcslClauses parse_clauses(Reader *reader, const CommentGroup *group, AcslClauseKind first,
                                 AcslClauseKind last) {
  AcslAnnotation annotation;
  AcslClauses clauses = {0};
  g_autoptr(GString) digest = g_string_new(NULL);
  if (!group || !names_parse(reader->linker, reader->unit, group,
                             (LocalNames){reader, find_local, bind_local}, &annotation,
                             &reader->function->annotations->error, digest))
    return clauses;
  if (annotation.definitions.count)
    refuse(reader, annotation.definitions.items->position,
           "a declaration of the logic belongs outside functions");
  vec_each (clause, &annotation.clauses)
    if (clause->kind >= first && clause->kind <= last)
      vec_push(reader->linker->arena, &clauses, *clause);
  Diagnostic clash = annotation_find_clash(&clauses);
  if (clash.message) refuse(reader, clash.position, clash.message);
  return clauses;
}

// Returns its index plus 1.
static int add_point(Reader *reader, AcslPoint point) {
  Annotations *annotations = reader->function->annotations;
  point.pc = NO_POINT;
  point.loop = reader->loop_point - 1;
  point.position = point.clauses.count ? point.clauses.items->position : reader->position;
  vec_push(reader->linker->arena, &annotations->points, point);
  return annotations->points.count;
}

static int append_point(Reader *reader, Node *block, AcslPoint point) {
  Node *node = node_new(reader, NODE_POINT, reader->types->none, NULL, NULL);
  int number = add_point(reader, point);
  node->offset = number;
  node_append(reader, block, node);
  return number;
}

static Position start_of(const Reader *reader, Statement statement) {
  const Clang *clang = reader->unit->clang;
  CXCursor cursor = {CXCursor_UnexposedStmt, 0, {NULL, statement, reader->unit->handle}};
  return unit_position(reader->unit, clang->getRangeStart(clang->getCursorExtent(cursor)));
}

static bool has_comments(const Reader *reader) {
  return reader->function->annotations && reader->unit->comments;
}

int read_annotations(Reader *reader, Node *block, Statement statement) {
  if (!has_comments(reader)) return 0;
  Position position = statement ? start_of(reader, statement) : reader->position;
  comments_place_ghost(reader->unit->comments, position);
  CommentGroup *group = comments_before(reader->unit->comments, position);
  reader->loop_comments = NULL;
  if (!group || group->is_read) return 0;
  group->is_read = true;
  AcslClauses assertions = parse_clauses(reader, group, CLAUSE_ASSERT, CLAUSE_ADMIT),
              contract = parse_clauses(reader, group, CLAUSE_REQUIRES, CLAUSE_DISJOINT),
              loop = parse_clauses(reader, group, CLAUSE_INVARIANT, CLAUSE_LOOP_ASSIGNS);
  SyntaxKind kind = statement ? read_unwrapped(&statement).kind : SYNTAX_LABEL;
  bool is_label = statement && kind == SYNTAX_LABEL;
  if (kind == SYNTAX_FOR || kind == SYNTAX_DO || (is_label && loop.count))
    reader->loop_comments = group;
  else if (loop.count) refuse(reader, loop.items->position, "this clause must be before a loop");
  if (assertions.count)
    append_point(reader, block, (AcslPoint){POINT_ASSERTION, .clauses = assertions});
  if (!contract.count) return 0;
  if (kind == SYNTAX_LABEL || kind == SYNTAX_CASE)
    refuse(reader, contract.items->position, "a contract must be just before its statement");
  return append_point(reader, block, (AcslPoint){POINT_BEGIN, .clauses = contract});
}

void read_contract_end(Reader *reader, Node *block, int begin) {
  if (begin) append_point(reader, block, (AcslPoint){POINT_END, .begin = begin - 1});
}

int read_loop_point(Reader *reader, const CommentGroup *group) {
  if (!reader->function->annotations) return 0;
  AcslClauses clauses = parse_clauses(reader, group, CLAUSE_INVARIANT, CLAUSE_LOOP_ASSIGNS);
  int number = add_point(reader, (AcslPoint){POINT_LOOP, .clauses = clauses});
  vec_last(&reader->function->annotations->points)->position = reader->position;
  return number;
}

int read_label_point(Reader *reader, Declaration label) {
  if (!reader->function->annotations) return 0;
  if (reader->loop_comments) return read_loop_point(reader, reader->loop_comments);
  const Clang *clang = reader->unit->clang;
  CXCursor cursor = {CXCursor_UnexposedDecl, 0, {label, NULL, reader->unit->handle}};
  const char *name =
      clang_take_string(clang, reader->linker->arena, clang->getCursorSpelling(cursor));
  return add_point(reader, (AcslPoint){POINT_LABEL, .name = name});
}

static const GhostCode *ghost_at(const Reader *reader, Position position) {
  return comments_ghost_at(reader->unit->comments, position);
}

void read_check_governed(Reader *reader, Statement statement) {
  if (!has_comments(reader) || !reader->unit->comments->ghosts.count) return;
  Position start = start_of(reader, statement);
  if (ghost_at(reader, start) != ghost_at(reader, reader->position))
    refuse(reader, start, "ghost code needs braces here");
}

static bool is_ghost_object(const Reader *reader, const Node *node) {
  const Program *program = reader->linker->program;
  if (node->kind == NODE_VARIABLE) return ghost_at(reader, node->variable->position);
  return node->kind == NODE_OBJECT &&
         ghost_at(reader, node->operand.kind == OPERAND_FUNCTION
                              ? program->functions.items[node->operand.index]->position
                              : program->globals.items[node->operand.index].position);
}

// The variable that a place is part of, or a node that is none.
static const Node *root_of(const Node *node) {
  while (node->kind == NODE_MEMBER || node->kind == NODE_ADDRESS || node->kind == NODE_OFFSET ||
         node->kind == NODE_DEREFERENCE)
    node = node->parts[0];
  return node;
}

static bool interferes(const Reader *reader, const Node *node, const GhostCode *ghost) {
  switch (node->kind) {
  case NODE_ASSIGN:
  case NODE_UPDATE:
  case NODE_CALL: return !is_ghost_object(reader, root_of(node->parts[0]));
  case NODE_BUILTIN: return true;
  case NODE_RETURN: return !ghost_at(reader, reader->function->position);
  case NODE_GOTO: return ghost_at(reader, node->label->position) != ghost;
  default: return false;
  }
}

static void check_ghosts(const Reader *reader, const Node *node) {
  if (!node) return;
  const GhostCode *ghost = ghost_at(reader, node->position);
  if (ghost && interferes(reader, node, ghost))
    refuse(reader, node->position,
           "ghost code may only assign to ghost variables, call ghost functions and jump within "
           "itself");
  if (!ghost && (is_ghost_object(reader, node) ||
                 (node->kind == NODE_SWITCH && ghost_at(reader, node->label->position))))
    refuse(reader, node->position, "real code depends on ghost code");
  for (size_t i = 0; i < G_N_ELEMENTS(node->parts); i++) check_ghosts(reader, node->parts[i]);
  vec_each (item, &node->list) {
    if ((*item)->kind == NODE_CASE && ghost_at(reader, (*item)->position) != ghost)
      refuse(reader, node->position, "real code depends on ghost code");
    check_ghosts(reader, *item);
  }
}

void read_annotations_finish(Reader *reader, const Symbol *symbol, const Node *body) {
  if (symbol->takes_pack && reader->linker->program->theory) {
    const Function *original =
        link_resolve(reader->linker, symbol->unit, symbol->declaration)->function;
    if (!original || !original->annotations) return;
    reader->function->annotations = arena_one(reader->linker->arena, Annotations);
    refuse(reader, original->position, "annotations on a variadic function are not supported");
  } else if (has_comments(reader)) {
    const Comments *comments = reader->unit->comments;
    vec_each (group, &comments->groups)
      if ((*group)->function == symbol->declaration && !(*group)->is_read)
        refuse(reader, (*group)->comments.items->position,
               "an annotation must be before a statement or a closing brace");
    vec_each (ghost, &comments->ghosts)
      if (ghost->function == symbol->declaration && !ghost->is_placed)
        refuse(reader, ghost->start, "ghost code must be whole statements or declarations");
    if (comments->ghosts.count) check_ghosts(reader, body);
  }
}

// Declarations and modules.
#include "front/whyml/parser.h"

#include <glib.h>

static void parse_declarations(WhyParser *parser, MlNodes *declarations);

static void parse_type_variables(WhyParser *parser, MlNode *node) {
  while (parser->next->kind == WHY_QUOTED) {
    MlNode *variable = why_node(parser, ML_TYPE_VARIABLE);
    variable->name = parser->next++->text;
    vec_push(parser->arena, &node->items, variable);
  }
}

static MlNode *parse_bound(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_INTEGER);
  const char *sign = why_accept(parser, "-") ? "-" : "";
  if (parser->next->kind != WHY_INTEGER) why_unexpected(parser, "an integer");
  node->name = arena_format(parser->arena, "%s%s", sign, parser->next++->text);
  return node;
}

static MlNode *parse_record(WhyParser *parser, unsigned flags) {
  MlNode *record = why_node(parser, ML_NAME);
  while (!why_sees(parser, "}")) {
    MlNode *field = why_node(parser, ML_BINDER);
    field->flags = flags;
    if (why_accept(parser, "ghost")) field->flags |= ML_IS_GHOST;
    if (why_accept(parser, "mutable")) field->flags |= ML_IS_MUTABLE;
    if (why_accept(parser, "ghost")) field->flags |= ML_IS_GHOST;
    field->name = why_parse_word(parser, WHY_LOWER);
    why_expect(parser, ":");
    field->a = why_parse_type(parser);
    vec_push(parser->arena, &record->items, field);
    if (!why_accept(parser, ";")) break;
  }
  why_expect(parser, "}");
  return record;
}

static MlNode *parse_type_definition(WhyParser *parser, MlNode *type) {
  if (why_accept(parser, "mutable")) type->flags |= ML_IS_MUTABLE;
  bool is_abstract = why_accept(parser, "abstract");
  if (is_abstract || why_accept(parser, "private")) type->flags |= ML_IS_PRIVATE;
  if (why_accept(parser, "mutable")) type->flags |= ML_IS_MUTABLE;
  MlNode *node = why_node(parser, ML_CONSTRUCTORS);
  if (why_accept(parser, "{")) {
    vec_push(parser->arena, &node->items, parse_record(parser, is_abstract ? ML_IS_GHOST : 0));
  } else if (type->flags) {
    why_unexpected(parser, "a record");
  } else if (why_accept(parser, "<")) {
    node->kind = why_accept(parser, "float") ? ML_FLOAT : ML_RANGE;
    if (node->kind == ML_RANGE) why_expect(parser, "range");
    node->a = parse_bound(parser);
    node->b = parse_bound(parser);
    why_expect(parser, ">");
  } else if (why_accept(parser, "|") ||
             (parser->next->kind == WHY_UPPER && !why_sees_at(parser, 1, "."))) {
    do {
      MlNode *constructor = why_node(parser, ML_NAME);
      constructor->name = why_parse_word(parser, WHY_UPPER);
      constructor->items = why_parse_binders(parser, true);
      vec_push(parser->arena, &node->items, constructor);
    } while (why_accept(parser, "|"));
  } else {
    return why_parse_type(parser);
  }
  return node;
}

static MlNode *parse_type_declaration(WhyParser *parser) {
  MlNode *type = why_node(parser, ML_TYPE);
  type->name = why_parse_word(parser, WHY_LOWER);
  parse_type_variables(parser, type);
  if (why_accept(parser, "=")) type->a = parse_type_definition(parser, type);
  while (why_accept(parser, "invariant")) {
    MlNode *clause = why_node(parser, ML_INVARIANT);
    clause->a = why_parse_braced(parser);
    vec_push(parser->arena, &type->clauses, clause);
  }
  if (why_accept(parser, "by")) type->b = why_parse_tuple(parser, why_parse_single);
  return type;
}

static MlNode *parse_proposition(WhyParser *parser, MlKind kind) {
  MlNode *node = why_node(parser, kind);
  node->name = why_parse_identifier(parser);
  why_expect(parser, ":");
  node->a = why_parse_term(parser);
  return node;
}

static MlNode *parse_logic(WhyParser *parser, MlKind group, bool needs_type) {
  MlNode *node = why_node(parser, ML_FUNCTION);
  if (parser->next->kind == WHY_UPPER) why_unexpected(parser, "a name in lower case");
  node->name = why_parse_identifier(parser);
  node->items = why_parse_binders(parser, true);
  if (group == ML_LOGIC && why_accept(parser, ":")) node->a = why_parse_type(parser);
  else if (needs_type) why_unexpected(parser, "':'");
  if (!why_accept(parser, "=")) return node;
  if (group == ML_LOGIC) {
    node->b = why_parse_term(parser);
    return node;
  }
  why_accept(parser, "|");
  do vec_push(parser->arena, &node->clauses, parse_proposition(parser, ML_AXIOM));
  while (why_accept(parser, "|"));
  return node;
}

static MlNode *parse_module_name(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_NAME);
  while (parser->next->kind != WHY_UPPER || why_sees_at(parser, 1, ".")) {
    if (parser->next->kind != WHY_LOWER && parser->next->kind != WHY_UPPER)
      why_unexpected(parser, "the name of a module");
    vec_push(parser->arena, &node->path, parser->next++->text);
    why_expect(parser, ".");
  }
  node->name = parser->next++->text;
  return node;
}

// The kind is that of the declaration which the item replaces or keeps.
static MlNode *parse_replacement(WhyParser *parser) {
  static const struct {
    const char *keyword;
    MlKind kind;
  } kinds[] = {{"type", ML_TYPE},       {"constant", ML_LOGIC}, {"function", ML_LOGIC},
               {"predicate", ML_LOGIC}, {"val", ML_DEFINE},     {"exception", ML_EXCEPTION},
               {"axiom", ML_AXIOM},     {"lemma", ML_LEMMA},    {"goal", ML_GOAL}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    MlNode *node = why_node(parser, kinds[i].kind);
    if (!why_accept(parser, kinds[i].keyword)) continue;
    bool is_proposition = node->kind >= ML_AXIOM;
    if (is_proposition && why_accept(parser, ".")) return node;
    node->a = why_parse_name(parser);
    if (is_proposition) return node;
    parse_type_variables(parser, node);
    if (why_accept(parser, "="))
      node->b = node->kind == ML_TYPE ? why_parse_type(parser) : why_parse_name(parser);
    else node->b = ml_node_copy(parser->arena, node->a);
    if (node->kind == ML_TYPE && node->b->kind == ML_NAME) node->b->kind = ML_TYPE_NAME;
    return node;
  }
  why_unexpected(parser, "something to replace, such as 'type t = int'");
}

static void parse_use(WhyParser *parser, MlKind kind, MlNodes *declarations) {
  bool is_exported = why_accept(parser, "export");
  bool is_imported = !is_exported && why_accept(parser, "import");
  do {
    MlNode *node = why_node(parser, kind);
    node->a = parse_module_name(parser);
    bool is_renamed = !is_exported && why_accept(parser, "as");
    if (!is_exported) node->name = is_renamed ? why_parse_word(parser, WHY_UPPER) : node->a->name;
    if (is_imported || !is_renamed) node->flags = ML_IS_IMPORTED;
    if (kind == ML_CLONE && why_accept(parser, "with")) do
        vec_push(parser->arena, &node->items, parse_replacement(parser));
      while (why_accept(parser, ","));
    vec_push(parser->arena, declarations, node);
  } while (kind == ML_USE && why_accept(parser, ","));
}

// Only coercions bear on meaning. The other metas are hints to Why3's provers.
static MlNode *parse_meta(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_COERCION);
  if (why_accept(parser, "coercion") || why_accept(parser, "\"coercion\"")) {
    why_expect(parser, "function");
    node->a = why_parse_name(parser);
    return node;
  }
  if (parser->next->kind == WHY_STRING) parser->next++;
  else why_parse_identifier(parser);
  do {
    if (parser->next->kind == WHY_STRING || parser->next->kind == WHY_INTEGER) parser->next++;
    else if (why_accept(parser, "type")) why_parse_type(parser);
    else parse_replacement(parser);
  } while (why_accept(parser, ","));
  return NULL;
}

static MlNode *parse_scope(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_SCOPE);
  if (why_accept(parser, "import")) node->flags = ML_IS_IMPORTED;
  node->name = why_parse_word(parser, WHY_UPPER);
  parse_declarations(parser, &node->items);
  why_expect(parser, "end");
  return node;
}

static MlNode *parse_declaration(WhyParser *parser) {
  if (why_sees(parser, "let") || why_sees(parser, "val")) return why_parse_definition(parser);
  if (why_accept(parser, "exception")) return why_parse_exception(parser);
  if (why_accept(parser, "axiom")) return parse_proposition(parser, ML_AXIOM);
  if (why_accept(parser, "lemma")) return parse_proposition(parser, ML_LEMMA);
  if (why_accept(parser, "goal")) return parse_proposition(parser, ML_GOAL);
  if (why_accept(parser, "meta")) return parse_meta(parser);
  if (why_accept(parser, "scope")) return parse_scope(parser);
  MlNode *node = why_node(parser, ML_LOGIC);
  if (why_accept(parser, "import")) {
    node->kind = ML_IMPORT;
    node->a = why_parse_name(parser);
    return node;
  }
  bool needs_type = why_accept(parser, "function") || why_accept(parser, "constant");
  if (!needs_type && !why_accept(parser, "predicate")) {
    if (why_sees(parser, "coinductive")) node->flags = ML_IS_DOWNWARD;
    if (why_accept(parser, "type")) node->kind = ML_TYPES;
    else if (why_accept(parser, "inductive") || why_accept(parser, "coinductive"))
      node->kind = ML_INDUCTIVE;
    else why_unexpected(parser, "a declaration");
  }
  do
    vec_push(parser->arena, &node->items,
             node->kind == ML_TYPES
                 ? parse_type_declaration(parser)
                 : parse_logic(parser, node->kind, needs_type && !node->items.count));
  while (why_accept(parser, "with"));
  return node;
}

static void parse_declarations(WhyParser *parser, MlNodes *declarations) {
  enum { DEEPEST_SCOPE = 100 };
  if (++parser->scopes > DEEPEST_SCOPE)
    reject(parser->failure, parser->next->position, "scopes are nested more than %d deep",
           DEEPEST_SCOPE);
  while (parser->next->kind != WHY_END && !why_sees(parser, "end")) {
    if (why_accept(parser, "use")) {
      parse_use(parser, ML_USE, declarations);
    } else if (why_accept(parser, "clone")) {
      parse_use(parser, ML_CLONE, declarations);
    } else {
      MlNode *node = parse_declaration(parser);
      if (node) vec_push(parser->arena, declarations, node);
    }
  }
  parser->scopes--;
}

MlNodes why_parse_file(Rejection *failure, const WhyToken *tokens) {
  WhyParser parser = {failure->arena, failure, .next = tokens};
  MlNodes modules = {0};
  while (why_accept(&parser, "module") || why_accept(&parser, "theory"))
    vec_push(parser.arena, &modules, parse_scope(&parser));
  if (!modules.count) {
    MlNode *top = why_node(&parser, ML_SCOPE);
    top->name = g_intern_string("Top");
    parse_declarations(&parser, &top->items);
    vec_push(parser.arena, &modules, top);
    if (parser.next->kind != WHY_END) why_unexpected(&parser, "a declaration");
  }
  if (parser.next->kind != WHY_END) why_unexpected(&parser, "'module'");
  return modules;
}

// Tokens, names, types, binders and patterns.
#include "front/whyml/parser.h"

#include <glib.h>

enum { DEEPEST_NESTING = 1000, LARGEST_TUPLE = 64 };

bool why_sees_at(const WhyParser *parser, int ahead, const char *text) {
  const char *next = parser->next[ahead].text;
  return *next == *text && strcmp(next, text) == 0;
}

bool why_sees(const WhyParser *parser, const char *text) { return why_sees_at(parser, 0, text); }

bool why_accept(WhyParser *parser, const char *text) {
  if (!why_sees(parser, text)) return false;
  parser->next++;
  return true;
}

void why_unexpected(const WhyParser *parser, const char *wanted) {
  const WhyToken *next = parser->next;
  if (next->kind == WHY_END)
    reject(parser->failure, next->position, "expected %s, but the file ends", wanted);
  reject(parser->failure, next->position, "expected %s, not '%.40s'", wanted, next->text);
}

void why_expect(WhyParser *parser, const char *text) {
  if (!why_accept(parser, text)) why_unexpected(parser, arena_format(parser->arena, "'%s'", text));
}

void why_descend(WhyParser *parser) {
  if (++parser->depth > DEEPEST_NESTING)
    reject(parser->failure, parser->next->position, "this is nested more than %d deep",
           DEEPEST_NESTING);
}

MlNode *why_node(WhyParser *parser, MlKind kind) {
  return ml_node(parser->arena, kind, parser->next->position, NULL, NULL);
}

MlNode *why_name(Arena *arena, Position position, const char *name, MlNode *a, MlNode *b) {
  MlNode *node = ml_node(arena, ML_NAME, position, NULL, NULL);
  node->name = g_intern_string(name);
  if (a) vec_push(arena, &node->items, a);
  if (b) vec_push(arena, &node->items, b);
  return node;
}

MlNode *why_binder(Arena *arena, Position position, const char *name) {
  MlNode *node = why_name(arena, position, name, NULL, NULL);
  node->kind = ML_BINDER;
  return node;
}

MlNode *why_let(Arena *arena, MlNode *pattern, MlNode *value, MlNode *body) {
  MlNode *node = ml_node(arena, ML_MATCH, pattern->position, value, NULL);
  vec_push(arena, &node->items, ml_node(arena, ML_CASE, pattern->position, pattern, body));
  return node;
}

bool why_sees_bracket(const WhyParser *parser, int ahead) {
  return *parser->next[ahead].text == ']';
}

int why_operator_length(const WhyParser *parser, int ahead) {
  if (!why_sees_at(parser, ahead, "(")) return 0;
  int end = ahead + 2;
  if (why_sees_at(parser, ahead + 1, "[")) {
    while (why_sees_bracket(parser, end) || why_sees_at(parser, end, "<-") ||
           why_sees_at(parser, end, "..") || why_sees_at(parser, end, "_"))
      end++;
  } else if (parser->next[ahead + 1].kind < WHY_PREFIX) {
    return 0;
  } else if (why_sees_at(parser, end, "_")) {
    end++;
  }
  return why_sees_at(parser, end, ")") ? end + 1 - ahead : 0;
}

const char *why_parse_word(WhyParser *parser, WhyTokenKind kind) {
  if (parser->next->kind != kind)
    why_unexpected(parser, kind == WHY_UPPER ? "a capitalised name" : "a name");
  return parser->next++->text;
}

const char *why_parse_identifier(WhyParser *parser) {
  int length = why_operator_length(parser, 0);
  if (!length)
    return why_parse_word(parser, parser->next->kind == WHY_UPPER ? WHY_UPPER : WHY_LOWER);
  const char *name = "";
  for (int i = 1; i < length - 1; i++)
    name = arena_format(parser->arena, "%s%s", name, parser->next[i].text);
  if (length == 3 && parser->next[1].kind == WHY_PREFIX)
    name = arena_format(parser->arena, "%s_", name);
  parser->next += length;
  return g_intern_string(name);
}

MlNode *why_parse_name(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_NAME);
  for (;;) {
    node->name = why_parse_identifier(parser);
    if (!g_ascii_isupper(*node->name) || !why_accept(parser, ".")) return node;
    if (parser->next->kind == WHY_KEYWORD && !why_operator_length(parser, 0)) {
      node->kind = ML_OPEN;
      return node;
    }
    vec_push(parser->arena, &node->path, node->name);
    if (node->path.count > DEEPEST_NESTING)
      reject(parser->failure, node->position, "a name may have at most %d scopes", DEEPEST_NESTING);
  }
}

MlNode *why_parse_tuple(WhyParser *parser, MlNode *(*parse_item)(WhyParser *)) {
  MlNode *first = parse_item(parser);
  if (!why_sees(parser, ",")) return first;
  MlNode *tuple = ml_node(parser->arena, ML_TUPLE, first->position, NULL, NULL);
  vec_push(parser->arena, &tuple->items, first);
  while (why_accept(parser, ",")) vec_push(parser->arena, &tuple->items, parse_item(parser));
  if (tuple->items.count > LARGEST_TUPLE)
    reject(parser->failure, first->position, "a tuple may have at most %d parts", LARGEST_TUPLE);
  return tuple;
}

static bool sees_type(const WhyParser *parser) {
  WhyTokenKind kind = parser->next->kind;
  return kind == WHY_LOWER || kind == WHY_QUOTED || why_sees(parser, "(") ||
         why_sees(parser, "{") || (kind == WHY_UPPER && why_sees_at(parser, 1, "."));
}

// A result may name its components, and make some ghost.
static MlNode *parse_component(WhyParser *parser) {
  bool is_ghost = why_accept(parser, "ghost");
  MlNode *binder = NULL;
  if (parser->next->kind != WHY_END && why_sees_at(parser, 1, ":")) {
    binder = why_parse_variable(parser);
    parser->next++;
  }
  MlNode *type = why_parse_type(parser);
  if (binder) type->c = binder;
  if (is_ghost) type->flags |= ML_IS_GHOST;
  return type;
}

static MlNode *parse_type_operand(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_TUPLE);
  if (!sees_type(parser)) why_unexpected(parser, "a type");
  if (why_accept(parser, "(")) {
    if (!why_sees(parser, ")")) node = why_parse_tuple(parser, parse_component);
    why_expect(parser, ")");
  } else if (why_accept(parser, "{")) {
    node = why_parse_type(parser);
    why_expect(parser, "}");
  } else if (parser->next->kind == WHY_QUOTED) {
    node->kind = ML_TYPE_VARIABLE;
    node->name = parser->next++->text;
  } else {
    node = why_parse_name(parser);
    if (node->kind == ML_OPEN) node->a = parse_type_operand(parser);
    else node->kind = ML_TYPE_NAME;
  }
  return node;
}

MlNode *why_parse_type(WhyParser *parser) {
  why_descend(parser);
  bool is_named = parser->next->kind != WHY_KEYWORD;
  MlNode *node = parse_type_operand(parser);
  while (is_named && node->kind == ML_TYPE_NAME && sees_type(parser))
    vec_push(parser->arena, &node->items, parse_type_operand(parser));
  if (why_accept(parser, "->"))
    node = ml_node(parser->arena, ML_TYPE_MAP, node->position, node, why_parse_type(parser));
  parser->depth--;
  return node;
}

void why_parse_result(WhyParser *parser, MlNode *function) {
  bool is_ghost = why_accept(parser, "ghost");
  MlNode *type = function->a = why_parse_type(parser);
  if (is_ghost) type->flags |= ML_IS_GHOST;
  function->c = type->c;
  if (type->kind != ML_TUPLE || !type->items.count || !type->items.items[0]->c) return;
  function->c = ml_node(parser->arena, ML_TUPLE, type->position, NULL, NULL);
  vec_each (item, &type->items) {
    if (!(*item)->c) reject(parser->failure, (*item)->position, "this component needs a name");
    vec_push(parser->arena, &function->c->items, (*item)->c);
  }
}

MlNode *why_parse_variable(WhyParser *parser) {
  MlNode *binder = why_node(parser, ML_BINDER);
  if (why_accept(parser, "&")) binder->flags |= ML_IS_REFERENCE;
  if (!why_accept(parser, "_")) binder->name = why_parse_word(parser, WHY_LOWER);
  return binder;
}

void why_set_type(WhyParser *parser, MlNode *binder, const MlNode *type, bool is_contents) {
  binder->a = ml_node_copy(parser->arena, type);
  if (!is_contents) return;
  binder->flags |= ML_IS_REFERENCE;
  if (!type) return;
  binder->a = why_name(parser->arena, binder->position, "'ref", binder->a, NULL);
  binder->a->kind = ML_TYPE_NAME;
}

static bool sees_variable(const WhyParser *parser, int ahead) {
  return parser->next[ahead].kind == WHY_LOWER || why_sees_at(parser, ahead, "_") ||
         why_sees_at(parser, ahead, "&");
}

// Reads `(ghost ref x y: t)` if that is next.
static bool parse_group(WhyParser *parser, bool are_types, MlNodes *binders) {
  if (!why_sees(parser, "(")) return false;
  int start = why_sees_at(parser, 1, "ghost") ? 2 : 1, end = start;
  while (sees_variable(parser, end)) end++;
  if (end == start ||
      !(why_sees_at(parser, end, ":") || (!are_types && why_sees_at(parser, end, ")"))))
    return false;
  parser->next += start;
  bool is_contents = end > start + 1 && why_accept(parser, "ref");
  int first = binders->count;
  while (sees_variable(parser, 0)) vec_push(parser->arena, binders, why_parse_variable(parser));
  const MlNode *type = why_accept(parser, ":") ? why_parse_type(parser) : NULL;
  why_expect(parser, ")");
  for (int i = first; i < binders->count; i++) {
    why_set_type(parser, binders->items[i], type, is_contents);
    if (start == 2) binders->items[i]->flags |= ML_IS_GHOST;
  }
  return true;
}

MlNodes why_parse_binders(WhyParser *parser, bool are_types) {
  MlNodes binders = {0};
  for (;;) {
    if (parse_group(parser, are_types, &binders)) continue;
    if (!are_types && sees_variable(parser, 0)) {
      vec_push(parser->arena, &binders, why_parse_variable(parser));
    } else if (sees_type(parser)) {
      MlNode *binder = why_node(parser, ML_BINDER);
      binder->a = parse_type_operand(parser);
      binder->flags = binder->a->flags & ML_IS_GHOST;
      vec_push(parser->arena, &binders, binder);
    } else {
      return binders;
    }
  }
}

MlNodes why_parse_fields(WhyParser *parser, MlNode *(*parse_item)(WhyParser *)) {
  MlNodes fields = {0};
  do {
    MlNode *field = why_parse_name(parser);
    why_expect(parser, "=");
    field->a = parse_item(parser);
    vec_push(parser->arena, &fields, field);
  } while (why_accept(parser, ";") && !why_sees(parser, "}"));
  why_expect(parser, "}");
  return fields;
}

bool why_sees_pattern(const WhyParser *parser) {
  return sees_variable(parser, 0) || parser->next->kind == WHY_UPPER || why_sees(parser, "(") ||
         why_sees(parser, "{");
}

static MlNode *parse_pattern_operand(WhyParser *parser) {
  if (!why_sees_pattern(parser)) why_unexpected(parser, "a pattern");
  if (sees_variable(parser, 0)) return why_parse_variable(parser);
  MlNode *node = why_node(parser, ML_TUPLE);
  if (why_accept(parser, "(")) {
    if (!why_sees(parser, ")")) node = why_parse_pattern(parser);
    why_expect(parser, ")");
  } else if (why_accept(parser, "{")) {
    node->kind = ML_RECORD;
    node->items = why_parse_fields(parser, why_parse_pattern);
  } else {
    node = why_parse_name(parser);
    if (node->kind == ML_OPEN) node->a = parse_pattern_operand(parser);
  }
  return node;
}

static MlNode *parse_pattern_item(WhyParser *parser) {
  bool is_ghost = why_accept(parser, "ghost"), is_named = parser->next->kind == WHY_UPPER;
  MlNode *node = parse_pattern_operand(parser);
  while (is_named && node->kind == ML_NAME && why_sees_pattern(parser))
    vec_push(parser->arena, &node->items, parse_pattern_operand(parser));
  if (is_ghost) node->flags |= ML_IS_GHOST;
  for (;; why_descend(parser)) {
    if (why_accept(parser, ":")) {
      node = ml_node(parser->arena, ML_CAST, node->position, node, why_parse_type(parser));
    } else if (why_accept(parser, "as")) {
      unsigned flags = why_accept(parser, "ghost") ? ML_IS_GHOST : 0;
      MlNode *binder = why_parse_variable(parser);
      binder->b = node;
      binder->flags |= flags;
      node = binder;
    } else {
      return node;
    }
  }
}

MlNode *why_parse_pattern(WhyParser *parser) {
  int depth = parser->depth;
  why_descend(parser);
  MlNode *node = why_parse_tuple(parser, parse_pattern_item);
  if (why_accept(parser, "|"))
    node = ml_node(parser->arena, ML_EITHER, node->position, node, why_parse_pattern(parser));
  parser->depth = depth;
  return node;
}

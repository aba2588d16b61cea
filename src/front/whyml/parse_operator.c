// Operands and operators, of terms and programs alike.
#include "front/whyml/parser.h"

#include <glib.h>

typedef enum {
  LEVEL_NONE,
  LEVEL_CAST,
  LEVEL_IMPLIES,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARE,
  LEVEL_AT,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_TIGHT,
  LEVEL_PREFIX
} Level;

typedef struct {
  const char *text;
  MlKind kind;
  Level level;
  bool is_logical;
} Connective;

static const Connective connectives[] = {
    {":", ML_CAST, LEVEL_CAST, false},      {"->", ML_IMPLIES, LEVEL_IMPLIES, true},
    {"<->", ML_EQUAL, LEVEL_IMPLIES, true}, {"by", ML_BY, LEVEL_IMPLIES, true},
    {"so", ML_SO, LEVEL_IMPLIES, true},     {"\\/", ML_OR, LEVEL_OR, true},
    {"||", ML_OR, LEVEL_OR, false},         {"/\\", ML_AND, LEVEL_AND, true},
    {"&&", ML_AND, LEVEL_AND, false},       {"at", ML_AT, LEVEL_AT, true}};

static MlNode *parse_level(WhyParser *parser, Level level);

bool why_sees_operand(const WhyParser *parser) {
  static const char *const openers[] = {"(", "{", "[|", "begin", "true", "false", "&", "pure"};
  WhyTokenKind kind = parser->next->kind;
  for (size_t i = 0; kind == WHY_KEYWORD && i < G_N_ELEMENTS(openers); i++)
    if (why_sees(parser, openers[i])) return true;
  return kind > WHY_KEYWORD && kind <= WHY_PREFIX && kind != WHY_QUOTED;
}

static MlNode *parse_item(WhyParser *parser) { return why_parse_tuple(parser, why_parse_single); }

// [| k => v; _ => d |] is `let k, v, d = ... in fun x -> if x = k then v else d`.
static MlNode *parse_map(WhyParser *parser, Position at) {
  Arena *arena = parser->arena;
  MlNode *map = ml_node(arena, ML_FUNCTION, at, NULL, NULL), *whole = map, **rest = &map->b;
  vec_push(arena, &map->items, why_binder(arena, at, "'key"));
  MlNode *otherwise = NULL;
  int index = 0;
  do {
    why_descend(parser);
    if (why_accept(parser, "_")) {
      why_expect(parser, "=>");
      otherwise = parse_item(parser);
      why_accept(parser, ";");
      break;
    }
    MlNode *value = parse_item(parser), *key = value;
    if (why_accept(parser, "=>")) {
      value = parse_item(parser);
    } else {
      key = why_name(arena, at, arena_format(arena, "%d", index), NULL, NULL);
      key->kind = ML_INTEGER;
    }
    const char *key_name = arena_format(arena, "'key%d", index);
    const char *value_name = arena_format(arena, "'value%d", index++);
    whole = why_let(arena, why_binder(arena, at, key_name), key,
                    why_let(arena, why_binder(arena, at, value_name), value, whole));
    MlNode *test = why_name(arena, at, "=", why_name(arena, at, "'key", NULL, NULL),
                            why_name(arena, at, key_name, NULL, NULL));
    *rest = ml_node(arena, ML_IF, at, test, why_name(arena, at, value_name, NULL, NULL));
    rest = &(*rest)->c;
  } while (why_accept(parser, ";") && !why_sees(parser, "|]"));
  why_expect(parser, "|]");
  if (!otherwise)
    otherwise = parser->in_logic ? why_name(arena, at, "'any", NULL, NULL)
                                 : ml_node(arena, ML_BLOCK, at, NULL, NULL);
  *rest = why_name(arena, at, "'default", NULL, NULL);
  return why_let(arena, why_binder(arena, at, "'default"), otherwise, whole);
}

static MlNode *parse_braces(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_RECORD);
  const WhyToken *start = parser->next;
  MlNode *first = why_parse_operand(parser);
  if (!parser->in_logic && first->kind == ML_NAME && why_accept(parser, "}")) {
    first->flags |= ML_IS_LOGICAL;
    return first;
  }
  if (why_accept(parser, "with")) node->a = first;
  else parser->next = start;
  node->items = why_parse_fields(parser, parse_item);
  return node;
}

static MlNode *parse_enclosed(WhyParser *parser, MlNode *node, const char *closer) {
  if (*closer == 'e' && !parser->in_logic && why_parse_contract(parser, node)) {
    node->kind = ML_BLOCK;
    node->b = why_sees(parser, closer) ? why_node(parser, ML_TUPLE) : why_parse_body(parser);
  } else if (!why_sees(parser, closer)) {
    node = why_parse_body(parser);
  }
  why_expect(parser, closer);
  node->flags |= ML_IS_ENCLOSED;
  return node;
}

static MlNode *apply_prefix(WhyParser *parser, const WhyToken *token, MlNode *operand) {
  const char *name = arena_format(parser->arena, "%s_", token->text);
  return why_name(parser->arena, token->position, name, operand, NULL);
}

static MlNode *parse_atom(WhyParser *parser) {
  const WhyToken *token = parser->next;
  why_descend(parser);
  if (token->kind == WHY_LOWER || token->kind == WHY_UPPER || why_operator_length(parser, 0)) {
    MlNode *name = why_parse_name(parser);
    if (name->kind == ML_OPEN) name->a = parse_atom(parser);
    return name;
  }
  if (!why_sees_operand(parser))
    why_unexpected(parser, parser->in_logic ? "a term" : "an expression");
  MlNode *node = why_node(parser, ML_TUPLE);
  if (why_accept(parser, "(")) return parse_enclosed(parser, node, ")");
  if (why_accept(parser, "begin")) return parse_enclosed(parser, node, "end");
  if (why_accept(parser, "{")) return parse_braces(parser);
  if (why_accept(parser, "[|")) return parse_map(parser, token->position);
  if (why_accept(parser, "pure"))
    return ml_node(parser->arena, ML_PURE, token->position, why_parse_braced(parser), NULL);
  if (why_accept(parser, "&")) {
    node = why_parse_name(parser);
    node->flags |= ML_IS_REFERENCE;
    return node;
  }
  parser->next++;
  node->name = token->text;
  switch (token->kind) {
  case WHY_PREFIX: return apply_prefix(parser, token, parse_atom(parser));
  case WHY_INTEGER: node->kind = ML_INTEGER; break;
  case WHY_REAL: node->kind = ML_REAL; break;
  case WHY_STRING: node->kind = ML_STRING; break;
  default: node->kind = *token->text == 't' ? ML_TRUE : ML_FALSE;
  }
  return node;
}

static MlNode *parse_brackets(WhyParser *parser, MlNode *operand) {
  MlNode *node = why_name(parser->arena, operand->position, "[]", operand, NULL);
  const char *name = why_accept(parser, "..") ? "[.._]" : "[]";
  vec_push(parser->arena, &node->items, parse_item(parser));
  if (why_accept(parser, "<-")) name = "[<-]";
  else if (why_accept(parser, "..")) name = why_sees_bracket(parser, 0) ? "[_..]" : "[..]";
  if (strlen(name) == 4) vec_push(parser->arena, &node->items, parse_item(parser));
  if (!why_sees_bracket(parser, 0)) why_unexpected(parser, "']'");
  node->name = g_intern_string(arena_format(parser->arena, "%s%s", name, parser->next++->text + 1));
  return node;
}

MlNode *why_parse_operand(WhyParser *parser) {
  int depth = parser->depth;
  MlNode *node = parse_atom(parser);
  for (;; why_descend(parser)) {
    if (why_accept(parser, "[")) {
      node = parse_brackets(parser, node);
    } else if (why_accept(parser, ".")) {
      bool is_logical = why_accept(parser, "{");
      MlNode *field = why_parse_name(parser);
      if (field->kind != ML_NAME) why_unexpected(parser, "a field");
      if (is_logical) why_expect(parser, "}");
      field->flags = ML_IS_SUFFIX | (is_logical ? ML_IS_LOGICAL : 0);
      field->position = node->position;
      vec_push(parser->arena, &field->items, node);
      node = field;
    } else {
      parser->depth = depth;
      return node;
    }
  }
}

static MlNode *parse_application(WhyParser *parser) {
  MlNode *node = why_parse_operand(parser);
  while (why_sees_operand(parser)) {
    why_descend(parser);
    MlNode *argument = why_parse_operand(parser);
    if (node->kind == ML_NAME) vec_push(parser->arena, &node->items, argument);
    else node = ml_node(parser->arena, ML_APPLY, node->position, node, argument);
  }
  return node;
}

static MlNode *parse_unary(WhyParser *parser) {
  const WhyToken *token = parser->next;
  Arena *arena = parser->arena;
  if (why_accept(parser, "not"))
    return ml_node(arena, ML_NOT, token->position, parse_level(parser, LEVEL_NOT), NULL);
  if (parser->in_logic && why_accept(parser, "old"))
    return ml_node(arena, ML_AT, token->position, parse_level(parser, LEVEL_SUM), NULL);
  if (token->kind >= WHY_INFIX_1 && !why_sees(parser, "=")) {
    bool is_sign =
        why_sees(parser, "-") && (token[1].kind == WHY_INTEGER || token[1].kind == WHY_REAL);
    parser->next++;
    if (!is_sign) return apply_prefix(parser, token, parse_level(parser, LEVEL_PREFIX));
    MlNode *number = parse_atom(parser);
    number->name = arena_format(arena, "-%s", number->name);
    return number;
  }
  MlNode *construct = token->kind == WHY_KEYWORD ? why_parse_construct(parser) : NULL;
  return construct ? construct : parse_application(parser);
}

// a < b < c is a < b && b < c, where a program evaluates b once.
static MlNode *parse_comparison(WhyParser *parser, MlNode *left) {
  Arena *arena = parser->arena;
  why_descend(parser);
  const char *name = parser->next++->text;
  MlNode *right = parse_level(parser, LEVEL_AT), *shared = right;
  bool is_chain = parser->next->kind == WHY_INFIX_1, is_negated = strcmp(name, "<>") == 0;
  const char *middle = arena_format(arena, "'middle%d", parser->depth);
  // A term is simpler with a copy, but copies of copies would double with each level.
  enum { LARGEST_COPY = 200 };
  if (is_chain && (!parser->in_logic || ml_node_size(right) > LARGEST_COPY))
    shared = why_name(arena, right->position, middle, NULL, NULL);
  MlNode *node = why_name(arena, left->position, is_negated ? "=" : name, left, shared);
  if (is_negated) node = ml_node(arena, ML_NOT, left->position, node, NULL);
  if (!is_chain) return node;
  node = ml_node(arena, ML_AND, left->position, node,
                 parse_comparison(parser, ml_node_copy(arena, shared)));
  return shared == right ? node
                         : why_let(arena, why_binder(arena, left->position, middle), right, node);
}

static Connective next_operator(const WhyParser *parser) {
  WhyTokenKind kind = parser->next->kind;
  if (kind == WHY_INFIX_1) return (Connective){.kind = ML_NAME, .level = LEVEL_COMPARE};
  if (kind > WHY_INFIX_1)
    return (Connective){.kind = ML_NAME, .level = LEVEL_SUM + kind - WHY_INFIX_2};
  for (size_t i = 0; i < G_N_ELEMENTS(connectives); i++)
    if (why_sees(parser, connectives[i].text) && (parser->in_logic || !connectives[i].is_logical))
      return connectives[i];
  return (Connective){.level = LEVEL_NONE};
}

static MlNode *parse_level(WhyParser *parser, Level level) {
  int depth = parser->depth;
  why_descend(parser);
  MlNode *node = parse_unary(parser);
  for (Connective next; (next = next_operator(parser)).level >= level; why_descend(parser)) {
    if (next.level == LEVEL_COMPARE) {
      node = parse_comparison(parser, node);
      continue;
    }
    const char *text = parser->next++->text;
    if (next.kind == ML_NAME) {
      node =
          why_name(parser->arena, node->position, text, node, parse_level(parser, next.level + 1));
      continue;
    }
    node = ml_node(parser->arena, next.kind, node->position, node, NULL);
    if (next.kind == ML_AT) node->name = why_parse_word(parser, WHY_UPPER);
    else node->b = next.kind == ML_CAST ? why_parse_type(parser) : parse_level(parser, next.level);
  }
  parser->depth = depth;
  return node;
}

MlNode *why_parse_single(WhyParser *parser) { return parse_level(parser, LEVEL_CAST); }

MlNode *why_parse_term(WhyParser *parser) {
  bool was_in_logic = parser->in_logic;
  parser->in_logic = true;
  MlNode *term = parse_item(parser);
  parser->in_logic = was_in_logic;
  return term;
}

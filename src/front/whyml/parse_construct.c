// Statements, and the constructs that start with a keyword.
#include "front/whyml/parser.h"

#include <glib.h>

typedef MlNode *Parse(WhyParser *parser, MlNode *node);
static bool sees_expression(const WhyParser *parser);

static MlNode *parse_assignment(WhyParser *parser) {
  MlNode *left = why_parse_tuple(parser, why_parse_single);
  if (parser->in_logic || !why_accept(parser, "<-")) return left;
  MlNode *right = why_parse_tuple(parser, why_parse_single);
  if (left->kind == ML_NAME && g_str_has_prefix(left->name, "[]")) {
    left->name = g_intern_string(arena_format(parser->arena, "%s<-", left->name));
    vec_push(parser->arena, &left->items, right);
    return left;
  }
  MlNode *node = ml_node(parser->arena, ML_ASSIGN, left->position, NULL, NULL);
  if (left->kind != ML_TUPLE) {
    vec_push(parser->arena, &node->items, left);
    vec_push(parser->arena, &node->clauses, right);
    return node;
  }
  if (right->kind != ML_TUPLE || right->items.count != left->items.count)
    reject(parser->failure, right->position, "expected %d values to assign", left->items.count);
  node->items = left->items, node->clauses = right->items;
  return node;
}

static MlNode *parse_statement(WhyParser *parser) {
  MlNode *node = parse_assignment(parser);
  MlNode block = {ML_BLOCK, .position = node->position, .b = node};
  if (parser->in_logic || !why_parse_contract(parser, &block)) return node;
  return arena_copy(parser->arena, &block, sizeof block);
}

MlNode *why_parse_body(WhyParser *parser) {
  MlNode *first = parse_statement(parser);
  if (parser->in_logic || !why_sees(parser, ";")) return first;
  MlNode *node = ml_node(parser->arena, ML_SEQUENCE, first->position, NULL, NULL);
  vec_push(parser->arena, &node->items, first);
  while (why_accept(parser, ";") && sees_expression(parser))
    vec_push(parser->arena, &node->items, parse_statement(parser));
  return node->items.count == 1 ? first : node;
}

static MlNode *parse_if(WhyParser *parser, MlNode *node) {
  node->a = why_parse_body(parser);
  why_expect(parser, "then");
  node->b = parse_statement(parser);
  if (why_accept(parser, "else")) node->c = parse_statement(parser);
  else if (parser->in_logic) why_unexpected(parser, "'else'");
  else node->c = ml_node(parser->arena, ML_TUPLE, node->position, NULL, NULL);
  return node;
}

static MlNode *parse_let(WhyParser *parser, MlNode *node) {
  parser->next--;
  node = why_parse_definition(parser);
  why_expect(parser, "in");
  *(node->kind == ML_DEFINE ? &node->a : &node->items.items[0]->b) = why_parse_body(parser);
  return node;
}

static MlNode *parse_cases(WhyParser *parser, MlNode *node, bool are_handlers) {
  node->a = why_parse_body(parser);
  why_expect(parser, "with");
  why_accept(parser, "|");
  do {
    MlNode *item = why_node(parser, ML_CASE);
    if (are_handlers || (!parser->in_logic && why_accept(parser, "exception")))
      item->c = why_parse_name(parser);
    item->a =
        item->c && why_sees(parser, "->") ? why_node(parser, ML_TUPLE) : why_parse_pattern(parser);
    why_expect(parser, "->");
    item->b = why_parse_body(parser);
    vec_push(parser->arena, item->c ? &node->clauses : &node->items, item);
  } while (why_accept(parser, "|"));
  why_expect(parser, "end");
  return node;
}

static MlNode *parse_match(WhyParser *parser, MlNode *node) {
  return parse_cases(parser, node, false);
}
static MlNode *parse_try(WhyParser *parser, MlNode *node) {
  return parse_cases(parser, node, true);
}

static MlNode *parse_quantifier(WhyParser *parser, MlNode *node) {
  do {
    int first = node->items.count;
    do vec_push(parser->arena, &node->items, why_parse_variable(parser));
    while (parser->next->kind == WHY_LOWER || why_sees(parser, "_"));
    const MlNode *type = why_accept(parser, ":") ? why_parse_type(parser) : NULL;
    for (int i = first; i < node->items.count; i++)
      why_set_type(parser, node->items.items[i], type, false);
  } while (why_accept(parser, ","));
  if (why_accept(parser, "[")) {
    do {
      MlNode *trigger = why_node(parser, ML_SEQUENCE);
      do vec_push(parser->arena, &trigger->items, why_parse_single(parser));
      while (why_accept(parser, ","));
      vec_push(parser->arena, &node->clauses, trigger);
    } while (why_accept(parser, "|"));
    why_expect(parser, "]");
  }
  why_expect(parser, ".");
  node->a = why_parse_term(parser);
  return node;
}

static MlNode *parse_fun(WhyParser *parser, MlNode *node) {
  node->items = why_parse_binders(parser, false);
  if (!node->items.count) why_unexpected(parser, "a parameter");
  if (!parser->in_logic) why_parse_contract(parser, node);
  why_expect(parser, "->");
  if (!parser->in_logic) why_parse_contract(parser, node);
  node->b = why_parse_body(parser);
  return node;
}

static MlNode *parse_any(WhyParser *parser, MlNode *node) {
  why_parse_result(parser, node);
  why_parse_contract(parser, node);
  return node;
}

// A loop that comes right after a label takes its name, for `break` and `continue`.
static void name_loop(MlNode *node, const char *label) {
  while (node->kind == ML_SEQUENCE || node->kind == ML_CAST ||
         (node->kind == ML_MATCH && node->flags & ML_IS_JUMP))
    node = node->kind == ML_SEQUENCE ? node->items.items[0]
           : node->kind == ML_CAST   ? node->a
                                     : node->items.items[0]->b->a;
  if (node->kind == ML_WHILE || node->kind == ML_FOR) node->name = label;
}

static MlNode *parse_scoped(WhyParser *parser, MlNode *node) {
  if (node->kind == ML_LABEL) node->name = why_parse_word(parser, WHY_UPPER);
  else node = why_parse_exception(parser);
  why_expect(parser, "in");
  node->a = why_parse_body(parser);
  if (node->kind == ML_LABEL) name_loop(node->a, node->name);
  return node;
}

static MlNode *parse_loop_body(WhyParser *parser, MlNode *node) {
  why_expect(parser, "do");
  why_parse_contract(parser, node);
  node->b = why_sees(parser, "done") ? why_node(parser, ML_TUPLE) : why_parse_body(parser);
  why_expect(parser, "done");
  return node;
}

static MlNode *parse_while(WhyParser *parser, MlNode *node) {
  node->a = why_parse_body(parser);
  return parse_loop_body(parser, node);
}

static MlNode *member_of(WhyParser *parser, const MlNode *scope, const char *name,
                         MlNode *argument) {
  MlNode *node = why_name(parser->arena, scope->position, name, argument, NULL);
  vec_each (part, &scope->path) vec_push(parser->arena, &node->path, *part);
  vec_push(parser->arena, &node->path, scope->name);
  return node;
}

// `for p in e with S as it do b done` is
// `let it = S.create e in try while true do let p = S.next it in b done with S.Done -> () end`.
static MlNode *parse_iteration(WhyParser *parser, MlNode *loop, MlNode *pattern) {
  Arena *arena = parser->arena;
  Position at = loop->position;
  MlNode *collection = why_parse_body(parser);
  why_expect(parser, "with");
  const MlNode *scope = why_parse_name(parser);
  if (scope->kind != ML_NAME || !g_ascii_isupper(*scope->name))
    reject(parser->failure, scope->position, "expected the name of a module of iterators");
  const char *name = why_accept(parser, "as") ? why_parse_word(parser, WHY_LOWER) : "'iterator";
  loop->kind = ML_WHILE;
  loop->a = ml_node(arena, ML_TRUE, at, NULL, NULL);
  parse_loop_body(parser, loop);
  loop->b =
      why_let(arena, pattern,
              member_of(parser, scope, "next", why_name(arena, at, name, NULL, NULL)), loop->b);
  MlNode *guarded = ml_node(arena, ML_MATCH, at, loop, NULL);
  MlNode *handler = ml_node(arena, ML_CASE, at, ml_node(arena, ML_TUPLE, at, NULL, NULL),
                            ml_node(arena, ML_TUPLE, at, NULL, NULL));
  handler->c = member_of(parser, scope, "Done", NULL);
  vec_push(arena, &guarded->clauses, handler);
  MlNode *whole = why_let(arena, why_binder(arena, at, name),
                          member_of(parser, scope, "create", collection), guarded);
  whole->flags = ML_IS_JUMP;
  return whole;
}

static MlNode *parse_for(WhyParser *parser, MlNode *node) {
  MlNode *index = why_parse_pattern(parser);
  if (why_accept(parser, "in")) return parse_iteration(parser, node, index);
  if (index->kind != ML_BINDER || index->b) why_unexpected(parser, "'in'");
  vec_push(parser->arena, &node->items, index);
  vec_push(parser->arena, &node->items, ml_node_copy(parser->arena, index));
  why_expect(parser, "=");
  node->a = why_parse_body(parser);
  if (why_accept(parser, "downto")) node->flags |= ML_IS_DOWNWARD;
  else why_expect(parser, "to");
  node->c = why_parse_body(parser);
  return parse_loop_body(parser, node);
}

static MlNode *parse_raise(WhyParser *parser, MlNode *node) {
  bool is_enclosed = why_accept(parser, "(");
  node->c = why_parse_name(parser);
  node->a = why_sees_operand(parser) ? why_parse_operand(parser) : why_node(parser, ML_TUPLE);
  if (is_enclosed) why_expect(parser, ")");
  return node;
}

const char *why_jump_name(const char *keyword, const char *label) {
  g_autofree char *name = g_strconcat(keyword, " ", label, NULL);
  return g_intern_string(name);
}

// A jump raises an exception that is named by its keyword.
static MlNode *parse_jump(WhyParser *parser, MlNode *node) {
  const char *keyword = parser->next[-1].text;
  node->c = why_name(parser->arena, node->position, keyword, NULL, NULL);
  if (*keyword != 'r' && parser->next->kind == WHY_UPPER)
    node->c->name = why_jump_name(keyword, parser->next++->text);
  node->a = *keyword == 'r' && sees_expression(parser)
                ? parse_statement(parser)
                : ml_node(parser->arena, ML_TUPLE, node->position, NULL, NULL);
  return node;
}

static MlNode *parse_simple(WhyParser *parser, MlNode *node) {
  if (node->kind == ML_GHOST) node->a = why_parse_single(parser);
  else if (node->kind != ML_ABSURD) node->a = why_parse_braced(parser);
  return node;
}

enum { IN_PROGRAMS = 1, IN_LOGIC = 2, IN_BOTH = 3 };

typedef struct {
  const char *keyword;
  Parse *parse;
  MlKind kind;
  int places;
} Construct;

static const Construct constructs[] = {{"if", parse_if, ML_IF, IN_BOTH},
                                       {"let", parse_let, ML_MATCH, IN_BOTH},
                                       {"match", parse_match, ML_MATCH, IN_BOTH},
                                       {"fun", parse_fun, ML_FUNCTION, IN_BOTH},
                                       {"forall", parse_quantifier, ML_FORALL, IN_LOGIC},
                                       {"exists", parse_quantifier, ML_EXISTS, IN_LOGIC},
                                       {"val", parse_let, ML_MATCH, IN_PROGRAMS},
                                       {"try", parse_try, ML_MATCH, IN_PROGRAMS},
                                       {"any", parse_any, ML_BLOCK, IN_PROGRAMS},
                                       {"exception", parse_scoped, ML_EXCEPTION, IN_PROGRAMS},
                                       {"label", parse_scoped, ML_LABEL, IN_PROGRAMS},
                                       {"while", parse_while, ML_WHILE, IN_PROGRAMS},
                                       {"for", parse_for, ML_FOR, IN_PROGRAMS},
                                       {"raise", parse_raise, ML_RAISE, IN_PROGRAMS},
                                       {"return", parse_jump, ML_RAISE, IN_PROGRAMS},
                                       {"break", parse_jump, ML_RAISE, IN_PROGRAMS},
                                       {"continue", parse_jump, ML_RAISE, IN_PROGRAMS},
                                       {"ghost", parse_simple, ML_GHOST, IN_PROGRAMS},
                                       {"absurd", parse_simple, ML_ABSURD, IN_PROGRAMS},
                                       {"assert", parse_simple, ML_ASSERT, IN_PROGRAMS},
                                       {"assume", parse_simple, ML_ASSUME, IN_PROGRAMS},
                                       {"check", parse_simple, ML_CHECK, IN_PROGRAMS}};

static const Construct *next_construct(const WhyParser *parser) {
  for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++)
    if (why_sees(parser, constructs[i].keyword) &&
        constructs[i].places & (parser->in_logic ? IN_LOGIC : IN_PROGRAMS))
      return &constructs[i];
  return NULL;
}

static bool sees_expression(const WhyParser *parser) {
  return why_sees_operand(parser) || next_construct(parser) || why_sees(parser, "not") ||
         parser->next->kind >= WHY_INFIX_1;
}

MlNode *why_parse_construct(WhyParser *parser) {
  const Construct *construct = next_construct(parser);
  if (!construct) return NULL;
  MlNode *node = why_node(parser, construct->kind);
  parser->next++;
  return construct->parse(parser, node);
}

// Contracts, and the definitions that carry them.
#include "front/whyml/parser.h"

#include <glib.h>

MlNode *why_parse_braced(WhyParser *parser) {
  if (parser->next->kind == WHY_LOWER || parser->next->kind == WHY_UPPER) parser->next++;
  why_expect(parser, "{");
  MlNode *term = why_parse_term(parser);
  why_expect(parser, "}");
  return term;
}

static MlNode *add_clause(WhyParser *parser, MlNode *owner, MlKind kind) {
  MlNode *clause = why_node(parser, kind);
  vec_push(parser->arena, &owner->clauses, clause);
  return clause;
}

// Makes the clause say `term` of a result that matches `pattern`.
static void add_case(WhyParser *parser, MlNode *clause, MlNode *pattern, MlNode *term) {
  clause->name = g_intern_string("'result");
  MlNode *result = why_name(parser->arena, term->position, clause->name, NULL, NULL);
  MlNode *match = why_let(parser->arena, pattern, result, term);
  match->position = term->position;
  if (clause->a) vec_push(parser->arena, &clause->a->items, match->items.items[0]);
  else clause->a = match;
}

static void parse_case(WhyParser *parser, MlNode *clause) {
  MlNode *pattern = why_parse_pattern(parser);
  why_expect(parser, "->");
  add_case(parser, clause, pattern, why_parse_term(parser));
}

static void parse_raises(WhyParser *parser, MlNode *owner) {
  MlNode *name = why_parse_name(parser), *clause = NULL;
  bool has_pattern = why_sees_pattern(parser);
  vec_each (known, &owner->clauses)
    if (has_pattern && (*known)->kind == ML_RAISES && (*known)->name &&
        (*known)->c->name == name->name && !(*known)->c->path.count && !name->path.count &&
        !((*known)->flags & ML_IS_ENCLOSED))
      clause = *known;
  if (!clause) clause = add_clause(parser, owner, ML_RAISES);
  clause->c = name;
  if (has_pattern) parse_case(parser, clause);
  else clause->a = why_accept(parser, "->") ? why_parse_term(parser) : why_node(parser, ML_TRUE);
}

// What follows the keyword of a clause whose braces hold a list.
static void parse_list(WhyParser *parser, MlNode *owner, MlKind kind) {
  why_expect(parser, "{");
  why_accept(parser, "|");
  bool is_single = kind == ML_ENSURES || kind == ML_READS || kind == ML_WRITES;
  MlNode *clause = is_single ? add_clause(parser, owner, kind) : NULL;
  if (!why_sees(parser, "}") || kind == ML_ENSURES) do {
      if (kind == ML_ENSURES) {
        parse_case(parser, clause);
      } else if (kind == ML_RAISES) {
        parse_raises(parser, owner);
      } else if (is_single) {
        vec_push(parser->arena, &clause->items, why_parse_single(parser));
      } else {
        clause = add_clause(parser, owner, kind);
        clause->a = why_parse_single(parser);
        if (why_accept(parser, "with")) clause->b = why_parse_single(parser);
        else if (kind == ML_ALIAS) why_unexpected(parser, "'with'");
      }
    } while (why_accept(parser, ",") || why_accept(parser, "|"));
  why_expect(parser, "}");
  vec_each (done, &owner->clauses) (*done)->flags |= ML_IS_ENCLOSED;
}

static bool parse_clause(WhyParser *parser, MlNode *owner) {
  static const struct {
    const char *keyword;
    MlKind kind;
  } lists[] = {{"returns", ML_ENSURES}, {"raises", ML_RAISES}, {"reads", ML_READS},
               {"writes", ML_WRITES},   {"alias", ML_ALIAS},   {"variant", ML_VARIANT}};
  bool is_loop = owner->kind == ML_WHILE || owner->kind == ML_FOR;
  if (is_loop && !why_sees(parser, "invariant") &&
      !(owner->kind == ML_WHILE && why_sees(parser, "variant")))
    return false;
  if (why_accept(parser, is_loop ? "invariant" : "requires")) {
    MlNode *clause = add_clause(parser, owner, is_loop ? ML_INVARIANT : ML_REQUIRES);
    clause->a = why_parse_braced(parser);
    return true;
  }
  if (why_accept(parser, "ensures")) {
    MlNode *clause = add_clause(parser, owner, ML_ENSURES), *term = why_parse_braced(parser);
    if (owner->c) add_case(parser, clause, ml_node_copy(parser->arena, owner->c), term);
    else clause->a = term, clause->name = g_intern_string("result");
    return true;
  }
  if (why_accept(parser, "diverges")) return add_clause(parser, owner, ML_DIVERGES);
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    if (why_accept(parser, lists[i].keyword)) {
      parse_list(parser, owner, lists[i].kind);
      return true;
    }
  return false;
}

bool why_parse_contract(WhyParser *parser, MlNode *owner) {
  const WhyToken *start = parser->next;
  parser->in_logic = true;
  while (parser->next->kind == WHY_KEYWORD && parse_clause(parser, owner)) continue;
  parser->in_logic = false;
  return parser->next != start;
}

MlNode *why_parse_exception(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_EXCEPTION), result = {0};
  node->name = why_parse_word(parser, WHY_UPPER);
  if (why_sees_operand(parser) || why_sees(parser, "ghost") || parser->next->kind == WHY_QUOTED)
    why_parse_result(parser, &result);
  node->b = result.a ? result.a : why_node(parser, ML_TUPLE);
  return node;
}

static MlNode *parse_modifiers(WhyParser *parser) {
  MlNode *node = why_node(parser, ML_FUNCTION);
  if (parser->in_logic) return node;
  if (why_accept(parser, "partial")) node->flags |= ML_IS_PARTIAL;
  if (why_accept(parser, "ghost")) node->flags |= ML_IS_GHOST;
  if (why_accept(parser, "partial")) node->flags |= ML_IS_PARTIAL;
  if (why_accept(parser, "lemma")) {
    node->flags |= ML_IS_LEMMA | ML_IS_GHOST;
  } else if (why_accept(parser, "function") || why_accept(parser, "constant")) {
    node->flags |= ML_IS_LOGICAL;
  } else if (why_accept(parser, "predicate")) {
    node->flags |= ML_IS_LOGICAL;
    node->a = why_name(parser->arena, node->position, "'bool", NULL, NULL);
    node->a->kind = ML_TYPE_NAME;
  }
  return node;
}

// In `let f x = e ensures { p }` the postcondition is the body's, and so the function's.
static void lift_postconditions(WhyParser *parser, MlNode *function) {
  const MlNode *block = function->b;
  if (block->kind != ML_BLOCK || !block->b || ml_clause(function, ML_ENSURES) ||
      !(function->items.count || function->flags & ML_IS_LOGICAL))
    return;
  vec_each (clause, &block->clauses)
    if ((*clause)->kind != ML_ENSURES) return;
  vec_each (clause, &block->clauses) vec_push(parser->arena, &function->clauses, *clause);
  function->b = block->b;
}

static void parse_function(WhyParser *parser, MlNode *node) {
  node->position = parser->next->position;
  if (parser->next->kind == WHY_UPPER) why_unexpected(parser, "a name in lower case");
  node->name = why_parse_identifier(parser);
  node->items = why_parse_binders(parser, node->flags & ML_IS_ASSUMED);
  if (why_accept(parser, ":")) why_parse_result(parser, node);
  if (!parser->in_logic) why_parse_contract(parser, node);
  if (node->flags & ML_IS_ASSUMED) {
    if (!node->a) node->a = why_node(parser, ML_TUPLE);
    return;
  }
  why_expect(parser, "=");
  if (!parser->in_logic) why_parse_contract(parser, node);
  node->b = why_parse_body(parser);
  lift_postconditions(parser, node);
}

// `x`, `&x` or `ref x`, with a value or a contract.
static MlNode *define_variable(WhyParser *parser, MlNode *node, bool is_reference,
                               bool is_contents) {
  Arena *arena = parser->arena;
  MlNode *binder = why_binder(arena, node->position, node->name), *value = node;
  binder->flags =
      (node->flags & (ML_IS_GHOST | ML_IS_LOGICAL)) | (is_reference ? ML_IS_REFERENCE : 0);
  if (node->items.count) {
    node->name = NULL;
  } else if (node->clauses.count || !node->b) {
    node->kind = ML_BLOCK;
  } else {
    value = node->a ? ml_node(arena, ML_CAST, node->b->position, node->b, node->a) : node->b;
  }
  if (is_contents) value = why_name(arena, node->position, "'ref", value, NULL);
  node->flags &= ML_IS_ASSUMED;
  return why_let(arena, binder, value, NULL);
}

static bool sees_named_definition(const WhyParser *parser) {
  if (why_operator_length(parser, 0)) return true;
  int name = why_sees(parser, "&");
  return parser->next[name].kind == WHY_LOWER && !why_sees_at(parser, name + 1, ",") &&
         !why_sees_at(parser, name + 1, "as") && !why_sees_at(parser, name + 1, "|");
}

MlNode *why_parse_definition(WhyParser *parser) {
  Arena *arena = parser->arena;
  MlNode *group = why_node(parser, ML_DEFINE);
  bool is_assumed = why_sees(parser, "val");
  parser->next++;
  if (!is_assumed && !parser->in_logic && why_accept(parser, "rec")) {
    group->flags = ML_IS_RECURSIVE;
    do {
      MlNode *function = parse_modifiers(parser);
      function->flags |= ML_IS_RECURSIVE;
      parse_function(parser, function);
      if (!function->items.count)
        reject(parser->failure, function->position, "a recursive function needs a parameter");
      vec_push(arena, &group->items, function);
    } while (why_accept(parser, "with"));
    return group;
  }
  MlNode *node = parse_modifiers(parser);
  if (is_assumed) node->flags |= ML_IS_ASSUMED;
  if (!is_assumed && !sees_named_definition(parser)) {
    const WhyToken *start = parser->next;
    MlNode *pattern = why_parse_pattern(parser);
    why_expect(parser, "=");
    MlNode *value = why_parse_body(parser);
    // In `let ghost x, y = ...` only x is ghost.
    bool is_bare = start->kind != WHY_KEYWORD && pattern->kind == ML_TUPLE;
    (is_bare ? pattern->items.items[0] : pattern)->flags |= node->flags & ML_IS_GHOST;
    return why_let(arena, pattern, value, NULL);
  }
  bool is_contents = (parser->next[1].kind == WHY_LOWER || why_sees_at(parser, 1, "&")) &&
                     why_accept(parser, "ref");
  bool is_reference = why_accept(parser, "&") || is_contents;
  parse_function(parser, node);
  if (!parser->in_logic && !node->items.count && !node->a && !node->clauses.count &&
      node->b->kind == ML_FUNCTION) {
    node->items = node->b->items, node->clauses = node->b->clauses;
    node->b = node->b->b;
  }
  if (parser->in_logic || is_reference ||
      !(node->items.count || node->flags & ML_IS_LEMMA ||
        (node->flags & ML_IS_LOGICAL && !parser->depth)))
    return define_variable(parser, node, is_reference, is_contents);
  vec_push(arena, &group->items, node);
  return group;
}

// Terms and formulas, with the notation for heaps.
#include "front/acsl/parser.h"

#include <glib.h>

enum { TALLEST_TERM = 1000, LARGEST_TERM = 100000 };

// From the loosest to the tightest.
static const char *const levels[][8] = {{"<==>"},
                                        {"==>"},
                                        {"||"},
                                        {"^^"},
                                        {"&&"},
                                        {"<-->"},
                                        {"-->"},
                                        {"|"},
                                        {"^"},
                                        {"&"},
                                        {"==", "!=", "<", "<=", ">", ">=", "\\in"},
                                        {"<<", ">>"},
                                        {"+", "-"},
                                        {"*", "/", "%"}};
enum { LEVEL_IMPLIES = 1, LEVEL_BIT_OR = 7, LEVEL_COMPARE = 10 };

static Acsl *parse_unary(AcslParser *parser);
static Acsl *parse_binary(AcslParser *parser, int lowest);

static Acsl *new_term(AcslParser *parser, AcslKind kind, const AcslToken *token) {
  Acsl *term = arena_one(parser->arena, Acsl);
  *term = (Acsl){kind, token->position, token->text, .size = 1, .height = 1};
  return term;
}

static Acsl *with(AcslParser *parser, Acsl *term, Acsl *part) {
  vec_push(parser->arena, &term->parts, part);
  if (!part) return term;
  term->size += part->size;
  term->height = MAX(term->height, part->height + 1);
  if (term->height > TALLEST_TERM || term->size > LARGEST_TERM)
    reject(parser->rejection, term->position,
           "a formula is more than %d operators deep, or has more than %d", TALLEST_TERM,
           LARGEST_TERM);
  return term;
}

static Acsl *with_list(AcslParser *parser, Acsl *term, const char *closing) {
  if (acsl_accept(parser, closing)) return term;
  do with(parser, term, acsl_parse_term(parser));
  while (acsl_accept(parser, ","));
  acsl_expect(parser, closing);
  return term;
}

static Acsl *parse_name(AcslParser *parser) {
  Acsl *term = new_term(parser, ACSL_NAME, parser->token++);
  term->labels = acsl_parse_labels(parser);
  if (!acsl_accept(parser, "(")) {
    if (term->labels.count) term->kind = ACSL_CALL;
    else if (*term->text != '\\' && !acsl_is_bound(parser, term->text))
      parser->scope.resolve(parser->scope.context, term);
    return term;
  }
  term->kind = ACSL_CALL;
  if (strcmp(term->text, "\\at") != 0) return with_list(parser, term, ")");
  with(parser, term, acsl_parse_term(parser));
  acsl_expect(parser, ",");
  term->labels.count = 0;
  vec_push(parser->arena, &term->labels, acsl_parse_word(parser));
  acsl_expect(parser, ")");
  return term;
}

static Acsl *parse_binding(AcslParser *parser, AcslKind kind) {
  Acsl *term = new_term(parser, kind, parser->token++);
  int outer = parser->bound.count;
  if (kind == ACSL_LET) {
    term->text = acsl_parse_word(parser);
    acsl_expect(parser, "=");
    with(parser, term, acsl_parse_term(parser));
    vec_push(parser->arena, &parser->bound, term->text);
  } else {
    term->binders = acsl_parse_binders(parser);
  }
  acsl_expect(parser, ";");
  with(parser, term, acsl_parse_term(parser));
  parser->bound.count = outer;
  return term;
}

// The bar of `{ element | binders; condition }`, if the braces hold that.
static AcslToken *find_bar(AcslParser *parser) {
  int depth = 0;
  for (AcslToken *token = parser->token; token->kind != ACSL_END && depth >= 0; token++) {
    if (!depth && acsl_token_is(token, "|") && acsl_starts_type(parser, token + 1)) return token;
    depth += acsl_token_is(token, "{") - acsl_token_is(token, "}");
  }
  return NULL;
}

static Acsl *parse_updates(AcslParser *parser, Acsl *whole) {
  do {
    whole = with(parser, new_term(parser, ACSL_UPDATE, parser->token), whole);
    Acsl *index = NULL;
    if (acsl_accept(parser, ".")) {
      whole->text = acsl_parse_word(parser);
    } else {
      acsl_expect(parser, "[");
      index = acsl_parse_term(parser);
      acsl_expect(parser, "]");
    }
    acsl_expect(parser, "=");
    with(parser, whole, acsl_parse_term(parser));
    if (index) with(parser, whole, index);
  } while (acsl_accept(parser, ","));
  acsl_expect(parser, "}");
  return whole;
}

static Acsl *parse_elements(AcslParser *parser, Acsl *set) {
  if (acsl_accept(parser, "}")) return set;
  Acsl *first = acsl_parse_term(parser);
  if (acsl_accept(parser, "\\with")) return parse_updates(parser, first);
  if (!acsl_token_is(parser->token, "}")) acsl_expect(parser, ",");
  return with_list(parser, with(parser, set, first), "}");
}

static Acsl *parse_set(AcslParser *parser) {
  Acsl *term = new_term(parser, ACSL_SET, parser->token++);
  AcslToken *element = parser->token, *bar = find_bar(parser);
  if (!bar) return parse_elements(parser, term);
  int outer = parser->bound.count;
  term->kind = ACSL_SET_OF;
  parser->token = bar + 1;
  term->binders = acsl_parse_binders(parser);
  Acsl *condition = acsl_accept(parser, ";")
                        ? acsl_parse_term(parser)
                        : new_term(parser, ACSL_NAME, &(AcslToken){.text = "\\true"});
  acsl_expect(parser, "}");
  AcslToken *after = parser->token;
  parser->token = element;
  with(parser, with(parser, term, parse_binary(parser, LEVEL_BIT_OR + 1)), condition);
  if (parser->token != bar) acsl_reject_token(parser, "'|'");
  parser->token = after;
  parser->bound.count = outer;
  return term;
}

static Acsl *parse_parenthesised(AcslParser *parser) {
  Acsl *term = acsl_parse_term(parser);
  if (acsl_token_is(parser->token, "up")) {
    term = with(parser, new_term(parser, ACSL_UP_TO, parser->token++), term);
    acsl_expect(parser, "to");
    with(parser, term, acsl_parse_term(parser));
  }
  acsl_expect(parser, ")");
  return term;
}

static Acsl *parse_primary(AcslParser *parser) {
  const AcslToken *token = parser->token;
  if (token->kind == ACSL_LITERAL)
    reject(parser->rejection, token->position, "the literal %s is not supported in annotations",
           token->text);
  if (token->kind == ACSL_INTEGER) {
    Acsl *term = new_term(parser, ACSL_NUMBER, parser->token++);
    term->value = token->value;
    return term;
  }
  if (acsl_token_is(token, "\\forall")) return parse_binding(parser, ACSL_FORALL);
  if (acsl_token_is(token, "\\exists")) return parse_binding(parser, ACSL_EXISTS);
  if (acsl_token_is(token, "\\lambda")) return parse_binding(parser, ACSL_LAMBDA);
  if (acsl_token_is(token, "\\let")) return parse_binding(parser, ACSL_LET);
  if (token->kind == ACSL_WORD) return parse_name(parser);
  if (acsl_token_is(token, "{")) return parse_set(parser);
  if (acsl_accept(parser, "?")) return new_term(parser, ACSL_NAME, token);
  if (acsl_accept(parser, "[|")) return with_list(parser, new_term(parser, ACSL_LIST, token), "|]");
  if (acsl_accept(parser, "(")) return parse_parenthesised(parser);
  acsl_reject_token(parser, "a term");
}

static Acsl *parse_suffixes(AcslParser *parser, Acsl *term) {
  for (;;) {
    const AcslToken *token = parser->token;
    if (acsl_accept(parser, "[")) {
      term = with(parser, new_term(parser, ACSL_INDEX, token), term);
      with(parser, term, acsl_parse_term(parser));
      acsl_expect(parser, "]");
    } else if (acsl_accept(parser, ".") || acsl_accept(parser, "->")) {
      if (*token->text == '-') {
        term = with(parser, new_term(parser, ACSL_UNARY, token), term);
        term->text = "*";
      }
      term = with(parser, new_term(parser, ACSL_MEMBER, token), term);
      term->text = acsl_parse_word(parser);
    } else {
      return term;
    }
  }
}

static bool is_before_type(AcslParser *parser) {
  return acsl_token_is(parser->token, "(") && acsl_starts_type(parser, parser->token + 1);
}

static AcslType parse_enclosed_type(AcslParser *parser) {
  parser->token++;
  AcslType type = acsl_parse_type(parser);
  acsl_expect(parser, ")");
  return type;
}

static Acsl *parse_prefixed(AcslParser *parser) {
  const AcslToken *token = parser->token;
  if (is_before_type(parser)) {
    Acsl *cast = new_term(parser, ACSL_CAST, token);
    cast->type = parse_enclosed_type(parser);
    return with(parser, cast, parse_unary(parser));
  }
  if (acsl_accept(parser, "+")) return parse_unary(parser);
  if (!g_strv_contains((const char *[]){"-", "!", "~", "*", "&", "sizeof", NULL}, token->text))
    return parse_suffixes(parser, parse_primary(parser));
  Acsl *term = new_term(parser, ACSL_UNARY, parser->token++);
  if (token->kind != ACSL_WORD || !is_before_type(parser))
    return with(parser, term, parse_unary(parser));
  const Layout *layout = parse_enclosed_type(parser).layout;
  if (!layout || !layout->size)
    reject(parser->rejection, token->position, "the size of this type is not known");
  term->kind = ACSL_NUMBER;
  term->value = num(layout->size);
  return term;
}

static Acsl *parse_unary(AcslParser *parser) {
  acsl_descend(parser);
  Acsl *term = parse_prefixed(parser);
  parser->depth--;
  return term;
}

static Acsl *parse_record(AcslParser *parser) {
  Acsl *record = new_term(parser, ACSL_RECORD, parser->token++);
  acsl_descend(parser);
  while (!acsl_accept(parser, "}")) {
    if (record->parts.count) acsl_expect(parser, ",");
    Acsl *entry = new_term(parser, ACSL_ENTRY, parser->token);
    Acsl *member = new_term(parser, ACSL_NAME, parser->token);
    bool is_byte = !strcmp(acsl_parse_word(parser), "byte") && !strchr(":.[", *parser->token->text);
    with(parser, entry,
         is_byte ? parse_binary(parser, LEVEL_COMPARE + 1) : parse_suffixes(parser, member));
    acsl_expect(parser, ":");
    bool is_nested = acsl_token_is(parser->token, "{");
    with(parser, record,
         with(parser, entry, is_nested ? parse_record(parser) : acsl_parse_term(parser)));
  }
  parser->depth--;
  return record;
}

// Whether the next word is that keyword, rather than a variable of the same name.
static bool accept_modifier(AcslParser *parser, const char *word) {
  const AcslToken *token = parser->token;
  return acsl_token_is(token, word) &&
         (token[1].kind < ACSL_SIGN || acsl_token_is(token + 1, "{") ||
          acsl_token_is(token + 1, "?") || acsl_token_is(token + 1, "(") ||
          acsl_token_is(token + 1, "-") || acsl_token_is(token + 1, "&")) &&
         acsl_accept(parser, word);
}

static Acsl *parse_contents(AcslParser *parser) {
  if (acsl_token_is(parser->token, "{")) return parse_record(parser);
  Acsl *array = new_term(parser, ACSL_ARRAY, parser->token);
  if (!accept_modifier(parser, "raw") && !accept_modifier(parser, "zeroed")) {
    if (!acsl_starts_type(parser, parser->token)) return parse_unary(parser);
    array->text = "";
  }
  array->type = acsl_parse_type(parser);
  acsl_expect(parser, "[");
  with(parser, array, acsl_parse_term(parser));
  acsl_expect(parser, "]");
  return with(parser, array, acsl_token_is(parser->token, "{") ? parse_record(parser) : NULL);
}

static Acsl *parse_factor(AcslParser *parser) {
  Acsl *address = parse_unary(parser);
  if (!acsl_token_is(parser->token, "|->")) return address;
  Acsl *term = with(parser, new_term(parser, ACSL_POINTS_TO, parser->token++), address);
  term->is_heap = accept_modifier(parser, "heap");
  return with(parser, term, parse_contents(parser));
}

static int level_of(const AcslToken *token) {
  for (int level = 0; level < (int)G_N_ELEMENTS(levels); level++)
    if (g_strv_contains(levels[level], token->text)) return level;
  return -1;
}

// `a < b <= c` says both. A chain must go one way.
static Acsl *parse_chain(AcslParser *parser, Acsl *left) {
  Acsl *all = NULL;
  char way = 0;
  while (level_of(parser->token) == LEVEL_COMPARE) {
    Acsl *link = with(parser, new_term(parser, ACSL_BINARY, parser->token++), left);
    char own = *link->text;
    if (all &&
        (!strchr("<>=", own) || way == '!' || way == '\\' || (way && own != '=' && own != way)))
      reject(parser->rejection, link->position, "a chain of comparisons must go one way");
    if (own != '=') way = own;
    with(parser, link, left = parse_binary(parser, LEVEL_COMPARE + 1));
    AcslToken both = {.text = "&&", .position = link->position};
    all = all ? with(parser, with(parser, new_term(parser, ACSL_BINARY, &both), all), link) : link;
  }
  return all;
}

static Acsl *parse_binary(AcslParser *parser, int lowest) {
  acsl_descend(parser);
  Acsl *left = parse_factor(parser);
  for (int level; (level = level_of(parser->token)) >= lowest;) {
    if (level == LEVEL_COMPARE) {
      left = parse_chain(parser, left);
      continue;
    }
    left = with(parser, new_term(parser, ACSL_BINARY, parser->token++), left);
    with(parser, left, parse_binary(parser, level + (level != LEVEL_IMPLIES)));
  }
  parser->depth--;
  return left;
}

// A term may be given a name, which means nothing.
static Acsl *parse_choice(AcslParser *parser, bool may_be_named) {
  while (may_be_named &&
         (parser->token->kind == ACSL_WORD || parser->token->kind == ACSL_LITERAL) &&
         acsl_token_is(parser->token + 1, ":"))
    parser->token += 2;
  Acsl *term = parse_binary(parser, 0);
  if (!acsl_token_is(parser->token, "?")) return term;
  acsl_descend(parser);
  term = with(parser, new_term(parser, ACSL_CHOICE, parser->token++), term);
  with(parser, term, parse_choice(parser, false));
  acsl_expect(parser, ":");
  with(parser, term, parse_choice(parser, false));
  parser->depth--;
  return term;
}

Acsl *acsl_parse_term(AcslParser *parser) {
  Acsl *low = acsl_token_is(parser->token, "..") ? NULL : parse_choice(parser, true);
  if (!acsl_token_is(parser->token, "..")) return low;
  Acsl *range = with(parser, new_term(parser, ACSL_RANGE, parser->token++), low);
  bool is_open = acsl_token_is(parser->token, ")") || acsl_token_is(parser->token, "]");
  return with(parser, range, is_open ? NULL : parse_choice(parser, false));
}

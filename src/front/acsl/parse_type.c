// Single tokens, types and binders.
#include "front/acsl/parser.h"

#include <glib.h>

enum { DEEPEST_NESTING = 256 };

static const char *const logic_types[] = {"integer", "boolean", "real", NULL};
static const char *const containers[] = {"set", "\\set", "\\list", "map", NULL};
static const char *const qualifiers[] = {"const", "volatile", "restrict", "\\ghost", NULL};
static const char *const tags[] = {"struct", "union", "enum", NULL};
static const char *const basics[] = {"void",   "_Bool",    "char", "short", "float", "double",
                                     "signed", "unsigned", "long", "int",   NULL};

bool acsl_accept(AcslParser *parser, const char *text) {
  if (!acsl_token_is(parser->token, text)) return false;
  parser->token++;
  return true;
}

void acsl_reject_token(AcslParser *parser, const char *wanted) {
  const AcslToken *token = parser->token;
  if (token->kind == ACSL_END)
    reject(parser->rejection, token->position, "expected %s at the end of the annotation", wanted);
  reject(parser->rejection, token->position, "expected %s in the annotation, not '%s'", wanted,
         token->text);
}

void acsl_expect(AcslParser *parser, const char *text) {
  if (!acsl_accept(parser, text))
    acsl_reject_token(parser, arena_format(parser->arena, "'%s'", text));
}

const char *acsl_parse_word(AcslParser *parser) {
  if (parser->token->kind != ACSL_WORD) acsl_reject_token(parser, "a name");
  return parser->token++->text;
}

void acsl_descend(AcslParser *parser) {
  if (++parser->depth > DEEPEST_NESTING)
    reject(parser->rejection, parser->token->position, "an annotation is nested more than %d deep",
           DEEPEST_NESTING);
}

bool acsl_is_bound(const AcslParser *parser, const char *name) {
  vec_each (bound, &parser->bound)
    if (strcmp(*bound, name) == 0) return true;
  return false;
}

static bool starts_plain_type(AcslParser *parser, const AcslToken *token) {
  const char *word = token->text;
  return g_strv_contains(logic_types, word) || g_strv_contains(qualifiers, word) ||
         g_strv_contains(tags, word) || g_strv_contains(basics, word) ||
         parser->scope.find_type(parser->scope.context, word);
}

bool acsl_starts_type(AcslParser *parser, const AcslToken *token) {
  const char *word = token->text;
  if (token->kind != ACSL_WORD || acsl_is_bound(parser, word)) return false;
  if (g_strv_contains(containers, word) && acsl_token_is(token + 1, "<") &&
      (*word == '\\' || starts_plain_type(parser, token + 2) || acsl_token_is(token + 3, ">")))
    return true;
  return starts_plain_type(parser, token);
}

static void skip_qualifiers(AcslParser *parser) {
  while (g_strv_contains(qualifiers, parser->token->text)) parser->token++;
}

// The words of a basic type may come in any order.
static const char *parse_basic_name(AcslParser *parser) {
  const char *core = "int", *sign = "";
  int longs = 0;
  for (; g_strv_contains(basics, parser->token->text); skip_qualifiers(parser)) {
    const char *word = parser->token++->text;
    if (!strcmp(word, "long")) longs++;
    else if (g_str_has_suffix(word, "signed")) sign = *word == 'u' ? "unsigned " : "signed ";
    else if (strcmp(word, "int") != 0) core = word;
  }
  if (*sign == 's' && strcmp(core, "char") != 0) sign = "";
  if (longs) core = *core == 'd' ? "long double" : longs == 1 ? "long" : "long long";
  return arena_format(parser->arena, "%s%s", sign, core);
}

static AcslType parse_container(AcslParser *parser) {
  AcslType type = {.name = acsl_token_is(parser->token, "\\set") ? "set" : parser->token->text};
  parser->token += 2;
  acsl_descend(parser);
  AcslType argument = acsl_parse_type(parser);
  type.argument = arena_copy(parser->arena, &argument, sizeof argument);
  if (*type.name == 'm') {
    acsl_expect(parser, ",");
    argument = acsl_parse_type(parser);
    type.second = arena_copy(parser->arena, &argument, sizeof argument);
  }
  parser->depth--;
  if (acsl_token_is(parser->token, ">>")) parser->token->text = ">";
  else acsl_expect(parser, ">");
  return type;
}

static AcslType parse_specifiers(AcslParser *parser) {
  skip_qualifiers(parser);
  const AcslToken *first = parser->token;
  if (g_strv_contains(containers, first->text) && acsl_token_is(first + 1, "<"))
    return parse_container(parser);
  bool is_basic = g_strv_contains(basics, first->text), is_tag = g_strv_contains(tags, first->text);
  const char *name = is_basic ? parse_basic_name(parser) : acsl_parse_word(parser);
  if (is_tag) name = arena_format(parser->arena, "%s %s", name, acsl_parse_word(parser));
  skip_qualifiers(parser);
  const Layout *layout = g_strv_contains(logic_types, name)
                             ? NULL
                             : parser->scope.find_type(parser->scope.context, name);
  if (!layout && (is_basic || is_tag))
    reject(parser->rejection, first->position, "the type '%s' is not known", name);
  return (AcslType){.layout = layout, .name = layout ? NULL : name};
}

static AcslType pointer_to(AcslParser *parser, AcslType type) {
  if (!type.layout)
    reject(parser->rejection, parser->token->position, "'%s' is not a type of C", type.name);
  return (AcslType){.layout = parser->scope.pointer_to(parser->scope.context, type.layout)};
}

static AcslType parse_stars(AcslParser *parser, AcslType type) {
  int depth = parser->depth;
  for (; acsl_accept(parser, "*"); skip_qualifiers(parser)) {
    acsl_descend(parser);
    type = pointer_to(parser, type);
  }
  parser->depth = depth;
  return type;
}

AcslType acsl_parse_type(AcslParser *parser) {
  return parse_stars(parser, parse_specifiers(parser));
}

AcslBinders acsl_parse_binders(AcslParser *parser) {
  AcslBinders binders = {0};
  AcslType base = {0};
  do {
    const AcslToken *token = parser->token;
    if (!binders.count ||
        (token->kind == ACSL_WORD && (token[1].kind == ACSL_WORD || acsl_token_is(token + 1, "*") ||
                                      acsl_token_is(token + 1, "<"))))
      base = parse_specifiers(parser);
    AcslBinder binder = {.type = parse_stars(parser, base)};
    binder.name = acsl_parse_word(parser);
    if (acsl_accept(parser, "[")) {
      acsl_expect(parser, "]");
      binder.type = pointer_to(parser, binder.type);
    }
    vec_push(parser->arena, &binders, binder);
  } while (acsl_accept(parser, ","));
  vec_each (binder, &binders) vec_push(parser->arena, &parser->bound, binder->name);
  return binders;
}

Strings acsl_parse_labels(AcslParser *parser) {
  Strings labels = {0};
  const AcslToken *token = parser->token;
  if (!acsl_token_is(token, "{") || token[1].kind != ACSL_WORD ||
      !(acsl_token_is(token + 2, ",") || acsl_token_is(token + 2, "}")))
    return labels;
  parser->token++;
  do vec_push(parser->arena, &labels, acsl_parse_word(parser));
  while (acsl_accept(parser, ","));
  acsl_expect(parser, "}");
  return labels;
}

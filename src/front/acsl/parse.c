// Clauses and the declarations of the logic.
#include "front/acsl/parser.h"

#include <glib.h>

enum { LONGEST_QUOTATION = 120 };

static const char *const clause_words[] = {[CLAUSE_REQUIRES] = "requires",
                                           [CLAUSE_ENSURES] = "ensures",
                                           [CLAUSE_ASSUMES] = "assumes",
                                           [CLAUSE_EXITS] = "exits",
                                           [CLAUSE_TERMINATES] = "terminates",
                                           [CLAUSE_DECREASES] = "decreases",
                                           [CLAUSE_ASSIGNS] = "assigns",
                                           [CLAUSE_ALLOCATES] = "allocates",
                                           [CLAUSE_FREES] = "frees",
                                           [CLAUSE_BEHAVIOR] = "behavior",
                                           [CLAUSE_COMPLETE] = "complete",
                                           [CLAUSE_DISJOINT] = "disjoint",
                                           [CLAUSE_INVARIANT] = "invariant",
                                           [CLAUSE_VARIANT] = "variant",
                                           [CLAUSE_LOOP_ASSIGNS] = "assigns",
                                           [CLAUSE_ASSERT] = "assert",
                                           [CLAUSE_CHECK] = "check",
                                           [CLAUSE_ADMIT] = "admit",
                                           NULL};

static const char *const definition_words[] = {[DEFINITION_PREDICATE] = "predicate",
                                               [DEFINITION_FUNCTION] = "logic",
                                               [DEFINITION_INDUCTIVE] = "inductive",
                                               [DEFINITION_LEMMA] = "lemma",
                                               [DEFINITION_AXIOM] = "axiom",
                                               [DEFINITION_TYPE] = "type",
                                               NULL};

bool acsl_starts_clause(const char *word) { return g_strv_contains(clause_words, word); }

bool acsl_is_keyword(const char *word) {
  return acsl_starts_clause(word) || g_strv_contains(definition_words, word) ||
         g_strv_contains((const char *[]){"loop", "axiomatic", "ghost", NULL}, word);
}

// The source of the tokens from `first` up to the next, on one line.
static const char *quote(AcslParser *parser, const AcslToken *first) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (const AcslToken *token = first; token < parser->token; token++) {
    if (token > first && token->start == token[-1].start) continue;
    if (text->len > LONGEST_QUOTATION) {
      g_string_append(text, " ...");
      break;
    }
    if (token > first && token->start != token[-1].end) g_string_append_c(text, ' ');
    for (const char *at = token->start; at < token->end; at++)
      g_string_append_c(text, g_ascii_isspace(*at) ? ' ' : *at);
  }
  return arena_string(parser->arena, text->str);
}

static Acsls parse_locations(AcslParser *parser) {
  Acsls locations = {0};
  do {
    Acsl *location = acsl_parse_term(parser);
    if (location->kind != ACSL_NAME || strcmp(location->text, "\\nothing") != 0)
      vec_push(parser->arena, &locations, location);
  } while (acsl_accept(parser, ","));
  return locations;
}

static AcslClauseKind parse_clause_kind(AcslParser *parser) {
  bool is_loop = acsl_accept(parser, "loop");
  for (AcslClauseKind kind = 0; clause_words[kind]; kind++)
    if (is_loop == (kind >= CLAUSE_INVARIANT && kind <= CLAUSE_LOOP_ASSIGNS) &&
        acsl_accept(parser, clause_words[kind]))
      return kind;
  if (parser->token->kind != ACSL_WORD) acsl_reject_token(parser, "a clause");
  reject(parser->rejection, parser->token->position, "the annotation '%s%s' is not supported",
         is_loop ? "loop " : "", parser->token->text);
}

static AcslClause parse_clause(AcslParser *parser, const char **behavior) {
  const AcslToken *first = parser->token;
  AcslClause clause = {parse_clause_kind(parser), .position = first->position};
  const AcslToken *subject = parser->token;
  switch (clause.kind) {
  case CLAUSE_BEHAVIOR: *behavior = acsl_parse_word(parser); break;
  case CLAUSE_COMPLETE:
  case CLAUSE_DISJOINT:
    acsl_expect(parser, "behaviors");
    while (!acsl_token_is(parser->token, ";") &&
           (!clause.behaviors.count || acsl_accept(parser, ",")))
      vec_push(parser->arena, &clause.behaviors, acsl_parse_word(parser));
    break;
  case CLAUSE_ASSIGNS:
  case CLAUSE_LOOP_ASSIGNS:
  case CLAUSE_ALLOCATES:
  case CLAUSE_FREES:
    clause.locations = parse_locations(parser);
    if ((clause.has_sources = acsl_accept(parser, "\\from"))) parse_locations(parser);
    break;
  default: clause.formula = acsl_parse_term(parser);
  }
  if (clause.kind > CLAUSE_BEHAVIOR) *behavior = NULL;
  if (clause.kind == CLAUSE_ASSUMES && !*behavior)
    reject(parser->rejection, clause.position, "'assumes' must be in a behavior");
  clause.behavior = *behavior;
  clause.text = quote(parser, first);
  clause.subject = quote(parser, subject);
  acsl_expect(parser, clause.kind == CLAUSE_BEHAVIOR ? ":" : ";");
  return clause;
}

static AcslDefinition parse_definition(AcslParser *parser, AcslDefinitionKind kind) {
  AcslDefinition definition = {kind, .position = parser->token[-1].position};
  int outer = parser->bound.count;
  if (kind == DEFINITION_FUNCTION) definition.result = acsl_parse_type(parser);
  definition.name = acsl_parse_word(parser);
  definition.labels = acsl_parse_labels(parser);
  if (kind <= DEFINITION_INDUCTIVE && acsl_accept(parser, "(")) {
    definition.parameters = acsl_parse_binders(parser);
    acsl_expect(parser, ")");
  }
  if (kind == DEFINITION_INDUCTIVE) {
    parser->bound.count = outer;
    acsl_expect(parser, "{");
    while (acsl_accept(parser, "case"))
      vec_push(parser->arena, &definition.cases, parse_definition(parser, DEFINITION_AXIOM));
    acsl_expect(parser, "}");
    return definition;
  }
  if (kind == DEFINITION_LEMMA || kind == DEFINITION_AXIOM) {
    acsl_expect(parser, ":");
    definition.body = acsl_parse_term(parser);
  } else if (kind != DEFINITION_TYPE) {
    if (acsl_accept(parser, "=")) definition.body = acsl_parse_term(parser);
    else if ((definition.has_reads = acsl_accept(parser, "reads")))
      definition.reads = parse_locations(parser);
  }
  acsl_expect(parser, ";");
  parser->bound.count = outer;
  return definition;
}

static bool accept_definition(AcslParser *parser, AcslDefinitions *definitions) {
  if (acsl_token_is(parser->token, "check") && acsl_token_is(parser->token + 1, "lemma"))
    parser->token++;
  for (AcslDefinitionKind kind = 0; definition_words[kind]; kind++)
    if (acsl_accept(parser, definition_words[kind])) {
      vec_push(parser->arena, definitions, parse_definition(parser, kind));
      return true;
    }
  return false;
}

AcslAnnotation acsl_parse(Rejection *rejection, AcslScope scope, AcslTokens tokens) {
  enum { LOOKAHEAD = 4 };
  AcslAnnotation annotation = {0};
  if (!tokens.count) return annotation;
  vec_unshare(rejection->arena, &tokens);
  for (int i = 0; i < LOOKAHEAD; i++)
    vec_push(rejection->arena, &tokens,
             (AcslToken){ACSL_END, "the end", .position = vec_last(&tokens)->position});
  AcslParser parser = {rejection, rejection->arena, scope, .token = tokens.items};
  for (const char *behavior = NULL; parser.token->kind != ACSL_END;) {
    if (acsl_accept(&parser, "axiomatic")) {
      acsl_parse_word(&parser);
      acsl_expect(&parser, "{");
      while (accept_definition(&parser, &annotation.definitions)) continue;
      acsl_expect(&parser, "}");
    } else if (!accept_definition(&parser, &annotation.definitions)) {
      vec_push(parser.arena, &annotation.clauses, parse_clause(&parser, &behavior));
    }
  }
  return annotation;
}

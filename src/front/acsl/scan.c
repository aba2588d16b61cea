#include "front/acsl/scan.h"

#include <glib.h>

enum { LONGEST_NUMBER = 1000 };

typedef struct {
  Rejection *rejection;
  const char *at, *end;
  Position position; // of `at`
} Scanner;

// Longer signs come before those that they start with.
static const char *const signs[] = {
    "<==>", "<-->", "|->", "==>", "-->", "...", "[|", "|]", "..", "->",
    "<=",   ">=",   "==",  "!=",  "&&",  "||",  "^^", "<<", ">>", "##"};

static const char *const symbols[][2] = {
    {"∀", "\\forall"}, {"∃", "\\exists"}, {"⇒", "==>"}, {"⇔", "<==>"},    {"∧", "&&"},
    {"∨", "||"},       {"⊻", "^^"},       {"¬", "!"},   {"≤", "<="},      {"≥", ">="},
    {"≡", "=="},       {"≢", "!="},       {"≠", "!="},  {"ℤ", "integer"}, {"𝔹", "boolean"},
    {"ℝ", "real"},     {"∈", "\\in"},     {"−", "-"}};

static bool is_at(const Scanner *scanner, const char *text) {
  size_t length = strlen(text);
  return (size_t)(scanner->end - scanner->at) >= length && !memcmp(scanner->at, text, length);
}

static char peek(const Scanner *scanner, int ahead) {
  return (char)(scanner->end - scanner->at > ahead ? scanner->at[ahead] : 0);
}

static void advance(Scanner *scanner, size_t count) {
  for (; count-- && scanner->at < scanner->end; scanner->at++) {
    bool ends_line = *scanner->at == '\n' || (*scanner->at == '\r' && peek(scanner, 1) != '\n');
    scanner->position.line += ends_line;
    scanner->position.column = ends_line ? 1 : scanner->position.column + 1;
  }
}

static const char NO_BREAK_SPACE[] = "\xC2\xA0";

static void skip_blanks(Scanner *scanner) {
  while (scanner->at < scanner->end) {
    if (is_at(scanner, "//"))
      while (scanner->at < scanner->end && !strchr("\n\r", *scanner->at)) advance(scanner, 1);
    else if (g_ascii_isspace(*scanner->at) || *scanner->at == '@' || is_at(scanner, "\\\n") ||
             is_at(scanner, "\\\r"))
      advance(scanner, 1);
    else if (is_at(scanner, NO_BREAK_SPACE)) advance(scanner, strlen(NO_BREAK_SPACE));
    else return;
  }
}

static const char *symbol_at(const Scanner *scanner, size_t *length) {
  for (size_t i = 0; (*scanner->at & 0x80) && i < G_N_ELEMENTS(symbols); i++)
    if (is_at(scanner, symbols[i][0])) {
      *length = strlen(symbols[i][0]);
      return symbols[i][1];
    }
  return NULL;
}

static bool is_in_word(const Scanner *scanner) {
  char c = peek(scanner, 0);
  return g_ascii_isalnum(c) || c == '_' || c == '$' ||
         ((c & 0x80) && !is_at(scanner, NO_BREAK_SPACE) && !symbol_at(scanner, &(size_t){0}));
}

const char *acsl_first_word(const char *text, const char *end, const char **after) {
  Scanner scanner = {.at = text, .end = end};
  skip_blanks(&scanner);
  const char *start = scanner.at;
  while (is_in_word(&scanner)) scanner.at++;
  *after = scanner.at;
  return start;
}

static void scan_number(Scanner *scanner, AcslToken *token) {
  while (is_in_word(scanner) || (is_at(scanner, ".") && !is_at(scanner, ".."))) advance(scanner, 1);
  if (scanner->at - token->start > LONGEST_NUMBER)
    reject(scanner->rejection, token->position, "a number is longer than %d digits",
           LONGEST_NUMBER);
  g_autofree char *digits = g_strndup(token->start, (size_t)(scanner->at - token->start));
  for (size_t length = strlen(digits); strchr("uUlL", digits[length - 1]);) digits[--length] = 0;
  mpz_t value;
  token->kind = mpz_init_set_str(value, digits, 0) == 0 ? ACSL_INTEGER : ACSL_LITERAL;
  if (token->kind == ACSL_INTEGER) token->value = num_from_mpz(value);
  mpz_clear(value);
}

// A character is an integer if its value does not depend on the target.
static void scan_quoted(Scanner *scanner, AcslToken *token) {
  char quote = *scanner->at;
  for (advance(scanner, 1); peek(scanner, 0) != quote;
       advance(scanner, *scanner->at == '\\' ? 2 : 1))
    if (scanner->at == scanner->end)
      reject(scanner->rejection, token->position, "a quotation has no end");
  g_autofree char *inside = g_strndup(token->start + 1, (size_t)(scanner->at - token->start - 1));
  advance(scanner, 1);
  token->kind = ACSL_LITERAL;
  if (quote != '\'') return;
  static const char escapes[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
  const char *escape = *inside == '\\' && strlen(inside) == 2 ? strchr(escapes, inside[1]) : NULL;
  guint64 code = escape ? meanings[escape - escapes] : (unsigned char)*inside;
  bool is_hexadecimal = *inside == '\\' && inside[1] == 'x';
  if (escape || (strlen(inside) == 1 && code <= INT8_MAX) ||
      (*inside == '\\' &&
       g_ascii_string_to_unsigned(inside + 1 + is_hexadecimal, is_hexadecimal ? 16 : 8, 0, INT8_MAX,
                                  &code, NULL))) {
    token->kind = ACSL_INTEGER;
    token->value = num_unsigned(code);
  }
}

static AcslToken scan_token(Scanner *scanner) {
  AcslToken token = {ACSL_SIGN, .position = scanner->position, .start = scanner->at};
  size_t length = 1;
  char first = *scanner->at;
  if ((token.text = symbol_at(scanner, &length))) {
    if (*token.text == '\\' || g_ascii_isalpha(*token.text)) token.kind = ACSL_WORD;
    advance(scanner, length);
  } else if (g_ascii_isdigit(first)) {
    scan_number(scanner, &token);
  } else if (first == '"' || first == '\'') {
    scan_quoted(scanner, &token);
  } else if (first == '\\' || is_in_word(scanner)) {
    token.kind = ACSL_WORD;
    for (advance(scanner, 1); is_in_word(scanner);) advance(scanner, 1);
  } else {
    if (!g_ascii_isprint(first))
      reject(scanner->rejection, token.position, "an annotation has the control character %d",
             first);
    for (size_t i = 0; length == 1 && i < G_N_ELEMENTS(signs); i++)
      if (is_at(scanner, signs[i])) length = strlen(signs[i]);
    advance(scanner, length);
  }
  token.end = scanner->at;
  if (!token.text)
    token.text = arena_format(scanner->rejection->arena, "%.*s", (int)(token.end - token.start),
                              token.start);
  return token;
}

void acsl_scan(Rejection *rejection, const char *text, const char *end, Position position,
               AcslTokens *tokens) {
  Scanner scanner = {rejection, text, end, position};
  for (skip_blanks(&scanner); scanner.at < end; skip_blanks(&scanner))
    vec_push(rejection->arena, tokens, scan_token(&scanner));
}

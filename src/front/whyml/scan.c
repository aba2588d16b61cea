#include "front/whyml/parser.h"

#include <glib.h>
#include <gmp.h>
#include <stdlib.h>

enum { LOOKAHEAD = 8, LARGEST_EXPONENT = 20000, LONGEST_STRING = 100000 };

typedef struct {
  Rejection *failure;
  const char *at, *end, *line_start;
  Position line;
} Cursor;

static const char keywords[] =
    " abstract absurd alias any as assert assume at axiom begin break by check clone coinductive"
    " constant continue diverges do done downto else end ensures epsilon exception exists export"
    " false for forall fun function ghost goal if import in inductive invariant label lemma let"
    " match meta module mutable not old partial predicate private pure raise raises reads rec"
    " requires return returns scope so then theory to true try type use val variant while with"
    " writes _ -> <- <-> && || /\\ \\/ . .. & | : => ";

static Position here(const Cursor *cursor) {
  return (Position){cursor->line.file, cursor->line.line,
                    (int)(cursor->at - cursor->line_start) + 1};
}

static bool starts(const Cursor *cursor, const char *text) {
  return *cursor->at == *text && strncmp(cursor->at, text, strlen(text)) == 0;
}

static void advance(Cursor *cursor, Position opening, const char *what) {
  if (cursor->at == cursor->end) reject(cursor->failure, opening, "this %s is not closed", what);
  if (*cursor->at++ != '\n') return;
  cursor->line.line++;
  cursor->line_start = cursor->at;
}

static void skip_blanks(Cursor *cursor) {
  Position opening = here(cursor);
  for (int depth = 0;;) {
    if (!depth) opening = here(cursor);
    if (starts(cursor, "(*)")) {
      if (!depth) return;
      cursor->at += 3;
    } else if (starts(cursor, "(*") || (depth && starts(cursor, "*)"))) {
      depth += *cursor->at == '(' ? 1 : -1;
      cursor->at += 2;
    } else if (depth || g_ascii_isspace(*cursor->at)) {
      advance(cursor, opening, "comment");
    } else if (starts(cursor, "[@") || starts(cursor, "[#")) {
      while (*cursor->at != ']') advance(cursor, opening, "attribute");
      cursor->at++;
    } else {
      return;
    }
  }
}

static int scan_digits(Cursor *cursor, int base, mpz_t value) {
  g_autoptr(GString) digits = g_string_new(NULL);
  for (;; cursor->at++) {
    int digit = g_ascii_xdigit_value(*cursor->at);
    if (digit >= 0 && digit < base) g_string_append_c(digits, *cursor->at);
    else if (*cursor->at != '_') break;
  }
  mpz_set_str(value, digits->len ? digits->str : "0", base);
  return (int)digits->len;
}

static void scan_number(Cursor *cursor, WhyToken *token) {
  int base = 10;
  if (cursor->at[0] == '0' && cursor->at[1] && strchr("xXoObB", cursor->at[1]) &&
      g_ascii_isxdigit(cursor->at[2])) {
    char letter = g_ascii_tolower(cursor->at[1]);
    base = letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
    cursor->at += 2;
  }
  mpz_t top, bottom, part;
  mpz_inits(top, bottom, part, NULL);
  mpz_set_ui(bottom, 1);
  scan_digits(cursor, base, top);
  token->kind = WHY_INTEGER;
  if (base >= 10 && *cursor->at == '.' && cursor->at[1] != '.') {
    cursor->at++;
    token->kind = WHY_REAL;
    mpz_ui_pow_ui(bottom, base, scan_digits(cursor, base, part));
    mpz_mul(top, top, bottom);
    mpz_add(top, top, part);
  }
  long exponent = 0;
  const char *at = cursor->at;
  if (base >= 10 && g_ascii_tolower(*at) == (base == 10 ? 'e' : 'p') &&
      g_ascii_isdigit(at[at[1] == '-' || at[1] == '+' ? 2 : 1])) {
    char *end;
    exponent = CLAMP(strtol(at + 1, &end, 10), -LARGEST_EXPONENT, LARGEST_EXPONENT);
    cursor->at = end;
    token->kind = WHY_REAL;
    mpz_ui_pow_ui(part, base == 10 ? 10 : 2, labs(exponent));
    mpz_mul(exponent < 0 ? bottom : top, exponent < 0 ? bottom : top, part);
  }
  char *text =
      arena_alloc(cursor->failure->arena, mpz_sizeinbase(top, 10) + mpz_sizeinbase(bottom, 10) + 4);
  gmp_sprintf(text, token->kind == WHY_REAL ? "%Zd/%Zd" : "%Zd", top, bottom);
  token->text = g_intern_string(text);
  mpz_clears(top, bottom, part, NULL);
  if (labs(exponent) == LARGEST_EXPONENT)
    reject(cursor->failure, token->position, "an exponent must be below %d", LARGEST_EXPONENT);
}

static WhyTokenKind scan_operator(Cursor *cursor) {
  const char *start = cursor->at;
  size_t length = strspn(start, "=<>~+-*/\\%!$&?@^.:|#");
  if (!length)
    reject(cursor->failure, here(cursor), "the byte 0x%02x cannot start a token", (guchar)*start);
  WhyTokenKind kind = WHY_INFIX_4;
  for (size_t i = 0; i < length; i++) {
    if (strchr("=<>~", start[i])) kind = WHY_INFIX_1;
    else if (strchr("+-", start[i])) kind = MIN(kind, WHY_INFIX_2);
    else if (strchr("*/\\%", start[i])) kind = MIN(kind, WHY_INFIX_3);
  }
  if (kind == WHY_INFIX_4 && strchr("!?", *start)) kind = WHY_PREFIX;
  cursor->at += length;
  if (kind != WHY_INFIX_4 && strncmp(start, "->'", 3) != 0) cursor->at += strspn(cursor->at, "'");
  return kind;
}

static bool is_keyword(const char *start, size_t length) {
  char padded[16] = " ";
  if (length + 3 > sizeof padded) return false;
  memcpy(padded + 1, start, length);
  padded[length + 1] = ' ';
  return strstr(keywords, padded);
}

static WhyToken scan_token(Cursor *cursor) {
  WhyToken token = {WHY_KEYWORD, .position = here(cursor)};
  const char *start = cursor->at;
  if (g_ascii_isdigit(*start) || (*start == '.' && g_ascii_isdigit(start[1]))) {
    scan_number(cursor, &token);
    return token;
  }
  if (g_ascii_isalpha(*start) || *start == '_' || (*start == '\'' && g_ascii_islower(start[1]))) {
    token.kind = *start == '\'' ? WHY_QUOTED : g_ascii_isupper(*start) ? WHY_UPPER : WHY_LOWER;
    while (g_ascii_isalnum(*cursor->at) || *cursor->at == '_' || *cursor->at == '\'') cursor->at++;
  } else if (*start == '"') {
    token.kind = WHY_STRING;
    for (cursor->at++; *cursor->at != '"'; advance(cursor, token.position, "string"))
      if (*cursor->at == '\\') cursor->at++;
    if (cursor->at++ - start > LONGEST_STRING + 1)
      reject(cursor->failure, token.position, "a string may have at most %d bytes", LONGEST_STRING);
  } else if (starts(cursor, "[|") || starts(cursor, "|]")) {
    cursor->at += 2;
  } else if (*start && strchr("(){}[],;", *start)) {
    cursor->at++;
    if (*start == ']') cursor->at += strspn(cursor->at, "'");
  } else {
    token.kind = scan_operator(cursor);
  }
  size_t length = (size_t)(cursor->at - start);
  if (is_keyword(start, length)) token.kind = WHY_KEYWORD;
  g_autofree char *text = g_strndup(start, length);
  token.text = g_intern_string(text);
  return token;
}

const WhyToken *why_scan(Rejection *failure, const char *file, const char *text, size_t length) {
  Cursor cursor = {failure, text, text + length, text, {file, 1, 1}};
  if (starts(&cursor, "\xef\xbb\xbf")) cursor.line_start = cursor.at += 3;
  VEC(WhyToken) tokens = {0};
  for (skip_blanks(&cursor); cursor.at < cursor.end; skip_blanks(&cursor))
    vec_push(failure->arena, &tokens, scan_token(&cursor));
  for (int i = 0; i < LOOKAHEAD; i++)
    vec_push(failure->arena, &tokens, (WhyToken){WHY_END, "", here(&cursor)});
  return tokens.items;
}

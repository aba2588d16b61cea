#include "front/smallfoot/scan.h"

#include <glib.h>

enum { LONGEST_QUOTATION = 40 };

static const char *const keywords[] = {"dispose", "dlseg", "else",  "emp",  "false",    "if",
                                       "list",    "local", "lseg",  "new",  "resource", "then",
                                       "tree",    "true",  "while", "when", "with",     "xlseg"};
static const char *const long_symbols[] = {"|->", "->", "||", "&&", "==", "!=", "<=", ">="};
static const char short_symbols[] = "()[]{},;:=<>+-*/%^";

static bool starts_with(const Scanner *scanner, const char *prefix) {
  return *scanner->at == *prefix && strncmp(scanner->at, prefix, strlen(prefix)) == 0;
}

static bool lexeme_is(const Lexeme *lexeme, const char *text) {
  return *lexeme->start == *text && strncmp(lexeme->start, text, (size_t)lexeme->length) == 0 &&
         !text[lexeme->length];
}

static Position position_here(const Scanner *scanner) {
  Position position = scanner->line;
  position.column = (int)(scanner->at - scanner->line_start) + 1;
  return position;
}

// Lines end in LF, CR or CRLF.
static void skip_byte(Scanner *scanner) {
  char byte = *scanner->at++;
  if (byte != '\n' && (byte != '\r' || *scanner->at == '\n')) return;
  scanner->line.line++;
  scanner->line_start = scanner->at;
}

static void skip_comment(Scanner *scanner) {
  Position start = position_here(scanner);
  int depth = 0;
  do {
    if (scanner->at == scanner->end)
      reject(scanner->rejection, start, "this comment is never closed%s",
             depth > 1 ? " (comments nest)" : "");
    int change = starts_with(scanner, "/*") - starts_with(scanner, "*/");
    depth += change;
    if (change) scanner->at += 2;
    else skip_byte(scanner);
  } while (depth);
}

static _Noreturn void reject_character(const Scanner *scanner) {
  Position position = position_here(scanner);
  gunichar character = g_utf8_get_char_validated(scanner->at, scanner->end - scanner->at);
  if (g_ascii_isgraph(*scanner->at))
    reject(scanner->rejection, position, "unexpected character '%c'", *scanner->at);
  if (g_unichar_validate(character))
    reject(scanner->rejection, position, "unexpected character U+%04X", character);
  reject(scanner->rejection, position, "unexpected byte 0x%02X; the file must be UTF-8 text",
         (unsigned char)*scanner->at);
}

static void scan_word(Scanner *scanner, Lexeme *word) {
  while (g_ascii_isalnum(*scanner->at) || *scanner->at == '_') scanner->at++;
  word->length = (int)(scanner->at - word->start);
  word->kind = lexeme_is(word, "NULL") ? LEXEME_NUMBER : LEXEME_NAME;
  for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
    if (lexeme_is(word, keywords[i])) word->kind = LEXEME_SYMBOL;
}

static size_t symbol_length(const Scanner *scanner) {
  if (starts_with(scanner, "//"))
    reject(scanner->rejection, position_here(scanner), "comments are written /* like this */");
  for (size_t i = 0; i < G_N_ELEMENTS(long_symbols); i++)
    if (starts_with(scanner, long_symbols[i])) return strlen(long_symbols[i]);
  if (!*scanner->at || !strchr(short_symbols, *scanner->at)) reject_character(scanner);
  return 1;
}

Lexeme scanner_take(Scanner *scanner) {
  Lexeme taken = scanner->next, *next = &scanner->next;
  scanner->taken_end = scanner->at;
  for (;;) {
    if (g_ascii_isspace(*scanner->at) || *scanner->at == '\v') skip_byte(scanner);
    else if (starts_with(scanner, "/*")) skip_comment(scanner);
    else break;
  }
  *next = (Lexeme){LEXEME_END, scanner->at, 0, position_here(scanner)};
  if (g_ascii_isalpha(*scanner->at) || *scanner->at == '_') {
    scan_word(scanner, next);
  } else if (g_ascii_isdigit(*scanner->at)) {
    next->kind = LEXEME_NUMBER;
    while (g_ascii_isdigit(*scanner->at)) scanner->at++;
  } else if (scanner->at < scanner->end) {
    next->kind = LEXEME_SYMBOL;
    scanner->at += symbol_length(scanner);
  }
  next->length = (int)(scanner->at - next->start);
  return taken;
}

Scanner scanner_start(Rejection *rejection, const char *file, const char *text, size_t length) {
  Scanner scanner = {rejection, text, text + length, text, .line = {file, 1, 1}};
  if (starts_with(&scanner, "\xEF\xBB\xBF")) scanner.at += 3;
  scanner_take(&scanner);
  return scanner;
}

bool scanner_sees(const Scanner *scanner, const char *symbol) {
  return scanner->next.kind == LEXEME_SYMBOL && lexeme_is(&scanner->next, symbol);
}

bool scanner_accept(Scanner *scanner, const char *symbol) {
  if (!scanner_sees(scanner, symbol)) return false;
  scanner_take(scanner);
  return true;
}

void scanner_expect(Scanner *scanner, const char *symbol) {
  if (!scanner_accept(scanner, symbol))
    scanner_unexpected(scanner, arena_format(scanner->rejection->arena, "'%s'", symbol));
}

void scanner_unexpected(const Scanner *scanner, const char *wanted) {
  const Lexeme *next = &scanner->next;
  if (next->kind == LEXEME_END)
    reject(scanner->rejection, next->position, "expected %s, but the file ends", wanted);
  reject(scanner->rejection, next->position, "expected %s, not %s'%.*s'", wanted,
         next->kind == LEXEME_SYMBOL && g_ascii_isalpha(*next->start) ? "the keyword " : "",
         MIN(next->length, LONGEST_QUOTATION), next->start);
}

const char *scanner_text_since(const Scanner *scanner, Scanner start) {
  char *text =
      arena_alloc(scanner->rejection->arena, (size_t)(scanner->taken_end - start.next.start) + 1);
  for (char *end = text; start.next.start < scanner->taken_end;) {
    if (end > text && start.next.start > start.taken_end) *end++ = ' ';
    Lexeme lexeme = scanner_take(&start);
    end = mempcpy(end, lexeme.start, (size_t)lexeme.length);
  }
  return text;
}

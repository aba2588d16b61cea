// The tokens of a Smallfoot file, one at a time.
#pragma once

#include "base/rejection.h"
#include "base/source.h"

typedef enum { LEXEME_END, LEXEME_NAME, LEXEME_NUMBER, LEXEME_SYMBOL } LexemeKind;

// Keywords are symbols, except NULL, which is a number.
typedef struct {
  LexemeKind kind;
  const char *start;
  int length;
  Position position;
} Lexeme;

// A copy of a scanner looks ahead without moving the original.
typedef struct {
  Rejection *rejection;
  const char *at, *end, *line_start;
  Position line;
  Lexeme next;
  const char *taken_end; // where the token before `next` ends
} Scanner;

// The text must have a NUL after its `length` bytes.
Scanner scanner_start(Rejection *rejection, const char *file, const char *text, size_t length);

// Returns the next token and moves past it.
Lexeme scanner_take(Scanner *scanner);

bool scanner_sees(const Scanner *scanner, const char *symbol);

// Takes the symbol if it is next.
bool scanner_accept(Scanner *scanner, const char *symbol);
void scanner_expect(Scanner *scanner, const char *symbol);

// Rejects the next token, in place of which there should be `wanted`.
_Noreturn void scanner_unexpected(const Scanner *scanner, const char *wanted);

// The tokens from `start` to the last one taken, with one space for each gap.
const char *scanner_text_since(const Scanner *scanner, Scanner start);

// Reads WhyML into an untyped tree.
#pragma once

#include "ml/tree.h"

typedef enum {
  WHY_END,
  WHY_KEYWORD, // punctuation too
  WHY_LOWER,
  WHY_UPPER,
  WHY_QUOTED,
  WHY_INTEGER, // in decimal
  WHY_REAL,    // as "n/d"
  WHY_STRING,
  WHY_PREFIX,
  WHY_INFIX_1, // the loosest of four levels
  WHY_INFIX_2,
  WHY_INFIX_3,
  WHY_INFIX_4
} WhyTokenKind;

typedef struct {
  WhyTokenKind kind;
  const char *text; // interned
  Position position;
} WhyToken;

typedef struct {
  Arena *arena;
  Rejection *failure;
  const WhyToken *next;
  bool in_logic;
  int depth;  // of phrases; 0 between declarations
  int scopes; // that are open
} WhyParser;

// The tokens, without comments and attributes, and then several of kind WHY_END. The text must
// have a NUL after its `length` bytes.
const WhyToken *why_scan(Rejection *failure, const char *file, const char *text, size_t length);

// The modules of a file. Declarations outside any module make up one, named Top.
MlNodes why_parse_file(Rejection *failure, const WhyToken *tokens);

// Whether the token that is `ahead` places after the next one is this keyword or operator.
bool why_sees_at(const WhyParser *parser, int ahead, const char *text);
bool why_sees(const WhyParser *parser, const char *text);
// Whether it is a closing bracket, which may have primes.
bool why_sees_bracket(const WhyParser *parser, int ahead);
bool why_accept(WhyParser *parser, const char *text);
void why_expect(WhyParser *parser, const char *text);
_Noreturn void why_unexpected(const WhyParser *parser, const char *wanted);
// Counts one more level of nesting. The caller restores `depth`.
void why_descend(WhyParser *parser);

// A node at the next token.
MlNode *why_node(WhyParser *parser, MlKind kind);
// An ML_NAME applied to those of `a` and `b` that are not NULL.
MlNode *why_name(Arena *arena, Position position, const char *name, MlNode *a, MlNode *b);
MlNode *why_binder(Arena *arena, Position position, const char *name);
MlNode *why_let(Arena *arena, MlNode *pattern, MlNode *value, MlNode *body);

// The count of tokens in an operator's name, such as (+), that starts `ahead`; 0 if none does.
int why_operator_length(const WhyParser *parser, int ahead);
const char *why_parse_word(WhyParser *parser, WhyTokenKind kind);
// A word of either case, or an operator in parentheses.
const char *why_parse_identifier(WhyParser *parser);
// An ML_NAME with its path; or, before the block of `Scope.(...)`, an ML_OPEN.
MlNode *why_parse_name(WhyParser *parser);
MlNode *why_parse_type(WhyParser *parser);
// Sets the result type of a function, and in `c` the pattern of any names that it gives.
void why_parse_result(WhyParser *parser, MlNode *function);
// Where `are_types`, a lone word is a type, not a name.
MlNodes why_parse_binders(WhyParser *parser, bool are_types);
MlNode *why_parse_variable(WhyParser *parser);
// Gives the binder its own copy of the type, as that of the contents if it was declared by `ref`.
void why_set_type(WhyParser *parser, MlNode *binder, const MlNode *type, bool is_contents);
bool why_sees_pattern(const WhyParser *parser);
MlNode *why_parse_pattern(WhyParser *parser);
// `name = ITEM; ... }`
MlNodes why_parse_fields(WhyParser *parser, MlNode *(*parse_item)(WhyParser *));
// `ITEM, ...`: a tuple, or the only item.
MlNode *why_parse_tuple(WhyParser *parser, MlNode *(*parse_item)(WhyParser *));

bool why_sees_operand(const WhyParser *parser);
MlNode *why_parse_operand(WhyParser *parser);
// Operators and what they join, up to a comma.
MlNode *why_parse_single(WhyParser *parser);
MlNode *why_parse_term(WhyParser *parser);
// A term in the logic, and otherwise statements with semicolons between them.
MlNode *why_parse_body(WhyParser *parser);
// A construct that starts with a keyword, or NULL if none is next.
MlNode *why_parse_construct(WhyParser *parser);

// The name under which `break` or `continue` with this label finds its loop.
const char *why_jump_name(const char *keyword, const char *label);

// A term in braces, perhaps after a name.
MlNode *why_parse_braced(WhyParser *parser);
// Adds the clauses that follow to the function, block or loop. Returns whether there were any.
bool why_parse_contract(WhyParser *parser, MlNode *owner);
// At `let` or `val`: an ML_DEFINE, or an ML_MATCH with one case, without the scope of either.
MlNode *why_parse_definition(WhyParser *parser);
// After `exception`.
MlNode *why_parse_exception(WhyParser *parser);

// What the parts of the parser share.
#pragma once

#include "front/smallfoot/syntax.h"

typedef struct {
  Source *source;
  Arena *arena;
  Scanner scanner;
  int depth;
  bool is_library; // its field names are parameters, and any name can be a predicate
} Parser;

// Goes one level deeper, or rejects the file. The caller lowers `depth` again.
void parser_descend(Parser *parser);

// `role` says what the name is for, as "a field" does.
Name parse_name(Parser *parser, const char *role);
int parse_field(Parser *parser);

// A field that is implied.
int parser_field(Parser *parser, const char *text);

// Whether a name comes next, and then the symbol.
bool parser_sees_name_before(const Parser *parser, const char *symbol);

const Phrase *parse_value(Parser *parser);
const Phrase *parse_condition(Parser *parser);
const Phrase *parse_formula(Parser *parser);

// Expressions, conditions and formulas.
#include "front/smallfoot/parser.h"

enum { MOST_FIELDS = 256 };

void parser_descend(Parser *parser) {
  if (++parser->depth > DEEPEST_NESTING)
    reject(parser->source->rejection, parser->scanner.next.position,
           "this is nested more than %d deep", DEEPEST_NESTING);
}

static Name take_name(Parser *parser) {
  Lexeme lexeme = scanner_take(&parser->scanner);
  g_autofree char *text = g_strndup(lexeme.start, (size_t)lexeme.length);
  return (Name){source_name(parser->source, text), lexeme.position};
}

Name parse_name(Parser *parser, const char *role) {
  if (parser->scanner.next.kind != LEXEME_NAME) scanner_unexpected(&parser->scanner, role);
  return take_name(parser);
}

static int note_field(Parser *parser, Name name) {
  Ints *fields = &parser->source->fields;
  vec_each (field, fields)
    if (*field == name.index) return name.index;
  if (parser->is_library) return name.index;
  if (fields->count == MOST_FIELDS)
    reject(parser->source->rejection, name.position, "there are more than %d fields", MOST_FIELDS);
  vec_push(parser->arena, fields, name.index);
  return name.index;
}

int parse_field(Parser *parser) { return note_field(parser, parse_name(parser, "a field")); }

int parser_field(Parser *parser, const char *text) {
  return note_field(parser,
                    (Name){source_name(parser->source, text), parser->scanner.next.position});
}

bool parser_sees_name_before(const Parser *parser, const char *symbol) {
  Scanner ahead = parser->scanner;
  return scanner_take(&ahead).kind == LEXEME_NAME && scanner_sees(&ahead, symbol);
}

static Phrase *phrase_here(Parser *parser, PhraseKind kind) {
  return phrase_new(parser->source, kind, parser->scanner.next.position);
}

static void add_part(Parser *parser, Phrase *phrase, const Phrase *part) {
  vec_push(parser->arena, &phrase->parts, part);
}

static Phrase *phrase_around(Parser *parser, PhraseKind kind, const Phrase *first) {
  Phrase *phrase = phrase_new(parser->source, kind, first->position);
  add_part(parser, phrase, first);
  return phrase;
}

static const Phrase *parse_name_or_number(Parser *parser, const char *wanted) {
  Phrase *phrase = phrase_here(parser, PHRASE_NAME);
  if (parser->scanner.next.kind != LEXEME_NUMBER) {
    phrase->name = parse_name(parser, wanted).index;
    return phrase;
  }
  phrase->kind = PHRASE_NUMBER;
  phrase->number = g_ascii_strtoull(scanner_take(&parser->scanner).start, NULL, 10);
  if (phrase->number > INT64_MAX)
    reject(parser->source->rejection, phrase->position, "this number does not fit in 63 bits");
  return phrase;
}

static const Phrase *checked(const Parser *parser, const Phrase *phrase, bool wants_condition) {
  if ((phrase->kind >= PHRASE_EQUAL) != wants_condition)
    reject(parser->source->rejection, phrase->position,
           wants_condition ? "expected a condition, such as x != NULL, not a value"
                           : "expected a value, not a condition");
  return phrase;
}

// Smallfoot's `*` binds as weakly as `&&`, in statements too.
static const struct {
  const char *symbol;
  int precedence;
  PhraseKind kind;
} operators[] = {
    {"*", 1, PHRASE_ARITHMETIC}, {"&&", 1, PHRASE_AND},       {"==", 2, PHRASE_EQUAL},
    {"!=", 2, PHRASE_UNEQUAL},   {"<", 3, PHRASE_ORDERED},    {"<=", 3, PHRASE_ORDERED},
    {">", 3, PHRASE_ORDERED},    {">=", 3, PHRASE_ORDERED},   {"+", 4, PHRASE_ARITHMETIC},
    {"-", 4, PHRASE_ARITHMETIC}, {"/", 5, PHRASE_ARITHMETIC}, {"%", 5, PHRASE_ARITHMETIC},
    {"^", 5, PHRASE_XOR},
};

static const Phrase *parse_expression(Parser *parser, int weakest);

static const Phrase *parse_operand(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Position position = scanner->next.position;
  const Phrase *phrase;
  parser_descend(parser);
  if (scanner_accept(scanner, "(")) {
    phrase = parse_expression(parser, 1);
    scanner_expect(scanner, ")");
  } else if (scanner_accept(scanner, "+")) {
    phrase = checked(parser, parse_operand(parser), false);
  } else if (scanner_accept(scanner, "-")) {
    phrase =
        phrase_around(parser, PHRASE_ARITHMETIC, checked(parser, parse_operand(parser), false));
  } else if (scanner_accept(scanner, "true")) {
    phrase = phrase_new(parser->source, PHRASE_AND, position);
  } else if (scanner_accept(scanner, "false")) {
    phrase = phrase_new(parser->source, PHRASE_FALSE, position);
  } else {
    phrase = parse_name_or_number(parser, "an expression");
  }
  parser->depth--;
  return phrase;
}

static const Phrase *parse_expression(Parser *parser, int weakest) {
  int depth = parser->depth;
  const Phrase *left = parse_operand(parser);
  for (Phrase *run = NULL;; left = run) {
    size_t i = 0;
    while (i < G_N_ELEMENTS(operators) && !scanner_sees(&parser->scanner, operators[i].symbol)) i++;
    if (i == G_N_ELEMENTS(operators) || operators[i].precedence < weakest) break;
    bool joins_conditions = operators[i].kind == PHRASE_AND;
    checked(parser, left, joins_conditions);
    if (!run || run->kind != operators[i].kind) {
      parser_descend(parser);
      run = phrase_around(parser, operators[i].kind, left);
    }
    scanner_take(&parser->scanner);
    const Phrase *right = parse_expression(parser, operators[i].precedence + 1);
    add_part(parser, run, checked(parser, right, joins_conditions));
  }
  parser->depth = depth;
  return left;
}

const Phrase *parse_value(Parser *parser) {
  return checked(parser, parse_expression(parser, 1), false);
}

const Phrase *parse_condition(Parser *parser) {
  return checked(parser, parse_expression(parser, 1), true);
}

static const Phrase *parse_term(Parser *parser);

static const Phrase *parse_simple_term(Parser *parser) {
  if (!scanner_sees(&parser->scanner, "("))
    return parse_name_or_number(parser, "a variable or a number");
  parser_descend(parser);
  scanner_take(&parser->scanner);
  const Phrase *term = parse_term(parser);
  scanner_expect(&parser->scanner, ")");
  parser->depth--;
  return term;
}

// A value in a formula, where `^` is the only operator.
static const Phrase *parse_term(Parser *parser) {
  const Phrase *first = parse_simple_term(parser);
  if (!scanner_sees(&parser->scanner, "^")) return first;
  Phrase *sum = phrase_around(parser, PHRASE_XOR, first);
  while (scanner_accept(&parser->scanner, "^")) add_part(parser, sum, parse_simple_term(parser));
  return sum;
}

static bool sees_term(const Scanner *scanner) {
  return scanner->next.kind == LEXEME_NAME || scanner->next.kind == LEXEME_NUMBER ||
         scanner_sees(scanner, "(");
}

// Whether the parenthesis that comes next holds a term, as opposed to a formula.
static bool parenthesis_holds_term(const Parser *parser) {
  Scanner ahead = parser->scanner;
  int depth = 0;
  do {
    depth += scanner_sees(&ahead, "(") - scanner_sees(&ahead, ")");
    if (!sees_term(&ahead) && !scanner_sees(&ahead, ")") && !scanner_sees(&ahead, "^"))
      return false;
    scanner_take(&ahead);
  } while (depth > 0 && depth <= DEEPEST_NESTING);
  return true;
}

static void add_field(Parser *parser, Phrase *phrase, int field) {
  vec_push(parser->arena, &phrase->fields, field);
}

static void parse_named_contents(Parser *parser, Phrase *cell) {
  do {
    Position position = parser->scanner.next.position;
    int field = parse_field(parser);
    vec_each (earlier, &cell->fields)
      if (*earlier == field)
        reject(parser->source->rejection, position, "the field '%s' is given twice",
               source_text(parser->source, field));
    add_field(parser, cell, field);
    scanner_expect(&parser->scanner, ":");
    add_part(parser, cell, parse_term(parser));
  } while (scanner_accept(&parser->scanner, ",") || parser_sees_name_before(parser, ":"));
}

static const Phrase *parse_contents(Parser *parser, Phrase *cell) {
  if (parser_sees_name_before(parser, ":")) {
    parse_named_contents(parser, cell);
  } else if (sees_term(&parser->scanner)) {
    add_part(parser, cell, parse_term(parser));
    bool is_pair = scanner_accept(&parser->scanner, ",");
    add_field(parser, cell, parser_field(parser, is_pair ? "l" : "tl"));
    if (!is_pair) return cell;
    add_part(parser, cell, parse_term(parser));
    add_field(parser, cell, parser_field(parser, "r"));
  }
  return cell;
}

typedef struct {
  const char *name;
  int arity;
  const char *fields[2]; // where none are given
  bool has_two_links;
} Signature;

static const Signature signatures[] = {{"list", 1, {"tl"}, false},
                                       {"lseg", 2, {"tl"}, false},
                                       {"tree", 1, {"l", "r"}, true},
                                       {"dlseg", 4, {"r", "l"}, true},
                                       {"xlseg", 4, {"l", "l"}, false}};

bool fields_are_default(const char *predicate, const Strings *fields) {
  const Signature *signature = signatures;
  while (strcmp(signature->name, predicate) != 0) signature++;
  for (int i = 0; i < fields->count; i++)
    if (strcmp(signature->fields[i], fields->items[i]) != 0) return false;
  return true;
}

static const Phrase *parse_predicate(Parser *parser, const Signature *signature) {
  Scanner *scanner = &parser->scanner;
  Phrase *call = phrase_here(parser, PHRASE_PREDICATE);
  call->name = take_name(parser).index;
  scanner_expect(scanner, "(");
  while (parser_sees_name_before(parser, ";")) {
    add_field(parser, call, parse_field(parser));
    scanner_take(scanner);
  }
  do add_part(parser, call, parse_term(parser));
  while (scanner_accept(scanner, ","));
  scanner_expect(scanner, ")");
  if (!signature) {
    if (scanner_accept(scanner, "-")) call->hole = parse_predicate(parser, NULL);
    return call;
  }
  vec_push(parser->arena, &parser->source->predicate_calls, call);
  int field_count = signature->fields[1] ? 2 : 1;
  if (call->fields.count == 0)
    for (int i = 0; i < field_count; i++)
      add_field(parser, call, parser_field(parser, signature->fields[i]));
  if (call->fields.count != field_count)
    reject(parser->source->rejection, call->position, "%s takes %s or none, not %d",
           signature->name, field_count == 1 ? "one field" : "two fields", call->fields.count);
  if (signature->has_two_links && call->fields.items[0] == call->fields.items[1])
    reject(parser->source->rejection, call->position, "the two fields of %s must differ",
           signature->name);
  if (call->parts.count != signature->arity)
    reject(parser->source->rejection, call->position, "%s takes %d argument%s, not %d",
           signature->name, signature->arity, signature->arity == 1 ? "" : "s", call->parts.count);
  return call;
}

static const Phrase *parse_conditional(Parser *parser) {
  Phrase *conditional = phrase_here(parser, PHRASE_CONDITIONAL);
  scanner_take(&parser->scanner);
  const Phrase *test = parse_formula(parser);
  bool is_constant = test->kind == PHRASE_FALSE || (test->kind == PHRASE_AND && !test->parts.count);
  if (test->kind != PHRASE_EQUAL && test->kind != PHRASE_UNEQUAL && !is_constant)
    reject(parser->source->rejection, test->position,
           "the test of a conditional formula must be one comparison, by == or !=");
  add_part(parser, conditional, test);
  scanner_expect(&parser->scanner, "then");
  add_part(parser, conditional, parse_formula(parser));
  scanner_expect(&parser->scanner, "else");
  add_part(parser, conditional, parse_formula(parser));
  return conditional;
}

static const Phrase *parse_conjunct(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Position position = scanner->next.position;
  if (scanner_accept(scanner, "emp")) return phrase_new(parser->source, PHRASE_AND, position);
  if (scanner_accept(scanner, "false")) return phrase_new(parser->source, PHRASE_FALSE, position);
  if (scanner_sees(scanner, "if")) return parse_conditional(parser);
  for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++)
    if (scanner_sees(scanner, signatures[i].name))
      return parse_predicate(parser, parser->is_library ? NULL : &signatures[i]);
  if (parser_sees_name_before(parser, "(")) {
    if (parser->is_library) return parse_predicate(parser, NULL);
    scanner_unexpected(scanner, "one of the predicates list, lseg, tree, dlseg and xlseg");
  }
  if (scanner_sees(scanner, "(") && !parenthesis_holds_term(parser)) {
    scanner_take(scanner);
    const Phrase *formula = parse_formula(parser);
    scanner_expect(scanner, ")");
    return formula;
  }
  if (!sees_term(scanner)) scanner_unexpected(scanner, "a formula");
  Phrase *atom = phrase_around(parser, PHRASE_POINTS_TO, parse_term(parser));
  if (scanner_accept(scanner, "|->")) return parse_contents(parser, atom);
  if (scanner_accept(scanner, "==")) atom->kind = PHRASE_EQUAL;
  else if (scanner_accept(scanner, "!=")) atom->kind = PHRASE_UNEQUAL;
  else scanner_unexpected(scanner, "'|->', '==' or '!='");
  add_part(parser, atom, parse_term(parser));
  return atom;
}

const Phrase *parse_formula(Parser *parser) {
  parser_descend(parser);
  Phrase *all = phrase_around(parser, PHRASE_AND, parse_conjunct(parser));
  while (scanner_accept(&parser->scanner, "*")) add_part(parser, all, parse_conjunct(parser));
  parser->depth--;
  return all->parts.count == 1 ? all->parts.items[0] : all;
}

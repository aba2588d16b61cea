// Statements and declarations.
#include "front/smallfoot/parser.h"

// Appends none or more, with commas between them.
static void parse_names(Parser *parser, const char *role, Names *names) {
  if (scanner_sees(&parser->scanner, ";") || scanner_sees(&parser->scanner, ")")) return;
  do vec_push(parser->arena, names, parse_name(parser, role));
  while (scanner_accept(&parser->scanner, ","));
}

static Bracket parse_bracket(Parser *parser, Position otherwise) {
  Scanner *scanner = &parser->scanner;
  Bracket bracket = {.position = scanner->next.position, .is_written = true};
  if (!scanner_accept(scanner, "[")) return bracket_omitted(parser->source, otherwise);
  Scanner start = *scanner;
  bracket.phrase = parse_formula(parser);
  bracket.text = scanner_text_since(scanner, start);
  if (!scanner_accept(scanner, "]")) scanner_unexpected(scanner, "'*' or ']'");
  return bracket;
}

static Phrases parse_values(Parser *parser) {
  Phrases values = {0};
  if (scanner_sees(&parser->scanner, ";") || scanner_sees(&parser->scanner, ")")) return values;
  do vec_push(parser->arena, &values, parse_value(parser));
  while (scanner_accept(&parser->scanner, ","));
  return values;
}

static Invocation parse_invocation(Parser *parser) {
  Invocation call = {.name = parse_name(parser, "the name of a procedure")};
  scanner_expect(&parser->scanner, "(");
  call.values = parse_values(parser);
  if (scanner_accept(&parser->scanner, ";")) {
    vec_each (value, &call.values) {
      if ((*value)->kind != PHRASE_NAME)
        reject(parser->source->rejection, (*value)->position,
               "only a variable can be passed by reference");
      phrase_names(parser->arena, *value, &call.references);
    }
    call.values = parse_values(parser);
  }
  scanner_expect(&parser->scanner, ")");
  return call;
}

static const Phrase *parse_test(Parser *parser) {
  scanner_expect(&parser->scanner, "(");
  const Phrase *test = parse_condition(parser);
  scanner_expect(&parser->scanner, ")");
  return test;
}

static void parse_address(Parser *parser, Command *command) {
  Scanner start = parser->scanner;
  command->address = parse_value(parser);
  command->address_text = scanner_text_since(&parser->scanner, start);
}

static void parse_assignment(Parser *parser, Command *command) {
  Scanner *scanner = &parser->scanner;
  command->name = parse_name(parser, "a variable");
  scanner_take(scanner);
  if (scanner_accept(scanner, "new")) {
    command->kind = COMMAND_NEW;
    scanner_expect(scanner, "(");
    scanner_expect(scanner, ")");
    return;
  }
  parse_address(parser, command);
  if (scanner_accept(scanner, "->")) {
    command->kind = COMMAND_LOOKUP;
    command->field = parse_field(parser);
  } else {
    command->kind = COMMAND_ASSIGN;
    command->value = g_steal_pointer(&command->address);
  }
}

static void parse_simple_command(Parser *parser, Command *command) {
  Scanner *scanner = &parser->scanner;
  if (scanner_accept(scanner, "dispose")) {
    command->kind = COMMAND_DISPOSE;
    parse_address(parser, command);
  } else if (parser_sees_name_before(parser, "=")) {
    parse_assignment(parser, command);
  } else if (parser_sees_name_before(parser, "(")) {
    command->kind = COMMAND_CALL;
    do vec_push(parser->arena, &command->calls, parse_invocation(parser));
    while (command->calls.count < 2 && scanner_accept(scanner, "||"));
  } else if (scanner->next.kind == LEXEME_NAME || scanner->next.kind == LEXEME_NUMBER ||
             scanner_sees(scanner, "(") || scanner_sees(scanner, "+") ||
             scanner_sees(scanner, "-")) {
    command->kind = COMMAND_MUTATE;
    parse_address(parser, command);
    if (!scanner_accept(scanner, "->")) scanner_unexpected(scanner, "'=', '->' or '('");
    command->field = parse_field(parser);
    scanner_expect(scanner, "=");
    command->value = parse_value(parser);
  } else {
    scanner_unexpected(scanner, "a statement");
  }
  scanner_expect(scanner, ";");
}

static Command *command_here(Parser *parser) {
  Command block = {COMMAND_BLOCK, .position = parser->scanner.next.position};
  return arena_copy(parser->arena, &block, sizeof block);
}

static void parse_part(Parser *parser, Command *whole);

// Returns where the closing brace is.
static Position parse_rest_of_block(Parser *parser, Command *block) {
  while (!scanner_sees(&parser->scanner, "}")) {
    if (parser->scanner.next.kind == LEXEME_END) scanner_unexpected(&parser->scanner, "'}'");
    parse_part(parser, block);
  }
  return scanner_take(&parser->scanner).position;
}

static void parse_part(Parser *parser, Command *whole) {
  Scanner *scanner = &parser->scanner;
  Command *command = command_here(parser);
  vec_push(parser->arena, &whole->parts, command);
  parser_descend(parser);
  if (scanner_accept(scanner, "{")) {
    parse_rest_of_block(parser, command);
  } else if (scanner_accept(scanner, "if")) {
    command->kind = COMMAND_IF;
    command->value = parse_test(parser);
    parse_part(parser, command);
    if (scanner_accept(scanner, "else")) parse_part(parser, command);
  } else if (scanner_accept(scanner, "while")) {
    command->kind = COMMAND_WHILE;
    command->value = parse_test(parser);
    command->invariant = parse_bracket(parser, command->position);
    parse_part(parser, command);
  } else if (scanner_accept(scanner, "with")) {
    command->kind = COMMAND_WITH;
    command->name = parse_name(parser, "the name of a resource");
    scanner_expect(scanner, "when");
    command->value = parse_test(parser);
    parse_part(parser, command);
  } else {
    parse_simple_command(parser, command);
  }
  parser->depth--;
}

static void parse_procedure(Parser *parser) {
  Scanner *scanner = &parser->scanner;
  Procedure *procedure = arena_one(parser->arena, Procedure);
  procedure->name = parse_name(parser, "a procedure or a resource");
  scanner_expect(scanner, "(");
  parse_names(parser, "a parameter", &procedure->variables);
  if (scanner_accept(scanner, ";")) {
    procedure->reference_count = procedure->variables.count;
    parse_names(parser, "a parameter", &procedure->variables);
  }
  procedure->parameter_count = procedure->variables.count;
  scanner_expect(scanner, ")");
  procedure->pre = parse_bracket(parser, procedure->name.position);
  procedure->body = command_here(parser);
  scanner_expect(scanner, "{");
  while (scanner_accept(scanner, "local")) {
    parse_names(parser, "a variable", &procedure->variables);
    scanner_expect(scanner, ";");
  }
  procedure->post = parse_bracket(parser, parse_rest_of_block(parser, procedure->body));
  vec_push(parser->arena, &parser->source->procedures, procedure);
}

static void parse_resource(Parser *parser) {
  Resource *resource = arena_one(parser->arena, Resource);
  resource->name = parse_name(parser, "the name of a resource");
  resource->index = parser->source->resources.count;
  scanner_expect(&parser->scanner, "(");
  parse_names(parser, "a variable", &resource->protected);
  scanner_expect(&parser->scanner, ")");
  if (!scanner_sees(&parser->scanner, "["))
    scanner_unexpected(&parser->scanner, "the resource's invariant, in square brackets");
  resource->invariant = parse_bracket(parser, resource->name.position);
  vec_push(parser->arena, &parser->source->resources, resource);
}

static void parse_field_declaration(Parser *parser) {
  static const char *const usual[] = {"hd", "tl", "d", "l", "r"};
  Source *source = parser->source;
  if (parser_sees_name_before(parser, ",") || parser_sees_name_before(parser, ";")) {
    do vec_push(source->arena, &source->zeroed_fields, parse_field(parser));
    while (scanner_accept(&parser->scanner, ","));
    scanner_expect(&parser->scanner, ";");
  } else if (!scanner_accept(&parser->scanner, ";")) {
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
      vec_push(source->arena, &source->zeroed_fields, source_name(source, usual[i]));
  }
}

void source_parse_program(Source *source, Scanner scanner) {
  Parser parser = {source, source->arena, scanner, .is_library = false};
  parse_field_declaration(&parser);
  while (parser.scanner.next.kind != LEXEME_END)
    if (scanner_accept(&parser.scanner, "resource")) parse_resource(&parser);
    else parse_procedure(&parser);
}

// The head of a definition has the form of a call.
void source_parse_definitions(Source *source, Scanner scanner) {
  Parser parser = {source, source->arena, scanner, .is_library = true};
  while (parser.scanner.next.kind != LEXEME_END) {
    Definition definition = {.head = parse_formula(&parser)};
    scanner_expect(&parser.scanner, "=");
    definition.body = parse_formula(&parser);
    scanner_expect(&parser.scanner, ";");
    vec_push(source->arena, &source->definitions, definition);
  }
}

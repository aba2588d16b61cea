// S-expressions, names and errors.
#include "front/smt/reader.h"

void reader_fail(Reader *reader, const Expression *place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  reader->error = (Diagnostic){{reader->file, place->line, place->column},
                               arena_vformat(reader->arena, format, arguments)};
  va_end(arguments);
  longjmp(reader->escape, 1);
}

void reader_decline(Reader *reader, const Expression *place, const char *what) {
  if (!reader->unsupported.message)
    reader->unsupported = (Diagnostic){{reader->file, place->line, place->column},
                                       arena_format(reader->arena, "%s is not supported", what)};
  longjmp(reader->escape, 1);
}

Name *reader_name(Reader *reader, const char *text) {
  Name *name = g_hash_table_lookup(reader->names, text);
  if (name) return name;
  name = arena_one(reader->arena, Name);
  name->text = arena_string(reader->arena, text);
  g_hash_table_insert(reader->names, (char *)name->text, name);
  return name;
}

static void advance(Reader *reader) {
  char passed = *reader->at++;
  if (passed == '\n' || (passed == '\r' && (reader->at == reader->end || *reader->at != '\n'))) {
    reader->line++;
    reader->line_start = reader->at;
  }
}

static void skip_blanks(Reader *reader) {
  for (bool in_comment = false; reader->at < reader->end; advance(reader)) {
    char next = *reader->at;
    in_comment = next == ';' || (in_comment && next != '\n' && next != '\r');
    if (!in_comment && !g_ascii_isspace(next)) return;
  }
}

static Expression here(const Reader *reader) {
  return (Expression){.line = reader->line, .column = (int)(reader->at - reader->line_start) + 1};
}

static bool is_symbol_character(char character) {
  return g_ascii_isalnum(character) || (character && strchr("~!@$%^&*_-+=<>.?/:#'", character));
}

static void read_quoted(Reader *reader, Expression *token) {
  char quote = *reader->at++;
  for (; reader->at < reader->end && *reader->at != quote; advance(reader))
    g_string_append_c(reader->spelling, *reader->at ? *reader->at : '?');
  if (reader->at == reader->end) reader_fail(reader, token, "this %c is never closed", quote);
  reader->at++;
  token->kind = quote == '|' ? EXPRESSION_NAME : EXPRESSION_OTHER;
}

static void read_word(Reader *reader, Expression *token) {
  const char *start = reader->at;
  bool is_numeral = true;
  for (; reader->at < reader->end && is_symbol_character(*reader->at); reader->at++)
    is_numeral &= g_ascii_isdigit(*reader->at);
  if (reader->at == start) {
    if (g_ascii_isgraph(*start)) reader_fail(reader, token, "unexpected '%c'", *start);
    reader_fail(reader, token,
                "unexpected byte 0x%02X; outside comments, strings and |quoted names| the text "
                "must be ASCII",
                (unsigned char)*start);
  }
  g_string_append_len(reader->spelling, start, reader->at - start);
  if (is_numeral) token->kind = EXPRESSION_NUMERAL;
  else
    token->kind =
        g_ascii_isdigit(*start) || strchr(":#", *start) ? EXPRESSION_OTHER : EXPRESSION_NAME;
}

static Expression read_expression(Reader *reader, int depth) {
  Expression expression = here(reader);
  if (*reader->at != '(') {
    g_string_truncate(reader->spelling, 0);
    if (*reader->at == '|' || *reader->at == '"') read_quoted(reader, &expression);
    else read_word(reader, &expression);
    expression.name = reader_name(reader, reader->spelling->str);
    return expression;
  }
  if (depth == SMT_DEEPEST_NESTING)
    reader_fail(reader, &expression, "parentheses are nested more than %d deep",
                SMT_DEEPEST_NESTING);
  for (reader->at++;;) {
    skip_blanks(reader);
    if (reader->at == reader->end) reader_fail(reader, &expression, "this ( is never closed");
    if (*reader->at == ')') break;
    vec_push(reader->arena, &expression.items, read_expression(reader, depth + 1));
  }
  reader->at++;
  return expression;
}

bool reader_next_command(Reader *reader, Expression *command) {
  skip_blanks(reader);
  if (reader->at == reader->end) return false;
  *command = read_expression(reader, 0);
  return true;
}

const Expression *expect_list(Reader *reader, const Expression *expression, int count,
                              const char *form) {
  if (expression->kind != EXPRESSION_LIST || (count >= 0 && expression->items.count != count))
    reader_fail(reader, expression, "expected %s", form);
  return expression->items.items;
}

Name *expect_name(Reader *reader, const Expression *expression) {
  if (expression->kind != EXPRESSION_NAME) reader_fail(reader, expression, "expected a name");
  return expression->name;
}

const SmtSort *expect_sort(Reader *reader, const Expression *expression) {
  if (expression->kind == EXPRESSION_LIST || expression_is(expression, "Real"))
    reader_fail(reader, expression, "expected Int, Bool or a declared sort");
  const Name *name = expect_name(reader, expression);
  if (!name->sort) reader_fail(reader, expression, "unknown sort '%s'", name->text);
  return name->sort;
}

void reader_bind(Reader *reader, Name *name, Typed value) {
  vec_push(reader->arena, &reader->shadows, (Shadow){name, name->meaning});
  name->meaning =
      arena_copy(reader->arena, &(Meaning){MEANING_VALUE, .value = value}, sizeof(Meaning));
}

void reader_leave_scope(Reader *reader, int count) {
  for (; reader->shadows.count > count; reader->shadows.count--)
    vec_last(&reader->shadows)->name->meaning = vec_last(&reader->shadows)->hidden;
}

Typed reader_variable(Reader *reader, const Expression *sort) {
  Typed variable = {.sort = expect_sort(reader, sort)};
  if (variable.sort->kind != SMT_INT && variable.sort->kind != SMT_LOCATION)
    reader_decline(reader, sort, "a variable that is not a number or a location");
  variable.term = term_fresh(variable.sort->kind == SMT_INT ? SORT_INTEGER : SORT_POINTER);
  return variable;
}

void reader_bind_variables(Reader *reader, const Expression *list, Heap *owner) {
  expect_list(reader, list, -1, "a list of sorted variables");
  vec_each (item, &list->items) {
    const Expression *pair = expect_list(reader, item, 2, "(NAME SORT)");
    Typed variable = reader_variable(reader, &pair[1]);
    reader_bind(reader, expect_name(reader, &pair[0]), variable);
    vec_push(reader->arena, &owner->slots, (Value){variable.term, false});
  }
}

// Records of different kinds must differ in size, so each is longer than all before it.
Layout *reader_new_layout(Reader *reader, const char *name) {
  Layout *layout = arena_one(reader->arena, Layout);
  *layout = (Layout){LAYOUT_STRUCT, name, .size = ++reader->record_bytes};
  return layout;
}

void reader_add_field(Reader *reader, Layout *layout, const char *name, const SmtSort *sort) {
  Layout *field = arena_one(reader->arena, Layout);
  *field = (Layout){LAYOUT_SCALAR, sort->name, 1,
                    .scalar = {sort->kind == SMT_INT ? SCALAR_UNBOUNDED : SCALAR_POINTER, 8}};
  vec_push(reader->arena, &layout->fields, (Field){name, layout->fields.count, 0, field});
  layout->size = ++reader->record_bytes;
}

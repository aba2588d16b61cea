// printf and its kin, with a constant format. Proofs get a summary with no loop over the format:
// the strings are read, and the length is a sum over the fields. A replay calls the model, unless
// the text goes to a stream and the result is not used.
#include "front/c/library.h"
#include "front/c/reader.h"

enum { MOST_EXACT_FIELDS = 2, WIDEST_FIELD = 1 << 20 };

typedef struct {
  char letter;
  const char *flags, *modifier;
  int64_t width;     // negative if it is an argument
  int64_t precision; // negative if there is none, or if it is an argument
  bool takes_precision;
  int argument; // the index of the value
  Node *length; // of the field, once the summary has it
} Conversion;

typedef enum { TO_OUTPUT, TO_STREAM, TO_BUFFER, TO_BOUNDED_BUFFER } Target;

typedef struct {
  Reader *reader;
  Target target;
  Nodes values; // all the arguments
  VEC(Conversion) conversions;
  int64_t plain_length; // outside conversions
} Print;

static const char *take_span(Arena *arena, const char **format, const char *set) {
  const char *span = arena_format(arena, "%.*s", (int)strspn(*format, set), *format);
  *format += strlen(span);
  return span;
}

// Negative for a star, which takes an argument.
static int64_t take_count(Arena *arena, const char **format, int *argument) {
  if (**format != '*') return g_ascii_strtoll(take_span(arena, format, "0123456789"), NULL, 10);
  ++*format, ++*argument;
  return -1;
}

static int integer_bits(const Print *print, const Conversion *conversion) {
  const char *modifier = conversion->modifier;
  if (!*modifier || *modifier == 'h') return 32;
  return !modifier[1] && strchr("lzt", *modifier) ? print->reader->types->pointer_bits : 64;
}

// A value that is passed in another kind of register, or in more words, shifts the later ones.
static bool is_passed_as_read(const Print *print, const Conversion *conversion) {
  const Type *type = print->values.items[conversion->argument]->type;
  int word = print->reader->types->pointer_bits;
  if (!type_is_scalar(type)) return false;
  if (strchr("aAeEfFgG", conversion->letter))
    return type_is(type, SCALAR_FLOAT) && (type->layout.size > 8) == (*conversion->modifier == 'L');
  return !type_is(type, SCALAR_FLOAT) &&
         MAX(8 * type->layout.size, word) == MAX(integer_bits(print, conversion), word);
}

// False if the format asks for something that has no summary.
static bool parse_format(Print *print, const char *format, int argument) {
  Arena *arena = print->reader->arena;
  while (*format) {
    if (*format != '%' || format[1] == '%') {
      print->plain_length++;
      format += *format == '%' ? 2 : 1;
      continue;
    }
    format++;
    Conversion conversion = {.flags = take_span(arena, &format, "-+ #'0"), .precision = -1};
    conversion.width = take_count(arena, &format, &argument);
    if (*format == '.') {
      conversion.takes_precision = *++format == '*';
      conversion.precision = take_count(arena, &format, &argument);
    }
    conversion.modifier = take_span(arena, &format, "hlLqjzt");
    conversion.letter = *format++;
    conversion.argument = argument++;
    if (!conversion.letter || !strchr("diouxXcpsaAeEfFgG", conversion.letter) ||
        argument > print->values.count || !is_passed_as_read(print, &conversion) ||
        MAX(conversion.width, conversion.precision) > WIDEST_FIELD ||
        (strchr("cs", conversion.letter) && *conversion.modifier) ||
        (conversion.letter == 's' &&
         !type_is(print->values.items[conversion.argument]->type, SCALAR_POINTER)))
      return false;
    vec_push(arena, &print->conversions, conversion);
  }
  return true;
}

bool read_format_matches(Reader *reader, const char *format, const Nodes *values, Ints *strings) {
  Print print = {reader, .values = *values};
  if (!parse_format(&print, format, 0)) return false;
  vec_each (conversion, &print.conversions)
    if (conversion->letter == 's') vec_push(reader->arena, strings, conversion->argument);
  return true;
}

static Node *precision_of(const Print *print, const Conversion *conversion) {
  Reader *reader = print->reader;
  return conversion->takes_precision
             ? print->values.items[conversion->argument - 1]
             : node_constant(reader, reader->types->integer, num(conversion->precision));
}

static int most_digits(const Print *print, const Conversion *conversion) {
  int bits = integer_bits(print, conversion);
  if (conversion->letter == 'o') return (bits + 2) / 3;
  return strchr("xX", conversion->letter) ? bits / 4 : bits * 10 / 32;
}

// Of a number, without padding.
static int64_t longest_text(const Print *print, const Conversion *conversion) {
  enum { POINTER = 19, EXPONENT = 12, MANTISSA = 28, DOUBLE = 311, LONG_DOUBLE = 4935 };
  int64_t precision = conversion->precision;
  switch (g_ascii_tolower(conversion->letter)) {
  case 'p': return POINTER + MAX(precision, 0);
  case 'a': return EXPONENT + MAX(precision, MANTISSA);
  case 'e':
  case 'g': return EXPONENT + (precision < 0 ? 6 : precision);
  case 'f':
    return (integer_bits(print, conversion) == 32 || !strcmp(conversion->modifier, "l")
                ? DOUBLE
                : LONG_DOUBLE) +
           (precision < 0 ? 6 : precision);
  default:
    return MAX(most_digits(print, conversion), precision) + (strchr("di", conversion->letter) ? 1
                                                             : strchr(conversion->flags, '#') ? 2
                                                                                              : 0);
  }
}

// Whether the field is only a sign and the digits of its argument.
static bool is_plain_integer(const Print *print, const Conversion *conversion) {
  const Type *type = print->values.items[conversion->argument]->type;
  return strchr("diuxX", conversion->letter) && conversion->precision < 0 &&
         !strpbrk(conversion->flags, "+ #") && type_is_integer(type) &&
         type->layout.scalar.bits == integer_bits(print, conversion);
}

static Node *read_field(const Print *print, const Conversion *conversion, bool is_exact) {
  Reader *reader = print->reader;
  Type *size = reader->types->size;
  Node *value = print->values.items[conversion->argument],
       *width = node_size(reader, conversion->width);
  if (conversion->letter == 'c') return node_size(reader, MAX(conversion->width, 1));
  if (conversion->letter == 's')
    return READ_MODEL_CALL(reader, "__model_string_field", size, value, width,
                           precision_of(print, conversion));
  if (print->target != TO_BUFFER || !is_plain_integer(print, conversion))
    return READ_MODEL_CALL(
        reader, "__model_field_between", size,
        node_size(reader, MAX(conversion->width, conversion->precision != 0)),
        node_size(reader, MAX(conversion->width, longest_text(print, conversion))));
  bool is_signed = strchr("di", conversion->letter);
  const char *modifier = conversion->modifier;
  int bits = *modifier != 'h' ? value->type->layout.scalar.bits : modifier[1] ? 8 : 16;
  Type *type =
      type_scalar(reader->types, "integer", is_signed ? SCALAR_SIGNED : SCALAR_UNSIGNED, bits);
  const char *model = arena_format(reader->arena, "__model_%s_%s",
                                   is_signed ? "signed" : "unsigned", is_exact ? "field" : "bound");
  return READ_MODEL_CALL(reader, model, size, node_convert(reader, value, type), width,
                         node_size(reader, strchr("xX", conversion->letter) ? 16 : 10),
                         node_size(reader, most_digits(print, conversion)));
}

// The length that follows the value splits paths, so it is kept for where a buffer must hold the
// text.
static Node *read_length(const Print *print, Node *block) {
  Reader *reader = print->reader;
  int integers = 0;
  vec_each (conversion, &print->conversions) integers += is_plain_integer(print, conversion);
  Node *length = node_size(reader, print->plain_length);
  vec_each (conversion, &print->conversions) {
    bool is_exact = integers <= MOST_EXACT_FIELDS;
    conversion->length = reader_save(reader, block, read_field(print, conversion, is_exact));
    length = node_arithmetic(reader, IR_ADD, "+", length, conversion->length);
  }
  return reader_save(reader, block, length);
}

static Node *read_summary(const Print *print, const LibraryCall *call) {
  Reader *reader = print->reader;
  Types *types = reader->types;
  Node *const *values = print->values.items;
  Node *block = node_new(reader, NODE_BLOCK, types->none, NULL, NULL);
  Node *length = read_length(print, block);
  if (print->target <= TO_STREAM)
    return node_sequence(
        reader, block,
        READ_MODEL_CALL(reader, "__model_print_to_stream", types->integer,
                        print->target == TO_STREAM
                            ? values[0]
                            : node_standard_stream(reader, "stdout", types->address),
                        length));
  Node *size = print->target == TO_BUFFER
                   ? node_constant(reader, types->size, scalar_max(types->size->layout.scalar))
                   : values[1];
  vec_each (conversion, &print->conversions) {
    if (conversion->letter != 's' || read_constant_string(reader, call, conversion->argument))
      continue;
    bool reads_nul = conversion->precision < 0 && !conversion->takes_precision;
    node_append(reader, block,
                READ_MODEL_CALL(reader, "__model_print_apart", types->none, values[0], size, length,
                                values[conversion->argument],
                                node_arithmetic(reader, IR_ADD, "+", conversion->length,
                                                node_size(reader, reads_nul))));
  }
  return node_sequence(
      reader, block,
      READ_MODEL_CALL(reader, "__model_print_to_buffer", types->integer, values[0], size, length,
                      node_constant(reader, types->integer, num(!call->is_discarded))));
}

// NULL if a star makes a field as long as one likes.
static Node *read_counted(Print *print, const LibraryCall *call) {
  Reader *reader = print->reader;
  vec_each (conversion, &print->conversions)
    if (conversion->width < 0 || (conversion->takes_precision && conversion->letter != 's'))
      return NULL;
  vec_each (value, &print->values)
    if (!type_is_scalar((*value)->type)) return NULL;
  Symbol *model = library_find(reader->linker, call->name);
  if (link_is_defined(model)) return NULL;
  Node *block = node_new(reader, NODE_BLOCK, call->type, NULL, NULL);
  vec_each (value, &print->values) *value = reader_save(reader, block, *value);
  // The pack of arguments exists only in a replay.
  Scope *outer = reader_open_temporaries(reader);
  Node *exact = reader_close_temporaries(
      reader, outer, read_direct_call(reader, model, reader->types->integer, &print->values));
  Node *is_exact = read_model_call(reader, "__model_is_exact", reader->types->integer, NULL, 0);
  node_append(reader, block,
              node_choice(reader, call->type, is_exact, exact, read_summary(print, call)));
  return block;
}

// All that is left is to read the strings, and to check a stream that is not a standard one.
static Node *read_uncounted(Print *print, const LibraryCall *call, int stream) {
  Reader *reader = print->reader;
  Type *none = reader->types->none;
  Node **values = print->values.items;
  if (stream >= 0 && values[stream]->kind == NODE_BUILTIN &&
      values[stream]->builtin == BUILTIN_STREAM)
    stream = -1;
  bool *is_needed = arena_array(reader->arena, bool, print->values.count + 1);
  if (stream >= 0) is_needed[stream] = true;
  vec_each (conversion, &print->conversions)
    if (conversion->letter == 's' && !read_constant_string(reader, call, conversion->argument))
      is_needed[conversion->argument] =
          is_needed[conversion->argument - conversion->takes_precision] = true;
  Node *block = node_new(reader, NODE_BLOCK, call->type, NULL, NULL);
  for (int i = 0; i < print->values.count; i++)
    if (is_needed[i] && type_is_scalar(values[i]->type))
      values[i] = reader_save(reader, block, values[i]);
    else node_append(reader, block, values[i]);
  vec_each (conversion, &print->conversions) {
    Node *string = values[conversion->argument];
    if (conversion->letter != 's' || !is_needed[conversion->argument]) continue;
    node_append(reader, block,
                conversion->takes_precision || conversion->precision >= 0
                    ? READ_MODEL_CALL(reader, "__model_print_prefix", none, string,
                                      precision_of(print, conversion))
                    : READ_MODEL_CALL(reader, "__model_print_string", none, string));
  }
  if (stream >= 0)
    node_append(reader, block,
                READ_MODEL_CALL(reader, "__model_put", none, values[stream],
                                node_size(reader, print->plain_length + print->conversions.count)));
  node_append(
      reader, block,
      node_convert(reader, node_constant(reader, reader->types->integer, num(0)), call->type));
  block->has_effects = true;
  return block;
}

Node *read_print(Reader *reader, const LibraryCall *call) {
  static const struct {
    const char *name, *format; // NULL if it is an argument
    Target target;
    int stream, first; // indexes of the stream or -1, and of the first value
  } functions[] = {
      {"printf", NULL, TO_OUTPUT, -1, 1},  {"fprintf", NULL, TO_STREAM, 0, 2},
      {"sprintf", NULL, TO_BUFFER, -1, 2}, {"snprintf", NULL, TO_BOUNDED_BUFFER, -1, 3},
      {"puts", "%s", TO_OUTPUT, -1, 0},    {"fputs", "%s", TO_STREAM, 1, 0},
      {"putchar", "%c", TO_OUTPUT, -1, 0}, {"fputc", "%c", TO_STREAM, 1, 0},
      {"putc", "%c", TO_STREAM, 1, 0},     {"fflush", "", TO_STREAM, 0, 1}};
  size_t which = 0;
  while (which < G_N_ELEMENTS(functions) && strcmp(functions[which].name, call->name) != 0) which++;
  if (which == G_N_ELEMENTS(functions)) return NULL;

  Print print = {reader, functions[which].target, .values = call->arguments};
  vec_unshare(reader->arena, &print.values);
  int stream = functions[which].stream, first = functions[which].first;
  const char *implied = functions[which].format;
  const char *format = implied ? implied : read_constant_string(reader, call, first - 1);
  if (!format || stream >= print.values.count || !parse_format(&print, format, first)) return NULL;
  // fflush also takes a null pointer.
  if (implied && !*implied && print.values.items[stream]->kind != NODE_BUILTIN) return NULL;
  if (call->is_discarded && print.target <= TO_STREAM) return read_uncounted(&print, call, stream);
  return implied ? NULL : read_counted(&print, call);
}

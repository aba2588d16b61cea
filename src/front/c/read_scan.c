// scanf and its kin, with a constant format: some of the first conversions store arbitrary values.
#include "front/c/reader.h"

#include <fnmatch.h>

typedef struct {
  Reader *reader;
  Node *text;    // what sscanf reads; null for a stream
  Nodes stores;  // one for each conversion that assigns
  bool is_plain; // only words, integers and spaces, so that any outcome can really occur
  bool starts_with_word;
} Scan;

// The bytes that a conversion of a number stores; 0 if the modifier is not known.
static int number_size(const Types *types, const char *modifier, bool is_real) {
  int word = types->pointer_bits / 8;
  if (!*modifier) return 4;
  if (is_real) return strcmp(modifier, "l") != 0 ? 0 : 8;
  if (!strcmp(modifier, "hh") || !strcmp(modifier, "h")) return modifier[1] ? 1 : 2;
  if (!strcmp(modifier, "ll") || !strcmp(modifier, "j")) return 8;
  return !modifier[1] && strchr("lzt", *modifier) ? word : 0;
}

// NULL if the conversion has no model.
static Node *read_store(Scan *scan, char letter, const char *modifier, int64_t width, Node *to) {
  Reader *reader = scan->reader;
  Type *none = reader->types->none;
  if (!type_is(to->type, SCALAR_POINTER)) return NULL;
  if (strchr("sc[", letter) && *modifier) return NULL;
  scan->is_plain &= letter == 's' || (strchr("diouxX", letter) && !width && *modifier != 'h');
  scan->starts_with_word |= letter == 's' && !scan->stores.count;
  if (letter == 's' || letter == '[')
    return READ_MODEL_CALL(
        reader, "__model_scan_word", reader->types->size, to,
        width ? node_size(reader, width)
              : node_constant(reader, reader->types->size,
                              scalar_max(reader->types->difference->layout.scalar)),
        scan->text);
  if (letter == 'c')
    return width > 1
               ? NULL
               : READ_MODEL_CALL(reader, "__model_scan_bytes", none, to, node_size(reader, 1));
  bool is_real = strchr("aAeEfFgG", letter);
  int size =
      is_real || strchr("diouxX", letter) ? number_size(reader->types, modifier, is_real) : 0;
  if (!size) return NULL;
  if (is_real || size < 4)
    return READ_MODEL_CALL(reader, "__model_scan_bytes", none, to, node_size(reader, size));
  return READ_MODEL_CALL(reader, size == 4 ? "__model_scan_int" : "__model_scan_long", none, to);
}

static bool read_stores(Scan *scan, const char *format, Node *const *targets, Node *const *written,
                        int count) {
  Arena *arena = scan->reader->arena;
  while (*format) {
    if (*format != '%' || format[1] == '%') {
      scan->is_plain &= g_ascii_isspace(*format);
      format += *format == '%' ? 2 : 1;
      continue;
    }
    bool assigns = *++format != '*';
    format += !assigns;
    int64_t width =
        g_ascii_isdigit(*format) ? MIN(g_ascii_strtoll(format, NULL, 10), INT32_MAX) : 0;
    format += strspn(format, "0123456789");
    const char *modifier = arena_format(arena, "%.*s", (int)strspn(format, "hlLqjzt"), format);
    format += strlen(modifier);
    char letter = *format++;
    if (letter == '[') {
      format += *format == '^';
      format = *format ? strchr(format + 1, ']') : NULL;
      if (!format) return false;
      format++;
    }
    scan->is_plain &= assigns;
    if (!letter || (assigns && scan->stores.count == count)) return false;
    if (!assigns) continue;
    Node *store = read_store(scan, letter, modifier, width, targets[scan->stores.count]);
    if (!store) return false;
    if (strchr("s[", letter))
      store = read_string_room(scan->reader, written[scan->stores.count], store);
    vec_push(arena, &scan->stores, store);
  }
  // A space at the end reads ahead, and may meet the end of the input.
  scan->is_plain &= scan->stores.count && !g_ascii_isspace(format[-1]);
  return true;
}

Node *read_scan(Reader *reader, const LibraryCall *call) {
  if (!g_str_has_suffix(call->name, "scanf") ||
      fnmatch("?(__isoc??_)?(s|f)scanf", call->name, FNM_EXTMATCH) != 0)
    return NULL;
  Types *types = reader->types;
  bool reads_text = g_str_has_suffix(call->name, "sscanf");
  int first = reads_text || g_str_has_suffix(call->name, "fscanf") ? 2 : 1;
  const char *format = read_constant_string(reader, call, first - 1);
  Node *block = node_new(reader, NODE_BLOCK, call->type, NULL, NULL);
  Nodes values = {0};
  vec_each (argument, &call->arguments) {
    if (!type_is_scalar((*argument)->type)) format = NULL;
    else vec_push(reader->arena, &values, reader_save(reader, block, *argument));
  }
  Scan scan = {reader,
               reads_text && format ? values.items[0]
                                    : node_constant(reader, types->address, num(0)),
               .is_plain = true};
  if (!format || !read_stores(&scan, format, values.items + first, call->arguments.items + first,
                              values.count - first))
    return node_unmodelled(reader, call->type, "scanf with this format");

  Node *count = node_constant(reader, types->integer, num(scan.stores.count));
  Node *done = reader_save(
      reader, block,
      reads_text
          ? READ_MODEL_CALL(reader, "__model_scan_string", types->integer, scan.text, count)
          : READ_MODEL_CALL(reader, "__model_scan_stream", types->integer,
                            first == 2 ? values.items[0]
                                       : node_standard_stream(reader, "stdin", types->address),
                            count, node_constant(reader, types->integer, num(scan.is_plain)),
                            node_constant(reader, types->integer, num(scan.starts_with_word))));
  for (int i = 0; i < scan.stores.count; i++) {
    Node *is_done =
        node_compare(reader, RELATION_LT, node_constant(reader, types->integer, num(i)), done);
    node_append(reader, block,
                node_choice(reader, types->none, is_done, scan.stores.items[i], NULL));
  }
  node_append(reader, block, node_convert(reader, done, call->type));
  return block;
}

#include "report/excerpt.h"

enum { TAB_WIDTH = 8, LONGEST_LINE = 160, REPLACEMENT_CHARACTER = 0xFFFD };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

// Format characters count, because they can reorder the text around them.
static bool is_control(gunichar character) {
  GUnicodeType type = g_unichar_type(character);
  return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
         type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

static int screen_width(gunichar character) {
  return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

int excerpt_append_printable(GString *out, int column, const char *bytes, size_t length) {
  for (const char *end = bytes + length; bytes < end;) {
    gunichar character = g_utf8_get_char_validated(bytes, end - bytes);
    bool is_valid = g_unichar_validate(character);
    bytes = is_valid ? g_utf8_next_char(bytes) : bytes + 1;
    if (character == '\t') {
      do g_string_append_c(out, ' ');
      while (++column % TAB_WIDTH);
      continue;
    }
    if (!is_valid || is_control(character)) character = REPLACEMENT_CHARACTER;
    g_string_append_unichar(out, character);
    column += screen_width(character);
  }
  return column;
}

static const char *line_end(const char *at, const char *end) {
  while (at < end && *at != '\n' && *at != '\r') at++;
  return at;
}

// Lines end in LF, CR or CRLF. NULL if there are fewer lines.
static const char *line_start(const char *at, const char *end, int line) {
  for (; line > 1; line--) {
    at = line_end(at, end);
    if (at == end) return NULL;
    at += at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
  }
  return at;
}

// Moves forward, if need be, so as not to split a UTF-8 sequence.
static const char *character_boundary(const char *at, const char *end) {
  for (int moved = 0; moved < 3 && at < end && (*at & 0xC0) == 0x80; moved++) at++;
  return at;
}

static char *show_line(const char *start, const char *place, const char *end, int *caret) {
  const char *from = start, *to = end;
  if (end - start > LONGEST_LINE) {
    from = character_boundary(place - MIN(place - start, LONGEST_LINE / 4), place);
    to = character_boundary(place + MIN(end - place, LONGEST_LINE / 4), end);
  }
  GString *text = g_string_new(from > start ? "..." : "");
  *caret = excerpt_append_printable(text, (int)text->len, from, (size_t)(place - from));
  excerpt_append_printable(text, *caret, place, (size_t)(to - place));
  if (to < end) g_string_append(text, "...");
  return g_string_free(text, FALSE);
}

// Sets the bounds of the file's text, after any byte order mark. NULL if it has none.
static GMappedFile *map_source(const char *name, const char **start, const char **end) {
  // A #line directive can name anything, and opening a pipe would block.
  if (!name || !g_file_test(name, G_FILE_TEST_IS_REGULAR)) return NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(name, FALSE, NULL);
  if (!file || g_mapped_file_get_length(file) == 0) return NULL;
  *start = g_mapped_file_get_contents(file);
  *end = *start + g_mapped_file_get_length(file);
  size_t mark_length = strlen(byte_order_mark);
  if ((size_t)(*end - *start) >= mark_length && memcmp(*start, byte_order_mark, mark_length) == 0)
    *start += mark_length;
  return g_steal_pointer(&file);
}

char *excerpt_read(Position position, int *caret) {
  if (position.line < 1 || position.column < 1) return NULL;
  const char *start, *end;
  g_autoptr(GMappedFile) file = map_source(position.file, &start, &end);
  if (!file) return NULL;
  start = line_start(start, end, position.line);
  if (!start) return NULL;
  end = line_end(start, end);
  return show_line(start, start + MIN(position.column - 1, end - start), end, caret);
}

GHashTable *excerpt_sources_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

const char *excerpt_line(GHashTable *sources, const char *file, int line) {
  GPtrArray *lines = g_hash_table_lookup(sources, file);
  if (!lines) {
    lines = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(sources, g_strdup(file), lines);
    const char *at = NULL, *end = NULL;
    g_autoptr(GMappedFile) mapped = map_source(file, &at, &end);
    for (; mapped && at && at < end; at = line_start(at, end, 2))
      g_ptr_array_add(lines, g_strndup(at, (size_t)(line_end(at, end) - at)));
  }
  return line >= 1 && line <= (int)lines->len ? lines->pdata[line - 1] : NULL;
}

#include "driver/insertion.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>

typedef struct {
  size_t offset;
  const Insertion *insertion;
} Placed;

// As for the parser, a line ends in LF, CR or CRLF.
static bool is_last_of_line(FileText source, size_t offset) {
  const char *at = source.text + offset;
  return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static size_t line_start(FileText source, size_t offset) {
  while (offset && !is_last_of_line(source, offset - 1)) offset--;
  return offset == 0 && g_str_has_prefix(source.text, "\xEF\xBB\xBF") ? 3 : offset;
}

static size_t offset_of(FileText source, Position position) {
  size_t offset = 0;
  for (int line = 1; line < position.line && offset < source.length; offset++)
    line += is_last_of_line(source, offset);
  return MIN(offset + (size_t)position.column - 1, source.length);
}

// Whether the line before the one that starts there is no part of a declaration that goes on.
static bool follows_boundary(FileText source, size_t start) {
  if (start <= line_start(source, 0)) return true;
  size_t earlier = line_start(source, start - 1);
  g_autofree char *line = g_strstrip(g_strndup(source.text + earlier, start - earlier));
  size_t before = earlier;
  while (before && g_ascii_isspace(source.text[before - 1])) before--;
  return !*line || *line == '#' || strstr(line, "//") ||
         (before && source.text[before - 1] == '\\');
}

static size_t definition_start(FileText source, size_t name) {
  size_t start = name;
  for (size_t at = name; at > 0 && !strchr(";}/", source.text[at - 1]); at--) {
    if (at == line_start(source, at) && follows_boundary(source, at)) break;
    if (!g_ascii_isspace(source.text[at - 1])) start = at - 1;
  }
  return start;
}

// A mark such as `surefoot: forever` must stay next to its loop.
static size_t loop_start(FileText source, size_t keyword) {
  size_t end = keyword;
  while (end && g_ascii_isspace(source.text[end - 1])) end--;
  size_t start = line_start(source, end);
  start += strspn(source.text + start, " \t");
  return source.text[start] == '/' && start < end &&
                 g_strstr_len(source.text + start, (gssize)(end - start), "surefoot:")
             ? start
             : keyword;
}

static int compare_placed(const void *left, const void *right) {
  const Placed *a = left, *b = right;
  if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
  return (int)(a->insertion - b->insertion);
}

static void append_comment(GString *result, FileText source, const Placed *placed,
                           const char *newline) {
  size_t start = line_start(source, placed->offset);
  int indentation = (int)strspn(source.text + start, " \t");
  bool starts_line = start + (size_t)indentation == placed->offset;
  g_autofree char *margin = g_strdup_printf("%s%.*s", newline, indentation, source.text + start);
  g_autofree char *inner_margin = starts_line ? g_strconcat(margin, "    ", NULL) : g_strdup(" ");
  g_autoptr(GString) text = g_string_new(placed->insertion->text);
  while (!starts_line && g_string_replace(text, "\n ", "\n", 0)) continue;
  g_string_replace(text, "\n", inner_margin, 0);
  g_string_append_printf(result, "/*@ %s */%s", text->str, starts_line ? margin : " ");
}

FileText insertions_apply(Arena *arena, FileText source, const Insertions *insertions) {
  VEC(Placed) order = {0};
  vec_each (insertion, insertions) {
    size_t offset = offset_of(source, insertion->position);
    vec_push(arena, &order,
             (Placed){insertion->is_at_name ? definition_start(source, offset)
                                            : loop_start(source, offset),
                      insertion});
  }
  if (order.count) qsort(order.items, (size_t)order.count, sizeof(Placed), compare_placed);
  const char *first_end = source.text + strcspn(source.text, "\r\n");
  const char *newline = first_end[0] != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
  g_autoptr(GString) result = g_string_new(NULL);
  size_t copied = 0;
  vec_each (placed, &order) {
    g_string_append_len(result, source.text + copied, (gssize)(placed->offset - copied));
    copied = placed->offset;
    append_comment(result, source, placed, newline);
  }
  g_string_append_len(result, source.text + copied, (gssize)(source.length - copied));
  return (FileText){arena_copy(arena, result->str, result->len + 1), result->len, NULL};
}

const char *insertions_save(Arena *arena, const char *path, FileText old, FileText text) {
  // The file that a link leads to is the one to replace.
  g_autofree char *real = realpath(path, NULL);
  g_autofree char *current = NULL;
  g_autoptr(GError) error = NULL;
  GStatBuf status;
  gsize length;
  if (!real || g_stat(real, &status) != 0 || g_access(real, W_OK) != 0) return g_strerror(errno);
  if (!g_file_get_contents(real, &current, &length, &error))
    return arena_string(arena, error->message);
  if (length != old.length || memcmp(current, old.text, length) != 0)
    return "it has changed meanwhile";
  int mode = (int)(status.st_mode & 07777);
  if (!g_file_set_contents_full(real, text.text, (gssize)text.length,
                                G_FILE_SET_CONTENTS_CONSISTENT, mode, &error))
    return arena_string(arena, error->message);
  return g_chmod(real, mode) == 0 ? NULL : g_strerror(errno);
}

#include "front/c/marks.h"

#include <ctype.h>

static const char PREFIX[] = "surefoot:";
static const char *const words[] = {[MARK_FOREVER] = "forever", [MARK_HOLDING] = "holding"};

typedef struct {
  const Unit *unit;
  Marks *marks;
  CXFile file;
  const char *text, *end;
} Scan;

static bool is_line_end(const Scan *scan, const char *at) {
  return at == scan->end || *at == '\n' || *at == '\r';
}

static const char *skip_blanks(const Scan *scan, const char *at) {
  while (at < scan->end && isblank((unsigned char)*at)) at++;
  return at;
}

static bool starts_with(const Scan *scan, const char *at, const char *text) {
  return (size_t)(scan->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

// Where the comment that starts with the text at `at` opens, or NULL.
static const char *find_opening(const Scan *scan, const char *at) {
  while (at > scan->text && isblank((unsigned char)at[-1])) at--;
  bool is_comment = at - scan->text >= 2 && at[-2] == '/' && (at[-1] == '*' || at[-1] == '/');
  return is_comment ? at - 2 : NULL;
}

static bool is_in_string(const char *line, const char *at) {
  char quote = 0;
  for (const char *each = line; each < at; each++)
    if (quote && *each == '\\') each++;
    else if (*each == quote) quote = 0;
    else if (!quote && (*each == '"' || *each == '\'')) quote = *each;
  return quote == '"';
}

static void read_mark(const Scan *scan, const char *prefix) {
  const char *opening = find_opening(scan, prefix);
  if (!opening) return;
  const char *word = skip_blanks(scan, prefix + strlen(PREFIX)), *word_end = word;
  while (word_end < scan->end && g_ascii_isalpha(*word_end)) word_end++;
  const char *rest = skip_blanks(scan, word_end);
  bool is_block = opening[1] == '*';
  if (is_block ? !starts_with(scan, rest, "*/") : !is_line_end(scan, rest)) return;
  if (is_block) rest = skip_blanks(scan, rest + 2);

  Clang *clang = scan->unit->clang;
  Position position =
      unit_position(scan->unit, clang->getLocationForOffset(scan->unit->handle, scan->file,
                                                            (unsigned)(opening - scan->text)));
  const char *line = opening - (position.column - 1);
  if (is_in_string(line, opening)) return;
  const char *name = arena_format(clang->arena, "%.*s", (int)(word_end - word), word);
  for (MarkKind kind = 0; kind < G_N_ELEMENTS(words); kind++) {
    if (strcmp(name, words[kind]) != 0) continue;
    position.line += skip_blanks(scan, line) == opening && is_line_end(scan, rest);
    vec_push(clang->arena, &scan->marks->unused, (Mark){kind, position});
    return;
  }
  vec_push(
      clang->arena, clang->errors,
      (Diagnostic){position, arena_format(clang->arena, "unknown mark '%s'; the marks are %s, %s",
                                          name, words[MARK_FOREVER], words[MARK_HOLDING])});
}

static void scan_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Scan *scan = data;
  const Unit *unit = scan->unit;
  const Clang *clang = unit->clang;
  if (clang->Location_isInSystemHeader(clang->getLocationForOffset(unit->handle, file, 0))) return;
  size_t length;
  scan->file = file;
  scan->text = clang->getFileContents(unit->handle, file, &length);
  if (!scan->text) return;
  scan->end = scan->text + length;
  for (const char *at = scan->text;
       (at = memmem(at, (size_t)(scan->end - at), PREFIX, strlen(PREFIX))); at++)
    read_mark(scan, at);
}

Marks *marks_find(const Unit *unit) {
  Scan scan = {.unit = unit, .marks = arena_one(unit->clang->arena, Marks)};
  unit->clang->getInclusions(unit->handle, scan_file, &scan);
  return scan.marks;
}

bool marks_take(Marks *marks, MarkKind kind, Position position) {
  for (int i = 0; marks && i < marks->unused.count; i++) {
    const Mark *mark = &marks->unused.items[i];
    if (mark->kind != kind || mark->position.line != position.line ||
        g_strcmp0(mark->position.file, position.file) != 0)
      continue;
    vec_remove(&marks->unused, i);
    return true;
  }
  return false;
}

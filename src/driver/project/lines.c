// A line is the "line" of an object, or in a string a number that follows "line " or ":".
#include "driver/project/lines.h"

#include "report/record.h"

#include <assert.h>

// Each stand-in starts with a 1.
enum { STAND_IN_DIGITS = 9 };

typedef struct {
  const Slice *slice; // when listing
  const Web *web;     // when restoring
  json_t *lines;
  const char *folder; // ends in a slash
} Walk;

static void list_line(const Walk *walk, const char *key, int line) {
  const Slice *slice = walk->slice;
  if (line >= slice->stand_in_end || json_object_get(walk->lines, key)) return;
  const StandIns *holder = vec_last(&slice->stand_ins);
  while (holder->first > line) holder--;
  json_object_set_new(
      walk->lines, key,
      json_pack("[si]", digest_text(&holder->piece->identity).digits, line - holder->first));
}

static int visit_line(const Walk *walk, int line) {
  if (line < FIRST_STAND_IN) return line;
  char key[sizeof "-2147483648"];
  g_snprintf(key, sizeof key, "%d", line);
  if (walk->slice) list_line(walk, key, line);
  const json_t *place = json_object_get(walk->lines, key);
  if (walk->slice || !place) return line;
  Digest identity = digest_parse(json_string_value(json_array_get(place, 0)));
  const Piece *piece = g_hash_table_lookup(walk->web->pieces, &identity);
  assert(piece);
  return piece_line(piece, (int)json_integer_value(json_array_get(place, 1))).line;
}

static void visit_string(const Walk *walk, json_t *string) {
  const char *start = json_string_value(string), *copied = start;
  g_autoptr(GString) text = NULL;
  for (const char *at = start; (at = strpbrk(at, "/1")); at++) {
    bool is_folder = walk->web && *at == '/' && (at == start || strchr(" (", at[-1])) &&
                     g_str_has_prefix(at, walk->folder);
    bool is_line = at > start &&
                   (at[-1] == ':' || (at - start >= 5 && !strncmp(at - 5, "line ", 5))) &&
                   strspn(at, G_CSET_DIGITS) == STAND_IN_DIGITS;
    if (!is_folder && !is_line) continue;
    if (!text) text = g_string_new("");
    g_string_append_len(text, copied, at - copied);
    if (is_line) g_string_append_printf(text, "%d", visit_line(walk, (int)strtol(at, NULL, 10)));
    copied = at + (is_line ? STAND_IN_DIGITS : strlen(walk->folder));
    at = copied - 1;
  }
  if (text) json_string_set(string, g_string_append(text, copied)->str);
}

static void visit_place(const Walk *walk, json_t *object) {
  int line = record_number(object, "line"), real = visit_line(walk, line);
  if (real == line) return;
  json_integer_set(json_object_get(object, "line"), real);
  if (json_object_get(object, "excerpt"))
    record_set_excerpt(
        object, (Position){record_text(object, "file"), real, record_number(object, "column")});
}

// What a record assumes is in the keys of an object.
static void visit_assumed(const Walk *walk, json_t *record) {
  const char *key;
  json_t *value, *assumed = json_object_get(record, "assumed");
  if (!assumed) return;
  json_t *visited = json_object();
  json_object_foreach(assumed, key, value) {
    json_t *text = json_string(key);
    visit_string(walk, text);
    json_object_set(visited, json_string_value(text), value);
    json_decref(text);
  }
  json_object_set_new(record, "assumed", visited);
}

static void visit(const Walk *walk, json_t *json) {
  const char *key;
  size_t index;
  json_t *part;
  if (json_is_string(json)) visit_string(walk, json);
  if (json_is_object(json)) visit_place(walk, json);
  json_array_foreach (json, index, part) visit(walk, part);
  json_object_foreach(json, key, part) if (strcmp(key, "excerpt") != 0) visit(walk, part);
}

json_t *lines_list(const Slice *slice, json_t *record) {
  Walk walk = {.slice = slice, .lines = json_object()};
  visit(&walk, record);
  visit_assumed(&walk, record);
  return walk.lines;
}

void lines_restore(const Web *web, const json_t *lines, const char *here, json_t *record) {
  g_autofree char *folder = g_strconcat(here, "/", NULL);
  Walk walk = {NULL, web, (json_t *)lines, folder};
  visit(&walk, record);
  visit_assumed(&walk, record);
}

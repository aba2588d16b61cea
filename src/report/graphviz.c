#include "report/graphviz.h"

#include "logic/picture.h"
#include "report/record.h"

#include <glib/gstdio.h>

// In the page's units, which library/report/page.js shares. Widths go up in steps, so that a
// counterexample's boxes seldom move.
enum { CHARACTER_WIDTH = 7, ROW_HEIGHT = 20, WIDTH_STEP = 4, WIDEST = 44, MOST_LAYOUTS = 5000 };

static int box_width(const json_t *box) {
  long most = g_utf8_strlen(record_text(box, "title"), -1);
  size_t index;
  const json_t *row;
  json_array_foreach (json_object_get(box, "rows"), index, row)
    most = MAX(most, g_utf8_strlen(json_string_value(json_array_get(row, 0)), -1) + 2 +
                         g_utf8_strlen(json_string_value(json_array_get(row, 1)), -1));
  return (MIN((int)most, WIDEST) / WIDTH_STEP + 2) * WIDTH_STEP * CHARACTER_WIDTH;
}

// Row 0 is the title, which a box without one leaves out.
static void append_box(GString *graph, int number, const json_t *box) {
  const json_t *rows = json_object_get(box, "rows");
  int first = !*record_text(box, "title"), count = (int)json_array_size(rows);
  if (first > count) return;
  g_string_append_printf(
      graph, "b%d [label=<<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\">", number);
  for (int i = first; i <= count; i++)
    g_string_append_printf(
        graph, "<TR><TD PORT=\"r%d\" FIXEDSIZE=\"TRUE\" WIDTH=\"%d\" HEIGHT=\"%d\"></TD></TR>", i,
        box_width(box), ROW_HEIGHT);
  g_string_append(graph, "</TABLE>>];\n");
  for (int i = 0; i < count; i++) {
    int target = (int)json_integer_value(json_array_get(json_array_get(rows, i), 2));
    if (target != NO_BOX)
      g_string_append_printf(graph, "b%d:r%d:e -> b%d:r0%s;\n", number, i + 1, target,
                             target == number ? ":e" : ":w");
  }
}

static char *graph_text(const json_t *picture) {
  GString *graph = g_string_new("digraph { rankdir=LR; nodesep=0.22; ranksep=0.42; "
                                "node [shape=plain]; edge [arrowsize=0.7];\n");
  size_t index;
  const json_t *box;
  json_array_foreach (json_object_get(picture, "boxes"), index, box)
    append_box(graph, (int)index, box);
  g_string_append(graph, "}\n");
  return g_string_free(graph, FALSE);
}

// NULL on failure.
static char *run_dot(const GString *graphs) {
  g_autofree char *path = NULL;
  int descriptor = g_file_open_tmp("surefoot-XXXXXX.gv", &path, NULL);
  if (descriptor < 0) return NULL;
  g_close(descriptor, NULL);
  char *output = NULL;
  int status;
  bool has_run = g_file_set_contents_full(path, graphs->str, (gssize)graphs->len,
                                          G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
                 g_spawn_sync(NULL, (char *[]){"dot", "-y", "-Tjson0", path, NULL}, NULL,
                              G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                              NULL, &status, NULL) &&
                 g_spawn_check_wait_status(status, NULL);
  g_unlink(path);
  if (!has_run) g_clear_pointer(&output, g_free);
  return output;
}

// Keeps what the page needs, in Graphviz's own notation.
static json_t *layout_of(const json_t *graph) {
  json_t *boxes = json_object(), *arrows = json_array();
  size_t index;
  const json_t *item;
  json_array_foreach (json_object_get(graph, "objects"), index, item)
    if (record_text(item, "name"))
      json_object_set_new(
          boxes, record_text(item, "name"),
          json_pack("[O?O?]", json_object_get(item, "pos"), json_object_get(item, "width")));
  json_array_foreach (json_object_get(graph, "edges"), index, item)
    json_array_append(arrows, json_object_get(item, "pos"));
  return json_pack("{so so}", "boxes", boxes, "arrows", arrows);
}

json_t *graphviz_lay_out(const json_t *pictures) {
  g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) graphs = g_string_new(NULL);
  size_t index;
  json_t *picture;
  json_array_foreach (pictures, index, picture) {
    g_autofree char *text = graph_text(picture);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(numbers, text));
    if (!number && g_hash_table_size(numbers) < MOST_LAYOUTS) {
      g_string_append(graphs, text);
      number = (int)g_hash_table_size(numbers) + 1;
      g_hash_table_insert(numbers, g_steal_pointer(&text), GINT_TO_POINTER(number));
    }
    if (number) json_object_set_new(picture, "layout", json_integer(number - 1));
  }
  g_autofree char *output = graphs->len ? run_dot(graphs) : g_strdup("");
  if (!output) return NULL;
  json_t *layouts = json_array(), *graph;
  json_error_t end;
  for (const char *at = output; (graph = json_loads(at, JSON_DISABLE_EOF_CHECK, &end));
       at += end.position) {
    json_array_append_new(layouts, layout_of(graph));
    json_decref(graph);
  }
  if (json_array_size(layouts) == g_hash_table_size(numbers)) return layouts;
  json_decref(layouts);
  return NULL;
}

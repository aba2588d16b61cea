#include "report/html.h"

#include "report/excerpt.h"
#include "report/graphviz.h"
#include "report/record.h"

extern const char library_page_style[], library_page_script[];

typedef struct {
  GHashTable *read;
  json_t *sources, *pictures;
} Page;

static void add_source(Page *page, const char *file) {
  if (json_object_get(page->sources, file)) return;
  json_t *lines = json_array();
  g_autoptr(GString) text = g_string_new(NULL);
  const char *line;
  for (int number = 1; (line = excerpt_line(page->read, file, number)); number++) {
    excerpt_append_printable(g_string_truncate(text, 0), 0, line, strlen(line));
    json_array_append_new(lines, json_string(text->str));
  }
  json_object_set_new(page->sources, file, lines);
}

// Finds every place and picture in the value.
static void gather(Page *page, json_t *value) {
  size_t index;
  json_t *item;
  json_array_foreach (value, index, item) gather(page, item);
  if (record_text(value, "file") && record_number(value, "line"))
    add_source(page, record_text(value, "file"));
  for (void *it = json_object_iter(value); it; it = json_object_iter_next(value, it)) {
    if (strcmp(json_object_iter_key(it), "picture") == 0)
      json_array_append(page->pictures, json_object_iter_value(it));
    else gather(page, json_object_iter_value(it));
  }
}

static char *script_hash(void) {
  guint8 digest[32];
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(hash, (const guchar *)library_page_script, -1);
  g_checksum_get_digest(hash, digest, &(gsize){sizeof digest});
  return g_base64_encode(digest, sizeof digest);
}

// With no '<' the data cannot end its element.
static int print_data(const char *bytes, size_t size, void *stream) {
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == '<') fputs("\\u003c", stream);
    else fputc(bytes[i], stream);
  return 0;
}

void html_print(FILE *stream, json_t *document) {
  g_autoptr(GHashTable) read = excerpt_sources_new();
  Page page = {read, json_object(), json_array()};
  gather(&page, document);
  json_t *layouts = graphviz_lay_out(page.pictures);
  json_object_set_new(document, "layouts", layouts ? layouts : json_null());
  json_object_set_new(document, "sources", page.sources);
  json_decref(page.pictures);
  g_autofree char *hash = script_hash();
  fprintf(stream,
          "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<title>Surefoot report</title>\n<style>%s</style>\n"
          "<body><noscript>This report needs JavaScript.</noscript>\n"
          "<script type=\"application/json\" id=\"data\">",
          hash, library_page_style);
  json_dump_callback(document, print_data, stream, JSON_COMPACT | JSON_ENSURE_ASCII);
  fprintf(stream, "</script>\n<script>%s</script>\n</html>\n", library_page_script);
}

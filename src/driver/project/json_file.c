#include "driver/project/json_file.h"

#include "base/file.h"

#include <glib.h>

json_t *json_file_read(Arena *arena, const char *path, int most_megabytes, Diagnostics *errors) {
  Arena *scratch = arena_new();
  FileText file = file_read(scratch, path, most_megabytes);
  json_t *json = NULL;
  if (file.error) {
    vec_push(arena, errors, (Diagnostic){{.file = path}, arena_string(arena, file.error)});
  } else {
    size_t mark = g_str_has_prefix(file.text, "\xEF\xBB\xBF") ? 3 : 0;
    json_error_t error;
    json = json_loadb(file.text + mark, file.length - mark, 0, &error);
    if (!json)
      vec_push(arena, errors,
               (Diagnostic){{path, error.line, error.column},
                            arena_format(arena, "this is not JSON in UTF-8: %s", error.text)});
  }
  arena_free(scratch);
  return json;
}

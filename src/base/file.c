#include "base/file.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>

static FileText unreadable(Arena *arena) {
  return (FileText){.error = arena_format(arena, "cannot read the file: %s", g_strerror(errno))};
}

FileText file_read(Arena *arena, const char *path, int most_megabytes) {
  GStatBuf status;
  if (g_stat(path, &status) != 0) return unreadable(arena);
  if (!S_ISREG(status.st_mode)) return (FileText){.error = "this is not a regular file"};
  if (status.st_size > most_megabytes << 20)
    return (FileText){.error =
                          arena_format(arena, "the file is larger than %d MB", most_megabytes)};
  g_autofree char *contents = NULL;
  gsize length;
  if (!g_file_get_contents(path, &contents, &length, NULL)) return unreadable(arena);
  return (FileText){arena_copy(arena, contents, length + 1), length, NULL};
}

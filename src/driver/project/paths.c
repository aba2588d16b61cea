#include "driver/project/paths.h"

#include <fnmatch.h>
#include <glib.h>
#include <stdlib.h>

const char *path_absolute(Arena *arena, const char *folder, const char *path) {
  g_autofree char *here = folder ? NULL : realpath(".", NULL);
  if (g_path_is_absolute(path)) return arena_string(arena, path);
  g_autofree char *joined = g_build_filename(folder ? folder : here, path, NULL);
  return arena_string(arena, joined);
}

const char *path_real(Arena *arena, const char *path) {
  g_autofree char *real = realpath(path, NULL);
  return arena_string(arena, real ? real : path);
}

const char *path_below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return g_str_has_prefix(path, folder) && path[length] == '/' ? path + length + 1 : path;
}

bool path_matches(const Strings *patterns, const char *path) {
  vec_each (pattern, patterns)
    if (fnmatch(*pattern, path, FNM_LEADING_DIR) == 0) return true;
  return false;
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
  if (g_str_equal(folder, "/")) return path + (*path == '/');
  const char *rest = path_below(folder, path);
  if (rest != path) return rest;
  g_autofree char *parent = g_path_get_dirname(folder);
  return g_str_equal(parent, folder)
             ? path
             : arena_format(arena, "../%s", path_relative(arena, parent, path));
}

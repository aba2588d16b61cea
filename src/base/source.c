#include "base/source.h"

#include <glib.h>

const char *position_line_text(Arena *arena, Position position, Position from) {
  if (!position.file || !g_strcmp0(position.file, from.file))
    return arena_format(arena, "line %d", position.line);
  return arena_format(arena, "%s:%d", position.file, position.line);
}

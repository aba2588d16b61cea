#include "front/c/annotation.h"

typedef struct {
  const Unit *unit;
  Position found;
} Scan;

// Every ACSL clause ends in a semicolon, which tells it from the marks of Doxygen and Splint.
static const char *find_in_text(const char *text, const char *end) {
  for (const char *at = text; (at = memchr(at, '@', (size_t)(end - at))); at++) {
    if (at - text < 2 || at[-2] != '/' || (at[-1] != '*' && at[-1] != '/')) continue;
    const char *closing = at[-1] == '*' ? "*/" : "\n";
    const char *stop = memmem(at, (size_t)(end - at), closing, strlen(closing));
    if (memchr(at, ';', (size_t)((stop ? stop : end) - at))) return at - 2;
  }
  return NULL;
}

static void scan_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Scan *scan = data;
  const Clang *clang = scan->unit->clang;
  if (scan->found.file ||
      clang->Location_isInSystemHeader(clang->getLocationForOffset(scan->unit->handle, file, 0)))
    return;
  size_t length;
  const char *text = clang->getFileContents(scan->unit->handle, file, &length);
  const char *at = text ? find_in_text(text, text + length) : NULL;
  if (at)
    scan->found = unit_position(
        scan->unit, clang->getLocationForOffset(scan->unit->handle, file, (unsigned)(at - text)));
}

Position annotation_find(const Unit *unit) {
  Scan scan = {unit, {0}};
  unit->clang->getInclusions(unit->handle, scan_file, &scan);
  return scan.found;
}

Unit *annotation_read(Linker *linker, Unit *unit, const Strings *flags) {
  (void)linker, (void)flags;
  return unit;
}

void annotation_link(Linker *linker) {
  vec_each (unit, &linker->units)
    if (!linker->program->unread_annotation.file)
      linker->program->unread_annotation = annotation_find(*unit);
}

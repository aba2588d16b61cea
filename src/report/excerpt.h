// Source lines and other text from the user's files, made safe to show on a terminal.
#pragma once

#include "base/source.h"

#include <glib.h>

// Appends the bytes with U+FFFD in place of each control character and each byte that is not UTF-8.
// Tabs become spaces. `column` is where the text starts on screen; returns where it ends.
int excerpt_append_printable(GString *out, int column, const char *bytes, size_t length);

// The printable text of the line at `position`, cut short around the place if it is long, or NULL
// if the line cannot be read. `caret` is the number of screen columns before the place. Free the
// result with g_free.
char *excerpt_read(Position position, int *caret);

// A table in which excerpt_line keeps the files that it has read.
GHashTable *excerpt_sources_new(void);

// The bytes of a line, without its end; NULL if the file has no such line.
const char *excerpt_line(GHashTable *sources, const char *file, int line);

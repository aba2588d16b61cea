// Reading a JSON file that the user names.
#pragma once

#include "base/source.h"

#include <jansson.h>

// A new reference; or NULL, with an error added.
json_t *json_file_read(Arena *arena, const char *path, int most_megabytes, Diagnostics *errors);

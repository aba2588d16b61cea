// Names of files.
#pragma once

#include "base/vec.h"

// `path` from `folder`, which is absolute, or NULL for the current one. No link is followed.
const char *path_absolute(Arena *arena, const char *folder, const char *path);

// The one name of the file, with no link or ".." in it; `path` if there is no such file.
const char *path_real(Arena *arena, const char *path);

// The rest of `path` if it lies below `folder`, else all of it. Both are absolute.
const char *path_below(const char *folder, const char *path);

// Whether a pattern, as of the shell, matches the path or a folder that holds it.
bool path_matches(const Strings *patterns, const char *path);

// `path` as it is reached from `folder`, perhaps through "..". Both are real.
const char *path_relative(Arena *arena, const char *folder, const char *path);

// The command line of `check`.
#pragma once

#include "driver/check.h"

typedef struct {
  const char *error; // what is wrong with the usage; then only `format` has a meaning
  const char *reply; // all there is to print, as for --help; or NULL
  Format format;

  CheckOptions check;

} Options;

// `words` ends in NULL and starts with the program's name. The result lives in `arena`.
Options options_parse(Arena *arena, char *const *words);

// The WhyML front end.
#pragma once

#include "ml/tree.h"

// The file's modules and those that they use, which live in `arena`; or NULL, with an entry added
// to `errors`. Libraries are looked for in `folders`, and then among the built-in ones.
MlProgram *front_whyml_load(Arena *arena, const char *file, Strings folders, Diagnostics *errors);

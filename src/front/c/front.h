// The C front end: parses files with libclang and links them, with the models of the C library that
// they use, into one program.
#pragma once

#include "ir/ir.h"

typedef struct {
  Strings files;
  Strings compiler_flags;
  bool math_integers, malloc_never_fails;
} FrontOptions;

// The program, which lives in `arena`; or NULL, with at least one entry added to `errors`.
Program *front_c_load(Arena *arena, const FrontOptions *options, Diagnostics *errors);

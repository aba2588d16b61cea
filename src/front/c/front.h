// The C front end: parses files with libclang and links them, with the models of the C library that
// they use, into one program.
#pragma once

#include "ir/ir.h"

// Calls that are to be taken as those of a function of the library.
typedef struct {
  const char
      *pattern;      // as of the shell: of a function, or of the end of a path such as p.hooks.free
  const char *model; // malloc, calloc, realloc or free
  int arguments[2];  // the places, from 1, of those that it gets; or 0. Of two, malloc gets the
                     // product
} Allocator;

typedef VEC(Allocator) Allocators;

typedef struct {
  Strings files;
  Strings compiler_flags;
  const Strings *flags_by_file; // if not NULL, these stand in for `compiler_flags`
  Allocators allocators;
  bool math_integers, malloc_never_fails;
} FrontOptions;

// The program, which lives in `arena`; or NULL, with at least one entry added to `errors`.
Program *front_c_load(Arena *arena, const FrontOptions *options, Diagnostics *errors);

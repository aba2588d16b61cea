// A counterexample as a C file that builds the input and calls the function.
#pragma once

#include "kernel/verdict.h"

// How the program was built.
typedef struct {
  const char *folder; // where the compiler ran; an absolute path
  Strings files, compiler_flags;
  bool math_integers;
  const Strings *flags_by_file; // may be NULL; `compiler_flags` are then those of every file
} Build;

typedef struct {
  const char *text;
  const char *limit; // why the compiled file may not show the fault; NULL if none is known
} Reproducer;

// Of a refuted function. `path`, which is absolute, is where the file will be.
Reproducer reproducer_make(Arena *arena, const Program *program, const Judgement *judgement,
                           const Build *build, const char *path);

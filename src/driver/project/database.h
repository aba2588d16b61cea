// Compilation databases: how a build compiles each of its files.
#pragma once

#include "base/source.h"

typedef struct {
  const char *file, *real_file; // both absolute
  const char *output;           // the object file, or else `file`
  Strings flags;                // those that bear on what the file means, with absolute paths
  Strings include_folders;
  bool has_common;      // tentative definitions merge with those of other files
  bool holds_contracts; // it is no part of the build, and only describes functions
  const char *failure;  // why its command cannot be read; may be NULL
} Compilation;

typedef VEC(Compilation) Compilations;

// The C files in the database `path`, by real name, each with the first command that compiles it.
// Adds an error if the database cannot be read.
Compilations database_read(Arena *arena, const char *path, Diagnostics *errors);

// Sets what a compiler's command, which ran in `folder`, says of the compilation of its `file`.
// False if it is not a compilation of C.
bool compilation_read_command(Arena *arena, const char *folder, const Strings *words,
                              Compilation *compilation);

// Splits a command as the shell does, with no expansion. False if a quote is not closed.
bool command_split(Arena *arena, const char *text, Strings *words);

// One unit lowered alone, for a later link with units that it has not seen.
#pragma once

#include "front/c/front.h"

// A stronger definition replaces a weaker one.
typedef enum {
  STRENGTH_DECLARED,
  STRENGTH_SYSTEM_INLINE,
  STRENGTH_MODEL,
  STRENGTH_INLINE,
  STRENGTH_WEAK,
  STRENGTH_ELSEWHERE, // taken to be defined in a unit that is not being read
  STRENGTH_TENTATIVE,
  STRENGTH_DEFINED,
} Strength;

typedef enum {
  VISIBLE_IN_UNIT,
  VISIBLE_IN_MODELS, // private to the library, of which a program has one copy
  VISIBLE_BY_NAME,
  VISIBLE_BY_CONTENT, // a string literal
} Visibility;

// What a link must know of a function, a global or an alias.
typedef struct {
  const char *name;
  Operand address; // of an alias: its target's
  Visibility visibility;
  Strength strength;
  bool is_alias;
  bool takes_pack;   // it is what a direct call of the variadic function `name` runs
  bool is_in_header; // a function that a header defines, other than a system header
} Linkage;

typedef struct {
  const char *path;
  bool is_system;
} SourceFile;

typedef struct {
  // These are given.
  Strings elsewhere;    // names that other units define, as far as they are among `assumed`
  bool uses_prototypes; // each function that the file declares joins the program

  Program *program; // all that the unit defines for others or is to have a verdict on
  VEC(Linkage) linkages;
  Strings assumed; // the unit must be lowered again if another defines one of these
  VEC(SourceFile) sources;
  const char *target;
  bool has_constructor; // or destructor
} Separate;

// Lowers the one file of `options` into `arena`. False, with errors added, if that fails.
bool front_c_load_separate(Arena *arena, const FrontOptions *options, Separate *separate,
                           Diagnostics *errors);

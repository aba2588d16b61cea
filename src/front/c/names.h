// What the names in an annotation mean: macros, and the declarations of a unit's file scope.
#pragma once

#include "front/acsl/parse.h"
#include "front/c/comments.h"
#include "front/c/link.h"

// Indexes the macros and declarations of a unit that has `comments`.
void names_index(const Unit *unit);

// Whether any comment of the group may declare something of the logic.
bool names_has_definition(const CommentGroup *group);

// Names that hide those of the file scope.
typedef struct {
  void *context;
  // The variable or typedef of that name, or NULL.
  Declaration (*find)(void *context, const char *name);
  // Gives the name the register of such a variable; false if it has static storage.
  bool (*bind)(void *context, Declaration variable, Acsl *name);
} LocalNames;

// Expands and parses the group. False, with `error` set unless it already was, if that fails.
// `digest` receives a text that is the same only for annotations with the same meaning.
bool names_parse(Linker *linker, const Unit *unit, const CommentGroup *group, LocalNames locals,
                 AcslAnnotation *annotation, Diagnostic *error, GString *digest);

// Statements and proofs as plain data, and as Coq terms. In JSON a tree is
//   a number:       an integer, or a string of digits after an optional minus sign;
//   a constructor:  its name, or an array of its name and its arguments;
//   a list:         any other array. One whose first member is a bare name would read as a
//                   constructor, so tree_make always gives the array.
// Coq reads a number as the type that its constructor asks for, and one in a list as a Z.
#pragma once

#include "logic/term.h"

#include <glib.h>
#include <jansson.h>

// `format` has a letter for each argument: 'i' an int, 'n' a Num, 'b' a truth value as an int, and
// 't' a tree, which it takes over.
json_t *tree_make(const char *constructor, const char *format, ...);

json_t *tree_number(Num value);

// False if the tree is no number.
bool tree_read_number(const json_t *tree, Num *value);
// The number as a place in a list; past every end if it is none.
size_t tree_index(const json_t *number);

// The name of the constructor, or "" if it is a list or a number. Argument i is member i + 1.
const char *tree_constructor(const json_t *tree);

// The string that an array of labels has at a number, or NULL.
const char *tree_label(const json_t *labels, const json_t *number);

// Appends the tree to `term`, and to `script` the definitions of its long or repeated parts, whose
// names start with `prefix`. `constructors` are those that it may use, with a space before and
// after each; none is polymorphic. Returns what is wrong with the tree, or NULL. Nothing of it but
// those names and numbers is ever printed.
const char *tree_print(Arena *arena, GString *script, GString *term, const char *prefix,
                       const json_t *tree, const char *constructors);

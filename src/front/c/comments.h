// The comments of a unit that are ACSL annotations, and its ghost code.
#pragma once

#include "front/acsl/scan.h"
#include "front/c/unit.h"

// A place in the order in which the compiler reads: the offset of each #include, outermost first,
// and then that within the file.
typedef Ints Order;

typedef struct {
  const char *text, *end; // within its delimiters
  Position position;
  Order order;
} Comment;

// Annotations with no C between them.
typedef struct CommentGroup {
  VEC(Comment) comments;
  Position next; // of the token of C that follows; past the last line if none does
  bool is_read;
  bool has_owner;       // its clauses are a function's contract
  Declaration function; // whose definition it is in
} CommentGroup;

typedef struct {
  Position start, end;  // of its first token, and of its last
  bool is_placed;       // a statement or a declaration was seen to start there
  Declaration function; // whose definition it is in
} GhostCode;

typedef struct {
  const char *name;
  Order order;
} Undefinition;

// An enumerator or a tag that is declared in a function, and the part of that in which it is seen.
typedef struct {
  const char *name;
  CXCursor cursor;
  Order start, end;
} InnerName;

typedef struct Comments {
  VEC(CommentGroup *) groups; // in the order of reading
  VEC(GhostCode) ghosts;
  VEC(Undefinition) undefinitions;
  VEC(InnerName) inner_names;
  GHashTable *groups_by_next;
  GHashTable *orders;            // of the #include of each CXFile
  Diagnostic error;              // why ghost code could not be read, if it has a message
  GHashTable *macros, *declared; // see names.h
} Comments;

// If the unit has annotations, replaces it by one that has `comments`, a record of the
// preprocessor's work, and its ghost code as C.
Unit *comments_find(Unit *unit, const Strings *flags);
void comments_dispose(Comments *comments);

// The group just before the token at that position, or NULL.
CommentGroup *comments_before(const Comments *comments, Position position);

// The ghost code that holds the position, or NULL.
GhostCode *comments_ghost_at(const Comments *comments, Position position);

// Notes that a statement or declaration starts there.
void comments_place_ghost(const Comments *comments, Position position);

Order comments_order(const Unit *unit, CXSourceLocation location);
int order_compare(Order a, Order b);

// Whether `position` is in the same file as the others, from `start` on and not after `end`.
bool position_is_within(Position position, Position start, Position end);

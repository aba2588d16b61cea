// A lowered unit, as the cache keeps it and the link reads it. Its functions, globals and layouts
// are pieces, whose contents stay encoded until an analysis needs them.
#pragma once

#include "driver/project/database.h"
#include "driver/project/stream.h"
#include "front/c/separate.h"

typedef struct Object Object;
typedef struct Piece Piece;

typedef enum {
  PIECE_FUNCTION,
  PIECE_GLOBAL,
  PIECE_ALIAS,         // of its one reference
  PIECE_LAYOUT,        // a number, a struct or a union
  PIECE_DERIVED_TYPE,  // a pointer, array or function type; its one reference is its target
  PIECE_OPAQUE_LAYOUT, // another unit may complete it
} PieceKind;

typedef struct {
  int file; // among the object's
  int number;
} Line;

struct Piece {
  PieceKind kind;
  const char *name;
  Visibility visibility;
  Strength strength;
  bool takes_pack, is_in_header; // see Linkage
  bool is_listed, is_intrinsic, is_annotated, has_code;
  bool is_taken, calls_pointer; // this unit takes its address; it calls through a pointer
  const char *allocator_type;   // NULL unless it does little but allocate or free
  const char *contract;         // its text, if it has annotations
  int parameter_count;
  const char *aggregates; // which parameters are structs, and how large
  int64_t size;           // of a global
  int line, column;       // its own place; `line` is an index into `lines`
  VEC(Line) lines;        // those that its body names by index, in order
  Ints references;        // likewise, the pieces of this object
  const void *body;       // see codec.h
  int body_size;
  // Covers the body and where it is from, but neither its references nor its line numbers.
  Digest identity;

  // The link sets these.
  Object *object;
  struct Name *entry; // if it is visible by name
  Piece *shared;      // the one piece that stands for all that are equal to this one
};

typedef struct {
  const char *path;
  Digest digest;
} Dependency;

struct Object {
  VEC(Dependency) dependencies; // the files that were parsed
  Strings search_folders;       // where a new header could take the place of one of those
  Digest headers;               // of the names of the headers in them
  Strings elsewhere, assumed;   // see Separate
  const char *target;
  int pointer_bits;
  bool has_main, has_constructor;
  int at_exit; // a piece, or -1
  Strings files;
  VEC(Piece) pieces;

  const Compilation *compilation;
  const Object *view; // that its functions are judged under; see link.h. May be NULL
  Strings overrides;  // of a unit with its own view: names that it defines and others assumed
};

// Writes or reads all that comes before `compilation`, but for what the link sets in pieces.
void object_stream(Stream *stream, Object *object);

// Fills in all that comes from the lowered unit. Changes `separate->program`.
void object_compile(Arena *arena, const Separate *separate, Object *object);

// Where the piece is, with its file's real path.
Position piece_position(const Piece *piece);
Position piece_line(const Piece *piece, int index);

static inline Piece *piece_reference(const Piece *piece, int index) {
  return &piece->object->pieces.items[piece->references.items[index]];
}

// C types. Each has one Type in the whole program, so they compare by address.
#pragma once

#include "front/c/unit.h"
#include "logic/layout.h"

enum { TYPE_DEPTH_LIMIT = 256 };

typedef struct Type Type;

struct Type {
  Layout layout; // first, so that the layout of a Type leads back to it
  Type *pointer;
  int declarator;         // where in the layout's name a declarator would go
  Statement bound;        // of a variable-length array
  bool has_bound;         // it is such an array, or is derived from one
  const char *unmodelled; // names a type whose values have no meaning in the IR
};

typedef struct {
  Type *type; // of a bit-field: only as wide as the field
  const char *name;
  int64_t offset;
  int shift;
} Member;

// Without unnamed bit-fields, so that they line up with initializers.
typedef VEC(Member) Members;

typedef struct {
  const Unit *unit;
  CXType source;
  Type *type;
} PendingRecord;

typedef struct {
  Arena *arena;
  bool math_integers, is_x86;
  bool is_too_deep; // some type was past the limit on nesting, so the program must be refused
  int pointer_bits;
  GHashTable *by_handle, *by_key;
  GHashTable *members; // of a field's declaration, its Member; of a record's type, its Members
  VEC(PendingRecord) pending;
  Type *none, *boolean, *integer, *size, *difference, *byte, *address, *real;
} Types;

// The target is that of `unit`.
void types_init(Types *types, Arena *arena, const Unit *unit, bool math_integers);
void types_dispose(Types *types);

Type *type_import(Types *types, const Unit *unit, QualifiedType type);
Type *type_scalar(Types *types, const char *name, ScalarKind kind, int bits);
Type *type_pointer_to(Types *types, Type *target);
Type *type_array_of(Types *types, const Type *element, int64_t count);

// The record's type must have been imported.
const Member *type_member(const Types *types, Declaration field);
const Members *type_members(const Types *types, const Unit *unit, QualifiedType record);

// What a pointer points to, an array's element, or a function's result.
static inline Type *type_target(const Type *type) { return (Type *)type->layout.target; }

static inline bool type_is_scalar(const Type *type) { return type->layout.kind == LAYOUT_SCALAR; }
static inline bool type_is(const Type *type, ScalarKind kind) {
  return type->layout.scalar.kind == kind;
}
static inline bool type_is_integer(const Type *type) {
  return type_is_scalar(type) && !type_is(type, SCALAR_POINTER) && !type_is(type, SCALAR_FLOAT);
}

static inline bool type_is_stream(const Type *type) { return layout_is_stream(&type->layout); }

// Whether values of the type are handled through their address.
static inline bool type_is_aggregate(const Types *types, const Type *type) {
  return !type_is_scalar(type) && type != types->none;
}

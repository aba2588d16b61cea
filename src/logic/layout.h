// How values sit in memory: scalar types, and the objects built from them.
#pragma once

#include "base/num.h"
#include "base/vec.h"

typedef enum {
  SCALAR_VOID,
  SCALAR_BOOL, // 0 or 1
  SCALAR_UNSIGNED,
  SCALAR_SIGNED,
  SCALAR_UNBOUNDED, // a signed type under --math-integers; `bits` is only its storage
  SCALAR_POINTER,
  SCALAR_FLOAT, // held as its bit pattern, unsigned; x87's long double has 80 bits
} ScalarKind;

typedef struct {
  uint8_t kind; // a ScalarKind
  uint8_t bits; // any width from 1 to 128, for bit-fields
} Scalar;

static inline bool scalar_equal(Scalar a, Scalar b) { return a.kind == b.kind && a.bits == b.bits; }
static inline bool scalar_is_signed(Scalar type) {
  return type.kind == SCALAR_SIGNED || type.kind == SCALAR_UNBOUNDED;
}

// The bytes touched by a value that starts `shift` bits into its first byte.
static inline int scalar_bytes(Scalar type, int shift) { return (shift + type.bits + 7) / 8; }

// The range that the storage can hold, also for SCALAR_UNBOUNDED.
static inline Num scalar_min(Scalar type) {
  return scalar_is_signed(type) ? num_negate(num_power_of_two(type.bits - 1)) : num(0);
}
static inline Num scalar_max(Scalar type) {
  if (type.kind == SCALAR_BOOL) return num(1);
  return num_subtract(num_power_of_two(type.bits - scalar_is_signed(type)), num(1));
}

typedef struct Layout Layout;

typedef struct {
  const char *name; // "" for an anonymous member
  int64_t offset;   // in bytes
  int shift;        // of a bit-field: its first bit within that byte, from 0 to 7
  const Layout *layout;
} Field;

typedef enum {
  LAYOUT_OPAQUE, // void, or a type that is incomplete
  LAYOUT_SCALAR,
  LAYOUT_STRUCT,
  LAYOUT_UNION,
  LAYOUT_ARRAY,
  LAYOUT_FUNCTION,
} LayoutKind;

// Layouts guide inference and name things in reports; the meaning of a program never depends on
// them. One struct type has one layout, across the files of a program too.
struct Layout {
  LayoutKind kind;
  const char *name;     // as C spells it, without qualifiers: "struct node"
  int64_t size;         // in bytes; 0 if it is not a constant
  Scalar scalar;        // of LAYOUT_SCALAR
  const Layout *target; // what a pointer points to; an array's element
  VEC(Field) fields;    // of a struct or union, by offset
};

static inline bool layout_is_stream(const Layout *layout) {
  return layout && layout->name && !strcmp(layout->name, "struct _IO_FILE");
}

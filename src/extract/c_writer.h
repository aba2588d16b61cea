// The state of the C writer. A generic function or type is written once for each instance in use.
#pragma once

#include "extract/erase.h"

typedef enum {
  C_VOID,      // nothing is left of its values
  C_SCALAR,    // bool or an integer
  C_REFERENCE, // a pointer to the contents
  C_ARRAY,     // a length and a pointer
  C_OBJECT,    // a pointer to a record with mutable fields
  C_STRUCT,    // a tuple, another record, or constructors told apart by `tag`
  C_ENUM,
} CShape;

typedef struct CType CType;
struct CType {
  CShape shape;
  const char *name; // an identifier, of the struct where `text` is a pointer to one
  const char *text; // as a declaration starts: "int32_t " or "cell *"
  bool has_pointer;
  const CType *element; // of a reference or array
  Strings tags;         // by constructor, if there are several
};

typedef struct {
  const MlSymbol *symbol;
  FoInstance instance;
  const char *name;
  bool is_public;
} CFunction;

// Where a raise goes.
typedef struct {
  const MlSymbol *exception;
  const char *label, *variable; // that gets its value, or NULL
  bool is_used;
} CHandler;

typedef struct {
  Extraction *extraction;
  GHashTable *globals;   // the names in use
  GHashTable *types;     // by key
  GHashTable *functions; // by key, to the name
  GHashTable *helpers;   // the names of those that were written
  VEC(CFunction) pending;
  GString *declarations, *prototypes;
  const char *prefix; // of the names that manage memory
  bool allocates;

  // Of the current function.
  FoInstance instance;
  Position position; // for refusals
  GHashTable *locals;
  GHashTable *places; // from a variable to the expression that gives its value
  VEC(CHandler *) handlers;
  GString *text;
  int depth;
} CWriter;

#define c_refuse(writer, ...)                                                                      \
  extraction_refuse((writer)->extraction, (writer)->position, __VA_ARGS__)
#define c_format(writer, ...) arena_format((writer)->extraction->arena, __VA_ARGS__)

// Types and names (c_type.c).
// The sort is one of the current function, whose instance is applied. Refuses what C cannot hold.
const CType *c_type(CWriter *writer, FoSort *sort, MlMask mask);
// Tells instances apart.
const char *c_sort_key(CWriter *writer, FoSort *sort);
const char *c_global_name(CWriter *writer, const MlSymbol *symbol, FoSorts arguments);
const char *c_local_name(CWriter *writer, const char *name);
// The member that holds a field, or with a NULL field the part `index` of a tuple.
const char *c_member(CWriter *writer, const MlSymbol *field, int index);
// Whether the writes may leave a pointer in memory.
bool c_stores_pointer(CWriter *writer, const MlEffect *effect);

// Support code (c_helper.c).
// Declares `type`_`name` if it is one of the functions that templates call.
void c_need_helper(CWriter *writer, const CType *type, const char *name);
void c_put_allocator(const CWriter *writer, GString *text);

// Expressions (c_expression.c) and statements (c_statement.c).
// Writes the statements that must come first, and returns an expression; NULL if there is no value.
const char *c_value(CWriter *writer, const MlNode *node);
// Whether it is a call that builds a reference or a mutable record.
bool c_builds_object(CWriter *writer, const MlNode *node);
// The contents of what such a call builds.
const char *c_object_contents(CWriter *writer, const MlNode *node);
const char *c_part(CWriter *writer, const char *whole, const CType *type, const char *member);
// In parentheses, unless it binds as tightly as a postfix operator.
const char *c_atom(CWriter *writer, const char *expression);

void c_line(CWriter *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Runs the node and stores its value in `target`, which may be NULL, or C_RETURN.
void c_statement(CWriter *writer, const MlNode *node, const char *target);
#define C_RETURN "return"
// Runs the node, and then frees what it allocated. The target is NULL or C_RETURN.
void c_releasing(CWriter *writer, const MlNode *node, const char *target);
// Declares a variable. Returns NULL if the type is void.
const char *c_declare(CWriter *writer, const CType *type, const char *name, const char *value);

// The name of the function or constant that a call or variable names (c.c).
const char *c_function(CWriter *writer, const MlNode *use);

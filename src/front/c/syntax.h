// The facts about Clang's syntax tree that its C API hides. The handles are Clang's own pointers,
// which are also what libclang's cursors and types hold.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef const struct ClangStatement *Statement; // or an expression
typedef const struct ClangDeclaration *Declaration;
typedef const struct ClangType *QualifiedType;

// The comments list `parts`, of which optional ones may be NULL.
typedef enum {
  SYNTAX_UNKNOWN,  // `name` describes it
  SYNTAX_WRAPPER,  // what it stands for: parentheses, the chosen arm of _Generic, and the like
  SYNTAX_LITERAL,  // `bits`
  SYNTAX_CONSTANT, // an integer that Clang can evaluate; optionally, the expression for it
  SYNTAX_STRING,   // `count` characters of `width` bytes at `items`
  SYNTAX_NAME,     // of the variable or function `declaration`
  SYNTAX_MEMBER,   // base; the field `declaration`
  SYNTAX_ARROW,    // pointer; the field `declaration`
  SYNTAX_INDEX,    // pointer and index, in either order
  SYNTAX_UNARY,    // operand; `operation` is a CXUnaryOperatorKind
  SYNTAX_BINARY,   // left, right; `operation` is a CXBinaryOperatorKind
  SYNTAX_UPDATE,   // likewise, with the plain operator of `op=`, which computes at `other_type`
  SYNTAX_CHOICE,   // condition, then (NULL in `a ?: b`), else
  SYNTAX_LOAD,     // lvalue
  SYNTAX_DECAY,    // array or function
  SYNTAX_CONVERT,  // operand; `operation` is 1 if the cast is written
  SYNTAX_TO_UNION, // operand
  SYNTAX_CALL,     // callee; `items` are the arguments
  SYNTAX_NEXT_ARGUMENT,    // the list of a va_arg
  SYNTAX_ATOMIC,           // `name`; `items` are pointer, order, value, order, value, weakness
  SYNTAX_VARIABLE_SIZE,    // sizeof `other_type`; optionally, the operand
  SYNTAX_OFFSETOF,         // `count` steps into `other_type`
  SYNTAX_COMPOUND_LITERAL, // initializer
  SYNTAX_LIST,             // the filler, if any; an initializer in `items` for each element, or for
                           // the union's field `declaration`
  SYNTAX_ZERO,             // an initializer that was left out
  SYNTAX_STATEMENT_VALUE,  // block

  SYNTAX_EMPTY,
  SYNTAX_BLOCK,        // `items`; `location` is the closing brace
  SYNTAX_DECLARATIONS, // `items` are Declarations
  SYNTAX_IF,           // condition, then, else
  SYNTAX_FOR,          // start, condition, step, body; also `while`
  SYNTAX_DO,           // nothing, condition, nothing, body
  SYNTAX_SWITCH,       // value, body
  SYNTAX_CASE,         // statement, low (NULL in `default`), high
  SYNTAX_LABEL,        // statement; `declaration`
  SYNTAX_GOTO,         // `declaration`
  SYNTAX_BREAK,
  SYNTAX_CONTINUE,
  SYNTAX_RETURN, // value
} SyntaxKind;

typedef struct {
  SyntaxKind kind;
  int operation;
  QualifiedType type; // NULL unless it is an expression
  QualifiedType other_type;
  bool is_const, is_volatile;
  Declaration declaration;
  Statement parts[4];
  const void *items;
  int count, width;
  unsigned location; // of a binary operator or a closing brace, else 0
  const char *name;
  uint64_t bits[2]; // the low word first
} Syntax;

Syntax syntax_read(Statement statement);

typedef struct {
  int cursor_kind; // of a variable, function, field or typedef; else CXCursor_UnexposedDecl
  const char *name;
  QualifiedType type;
  bool is_const, is_volatile, has_attributes;
} Declared;

Declared syntax_declared(Declaration declaration);

// Whether the function's type has GNU's `noreturn`. C's own is among the attributes.
bool syntax_never_returns(Declaration function);

// The body of a function's definition.
Statement syntax_body(Declaration function);

// In bits, for field `index` of a record whose size libclang has been asked. libclang's own
// function walks all nested records for each field. `unit` is that of the translation unit.
int64_t syntax_field_offset(Declaration unit, Declaration field, unsigned index);

// The length of a variable-length array type.
Statement syntax_array_bound(QualifiedType array);

// What C evaluates in a declaration of that type, although the type does not keep it: the operand
// of `typeof`, or the length of a parameter that is written as an array. Else NULL.
Statement syntax_lost_operand(QualifiedType type);

// A step of SYNTAX_OFFSETOF: a field in `declaration`, or else an index in `parts`.
Syntax syntax_offsetof_step(Statement expression, int step);

// Whether it is assembly, outside any function, that names a table of constructors or destructors.
bool syntax_assembles_constructor(Declaration declaration);

// The attributes that change what a program does.
typedef struct {
  Declaration cleanup;
  const char *link_name, *alias; // neither ends in NUL
  int link_name_length, alias_length;
  bool is_weak, never_returns;
  bool runs_unasked; // a constructor or destructor
} Attributes;

void syntax_add_attribute(const void *attribute, Attributes *attributes);

#ifdef __cplusplus
}
#endif

// A function's body or a global's initializer as a small tree, with names resolved, conversions
// explicit, and loops turned into labels and jumps. Lowering needs nothing else of Clang.
#pragma once

#include "front/c/link.h"
#include "ir/annotation.h"

typedef struct Node Node;
typedef struct Scope Scope;
typedef VEC(Node *) Nodes;

typedef struct {
  const char *name; // NULL for an object that has none
  Type *type;
  Position position;
  int index; // of the register that holds it, or its address
  bool is_in_memory;
  bool is_shared;                           // for effects.c: it may point to more than a new block
  bool is_constant;                         // only its initializer may write it
  bool is_exposed;                          // the address of it or of a member is taken
  bool is_assigned;                         // it or a member is
  bool is_being_initialized, is_read_early; // by its own initializer
  bool may_be_skipped;                      // a jump within its block may pass over its declaration
  bool may_be_redeclared; // a jump within its block may lead to its declaration again
} Variable;

// Variables live from the entry of their block. A declaration that no jump may pass, of a
// variable-length array or with a cleanup, starts a scope of its own within the block.
struct Scope {
  Scope *parent;
  Scope *block; // itself, or the one that it lies in
  int depth;
  VEC(Variable *) variables;
  VEC(Declaration) declarations; // of a block, for annotations to find
  Variable *array;               // of variable length
  Node *cleanup;
  int earlier_gotos, earlier_labels;
};

typedef struct {
  Scope *scope;
  Position position;
  int target;          // see emit.h; 0 until lowering needs it
  int point;           // the index plus 1 of the annotation's point that it is, or 0
  bool is_revisitable; // a later jump may lead to it
  bool is_placed;
} Label;

// The comments list `parts`.
typedef enum {
  // Places.
  NODE_VARIABLE,    // `variable`
  NODE_OBJECT,      // the global, string or function at `operand`
  NODE_DEREFERENCE, // pointer
  NODE_MEMBER,      // record; `offset` and `shift`
  NODE_LITERAL,     // the unnamed `variable`, set as by NODE_DECLARE

  // Values. That of an aggregate is its address.
  NODE_CONSTANT,   // `operand`
  NODE_LOAD,       // place
  NODE_ADDRESS,    // place
  NODE_CONVERT,    // value
  NODE_ARITHMETIC, // left, right; `opcode`, which may be IR_DIFFERENCE
  NODE_OFFSET,     // pointer, index, optional limit for `relation`; `offset` is the stride
  NODE_COMPARE,    // left, right; `relation`, of right to left if `is_reversed`
  NODE_NOT,        // value
  NODE_AND,        // left, right
  NODE_OR,         // left, right
  NODE_CHOICE,     // condition, then, else; the last two are optional in a statement
  NODE_ASSIGN,     // place, value
  NODE_UPDATE,     // place, right; `opcode` at `computation`, or IR_OFFSET by `offset`
  NODE_CALL,       // callee; `list`; an aggregate result goes to `variable`
  NODE_BUILTIN,    // `builtin` of `list`
  NODE_BLOCK,      // `list`, whose last gives the value; in `scope`, if any, ending in `inner`
  NODE_UNMODELLED, // `text`

  // Statements.
  NODE_DECLARE, // `variable`, zeroed first if `is_zeroed`, with `list` of NODE_INITIAL; or size
  NODE_INITIAL, // value, for `offset` and `shift`
  NODE_LABEL,   // `label`
  NODE_GOTO,    // `label`, from `scope`
  NODE_SWITCH,  // value; `list` of NODE_CASE, else `label`; from `scope`
  NODE_CASE,    // low, optional high; `label`
  NODE_RETURN,  // optional value; from `scope`
  NODE_POINT,   // `offset` is the index plus 1 of an annotation's point
} NodeKind;

typedef enum {
  BUILTIN_COPY,      // destination, source, size
  BUILTIN_MOVE,      // likewise, and the ranges may overlap
  BUILTIN_FILL,      // destination, byte, size
  BUILTIN_ALLOCATE,  // size
  BUILTIN_OVERFLOW,  // left, right, pointer to the result; `opcode`
  BUILTIN_ANY_BYTES, // as BUILTIN_FILL, but the bytes may be any
  BUILTIN_ROOM,      // the bytes that are used, and those that the array `text` has
  BUILTIN_STREAM,    // nothing; the value of the standard stream `text`
} Builtin;

struct Node {
  NodeKind kind;
  Type *type;
  Position position;
  Node *parts[3];
  Nodes list;
  uint64_t writes; // bit i: a variable whose index is i modulo 64 may be assigned within
  bool has_effects;
  bool is_volatile, is_reversed, is_prefix, is_postfix, is_zeroed;
  Opcode opcode;
  Relation relation;
  Builtin builtin;
  int shift;
  int64_t offset;
  Operand operand;
  const char *text; // a name, an operator, or a string's characters
  Type *computation;
  const Type *gcc_type; // if narrower than `type`: before promotion, or see read_bit_field.c
  Variable *variable;
  Symbol *symbol; // of an object that is no string
  Label *label;
  Scope *scope, *inner;
};

// A variable in an annotation, whose register is known only after lowering.
typedef struct {
  Acsl *name;
  const Variable *variable;
} Mention;
typedef VEC(Mention) Mentions;

typedef struct {
  Node *body;
  Mentions mentions;
  VEC(Variable *) parameters; // without a hidden one
} Tree;

// Both build in the linker's scratch arena, and add to `function` a register for each variable.
Tree tree_of_function(Linker *linker, const Symbol *symbol);

// The tree of a callee, only to be looked at. It lasts as long as the linker.
Tree tree_for_effects(Linker *linker, const Symbol *symbol);

// A NODE_DECLARE with no variable, whose `offset` is how far the initializer reaches.
Node *tree_of_global(Linker *linker, const Symbol *symbol, Function *function);

// The expression as C writes it, for messages. Deep parts are left out.
const char *tree_text(Arena *arena, const Node *node);

static inline bool tree_is_place(const Node *node) { return node->kind <= NODE_LITERAL; }

// Whether the value is always 0 or 1.
static inline bool tree_is_truth(const Node *node) {
  return node->kind == NODE_COMPARE || node->kind == NODE_NOT || node->kind == NODE_AND ||
         node->kind == NODE_OR;
}

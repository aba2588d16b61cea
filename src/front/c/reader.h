// What the files that read Clang's tree into ours share.
#pragma once

#include "front/c/tree.h"

enum { NESTING_LIMIT = 2000 };

// An expression whose operands, given in the order of lowering, C may evaluate in any.
typedef struct {
  Node *whole;
  Nodes operands;
  VEC(Variable *) holders; // for the value of each that is an aggregate
} Unordered;

typedef struct {
  Linker *linker;
  Types *types;
  const Unit *unit;
  Arena *arena;
  Function *function;
  Position position; // for new nodes
  GHashTable *known; // Variables and Labels by declaration, and Variables by array bound
  Scope *scope;
  Scope *temporaries; // the scope of the current full expression
  Label *break_label, *continue_label;
  Node *switch_node;
  Statement discarded; // the latest expression whose value is not used
  GHashTable
      *changed;      // the declarations that the function does more with than read; made on demand
  CXCursor cursor;   // of the function
  Variable *pack;    // the parameter for variable arguments, if there is one
  int gotos, labels; // how many have been read
  Mentions mentions;
  VEC(Unordered) unordered;                 // inner ones first
  const struct CommentGroup *loop_comments; // of the loop that is about to be read
  int loop_point;                           // the index plus 1 of that of the current loop, or 0
  int depth;
  bool is_static; // reading a global's initializer
  bool is_too_deep;
} Reader;

// reader.c: nodes, variables and scopes.

void reader_init(Reader *reader, Linker *linker, const Symbol *symbol, Function *function);
void reader_dispose(Reader *reader);

// Goes one level deeper; false, with an error, past the limit. The caller lowers `depth` again.
bool reader_descend(Reader *reader);
void reader_locate(Reader *reader, Statement statement, const Syntax *syntax);
Type *reader_type(Reader *reader, QualifiedType type);

Node *node_new(Reader *reader, NodeKind kind, Type *type, Node *first, Node *second);
void node_set_part(Node *node, int index, Node *part);
void node_append(Reader *reader, Node *node, Node *item);
Node *node_constant(Reader *reader, Type *type, Num value);
Node *node_size(Reader *reader, int64_t value);
Node *node_unmodelled(Reader *reader, Type *type, const char *what);
Node *node_convert(Reader *reader, Node *value, Type *type);
Node *node_arithmetic(Reader *reader, Opcode opcode, const char *text, Node *left, Node *right);
Node *node_compare(Reader *reader, Relation relation, Node *left, Node *right);
Node *node_choice(Reader *reader, Type *type, Node *condition, Node *then, Node *otherwise);
Node *node_dereference(Reader *reader, Node *pointer);
Node *node_sequence(Reader *reader, Node *first, Node *second);
Node *node_variable(Reader *reader, Variable *variable);
Node *node_load(Reader *reader, Node *place);
Node *node_address(Reader *reader, Node *place, Type *type);
Node *node_assign(Reader *reader, Node *place, Node *value);
Node *node_symbol(Reader *reader, Symbol *symbol, Type *type);
Node *node_standard_stream(Reader *reader, const char *name, Type *type);

// Notes that the node assigns to the place.
void node_mark_written(Node *node, const Node *place);

// A variable that lives as long as `scope`, if that is not NULL.
Variable *reader_add_variable(Reader *reader, Scope *scope, const char *name, Type *type);

// Adds to the block the saving of a scalar value, and returns the node that reads it back.
Node *reader_save(Reader *reader, Node *block, Node *value);

Scope *reader_push_scope(Reader *reader, bool is_block);

// A block node with a new scope, which is current until the block is closed.
Node *reader_open_block(Reader *reader);
Node *reader_close_block(Reader *reader, Node *block);

// The temporary objects made between these two calls live while `node` is evaluated. The first
// returns `outer` for the second.
Scope *reader_open_temporaries(Reader *reader);
Node *reader_close_temporaries(Reader *reader, Scope *outer, Node *node);

// read_expression.c

Node *read_expression(Reader *reader, Statement expression);

// An expression that is part of no other, and so ends the lives of its temporary objects.
Node *read_full_expression(Reader *reader, Statement expression);

// Reads through parentheses and the like.
Syntax read_unwrapped(Statement *statement);

// read_operator.c

Node *read_unary(Reader *reader, const Syntax *syntax, Node *operand);
Node *read_binary(Reader *reader, const Syntax *syntax, Node *left, Node *right);

// A pointer plus or minus an index, in either order.
Node *read_offset(Reader *reader, Node *left, Node *right, int sign);

// read_bit_field.c

// An implicit conversion between scalars.
Node *read_promotion(Reader *reader, Node *value, Type *type);

// The operation, made unmodelled where gcc and Clang would give different results.
Node *read_field_width(Reader *reader, Node *node);

// read_order.c. The first two note an expression, and the third rewrites those of a whole function.

Node *read_unordered(Reader *reader, Node *whole, const Nodes *operands);
Node *read_unordered_operator(Reader *reader, Node *node, Node *left, Node *right);
void read_orders(Reader *reader);

// read_object.c: sizes, strings and initializers.

// Adds to the block the evaluation of the type's array bounds that have not been met before.
void read_bounds(Reader *reader, Node *block, const Type *type);
Node *read_size(Reader *reader, const Type *type);
Node *read_string(Reader *reader, const Syntax *syntax);
void read_initializer(Reader *reader, Node *declaration, Type *type, Statement initializer);
Node *read_compound_literal(Reader *reader, const Syntax *syntax);

// A copy of the value at the start of a new object of that type, until the full expression ends.
Node *read_temporary(Reader *reader, Type *type, Node *value);
void read_temporary_part(Reader *reader, Node *temporary, int64_t offset, Node *value);

// read_call.c

Node *read_call(Reader *reader, Statement call, const Syntax *syntax);

// In read_allocator.c: NULL unless the user named the symbol, or else the pointer, as an allocator.
Node *read_allocator_call(Reader *reader, const Symbol *symbol, Node *pointer, Type *type,
                          const Nodes *arguments);

// A direct call, with the arguments and the result converted to and from the function's own types.
Node *read_direct_call(Reader *reader, Symbol *callee, Type *type, const Nodes *arguments);

// A call of one of the library's own functions, or of an intrinsic once a model has been loaded.
Node *read_model_call(Reader *reader, const char *name, Type *type, Node **arguments, int count);

#define READ_MODEL_CALL(reader, name, type, ...)                                                   \
  read_model_call(reader, name, type, (Node *[]){__VA_ARGS__},                                     \
                  sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *))

// A call of a function that the user has not defined. `name` has lost any `__builtin_`.
typedef struct {
  const char *name;
  Type *type;
  Nodes arguments;
  const Statement *written; // the arguments
  bool is_discarded;
} LibraryCall;

// The text of argument `index`, if it is a constant string; else NULL.
const char *read_constant_string(Reader *reader, const LibraryCall *call, int index);

// read_room.c: the bounds of arrays that are only a part of their block.

// Has the index checked, if the pointer is such an array plus an index.
void read_subscript(Reader *reader, Node *pointer);

// Lets that index be one past the end.
void read_element_address(Node *element);

// Evaluates the length of a string that was put at the pointer, and checks that it fits.
Node *read_string_room(Reader *reader, Node *pointer, Node *length);

// The checks around a call of the library, whose arguments the first function may replace.
typedef struct {
  Node *block;   // NULL if there is nothing to check
  Node *printed; // the buffer that the result is checked against
} Room;

Room read_room_before(Reader *reader, LibraryCall *call);
Node *read_room_after(Reader *reader, const Room *room, Node *call);

// read_stream.c: keeps streams apart from other memory, which their model cannot do.

Node *read_stream_conversion(Reader *reader, Node *value, Type *type);

// NULL unless the call frees or moves a stream.
Node *read_stream_release(Reader *reader, const LibraryCall *call);

// read_format.c, read_scan.c, read_variadic.c and read_atomic.c. Those that take a LibraryCall give
// NULL if it is not theirs.

Node *read_print(Reader *reader, const LibraryCall *call);

// Whether printf would read the values as they are passed. Adds the index of each that is a string.
bool read_format_matches(Reader *reader, const char *format, const Nodes *values, Ints *strings);

Node *read_scan(Reader *reader, const LibraryCall *call);

// va_start, va_copy and va_end.
Node *read_list_operation(Reader *reader, const LibraryCall *call);
Node *read_next_argument(Reader *reader, const Syntax *syntax, Type *type);

// The address of a temporary object that holds the variable arguments of a call. `format` is the
// text of the last named argument, or NULL.
Node *read_pack(Reader *reader, const Nodes *arguments, int named, const char *format);

Node *read_atomic(Reader *reader, const Syntax *syntax, Type *type);

// Fences, flags and the __sync_ family.
Node *read_atomic_call(Reader *reader, const LibraryCall *call);

// read_statement.c

// A NODE_BLOCK for a compound statement.
Node *read_block(Reader *reader, const Syntax *syntax, Type *type);

// read_annotation.c. These do nothing in a function with no annotations. Points are given by their
// index plus 1, or 0 for none.

// Adds the assertions before the statement, or if that is NULL before the current position. Returns
// the point where the statement's contract begins.
int read_annotations(Reader *reader, Node *block, Statement statement);
void read_contract_end(Reader *reader, Node *block, int begin);
int read_loop_point(Reader *reader, const struct CommentGroup *group);
int read_label_point(Reader *reader, Declaration label);

// Refuses a statement that is ghost code if the one that governs it is not.
void read_check_governed(Reader *reader, Statement statement);

// Refuses annotations that were not met, and ghost code that changes what real code does.
void read_annotations_finish(Reader *reader, const Symbol *symbol, const Node *body);

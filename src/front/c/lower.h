// From the tree to instructions.
#pragma once

#include "front/c/emit.h"
#include "front/c/tree.h"

// Gives the symbol's function its code, or its global its initializers.
void lower_function(Linker *linker, const Symbol *symbol);
void lower_global(Linker *linker, const Symbol *symbol);

// lower_place.c

// A register, or an address.
typedef struct {
  int variable; // or NO_REGISTER
  Operand base;
  int64_t offset;
  int shift;
  const Node *pointer; // what messages name
  bool is_constant;    // and being initialized
} Place;

// Checks an index into the array that is written so.
void emit_index(Emitter *emitter, Operand index, Relation relation, Operand length,
                const char *array);

Place lower_place(Emitter *emitter, const Node *node);

// What a pointer points to.
Place lower_target(Emitter *emitter, const Node *pointer);
Place place_of_variable(const Emitter *emitter, const Variable *variable);
Operand place_address(Emitter *emitter, Place place, const Type *pointer);

// The value of an aggregate is its address.
Operand place_read(Emitter *emitter, Place place, Type *type, bool is_volatile);
void place_write(Emitter *emitter, Place place, Type *type, Operand value);

// Loads the first members of a struct that is about to be copied. Inference follows a value back to
// the input by its load, which a copy of bytes does not have.
void place_trace(Emitter *emitter, Place place, const Type *type);

Operand lower_assignment(Emitter *emitter, const Node *node);
Operand lower_update(Emitter *emitter, const Node *node, bool is_used);
void lower_initializer(Emitter *emitter, const Node *declaration);

// lower_expression.c

// OPERAND_NONE if the type is void.
Operand lower_value(Emitter *emitter, const Node *node);

// Likewise, but the value outlasts the evaluation of `later`, which may assign to its register.
Operand lower_value_before(Emitter *emitter, const Node *node, const Node *later);
Operand keep_value_before(Emitter *emitter, Operand value, const Node *later);
void lower_into(Emitter *emitter, int result, const Node *node);
void lower_effect(Emitter *emitter, const Node *node);
void lower_condition(Emitter *emitter, const Node *node, int yes, int no);

// lower_call.c

Operand lower_call(Emitter *emitter, const Node *node, bool is_used);
Operand lower_builtin(Emitter *emitter, const Node *node, bool is_used);

// A new block for an object of that type, whose address goes in the register.
void emit_local(Emitter *emitter, int result, const Type *type, Operand size, const char *name);

// lower_statement.c

// The statements that have no value.
void lower_statement(Emitter *emitter, const Node *node);
void lower_switch(Emitter *emitter, const Node *node);
void lower_goto(Emitter *emitter, const Scope *scope, Label *label);

// A block is entered, which lowers all but its last node, and then left.
const Node *lower_block_start(Emitter *emitter, const Node *block);
void lower_block_end(Emitter *emitter, const Node *block);

// Whether leaving the block does nothing.
static inline bool block_ends_quietly(const Node *block) {
  return !block->scope || (block->scope == block->inner && !block->scope->variables.count);
}

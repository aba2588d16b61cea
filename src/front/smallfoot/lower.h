// What the parts of the lowering share.
//
// Every value is a pointer, and every record has every field of the program. Variables are
// registers, globals too, since a procedure is checked without the bodies of the others.
#pragma once

#include "front/smallfoot/sharing.h"
#include "ir/sketch.h"

enum { WORD_BYTES = 8, MOST_NUMERALS = 256 };

// Maps from names to indexes, in which -1 stands for none.
typedef TermMap NameMap;

static inline int name_map_get(const NameMap *map, int name) {
  return (int)term_map_get(map, (Term)name + 1) - 1;
}
static inline void name_map_set(Arena *arena, NameMap *map, int name, int index) {
  term_map_set(arena, map, (Term)name + 1, (Term)index + 1);
}

typedef struct {
  Source *source;
  Arena *arena;
  Program *program;
  const Conduct *conducts;
  const Vocabulary *vocabulary; // only if invariants are left open
  bool is_second_reading;       // a predicate that is defined twice has its later definition
  const Program *other_reading;
  Layout *word, *record;
  int *offsets;                      // by name: of the field, or -1
  VEC(const Predicate *) predicates; // each a standard one at some fields
  NameMap predicate_indexes;         // also of shapes, by a name made of theirs and their fields
} Lowering;

// The lowering of one procedure.
typedef struct {
  Lowering *lowering;
  Arena *arena;
  const Procedure *procedure;
  Function *function;
  NameMap registers;
  Terms variables; // by register: what stands for it in formulas
  Ints temporaries;
  int temporaries_used;
  VEC(Numeral) numerals;
  bool uses_xor;
} Builder;

int builder_variable(Builder *builder, int name);
int builder_numeral(Builder *builder, const Phrase *number);

// A register that is free until the end of the statement.
int builder_temporary(Builder *builder);

// The registers of a formula's parameters and existentials. Other names are the builder's.
typedef NameMap Scope;

Assertion *assertion_new(Builder *builder, Position position);

// The variable for a register, linked to the assertion.
Term assertion_link(Builder *builder, Assertion *assertion, int index, bool is_witness);

// Conjoins a formula. An existential that the scope lacks is added to it, as a witness.
void assertion_add(Builder *builder, Assertion *assertion, const Phrase *formula, Scope *scope);

void assertion_add_fact(Builder *builder, Assertion *assertion, Term fact);

// Conjoins a record with arbitrary contents, or with those that `new` gives it.
void assertion_add_record(Builder *builder, Assertion *assertion, Term address, bool is_new);

// Says that the numerals differ, and how `^` relates them.
void assertion_add_numerals(Builder *builder, Assertion *assertion);

// Sets the parameters and the formula of a standard predicate at those fields.
void lower_shape(Lowering *lowering, int name, const Ints *fields, Shape *shape);
const Vocabulary *lower_vocabulary(Lowering *lowering);

void lower_procedure(Lowering *lowering, const Procedure *procedure);

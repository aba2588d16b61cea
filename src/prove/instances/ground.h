// Shared terms of integers, booleans and abstract sorts, with sums in a normal form.
#pragma once

#include "base/num.h"
#include "logic/first_order.h"

#include <glib.h>

typedef enum {
  GROUND_SUM,      // `constant` plus each part times its factor; the parts are no sums
  GROUND_CONSTANT, // the free variable `head`, or a witness
  GROUND_BOUND,    // variable number `constant` of the quantifier at depth `lowest`
  GROUND_CALL,     // of the symbol `head`
  GROUND_FLOOR,    // the part divided by `constant`, which is positive
  GROUND_IF,
  GROUND_AT_MOST, // the part is at most 0
  GROUND_EQUAL,   // one integer part is 0, or two others are equal
  GROUND_NOT,
  GROUND_AND,    // `true` if it has no parts
  GROUND_FORALL, // the body, and then the variables
} GroundKind;

enum { GROUND_CLOSED = INT32_MAX };

typedef struct Ground Ground;
typedef VEC(Ground *) Grounds;

struct Ground {
  GroundKind kind;
  int id, count;
  int lowest; // the least depth of a variable that is free in it, or GROUND_CLOSED
  FoSort *sort;
  const void *head;
  Num constant;
  Ground **parts;
  Num *factors;

  Ground *meaning; // of a call of a symbol that is not recursive, once that is asked
  Ground *copy;    // in the substitution `copy_stamp`
  int copy_stamp;
  void *native;        // Z3's term
  struct Rule *rule;   // of a quantifier
  struct Known *known; // what the current search has of it
};

typedef struct {
  Arena *arena;
  FoLogic *logic;
  GHashTable *terms;
  GHashTable *formulas; // the translation of each closed formula so far
  Ground *truth, *falsity;
  FoSymbol *product, *quotient, *remainder; // of terms that are not numbers
  int stamp;
} GroundStore;

GroundStore *ground_store_new(FoLogic *logic);
void ground_store_free(GroundStore *store);

Ground *ground_number(GroundStore *store, Num value);
// a + factor * b
Ground *ground_add(GroundStore *store, Ground *a, Num factor, Ground *b);
Ground *ground_floor(GroundStore *store, Ground *a, Num divisor);
Ground *ground_at_most(GroundStore *store, Ground *a, Ground *b);
Ground *ground_equal(GroundStore *store, Ground *a, Ground *b);
Ground *ground_not(GroundStore *store, Ground *a);
Ground *ground_and(GroundStore *store, Ground *a, Ground *b);
Ground *ground_implies(GroundStore *store, Ground *a, Ground *b);
Ground *ground_if(GroundStore *store, Ground *condition, Ground *a, Ground *b);
// A term of any kind that is not simplified further.
Ground *ground_make(GroundStore *store, Ground shape);
// A constant that is unlike any other.
Ground *ground_witness(GroundStore *store, FoSort *sort);
Ground *ground_product(GroundStore *store, Ground *a, Ground *b);

// Replaces the variables of the outermost quantifier around the term by closed terms.
Ground *ground_substitute(GroundStore *store, Ground *term, const Ground *quantifier,
                          Ground *const *values);

// translate.c. NULL if the formula has data types, maps, reals or type variables.
Ground *ground_translate(GroundStore *store, FoTerm *formula);
// What a closed call equals, if its symbol has a definition that is not recursive; else NULL.
Ground *ground_unfold(GroundStore *store, Ground *call);

static inline bool ground_is_number(const Ground *term) {
  return term->kind == GROUND_SUM && !term->count;
}
static inline bool ground_is_integer(const GroundStore *store, const Ground *term) {
  return term->sort->type == store->logic->integer->type;
}
static inline bool ground_is_formula(const GroundStore *store, const Ground *term) {
  return term->sort->type == store->logic->boolean->type;
}

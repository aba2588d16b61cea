// Integer unknowns under linear constraints, with backtracking. A constraint waits until all but
// one of its unknowns have values.
#pragma once

#include "entail/calculus/formula.h"

#include <glib.h>

// For vectors that may grow to hundreds of megabytes, and so are on the C heap.
#define stack_push(vec, ...)                                                                       \
  do {                                                                                             \
    __typeof__((vec)->items[0]) pushed_ = __VA_ARGS__;                                             \
    if ((vec)->count == (vec)->capacity) {                                                         \
      (vec)->capacity = 2 * (vec)->capacity + 64;                                                  \
      (vec)->items = g_realloc_n((vec)->items, (size_t)(vec)->capacity, vec_item_size(vec));       \
    }                                                                                              \
    (vec)->items[(vec)->count++] = pushed_;                                                        \
  } while (0)

typedef struct {
  int64_t value;
  int link;  // STORE_FREE, STORE_BOUND, or the unknown that this one equals
  int watch; // the last entry in its list of waiting constraints, or -1
} Unknown;

enum { STORE_FREE = -1, STORE_BOUND = -2 };

// A term, whose variable number n is the unknown `base + n`. It is a fact, or else it is a sum that
// is to equal the unknown `result`.
typedef struct {
  Term term;
  int base, result;
} Condition;

typedef struct {
  int condition, earlier;
} Watch;

typedef struct {
  int unknown, watch;
} Change;

typedef struct {
  VEC(Unknown) unknowns;
  VEC(Condition) conditions;
  VEC(Watch) watches;
  VEC(Change) trail; // free unknowns as they were
  Ints woken;
  int fixed;           // changes to the unknowns from this one on are never undone one by one
  bool has_overflowed; // so a failure may not be real
  int64_t work;        // counts the terms looked at
} Store;

void store_free(Store *store);

typedef struct {
  int unknowns, conditions, watches, trail;
} StoreMark;

StoreMark store_mark(Store *store);
void store_undo(Store *store, StoreMark mark);

// Adds free unknowns, and returns the first.
int store_add(Store *store, int count);

static inline int store_find(const Store *store, int unknown) {
  while (store->unknowns.items[unknown].link >= 0) unknown = store->unknowns.items[unknown].link;
  return unknown;
}

static inline bool store_value(const Store *store, int unknown, int64_t *value) {
  const Unknown *found = &store->unknowns.items[store_find(store, unknown)];
  *value = found->value;
  return found->link == STORE_BOUND;
}

// These are false if the constraints then have no solution, as far as can be seen.
bool store_bind(Store *store, int unknown, int64_t value);
bool store_require(Store *store, Term fact, int base);

// An unknown that equals the sum, or -1 on overflow.
int store_term(Store *store, Term sum, int base);

// The constraints that still wait, as facts over the theory's integer variables, of which number n
// stands for `unknowns->items[n]`. There are none if all of them are disequations, since those can
// always be met.
Terms store_residue(const Store *store, Arena *arena, Theory *theory, Ints *unknowns);

// Sequences, sets and maps as first-order terms. A set is a map to bool.
#pragma once

#include "logic/first_order.h"

// The data type of lists and its functions. All are generic in `element`.
typedef struct {
  FoLogic *logic;
  FoSort *element;
  FoType *type;
  FoSymbol *nil, *cons, *head, *tail;
  FoSymbol *length, *append, *reverse, *nth;
  FoTerms lemmas; // each follows by induction from the definitions and those before it
} FoLists;

FoLists *fo_lists_new(FoLogic *logic);
FoSort *fo_list_sort(const FoLists *lists, FoSort *element);
// NULL unless the sort is that of a list.
FoSort *fo_list_element(const FoLists *lists, FoSort *sort);
FoTerm *fo_list_nil(const FoLists *lists, FoSort *element);
FoTerm *fo_list_cons(const FoLists *lists, FoTerm *head, FoTerm *tail);
// Applies a function whose first argument is a list. `second` is NULL if it has no other.
FoTerm *fo_list_apply(const FoLists *lists, FoSymbol *function, FoTerm *list, FoTerm *second);

FoTerm *fo_map_constant(FoLogic *logic, FoSort *key, FoTerm *value);
FoTerm *fo_map_store(FoLogic *logic, FoTerm *map, FoTerm *key, FoTerm *value);
// The union for FO_OR, and the intersection for FO_AND.
FoTerm *fo_set_combine(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b);
FoTerm *fo_set_difference(FoLogic *logic, FoTerm *a, FoTerm *b);
// That the maps are equal at each key, for FO_EQUAL; that one set is within the other, for
// FO_IMPLIES.
FoTerm *fo_map_relate(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b);

#include "logic/collections.h"

static FoSorts one_sort(FoLogic *logic, FoSort *sort) {
  return (FoSorts){arena_copy(logic->arena, &sort, sizeof(FoSort *)), 1, 1};
}

FoSort *fo_list_sort(const FoLists *lists, FoSort *element) {
  return fo_sort(lists->logic, lists->type, one_sort(lists->logic, element));
}

FoSort *fo_list_element(const FoLists *lists, FoSort *sort) {
  sort = fo_sort_head(sort);
  return sort->type == lists->type ? sort->arguments.items[0] : NULL;
}

FoTerm *fo_list_nil(const FoLists *lists, FoSort *element) {
  return fo_call(lists->logic, lists->nil, one_sort(lists->logic, element), (FoTerms){0});
}

FoTerm *fo_list_cons(const FoLists *lists, FoTerm *head, FoTerm *tail) {
  FoLogic *logic = lists->logic;
  return fo_call(logic, lists->cons, one_sort(logic, head->sort), fo_terms(logic, head, tail));
}

FoTerm *fo_list_apply(const FoLists *lists, FoSymbol *function, FoTerm *list, FoTerm *second) {
  FoLogic *logic = lists->logic;
  if (!second) return fo_project(logic, function, list);
  return fo_call(logic, function, fo_sort_head(list->sort)->arguments,
                 fo_terms(logic, list, second));
}

static FoSymbol *declare(const FoLists *lists, const char *name, FoSort *sort, FoType *data) {
  FoSymbol *symbol = fo_symbol_new(lists->logic, name, lists->type->parameters, sort);
  symbol->data = data;
  return symbol;
}

static void declare_symbols(FoLists *lists) {
  FoLogic *logic = lists->logic;
  FoSort *list = fo_list_sort(lists, lists->element);
  lists->nil = declare(lists, "Nil", list, lists->type);
  lists->cons = declare(lists, "Cons", list, lists->type);
  lists->head = declare(lists, "head", lists->element, lists->type);
  lists->tail = declare(lists, "tail", list, lists->type);
  vec_push(logic->arena, &lists->type->constructors, lists->nil);
  vec_push(logic->arena, &lists->type->constructors, lists->cons);
  vec_push(logic->arena, &lists->cons->selectors, lists->head);
  vec_push(logic->arena, &lists->cons->selectors, lists->tail);
  lists->length = declare(lists, "length", logic->integer, NULL);
  lists->append = declare(lists, "append", list, NULL);
  lists->reverse = declare(lists, "reverse", list, NULL);
  lists->nth = declare(lists, "nth", lists->element, NULL);
}

// By cases on the first parameter.
static void define(const FoLists *lists, FoSymbol *symbol, FoTerms parameters, FoTerm *if_nil,
                   FoTerm *if_cons) {
  FoLogic *logic = lists->logic;
  symbol->parameters = parameters;
  symbol->is_recursive = true;
  symbol->definition = fo_if(logic, fo_is(logic, lists->nil, parameters.items[0]), if_nil, if_cons);
}

static void define_functions(const FoLists *lists, FoTerm *a, FoTerm *b, FoTerm *index) {
  FoLogic *logic = lists->logic;
  FoTerm *zero = fo_integer(logic, "0"), *one = fo_integer(logic, "1");
  FoTerm *nil = fo_list_nil(lists, lists->element);
  FoTerm *head = fo_project(logic, lists->head, a), *tail = fo_project(logic, lists->tail, a);
  define(lists, lists->length, fo_terms(logic, a), zero,
         fo_builtin(logic, "+", logic->integer, one, fo_project(logic, lists->length, tail)));
  define(lists, lists->append, fo_terms(logic, a, b), b,
         fo_list_cons(lists, head, fo_list_apply(lists, lists->append, tail, b)));
  define(lists, lists->reverse, fo_terms(logic, a), nil,
         fo_list_apply(lists, lists->append, fo_project(logic, lists->reverse, tail),
                       fo_list_cons(lists, head, nil)));
  FoTerm *earlier = fo_builtin(logic, "-", logic->integer, index, one);
  define(lists, lists->nth, fo_terms(logic, a, index), head,
         fo_if(logic, fo_binary(logic, FO_EQUAL, index, zero), head,
               fo_list_apply(lists, lists->nth, tail, earlier)));
}

static void add_lemma(FoLists *lists, FoTerms variables, FoTerm *trigger, FoTerm *body) {
  FoLogic *logic = lists->logic;
  FoTerm *lemma = fo_bind(logic, FO_FORALL, variables, body);
  vec_push(logic->arena, &lemma->arguments,
           fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, trigger)));
  vec_push(logic->arena, &lists->lemmas, lemma);
}

static void add_rewrite(FoLists *lists, FoTerms variables, FoTerm *from, FoTerm *to) {
  add_lemma(lists, variables, from, fo_binary(lists->logic, FO_EQUAL, from, to));
}

static void add_lemmas(FoLists *lists, FoTerm *a, FoTerm *b, FoTerm *index) {
  FoLogic *logic = lists->logic;
  FoTerm *c = fo_variable(logic, "c", a->sort), *zero = fo_integer(logic, "0");
  FoTerm *length = fo_project(logic, lists->length, a);
  FoTerm *joined = fo_list_apply(lists, lists->append, a, b);
  FoTerm *reversed = fo_project(logic, lists->reverse, a);
  add_lemma(lists, fo_terms(logic, a), length,
            fo_if(logic, fo_is(logic, lists->nil, a), fo_binary(logic, FO_EQUAL, length, zero),
                  fo_builtin(logic, ">", logic->boolean, length, zero)));
  add_rewrite(lists, fo_terms(logic, a),
              fo_list_apply(lists, lists->append, a, fo_list_nil(lists, lists->element)), a);
  add_rewrite(lists, fo_terms(logic, a, b, c), fo_list_apply(lists, lists->append, joined, c),
              fo_list_apply(lists, lists->append, a, fo_list_apply(lists, lists->append, b, c)));
  add_rewrite(lists, fo_terms(logic, a, b), fo_project(logic, lists->length, joined),
              fo_builtin(logic, "+", logic->integer, length, fo_project(logic, lists->length, b)));
  add_rewrite(lists, fo_terms(logic, a, b), fo_project(logic, lists->reverse, joined),
              fo_list_apply(lists, lists->append, fo_project(logic, lists->reverse, b), reversed));
  add_rewrite(lists, fo_terms(logic, a), fo_project(logic, lists->reverse, reversed), a);
  add_rewrite(lists, fo_terms(logic, a), fo_project(logic, lists->length, reversed), length);

  FoTerm *element = fo_list_apply(lists, lists->nth, joined, index);
  FoTerm *later = fo_builtin(logic, "-", logic->integer, index, length);
  FoTerm *found =
      fo_if(logic, fo_builtin(logic, "<", logic->boolean, index, length),
            fo_list_apply(lists, lists->nth, a, index), fo_list_apply(lists, lists->nth, b, later));
  add_lemma(lists, fo_terms(logic, a, b, index), element,
            fo_binary(logic, FO_IMPLIES, fo_builtin(logic, ">=", logic->boolean, index, zero),
                      fo_binary(logic, FO_EQUAL, element, found)));
}

FoLists *fo_lists_new(FoLogic *logic) {
  FoLists *lists = arena_one(logic->arena, FoLists);
  *lists = (FoLists){logic, fo_sort_variable(logic, "a"), .type = fo_type_new(logic, "list")};
  lists->type->parameters = one_sort(logic, lists->element);
  declare_symbols(lists);
  FoSort *list = fo_list_sort(lists, lists->element);
  FoTerm *a = fo_variable(logic, "a", list), *b = fo_variable(logic, "b", list);
  FoTerm *index = fo_variable(logic, "i", logic->integer);
  define_functions(lists, a, b, index);
  add_lemmas(lists, a, b, index);
  return lists;
}

static FoTerm *new_key(FoLogic *logic, const FoTerm *map) {
  return fo_variable(logic, "key", fo_sort_head(map->sort)->arguments.items[0]);
}

FoTerm *fo_map_constant(FoLogic *logic, FoSort *key, FoTerm *value) {
  return fo_bind(logic, FO_LAMBDA, fo_terms(logic, fo_variable(logic, "key", key)), value);
}

FoTerm *fo_map_store(FoLogic *logic, FoTerm *map, FoTerm *key, FoTerm *value) {
  FoTerm *any = new_key(logic, map);
  FoTerm *is_key = fo_binary(logic, FO_EQUAL, any, key), *old = fo_select(logic, map, any);
  return fo_bind(logic, FO_LAMBDA, fo_terms(logic, any),
                 value == logic->truth ? fo_binary(logic, FO_OR, is_key, old)
                                       : fo_if(logic, is_key, value, old));
}

static FoTerm *pointwise(FoLogic *logic, FoKind binder, FoKind kind, FoTerm *a, FoTerm *b) {
  FoTerm *key = new_key(logic, a);
  return fo_bind(logic, binder, fo_terms(logic, key),
                 fo_binary(logic, kind, fo_select(logic, a, key), fo_select(logic, b, key)));
}

FoTerm *fo_set_combine(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b) {
  return pointwise(logic, FO_LAMBDA, kind, a, b);
}

FoTerm *fo_set_difference(FoLogic *logic, FoTerm *a, FoTerm *b) {
  FoTerm *key = new_key(logic, b);
  FoTerm *outside = fo_not(logic, fo_select(logic, b, key));
  return fo_set_combine(logic, FO_AND, a, fo_bind(logic, FO_LAMBDA, fo_terms(logic, key), outside));
}

FoTerm *fo_map_relate(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b) {
  return pointwise(logic, FO_FORALL, kind, a, b);
}

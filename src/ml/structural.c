// Size-change termination on the subterm order, and coverage of patterns.
#include "ml/tree.h"

enum { UNRELATED, SAME, SMALLER };
enum { MOST_CALLS = 2000, MOST_STEPS = 1000000 };

// A variable that is a parameter of the caller, or a part of one.
typedef struct Part {
  const MlSymbol *variable;
  int parameter, relation;
  const struct Part *next;
} Part;

// How each argument (a row) relates to each parameter of the caller.
typedef struct {
  const MlSymbol *from, *to;
  char *relations;
} Call;

typedef struct {
  Arena *arena;
  MlSymbols group;
  const MlSymbol *caller;
  VEC(Call) calls;
} Graph;

static const Part *part_of(const Part *parts, const MlSymbol *variable) {
  while (parts && parts->variable != variable) parts = parts->next;
  return parts;
}

static const Part *part_add(Graph *graph, Part part) {
  return arena_copy(graph->arena, &part, sizeof part);
}

// The parameter is -1 if the value is part of none.
static Part origin_of(const Part *parts, const MlNode *value) {
  if (value->kind == ML_CALL && value->symbol->kind == ML_SYMBOL_FIELD &&
      value->symbol->logical->data)
    return (Part){.parameter = origin_of(parts, value->items.items[0]).parameter,
                  .relation = SMALLER};
  const Part *part = value->kind == ML_VARIABLE ? part_of(parts, value->symbol) : NULL;
  return part ? *part : (Part){.parameter = -1};
}

// `value` is what is matched; where that has no expression it is NULL, and `origin` describes it.
static const Part *take_apart(Graph *graph, const Part *parts, const MlNode *pattern,
                              const MlNode *value, Part origin) {
  if (value) origin = origin_of(parts, value);
  if (pattern->kind == ML_EITHER) {
    const Part *left = take_apart(graph, parts, pattern->a, value, origin);
    const Part *right = take_apart(graph, parts, pattern->b, value, origin);
    for (const Part *end = parts; left != end; left = left->next) {
      const Part *other = part_of(right, left->variable);
      if (other && other->parameter == left->parameter)
        parts = part_add(graph, (Part){left->variable, left->parameter,
                                       left->relation == SAME ? SAME : other->relation, parts});
    }
    return parts;
  }
  if (pattern->kind == ML_BINDER) {
    if (pattern->b) parts = take_apart(graph, parts, pattern->b, value, origin);
    if (origin.parameter < 0) return parts;
    return part_add(graph, (Part){pattern->symbol, origin.parameter, origin.relation, parts});
  }
  bool is_built = value && value->kind == ML_CALL && value->symbol == pattern->symbol;
  origin.relation = SMALLER;
  for (int i = 0; i < pattern->items.count; i++)
    parts = take_apart(graph, parts, pattern->items.items[i],
                       is_built ? value->items.items[i] : NULL, origin);
  return parts;
}

static size_t call_size(Call call) {
  return (size_t)call.from->parameters.count * (size_t)call.to->parameters.count;
}

static Call call_new(Graph *graph, const MlSymbol *from, const MlSymbol *to) {
  Call call = {from, to, NULL};
  call.relations = arena_alloc(graph->arena, call_size(call) + 1);
  return call;
}

static void call_add(Graph *graph, Call call) {
  vec_each (known, &graph->calls)
    if (known->from == call.from && known->to == call.to &&
        memcmp(known->relations, call.relations, call_size(call)) == 0)
      return;
  vec_push(graph->arena, &graph->calls, call);
}

static void find_calls(Graph *graph, const Part *parts, const MlNode *node) {
  if (!node) return;
  if (node->kind == ML_CALL && ml_symbols_have(&graph->group, node->symbol)) {
    Call call = call_new(graph, graph->caller, node->symbol);
    for (int i = 0; i < node->items.count; i++) {
      Part origin = origin_of(parts, node->items.items[i]);
      if (origin.parameter >= 0)
        call.relations[i * call.from->parameters.count + origin.parameter] = (char)origin.relation;
    }
    call_add(graph, call);
  }
  for (int i = 0; i < ml_child_count(node); i++) {
    const MlNode *child = ml_child(node, i);
    bool is_case = node->kind == ML_MATCH && i >= 3 && !child->c;
    find_calls(graph, is_case ? take_apart(graph, parts, child->a, node->a, (Part){0}) : parts,
               child);
  }
}

static Call compose(Graph *graph, Call first, Call second) {
  Call call = call_new(graph, first.from, second.to);
  int width = first.from->parameters.count, middle = first.to->parameters.count;
  for (int i = 0; i < second.to->parameters.count; i++)
    for (int j = 0; j < middle; j++)
      for (int k = 0; k < width; k++) {
        char late = second.relations[i * middle + j], early = first.relations[j * width + k];
        if (late && early) call.relations[i * width + k] = late == SMALLER ? late : early;
      }
  return call;
}

bool ml_recursion_is_structural(Arena *arena, MlNodes functions) {
  Graph graph = {.arena = arena};
  vec_each (function, &functions) vec_push(arena, &graph.group, (*function)->symbol);
  vec_each (function, &functions) {
    graph.caller = (*function)->symbol;
    const Part *parts = NULL;
    for (int i = 0; i < graph.caller->parameters.count; i++)
      parts = part_add(&graph, (Part){graph.caller->parameters.items[i], i, SAME, parts});
    find_calls(&graph, parts, (*function)->b);
  }
  int direct = graph.calls.count;
  for (int i = 0; i < graph.calls.count; i++) {
    if (i > MOST_CALLS) return false;
    Call call = graph.calls.items[i];
    for (int j = 0; j < direct; j++)
      if (graph.calls.items[j].from == call.to)
        call_add(&graph, compose(&graph, call, graph.calls.items[j]));
    if (call.from != call.to ||
        memcmp(compose(&graph, call, call).relations, call.relations, call_size(call)) != 0)
      continue;
    bool falls = false;
    for (int k = 0, count = call.to->parameters.count; k < count; k++)
      falls |= call.relations[k * count + k] == SMALLER;
    if (!falls) return false;
  }
  return true;
}

// The patterns that are left of one case. NULL matches anything.
typedef struct Row {
  const MlNode *pattern;
  const struct Row *rest;
} Row;
typedef VEC(const Row *) Rows;

static const Row *row_new(Arena *arena, const MlNode *pattern, const Row *rest) {
  return arena_copy(arena, &(Row){pattern, rest}, sizeof(Row));
}

// Adds what is left of the row for values that `constructor` builds. NULL stands for those that no
// pattern names.
static void specialise(Arena *arena, Rows *rows, const MlNode *pattern, const Row *rest,
                       const MlSymbol *constructor) {
  while (pattern && pattern->kind == ML_BINDER) pattern = pattern->b;
  if (pattern && pattern->kind == ML_EITHER) {
    specialise(arena, rows, pattern->a, rest, constructor);
    specialise(arena, rows, pattern->b, rest, constructor);
  } else if (!pattern || pattern->symbol == constructor) {
    for (int i = 0; constructor && i < constructor->parameters.count; i++)
      rest = row_new(arena, pattern ? pattern->items.items[i] : NULL, rest);
    vec_push(arena, rows, rest);
  }
}

static const MlSymbol *type_matched(const MlNode *pattern) {
  if (!pattern) return NULL;
  if (pattern->kind == ML_CALL) return pattern->symbol->owner;
  const MlSymbol *type = type_matched(pattern->b);
  return type || pattern->kind == ML_BINDER ? type : type_matched(pattern->a);
}

static bool covers(Arena *arena, Rows rows, int *steps) {
  if (!rows.count || (*steps += rows.count) > MOST_STEPS) return false;
  if (!rows.items[0]) return true;
  const MlSymbol *type = NULL;
  vec_each (row, &rows)
    if (!type) type = type_matched((*row)->pattern);
  for (int i = 0; i < (type ? type->constructors.count : 1); i++) {
    Rows left = {0};
    vec_each (row, &rows)
      specialise(arena, &left, (*row)->pattern, (*row)->rest,
                 type ? type->constructors.items[i] : NULL);
    if (!covers(arena, left, steps)) return false;
  }
  return true;
}

bool ml_cases_are_exhaustive(Arena *arena, MlNodes cases) {
  Rows rows = {0};
  vec_each (item, &cases) vec_push(arena, &rows, row_new(arena, (*item)->a, NULL));
  return covers(arena, rows, &(int){0});
}

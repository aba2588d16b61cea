// Erased expressions as C statements. Patterns become tests, and exceptions become gotos.
#include "extract/c_writer.h"
#include "extract/primitives.h"

enum { DEEPEST_INDENT = 40 };

void c_line(CWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_printf(writer->text, "%*s", 2 * MIN(writer->depth, DEEPEST_INDENT), "");
  g_string_append_vprintf(writer->text, format, arguments);
  g_string_append_c(writer->text, '\n');
  va_end(arguments);
}

const char *c_declare(CWriter *writer, const CType *type, const char *name, const char *value) {
  if (type->shape == C_VOID) return NULL;
  name = c_local_name(writer, name);
  bool is_aggregate = type->shape == C_STRUCT || type->shape == C_ARRAY;
  c_line(writer, "%s%s = %s;", type->text, name,
         !is_aggregate && strcmp(value, "{0}") == 0 ? "0" : value);
  return name;
}

static bool returns(const char *target) { return g_strcmp0(target, C_RETURN) == 0; }

static void block(CWriter *writer, const MlNode *node, const char *target) {
  writer->depth++;
  c_statement(writer, node, target);
  writer->depth--;
}

static bool mentions(const MlNode *node, const MlSymbol *variable) {
  if (!node) return false;
  if (node->kind == ML_VARIABLE) return node->symbol == variable;
  for (int i = 0; i < ml_child_count(node); i++)
    if (mentions(ml_child(node, i), variable)) return true;
  return false;
}

static bool may_keep_pointer(CWriter *writer, const MlNode *call) {
  writer->position = call->position;
  return c_type(writer, call->sort, call->mask)->has_pointer ||
         c_stores_pointer(writer, call->effect);
}

// Whether the address of the variable's object may outlive the node.
static bool escapes(CWriter *writer, const MlNode *node, const MlSymbol *variable) {
  if (!node) return false;
  if (node->kind == ML_VARIABLE) return node->symbol == variable;
  for (int i = 0; i < ml_child_count(node); i++) {
    const MlNode *child = ml_child(node, i);
    if (!escapes(writer, child, variable)) continue;
    if (child->kind != ML_VARIABLE) return true;
    bool is_lent =
        node->kind == ML_ASSIGN
            ? i == 0
            : node->kind == ML_CALL && node->symbol->kind != ML_SYMBOL_CONSTRUCTOR &&
                  (node->symbol->kind == ML_SYMBOL_FIELD || !may_keep_pointer(writer, node));
    if (!is_lent) return true;
  }
  return false;
}

// `let x = ref ...`, or a mutable record, whose object can be a C variable.
static bool lives_on_stack(CWriter *writer, const MlNode *node) {
  if (!erased_is_let(node)) return false;
  const MlNode *pattern = node->items.items[0]->a;
  return pattern->kind == ML_BINDER && pattern->symbol && !pattern->b &&
         c_builds_object(writer, node->a) &&
         !escapes(writer, node->items.items[0]->b, pattern->symbol);
}

static bool may_allocate(CWriter *writer, const MlNode *node) {
  if (!node) return false;
  if (node->kind == ML_CASE) return may_allocate(writer, node->b);
  if (lives_on_stack(writer, node)) {
    vec_each (item, &node->a->items)
      if (may_allocate(writer, *item)) return true;
    return may_allocate(writer, node->items.items[0]);
  }
  if (c_builds_object(writer, node)) return true;
  if (node->kind == ML_CALL && node->symbol->kind == ML_SYMBOL_ROUTINE) {
    const Primitive *primitive = primitive_of(node->symbol);
    bool is_plain = primitive && !(primitive->c && g_str_has_prefix(primitive->c, "$0_"));
    if (!is_plain && may_keep_pointer(writer, node)) return true;
  }
  for (int i = 0; i < ml_child_count(node); i++)
    if (may_allocate(writer, ml_child(node, i))) return true;
  return false;
}

// A jump out of the node skips the release, which leaves its blocks to an outer one.
void c_releasing(CWriter *writer, const MlNode *node, const char *target) {
  if (!may_allocate(writer, node)) {
    c_statement(writer, node, target);
    return;
  }
  writer->allocates = true;
  const char *mark = c_local_name(writer, "mark");
  c_line(writer, "void *%s = %s_mark();", mark, writer->prefix);
  const char *result = c_declare(writer, c_type(writer, node->sort, node->mask), "result", "{0}");
  c_statement(writer, node, result);
  c_line(writer, "%s_release(%s);", writer->prefix, mark);
  if (result) c_line(writer, "return %s;", result);
}

static const char *combine(CWriter *writer, const char *a, const char *sign, const char *b) {
  return c_format(writer, "%s %s %s", c_atom(writer, a), sign, c_atom(writer, b));
}

// What the patterns of a case bind, and the expression for each.
typedef struct {
  const MlNode *binder;
  const char *value;
} Binding;
typedef VEC(Binding) Bindings;

// The condition under which the value matches; NULL if it always does.
static const char *test(CWriter *writer, const MlNode *pattern, const char *value,
                        Bindings *bindings) {
  const CType *type = pattern ? c_type(writer, pattern->sort, pattern->mask) : NULL;
  if (!type || type->shape == C_VOID) return NULL;
  if (pattern->kind == ML_TRUE) return value;
  if (pattern->kind == ML_FALSE) return c_format(writer, "!%s", c_atom(writer, value));
  if (pattern->kind == ML_BINDER) {
    if (pattern->symbol) vec_push(writer->extraction->arena, bindings, (Binding){pattern, value});
    return test(writer, pattern->b, value, bindings);
  }
  if (pattern->kind == ML_EITHER) {
    Bindings others = {0};
    int first = bindings->count;
    const char *left = test(writer, pattern->a, value, bindings);
    const char *right = test(writer, pattern->b, value, &others);
    if (!left) return NULL;
    for (int i = first; i < bindings->count; i++)
      vec_each (other, &others) {
        Binding *own = &bindings->items[i];
        if (other->binder->symbol == own->binder->symbol)
          own->value =
              c_format(writer, "%s ? %s : %s", c_atom(writer, left), own->value, other->value);
      }
    return right ? combine(writer, left, "||", right) : NULL;
  }
  const char *all = NULL;
  for (int i = 0; i < type->tags.count; i++)
    if (pattern->symbol->owner->constructors.items[i] == pattern->symbol)
      all = combine(writer, type->shape == C_ENUM ? value : c_part(writer, value, type, "tag"),
                    "==", type->tags.items[i]);
  for (int i = 0; i < pattern->items.count; i++) {
    const MlSymbol *field = pattern->symbol ? pattern->symbol->parameters.items[i] : NULL;
    const char *part = test(writer, pattern->items.items[i],
                            c_part(writer, value, type, c_member(writer, field, i)), bindings);
    if (part) all = all ? combine(writer, all, "&&", part) : part;
  }
  return all;
}

static void run_case(CWriter *writer, const MlNode *item, Bindings bindings, const char *target) {
  vec_each (binding, &bindings) {
    const MlNode *binder = binding->binder;
    const char *name = c_declare(writer, c_type(writer, binder->sort, binder->mask),
                                 binder->symbol->name, binding->value);
    if (!mentions(item->b, binder->symbol)) c_line(writer, "(void)%s;", name);
    g_hash_table_insert(writer->places, binder->symbol, (char *)name);
  }
  c_statement(writer, item->b, target);
}

// With `is_total` the last case needs no test. Returns whether a value may match no case.
static bool run_cases(CWriter *writer, MlNodes cases, const char *value, bool is_total,
                      const char *target) {
  vec_each (item, &cases) {
    Bindings bindings = {0};
    bool is_first = item == cases.items;
    const char *condition = test(writer, (*item)->a, value, &bindings);
    if (is_total && item == vec_last(&cases)) condition = NULL;
    if (is_first && !condition) {
      if (value && !bindings.count) c_line(writer, "(void)%s;", c_atom(writer, value));
      run_case(writer, *item, bindings, target);
      return false;
    }
    if (condition) c_line(writer, "%sif (%s) {", is_first ? "" : "} else ", condition);
    else c_line(writer, "} else {");
    writer->depth++;
    run_case(writer, *item, bindings, target);
    writer->depth--;
    if (condition && item < vec_last(&cases)) continue;
    c_line(writer, "}");
    return condition;
  }
  return true;
}

static void match(CWriter *writer, const MlNode *node, const char *target) {
  const MlNode *pattern = node->items.items[0]->a;
  const CType *type = c_type(writer, node->a->sort, node->a->mask);
  if (lives_on_stack(writer, node)) {
    CType own = {C_STRUCT, .text = c_format(writer, "%s ", type->name)};
    const char *name = c_declare(writer, type->element ? type->element : &own,
                                 pattern->symbol->name, c_object_contents(writer, node->a));
    g_hash_table_insert(writer->places, pattern->symbol, c_format(writer, "&%s", name));
    if (!mentions(node->items.items[0]->b, pattern->symbol)) c_line(writer, "(void)%s;", name);
    c_statement(writer, node->items.items[0]->b, target);
    return;
  }
  const char *value = c_value(writer, node->a);
  if (node->a->kind != ML_VARIABLE && (pattern->kind != ML_BINDER || pattern->b))
    value = c_declare(writer, type, "matched", value);
  run_cases(writer, node->items, value, true, target);
}

static CHandler *push_handler(CWriter *writer, const MlSymbol *exception, const char *variable) {
  CHandler *handler = arena_one(writer->extraction->arena, CHandler);
  *handler = (CHandler){exception, c_local_name(writer, c_format(writer, "on_%s", exception->name)),
                        .variable = variable};
  vec_push(writer->extraction->arena, &writer->handlers, handler);
  return handler;
}

static CHandler *find_handler(CWriter *writer, const MlSymbol *exception, int first) {
  for (int i = writer->handlers.count - 1; i >= first; i--)
    if (writer->handlers.items[i]->exception == exception) return writer->handlers.items[i];
  return NULL;
}

static void raising(CWriter *writer, const MlNode *node) {
  CHandler *handler = find_handler(writer, node->symbol, 0);
  if (!handler) c_refuse(writer, "the exception '%s' leaves the function", node->symbol->name);
  c_statement(writer, node->a, handler->variable);
  if (returns(handler->variable)) return;
  handler->is_used = true;
  c_line(writer, "goto %s;", handler->label);
}

static void jump_target(CWriter *writer, const MlNode *node, const char *target) {
  const CHandler *handler = push_handler(writer, node->symbol, target);
  c_statement(writer, node->a, target);
  writer->handlers.count--;
  if (handler->is_used) c_line(writer, "%s:;", handler->label);
}

static void run_handler(CWriter *writer, const MlNode *node, const CHandler *handler,
                        const char *target) {
  MlNodes cases = {0};
  vec_each (item, &node->clauses)
    if ((*item)->symbol == handler->exception) vec_push(writer->extraction->arena, &cases, *item);
  c_line(writer, "%s:;", handler->label);
  if (!run_cases(writer, cases, handler->variable, false, target)) return;
  c_line(writer, "else {");
  CHandler *outer = find_handler(writer, handler->exception, 0);
  if (outer) {
    outer->is_used = true;
    c_line(writer, "  %s = %s;", outer->variable, handler->variable);
    c_line(writer, "  goto %s;", outer->label);
  } else {
    c_line(writer, "  abort();");
  }
  c_line(writer, "}");
}

static void guarded(CWriter *writer, const MlNode *node, const char *target) {
  int outer = writer->handlers.count;
  vec_each (item, &node->clauses) {
    const MlSymbol *exception = (*item)->symbol;
    if (find_handler(writer, exception, outer)) continue;
    const CType *type = c_type(writer, exception->sort, exception->mask);
    push_handler(writer, exception, c_declare(writer, type, "raised", "{0}"));
  }
  const char *value = target;
  if (node->items.count)
    value = c_declare(writer, c_type(writer, node->a->sort, node->a->mask), "matched", "{0}");
  c_statement(writer, node->a, value);
  __typeof__(writer->handlers) own = writer->handlers;
  vec_unshare(writer->extraction->arena, &own);
  writer->handlers.count = outer;
  run_cases(writer, node->items, value, true, target);
  const char *end = NULL;
  for (int i = outer; i < own.count; i++) {
    if (!own.items[i]->is_used) {
      if (own.items[i]->variable) c_line(writer, "(void)%s;", own.items[i]->variable);
      continue;
    }
    if (!end && !returns(target)) end = c_local_name(writer, "done");
    if (end) c_line(writer, "goto %s;", end);
    run_handler(writer, node, own.items[i], target);
  }
  if (end) c_line(writer, "%s:;", end);
}

static void conditional(CWriter *writer, const MlNode *node, const char *target) {
  c_line(writer, "if (%s) {", c_value(writer, node->a));
  block(writer, node->b, target);
  if (!erased_is_unit(node->c)) {
    c_line(writer, "} else {");
    block(writer, node->c, target);
  }
  c_line(writer, "}");
}

// What a round allocates is freed at its end, unless it may have been stored.
static void loop_body(CWriter *writer, const MlNode *loop) {
  writer->depth++;
  if (c_stores_pointer(writer, loop->effect)) c_statement(writer, loop->b, NULL);
  else c_releasing(writer, loop->b, NULL);
  writer->depth--;
}

static void while_loop(CWriter *writer, const MlNode *node) {
  size_t start = writer->text->len;
  c_line(writer, "for (;;) {");
  size_t inside = writer->text->len;
  writer->depth++;
  const char *condition = c_value(writer, node->a);
  writer->depth--;
  bool is_plain = writer->text->len == inside;
  if (is_plain) g_string_truncate(writer->text, start);
  if (is_plain) c_line(writer, "while (%s) {", condition);
  else c_line(writer, "  if (!%s) break;", c_atom(writer, condition));
  loop_body(writer, node);
  c_line(writer, "}");
}

// The index does not step past the last value, which may be its type's.
static void counted_loop(CWriter *writer, const MlNode *node) {
  const char *first = c_value(writer, node->a), *last = c_value(writer, node->c);
  const char *index = c_local_name(writer, node->symbol->name);
  bool is_downward = node->flags & ML_IS_DOWNWARD;
  g_hash_table_insert(writer->places, node->symbol, (char *)index);
  c_line(writer, "for (%s%s = %s; %s %s %s; %s%s) {", c_type(writer, node->a->sort, 0)->text, index,
         first, index, is_downward ? ">=" : "<=", last, index, is_downward ? "--" : "++");
  loop_body(writer, node);
  c_line(writer, "  if (%s == %s) break;", index, last);
  c_line(writer, "}");
}

static void assignment(CWriter *writer, const MlNode *node) {
  const char *record = c_value(writer, node->a), *value = c_value(writer, node->b);
  if (!value) return;
  c_line(
      writer, "%s = %s;",
      c_part(writer, record, c_type(writer, node->a->sort, 0), c_member(writer, node->symbol, 0)),
      value);
}

void c_statement(CWriter *writer, const MlNode *node, const char *target) {
  writer->position = node->position;
  switch (node->kind) {
  case ML_SEQUENCE:
    vec_each (item, &node->items)
      c_statement(writer, *item, item == vec_last(&node->items) ? target : NULL);
    return;
  case ML_IF: conditional(writer, node, target); return;
  case ML_MATCH: (node->clauses.count ? guarded : match)(writer, node, target); return;
  case ML_ASSIGN: assignment(writer, node); return;
  case ML_WHILE: while_loop(writer, node); return;
  case ML_FOR: counted_loop(writer, node); return;
  case ML_RAISE: raising(writer, node); return;
  case ML_CATCH: jump_target(writer, node, target); return;
  case ML_EXCEPTION: c_statement(writer, node->a, target); return;
  case ML_ABSURD: c_line(writer, "abort();"); return;
  case ML_FUNCTION: c_refuse(writer, "it has a function as a value");
  case ML_DEFINE:
    writer->position = node->items.items[0]->position;
    c_refuse(writer, "the function '%s' is local; define it outside",
             node->items.items[0]->symbol->name);
  default: break;
  }
  const char *value = c_value(writer, node);
  if (!value) return;
  if (returns(target)) c_line(writer, "return %s;", value);
  else c_line(writer, "%s = %s;", target, value);
}

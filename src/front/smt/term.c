// Terms and formulas, with their sorts checked.
#include "front/smt/reader.h"

enum { MOST_SUMMANDS = 1000, LONGEST_NUMERAL = 1000 };

static Typed boolean(Reader *reader, Disjunction formula) {
  return (Typed){&reader->boolean, .formula = formula};
}

static Typed spatial(Reader *reader, Heap heap) {
  return boolean(reader, disjunction_of(reader, (Disjunct){heap, .is_spatial = true}));
}

static Disjunction read_formula(Reader *reader, const Expression *expression) {
  return read_typed(reader, expression, &reader->boolean).formula;
}

static const Expression *expect_arguments(Reader *reader, const Expression *call, int least,
                                          int most) {
  int count = call->items.count - 1;
  if (count < least || count > most)
    reader_fail(reader, call, "'%s' needs %s%d argument%s, not %d", call->items.items[0].name->text,
                least < most ? "at least " : "", least, least == 1 ? "" : "s", count);
  return call->items.items + 1;
}

static Typed read_connective(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 1, INT32_MAX);
  bool is_or = expression_is(operands - 1, "or"), separates = expression_is(operands - 1, "sep");
  Disjunction result = read_formula(reader, &operands[0]);
  for (int i = 1; i < call->items.count - 1; i++) {
    Disjunction next = read_formula(reader, &operands[i]);
    result = is_or ? disjunction_or(reader, result, next)
                   : disjunction_and(reader, call, result, next, separates);
  }
  return boolean(reader, result);
}

static Typed read_not(Reader *reader, const Expression *call) {
  const Expression *operand = expect_arguments(reader, call, 1, 1);
  return boolean(reader, disjunction_not(reader, call, read_formula(reader, operand)));
}

static Typed read_implication(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, INT32_MAX);
  Disjunction result = {0};
  for (int i = 0; i < call->items.count - 1; i++) {
    Disjunction next = read_formula(reader, &operands[i]);
    if (i < call->items.count - 2) next = disjunction_not(reader, call, next);
    result = disjunction_or(reader, result, next);
  }
  return boolean(reader, result);
}

static Typed read_exists(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, 2);
  int scope = reader->shadows.count;
  Disjunct binder = {.is_spatial = false};
  reader_bind_variables(reader, &operands[0], &binder.heap);
  for (int i = scope; i < reader->shadows.count; i++) {
    const SmtSort *sort = reader->shadows.items[i].name->meaning->value.sort;
    // The prover finds new locations at will, but any other sort may be finite.
    if (sort->kind == SMT_LOCATION && !sort->contents)
      reader_decline(reader, call, "'exists' over a sort that no declare-heap has made locations");
  }
  Disjunction body = read_formula(reader, &operands[1]);
  reader_leave_scope(reader, scope);
  return boolean(reader,
                 disjunction_and(reader, call, body, disjunction_of(reader, binder), false));
}

// A formula that is used twice must not share bound variables with itself.
static Typed read_shared(Reader *reader, const Expression *expression, const SmtSort *expected) {
  Typed value = read_typed(reader, expression, expected);
  vec_each (each, &value.formula)
    if (each->heap.slots.count || each->negated.count)
      reader_decline(reader, expression, "naming a quantified or negated spatial formula");
  return value;
}

static Typed read_let(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, 2);
  const Expression *bindings = expect_list(reader, &operands[0], -1, "a list of bindings");
  int scope = reader->shadows.count, count = operands[0].items.count;
  Typed *values = arena_array(reader->arena, Typed, count);
  for (int i = 0; i < count; i++)
    values[i] = read_shared(reader, expect_list(reader, &bindings[i], 2, "(NAME TERM)") + 1, NULL);
  for (int i = 0; i < count; i++)
    reader_bind(reader, expect_name(reader, bindings[i].items.items), values[i]);
  Typed body = read_typed(reader, &operands[1], NULL);
  reader_leave_scope(reader, scope);
  return body;
}

static Term compare(const char *relation, Term a, Term b) {
  switch (relation[0]) {
  case '=': return term_eq(a, b);
  case '<': return relation[1] ? term_le(a, b) : term_lt(a, b);
  case '>': return relation[1] ? term_le(b, a) : term_lt(b, a);
  default: return term_ne(a, b);
  }
}

static Typed read_comparison(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, INT32_MAX);
  const char *relation = operands[-1].name->text;
  const SmtSort *sort = strchr("<>", *relation) ? &reader->integer : NULL;
  int count = call->items.count - 1;
  if (*relation == 'd' && count > MOST_SUMMANDS)
    reader_decline(reader, call, "'distinct' with more than 1000 arguments");
  Term *terms = arena_array(reader->arena, Term, count);
  Disjunct result = {.is_spatial = false};
  for (int i = 0; i < count; i++) {
    Typed operand = read_typed(reader, &operands[i], sort);
    if (!operand.term) reader_decline(reader, call, "comparing formulas");
    sort = operand.sort;
    terms[i] = operand.term;
    for (int j = *relation == 'd' ? 0 : MAX(i - 1, 0); j < i; j++)
      vec_push(reader->arena, &result.heap.facts, compare(relation, terms[j], terms[i]));
  }
  return boolean(reader, disjunction_of(reader, result));
}

static Typed read_arithmetic(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 1, INT32_MAX);
  char operation = operands[-1].name->text[0];
  Term result = read_typed(reader, &operands[0], &reader->integer).term;
  if (operation == '-' && call->items.count == 2) result = term_scale(num(-1), result);
  for (int i = 1; i < call->items.count - 1; i++) {
    Term next = read_typed(reader, &operands[i], &reader->integer).term;
    if (operation != '*') result = term_add_scaled(result, num(operation == '+' ? 1 : -1), next);
    else if (term_is_constant(next)) result = term_scale(term_constant(next), result);
    else if (term_is_constant(result)) result = term_scale(term_constant(result), next);
    else reader_decline(reader, call, "a product of variables");
    const TermNode *node = term_node(result);
    bool is_large =
        node->count > MOST_SUMMANDS || num_bit_length(node->constant) > 4 * LONGEST_NUMERAL;
    for (int j = 0; j < node->count && operation == '*'; j++)
      is_large |= num_bit_length(node->monomials[j].coefficient) > 4 * LONGEST_NUMERAL;
    if (is_large) reader_decline(reader, call, "a sum of more than 1000 variables or digits");
  }
  return (Typed){&reader->integer, .term = result};
}

static Typed read_points_to(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, 2), *contents = &operands[1];
  Typed address = read_typed(reader, &operands[0], NULL);
  const SmtSort *sort = address.sort->contents;
  if (!sort)
    reader_fail(reader, &operands[0], "declare-heap has no locations of sort %s",
                address.sort->name);
  const Expression *head = contents->items.count ? contents->items.items : contents;
  const Meaning *constructor = head->kind == EXPRESSION_NAME ? head->name->meaning : NULL;
  Chunk chunk = {address.term, .filled = TERM_ZERO, .storage = STORAGE_HEAP,
                 .layout = sort->layout};
  const SmtSort *const *sorts = &sort;
  if (sort->kind == SMT_RECORD) {
    if (!constructor || constructor->kind != MEANING_CONSTRUCTOR ||
        constructor->value.sort != sort) {
      read_typed(reader, contents, sort);
      reader_decline(reader, contents, "a record that is not written with its constructor");
    }
    int count = constructor->parameters.count;
    if (contents != head) contents = expect_arguments(reader, contents, count, count);
    else if (count) reader_fail(reader, head, "'%s' needs arguments", head->name->text);
    chunk.layout = constructor->layout;
    sorts = constructor->parameters.items;
  }
  chunk.size = term_int(chunk.layout->size);
  for (int i = 0; i < chunk.layout->fields.count; i++) {
    Term value = read_typed(reader, &contents[i], sorts[i]).term;
    if (!value) reader_decline(reader, &contents[i], "a field that is not a number or a location");
    vec_push(reader->arena, &chunk.cells,
             (Cell){term_int(i), {value, false}, chunk.layout->fields.items[i].layout->scalar, 0});
  }
  Heap heap = {.chunks = {arena_copy(reader->arena, &chunk, sizeof chunk), 1, 1}};
  return spatial(reader, heap);
}

static Typed read_qualified(Reader *reader, const Expression *call) {
  const Expression *operands = expect_arguments(reader, call, 2, 2);
  const SmtSort *sort = expect_sort(reader, &operands[1]);
  if (expression_is(operands, "emp") || expression_is(operands, "sep.emp"))
    return spatial(reader, (Heap){0});
  if (!expression_is(operands, "nil") && !expression_is(operands, "sep.nil"))
    return read_typed(reader, operands, sort);
  if (sort->kind == SMT_INT) reader_decline(reader, call, "Int as a sort of locations");
  if (sort->kind != SMT_LOCATION) reader_fail(reader, &operands[1], "expected a sort of locations");
  return (Typed){sort, .term = TERM_ZERO};
}

static Typed read_indexed(Reader *reader, const Expression *call) {
  const Expression *operands =
      expect_list(reader, call, 4, "(_ emp LOCATION-SORT RECORD-SORT)") + 1;
  if (!expression_is(operands, "emp")) reader_fail(reader, operands, "expected 'emp'");
  expect_sort(reader, &operands[1]);
  expect_sort(reader, &operands[2]);
  return spatial(reader, (Heap){0});
}

static Typed read_annotated(Reader *reader, const Expression *call) {
  return read_typed(reader, expect_arguments(reader, call, 1, INT32_MAX), NULL);
}

static Typed read_unsupported(Reader *reader, const Expression *call) {
  reader_decline(reader, call,
                 arena_format(reader->arena, "'%s'", call->items.items[0].name->text));
}

// The body of a macro sees none of the local names around its use.
static Typed expand_macro(Reader *reader, const Meaning *macro, const Typed *arguments) {
  const Expression *definition = macro->definition->items.items;
  int scope = reader->shadows.count;
  reader->work -= scope;
  for (int i = scope - 1; i >= 0; i--) {
    Shadow shadow = reader->shadows.items[i];
    vec_push(reader->arena, &reader->shadows, (Shadow){shadow.name, shadow.name->meaning});
    shadow.name->meaning = shadow.hidden;
  }
  for (int i = 0; i < macro->parameters.count; i++)
    reader_bind(reader, definition[2].items.items[i].items.items[0].name, arguments[i]);
  Typed body = read_typed(reader, &definition[4], macro->value.sort);
  reader_leave_scope(reader, scope);
  return body;
}

static Typed apply(Reader *reader, const Expression *place, const Meaning *meaning,
                   const Expression *operands) {
  int count = meaning->parameters.count;
  if (meaning->kind == MEANING_VALUE) {
    Typed value = meaning->value;
    value.formula = disjunction_copy(reader, place, &value.formula);
    return value;
  }
  Typed *arguments = arena_array(reader->arena, Typed, count);
  for (int i = 0; i < count; i++)
    arguments[i] = read_shared(reader, &operands[i], meaning->parameters.items[i]);
  if (meaning->kind == MEANING_MACRO) return expand_macro(reader, meaning, arguments);
  if (meaning->kind == MEANING_CONSTRUCTOR) return meaning->value;
  if (meaning->kind == MEANING_OPAQUE)
    reader_decline(reader, place, "a function, or a constant of this sort,");
  Instance instance = {.head.predicate = meaning->predicate};
  if (count > MAX_ARITY)
    instance.head.further = arena_array(reader->arena, Term, count - MAX_ARITY);
  for (int i = 0; i < count; i++) *call_argument(&instance.head, i) = arguments[i].term;
  return spatial(
      reader, (Heap){.instances = {arena_copy(reader->arena, &instance, sizeof instance), 1, 1}});
}

static Typed read_call(Reader *reader, const Expression *call) {
  static const struct {
    const char *name;
    Typed (*read)(Reader *reader, const Expression *call);
  } builtins[] = {
      {"=", read_comparison},     {"distinct", read_comparison}, {"pto", read_points_to},
      {"and", read_connective},   {"sep", read_connective},      {"or", read_connective},
      {"as", read_qualified},     {"_", read_indexed},           {"exists", read_exists},
      {"not", read_not},          {"+", read_arithmetic},        {"-", read_arithmetic},
      {"*", read_arithmetic},     {"<", read_comparison},        {"<=", read_comparison},
      {">", read_comparison},     {">=", read_comparison},       {"=>", read_implication},
      {"let", read_let},          {"!", read_annotated},         {"wand", read_unsupported},
      {"ite", read_unsupported},  {"forall", read_unsupported},  {"xor", read_unsupported},
      {"div", read_unsupported},  {"mod", read_unsupported},     {"abs", read_unsupported},
      {"match", read_unsupported}};
  if (call->items.count == 0) reader_fail(reader, call, "expected a term, not ()");
  const Name *name = expect_name(reader, call->items.items);
  if (name->meaning) {
    int count = name->meaning->parameters.count;
    return apply(reader, call, name->meaning, expect_arguments(reader, call, count, count));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (strcmp(name->text, builtins[i].name) == 0) return builtins[i].read(reader, call);
  reader_fail(reader, call->items.items, "unknown function '%s'", name->text);
}

static Typed read_numeral(Reader *reader, const Expression *numeral) {
  if (strlen(numeral->name->text) > LONGEST_NUMERAL)
    reader_decline(reader, numeral, "a number of more than 1000 digits");
  mpz_t value;
  mpz_init_set_str(value, numeral->name->text, 10);
  Term term = term_number(num_from_mpz(value));
  mpz_clear(value);
  return (Typed){&reader->integer, .term = term};
}

static Typed read_token(Reader *reader, const Expression *token) {
  const Name *name = token->name;
  if (token->kind == EXPRESSION_NUMERAL) return read_numeral(reader, token);
  if (token->kind == EXPRESSION_OTHER)
    reader_fail(reader, token, "expected a name or a whole number");
  if (name->meaning && name->meaning->parameters.count)
    reader_fail(reader, token, "'%s' needs arguments", name->text);
  if (name->meaning) return apply(reader, token, name->meaning, NULL);
  if (expression_is(token, "emp") || expression_is(token, "sep.emp"))
    return spatial(reader, (Heap){0});
  if (expression_is(token, "false")) return boolean(reader, (Disjunction){0});
  if (expression_is(token, "true"))
    return boolean(reader, disjunction_of(reader, (Disjunct){.is_spatial = false}));
  reader_fail(reader, token, "unknown name '%s'%s", name->text,
              expression_is(token, "nil") ? "; write (as nil SORT)" : "");
}

Typed read_typed(Reader *reader, const Expression *expression, const SmtSort *expected) {
  if (++reader->depth > SMT_DEEPEST_NESTING || --reader->work < 0)
    reader_decline(reader, expression, "a formula that expands this much");
  Typed typed = expression->kind == EXPRESSION_LIST ? read_call(reader, expression)
                                                    : read_token(reader, expression);
  reader->depth--;
  if (expected && typed.sort != expected)
    reader_fail(reader, expression, "expected a term of sort %s, not %s", expected->name,
                typed.sort->name);
  return typed;
}

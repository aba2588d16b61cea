// Pure terms and formulas.
#include "vc/separation/translate.h"

#include <glib.h>

const AcslType integer_type = {.name = "integer"}, boolean_type = {.name = "boolean"};

void translate_spend(const Translator *translator, const Acsl *where, const FoTerm *term) {
  if (!budget_spend(&translator->theory->steps, 1))
    translate_reject(translator, where,
                     "the annotations are too large once their definitions are expanded");
  vec_each (argument, &term->arguments) translate_spend(translator, where, *argument);
}

FoSort *translate_sort(const Translator *translator, AcslType type, Position position) {
  FoLogic *logic = translator->logic;
  if (type.layout ? type.layout->kind == LAYOUT_SCALAR && type.layout->scalar.kind != SCALAR_FLOAT
                  : type_is(type, "integer"))
    return logic->integer;
  if (type_is(type, "boolean")) return logic->boolean;
  FoSort *argument = type.argument ? translate_sort(translator, *type.argument, position) : NULL;
  if (argument && type_is(type, "\\list")) return fo_list_sort(translator->theory->lists, argument);
  if (argument && type_is(type, "set")) return fo_sort_map(logic, argument, logic->boolean);
  if (argument && type.second && type_is(type, "map"))
    return fo_sort_map(logic, argument, translate_sort(translator, *type.second, position));
  vec_each (abstract, &translator->theory->types)
    if (type_is(type, (*abstract)->name)) return fo_sort(logic, *abstract, (FoSorts){0});
  reject(translator->theory->rejection, position,
         "values of the type '%s' are not supported in a heap contract",
         type.layout ? type.layout->name : type.name);
}

const Named *translate_find(const Translator *translator, const char *name) {
  for (int i = translator->bound.count - 1; i >= 0; i--)
    if (strcmp(translator->bound.items[i].name, name) == 0) return &translator->bound.items[i];
  vec_each (named, &translator->names)
    if (strcmp(named->name, name) == 0) return named;
  return NULL;
}

FoTerm *translate_bind(Translator *translator, AcslBinder binder, Position position) {
  FoTerm *variable = fo_variable(translator->logic, binder.name,
                                 translate_sort(translator, binder.type, position));
  vec_push(translator->logic->arena, &translator->bound, {binder.name, {variable, binder.type}});
  return variable;
}

static bool has_bounded_elements(const AcslType *type) {
  return type && ((type->layout && !type_is_pointer(*type)) ||
                  has_bounded_elements(type->argument) || has_bounded_elements(type->second));
}

FoTerms translate_binders(Translator *translator, const Acsl *quantifier, FoTerm **in_range) {
  FoLogic *logic = translator->logic;
  FoTerms variables = {0};
  *in_range = logic->truth;
  vec_each (binder, &quantifier->binders) {
    vec_push(logic->arena, &variables, translate_bind(translator, *binder, quantifier->position));
    translator->uses_addresses |= type_is_pointer(binder->type);
    if (!has_bounded_elements(&binder->type)) continue;
    if (!binder->type.layout)
      translate_reject(translator, quantifier,
                       "'%s' ranges over collections of a C type; use 'integer' for the elements",
                       binder->name);
    *in_range = sep_and(logic, *in_range,
                        integer_fits(logic, binder->type.layout->scalar, *vec_last(&variables)));
  }
  return variables;
}

static FoTerm *convert(Translator *translator, const Acsl *where, Typed value, AcslType type) {
  FoLogic *logic = translator->logic;
  FoSort *from = value.term->sort, *to = translate_sort(translator, type, where->position);
  if (fo_sort_equal(to, logic->boolean) && fo_sort_equal(from, logic->integer))
    return integer_truth(logic, value.term);
  Num number;
  bool is_zero = integer_is_number(value.term, &number) && num_is(number, 0);
  if (type_is_pointer(type) == type_is_pointer(value.type) || is_zero) {
    if (fo_sort_equal(from, to)) return value.term;
    if (fo_sort_equal(to, logic->integer) && fo_sort_equal(from, logic->boolean))
      return integer_of_truth(logic, value.term);
  }
  translate_reject(translator, where, "this has the type '%s', where '%s' is expected",
                   value.type.layout ? value.type.layout->name : value.type.name,
                   type.layout ? type.layout->name : type.name);
}

FoTerm *translate_as(Translator *translator, const Acsl *term, AcslType type) {
  return convert(translator, term, translate_term(translator, term, &type), type);
}

bool translate_needs_type(const Acsl *term) {
  if (term->kind == ACSL_CHOICE)
    return translate_needs_type(part_of(term, 1)) && translate_needs_type(part_of(term, 2));
  return is_written(term, ACSL_NAME, "\\Nil") || is_written(term, ACSL_NAME, "\\empty") ||
         ((term->kind == ACSL_LIST || term->kind == ACSL_SET) && !term->parts.count);
}

AcslType translate_pair(Translator *translator, const Acsl *a, const Acsl *b,
                        const AcslType *expected, FoTerm *terms[2]) {
  const Acsl *sides[] = {a, b};
  Typed values[2];
  int first = translate_needs_type(a);
  values[first] = translate_term(translator, sides[first], expected);
  values[!first] = translate_term(translator, sides[!first], &values[first].type);
  AcslType type = values[first].type, other = values[!first].type;
  if (type_is_pointer(other) && (!type_is_pointer(type) || !type.layout->target)) type = other;
  else if (type_is(other, "boolean")) type = other;
  if (type.layout && !type_is_pointer(type)) type = integer_type;
  for (int i = 0; i < 2; i++) terms[i] = convert(translator, sides[i], values[i], type);
  return type;
}

// A definition that tests for `\Nil` then unfolds only on lists that are built.
static FoTerm *compare_with_nil(const Translator *translator, FoTerm *terms[2], bool is_equal) {
  const FoLists *lists = translator->theory->lists;
  for (int i = 0; i < 2 && translator->is_pure_definition; i++)
    if (terms[i]->kind == FO_CALL && terms[i]->symbol == lists->nil)
      return fo_is(translator->logic, is_equal ? lists->nil : lists->cons, terms[!i]);
  return NULL;
}

static FoTerm *translate_comparison(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  FoTerm *terms[2];
  const char *sign = term->text;
  if (*sign == '=' || *sign == '!') {
    translate_pair(translator, part_of(term, 0), part_of(term, 1), NULL, terms);
    FoTerm *test = compare_with_nil(translator, terms, *sign == '=');
    FoTerm *equation = fo_binary(logic, FO_EQUAL, terms[0], terms[1]);
    return test ? test : *sign == '=' ? equation : fo_not(logic, equation);
  }
  AcslType type = translate_term(translator, part_of(term, 0), NULL).type;
  translator->uses_addresses |= type_is_pointer(type);
  for (int i = 0; i < 2; i++)
    terms[i] =
        translate_as(translator, part_of(term, i), type_is_pointer(type) ? type : integer_type);
  return integer_relate(logic, sign[1] ? RELATION_LE : RELATION_LT, terms[*sign == '>'],
                        terms[*sign != '>']);
}

static Typed translate_arithmetic(Translator *translator, const Acsl *term, Opcode opcode) {
  FoLogic *logic = translator->logic;
  Typed a = translate_term(translator, part_of(term, 0), NULL);
  Typed b = translate_term(translator, part_of(term, 1), NULL);
  if (opcode == IR_ADD && type_is_pointer(b.type)) {
    Typed pointer = b;
    b = a, a = pointer;
  }
  if (!type_is_pointer(a.type) || opcode > IR_SUBTRACT)
    return (Typed){integer_exact(translator->theory->integers, opcode,
                                 convert(translator, part_of(term, 0), a, integer_type),
                                 convert(translator, part_of(term, 1), b, integer_type)),
                   integer_type};
  if (!a.type.layout->target || !a.type.layout->target->size)
    translate_reject(translator, term, "what this points to has no size");
  translator->uses_addresses = true;
  Num size = num(a.type.layout->target->size);
  if (opcode == IR_SUBTRACT && type_is_pointer(b.type))
    return (Typed){integer_floor(logic, sep_subtract(logic, a.term, b.term), size), integer_type};
  FoTerm *bytes = sep_scale(logic, convert(translator, part_of(term, 1), b, integer_type),
                            opcode == IR_ADD ? size : num_negate(size));
  return (Typed){sep_add(logic, a.term, bytes), a.type};
}

static Typed translate_binary(Translator *translator, const Acsl *term) {
  static const char *const operators[] = {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"};
  static const char *const comparisons[] = {"==", "!=", "<", "<=", ">", ">=", NULL};
  static const struct {
    const char *sign;
    FoKind kind;
  } connectives[] = {
      {"&&", FO_AND}, {"||", FO_OR}, {"==>", FO_IMPLIES}, {"<==>", FO_EQUAL}, {"^^", FO_EQUAL}};
  if (g_strv_contains(comparisons, term->text))
    return (Typed){translate_comparison(translator, term), boolean_type};
  for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
    if (strcmp(term->text, operators[i]) == 0)
      return translate_arithmetic(translator, term, (Opcode)(IR_ADD + i));
  for (size_t i = 0; i < G_N_ELEMENTS(connectives); i++) {
    if (strcmp(term->text, connectives[i].sign) != 0) continue;
    FoTerm *a = translate_as(translator, part_of(term, 0), boolean_type);
    FoTerm *b = translate_as(translator, part_of(term, 1), boolean_type);
    FoTerm *both = fo_binary(translator->logic, connectives[i].kind, a, b);
    return (Typed){*term->text == '^' ? fo_not(translator->logic, both) : both, boolean_type};
  }
  translate_reject(translator, term, "'%s' is not supported in a heap contract", term->text);
}

static Typed translate_unary(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  if (*term->text == '!')
    return (Typed){fo_not(logic, translate_as(translator, part_of(term, 0), boolean_type)),
                   boolean_type};
  if (*term->text != '-' && *term->text != '~')
    translate_reject(translator, term, "'%s' is not supported in a heap contract", term->text);
  FoTerm *negated =
      sep_scale(logic, translate_as(translator, part_of(term, 0), integer_type), num(-1));
  return (Typed){sep_shift(logic, negated, -(*term->text == '~')), integer_type};
}

FoTerm *translate_wrapped(Translator *translator, const Acsl *term, AcslType type) {
  Typed value = translate_term(translator, term, &type);
  FoTerm *converted = convert(translator, term, value, type);
  bool fits =
      !type.layout || type_is_pointer(type) ||
      (value.type.layout && integer_type_is_within(value.type.layout->scalar, type.layout->scalar));
  return fits ? converted : integer_wrap(translator->logic, type.layout->scalar, converted);
}

static FoTerm *translate_quantifier(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  FoTerm *in_range;
  FoTerms variables = translate_binders(translator, term, &in_range);
  FoTerm *body = translate_as(translator, part_of(term, 0), boolean_type);
  translator->bound.count -= variables.count;
  bool is_universal = term->kind == ACSL_FORALL;
  return fo_bind(logic, is_universal ? FO_FORALL : FO_EXISTS, variables,
                 fo_binary(logic, is_universal ? FO_IMPLIES : FO_AND, in_range, body));
}

static Typed translate_at(Translator *translator, const Acsl *term, const AcslType *expected) {
  const char *label = term->labels.count ? term->labels.items[0] : "Old";
  if (strcmp(label, "Here") == 0 && !translator->is_old)
    return translate_term(translator, part_of(term, 0), expected);
  if ((strcmp(label, "Old") != 0 && strcmp(label, "Pre") != 0) ||
      !(translator->has_result || translator->is_at_point))
    translate_reject(translator, term, "the label '%s' is not supported here", label);
  bool was_old = translator->is_old;
  translator->is_old = true;
  Typed value = translate_term(translator, part_of(term, 0), expected);
  translator->is_old = was_old;
  return value;
}

static Typed translate_extreme(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  FoTerm *a = translate_as(translator, part_of(term, 0), integer_type);
  FoTerm *b = term->parts.count == 2 ? translate_as(translator, part_of(term, 1), integer_type)
                                     : sep_scale(logic, a, num(-1));
  bool is_least = strcmp(term->text, "\\min") == 0;
  return (Typed){fo_if(logic, is_least ? sep_less(logic, a, b) : sep_less(logic, b, a), a, b),
                 integer_type};
}

static bool is_call(const Acsl *term, const char *name, int count) {
  return is_written(term, ACSL_CALL, name) && term->parts.count == count;
}

static Typed translate_name(Translator *translator, const Acsl *term, const AcslType *expected) {
  static const Layout null_layout = {LAYOUT_SCALAR, "void *", .scalar.kind = SCALAR_POINTER};
  FoLogic *logic = translator->logic;
  const Named *named = term->kind == ACSL_NAME ? translate_find(translator, term->text) : NULL;
  if (named) return named->value;
  if (is_written(term, ACSL_NAME, "\\true")) return (Typed){logic->truth, boolean_type};
  if (is_written(term, ACSL_NAME, "\\false")) return (Typed){logic->falsity, boolean_type};
  if (is_written(term, ACSL_NAME, "\\null"))
    return (Typed){integer_number(logic, num(0)), {.layout = &null_layout}};
  if (is_written(term, ACSL_NAME, "\\result")) {
    if (!translator->has_result || translator->is_old || !translator->function->result)
      translate_reject(translator, term, "there is no \\result here");
    return (Typed){translator->contract->result, {.layout = translator->function->result}};
  }
  if (is_call(term, "\\old", 1) || is_call(term, "\\at", 1))
    return translate_at(translator, term, expected);
  if (is_call(term, "\\min", 2) || is_call(term, "\\max", 2) || is_call(term, "\\abs", 1))
    return translate_extreme(translator, term);
  const AcslDefinition *definition = translate_lookup(translator, term);
  if (definition) return translate_application(translator, term, definition);
  translate_reject(translator, term,
                   *term->text == '\\' ? "'%s' is not supported in a heap contract"
                   : term->kind == ACSL_NAME
                       ? "'%s' is not declared, and no heap formula gives it a value"
                       : "'%s' is not defined with these parameters",
                   term->text);
}

static Typed translate_let(Translator *translator, const Acsl *term, const AcslType *expected) {
  Typed value = translate_term(translator, part_of(term, 0), NULL);
  vec_push(translator->logic->arena, &translator->bound, {term->text, value});
  Typed body = translate_term(translator, part_of(term, 1), expected);
  translator->bound.count--;
  return body;
}

static Typed translate_any(Translator *translator, const Acsl *term, const AcslType *expected) {
  Typed result;
  FoTerm *sides[2];
  if (translate_collection(translator, term, expected, &result) ||
      translate_c(translator, term, &result)) {
    translate_sort(translator, result.type, term->position);
    return result;
  }
  switch (term->kind) {
  case ACSL_NUMBER: return (Typed){integer_number(translator->logic, term->value), integer_type};
  case ACSL_NAME:
  case ACSL_CALL: return translate_name(translator, term, expected);
  case ACSL_UNARY: return translate_unary(translator, term);
  case ACSL_BINARY: return translate_binary(translator, term);
  case ACSL_CAST:
    return (Typed){translate_wrapped(translator, part_of(term, 0), term->type), term->type};
  case ACSL_FORALL:
  case ACSL_EXISTS: return (Typed){translate_quantifier(translator, term), boolean_type};
  case ACSL_LET: return translate_let(translator, term, expected);
  case ACSL_CHOICE:
    result.term = translate_as(translator, part_of(term, 0), boolean_type);
    result.type = translate_pair(translator, part_of(term, 1), part_of(term, 2), expected, sides);
    return (Typed){fo_if(translator->logic, result.term, sides[0], sides[1]), result.type};
  default:
    translate_reject(translator, term,
                     term->kind >= ACSL_POINTS_TO
                         ? "a heap formula cannot stand here"
                         : "this term is not supported in a heap contract");
  }
}

Typed translate_term(Translator *translator, const Acsl *term, const AcslType *expected) {
  Typed result = translate_any(translator, term, expected);
  translate_spend(translator, term, result.term);
  return result;
}

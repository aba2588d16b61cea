// Terms that make or use lists, sets and maps.
#include "vc/separation/translate.h"

static const AcslType *keep(const Translator *translator, AcslType type) {
  if (type.layout && !type_is_pointer(type)) type = integer_type;
  return arena_copy(translator->logic->arena, &type, sizeof type);
}

static AcslType collection_of(const Translator *translator, const char *name, AcslType element) {
  return (AcslType){.name = name, .argument = keep(translator, element)};
}

static Typed translate_kind(Translator *translator, const Acsl *term, const AcslType *expected,
                            const char *name) {
  Typed value = translate_term(translator, term, expected);
  if (!type_is(value.type, name)) translate_reject(translator, term, "this is no %s", name);
  return value;
}

// `[| a, b |]` and `{a, b}`; and `\Nil` and `\empty`, which have no parts.
static Typed translate_elements(Translator *translator, const Acsl *term, const AcslType *expected,
                                const char *name) {
  FoLogic *logic = translator->logic;
  const FoLists *lists = translator->theory->lists;
  bool is_told = expected && type_is(*expected, name), is_list = *name == '\\';
  if (!is_told && !term->parts.count)
    translate_reject(translator, term, "the type of this empty %s cannot be told here", name);
  AcslType type = is_told ? *expected
                          : collection_of(translator, name,
                                          translate_term(translator, part_of(term, 0), NULL).type);
  FoSort *element = translate_sort(translator, *type.argument, term->position);
  FoTerm *all =
      is_list ? fo_list_nil(lists, element) : fo_map_constant(logic, element, logic->falsity);
  for (int i = term->parts.count - 1; i >= 0; i--) {
    FoTerm *value = translate_as(translator, part_of(term, i), *type.argument);
    all = is_list ? fo_list_cons(lists, value, all) : fo_map_store(logic, all, value, logic->truth);
  }
  return (Typed){all, type};
}

static Typed translate_cons(Translator *translator, const Acsl *term, const AcslType *expected) {
  const Acsl *head = part_of(term, 0), *tail = part_of(term, 1);
  AcslType guess =
      translate_needs_type(tail) && !(expected && type_is(*expected, "\\list"))
          ? collection_of(translator, "\\list", translate_term(translator, head, NULL).type)
      : expected ? *expected
                 : integer_type;
  Typed rest = translate_kind(translator, tail, &guess, "\\list");
  return (Typed){fo_list_cons(translator->theory->lists,
                              translate_as(translator, head, *rest.type.argument), rest.term),
                 rest.type};
}

// `\concat`, `\union` and `\inter` take any number of operands. Among sets, a value stands for the
// set of it.
static Typed translate_joined(Translator *translator, const Acsl *term, const AcslType *expected,
                              FoKind kind) {
  FoLogic *logic = translator->logic;
  const FoLists *lists = translator->theory->lists;
  const char *name = kind == FO_CALL ? "\\list" : "set";
  Typed all = {0};
  for (int i = 0; i < term->parts.count; i++) {
    const Acsl *operand = part_of(term, i);
    Typed value = translate_term(translator, operand, i ? &all.type : expected);
    if (kind != FO_CALL && !type_is(value.type, name))
      value = (Typed){fo_map_store(logic, fo_map_constant(logic, value.term->sort, logic->falsity),
                                   value.term, logic->truth),
                      collection_of(translator, name, value.type)};
    if (!type_is(value.type, name) || (i && !fo_sort_equal(all.term->sort, value.term->sort)))
      translate_reject(translator, operand, "this is no %s of the same type as the others", name);
    if (!i) all = value;
    else if (kind == FO_CALL) all.term = fo_list_apply(lists, lists->append, all.term, value.term);
    else all.term = fo_set_combine(logic, kind, all.term, value.term);
  }
  return all;
}

static bool translate_list_function(Translator *translator, const Acsl *term,
                                    const AcslType *expected, Typed *result) {
  const FoLists *lists = translator->theory->lists;
  FoSymbol *symbols[] = {lists->length, lists->head, lists->nth, lists->tail, lists->reverse};
  for (size_t i = 0; i < sizeof symbols / sizeof(FoSymbol *); i++) {
    FoSymbol *symbol = symbols[i];
    if (*term->text != '\\' || strcmp(term->text + 1, symbol->name) != 0 ||
        term->parts.count != 1 + (symbol == lists->nth))
      continue;
    Typed list = translate_kind(translator, part_of(term, 0), expected, "\\list");
    FoTerm *index =
        symbol == lists->nth ? translate_as(translator, part_of(term, 1), integer_type) : NULL;
    result->term = fo_list_apply(lists, symbol, list.term, index);
    result->type = symbol == lists->length          ? integer_type
                   : symbol->sort == lists->element ? *list.type.argument
                                                    : list.type;
    return true;
  }
  return false;
}

static bool translate_function(Translator *translator, const Acsl *term, const AcslType *expected,
                               Typed *result) {
  const char *name = term->text;
  int count = term->parts.count;
  FoTerm *sets[2];
  if (strcmp(name, "\\Cons") == 0 && count == 2) {
    *result = translate_cons(translator, term, expected);
  } else if (strcmp(name, "\\concat") == 0 && count) {
    *result = translate_joined(translator, term, expected, FO_CALL);
  } else if ((strcmp(name, "\\union") == 0 || strcmp(name, "\\inter") == 0) && count) {
    *result = translate_joined(translator, term, expected, name[1] == 'u' ? FO_OR : FO_AND);
  } else if ((strcmp(name, "\\subset") == 0 || strcmp(name, "\\diff") == 0) && count == 2) {
    AcslType type = translate_pair(translator, part_of(term, 0), part_of(term, 1), expected, sets);
    if (!type_is(type, "set")) translate_reject(translator, term, "'%s' takes two sets", name);
    *result =
        name[1] == 'd'
            ? (Typed){fo_set_difference(translator->logic, sets[0], sets[1]), type}
            : (Typed){fo_map_relate(translator->logic, FO_IMPLIES, sets[0], sets[1]), boolean_type};
  } else {
    return translate_list_function(translator, term, expected, result);
  }
  return true;
}

// `\lambda T x; value`, and `{ x | T x; condition }`.
static Typed translate_abstraction(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  bool is_set = term->kind == ACSL_SET_OF;
  if (term->binders.count != 1 ||
      (is_set && !is_written(part_of(term, 0), ACSL_NAME, term->binders.items[0].name)))
    translate_reject(translator, term,
                     is_set ? "a set must be written as { x | T x; condition }"
                            : "a \\lambda must bind one variable");
  FoTerm *in_range;
  FoTerms variables = translate_binders(translator, term, &in_range);
  AcslType type = collection_of(translator, is_set ? "set" : "map", term->binders.items[0].type);
  Typed body =
      is_set ? (Typed){in_range, boolean_type} : translate_term(translator, part_of(term, 0), NULL);
  if (is_set && part_of(term, 1))
    body.term = sep_and(logic, in_range, translate_as(translator, part_of(term, 1), boolean_type));
  if (!is_set) type.second = keep(translator, body.type);
  translator->bound.count--;
  return (Typed){fo_bind(logic, FO_LAMBDA, variables, body.term), type};
}

static bool translate_index(Translator *translator, const Acsl *term, Typed *result) {
  const FoLists *lists = translator->theory->lists;
  Typed base = translate_term(translator, part_of(term, 0), NULL);
  if (type_is(base.type, "\\list"))
    *result = (Typed){fo_list_apply(lists, lists->nth, base.term,
                                    translate_as(translator, part_of(term, 1), integer_type)),
                      *base.type.argument};
  else if (type_is(base.type, "map"))
    *result = (Typed){fo_select(translator->logic, base.term,
                                translate_as(translator, part_of(term, 1), *base.type.argument)),
                      *base.type.second};
  else return false;
  return true;
}

static Typed translate_update(Translator *translator, const Acsl *term) {
  Typed map = translate_kind(translator, part_of(term, 0), NULL, "map");
  if (term->parts.count < 3) translate_reject(translator, term, "a map has no members");
  map.term = fo_map_store(translator->logic, map.term,
                          translate_as(translator, part_of(term, 2), *map.type.argument),
                          translate_as(translator, part_of(term, 1), *map.type.second));
  return map;
}

static bool translate_operator(Translator *translator, const Acsl *term, const AcslType *expected,
                               Typed *result) {
  FoLogic *logic = translator->logic;
  const Acsl *left = part_of(term, 0), *right = part_of(term, 1);
  if (strcmp(term->text, "\\in") == 0) {
    AcslType guess = collection_of(translator, "set", translate_term(translator, left, NULL).type);
    Typed set = translate_kind(translator, right, &guess, "set");
    *result =
        (Typed){fo_select(logic, set.term, translate_as(translator, left, *set.type.argument)),
                boolean_type};
    return true;
  }
  if (strcmp(term->text, "^") != 0) return false;
  if (!translate_needs_type(right) &&
      !type_is(translate_term(translator, right, expected).type, "\\list"))
    return false;
  if (left->kind == ACSL_BINARY && strchr("=!", *left->text))
    translate_reject(translator, term, "'%s' binds more tightly than '^': write (a ^ b)",
                     left->text);
  *result = translate_joined(translator, term, expected, FO_CALL);
  return true;
}

bool translate_collection(Translator *translator, const Acsl *term, const AcslType *expected,
                          Typed *result) {
  if (term->kind == ACSL_LIST || is_written(term, ACSL_NAME, "\\Nil"))
    *result = translate_elements(translator, term, expected, "\\list");
  else if (term->kind == ACSL_SET || is_written(term, ACSL_NAME, "\\empty"))
    *result = translate_elements(translator, term, expected, "set");
  else if (term->kind == ACSL_LAMBDA || term->kind == ACSL_SET_OF)
    *result = translate_abstraction(translator, term);
  else if (term->kind == ACSL_UPDATE) *result = translate_update(translator, term);
  else if (term->kind == ACSL_INDEX) return translate_index(translator, term, result);
  else if (term->kind == ACSL_BINARY) return translate_operator(translator, term, expected, result);
  else return term->kind == ACSL_CALL && translate_function(translator, term, expected, result);
  return true;
}

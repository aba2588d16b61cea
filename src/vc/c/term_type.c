// The types of terms, and conversions between them.
#include "vc/c/term.h"

enum { MOST_COMPARED_ELEMENTS = 64 };

static bool is_named(AcslType type, const char *name) {
  return type.name && strcmp(type.name, name) == 0;
}

static FoSort *abstract_sort(const CTheory *theory, AcslType type) {
  vec_each (item, &theory->items)
    if (item->sort && is_named(type, item->source->name)) return item->sort;
  return NULL;
}

static TypedKind kind_of(const CTheory *theory, AcslType type, Position position) {
  const Layout *layout = type.layout;
  if (is_named(type, "integer")) return TYPED_INTEGER;
  if (is_named(type, "boolean")) return TYPED_TRUTH;
  if (abstract_sort(theory, type)) return TYPED_ABSTRACT;
  if (layout && (layout->kind == LAYOUT_STRUCT || layout->kind == LAYOUT_UNION))
    return TYPED_OBJECT;
  if (!layout || layout->kind != LAYOUT_SCALAR || layout->scalar.kind == SCALAR_FLOAT)
    reject(theory->rejection, position, "the type '%s' is not supported here",
           layout ? layout->name : type.name);
  return layout->scalar.kind == SCALAR_POINTER ? TYPED_POINTER : TYPED_INTEGER;
}

Typed typed_variable(const CTheory *theory, AcslBinder binder, Position position,
                     FoTerms *variables, FoTerm **fits) {
  FoLogic *logic = theory->logic;
  Typed typed = {kind_of(theory, binder.type, position), .layout = binder.type.layout};
  if (typed.kind == TYPED_POINTER) typed.layout = typed.layout->target;
  if (typed.kind == TYPED_OBJECT)
    vec_push(logic->arena, variables,
             typed.contents = fo_variable(logic, "contents", theory->memory->contents));
  if (typed.kind == TYPED_POINTER || typed.kind == TYPED_OBJECT) {
    typed.value.unit = cmemory_unit(typed.layout);
    vec_push(logic->arena, variables,
             typed.value.block = fo_variable(
                 logic, arena_format(logic->arena, "block(%s)", binder.name), logic->integer));
  }
  FoSort *sort = typed.kind == TYPED_TRUTH      ? logic->boolean
                 : typed.kind == TYPED_ABSTRACT ? abstract_sort(theory, binder.type)
                                                : logic->integer;
  vec_push(logic->arena, variables, typed.value.number = fo_variable(logic, binder.name, sort));
  if (typed.kind == TYPED_INTEGER && typed.layout)
    *fits = fo_binary(logic, FO_AND, *fits,
                      integer_fits(logic, typed.layout->scalar, typed.value.number));
  return typed;
}

Meaning term_bind(Meaning meaning, const Acsl *term, FoTerms *variables, FoTerm **fits) {
  vec_each (binder, &term->binders)
    meaning =
        term_with_name(meaning, binder->name,
                       typed_variable(meaning.theory, *binder, term->position, variables, fits));
  return meaning;
}

FoTerm *typed_formula(Meaning meaning, Typed value, Position position) {
  FoLogic *logic = meaning.theory->logic;
  switch (value.kind) {
  case TYPED_TRUTH: return value.value.number;
  case TYPED_INTEGER: return integer_truth(logic, value.value.number);
  case TYPED_POINTER: return fo_not(logic, pointer_equal(logic, value.value, pointer_null(logic)));
  default: reject(meaning.theory->rejection, position, "expected a formula");
  }
}

FoTerm *typed_integer(Meaning meaning, Typed value, Position position) {
  if (value.kind == TYPED_TRUTH) return integer_of_truth(meaning.theory->logic, value.value.number);
  if (value.kind != TYPED_INTEGER)
    reject(meaning.theory->rejection, position, "expected an integer");
  return value.value.number;
}

static bool is_zero(Typed value) {
  Num number;
  return value.kind == TYPED_INTEGER && integer_is_number(value.value.number, &number) &&
         num_is(number, 0);
}

// The number 0 stands for the null pointer.
static Typed as_pointer(Meaning meaning, Typed value, const Layout *target, Position position) {
  value = typed_decay(value);
  if (is_zero(value)) value.value = pointer_null(meaning.theory->logic);
  else if (value.kind != TYPED_POINTER)
    reject(meaning.theory->rejection, position, "expected a pointer");
  return (Typed){TYPED_POINTER, value.value, .layout = target};
}

static bool is_within(FoLogic *logic, Typed value, Scalar type) {
  return (value.layout && integer_type_is_within(value.layout->scalar, type)) ||
         integer_fits(logic, type, value.value.number) == logic->truth;
}

Typed typed_cast(Meaning meaning, Typed value, AcslType type, Position position) {
  const CTheory *theory = meaning.theory;
  TypedKind kind = kind_of(theory, type, position);
  if (kind == TYPED_TRUTH) return typed_truth(typed_formula(meaning, value, position));
  if (kind == TYPED_POINTER) return as_pointer(meaning, value, type.layout->target, position);
  if (kind != TYPED_INTEGER) {
    if (!typed_fit(theory, value, type))
      reject(theory->rejection, position, "a value has the wrong type");
    return value;
  }
  FoTerm *number = typed_integer(meaning, value, position);
  if (type.layout && value.kind == TYPED_INTEGER &&
      !is_within(theory->logic, value, type.layout->scalar))
    number = integer_wrap(theory->logic, type.layout->scalar, number);
  return (Typed){TYPED_INTEGER, .value.number = number, .layout = type.layout};
}

static bool is_same_type(const Layout *a, const Layout *b) {
  return a == b || strcmp(a->name, b->name) == 0;
}

int typed_fit(const CTheory *theory, Typed value, AcslType type) {
  enum { NONE, CONVERTED, WIDENED, EXACT };
  const Layout *layout = type.layout;
  value = typed_decay(value);
  if (is_named(type, "boolean"))
    return value.kind == TYPED_TRUTH ? EXACT : value.kind == TYPED_INTEGER;
  if (is_named(type, "integer"))
    return value.kind != TYPED_INTEGER ? value.kind == TYPED_TRUTH : value.layout ? WIDENED : EXACT;
  if (!layout)
    return value.kind == TYPED_ABSTRACT && value.value.number->sort == abstract_sort(theory, type)
               ? EXACT
               : NONE;
  if (layout->kind != LAYOUT_SCALAR)
    return value.kind == TYPED_OBJECT && value.layout == layout ? EXACT : NONE;
  if (layout->scalar.kind == SCALAR_POINTER) {
    if (value.kind != TYPED_POINTER) return is_zero(value);
    if (value.layout && is_same_type(value.layout, layout->target)) return EXACT;
    return !value.layout || !value.layout->size || !layout->target->size;
  }
  if (value.kind != TYPED_INTEGER || !is_within(theory->logic, value, layout->scalar)) return NONE;
  return value.layout && scalar_equal(value.layout->scalar, layout->scalar) ? EXACT : CONVERTED;
}

void typed_pass(Meaning meaning, Typed value, AcslType type, Position position,
                FoTerms *arguments) {
  FoLogic *logic = meaning.theory->logic;
  value = typed_cast(meaning, value, type, position);
  if (value.kind == TYPED_OBJECT) vec_push(logic->arena, arguments, value.contents);
  if (value.value.block) {
    FoTerm *is_aligned;
    value.value = pointer_in_unit(logic, value.value, cmemory_unit(value.layout), &is_aligned);
    if (is_aligned != logic->truth)
      reject(meaning.theory->rejection, position,
             "a pointer that was cast to a type with stricter alignment is not supported here");
    vec_push(logic->arena, arguments, value.value.block);
  }
  vec_push(logic->arena, arguments, value.value.number);
}

static Typed part_of(FoLogic *logic, Typed whole, int64_t offset, const Layout *layout) {
  whole.value = pointer_move(logic, whole.value, integer_number(logic, num(offset)), 1);
  whole.layout = layout;
  return whole;
}

static FoTerm *objects_equal(Meaning meaning, Typed a, Typed b, Position position) {
  FoLogic *logic = meaning.theory->logic;
  const Layout *layout = a.layout;
  if (!a.contents || !b.contents)
    reject(meaning.theory->rejection, position, "memory is read where no label says when");
  if (layout->kind == LAYOUT_SCALAR)
    return typed_equal(meaning, term_load(meaning, a, position), term_load(meaning, b, position),
                       position);
  bool is_array = layout->kind == LAYOUT_ARRAY && layout->target->size;
  int64_t count = is_array ? layout->size / layout->target->size : layout->fields.count;
  if (is_array ? count > MOST_COMPARED_ELEMENTS : layout->kind != LAYOUT_STRUCT)
    reject(meaning.theory->rejection, position, "comparing values of type '%s' is not supported",
           layout->name);
  FoTerm *all = logic->truth;
  for (int i = 0; i < count; i++) {
    Field part = is_array ? (Field){.offset = i * layout->target->size, .layout = layout->target}
                          : layout->fields.items[i];
    a.shift = b.shift = part.shift;
    all = fo_binary(logic, FO_AND, all,
                    objects_equal(meaning, part_of(logic, a, part.offset, part.layout),
                                  part_of(logic, b, part.offset, part.layout), position));
  }
  return all;
}

// Gives both the same kind.
static void unify(Meaning meaning, Typed *a, Typed *b, Position position) {
  if (a->kind == TYPED_POINTER || b->kind == TYPED_POINTER) {
    *a = typed_decay(*a), *b = typed_decay(*b);
    const Layout *target = a->kind == TYPED_POINTER && a->layout && a->layout->size ? a->layout
                           : b->kind == TYPED_POINTER                               ? b->layout
                                                                                    : a->layout;
    *a = as_pointer(meaning, *a, target, position);
    *b = as_pointer(meaning, *b, target, position);
  } else if (a->kind == TYPED_TRUTH || b->kind == TYPED_TRUTH) {
    *a = typed_truth(typed_formula(meaning, *a, position));
    *b = typed_truth(typed_formula(meaning, *b, position));
  } else if (a->kind != b->kind || a->value.number->sort != b->value.number->sort ||
             (a->kind == TYPED_OBJECT && a->layout != b->layout)) {
    reject(meaning.theory->rejection, position, "the two sides have different types");
  }
}

FoTerm *typed_equal(Meaning meaning, Typed a, Typed b, Position position) {
  FoLogic *logic = meaning.theory->logic;
  unify(meaning, &a, &b, position);
  switch (a.kind) {
  case TYPED_POINTER: return pointer_equal(logic, a.value, b.value);
  case TYPED_OBJECT: return objects_equal(meaning, a, b, position);
  case TYPED_INTEGER: return integer_relate(logic, RELATION_EQ, a.value.number, b.value.number);
  default: return fo_binary(logic, FO_EQUAL, a.value.number, b.value.number);
  }
}

Typed typed_choose(Meaning meaning, FoTerm *condition, Typed a, Typed b, Position position) {
  FoLogic *logic = meaning.theory->logic;
  unify(meaning, &a, &b, position);
  if (a.value.block) {
    FoTerm *is_aligned;
    int64_t unit = num_int64(num_gcd(num(a.value.unit), num(b.value.unit)));
    a.value = pointer_in_unit(logic, a.value, unit, &is_aligned);
    b.value = pointer_in_unit(logic, b.value, unit, &is_aligned);
    a.value.block = fo_if(logic, condition, a.value.block, b.value.block);
  }
  if (a.contents && b.contents && a.contents != b.contents)
    a.contents = fo_if(logic, condition, a.contents, b.contents);
  if (a.kind == TYPED_INTEGER && a.layout != b.layout) a.layout = NULL;
  a.value.number = fo_if(logic, condition, a.value.number, b.value.number);
  return a;
}

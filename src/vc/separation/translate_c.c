// C's variables, and the places in memory that a term reads.
#include "vc/separation/translate.h"

// An object in memory.
typedef struct {
  FoTerm *address;
  const Layout *layout;
} Object;

static AcslType pointer_to(const Translator *translator, const Layout *target) {
  Arena *arena = translator->logic->arena;
  int bits = translator->theory->program->pointer_bits;
  Layout layout = {LAYOUT_SCALAR,
                   arena_format(arena, "%s *", target->name),
                   bits / 8,
                   {SCALAR_POINTER, (uint8_t)bits},
                   .target = target};
  return (AcslType){.layout = arena_copy(arena, &layout, sizeof layout)};
}

Typed translate_pointer(Translator *translator, const Acsl *term) {
  Typed pointer = translate_term(translator, term, NULL);
  if (!type_is_pointer(pointer.type) || !pointer.type.layout->target ||
      !pointer.type.layout->target->size)
    translate_reject(translator, term, "this is no pointer to an object of a known size");
  return pointer;
}

static const Field *find_field(const Layout *record, const char *name, int64_t *offset) {
  vec_each (field, &record->fields) {
    const Field *found = *field->name ? field : find_field(field->layout, name, offset);
    if (!found || strcmp(found->name, name) != 0) continue;
    *offset += field->offset;
    return found;
  }
  return NULL;
}

const Field *translate_field(Translator *translator, const Acsl *member, const Layout *record,
                             int64_t *offset) {
  const Field *field = find_field(record, member->text, offset);
  if (!field)
    translate_reject(translator, member, "'%s' has no member '%s'", record->name, member->text);
  if (field->shift || (field->layout->kind == LAYOUT_SCALAR && field->layout->scalar.bits % 8))
    translate_reject(translator, member, "bit-fields are not supported in a heap contract");
  return field;
}

Scalar translate_scalar(Translator *translator, const Acsl *term, const Layout *layout) {
  if (layout->kind != LAYOUT_SCALAR || layout->scalar.bits != 8 * layout->size)
    translate_reject(translator, term,
                     "values of the type '%s' are not supported in a heap contract", layout->name);
  return layout->scalar;
}

static FoTerm *operand_term(Translator *translator, const Acsl *variable) {
  const Operand *operand = &variable->operand;
  if (operand->kind == OPERAND_GLOBAL)
    return sep_add(translator->logic, translator->theory->globals.items[operand->index],
                   integer_number(translator->logic, operand->value));
  if (operand->kind != OPERAND_REGISTER || !translator->function)
    translate_reject(translator, variable, "'%s' is not supported in a heap contract",
                     variable->text);
  if (translator->is_at_point && !translator->is_old)
    return translator->contract->current.items[operand->index];
  if (operand->index >= translator->function->parameter_count)
    translate_reject(translator, variable, "'%s' has no value on entry", variable->text);
  return translator->contract->entry.items[operand->index];
}

static bool find_object(Translator *translator, const Acsl *term, Object *object) {
  FoLogic *logic = translator->logic;
  if (term->kind == ACSL_VARIABLE && term->is_in_memory) {
    *object = (Object){operand_term(translator, term), term->type.layout};
  } else if (term->kind == ACSL_MEMBER) {
    int64_t offset = 0;
    if (!find_object(translator, part_of(term, 0), object))
      translate_reject(translator, term, "this is no member of an object in memory");
    object->layout = translate_field(translator, term, object->layout, &offset)->layout;
    object->address = sep_shift(logic, object->address, offset);
  } else if (is_written(term, ACSL_UNARY, "*") || term->kind == ACSL_INDEX) {
    Typed pointer = translate_pointer(translator, part_of(term, 0));
    *object = (Object){pointer.term, pointer.type.layout->target};
    if (term->kind == ACSL_INDEX)
      object->address =
          sep_add(logic, pointer.term,
                  sep_scale(logic, translate_as(translator, part_of(term, 1), integer_type),
                            num(object->layout->size)));
  } else {
    return false;
  }
  return true;
}

SepRange translate_location(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  const Acsl *range = term->kind == ACSL_INDEX ? part_of(term, 1) : NULL;
  if (range && range->kind == ACSL_RANGE && part_of(range, 0) && part_of(range, 1)) {
    Typed base = translate_pointer(translator, part_of(term, 0));
    Num stride = num(base.type.layout->target->size);
    FoTerm *first = translate_as(translator, part_of(range, 0), integer_type),
           *last = translate_as(translator, part_of(range, 1), integer_type);
    return (SepRange){
        sep_add(logic, base.term, sep_scale(logic, first, stride)),
        sep_scale(logic, sep_shift(logic, sep_subtract(logic, last, first), 1), stride)};
  }
  Object object;
  if (!find_object(translator, term, &object))
    translate_reject(translator, term, "this is no object in memory");
  return (SepRange){object.address, integer_number(logic, num(object.layout->size))};
}

static FoTerm *read_object(Translator *translator, const Acsl *term, Object object) {
  SepRead read = {.type = translate_scalar(translator, term, object.layout),
                  .is_old = translator->is_old};
  return sep_read(translator->logic, read, object.address);
}

static FoTerm *is_initialised(Translator *translator, const Acsl *term) {
  FoLogic *logic = translator->logic;
  Typed pointer = translate_pointer(translator, term);
  const SepShape *shape = translate_element(translator, term, pointer.type.layout->target);
  FoTerm *all = logic->truth;
  vec_each (member, &shape->members) {
    SepRead read = {.type = member->type, .is_old = translator->is_old, .asks_initialised = true};
    all =
        sep_and(logic, all, sep_read(logic, read, sep_shift(logic, pointer.term, member->offset)));
  }
  return all;
}

bool translate_c(Translator *translator, const Acsl *term, Typed *result) {
  Object object;
  if (is_written(term, ACSL_CALL, "\\initialized") && term->parts.count == 1 &&
      !term->labels.count) {
    *result = (Typed){is_initialised(translator, part_of(term, 0)), boolean_type};
  } else if (is_written(term, ACSL_UNARY, "&")) {
    if (!find_object(translator, part_of(term, 0), &object))
      translate_reject(translator, term, "the function does not take this address");
    translator->uses_addresses = true;
    *result = (Typed){object.address, pointer_to(translator, object.layout)};
  } else if (find_object(translator, term, &object)) {
    *result = object.layout->kind == LAYOUT_ARRAY
                  ? (Typed){object.address, pointer_to(translator, object.layout->target)}
                  : (Typed){read_object(translator, term, object), {.layout = object.layout}};
  } else if (term->kind == ACSL_VARIABLE) {
    *result = (Typed){operand_term(translator, term), {.layout = term->type.layout}};
  } else {
    return false;
  }
  return true;
}

// Variables, objects and operators.
#include "vc/c/term.h"

#include <glib.h>

enum { LARGEST_TERM = 50000 };

static const char *const arithmetic[] = {
    [IR_ADD] = "+",         [IR_SUBTRACT] = "-",    [IR_MULTIPLY] = "*", [IR_DIVIDE] = "/",
    [IR_REMAINDER] = "%",   [IR_AND] = "&",         [IR_OR] = "|",       [IR_XOR] = "^",
    [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>"};

FoTerm *term_formula(Meaning meaning, const Acsl *term) {
  return typed_formula(meaning, term_translate(meaning, term), term->position);
}

FoTerm *term_integer(Meaning meaning, const Acsl *term) {
  return typed_integer(meaning, term_translate(meaning, term), term->position);
}

Meaning term_with_name(Meaning meaning, const char *name, Typed value) {
  NamedValue named = {name, value, meaning.names};
  meaning.names = arena_copy(meaning.theory->logic->arena, &named, sizeof named);
  return meaning;
}

Meaning term_with_label(Meaning meaning, const char *name, Moment moment) {
  NamedMoment named = {name, moment, meaning.labels};
  meaning.labels = arena_copy(meaning.theory->logic->arena, &named, sizeof named);
  return meaning;
}

Moment term_moment(Meaning meaning, const char *label, Position position) {
  for (const NamedMoment *named = meaning.labels; named; named = named->next)
    if (strcmp(named->name, label) == 0) return named->moment;
  reject(meaning.theory->rejection, position, "the label '%s' is not known here", label);
}

Typed term_of_value(CValue value, const Layout *layout, FoTerm *contents) {
  if (layout->kind != LAYOUT_SCALAR)
    return (Typed){TYPED_OBJECT, value, layout, .contents = contents};
  if (value.block) return (Typed){TYPED_POINTER, value, .layout = layout->target};
  return (Typed){layout->scalar.kind == SCALAR_FLOAT ? TYPED_ABSTRACT : TYPED_INTEGER, value,
                 .layout = layout};
}

static void refuse_floats(Meaning meaning, const Layout *layout, Position position) {
  if (layout && layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_FLOAT)
    reject(meaning.theory->rejection, position,
           "floating-point values are not supported in annotations");
}

Typed term_load(Meaning meaning, Typed object, Position position) {
  const CTheory *theory = meaning.theory;
  const Layout *layout = object.layout;
  if (layout->kind == LAYOUT_ARRAY) return object;
  if (!object.contents)
    reject(theory->rejection, position, "memory is read where no label says when");
  if (layout->kind != LAYOUT_SCALAR) return object;
  refuse_floats(meaning, layout, position);
  FoTerm *is_aligned;
  CValue address = pointer_in_unit(theory->logic, object.value,
                                   cmemory_cell_unit(layout->scalar, object.shift), &is_aligned);
  if (is_aligned != theory->logic->truth)
    reject(theory->rejection, position,
           "reading through a pointer that may be misaligned, as after a cast, is not supported");
  return term_of_value(cmemory_load(theory->memory, object.contents, address, layout->scalar,
                                    object.shift, layout->target),
                       layout, NULL);
}

static CValue value_of_variable(Meaning meaning, const Acsl *term) {
  if (term->operand.kind != OPERAND_REGISTER)
    return pointer_of_operand(meaning.theory->memory, term->operand);
  int index = term->operand.index;
  if (index >= meaning.here.register_count || !meaning.here.registers[index].number)
    reject(meaning.theory->rejection, term->position, "'%s' has no value at that place",
           term->text);
  return meaning.here.registers[index];
}

static bool find_member(const Layout *record, const char *name, Field *found) {
  vec_each (field, &record->fields) {
    if (strcmp(field->name, name) == 0) *found = *field;
    else if (!*field->name && find_member(field->layout, name, found))
      found->offset += field->offset;
    else continue;
    return true;
  }
  return false;
}

static bool is_lvalue(const Acsl *term) {
  return (term->kind == ACSL_VARIABLE && term->is_in_memory) || term->kind == ACSL_MEMBER ||
         term->kind == ACSL_INDEX || acsl_is(term, ACSL_UNARY, "*");
}

static Typed target_of(Meaning meaning, Typed pointer, Position position) {
  pointer = typed_decay(pointer);
  if (pointer.kind != TYPED_POINTER || !pointer.layout)
    reject(meaning.theory->rejection, position, "expected a pointer");
  return (Typed){TYPED_OBJECT, pointer.value, pointer.layout, .contents = meaning.here.contents};
}

static Typed moved(Meaning meaning, Typed pointer, FoTerm *count, Position position) {
  if (!pointer.layout || !pointer.layout->size)
    reject(meaning.theory->rejection, position, "the size of what this points to is not known");
  pointer.value = pointer_move(meaning.theory->logic, pointer.value, count, pointer.layout->size);
  return pointer;
}

// An array is read in its own memory, as in `\old(a)[i]`.
static Typed element_of(Meaning meaning, const Acsl *term) {
  Typed whole = term_translate(meaning, term->parts.items[0]);
  Typed first = target_of(meaning, whole, term->position);
  if (whole.kind == TYPED_OBJECT) first.contents = whole.contents;
  return moved(meaning, first, term_integer(meaning, term->parts.items[1]), term->position);
}

Typed term_object(Meaning meaning, const Acsl *term) {
  const CTheory *theory = meaning.theory;
  if (!is_lvalue(term)) {
    Typed value = term_translate(meaning, term);
    if (value.kind != TYPED_OBJECT)
      reject(theory->rejection, term->position, "expected an object in memory");
    return value;
  }
  if (term->kind == ACSL_VARIABLE) {
    bool is_argument = term->operand.kind == OPERAND_REGISTER && meaning.argument_contents;
    return (Typed){TYPED_OBJECT, value_of_variable(meaning, term), term->type.layout,
                   .contents = is_argument ? meaning.argument_contents : meaning.here.contents};
  }
  if (term->kind == ACSL_INDEX) return element_of(meaning, term);
  if (term->kind == ACSL_UNARY)
    return target_of(meaning, term_translate(meaning, term->parts.items[0]), term->position);
  Typed record = term_object(meaning, term->parts.items[0]);
  Field field;
  if (!find_member(record.layout, term->text, &field))
    reject(theory->rejection, term->position, "'%s' has no member '%s'", record.layout->name,
           term->text);
  record.shift = field.shift;
  record.value = pointer_move(theory->logic, record.value,
                              integer_number(theory->logic, num(field.offset)), 1);
  record.layout = field.layout;
  return record;
}

Typed term_place(Meaning meaning, const Acsl *term) {
  Typed object = term_object(meaning, term);
  const Layout *layout = object.layout;
  if (layout->kind == LAYOUT_SCALAR && cmemory_can_hold(layout->scalar) &&
      cmemory_is_bit_field(layout->scalar, object.shift))
    reject(meaning.theory->rejection, term->position,
           "a bit-field has no address; name its whole struct");
  return object;
}

static Typed size_of(Meaning meaning, const Acsl *operand) {
  const Layout *layout =
      operand->kind == ACSL_VARIABLE ? operand->type.layout : term_place(meaning, operand).layout;
  if (!layout->size)
    reject(meaning.theory->rejection, operand->position, "the size of this type is not known");
  return typed_number(integer_number(meaning.theory->logic, num(layout->size)));
}

static Typed unary(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  const Acsl *operand = term->parts.items[0];
  switch (*term->text) {
  case '!': return typed_truth(fo_not(logic, term_formula(meaning, operand)));
  case 's': return size_of(meaning, operand);
  case '&': {
    Typed object = term_place(meaning, operand);
    return (Typed){TYPED_POINTER, object.value, .layout = object.layout};
  }
  default:
    return typed_number(integer_subtract(logic, integer_number(logic, num(-(*term->text == '~'))),
                                         term_integer(meaning, operand)));
  }
}

// Pointers are ordered only within a block.
static FoTerm *order(Meaning meaning, const Acsl *term, Typed a, Typed b) {
  FoLogic *logic = meaning.theory->logic;
  Relation relation = term->text[1] ? RELATION_LE : RELATION_LT;
  Typed low = *term->text == '<' ? a : b, high = *term->text == '<' ? b : a;
  if (a.kind == TYPED_POINTER && b.kind == TYPED_POINTER)
    return fo_binary(logic, FO_AND,
                     integer_relate(logic, RELATION_EQ, a.value.block, b.value.block),
                     pointer_relate_offsets(logic, relation, low.value, high.value));
  return integer_relate(logic, relation, typed_integer(meaning, low, term->position),
                        typed_integer(meaning, high, term->position));
}

static Typed compute(Meaning meaning, const Acsl *term, Opcode opcode, Typed a, Typed b) {
  FoLogic *logic = meaning.theory->logic;
  Position position = term->position;
  if (opcode == IR_SUBTRACT && a.kind == TYPED_POINTER && b.kind == TYPED_POINTER && a.layout &&
      a.layout->size)
    return typed_number(pointer_distance(logic, a.value, b.value, a.layout->size));
  if (opcode == IR_ADD && b.kind == TYPED_POINTER)
    return moved(meaning, b, typed_integer(meaning, a, position), position);
  FoTerm *right = typed_integer(meaning, b, position);
  if (opcode <= IR_SUBTRACT && a.kind == TYPED_POINTER)
    return moved(meaning, a, integer_times(logic, right, opcode == IR_ADD ? 1 : -1), position);
  return typed_number(
      integer_exact(meaning.theory->integers, opcode, typed_integer(meaning, a, position), right));
}

static Typed binary(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  const char *text = term->text;
  Position position = term->position;
  Typed a = term_translate(meaning, term->parts.items[0]);
  if (!strcmp(text, "\\in")) return typed_truth(term_is_member(meaning, a, term->parts.items[1]));
  Typed b = term_translate(meaning, term->parts.items[1]);
  for (Opcode opcode = IR_ADD; opcode <= IR_SHIFT_RIGHT; opcode++)
    if (!strcmp(text, arithmetic[opcode]))
      return compute(meaning, term, opcode, typed_decay(a), typed_decay(b));
  if (!strcmp(text, "==")) return typed_truth(typed_equal(meaning, a, b, position));
  if (!strcmp(text, "!=")) return typed_truth(fo_not(logic, typed_equal(meaning, a, b, position)));
  if (g_strv_contains((const char *[]){"<", "<=", ">", ">=", NULL}, text))
    return typed_truth(order(meaning, term, typed_decay(a), typed_decay(b)));
  if (strstr(text, "--"))
    reject(meaning.theory->rejection, position, "the operator '%s' is not supported", text);
  FoKind kind = *text == '&' ? FO_AND : *text == '|' ? FO_OR : *text == '=' ? FO_IMPLIES : FO_EQUAL;
  FoTerm *formula = fo_binary(logic, kind, typed_formula(meaning, a, position),
                              typed_formula(meaning, b, position));
  return typed_truth(*text == '^' ? fo_not(logic, formula) : formula);
}

static Typed quantified(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  FoTerms variables = {0};
  FoTerm *fits = logic->truth;
  meaning.valid = NULL;
  FoTerm *body = term_formula(term_bind(meaning, term, &variables, &fits), term->parts.items[0]);
  bool is_all = term->kind == ACSL_FORALL;
  return typed_truth(fo_bind(logic, is_all ? FO_FORALL : FO_EXISTS, variables,
                             fo_binary(logic, is_all ? FO_IMPLIES : FO_AND, fits, body)));
}

static Typed translate(Meaning meaning, const Acsl *term) {
  Acsl *const *parts = term->parts.items;
  if (is_lvalue(term)) return term_load(meaning, term_object(meaning, term), term->position);
  switch (term->kind) {
  case ACSL_NUMBER: return typed_number(integer_number(meaning.theory->logic, term->value));
  case ACSL_VARIABLE:
    refuse_floats(meaning, term->type.layout, term->position);
    return term_of_value(value_of_variable(meaning, term), term->type.layout, NULL);
  case ACSL_NAME:
    for (const NamedValue *named = meaning.names; named; named = named->next)
      if (strcmp(named->name, term->text) == 0) {
        if (named->value.kind == TYPED_ABSTRACT)
          refuse_floats(meaning, named->value.layout, term->position);
        return named->value;
      }
    return term_call(meaning, term);
  case ACSL_CALL: return term_call(meaning, term);
  case ACSL_UNARY: return unary(meaning, term);
  case ACSL_BINARY: return binary(meaning, term);
  case ACSL_CHOICE: {
    FoTerm *condition = term_formula(meaning, parts[0]);
    Typed then = term_translate(meaning, parts[1]);
    return typed_choose(meaning, condition, then, term_translate(meaning, parts[2]),
                        term->position);
  }
  case ACSL_CAST:
    return typed_cast(meaning, term_translate(meaning, parts[0]), term->type, term->position);
  case ACSL_RANGE: return term_range(meaning, term);
  case ACSL_FORALL:
  case ACSL_EXISTS: return quantified(meaning, term);
  case ACSL_LET:
    return term_translate(term_with_name(meaning, term->text, term_translate(meaning, parts[0])),
                          parts[1]);
  default:
    reject(meaning.theory->rejection, term->position, "%s is not supported here",
           term->kind == ACSL_LAMBDA   ? "'\\lambda'"
           : term->kind == ACSL_LIST   ? "a list"
           : term->kind == ACSL_UPDATE ? "'\\with'"
           : term->kind < ACSL_LIST    ? "a set"
                                       : "a heap formula");
  }
}

static bool uses_up(const FoTerm *term, int *room) {
  vec_each (argument, &term->arguments)
    if (uses_up(*argument, room)) return true;
  return --*room < 0;
}

bool term_is_larger(const FoTerm *term, int size) { return term && uses_up(term, &size); }

// `\let` and some operators copy their operands, so terms can outgrow their text.
Typed term_translate(Meaning meaning, const Acsl *term) {
  Typed typed = translate(meaning, term);
  if (term_is_larger(typed.value.number, LARGEST_TERM) ||
      term_is_larger(typed.value.block, LARGEST_TERM))
    reject(meaning.theory->rejection, term->position, "a term expands to more than %d operators",
           LARGEST_TERM);
  return typed;
}

// Terms: linear sums over C's variables, logical variables and what the formula's own chunks hold.
#include "exec/written/reader.h"
#include "ir/evaluate.h"
#include "ir/flow.h"

static const Layout ANY_POINTER = {LAYOUT_SCALAR, "void *", .scalar = {SCALAR_POINTER, 0}};

static Term fresh(const Layout *layout) {
  return term_fresh(layout_is_pointer(layout) ? SORT_POINTER : SORT_INTEGER);
}

static Typed pointer_to(const Scope *scope, Term address, const Layout *target) {
  Layout pointer = ANY_POINTER;
  pointer.target = target;
  return (Typed){address, arena_copy(scope->written->arena, &pointer, sizeof pointer)};
}

static Term read_slot(Scope *scope, int slot, const Layout *layout) {
  Value *value = &scope->heap.slots.items[slot];
  if (!value->term) value->term = fresh(layout);
  return value->term;
}

static Typed read_name(Scope *scope, const Acsl *term, const Layout *expected) {
  if (acsl_is(term, ACSL_NAME, "\\null")) return (Typed){TERM_ZERO, &ANY_POINTER};
  if (acsl_is(term, ACSL_NAME, "_")) return (Typed){fresh(expected), expected};
  if (acsl_is(term, ACSL_NAME, "\\result") && scope->result >= 0 && scope->function->result)
    return (Typed){read_slot(scope, scope->result, scope->function->result),
                   scope->function->result};
  if (*term->text == '\\' || *term->text == '?')
    refuse(scope, term, "'%s' has no meaning here", term->text);
  vec_each (name, &scope->names) {
    if (strcmp(name->name, term->text) != 0) continue;
    if (!name->value.term) name->value.term = fresh(name->value.layout);
    return name->value;
  }
  Name name = {term->text, {fresh(expected), expected}};
  vec_push(scope->written->arena, &scope->names, name);
  return name.value;
}

// On entry, a struct parameter that gets a block of its own is still where it was passed.
static int register_on_entry(const Function *function, int index) {
  for (int i = 0; i < function->parameter_count; i++)
    if (function->registers.items[i].is_object_address &&
        function->registers.items[i].name == function->registers.items[index].name)
      return i;
  return index;
}

static Term read_operand(Scope *scope, const Acsl *variable) {
  const Operand *operand = &variable->operand;
  Machine *machine = scope->written->machine;
  if (operand->kind == OPERAND_GLOBAL)
    return term_add_constant(machine_global(machine, operand->index), operand->value);
  if (operand->kind == OPERAND_FUNCTION) return machine_function(machine, operand->index);
  bool is_register = operand->kind == OPERAND_REGISTER && scope->function;
  int index = is_register && !scope->has_locals ? register_on_entry(scope->function, operand->index)
                                                : operand->index;
  if (!is_register || (!scope->has_locals && index >= scope->function->parameter_count))
    refuse(scope, variable, "'%s' has no value here", variable->text);
  return read_slot(scope, scope->first_register + index,
                   scope->function->registers.items[index].layout);
}

// What C cannot name here: a struct that is returned, or a static local.
static bool find_hidden_object(Scope *scope, const Acsl *term, Typed *place) {
  const Function *function = scope->function;
  Machine *machine = scope->written->machine;
  if (!function || term->kind != ACSL_NAME) return false;
  const Register *first = function->parameter_count ? function->registers.items : NULL;
  if (first && first->is_object_address && acsl_is(term, ACSL_NAME, first->name)) {
    *place = (Typed){read_slot(scope, scope->first_register, first->layout), first->layout->target};
    return true;
  }
  vec_each (index, &flow_reach(machine->program, function)->globals) {
    const Global *global = &machine->program->globals.items[*index];
    *place = (Typed){machine_global(machine, *index), global->layout};
    if (strcmp(global->name, term->text) == 0) return true;
  }
  return false;
}

const Field *layout_find_member(const Layout *layout, const char *name, int64_t *offset) {
  for (int i = 0; layout && i < layout->fields.count; i++) {
    const Field *field = &layout->fields.items[i];
    const Field *found = strcmp(field->name, name) == 0 ? field
                         : *field->name                 ? NULL
                                        : layout_find_member(field->layout, name, offset);
    if (!found) continue;
    *offset += field->offset;
    return found;
  }
  return NULL;
}

static Typed move_pointer(Scope *scope, const Acsl *term, Typed pointer, Term elements) {
  const Layout *target = pointer.layout->target;
  if (!target || !target->size) refuse(scope, term, "the size of what this points to is not known");
  return (Typed){term_add_scaled(pointer.term, num(target->size), elements), pointer.layout};
}

static Typed read_typed_pointer(Scope *scope, const Acsl *term) {
  Typed pointer = read_value(scope, term, &ANY_POINTER);
  if (!layout_is_pointer(pointer.layout) && pointer.term != TERM_ZERO)
    refuse(scope, term, "this is not a pointer");
  return pointer.layout ? pointer : (Typed){TERM_ZERO, &ANY_POINTER};
}

// The address and the type of an object.
static Typed read_place(Scope *scope, const Acsl *term) {
  Typed place;
  if (term->kind == ACSL_VARIABLE && term->is_in_memory)
    return (Typed){read_operand(scope, term), term->type.layout};
  if (find_hidden_object(scope, term, &place)) return place;
  if (term->kind == ACSL_MEMBER) {
    place = read_place(scope, term->parts.items[0]);
    int64_t offset = 0;
    const Field *field = layout_find_member(place.layout, term->text, &offset);
    if (!field || field->shift)
      refuse(scope, term, "'%s' is no member with an address", term->text);
    return (Typed){term_plus(place.term, offset), field->layout};
  }
  if (term->kind != ACSL_INDEX && !acsl_is(term, ACSL_UNARY, "*"))
    refuse(scope, term, "this has no address");
  place = read_typed_pointer(scope, term->parts.items[0]);
  if (term->kind == ACSL_INDEX)
    place = move_pointer(scope, term, place, read_integer(scope, term->parts.items[1]));
  return (Typed){place.term, place.layout->target};
}

Chunk *scope_chunk(const Scope *scope, const Acsl *place, Term address) {
  Chunk *chunk = term_root(address) ? heap_chunk_at(&scope->heap, term_root(address)) : NULL;
  if (!chunk) refuse(scope, place, "no '|->' of this formula gives that memory");
  return chunk;
}

static Typed read_object(Scope *scope, const Acsl *term) {
  Typed place = read_place(scope, term);
  if (place.layout && place.layout->kind == LAYOUT_ARRAY)
    return pointer_to(scope, place.term, place.layout->target);
  if (!place.layout || place.layout->kind != LAYOUT_SCALAR ||
      place.layout->scalar.kind == SCALAR_FLOAT)
    refuse(scope, term, "this is neither an integer nor a pointer");
  Chunk *chunk = scope_chunk(scope, term, place.term);
  Cell read = {term_subtract(place.term, chunk->address),
               {fresh(place.layout), false},
               place.layout->scalar,
               0};
  vec_each (cell, &chunk->cells) {
    if (cell->offset != read.offset || !scalar_equal(cell->type, read.type) || cell->shift)
      continue;
    if (!cell->value.term) cell->value = read.value;
    return (Typed){cell->value.term, place.layout};
  }
  if (term_le(TERM_ZERO, read.offset) != TERM_TRUE ||
      term_lt(read.offset, chunk->size) != TERM_TRUE)
    refuse(scope, term, "this is not plainly within its '|->'");
  vec_push(scope->written->arena, &chunk->cells, read);
  return (Typed){read.value.term, place.layout};
}

static Typed read_sum(Scope *scope, const Acsl *term, const Layout *expected) {
  Typed left =
      read_value(scope, term->parts.items[0], layout_is_pointer(expected) ? expected : NULL);
  Term right = read_integer(scope, term->parts.items[1]);
  if (*term->text == '-') right = term_scale(num(-1), right);
  return layout_is_pointer(left.layout) ? move_pointer(scope, term, left, right)
                                        : (Typed){term_add(left.term, right), NULL};
}

static Term read_product(Scope *scope, const Acsl *term) {
  Term a = read_integer(scope, term->parts.items[0]), b = read_integer(scope, term->parts.items[1]);
  if (!term_is_constant(a) && !term_is_constant(b))
    refuse(scope, term, "this product is not linear");
  return term_is_constant(a) ? term_scale(term_constant(a), b) : term_scale(term_constant(b), a);
}

static Typed read_cast(Scope *scope, const Acsl *term) {
  const Layout *layout = term->type.layout;
  if (layout_is_pointer(layout)) return (Typed){read_pointer(scope, term->parts.items[0]), layout};
  Term value = read_integer(scope, term->parts.items[0]);
  if (layout && layout->kind == LAYOUT_SCALAR && term_is_constant(value) &&
      layout->scalar.kind >= SCALAR_UNSIGNED && layout->scalar.kind <= SCALAR_SIGNED)
    return (Typed){term_number(ir_wrap(layout->scalar, term_constant(value))), NULL};
  if (layout || strcmp(term->type.name, "integer") != 0)
    refuse(scope, term, "this conversion is not linear");
  return (Typed){value, NULL};
}

static Term read_size(Scope *scope, const Acsl *term) {
  const Acsl *head = term->kind == ACSL_UP_TO ? term->parts.items[0] : term;
  if (head->kind != ACSL_CALL || head->parts.count == 0) refuse(scope, term, "this has no size");
  Term root = read_pointer(scope, head->parts.items[0]);
  vec_each (chunk, &scope->heap.chunks)
    if (acsl_is(head, ACSL_CALL, "string") && chunk->address == root && chunk->nonzero)
      return chunk->size;
  vec_each (instance, &scope->heap.instances)
    if (instance->head.arguments[0] == root &&
        !strcmp(instance->head.predicate->name, head->text) &&
        !instance->hole.predicate == (head == term))
      return instance->size;
  return TERM_NONE;
}

static Typed read_call(Scope *scope, const Acsl *term, const Layout *expected) {
  bool is_old = acsl_is(term, ACSL_CALL, "\\old") ||
                (acsl_is(term, ACSL_CALL, "\\at") &&
                 (!strcmp(term->labels.items[0], "Pre") || !strcmp(term->labels.items[0], "Old")));
  if (term->parts.count != 1 || (!is_old && !acsl_is(term, ACSL_CALL, "size")))
    refuse(scope, term, "'%s' is not a linear function", term->text);
  const Acsl *operand = term->parts.items[0];
  if (!is_old) {
    Term size = read_size(scope, operand);
    if (!size) refuse(scope, term, "this formula has no such structure");
    return (Typed){size, NULL};
  }
  if (!scope->entry) refuse(scope, term, "there is no earlier state here");
  // The precondition is finished, and must not gain names or cells.
  Scope entry = *scope->entry;
  entry.heap = heap_copy(scope->written->arena, &entry.heap);
  vec_unshare(scope->written->arena, &entry.names);
  Typed value = acsl_is(operand, ACSL_CALL, "size") && operand->parts.count == 1
                    ? (Typed){read_size(&entry, operand->parts.items[0]), NULL}
                    : read_value(&entry, operand, expected);
  scope->is_false |= !value.term;
  if (!value.term) return (Typed){TERM_ZERO, NULL};
  Terms known = heap_variables(scope->written->arena, &scope->entry->heap);
  for (int i = 0; i < term_node(value.term)->count; i++) {
    Term variable = term_node(value.term)->monomials[i].variable;
    if (!term_is_rigid(variable) && !terms_contain(&known, variable))
      refuse(scope, term, "the precondition does not name this value");
  }
  return value;
}

Typed read_value(Scope *scope, const Acsl *term, const Layout *expected) {
  switch (term->kind) {
  case ACSL_NUMBER: return (Typed){term_number(term->value), NULL};
  case ACSL_NAME: return read_name(scope, term, expected);
  case ACSL_CAST: return read_cast(scope, term);
  case ACSL_CALL: return read_call(scope, term, expected);
  case ACSL_VARIABLE:
    if (term->operand.kind == OPERAND_FUNCTION)
      return (Typed){read_operand(scope, term), &ANY_POINTER};
    return term->is_in_memory ? read_object(scope, term)
                              : (Typed){read_operand(scope, term), term->type.layout};
  case ACSL_INDEX:
  case ACSL_MEMBER: return read_object(scope, term);
  default: break;
  }
  if (acsl_is(term, ACSL_UNARY, "*")) return read_object(scope, term);
  if (acsl_is(term, ACSL_UNARY, "&")) {
    Typed place = read_place(scope, term->parts.items[0]);
    return pointer_to(scope, place.term, place.layout);
  }
  if (acsl_is(term, ACSL_UNARY, "-"))
    return (Typed){term_scale(num(-1), read_integer(scope, term->parts.items[0])), NULL};
  if (acsl_is(term, ACSL_BINARY, "+") || acsl_is(term, ACSL_BINARY, "-"))
    return read_sum(scope, term, expected);
  if (!acsl_is(term, ACSL_BINARY, "*")) refuse(scope, term, "this term is not linear");
  return (Typed){read_product(scope, term), NULL};
}

Term read_pointer(Scope *scope, const Acsl *term) { return read_typed_pointer(scope, term).term; }

Term read_integer(Scope *scope, const Acsl *term) {
  Typed value = read_value(scope, term, NULL);
  if (value.layout &&
      (value.layout->kind != LAYOUT_SCALAR || value.layout->scalar.kind >= SCALAR_POINTER))
    refuse(scope, term, "this is not an integer");
  return value.term;
}

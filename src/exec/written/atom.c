// The parts of a formula that stand for memory.
#include "exec/written/reader.h"
#include "heap/elements.h"
#include "heap/predicate.h"

#include <glib.h>

static const Scalar CHARACTER = {SCALAR_SIGNED, 8};

static const AcslDefinition *find_definition(const Written *written, const char *name) {
  vec_each (definition, &written->machine->program->theory->definitions)
    if (definition->kind <= DEFINITION_INDUCTIVE && strcmp(definition->name, name) == 0)
      return definition;
  return NULL;
}

static bool is_built_in(const Scope *scope, const Acsl *term, const char *name, int arity) {
  return acsl_is(term, ACSL_CALL, name) && term->parts.count == arity &&
         !find_definition(scope->written, name);
}

bool is_atom(const Scope *scope, const Acsl *term) {
  static const char *const built_in[] = {"string",      "heap_string", "stream",
                                         "heap_stream", "each",        NULL};
  if (term->kind != ACSL_CALL)
    return term->kind == ACSL_POINTS_TO || term->kind == ACSL_UP_TO ||
           acsl_is(term, ACSL_NAME, "emp");
  return find_definition(scope->written, term->text)
             ? annotation_is_spatial(scope->written->machine->program, term)
             : g_strv_contains(built_in, term->text);
}

static bool is_local(const Scope *scope, Term address) {
  if (!scope->has_locals) return false;
  const Function *function = scope->function;
  for (int i = function->parameter_count; i < function->registers.count; i++)
    if (function->registers.items[i].is_object_address &&
        scope->heap.slots.items[scope->first_register + i].term == address)
      return true;
  return false;
}

static Chunk *add_chunk(Scope *scope, const Acsl *atom, Term address, Term size, bool is_heap) {
  Machine *machine = scope->written->machine;
  Chunk chunk = {address, size, TERM_ZERO, .storage = is_heap ? STORAGE_HEAP : STORAGE_BORROWED};
  const Global *global = term_root(address) ? machine_global_at(machine, term_root(address)) : NULL;
  if (global) {
    const Chunk *whole =
        machine_initial_chunk(machine, (int)(global - machine->program->globals.items));
    if (is_heap || global->is_constant || address != whole->address ||
        (term_is_constant(size) && size != whole->size))
      refuse(scope, atom, "a global can only be described whole, and if it is not a constant");
    terms_add(scope->written->arena, &scope->heap.facts, term_eq(size, whole->size));
    chunk.storage = whole->storage;
    chunk.size = whole->size;
  } else if (!is_heap && is_local(scope, address)) {
    chunk.storage = STORAGE_STACK;
  }
  Scalar distance = {SCALAR_SIGNED, machine->program->pointer_bits};
  if (!term_is_constant(size))
    vec_push(scope->written->arena, &scope->limits,
             term_le(size, term_number(scalar_max(distance))));
  vec_push(scope->written->arena, &scope->heap.chunks, chunk);
  return vec_last(&scope->heap.chunks);
}

// A place in a chunk.
typedef struct {
  Term offset;
  int shift;
  const Layout *layout;
} Member;

static Member read_path(Scope *scope, const Acsl *path, Member whole) {
  if (path->kind != ACSL_NAME) whole = read_path(scope, path->parts.items[0], whole);
  if (path->kind == ACSL_INDEX) {
    if (whole.layout->kind != LAYOUT_ARRAY) refuse(scope, path, "this member is not an array");
    const Layout *element = whole.layout->target;
    return (Member){term_add_scaled(whole.offset, num(element->size),
                                    read_integer(scope, path->parts.items[1])),
                    0, element};
  }
  int64_t offset = 0;
  const Field *field = layout_find_member(whole.layout, path->text, &offset);
  if (!field) refuse(scope, path, "%s has no member '%s'", whole.layout->name, path->text);
  return (Member){term_plus(whole.offset, offset), field->shift, field->layout};
}

// Whether the key starts with a member that is itself called `byte`, or with any other.
static bool is_path(const Acsl *entry) {
  const Acsl *key = entry->parts.items[0];
  while (key->kind == ACSL_MEMBER || key->kind == ACSL_INDEX) key = key->parts.items[0];
  return key->kind == ACSL_NAME && strcmp(key->text, entry->text) == 0;
}

static void read_cell(Scope *scope, int chunk, Member member, const Acsl *value, bool is_raw);

static void read_record(Scope *scope, int chunk, Member whole, const Acsl *record) {
  vec_each (entry, &record->parts) {
    const Acsl *key = (*entry)->parts.items[0];
    Member member = whole;
    if (is_path(*entry)) member = read_path(scope, key, whole);
    else member.offset = term_add(whole.offset, read_integer(scope, key));
    read_cell(scope, chunk, member, (*entry)->parts.items[1], !is_path(*entry));
  }
}

// After `byte`, a cast before the value gives the type at which the bytes are read.
static void read_cell(Scope *scope, int chunk, Member member, const Acsl *value, bool is_raw) {
  if (value->kind == ACSL_RECORD) {
    read_record(scope, chunk, member, value);
    return;
  }
  bool has_cast = value->kind == ACSL_CAST && value->type.layout;
  if (has_cast && is_raw) {
    member.layout = value->type.layout;
    value = value->parts.items[0];
  }
  if (member.layout->kind != LAYOUT_SCALAR)
    refuse(scope, value, "%s has no single value", member.layout->name);
  Cell cell = {member.offset,
               {TERM_NONE, acsl_is(value, ACSL_NAME, "?")},
               member.layout->scalar,
               (uint8_t)member.shift};
  if (!cell.value.undefined && !acsl_is(value, ACSL_NAME, "_")) {
    Typed typed = read_value(scope, value, member.layout);
    if (cell.type.kind == SCALAR_FLOAT ||
        (layout_is_pointer(typed.layout) != layout_is_pointer(member.layout) &&
         typed.term != TERM_ZERO))
      refuse(scope, value, "this is not a value of type %s", member.layout->name);
    cell.value.term = typed.term;
  }
  vec_push(scope->written->arena, &scope->heap.chunks.items[chunk].cells, cell);
}

static void read_points_to(Scope *scope, const Acsl *atom) {
  const Acsl *contents = atom->parts.items[1];
  Term address = read_pointer(scope, atom->parts.items[0]);
  bool is_array = contents->kind == ACSL_ARRAY;
  const Layout *pointer = is_array ? NULL : read_value(scope, atom->parts.items[0], NULL).layout;
  const Layout *layout = is_array ? contents->type.layout : pointer ? pointer->target : NULL;
  if (!layout || !layout->size) refuse(scope, atom, "the type of this memory is not known");
  Term size = term_scale(num(layout->size),
                         is_array ? read_integer(scope, contents->parts.items[0]) : term_int(1));
  Chunk *chunk = add_chunk(scope, atom, address, size, atom->is_heap);
  chunk->layout = layout;
  if (is_array) {
    chunk->filled = strcmp(contents->text, "raw") != 0 ? chunk->size : TERM_ZERO;
    chunk->zeroed = strcmp(contents->text, "zeroed") == 0;
    contents = contents->parts.items[1];
  }
  if (contents && !acsl_is(contents, ACSL_NAME, "?"))
    read_cell(scope, scope->heap.chunks.count - 1, (Member){TERM_ZERO, 0, layout}, contents, false);
}

static void read_string(Scope *scope, const Acsl *atom, bool is_heap) {
  Typed pointer = {read_pointer(scope, atom->parts.items[0]),
                   read_value(scope, atom->parts.items[0], NULL).layout};
  const Layout *element = pointer.layout ? pointer.layout->target : NULL;
  Chunk *chunk = add_chunk(scope, atom, pointer.term, term_fresh(SORT_INTEGER), is_heap);
  chunk->filled = chunk->size;
  chunk->nonzero = term_plus(chunk->size, -1);
  chunk->layout = element && element->size == 1 && element->kind == LAYOUT_SCALAR ? element : NULL;
  vec_push(
      scope->written->arena, &chunk->cells,
      (Cell){chunk->nonzero, {TERM_ZERO, false}, chunk->layout ? element->scalar : CHARACTER, 0});
  vec_push(scope->written->arena, &scope->heap.facts, term_le(TERM_ZERO, chunk->nonzero));
}

static void read_stream(Scope *scope, const Acsl *atom, bool is_heap) {
  Typed pointer = {read_pointer(scope, atom->parts.items[0]),
                   read_value(scope, atom->parts.items[0], NULL).layout};
  const Layout *file = pointer.layout ? pointer.layout->target : NULL;
  if (!file || !file->size || g_strcmp0(file->name, "struct _IO_FILE") != 0)
    refuse(scope, atom, "this is not a FILE");
  Chunk *chunk = add_chunk(scope, atom, pointer.term, term_int(file->size), is_heap);
  chunk->layout = file;
  vec_push(scope->written->arena, &chunk->cells,
           (Cell){TERM_ZERO, {TERM_NONE, false}, {SCALAR_UNSIGNED, 32}, 0});
}

static Call read_call(Scope *scope, const Acsl *use) {
  Call call = {.predicate = read_predicate(scope->written, use)};
  const AcslBinders *parameters = &find_definition(scope->written, use->text)->parameters;
  if (use->parts.count != parameters->count)
    refuse(scope, use, "'%s' takes %d arguments", use->text, parameters->count);
  for (int i = 0; i < use->parts.count; i++) {
    Typed argument = read_value(scope, use->parts.items[i], parameters->items[i].type.layout);
    if (!layout_is_pointer(argument.layout) && argument.term != TERM_ZERO)
      refuse(scope, use->parts.items[i], "this is not a pointer");
    call.arguments[i] = argument.term;
  }
  return call;
}

static Instance read_elements(Scope *scope, const Acsl *atom) {
  const Predicate *element = read_predicate(scope->written, atom->parts.items[0]);
  if (!element->array) refuse(scope, atom, "'each' needs a predicate with one argument");
  Term from = read_pointer(scope, atom->parts.items[1]);
  Term to = read_pointer(scope, atom->parts.items[2]), least = term_int(element->array->stride);
  Term stride = atom->parts.count > 3 ? read_value(scope, atom->parts.items[3], NULL).term : least;
  if (term_le(least, stride) != TERM_TRUE || !num_fits_int64(term_constant(stride)))
    refuse(scope, atom, "the stride of 'each' must be a constant, and hold a pointer");
  Instance array =
      elements_between(predicate_array(element, num_int64(term_constant(stride))), from, to);
  array.size = term_fresh(SORT_INTEGER);
  return array;
}

void read_atom(Scope *scope, const Acsl *atom) {
  Instance instance = {.size = term_fresh(SORT_INTEGER)};
  if (atom->kind == ACSL_POINTS_TO) {
    read_points_to(scope, atom);
  } else if (is_built_in(scope, atom, "string", 1) || is_built_in(scope, atom, "heap_string", 1)) {
    read_string(scope, atom, *atom->text == 'h');
  } else if (is_built_in(scope, atom, "stream", 1) || is_built_in(scope, atom, "heap_stream", 1)) {
    read_stream(scope, atom, *atom->text == 'h');
  } else if (is_built_in(scope, atom, "each", atom->parts.count == 4 ? 4 : 3)) {
    instance = read_elements(scope, atom);
  } else if (atom->kind == ACSL_UP_TO) {
    instance.head = read_call(scope, atom->parts.items[0]);
    instance.hole = read_call(scope, atom->parts.items[1]);
  } else if (atom->kind == ACSL_CALL) {
    instance.head = read_call(scope, atom);
  }
  if (instance.head.predicate) vec_push(scope->written->arena, &scope->heap.instances, instance);
}

static void read_grid(Scope *scope, const Acsl *term) {
  Term address = read_pointer(scope, term->parts.items[0]), numbers[3];
  for (int i = 0; i < 3; i++) numbers[i] = read_integer(scope, term->parts.items[i + 1]);
  Chunk *chunk = scope_chunk(scope, term, address);
  if (chunk->grid.area) refuse(scope, term, "this must be the only grid of its array");
  chunk->grid = (Grid){{numbers[0], numbers[1]}, numbers[2]};
}

bool read_contents(Scope *scope, const Acsl *term) {
  if (is_built_in(scope, term, "grid", 4)) {
    read_grid(scope, term);
    return true;
  }
  bool is_nonzero = is_built_in(scope, term, "nonzero_prefix", 2),
       is_zero = is_built_in(scope, term, "zero_prefix", 2);
  if (!is_nonzero && !is_zero && !is_built_in(scope, term, "initialized_prefix", 2)) return false;
  Term address = read_pointer(scope, term->parts.items[0]),
       bytes = read_integer(scope, term->parts.items[1]);
  Chunk *chunk = scope_chunk(scope, term, address);
  if (chunk->address != address ||
      (is_nonzero ? chunk->nonzero != TERM_NONE : chunk->filled != TERM_ZERO))
    refuse(scope, term, "this must be the only such prefix of a raw array");
  *(is_nonzero ? &chunk->nonzero : &chunk->filled) = bytes;
  chunk->zeroed |= is_zero;
  return true;
}

static void read_rules(Written *written, const AcslDefinition *definition, Predicate *predicate) {
  Scope start = {written, .result = -1};
  vec_each (parameter, &definition->parameters) {
    if (!layout_is_pointer(parameter->type.layout))
      reject(written->rejection, definition->position, "'%s' has an argument that is no pointer",
             definition->name);
    Name name = {parameter->name, {term_fresh(SORT_POINTER), parameter->type.layout}};
    vec_push(written->arena, &start.names, name);
    vec_push(written->arena, &start.heap.slots, (Value){name.value.term, false});
  }
  Scopes rules = read_formulas(&start, &(Acsls){(Acsl **)&definition->body, 1, 1});
  vec_each (rule, &rules) {
    heap_forget_lone_values(&rule->heap);
    vec_push(written->arena, &predicate->rules, rule->heap);
  }
}

const Predicate *read_predicate(Written *written, const Acsl *use) {
  const AcslDefinition *definition = use->kind <= ACSL_CALL && use->kind != ACSL_NUMBER
                                         ? find_definition(written, use->text)
                                         : NULL;
  if (!definition || definition->kind != DEFINITION_PREDICATE || !definition->body ||
      definition->labels.count || definition->parameters.count < 1 ||
      definition->parameters.count > MAX_ARITY)
    reject(written->rejection, use->position, "this is not defined as a predicate on shapes");
  vec_each (other, &written->machine->program->theory->definitions)
    if (other != definition && other->kind <= DEFINITION_INDUCTIVE &&
        strcmp(other->name, definition->name) == 0)
      reject(written->rejection, other->position, "'%s' is defined twice", other->name);
  Predicate **predicate =
      &written->predicates[definition - written->machine->program->theory->definitions.items];
  if (*predicate) return *predicate;
  *predicate = arena_one(written->arena, Predicate);
  **predicate = (Predicate){definition->name, .arity = definition->parameters.count};
  if ((*predicate)->arity == 1)
    predicate_add_array(written->arena, *predicate, machine_pointer_type(written->machine));
  // Those that lead to each other are finished together, when the first of them is whole.
  int first = written->unfinished.count;
  vec_push(written->arena, &written->unfinished, *predicate);
  read_rules(written, definition, *predicate);
  if (first > 0) return *predicate;
  vec_each (each, &written->unfinished)
    if (!predicate_finish(written->arena, *each))
      reject(written->rejection, definition->position,
             "a case of '%s' has memory that its first argument does not lead to", (*each)->name);
  written->unfinished.count = 0;
  return *predicate;
}

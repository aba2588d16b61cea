// The predicates that inferred invariants may use, and those invariants in Smallfoot's notation.
#include "front/smallfoot/lower.h"

typedef struct {
  Arena *arena;
  GString *text;
  const Layout *record;
  TermMap registers, existentials, uses;
  const Function *function;
  size_t start; // of the conjunction that is being written
} Writer;

static void write_term(Writer *writer, const char *before, Term term) {
  Term index = term_map_get(&writer->registers, term);
  g_string_append(writer->text, before);
  if (term == TERM_ZERO || index) {
    g_string_append(writer->text,
                    index ? writer->function->registers.items[index - 1].name : "NULL");
    return;
  }
  if (!term_map_get(&writer->existentials, term))
    term_map_set(writer->arena, &writer->existentials, term, (Term)writer->existentials.count + 1);
  g_string_append_printf(writer->text, "_%u", term_map_get(&writer->existentials, term));
}

static const char *separator(const Writer *writer) {
  return writer->text->len > writer->start ? " * " : "";
}

static void write_fact(Writer *writer, const char *before, Term fact) {
  const TermNode *node = term_node(fact);
  write_term(writer, before, node->monomials[0].variable);
  write_term(writer, node->kind == TERM_EQUATION ? " == " : " != ",
             node->count == 2 ? node->monomials[1].variable : TERM_ZERO);
}

static void count_use(void *context, Term *term) {
  Writer *writer = context;
  const TermNode *node = term_node(*term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    term_map_set(writer->arena, &writer->uses, variable, term_map_get(&writer->uses, variable) + 1);
  }
}

// A field is left out if nothing else speaks of its value.
static void write_record(Writer *writer, const Chunk *chunk) {
  write_term(writer, separator(writer), chunk->address);
  g_string_append(writer->text, " |->");
  const char *comma = "";
  vec_each (cell, &chunk->cells) {
    Term value = cell->value.term;
    if (term_map_get(&writer->uses, value) == 1 && !term_map_get(&writer->registers, value))
      continue;
    int64_t field = num_int64(term_constant(cell->offset)) / WORD_BYTES;
    g_string_append_printf(writer->text, "%s %s", comma, writer->record->fields.items[field].name);
    write_term(writer, ": ", value);
    comma = ",";
  }
}

static void write_use(Writer *writer, const ShapeUse *use) {
  g_string_append_printf(writer->text, "%s%s(", separator(writer), use->shape->name);
  vec_each (field, &use->shape->fields) g_string_append_printf(writer->text, "%s; ", *field);
  for (int i = 0; i < use->shape->parameters.count; i++)
    write_term(writer, i ? ", " : "", use->arguments[i]);
  g_string_append_c(writer->text, ')');
}

static void write_sketch(Writer *writer, const Sketch *sketch) {
  if (sketch->sides[0]) {
    write_fact(writer, "if ", sketch->condition);
    g_string_append(writer->text, " then ");
    write_sketch(writer, sketch->sides[1]);
    g_string_append(writer->text, " else ");
    write_sketch(writer, sketch->sides[0]);
    return;
  }
  writer->start = writer->text->len;
  heap_visit((Heap *)&sketch->heap, count_use, writer);
  vec_each (use, &sketch->uses)
    for (int i = 0; i < use->shape->parameters.count; i++) count_use(writer, &use->arguments[i]);
  vec_each (fact, &sketch->heap.facts)
    if (*fact == TERM_FALSE) g_string_append_printf(writer->text, "%sfalse", separator(writer));
    else write_fact(writer, separator(writer), *fact);
  vec_each (chunk, &sketch->heap.chunks) write_record(writer, chunk);
  vec_each (use, &sketch->uses) write_use(writer, use);
  if (!*separator(writer)) g_string_append(writer->text, "emp");
}

static const char *write_invariant(Arena *arena, const Function *function, const Terms *variables,
                                   const Sketch *sketch) {
  g_autoptr(GString) text = g_string_new("");
  Writer writer = {arena, text, .function = function};
  for (int i = 0; i < variables->count; i++) {
    term_map_set(arena, &writer.registers, variables->items[i], (Term)i + 1);
    writer.record = function->registers.items[i].layout->target;
  }
  write_sketch(&writer, sketch);
  return arena_string(arena, text->str);
}

static void add_shape(Lowering *lowering, Vocabulary *vocabulary, const char *name,
                      const Ints *fields) {
  Source *source = lowering->source;
  Shape shape = {.name = name};
  const char *key = arena_format(source->arena, "shape %s", name);
  vec_each (field, fields) {
    vec_push(source->arena, &shape.fields, source_text(source, *field));
    key = arena_format(source->arena, "%s %d", key, *field);
  }
  int known = source_name(source, key);
  if (name_map_get(&lowering->predicate_indexes, known) >= 0) return;
  name_map_set(source->arena, &lowering->predicate_indexes, known, vocabulary->shapes.count);
  if (fields_are_default(name, &shape.fields)) shape.fields.count = 0;
  lower_shape(lowering, source_name(source, name), fields, &shape);
  vec_push(source->arena, &vocabulary->shapes, shape);
}

static void add_lists(Lowering *lowering, Vocabulary *vocabulary, int field) {
  add_shape(lowering, vocabulary, "list", &(Ints){&field, 1, 1});
  add_shape(lowering, vocabulary, "lseg", &(Ints){&field, 1, 1});
}

// Those that the program uses; and if it uses none, lists along each field.
const Vocabulary *lower_vocabulary(Lowering *lowering) {
  const Source *source = lowering->source;
  Vocabulary *vocabulary = arena_one(lowering->arena, Vocabulary);
  vocabulary->write = write_invariant;
  vec_each (call, &source->predicate_calls)
    if ((*call)->fields.count == 1) add_lists(lowering, vocabulary, (*call)->fields.items[0]);
    else add_shape(lowering, vocabulary, source_text(source, (*call)->name), &(*call)->fields);
  if (source->predicate_calls.count == 0)
    vec_each (field, &source->fields) add_lists(lowering, vocabulary, *field);
  return vocabulary;
}

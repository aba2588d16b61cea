// Formulas, and the standard predicates at the fields that they are used with.
#include "front/smallfoot/lower.h"

#include "heap/facts.h"
#include "heap/predicate.h"

#include <assert.h>

// In the text of a definition, names stand for `terms` and fields for `fields`; in that of the
// program, names stand for the registers of `scope` and the builder.
typedef struct {
  Builder *builder;
  Arena *arena;
  Assertion *assertion;
  Scope *scope;
  TermMap terms; // by name, plus 1
  NameMap fields;
} Context;

Assertion *assertion_new(Builder *builder, Position position) {
  Assertion *assertion = arena_one(builder->arena, Assertion);
  *assertion = (Assertion){arena_one(builder->arena, WrittenFormula), .position = position,
                           .property = PROPERTY_CONTRACTS};
  return assertion;
}

Term assertion_link(Builder *builder, Assertion *assertion, int index, bool is_witness) {
  Term variable = builder->variables.items[index];
  vec_each (link, &assertion->links)
    if (link->index == index) return variable;
  vec_push(builder->arena, &assertion->links, (Link){variable, index, is_witness});
  return variable;
}

static WrittenFormula *formula_of(Assertion *assertion) {
  return (WrittenFormula *)assertion->formula;
}

void assertion_add_fact(Builder *builder, Assertion *assertion, Term fact) {
  vec_push(builder->arena, &formula_of(assertion)->heap.facts, fact);
}

static Term name_term(Context *context, int name) {
  Builder *builder = context->builder;
  if (!context->scope) {
    if (!term_map_get(&context->terms, (Term)name + 1))
      term_map_set(context->arena, &context->terms, (Term)name + 1, term_fresh(SORT_POINTER));
    return term_map_get(&context->terms, (Term)name + 1);
  }
  int index = name_map_get(context->scope, name);
  bool is_witness = index < 0 && source_is_existential(builder->lowering->source, name);
  if (is_witness) {
    index = builder_temporary(builder);
    name_map_set(context->arena, context->scope, name, index);
  }
  if (index < 0) index = builder_variable(builder, name);
  return assertion_link(builder, context->assertion, index, is_witness);
}

// An exclusive or gets a variable, which is defined in `heap`.
static Term lower_term(Context *context, const Phrase *phrase, Heap *heap) {
  Builder *builder = context->builder;
  if (phrase->kind == PHRASE_NAME) return name_term(context, phrase->name);
  if (phrase->kind == PHRASE_NUMBER)
    return phrase->number ? assertion_link(builder, context->assertion,
                                           builder_numeral(builder, phrase), false)
                          : TERM_ZERO;
  Term name = term_fresh(SORT_POINTER), sum = name;
  vec_each (part, &phrase->parts) sum = term_add(sum, lower_term(context, *part, heap));
  vec_push(context->arena, &heap->facts, term_fact(TERM_PARITY, sum));
  builder->uses_xor = true;
  return name;
}

static Term lower_fact(Context *context, const Phrase *phrase, Heap *heap) {
  if (phrase->parts.count == 0) return phrase->kind == PHRASE_FALSE ? TERM_FALSE : TERM_TRUE;
  Term a = lower_term(context, phrase->parts.items[0], heap);
  Term b = lower_term(context, phrase->parts.items[1], heap);
  return phrase->kind == PHRASE_EQUAL ? term_eq(a, b) : term_ne(a, b);
}

static int lower_field(const Context *context, int field) {
  return context->scope ? field : name_map_get(&context->fields, field);
}

static Cell *record_cell(const Lowering *lowering, const Chunk *record, int field) {
  return &record->cells.items[lowering->offsets[field] / WORD_BYTES];
}

static Chunk record_new(const Lowering *lowering, Term address) {
  Chunk record = {address, term_int(lowering->record->size), TERM_ZERO, .storage = STORAGE_HEAP,
                  .layout = lowering->record};
  vec_each (field, &lowering->record->fields)
    vec_push(
        lowering->arena, &record.cells,
        (Cell){
            term_int(field->offset), {term_fresh(SORT_POINTER), false}, lowering->word->scalar, 0});
  return record;
}

void assertion_add_record(Builder *builder, Assertion *assertion, Term address, bool is_new) {
  const Lowering *lowering = builder->lowering;
  Chunk record = record_new(lowering, address);
  vec_each (field, &lowering->source->zeroed_fields)
    if (is_new && lowering->offsets[*field] >= 0)
      record_cell(lowering, &record, *field)->value.term = TERM_ZERO;
  vec_push(builder->arena, &formula_of(assertion)->heap.chunks, record);
}

static void lower_points_to(Context *context, const Phrase *phrase, Heap *heap) {
  const Lowering *lowering = context->builder->lowering;
  Chunk record = record_new(lowering, lower_term(context, phrase->parts.items[0], heap));
  for (int i = 0; i < phrase->fields.count; i++)
    record_cell(lowering, &record, lower_field(context, phrase->fields.items[i]))->value.term =
        lower_term(context, phrase->parts.items[i + 1], heap);
  vec_push(context->arena, &heap->chunks, record);
}

static void lower_formula(Context *context, const Phrase *phrase, WrittenFormula *formula);

static bool calls_predicate(const Phrase *phrase, int name) {
  vec_each (part, &phrase->parts)
    if (calls_predicate(*part, name)) return true;
  return phrase->kind == PHRASE_PREDICATE && phrase->name == name;
}

static const Definition *find_definition(const Context *context, int name) {
  const Lowering *lowering = context->builder->lowering;
  const Definition *found = NULL;
  vec_each (definition, &lowering->source->definitions)
    if (definition->head->name == name && (!found || lowering->is_second_reading))
      found = definition;
  assert(found);
  return found;
}

static Context enter_definition(const Context *context, const Phrase *call) {
  Context inner = {context->builder, .arena = context->arena};
  const Ints *formals = &find_definition(context, call->name)->head->fields;
  for (int i = 0; i < formals->count; i++)
    name_map_set(context->arena, &inner.fields, formals->items[i],
                 lower_field(context, call->fields.items[i]));
  return inner;
}

static void add_rule(Context *context, Predicate *predicate, const Phrase *head, const Heap *body,
                     Term condition) {
  Heap rule = heap_copy(context->arena, body);
  vec_each (parameter, &head->parts)
    vec_push(context->arena, &rule.slots, (Value){name_term(context, (*parameter)->name), false});
  heap_assume(context->arena, &rule, condition);
  vec_push(context->arena, &predicate->rules, rule);
}

// The body of a recursive definition is a conjunction, or one conditional of two.
static void define_predicate(Context *context, const Definition *definition, Predicate *predicate) {
  WrittenFormula body = {.conditionals = {0}};
  lower_formula(context, definition->body, &body);
  const Conditional *cases = body.conditionals.items;
  if (cases) {
    add_rule(context, predicate, definition->head, &cases->sides[1]->heap, cases->condition);
    add_rule(context, predicate, definition->head, &cases->sides[0]->heap,
             term_not(cases->condition));
  } else {
    add_rule(context, predicate, definition->head, &body.heap, TERM_TRUE);
  }
  // No field holds a link of an xor list as it is, so this finds no way back along one.
  predicate_finish(context->arena, predicate);
  const Heap *rule = vec_last(&predicate->rules);
  for (int i = 1; i < predicate->arity; i++)
    if (rule->instances.items[0].head.arguments[i] == rule->slots.items[0].term)
      predicate->back = i;
}

static const Predicate *specialise(const Context *context, const Phrase *call) {
  Lowering *lowering = context->builder->lowering;
  const char *name = source_text(lowering->source, call->name);
  const char *key = name;
  vec_each (field, &call->fields)
    key = arena_format(context->arena, "%s %d", key, lower_field(context, *field));
  int known = source_name(lowering->source, key);
  int index = name_map_get(&lowering->predicate_indexes, known);
  if (index >= 0) return lowering->predicates.items[index];
  Predicate *predicate = arena_one(context->arena, Predicate);
  *predicate = (Predicate){name, .arity = call->parts.count};
  name_map_set(context->arena, &lowering->predicate_indexes, known, lowering->predicates.count);
  vec_push(context->arena, &lowering->predicates, predicate);
  Context inner = enter_definition(context, call);
  define_predicate(&inner, find_definition(context, call->name), predicate);
  return predicate;
}

static Call lower_call(Context *context, const Phrase *phrase, Heap *heap) {
  if (!phrase) return (Call){0};
  Call call = {.predicate = specialise(context, phrase)};
  for (int i = 0; i < phrase->parts.count; i++)
    call.arguments[i] = lower_term(context, phrase->parts.items[i], heap);
  return call;
}

static void lower_predicate(Context *context, const Phrase *phrase, WrittenFormula *formula) {
  const Definition *definition = find_definition(context, phrase->name);
  Heap *heap = &formula->heap;
  if (calls_predicate(definition->body, phrase->name)) {
    vec_push(context->arena, &heap->instances,
             (Instance){lower_call(context, phrase, heap), lower_call(context, phrase->hole, heap),
                        term_fresh(SORT_INTEGER)});
    return;
  }
  Context inner = enter_definition(context, phrase);
  for (int i = 0; i < phrase->parts.count; i++)
    term_map_set(context->arena, &inner.terms, (Term)definition->head->parts.items[i]->name + 1,
                 lower_term(context, phrase->parts.items[i], heap));
  lower_formula(&inner, definition->body, formula);
}

static void lower_conditional(Context *context, const Phrase *phrase, WrittenFormula *formula) {
  Conditional conditional = {.condition =
                                 lower_fact(context, phrase->parts.items[0], &formula->heap)};
  for (int holds = 1; holds >= 0; holds--) {
    WrittenFormula *side = arena_one(context->arena, WrittenFormula);
    lower_formula(context, phrase->parts.items[2 - holds], side);
    conditional.sides[holds] = side;
  }
  vec_push(context->arena, &formula->conditionals, conditional);
}

static void lower_formula(Context *context, const Phrase *phrase, WrittenFormula *formula) {
  switch (phrase->kind) {
  case PHRASE_AND:
    vec_each (part, &phrase->parts) lower_formula(context, *part, formula);
    break;
  case PHRASE_CONDITIONAL: lower_conditional(context, phrase, formula); break;
  case PHRASE_POINTS_TO: lower_points_to(context, phrase, &formula->heap); break;
  case PHRASE_PREDICATE: lower_predicate(context, phrase, formula); break;
  default:
    vec_push(context->arena, &formula->heap.facts, lower_fact(context, phrase, &formula->heap));
  }
}

void assertion_add(Builder *builder, Assertion *assertion, const Phrase *formula, Scope *scope) {
  lower_formula(&(Context){builder, builder->arena, assertion, .scope = scope}, formula,
                formula_of(assertion));
}

void lower_shape(Lowering *lowering, int name, const Ints *fields, Shape *shape) {
  Context context = {&(Builder){lowering, .arena = lowering->arena}, .arena = lowering->arena};
  Phrase call = *find_definition(&context, name)->head;
  call.fields = *fields;
  vec_each (field, fields) name_map_set(context.arena, &context.fields, *field, *field);
  vec_each (part, &call.parts)
    vec_push(context.arena, &shape->parameters, name_term(&context, (*part)->name));
  WrittenFormula *formula = arena_one(context.arena, WrittenFormula);
  lower_predicate(&context, &call, formula);
  shape->formula = formula;
}

// Gaussian elimination on bits finds each numeral that is the exclusive or of earlier ones.
static void relate_numerals(Builder *builder, Assertion *assertion) {
  uint64_t basis[64] = {0};
  Term sums[64] = {0};
  vec_each (numeral, &builder->numerals) {
    uint64_t rest = numeral->number;
    Term sum = builder->variables.items[numeral->index];
    while (rest && basis[__builtin_ctzll(rest)]) {
      sum = term_add(sum, sums[__builtin_ctzll(rest)]);
      rest ^= basis[__builtin_ctzll(rest)];
    }
    if (!rest) {
      assertion_add_fact(builder, assertion, term_fact(TERM_PARITY, sum));
      continue;
    }
    basis[__builtin_ctzll(rest)] = rest;
    sums[__builtin_ctzll(rest)] = sum;
  }
}

void assertion_add_numerals(Builder *builder, Assertion *assertion) {
  vec_each (numeral, &builder->numerals) {
    Term variable = assertion_link(builder, assertion, numeral->index, false);
    vec_each (link, &assertion->links)
      assertion_add_fact(
          builder, assertion,
          term_ne(variable, link->variable == variable ? TERM_ZERO : link->variable));
  }
  if (builder->uses_xor) relate_numerals(builder, assertion);
}

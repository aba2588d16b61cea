#include "certify/lexicon.h"

#include "entail/calculus/flatten.h"

enum { LARGEST_KEPT_BITS = 24 };

Lexicon lexicon_new(Arena *arena, Numbers numbers) {
  Theory *theory = arena_one(arena, Theory);
  theory->arena = arena;
  return (Lexicon){theory, .numbers = numbers};
}

static void add_scalars(Arena *arena, Fields *fields, Field field) {
  const Layout *layout = field.layout;
  if (layout->kind == LAYOUT_SCALAR && !field.shift && (layout->scalar.bits % 8 == 0))
    vec_push(arena, fields, field);
  if (layout->kind != LAYOUT_STRUCT) return;
  vec_each (member, &layout->fields) {
    const char *dot = *field.name && *member->name ? "." : "";
    add_scalars(arena, fields,
                (Field){arena_format(arena, "%s%s%s", field.name, dot, member->name),
                        field.offset + member->offset, member->shift, member->layout});
  }
}

int lexicon_kind(Lexicon *lexicon, const Layout *layout) {
  for (int i = 0; i < lexicon->kinds.count; i++)
    if (lexicon->kinds.items[i].layout == layout) return i;
  RecordKind kind = {.layout = layout};
  add_scalars(lexicon->theory->arena, &kind.fields, (Field){"", 0, 0, layout});
  if (lexicon->reading.pairs)
    add_scalars(lexicon->theory->arena, &kind.fields, (Field){"", layout->size, 0, layout});
  vec_push(lexicon->theory->arena, &lexicon->kinds, kind);
  return lexicon->kinds.count - 1;
}

int lexicon_field(const Lexicon *lexicon, int kind, int64_t offset, Scalar type) {
  const Fields *fields = &lexicon->kinds.items[kind].fields;
  for (int i = 0; i < fields->count; i++)
    if (fields->items[i].offset == offset && scalar_equal(fields->items[i].layout->scalar, type))
      return i;
  return -1;
}

static bool is_small(Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (num_bit_length(node->monomials[i].coefficient) > LARGEST_KEPT_BITS) return false;
  return num_bit_length(node->constant) <= LARGEST_KEPT_BITS;
}

static void refuse_globals(Lexicon *lexicon, Term term) {
  for (int i = 0; i < term_node(term)->count; i++)
    if (term_is_rigid(term_node(term)->monomials[i].variable))
      lexicon->obstacle = "an annotation mentions a global or a function";
}

static Term keep_value(Lexicon *lexicon, Term value, Sort sort) {
  if (value) refuse_globals(lexicon, value);
  bool is_kept = value && (sort == SORT_POINTER || lexicon->numbers == NUMBERS_LINEAR ||
                           (lexicon->numbers == NUMBERS_CONSTANT && term_is_constant(value)));
  return is_kept ? value : term_fresh(sort);
}

// Flattening tells kinds of record apart by their sizes, so each gets its number as its size.
static Chunk record_of_kind(const Lexicon *lexicon, int kind, Term address) {
  const RecordKind *record = &lexicon->kinds.items[kind];
  Chunk chunk = {address, term_int(kind + 1), TERM_ZERO, .layout = record->layout};
  vec_each (field, &record->fields)
    vec_push(lexicon->theory->arena, &chunk.cells,
             (Cell){term_int(field->offset), .type = field->layout->scalar});
  return chunk;
}

// A block that was never used has no type yet.
static int kind_of_chunk(Lexicon *lexicon, const Chunk *chunk) {
  if (chunk->layout) return lexicon_kind(lexicon, chunk->layout);
  for (int i = 0; i < lexicon->kinds.count; i++)
    if (chunk->size == term_int(lexicon->kinds.items[i].layout->size)) return i;
  return -1;
}

static void keep_chunk(Lexicon *lexicon, const Chunk *chunk, Heap *heap) {
  if (chunk->storage == STORAGE_ENDED) return;
  int kind = kind_of_chunk(lexicon, chunk);
  if (kind < 0) {
    lexicon->obstacle = "an annotation has a block of no known type";
    return;
  }
  lexicon->kinds.items[kind].is_borrowed |= chunk->storage != STORAGE_HEAP;
  Chunk record = record_of_kind(lexicon, kind, keep_value(lexicon, chunk->address, SORT_POINTER));
  vec_each (field, &record.cells)
    vec_each (cell, &chunk->cells)
      if (cell->offset == field->offset && !cell->shift && scalar_equal(cell->type, field->type))
        field->value.term = keep_value(lexicon, cell->value.term, scalar_sort(cell->type));
  vec_push(lexicon->theory->arena, &heap->chunks, record);
}

static Heap keep_heap(Lexicon *lexicon, const Heap *heap);

// Predicates keep their arguments, whatever the sort.
static const Predicate *keep_predicate(Lexicon *lexicon, const Predicate *predicate) {
  if (!predicate) return NULL;
  vec_each (known, &lexicon->predicates)
    if (known->original == predicate) return known->copy;
  Arena *arena = lexicon->theory->arena;
  Predicate *copy = arena_copy(arena, predicate, sizeof *predicate);
  vec_push(arena, &lexicon->predicates, (PredicateCopy){predicate, copy});
  vec_unshare(arena, &copy->rules);
  vec_each (rule, &copy->rules) *rule = keep_heap(lexicon, rule);
  return copy;
}

static Heap keep_heap(Lexicon *lexicon, const Heap *heap) {
  Arena *arena = lexicon->theory->arena;
  Heap kept = {.slots = heap->slots, .instances = heap->instances};
  vec_unshare(arena, &kept.instances);
  vec_each (chunk, &heap->chunks) keep_chunk(lexicon, chunk, &kept);
  vec_each (instance, &kept.instances) {
    instance->head.predicate = keep_predicate(lexicon, instance->head.predicate);
    instance->hole.predicate = keep_predicate(lexicon, instance->hole.predicate);
    if (lexicon->numbers != NUMBERS_LINEAR) instance->size = TERM_NONE;
  }
  vec_each (fact, &heap->facts) {
    if (term_kind(*fact) == TERM_PARITY) continue;
    refuse_globals(lexicon, *fact);
    if (term_root(*fact) || *fact == TERM_FALSE ||
        (lexicon->numbers == NUMBERS_LINEAR && is_small(*fact)))
      vec_push(arena, &kept.facts, *fact);
  }
  if (!pairs_fill(arena, &lexicon->reading, heap, &kept))
    lexicon->obstacle = "an annotation has an exclusive or that is not of two values in a field";
  return kept;
}

void lexicon_pledge(Lexicon *lexicon, const Heaps *cases, const Holders *about, Clauses *clauses) {
  Arena *arena = lexicon->theory->arena;
  Pledged pledged = {{.arity = about->count}, clauses};
  vec_each (heap, cases) {
    Heap kept = *heap;
    kept.slots.count = kept.slots.capacity = 0;
    for (int i = 0; i < about->count; i++) {
      Term value = i < heap->slots.count ? heap->slots.items[i].term : TERM_NONE;
      vec_push(arena, &kept.slots,
               (Value){keep_value(lexicon, value, about->items[i].sort), false});
    }
    vec_push(arena, &pledged.predicate.rules, keep_heap(lexicon, &kept));
  }
  vec_push(arena, &lexicon->pledged, pledged);
}

// Each annotation is flattened as a predicate of its slots, which is then taken out of the theory.
const char *lexicon_finish(Lexicon *lexicon) {
  if (lexicon->obstacle) return lexicon->obstacle;
  Theory *theory = lexicon->theory;
  Heap all = {0};
  for (int kind = 0; kind < lexicon->kinds.count; kind++)
    vec_push(theory->arena, &all.chunks, record_of_kind(lexicon, kind, term_fresh(SORT_POINTER)));
  vec_each (pledged, &lexicon->pledged) {
    Call call = {&pledged->predicate,
                 .further = arena_array(theory->arena, Term, pledged->predicate.arity)};
    vec_push(theory->arena, &all.instances, (Instance){.head = call});
  }
  const char *obstacle = sequent_flatten(theory, &all, NULL, 0, &(Sequent){0}, &(Terms){0});
  if (obstacle) return obstacle;
  vec_each (pledged, &lexicon->pledged) {
    const Symbol *symbol = theory->symbols.items[lexicon->kinds.count];
    vec_each (clause, &symbol->clauses) vec_push(theory->arena, pledged->clauses, *clause);
    vec_remove(&theory->symbols, lexicon->kinds.count);
  }
  for (int i = 0; i < theory->symbols.count; i++) theory->symbols.items[i]->index = i;
  return NULL;
}

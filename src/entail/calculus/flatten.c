#include "entail/calculus/flatten.h"

#include <glib.h>

enum { LARGEST_ADDRESS = 1 << 30 };

typedef struct {
  Theory *theory;
  Arena *arena;
  VEC(const Predicate *) predicates;
  VEC(Chunk) records;
  const char *obstacle;
} Flattener;

// The numbering of one heap's variables.
typedef struct {
  Flattener *flattener;
  TermMap map;
  Terms origins; // by number
  bool is_existential, is_rule;
} Scope;

static Term scope_fresh(Scope *scope, Sort sort, Term origin) {
  vec_push(scope->flattener->arena, &scope->origins, origin);
  return theory_variable(scope->flattener->theory, sort, scope->origins.count - 1,
                         scope->is_existential && !(origin && term_is_rigid(origin)));
}

static Term scope_variable(void *context, Term variable) {
  Scope *scope = context;
  Term flat = term_map_get(&scope->map, variable);
  if (flat) return flat;
  if (scope->is_rule && term_is_rigid(variable))
    scope->flattener->obstacle = "a predicate mentions a global";
  flat = scope_fresh(scope, term_node(variable)->sort, variable);
  term_map_set(scope->flattener->arena, &scope->map, variable, flat);
  return flat;
}

static void note_address(Flattener *flattener, Num constant) {
  if (num_compare(num_abs(constant), num(LARGEST_ADDRESS)) >= 0) return;
  Theory *theory = flattener->theory;
  theory->first_address = MAX(theory->first_address, num_int64(num_abs(constant)) + 1);
}

static Term flatten_term(Scope *scope, Term term, Sort sort) {
  if (!term) return scope_fresh(scope, sort, TERM_NONE);
  if (sort == SORT_POINTER || term_root(term)) note_address(scope->flattener, term_constant(term));
  if (term_kind(term) == TERM_CALLBACK) scope->flattener->obstacle = "a fact is about a callback";
  else if (term_kind(term) == TERM_SUM && term_root(term) && !term_is_variable(term))
    scope->flattener->obstacle = "a pointer has an offset";
  return term_rewrite(term, scope_variable, scope);
}

static bool same_kind(const Chunk *a, const Chunk *b) {
  return a->size == b->size && a->storage == b->storage;
}

static const Cell *find_cell(const Chunk *chunk, const Cell *place) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == place->offset && cell->shift == place->shift &&
        scalar_equal(cell->type, place->type))
      return cell;
  return NULL;
}

static bool cells_overlap(const Cell *a, const Cell *b) {
  return term_lt(a->offset, term_plus(b->offset, scalar_bytes(b->type, b->shift))) != TERM_FALSE &&
         term_lt(b->offset, term_plus(a->offset, scalar_bytes(a->type, a->shift))) != TERM_FALSE;
}

// Whether flags for the record's cells, and one for the rest, can say all that the chunk does.
static bool has_plain_fill(const Chunk *chunk, const Chunk *record) {
  vec_each (cell, &record->cells) {
    if (cell->shift || cell->type.bits % 8) return false;
    for (const Cell *other = record->cells.items; other < cell; other++)
      if (cells_overlap(cell, other)) return false;
  }
  return term_lt(TERM_ZERO, chunk->size) == TERM_TRUE && !chunk->nonzero && !chunk->grid.area &&
         (chunk->filled == TERM_ZERO || (chunk->filled == chunk->size && !chunk->zeroed));
}

static void survey_chunk(Flattener *flattener, const Chunk *chunk) {
  Chunk *record = NULL;
  vec_each (known, &flattener->records)
    if (same_kind(known, chunk)) record = known;
  if (!record) {
    vec_push(flattener->arena, &flattener->records,
             (Chunk){.size = chunk->size,
                     .filled = TERM_ZERO,
                     .storage = chunk->storage,
                     .layout = chunk->layout});
    record = vec_last(&flattener->records);
  }
  if (!term_is_constant(chunk->size)) flattener->obstacle = "a block has no constant size";
  vec_each (cell, &chunk->cells) {
    if (!term_is_constant(cell->offset)) flattener->obstacle = "a cell has no constant offset";
    if (!find_cell(record, cell)) vec_push(flattener->arena, &record->cells, *cell);
  }
  if (flattener->theory && flattener->theory->tracks_definedness && !has_plain_fill(chunk, record))
    flattener->obstacle = "a block has overlapping cells, or is partly filled";
}

static void survey_predicate(Flattener *flattener, const Predicate *predicate) {
  vec_each (known, &flattener->predicates)
    if (*known == predicate) return;
  if (predicate && predicate->element) flattener->obstacle = "a predicate is an array";
  if (predicate) vec_push(flattener->arena, &flattener->predicates, predicate);
}

static void survey_heap(Flattener *flattener, const Heap *heap) {
  vec_each (chunk, &heap->chunks) survey_chunk(flattener, chunk);
  vec_each (instance, &heap->instances) {
    survey_predicate(flattener, instance->head.predicate);
    survey_predicate(flattener, instance->hole.predicate);
  }
}

static Sort cell_sort(const Cell *cell) {
  return cell->type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER;
}

static void add_record_symbol(Flattener *flattener, const Chunk *record) {
  int count = record->cells.count, arity = (count + 1) << flattener->theory->tracks_definedness;
  Sort *sorts = arena_array(flattener->arena, Sort, arity);
  sorts[0] = SORT_POINTER;
  for (int i = 1; i < arity; i++)
    sorts[i] = i <= count ? cell_sort(&record->cells.items[i - 1]) : SORT_INTEGER;
  Symbol *symbol = theory_add_symbol(flattener->theory, sorts, arity);
  symbol->is_record = true;
  symbol->chunk = *record;
}

static Sort parameter_sort(const Predicate *predicate, int index) {
  bool is_number = false;
  vec_each (rule, &predicate->rules) {
    Term slot = rule->slots.items[index].term;
    if (term_root(slot)) return SORT_POINTER;
    is_number |= !term_is_constant(slot);
  }
  return is_number ? SORT_INTEGER : SORT_POINTER;
}

// Its clauses are added later.
static const Symbol *predicate_symbol(Flattener *flattener, const Predicate *head,
                                      const Predicate *hole) {
  vec_each (entry, &flattener->theory->symbols)
    if ((*entry)->instance.head.predicate == head && (*entry)->instance.hole.predicate == hole)
      return *entry;
  VEC(Sort) sorts = {0};
  for (int i = 0; i < head->arity; i++) vec_push(flattener->arena, &sorts, parameter_sort(head, i));
  for (int i = 0; hole && i < hole->arity; i++)
    vec_push(flattener->arena, &sorts, parameter_sort(hole, i));
  if (flattener->theory->has_sizes) vec_push(flattener->arena, &sorts, SORT_INTEGER);
  Symbol *symbol = theory_add_symbol(flattener->theory, sorts.items, sorts.count);
  symbol->instance = (Instance){.head.predicate = head, .hole.predicate = hole};
  return symbol;
}

static Atom flatten_chunk(Scope *scope, const Chunk *chunk) {
  Symbol *const *entry = scope->flattener->theory->symbols.items;
  while (!same_kind(&(*entry)->chunk, chunk)) entry++;
  const Chunk *record = &(*entry)->chunk;
  Term *arguments = arena_array(scope->flattener->arena, Term, (*entry)->arity);
  arguments[0] = flatten_term(scope, chunk->address, SORT_POINTER);
  for (int i = 0; i < record->cells.count; i++) {
    const Cell *place = &record->cells.items[i], *cell = find_cell(chunk, place);
    arguments[i + 1] = flatten_term(scope, cell ? cell->value.term : TERM_NONE, cell_sort(place));
  }
  for (int i = 0, flag = record->cells.count + 1; flag < (*entry)->arity; i++, flag++) {
    const Cell *cell = i < record->cells.count ? find_cell(chunk, &record->cells.items[i]) : NULL;
    bool is_defined = cell ? !cell->value.undefined : chunk->filled != TERM_ZERO;
    arguments[flag] = is_defined ? term_int(1) : flatten_term(scope, TERM_NONE, SORT_INTEGER);
  }
  return (Atom){.symbol = *entry, .arguments = arguments};
}

// `hole_arguments`, if not NULL, are flat terms that stand in for those of the instance's hole.
static Atom flatten_instance(Scope *scope, const Instance *instance, const Term *hole_arguments) {
  const Predicate *head = instance->head.predicate, *hole = instance->hole.predicate;
  const Symbol *symbol = predicate_symbol(scope->flattener, head, hole);
  Term *arguments = arena_array(scope->flattener->arena, Term, symbol->arity);
  for (int i = 0; i < symbol->arity; i++) {
    int in_hole = i - head->arity;
    Sort sort = term_node(symbol->parameters.items[i])->sort;
    if (in_hole < 0) arguments[i] = flatten_term(scope, *call_argument(&instance->head, i), sort);
    else if (!hole || in_hole == hole->arity)
      arguments[i] = flatten_term(scope, instance->size, sort);
    else if (hole_arguments) arguments[i] = hole_arguments[in_hole];
    else arguments[i] = flatten_term(scope, *call_argument(&instance->hole, in_hole), sort);
  }
  return (Atom){.symbol = symbol, .arguments = arguments};
}

static void flatten_heap(Scope *scope, const Heap *heap, Formula *formula) {
  Arena *arena = scope->flattener->arena;
  vec_each (chunk, &heap->chunks) vec_push(arena, &formula->atoms, flatten_chunk(scope, chunk));
  vec_each (instance, &heap->instances)
    vec_push(arena, &formula->atoms, flatten_instance(scope, instance, NULL));
  vec_each (fact, &heap->facts)
    vec_push(arena, &formula->facts, flatten_term(scope, *fact, SORT_BOOLEAN));
}

// Equates the heap's first slots with flat terms.
static void bind_slots(Scope *scope, const Heap *heap, const Term *values, int count,
                       Formula *formula) {
  for (int i = 0; i < count; i++) {
    Term slot = heap->slots.items[i].term;
    if (!slot) continue;
    if (term_is_variable(slot) && !term_is_rigid(slot) && !term_map_get(&scope->map, slot))
      term_map_set(scope->flattener->arena, &scope->map, slot, values[i]);
    else
      vec_push(scope->flattener->arena, &formula->facts,
               term_eq(flatten_term(scope, slot, term_node(values[i])->sort), values[i]));
  }
}

static void add_clause(Flattener *flattener, Symbol *symbol, Clause clause) {
  Terms *facts = &clause.body.facts;
  for (int i = 0; i < facts->count; i++) {
    Term variable, value;
    if (equation_solve(facts->items[i], symbol->arity, false, &variable, &value))
      formula_replace(flattener->arena, &clause.body, variable, value);
  }
  for (int i = facts->count - 1; i >= 0; i--)
    if (facts->items[i] == TERM_TRUE) vec_remove(facts, i);
  symbol_add_clause(flattener->arena, symbol, clause);
}

// `open` is the rule's instance that is to have the symbol's hole, or -1.
static void add_rule(Flattener *flattener, Symbol *symbol, const Heap *rule, int slots, int open) {
  Scope scope = {flattener, .is_rule = true};
  for (int i = 0; i < symbol->arity; i++) vec_push(flattener->arena, &scope.origins, TERM_NONE);
  Formula body = {0};
  bind_slots(&scope, rule, symbol->parameters.items, slots, &body);
  flatten_heap(&scope, rule, &body);
  if (open >= 0) {
    Instance opened = rule->instances.items[open];
    opened.hole.predicate = symbol->instance.hole.predicate;
    body.atoms.items[rule->chunks.count + open] =
        flatten_instance(&scope, &opened, symbol->parameters.items + slots);
  }
  if (flattener->theory->has_sizes && symbol->instance.head.predicate) {
    Term size = term_int(rule->chunks.count > 0);
    vec_each (atom, &body.atoms)
      if (!atom->symbol->is_record) size = term_add(size, atom->arguments[atom->symbol->arity - 1]);
    vec_push(flattener->arena, &body.facts, term_eq(size, *vec_last(&symbol->parameters)));
  }
  add_clause(flattener, symbol, (Clause){body, scope.origins.count});
}

static bool leads_to(Flattener *flattener, const Predicate *from, const Predicate *to) {
  Flattener reached = {.arena = flattener->arena};
  survey_predicate(&reached, from);
  for (int i = 0; i < reached.predicates.count; i++) {
    if (reached.predicates.items[i] == to) return true;
    vec_each (rule, &reached.predicates.items[i]->rules) survey_heap(&reached, rule);
  }
  return false;
}

static void define_symbol(Flattener *flattener, Symbol *symbol) {
  const Predicate *head = symbol->instance.head.predicate, *hole = symbol->instance.hole.predicate;
  if (head == hole) {
    Clause empty = {.variable_count = symbol->arity};
    const Term *parameters = symbol->parameters.items;
    for (int i = 0; i < head->arity; i++)
      vec_push(flattener->arena, &empty.body.facts,
               term_eq(parameters[i], parameters[head->arity + i]));
    if (flattener->theory->has_sizes)
      vec_push(flattener->arena, &empty.body.facts,
               term_eq(parameters[symbol->arity - 1], TERM_ZERO));
    add_clause(flattener, symbol, empty);
  }
  vec_each (rule, &head->rules) {
    if (!hole) add_rule(flattener, symbol, rule, head->arity, -1);
    for (int i = 0; hole && i < rule->instances.count; i++) {
      const Instance *open = &rule->instances.items[i];
      if (!open->hole.predicate && leads_to(flattener, open->head.predicate, hole))
        add_rule(flattener, symbol, rule, head->arity, i);
    }
  }
}

static bool is_abbreviation(const Symbol *symbol) {
  if (symbol->clauses.count != 1) return false;
  vec_each (atom, &symbol->clauses.items[0].body.atoms)
    if (!atom->symbol->is_record) return false;
  return true;
}

static void expand_abbreviations(Flattener *flattener, Symbol *symbol) {
  Symbol before = *symbol;
  memset(&symbol->clauses, 0, sizeof symbol->clauses);
  vec_each (old, &before.clauses) {
    Clause clause = {{.facts = old->body.facts}, old->variable_count};
    vec_each (atom, &old->body.atoms) {
      if (atom->symbol == symbol || !is_abbreviation(atom->symbol)) {
        vec_push(flattener->arena, &clause.body.atoms, *atom);
        continue;
      }
      const Clause *only = atom->symbol->clauses.items;
      int arity = atom->symbol->arity;
      formula_conjoin(flattener->arena, &clause.body, &only->body,
                      &(Instantiation){flattener->theory, atom->arguments, arity,
                                       clause.variable_count - arity, false});
      clause.variable_count += only->variable_count - arity;
    }
    add_clause(flattener, symbol, clause);
  }
}

static bool speaks_of_sizes(Arena *arena, const Heap *heap) {
  TermMap uses = {0};
  vec_each (instance, &heap->instances) {
    if (!instance->size) continue;
    if (uses.count == 0) uses = heap_tally_uses(arena, heap);
    if (!term_is_variable(instance->size) || term_map_get(&uses, instance->size) > 1) return true;
  }
  return false;
}

static void flatten_choice(Scope *scope, const Entailment *choice, Sequent *statement) {
  // The choice has variables of its own, but for the rigid ones.
  TermMap left = scope->map;
  scope->map = (TermMap){0};
  for (int i = 0; i < left.capacity; i++)
    if (left.pairs[i].key && term_is_rigid(left.pairs[i].key))
      term_map_set(scope->flattener->arena, &scope->map, left.pairs[i].key, left.pairs[i].value);
  const Heap *right = choice->right;
  bind_slots(scope, right, statement->slots.items + statement->slots.count - choice->slot_count,
             choice->slot_count, &statement->right);
  flatten_heap(scope, right, &statement->right);
  for (int i = choice->slot_count; i < right->slots.count; i++)
    vec_push(scope->flattener->arena, &statement->slots,
             flatten_term(scope, right->slots.items[i].term, SORT_POINTER));
}

// Several choices become the rules of one predicate.
static void flatten_choices(Scope *scope, const Entailment *choices, int count,
                            Sequent *statement) {
  Flattener *flattener = scope->flattener;
  const Heap *first = choices[0].right;
  int arity = first->slots.count, start = statement->slots.count - choices[0].slot_count;
  for (int i = choices[0].slot_count; i < arity; i++) {
    Term slot = first->slots.items[i].term;
    vec_push(flattener->arena, &statement->slots,
             scope_fresh(scope, term_root(slot) ? SORT_POINTER : SORT_INTEGER, TERM_NONE));
  }
  Term *arguments =
      arena_copy(flattener->arena, statement->slots.items + start, sizeof(Term) * (size_t)arity);
  Sort *sorts = arena_array(flattener->arena, Sort, arity);
  for (int i = 0; i < arity; i++) sorts[i] = term_node(arguments[i])->sort;
  Symbol *symbol = theory_add_symbol(flattener->theory, sorts, arity);
  for (int i = 0; i < count; i++) add_rule(flattener, symbol, choices[i].right, arity, -1);
  vec_push(flattener->arena, &statement->right.atoms,
           (Atom){.symbol = symbol, .arguments = arguments});
}

const char *sequent_flatten(Theory *theory, const Heap *left, const Entailment *choices, int count,
                            Sequent *statement, Terms *origins) {
  Flattener flattener = {theory, theory->arena, .obstacle = NULL};
  theory->first_address = 1;
  for (int i = -1; i < count; i++) {
    const Heap *heap = i < 0 ? left : choices[i].right;
    survey_heap(&flattener, heap);
    theory->has_sizes |= speaks_of_sizes(theory->arena, heap);
  }
  for (int i = 0; i < flattener.predicates.count; i++)
    vec_each (rule, &flattener.predicates.items[i]->rules) {
      survey_heap(&flattener, rule);
      theory->has_sizes |= speaks_of_sizes(theory->arena, rule);
    }
  if (flattener.obstacle) return flattener.obstacle;
  vec_each (record, &flattener.records) add_record_symbol(&flattener, record);

  Scope scope = {&flattener, .is_rule = false};
  *statement = (Sequent){.is_open = count > 0 && choices[0].leftover == LEFTOVER_ANY};
  vec_each (slot, &left->slots)
    vec_push(theory->arena, &statement->slots, flatten_term(&scope, slot->term, SORT_POINTER));
  flatten_heap(&scope, left, &statement->left);
  scope.is_existential = true;
  if (count == 0) vec_push(theory->arena, &statement->right.facts, TERM_FALSE);
  else if (count == 1) flatten_choice(&scope, choices, statement);
  else flatten_choices(&scope, choices, count, statement);
  statement->variable_count = scope.origins.count;
  *origins = scope.origins;

  for (int i = 0; i < theory->symbols.count; i++)
    if (theory->symbols.items[i]->instance.head.predicate)
      define_symbol(&flattener, theory->symbols.items[i]);
  vec_each (entry, &theory->symbols) expand_abbreviations(&flattener, *entry);
  return flattener.obstacle;
}

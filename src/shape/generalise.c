#include "shape/generalise.h"

#include "heap/contents.h"
#include "heap/facts.h"
#include "shape/cells.h"
#include "shape/columns.h"

typedef struct {
  Term sides[2], variable;
} Pair;

typedef struct {
  Arena *arena;
  const Heap *heaps[2];
  Likeness likeness;
  Generalisation *result;
  VEC(Pair) roots; // doubles as the queue of atoms to visit
  bool *instance_seen[2];
  bool failed;
} Generaliser;

static Num common_divisor(Term term, Num divisor) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) divisor = num_gcd(divisor, node->monomials[i].coefficient);
  return divisor;
}

static Term divide_exactly(Term term, Num residue, Num divisor) {
  const TermNode *node = term_node(term);
  Monomial monomials[node->count + 1];
  for (int i = 0; i < node->count; i++)
    monomials[i] = (Monomial){num_quotient(node->monomials[i].coefficient, divisor),
                              node->monomials[i].variable};
  return term_make(TERM_SUM, num_quotient(num_subtract(node->constant, residue), divisor),
                   monomials, node->count);
}

static bool differ_by_constant(Term a, Term b) {
  const TermNode *x = term_node(a), *y = term_node(b);
  return x->count == y->count &&
         (x->count == 0 || (x->monomials[0].variable == y->monomials[0].variable &&
                            term_is_constant(term_subtract(a, b))));
}

// The constant by which `a` exceeds `x` and `b` exceeds `y`, or TERM_NONE.
static Term common_shift(Term a, Term b, Term x, Term y) {
  if (!differ_by_constant(a, x) || !differ_by_constant(b, y)) return TERM_NONE;
  Num shift = num_subtract(term_constant(a), term_constant(x));
  return num_equal(shift, num_subtract(term_constant(b), term_constant(y))) ? term_number(shift)
                                                                            : TERM_NONE;
}

static Term join_numbers(Generaliser *g, Term a, Term b, bool keeps_stride) {
  if (a == b && term_is_constant(a)) return a;
  Num stride = num(1), residue = num(0);
  if (keeps_stride) {
    stride = common_divisor(
        b, common_divisor(a, num_abs(num_subtract(term_constant(a), term_constant(b)))));
    residue = num_subtract(term_constant(a),
                           num_multiply(stride, num_floor_divide(term_constant(a), stride)));
    a = divide_exactly(a, residue, stride);
    b = divide_exactly(b, residue, stride);
  }
  Generalisation *result = g->result;
  int i = 0;
  Term shift = TERM_ZERO;
  while (i < result->variables.count &&
         !(shift = common_shift(a, b, result->values[0].items[i], result->values[1].items[i])))
    i++;
  if (i == result->variables.count) {
    vec_push(g->arena, &result->variables, term_fresh(SORT_INTEGER));
    vec_push(g->arena, &result->values[0], a);
    vec_push(g->arena, &result->values[1], b);
    shift = TERM_ZERO;
  }
  return term_add_constant(term_scale(stride, term_add(result->variables.items[i], shift)),
                           residue);
}

static bool owns(const Heap *heap, Term root) {
  if (!root) return false;
  vec_each (instance, &heap->instances)
    if (instance_root(instance) == root || instance_last(instance) == root) return true;
  return term_is_rigid(root) || heap_chunk_at(heap, root);
}

static Term join_roots(Generaliser *g, Term a, Term b) {
  bool is_owned = owns(g->heaps[0], a);
  vec_each (pair, &g->roots) {
    if (pair->sides[0] == a && pair->sides[1] == b) return pair->variable;
    g->failed |= is_owned && (pair->sides[0] == a || pair->sides[1] == b);
  }
  g->failed |=
      is_owned != owns(g->heaps[1], b) || ((term_is_rigid(a) || term_is_rigid(b)) && a != b);
  Term variable = term_is_rigid(a) ? a : term_fresh(SORT_POINTER);
  vec_push(g->arena, &g->roots, (Pair){{a, b}, variable});
  return variable;
}

static Term join_terms(Generaliser *g, Term a, Term b) {
  Term root_a = term_root(a), root_b = term_root(b);
  if (!root_a && !root_b) return join_numbers(g, a, b, g->likeness.finds_strides);
  if (root_a && root_b)
    return term_add(join_roots(g, root_a, root_b),
                    join_numbers(g, term_subtract(a, root_a), term_subtract(b, root_b), true));
  g->failed |= !g->likeness.merges_null || owns(g->heaps[0], root_a) || owns(g->heaps[1], root_b);
  return join_roots(g, a, b);
}

static Value join_values(Generaliser *g, Value a, Value b) {
  Value joined = {TERM_NONE, a.undefined || b.undefined};
  if (a.term && b.term) joined.term = join_terms(g, a.term, b.term);
  else if (a.term || b.term)
    g->failed |= owns(g->heaps[!a.term], term_root(a.term ? a.term : b.term));
  return joined;
}

// How well two cells answer to each other; 0 if not at all.
static int cell_affinity(const Cell *a, const Cell *b, bool are_in_step) {
  if (a->type.bits != b->type.bits || a->shift != b->shift) return 0;
  if (a->offset == b->offset) return 3;
  bool both_fixed = term_is_constant(a->offset) && term_is_constant(b->offset);
  if (both_fixed || !scalar_equal(a->type, b->type)) return 0;
  if (a->value.term && a->value.term == b->value.term && term_is_constant(a->value.term)) return 2;
  return are_in_step;
}

typedef struct {
  const Chunk *chunks[2];
  bool *unpaired[2];
  Chunk joined;
} ChunkPair;

static void join_cell(Generaliser *g, ChunkPair *pair, const Cell *a, const Cell *b) {
  Cell cell = *a, other = *b;
  other.type = a->type;
  Value found = scalar_equal(a->type, b->type)
                    ? b->value
                    : chunk_peek(&g->heaps[1]->facts, pair->chunks[1], &other);
  cell.offset = join_numbers(g, a->offset, b->offset, true);
  cell.value = join_values(g, a->value, found);
  g->result->constant_cells_differ |= a->value.term && found.term && a->value.term != found.term &&
                                      term_is_constant(a->value.term) &&
                                      term_is_constant(found.term) &&
                                      !chunk_is_array(pair->chunks[0]);
  vec_push(g->arena, &pair->joined.cells, cell);
}

static void pair_cells(Generaliser *g, ChunkPair *pair) {
  const Chunk *a = pair->chunks[0], *b = pair->chunks[1];
  for (int affinity = 3; affinity > 0; affinity--)
    for (int i = 0; i < a->cells.count; i++)
      for (int j = 0; j < b->cells.count && pair->unpaired[0][i]; j++) {
        bool are_in_step = i == j && a->cells.count == b->cells.count;
        if (!pair->unpaired[1][j] ||
            cell_affinity(&a->cells.items[i], &b->cells.items[j], are_in_step) != affinity)
          continue;
        pair->unpaired[0][i] = pair->unpaired[1][j] = false;
        join_cell(g, pair, &a->cells.items[i], &b->cells.items[j]);
      }
}

// A cell that only one side has is kept if the other side's fill says something of its place.
static void pair_with_fill(Generaliser *g, ChunkPair *pair, int side) {
  const Chunk *chunk = pair->chunks[side];
  for (int i = 0; i < chunk->cells.count; i++) {
    if (!pair->unpaired[side][i]) continue;
    Cell own = chunk->cells.items[i], other = own;
    bool is_fixed = term_is_constant(own.offset);
    other.value = is_fixed ? chunk_peek(&g->heaps[!side]->facts, pair->chunks[!side], &own)
                           : (Value){TERM_NONE, true};
    if (other.value.undefined ||
        (!other.value.term && (chunk_is_array(chunk) || column_of_cell(chunk, &own).stride))) {
      g->failed |= own.value.term && owns(g->heaps[side], term_root(own.value.term));
      continue;
    }
    pair->unpaired[side][i] = false;
    join_cell(g, pair, side ? &other : &own, side ? &own : &other);
  }
}

static void join_chunks(Generaliser *g, const Chunk *a, const Chunk *b) {
  ChunkPair pair = {{a, b},
                    .joined = {.storage = a->storage, .layout = a->layout ? a->layout : b->layout}};
  g->failed |= a->storage != b->storage;
  for (int side = 0; side < 2; side++)
    pair.unpaired[side] = memset(arena_array(g->arena, bool, pair.chunks[side]->cells.count), true,
                                 (size_t)pair.chunks[side]->cells.count);
  pair.joined.address = join_terms(g, a->address, b->address);
  pair.joined.size = join_numbers(g, a->size, b->size, true);
  pair_cells(g, &pair);
  Term filled[2];
  pair.joined.zeroed = true;
  for (int side = 0; side < 2; side++) {
    pair_with_fill(g, &pair, side);
    Chunk rest = chunk_copy(g->arena, pair.chunks[side]);
    chunk_forget(&g->heaps[side]->facts, &rest, pair.unpaired[side]);
    filled[side] = rest.filled;
    pair.joined.zeroed &= rest.zeroed || rest.filled == TERM_ZERO;
  }
  // The fill of a struct is worth no variable.
  bool is_partial = !chunk_is_array(a) && !chunk_is_array(b) && filled[0] != filled[1];
  pair.joined.filled = is_partial ? TERM_ZERO : join_numbers(g, filled[0], filled[1], true);
  if (a->nonzero || b->nonzero)
    pair.joined.nonzero = join_numbers(g, chunk_nonzero_prefix(&g->heaps[0]->facts, a),
                                       chunk_nonzero_prefix(&g->heaps[1]->facts, b), false);
  g->failed |= !a->grid.area != !b->grid.area;
  if (a->grid.area && b->grid.area) {
    for (int side = 0; side < 2; side++)
      pair.joined.grid.sides[side] =
          join_numbers(g, a->grid.sides[side], b->grid.sides[side], false);
    pair.joined.grid.area = join_numbers(g, a->grid.area, b->grid.area, false);
  }
  vec_push(g->arena, &g->result->shape.chunks, pair.joined);
}

static Call join_calls(Generaliser *g, const Call *a, const Call *b) {
  Call call = {.predicate = a->predicate};
  g->failed |= a->predicate != b->predicate;
  for (int i = 0; !g->failed && a->predicate && i < a->predicate->arity; i++)
    call.arguments[i] = join_terms(g, a->arguments[i], b->arguments[i]);
  return call;
}

static Term join_sizes(Generaliser *g, Term a, Term b) {
  if (!g->likeness.forgets_sizes || (a == TERM_ZERO && b == TERM_ZERO))
    return join_numbers(g, a, b, g->likeness.finds_strides);
  Term size = term_fresh(SORT_INTEGER);
  if (heap_implies(g->heaps[0], term_lt(TERM_ZERO, a)) &&
      heap_implies(g->heaps[1], term_lt(TERM_ZERO, b)))
    vec_push(g->arena, &g->result->shape.facts, term_lt(TERM_ZERO, size));
  return size;
}

static const Instance *take_instance(Generaliser *g, int side, Term root, bool by_last) {
  for (int i = 0; i < g->heaps[side]->instances.count; i++) {
    const Instance *instance = &g->heaps[side]->instances.items[i];
    if (g->instance_seen[side][i] ||
        (by_last ? instance_last(instance) : instance_root(instance)) != root)
      continue;
    g->instance_seen[side][i] = true;
    return instance;
  }
  return NULL;
}

static const Chunk *next_chunk(const Heap *heap, Term root, const Chunk *previous) {
  vec_each (chunk, &heap->chunks)
    if (term_root(chunk->address) == root && (!previous || chunk > previous)) return chunk;
  return NULL;
}

static void join_atoms(Generaliser *g, Pair pair) {
  const Chunk *x = NULL, *y = NULL;
  do {
    x = next_chunk(g->heaps[0], pair.sides[0], x);
    y = next_chunk(g->heaps[1], pair.sides[1], y);
    g->failed |= !x != !y;
    if (x && y) join_chunks(g, x, y);
  } while (x && !g->failed);
  for (int by_last = 0; by_last < 2 && !g->failed;) {
    const Instance *a = take_instance(g, 0, pair.sides[0], by_last),
                   *b = take_instance(g, 1, pair.sides[1], by_last);
    g->failed |= !a != !b;
    by_last += !a;
    if (!a || !b) continue;
    Instance joined = {.head = join_calls(g, &a->head, &b->head)};
    joined.hole = join_calls(g, &a->hole, &b->hole);
    joined.size = join_sizes(g, a->size, b->size);
    vec_push(g->arena, &g->result->shape.instances, joined);
  }
}

// One side may know that a structure is not empty from its size, and the other from a test.
static void join_non_null(Generaliser *g) {
  vec_each (pair, &g->roots) {
    bool holds =
        !heap_chunk_at(&g->result->shape, pair->variable) && !term_is_rigid(pair->variable);
    for (int side = 0; side < 2; side++)
      holds = holds && heap_implies(g->heaps[side], term_ne(pair->sides[side], TERM_ZERO));
    if (holds) vec_push(g->arena, &g->result->shape.facts, term_ne(pair->variable, TERM_ZERO));
  }
}

static void join_pointer_facts(Generaliser *g) {
  TermMap to_common = {0}, to_side[2] = {0};
  vec_each (pair, &g->roots) {
    if (term_is_rigid(pair->variable)) continue;
    if (term_root(pair->sides[0]))
      term_map_set(g->arena, &to_common, pair->sides[0], pair->variable);
    term_map_set(g->arena, &to_side[1], pair->variable, pair->sides[1]);
  }
  vec_each (fact, &g->heaps[0]->facts) {
    const TermNode *node = term_node(*fact);
    bool translates = node->root;
    for (int i = 0; i < node->count; i++)
      translates &= term_is_rigid(node->monomials[i].variable) ||
                    term_map_get(&to_common, node->monomials[i].variable);
    if (!translates) continue;
    Term common = term_substitute(*fact, &to_common);
    if (heap_implies(g->heaps[1], term_substitute(common, &to_side[1])) &&
        !heap_implies(&g->result->shape, common))
      vec_push(g->arena, &g->result->shape.facts, common);
  }
}

// A postcondition may hold structures that only the caller can reach.
static bool pair_unreached(Generaliser *g) {
  Term roots[2] = {TERM_NONE, TERM_NONE};
  for (int side = 0; side < 2; side++)
    for (int i = g->heaps[side]->instances.count - 1; i >= 0; i--)
      if (!g->instance_seen[side][i])
        roots[side] = instance_root(&g->heaps[side]->instances.items[i]);
  int known = g->roots.count;
  if (roots[0] && roots[1]) join_roots(g, roots[0], roots[1]);
  return g->roots.count > known;
}

bool generalise(Arena *arena, const Heap *a, const Heap *b, Likeness likeness,
                Generalisation *result) {
  if (a->slots.count != b->slots.count || a->chunks.count != b->chunks.count ||
      a->instances.count != b->instances.count)
    return false;
  *result = (Generalisation){0};
  Generaliser g = {arena,
                   {a, b},
                   likeness,
                   result,
                   .instance_seen = {arena_array(arena, bool, a->instances.count),
                                     arena_array(arena, bool, a->instances.count)}};
  for (int i = 0; i < a->slots.count && !g.failed; i++)
    vec_push(arena, &result->shape.slots, join_values(&g, a->slots.items[i], b->slots.items[i]));
  vec_each (chunk, &a->chunks)
    if (term_is_rigid(term_root(chunk->address)))
      join_roots(&g, term_root(chunk->address), term_root(chunk->address));
  for (int i = 0; !g.failed && (i < g.roots.count || pair_unreached(&g)); i++)
    if (owns(a, term_root(g.roots.items[i].sides[0]))) join_atoms(&g, g.roots.items[i]);
  if (g.failed || result->shape.chunks.count != a->chunks.count ||
      result->shape.instances.count != a->instances.count)
    return false;
  join_non_null(&g);
  join_pointer_facts(&g);
  return true;
}

#include "logic/term.h"

#include "base/hash.h"

#include <assert.h>
#include <glib.h>

const TermNode **term_nodes;

// The hash spares a look at the node, which is seldom in the cache.
typedef struct {
  Term term;
  uint32_t hash;
} Bucket;

static struct {
  Arena *arena;
  uint32_t count, capacity;
  Bucket *buckets; // open addressing, twice as many as `capacity`
} table;

static Bucket *first_bucket(uint32_t hash) {
  return &table.buckets[hash & (2 * table.capacity - 1)];
}

static Bucket *next_bucket(const Bucket *bucket) {
  return first_bucket((uint32_t)(bucket - table.buckets) + 1);
}

static void index_term(Term term) {
  Bucket *bucket = first_bucket(term_node(term)->hash);
  while (bucket->term) bucket = next_bucket(bucket);
  *bucket = (Bucket){term, term_node(term)->hash};
}

static void grow_table(uint32_t capacity) {
  table.capacity = capacity;
  term_nodes = g_renew(const TermNode *, term_nodes, capacity);
  g_free(table.buckets);
  table.buckets = g_new0(Bucket, 2 * (size_t)capacity);
  for (Term term = TERM_ZERO; term < table.count; term++)
    if (!term_is_variable(term)) index_term(term);
}

static TermNode *add_node(TermKind kind, int count) {
  if (table.count == table.capacity) grow_table(2 * table.capacity);
  TermNode *node = arena_alloc(table.arena, sizeof *node + (size_t)count * sizeof(Monomial));
  node->kind = kind;
  node->count = count;
  node->sort = kind == TERM_SUM ? SORT_INTEGER : SORT_BOOLEAN;
  term_nodes[table.count++] = node;
  return node;
}

static bool same_monomials(const Monomial *a, const Monomial *b, int count) {
  for (int i = 0; i < count; i++)
    if (a[i].variable != b[i].variable || !num_equal(a[i].coefficient, b[i].coefficient))
      return false;
  return true;
}

static Term intern(TermKind kind, Num constant, const Monomial *monomials, int count) {
  if (kind == TERM_SUM && count == 1 && num_is(constant, 0) && num_is(monomials->coefficient, 1))
    return monomials->variable;
  uint64_t wide = hash_mix(hash_mix(1, kind), num_hash(constant));
  for (int i = 0; i < count; i++)
    wide = hash_mix(hash_mix(wide, monomials[i].variable), num_hash(monomials[i].coefficient));
  uint32_t hash = (uint32_t)wide;
  for (const Bucket *bucket = first_bucket(hash); bucket->term; bucket = next_bucket(bucket)) {
    if (bucket->hash != hash) continue;
    const TermNode *node = term_node(bucket->term);
    if (node->kind == kind && node->count == count && num_equal(node->constant, constant) &&
        same_monomials(node->monomials, monomials, count))
      return bucket->term;
  }
  TermNode *node = add_node(kind, count);
  node->hash = hash;
  node->constant = constant;
  for (int i = 0; i < count; i++) {
    node->monomials[i] = monomials[i];
    if (!node->root) node->root = term_root(monomials[i].variable);
  }
  if (kind == TERM_SUM && node->root) node->sort = SORT_POINTER;
  index_term(table.count - 1);
  return table.count - 1;
}

__attribute__((constructor)) static void create_table(void) {
  table.arena = arena_new();
  grow_table(1024);
  while (table.count < TERM_ZERO) add_node(TERM_TRUTH, 0);
  intern(TERM_SUM, num(0), NULL, 0);
}

TermScope term_scope_open(void) {
  TermScope scope = {table.arena, table.count, table.capacity};
  table.arena = arena_new();
  return scope;
}

void term_scope_close(TermScope scope) {
  arena_free(table.arena);
  table.arena = scope.arena;
  table.count = scope.count;
  grow_table(scope.capacity);
}

Term term_variable(Sort sort, int tag) {
  TermNode *node = add_node(TERM_SUM, 1);
  Term variable = table.count - 1;
  node->sort = sort;
  node->tag = tag;
  node->root = sort == SORT_POINTER ? variable : TERM_NONE;
  node->monomials[0] = (Monomial){num(1), variable};
  return variable;
}

Term term_number(Num value) { return intern(TERM_SUM, value, NULL, 0); }

// Insertion sort: the input is nearly always one or two sorted runs of a few monomials.
static int collect_like_terms(Monomial *monomials, int count) {
  for (int i = 1; i < count; i++) {
    Monomial moved = monomials[i];
    int j = i;
    for (; j > 0 && monomials[j - 1].variable > moved.variable; j--)
      monomials[j] = monomials[j - 1];
    monomials[j] = moved;
  }
  int kept = 0;
  for (int i = 0; i < count;) {
    Monomial total = monomials[i++];
    for (; i < count && monomials[i].variable == total.variable; i++)
      total.coefficient = num_add(total.coefficient, monomials[i].coefficient);
    if (num_sign(total.coefficient)) monomials[kept++] = total;
  }
  return kept;
}

static Term truth(bool holds) { return holds ? TERM_TRUE : TERM_FALSE; }

Term term_make(TermKind kind, Num constant, Monomial *monomials, int count) {
  assert(kind != TERM_TRUTH);
  count = collect_like_terms(monomials, count);
  if (kind >= TERM_CALLBACK && count == 0) return truth(num_is(constant, 0));
  if (kind == TERM_CALLBACK && count == 1 && num_is(monomials->coefficient, -1) &&
      term_root(monomials->variable))
    return truth(num_is(constant, 0));
  if (kind == TERM_SUM || kind >= TERM_CALLBACK) return intern(kind, constant, monomials, count);
  if (count == 0 && kind == TERM_NONNEGATIVE) return truth(num_sign(constant) >= 0);
  if (count == 0) return truth(num_is(constant, 0) == (kind == TERM_EQUATION));

  Num divisor = num_abs(monomials[0].coefficient);
  for (int i = 1; i < count && !num_is(divisor, 1); i++)
    divisor = num_gcd(divisor, monomials[i].coefficient);
  if (kind != TERM_NONNEGATIVE && num_sign(monomials[0].coefficient) < 0)
    divisor = num_negate(divisor);
  if (!num_is(divisor, 1)) {
    if (kind != TERM_NONNEGATIVE && num_sign(num_remainder(constant, divisor)))
      return truth(kind == TERM_DISEQUATION);
    constant = num_floor_divide(constant, divisor);
    for (int i = 0; i < count; i++)
      monomials[i].coefficient = num_quotient(monomials[i].coefficient, divisor);
  }
  return intern(kind, constant, monomials, count);
}

static Num scale(Num factor, Num value) {
  return num_is(factor, 1)    ? value
         : num_is(factor, -1) ? num_negate(value)
                              : num_multiply(factor, value);
}

static Monomial *append_scaled(Monomial *end, Num factor, const TermNode *node) {
  for (int i = 0; i < node->count; i++)
    *end++ = (Monomial){scale(factor, node->monomials[i].coefficient), node->monomials[i].variable};
  return end;
}

// Of a + factor * b + offset.
static Term combine(TermKind kind, Term a, Num factor, Term b, int offset) {
  const TermNode *left = term_node(a), *right = term_node(b);
  Monomial monomials[left->count + right->count + 1];
  Monomial *end = append_scaled(append_scaled(monomials, num(1), left), factor, right);
  Num constant = num_add(left->constant, scale(factor, right->constant));
  return term_make(kind, num_add(constant, num(offset)), monomials, (int)(end - monomials));
}

Term term_compare(TermKind kind, Term a, Term b, int offset) {
  assert(term_kind(a) == TERM_SUM && term_kind(b) == TERM_SUM);
  return combine(kind, a, num(-1), b, offset);
}

Term term_add_scaled(Term a, Num factor, Term b) {
  assert(term_kind(a) == TERM_SUM && term_kind(b) == TERM_SUM);
  return b == TERM_ZERO ? a : combine(TERM_SUM, a, factor, b, 0);
}

Term term_add_constant(Term a, Num constant) {
  const TermNode *node = term_node(a);
  assert(node->kind == TERM_SUM);
  if (num_is(constant, 0)) return a;
  return intern(TERM_SUM, num_add(node->constant, constant), node->monomials, node->count);
}

Term term_fact(TermKind kind, Term sum) { return combine(kind, sum, num(1), TERM_ZERO, 0); }

Term term_callback_model(Term fact) {
  const TermNode *node = term_node(fact);
  for (int i = 0; i < node->count && node->kind == TERM_CALLBACK; i++)
    if (num_is(node->monomials[i].coefficient, -1) && term_root(node->monomials[i].variable))
      return node->monomials[i].variable;
  return TERM_NONE;
}

Term term_not(Term fact) {
  const TermNode *node = term_node(fact);
  if (node->kind == TERM_TRUTH) return truth(fact == TERM_FALSE);
  if (node->kind == TERM_NONNEGATIVE)
    return combine(TERM_NONNEGATIVE, TERM_ZERO, num(-1), fact, -1);
  assert(node->kind == TERM_EQUATION || node->kind == TERM_DISEQUATION);
  TermKind opposite = node->kind == TERM_EQUATION ? TERM_DISEQUATION : TERM_EQUATION;
  return intern(opposite, node->constant, node->monomials, node->count);
}

Num term_coefficient(Term term, Term variable) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (node->monomials[i].variable == variable) return node->monomials[i].coefficient;
  return num(0);
}

bool term_residue(Term sum, Num modulus, Num *residue) {
  const TermNode *node = term_node(sum);
  for (int i = 0; i < node->count; i++)
    if (num_sign(num_remainder(node->monomials[i].coefficient, modulus))) return false;
  *residue = num_subtract(node->constant,
                          num_multiply(modulus, num_floor_divide(node->constant, modulus)));
  return !node->root;
}

Term term_rewrite(Term term, TermLookup *lookup, void *context) {
  const TermNode *node = term_node(term);
  if (node->count == 0) return term;
  Term values[node->count];
  int count = 0;
  bool changed = false;
  for (int i = 0; i < node->count; i++) {
    Term value = lookup(context, node->monomials[i].variable);
    values[i] = value ? value : node->monomials[i].variable;
    changed |= values[i] != node->monomials[i].variable;
    count += term_node(values[i])->count;
  }
  if (!changed) return term;
  if (term == node->monomials[0].variable) return values[0];
  Monomial monomials[count + 1], *end = monomials;
  Num constant = node->constant;
  for (int i = 0; i < node->count; i++) {
    Num factor = node->monomials[i].coefficient;
    end = append_scaled(end, factor, term_node(values[i]));
    constant = num_add(constant, scale(factor, term_constant(values[i])));
  }
  return term_make(node->kind, constant, monomials, count);
}

static Term lookup_in_pair(void *pair, Term variable) {
  const Term *terms = pair;
  return variable == terms[0] ? terms[1] : TERM_NONE;
}

Term term_replace(Term term, Term variable, Term value) {
  if (!term_mentions(term, variable)) return term;
  return term_rewrite(term, lookup_in_pair, (Term[]){variable, value});
}

bool terms_contain(const Terms *terms, Term term) {
  for (int i = 0; i < terms->count; i++)
    if (terms->items[i] == term) return true;
  return false;
}

void terms_add(Arena *arena, Terms *set, Term term) {
  if (!terms_contain(set, term)) vec_push(arena, set, term);
}

void terms_add_variables(Arena *arena, Terms *set, Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) terms_add(arena, set, node->monomials[i].variable);
}

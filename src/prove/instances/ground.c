#include "prove/instances/ground.h"

enum { MIXER = 1000003 };

static guint hash_term(gconstpointer key) {
  const Ground *term = key;
  uint64_t hash = term->kind + num_hash(term->constant) * MIXER + GPOINTER_TO_SIZE(term->head);
  for (int i = 0; i < term->count; i++)
    hash = hash * MIXER + (uint64_t)term->parts[i]->id +
           (term->factors ? num_hash(term->factors[i]) * 31 : 0);
  return (guint)(hash ^ hash >> 32);
}

static gboolean is_same_term(gconstpointer first, gconstpointer second) {
  const Ground *a = first, *b = second;
  if (a->kind != b->kind || a->count != b->count || a->head != b->head || a->lowest != b->lowest ||
      a->sort->type != b->sort->type || !num_equal(a->constant, b->constant))
    return false;
  for (int i = 0; i < a->count; i++)
    if (a->parts[i] != b->parts[i] || (a->factors && !num_equal(a->factors[i], b->factors[i])))
      return false;
  return true;
}

Ground *ground_make(GroundStore *store, Ground shape) {
  if (shape.kind != GROUND_BOUND) shape.lowest = GROUND_CLOSED;
  for (int i = 0; i < shape.count; i++) shape.lowest = MIN(shape.lowest, shape.parts[i]->lowest);
  if (shape.kind == GROUND_FORALL && shape.lowest == shape.parts[1]->lowest)
    shape.lowest = GROUND_CLOSED;
  Ground *term = g_hash_table_lookup(store->terms, &shape);
  if (term) return term;
  term = arena_one(store->arena, Ground);
  *term = (Ground){shape.kind,
                   (int)g_hash_table_size(store->terms),
                   shape.count,
                   shape.lowest,
                   shape.sort,
                   shape.head,
                   .constant = shape.constant};
  if (shape.count)
    term->parts = arena_copy(store->arena, shape.parts, sizeof(Ground *) * (size_t)shape.count);
  if (shape.count && shape.factors)
    term->factors = arena_copy(store->arena, shape.factors, sizeof(Num) * (size_t)shape.count);
  g_hash_table_add(store->terms, term);
  return term;
}

static Ground *formula(GroundStore *store, GroundKind kind, Ground *a, Ground *b) {
  return ground_make(store, (Ground){kind, .count = (a != NULL) + (b != NULL),
                                     .sort = store->logic->boolean, .parts = (Ground *[]){a, b}});
}

GroundStore *ground_store_new(FoLogic *logic) {
  Arena *arena = arena_new();
  GroundStore *store = arena_one(arena, GroundStore);
  *store = (GroundStore){arena, logic, g_hash_table_new(hash_term, is_same_term),
                         .formulas = g_hash_table_new(NULL, NULL)};
  store->truth = formula(store, GROUND_AND, NULL, NULL);
  store->falsity = formula(store, GROUND_NOT, store->truth, NULL);
  store->product = fo_symbol_new(logic, "product", (FoSorts){0}, logic->integer);
  store->quotient = fo_symbol_new(logic, "quotient", (FoSorts){0}, logic->integer);
  store->remainder = fo_symbol_new(logic, "remainder", (FoSorts){0}, logic->integer);
  return store;
}

void ground_store_free(GroundStore *store) {
  g_hash_table_unref(store->terms);
  g_hash_table_unref(store->formulas);
  arena_free(store->arena);
}

Ground *ground_number(GroundStore *store, Num value) {
  return ground_make(store, (Ground){GROUND_SUM, .sort = store->logic->integer, .constant = value});
}

static Ground as_sum(Ground **term, Num *one) {
  if ((*term)->kind == GROUND_SUM) return **term;
  return (Ground){GROUND_SUM, .count = 1, .parts = term, .factors = one};
}

// The parts of a sum are in the order of their ids.
Ground *ground_add(GroundStore *store, Ground *a, Num factor, Ground *b) {
  Num one = num(1);
  Ground left = as_sum(&a, &one), right = as_sum(&b, &one);
  g_autofree Ground **parts = g_new(Ground *, left.count + right.count + 1);
  g_autofree Num *factors = g_new(Num, left.count + right.count + 1);
  Ground sum = {GROUND_SUM, .sort = store->logic->integer, .parts = parts, .factors = factors,
                .constant = num_add(left.constant, num_multiply(factor, right.constant))};
  for (int i = 0, j = 0; i < left.count || j < right.count;) {
    int order = i == left.count    ? 1
                : j == right.count ? -1
                                   : left.parts[i]->id - right.parts[j]->id;
    parts[sum.count] = order <= 0 ? left.parts[i] : right.parts[j];
    Num own = order <= 0 ? left.factors[i++] : num(0);
    if (order >= 0) own = num_add(own, num_multiply(factor, right.factors[j++]));
    if (num_sign(own)) factors[sum.count++] = own;
  }
  if (sum.count == 1 && num_is(factors[0], 1) && !num_sign(sum.constant)) return parts[0];
  return ground_make(store, sum);
}

static Ground *scale(GroundStore *store, Num factor, Ground *a) {
  return ground_add(store, ground_number(store, num(0)), factor, a);
}

// The greatest number that divides each factor; 0 for a number.
static Num common_factor(const Ground *term) {
  Num common = num(term->kind != GROUND_SUM);
  for (int i = 0; term->kind == GROUND_SUM && i < term->count; i++)
    common = num_gcd(common, term->factors[i]);
  return common;
}

// The divisor divides each factor. The constant is rounded down.
static Ground *divide_sum(GroundStore *store, Ground *sum, Num divisor) {
  if (num_is(divisor, 1)) return sum;
  Ground *quotient = ground_number(store, num_floor_divide(sum->constant, divisor));
  for (int i = 0; i < sum->count; i++)
    quotient = ground_add(store, quotient, num_quotient(sum->factors[i], divisor), sum->parts[i]);
  return quotient;
}

Ground *ground_floor(GroundStore *store, Ground *a, Num divisor) {
  if (!num_sign(num_remainder(common_factor(a), divisor))) return divide_sum(store, a, divisor);
  return ground_make(
      store, (Ground){GROUND_FLOOR, .count = 1, .sort = a->sort, .constant = divisor, .parts = &a});
}

Ground *ground_at_most(GroundStore *store, Ground *a, Ground *b) {
  Ground *room = ground_add(store, b, num(-1), a);
  if (ground_is_number(room)) return num_sign(room->constant) >= 0 ? store->truth : store->falsity;
  room = divide_sum(store, room, common_factor(room));
  // A comparison and its opposite share an atom.
  if (room->kind != GROUND_SUM || num_sign(room->factors[0]) > 0)
    return ground_not(store,
                      formula(store, GROUND_AT_MOST,
                              ground_add(store, ground_number(store, num(1)), num(1), room), NULL));
  return formula(store, GROUND_AT_MOST, scale(store, num(-1), room), NULL);
}

Ground *ground_equal(GroundStore *store, Ground *a, Ground *b) {
  if (a == b) return store->truth;
  if (!ground_is_integer(store, a))
    return formula(store, GROUND_EQUAL, a->id < b->id ? a : b, a->id < b->id ? b : a);
  Ground *gap = ground_add(store, a, num(-1), b);
  if (ground_is_number(gap)) return num_sign(gap->constant) ? store->falsity : store->truth;
  if (gap->kind == GROUND_SUM && num_sign(gap->factors[0]) < 0) gap = scale(store, num(-1), gap);
  return formula(store, GROUND_EQUAL, gap, NULL);
}

Ground *ground_not(GroundStore *store, Ground *a) {
  return a->kind == GROUND_NOT ? a->parts[0] : formula(store, GROUND_NOT, a, NULL);
}

Ground *ground_and(GroundStore *store, Ground *a, Ground *b) {
  if (a == store->truth || b == store->falsity || a == b) return b;
  return b == store->truth || a == store->falsity ? a : formula(store, GROUND_AND, a, b);
}

Ground *ground_implies(GroundStore *store, Ground *a, Ground *b) {
  return ground_not(store, ground_and(store, a, ground_not(store, b)));
}

Ground *ground_if(GroundStore *store, Ground *condition, Ground *a, Ground *b) {
  if (condition == store->truth || a == b) return a;
  if (condition == store->falsity) return b;
  return ground_make(store, (Ground){GROUND_IF, .count = 3, .sort = a->sort,
                                     .parts = (Ground *[]){condition, a, b}});
}

Ground *ground_witness(GroundStore *store, FoSort *sort) {
  return ground_make(store,
                     (Ground){GROUND_CONSTANT, .sort = sort, .constant = num(++store->stamp)});
}

Ground *ground_product(GroundStore *store, Ground *a, Ground *b) {
  if (ground_is_number(a)) return scale(store, a->constant, b);
  if (ground_is_number(b)) return scale(store, b->constant, a);
  return ground_make(store, (Ground){GROUND_CALL, .count = 2, .sort = a->sort,
                                     .head = store->product, .parts = (Ground *[]){a, b}});
}

typedef struct {
  GroundStore *store;
  int depth, stamp;
  Ground *const *values;
} Substitution;

static Ground *rebuild(GroundStore *store, const Ground *term, Ground **parts) {
  Ground *zero = ground_number(store, num(0));
  switch (term->kind) {
  case GROUND_SUM: {
    Ground *sum = ground_number(store, term->constant);
    for (int i = 0; i < term->count; i++) sum = ground_add(store, sum, term->factors[i], parts[i]);
    return sum;
  }
  case GROUND_FLOOR: return ground_floor(store, parts[0], term->constant);
  case GROUND_IF: return ground_if(store, parts[0], parts[1], parts[2]);
  case GROUND_AT_MOST: return ground_at_most(store, parts[0], zero);
  case GROUND_EQUAL: return ground_equal(store, parts[0], term->count == 1 ? zero : parts[1]);
  case GROUND_NOT: return ground_not(store, parts[0]);
  case GROUND_AND: return ground_and(store, parts[0], parts[1]);
  default:
    if (term->head == store->product) return ground_product(store, parts[0], parts[1]);
    return ground_make(store, (Ground){term->kind, .count = term->count, .sort = term->sort,
                                       .head = term->head, .parts = parts});
  }
}

static Ground *substitute(const Substitution *with, Ground *term) {
  if (term->lowest != with->depth) return term;
  if (term->kind == GROUND_BOUND) return with->values[num_int64(term->constant)];
  if (term->copy_stamp == with->stamp) return term->copy;
  g_autofree Ground **parts = g_new0(Ground *, term->count + 2);
  for (int i = 0; i < term->count; i++) parts[i] = substitute(with, term->parts[i]);
  term->copy_stamp = with->stamp;
  return term->copy = rebuild(with->store, term, parts);
}

Ground *ground_substitute(GroundStore *store, Ground *term, const Ground *quantifier,
                          Ground *const *values) {
  return substitute(&(Substitution){store, quantifier->parts[1]->lowest, ++store->stamp, values},
                    term);
}

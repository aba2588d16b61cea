#include "entail/calculus/store.h"

void store_free(Store *store) {
  g_free(store->unknowns.items);
  g_free(store->conditions.items);
  g_free(store->watches.items);
  g_free(store->trail.items);
  g_free(store->woken.items);
}

StoreMark store_mark(Store *store) {
  store->fixed = store->unknowns.count;
  return (StoreMark){store->unknowns.count, store->conditions.count, store->watches.count,
                     store->trail.count};
}

void store_undo(Store *store, StoreMark mark) {
  while (store->trail.count > mark.trail) {
    Change change = store->trail.items[--store->trail.count];
    store->unknowns.items[change.unknown] = (Unknown){0, STORE_FREE, change.watch};
  }
  store->fixed = store->unknowns.count = mark.unknowns;
  store->conditions.count = mark.conditions;
  store->watches.count = mark.watches;
  store->woken.count = 0;
}

int store_add(Store *store, int count) {
  for (int i = 0; i < count; i++) stack_push(&store->unknowns, (Unknown){0, STORE_FREE, -1});
  return store->unknowns.count - count;
}

static Unknown *change(Store *store, int unknown) {
  Unknown *changed = &store->unknowns.items[unknown];
  if (unknown < store->fixed) stack_push(&store->trail, (Change){unknown, changed->watch});
  return changed;
}

static void watch(Store *store, int unknown, int condition) {
  Unknown *watched = change(store, unknown);
  stack_push(&store->watches, (Watch){condition, watched->watch});
  watched->watch = store->watches.count - 1;
}

static void assign(Store *store, int unknown, int link, int64_t value) {
  Unknown *assigned = change(store, unknown);
  assigned->link = link;
  assigned->value = value;
  for (int at = assigned->watch; at >= 0; at = store->watches.items[at].earlier) {
    int condition = store->watches.items[at].condition;
    stack_push(&store->woken, condition);
    if (link >= 0) watch(store, link, condition);
  }
}

// What is left of a condition: `constant` plus multiples of free unknowns.
typedef struct {
  int64_t constant;
  int count;
  bool has_overflowed;
  struct Multiple {
    int64_t factor;
    int unknown;
  } * multiples;
} Remainder;

static void add_multiple(const Store *store, Remainder *rest, int64_t factor, int unknown) {
  unknown = store_find(store, unknown);
  if (store->unknowns.items[unknown].link == STORE_BOUND) {
    rest->has_overflowed |=
        __builtin_mul_overflow(factor, store->unknowns.items[unknown].value, &factor) ||
        __builtin_add_overflow(rest->constant, factor, &rest->constant);
    return;
  }
  for (struct Multiple *each = rest->multiples; each < rest->multiples + rest->count; each++) {
    if (each->unknown != unknown) continue;
    rest->has_overflowed |= __builtin_add_overflow(each->factor, factor, &each->factor);
    if (each->factor == 0) *each = rest->multiples[--rest->count];
    return;
  }
  rest->multiples[rest->count++] = (struct Multiple){factor, unknown};
}

// `rest` has room for one more multiple than the term has.
static TermKind reduce(const Store *store, Condition condition, Remainder *rest) {
  const TermNode *node = term_node(condition.term);
  rest->constant = num_int64(node->constant);
  rest->has_overflowed = !num_fits_int64(node->constant);
  for (int i = 0; i < node->count; i++) {
    const Monomial *monomial = &node->monomials[i];
    rest->has_overflowed |= !num_fits_int64(monomial->coefficient);
    add_multiple(store, rest, num_int64(monomial->coefficient),
                 condition.base + variable_number(monomial->variable));
  }
  if (node->kind == TERM_SUM) add_multiple(store, rest, -1, condition.result);
  rest->has_overflowed |= rest->constant == INT64_MIN;
  return node->kind == TERM_SUM ? TERM_EQUATION : node->kind;
}

static bool examine(Store *store, Condition condition, bool is_new) {
  struct Multiple multiples[term_node(condition.term)->count + 1];
  Remainder rest = {.multiples = multiples};
  TermKind kind = reduce(store, condition, &rest);
  store->work += 2;
  store->has_overflowed |= rest.has_overflowed;
  if (rest.has_overflowed) return false;
  if (rest.count == 0)
    return kind == TERM_NONNEGATIVE ? rest.constant >= 0
                                    : (rest.constant == 0) == (kind == TERM_EQUATION);
  if (kind == TERM_EQUATION && rest.count == 1) {
    if (rest.constant % multiples[0].factor) return false;
    assign(store, multiples[0].unknown, STORE_BOUND, -rest.constant / multiples[0].factor);
  } else if (kind == TERM_EQUATION && rest.count == 2 && rest.constant == 0 &&
             (__int128)multiples[0].factor + multiples[1].factor == 0) {
    int newer = multiples[1].unknown > multiples[0].unknown;
    assign(store, multiples[newer].unknown, multiples[!newer].unknown, 0);
  } else if (is_new) {
    stack_push(&store->conditions, condition);
    for (int i = 0; i < rest.count; i++)
      watch(store, multiples[i].unknown, store->conditions.count - 1);
  }
  return true;
}

static bool propagate(Store *store) {
  while (store->woken.count > 0) {
    int woken = store->woken.items[--store->woken.count];
    if (!examine(store, store->conditions.items[woken], false)) return false;
  }
  return true;
}

bool store_bind(Store *store, int unknown, int64_t value) {
  int64_t known;
  if (store_value(store, unknown, &known)) return known == value;
  assign(store, store_find(store, unknown), STORE_BOUND, value);
  return propagate(store);
}

bool store_require(Store *store, Term fact, int base) {
  if (term_kind(fact) == TERM_TRUTH) return fact == TERM_TRUE;
  return examine(store, (Condition){fact, base, 0}, true) && propagate(store);
}

int store_term(Store *store, Term sum, int base) {
  store->work++;
  if (term_is_variable(sum)) return store_find(store, base + variable_number(sum));
  int result = store_add(store, 1);
  return examine(store, (Condition){sum, base, result}, true) ? store_find(store, result) : -1;
}

Terms store_residue(const Store *store, Arena *arena, Theory *theory, Ints *unknowns) {
  Terms facts = {0};
  TermMap numbers = {0};
  for (int is_disequation = 0; is_disequation <= (facts.count > 0); is_disequation++)
    vec_each (condition, &store->conditions) {
      if ((term_kind(condition->term) == TERM_DISEQUATION) != is_disequation) continue;
      struct Multiple multiples[term_node(condition->term)->count + 1];
      Remainder rest = {.multiples = multiples};
      TermKind kind = reduce(store, *condition, &rest);
      Monomial monomials[rest.count + 1];
      for (int i = 0; i < rest.count; i++) {
        Term key = (Term)multiples[i].unknown + 1;
        if (!term_map_get(&numbers, key)) {
          term_map_set(arena, &numbers, key,
                       theory_variable(theory, SORT_INTEGER, unknowns->count, false));
          vec_push(arena, unknowns, multiples[i].unknown);
        }
        monomials[i] = (Monomial){num(multiples[i].factor), term_map_get(&numbers, key)};
      }
      if (rest.count > 0)
        vec_push(arena, &facts, term_make(kind, num(rest.constant), monomials, rest.count));
    }
  return facts;
}

#include "certify/exclusive_or.h"

#include <glib.h>

// If the conditions hold, the result is that pair; TERM_NONE stands for any value.
typedef struct {
  Term conditions[2];
  Pair result;
} Rule;

static void emit(Arena *arena, Routine *routine, Position position, Action action) {
  action.position = position;
  vec_push(arena, &routine->code, action);
}

// The first rule that applies is used, and the last always does.
static void emit_rules(Arena *arena, Routine *routine, Position position, Pair registers,
                       const Rule *rules, size_t count) {
  Ints jumps = {0};
  for (const Rule *rule = rules; rule < rules + count; rule++) {
    int start = routine->code.count;
    if (rule->conditions[0] == TERM_FALSE || rule->conditions[1] == TERM_FALSE) continue;
    for (int i = 0; i < 2; i++)
      if (rule->conditions[i] != TERM_TRUE)
        emit(arena, routine, position,
             (Action){ACTION_BRANCH, .value = rule->conditions[i],
                      .targets = {routine->code.count + 1}});
    int end_of_tests = routine->code.count;
    for (int i = 0; i < 2; i++) {
      Term value = rule->result.halves[i];
      Action assign = {value ? ACTION_ASSIGN : ACTION_CHOOSE, .value = value};
      vec_push(arena, &assign.results, variable_number(registers.halves[i]));
      if (value != registers.halves[i]) emit(arena, routine, position, assign);
    }
    if (end_of_tests == start) break;
    vec_push(arena, &jumps, routine->code.count);
    emit(arena, routine, position, (Action){.kind = ACTION_JUMP});
    for (int pc = start; pc < end_of_tests; pc++)
      routine->code.items[pc].targets[1] = routine->code.count;
  }
  vec_each (jump, &jumps) routine->code.items[*jump].targets[0] = routine->code.count;
}

static Term is_zero(Term value) { return term_eq(value, TERM_ZERO); }

void pair_emit_plain(Arena *arena, Routine *routine, Position position, Pair pair) {
  Term first = pair.halves[0], second = pair.halves[1];
  const Rule rules[] = {{{is_zero(second), TERM_TRUE}, {{first, TERM_ZERO}}},
                        {{is_zero(first), TERM_TRUE}, {{second, TERM_ZERO}}},
                        {{term_eq(first, second), TERM_TRUE}, {{TERM_ZERO, TERM_ZERO}}},
                        {{TERM_TRUE, TERM_TRUE}, {{TERM_NONE, TERM_ZERO}}}};
  emit_rules(arena, routine, position, pair, rules, G_N_ELEMENTS(rules));
}

void pair_emit_xor(Arena *arena, Routine *routine, Position position, Pair result, Pair a, Pair b) {
  Term a1 = a.halves[0], a2 = a.halves[1], b1 = b.halves[0], b2 = b.halves[1];
  const Rule rules[] = {{{is_zero(a2), is_zero(b2)}, {{a1, b1}}},
                        {{is_zero(b2), term_eq(b1, a1)}, {{a2, TERM_ZERO}}},
                        {{is_zero(b2), term_eq(b1, a2)}, {{a1, TERM_ZERO}}},
                        {{is_zero(b2), is_zero(b1)}, {{a1, a2}}},
                        {{is_zero(b2), is_zero(a1)}, {{a2, b1}}},
                        {{is_zero(a2), term_eq(a1, b1)}, {{b2, TERM_ZERO}}},
                        {{is_zero(a2), term_eq(a1, b2)}, {{b1, TERM_ZERO}}},
                        {{is_zero(a2), is_zero(a1)}, {{b1, b2}}},
                        {{is_zero(a2), is_zero(b1)}, {{a1, b2}}},
                        {{TERM_TRUE, TERM_TRUE}, {{TERM_NONE, TERM_ZERO}}}};
  emit_rules(arena, routine, position, result, rules, G_N_ELEMENTS(rules));
}

static bool is_odd(Num coefficient) { return num_is(num_and(coefficient, num(1)), 1); }

// Takes out of `facts` the one that defines the value, which nothing else may mention.
static bool take_definition(const Heap *heap, Terms *facts, Term value, Pair *pair) {
  for (int i = 0; i < facts->count && heap_count_uses(heap, value) == 2; i++) {
    const TermNode *node = term_node(facts->items[i]);
    if (!is_odd(term_coefficient(facts->items[i], value))) continue;
    *pair = (Pair){{TERM_ZERO, TERM_ZERO}};
    int count = 0;
    for (const Monomial *each = node->monomials; each < node->monomials + node->count; each++) {
      if (each->variable == value || !is_odd(each->coefficient)) continue;
      if (count == 2) return false;
      pair->halves[count++] = each->variable;
    }
    vec_remove(facts, i);
    return true;
  }
  return false;
}

static void set_field(Chunk *record, int field, Term first, Term second) {
  record->cells.items[field].value.term = first;
  record->cells.items[field + record->cells.count / 2].value.term = second;
}

// Of an address and two halves: a cell that has them in the field, in either order.
static const Predicate *either_way(Arena *arena, PairReading *reading, const Chunk *like,
                                   int field) {
  if (!reading->either) reading->either = arena_array(arena, const Predicate *, like->cells.count);
  if (reading->either[field]) return reading->either[field];
  Predicate predicate = {"either_way", .arity = 3};
  for (int first = 1; first <= 2; first++) {
    Heap rule = {0};
    for (int i = 0; i < predicate.arity; i++)
      vec_push(arena, &rule.slots, (Value){term_fresh(SORT_POINTER), false});
    Chunk record = chunk_copy(arena, like);
    record.address = rule.slots.items[0].term;
    vec_each (cell, &record.cells) cell->value.term = TERM_NONE;
    set_field(&record, field, rule.slots.items[first].term, rule.slots.items[3 - first].term);
    vec_push(arena, &rule.chunks, record);
    vec_push(arena, &predicate.rules, rule);
  }
  return reading->either[field] = arena_copy(arena, &predicate, sizeof predicate);
}

// Returns the field that is an exclusive or, if nothing is said of any other; and otherwise -1.
static int fill_record(const Heap *original, Terms *parities, Chunk *record) {
  int mixed = -1, known = 0;
  for (int field = 0; field < record->cells.count / 2; field++) {
    Term value = record->cells.items[field].value.term;
    if (!value || (term_is_variable(value) && heap_count_uses(original, value) == 1)) continue;
    Pair pair;
    if (term_is_variable(value) && take_definition(original, parities, value, &pair)) mixed = field;
    else pair = (Pair){{value, TERM_ZERO}};
    set_field(record, field, pair.halves[0], pair.halves[1]);
    known++;
  }
  return known == 1 ? mixed : -1;
}

bool pairs_fill(Arena *arena, PairReading *reading, const Heap *original, Heap *kept) {
  Terms parities = {0};
  vec_each (fact, &original->facts)
    if (term_kind(*fact) == TERM_PARITY) vec_push(arena, &parities, *fact);
  reading->has_xor |= parities.count > 0;
  for (int i = kept->chunks.count - 1; i >= 0 && reading->pairs != PAIRS_NONE; i--) {
    Chunk *record = &kept->chunks.items[i];
    int mixed = fill_record(original, &parities, record);
    if (mixed < 0 || reading->pairs == PAIRS_ORDERED) continue;
    const Cell *first = &record->cells.items[mixed], *second = first + record->cells.count / 2;
    Call call = {either_way(arena, reading, record, mixed),
                 .arguments = {record->address, first->value.term, second->value.term}};
    vec_push(arena, &kept->instances, (Instance){.head = call});
    vec_remove(&kept->chunks, i);
  }
  return parities.count == 0;
}

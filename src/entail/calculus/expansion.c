#include "entail/calculus/expansion.h"

enum { LOOKAHEAD = 24, END = -1, FAILED = -2, WORK_PER_STEP = 48, WORK_PER_CHOICE = 4 };
enum { MOST_BYTES = 700 << 20 };

void expansion_free(Expansion *expansion) {
  store_free(&expansion->store);
  g_free(expansion->taken.items);
  g_free(expansion->uses.items);
  g_free(expansion->lists.items);
  g_free(expansion->alternatives.items);
}

void expansion_reset(Expansion *expansion, int variable_count) {
  store_undo(&expansion->store, (StoreMark){0});
  store_add(&expansion->store, variable_count);
  expansion->lists.count = expansion->alternatives.count = expansion->taken.count = 0;
  expansion->records_pending = expansion->uses.count = 0;
  expansion->was_cut = expansion->was_idle = expansion->store.has_overflowed = false;
}

bool pending_value(const Expansion *expansion, const Pending *pending, int argument,
                   int64_t *value) {
  Term term = pending->atom->arguments[argument];
  if (term_is_variable(term))
    return store_value(&expansion->store, pending->base + variable_number(term), value);
  *value = num_int64(term_constant(term));
  return term_is_constant(term) && num_fits_int64(term_constant(term));
}

static int push(Expansion *expansion, Pending pending) {
  stack_push(&expansion->lists, pending);
  return expansion->lists.count - 1;
}

// Puts the atoms before `pending.next`, records first. The other members are theirs to be.
static int push_formula(Expansion *expansion, const Formula *formula, Pending pending) {
  vec_each (fact, &formula->facts)
    if (!store_require(&expansion->store, *fact, pending.base)) return FAILED;
  bool is_outermost = pending.owner < 0;
  for (int is_record = 0; is_record < 2; is_record++)
    for (int i = formula->atoms.count - 1; i >= 0; i--) {
      pending.atom = &formula->atoms.items[i];
      if (pending.atom->symbol->is_record != is_record) continue;
      if (is_outermost) pending.owner = i;
      expansion->records_pending += is_record;
      pending.next = push(expansion, pending);
    }
  if (expansion->records_pending + expansion->taken.count > expansion->most_records) return FAILED;
  return pending.next;
}

static int expand_clause(Expansion *expansion, Pending pending, const int *arguments, int index) {
  const Symbol *symbol = pending.atom->symbol;
  const Clause *clause = &symbol->clauses.items[index];
  Store *store = &expansion->store;
  pending.base = store_add(store, clause->variable_count);
  for (int i = 0; i < symbol->arity; i++)
    store->unknowns.items[pending.base + i].link = arguments[i];
  if (expansion->uses.count < expansion->most_uses)
    stack_push(&expansion->uses, (ClauseUse){symbol, index, pending.base});
  if (expansion->uses_summaries)
    vec_each (fact, &symbol->always.facts)
      if (!store_require(store, *fact, pending.base)) return FAILED;
  bool has_record = false;
  vec_each (atom, &clause->body.atoms) has_record |= atom->symbol->is_record;
  pending.depth += has_record;
  pending.idle = has_record ? 0 : pending.idle + 1;
  int list = push_formula(expansion, &clause->body, pending);
  if (list == FAILED || (pending.depth <= expansion->deepest && pending.idle <= expansion->idlest))
    return list;
  expansion->was_cut = true;
  expansion->was_idle |= pending.idle > expansion->idlest;
  return FAILED;
}

static int try_alternative(Expansion *expansion, const Pending *pending, int choice) {
  const Symbol *symbol = pending->atom->symbol;
  int arguments[symbol->arity + 1];
  for (int i = 0; i < symbol->arity; i++) {
    arguments[i] = store_term(&expansion->store, pending->atom->arguments[i], pending->base);
    if (arguments[i] < 0) return FAILED;
  }
  if (!symbol->is_record) return expand_clause(expansion, *pending, arguments, choice);
  expansion->records_pending--;
  return expansion->take(expansion, pending, arguments, choice) ? pending->next : FAILED;
}

// Lower goes first.
static int pending_rank(const Expansion *expansion, const Pending *pending) {
  const Symbol *symbol = pending->atom->symbol;
  int64_t value;
  for (Arguments rest = symbol->is_record ? 1 : symbol->roots; rest; rest &= rest - 1)
    if (pending_value(expansion, pending, __builtin_ctzll(rest), &value)) return 0;
  return symbol->is_record ? 1 : 2;
}

static Pending take_next(Expansion *expansion, int list) {
  int passed[LOOKAHEAD], best = 0, best_rank = 3;
  for (int i = 0; i < LOOKAHEAD && list != END && best_rank > 0; i++) {
    const Pending *pending = &expansion->lists.items[list];
    int rank = expansion->follows_roots ? pending_rank(expansion, pending) : 0;
    if (rank < best_rank) best = i, best_rank = rank;
    passed[i] = list;
    list = pending->next;
  }
  Pending chosen = expansion->lists.items[passed[best]];
  while (best-- > 0) {
    Pending moved = expansion->lists.items[passed[best]];
    moved.next = chosen.next;
    chosen.next = push(expansion, moved);
  }
  return chosen;
}

static void branch(Expansion *expansion, int list) {
  Alternative alternative = {.pending = take_next(expansion, list)};
  alternative.count = expansion->offer(expansion, &alternative.pending, &alternative.first);
  if (alternative.count == 0) return;
  alternative.store = store_mark(&expansion->store);
  alternative.list_length = expansion->lists.count;
  alternative.taken = expansion->taken.count;
  alternative.uses = expansion->uses.count;
  alternative.records_pending = expansion->records_pending;
  stack_push(&expansion->alternatives, alternative);
}

static int resume(Expansion *expansion) {
  Alternative *last = vec_last(&expansion->alternatives);
  store_undo(&expansion->store, last->store);
  expansion->lists.count = last->list_length;
  expansion->taken.count = last->taken;
  expansion->uses.count = last->uses;
  expansion->records_pending = last->records_pending;
  Pending pending = last->pending;
  int choice = (last->first + last->tried) % last->count;
  if (++last->tried == last->count) expansion->alternatives.count--;
  return try_alternative(expansion, &pending, choice);
}

static size_t expansion_bytes(const Expansion *expansion) {
  const Store *store = &expansion->store;
  return sizeof(Unknown) * (size_t)store->unknowns.count +
         sizeof(Watch) * (size_t)store->watches.count +
         sizeof(Condition) * (size_t)store->conditions.count +
         sizeof(Pending) * (size_t)expansion->lists.count +
         sizeof(Alternative) * (size_t)expansion->alternatives.count;
}

bool expansion_run(Expansion *expansion, const Formula *formula) {
  int64_t *work = &expansion->store.work, paid = 0, deadline = INT64_MAX;
  *work = 0;
  int list = push_formula(expansion, formula, (Pending){.owner = -1, .next = END});
  for (;;) {
    if (list == END && expansion->accept(expansion)) return true;
    if (list >= 0) branch(expansion, list);
    if (expansion->alternatives.count == 0) break;
    *work += WORK_PER_CHOICE;
    int64_t owed = *work / WORK_PER_STEP - paid;
    paid += owed;
    if (owed && (!budget_spend(expansion->budget, owed) || *work > deadline ||
                 expansion_bytes(expansion) > MOST_BYTES))
      break;
    if (expansion->was_idle && expansion->patience)
      deadline = MIN(deadline, *work + expansion->patience);
    list = resume(expansion);
  }
  expansion->was_cut |= expansion->alternatives.count > 0 || expansion->store.has_overflowed;
  return false;
}

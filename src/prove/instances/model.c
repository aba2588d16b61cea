// Terms in Z3's current model.
#include "prove/instances/search.h"

enum { MIXER = 1000003, MOST_ARGUMENTS = 24, OLDEST_SIMPLE = 1 };

typedef struct {
  const void *symbol;
  const Num *values;
  int count;
} Key;

static guint hash_key(gconstpointer pointer) {
  const Key *key = pointer;
  uint64_t hash = GPOINTER_TO_SIZE(key->symbol);
  for (int i = 0; i < key->count; i++) hash = hash * MIXER + num_hash(key->values[i]);
  return (guint)(hash ^ hash >> 32);
}

static gboolean is_same_key(gconstpointer first, gconstpointer second) {
  const Key *a = first, *b = second;
  return a->symbol == b->symbol &&
         memcmp(a->values, b->values, sizeof(Num) * (size_t)a->count) == 0;
}

Known *search_know(Search *search, Ground *term, int generation) {
  if (term->known) return term->known;
  term->known = arena_one(search->arena, Known);
  term->known->generation = generation;
  vec_push(search->arena, &search->touched, term);
  return term->known;
}

// Of a term that is neither a constant, a call, a choice, a conjunction nor a quantifier.
static Num combine(const Ground *term, Num first, Num second) {
  switch (term->kind) {
  case GROUND_FLOOR: return num_floor_divide(first, term->constant);
  case GROUND_AT_MOST: return num(num_sign(first) <= 0);
  case GROUND_NOT: return num(!num_sign(first));
  default: return num(num_equal(first, second));
  }
}

static Num evaluate(Search *search, Ground *term) {
  Ground **parts = term->parts;
  switch (term->kind) {
  case GROUND_CONSTANT:
  case GROUND_CALL:
  case GROUND_FORALL: search->work -= 20; return oracle_value(search->oracle, term);
  case GROUND_SUM: {
    Num sum = term->constant;
    for (int i = 0; i < term->count; i++)
      sum = num_add(sum, num_multiply(term->factors[i], model_value_of(search, parts[i])));
    return sum;
  }
  case GROUND_IF:
    return model_value_of(search, parts[num_sign(model_value_of(search, parts[0])) ? 1 : 2]);
  case GROUND_AND:
    return term->count && !num_sign(model_value_of(search, parts[0])) ? num(0)
           : term->count ? model_value_of(search, parts[1])
                         : num(1);
  default:
    return combine(term, model_value_of(search, parts[0]),
                   term->count > 1 ? model_value_of(search, parts[1]) : num(0));
  }
}

Num model_value_of(Search *search, Ground *term) {
  Known *known = search_know(search, term, 0);
  if (known->valued_round != search->round) {
    known->value = evaluate(search, term);
    known->valued_round = search->round;
  }
  return known->value;
}

static Family *find_family(const Search *search, const void *symbol) {
  vec_each (family, &search->families)
    if (family->symbol == symbol) return family;
  return NULL;
}

const Grounds *model_family(const Search *search, const void *symbol) {
  const Family *family = find_family(search, symbol);
  return family ? &family->calls : NULL;
}

static void add_simple(Search *search, Ground *term) {
  if (!ground_is_formula(search->store, term) && term->known->generation > OLDEST_SIMPLE) return;
  Num value = model_value_of(search, term);
  vec_each (other, &search->simple)
    if ((*other)->sort->type == term->sort->type && num_equal((*other)->known->value, value))
      return;
  vec_push(search->round_arena, &search->simple, term);
}

static void add_indexes(Search *search, const Ground *sum) {
  for (int i = 0; sum->kind == GROUND_SUM && sum->count > 1 && i < sum->count; i++) {
    Ground *part = sum->parts[i];
    bool is_new = part->kind == GROUND_CONSTANT && part->known->generation <= OLDEST_SIMPLE;
    vec_each (other, &search->indexes) is_new &= *other != part;
    if (!is_new) continue;
    model_value_of(search, part);
    vec_push(search->round_arena, &search->indexes, part);
  }
}

static void enter_call(Search *search, Ground *call) {
  Arena *arena = search->round_arena;
  Num *values = arena_array(arena, Num, call->count + 1);
  for (int i = 0; i < call->count; i++) values[i] = model_value_of(search, call->parts[i]);
  model_value_of(search, call);
  Key key = {call->head, values, call->count};
  if (!find_family(search, call->head))
    vec_push(arena, &search->families, (Family){.symbol = call->head});
  Grounds *calls = &find_family(search, call->head)->calls;
  Ground *twin = g_hash_table_lookup(search->table, &key);
  if (twin && twin->known->generation <= call->known->generation) return;
  g_hash_table_insert(search->table, arena_copy(arena, &key, sizeof key), call);
  if (!twin) vec_push(arena, calls, call);
  for (int i = 0; twin && i < calls->count; i++)
    if (calls->items[i] == twin) calls->items[i] = call;
}

static void visit(Search *search, Ground *term) {
  Known *known = search_know(search, term, 0);
  if (known->relevant_round == search->round) return;
  known->relevant_round = search->round;
  search->work--;
  Ground **parts = term->parts;
  if (term->kind == GROUND_FORALL) {
    bool holds = num_sign(model_value_of(search, term));
    if (holds) vec_push(search->round_arena, &search->active, term);
    else if (known->witnessed) visit(search, known->witnessed);
    for (int i = 0; holds && i < known->instances.count; i++)
      visit(search, known->instances.items[i]);
  } else if (term->kind == GROUND_IF) {
    visit(search, parts[0]);
    visit(search, parts[num_sign(model_value_of(search, parts[0])) ? 1 : 2]);
  } else if (term->kind == GROUND_AND && !num_sign(model_value_of(search, term))) {
    visit(search, parts[num_sign(model_value_of(search, parts[0]))]);
  } else {
    for (int i = 0; i < term->count; i++) visit(search, parts[i]);
  }
  if (term->kind == GROUND_AT_MOST && !known->generation) add_indexes(search, parts[0]);
  if (term->kind == GROUND_CALL) {
    enter_call(search, term);
    if (term->meaning) visit(search, term->meaning);
  }
  if (term->kind == GROUND_CONSTANT || term->kind == GROUND_CALL) add_simple(search, term);
}

void model_survey(Search *search) {
  if (search->table) g_hash_table_unref(search->table);
  search->table = g_hash_table_new(hash_key, is_same_key);
  arena_reset(search->round_arena);
  search->round++;
  search->families.count = search->families.capacity = 0;
  search->candidates.count = search->candidates.capacity = 0;
  search->active = search->simple = search->indexes = (Grounds){0};
  Ground *zero = ground_number(search->store, num(0));
  search_know(search, zero, 0);
  add_simple(search, zero);
  vec_each (root, &search->roots) visit(search, *root);
}

static bool was_matched(const Guess *guess, Num value) {
  for (int i = 0; i < guess->matched_count; i++)
    for (int j = 0; j < guess->matched[i]->count; j++) {
      const Known *known = guess->matched[i]->parts[j]->known;
      if (known && num_equal(known->value, value)) return true;
    }
  return false;
}

static bool guess_call(Guess *guess, Ground *call, Num *value) {
  Num values[MOST_ARGUMENTS];
  bool is_known = call->count <= MOST_ARGUMENTS;
  for (int i = 0; is_known && i < call->count; i++)
    is_known = model_guess(guess, call->parts[i], &values[i]);
  const Ground *found =
      is_known ? g_hash_table_lookup(guess->search->table, &(Key){call->head, values, call->count})
               : NULL;
  if (found) {
    *value = found->known->value;
    return true;
  }
  guess->missing++;
  guess->is_novel |= !is_known;
  for (int i = 0; is_known && i < call->count; i++)
    guess->is_novel |= call->parts[i]->kind != GROUND_BOUND &&
                       call->parts[i]->lowest != GROUND_CLOSED && !was_matched(guess, values[i]);
  return false;
}

static bool guess_conjunction(Guess *guess, const Ground *term, Num *value) {
  bool is_known = true;
  for (int i = 0; i < term->count; i++) {
    if (!model_guess(guess, term->parts[i], value)) is_known = false;
    else if (!num_sign(*value)) return true;
  }
  *value = num(1);
  return is_known;
}

static bool guess_anew(Guess *guess, Ground *term, Num *value) {
  Num first = num(0), second = num(0);
  bool is_known = true;
  switch (term->kind) {
  case GROUND_CONSTANT: *value = model_value_of(guess->search, term); return true;
  case GROUND_BOUND: *value = guess->values[num_int64(term->constant)]; return true;
  case GROUND_CALL: return guess_call(guess, term, value);
  case GROUND_FORALL: guess->missing++; return false;
  case GROUND_AND: return guess_conjunction(guess, term, value);
  case GROUND_IF:
    if (model_guess(guess, term->parts[0], &first))
      return model_guess(guess, term->parts[num_sign(first) ? 1 : 2], value);
    model_guess(guess, term->parts[1], &first);
    model_guess(guess, term->parts[2], &first);
    return false;
  case GROUND_SUM:
    *value = term->constant;
    for (int i = 0; i < term->count; i++) {
      if (model_guess(guess, term->parts[i], &first))
        *value = num_add(*value, num_multiply(term->factors[i], first));
      else is_known = false;
    }
    return is_known;
  default:
    is_known = model_guess(guess, term->parts[0], &first);
    if (term->count > 1) is_known &= model_guess(guess, term->parts[1], &second);
    if (is_known) *value = combine(term, first, second);
    return is_known;
  }
}

bool model_guess(Guess *guess, Ground *term, Num *value) {
  Search *search = guess->search;
  const Known *known = term->known;
  if (known && known->relevant_round == search->round) {
    *value = model_value_of(search, term);
    return true;
  }
  return --search->work > 0 && guess_anew(guess, term, value);
}

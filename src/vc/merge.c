// Where paths meet.
#include "vc/generator.h"

typedef struct {
  Vc *vc;
  VcOutcomes outcomes;
  const ProveFacts *shared; // by all of them
  FoTerm **terms;           // room for one from each
  FoTerm *bounds;           // on merged integers, which hold on every path
} Merge;

static int count_of(const ProveFacts *facts) { return facts ? facts->count : 0; }

static const ProveFacts *shared_facts(const ProveFacts *a, const ProveFacts *b) {
  while (a != b) {
    if (count_of(a) > count_of(b)) a = a->next;
    else b = b->next;
  }
  return a;
}

static bool read_small(const FoTerm *term, int64_t *value) {
  return term->kind == FO_LITERAL &&
         g_ascii_string_to_signed(term->text, 10, 0, INT32_MAX, value, NULL);
}

// Follows the equations among `facts`, back to those that all paths share.
static VcRange range_of(const Merge *merge, FoTerm *term, const ProveFacts *facts) {
  for (int64_t offset = 0, step;;) {
    if (read_small(term, &step)) return (VcRange){NULL, offset + step, offset + step};
    const VcRange *known = g_hash_table_lookup(merge->vc->ranges, term);
    if (known) return (VcRange){known->base, known->least + offset, known->most + offset};
    const char *sign = term->kind == FO_CALL ? term->symbol->builtin : NULL;
    if (sign && strchr("+-", *sign) && term->arguments.count == 2 &&
        read_small(term->arguments.items[1], &step)) {
      offset += *sign == '+' ? step : -step;
      term = term->arguments.items[0];
      continue;
    }
    while (facts != merge->shared &&
           (facts->formula->kind != FO_EQUAL || facts->formula->arguments.items[0] != term))
      facts = facts->next;
    if (facts == merge->shared) return (VcRange){term, offset, offset};
    term = facts->formula->arguments.items[1], facts = facts->next;
  }
}

static FoTerm *shifted_term(FoLogic *logic, FoTerm *base, int64_t offset) {
  FoTerm *number = fo_integer(logic, arena_format(logic->arena, "%" G_GINT64_FORMAT, offset));
  return base ? fo_builtin(logic, "+", logic->integer, base, number) : number;
}

// A counter that each path moves by a constant lies between the least move and the greatest. That
// spares a prover the cases, whose number doubles with each `if`.
static void bound_counter(Merge *merge, FoTerm *merged) {
  FoLogic *logic = merge->vc->logic;
  VcRange all = {NULL, INT64_MAX, INT64_MIN};
  for (int i = 0; i < merge->outcomes.count; i++) {
    VcRange own = range_of(merge, merge->terms[i], merge->outcomes.items[i].state.facts);
    if (i && own.base != all.base) return;
    all = (VcRange){own.base, MIN(all.least, own.least), MAX(all.most, own.most)};
  }
  g_hash_table_insert(merge->vc->ranges, merged, arena_copy(logic->arena, &all, sizeof all));
  FoTerm *low =
      fo_builtin(logic, "<=", logic->boolean, shifted_term(logic, all.base, all.least), merged);
  FoTerm *high =
      fo_builtin(logic, "<=", logic->boolean, merged, shifted_term(logic, all.base, all.most));
  merge->bounds = fo_binary(logic, FO_AND, merge->bounds, fo_binary(logic, FO_AND, low, high));
}

// One term for those in `terms`; NULL if any is NULL.
static FoTerm *merge_terms(Merge *merge) {
  Vc *vc = merge->vc;
  VcOutcomes outcomes = merge->outcomes;
  FoTerm **terms = merge->terms;
  bool are_same = true;
  for (int i = 0; i < outcomes.count; i++) {
    if (!terms[i]) return NULL;
    are_same &= terms[i] == terms[0];
  }
  if (are_same || vc_unit(vc, terms[0]->sort)) return terms[0];
  FoTerm *merged = fo_variable(vc->logic, "joined", terms[0]->sort);
  if (merged->sort->type == vc->logic->integer->type) bound_counter(merge, merged);
  for (int i = 0; i < outcomes.count; i++) {
    const ProveFacts **facts = &outcomes.items[i].state.facts;
    *facts = prove_assume(vc->logic, *facts, fo_binary(vc->logic, FO_EQUAL, merged, terms[i]));
  }
  return merged;
}

static void merge_cell(Merge *merge, const MlRegion *region) {
  Vc *vc = merge->vc;
  VcOutcomes outcomes = merge->outcomes;
  FoTerm **terms = merge->terms;
  if (vc_find_cell(&vc->state.store, region)) return;
  vec_each (outcome, &outcomes)
    if (!vc_find_cell(&outcome->state.store, region)) return;
  VcCell cell = vc_new_cell(vc, region);
  for (int field = 0; field < region->parts.count; field++) {
    const MlRegion *part = vc_object_at(region, field);
    if (part) merge_cell(merge, part);
    for (int i = 0; i < outcomes.count; i++)
      terms[i] = vc_find_cell(&outcomes.items[i].state.store, region)->fields[field];
    cell.fields[field] = part ? vc_whole_of(&vc->state.store, part) : merge_terms(merge);
  }
  bool is_packed = true;
  for (int i = 0; i < outcomes.count; i++)
    is_packed &= (terms[i] = vc_whole_of(&outcomes.items[i].state.store, region)) != NULL;
  bool is_opaque = ml_type_of(region->sort)->flags & ML_IS_OPAQUE;
  if (is_packed && is_opaque) cell.whole = merge_terms(merge);
  vc_put_cell(vc, cell);
  if (is_packed && !is_opaque) vc_pack(vc, (VcFrame){0}, (VcValue){.region = region});
}

// If two outcomes know no more than a test and its negation, that test; else NULL.
static FoTerm *only_test(VcOutcomes outcomes) {
  const ProveFacts *yes = outcomes.items[0].state.facts, *no = outcomes.items[1].state.facts;
  bool are_opposite = outcomes.count == 2 && yes && no && yes->next == no->next &&
                      no->formula->kind == FO_NOT &&
                      no->formula->arguments.items[0] == yes->formula;
  return are_opposite ? yes->formula : NULL;
}

static FoTerm *path_between(FoLogic *logic, const ProveFacts *start, const ProveFacts *end,
                            FoTerm *then) {
  for (; end != start; end = end->next) then = fo_binary(logic, FO_AND, end->formula, then);
  return then;
}

// That one of the paths was taken. Each case of a long `match` knows that the earlier ones failed,
// so among many paths what the later ones share is said only once.
static FoTerm *choice_of(const Merge *merge) {
  enum { MOST_FLAT_PATHS = 32 };
  FoLogic *logic = merge->vc->logic;
  const ProveFacts *later = vec_last(&merge->outcomes)->state.facts;
  FoTerm *choice = logic->truth;
  for (int i = merge->outcomes.count - 2; i >= 0; i--) {
    const ProveFacts *own = merge->outcomes.items[i].state.facts;
    const ProveFacts *fork =
        merge->outcomes.count > MOST_FLAT_PATHS ? shared_facts(own, later) : merge->shared;
    choice = fo_term(logic, FO_OR, logic->boolean,
                     fo_terms(logic, path_between(logic, fork, own, logic->truth),
                              path_between(logic, fork, later, choice)));
    choice->is_join = true;
    later = fork;
  }
  return choice;
}

VcValue vc_merge(Vc *vc, VcOutcomes outcomes) {
  vc->state = outcomes.count == 1 ? outcomes.items[0].state : (VcState){.is_dead = !outcomes.count};
  if (outcomes.count < 2) return outcomes.count ? outcomes.items[0].value : (VcValue){0};
  FoTerm **terms = arena_array(vc->arena, FoTerm *, outcomes.count);
  Merge merge = {vc, outcomes, vec_last(&outcomes)->state.facts, terms, vc->logic->truth};
  for (int i = outcomes.count - 2; i >= 0; i--)
    merge.shared = shared_facts(merge.shared, outcomes.items[i].state.facts);
  vec_each (cell, &outcomes.items[0].state.store) merge_cell(&merge, cell->region);
  for (int i = 0; i < outcomes.count; i++) terms[i] = outcomes.items[i].value.term;
  FoTerm *test = only_test(outcomes);
  if (test && terms[0] && terms[1] && terms[0]->sort->type == vc->logic->boolean->type) {
    vc->state.facts = outcomes.items[0].state.facts->next;
    return (VcValue){.term = fo_if(vc->logic, test, terms[0], terms[1])};
  }
  VcValue value = {merge_terms(&merge), outcomes.items[0].value.region};
  vc->state.facts = prove_assume(vc->logic, prove_assume(vc->logic, merge.shared, merge.bounds),
                                 choice_of(&merge));
  return value;
}

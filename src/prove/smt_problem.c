// Chooses the axioms that bear on a goal, and the types at which to state them.
#include "prove/smt.h"

enum { MOST_ROUNDS = 8, DEEPEST_INSTANCE = 4, MOST_INSTANCES = 1000 };

const ProveFacts *prove_assume(FoLogic *logic, const ProveFacts *facts, FoTerm *formula) {
  if (formula == logic->truth) return facts;
  return arena_copy(logic->arena, &(ProveFacts){formula, facts, facts ? facts->count + 1 : 1},
                    sizeof *facts);
}

static bool is_same_instance(const FoTerm *a, const FoTerm *b) {
  bool is_same = a->symbol == b->symbol;
  for (int i = 0; is_same && i < a->instance.count; i++)
    is_same = fo_sort_equal(a->instance.items[i], b->instance.items[i]);
  return is_same;
}

static void gather_calls(FoLogic *logic, FoTerm *term, FoTerms *calls) {
  vec_each (argument, &term->arguments) gather_calls(logic, *argument, calls);
  if (term->kind != FO_CALL || term->symbol->builtin || term->symbol->data) return;
  vec_each (known, calls)
    if (is_same_instance(*known, term)) return;
  vec_push(logic->arena, calls, term);
  if (term->symbol->id <= calls->items[0]->symbol->id) return;
  *vec_last(calls) = calls->items[0];
  calls->items[0] = term;
}

const ProveAxiom *prove_axiom(FoLogic *logic, FoTerm *formula, FoSorts variables,
                              ProveRelevance relevance) {
  ProveAxiom axiom = {formula, variables, .relevance = relevance};
  gather_calls(logic, formula, &axiom.calls);
  return arena_copy(logic->arena, &axiom, sizeof axiom);
}

typedef struct {
  SmtWriter *writer;
  const ProveAxiom *axiom;
  int number, reached_count, *instances;
} Use;

// `sorts` has what each variable of the axiom stands for, or NULL.
static bool match(const Use *use, FoSort *pattern, FoSort *sort, FoSort **sorts) {
  pattern = fo_sort_head(pattern), sort = fo_sort_head(sort);
  for (int i = 0; i < use->axiom->variables.count; i++) {
    if (use->axiom->variables.items[i] != pattern) continue;
    if (!sorts[i]) sorts[i] = sort;
    return fo_sort_equal(sorts[i], sort) && smt_sort_depth(sort) <= DEEPEST_INSTANCE;
  }
  bool fits = pattern->type ? pattern->type == sort->type : pattern == sort;
  for (int i = 0; fits && i < pattern->arguments.count; i++)
    fits = match(use, pattern->arguments.items[i], sort->arguments.items[i], sorts);
  return fits;
}

static void state(const Use *use, FoSort **sorts) {
  const ProveAxiom *axiom = use->axiom;
  FoSorts instance = {sorts, axiom->variables.count, axiom->variables.count};
  const char *key = arena_format(use->writer->logic->arena, "axiom %s",
                                 smt_key(use->writer, use->number, instance));
  if (!g_hash_table_add(use->writer->names, (void *)key) || ++*use->instances > MOST_INSTANCES)
    return;
  smt_assert(use->writer, instance.count ? fo_substitute(use->writer->logic, axiom->formula,
                                                         (FoInstance){axiom->variables, instance},
                                                         (FoTerms){0}, (FoTerms){0})
                                         : axiom->formula);
}

// Matches the axiom's calls, from `index` on, against those that the problem has.
static void instantiate(const Use *use, int index, FoSort **sorts, bool has_match) {
  const ProveAxiom *axiom = use->axiom;
  bool is_bound = true;
  for (int i = 0; i < axiom->variables.count; i++) is_bound &= sorts[i] != NULL;
  bool is_last = index == axiom->calls.count;
  if (is_bound && (has_match ? is_last || axiom->relevance != PROVE_IF_ALL
                             : !axiom->calls.count && axiom->relevance == PROVE_IF_ANY)) {
    state(use, sorts);
    return;
  }
  if (is_last || *use->instances > MOST_INSTANCES) return;
  const FoTerm *call = axiom->calls.items[index];
  bool was_needless = has_match && axiom->relevance != PROVE_IF_ALL && !call->instance.count;
  for (int i = 0; !was_needless && i < use->reached_count; i++) {
    const FoTerm *reached = use->writer->reached.items[i];
    if (reached->symbol != call->symbol) continue;
    FoSort **more = arena_copy(use->writer->logic->arena, sorts,
                               sizeof *sorts * (size_t)(axiom->variables.count + 1));
    bool fits = true;
    for (int j = 0; fits && j < call->instance.count; j++)
      fits = match(use, call->instance.items[j], reached->instance.items[j], more);
    if (fits) instantiate(use, index + 1, more, true);
    if (fits && has_match &&
        memcmp(more, sorts, sizeof *sorts * (size_t)axiom->variables.count) == 0)
      return;
  }
  if (axiom->relevance == PROVE_IF_ANY || (axiom->relevance == PROVE_IF_LAST && index > 0))
    instantiate(use, index + 1, sorts, has_match);
}

char *smt_problem(FoLogic *logic, ProveAxioms axioms, const ProveFacts *facts, FoTerm *goal,
                  bool expands_all, int serial) {
  // Nothing that is made here outlives the text.
  FoLogic scratch = *logic;
  scratch.arena = arena_new();
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  SmtWriter writer = {&scratch,           serial,        expands_all, g_string_new(NULL),
                      g_string_new(NULL), .names = names};
  for (; facts; facts = facts->next) vec_push(scratch.arena, &writer.pending, facts->formula);
  smt_assert(&writer, fo_not(&scratch, goal));
  for (int round = 0, count = -1, instances = 0;
       round < MOST_ROUNDS && count < writer.reached.count; round++) {
    count = writer.reached.count;
    for (int i = axioms.count - 1; i >= 0; i--) {
      Use use = {&writer, axioms.items[i], i, writer.reached.count, &instances};
      instantiate(&use, 0, arena_array(scratch.arena, FoSort *, use.axiom->variables.count + 1),
                  false);
    }
  }
  arena_free(scratch.arena);
  g_string_append(writer.declarations, writer.assertions->str);
  g_string_free(writer.assertions, TRUE);
  return g_string_free(writer.declarations, FALSE);
}

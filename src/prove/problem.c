// Chooses the axioms that bear on a goal, and the types at which to state them.
#include "prove/problem.h"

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
  while (term->kind == FO_BY || term->kind == FO_SO) term = term->arguments.items[0];
  vec_each (argument, &term->arguments) {
    gather_calls(logic, *argument, calls);
    if (term->kind == FO_TRIGGER && (*argument)->kind == FO_CALL)
      (*argument)->symbol->is_trigger = true;
  }
  if (term->kind != FO_CALL || (term->symbol->builtin && !term->symbol->is_bitwise) ||
      term->symbol->data)
    return;
  vec_each (known, calls)
    if (is_same_instance(*known, term)) return;
  vec_push(logic->arena, calls, term);
}

// Puts the call of the last symbol that `term` has among those that make the axiom relevant.
static void add_opener(FoLogic *logic, ProveAxiom *axiom, FoTerm *term) {
  FoTerms calls = {0};
  gather_calls(logic, term, &calls);
  const FoTerm *last = NULL;
  vec_each (call, &calls)
    if (!last || (*call)->symbol->id > last->symbol->id) last = *call;
  FoTerm **all = axiom->calls.items;
  for (int i = axiom->openers; last && i < axiom->calls.count; i++) {
    if (!is_same_instance(all[i], last)) continue;
    FoTerm *opener = all[i];
    all[i] = all[axiom->openers];
    all[axiom->openers++] = opener;
  }
}

ProveAxiom *prove_axiom(FoLogic *logic, FoTerm *formula, FoSorts variables,
                        ProveRelevance relevance) {
  ProveAxiom axiom = {formula, variables, .relevance = relevance};
  gather_calls(logic, formula, &axiom.calls);
  for (int i = 1; formula->kind == FO_FORALL && i < formula->arguments.count; i++)
    add_opener(logic, &axiom, formula->arguments.items[i]);
  if (!axiom.openers) add_opener(logic, &axiom, formula);
  // A lemma with triggers may use abbreviations that the problem does not.
  for (int i = axiom.calls.count - 1; relevance == PROVE_IF_ALL && i >= axiom.openers; i--) {
    const FoSymbol *symbol = axiom.calls.items[i]->symbol;
    if (formula->arguments.count > 1 && formula->kind == FO_FORALL && symbol->definition &&
        !symbol->is_recursive && !symbol->is_trigger)
      vec_remove(&axiom.calls, i);
  }
  if (relevance == PROVE_IF_ANY) axiom.openers = axiom.calls.count;
  return arena_copy(logic->arena, &axiom, sizeof axiom);
}

typedef struct {
  ProblemWriter *writer;
  const ProveAxiom *axiom;
  int number, reached_count, *instances;
} Use;

// `sorts` has what each variable of the axiom stands for, or NULL.
static bool match(const Use *use, FoSort *pattern, FoSort *sort, FoSort **sorts) {
  pattern = fo_sort_head(pattern), sort = fo_sort_head(sort);
  for (int i = 0; i < use->axiom->variables.count; i++) {
    if (use->axiom->variables.items[i] != pattern) continue;
    if (!sorts[i]) sorts[i] = sort;
    return fo_sort_equal(sorts[i], sort) && problem_sort_depth(sort) <= DEEPEST_INSTANCE;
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
                                 problem_key(use->writer, use->number, instance));
  if (!g_hash_table_add(use->writer->names, (void *)key) || ++*use->instances > MOST_INSTANCES)
    return;
  g_array_append_val(use->writer->sources, axiom->source);
  if (axiom->is_lemma) use->writer->features |= PROVE_HAS_LEMMAS;
  problem_assert(use->writer, instance.count
                                  ? fo_substitute(use->writer->logic, axiom->formula,
                                                  (FoInstance){axiom->variables, instance},
                                                  (FoTerms){0}, (FoTerms){0})
                                  : axiom->formula);
}

// Matches the axiom's calls, from `index` on, against those that the problem has.
static void instantiate(const Use *use, int index, FoSort **sorts, bool has_match) {
  const ProveAxiom *axiom = use->axiom;
  bool needs_all =
      axiom->relevance == PROVE_IF_ALL && !(use->writer->transformations & PROVE_FAR_LEMMAS);
  bool is_bound = true;
  for (int i = 0; i < axiom->variables.count; i++) is_bound &= sorts[i] != NULL;
  bool is_last = index == axiom->calls.count;
  if (is_bound && (has_match ? is_last || !needs_all
                             : !axiom->calls.count && axiom->relevance == PROVE_IF_ANY)) {
    state(use, sorts);
    return;
  }
  if (is_last || *use->instances > MOST_INSTANCES) return;
  const FoTerm *call = axiom->calls.items[index];
  bool was_needless = has_match && !needs_all && !call->instance.count;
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
  if (!needs_all && (has_match || index + 1 < axiom->openers))
    instantiate(use, index + 1, sorts, has_match);
}

static bool is_removed(const ProblemWriter *writer, const ProveAxiom *axiom) {
  vec_each (name, &writer->driver->removed_axioms)
    if (g_strcmp0(*name, axiom->path) == 0) return true;
  // The library says nothing of bit vectors alone that such a prover does not know.
  bool is_known = axiom->is_from_library && axiom->calls.count;
  vec_each (call, &axiom->calls) is_known &= problem_is_builtin(writer, (*call)->symbol);
  if (is_known) return true;
  return writer->transformations & PROVE_DROP_QUANTIFIERS && fo_has_quantifier(axiom->formula);
}

enum { OWN_AXIOMS = 1, OWN_LEMMAS = 2, LIBRARY_AXIOMS = 4, LIBRARY_LEMMAS = 8 };

static unsigned class_of(const ProveAxiom *axiom) {
  return (axiom->is_from_library ? LIBRARY_AXIOMS : OWN_AXIOMS) << axiom->is_lemma;
}

// Each round may bring symbols that call for more axioms, but for none of the classes `near`.
static void add_axioms(ProblemWriter *writer, ProveAxioms axioms, unsigned classes, unsigned near) {
  int first_count = writer->reached.count;
  for (int round = 0, count = -1, instances = 0;
       round < MOST_ROUNDS && count < writer->reached.count; round++) {
    count = writer->reached.count;
    for (int i = axioms.count - 1; i >= 0; i--) {
      const ProveAxiom *axiom = axioms.items[i];
      bool is_near = class_of(axiom) & near;
      if (!(class_of(axiom) & classes) || (is_near && round) || is_removed(writer, axiom)) continue;
      Use use = {writer, axiom, i, is_near ? first_count : writer->reached.count, &instances};
      instantiate(&use, 0, arena_array(writer->logic->arena, FoSort *, axiom->variables.count + 1),
                  false);
    }
  }
}

static void unfold_sighted(ProblemWriter *writer) {
  FoTerms calls = writer->sighted;
  writer->sighted = (FoTerms){0};
  vec_each (call, &calls)
    problem_assert(writer,
                   fo_binary(writer->logic, FO_EQUAL, *call, fo_unfold(writer->logic, *call)));
}

static void add_part(ProblemWriter *writer, ProveAxioms axioms, ProvePart part) {
  unsigned transformations = writer->transformations;
  unsigned lemmas = transformations & PROVE_DROP_LEMMAS ? 0 : OWN_LEMMAS | LIBRARY_LEMMAS;
  FoTerm *denial = fo_not(writer->logic, part.formula);
  problem_add_likenesses(writer, axioms, part.formula);
  if (transformations & PROVE_GUESS_WITNESSES) problem_add_witnesses(writer, axioms, part);
  writer->hides_recursion = transformations & PROVE_HIDE_RECURSION;
  if (transformations & PROVE_NEAR_LEMMAS) {
    problem_assert(writer, denial);
    denial = writer->logic->truth;
    add_axioms(writer, axioms, lemmas, lemmas);
    lemmas = 0;
    writer->hides_recursion = true;
  }
  problem_add_facts(writer, part);
  problem_assert(writer, denial);
  unfold_sighted(writer);
  // What only the library's axioms speak of needs none of its lemmas.
  add_axioms(writer, axioms, OWN_AXIOMS | (lemmas & OWN_LEMMAS), 0);
  add_axioms(writer, axioms, OWN_AXIOMS | LIBRARY_AXIOMS | lemmas,
             transformations & PROVE_FAR_LEMMAS ? 0 : LIBRARY_LEMMAS);
}

Problem problem_write(FoLogic *logic, const ProveAttempt *attempt, ProveAxioms axioms,
                      ProvePart part, ProveShown shown, int serial) {
  // Nothing that is made here outlives the text.
  FoLogic scratch = *logic;
  scratch.arena = arena_new();
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  ProblemWriter writer = {&scratch,
                          attempt->driver,
                          attempt->driver->syntax,
                          attempt->transformations,
                          .serial = serial,
                          .declarations = g_string_new(NULL),
                          .assertions = g_string_new(NULL),
                          .sources = g_array_new(FALSE, FALSE, sizeof(int)),
                          .names = names};
  GString *questions = g_string_new(NULL);
  vec_each (value, &shown) {
    problem_write_term(&writer, g_string_append(questions, "(eval "), value->term);
    g_string_append(questions, ")(echo \"|\")");
  }
  add_part(&writer, axioms, part);
  vec_each (call, &writer.reached) g_array_append_val(writer.sources, (*call)->symbol->source);
  arena_free(scratch.arena);
  g_string_append(writer.declarations, writer.assertions->str);
  g_string_free(writer.assertions, TRUE);
  return (Problem){g_string_free(writer.declarations, FALSE), g_string_free(questions, FALSE),
                   writer.features, writer.sources};
}

void problem_clear(Problem *problem) {
  g_free(problem->text);
  g_free(problem->questions);
  g_array_unref(problem->sources);
}

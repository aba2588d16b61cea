// Chooses among the facts. Those that can be instantiated are what a prover drowns in.
#include "prove/problem.h"

enum { NEAR_FACTS = 5, DEEPEST_DEFINITION = 3 };

typedef struct {
  FoTerm *formula;
  double likeness;
} Candidate;

typedef struct {
  ProblemWriter *writer;
  GHashTable *wanted; // the marks of the goal
  VEC(Candidate) candidates;
  GHashTable *dropped;
} Filter;

static bool is_open(const FoTerm *term, int depth) {
  vec_each (argument, &term->arguments)
    if (is_open(*argument, depth)) return true;
  const FoSymbol *symbol = term->kind == FO_CALL ? term->symbol : NULL;
  if (!symbol || symbol->builtin) return term->kind == FO_FORALL || term->kind == FO_EXISTS;
  return symbol->rules.count ||
         (symbol->definition && !symbol->is_recursive && depth < DEEPEST_DEFINITION &&
          is_open(symbol->definition, depth + 1));
}

// A term is marked by its symbols, its constants, and the sorts of the maps that it reads.
static void gather_marks(const FoTerm *term, GHashTable *marks, int depth) {
  vec_each (argument, &term->arguments) gather_marks(*argument, marks, depth);
  if (term->kind == FO_VARIABLE && !depth) g_hash_table_add(marks, (void *)term);
  if (term->kind == FO_SELECT && term->sort->type) g_hash_table_add(marks, term->sort->type);
  vec_each (variable, &term->bound) g_hash_table_remove(marks, *variable);
  if (term->kind == FO_CALL && !term->symbol->builtin && g_hash_table_add(marks, term->symbol) &&
      term->symbol->definition && depth < DEEPEST_DEFINITION)
    gather_marks(term->symbol->definition, marks, depth + 1);
}

static double likeness_to_goal(const Filter *filter, const FoTerm *formula) {
  g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
  gather_marks(formula, marks, 0);
  GHashTableIter each;
  void *mark;
  double shared = 0;
  for (g_hash_table_iter_init(&each, marks); g_hash_table_iter_next(&each, &mark, NULL);)
    shared += g_hash_table_contains(filter->wanted, mark);
  return shared / (g_hash_table_size(marks) + g_hash_table_size(filter->wanted) - shared + 1);
}

static bool is_compound(const FoTerm *formula) {
  return formula->kind == FO_AND || formula->is_join;
}

// Keeps the candidates in order of likeness, and then of age.
static void add_candidates(Filter *filter, FoTerm *formula) {
  for (int i = formula->arguments.count - 1; is_compound(formula) && i >= 0; i--)
    add_candidates(filter, formula->arguments.items[i]);
  if (is_compound(formula) || !is_open(formula, 0)) return;
  Candidate candidate = {formula, likeness_to_goal(filter, formula)};
  vec_push(filter->writer->logic->arena, &filter->candidates, candidate);
  Candidate *place = vec_last(&filter->candidates);
  for (; place > filter->candidates.items && place[-1].likeness < candidate.likeness; place--)
    *place = place[-1];
  *place = candidate;
  if (filter->candidates.count > NEAR_FACTS)
    g_hash_table_add(filter->dropped, filter->candidates.items[--filter->candidates.count].formula);
}

// A formula that the fact implies.
static FoTerm *weaken(const Filter *filter, FoTerm *formula) {
  FoLogic *logic = filter->writer->logic;
  if (is_compound(formula))
    return fo_binary(logic, formula->kind, weaken(filter, formula->arguments.items[0]),
                     weaken(filter, formula->arguments.items[1]));
  bool is_dropped = filter->writer->transformations & PROVE_DROP_QUANTIFIERS
                        ? fo_has_quantifier(formula)
                        : g_hash_table_contains(filter->dropped, formula);
  return is_dropped ? logic->truth : formula;
}

void problem_add_facts(ProblemWriter *writer, ProvePart part) {
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
  Filter filter = {writer, wanted, .dropped = dropped};
  if (writer->transformations & PROVE_NEAR_FACTS) {
    gather_marks(part.formula, wanted, 0);
    // The newest plain facts are often the premises of the goal.
    const ProveFacts *fact = part.facts;
    for (int i = 0; fact && i < 2 && !is_compound(fact->formula); i++, fact = fact->next)
      gather_marks(fact->formula, wanted, 0);
    for (fact = part.facts; fact; fact = fact->next) add_candidates(&filter, fact->formula);
    if (g_hash_table_size(dropped)) writer->features |= PROVE_HAS_FAR_FACTS;
  }
  bool keeps_all = !(writer->transformations & (PROVE_NEAR_FACTS | PROVE_DROP_QUANTIFIERS));
  for (const ProveFacts *fact = part.facts; fact; fact = fact->next)
    vec_push(writer->logic->arena, &writer->pending,
             keeps_all ? fact->formula : weaken(&filter, fact->formula));
}

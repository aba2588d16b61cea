#include "certify/countermodel.h"

#include "arith/arith.h"

enum { EVALUATION_STEPS = 8000000 };

// Far from the numbers of a model, and from each other's small multiples.
static const int64_t FIRST_UNUSED = 1000003, UNUSED_SPACING = 1009;

typedef struct {
  Transcript transcript; // first, so that a branch can find the rest
  const FlatEntailment *entailment;
  const Model *model;
} Refuter;

// Gives values to the unknowns that the evaluation left free.
static bool complete_store(Store *store, Theory *theory) {
  Ints unknowns = {0};
  TermMap solution = {0};
  Terms residue = store_residue(store, theory->arena, theory, &unknowns);
  if (residue.count && !arith_model(theory->arena, &residue, &solution)) return false;
  for (int i = 0; i < unknowns.count; i++) {
    Term value = term_map_get(&solution, theory_variable(theory, SORT_INTEGER, i, false));
    if (value && !store_bind(store, unknowns.items[i], num_int64(term_constant(value))))
      return false;
  }
  int64_t unused = FIRST_UNUSED, value;
  for (int i = 0; i < store->unknowns.count; i++)
    if (!store_value(store, i, &value) && !store_bind(store, i, unused += UNUSED_SPACING))
      return false;
  return true;
}

static json_t *values_tree(const Store *store, int first, int end) {
  json_t *list = json_array();
  for (int i = first; i < end; i++) {
    int64_t value;
    store_value(store, i, &value);
    json_array_append_new(list, tree_make("Const", "n", num(value)));
  }
  return list;
}

// Frames the cells, and folds them as the evaluator has unfolded the premise.
static json_t *show_premise(Refuter *refuter) {
  Theory *theory = refuter->entailment->theory;
  Evaluator *evaluator = evaluator_new(theory);
  Expansion *expansion = evaluator_expansion(evaluator);
  expansion->most_uses = MOST_STEPS;
  Branch branch = branch_start(&refuter->transcript, &(Sequent){0});
  for (int i = refuter->model->records.count; i > 0; i--)
    branch_write(&branch, tree_make("Frame", "i", i));
  if (evaluator_run(evaluator, refuter->model, &refuter->entailment->premise, false,
                    &(Budget){EVALUATION_STEPS}) != TRUTH_TRUE ||
      !complete_store(&expansion->store, theory))
    transcript_fail(&refuter->transcript, "no values were found for the model's hidden variables");
  for (int i = expansion->uses.count - 1; i >= 0 && !refuter->transcript.failure; i--) {
    const ClauseUse *use = &expansion->uses.items[i];
    int own = use->base + use->symbol->arity;
    int end = use->base + use->symbol->clauses.items[use->clause].variable_count;
    branch_write(&branch, tree_make("Fold", "iitt", use->symbol->index, use->clause,
                                    values_tree(&expansion->store, use->base, own),
                                    values_tree(&expansion->store, own, end)));
  }
  branch_write(&branch, tree_make("Finish", "it", 0, json_array()));
  branch_free(&branch);
  evaluator_free(evaluator);
  return refuter->transcript.steps;
}

// Lower goes first: what has a known address, and records before calls. Records that have been
// located are not ranked.
enum { UNRANKED = 4 };

static int atom_rank(const Atom *atom) {
  const Symbol *symbol = atom->symbol;
  if (atom->is_examined) return UNRANKED;
  for (Arguments rest = symbol->is_record ? 1 : symbol->roots; rest; rest &= rest - 1)
    if (term_is_constant(atom->arguments[__builtin_ctzll(rest)])) return !symbol->is_record;
  return 2 + !symbol->is_record;
}

static int choose_atom(const Formula *formula) {
  int best = -1, best_rank = UNRANKED;
  for (int i = formula->atoms.count - 1; i >= 0; i--) {
    int rank = atom_rank(&formula->atoms.items[i]);
    if (rank < best_rank) best = i, best_rank = rank;
  }
  return best;
}

static bool may_be(const Atom *atom, const Model *model, const Record *record) {
  if (record->symbol != atom->symbol) return false;
  for (int i = 0; i < atom->symbol->arity; i++)
    if (term_is_constant(atom->arguments[i]) &&
        !num_is(term_constant(atom->arguments[i]), model->words.items[record->start + i]))
      return false;
  return true;
}

static void place(Branch *branch, int index, const Model *model, const Record *record) {
  const Atom *atom = &branch->sequent.left.atoms.items[index];
  Term equations[record->symbol->arity];
  for (int i = 0; i < record->symbol->arity; i++)
    equations[i] = term_eq(atom->arguments[i], term_int(model->words.items[record->start + i]));
  branch_assume(branch, equations, record->symbol->arity);
  branch->sequent.left.atoms.items[index].is_examined = true;
}

static void refute(Branch *branch, int premise, const void *context);

// Like branch_divide, with a premise for each cell that the record may be.
static bool locate(Branch *branch, int index, const Model *model) {
  branch_write(branch, tree_make("Locate", "i", branch->labels.items[index]));
  const Record *last = NULL;
  vec_each (record, &model->records) {
    if (!may_be(&branch->sequent.left.atoms.items[index], model, record)) continue;
    if (last && !branch->transcript->failure) {
      Branch premise = branch_copy(branch);
      place(&premise, index, model, last);
      refute(&premise, 0, NULL);
      branch_free(&premise);
    }
    last = record;
  }
  if (last) place(branch, index, model, last);
  return last;
}

static void refute(Branch *branch, int premise, const void *context) {
  (void)premise, (void)context;
  const Refuter *refuter = (Refuter *)branch->transcript;
  const Formula *left = &branch->sequent.left;
  while (!sequent_is_inconsistent(&branch->sequent) && !branch->transcript->failure) {
    int index = choose_atom(left);
    int spare = refuter->model->records.count;
    vec_each (atom, &left->atoms) spare -= atom->symbol->is_record;
    if (spare < 0 || (spare > 0 && index < 0 && refuter->entailment->is_exact)) {
      branch_write(branch, tree_make("Finish", "it", 0, json_array()));
      return;
    }
    if (index < 0) break;
    bool goes_on =
        left->atoms.items[index].symbol->is_record
            ? locate(branch, index, refuter->model)
            : branch_divide(branch, &(Inference){RULE_UNROLL_LEFT, .left = index}, refute, NULL);
    if (!goes_on) return;
  }
  branch_close(branch, -1);
}

static json_t *refute_conclusion(Refuter *refuter, const Clause *conclusion) {
  Theory *theory = refuter->entailment->theory;
  Terms stack = {0};
  for (int i = 0; i < refuter->entailment->variable_count; i++)
    vec_push(theory->arena, &stack, term_int(refuter->model->stack.items[i]));
  Sequent statement = {.variable_count = conclusion->variable_count};
  formula_conjoin(theory->arena, &statement.left, &conclusion->body,
                  &(Instantiation){theory, stack.items, stack.count, 0, false});
  Branch branch = branch_start(&refuter->transcript, &statement);
  refute(&branch, 0, NULL);
  branch_free(&branch);
  return refuter->transcript.steps;
}

static json_t *numbers_tree(const int64_t *numbers, int count) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(list, json_integer(numbers[i]));
  return list;
}

Elaboration elaborate_countermodel(const FlatEntailment *entailment, const Model *model) {
  vec_each (symbol, &entailment->theory->symbols) (*symbol)->always = (Situation){0};
  Argument argument = {.theory = entailment->theory};
  Refuter refuter = {{.argument = &argument}, entailment, model};
  json_t *cells = json_array(), *refutations = json_array();
  vec_each (record, &model->records) {
    const int64_t *words = model->words.items + record->start;
    json_array_append_new(cells, tree_make("Cell", "nit", num(*words), record->symbol->index,
                                           numbers_tree(words + 1, record->symbol->arity - 1)));
  }
  vec_each (conclusion, &entailment->conclusions)
    json_array_append_new(refutations, refute_conclusion(&refuter, conclusion));
  json_t *stack = numbers_tree(model->stack.items, entailment->variable_count);
  return elaboration_of(&refuter.transcript, tree_make("Countermodel", "tttt", stack, cells,
                                                       show_premise(&refuter), refutations));
}

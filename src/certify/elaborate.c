#include "certify/elaborate.h"

#include "certify/frame.h"
#include "certify/summary_proof.h"

typedef struct {
  int number; // in the evidence, plus 1; 0 if it is not used
  int rank;   // plus 1, once it is known
  Ints level_uses;
} Usage;

typedef struct {
  Transcript transcript; // first, so that a branch can find the rest
  const FlatEntailment *entailment;
  Arena *arena;
  Usage *usages;
  Ints used;
  Reading reading;   // of the proof that is being written
  Usage *user;       // its lemma, or NULL
  int witness_count; // its first slots are the existential variables of its conclusion
} Elaborator;

static Elaborator *elaborator_of(const Branch *branch) { return (Elaborator *)branch->transcript; }

static void note_existentials(Terms *found, const Term *terms, int count) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < term_node(terms[i])->count; j++) {
      Term variable = term_node(terms[i])->monomials[j].variable;
      if (!variable_is_existential(variable)) continue;
      found->items[variable_number(variable)] = variable;
      found->count = MAX(found->count, variable_number(variable) + 1);
    }
}

// Those of a formula, each at the index of its number, up to the last; elsewhere 0.
static Terms find_existentials(Arena *arena, const Formula *formula, int variable_count) {
  Terms found = {arena_array(arena, Term, variable_count), 0, variable_count};
  for (int i = 0; i < variable_count; i++) found.items[i] = TERM_ZERO;
  note_existentials(&found, formula->facts.items, formula->facts.count);
  vec_each (atom, &formula->atoms) note_existentials(&found, atom->arguments, atom->symbol->arity);
  return found;
}

static void note_unrolling(Branch *branch, const Inference *inference) {
  Sequent *sequent = &branch->sequent;
  Theory *theory = branch->transcript->argument->theory;
  const Atom *atom = &sequent->right.atoms.items[inference->right];
  const Clause *clause = &atom->symbol->clauses.items[inference->clause];
  int arity = atom->symbol->arity;
  vec_push(branch->arena, &branch->unrollings,
           (Unrolling){atom->symbol, inference->clause, sequent->slots.count});
  for (int i = 0; i < arity; i++) vec_push(branch->arena, &sequent->slots, atom->arguments[i]);
  Terms own = sequent_universals(
      branch->arena, &(Sequent){.left = clause->body, .variable_count = clause->variable_count});
  Instantiation how = {theory, NULL, 0, sequent->variable_count - arity, true};
  for (int i = arity; i < own.count; i++)
    vec_push(branch->arena, &sequent->slots, term_instantiate(own.items[i], &how));
}

static void write_hypothesis(Branch *branch, Term fact) {
  if (!term_has_existential(fact)) {
    branch_establish(branch, fact);
    return;
  }
  vec_push(branch->arena, &branch->avoidances, branch->sequent.slots.count);
  vec_push(branch->arena, &branch->sequent.slots, fact);
}

static int last_existential(Term fact) {
  int last = -1;
  for (int i = 0; i < term_node(fact)->count; i++) {
    Term variable = term_node(fact)->monomials[i].variable;
    if (variable_is_existential(variable)) last = MAX(last, variable_number(variable));
  }
  return last;
}

// The existential variables that are left become new ones of Coq's, in the order of their numbers.
// Each disequation is met by its last.
static void write_avoidances(Branch *branch) {
  const Sequent *sequent = &branch->sequent;
  int offset = sequent->variable_count;
  Formula pending = {0};
  vec_each (slot, &branch->avoidances)
    vec_push(branch->arena, &pending.facts, sequent->slots.items[*slot]);
  Terms variables = find_existentials(branch->arena, &pending, offset);
  vec_each (variable, &variables) {
    if (*variable == TERM_ZERO) continue;
    Terms others = {0};
    vec_each (fact, &pending.facts) {
      if (last_existential(*fact) != variable_number(*variable)) continue;
      Num factor = term_coefficient(*fact, *variable);
      if (!num_is(num_abs(factor), 1))
        transcript_fail(branch->transcript, "its proof chooses a multiple to avoid a value");
      vec_push(branch->arena, &others,
               term_add_scaled(*variable, num_negate(factor), term_operand(*fact)));
    }
    branch_write(branch, tree_make("Avoid", "it", offset + variable_number(*variable),
                                   flat_sums_tree(others.items, others.count, offset)));
  }
  vec_each (fact, &pending.facts)
    if (!term_has_existential(*fact)) branch_establish(branch, *fact);
}

static void write_axiom(Branch *branch) {
  const Elaborator *elaborator = elaborator_of(branch);
  const Sequent *sequent = &branch->sequent;
  int offset = sequent->variable_count, conclusion = elaborator->reading.conclusion;
  Terms witnesses = {sequent->slots.items, elaborator->witness_count, 0};
  write_avoidances(branch);
  for (int i = branch->unrollings.count - 1; i >= 0; i--) {
    const Unrolling *each = &branch->unrollings.items[i];
    int arity = each->symbol->arity;
    Term *arguments = sequent->slots.items + each->slot;
    int count = each->symbol->clauses.items[each->clause].variable_count - arity;
    if (each->symbol == elaborator->reading.choice) {
      conclusion = each->clause;
      witnesses = (Terms){arguments + arity, count, 0};
      continue;
    }
    branch_write(branch, tree_make("Fold", "iitt", each->symbol->index, each->clause,
                                   flat_sums_tree(arguments, arity, offset),
                                   flat_sums_tree(arguments + arity, count, offset)));
  }
  if (elaborator->reading.frames) {
    const Term *variables = sequent->slots.items + elaborator->witness_count;
    conclusion = frame_conclude(branch, elaborator->entailment, variables, &witnesses,
                                elaborator->reading.frames);
  }
  branch_write(branch, tree_make("Finish", "it", conclusion,
                                 flat_sums_tree(witnesses.items, witnesses.count, offset)));
}

static int use_lemma(Elaborator *elaborator, int lemma) {
  Usage *usage = &elaborator->usages[lemma];
  if (!usage->number) {
    vec_push(elaborator->arena, &elaborator->used, lemma);
    usage->number = elaborator->used.count;
  }
  return usage->number - 1;
}

// Refutes that the lemma's atoms, taken as one, allocate the address.
static void write_absence(const Branch *branch, const Ints *atoms, Term address) {
  Branch intruded = branch_copy(branch);
  Sequent *sequent = &intruded.sequent;
  for (int i = intruded.labels.count - 1; i >= 0; i--) {
    if (!ints_contain(atoms, i)) continue;
    vec_remove(&intruded.labels, i);
    vec_remove(&sequent->left.atoms, i);
  }
  const Symbol piece = {.arity = 1, .is_record = true};
  vec_push(intruded.arena, &sequent->left.atoms,
           (Atom){&piece, &address, .allocated = 1, .is_decided = true});
  vec_push(intruded.arena, &intruded.labels, 0);
  vec_push(intruded.arena, &sequent->slots, address);
  branch_close(&intruded, sequent->slots.count - 1);
  branch_free(&intruded);
}

static void write_lemma_use(Branch *branch, const Inference *use) {
  Elaborator *elaborator = elaborator_of(branch);
  const Argument *argument = branch->transcript->argument;
  const Sequent *statement = &argument->lemmas.items[use->lemma].statement;
  Instantiation how = {argument->theory, use->values.items, use->values.count, 0, false};
  json_t *names = json_array();
  for (int i = 0; i < use->atoms.count; i++) {
    const Atom *found = &branch->sequent.left.atoms.items[use->atoms.items[i]];
    const Term *pattern = statement->left.atoms.items[i].arguments;
    for (int j = 0; j < found->symbol->arity; j++)
      branch_establish(branch, term_eq(term_instantiate(pattern[j], &how), found->arguments[j]));
    json_array_append_new(names, json_integer(branch->labels.items[use->atoms.items[i]]));
  }
  vec_each (fact, &statement->left.facts) branch_establish(branch, term_instantiate(*fact, &how));
  if (elaborator->user && !sequent_shrinks_to(&branch->sequent, &use->atoms))
    vec_push(elaborator->arena, &elaborator->user->level_uses, use->lemma);
  branch_write(branch, tree_make("Apply", "iittb", use_lemma(elaborator, use->lemma),
                                 branch->sequent.variable_count,
                                 flat_sums_tree(use->values.items, use->values.count, 0), names,
                                 use->rule == RULE_FRAME_BY_LEMMA));
  vec_each (term, &statement->absent)
    write_absence(branch, &use->atoms, term_instantiate(*term, &how));
}

static void write_proof(Branch *branch, const Inference *proof);

static void write_premise(Branch *premise, int index, const void *inference) {
  write_proof(premise, ((const Inference *)inference)->premises.items[index]);
}

// A case that the kernel found excluded has no proof.
static void write_proof(Branch *branch, const Inference *proof) {
  for (; proof && proof->rule != RULE_INCONSISTENT; proof = *vec_last(&proof->premises)) {
    if (branch->transcript->failure) return;
    switch (proof->rule) {
    case RULE_AXIOM: write_axiom(branch); return;
    case RULE_SPLIT:
    case RULE_CASES:
    case RULE_UNROLL_LEFT:
      if (branch_divide(branch, proof, write_premise, proof)) continue;
      return;
    case RULE_UNROLL_RIGHT: note_unrolling(branch, proof); break;
    case RULE_FRAME:
      branch_write(branch, tree_make("Frame", "i", branch->labels.items[proof->left]));
      break;
    case RULE_HYPOTHESIS:
      write_hypothesis(branch, branch->sequent.right.facts.items[proof->right]);
      break;
    case RULE_LEMMA:
    case RULE_FRAME_BY_LEMMA: write_lemma_use(branch, proof); break;
    default: break;
    }
    branch_follow(branch, proof, 0);
  }
  branch_close(branch, -1);
}

// The conclusion's existential variables are those numbered from `first` to before `end`.
static json_t *lemma_steps(Elaborator *elaborator, int index, int first, int end) {
  const Lemma *lemma = &elaborator->transcript.argument->lemmas.items[index];
  Sequent statement = lemma->statement;
  Arena *arena = elaborator->arena;
  Terms all = find_existentials(arena, &statement.right, statement.variable_count);
  Terms universals = sequent_universals(arena, &statement);
  statement.slots = (Terms){0};
  for (int i = first; i < end; i++) vec_push(arena, &statement.slots, all.items[i]);
  elaborator->witness_count = statement.slots.count;
  for (int i = 0; elaborator->reading.frames && i < first; i++)
    vec_push(arena, &statement.slots, universals.items[i]);
  Branch branch = branch_start(&elaborator->transcript, &statement);
  write_proof(&branch, lemma->proof);
  branch_free(&branch);
  return elaborator->transcript.steps;
}

// The kernel has seen that the uses on heaps of the same size have no cycle.
static int rank_of(Elaborator *elaborator, int lemma) {
  Usage *usage = &elaborator->usages[lemma];
  if (usage->rank) return usage->rank - 1;
  usage->rank = 1;
  vec_each (used, &usage->level_uses) {
    int below = rank_of(elaborator, *used);
    usage->rank = MAX(usage->rank, below + 2);
  }
  return usage->rank - 1;
}

static bool calls(const Formula *formula, const Symbol *symbol) {
  vec_each (atom, &formula->atoms)
    if (atom->symbol == symbol) return true;
  return false;
}

static json_t *prove_lemmas(Elaborator *elaborator) {
  const Argument *argument = elaborator->transcript.argument;
  const Symbol *choice = elaborator->reading.choice;
  elaborator->reading = (Reading){0};
  VEC(json_t *) proofs = {0};
  Ints bounds = {0};
  for (int i = 0; i < elaborator->used.count; i++) {
    int index = elaborator->used.items[i];
    const Sequent *statement = &argument->lemmas.items[index].statement;
    if (calls(&statement->left, choice) || calls(&statement->right, choice))
      transcript_fail(&elaborator->transcript, "its proof has a lemma about several conclusions");
    elaborator->user = &elaborator->usages[index];
    int bound =
        find_existentials(elaborator->arena, &statement->right, statement->variable_count).count;
    vec_push(elaborator->arena, &bounds, bound);
    vec_push(elaborator->arena, &proofs, lemma_steps(elaborator, index, 0, bound));
  }
  json_t *list = json_array();
  for (int i = 0; i < proofs.count; i++) {
    int index = elaborator->used.items[i];
    const Sequent *statement = &argument->lemmas.items[index].statement;
    json_t *result = tree_make("Exists", "it", bounds.items[i],
                               formula_tree_at(&statement->right, statement->variable_count));
    json_t *stated =
        tree_make("Statement", "iittt", rank_of(elaborator, index), statement->variable_count,
                  formula_tree(&statement->left),
                  flat_sums_tree(statement->absent.items, statement->absent.count, 0), result);
    json_array_append_new(list, tree_make("Proved", "tt", stated, proofs.items[i]));
  }
  return list;
}

static json_t *variables_tree(Theory *theory, int first, int end) {
  json_t *list = json_array();
  for (int i = first; i < end; i++)
    json_array_append_new(
        list, sum_tree(theory_variable(theory, SORT_INTEGER, i, false), flat_numbering(&(int){0})));
  return list;
}

// If the first lemma is proved as a lemma anyway, the main proof need only apply it.
static json_t *steps_by_first_lemma(const Elaborator *elaborator, int conclusion) {
  const Argument *argument = elaborator->transcript.argument;
  const Sequent *statement = &argument->lemmas.items[0].statement;
  int count = statement->variable_count, first = elaborator->entailment->variable_count;
  json_t *names = json_array();
  for (int i = 1; i <= statement->left.atoms.count; i++)
    json_array_append_new(names, json_integer(i));
  return json_pack("[oo]",
                   tree_make("Apply", "iittb", elaborator->usages[0].number - 1, count,
                             variables_tree(argument->theory, 0, count), names, true),
                   tree_make("Finish", "it", conclusion,
                             variables_tree(argument->theory, count + first, 2 * count)));
}

Elaboration elaborate_argument(const FlatEntailment *entailment, const Argument *argument,
                               Reading reading) {
  Arena *arena = arena_new();
  Elaborator elaborator = {{.argument = argument},
                           entailment,
                           arena,
                           arena_array(arena, Usage, argument->lemmas.count),
                           .reading = reading};
  json_t *steps = lemma_steps(&elaborator, 0, entailment->variable_count,
                              argument->lemmas.items[0].statement.variable_count);
  json_t *lemmas = prove_lemmas(&elaborator);
  if (elaborator.usages[0].number) {
    json_decref(steps);
    steps = steps_by_first_lemma(&elaborator, reading.conclusion);
  }
  json_t *summaries = summaries_prove(&elaborator.transcript,
                                      argument->theory->symbols.count - (reading.choice != NULL));
  arena_free(arena);
  return elaboration_of(&elaborator.transcript,
                        tree_make("Evidence", "ttt", summaries, lemmas, steps));
}

#include "certify/branch.h"

#include "arith/arith.h"

Elaboration elaboration_of(const Transcript *transcript, json_t *tree) {
  if (!transcript->failure) return (Elaboration){tree, NULL};
  json_decref(tree);
  return (Elaboration){NULL, transcript->failure};
}

void transcript_fail(Transcript *transcript, const char *reason) {
  if (!transcript->failure) transcript->failure = reason;
}

void branch_write(Branch *branch, json_t *step) {
  Transcript *transcript = branch->transcript;
  if (++transcript->spent > MOST_STEPS)
    transcript_fail(transcript, "its proof has more than 200,000 steps");
  const Formula *left = &branch->sequent.left;
  if (!transcript->failure) transcript->work += left->atoms.count + left->facts.count;
  if (transcript->work > MOST_WORK)
    transcript_fail(transcript, "its proof has too many steps for the size of its formulas");
  if (transcript->failure) json_decref(step);
  else json_array_append_new(transcript->steps, step);
}

// Labels the new atoms, and writes the substitutions that the sequent has logged.
static void catch_up(Branch *branch) {
  while (branch->labels.count < branch->sequent.left.atoms.count)
    vec_push(branch->arena, &branch->labels, branch->next_label++);
  vec_each (each, branch->sequent.replaced)
    branch_write(branch, tree_make("Replace", "it", variable_number(each->variable),
                                   sum_tree(each->value, flat_numbering(&(int){0}))));
  branch->sequent.replaced->count = 0;
}

Branch branch_start(Transcript *transcript, const Sequent *statement) {
  Branch branch = {transcript, arena_new(), *statement, .next_label = 1};
  transcript->steps = json_array();
  transcript->depth++;
  branch.sequent.replaced = arena_one(branch.arena, Replacements);
  branch.sequent = sequent_start(branch.arena, &branch.sequent);
  catch_up(&branch);
  return branch;
}

Branch branch_copy(const Branch *branch) {
  Branch copy = *branch;
  copy.arena = arena_new();
  copy.sequent = sequent_copy(copy.arena, &branch->sequent);
  copy.sequent.replaced = arena_one(copy.arena, Replacements);
  vec_unshare(copy.arena, &copy.labels);
  vec_unshare(copy.arena, &copy.unrollings);
  vec_unshare(copy.arena, &copy.avoidances);
  if (++branch->transcript->depth > DEEPEST_BRANCHING)
    transcript_fail(branch->transcript, "its proof nests more than 4,000 cases");
  return copy;
}

void branch_free(Branch *branch) {
  branch->transcript->depth--;
  arena_free(branch->arena);
}

void branch_follow(Branch *branch, const Inference *inference, int premise) {
  Ints *labels = &branch->labels;
  inference_apply(branch->arena, branch->transcript->argument, &branch->sequent, inference,
                  premise);
  if (inference->rule == RULE_UNROLL_LEFT ||
      (inference->rule == RULE_CASES && branch->sequent.left.atoms.count < labels->count))
    vec_remove(labels, inference->left);
  for (int i = labels->count - 1; inference->rule == RULE_LEMMA && i >= 0; i--)
    if (ints_contain(&inference->atoms, i)) vec_remove(labels, i);
  catch_up(branch);
}

void branch_assume(Branch *branch, const Term *facts, int count) {
  for (int i = 0; i < count; i++) vec_push(branch->arena, &branch->sequent.left.facts, facts[i]);
  sequent_absorb(branch->arena, &branch->sequent, branch->sequent.left.atoms.count);
  catch_up(branch);
}

static void write_distinction(Branch *branch, Term fact) {
  branch_write(branch, tree_make("Distinguish", "t",
                                 fact_tree(linear_fact_of(fact), flat_numbering(&(int){0}))));
}

// Coq sees at once that an atom which allocates is not empty; the sequent would not.
static bool enter_premise(Branch *branch, const Inference *inference, int premise) {
  if (inference->rule == RULE_CASES) {
    const Atom *atom = &branch->sequent.left.atoms.items[inference->left];
    const Situation *situation = &atom->symbol->cases.items[premise];
    if (situation->is_empty && (atom->allocated | situation->allocated)) {
      branch_write(branch, tree_make("Clash", ""));
      return false;
    }
  }
  branch_follow(branch, inference, premise);
  return !branch->transcript->failure;
}

bool branch_divide(Branch *branch, const Inference *inference, PremiseVisitor *visit,
                   const void *context) {
  if (inference->rule == RULE_SPLIT) write_distinction(branch, inference->fact);
  else if (inference->rule == RULE_CASES)
    branch_write(branch, tree_make("Cases", "i", branch->labels.items[inference->left]));
  else
    branch_write(branch, tree_make("Unfold", "ii", branch->labels.items[inference->left],
                                   branch->sequent.variable_count));
  int count = inference_premise_count(&branch->sequent, inference);
  for (int i = 0; i < count - 1 && !branch->transcript->failure; i++) {
    Branch premise = branch_copy(branch);
    if (enter_premise(&premise, inference, i)) visit(&premise, i, context);
    branch_free(&premise);
  }
  return count > 0 && enter_premise(branch, inference, count - 1);
}

// Coq is given only the facts that the refutation needs.
static bool close_by_arithmetic(Branch *branch) {
  LinearFacts facts = {0}, used = {0};
  vec_each (fact, &branch->sequent.left.facts)
    if (arith_is_numeric(*fact)) vec_push(branch->arena, &facts, linear_fact_of(*fact));
  const Refutation *refutation = facts.count ? linear_refute(branch->arena, &facts) : NULL;
  if (!refutation) return false;
  for (int i = 0; i < facts.count; i++)
    if (refutation_uses(refutation, i)) vec_push(branch->arena, &used, facts.items[i]);
  const Refutation *shorter = linear_refute(branch->arena, &used);
  Numbering numbering = flat_numbering(&(int){0});
  json_t *list = json_array();
  vec_each (fact, shorter ? &used : &facts)
    json_array_append_new(list, fact_tree(*fact, numbering));
  branch_write(branch, tree_make("Arithmetic", "tt", list,
                                 refutation_tree(shorter ? shorter : refutation, numbering)));
  return true;
}

static int find_suspect(const Sequent *sequent, Term address) {
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    if (!atom->is_decided && i != sequent_owner(sequent, address) &&
        atom_may_allocate(atom, address))
      return i;
  }
  return -1;
}

static void close_premise(Branch *premise, int index, const void *slot) {
  (void)index;
  branch_close(premise, *(const int *)slot);
}

void branch_close(Branch *branch, int slot) {
  const Sequent *sequent = &branch->sequent;
  for (;;) {
    if (terms_contain(&sequent->left.facts, TERM_FALSE) || sequent_allocations_clash(sequent)) {
      branch_write(branch, tree_make("Clash", ""));
      return;
    }
    if (close_by_arithmetic(branch)) return;
    int suspect = slot < 0 ? -1 : find_suspect(sequent, sequent->slots.items[slot]);
    if (suspect < 0) break;
    if (!branch_divide(branch, &(Inference){RULE_CASES, .left = suspect}, close_premise, &slot))
      return;
  }
  transcript_fail(branch->transcript, "no evidence was found for a contradiction in its proof");
}

void branch_establish(Branch *branch, Term fact) {
  if (fact == TERM_TRUE || terms_contain(&branch->sequent.left.facts, fact)) return;
  write_distinction(branch, term_not(fact));
  Branch denial = branch_copy(branch);
  // Once two addresses are equal, either of them stands for both.
  int slot = -1;
  if (term_kind(fact) == TERM_DISEQUATION) {
    slot = denial.sequent.slots.count;
    vec_push(denial.arena, &denial.sequent.slots, term_node(fact)->monomials[0].variable);
  }
  branch_assume(&denial, &(Term){term_not(fact)}, 1);
  branch_close(&denial, slot);
  branch_free(&denial);
}

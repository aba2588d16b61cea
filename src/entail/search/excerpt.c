#include "entail/search/excerpt.h"

Term conjecture_add_variable(Seeker *seeker, Conjecture *conjecture, Sort sort, Term value) {
  vec_push(seeker->scratch, &conjecture->use.values, value);
  return theory_variable(seeker->argument.theory, sort, conjecture->statement.variable_count++,
                         false);
}

typedef struct {
  Seeker *seeker;
  Conjecture *conjecture;
  TermMap *names;
} Renamer;

static Term name_in_conjecture(void *context, Term variable) {
  const Renamer *renamer = context;
  Term name = term_map_get(renamer->names, variable);
  if (name) return name;
  bool is_existential = variable_is_existential(variable);
  Sort sort = term_node(variable)->sort;
  name = conjecture_add_variable(renamer->seeker, renamer->conjecture, sort,
                                 is_existential ? TERM_ZERO : variable);
  if (is_existential)
    name = theory_variable(renamer->seeker->argument.theory, sort, variable_number(name), true);
  term_map_set(renamer->seeker->scratch, renamer->names, variable, name);
  return name;
}

void conjecture_name_variables(Seeker *seeker, Conjecture *conjecture, Term term, TermMap *names) {
  term_rewrite(term, name_in_conjecture, &(Renamer){seeker, conjecture, names});
}

static void rename_atoms(Renamer *renamer, const Formula *from, const Ints *indexes, Formula *to) {
  vec_each (index, indexes) {
    const Atom *atom = &from->atoms.items[*index];
    Term *arguments = arena_array(renamer->seeker->scratch, Term, atom->symbol->arity);
    for (int i = 0; i < atom->symbol->arity; i++)
      arguments[i] = term_rewrite(atom->arguments[i], name_in_conjecture, renamer);
    vec_push(renamer->seeker->scratch, &to->atoms,
             (Atom){.symbol = atom->symbol, .arguments = arguments});
  }
}

Conjecture conjecture_of_atoms(Seeker *seeker, const Sequent *sequent, Ints atoms, Ints targets,
                               TermMap *names) {
  Conjecture conjecture = {.use = {RULE_FRAME_BY_LEMMA, .atoms = atoms, .targets = targets}};
  Renamer renamer = {seeker, &conjecture, names};
  rename_atoms(&renamer, &sequent->left, &atoms, &conjecture.statement.left);
  rename_atoms(&renamer, &sequent->right, &targets, &conjecture.statement.right);
  return conjecture;
}

static void add_named(Arena *arena, const Terms *facts, const TermMap *names, Terms *added) {
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    bool is_named = true;
    for (int i = 0; i < node->count && is_named; i++)
      is_named = term_map_get(names, node->monomials[i].variable);
    if (is_named) terms_add(arena, added, term_substitute(*fact, names));
  }
}

void conjecture_add_facts(Seeker *seeker, Conjecture *conjecture, const Sequent *sequent,
                          const TermMap *names) {
  add_named(seeker->scratch, &sequent->left.facts, names, &conjecture->statement.left.facts);
  add_named(seeker->scratch, &sequent->right.facts, names, &conjecture->statement.right.facts);
}

int partition_find(int *parents, int member) {
  int root = member;
  while (parents[root]) root = parents[root] - 1;
  while (parents[member]) {
    int next = parents[member] - 1;
    parents[member] = root + 1;
    member = next;
  }
  return root;
}

void partition_merge(int *parents, int a, int b) {
  a = partition_find(parents, a);
  b = partition_find(parents, b);
  if (a != b) parents[a] = b + 1;
}

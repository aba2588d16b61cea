#include "entail/calculus/formula.h"

Term theory_variable(Theory *theory, Sort sort, int number, bool is_existential) {
  Terms *pool = &theory->variables[sort][is_existential];
  while (pool->count <= number) vec_push(theory->arena, pool, TERM_NONE);
  if (!pool->items[number])
    pool->items[number] = term_variable(sort, -1 - (2 * number + is_existential));
  return pool->items[number];
}

Symbol *theory_add_symbol(Theory *theory, const Sort *sorts, int arity) {
  Symbol *symbol = arena_one(theory->arena, Symbol);
  *symbol = (Symbol){.index = theory->symbols.count, .arity = arity};
  for (int i = 0; i < arity; i++)
    vec_push(theory->arena, &symbol->parameters, theory_variable(theory, sorts[i], i, false));
  vec_push(theory->arena, &symbol->cases, (Situation){0});
  vec_push(theory->arena, &theory->symbols, symbol);
  return symbol;
}

void symbol_add_clause(Arena *arena, Symbol *symbol, Clause clause) {
  vec_each (atom, &clause.body.atoms)
    for (int i = 0; i < symbol->arity && atom->symbol->is_record; i++)
      if (atom->arguments[0] == symbol->parameters.items[i]) symbol->roots |= argument_bit(i);
  vec_push(arena, &symbol->clauses, clause);
}

bool term_has_existential(Term term) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (variable_is_existential(node->monomials[i].variable)) return true;
  return false;
}

bool term_is_universal(Term term, int count) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (term_node(variable)->tag >= 0 || variable_is_existential(variable) ||
        variable_number(variable) >= count)
      return false;
  }
  return term != TERM_NONE && node->kind != TERM_CALLBACK;
}

static Term instantiate_variable(void *context, Term variable) {
  const Instantiation *how = context;
  int number = variable_number(variable);
  if (number < how->count && !variable_is_existential(variable)) return how->values[number];
  return theory_variable(how->theory, term_node(variable)->sort, number + how->shift,
                         how->is_existential);
}

Term term_instantiate(Term term, const Instantiation *instantiation) {
  return term_rewrite(term, instantiate_variable, (void *)instantiation);
}

Term fact_of_atom(Term fact, const Atom *atom) {
  return term_instantiate(
      fact, &(Instantiation){.values = atom->arguments, .count = atom->symbol->arity});
}

void formula_conjoin(Arena *arena, Formula *formula, const Formula *added,
                     const Instantiation *instantiation) {
  vec_each (atom, &added->atoms) {
    Term *arguments = arena_array(arena, Term, atom->symbol->arity);
    for (int i = 0; i < atom->symbol->arity; i++)
      arguments[i] = term_instantiate(atom->arguments[i], instantiation);
    vec_push(arena, &formula->atoms, (Atom){.symbol = atom->symbol, .arguments = arguments});
  }
  vec_each (fact, &added->facts)
    vec_push(arena, &formula->facts, term_instantiate(*fact, instantiation));
}

Formula formula_copy(Arena *arena, const Formula *formula) {
  Formula copy = *formula;
  vec_unshare(arena, &copy.atoms);
  vec_unshare(arena, &copy.facts);
  return copy;
}

static bool mentions(Term term, Term variable) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (node->monomials[i].variable == variable) return true;
  return false;
}

bool atom_mentions(const Atom *atom, Term variable) {
  for (int i = 0; i < atom->symbol->arity; i++)
    if (mentions(atom->arguments[i], variable)) return true;
  return false;
}

void terms_replace(Terms *terms, Term variable, Term value) {
  vec_each (term, terms)
    if (mentions(*term, variable)) *term = term_replace(*term, variable, value);
}

void formula_replace(Arena *arena, Formula *formula, Term variable, Term value) {
  terms_replace(&formula->facts, variable, value);
  vec_each (atom, &formula->atoms) {
    if (!atom_mentions(atom, variable)) continue;
    Terms arguments = {(Term *)atom->arguments, atom->symbol->arity, 0};
    vec_unshare(arena, &arguments);
    terms_replace(&arguments, variable, value);
    atom->arguments = arguments.items;
    atom->is_examined = false;
  }
}

static int64_t elimination_rank(Term variable) {
  return (term_root(variable) ? INT32_MAX : 0) + (int64_t)variable_number(variable);
}

bool equation_solve(Term fact, int lowest, bool only_existential, Term *variable, Term *value) {
  const TermNode *node = term_node(fact);
  if (node->kind != TERM_EQUATION) return false;
  const Monomial *best = NULL;
  for (const Monomial *each = node->monomials; each < node->monomials + node->count; each++)
    if (num_is(num_abs(each->coefficient), 1) && variable_number(each->variable) >= lowest &&
        (!only_existential || variable_is_existential(each->variable)) &&
        (!best || elimination_rank(each->variable) > elimination_rank(best->variable)))
      best = each;
  if (!best) return false;
  *variable = best->variable;
  *value = term_add_scaled(best->variable, num_negate(best->coefficient), term_operand(fact));
  return true;
}

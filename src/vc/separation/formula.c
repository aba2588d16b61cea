#include "vc/separation/formula.h"

#include <assert.h>

static const char read_name[] = "read";

FoTerm *sep_read(FoLogic *logic, SepRead read, FoTerm *address) {
  read.symbol = *fo_symbol_new(logic, read_name, (FoSorts){0},
                               read.asks_initialised ? logic->boolean : logic->integer);
  SepRead *kept = arena_copy(logic->arena, &read, sizeof read);
  return fo_call(logic, &kept->symbol, (FoSorts){0}, fo_terms(logic, address));
}

const SepRead *sep_as_read(const FoTerm *term) {
  return term->kind == FO_CALL && term->symbol->name == read_name ? (SepRead *)term->symbol : NULL;
}

bool sep_has_read(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (sep_has_read(*argument)) return true;
  return sep_as_read(term);
}

const SepAtom *sep_atom(FoLogic *logic, SepAtom atom) {
  return arena_copy(logic->arena, &atom, sizeof atom);
}

const SepAtom *sep_atom_with(FoLogic *logic, const SepAtom *atom, int index, FoTerm *term) {
  if (sep_term(atom, index) == term) return atom;
  SepAtom copy = *atom;
  vec_unshare(logic->arena, &copy.terms);
  copy.terms.items[index] = term;
  return sep_atom(logic, copy);
}

const SepAtom *sep_atom_substitute(FoLogic *logic, const SepAtom *atom, SepBindings bindings) {
  for (int i = 0; i < atom->terms.count; i++)
    atom = sep_atom_with(logic, atom, i, sep_substitute(logic, sep_term(atom, i), bindings));
  return atom;
}

FoTerm *sep_atom_root(const SepAtom *atom) {
  int index = atom->predicate ? atom->predicate->root : SEP_ADDRESS;
  return atom->kind == SEP_FAMILY || index < 0 ? NULL : sep_term(atom, index);
}

FoTerm *sep_atom_size(FoLogic *logic, const SepAtom *atom) {

  switch (atom->kind) {
  case SEP_CELL: return integer_number(logic, num(scalar_bytes(atom->type, 0)));
  case SEP_BYTES: return sep_term(atom, SEP_SIZE);
  case SEP_ARRAY: return sep_scale(logic, sep_term(atom, SEP_LENGTH), num(atom->shape->size));
  default: return NULL;
  }
}

static const SepAtom *sized_atom(FoLogic *logic, SepKind kind, FoTerm *address, int64_t size,
                                 const SepOrigin *origin) {
  FoTerms terms = fo_terms(logic, address, integer_number(logic, num(size)));
  return sep_atom(logic, (SepAtom){kind, terms, .origin = origin});
}

SepAtoms sep_shape_atoms(FoLogic *logic, const SepShape *shape, FoTerm *address, FoTerms values,
                         const SepOrigin *origin) {
  assert(values.count == shape->members.count);
  SepAtoms atoms = {0};
  int64_t end = 0;
  for (int i = 0; i <= values.count; i++) {
    int64_t offset = i < values.count ? shape->members.items[i].offset : shape->size;
    if (end < offset)
      vec_push(logic->arena, &atoms,
               sized_atom(logic, SEP_BYTES, sep_shift(logic, address, end), offset - end, origin));
    if (i == values.count) break;
    Scalar type = shape->members.items[i].type;
    FoTerms terms = fo_terms(logic, sep_shift(logic, address, offset), values.items[i]);
    vec_push(logic->arena, &atoms,
             sep_atom(logic, (SepAtom){SEP_CELL, terms, type, .origin = origin}));
    end = offset + scalar_bytes(type, 0);
  }
  if (shape->is_heap)
    vec_push(logic->arena, &atoms, sized_atom(logic, SEP_BLOCK, address, shape->size, origin));
  return atoms;
}

const SepShape *sep_scalar_shape(FoLogic *logic, Scalar type) {
  SepShape *shape = arena_one(logic->arena, SepShape);
  shape->size = scalar_bytes(type, 0);
  vec_push(logic->arena, &shape->members, {.type = type});
  return shape;
}

int sep_shape_find(const SepShape *shape, Scalar type, SepSum *distance) {
  for (int i = 0; i < shape->members.count; i++) {
    SepSum start = *distance;
    start.constant = num_subtract(start.constant, num(shape->members.items[i].offset));
    if (!scalar_equal(shape->members.items[i].type, type) ||
        !sep_sum_divide(&start, num(shape->size)))
      continue;
    *distance = start;
    return i;
  }
  return -1;
}

bool sep_shape_equal(const SepShape *a, const SepShape *b) {
  bool is_equal =
      a->size == b->size && a->is_heap == b->is_heap && a->members.count == b->members.count;
  for (int i = 0; is_equal && i < a->members.count; i++)
    is_equal = a->members.items[i].offset == b->members.items[i].offset &&
               scalar_equal(a->members.items[i].type, b->members.items[i].type);
  return is_equal;
}

void sep_atoms_add(FoLogic *logic, SepAtoms *atoms, const SepAtom *atom) {
  atoms->capacity = atoms->count;
  vec_push(logic->arena, atoms, atom);
}

void sep_atoms_remove(FoLogic *logic, SepAtoms *atoms, const SepAtom *atom) {
  int index = 0;
  while (index < atoms->count && atoms->items[index] != atom) index++;
  assert(index < atoms->count);
  vec_unshare(logic->arena, atoms);
  vec_remove(atoms, index);
}

// Conjunctions are split under quantifiers too, so that provers find triggers for each part.
static void add_conjuncts(FoLogic *logic, FoTerm *formula, FoTerms *conjuncts) {
  FoTerm **parts = formula->arguments.items;
  int first = conjuncts->count;
  if (formula->kind == FO_AND) {
    vec_each (part, &formula->arguments) add_conjuncts(logic, *part, conjuncts);
  } else if (formula->kind == FO_FORALL && formula->arguments.count == 1) {
    add_conjuncts(logic, parts[0], conjuncts);
    for (int i = first; i < conjuncts->count; i++)
      conjuncts->items[i] = fo_bind(logic, FO_FORALL, formula->bound, conjuncts->items[i]);
  } else if (formula->kind == FO_IMPLIES) {
    add_conjuncts(logic, parts[1], conjuncts);
    for (int i = first; i < conjuncts->count; i++)
      conjuncts->items[i] = fo_binary(logic, FO_IMPLIES, parts[0], conjuncts->items[i]);
  } else if (formula->kind == FO_IF) {
    add_conjuncts(logic, fo_binary(logic, FO_IMPLIES, parts[0], parts[1]), conjuncts);
    add_conjuncts(logic, fo_binary(logic, FO_IMPLIES, fo_not(logic, parts[0]), parts[2]),
                  conjuncts);
  } else if (formula != logic->truth) {
    vec_push(logic->arena, conjuncts, formula);
  }
}

void sep_claims_add(FoLogic *logic, SepClaims *claims, SepClaim claim) {
  FoTerms conjuncts = {0};
  add_conjuncts(logic, claim.formula, &conjuncts);
  claims->capacity = claims->count;
  vec_each (conjunct, &conjuncts) {
    claim.formula = *conjunct;
    vec_push(logic->arena, claims, claim);
  }
}

FoTerms sep_bind_fresh(FoLogic *logic, SepBindings *bindings, FoTerms variables) {
  FoTerms made = {0};
  vec_each (variable, &variables) {
    if (sep_lookup(*bindings, *variable)) continue;
    vec_push(logic->arena, &made, sep_fresh(logic, *variable));
    sep_bind(logic, bindings, *variable, *vec_last(&made));
  }
  return made;
}

SepCase sep_case_instantiate(FoLogic *logic, const SepCase *pattern, SepBindings *bindings,
                             const SepOrigin *origin) {
  SepCase made = {.variables = sep_bind_fresh(logic, bindings, pattern->variables)};
  vec_each (atom, &pattern->atoms) {
    SepAtom copy = *sep_atom_substitute(logic, *atom, *bindings);
    if (origin) copy.origin = origin;
    vec_push(logic->arena, &made.atoms, sep_atom(logic, copy));
  }
  vec_each (claim, &pattern->claims)
    sep_claims_add(logic, &made.claims,
                   (SepClaim){sep_substitute(logic, claim->formula, *bindings),
                              origin ? origin : claim->origin, claim->is_only_checked,
                              claim->is_guard});
  return made;
}

SepFormula sep_formula_of(FoLogic *logic, SepCase only) {
  SepFormula formula = {0};
  vec_push(logic->arena, &formula.cases, only);
  return formula;
}

SepFormula sep_formula_star(FoLogic *logic, SepFormula a, SepFormula b) {
  SepFormula product = {0};
  vec_each (left, &a.cases)
    vec_each (right, &b.cases) {
      SepCase both = *left;
      vec_unshare(logic->arena, &both.variables);
      vec_each (variable, &right->variables) vec_push(logic->arena, &both.variables, *variable);
      vec_each (atom, &right->atoms) sep_atoms_add(logic, &both.atoms, *atom);
      vec_each (claim, &right->claims) sep_claims_add(logic, &both.claims, *claim);
      vec_push(logic->arena, &product.cases, both);
    }
  return product;
}

SepFormula sep_formula_use(FoLogic *logic, const SepPredicate *predicate, FoTerms arguments,
                           const SepOrigin *origin) {
  assert(arguments.count == sep_arity(predicate));
  SepAtom atom = {SEP_HINT, arguments, .predicate = predicate, .origin = origin};
  if (predicate->is_recursive) {
    SepCase only = {.variables = fo_terms(logic, fo_variable(logic, "size", logic->integer))};
    atom.kind = SEP_INSTANCE;
    vec_unshare(logic->arena, &atom.terms);
    vec_push(logic->arena, &atom.terms, only.variables.items[0]);
    sep_atoms_add(logic, &only.atoms, sep_atom(logic, atom));
    return sep_formula_of(logic, only);
  }
  SepFormula formula = {0};
  vec_each (rule, &predicate->body.cases) {
    SepBindings bindings = {predicate->parameters, arguments};
    SepCase made = sep_case_instantiate(logic, rule, &bindings, origin);
    sep_atoms_add(logic, &made.atoms, sep_atom(logic, atom));
    vec_push(logic->arena, &formula.cases, made);
  }
  return formula;
}

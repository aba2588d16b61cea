#include "entail/calculus/sequent.h"

#include "arith/arith.h"

Sequent sequent_copy(Arena *arena, const Sequent *sequent) {
  Sequent copy = *sequent;
  copy.left = formula_copy(arena, &sequent->left);
  copy.right = formula_copy(arena, &sequent->right);
  vec_unshare(arena, &copy.absent);
  vec_unshare(arena, &copy.slots);
  return copy;
}

Sequent sequent_keep(Arena *arena, const Sequent *sequent) {
  Sequent kept = sequent_copy(arena, sequent);
  for (int on_right = 0; on_right < 2; on_right++)
    vec_each (atom, on_right ? &kept.right.atoms : &kept.left.atoms)
      atom->arguments =
          arena_copy(arena, atom->arguments, sizeof(Term) * (size_t)atom->symbol->arity);
  return kept;
}

static void note_universals(Terms *universals, const Term *terms, int count) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < term_node(terms[i])->count; j++) {
      Term variable = term_node(terms[i])->monomials[j].variable;
      if (!variable_is_existential(variable))
        universals->items[variable_number(variable)] = variable;
    }
}

Terms sequent_universals(Arena *arena, const Sequent *sequent) {
  int count = sequent->variable_count;
  Terms universals = {arena_array(arena, Term, count), count, count};
  vec_each (each, &universals) *each = TERM_ZERO;
  for (int on_right = 0; on_right < 2; on_right++) {
    const Formula *side = on_right ? &sequent->right : &sequent->left;
    note_universals(&universals, side->facts.items, side->facts.count);
    vec_each (atom, &side->atoms)
      note_universals(&universals, atom->arguments, atom->symbol->arity);
  }
  note_universals(&universals, sequent->absent.items, sequent->absent.count);
  note_universals(&universals, sequent->slots.items, sequent->slots.count);
  return universals;
}

Sequent sequent_start(Arena *arena, const Sequent *statement) {
  Sequent sequent = sequent_copy(arena, statement);
  sequent.has_progress = false;
  sequent_absorb(arena, &sequent, 0);
  return sequent;
}

static void remove_trivial(Terms *facts) {
  int kept = 0;
  vec_each (fact, facts)
    if (*fact != TERM_TRUE) facts->items[kept++] = *fact;
  facts->count = kept;
}

// Returns whether it replaced a variable.
static bool substitute_equations(Arena *arena, Sequent *sequent, bool on_right) {
  const Terms *facts = on_right ? &sequent->right.facts : &sequent->left.facts;
  bool has_replaced = false;
  for (int i = 0; i < facts->count; i++) {
    Term variable, value;
    if (!equation_solve(facts->items[i], 0, on_right, &variable, &value)) continue;
    has_replaced = true;
    formula_replace(arena, &sequent->right, variable, value);
    terms_replace(&sequent->slots, variable, value);
    if (on_right) continue;
    if (sequent->replaced) vec_push(arena, sequent->replaced, (Replacement){variable, value});
    formula_replace(arena, &sequent->left, variable, value);
    terms_replace(&sequent->absent, variable, value);
  }
  return has_replaced;
}

void sequent_absorb_right(Arena *arena, Sequent *sequent) {
  while (substitute_equations(arena, sequent, true)) continue;
  remove_trivial(&sequent->right.facts);
}

static void assume_situation(Arena *arena, Sequent *sequent, Atom *atom,
                             const Situation *situation) {
  atom->allocated |= situation->allocated;
  vec_each (fact, &situation->facts)
    terms_add(arena, &sequent->left.facts, fact_of_atom(*fact, atom));
}

void sequent_absorb(Arena *arena, Sequent *sequent, int first_new) {
  for (int i = first_new; i < sequent->left.atoms.count; i++) {
    Atom *atom = &sequent->left.atoms.items[i];
    atom->allocated = atom->is_decided = atom->symbol->is_record;
    atom->is_framed = false;
    if (!atom->symbol->is_record) assume_situation(arena, sequent, atom, &atom->symbol->always);
  }
  while (substitute_equations(arena, sequent, false)) continue;
  remove_trivial(&sequent->left.facts);
  sequent_absorb_right(arena, sequent);
}

void sequent_decide(Arena *arena, Sequent *sequent, int atom, const Situation *situation) {
  assume_situation(arena, sequent, &sequent->left.atoms.items[atom], situation);
  sequent->left.atoms.items[atom].is_decided = true;
  // An atom that was known to allocate must stay, or that contradiction would be forgotten.
  if (situation->is_empty && !sequent->left.atoms.items[atom].allocated)
    vec_remove(&sequent->left.atoms, atom);
  sequent_absorb(arena, sequent, sequent->left.atoms.count);
}

static bool allocates(const Atom *atom, Term address) {
  for (Arguments rest = atom->allocated; rest; rest &= rest - 1)
    if (atom->arguments[__builtin_ctzll(rest)] == address) return true;
  return false;
}

int sequent_owner(const Sequent *sequent, Term address) {
  for (int i = 0; i < sequent->left.atoms.count; i++)
    if (allocates(&sequent->left.atoms.items[i], address)) return i;
  return -1;
}

static bool is_never_allocated(const Sequent *sequent, Term address) {
  return address == TERM_ZERO || terms_contain(&sequent->absent, address);
}

bool sequent_allocations_clash(const Sequent *sequent) {
  int count = 0, capacity = 4;
  vec_each (atom, &sequent->left.atoms) count += __builtin_popcountll(atom->allocated);
  while (capacity < 2 * count) capacity *= 2;
  struct {
    Term address;
    int owner;
  } seen[capacity];
  memset(seen, 0, sizeof seen);
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    for (Arguments rest = atom->allocated; rest; rest &= rest - 1) {
      Term address = atom->arguments[__builtin_ctzll(rest)];
      if (is_never_allocated(sequent, address)) return true;
      uint32_t at = address * 0x9E3779B1U >> 8;
      while (seen[at % capacity].address && seen[at % capacity].address != address) at++;
      if (seen[at % capacity].address && seen[at % capacity].owner != i) return true;
      seen[at % capacity].address = address;
      seen[at % capacity].owner = i;
    }
  }
  return false;
}

bool sequent_is_inconsistent(const Sequent *sequent) {
  int numeric = 0;
  vec_each (fact, &sequent->left.facts) {
    if (*fact == TERM_FALSE) return true;
    numeric += arith_is_numeric(*fact);
  }
  return sequent_allocations_clash(sequent) ||
         (numeric > 1 && arith_contradictory(&sequent->left.facts));
}

// Reads `a != b` or `a == b`, of a variable and a variable or a constant.
static bool split_comparison(Term fact, Term *a, Term *b) {
  const TermNode *node = term_node(fact);
  if (node->count == 0 || !num_is(node->monomials[0].coefficient, 1)) return false;
  *a = node->monomials[0].variable;
  *b = node->count == 1 ? term_number(num_negate(node->constant)) : node->monomials[1].variable;
  return node->count == 1 || (node->count == 2 && num_is(node->constant, 0) &&
                              num_is(node->monomials[1].coefficient, -1));
}

static bool evidently_implies(const Sequent *sequent, Term fact) {
  if (term_kind(fact) == TERM_TRUTH) return fact == TERM_TRUE;
  if (arith_is_numeric(fact) ? arith_entails(&sequent->left.facts, fact)
                             : terms_contain(&sequent->left.facts, fact))
    return true;
  Term a, b;
  if (term_kind(fact) != TERM_DISEQUATION || !split_comparison(fact, &a, &b)) return false;
  int first = sequent_owner(sequent, a), second = sequent_owner(sequent, b);
  if (first >= 0 && second >= 0) return first != second;
  return (first >= 0 && is_never_allocated(sequent, b)) ||
         (second >= 0 && is_never_allocated(sequent, a));
}

bool sequent_excludes(const Sequent *sequent, int atom, const Situation *situation) {
  const Atom *own = &sequent->left.atoms.items[atom];
  if (situation->is_empty && own->allocated) return true;
  for (Arguments rest = situation->allocated; rest; rest &= rest - 1) {
    Term address = own->arguments[__builtin_ctzll(rest)];
    int owner = sequent_owner(sequent, address);
    if (is_never_allocated(sequent, address) || (owner >= 0 && owner != atom)) return true;
  }
  vec_each (fact, &situation->facts)
    if (evidently_implies(sequent, term_not(fact_of_atom(*fact, own)))) return true;
  return false;
}

// Each atom is consulted once, so a chain of segments that may be empty is followed in one pass.
typedef struct {
  const Sequent *sequent;
  const bool *inside;
  bool *is_consulted;
} Chase;

static bool chase_outside(Chase *chase, Term address);

static bool puts_outside(Chase *chase, int atom, const Situation *situation, Term address) {
  Atom placed = chase->sequent->left.atoms.items[atom];
  placed.allocated = situation->allocated;
  if (allocates(&placed, address)) return true;
  vec_each (fact, &situation->facts) {
    Term a, b;
    if (term_kind(*fact) != TERM_EQUATION || !split_comparison(*fact, &a, &b)) continue;
    a = fact_of_atom(a, &placed);
    b = fact_of_atom(b, &placed);
    if ((a == address || b == address) && chase_outside(chase, a == address ? b : a)) return true;
  }
  return false;
}

bool atom_may_allocate(const Atom *atom, Term address) {
  Atom placed = *atom;
  vec_each (situation, &atom->symbol->cases) placed.allocated |= situation->allocated;
  return allocates(&placed, address);
}

static bool chase_outside(Chase *chase, Term address) {
  const Sequent *sequent = chase->sequent;
  if (is_never_allocated(sequent, address)) return true;
  int owner = sequent_owner(sequent, address);
  if (owner >= 0) return !chase->inside[owner];
  for (int i = 0; i < sequent->left.atoms.count; i++) {
    const Atom *atom = &sequent->left.atoms.items[i];
    if (atom->is_decided || chase->inside[i] || chase->is_consulted[i] ||
        !atom_may_allocate(atom, address))
      continue;
    chase->is_consulted[i] = true;
    bool is_outside = true;
    vec_each (situation, &atom->symbol->cases)
      is_outside = is_outside && (puts_outside(chase, i, situation, address) ||
                                  sequent_excludes(sequent, i, situation));
    if (is_outside) return true;
  }
  return false;
}

bool sequent_is_outside(const Sequent *sequent, Term address, const bool *inside) {
  bool is_consulted[sequent->left.atoms.count + 1];
  memset(is_consulted, 0, sizeof is_consulted);
  return chase_outside(&(Chase){sequent, inside, is_consulted}, address);
}

static bool is_outside_owner(const Sequent *sequent, Term owned, Term other) {
  int owner = sequent_owner(sequent, owned);
  if (owner < 0) return false;
  bool inside[sequent->left.atoms.count];
  memset(inside, 0, sizeof inside);
  inside[owner] = true;
  return sequent_is_outside(sequent, other, inside);
}

bool sequent_implies(const Sequent *sequent, Term fact) {
  if (evidently_implies(sequent, fact)) return true;
  Term a, b;
  return term_kind(fact) == TERM_DISEQUATION && split_comparison(fact, &a, &b) &&
         (is_outside_owner(sequent, a, b) || is_outside_owner(sequent, b, a));
}

#include "vc/separation/state.h"

#include "logic/collections.h"

static bool is_integer_equation(const FoLogic *logic, const FoTerm *term) {
  return term->kind == FO_EQUAL && fo_sort_equal(term->arguments.items[0]->sort, logic->integer);
}

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_OPEN } Answer;

// What the aliases alone say of a comparison.
static Answer compare(const SepProver *prover, const SepState *state, const FoTerm *formula) {
  const char *name = is_integer_equation(prover->logic, formula) ? "=" : sep_operator(formula);
  if (!*name || !strchr("<=>", *name) || formula->arguments.count != 2) return ANSWER_OPEN;
  SepSum difference = sep_difference(prover->logic, state->aliases, formula->arguments.items[0],
                                     formula->arguments.items[1]);
  if (difference.summands.count) return ANSWER_OPEN;
  return strchr(name, "<=>"[num_sign(difference.constant) + 1]) ? ANSWER_YES : ANSWER_NO;
}

// An answer that needs no solver.
static Answer look_up(const SepProver *prover, const SepState *state, const FoTerm *formula) {
  FoTerm **parts = formula->arguments.items;
  if (formula == prover->logic->truth) return ANSWER_YES;
  for (const ProveFacts *fact = state->facts; fact; fact = fact->next) {
    if (sep_is_same(fact->formula, formula)) return ANSWER_YES;
    if (fact->formula->kind == FO_NOT && sep_is_same(fact->formula->arguments.items[0], formula))
      return ANSWER_NO;
  }
  if (formula->kind == FO_NOT) {
    Answer inner = look_up(prover, state, parts[0]);
    return inner == ANSWER_OPEN ? inner : (Answer)!inner;
  }
  if (formula->kind != FO_AND) return compare(prover, state, formula);
  Answer all = ANSWER_YES;
  vec_each (part, &formula->arguments) {
    Answer own = look_up(prover, state, *part);
    if (own == ANSWER_NO) return own;
    if (own == ANSWER_OPEN) all = own;
  }
  return all;
}

// How many maps are applied in turn to the variable, if that is all that the term is; or else -1.
static int chain_length(const FoTerm *term, const FoTerm *variable) {
  if (term->kind != FO_SELECT || term->arguments.items[0]->kind != FO_VARIABLE)
    return term == variable ? 0 : -1;
  int length = chain_length(term->arguments.items[1], variable);
  return length < 0 ? length : length + 1;
}

static void add_triggers(FoLogic *logic, FoTerm *term, FoTerm *quantifier) {
  if (chain_length(term, quantifier->bound.items[0]) > 1)
    vec_push(logic->arena, &quantifier->arguments,
             fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, term)));
  else
    vec_each (argument, &term->arguments) add_triggers(logic, *argument, quantifier);
}

// A fact that follows a link, as of `rank[parent[x]]`, is used only where such a term is at hand.
// Otherwise each use would make a term for the next.
static FoTerm *with_triggers(FoLogic *logic, FoTerm *fact) {
  if (fact->kind != FO_FORALL || fact->bound.count != 1 || fact->arguments.count != 1) return fact;
  FoTerm *copy = fo_bind(logic, FO_FORALL, fact->bound, fact->arguments.items[0]);
  add_triggers(logic, fact->arguments.items[0], copy);
  return copy;
}

static FoSymbol *opaque_symbol(SepProver *prover, FoSymbol *symbol) {
  for (int i = 0; i < prover->defined.count; i++)
    if (prover->defined.items[i] == symbol) return prover->opaque.items[i];
  vec_push(prover->arena, &prover->defined, symbol);
  vec_push(prover->arena, &prover->opaque,
           fo_symbol_new(prover->logic, symbol->name, symbol->variables, symbol->sort));
  return *vec_last(&prover->opaque);
}

// NULL if it binds variables.
static FoTerm *lighten(SepProver *prover, FoTerm *term) {
  if (term->bound.count) return NULL;
  if (!term->arguments.count && term->kind != FO_CALL) return term;
  FoTerm *copy = arena_copy(prover->arena, term, sizeof *term);
  vec_unshare(prover->arena, &copy->arguments);
  vec_each (argument, &copy->arguments)
    if (!(*argument = lighten(prover, *argument))) return NULL;
  if (term->kind == FO_CALL && term->symbol->definition)
    copy->symbol = opaque_symbol(prover, term->symbol);
  return copy;
}

void sep_assume(SepProver *prover, SepState *state, FoTerm *fact) {
  while (fact->kind == FO_NOT && fact->arguments.items[0]->kind == FO_NOT)
    fact = fact->arguments.items[0]->arguments.items[0];
  if (fact->kind == FO_AND) {
    vec_each (part, &fact->arguments) sep_assume(prover, state, *part);
    return;
  }
  if (look_up(prover, state, fact) == ANSWER_YES) return;
  state->facts = prove_assume(prover->logic, state->facts, with_triggers(prover->logic, fact));
  // Key by key, an equation of maps leads from a part of a union to the whole, too.
  if (fact->kind == FO_EQUAL && (fact->arguments.items[0]->kind == FO_LAMBDA) !=
                                    (fact->arguments.items[1]->kind == FO_LAMBDA))
    sep_assume(
        prover, state,
        fo_map_relate(prover->logic, FO_EQUAL, fact->arguments.items[0], fact->arguments.items[1]));
  FoTerm *light = lighten(prover, fact);
  if (light) state->light = prove_assume(prover->logic, state->light, light);
  if (is_integer_equation(prover->logic, fact))
    state->aliases = sep_alias(prover->logic, state->aliases, fact->arguments.items[0],
                               fact->arguments.items[1]);
}

bool sep_plainly_knows(const SepProver *prover, const SepState *state, const FoTerm *formula) {
  return look_up(prover, state, formula) == ANSWER_YES;
}

bool sep_knows(SepProver *prover, const SepState *state, FoTerm *formula) {
  Answer answer = look_up(prover, state, formula);
  if (answer != ANSWER_OPEN) return answer;
  FoLogic *logic = prover->logic;
  FoTerm *light = lighten(prover, formula);
  return light && budget_spend(&prover->budget, 1) &&
         prove_is_contradictory(logic, prover->solvers, (ProveAxioms){0},
                                prove_assume(logic, state->light, fo_not(logic, light)));
}

bool sep_proves(SepProver *prover, const SepState *state, FoTerm *formula) {
  Answer answer = look_up(prover, state, formula);
  if (answer != ANSWER_OPEN) return answer;
  return budget_spend(&prover->budget, 1) &&
         prove_briefly(prover->logic, prover->solvers, prover->axioms,
                       &(ProveGoal){state->facts, formula, .failure = ""});
}

bool sep_insists(SepProver *prover, const SepState *state, FoTerm *formula) {
  if (!prover->tries_hard) {
    bool is_proved = sep_proves(prover, state, formula);
    prover->could_try_harder |= !is_proved;
    return is_proved;
  }
  return look_up(prover, state, formula) == ANSWER_YES ||
         prove_goal(prover->logic, prover->solvers, prover->axioms,
                    &(ProveGoal){state->facts, formula, .failure = ""}, NULL);
}

bool sep_distance(const SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b,
                  int64_t *distance) {
  SepSum difference = sep_difference(prover->logic, state->aliases, a, b);
  *distance = num_int64(difference.constant);
  return !difference.summands.count && num_fits_int64(difference.constant);
}

bool sep_coincide(const SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b) {
  int64_t distance;
  return sep_distance(prover, state, a, b, &distance) && !distance;
}

FoTerm *sep_base(const SepProver *prover, const SepState *state, FoTerm *address) {
  SepSum sum = sep_difference(prover->logic, state->aliases, address, NULL);
  sum.constant = num(0);
  return sep_sum_term(prover->logic, sum);
}

FoTerm *sep_in_range(FoLogic *logic, Scalar type, FoTerm *value) {
  return type.kind == SCALAR_POINTER ? logic->truth : integer_fits(logic, type, value);
}

FoTerm *sep_any(SepProver *prover, SepState *state, const char *name, Scalar type) {
  FoTerm *value = fo_variable(prover->logic, name ? name : "value", prover->logic->integer);
  sep_assume(prover, state, sep_in_range(prover->logic, type, value));
  return value;
}

static bool has_bytes(const SepProver *prover, const SepState *state, const SepAtom *chunk) {
  FoTerm *size = sep_atom_size(prover->logic, chunk);
  int64_t bytes;
  return size && sep_distance(prover, state, size, NULL, &bytes) && bytes > 0;
}

// Whether the chunk plainly has bytes, and no other of its object lies before it.
static bool starts_object(const SepProver *prover, const SepState *state, const SepAtom *chunk) {
  if (!has_bytes(prover, state, chunk)) return false;
  int64_t distance;
  vec_each (other, &state->chunks)
    if ((*other)->kind <= SEP_ARRAY &&
        sep_distance(prover, state, sep_atom_root(chunk), sep_atom_root(*other), &distance) &&
        distance > 0)
      return false;
  return true;
}

static FoTerm *apartness(const SepProver *prover, const SepAtom *a, const SepAtom *b) {
  FoLogic *logic = prover->logic;
  FoTerm *left = sep_term(a, 0), *right = sep_term(b, 0);
  if (a->kind != SEP_FAMILY && b->kind != SEP_FAMILY)
    return fo_not(logic, fo_binary(logic, FO_EQUAL, left, right));
  if (a->kind != SEP_FAMILY) return fo_not(logic, fo_select(logic, right, left));
  if (b->kind != SEP_FAMILY) return fo_not(logic, fo_select(logic, left, right));
  FoTerm *any = fo_variable(logic, "object", logic->integer);
  FoTerm *is_shared = sep_and(logic, fo_select(logic, left, any), fo_select(logic, right, any));
  return fo_bind(logic, FO_FORALL, fo_terms(logic, any), fo_not(logic, is_shared));
}

static void assume_apart(SepProver *prover, SepState *state, const SepAtom *chunk) {
  vec_each (other, &state->chunks)
    if (chunk->kind == SEP_BLOCK
            ? (*other)->kind == SEP_BLOCK
            : (*other)->kind == SEP_FAMILY || starts_object(prover, state, *other))
      sep_assume(prover, state, apartness(prover, chunk, *other));
}

static void assume_contents(SepProver *prover, SepState *state, const SepAtom *chunk) {
  FoLogic *logic = prover->logic;
  FoTerm *zero = integer_number(logic, num(0));
  FoTerm *size = chunk->kind == SEP_BLOCK ? sep_term(chunk, SEP_SIZE) : sep_atom_size(logic, chunk);
  if (size) {
    sep_assume(prover, state, sep_at_most(logic, zero, size));
    sep_assume(prover, state,
               sep_at_most(logic, size, integer_number(logic, prover->largest_object)));
  }
  if (chunk->kind == SEP_CELL)
    sep_assume(prover, state, sep_in_range(logic, chunk->type, sep_term(chunk, SEP_VALUE)));
  if (chunk->kind == SEP_FAMILY)
    sep_assume(prover, state, fo_not(logic, fo_select(logic, sep_term(chunk, 0), zero)));
  if (chunk->kind == SEP_ARRAY)
    sep_assume(prover, state,
               fo_binary(logic, FO_IMPLIES, sep_less(logic, zero, size),
                         sep_less(logic, zero, sep_atom_root(chunk))));
  if (chunk->kind == SEP_INSTANCE && chunk->predicate->invariant)
    sep_assume(prover, state,
               sep_substitute(logic, chunk->predicate->invariant,
                              (SepBindings){chunk->predicate->parameters, chunk->terms}));
}

void sep_acquire(SepProver *prover, SepState *state, const SepAtom *chunk) {
  FoLogic *logic = prover->logic;
  assume_contents(prover, state, chunk);
  bool is_start = chunk->kind == SEP_BLOCK || starts_object(prover, state, chunk);
  if (is_start) {
    FoTerm *address = sep_atom_root(chunk), *null = integer_number(logic, num(0));
    sep_assume(prover, state, sep_less(logic, null, address));
    sep_assume(prover, state, fo_not(logic, fo_binary(logic, FO_EQUAL, address, null)));
  }
  if ((is_start || chunk->kind == SEP_FAMILY) && !prover->is_supposing)
    assume_apart(prover, state, chunk);
  sep_atoms_add(logic, &state->chunks, chunk);
}

void sep_fail(SepProver *prover, SepFailure failure) {
  if (prover->budget.steps <= 0) failure.detail = "the proof ran out of steps";
  prover->failure = failure;
  longjmp(*prover->exit, 1);
}

void sep_fail_if_reached(SepProver *prover, const SepState *state, SepFailure failure) {
  if (!sep_proves(prover, state, prover->logic->falsity)) sep_fail(prover, failure);
}

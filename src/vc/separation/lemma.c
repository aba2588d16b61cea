#include "vc/separation/lemma.h"

#include "vc/separation/establish.h"

// Whether each case implies the fact, if the instances in it do.
static bool is_inductive(SepProver *prover, SepPredicate *predicate, FoTerm *fact) {
  FoLogic *logic = prover->logic;
  FoTerm *known = predicate->invariant;
  predicate->invariant = sep_and(logic, known, fact);
  SepUse use = {.formula = &predicate->body};
  sep_bind_fresh(logic, &use.bindings, predicate->parameters);
  SepOutcomes cases = sep_produce(prover, (SepState){0}, use);
  predicate->invariant = known;
  vec_each (rule, &cases)
    if (!sep_proves(prover, &rule->state, sep_substitute(logic, fact, use.bindings))) return false;
  return true;
}

static void strengthen_invariant(SepProver *prover, SepPredicate *predicate) {
  FoLogic *logic = prover->logic;
  for (int i = 0; i < sep_arity(predicate); i++) {
    FoTerm *parameter = predicate->parameters.items[i];
    if (predicate->is_pointer.items[i] || !fo_sort_equal(parameter->sort, logic->integer)) continue;
    FoTerm *fact = sep_at_most(logic, integer_number(logic, num(0)), parameter);
    if (is_inductive(prover, predicate, fact))
      predicate->invariant = sep_and(logic, predicate->invariant, fact);
  }
}

// The conjecture that `segment(x, y, a) * rest(y, ..., b)` makes `rest(x, ..., a + b)`, where the
// sum joins lists, sets or numbers. `rest` is the segment itself, or is like it without the end.
typedef struct {
  SepProver *prover;
  const FoLists *lists;
  const SepPredicate *segment;
  SepPredicate *rest;
  int end; // the index of `y` among the segment's parameters
} Joining;

// The one pointer besides the root that a segment has, which says when it is empty; or -1.
static int find_end(const SepPredicate *predicate) {
  int end = -1, count = 0;
  for (int i = 0; i < sep_arity(predicate); i++)
    if (predicate->is_pointer.items[i] && i != predicate->root) end = i, count++;
  if (count != 1) return -1;
  vec_each (rule, &predicate->body.cases)
    vec_each (claim, &rule->claims)
      if (!rule->atoms.count && claim->is_guard &&
          fo_mentions(claim->formula, predicate->parameters.items[end]))
        return end;
  return -1;
}

static FoTerm *join(const Joining *joining, FoTerm *a, FoTerm *b) {
  FoLogic *logic = joining->prover->logic;
  const FoSort *sort = fo_sort_head(a->sort);
  if (!fo_sort_equal(a->sort, b->sort)) return NULL;
  if (fo_sort_equal(a->sort, logic->integer)) return sep_add(logic, a, b);
  if (fo_list_element(joining->lists, a->sort))
    return fo_list_apply(joining->lists, joining->lists->append, a, b);
  bool is_set = sort->type == logic->map && fo_sort_equal(sort->arguments.items[1], logic->boolean);
  return is_set ? fo_set_combine(logic, FO_OR, a, b) : NULL;
}

static SepAtom new_instance(FoLogic *logic, const SepPredicate *predicate) {
  SepBindings bindings = {0};
  return (SepAtom){SEP_INSTANCE, sep_bind_fresh(logic, &bindings, predicate->parameters),
                   .predicate = predicate};
}

// A case over the parameters of `rest`. False if the predicates do not have that form.
static bool conjecture(const Joining *joining, SepCase *lemma) {
  FoLogic *logic = joining->prover->logic;
  const SepPredicate *segment = joining->segment, *rest = joining->rest;
  SepAtom first = new_instance(logic, segment), second = new_instance(logic, rest);
  first.is_direct = true;
  first.terms.items[segment->root] = rest->parameters.items[rest->root];
  second.terms.items[rest->root] = sep_term(&first, joining->end);
  *lemma = (SepCase){0};
  int index = 0;
  for (int i = 0; i < sep_arity(rest); i++) {
    if (i == rest->root) continue;
    if (rest->is_pointer.items[i]) {
      if (rest != segment) return false;
      second.terms.items[i] = rest->parameters.items[i];
      continue;
    }
    while (index < sep_arity(segment) && segment->is_pointer.items[index]) index++;
    FoTerm *sum = index < sep_arity(segment)
                      ? join(joining, sep_term(&first, index++), sep_term(&second, i))
                      : NULL;
    if (!sum) return false;
    sep_claims_add(logic, &lemma->claims,
                   (SepClaim){.formula = sep_equal(logic, rest->parameters.items[i], sum)});
  }
  sep_atoms_add(logic, &lemma->atoms, sep_atom(logic, first));
  sep_atoms_add(logic, &lemma->atoms, sep_atom(logic, second));
  vec_each (atom, &lemma->atoms)
    vec_each (term, &(*atom)->terms)
      if (sep_index_of(rest->parameters, *term) < 0 && sep_index_of(lemma->variables, *term) < 0)
        vec_push(logic->arena, &lemma->variables, *term);
  return true;
}

// By induction on the size of the lemma's first instance.
static bool prove_lemma(SepProver *prover, SepPredicate *predicate, SepCase lemma) {
  static const SepOrigin origin = {.text = "a lemma"};
  FoLogic *logic = prover->logic;
  SepBindings bindings = {0};
  sep_bind_fresh(logic, &bindings, predicate->parameters);
  SepCase premise = sep_case_instantiate(logic, &lemma, &bindings, &origin);
  premise.variables = (FoTerms){0};
  vec_each (atom, &premise.atoms) {
    SepAtom plain = **atom;
    plain.is_direct = plain.is_kept = false;
    *atom = sep_atom(logic, plain);
  }
  SepFormula given = sep_formula_of(logic, premise);
  SepOutcome start = sep_produce_case(prover, (SepState){0}, (SepUse){.formula = &given}, 0);
  const SepAtom *first = start.chunks.items[0];

  SepFormula wanted = sep_formula_use(
      logic, predicate, fo_terms_copy(logic, bindings.to.items, sep_arity(predicate)), &origin);
  SepCase hypothesis = lemma;
  // What is kept is known to lie apart from the first instance only, so it goes once that is open.
  const SepAtom *kept = (*vec_last(&lemma.atoms))->is_kept ? *vec_last(&start.chunks) : NULL;
  if (kept) {
    FoTerm *is_there =
        sep_equal(logic, sep_atom_root(*vec_last(&lemma.atoms)), sep_atom_root(kept));
    sep_claims_add(logic, &hypothesis.claims, (SepClaim){.formula = is_there});
    hypothesis.atoms.count--;
  }
  sep_claims_add(logic, &hypothesis.claims,
                 (SepClaim){.formula = sep_less(logic, *vec_last(&lemma.atoms.items[0]->terms),
                                                *vec_last(&first->terms))});
  vec_push(logic->arena, &predicate->lemmas, hypothesis);
  SepStates cases = sep_unfold(prover, start.state, first);
  bool holds = true;
  SepOutcomes outcomes;
  SepMismatch mismatch;
  vec_each (state, &cases) {
    if (kept) sep_atoms_remove(logic, &state->chunks, kept);
    holds = holds && sep_try_establish(prover, *state,
                                       &(SepDemand){.use.formula = &wanted, .is_exact = true},
                                       &outcomes, &mismatch);
  }
  predicate->lemmas.count--;
  if (holds) vec_push(logic->arena, &predicate->lemmas, lemma);
  return holds;
}

// A segment without cycles grows only up to an end that cannot lie within it: null, or owned.
static void prove_with_outer_end(const Joining *joining, SepCase lemma) {
  FoLogic *logic = joining->prover->logic;
  FoTerm *end = joining->segment->parameters.items[joining->end];
  SepCase to_null = lemma, to_owned = lemma;
  sep_claims_add(
      logic, &to_null.claims,
      (SepClaim){sep_equal(logic, end, integer_number(logic, num(0))), .is_guard = true});
  SepAtom byte = {SEP_BYTES, fo_terms(logic, end, integer_number(logic, num(1))), .is_kept = true};
  sep_atoms_add(logic, &to_owned.atoms, sep_atom(logic, byte));
  prove_lemma(joining->prover, joining->rest, to_null);
  prove_lemma(joining->prover, joining->rest, to_owned);
}

void sep_derive_lemmas(SepProver *prover, SepTheory *theory) {
  for (; theory->studied_count < theory->predicates.count; theory->studied_count++) {
    SepPredicate *newest = theory->predicates.items[theory->studied_count];
    strengthen_invariant(prover, newest);
    for (int i = 0; i <= 2 * theory->studied_count; i++) {
      SepPredicate *other = theory->predicates.items[theory->studied_count - (i + 1) / 2];
      Joining joining = {prover, theory->lists, i % 2 ? newest : other, i % 2 ? other : newest, 0};
      joining.end = find_end(joining.segment);
      SepCase lemma;
      if (joining.end >= 0 && joining.rest->root >= 0 && conjecture(&joining, &lemma) &&
          !prove_lemma(prover, joining.rest, lemma) && joining.rest == joining.segment)
        prove_with_outer_end(&joining, lemma);
    }
  }
}

FoTerm *sep_induction_on_lengths(const FoLists *lists, FoTerm *statement) {
  FoLogic *logic = lists->logic;
  FoTerms variables = {0};
  for (; statement->kind == FO_FORALL; statement = statement->arguments.items[0])
    vec_each (variable, &statement->bound) vec_push(logic->arena, &variables, *variable);
  FoTerm *total = NULL;
  vec_each (variable, &variables) {
    if (!fo_list_element(lists, (*variable)->sort)) continue;
    FoTerm *length = fo_list_apply(lists, lists->length, *variable, NULL);
    total = total ? sep_add(logic, total, length) : length;
  }
  if (!total) return NULL;
  SepBindings smaller = {0};
  FoTerms others = sep_bind_fresh(logic, &smaller, variables);
  FoTerm *known =
      fo_binary(logic, FO_IMPLIES, sep_less(logic, sep_substitute(logic, total, smaller), total),
                sep_substitute(logic, statement, smaller));
  return fo_bind(logic, FO_FORALL, variables,
                 fo_binary(logic, FO_IMPLIES, fo_bind(logic, FO_FORALL, others, known), statement));
}

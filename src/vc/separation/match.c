// The order of a match: atoms whose place is known, then equations and hints, and last the claims.
#include "logic/collections.h"
#include "vc/separation/match_parts.h"
#include "vc/separation/read.h"

// An attempt that fails takes far longer than one that succeeds.
enum { STEPS_PER_FAILED_CLAIM = 150 };

bool match_fail(const Match *match, SepStage stage, const SepOrigin *origin) {
  if (stage > match->search->mismatch.stage) match->search->mismatch = (SepMismatch){stage, origin};
  return false;
}

void match_advise_opening(const Match *match, FoTerm *address) {
  const SepAtom *folded = sep_find_folded(match->prover, &match->state, address, true);
  SepAtoms *advised = &match->search->advice.folded;
  vec_each (known, advised)
    if (*known == folded) return;
  if (folded) vec_push(match->prover->arena, advised, folded);
}

static void advise_cases(const Match *match, FoTerm *condition) {
  FoTerms *advised = &match->search->advice.conditions;
  if (condition->kind == FO_NOT) condition = condition->arguments.items[0];
  vec_each (known, advised)
    if (sep_is_same(*known, condition)) return;
  vec_push(match->prover->arena, advised, condition);
}

static void bind(Match *match, FoTerm *unknown, FoTerm *value) {
  FoLogic *logic = match->prover->logic;
  SepBindings one = {{&unknown, 1, 1}, {&value, 1, 1}};
  vec_unshare(logic->arena, &match->unknowns);
  vec_remove(&match->unknowns, sep_index_of(match->unknowns, unknown));
  vec_unshare(logic->arena, &match->bindings.to);
  vec_each (term, &match->bindings.to) *term = sep_substitute(logic, *term, one);
  vec_unshare(logic->arena, &match->wanted);
  vec_each (atom, &match->wanted) *atom = sep_atom_substitute(logic, *atom, one);
  vec_unshare(logic->arena, &match->claims);
  vec_each (claim, &match->claims) claim->formula = sep_substitute(logic, claim->formula, one);
  sep_bind(logic, &match->bindings, unknown, value);
}

void match_unify(Match *match, FoTerm *pattern, FoTerm *actual, SepClaim kind) {
  FoLogic *logic = match->prover->logic;
  // The caller's atom is not among those wanted, so it may have unknowns that now have values.
  SepBindings later = match->bindings;
  later.from.items += match->demand->use.bindings.from.count;
  later.to.items += match->demand->use.bindings.to.count;
  later.from.count = later.to.count -= match->demand->use.bindings.to.count;
  pattern = sep_substitute(logic, pattern, later);
  if (sep_index_of(match->unknowns, pattern) >= 0) {
    bind(match, pattern, actual);
    return;
  }
  kind.formula = sep_equal(logic, pattern, actual);
  sep_claims_add(logic, &match->claims, kind);
}

// A guard must be known at once, since it chooses a case.
static bool check_guards(Match *match) {
  SepProver *prover = match->prover;
  for (int i = match->claims.count - 1; i >= 0; i--) {
    SepClaim claim = match->claims.items[i];
    if (!claim.is_guard || !match_is_closed(match, claim.formula)) continue;
    if (!sep_knows(prover, &match->state, claim.formula)) {
      if (!sep_knows(prover, &match->state, fo_not(prover->logic, claim.formula)))
        advise_cases(match, claim.formula);
      return match_fail(match, SEP_MISSING, claim.origin);
    }
    vec_unshare(prover->arena, &match->claims);
    vec_remove(&match->claims, i);
  }
  return true;
}

bool match_add_case(Match *match, SepCase more, bool is_one_of_several) {
  SepProver *prover = match->prover;
  FoLogic *logic = prover->logic;
  vec_unshare(logic->arena, &match->unknowns);
  vec_each (variable, &more.variables) vec_push(logic->arena, &match->unknowns, *variable);
  vec_each (atom, &more.atoms) sep_atoms_add(logic, &match->wanted, *atom);
  vec_each (claim, &more.claims) sep_claims_add(logic, &match->claims, *claim);
  if (!check_guards(match)) return false;
  vec_each (claim, &more.claims) {
    if (!is_one_of_several || claim->is_guard || !match_is_closed(match, claim->formula) ||
        !sep_is_plain(claim->formula) || sep_knows(prover, &match->state, claim->formula))
      continue;
    if (sep_knows(prover, &match->state, fo_not(logic, claim->formula))) return false;
    advise_cases(match, claim->formula);
  }
  return true;
}

static SepView view_of(const Match *match) {
  SepView view = {match->prover->logic, match->state.aliases, match->state.chunks,
                  match->demand->use.old};
  vec_each (chunk, &match->taken) sep_atoms_add(view.logic, &view.now, *chunk);
  return view;
}

static bool reads(const SepAtom *atom) {
  vec_each (term, &atom->terms)
    if (sep_has_read(*term)) return true;
  return false;
}

static void resolve_atoms(Match *match) {
  for (int i = 0; i < match->wanted.count; i++) {
    if (!reads(match->wanted.items[i])) continue;
    SepView view = view_of(match);
    const SepAtom *resolved = sep_resolve_atom(&view, match->wanted.items[i], &match->claims);
    vec_unshare(view.logic->arena, &match->wanted);
    if (resolved) match->wanted.items[i] = resolved;
  }
}

// Returns a claim that still reads, if there is one.
static const SepOrigin *resolve_claims(Match *match) {
  SepView view = view_of(match);
  SepClaims before = match->claims;
  const SepOrigin *unreadable = NULL;
  match->claims = (SepClaims){0};
  vec_each (claim, &before) {
    if (sep_resolve_claim(&view, *claim, &match->claims)) continue;
    sep_claims_add(view.logic, &match->claims, *claim);
    unreadable = claim->origin;
  }
  return unreadable;
}

static bool is_ready(const Match *match, const SepAtom *atom) {
  if (atom->kind == SEP_HINT || reads(atom)) return false;
  if (atom->kind != SEP_WAND)
    return match_is_closed(match, sep_atom_root(atom) ? sep_atom_root(atom) : sep_term(atom, 0));
  vec_each (term, &atom->terms)
    if (!match_is_closed(match, *term)) return false;
  // What a wand takes is not known beforehand, so it comes after all else.
  vec_each (other, &match->wanted)
    if ((*other)->kind < SEP_WAND) return false;
  return true;
}

// Cells come first, since they give values and leave no choice.
static const SepAtom *choose_atom(const Match *match, bool must_be_ready) {
  const SepAtom *chosen = NULL;
  vec_each (atom, &match->wanted)
    if ((must_be_ready ? is_ready(match, *atom) : (*atom)->kind != SEP_HINT && !reads(*atom)) &&
        (!chosen || (*atom)->kind < chosen->kind))
      chosen = *atom;
  return chosen;
}

// A set that is folded again gets back the name that the facts know it by.
static FoTerm *known_name(const SepState *state, FoTerm *value) {
  for (const ProveFacts *fact = state->facts; fact && value->kind == FO_LAMBDA; fact = fact->next) {
    FoTerm **sides = fact->formula->arguments.items;
    if (fact->formula->kind == FO_EQUAL && sides[0]->kind == FO_VARIABLE &&
        sep_is_same(sides[1], value))
      return sides[0];
  }
  return value;
}

static bool solve(Match *match, FoTerm *equation) {
  FoTerm *unknown, *value;
  if (!sep_solve_equation(match->prover->logic, match->unknowns, equation, &unknown, &value) ||
      sep_has_read(value))
    return false;
  bind(match, unknown, known_name(&match->state, value));
  return true;
}

static bool use_equation(Match *match) {
  vec_each (claim, &match->claims)
    if (solve(match, claim->formula)) return true;
  return false;
}

static bool follow_hint(Match *match, const SepAtom *wanted, const SepAtom *hint) {
  if (hint->kind != SEP_HINT || hint->predicate != wanted->predicate) return false;
  for (int i = 0; i < hint->terms.count; i++)
    if (hint->predicate->is_pointer.items[i] && match_is_closed(match, sep_term(wanted, i)) &&
        !sep_knows(match->prover, &match->state,
                   sep_equal(match->prover->logic, sep_term(wanted, i), sep_term(hint, i))))
      return false;
  for (int i = 0; i < hint->terms.count; i++)
    if (solve(match, sep_equal(match->prover->logic, sep_term(wanted, i), sep_term(hint, i))))
      return true;
  return false;
}

// An argument that nothing determines is guessed to be what it last was.
static bool use_hint(Match *match) {
  vec_each (atom, &match->wanted)
    for (int i = match->state.chunks.count - 1; (*atom)->kind == SEP_HINT && i >= 0; i--)
      if (follow_hint(match, *atom, match->state.chunks.items[i])) return true;
  return false;
}

static bool prove_claim(const Match *match, const SepState *state, FoTerm *formula) {
  FoLogic *logic = match->prover->logic;
  FoTerm **sides = formula->arguments.items;
  // Provers find it easier to compare two maps key by key.
  if (formula->kind == FO_EQUAL && fo_sort_head(sides[0]->sort)->type == logic->map &&
      !sep_plainly_knows(match->prover, state, formula))
    formula = fo_map_relate(logic, FO_EQUAL, sides[0], sides[1]);
  if (match->search->is_last_try) {
    if (sep_insists(match->prover, state, formula)) return true;
    match->search->steps->steps = 0;
    return false;
  }
  if (sep_proves(match->prover, state, formula)) return true;
  budget_spend(match->search->steps, STEPS_PER_FAILED_CLAIM);
  return false;
}

// What an instance hides may be what a claim about its arguments needs.
static void advise_on(const Match *match, const FoTerm *formula) {
  vec_each (chunk, &match->taken)
    for (int i = 0; (*chunk)->kind == SEP_INSTANCE && i < (*chunk)->terms.count; i++)
      if (fo_mentions(formula, sep_term(*chunk, i))) {
        vec_push(match->prover->arena, &match->search->advice.folded, *chunk);
        break;
      }
}

// Unknowns that are left need only exist, and then stand for any such values.
static bool prove_claims(Match *match) {
  SepProver *prover = match->prover;
  FoLogic *logic = prover->logic;
  SepState state = match->state;
  FoTerm *open = logic->truth;
  const SepOrigin *origin = NULL;
  vec_each (claim, &match->claims) {
    if (!match_is_closed(match, claim->formula)) {
      open = sep_and(logic, open, claim->formula);
      if (!origin) origin = claim->origin;
    } else if (prove_claim(match, &state, claim->formula)) {
      sep_assume(prover, &state, claim->formula);
    } else {
      advise_on(match, claim->formula);
      return match_fail(match, SEP_UNPROVED, claim->origin);
    }
  }
  if (origin && !prove_claim(match, &state, fo_bind(logic, FO_EXISTS, match->unknowns, open)))
    return match_fail(match, SEP_UNPROVED, origin);
  sep_assume(prover, &match->state, open);
  return true;
}

typedef struct Within {
  const SepPredicate *predicate;
  const struct Within *outer;
} Within;

static bool may_own_block(const SepAtom *atom, const Within *within) {
  if (atom->kind == SEP_FAMILY) return atom->shape->is_heap;
  if (atom->kind != SEP_INSTANCE) return atom->kind == SEP_BLOCK || atom->kind == SEP_WAND;
  for (const Within *open = within; open; open = open->outer)
    if (open->predicate == atom->predicate) return false;
  vec_each (rule, &atom->predicate->body.cases)
    vec_each (part, &rule->atoms)
      if (may_own_block(*part, &(Within){atom->predicate, within})) return true;
  return false;
}

static bool finish(Match match) {
  SepProver *prover = match.prover;
  if (match.demand->is_exact) {
    SepAtoms hints = {0};
    vec_each (chunk, &match.state.chunks) {
      if (may_own_block(*chunk, NULL) && !sep_is_empty(prover, &match.state, *chunk))
        return match_fail(&match, SEP_LEFT_OVER, (*chunk)->origin);
      if ((*chunk)->kind == SEP_HINT) vec_push(prover->arena, &hints, *chunk);
    }
    match.state.chunks = hints;
  }
  if (!prove_claims(&match)) return false;
  match.search->outcome = (SepOutcome){match.state, match.bindings, match.index, match.taken};
  return true;
}

bool match_continue(Match match) {
  const SepAtom *atom = NULL;
  const SepOrigin *unreadable = NULL;
  do {
    if (!budget_spend(match.search->steps, 1) || !check_guards(&match)) return false;
    resolve_atoms(&match);
    atom = choose_atom(&match, true);
    if (!atom && !choose_atom(&match, false)) unreadable = resolve_claims(&match);
  } while (!atom && (use_equation(&match) || use_hint(&match)));
  if (!atom) {
    atom = choose_atom(&match, false);
    if (atom && match.demand->is_reachable && sep_atom_root(atom) &&
        !match_is_closed(&match, sep_atom_root(atom)))
      return match_fail(&match, SEP_MISSING, atom->origin);
  }
  if (atom) {
    sep_atoms_remove(match.prover->logic, &match.wanted, atom);
    return match_atom(match, atom);
  }
  vec_each (left, &match.wanted)
    if ((*left)->kind != SEP_HINT) unreadable = (*left)->origin;
  return unreadable ? match_fail(&match, SEP_UNREADABLE, unreadable) : finish(match);
}

bool sep_match(SepProver *prover, SepState state, const SepDemand *demand, SepSearch *search) {
  const SepFormula *formula = demand->use.formula;
  for (int i = 0; i < formula->cases.count; i++) {
    Match match = {prover, demand, search, state, demand->use.bindings, .index = i};
    match.unknowns = sep_bind_fresh(prover->logic, &match.bindings, formula->names);
    SepCase wanted =
        sep_case_instantiate(prover->logic, &formula->cases.items[i], &match.bindings, NULL);
    if (match_add_case(&match, wanted, formula->cases.count > 1) && match_continue(match))
      return true;
  }
  return false;
}

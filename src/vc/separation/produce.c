#include "vc/separation/produce.h"

#include "vc/separation/read.h"

SepFailure sep_unreadable(const SepProver *prover, const SepOrigin *origin) {
  return (SepFailure){
      PROPERTY_CONTRACTS, origin->position,
      arena_format(prover->arena, "'%s' reads memory that is not known to be owned", origin->text),
      "name the value with '|->', or with a parameter of the predicate that holds it"};
}

// Keeps terms and questions small: where `variable == value` defines a new variable, the value
// takes its place.
static void bind_defined(FoLogic *logic, const SepCase *pattern, SepBindings *bindings) {
  FoTerms open = {0};
  vec_each (variable, &pattern->variables)
    if (!sep_lookup(*bindings, *variable)) vec_push(logic->arena, &open, *variable);
  vec_each (claim, &pattern->claims)
    for (int side = 0; claim->formula->kind == FO_EQUAL && side < 2; side++) {
      FoTerm *value = claim->formula->arguments.items[!side];
      int index = sep_index_of(open, claim->formula->arguments.items[side]);
      if (index < 0 || sep_mentions_any(value, open) || sep_has_read(value)) continue;
      sep_bind(logic, bindings, open.items[index], sep_substitute(logic, value, *bindings));
      vec_remove(&open, index);
    }
}

// An atom may read what a later one holds.
static SepAtoms acquire_all(SepProver *prover, SepState *state, SepAtoms atoms, SepAtoms old) {
  SepAtoms acquired = {0};
  SepClaims in_range = {0};
  while (atoms.count) {
    SepView view = {prover->logic, state->aliases, state->chunks, old};
    const SepAtom *chunk = NULL;
    int index = -1;
    while (!chunk && ++index < atoms.count)
      chunk = sep_resolve_atom(&view, atoms.items[index], &in_range);
    if (!chunk) sep_fail(prover, sep_unreadable(prover, atoms.items[0]->origin));
    for (; in_range.count; in_range.count--)
      if (!sep_proves(prover, state, vec_last(&in_range)->formula))
        sep_fail(prover, sep_unreadable(prover, chunk->origin));
    vec_remove(&atoms, index);
    sep_acquire(prover, state, chunk);
    vec_push(prover->arena, &acquired, chunk);
  }
  return acquired;
}

static SepOutcome produce(SepProver *prover, SepState state, SepUse use, int index,
                          const SepOrigin *origin) {
  FoLogic *logic = prover->logic;
  const SepCase *pattern = &use.formula->cases.items[index];
  sep_bind_fresh(logic, &use.bindings, use.formula->names);
  bind_defined(logic, pattern, &use.bindings);
  SepCase made = sep_case_instantiate(logic, pattern, &use.bindings, origin);
  vec_each (claim, &made.claims)
    if (!claim->is_only_checked && !sep_has_read(claim->formula))
      sep_assume(prover, &state, claim->formula);
  SepAtoms chunks = acquire_all(prover, &state, made.atoms, use.old);
  vec_each (claim, &made.claims) {
    if (!sep_has_read(claim->formula)) continue;
    SepView view = {logic, state.aliases, state.chunks, use.old};
    FoTerm *in_range, *fact = sep_resolve(&view, claim->formula, &in_range);
    if (!fact) sep_fail(prover, sep_unreadable(prover, claim->origin));
    // Chunks may share a map, so what it has out of range must not be constrained.
    sep_assume(prover, &state,
               sep_proves(prover, &state, in_range) ? fact
                                                    : fo_binary(logic, FO_IMPLIES, in_range, fact));
  }
  return (SepOutcome){state, use.bindings, index, chunks};
}

SepOutcome sep_produce_case(SepProver *prover, SepState state, SepUse use, int index) {
  return produce(prover, state, use, index, NULL);
}

static bool is_guard_refuted(SepProver *prover, const SepState *state, SepUse use, int index) {
  FoLogic *logic = prover->logic;
  vec_each (claim, &use.formula->cases.items[index].claims)
    if (claim->is_guard &&
        !sep_mentions_any(claim->formula, use.formula->cases.items[index].variables) &&
        !sep_mentions_any(claim->formula, use.formula->names) &&
        sep_plainly_knows(prover, state,
                          fo_not(logic, sep_substitute(logic, claim->formula, use.bindings))))
      return true;
  return false;
}

static SepOutcomes produce_all(SepProver *prover, SepState state, SepUse use,
                               const SepOrigin *origin) {
  SepOutcomes outcomes = {0};
  int count = use.formula->cases.count;
  for (int i = 0; i < count; i++) {
    if (is_guard_refuted(prover, &state, use, i)) continue;
    vec_push(prover->arena, &outcomes, produce(prover, state, use, i, origin));
  }
  for (int i = outcomes.count - 1; i >= 0 && outcomes.count > 1; i--)
    if (sep_knows(prover, &outcomes.items[i].state, prover->logic->falsity))
      vec_remove(&outcomes, i);
  return outcomes;
}

SepOutcomes sep_produce(SepProver *prover, SepState state, SepUse use) {
  return produce_all(prover, state, use, NULL);
}

static SepOutcomes unfold(SepProver *prover, SepState state, const SepAtom *instance) {
  const SepPredicate *predicate = instance->predicate;
  sep_atoms_remove(prover->logic, &state.chunks, instance);
  SepUse use = {&predicate->body, .bindings = {predicate->parameters, instance->terms}};
  return produce_all(prover, state, use, instance->origin);
}

SepStates sep_unfold(SepProver *prover, SepState state, const SepAtom *instance) {
  SepOutcomes outcomes = unfold(prover, state, instance);
  SepStates states = {0};
  vec_each (outcome, &outcomes) vec_push(prover->arena, &states, outcome->state);
  return states;
}

static bool is_rooted_at(const SepProver *prover, const SepState *state, const SepAtom *chunk,
                         FoTerm *pointer) {
  return sep_atom_root(chunk) && sep_coincide(prover, state, sep_atom_root(chunk), pointer);
}

void sep_unfold_decided(SepProver *prover, SepState *state, FoTerm *pointer) {
  SepAtoms before = state->chunks;
  vec_each (chunk, &before) {
    if ((*chunk)->kind != SEP_INSTANCE || !is_rooted_at(prover, state, *chunk, pointer)) continue;
    SepStates cases = sep_unfold(prover, *state, *chunk);
    if (cases.count == 1) *state = cases.items[0];
  }
}

const SepAtom *sep_find_folded(SepProver *prover, const SepState *state, FoTerm *address,
                               bool is_thorough) {
  FoLogic *logic = prover->logic;
  FoTerm *base = sep_base(prover, state, address);
  for (int asks = 0; asks <= is_thorough; asks++)
    for (SepKind kind = SEP_INSTANCE; kind <= SEP_WAND; kind++)
      vec_each (chunk, &state->chunks) {
        FoTerm *root = (*chunk)->kind == kind ? sep_atom_root(*chunk) : NULL;
        SepSum distance;
        if (root && (asks ? sep_knows(prover, state, sep_equal(logic, root, base))
                          : sep_is_based_on(logic, state->aliases, address, root, &distance)))
          return *chunk;
      }
  return NULL;
}

static bool is_empty_within(SepProver *prover, const SepState *state, const SepAtom *chunk,
                            int depth) {
  FoLogic *logic = prover->logic;
  FoTerm *size = sep_atom_size(logic, chunk);
  if (size)
    return sep_proves(prover, state, sep_at_most(logic, size, integer_number(logic, num(0))));
  if (chunk->kind == SEP_FAMILY) {
    FoTerm *any = fo_variable(logic, "object", logic->integer);
    return sep_proves(prover, state, fo_not(logic, fo_select(logic, sep_term(chunk, 0), any)));
  }
  if (chunk->kind != SEP_INSTANCE || !depth) return chunk->kind == SEP_HINT;
  SepOutcomes cases = unfold(prover, *state, chunk);
  vec_each (outcome, &cases) {
    bool is_empty = true;
    vec_each (part, &outcome->chunks)
      is_empty = is_empty && is_empty_within(prover, &outcome->state, *part, depth - 1);
    if (!is_empty && !sep_proves(prover, &outcome->state, logic->falsity)) return false;
  }
  return true;
}

bool sep_is_empty(SepProver *prover, const SepState *state, const SepAtom *chunk) {
  return is_empty_within(prover, state, chunk, 2);
}

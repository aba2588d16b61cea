#include "vc/separation/concrete.h"

#include "logic/collections.h"

enum { MOST_STEPS = 4000, DEEPEST_MATCH = 1000, LONGEST_ARRAY = 256 };

typedef struct Span {
  Num address, size;
  const struct Span *next;
} Span;

typedef struct {
  const SepHeap *heap;
  SepAnswer answer;
  int furthest;
  Budget steps;
} Search;

// A match in progress. It is copied by assignment.
typedef struct {
  Search *search;
  FoLogic *logic;
  SepWorld world;
  FoTerms unknowns;
  SepAtoms wanted;
  SepClaims claims;
  const Span *taken;
  SepAddresses blocks;
  int progress, depth;
  Truth truth; // of the claims that are done with
} Match;

static Truth proceed(Match match);

static Truth fail(const Match *match, const SepOrigin *origin) {
  Search *search = match->search;
  if (match->progress > search->furthest) {
    search->furthest = match->progress;
    search->answer.origin = origin, search->answer.bindings = match->world.bindings;
  }
  return TRUTH_NO;
}

static bool is_closed(const Match *match, const FoTerm *term) {
  return !sep_mentions_any(term, match->unknowns);
}

static void bind(Match *match, FoTerm *unknown, FoTerm *value) {
  vec_unshare(match->logic->arena, &match->unknowns);
  vec_remove(&match->unknowns, sep_index_of(match->unknowns, unknown));
  sep_bind(match->logic, &match->world.bindings, unknown, value);
}

static void unify(Match *match, const SepAtom *atom, int index, FoTerm *value) {
  if (sep_index_of(match->unknowns, sep_term(atom, index)) >= 0)
    bind(match, sep_term(atom, index), value);
  else
    sep_claims_add(
        match->logic, &match->claims,
        (SepClaim){sep_equal(match->logic, sep_term(atom, index), value), .origin = atom->origin});
}

static bool has_address(SepAddresses addresses, Num address) {
  vec_each (known, &addresses)
    if (num_equal(*known, address)) return true;
  return false;
}

static Truth take_bytes(Match *match, Num address, Num size) {
  if (num_is(size, 0)) return TRUTH_YES;
  if (!image_find(match->world.now, address, size))
    return image_value(address).kind == INPUT_GLOBAL ? TRUTH_UNKNOWN : TRUTH_NO;
  for (const Span *span = match->taken; span; span = span->next)
    if (num_compare(address, num_add(span->address, span->size)) < 0 &&
        num_compare(span->address, num_add(address, size)) < 0)
      return TRUTH_NO;
  match->taken =
      arena_copy(match->logic->arena, &(Span){address, size, match->taken}, sizeof(Span));
  match->progress++;
  return TRUTH_YES;
}

static Truth load(const Match *match, Num address, Scalar type, FoTerm **value) {
  Num number;
  ImageLoad loaded = image_load(match->world.now, address, type, &number);
  if (loaded == IMAGE_LOADED) *value = integer_number(match->logic, number);
  return loaded == IMAGE_LOADED ? TRUTH_YES : loaded == IMAGE_OBSCURE ? TRUTH_UNKNOWN : TRUTH_NO;
}

static Truth take_block(Match *match, const SepAtom *atom, Num address) {
  const ImageBlock *block = image_find(match->world.now, address, num(0));
  if (!block || !has_address(match->search->heap->freeable, address) ||
      has_address(match->blocks, address))
    return TRUTH_NO;
  match->blocks.capacity = match->blocks.count;
  vec_push(match->logic->arena, &match->blocks, address);
  unify(match, atom, SEP_SIZE, integer_number(match->logic, num(block->size)));
  return TRUTH_YES;
}

// A variable without a value, for a map that is unknown where nothing is stored in it.
static FoTerm *blank_map(const Match *match, const SepAtom *atom, int index) {
  return sep_fresh(match->logic, sep_term(atom, index));
}

static Truth take_member(Match *match, const SepAtom *atom, int index, Num address,
                         int64_t length) {
  FoLogic *logic = match->logic;
  const SepMember *member = &atom->shape->members.items[index];
  bool is_raw = !is_closed(match, sep_term(atom, sep_initialised(index)));
  FoTerm *contents = blank_map(match, atom, sep_contents(index));
  FoTerm *initialised = blank_map(match, atom, sep_initialised(index));
  for (int64_t i = 0; i < length; i++) {
    FoTerm *value = NULL, *key = integer_number(logic, num(i));
    Truth is_set = load(match, num_add(address, num(i * atom->shape->size + member->offset)),
                        member->type, &value);
    if (is_set == TRUTH_UNKNOWN || (!is_set && !is_raw)) return is_set;
    if (is_set) contents = fo_map_store(logic, contents, key, value);
    initialised = fo_map_store(logic, initialised, key, is_set ? logic->truth : logic->falsity);
  }
  unify(match, atom, sep_contents(index), contents);
  if (is_raw) unify(match, atom, sep_initialised(index), initialised);
  return TRUTH_YES;
}

static Truth take_array(Match *match, const SepAtom *atom, Num address, Num length) {
  Truth is_there = take_bytes(match, address, num_multiply(length, num(atom->shape->size)));
  if (is_there == TRUTH_YES && num_compare(length, num(LONGEST_ARRAY)) > 0) return TRUTH_UNKNOWN;
  for (int i = 0; is_there == TRUTH_YES && i < atom->shape->members.count; i++)
    is_there = take_member(match, atom, i, address, num_int64(length));
  return is_there;
}

// Wants each of its objects. Only one that is a whole block can be found.
static Truth take_family(Match *match, const SepAtom *atom) {
  FoLogic *logic = match->logic;
  FoTerm *found = fo_map_constant(logic, logic->integer, logic->falsity);
  FoTerms maps = {0};
  for (int i = 1; i < atom->terms.count; i++)
    vec_push(logic->arena, &maps, blank_map(match, atom, i));
  vec_each (block, match->world.now) {
    FoTerm *object = integer_number(logic, block->address);
    Truth is_member =
        sep_evaluate_truth(&match->world, fo_select(logic, sep_term(atom, 0), object));
    if (is_member == TRUTH_UNKNOWN) return is_member;
    if (!is_member) continue;
    found = fo_map_store(logic, found, object, logic->truth);
    FoTerms values = fo_terms_copy(logic, maps.items, maps.count);
    for (int i = 0; i < maps.count; i++) {
      const SepMember *member = &atom->shape->members.items[i];
      Truth is_set =
          load(match, num_add(block->address, num(member->offset)), member->type, &values.items[i]);
      if (is_set != TRUTH_YES) return is_set;
      maps.items[i] = fo_map_store(logic, maps.items[i], object, values.items[i]);
    }
    SepAtoms parts = sep_shape_atoms(logic, atom->shape, object, values, atom->origin);
    vec_each (part, &parts) sep_atoms_add(logic, &match->wanted, *part);
  }
  for (int i = 0; i < maps.count; i++) unify(match, atom, i + 1, maps.items[i]);
  Truth has_all =
      sep_evaluate_truth(&match->world, fo_map_relate(logic, FO_IMPLIES, sep_term(atom, 0), found));
  return !has_all && !atom->shape->is_heap ? TRUTH_UNKNOWN : has_all;
}

static Truth take(Match *match, const SepAtom *atom) {
  if (atom->kind == SEP_FAMILY) return take_family(match, atom);
  Num address, count;
  if (!sep_evaluate_number(&match->world, sep_atom_root(atom), &address)) return TRUTH_UNKNOWN;
  if (atom->kind == SEP_BLOCK) return take_block(match, atom, address);
  if (atom->kind == SEP_CELL) {
    FoTerm *value;
    Truth is_there = take_bytes(match, address, num(scalar_bytes(atom->type, 0)));
    if (is_there == TRUTH_YES) is_there = load(match, address, atom->type, &value);
    if (is_there == TRUTH_YES) unify(match, atom, SEP_VALUE, value);
    return is_there;
  }
  if (!sep_evaluate_number(&match->world, sep_term(atom, SEP_SIZE), &count)) return TRUTH_UNKNOWN;
  return atom->kind == SEP_BYTES ? take_bytes(match, address, count)
                                 : take_array(match, atom, address, count);
}

static Truth try_cases(Match match, const SepFormula *formula, SepBindings bindings,
                       const SepOrigin *origin) {
  FoLogic *logic = match.logic;
  Truth best = TRUTH_NO;
  vec_each (rule, &formula->cases) {
    Match next = match;
    SepBindings own = bindings;
    SepCase made = sep_case_instantiate(logic, rule, &own, origin);
    vec_unshare(logic->arena, &next.unknowns);
    vec_each (variable, &made.variables) vec_push(logic->arena, &next.unknowns, *variable);
    vec_each (atom, &made.atoms)
      if ((*atom)->kind != SEP_HINT) sep_atoms_add(logic, &next.wanted, *atom);
    vec_each (claim, &made.claims) sep_claims_add(logic, &next.claims, *claim);
    Truth truth = proceed(next);
    if (truth == TRUTH_YES) return truth;
    if (truth > best) best = truth;
  }
  return best;
}

// Returns a claim that is false, if there is one. Unless it is the end, those with unknowns wait.
static const SepClaim *settle_claims(Match *match, bool is_end) {
  SepClaims waiting = {0};
  vec_each (claim, &match->claims) {
    if (!is_end && (!is_closed(match, claim->formula) || !sep_is_plain(claim->formula))) {
      vec_push(match->logic->arena, &waiting, *claim);
      continue;
    }
    Truth truth = sep_evaluate_truth(&match->world, claim->formula);
    if (!truth && !claim->is_only_checked) return claim;
    if (truth != TRUTH_YES) match->truth = TRUTH_UNKNOWN;
    match->progress += is_end;
  }
  match->claims = waiting;
  return NULL;
}

static bool use_equation(Match *match) {
  FoTerm *unknown, *value;
  vec_each (claim, &match->claims)
    if (sep_solve_equation(match->logic, match->unknowns, claim->formula, &unknown, &value)) {
      bind(match, unknown, value);
      return true;
    }
  return false;
}

static const SepAtom *choose_atom(const Match *match) {
  const SepAtom *chosen = NULL;
  vec_each (atom, &match->wanted) {
    SepKind kind = (*atom)->kind;
    FoTerm *place = kind == SEP_FAMILY ? sep_term(*atom, 0) : sep_atom_root(*atom);
    bool is_ready =
        kind != SEP_WAND && (!place || is_closed(match, place)) &&
        ((kind != SEP_BYTES && kind != SEP_ARRAY) || is_closed(match, sep_term(*atom, SEP_SIZE)));
    if (is_ready && (!chosen || kind < chosen->kind)) chosen = *atom;
  }
  return chosen;
}

static bool covers(const Match *match) {
  const SepHeap *heap = match->search->heap;
  if (heap->coverage == SEP_ALL_BLOCKS) return match->blocks.count == heap->freeable.count;
  Num rest = num(0);
  vec_each (block, heap->world.now)
    if (!block->is_global) rest = num_add(rest, num(block->size));
  for (const Span *span = match->taken; span; span = span->next)
    if (image_value(span->address).kind != INPUT_GLOBAL) rest = num_subtract(rest, span->size);
  return heap->coverage == SEP_ANY_PART || num_is(rest, 0);
}

static Truth finish(Match match) {
  const SepClaim *broken = settle_claims(&match, true);
  if (broken) return fail(&match, broken->origin);
  if (match.wanted.count) return TRUTH_UNKNOWN;
  if (!covers(&match)) return TRUTH_NO;
  match.search->answer.blocks = match.blocks;
  return match.truth;
}

static Truth proceed(Match match) {
  if (++match.depth > DEEPEST_MATCH) return TRUTH_UNKNOWN;
  while (budget_spend(&match.search->steps, 1)) {
    const SepClaim *broken = settle_claims(&match, false);
    if (broken) return fail(&match, broken->origin);
    const SepAtom *atom = choose_atom(&match);
    if (!atom && use_equation(&match)) continue;
    if (!atom) return finish(match);
    sep_atoms_remove(match.logic, &match.wanted, atom);
    if (atom->kind == SEP_INSTANCE)
      return try_cases(match, &atom->predicate->body,
                       (SepBindings){atom->predicate->parameters, atom->terms}, atom->origin);
    Truth is_there = take(&match, atom);
    if (is_there != TRUTH_YES) return is_there ? is_there : fail(&match, atom->origin);
  }
  return TRUTH_UNKNOWN;
}

SepAnswer sep_holds(const SepHeap *heap, const SepFormula *formula) {
  Search search = {heap, .furthest = -1, .steps = {MOST_STEPS}};
  Match match = {&search, heap->world.logic, heap->world, .truth = TRUTH_YES};
  vec_each (name, &formula->names)
    if (!sep_lookup(heap->world.bindings, *name))
      vec_push(match.logic->arena, &match.unknowns, *name);
  Truth truth = try_cases(match, formula, (SepBindings){0}, NULL);
  search.answer.truth = truth;
  return search.answer;
}

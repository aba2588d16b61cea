#include "arith/project.h"
#include "termination/prover.h"
#include "termination/search.h"

#include <glib.h>

enum { LISTED_CASE_LIMIT = 4, LISTED_FACT_LIMIT = 4 };

// What the argument says about one case.
typedef struct {
  int location;
  Terms conditions; // by which it was split off
  Terms functions;  // in lexicographic order
  Terms doubled;
  Terms alternatives; // of a transition invariant
} Account;

typedef VEC(Account) Accounts;

typedef struct {
  Arena *arena;
  TermNamer *name;
  void *context;
  TermMap limits; // for a function with no positive part, the constant that keeps it above 0
} Wording;

// Without its constant and common factor, neither of which changes where a function falls.
static Term essence(Term function) {
  Term fact = term_fact(TERM_NONNEGATIVE, function);
  if (term_kind(fact) == TERM_TRUTH) return TERM_NONE;
  return term_add_constant(term_operand(fact), num_negate(term_constant(fact)));
}

// A counter that only rises is best shown with what it rises towards.
static void note_limit(Wording *wording, Term function) {
  Term shape = essence(function), known = term_map_get(&wording->limits, shape);
  for (int i = 0; i < term_node(shape)->count; i++)
    if (num_sign(term_node(shape)->monomials[i].coefficient) > 0) return;
  Num limit = num_add(term_constant(term_fact(TERM_NONNEGATIVE, function)), num(1));
  if (!known || num_compare(limit, term_constant(known)) > 0)
    term_map_set(wording->arena, &wording->limits, shape, term_number(limit));
}

static void add_copy(Arena *arena, Accounts *accounts, int index) {
  Account copy = accounts->items[index];
  vec_unshare(arena, &copy.conditions);
  vec_unshare(arena, &copy.functions);
  vec_unshare(arena, &copy.doubled);
  vec_unshare(arena, &copy.alternatives);
  vec_push(arena, accounts, copy);
}

// Numbers the cases as the kernel does. Also collects the invariants of the location's first case,
// from before it was split.
static Accounts read_accounts(Wording *wording, const System *system, const Ranking *ranking,
                              int location, Terms *invariant) {
  Arena *arena = wording->arena;
  Accounts accounts = {0};
  for (int i = 0; i < system->locations.count; i++)
    vec_push(arena, &accounts, (Account){.location = i});
  for (int i = 0; i < ranking->steps.count; i++) {
    RankingStep *step = &ranking->steps.items[i];
    if (step->rule == RANKING_SEPARATE) add_copy(arena, &accounts, step->separated);
    vec_each (claim, &step->claims) {
      if (step->rule == RANKING_SPLIT_CASES) {
        add_copy(arena, &accounts, claim->index);
        vec_push(arena, &accounts.items[claim->index].conditions, claim->term);
        vec_push(arena, &vec_last(&accounts)->conditions, term_not(claim->term));
      } else if (step->rule == RANKING_INVARIANT && claim->index == location &&
                 accounts.count == system->locations.count) {
        vec_push(arena, invariant, claim->term);
      } else if (step->rule == RANKING_DESCENT && !claim->incidental &&
                 accounts.items[claim->index].location == location && essence(claim->term)) {
        terms_add(arena, &accounts.items[claim->index].functions, essence(claim->term));
        note_limit(wording, claim->term);
      } else if (step->rule == RANKING_DOUBLING) {
        terms_add(arena, &accounts.items[claim->index].doubled, claim->term);
      } else if (step->rule == RANKING_TRANSITION_INVARIANT && essence(claim->term)) {
        terms_add(arena, &accounts.items[claim->index].alternatives, essence(claim->term));
        note_limit(wording, claim->term);
      }
    }
  }
  return accounts;
}

static const char *list_text(const Wording *wording, const Terms *terms, const char *separator) {
  const char *text = "";
  for (int i = 0; i < terms->count; i++)
    text =
        arena_format(wording->arena, "%s%s%s", text, i ? separator : "",
                     term_text(wording->arena, terms->items[i], wording->name, wording->context));
  return text;
}

static Terms with_limits(const Wording *wording, const Terms *functions) {
  Terms shown = {0};
  vec_each (function, functions) {
    Term limit = term_map_get(&wording->limits, *function);
    vec_push(wording->arena, &shown, limit ? term_add(*function, limit) : *function);
  }
  return shown;
}

static const char *descent_text(const Wording *wording, const Account *account,
                                const Terms *functions) {
  Terms shown = with_limits(wording, functions);
  const char *text = list_text(wording, &shown, ", ");
  if (functions->count > 1)
    return arena_format(wording->arena, "(%s) falls lexicographically", text);
  const TermNode *node = term_node(shown.items[0]);
  if (node->count > 1) return arena_format(wording->arena, "%s falls", text);
  const char *name = wording->name(wording->context, node->monomials->variable);
  if (num_sign(node->monomials->coefficient) < 0 &&
      arith_bounds(&account->conditions, node->monomials->variable).has_high)
    return arena_format(wording->arena, "%s rises", name);
  if (num_sign(node->monomials->coefficient) < 0)
    return arena_format(wording->arena, "%s rises towards %s", name,
                        num_text(wording->arena, node->constant));
  if (!g_str_has_prefix(name, "size(") || !g_str_has_suffix(name, ")"))
    return arena_format(wording->arena, "%s falls", name);
  name += strlen("size(");
  return arena_format(wording->arena, "%.*s gets shorter", (int)strlen(name) - 1, name);
}

static const char *alternatives_text(const Wording *wording, const Account *account) {
  if (account->alternatives.count == 1)
    return descent_text(wording, account, &account->alternatives);
  Terms shown = with_limits(wording, &account->alternatives);
  return arena_format(wording->arena, "from any round to any later one, one of (%s) falls",
                      list_text(wording, &shown, ", "));
}

static const char *measures_text(const Wording *wording, const Account *account) {
  const char *phrases[4] = {NULL};
  int count = 0;
  if (account->functions.count)
    phrases[count++] = descent_text(wording, account, &account->functions);
  if (account->doubled.count)
    phrases[count++] = arena_format(wording->arena, "%s gains a trailing zero bit",
                                    list_text(wording, &account->doubled, " or "));
  if (account->alternatives.count) phrases[count++] = alternatives_text(wording, account);
  g_autofree char *text = g_strjoinv(", or else ", (char **)phrases);
  return arena_string(wording->arena, text);
}

// Whether, on the assumptions, one of the functions falls on the transition and no earlier one
// rises.
static bool falls(Arena *arena, const System *system, const Transition *transition,
                  const Terms *functions, Terms assumptions) {
  assumptions.capacity = assumptions.count;
  for (int i = 0; i < transition->guard.count; i++)
    vec_push(arena, &assumptions, transition->guard.items[i]);
  const Terms *variables = &system->locations.items[transition->target].variables;
  TermMap updates = {0};
  for (int i = 0; i < variables->count; i++)
    term_map_set(arena, &updates, variables->items[i], transition->updates.items[i]);
  for (int i = 0; i < functions->count; i++) {
    Term before = functions->items[i], after = term_substitute(before, &updates);
    if (arith_entails(&assumptions, term_lt(after, before))) return true;
    if (!arith_entails(&assumptions, term_le(after, before))) break;
  }
  return false;
}

// The facts of the invariant without which the functions would not fall on the location's own
// loops.
static Terms find_support(Arena *arena, const System *system, int location, const Terms *functions,
                          const Terms *invariant) {
  Terms support = {0};
  for (int t = 0; t < system->transitions.count; t++) {
    const Transition *transition = &system->transitions.items[t];
    if (transition->source != location || transition->target != location ||
        falls(arena, system, transition, functions, support) ||
        !falls(arena, system, transition, functions, *invariant))
      continue;
    Terms needed = *invariant;
    vec_unshare(arena, &needed);
    vec_each (fact, &needed) {
      Term tried = *fact;
      *fact = TERM_TRUE;
      if (falls(arena, system, transition, functions, needed)) continue;
      *fact = tried;
      if (!fact_is_type_range(tried)) terms_add(arena, &support, tried);
    }
  }
  return support;
}

// Adds the signs that an invariant implies. Being last, they are preferred as support.
static void add_sign_facts(Arena *arena, const Terms *variables, Terms *invariant) {
  vec_each (variable, variables)
    for (int least = 1; least >= 0 && !term_root(*variable); least--) {
      Term sign = term_le(term_int(least), *variable);
      if (arith_entails(invariant, sign)) vec_push(arena, invariant, sign);
    }
}

static bool same_terms(const Terms *a, const Terms *b) {
  return a->count == b->count &&
         (!a->count || !memcmp(a->items, b->items, sizeof(Term) * (size_t)a->count));
}

// Merges the cases of the location that have the same functions, keeping the conditions they share.
static Accounts distinct_accounts(Arena *arena, Accounts *accounts, int location) {
  Accounts distinct = {0};
  vec_each (account, accounts) {
    if (account->location != location ||
        account->functions.count + account->doubled.count + account->alternatives.count == 0)
      continue;
    Account *same = NULL;
    vec_each (other, &distinct)
      if (same_terms(&other->functions, &account->functions) &&
          same_terms(&other->doubled, &account->doubled) &&
          same_terms(&other->alternatives, &account->alternatives))
        same = other;
    if (!same) vec_push(arena, &distinct, *account);
    for (int i = same ? same->conditions.count - 1 : -1; i >= 0; i--)
      if (!arith_entails(&account->conditions, same->conditions.items[i]))
        vec_remove(&same->conditions, i);
  }
  return distinct;
}

static const char *cases_text(const Wording *wording, Accounts *accounts) {
  const char *text = "by cases: ";
  for (int i = 0; i < MIN(accounts->count, LISTED_CASE_LIMIT); i++) {
    Account *account = &accounts->items[i];
    project_prune(&account->conditions);
    text = arena_format(wording->arena, "%s%s%s%s%s", text, i ? "; " : "",
                        measures_text(wording, account), account->conditions.count ? " while " : "",
                        list_text(wording, &account->conditions, " && "));
  }
  if (accounts->count <= LISTED_CASE_LIMIT) return text;
  return arena_format(wording->arena, "%s; and %d more", text, accounts->count - LISTED_CASE_LIMIT);
}

const char *termination_explain(Arena *arena, const System *system, const Ranking *ranking,
                                int location, TermNamer *name, void *context) {
  Wording wording = {.arena = arena, .name = name, .context = context};
  Terms invariant = system->locations.items[location].invariant;
  invariant.capacity = invariant.count;
  Accounts all = read_accounts(&wording, system, ranking, location, &invariant);
  Accounts accounts = distinct_accounts(arena, &all, location);
  if (accounts.count > 1) return cases_text(&wording, &accounts);
  bool is_split = false;
  for (int i = system->locations.count; i < all.count; i++)
    is_split |= all.items[i].location == location;
  if (accounts.count == 0)
    return is_split ? "it passes through a few cases, none of which comes back" : NULL;
  const char *text = measures_text(&wording, accounts.items);
  if (is_split) return arena_format(arena, "%s, in each case that can repeat", text);
  add_sign_facts(arena, &system->locations.items[location].variables, &invariant);
  Terms support = find_support(arena, system, location, &accounts.items->functions, &invariant);
  if (support.count == 0 || support.count > LISTED_FACT_LIMIT) return text;
  return arena_format(arena, "%s, given %s", text, list_text(&wording, &support, " && "));
}

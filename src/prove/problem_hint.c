// Formulas that say nothing new, but bring terms to a prover's notice.
#include "prove/problem.h"

enum { MOST_GUESSES = 10 };

// Otherwise it may be declared after the goal, and its definition rest on that very goal.
static bool is_in_axioms(ProveAxioms axioms, const FoSymbol *symbol) {
  vec_each (axiom, &axioms)
    vec_each (call, &(*axiom)->calls)
      if ((*call)->symbol == symbol) return true;
  return false;
}

// Two values that must be equal may be alike, but no prover would think of asking.
void problem_add_likenesses(ProblemWriter *writer, ProveAxioms axioms, FoTerm *formula) {
  FoLogic *logic = writer->logic;
  if (formula->bound.count || formula->kind < FO_NOT) return;
  vec_each (argument, &formula->arguments) problem_add_likenesses(writer, axioms, *argument);
  FoSort *sort = formula->arguments.items[0]->sort;
  if (formula->kind != FO_EQUAL || !sort->type || !sort->type->likeness ||
      !is_in_axioms(axioms, sort->type->likeness))
    return;
  FoTerm *alike = fo_call(logic, sort->type->likeness, sort->arguments, formula->arguments);
  vec_push(logic->arena, &writer->pending,
           fo_binary(logic, FO_EQUAL, fo_variable(logic, "alike", logic->boolean), alike));
}

static void gather_free(FoLogic *logic, FoTerm *term, FoTerms bound, FoSort *sort, FoTerms *found) {
  bound.capacity = bound.count;
  vec_each (variable, &term->bound) vec_push(logic->arena, &bound, *variable);
  vec_each (argument, &term->arguments) gather_free(logic, *argument, bound, sort, found);
  bool is_new = term->kind == FO_VARIABLE && fo_sort_equal(term->sort, sort);
  vec_each (variable, &bound) is_new &= *variable != term;
  vec_each (known, found) is_new &= *known != term;
  if (is_new && found->count < MOST_GUESSES) vec_push(logic->arena, found, term);
}

static void add_guess(FoLogic *logic, FoTerms *guesses, FoSymbol *symbol, FoSort *sort,
                      FoTerms arguments) {
  if (symbol->variables.count != sort->arguments.count) return;
  FoTerm *guess = fo_call(logic, symbol, sort->arguments, arguments);
  bool is_new = fo_sort_equal(guess->sort, sort);
  vec_each (known, guesses) is_new &= (*known)->symbol != symbol;
  if (is_new) vec_push(logic->arena, guesses, guess);
}

// Such as 0, an empty list or set, and the map to one of those.
static void gather_plain(FoLogic *logic, ProveAxioms axioms, FoSort *sort, FoTerms *guesses) {
  sort = fo_sort_head(sort);
  if (!sort->type) return;
  if (sort->type == logic->map) {
    FoTerms values = {0};
    gather_plain(logic, axioms, sort->arguments.items[1], &values);
    FoTerms key = fo_terms(logic, fo_variable(logic, "key", sort->arguments.items[0]));
    if (values.count)
      vec_push(logic->arena, guesses, fo_bind(logic, FO_LAMBDA, key, values.items[0]));
  } else if (sort->type == logic->boolean->type) {
    vec_push(logic->arena, guesses, logic->falsity);
  } else if (sort->type == logic->integer->type) {
    vec_push(logic->arena, guesses, fo_integer(logic, "0"));
  } else {
    vec_each (constructor, &sort->type->constructors)
      if (!(*constructor)->selectors.count)
        add_guess(logic, guesses, *constructor, sort, (FoTerms){0});
    vec_each (axiom, &axioms)
      vec_each (call, &(*axiom)->calls) {
        FoTerms arguments = (*call)->arguments;
        if (arguments.count == 1 && arguments.items[0]->sort->type == logic->integer->type)
          arguments = fo_terms(logic, fo_integer(logic, "0"));
        else if (arguments.count) continue;
        if (guesses->count < MOST_GUESSES)
          add_guess(logic, guesses, (*call)->symbol, sort, arguments);
      }
  }
}

typedef struct {
  ProblemWriter *writer;
  ProveAxioms axioms;
  const ProveFacts *facts;
  int room; // for more formulas
} Guesser;

// Denies the goal of plain values and the newest constants in turn, which no trigger would propose.
static void guess_witnesses(Guesser *guesser, FoTerm *goal) {
  FoLogic *logic = guesser->writer->logic;
  if (goal->kind == FO_OR)
    vec_each (side, &goal->arguments) guess_witnesses(guesser, *side);
  if (goal->kind != FO_EXISTS) return;
  guesser->writer->features |= PROVE_HAS_WITNESSES;
  FoTerms guesses = {0}, rest = goal->bound;
  FoTerm *variable = *rest.items++;
  rest.capacity = --rest.count;
  gather_plain(logic, guesser->axioms, variable->sort, &guesses);
  gather_free(logic, goal, (FoTerms){0}, variable->sort, &guesses);
  for (const ProveFacts *fact = guesser->facts; fact && guesses.count < MOST_GUESSES;
       fact = fact->next)
    gather_free(logic, fact->formula, (FoTerms){0}, variable->sort, &guesses);
  // An integer is often one more than another.
  for (int i = 0, count = guesses.count;
       !rest.count && variable->sort->type == logic->integer->type && i < count; i++)
    vec_push(logic->arena, &guesses,
             fo_builtin(logic, "+", logic->integer, guesses.items[i], fo_integer(logic, "1")));
  if (!guesses.count) vec_push(logic->arena, &guesses, fo_variable(logic, "any", variable->sort));
  vec_each (guess, &guesses) {
    if (--guesser->room < 0) return;
    FoTerm *left =
        fo_substitute(logic, fo_bind(logic, FO_EXISTS, rest, goal->arguments.items[0]),
                      (FoInstance){0}, fo_terms(logic, variable), fo_terms(logic, *guess));
    vec_push(logic->arena, &guesser->writer->pending, fo_not(logic, left));
    guess_witnesses(guesser, left);
  }
}

void problem_add_witnesses(ProblemWriter *writer, ProveAxioms axioms, ProvePart part) {
  guess_witnesses(&(Guesser){writer, axioms, part.facts, MOST_GUESSES * MOST_GUESSES},
                  part.formula);
}

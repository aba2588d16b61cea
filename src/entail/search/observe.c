#include "entail/search/observe.h"

enum { OBSERVATIONS = 5 };

static const Model *observe(Seeker *seeker, const Sequent *sequent, int least, int most) {
  int64_t atoms = sequent->left.atoms.count + sequent->right.atoms.count;
  Style style = {least, most, .is_loose = true, .steps = 200 + 40 * atoms};
  const Model *model = sampler_draw(seeker->sampler, sequent, style);
  bool holds = model && sampler_judge(seeker->sampler, sequent, 10 * style.steps) == TRUTH_TRUE;
  return holds ? model : NULL;
}

static Terms formula_arguments(Arena *arena, const Formula *formula, bool are_existential) {
  Terms arguments = {0};
  vec_each (atom, &formula->atoms)
    for (int i = 0; i < atom->symbol->arity && !atom->is_framed; i++) {
      Term argument = atom->arguments[i];
      if (!are_existential || (term_is_variable(argument) && variable_is_existential(argument)))
        terms_add(arena, &arguments, argument);
    }
  return arguments;
}

static bool were_equal(const Evaluator *evaluator, const Model *model, TermPair guess) {
  int64_t value, other;
  if (!evaluator_value(evaluator, guess.key, &value)) return false;
  if (!term_has_existential(guess.value)) return num_is(model_value(model, guess.value), value);
  return evaluator_value(evaluator, guess.value, &other) && other == value;
}

Terms sequent_guess_witnesses(Seeker *seeker, const Sequent *sequent) {
  Arena *arena = seeker->scratch;
  Terms unknowns = formula_arguments(arena, &sequent->right, true), equations = {0};
  VEC(TermPair) guesses = {0};
  if (unknowns.count == 0) return equations;
  Terms knowns = formula_arguments(arena, &sequent->left, false);
  int universal = knowns.count;
  vec_each (unknown, &unknowns) vec_push(arena, &knowns, *unknown);
  for (int round = 0; round < OBSERVATIONS && (round == 0 || guesses.count > 0); round++) {
    const Model *model = observe(seeker, sequent, round ? 1 : 2, 2 + round);
    if (!model) return equations;
    vec_each (unknown, &unknowns)
      for (int i = 0; i < universal + (unknown - unknowns.items) && round == 0; i++)
        if (knowns.items[i] == TERM_ZERO || !term_root(*unknown) == !term_root(knowns.items[i]))
          vec_push(arena, &guesses, (TermPair){*unknown, knowns.items[i]});
    int kept = 0;
    vec_each (guess, &guesses)
      if (were_equal(sampler_evaluator(seeker->sampler), model, *guess))
        guesses.items[kept++] = *guess;
    guesses.count = kept;
  }
  for (int i = 0; i < guesses.count; i++)
    if (i == 0 || guesses.items[i].key != guesses.items[i - 1].key)
      vec_push(arena, &equations, term_eq(guesses.items[i].key, guesses.items[i].value));
  return equations;
}

bool sequent_find_part(Seeker *seeker, const Sequent *sequent, Ints *atoms, Ints *targets) {
  int lefts = sequent->left.atoms.count, count = lefts + sequent->right.atoms.count;
  const Model *model = observe(seeker, sequent, 2, 2);
  if (!model) return false;
  int *parents = arena_array(seeker->scratch, int, count);
  int *sizes = arena_array(seeker->scratch, int, count), best = -1, matched = 0;
  for (int i = 0; i < model->records.count; i++) {
    int taker = evaluator_taker(sampler_evaluator(seeker->sampler), i);
    if (taker >= 0) partition_merge(parents, sampler_owner(seeker->sampler, i), lefts + taker);
  }
  for (int i = 0; i < count; i++) sizes[partition_find(parents, i)]++;
  for (int i = 0; i < count; i++) {
    int part = partition_find(parents, i);
    if (sizes[part] == 1) continue;
    matched++;
    if (i < lefts && !sequent->left.atoms.items[i].symbol->is_record &&
        (best < 0 || sizes[part] < sizes[best]))
      best = part;
  }
  if (best < 0 || (sizes[best] == matched && !sequent->is_open)) return false;
  for (int i = 0; i < count; i++)
    if (partition_find(parents, i) == best)
      vec_push(seeker->scratch, i < lefts ? atoms : targets, i < lefts ? i : i - lefts);
  return true;
}

#include "vc/separation/measure.h"

#include "vc/separation/read.h"

enum { MOST_INSTANCES = 4 };

// Those of the first case that has the most.
static Strings instance_texts(Arena *arena, const SepFormula *formula) {
  Strings longest = {0};
  vec_each (rule, &formula->cases) {
    Strings texts = {0};
    vec_each (atom, &rule->atoms)
      if ((*atom)->kind == SEP_INSTANCE && texts.count < MOST_INSTANCES)
        vec_push(arena, &texts, (*atom)->origin->brief);
    if (texts.count > longest.count) longest = texts;
  }
  return longest;
}

SepMeasures sep_measures_of(const FoLists *lists, const SepClauses *clauses) {
  Arena *arena = lists->logic->arena;
  SepMeasures measures = {0};
  if (clauses->variant) {
    vec_push(arena, &measures,
             {arena_format(arena, "%s falls", clauses->variant_origin->text), clauses->variant,
              .is_written = true});
    return measures;
  }
  Strings texts = instance_texts(arena, &clauses->formula);
  for (unsigned set = 1; set < 1U << texts.count; set++) {
    const char *text = NULL;
    for (int i = 0; i < texts.count; i++)
      if (set >> i & 1)
        text = text ? arena_format(arena, "%s * %s", text, texts.items[i]) : texts.items[i];
    vec_push(arena, &measures, {arena_format(arena, "%s gets smaller", text), .instances = set});
  }
  vec_each (name, &clauses->formula.names)
    if (fo_list_element(lists, (*name)->sort))
      vec_push(arena, &measures,
               {arena_format(arena, "%s gets shorter", (*name)->text),
                .term = fo_list_apply(lists, lists->length, *name, NULL)});
  return measures;
}

FoTerm *sep_measure_value(SepProver *prover, const SepMeasure *measure, const SepFormula *formula,
                          const SepOutcome *outcome) {
  FoLogic *logic = prover->logic;
  FoTerm *term = measure->term ? measure->term : integer_number(logic, num(0)), *in_range;
  unsigned rest = measure->instances;
  vec_each (atom, &formula->cases.items[outcome->index].atoms) {
    if ((*atom)->kind != SEP_INSTANCE) continue;
    if (rest & 1) term = sep_add(logic, term, *vec_last(&(*atom)->terms));
    rest >>= 1;
  }
  SepView view = {logic, outcome->state.aliases, .now = outcome->state.chunks};
  vec_each (chunk, &outcome->chunks) sep_atoms_add(logic, &view.now, *chunk);
  term = sep_resolve(&view, sep_substitute(logic, term, outcome->bindings), &in_range);
  return term && sep_proves(prover, &outcome->state, in_range) ? term : NULL;
}

void sep_measure_check(SepProver *prover, const SepState *state, SepMeasure *measure,
                       FoTerm *before, FoTerm *after) {
  FoLogic *logic = prover->logic;
  if (measure->is_broken || !before || !after) {
    measure->is_broken = true;
    return;
  }
  FoTerm *falls = sep_and(logic, sep_less(logic, after, before),
                          sep_at_most(logic, integer_number(logic, num(0)), before));
  measure->is_broken = !(measure->is_written ? sep_insists : sep_proves)(prover, state, falls);
}

const char *sep_measures_reason(SepMeasures measures) {
  vec_each (measure, &measures)
    if (!measure->is_broken) return measure->reason;
  return NULL;
}

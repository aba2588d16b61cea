// Candidates for what a loop's annotations leave out. Each is proved before it counts.
#include "vc/c/generator.h"

enum { MOST_TESTS = 6, MOST_RELATED = 4 };

typedef VEC(Test) Tests;

static bool has_variable(const FoTerm *term, int first_id, int last_id) {
  if (!term) return false;
  vec_each (argument, &term->arguments)
    if (has_variable(*argument, first_id, last_id)) return true;
  return term->kind == FO_VARIABLE && term->id >= first_id && term->id <= last_id;
}

static bool is_fixed(const Rehearsal *rehearsal, const FoTerm *term) {
  return !has_variable(term, rehearsal->first_id, INT32_MAX);
}

// The term as it would be if nothing wrapped.
static FoTerm *without_cases(FoLogic *logic, FoTerm *term) {
  if (term->kind == FO_IF) return without_cases(logic, term->arguments.items[1]);
  if (term->kind != FO_BUILTIN) return term;
  return fo_builtin(logic, term->text, term->sort, without_cases(logic, term->arguments.items[0]),
                    without_cases(logic, term->arguments.items[1]));
}

// Those that are about the state at the head, exits first. `a != b` goes both ways.
static Tests usable_tests(FoLogic *logic, const Rehearsal *rehearsal) {
  Tests tests = {0};
  for (int exits = 1; exits >= 0; exits--)
    vec_each (test, &rehearsal->tests) {
      FoTerm *a = without_cases(logic, test->a), *b = without_cases(logic, test->b);
      FoTerm *gap = integer_subtract(logic, b, a);
      if (test->is_exit != exits || test->relation == RELATION_EQ || tests.count >= MOST_TESTS ||
          has_variable(gap, rehearsal->last_id + 1, INT32_MAX) ||
          !has_variable(gap, rehearsal->first_id, rehearsal->last_id - 1) ||
          (!exits && has_variable(gap, rehearsal->last_id, rehearsal->last_id)))
        continue;
      bool is_order = test->relation != RELATION_NE;
      vec_push(logic->arena, &tests, (Test){is_order ? test->relation : RELATION_LT, a, b, exits});
      if (!is_order) vec_push(logic->arena, &tests, (Test){RELATION_LT, b, a, exits});
    }
  return tests;
}

static FoTerm *at_most(FoLogic *logic, FoTerm *a, FoTerm *b) {
  return integer_relate(logic, RELATION_LE, a, b);
}

FoTerms guess_invariants(const Generator *generator, const Rehearsal *rehearsal) {
  FoLogic *logic = generator->logic;
  FoTerms guesses = {0}, gains = {0};
  FoTerm *zero = integer_number(logic, num(0));
  for (int i = 0; i < rehearsal->layouts.count; i++) {
    FoTerm *now = rehearsal->variables.items[i], *first = rehearsal->entry_values.items[i];
    if (!rehearsal->layouts.items[i]) {
      vec_push(logic->arena, &guesses, fo_binary(logic, FO_EQUAL, now, first));
      continue;
    }
    vec_push(logic->arena, &guesses, at_most(logic, first, now));
    vec_push(logic->arena, &guesses, at_most(logic, now, first));
    if (scalar_is_signed(rehearsal->layouts.items[i]->scalar))
      vec_push(logic->arena, &guesses, at_most(logic, zero, now));
    if (rehearsal->layouts.items[i]->scalar.kind != SCALAR_POINTER)
      vec_push(logic->arena, &guesses, integer_relate(logic, RELATION_LT, zero, now));
    if (gains.count < MOST_RELATED)
      vec_push(logic->arena, &gains, integer_subtract(logic, now, first));
  }
  for (int i = 0; i < gains.count; i++)
    for (int j = 0; j < i; j++) {
      FoTerm *sum = integer_add(logic, gains.items[i], gains.items[j]);
      vec_push(logic->arena, &guesses, at_most(logic, gains.items[i], gains.items[j]));
      vec_push(logic->arena, &guesses, at_most(logic, gains.items[j], gains.items[i]));
      vec_push(logic->arena, &guesses, fo_binary(logic, FO_EQUAL, sum, zero));
    }
  Tests tests = usable_tests(logic, rehearsal);
  vec_each (test, &tests) {
    // The test fails by one step at most, unless it failed from the start.
    FoTerm *gap = integer_subtract(logic, test->b, test->a);
    FoTerm *first =
        fo_substitute(logic, gap, (FoInstance){0}, rehearsal->variables, rehearsal->entry_values);
    FoTerm *least = integer_number(logic, num(-(test->relation == RELATION_LE)));
    vec_push(logic->arena, &guesses,
             fo_binary(logic, FO_OR, at_most(logic, least, gap),
                       fo_binary(logic, FO_EQUAL, gap, first)));
  }
  return guesses;
}

static const char *text_of(Arena *arena, const FoTerm *term, bool is_operand) {
  Num value;
  if (integer_is_number(term, &value)) return num_text(arena, value);
  if (term->kind != FO_BUILTIN) return term->kind == FO_VARIABLE ? term->text : "...";
  bool is_sum = strchr("+-", *term->text);
  const char *sign = *term->text == 'd' ? "/" : *term->text == 'm' ? "%" : term->text;
  return arena_format(arena, is_operand ? "(%s %s %s)" : "%s %s %s",
                      text_of(arena, term->arguments.items[0], !is_sum), sign,
                      text_of(arena, term->arguments.items[1], true));
}

static void add_measure(FoLogic *logic, Measures *measures, FoTerm *term, const FoTerm *shown,
                        const char *verb) {
  vec_push(logic->arena, measures,
           (Measure){term, arena_format(logic->arena, "%s %s", text_of(logic->arena, shown, false),
                                        verb)});
}

Measures guess_measures(const Generator *generator, const Rehearsal *rehearsal, FoTerm *extents) {
  FoLogic *logic = generator->logic;
  Measures measures = {0};
  FoTerm *sum = integer_number(logic, num(0));
  Tests tests = usable_tests(logic, rehearsal);
  vec_each (test, &tests) {
    FoTerm *gap = integer_subtract(logic, test->b, test->a);
    add_measure(logic, &measures, gap, gap, "falls");
    if (test->is_exit) sum = integer_add(logic, sum, gap);
  }
  if (tests.count > 1) add_measure(logic, &measures, sum, sum, "falls");
  for (int i = 0; i < rehearsal->layouts.count; i++) {
    const Layout *layout = rehearsal->layouts.items[i];
    CValue value = rehearsal->values.items[i];
    if (!layout) continue;
    FoTerm *least = integer_number(logic, value.block ? num(0) : scalar_min(layout->scalar));
    FoTerm *most = value.block ? cmemory_extent(generator->memory, extents, value.block)
                               : integer_number(logic, scalar_max(layout->scalar));
    add_measure(logic, &measures, integer_subtract(logic, most, value.number), value.number,
                "rises");
    add_measure(logic, &measures, integer_subtract(logic, value.number, least), value.number,
                "falls");
  }
  vec_push(logic->arena, &measures,
           (Measure){integer_number(logic, num(0)), "it has only one round"});
  return measures;
}

static bool is_same(const FoTerm *a, const FoTerm *b) {
  return a == b ||
         (a && b && a->kind == b->kind && a->kind != FO_VARIABLE && fo_hash(a) == fo_hash(b));
}

static void add_region(FoLogic *logic, Regions *regions, Region region) {
  vec_each (known, regions)
    if (known->block == region.block && known->low == region.low && known->high == region.high &&
        known->condition == region.condition)
      return;
  vec_push(logic->arena, regions, region);
}

// Adds those of the candidates that are in the block. Returns whether there are any.
static bool add_in_block(FoLogic *logic, Regions *regions, Regions candidates,
                         const FoTerm *block) {
  bool has_any = false;
  vec_each (candidate, &candidates)
    if (is_same(candidate->block, block)) {
      add_region(logic, regions, *candidate);
      has_any = true;
    }
  return has_any;
}

// The function's own `assigns` bounds every write but those to its variables, and its `requires`
// suggests how far an array goes.
Regions guess_regions(const Generator *generator, const Rehearsal *rehearsal, const Path *entry,
                      const Call *call) {
  FoLogic *logic = generator->logic;
  const Permission *assigns = NULL;
  vec_each (permission, &generator->permissions)
    if (!permission->clause->behavior) assigns = permission;
  Regions regions = {0};
  vec_each (write, &rehearsal->writes) {
    Region region = write->region, whole = {.condition = logic->truth, .unit = 1};
    if (region.block && is_fixed(rehearsal, region.block) && !region.variables.count) {
      whole.block = region.block;
      if (is_fixed(rehearsal, region.low) && is_fixed(rehearsal, region.high)) {
        if (!is_fixed(rehearsal, region.condition)) region.condition = logic->truth;
        add_region(logic, &regions, region);
      } else if (!add_in_block(logic, &regions, assigns ? assigns->regions : generator->valid,
                               region.block)) {
        add_region(logic, &regions, whole);
      }
    } else if (assigns && !call->caller && !generator->uses_heap) {
      vec_each (permitted, &assigns->regions) add_region(logic, &regions, *permitted);
      vec_each (local, &entry->locals) {
        whole.block = *local;
        add_region(logic, &regions, whole);
      }
    } else {
      add_region(logic, &regions, whole);
    }
  }
  return regions;
}

// The order in which preconditions and precisions are tried.
#include "ir/flow.h"
#include "shape/searcher.h"

#include <glib.h>

static const Strategy as_written = {
    CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 600000, .follows_invariants = true};

static const Strategy for_reading[] = {
    {CUT_AT_LOOPS,
     {{.merges_null = true, .forgets_sizes = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     30000,
     .brevity = BRIEF_IN_POINTERS},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     60000,
     .brevity = BRIEF_IN_ALL},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 60000, .brevity = BRIEF_IN_POINTERS},
};

static const Strategy strategies[] = {
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     FIRST_STEPS,
     .is_first = true},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 30000, .needs_predicates = true},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_DENSE,
     60000,
     .needs_predicates = true},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED, .is_coarse = true},
     DETAIL_LINKS,
     50000,
     .is_for_large_code = true},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED, .is_coarse = true, .joins_finely = true},
     DETAIL_LINKS,
     40000,
     .is_for_large_code = true,
     .is_for_leaves = true},
    {CUT_AT_JOINS,
     {{.merges_null = true, .forgets_sizes = true},
      .naming = NAMED_WIDENED,
      .merges_flags = true,
      .is_coarse = true},
     DETAIL_LINKS,
     150000,
     .is_for_large_code = true},
    {CUT_AT_LOOPS,
     {{.merges_null = true}, .naming = NAMED_LIFTED},
     DETAIL_LINKS,
     160000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .separates_data = true},
     DETAIL_DATA,
     200000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {.separates_data = true, .keeps_cells = true},
     DETAIL_LINKS,
     100000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     600000,
     .is_for_large_code = true},
    {CUT_AT_LOOPS, {.naming = NAMED_WIDENED}, DETAIL_LINKS, 300000, .is_for_large_code = true},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_DATA, 200000, .is_for_large_code = false},
    {CUT_AT_LOOPS, {.separates_data = true}, DETAIL_LINKS, 400000, .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.finds_strides = true}, .separates_data = true, .keeps_cells = true, .delay = 3},
     DETAIL_LINKS,
     200000,
     .is_for_large_code = false},
    {CUT_AT_LOOPS,
     {{.forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_BACKBONE,
     200000,
     .is_for_large_code = false},
    {CUT_AT_JOINS,
     {{.merges_null = true, .forgets_sizes = true}, .naming = NAMED_WIDENED},
     DETAIL_LINKS,
     1000000,
     .is_for_large_code = true},
};

static bool is_due(const ShapeSearch *search, int strategy, const Candidate *candidate) {
  // Coarse numbers do not help where it is the shapes that are many.
  if (strategies[strategy].precision.is_coarse && candidate_walks_structure(candidate) &&
      flow_reach_size(search->task->machine->program, search->task->function) <= LARGE_FUNCTION)
    return false;
  if (strategies[strategy].is_for_leaves &&
      (candidate != search->candidates.items[0] ||
       flow_reach_size(search->task->machine->program, search->task->function) > LARGE_FUNCTION))
    return false;
  if (candidate->is_repaired && candidate_walks_structure(candidate) &&
      !search->candidates.items[0]->meets_fault && !search->candidates.items[0]->is_spent)
    return false;
  return !candidate->is_spent && !(candidate->tried >> strategy & 1) &&
         (search->was_too_large || !strategies[strategy].is_for_large_code);
}

// A precondition that has given a proof needs only more precision. Until there is one, a function
// that has shown itself large needs less.
static bool is_favoured(const ShapeSearch *search, const Strategy *strategy,
                        const Candidate *candidate) {
  if (search->task->is_whole_program) return false;
  if (search->last_candidate && !search->last_candidate->is_spent)
    return candidate == search->last_candidate && !strategy->precision.likeness.forgets_sizes;
  return strategy->precision.is_coarse &&
         (!search->has_countless_paths || strategy->cuts == CUT_AT_JOINS);
}

static bool has_written_invariants(const ShapeSearch *search) {
  const WrittenFunction *written = written_function(search->task->machine, search->task->function);
  return written && written->cases.count && written->cases.items[0].invariants.count;
}

bool search_find_next(ShapeSearch *search, const Strategy **strategy, Candidate **candidate) {
  bool infers = !search->guidance.infers_no_invariants;
  if (!search->tried_as_written && (!infers || has_written_invariants(search))) {
    search->tried_as_written = true;
    *strategy = &as_written;
    *candidate = search->candidates.items[0];
    return true;
  }
  if (!infers) return false;
  if (search->guidance.is_for_reading && search->readings_tried < (int)G_N_ELEMENTS(for_reading)) {
    *strategy = &for_reading[search->readings_tried++];
    *candidate = search->candidates.items[0];
    (*candidate)->is_spent = false;
    search->steps_left += (*strategy)->steps;
    return true;
  }
  for (int only_favoured = 1; only_favoured >= 0; only_favoured--)
    for (int i = 0; i < (int)G_N_ELEMENTS(strategies); i++)
      vec_each (each, &search->candidates) {
        if (!is_due(search, i, *each) ||
            (only_favoured && !is_favoured(search, &strategies[i], *each)))
          continue;
        (*each)->tried |= 1U << i;
        *strategy = &strategies[i];
        *candidate = *each;
        return true;
      }
  return false;
}

// A termination argument as transition invariants.
//
// Take a path from a location back to itself, and the first descent that ranks one of its edges.
// All its edges still recur at that step, so none raises the step's sum, and on one it falls from 0
// or more. So between any two visits one of the location's sums has fallen from 0 or more. That is
// an invariant of a loop if the loop has no other location, and no step has split the cases.
#include "report/witness.h"

#include "ir/flow.h"
#include "kernel/check.h"
#include "kernel/ranking.h"
#include "report/describe.h"
#include "report/excerpt.h"

#include <glib.h>

enum { WIDEST_VARIABLE = 32, LARGEST_COEFFICIENT = 1 << 20, MOST_VARIABLES = 64 };

static bool is_narrow_integer(const Layout *layout) {
  return layout && layout->kind == LAYOUT_SCALAR && layout->scalar.bits <= WIDEST_VARIABLE &&
         layout->scalar.kind != SCALAR_POINTER && layout->scalar.kind != SCALAR_FLOAT;
}

// The C variable that holds just that value at the loop, or NULL. Its name must not be in doubt.
static const char *variable_name(const Spot *spot, Term variable) {
  const State *state = checked_state(spot->checked, spot->location);
  const Frame *frame = state_frame(state);
  const char *name = describe_variable((void *)spot, variable);
  int namesakes = 0;
  bool is_held = false;
  vec_each (each, &state->frames)
    for (int i = 0; i < each->function->registers.count; i++) {
      const Register *local = &each->function->registers.items[i];
      if (g_strcmp0(local->name, name) != 0) continue;
      bool holds = state->heap.slots.items[each->base + i].term == variable;
      namesakes += each == frame || holds;
      is_held |=
          each == frame && is_narrow_integer(local->layout) && (holds || local->is_object_address);
    }
  if (namesakes) return namesakes == 1 && is_held ? name : NULL;
  vec_each (global, &checked_task(spot->checked)->machine->program->globals)
    if (g_strcmp0(global->name, name) == 0)
      namesakes++, is_held = is_narrow_integer(global->layout);
  return namesakes == 1 && is_held ? name : NULL;
}

// In long long, where it cannot overflow. NULL if C cannot say it.
static const char *sum_text(const Spot *spot, Term sum, bool is_earlier) {
  const TermNode *node = term_node(sum);
  if (node->count > MOST_VARIABLES ||
      num_bit_length(num_abs(node->constant)) > 2 * WIDEST_VARIABLE - 4)
    return NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < node->count; i++) {
    Num coefficient = node->monomials[i].coefficient;
    const char *name = variable_name(spot, node->monomials[i].variable);
    if (!name || num_compare(num_abs(coefficient), num(LARGEST_COEFFICIENT)) > 0) return NULL;
    g_string_append_printf(text, is_earlier ? "%s%sLL * \\at(%s, AnyPrev)" : "%s%sLL * %s",
                           num_sign(coefficient) < 0 ? (i ? " - " : "-") : (i ? " + " : ""),
                           num_text(spot->arena, num_abs(coefficient)), name);
  }
  return arena_string(spot->arena, text->str);
}

static const char *invariant_text(const Spot *spot, const Ranking *ranking) {
  const char *text = NULL;
  vec_each (step, &ranking->steps) {
    if (step->rule != RANKING_DESCENT && step->rule != RANKING_INVARIANT) return NULL;
    vec_each (claim, &step->claims) {
      if (step->rule != RANKING_DESCENT || claim->index != spot->location ||
          term_is_constant(claim->term))
        continue;
      const char *earlier = sum_text(spot, claim->term, true);
      if (!earlier) return NULL;
      text = arena_format(spot->arena, "%s%s(%s >= %sLL && %s > %s)", text ? text : "",
                          text ? " || " : "", earlier,
                          num_text(spot->arena, num_negate(term_constant(claim->term))), earlier,
                          sum_text(spot, claim->term, false));
    }
  }
  return text;
}

// The loop at whose head the location is, unless another location is there too.
static const Loop *sole_loop(const Checked *safety, int location) {
  const Frame *frame = state_frame(checked_state(safety, location));
  for (int other = 0; other < checked_system(safety)->locations.count; other++) {
    const State *state = checked_state(safety, other);
    bool is_here =
        state_frame(state)->function == frame->function && state_frame(state)->pc == frame->pc;
    // Under recursion, two visits may belong to different calls.
    if (checked_contract(safety, other) != 0 || (other != location && is_here)) return NULL;
  }
  return flow_loop_at(frame->function, frame->pc);
}

json_t *witness_transition_invariants(Arena *arena, const Judgement *judgement) {
  json_t *invariants = json_array();
  const Checked *safety = judgement->safety;
  g_autoptr(GHashTable) sources = excerpt_sources_new();
  for (int i = 0; safety && judgement->ranking && i < checked_system(safety)->locations.count;
       i++) {
    const Loop *loop = sole_loop(safety, i);
    const Function *function = state_frame(checked_state(safety, i))->function;
    if (!loop || function->is_model) continue;
    // The head of a do loop or a label is not where a condition is about to be tested.
    const char *line = excerpt_line(sources, loop->position.file, loop->position.line);
    line = line ? line + strnlen(line, (size_t)loop->position.column - 1) : "";
    if (!g_regex_match_simple("^(while|for)\\b", line, G_REGEX_RAW, 0)) continue;
    const char *text = invariant_text(&(Spot){arena, safety, i}, judgement->ranking);
    if (text)
      json_array_append_new(invariants, json_pack("{s{ss so ss ss}}", "invariant", "type",
                                                  "loop_transition_invariant", "location",
                                                  witness_location(loop->position, function),
                                                  "value", text, "format", "ext_c_expression"));
  }
  return invariants;
}

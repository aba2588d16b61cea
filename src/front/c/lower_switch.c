// A switch is a chain of tests. A long one is halved first, so that no path has many.
#include "front/c/lower.h"

#include <stdlib.h>

enum { LONGEST_SWITCH = 128, LONGEST_CHAIN = 16 };

typedef struct {
  const Node *node;
  Operand low, high;
} Option;

typedef struct {
  Emitter *emitter;
  const Node *node;
  Operand value;
  const Option *first, *end;
} Switch;

static int compare_options(const void *a, const void *b) {
  return num_compare(((const Option *)a)->low.value, ((const Option *)b)->low.value);
}

// Whether halving has left no value but those of these options, so that the last needs no test.
static bool leave_no_gap(const Switch *s, const Option *from, const Option *to) {
  if (from == s->first || to == s->end) return false;
  for (; from < to; from++)
    if (!num_equal(num_add(from->high.value, num(1)), from[1].low.value)) return false;
  return true;
}

static void test_in_turn(const Switch *s, const Option *from, const Option *to) {
  Emitter *emitter = s->emitter;
  const Option *untested = leave_no_gap(s, from, to) ? --to : NULL;
  for (const Option *option = from; option < to; option++) {
    int match = emitter_new_target(emitter), next = emitter_new_target(emitter);
    bool is_range = option->node->parts[1];
    emitter->position = s->node->parts[0]->position;
    if (is_range) {
      int above = emitter_new_target(emitter);
      emit_branch(emitter, RELATION_LE, option->low, s->value, above, next);
      emitter_place(emitter, above, false);
    }
    emit_branch(emitter, is_range ? RELATION_LE : RELATION_EQ, s->value, option->high, match, next);
    emitter_place(emitter, match, false);
    lower_goto(emitter, s->node->scope, option->node->label);
    emitter_place(emitter, next, false);
  }
  lower_goto(emitter, s->node->scope, untested ? untested->node->label : s->node->label);
}

static void halve(const Switch *s, const Option *from, const Option *to) {
  if (to - from <= LONGEST_CHAIN) {
    test_in_turn(s, from, to);
    return;
  }
  const Option *middle = from + (to - from) / 2;
  int below = emitter_new_target(s->emitter), above = emitter_new_target(s->emitter);
  s->emitter->position = s->node->parts[0]->position;
  emit_branch(s->emitter, RELATION_LT, s->value, middle->low, below, above);
  emitter_place(s->emitter, below, false);
  halve(s, from, middle);
  emitter_place(s->emitter, above, false);
  halve(s, middle, to);
}

void lower_switch(Emitter *emitter, const Node *node) {
  int count = node->list.count;
  g_autofree Option *options = g_new(Option, count + 1);
  Switch s = {emitter, node, lower_value(emitter, node->parts[0]), options, options + count};
  emitter->fresh = NO_REGISTER;
  bool is_halved = count > LONGEST_SWITCH;
  for (int i = 0; i < count; i++) {
    const Node *option = node->list.items[i];
    Operand low = lower_value(emitter, option->parts[0]);
    Operand high = option->parts[1] ? lower_value(emitter, option->parts[1]) : low;
    options[i] = (Option){option, low, high};
    is_halved &= low.kind == OPERAND_CONSTANT && high.kind == OPERAND_CONSTANT &&
                 num_compare(low.value, high.value) <= 0;
  }
  if (is_halved) qsort(options, (size_t)count, sizeof *options, compare_options);
  (is_halved ? halve : test_in_turn)(&s, options, options + count);
}

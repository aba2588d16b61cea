#include "driver/diverge.h"

// A script must settle, and a sign or an order among variables may take a few rounds to.
static const int extra_rounds[] = {1, 12, 100};

static int choices_to_settle(const Input *input) {
  int rounds = 0;
  vec_each (choices, &input->choices) {
    int count = choices->values.count;
    while (count > 1 &&
           num_equal(choices->values.items[count - 1], choices->values.items[count - 2]))
      count--;
    choices->values.count = count;
    rounds += count - 1;
  }
  return rounds;
}

const Checked *diverge_search(Arena *arena, ShapeSearch *shapes, const Input *inputs, int count,
                              Budget *budget) {
  for (int level = 0; level < 6; level++)
    for (int i = 0; i < count && !budget_exhausted(budget); i++) {
      const Input *script = &inputs[count - 1 - i];
      Claim claim = {CLAIM_DIVERGENCE, script, choices_to_settle(script) + extra_rounds[level / 2]};
      const Checked *checked = shape_search_divergence(
          shapes, arena_copy(arena, &claim, sizeof claim), level % 2, budget);
      if (checked) return checked;
    }
  return NULL;
}

// The code for pairs is trusted, so it is run on all small values.
#include "certify/exclusive_or.h"
#include "support/linear.h"
#include "support/testing.h"

enum { REGISTERS = 6, RADIUS = 2 };

// False if the run makes a choice, which stands for every value.
static bool run(const Routine *routine, const Terms *registers, int *values) {
  bool is_exact = true;
  for (int pc = 0; pc < routine->code.count;) {
    const Action *action = &routine->code.items[pc++];
    int value = action->value ? (int)linear_value(action->value, registers, values) : 0;
    if (action->kind == ACTION_ASSIGN) values[action->results.items[0]] = value;
    else if (action->kind == ACTION_CHOOSE) is_exact = false;
    else pc = action->targets[action->kind == ACTION_BRANCH && !value];
  }
  return is_exact;
}

static void pairs_hold_the_exclusive_or(void **state) {
  Theory theory = {.arena = ((Linear *)*state)->arena};
  Terms registers = {0};
  for (int i = 0; i < REGISTERS; i++)
    vec_push(theory.arena, &registers, theory_variable(&theory, SORT_POINTER, i, false));
  const Term *r = registers.items;
  Routine mixing = {0}, flattening = {0};
  pair_emit_xor(theory.arena, &mixing, (Position){0}, (Pair){{r[4], r[5]}}, (Pair){{r[0], r[1]}},
                (Pair){{r[2], r[3]}});
  pair_emit_plain(theory.arena, &flattening, (Position){0}, (Pair){{r[4], r[5]}});
  int point[REGISTERS] = {0};
  do {
    int values[REGISTERS], expected = point[0] ^ point[1] ^ point[2] ^ point[3];
    memcpy(values, point, sizeof values);
    bool is_exact = run(&mixing, &registers, values);
    assert_memory_equal(values, point, 4 * sizeof(int));
    if (is_exact) assert_int_equal(values[4] ^ values[5], expected);
    is_exact &= run(&flattening, &registers, values);
    assert_int_equal(values[5], 0);
    if (is_exact) assert_int_equal(values[4], expected);
    bool takes_one_half_out = point[3] == 0 && (point[2] == point[0] || point[2] == point[1]);
    assert_true(is_exact || !takes_one_half_out);
  } while (linear_next_point(point, REGISTERS, RADIUS));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(pairs_hold_the_exclusive_or)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}

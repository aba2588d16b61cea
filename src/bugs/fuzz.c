#include "bugs/fuzz.h"

#include "bugs/arguments.h"
#include "exec/start.h"
#include "ir/evaluate.h"
#include "ir/flow.h"
#include "ir/interpret.h"

enum { SHORT_RUN_STEPS = 4000, MOST_LONG_RUNS = 60, MOST_CONSTANTS = 64, COST_OF_A_RUN = 300 };
enum { SHRINKING_STEPS = 300000 };

typedef struct {
  const Task *task;
  GRand *random;
  VEC(const Instruction *) sites;
  VEC(Num) constants;
} Fuzzer;

static void add_constant(Arena *arena, Fuzzer *fuzzer, const Operand *operand) {
  if (operand->kind != OPERAND_CONSTANT || !num_sign(operand->value) ||
      operand->type.kind == SCALAR_FLOAT)
    return;
  vec_each (known, &fuzzer->constants)
    if (num_equal(*known, operand->value)) return;
  if (fuzzer->constants.count < MOST_CONSTANTS) vec_push(arena, &fuzzer->constants, operand->value);
}

static void survey(Arena *arena, Fuzzer *fuzzer, const Instruction *instruction) {
  const Program *program = fuzzer->task->machine->program;
  Intrinsic intrinsic = instruction_intrinsic(program, instruction);
  if (instruction->opcode == IR_UNDEFINED || instruction->opcode == IR_LOAD ||
      intrinsic == INTRINSIC_NONDET ||
      (intrinsic == INTRINSIC_MALLOC && !program->malloc_never_fails))
    vec_push(arena, &fuzzer->sites, instruction);
  if (instruction->opcode == IR_BRANCH || instruction->opcode == IR_LOCAL) {
    add_constant(arena, fuzzer, &instruction->a);
    add_constant(arena, fuzzer, &instruction->b);
  }
  vec_each (argument, &instruction->arguments) add_constant(arena, fuzzer, argument);
}

static int between(Fuzzer *fuzzer, int low, int high) {
  return g_rand_int_range(fuzzer->random, low, high + 1);
}

static Num random_number(Fuzzer *fuzzer, int scale) {
  int kind = between(fuzzer, 0, 15);
  if (kind < 3 && fuzzer->constants.count)
    return num_add(fuzzer->constants.items[between(fuzzer, 0, fuzzer->constants.count - 1)],
                   num(between(fuzzer, -1, 1)));
  if (kind == 3 && scale > 10)
    return num_subtract(num_power_of_two((8 << between(fuzzer, 0, 2)) - between(fuzzer, 0, 1)),
                        num(between(fuzzer, 0, 2)));
  return num(kind < 7 ? between(fuzzer, 0, 1) : between(fuzzer, -scale, scale));
}

static Input random_input(Arena *arena, Fuzzer *fuzzer) {
  static const int scales[] = {2, 3, 6, 12, 40, 300};
  const Task *task = fuzzer->task;
  Input input = {task->function, task->is_whole_program, .blocks = {0}};
  int scale = scales[between(fuzzer, 0, G_N_ELEMENTS(scales) - 1)];
  int longest = between(fuzzer, 0, 1) ? 1 : 1 << between(fuzzer, 1, 5);
  vec_each (site, &fuzzer->sites) {
    Choices choices = {*site, {0}};
    bool is_malloc = instruction_intrinsic(task->machine->program, *site) == INTRINSIC_MALLOC;
    for (int left = between(fuzzer, 1, longest); left > 0; left--)
      vec_push(arena, &choices.values,
               is_malloc ? num(between(fuzzer, 0, 7) == 0) : random_number(fuzzer, scale));
    vec_push(arena, &input.choices, choices);
  }
  for (int i = 0; i < task->function->parameter_count; i++) {
    Scalar type = task->function->registers.items[i].layout->scalar;
    Num number = type.kind == SCALAR_POINTER ? num(0) : ir_wrap(type, random_number(fuzzer, scale));
    vec_push(arena, &input.arguments, (InputValue){number, INPUT_NUMBER, 0});
  }
  if (function_takes_command_line(task->function)) {
    input.arguments.items[0].number = num(between(fuzzer, 1, scale));
    if (task->function->parameter_count > 1 && between(fuzzer, 0, 3))
      arguments_choose(arena, task->machine->program, fuzzer->random,
                       num_int64(num_wrap(random_number(fuzzer, scale), 32, true)), &input);
  }
  return input;
}

static bool still_violates(const Task *task, const Input *input, int64_t steps, Budget *total) {
  if (budget_exhausted(total)) return false;
  Arena *scratch = arena_new();
  Budget budget = {steps};
  bool violates =
      ir_interpret(scratch, task->machine->program, input, task->properties, &budget).end ==
      RUN_VIOLATED;
  budget_spend(total, steps - budget.steps + COST_OF_A_RUN + 4 * (int64_t)input->choices.count);
  arena_free(scratch);
  return violates;
}

// The report lists an input's choices, so those that make no difference go: half of them at a time,
// then a quarter, and so on.
static void drop_idle_choices(Arena *arena, const Task *task, Input *input, int64_t steps) {
  Budget total = {SHRINKING_STEPS};
  for (int span = input->choices.count; span > 0; span /= 2)
    for (int end = input->choices.count; end > 0 && !budget_exhausted(&total); end -= span) {
      Input smaller = *input;
      vec_unshare(arena, &smaller.choices);
      for (int i = end - 1; i >= MAX(end - span, 0); i--) vec_remove(&smaller.choices, i);
      if (still_violates(task, &smaller, steps, &total)) *input = smaller;
    }
  vec_each (choices, &input->choices)
    for (int count = choices->values.count, kept = 1; kept < count; kept *= 2) {
      choices->values.count = kept;
      if (still_violates(task, input, steps, &total)) break;
      choices->values.count = count;
    }
}

static bool try_input(Arena *arena, const Task *task, Input *input, int64_t steps,
                      BugSearch *result) {
  if (!bugs_try_input(arena, task, input, steps, result)) return false;
  vec_unshare(arena, &input->choices);
  drop_idle_choices(arena, task, input, steps);
  bugs_try_input(arena, task, input, steps, result);
  return true;
}

// Every choice is just past one constant of the code, which drives loops up to a capacity.
static void try_long_runs(Arena *arena, Fuzzer *fuzzer, int64_t steps, BugSearch *result) {
  enum { SMALLEST_CAPACITY = 40, STEPS_PER_ROUND = 40 };
  vec_each (constant, &fuzzer->constants) {
    if (num_compare(*constant, num(SMALLEST_CAPACITY)) < 0 ||
        num_compare(*constant, num(steps / STEPS_PER_ROUND)) > 0)
      continue;
    Input input = random_input(arena, fuzzer);
    vec_each (choices, &input.choices) {
      bool is_malloc =
          instruction_intrinsic(fuzzer->task->machine->program, choices->site) == INTRINSIC_MALLOC;
      choices->values.count = 1;
      choices->values.items[0] = is_malloc ? num(0) : num_add(*constant, num(1));
    }
    int64_t allowed = SHORT_RUN_STEPS + STEPS_PER_ROUND * num_int64(*constant);
    if (try_input(arena, fuzzer->task, &input, allowed, result)) return;
    steps -= allowed;
  }
}

void bugs_fuzz(Arena *arena, const Task *task, int64_t steps, BugSearch *result) {
  const Program *program = task->machine->program;
  g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)steps);
  Fuzzer fuzzer = {task, random, .sites = {0}};
  vec_each (index, &flow_reach(program, task->function)->functions)
    vec_each (instruction, &program->functions.items[*index]->code)
      survey(arena, &fuzzer, instruction);
  try_long_runs(arena, &fuzzer, steps / 2, result);
  Arena *scratch = arena_new();
  int kept = 0;
  for (int64_t left = steps; left > 0 && !result->is_refuted;) {
    arena_reset(scratch);
    // The input is made again, in the lasting arena, if it proves worth keeping.
    uint32_t seed = g_rand_int(random);
    g_rand_set_seed(random, seed);
    Input input = random_input(scratch, &fuzzer);
    int64_t allowed = left == steps ? steps / 2 : SHORT_RUN_STEPS << (seed % 64 ? 0 : 6);
    Budget budget = {allowed};
    Run run = ir_interpret(scratch, program, &input, task->properties, &budget);
    left -= allowed - budget.steps + COST_OF_A_RUN + 4 * fuzzer.sites.count;
    bool is_long =
        (run.end == RUN_UNFINISHED || run.end == RUN_UNMODELLED) && kept < MOST_LONG_RUNS;
    if (run.end != RUN_VIOLATED && !is_long) continue;
    g_rand_set_seed(random, seed);
    input = random_input(arena, &fuzzer);
    if (run.end == RUN_VIOLATED) try_input(arena, task, &input, allowed, result);
    else vec_push(arena, &result->long_runs, input);
    kept++;
  }
  arena_free(scratch);
}

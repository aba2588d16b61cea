// The interpreter follows a valid input, and discards one that cannot happen.
#include "tools/snippet.h"

static const Scalar integer = {SCALAR_SIGNED, 32}, byte = {SCALAR_UNSIGNED, 8};
static const Scalar pointer = {SCALAR_POINTER, 64};

typedef struct {
  Arena *arena;
  Program *program;
  const char *source;
  Input input;
} Fixture;

static int set_up(void **state) {
  Arena *arena = arena_new();
  Fixture *fixture = *state = arena_one(arena, Fixture);
  fixture->arena = arena;
  return 0;
}

static int tear_down(void **state) {
  arena_free(((Fixture *)*state)->arena);
  return 0;
}

static void load(Fixture *fixture, const char *name, const char *source) {
  fixture->source = source;
  fixture->program = snippet_load(fixture->arena, source, (FrontOptions){0});
  fixture->input = (Input){.function = snippet_function(fixture->program, name),
                           .is_whole_program = !strcmp(name, "main")};
}

static void expect(Fixture *fixture, const char *pattern) {
  snippet_expect(snippet_run(fixture->program, &fixture->input, PROPERTIES_ALL), pattern,
                 fixture->source);
}

static InputValue number(int64_t value) { return (InputValue){num(value), INPUT_NUMBER, 0}; }
static InputValue block(int index) { return (InputValue){num(0), INPUT_BLOCK, index}; }

static void add_argument(Fixture *fixture, InputValue value) {
  vec_push(fixture->arena, &fixture->input.arguments, value);
}

static void add_block(Fixture *fixture, int global, int64_t size) {
  vec_push(fixture->arena, &fixture->input.blocks, {.global = global, .size = size});
}

// To the last block.
static InputCell *add_cell(Fixture *fixture, int64_t offset, Scalar type, InputValue value) {
  InputBlock *last = vec_last(&fixture->input.blocks);
  vec_push(fixture->arena, &last->cells, {offset, 0, type, value});
  return vec_last(&last->cells);
}

// For the first instruction with the opcode.
static void add_choice(Fixture *fixture, Opcode opcode, int64_t value) {
  const Instruction *site = fixture->input.function->code.items;
  while (site->opcode != opcode) site++;
  if (!fixture->input.choices.count)
    vec_push(fixture->arena, &fixture->input.choices, {.site = site});
  vec_push(fixture->arena, &vec_last(&fixture->input.choices)->values, num(value));
}

static int global_named(const Fixture *fixture, const char *name) {
  int index = 0;
  while (strcmp(fixture->program->globals.items[index].name, name) != 0) index++;
  return index;
}

static void the_caller_holds_its_blocks_and_the_result(void **state) {
  Fixture *fixture = *state;
  load(fixture, "f",
       "void *f(struct node *x) { for (; x->next; x = x->next) {}"
       " x->next = malloc(4); if (x->key) free(x); return malloc(4); }");
  add_argument(fixture, block(0));
  add_block(fixture, -1, 16);
  InputCell *link = add_cell(fixture, 0, pointer, block(1));
  add_block(fixture, -1, 16);
  expect(fixture, "returned 0");
  add_cell(fixture, 8, integer, number(1));
  expect(fixture, "leaks*");
  link->value = block(0);
  expect(fixture, "termination*");
}

static void flawed_values_and_cells_are_discarded(void **state) {
  Fixture *fixture = *state;
  load(fixture, "f", "int f(int *p, char c) { return *p + c; }");
  add_argument(fixture, block(0));
  add_block(fixture, -1, 8);
  expect(fixture, "discarded*number of arguments*");
  add_argument(fixture, number(128));
  expect(fixture, "discarded*range*");
  fixture->input.arguments.items[1] = number(-2);
  InputCell *cell = add_cell(fixture, 0, integer, number(7));
  expect(fixture, "returned 5");
  const InputCell flawed[] = {{5, 0, integer, number(0)},
                              {-1, 0, integer, number(0)},
                              {INT64_MAX, 0, integer, number(0)},
                              {4, 1, integer, number(0)},
                              {0, 8, integer, number(0)},
                              {0, 0, {SCALAR_SIGNED, 0}, number(0)},
                              {0, 0, {SCALAR_BOOL, 8}, number(2)},
                              {0, 0, byte, number(-1)},
                              {0, 0, integer, block(0)},
                              {0, 0, pointer, block(1)},
                              {0, 0, pointer, {num(0), INPUT_GLOBAL, 99}},
                              {0, 0, pointer, {num(0), INPUT_FUNCTION, -1}}};
  for (size_t i = 0; i < G_N_ELEMENTS(flawed); i++) {
    *cell = flawed[i];
    expect(fixture, "discarded*");
  }
}

static void only_a_library_function_s_variable_globals_can_be_set(void **state) {
  Fixture *fixture = *state;
  load(fixture, "f",
       "int g[2] = {1, 2}; const int c[1] = {3}; int f(void) { return g[0] + g[1] + *c; }");
  expect(fixture, "returned 6");
  add_block(fixture, global_named(fixture, "g"), 8);
  add_cell(fixture, 0, integer, number(10));
  expect(fixture, "returned 13");
  fixture->input.is_whole_program = true;
  expect(fixture, "discarded*whole program*");
  fixture->input.is_whole_program = false;
  add_block(fixture, global_named(fixture, "c"), 4);
  expect(fixture, "discarded*constant*");
}

static void main_gets_only_arguments_that_a_system_could_pass(void **state) {
  Fixture *fixture = *state;
  load(fixture, "main",
       "int main(int argc, char **argv) { return argv[argc] ? -1 : strlen(argv[argc - 1]); }");
  add_argument(fixture, number(0));
  add_argument(fixture, number(0));
  expect(fixture, "discarded*argc*");
  fixture->input.arguments.items[0] = number(2);
  expect(fixture, "returned 0");
  fixture->input.arguments.items[1] = block(0);
  add_block(fixture, -1, 16);
  add_cell(fixture, 0, pointer, block(1));
  add_block(fixture, -1, 2);
  add_cell(fixture, 0, byte, number('a'));
  expect(fixture, "discarded*argc*");
  fixture->input.arguments.items[0] = number(1);
  expect(fixture, "returned 1");
  add_cell(fixture, 1, byte, number('b'));
  expect(fixture, "discarded*string*");
}

static void a_state_repeats_only_once_the_choices_do(void **state) {
  Fixture *fixture = *state;
  load(fixture, "main", "int main(void) { while (__VERIFIER_nondet_int()) {} return 0; }");
  for (int i = 0; i < 500; i++) add_choice(fixture, IR_CALL, 1);
  expect(fixture, "termination*");
  add_choice(fixture, IR_CALL, INT64_C(1) << 32); // wraps to 0
  expect(fixture, "returned 0");
}

static void malloc_fails_only_where_it_may(void **state) {
  Fixture *fixture = *state;
  load(fixture, "main", "int main(void) { int *p = malloc(4); *p = 0; free(p); }");
  add_choice(fixture, IR_CALL, 1);
  expect(fixture, "memory*null*");
  fixture->program->malloc_never_fails = true;
  expect(fixture, "discarded*");
}

static void an_undefined_cell_keeps_the_value_first_read(void **state) {
  Fixture *fixture = *state;
  load(fixture, "main",
       "int main(void) { int a[2], sum = 0; for (int i = 0; i < 4; i++) sum += a[i % 2]; return "
       "sum; }");
  add_choice(fixture, IR_LOAD, 1);
  add_choice(fixture, IR_LOAD, 10);
  add_choice(fixture, IR_LOAD, 100);
  expect(fixture, "returned 22");
  load(fixture, "main",
       "int main(void) { struct node a, b; memcpy(&b, &a, sizeof a); return a.key - b.key; }");
  add_choice(fixture, IR_LOAD, 5);
  expect(fixture, "returned 0");
}

static void volatile_reads_and_callbacks_are_choices(void **state) {
  Fixture *fixture = *state;
  load(fixture, "main", "volatile int v = 1; int main(void) { return v; }");
  add_choice(fixture, IR_LOAD, 42);
  expect(fixture, "returned 42");
  load(fixture, "f", "int f(int (*g)(void), int (*h)(void)) { return g() + (g == h); }");
  add_argument(fixture, (InputValue){num(0), INPUT_CALLBACK, 3});
  add_argument(fixture, (InputValue){num(0), INPUT_CALLBACK, 3});
  add_choice(fixture, IR_CALL, 40);
  expect(fixture, "returned 41");
  fixture->input.arguments.items[1].index = 4;
  expect(fixture, "returned 40");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_caller_holds_its_blocks_and_the_result),
      TEST(flawed_values_and_cells_are_discarded),
      TEST(only_a_library_function_s_variable_globals_can_be_set),
      TEST(main_gets_only_arguments_that_a_system_could_pass),
      TEST(a_state_repeats_only_once_the_choices_do),
      TEST(malloc_fails_only_where_it_may),
      TEST(an_undefined_cell_keeps_the_value_first_read),
      TEST(volatile_reads_and_callbacks_are_choices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

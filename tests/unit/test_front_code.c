// The shape of the code, on which the provers rely.
#include "ir/flow.h"
#include "support/ir_print.h"
#include "tools/snippet.h"

static int set_up(void **state) {
  *state = arena_new();
  return 0;
}

static int tear_down(void **state) {
  arena_free(*state);
  return 0;
}

static const Function *load_f(Arena *arena, const char *source) {
  return snippet_function(snippet_load(arena, source, (FrontOptions){0}), "f");
}

// The instructions of `f`, between semicolons.
static void expect_code(Arena *arena, const char *source, const char *expected) {
  const Program *program = snippet_load(arena, source, (FrontOptions){0});
  const Function *function = snippet_function(program, "f");
  const char *code = "";
  for (int pc = 0; pc < function->code.count; pc++)
    code = arena_format(arena, "%s%s%s", code, pc ? "; " : "",
                        ir_print_instruction(arena, program, function, &function->code.items[pc]));
  assert_string_equal(code, expected);
}

static void test_accesses_are_single_instructions(void **state) {
  expect_code(*state,
              "struct s { int pad; struct { int a[2], b; } in; }; "
              "void f(struct s *p, int x) { x = p->in.b; p->in.a[1] = x; }",
              "x = load i32 p+12; store i32 p+8, x; return");
  expect_code(*state, "void f(struct node *p) { p = malloc(sizeof *p); p = p->next; }",
              "p = call p64 malloc, 16; p = load p64 p; return");
}

static void test_conditions_are_jumps(void **state) {
  expect_code(*state, "void f(char c, int *p) { if (!(c && p != 0)) c = 1; }",
              "branch i8 c != 0 ? 1 : 2; branch p64 p != 0 ? 3 : 2; c = move i8 1; return");
  expect_code(*state,
              "int f(int x) { if (sizeof x > 8) x++; do x--; while (0); return 1 ? x : 0; }",
              "x = subtract i32 x, 1; return i32 x");
}

static void test_a_base_register_has_its_pointer_type(void **state) {
  const Function *f = load_f(*state, "int f(void *p) { return ((struct node *)p)->key; }");
  const Instruction *load = &f->code.items[1];
  assert_int_equal(load->opcode, IR_LOAD);
  const Layout *node = f->registers.items[load->a.index].layout->target;
  assert_string_equal(node->name, "struct node");
  assert_ptr_equal(node->fields.items[0].layout->target, node);
  assert_int_equal(node->fields.items[1].offset, 8);
}

static void test_layouts_and_parameters(void **state) {
  const Function *f = load_f(*state, "void f(struct node n, const char *const *a, int (*r)[3]) {}");
  assert_true(f->registers.items[0].is_object_address);
  assert_string_equal(f->registers.items[0].layout->name, "struct node *");
  assert_string_equal(f->registers.items[1].layout->name, "char **");
  assert_string_equal(f->registers.items[2].layout->name, "int (*)[3]");
}

static void test_temporaries_are_reused(void **state) {
  const char *body = "";
  for (int i = 0; i < 50; i++) body = arena_format(*state, "%s p->key = p->next->key + 1;", body);
  const Function *f = load_f(*state, arena_format(*state, "void f(struct node *p) {%s}", body));
  assert_int_equal(f->registers.count, 4);
}

static void test_loops(void **state) {
  const Program *program = snippet_load(*state,
                                        "void f(int n) {\n"
                                        "  while (n) n--;\n"
                                        "  do n++; while (0);\n"
                                        "  do n++; while (n);\n"
                                        "  back: if (n--) goto back;\n"
                                        "  for (;;);\n"
                                        "}",
                                        (FrontOptions){0});
  const Function *f = snippet_function(program, "f");
  const int lines[] = {2, 4, 5, 6};
  const Opcode heads[] = {IR_BRANCH, IR_ADD, IR_MOVE, IR_JUMP};
  assert_int_equal(f->loops.count, 4);
  for (int i = 0; i < 4; i++) {
    const Loop *loop = &f->loops.items[i];
    assert_int_equal(loop->position.line, lines[i]);
    assert_int_equal(f->code.items[loop->head].opcode, heads[i]);
    assert_true(flow_is_loop_head(program, f, loop->head));
  }
}

static void test_only_what_is_used_is_lowered(void **state) {
  const Program *program = snippet_load(
      *state, "\n#include <stdlib.h>\nint unused; void f(void) { exit(0); }", (FrontOptions){0});
  assert_int_equal(program->functions.count, 2);
  assert_int_equal(program->globals.count, 0);
  assert_int_equal(snippet_function(program, "exit")->intrinsic, INTRINSIC_HALT);
  assert_null(program->at_exit);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_accesses_are_single_instructions),
      cmocka_unit_test(test_conditions_are_jumps),
      cmocka_unit_test(test_a_base_register_has_its_pointer_type),
      cmocka_unit_test(test_layouts_and_parameters),
      cmocka_unit_test(test_temporaries_are_reused),
      cmocka_unit_test(test_loops),
      cmocka_unit_test(test_only_what_is_used_is_lowered),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

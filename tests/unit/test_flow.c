// Checks flow.h on random graphs against its definitions, computed the slow way.
#include "ir/flow.h"
#include "support/testing.h"

#include <glib.h>

enum { SIZE = 14, REGISTERS = 4, ROUNDS = 2000 };

static Program *new_program(void) {
  Arena *arena = arena_new();
  Program *program = arena_one(arena, Program);
  program->arena = arena;
  return program;
}

static Function *add_function(Program *program, int register_count) {
  Function *function = arena_one(program->arena, Function);
  function->index = program->functions.count;
  for (int i = 0; i < register_count; i++) vec_push(program->arena, &function->registers, {0});
  vec_push(program->arena, &program->functions, function);
  return function;
}

static void emit(Program *program, Function *function, Instruction instruction) {
  vec_push(program->arena, &function->code, instruction);
}

static Operand operand(OperandKind kind, int index) {
  return (Operand){.kind = kind, .index = index};
}

static Instruction call(Operand callee) {
  return (Instruction){.opcode = IR_CALL, .result = NO_REGISTER, .a = callee};
}

static Instruction branch(int yes, int no) {
  return (Instruction){.opcode = IR_BRANCH, .result = NO_REGISTER, .targets = {yes, no}};
}

static Function *random_function(Program *program, GRand *random) {
  static const Opcode opcodes[] = {IR_MOVE,   IR_MOVE, IR_MOVE,  IR_BRANCH,
                                   IR_BRANCH, IR_JUMP, IR_RETURN};
  Function *function = add_function(program, REGISTERS);
  for (int pc = 0; pc < SIZE; pc++) {
    Opcode opcode =
        opcodes[g_rand_int_range(random, pc == SIZE - 1 ? 3 : 0, G_N_ELEMENTS(opcodes))];
    emit(program, function,
         (Instruction){
             .opcode = opcode,
             .result = opcode == IR_MOVE ? g_rand_int_range(random, 0, REGISTERS) : NO_REGISTER,
             .a = operand(g_rand_boolean(random) ? OPERAND_REGISTER : OPERAND_CONSTANT,
                          g_rand_int_range(random, 0, REGISTERS)),
             .targets = {g_rand_int_range(random, 0, SIZE), g_rand_int_range(random, 0, SIZE)}});
  }
  vec_push(program->arena, &function->loops, {.head = g_rand_int_range(random, 0, SIZE)});
  return function;
}

// Whether a path of at least one edge leads from `from` to `to`, past no `blocked` instruction.
static bool leads(const Function *function, int from, int to, const bool blocked[SIZE]) {
  bool seen[SIZE] = {0};
  for (int round = 0; round < SIZE; round++)
    for (int pc = 0; pc < SIZE; pc++) {
      int successors[2];
      if (blocked[pc] || (pc != from && !seen[pc])) continue;
      for (int i = flow_successors(function, pc, successors) - 1; i >= 0; i--)
        seen[successors[i]] = true;
    }
  return seen[to];
}

static void loop_heads_cut_every_cycle_and_lie_on_one(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < ROUNDS; round++) {
    Program *program = new_program();
    Function *function = random_function(program, random);
    bool heads[SIZE], none[SIZE] = {0};
    for (int pc = 0; pc < SIZE; pc++) heads[pc] = flow_is_loop_head(program, function, pc);
    for (int pc = 0; pc < SIZE; pc++) {
      assert_false(leads(function, pc, pc, heads));
      if (heads[pc]) assert_true(leads(function, pc, pc, none));
    }
    arena_free(program->arena);
  }
}

static void a_register_is_live_when_a_path_reads_it_before_any_write(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int round = 0; round < ROUNDS; round++) {
    Program *program = new_program();
    Function *function = random_function(program, random);
    int index = round % REGISTERS;
    bool writes[SIZE];
    for (int pc = 0; pc < SIZE; pc++) writes[pc] = function->code.items[pc].result == index;
    for (int pc = 0; pc < SIZE; pc++) {
      bool expected = false;
      for (int reader = 0; reader < SIZE; reader++) {
        Operand read = function->code.items[reader].a;
        expected |= read.kind == OPERAND_REGISTER && read.index == index &&
                    (reader == pc || leads(function, pc, reader, writes));
      }
      assert_int_equal(flow_live_registers(program, function, pc)[index], expected);
    }
    arena_free(program->arena);
  }
}

static void a_written_loop_keeps_its_head_when_entered_in_the_middle(void **state) {
  (void)state;
  Program *program = new_program();
  Function *function = add_function(program, 0);
  emit(program, function, branch(2, 1));
  emit(program, function, branch(2, 4));
  emit(program, function, branch(3, 3)); // do ... while (0)
  emit(program, function, branch(1, 1));
  emit(program, function, (Instruction){.opcode = IR_RETURN});
  vec_push(program->arena, &function->loops, {.head = 1});
  vec_push(program->arena, &function->loops, {.head = 3});
  for (int pc = 0; pc < function->code.count; pc++) {
    assert_int_equal(flow_is_loop_head(program, function, pc), pc == 1);
    assert_int_equal(flow_is_join(program, function, pc), pc == 1 || pc == 2);
  }
  arena_free(program->arena);
}

static void pointers_lead_only_to_functions_whose_address_is_taken(void **state) {
  (void)state;
  for (int taken = 1; taken <= 2; taken++) {
    Program *program = new_program();
    Function *apply = add_function(program, 1), *leaf = add_function(program, 0);
    Function *caller = add_function(program, 0);
    emit(program, apply, call(operand(OPERAND_REGISTER, 0)));
    emit(program, caller, call(operand(OPERAND_FUNCTION, apply->index)));
    emit(program, caller, (Instruction){.opcode = IR_RETURN, .a = operand(OPERAND_GLOBAL, 1)});
    Global table = {0};
    vec_push(program->arena, &program->globals, table);
    vec_push(program->arena, &table.initializers, {.value = operand(OPERAND_FUNCTION, taken)});
    vec_push(program->arena, &program->globals, table);

    assert_int_equal(flow_is_recursive(program, apply), taken == caller->index);
    assert_int_equal(flow_is_recursive(program, caller), taken == caller->index);
    assert_false(flow_is_recursive(program, leaf));
    const Reach *reach = flow_reach(program, caller);
    assert_int_equal(reach->functions.count, taken == leaf->index ? 3 : 2);
    assert_int_equal(reach->functions.items[1], taken);
    assert_int_equal(reach->globals.count, 1);
    assert_int_equal(reach->globals.items[0], 1);
    assert_int_equal(flow_reach(program, apply)->functions.count, 1);
    arena_free(program->arena);
  }
}

static void long_functions_and_long_call_chains_need_no_deep_stack(void **state) {
  (void)state;
  enum { LENGTH = 100000 };
  Program *program = new_program();
  Function *function = add_function(program, LENGTH);
  for (int i = 0; i + 1 < LENGTH; i++) {
    emit(program, function,
         (Instruction){.opcode = IR_MOVE, .result = i + 1, .a = operand(OPERAND_REGISTER, i)});
    emit(program, function, branch(2 * i + 2, 0));
  }
  emit(program, function, (Instruction){.opcode = IR_RETURN});
  assert_true(flow_is_loop_head(program, function, 0));
  const bool *live = flow_live_registers(program, function, 2000);
  for (int i = 0; i < LENGTH; i++) assert_int_equal(live[i], i == 0 || i == 1000);

  for (int i = 1; i <= LENGTH; i++)
    emit(program, add_function(program, 0),
         call(operand(OPERAND_FUNCTION, i < LENGTH ? i + 1 : 2)));
  for (int i = 0; i <= LENGTH; i++)
    assert_int_equal(flow_is_recursive(program, program->functions.items[i]), i >= 2);
  assert_int_equal(flow_reach(program, program->functions.items[1])->functions.count, LENGTH);
  arena_free(program->arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(loop_heads_cut_every_cycle_and_lie_on_one),
      cmocka_unit_test(a_register_is_live_when_a_path_reads_it_before_any_write),
      cmocka_unit_test(a_written_loop_keeps_its_head_when_entered_in_the_middle),
      cmocka_unit_test(pointers_lead_only_to_functions_whose_address_is_taken),
      cmocka_unit_test(long_functions_and_long_call_chains_need_no_deep_stack),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

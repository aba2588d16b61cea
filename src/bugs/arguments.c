#include "bugs/arguments.h"

#include "ir/flow.h"

enum { MOST_WORDS = 4, LONGEST_WORD = 5000 };

// One of the literals that the function can come to use; empty if the pick is no literal.
static const char *some_literal(Arena *arena, const Program *program, GRand *random,
                                const Function *function) {
  const Ints *globals = &flow_reach(program, function)->globals;
  if (!globals->count) return "";
  const char *name =
      program->globals.items[globals->items[g_rand_int_range(random, 0, globals->count)]].name;
  bool is_plain = name[0] == '"' && !strchr(name, '\\');
  return is_plain ? arena_format(arena, "%.*s", (int)strlen(name) - 2, name + 1) : "";
}

static const char *some_word(Arena *arena, const Program *program, GRand *random, int64_t length,
                             const Function *function) {
  static const char *const numbers[] = {"0", "1", "-1", "2147483647", "-2147483648"};
  switch (g_rand_int_range(random, 0, 4)) {
  case 0: return some_literal(arena, program, random, function);
  case 1: return numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))];
  case 2: return arena_format(arena, "%" G_GINT64_FORMAT, length);
  default:
    length = CLAMP(length, 0, LONGEST_WORD);
    return memset(arena_array(arena, char, length + 1), 'a', (size_t)length);
  }
}

static InputValue add_block(Arena *arena, Input *input, InputBlock block) {
  vec_push(arena, &input->blocks, block);
  return (InputValue){.kind = INPUT_BLOCK, .index = input->blocks.count - 1};
}

static InputValue add_word(Arena *arena, Input *input, const char *word) {
  InputBlock block = {-1, (int64_t)strlen(word) + 1, {0}};
  for (int i = 0; word[i]; i++)
    vec_push(arena, &block.cells,
             (InputCell){i, 0, {SCALAR_UNSIGNED, 8}, {.number = num((unsigned char)word[i])}});
  return add_block(arena, input, block);
}

void arguments_choose(Arena *arena, const Program *program, GRand *random, int64_t length,
                      Input *input) {
  const Function *function = input->function;
  if (function->parameter_count < 2 || !flow_live_registers(program, function, 0)[1]) return;
  Scalar pointer = {SCALAR_POINTER, program->pointer_bits};
  int64_t width = program->pointer_bits / 8;
  int count = g_rand_int_range(random, 2, MOST_WORDS + 1);
  InputBlock array = {-1, (count + 1) * width, {0}};
  for (int i = 0; i < count; i++) {
    const char *word = i ? some_word(arena, program, random, length, function) : "program";
    vec_push(arena, &array.cells, (InputCell){i * width, 0, pointer, add_word(arena, input, word)});
  }
  input->arguments.items[0].number = num(count);
  input->arguments.items[1] = add_block(arena, input, array);
}

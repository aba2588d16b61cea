// The part of a reproducer that builds the input and calls the function.
#include "report/reproducer_parts.h"

#include "exec/start.h"
#include "ir/flow.h"

#include <inttypes.h>

static const char MEMORY[] =
    "/* The caller holds its blocks, and the result. */\n"
    "static char *reproducer_blocks[%d], *reproducer_result;\n\n"
    "void *reproducer_memalign(__SIZE_TYPE__, __SIZE_TYPE__) __asm__(\"memalign\");\n"
    "static __attribute__((unused)) char *reproducer_zeros(__SIZE_TYPE__ size) {\n"
    "  char *block = reproducer_memalign(16, size);\n"
    "  if (!block) reproducer_give_up(\"there is no room for the input\");\n"
    "  return reproducer_guard(__builtin_memset(block, 0, size), size);\n"
    "}\n\n"
    "static __attribute__((unused)) void reproducer_store(char *at, int shift, int width,\n"
    "                                                     reproducer_bits value) {\n"
    "  int i;\n"
    "  for (i = 0; i < width; i++)\n"
    "    at[(shift + i) / 8] |= ((i < 64 ? value.low : value.high) >> i %% 64 & 1) << (shift + i) "
    "%% 8;\n"
    "}\n\n";

static const char COMMAND_LINE[] =
    "static void *reproducer_empty_strings(int count) {\n"
    "  static char **kept[2];\n"
    "  char **strings = (char **)reproducer_zeros((count + 1UL) * sizeof(char *));\n"
    "  while (count--) strings[count] = reproducer_zeros(1);\n"
    "  return kept[kept[0] != 0] = strings;\n"
    "}\n\n";

const char *writer_bits(const Writer *writer, Num number, Scalar type) {
  uint64_t low = (uint64_t)num_wrap(number, 64, false).word;
  if (type.bits <= 64)
    return num_fits_int64(number) && num_int64(number) != INT64_MIN && type.kind != SCALAR_FLOAT
               ? arena_format(writer->arena, "{%" PRId64 "}", num_int64(number))
               : arena_format(writer->arena, "{%#" PRIx64 "ULL}", low);
  Num high = num_wrap(num_floor_divide(number, num_power_of_two(64)), 64, false);
  return arena_format(writer->arena, "{%#" PRIx64 "ULL, %#" PRIx64 "ULL}", low,
                      (uint64_t)high.word);
}

const char *writer_type(Scalar type) {
  if (type.kind != SCALAR_FLOAT) return type.bits > 64 ? "__int128" : "long long";
  return type.bits == 32 ? "float" : type.bits == 64 ? "double" : "long double";
}

// NULL if the position is in none of the files that are linked beside the reproducer.
static const char *linked_file_at(const Writer *writer, Position position) {
  vec_each (file, &writer->build->files)
    if (*file != writer->source && g_strcmp0(*file, position.file) == 0) return *file;
  return NULL;
}

// The address of a function or a global, as a char *.
static const char *symbol_address(Writer *writer, const char *name, Position position) {
  const char *file = linked_file_at(writer, position);
  if (!file) return arena_format(writer->arena, "(char *)&%s", name);
  const char *declaration = arena_format(
      writer->arena, "extern char reproducer_symbol_%s[] __asm__(\"%s\");\n", name, name);
  if (!strstr(writer->prologue->str, declaration)) {
    g_string_append(writer->prologue, declaration);
    vec_push(writer->arena, &writer->exports, (Export){file, name});
  }
  return arena_format(writer->arena, "reproducer_symbol_%s", name);
}

// NULL if the global has no name that the reproducer could use.
static const char *global_address(Writer *writer, int index) {
  const Global *global = &writer->program->globals.items[index];
  bool is_named = !strchr(global->name, '"') && !strchr(global->name, '(') &&
                  !g_str_has_prefix(global->name, "__model_");
  if (is_named && !global->is_local) return symbol_address(writer, global->name, global->position);
  writer_limit(writer, "the input involves a static local or an unnamed object, which plain C "
                       "cannot reach from outside");
  return NULL;
}

const char *writer_block_address(Writer *writer, int index) {
  int global = writer->input->blocks.items[index].global;
  return global >= 0 ? global_address(writer, global)
                     : arena_format(writer->arena, "reproducer_blocks[%d]", index);
}

static const char *callback_address(const Writer *writer, int index) {
  const char *definition =
      arena_format(writer->arena,
                   "static long long reproducer_callback%d(void) {\n"
                   "  return reproducer_choose(__builtin_return_address(0)).low;\n}\n\n",
                   index);
  if (!strstr(writer->prologue->str, definition)) g_string_append(writer->prologue, definition);
  return arena_format(writer->arena, "(char *)reproducer_callback%d", index);
}

// Of a value that is not a number.
static const char *address_text(Writer *writer, InputValue value) {
  if (value.kind == INPUT_CALLBACK) return callback_address(writer, value.index);
  if (value.kind == INPUT_FUNCTION) {
    const Function *function = writer->program->functions.items[value.index];
    return symbol_address(writer, function->name, function->position);
  }
  const char *base = value.kind == INPUT_BLOCK ? writer_block_address(writer, value.index)
                                               : global_address(writer, value.index);
  if (!base) return "(char *)0";
  if (num_is(value.number, 0)) return base;
  return arena_format(writer->arena, "%s + %s", base, num_text(writer->arena, value.number));
}

static void write_block(Writer *writer, int index) {
  const InputBlock *block = &writer->input->blocks.items[index];
  const char *address = writer_block_address(writer, index);
  if (!address) return;
  if (block->global >= 0)
    g_string_append_printf(writer->body, "  __builtin_memset(%s, 0, %" PRId64 ");\n", address,
                           block->size);
  vec_each (cell, &block->cells) {
    const char *bits = cell->value.kind == INPUT_NUMBER
                           ? writer_bits(writer, cell->value.number, cell->type)
                           : arena_format(writer->arena, "{(__UINTPTR_TYPE__)(%s)}",
                                          address_text(writer, cell->value));
    g_string_append_printf(writer->body,
                           "  reproducer_store(%s + %" PRId64 ", %d, %d, (reproducer_bits)%s);\n",
                           address, cell->offset, cell->shift, cell->type.bits, bits);
  }
}

static const char *command_line_text(const Writer *writer, int index) {
  const Input *input = writer->input;
  if (!flow_live_registers(writer->program, input->function, 0)[index]) return "(void *)0";
  if (!strstr(writer->prologue->str, COMMAND_LINE)) g_string_append(writer->prologue, COMMAND_LINE);
  return arena_format(writer->arena, "reproducer_empty_strings(%s)",
                      index == 1 ? num_text(writer->arena, input->arguments.items[0].number) : "0");
}

static const char *argument_text(Writer *writer, int index) {
  Arena *arena = writer->arena;
  const Input *input = writer->input;
  const Register *parameter = &input->function->registers.items[index];
  InputValue value = input->arguments.items[index];
  Scalar type = parameter->layout->scalar;
  if (parameter->is_object_address) {
    const Layout *object = parameter->layout->target;
    if (strchr(object->name, '<'))
      writer_limit(writer, "it does not compile: an argument's type has no name");
    return arena_format(arena, "*(%s *)(%s)", object->name,
                        value.kind == INPUT_NUMBER
                            ? arena_format(arena, "reproducer_zeros(%" PRId64 ")", object->size)
                            : address_text(writer, value));
  }
  if (value.kind != INPUT_NUMBER)
    return arena_format(arena, "(%s)(%s)",
                        type.kind == SCALAR_POINTER ? "void *" : "__UINTPTR_TYPE__",
                        address_text(writer, value));
  if (index && input->is_whole_program && function_takes_command_line(input->function))
    return command_line_text(writer, index);
  if (type.kind == SCALAR_FLOAT || type.bits > 64)
    return arena_format(arena, "REPRODUCER_AS(%s, ((reproducer_bits)%s))", writer_type(type),
                        writer_bits(writer, value.number, type));
  // The casts are for a definition without a prototype.
  const char *cast = type.kind == SCALAR_POINTER ? "(void *)" : type.bits > 32 ? "" : "(int)";
  return arena_format(arena, "%s%s%s", cast, num_text(arena, value.number),
                      type.bits > 32 ? "ULL" : "");
}

void reproducer_write_call(Writer *writer, int lost_input, bool drops_result) {
  const Input *input = writer->input;
  const Function *function = input->function;
  g_string_append_printf(writer->prologue, MEMORY, input->blocks.count + 1);
  for (int i = 0; i < input->blocks.count; i++)
    if (input->blocks.items[i].global < 0)
      g_string_append_printf(writer->body,
                             "  reproducer_blocks[%d] = reproducer_zeros(%" PRId64 ");\n", i,
                             input->blocks.items[i].size);
  for (int i = 0; i < input->blocks.count; i++) write_block(writer, i);
  if (lost_input)
    g_string_append_printf(writer->body, "  reproducer_blocks[%d] = 0;\n", lost_input - 1);

  bool returns_object = function->parameter_count && register_is_result(function->registers.items);
  g_autoptr(GString) arguments = g_string_new(NULL);
  for (int i = returns_object; i < function->parameter_count; i++)
    g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "", argument_text(writer, i));
  if (input->is_whole_program || !(returns_object || (function->result && !drops_result)))
    g_string_append_printf(writer->body, "  %s(%s);\n", function->name, arguments->str);
  else
    g_string_append_printf(writer->body,
                           "  {\n    __auto_type reproducer_value = %s(%s);\n"
                           "    reproducer_result = reproducer_zeros(sizeof reproducer_value);\n"
                           "    __builtin_memcpy(reproducer_result, &reproducer_value, "
                           "sizeof reproducer_value);\n  }\n",
                           function->name, arguments->str);
}

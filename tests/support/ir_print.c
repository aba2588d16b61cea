#include "support/ir_print.h"

#include "ir/flow.h"

#include <glib.h>
#include <inttypes.h>

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  GString *text;
} Printer;

static const char *const opcode_names[] = {
    [IR_MOVE] = "move",
    [IR_UNDEFINED] = "undefined",
    [IR_FORGET] = "forget",
    [IR_CONVERT] = "convert",
    [IR_ADD] = "add",
    [IR_SUBTRACT] = "subtract",
    [IR_MULTIPLY] = "multiply",
    [IR_DIVIDE] = "divide",
    [IR_REMAINDER] = "remainder",
    [IR_AND] = "and",
    [IR_OR] = "or",
    [IR_XOR] = "xor",
    [IR_SHIFT_LEFT] = "shift_left",
    [IR_SHIFT_RIGHT] = "shift_right",
    [IR_COMPARE] = "compare",
    [IR_OFFSET] = "offset",
    [IR_DIFFERENCE] = "difference",
    [IR_INDEX] = "index",
    [IR_LOAD] = "load",
    [IR_STORE] = "store",
    [IR_COPY] = "copy",
    [IR_FILL] = "fill",
    [IR_LOCAL] = "local",
    [IR_RELEASE] = "release",
    [IR_CALL] = "call",
    [IR_JUMP] = "jump",
    [IR_BRANCH] = "branch",
    [IR_RETURN] = "return",
    [IR_TAKE] = "take",
    [IR_GIVE] = "give",
    [IR_UNMODELLED] = "unmodelled",
};

static void print_type(Printer *printer, Scalar type) {
  static const char letters[] = {
      [SCALAR_BOOL] = 'b',      [SCALAR_UNSIGNED] = 'u', [SCALAR_SIGNED] = 'i',
      [SCALAR_UNBOUNDED] = 'z', [SCALAR_POINTER] = 'p',  [SCALAR_FLOAT] = 'f'};
  if (type.kind != SCALAR_VOID)
    g_string_append_printf(printer->text, " %c%d", letters[type.kind], type.bits);
}

static void print_register(Printer *printer, int index) {
  const Register *variable = &printer->function->registers.items[index];
  if (!variable->name) g_string_append_printf(printer->text, "%%%d", index);
  else
    g_string_append_printf(printer->text, "%s%s", variable->is_object_address ? "&" : "",
                           variable->name);
}

static void print_displacement(Printer *printer, int64_t offset, int shift) {
  if (offset) g_string_append_printf(printer->text, "%+" PRId64, offset);
  if (shift) g_string_append_printf(printer->text, ":%d", shift);
}

static void print_operand(Printer *printer, const Operand *operand) {
  const Program *program = printer->program;
  switch (operand->kind) {
  case OPERAND_REGISTER: print_register(printer, operand->index); break;
  case OPERAND_CONSTANT:
    g_string_append(printer->text, num_text(printer->arena, operand->value));
    break;
  case OPERAND_GLOBAL:
    g_string_append_printf(printer->text, "@%s", program->globals.items[operand->index].name);
    print_displacement(printer, num_int64(operand->value), 0);
    break;
  default: g_string_append(printer->text, program->functions.items[operand->index]->name);
  }
}

static void print_operands(Printer *printer, const Instruction *instruction) {
  static const char *const relations[] = {" == ", " != ", " < ", " <= "};
  Opcode opcode = instruction->opcode;
  const char *separator = " ";
  for (int i = 0; i < flow_operand_count(instruction); i++) {
    const Operand *operand = flow_operand(instruction, i);
    if (operand->kind == OPERAND_NONE) continue;
    g_string_append(printer->text, separator);
    print_operand(printer, operand);
    if (i == 0 && (opcode == IR_LOAD || opcode == IR_STORE))
      print_displacement(printer, instruction->offset, instruction->shift);
    separator = opcode == IR_COMPARE || opcode == IR_BRANCH || opcode == IR_INDEX
                    ? relations[instruction->relation]
                    : ", ";
  }
}

static void print_instruction(Printer *printer, const Instruction *instruction) {
  GString *text = printer->text;
  Opcode opcode = instruction->opcode;
  if (flow_result(instruction) != NO_REGISTER) {
    print_register(printer, instruction->result);
    g_string_append(text, " = ");
  }
  g_string_append(text, opcode_names[opcode]);
  if (instruction->wraps) g_string_append(text, " wraps");
  if (instruction->is_volatile) g_string_append(text, " volatile");
  print_type(printer, instruction->type);
  print_operands(printer, instruction);
  if (opcode == IR_OFFSET) g_string_append_printf(text, " * %" PRId64, instruction->offset);
  if (opcode == IR_JUMP) g_string_append_printf(text, " %d", instruction->targets[0]);
  if (opcode == IR_BRANCH)
    g_string_append_printf(text, " ? %d : %d", instruction->targets[0], instruction->targets[1]);
  if (opcode >= IR_TAKE) g_string_append_printf(text, " %s", instruction->text);
}

static void print_function(Printer *printer) {
  const Function *function = printer->function;
  g_string_append_printf(printer->text, "%s(", function->name);
  for (int i = 0; i < function->parameter_count; i++) {
    if (i) g_string_append(printer->text, ", ");
    print_register(printer, i);
  }
  g_string_append(printer->text, ")\n");
  for (int pc = 0; pc < function->code.count; pc++) {
    g_string_append_printf(printer->text, "%4d  ", pc);
    print_instruction(printer, &function->code.items[pc]);
    g_string_append_c(printer->text, '\n');
  }
}

static void print_global(Printer *printer, const Global *global) {
  g_string_append_printf(printer->text, "@%s: %" PRId64 " bytes%s%s\n", global->name, global->size,
                         global->is_constant ? ", constant" : "",
                         global->is_external ? ", external" : "");
  vec_each (initializer, &global->initializers) {
    g_string_append_printf(printer->text, "%4" PRId64, initializer->offset);
    print_displacement(printer, 0, initializer->shift);
    print_type(printer, initializer->value.type);
    g_string_append_c(printer->text, ' ');
    print_operand(printer, &initializer->value);
    g_string_append_c(printer->text, '\n');
  }
}

char *ir_print_instruction(Arena *arena, const Program *program, const Function *function,
                           const Instruction *instruction) {
  g_autoptr(GString) text = g_string_new(NULL);
  print_instruction(&(Printer){arena, program, function, text}, instruction);
  return arena_string(arena, text->str);
}

char *ir_print_program(Arena *arena, const Program *program) {
  g_autoptr(GString) text = g_string_new(NULL);
  Printer printer = {arena, program, NULL, text};
  vec_each (global, &program->globals) print_global(&printer, global);
  vec_each (function, &program->functions) {
    printer.function = *function;
    if (printer.function->code.count && !printer.function->is_model) print_function(&printer);
  }
  return arena_string(arena, text->str);
}

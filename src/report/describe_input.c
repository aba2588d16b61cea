#include "report/describe.h"

#include "exec/start.h"
#include "ir/floating.h"
#include "logic/heap_print.h"

#include <glib.h>

enum { MOST_SHOWN = 8, DEEPEST_SHOWN = 3 };

typedef struct {
  Arena *arena;
  const Program *program;
  const Input *input;
  Position finding;
} Describer;

// How many blocks lie on a chain of one link each that ends in null or is not followed; 0 if the
// blocks are no such chain.
static int list_length(const Describer *d, int index, const Layout *layout) {
  bool is_linked = false;
  if (layout && layout->kind == LAYOUT_STRUCT)
    vec_each (field, &layout->fields)
      is_linked |= field->layout->kind == LAYOUT_SCALAR && field->layout->target == layout;
  for (int length = 1; is_linked && length <= d->input->blocks.count; length++) {
    const InputBlock *block = &d->input->blocks.items[index];
    if (block->cells.count > 1 ||
        (block->cells.count && block->cells.items[0].type.kind != SCALAR_POINTER))
      return 0;
    if (block->cells.count == 0 || block->cells.items[0].value.kind != INPUT_BLOCK) return length;
    index = block->cells.items[0].value.index;
  }
  return 0;
}

static const char *value_text(const Describer *d, InputValue value, Scalar type,
                              const Layout *target, int depth);

static const Layout *target_at(const Layout *layout, int64_t offset) {
  if (!layout || layout->kind == LAYOUT_SCALAR) return layout ? layout->target : NULL;
  vec_each (field, &layout->fields)
    if (offset >= field->offset && offset < field->offset + field->layout->size)
      return target_at(field->layout, offset - field->offset);
  return NULL;
}

static const char *block_text(const Describer *d, const InputBlock *block, const Layout *layout,
                              int depth) {
  g_autoptr(GString) text = g_string_new("{");
  for (int i = 0; i < block->cells.count && i < MOST_SHOWN; i++) {
    const InputCell *cell = &block->cells.items[i];
    const char *path = layout_path(d->arena, layout, cell->offset, cell->shift);
    if (i) g_string_append(text, ", ");
    if (!path) g_string_append_printf(text, "byte %" G_GINT64_FORMAT ": ", cell->offset);
    else if (*path) g_string_append_printf(text, "%s: ", path);
    g_string_append(
        text, value_text(d, cell->value, cell->type, target_at(layout, cell->offset), depth + 1));
  }
  g_string_append(text, block->cells.count > MOST_SHOWN ? ", ...}" : "}");
  return arena_string(d->arena, text->str);
}

// The characters of a block that holds nothing else, with no NUL before the last; or 0.
static int text_length(const InputBlock *block) {
  int length = 0;
  int64_t end = 0;
  vec_each (cell, &block->cells) {
    if (cell->type.bits != 8) return 0;
    if (num_is(cell->value.number, 0)) continue;
    length++;
    end = MAX(end, cell->offset + 1);
  }
  return length == end && block->cells.count <= length + 1 ? length : 0;
}

static const char *value_text(const Describer *d, InputValue value, Scalar type,
                              const Layout *target, int depth) {
  switch (value.kind) {
  case INPUT_NUMBER:
    if (type.kind == SCALAR_POINTER && num_is(value.number, 0)) return "NULL";
    if (type.kind == SCALAR_FLOAT) return floating_text(d->arena, type.bits, value.number);
    return num_text(d->arena, value.number);
  case INPUT_GLOBAL:
    return arena_format(d->arena, "&%s", d->program->globals.items[value.index].name);
  case INPUT_FUNCTION: return d->program->functions.items[value.index]->name;
  case INPUT_CALLBACK: return "a callback";
  default: break;
  }
  if (target && !g_strcmp0(target->name, "struct _IO_FILE")) return "an open stream";
  int length = depth == 0 ? list_length(d, value.index, target) : 0;
  if (length)
    return length == 1 ? "a list of one cell"
                       : arena_format(d->arena, "a list of %d cells", length);
  length = text_length(&d->input->blocks.items[value.index]);
  if (length > MOST_SHOWN) return arena_format(d->arena, "a text of %d characters", length);
  if (depth == DEEPEST_SHOWN) return "&{...}";
  return arena_format(d->arena, "&%s",
                      block_text(d, &d->input->blocks.items[value.index], target, depth));
}

static const char *argument_text(const Describer *d, InputValue value, const Register *parameter) {
  const Layout *target = parameter->layout->target;
  if (!parameter->is_object_address)
    return value_text(d, value, parameter->layout->scalar, target, 0);
  return value.kind == INPUT_BLOCK ? block_text(d, &d->input->blocks.items[value.index], target, 0)
                                   : "{}";
}

static const char *command_line_text(const Describer *d, const InputBlock *array) {
  enum { LONGEST_SHOWN = 24 };
  g_autoptr(GString) text = g_string_new("argv is {");
  vec_each (slot, &array->cells) {
    if (slot->value.kind != INPUT_BLOCK) continue;
    const InputBlock *word = &d->input->blocks.items[slot->value.index];
    g_string_append(text, slot->offset ? ", \"" : "\"");
    for (int i = 0; i < MIN(word->cells.count, LONGEST_SHOWN); i++)
      g_string_append_c(text, (char)num_int64(word->cells.items[i].value.number));
    g_string_append_c(text, '"');
    if (word->cells.count > LONGEST_SHOWN)
      g_string_append_printf(text, "... of %d characters", word->cells.count);
  }
  return arena_format(d->arena, "%s}", text->str);
}

static const Function *model_of(const Program *program, const Instruction *site) {
  vec_each (function, &program->functions)
    if ((*function)->is_model && site >= (*function)->code.items &&
        site < (*function)->code.items + (*function)->code.count)
      return *function;
  return NULL;
}

static const char *choices_text(const Describer *d, const Choices *choices) {
  const Instruction *site = choices->site;
  const Operand *target = site->b.kind == OPERAND_FUNCTION ? &site->b : &site->a;
  const Function *callee = site->opcode == IR_CALL && target->kind == OPERAND_FUNCTION
                               ? d->program->functions.items[target->index]
                               : NULL;
  bool is_malloc = callee && callee->intrinsic == INTRINSIC_MALLOC, fails = false;
  g_autoptr(GString) values = g_string_new(NULL);
  for (int i = 0; i < choices->values.count; i++) {
    Num value = choices->values.items[i];
    fails |= num_sign(value) != 0;
    const char *word = !is_malloc        ? num_text(d->arena, value)
                       : num_sign(value) ? "fails"
                                         : "succeeds";
    if (i <= MOST_SHOWN)
      g_string_append_printf(values, "%s%s", i ? ", " : "", i < MOST_SHOWN ? word : "...");
  }
  const Function *model = model_of(d->program, site);
  if (model && g_str_has_prefix(model->name, "__model_"))
    return fails ? "a call of the C library has a certain outcome" : NULL;
  if (model && is_malloc)
    return fails ? arena_format(d->arena, "the allocation in %s %s", model->name, values->str)
                 : NULL;
  if (model) return fails ? arena_format(d->arena, "%s picks %s", model->name, values->str) : NULL;
  const char *line = position_line_text(d->arena, site->position, d->finding);
  if (is_malloc)
    return fails ? arena_format(d->arena, "the allocation at %s %s", line, values->str) : NULL;
  if (callee && g_str_equal(callee->name, "__model_any_order"))
    return fails ? arena_format(d->arena,
                                "the operands at %s are evaluated in the other order, as C allows",
                                line)
                 : NULL;
  if (site->opcode == IR_CALL)
    return arena_format(d->arena, "%s at %s returns %s", callee ? callee->name : "the callback",
                        line, values->str);
  return fails ? arena_format(d->arena, "the %s value at %s is %s",
                              site->is_volatile ? "volatile" : "uninitialised", line, values->str)
               : NULL;
}

const char *describe_input(Arena *arena, const Program *program, const Judgement *refutation) {
  const Input *input = refutation->counterexample;
  Describer d = {arena, program, input, refutation->findings.items[0].position};
  Strings parts = {0};
  for (int i = 0; i < input->arguments.count; i++) {
    const Register *parameter = &input->function->registers.items[i];
    InputValue value = input->arguments.items[i];
    bool is_strings =
        input->is_whole_program && i > 0 && function_takes_command_line(input->function);
    if (is_strings && i == 1 && value.kind == INPUT_BLOCK)
      vec_push(arena, &parts, command_line_text(&d, &input->blocks.items[value.index]));
    if (parameter->name && !is_strings && !register_is_result(parameter))
      vec_push(
          arena, &parts,
          arena_format(arena, "%s is %s", parameter->name, argument_text(&d, value, parameter)));
  }
  vec_each (block, &input->blocks) {
    if (block->global < 0) continue;
    const Global *global = &program->globals.items[block->global];
    if (g_str_has_prefix(global->name, "__model_")) continue;
    bool is_scalar = global->layout->kind == LAYOUT_SCALAR && block->cells.count == 1;
    vec_push(arena, &parts,
             arena_format(arena, "%s is %s", global->name,
                          is_scalar ? value_text(&d, block->cells.items[0].value,
                                                 global->layout->scalar, global->layout->target, 0)
                                    : block_text(&d, block, global->layout, 0)));
  }
  vec_each (choices, &input->choices) {
    const char *text = choices_text(&d, choices);
    vec_each (part, &parts)
      if (*part == text) text = NULL;
    if (text) vec_push(arena, &parts, text);
  }
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < parts.count && i <= MOST_SHOWN; i++)
    g_string_append_printf(text, "%s%s",
                           i == 0                ? ""
                           : i < parts.count - 1 ? "; "
                                                 : " and ",
                           i < MOST_SHOWN ? parts.items[i] : "more");
  return text->len ? arena_string(arena, text->str) : NULL;
}

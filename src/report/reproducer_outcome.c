// The part of a reproducer that shows a broken ACSL clause.
#include "ir/annotation.h"
#include "ir/image.h"
#include "report/reproducer_parts.h"

#include <inttypes.h>

enum { STEPS_TO_RETURN = 20000000 };

static const char EXPECT[] =
    "static __attribute__((unused)) void reproducer_expect(const char *at, int byte) {\n"
    "  if ((unsigned char)*at != byte) reproducer_give_up(\"the call has another outcome\");\n"
    "}\n"
    "static __attribute__((unused)) void reproducer_expect_link(const char *at, const char *link) "
    "{\n"
    "  if (*(char *const *)at != link) reproducer_give_up(\"the call has another outcome\");\n"
    "}\n\n";

bool reproducer_is_at_clause(const Function *function, Position position) {
  for (int i = 0; function->annotations && i < function->annotations->contract.count; i++) {
    Position own = function->annotations->contract.items[i].position;
    if (own.file == position.file && own.line == position.line && own.column == position.column)
      return true;
  }
  return false;
}

// Only of a pointer into a block of the input.
static void expect_link(Writer *writer, Num held, const char *address, int64_t offset) {
  InputValue link = image_value(held);
  int rank = 0;
  for (int i = 0; link.kind == INPUT_BLOCK && i < writer->input->blocks.count; i++)
    if (writer->input->blocks.items[i].global < 0 && rank++ == link.index)
      g_string_append_printf(writer->body, "  reproducer_expect_link(%s + %" PRId64 ", %s + %s);\n",
                             address, offset, writer_block_address(writer, i),
                             num_text(writer->arena, link.number));
}

static void expect_block(Writer *writer, const Image *image, InputValue start, int64_t size,
                         const char *address) {
  for (int64_t offset = 0; address && offset < size; offset++) {
    Num byte, link;
    Scalar pointer = {SCALAR_POINTER, (uint8_t)writer->program->pointer_bits};
    start.number = num(offset);
    if (offset % (pointer.bits / 8) == 0 &&
        image_load(image, image_address(start), pointer, &link) == IMAGE_LOADED)
      expect_link(writer, link, address, offset);
    if (image_load(image, image_address(start), (Scalar){SCALAR_UNSIGNED, 8}, &byte) ==
        IMAGE_LOADED)
      g_string_append_printf(writer->body, "  reproducer_expect(%s + %" PRId64 ", %d);\n", address,
                             offset, (int)num_int64(byte));
  }
}

static void expect_outcome(Writer *writer, const ImageRun *outcome) {
  const Input *input = writer->input;
  const Layout *result = input->is_whole_program ? NULL : input->function->result;
  for (int i = 0; result && result->scalar.kind < SCALAR_POINTER && i < result->size; i++)
    g_string_append_printf(
        writer->body, "  reproducer_expect(reproducer_result + %d, %d);\n", i,
        (int)num_int64(
            num_wrap(num_floor_divide(outcome->result, num_power_of_two(8 * i)), 8, false)));
  if (result && result->scalar.kind == SCALAR_POINTER)
    expect_link(writer, outcome->result, "reproducer_result", 0);
  bool returns_object =
      input->arguments.count && register_is_result(input->function->registers.items);
  for (int i = 0, heap_blocks = 0; i < input->blocks.count; i++) {
    const InputBlock *block = &input->blocks.items[i];
    bool is_copied = false;
    for (int j = 0; j < input->arguments.count; j++)
      is_copied |= input->function->registers.items[j].is_object_address &&
                   input->arguments.items[j].index == i;
    InputValue start = block->global < 0
                           ? (InputValue){.kind = INPUT_BLOCK, .index = heap_blocks++}
                           : (InputValue){.kind = INPUT_GLOBAL, .index = block->global};
    if (returns_object && input->arguments.items->index == i)
      expect_block(writer, &outcome->after, start, block->size, "reproducer_result");
    else if (!is_copied)
      expect_block(writer, &outcome->after, start, block->size, writer_block_address(writer, i));
  }
}

void reproducer_write_outcome(Writer *writer, const Finding *finding) {
  if (writer->property != PROPERTY_CONTRACTS && writer->property != PROPERTY_ASSERTIONS) return;
  ImageRun outcome = image_run(writer->arena, writer->program, writer->input,
                               1U << writer->property, &(Budget){STEPS_TO_RETURN});
  if (outcome.run.end == RUN_VIOLATED && outcome.run.position.line == finding->position.line)
    return;
  if (!outcome.has_after || !reproducer_is_at_clause(writer->input->function, finding->position)) {
    writer_limit(writer, "compiled code does not evaluate annotations");
    return;
  }
  g_string_append(writer->prologue, EXPECT);
  expect_outcome(writer, &outcome);
  g_autofree char *message = g_strescape(finding->message, NULL);
  g_string_append_printf(
      writer->body,
      "  reproducer_print(2, \"reproduced: with this outcome, %%s\\n\", \"%s\");\n"
      "  reproducer_exit(1);\n",
      message);
}

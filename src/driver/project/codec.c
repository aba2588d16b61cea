#include "driver/project/codec.h"

static void code_scalar(Stream *stream, Scalar *scalar) {
  stream_field(stream, scalar->kind);
  stream_field(stream, scalar->bits);
}

static void code_position(Codec *codec, Position *position) {
  if (!stream_number(&codec->stream, position->file != NULL)) return;
  codec->line(codec, position);
  stream_field(&codec->stream, position->column);
}

static void code_layout(Codec *codec, const Layout **layout) {
  if (stream_number(&codec->stream, *layout != NULL)) codec->layout(codec, layout);
}

static void code_operand(Codec *codec, Operand *operand) {
  Stream *stream = &codec->stream;
  if (stream_field(stream, operand->kind) == OPERAND_NONE) return;
  code_scalar(stream, &operand->type);
  if (operand->kind == OPERAND_REGISTER) {
    stream_field(stream, operand->index);
    return;
  }
  operand->value = stream_num(stream, operand->value);
  if (operand->kind != OPERAND_CONSTANT) codec->address(codec, operand);
}

// The members that most instructions leave at 0.
static void code_details(Codec *codec, Instruction *instruction) {
  Stream *stream = &codec->stream;
  bool has_some = instruction->shift || instruction->wraps || instruction->forbids_overlap ||
                  instruction->is_volatile || instruction->is_trace || instruction->is_forever ||
                  instruction->is_constant || instruction->c.kind || instruction->arguments.count ||
                  instruction->layout;
  if (!stream_number(stream, has_some)) return;
  stream_field(stream, instruction->shift);
  stream_field(stream, instruction->wraps);
  stream_field(stream, instruction->forbids_overlap);
  stream_field(stream, instruction->is_volatile);
  stream_field(stream, instruction->is_trace);
  stream_field(stream, instruction->is_forever);
  stream_field(stream, instruction->is_constant);
  code_operand(codec, &instruction->c);
  stream_count(stream, &instruction->arguments);
  vec_each (argument, &instruction->arguments) code_operand(codec, argument);
  code_layout(codec, &instruction->layout);
}

static void code_instruction(Codec *codec, Instruction *instruction) {
  Stream *stream = &codec->stream;
  stream_field(stream, instruction->opcode);
  stream_field(stream, instruction->relation);
  stream_field(stream, instruction->result);
  code_scalar(stream, &instruction->type);
  code_operand(codec, &instruction->a);
  code_operand(codec, &instruction->b);
  stream_field(stream, instruction->offset);
  stream_field(stream, instruction->targets[0]);
  stream_field(stream, instruction->targets[1]);
  stream_text(stream, &instruction->text);
  code_position(codec, &instruction->position);
  code_details(codec, instruction);
}

void codec_function(Codec *codec, Function *function) {
  Stream *stream = &codec->stream;
  stream_text(stream, &function->name);
  code_position(codec, &function->position);
  stream_field(stream, function->intrinsic);
  stream_field(stream, function->is_model);
  stream_field(stream, function->is_listed);
  stream_field(stream, function->may_return_holding);
  stream_field(stream, function->parameter_count);
  code_layout(codec, &function->result);
  stream_count(stream, &function->registers);
  vec_each (each, &function->registers) {
    stream_text(stream, &each->name);
    code_layout(codec, &each->layout);
    stream_field(stream, each->is_object_address);
  }
  stream_count(stream, &function->code);
  vec_each (instruction, &function->code) code_instruction(codec, instruction);
  stream_count(stream, &function->loops);
  vec_each (loop, &function->loops) {
    stream_field(stream, loop->head);
    code_position(codec, &loop->position);
  }
}

void codec_global(Codec *codec, Global *global) {
  Stream *stream = &codec->stream;
  stream_text(stream, &global->name);
  code_position(codec, &global->position);
  code_layout(codec, &global->layout);
  stream_field(stream, global->size);
  stream_field(stream, global->is_constant);
  stream_field(stream, global->is_local);
  stream_field(stream, global->is_external);
  stream_count(stream, &global->initializers);
  vec_each (initializer, &global->initializers) {
    stream_field(stream, initializer->offset);
    stream_field(stream, initializer->shift);
    code_operand(codec, &initializer->value);
  }
}

void codec_layout(Codec *codec, Layout *layout) {
  Stream *stream = &codec->stream;
  stream_field(stream, layout->kind);
  stream_text(stream, &layout->name);
  stream_field(stream, layout->size);
  code_scalar(stream, &layout->scalar);
  code_layout(codec, &layout->target);
  stream_count(stream, &layout->fields);
  vec_each (field, &layout->fields) {
    stream_text(stream, &field->name);
    stream_field(stream, field->offset);
    stream_field(stream, field->shift);
    code_layout(codec, &field->layout);
  }
}

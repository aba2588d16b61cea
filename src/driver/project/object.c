#include "driver/project/object.h"

static void stream_piece(Stream *stream, Piece *piece) {
  stream_field(stream, piece->kind);
  stream_text(stream, &piece->name);
  stream_field(stream, piece->visibility);
  stream_field(stream, piece->strength);
  stream_field(stream, piece->takes_pack);
  stream_field(stream, piece->is_in_header);
  stream_field(stream, piece->is_listed);
  stream_field(stream, piece->is_intrinsic);
  stream_field(stream, piece->is_annotated);
  stream_field(stream, piece->has_code);
  stream_field(stream, piece->is_taken);
  stream_field(stream, piece->calls_pointer);
  stream_text(stream, &piece->allocator_type);
  stream_text(stream, &piece->contract);
  stream_field(stream, piece->parameter_count);
  stream_text(stream, &piece->aggregates);
  stream_field(stream, piece->size);
  stream_field(stream, piece->line);
  stream_field(stream, piece->column);
  stream_count(stream, &piece->lines);
  vec_each (line, &piece->lines) {
    stream_field(stream, line->file);
    stream_field(stream, line->number);
  }
  stream_count(stream, &piece->references);
  vec_each (reference, &piece->references) stream_field(stream, *reference);
  stream_field(stream, piece->body_size);
  piece->body = stream_bytes(stream, piece->body, (size_t)piece->body_size);
  stream_digest(stream, &piece->identity);
}

void object_stream(Stream *stream, Object *object) {
  stream_count(stream, &object->dependencies);
  vec_each (dependency, &object->dependencies) {
    stream_text(stream, &dependency->path);
    stream_digest(stream, &dependency->digest);
  }
  stream_texts(stream, &object->search_folders);
  stream_digest(stream, &object->headers);
  stream_texts(stream, &object->elsewhere);
  stream_texts(stream, &object->assumed);
  stream_text(stream, &object->target);
  stream_field(stream, object->pointer_bits);
  stream_field(stream, object->has_main);
  stream_field(stream, object->has_constructor);
  stream_field(stream, object->at_exit);
  stream_texts(stream, &object->files);
  stream_count(stream, &object->pieces);
  vec_each (piece, &object->pieces) {
    stream_piece(stream, piece);
    piece->object = object;
  }
}

Position piece_line(const Piece *piece, int index) {
  Line line = piece->lines.items[index];
  return (Position){piece->object->files.items[line.file], line.number, 0};
}

Position piece_position(const Piece *piece) {
  if (!piece->lines.count) return (Position){0};
  Position position = piece_line(piece, piece->line);
  position.column = piece->column;
  return position;
}

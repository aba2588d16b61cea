// The memory at the start and at the end of a call, for checking a contract against.
//
// An address here is a number that depends only on the input: its block's base plus its offset.
#pragma once

#include "ir/interpret.h"

typedef struct ImageByte ImageByte;

// A live block of the heap or a global, whose contents are known.
typedef struct {
  Num address;
  int64_t size;
  bool is_global, is_new; // the latter if the call allocated it
  const ImageByte *bytes;
} ImageBlock;

typedef VEC(ImageBlock) Image;

typedef struct {
  Run run;
  Image before, after;
  Num result;
  bool has_before;
  bool has_after; // the function returned, with a `result` if it has one
} ImageRun;

// As ir_interpret. Images are missing if the run is long or its memory large.
ImageRun image_run(Arena *arena, const Program *program, const Input *input, Properties properties,
                   Budget *budget);

// For an input that lists its heap blocks before its globals.
Num image_address(InputValue value);
InputValue image_value(Num address);

// The block that has `size` bytes at the address, or NULL.
const ImageBlock *image_find(const Image *image, Num address, Num size);

typedef enum {
  IMAGE_LOADED,
  IMAGE_NO_MEMORY,
  IMAGE_UNINITIALISED,
  IMAGE_OBSCURE, // a value that was made by a cast, or out of parts
} ImageLoad;

ImageLoad image_load(const Image *image, Num address, Scalar type, Num *value);

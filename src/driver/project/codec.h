// Functions, globals and layouts as bytes. What they refer to, and the lines that they are on, are
// left to the caller, so that the bytes stay the same when those move.
#pragma once

#include "driver/project/stream.h"
#include "ir/ir.h"

typedef struct Codec Codec;

struct Codec {
  Stream stream;
  // Each writes or reads its argument, as the functions of stream.h do.
  void (*address)(Codec *codec, Operand *operand); // only its `index`
  void (*layout)(Codec *codec, const Layout **layout);
  void (*line)(Codec *codec, Position *position); // all but its `column`
};

// Without its annotations, and what is set after the front end.
void codec_function(Codec *codec, Function *function);
void codec_global(Codec *codec, Global *global);
void codec_layout(Codec *codec, Layout *layout);

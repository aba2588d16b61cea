// A heap as boxes and arrows, for reports to draw.
#pragma once

#include "base/vec.h"

enum { NO_BOX = -1 };

typedef struct {
  const char *label, *text; // either may be empty
  int target;               // the box that it points into, or NO_BOX
} PictureRow;

typedef enum {
  BOX_VARIABLES,
  BOX_BLOCK,
  BOX_FREED,
  BOX_STRUCTURE, // any number of blocks, as a predicate describes them
} BoxKind;

typedef struct {
  BoxKind kind;
  const char *title;
  VEC(PictureRow) rows;
} PictureBox;

// The first box holds the variables.
typedef struct {
  VEC(PictureBox) boxes;
} Picture;

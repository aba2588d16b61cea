// Recognises acyclic list segments and k-ary trees by the structure of their definitions:
//   p(root, end) = root == end && emp  ||  root != end && root -> [.., child, ..] * p(child, end)..
// Any fields may be children, the others are free, and the end may be 0 instead of a parameter.
#pragma once

#include "entail/calculus/sequent.h"

typedef struct {
  int root, end; // arguments; `end` is -1 if it is 0
  int empty_clause;
  const Symbol *record;
  int link; // the record's argument that is the child, if segments can be joined; or -1
} SegmentShape;

// A record counts too, with its address as root.
bool segment_recognise(const Symbol *symbol, SegmentShape *shape);

// That a record or a segment, with a segment after it or not, is a segment if its end is absent.
// Variables 0 to 2 are the start, the point between the two, and the end.
Sequent segment_join_statement(Theory *theory, const Symbol *symbol, const SegmentShape *shape,
                               bool starts_with_record, bool has_second);

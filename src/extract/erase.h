// Typed WhyML without its ghost code, and with the order of evaluation made explicit.
//
// The result is a new tree of fewer kinds. A node's value is its sort less its `mask`.
//   ML_TUPLE    the parts that are left: none for (), and never one. Also a pattern
//   ML_CALL     has NULL for each ghost argument. Its operands can be evaluated in any order, and
//               so can those of ML_TUPLE, ML_APPLY, ML_ASSIGN and ML_FOR
//   ML_BINDER   has no symbol if it binds nothing
//   ML_ASSIGN   sets the field `symbol` of a to b
//   ML_FUNCTION has no clauses, and no body if it is a `val`
// The symbol of a jump gets the mask of its value.
#pragma once

#include "extract/extraction.h"

// `node` is an ML_FUNCTION.
MlNode *erase_function(Extraction *extraction, const MlNode *node);

// Leaves out the parts of the value that `mask` hides.
MlNode *erase_expression(Extraction *extraction, const MlNode *node, MlMask mask);

static inline bool erased_is_unit(const MlNode *node) {
  return node->kind == ML_TUPLE && !node->items.count;
}

static inline bool erased_is_wildcard(const MlNode *pattern) {
  return pattern->kind == ML_BINDER && !pattern->symbol;
}

// Whether the node is an ML_MATCH that has one case and no handler.
static inline bool erased_is_let(const MlNode *node) {
  return node->kind == ML_MATCH && node->items.count == 1 && !node->clauses.count;
}

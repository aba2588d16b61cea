// The linked pieces that the chosen functions reach, as a graph. Each node gets a key that covers
// all that it reaches, in time linear in the size of the graph.
#pragma once

#include "driver/project/link.h"

typedef struct {
  const Piece *piece; // NULL for the table of allocators, which refers to each of them
  const Object *view;
  const char *obstacle; // names what keeps the piece from being linked; may be NULL
  Ints successors;      // the node of each reference, and perhaps that of the table of allocators
  bool is_annotated; // it or one of its references is; once there are keys, or any that it reaches
  Digest key;
  Layout *layout; // once a slice has read it; the later slices of the process share it
} WebNode;

typedef struct {
  Link *link;
  VEC(WebNode) nodes;
  GHashTable *indexes; // one more than each node's, by piece and view
  GHashTable *pieces;  // those of the nodes, by identity
  int expanded;        // nodes have their successors
} Web;

void web_init(Web *web, Link *link);
void web_free(Web *web);

// Adds the piece and all that it reaches, and returns its node.
int web_add(Web *web, const Piece *piece, const Object *view);

// Sets the keys, after the last `web_add`.
void web_make_keys(Web *web);

// The nodes but layouts that `roots` reach, in an order that their keys determine, starting with
// `roots`. `places` gets one more than the place of each in that order.
Ints web_reach(Arena *arena, const Web *web, const Ints *roots, GHashTable *places);

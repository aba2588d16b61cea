#include "driver/project/web.h"

#include "ir/graph.h"

typedef struct {
  const Piece *piece;
  const Object *view;
} Place;

static unsigned place_hash(const void *key) {
  const Place *place = key;
  return g_direct_hash(place->piece) + 31 * g_direct_hash(place->view);
}

static gboolean place_equal(const void *a, const void *b) {
  return memcmp(a, b, sizeof(Place)) == 0;
}

void web_init(Web *web, Link *link) {
  *web = (Web){.link = link,
               .indexes = g_hash_table_new(place_hash, place_equal),
               .pieces = g_hash_table_new(digest_hash, digest_equal)};
}

void web_free(Web *web) {
  g_hash_table_unref(web->indexes);
  g_hash_table_unref(web->pieces);
}

static int node_of(Web *web, const Piece *piece, const Object *view) {
  Arena *arena = web->link->arena;
  Place place = {piece, piece && piece->visibility == VISIBLE_BY_CONTENT ? NULL : view};
  int index = GPOINTER_TO_INT(g_hash_table_lookup(web->indexes, &place)) - 1;
  if (index >= 0) return index;
  vec_push(arena, &web->nodes, (WebNode){piece, place.view, .obstacle = NULL});
  g_hash_table_insert(web->indexes, arena_copy(arena, &place, sizeof place),
                      GINT_TO_POINTER(web->nodes.count));
  if (piece) g_hash_table_insert(web->pieces, (void *)&piece->identity, (void *)piece);
  return web->nodes.count - 1;
}

// What the rest of its program does to a function that was lowered without knowing of it.
static const char *find_obstacle(const Link *link, const Piece *piece, const Object *view) {
  if (!piece->has_code) return NULL;
  if (link->has_common_constructor && g_str_equal(piece->name, "main"))
    return "a constructor or destructor function";
  if (!view || view == piece->object) return NULL;
  vec_each (name, &view->overrides)
    vec_each (assumed, &piece->object->assumed)
      if (g_str_equal(*name, *assumed))
        return arena_format(link->arena, "'%s', which only some programs replace,", *name);
  return NULL;
}

static bool is_annotated(const Piece *piece) {
  return piece->is_annotated || (piece->entry && piece->entry->annotated.count);
}

static void expand(Web *web, int index) {
  Link *link = web->link;
  WebNode node = web->nodes.items[index];
  const Piece *piece = node.piece;
  if (!piece) {
    vec_each (allocator, &link->allocators)
      vec_push(link->arena, &node.successors, node_of(web, *allocator, node.view));
  } else {
    node.obstacle = find_obstacle(link, piece, node.view);
    node.is_annotated = piece_is_users(piece) && is_annotated(piece);
    for (int i = 0; i < piece->references.count; i++) {
      Piece *reference = piece_reference(piece, i);
      node.is_annotated |= is_annotated(reference);
      reference = link_piece(link, piece, reference, node.view, &node.obstacle);
      vec_push(link->arena, &node.successors, node_of(web, reference, node.view));
    }
    if (piece->calls_pointer && link->allocators.count)
      vec_push(link->arena, &node.successors, node_of(web, NULL, node.view));
  }
  web->nodes.items[index] = node;
}

int web_add(Web *web, const Piece *piece, const Object *view) {
  int index = node_of(web, piece, view);
  while (web->expanded < web->nodes.count) expand(web, web->expanded++);
  return index;
}

// A component is a set of nodes that reach one another, and is named by one of them.
typedef struct {
  Web *web;
  const int *component;
  Ints *members;
  bool *is_opened, *has_key;
  GArray *digests;
} Hashing;

// Identities are unique under a view, so within a cycle they tell the nodes apart.
static void add_identity(GChecksum *sum, const WebNode *node) {
  digest_add(sum, node->piece ? &node->piece->identity : &(Digest){0});
}

static Digest hash_node(const Hashing *hashing, int index, bool *reaches_annotation) {
  const WebNode *nodes = hashing->web->nodes.items, *node = &nodes[index];
  GChecksum *sum = digest_start();
  add_identity(sum, node);
  digest_add_text(sum, node->obstacle);
  *reaches_annotation |= node->is_annotated;
  vec_each (next, &node->successors) {
    if (hashing->component[*next] == hashing->component[index]) add_identity(sum, &nodes[*next]);
    else digest_add(sum, &nodes[*next].key);
    *reaches_annotation |= nodes[*next].is_annotated;
  }
  return digest_finish(sum);
}

static void hash_component(Hashing *hashing, const Ints *members) {
  WebNode *nodes = hashing->web->nodes.items;
  bool reaches_annotation = false;
  g_array_set_size(hashing->digests, 0);
  vec_each (member, members) {
    nodes[*member].key = hash_node(hashing, *member, &reaches_annotation);
    g_array_append_val(hashing->digests, nodes[*member].key);
  }
  vec_each (member, members) nodes[*member].is_annotated = reaches_annotation;
  if (members->count == 1) return;
  g_array_sort(hashing->digests, digest_compare);
  Digest pair[2] = {digest_of(hashing->digests->data, sizeof(Digest) * hashing->digests->len)};
  vec_each (member, members) {
    pair[1] = nodes[*member].key;
    nodes[*member].key = digest_of(pair, sizeof pair);
  }
}

// Each component is hashed after those that it leads to.
static void hash_from(Arena *arena, Hashing *hashing, Ints *stack) {
  while (stack->count) {
    int top = *vec_last(stack);
    const Ints *members = &hashing->members[top];
    if (hashing->is_opened[top]) {
      if (!hashing->has_key[top]) hash_component(hashing, members);
      hashing->has_key[top] = true;
      stack->count--;
      continue;
    }
    hashing->is_opened[top] = true;
    vec_each (member, members)
      vec_each (next, &hashing->web->nodes.items[*member].successors)
        if (!hashing->is_opened[hashing->component[*next]])
          vec_push(arena, stack, hashing->component[*next]);
  }
}

void web_make_keys(Web *web) {
  Arena *arena = arena_new();
  int count = web->nodes.count;
  Graph graph = graph_new(arena, count);
  for (int i = 0; i < count; i++) graph.successors[i] = web->nodes.items[i].successors;
  g_autoptr(GArray) digests = g_array_new(false, false, sizeof(Digest));
  Hashing hashing = {web,
                     graph_cycles(arena, &graph).component,
                     arena_array(arena, Ints, count),
                     arena_array(arena, bool, count),
                     arena_array(arena, bool, count),
                     digests};
  Ints stack = {0};
  for (int i = 0; i < count; i++) {
    vec_push(arena, &hashing.members[hashing.component[i]], i);
    if (hashing.component[i] == i) vec_push(arena, &stack, i);
  }
  hash_from(arena, &hashing, &stack);
  arena_free(arena);
}

static void visit(Arena *arena, const Web *web, const Ints *nodes, Ints *order,
                  GHashTable *places) {
  vec_each (node, nodes) {
    const Piece *piece = web->nodes.items[*node].piece;
    if ((piece && piece->kind >= PIECE_LAYOUT) ||
        g_hash_table_contains(places, GINT_TO_POINTER(*node)))
      continue;
    vec_push(arena, order, *node);
    g_hash_table_insert(places, GINT_TO_POINTER(*node), GINT_TO_POINTER(order->count));
  }
}

Ints web_reach(Arena *arena, const Web *web, const Ints *roots, GHashTable *places) {
  Ints order = {0};
  visit(arena, web, roots, &order, places);
  for (int i = 0; i < order.count; i++)
    visit(arena, web, &web->nodes.items[order.items[i]].successors, &order, places);
  return order;
}

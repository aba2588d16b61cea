#include "driver/project/slice.h"

#include "driver/project/codec.h"
#include "ir/allocators.h"

typedef struct {
  Codec codec; // first, so that its callbacks can find the rest
  Arena *arena;
  const Web *web;
  GHashTable *places;
  int *indexes; // by place, that of the function or global
  Ints layouts; // nodes that are still to be read
  Slice slice;
  bool has_stand_ins;
  const WebNode *node; // being read
} Cutter;

static int index_of(const Cutter *cutter, int node) {
  return cutter
      ->indexes[GPOINTER_TO_INT(g_hash_table_lookup(cutter->places, GINT_TO_POINTER(node))) - 1];
}

static int read_reference(Codec *codec) {
  return ((Cutter *)codec)->node->successors.items[stream_number(&codec->stream, 0)];
}

static void read_address(Codec *codec, Operand *operand) {
  operand->index = index_of((Cutter *)codec, read_reference(codec));
}

static void read_layout(Codec *codec, const Layout **layout) {
  Cutter *cutter = (Cutter *)codec;
  int index = read_reference(codec);
  WebNode *node = &cutter->web->nodes.items[index];
  if (!node->layout) {
    node->layout = arena_one(cutter->web->link->arena, Layout);
    vec_push(cutter->arena, &cutter->layouts, index);
  }
  *layout = node->layout;
}

static void read_layouts(Cutter *cutter) {
  while (cutter->layouts.count) {
    cutter->node = &cutter->web->nodes.items[cutter->layouts.items[--cutter->layouts.count]];
    const Piece *piece = cutter->node->piece;
    cutter->codec.stream =
        stream_reading(cutter->web->link->arena, piece->body, (size_t)piece->body_size);
    codec_layout(&cutter->codec, cutter->node->layout);
  }
}

static void read_line(Codec *codec, Position *position) {
  const Cutter *cutter = (Cutter *)codec;
  int index = (int)stream_number(&codec->stream, 0);
  *position = piece_line(cutter->node->piece, index);
  if (cutter->has_stand_ins) position->line = cutter->slice.stand_in_end + index;
}

static int make_part(Cutter *cutter, const Piece *piece) {
  Program *program = cutter->slice.program;
  if (!piece || piece->kind == PIECE_GLOBAL) {
    vec_push(cutter->arena, &program->globals, (Global){0});
    return program->globals.count - 1;
  }
  Function *function = arena_one(cutter->arena, Function);
  function->index = program->functions.count;
  vec_push(cutter->arena, &program->functions, function);
  return function->index;
}

static void obstruct(Arena *arena, Function *function, const char *obstacle) {
  function->code.count = function->loops.count = 0;
  vec_push(arena, &function->code,
           (Instruction){.opcode = IR_UNMODELLED,
                         .result = NO_REGISTER,
                         .text = obstacle,
                         .position = function->position});
}

// Nothing refers to the table. It shows `allocators_presume` whose addresses other code takes.
static void fill_allocator_table(Cutter *cutter, Global *table) {
  Scalar pointer = {SCALAR_POINTER, cutter->slice.program->pointer_bits};
  *table = (Global){
      .name = "(allocators)", .layout = arena_one(cutter->arena, Layout), .is_constant = true};
  vec_each (node, &cutter->node->successors) {
    Operand address = {.kind = OPERAND_FUNCTION, .index = index_of(cutter, *node), .type = pointer};
    vec_push(cutter->arena, &table->initializers, (Initializer){table->size, 0, address});
    table->size += pointer.bits / 8;
  }
}

static void fill_part(Cutter *cutter, int index) {
  Program *program = cutter->slice.program;
  const Piece *piece = cutter->node->piece;
  const char *obstacle = cutter->node->obstacle;
  if (!piece) {
    fill_allocator_table(cutter, &program->globals.items[index]);
    return;
  }
  cutter->codec.stream = stream_reading(cutter->arena, piece->body, (size_t)piece->body_size);
  if (piece->kind == PIECE_FUNCTION) {
    codec_function(&cutter->codec, program->functions.items[index]);
    if (obstacle) obstruct(cutter->arena, program->functions.items[index], obstacle);
  } else {
    Global *global = &program->globals.items[index];
    codec_global(&cutter->codec, global);
    global->is_external |= obstacle != NULL;
    if (obstacle) global->initializers.count = 0;
  }
  if (!piece->lines.count) return;
  vec_push(cutter->arena, &cutter->slice.stand_ins, (StandIns){piece, cutter->slice.stand_in_end});
  cutter->slice.stand_in_end += piece->lines.count;
}

// No link puts two definitions of a name in one program, so a choice between them has gone wrong.
static const char *find_clash(Arena *arena, const Web *web, const Ints *order) {
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  vec_each (node, order) {
    const Piece *piece = web->nodes.items[*node].piece;
    if (piece && piece->entry && piece->strength >= STRENGTH_TENTATIVE && !piece->takes_pack &&
        !g_hash_table_add(names, piece->entry))
      return arena_format(arena, "'%s', which several files define,", piece->name);
  }
  return NULL;
}

Slice slice_make(Arena *arena, const Web *web, const Ints *roots, bool has_stand_ins) {
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  Ints order = web_reach(arena, web, roots, places);
  const WebNode *nodes = web->nodes.items;
  Program *program = arena_one(arena, Program);
  *program =
      (Program){.arena = arena, .pointer_bits = nodes[roots->items[0]].piece->object->pointer_bits};
  Cutter cutter = {{.address = read_address, .layout = read_layout, .line = read_line},
                   arena,
                   web,
                   places,
                   arena_array(arena, int, order.count),
                   {0},
                   {.program = program, .stand_in_end = FIRST_STAND_IN},
                   has_stand_ins,
                   NULL};
  for (int i = 0; i < order.count; i++)
    cutter.indexes[i] = make_part(&cutter, nodes[order.items[i]].piece);
  for (int i = 0; i < order.count; i++) {
    cutter.node = &nodes[order.items[i]];
    fill_part(&cutter, cutter.indexes[i]);
  }
  read_layouts(&cutter);
  if (roots->count > 1) program->at_exit = program->functions.items[1];
  const char *clash = find_clash(arena, web, &order);
  if (clash) obstruct(arena, program->functions.items[0], clash);
  allocators_presume(program);
  return cutter.slice;
}

const char *slice_obstacle(Arena *arena, const Web *web, const Ints *roots) {
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  Ints order = web_reach(arena, web, roots, places);
  vec_each (node, &order)
    if (web->nodes.items[*node].obstacle) return web->nodes.items[*node].obstacle;
  return find_clash(arena, web, &order);
}

// A body must meet the contracts that its callers rely on, even those that its own unit lacks.
static bool adds_contract(const Piece *declared, const Piece *piece) {
  return declared->object->compilation->holds_contracts ||
         (piece_is_users(piece) &&
          !(piece->contract && strstr(piece->contract, declared->contract)));
}

Objects slice_units(Arena *arena, const Web *web, const Ints *roots) {
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL), seen = g_hash_table_new(NULL, NULL);
  Ints order = web_reach(arena, web, roots, places);
  Objects units = {0};
  vec_each (node, &order) {
    const Piece *piece = web->nodes.items[*node].piece;
    if (!piece) continue;
    if (piece_is_users(piece) && g_hash_table_add(seen, piece->object))
      vec_push(arena, &units, piece->object);
    if (!piece->entry) continue;
    vec_each (other, &piece->entry->annotated)
      if (adds_contract(*other, piece) && g_hash_table_add(seen, (*other)->object))
        vec_push(arena, &units, (*other)->object);
  }
  return units;
}

#include "ir/machine/snapshot.h"

#include "ir/evaluate.h"
#include "ir/machine/pages.h"

enum { MOST_BOXES = 10, MOST_ROWS = 8, MOST_VARIABLES = 24, MOST_SEARCHED = 10000 };

typedef struct {
  Snapshots *snapshots;
  Arena *arena;
  Machine *machine;
  Picture picture;
  VEC(Block *) blocks; // of each box; NULL for the first
  int room;            // for rows in the box being filled
} Painter;

static const char *block_name(Painter *painter, const Block *block) {
  const Program *program = painter->machine->program;
  if (block->kind == BLOCK_GLOBAL) return program->globals.items[block->index].name;
  if (block->kind == BLOCK_FUNCTION) return program->functions.items[block->index]->name;
  if (block->kind == BLOCK_CALLBACK) return "a callback";
  if (block->kind == BLOCK_LOCAL) return block->name ? block->name : "a temporary";
  GHashTable *numbers = painter->snapshots->numbers;
  void *key = GINT_TO_POINTER(block->id);
  if (!g_hash_table_contains(numbers, key))
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
  return arena_format(painter->arena, "block %d",
                      GPOINTER_TO_INT(g_hash_table_lookup(numbers, key)));
}

static int box_of(Painter *painter, Block *block) {
  for (int i = 1; i < painter->blocks.count; i++)
    if (painter->blocks.items[i] == block) return i;
  if (painter->blocks.count > MOST_BOXES) return NO_BOX;
  vec_push(painter->arena, &painter->blocks, block);
  vec_push(
      painter->arena, &painter->picture.boxes,
      (PictureBox){block->is_live ? BOX_BLOCK : BOX_FREED, .title = block_name(painter, block)});
  return painter->blocks.count - 1;
}

// A block is read as what the first pointer to its start says.
static void note_layout(Painter *painter, const Block *block, const Layout *layout) {
  void *key = GINT_TO_POINTER(block->id);
  if (layout && layout->size && !g_hash_table_contains(painter->snapshots->layouts, key))
    g_hash_table_insert(painter->snapshots->layouts, key, (void *)layout);
}

static const char *number_text(Arena *arena, Num number, Scalar type) {
  if (type.kind == SCALAR_POINTER && num_is(number, 0)) return "NULL";
  if (type.kind != SCALAR_FLOAT) return num_text(arena, number);
  union {
    uint64_t bits;
    float narrow;
    double wide;
  } real = {low_bits(number)};
  if (type.bits != 32 && type.bits != 64) return "a float";
  return arena_format(arena, "%g", type.bits == 32 ? real.narrow : real.wide);
}

static PictureRow value_row(Painter *painter, const char *label, Value value,
                            const Layout *layout) {
  PictureRow row = {label, "?", NO_BOX};
  if (value.undefined) return row;
  if (!value.block) {
    row.text = number_text(painter->arena, value.number, layout->scalar);
    return row;
  }
  Block *block = block_at(painter->machine, value.block);
  int64_t offset = (int64_t)(low_bits(value.number) - block->address);
  bool is_named = block->kind == BLOCK_LOCAL || block->kind == BLOCK_GLOBAL;
  row.text = block_name(painter, block);
  if (is_named && *row.text != '"') row.text = arena_format(painter->arena, "&%s", row.text);
  if (offset) row.text = arena_format(painter->arena, "%s %+" G_GINT64_FORMAT, row.text, offset);
  else note_layout(painter, block, layout->target);
  bool is_own = block->kind == BLOCK_LOCAL && block->is_live &&
                block->index == painter->machine->frames.count - 1;
  if (block->kind == BLOCK_HEAP || (block->kind == BLOCK_LOCAL && !is_own))
    row.target = box_of(painter, block);
  return row;
}

// Unlike memory_load this makes no choice. A number too large for its type reads as undefined.
static Value peek(Machine *machine, Block *block, int64_t offset, int shift, Scalar type) {
  Cell cells[sizeof(uint64_t) + 1];
  int count = scalar_bytes(type, shift);
  if (type.bits > 64 || offset + count > block->size) return (Value){.undefined = 1};
  pages_read(machine, block, offset, count, cells);
  unsigned __int128 bits = 0, undefined = 0;
  for (int i = count - 1; i >= 0; i--) {
    if (cells[i].flags & CELL_UNBOUNDED) return (Value){.undefined = 1};
    bits = bits << 8 | cells[i].bits, undefined = undefined << 8 | cells[i].undefined;
  }
  if (type.kind == SCALAR_UNBOUNDED) type.kind = SCALAR_SIGNED;
  if (type.kind == SCALAR_BOOL) type.kind = SCALAR_UNSIGNED;
  return (Value){ir_wrap(type, num_unsigned((uint64_t)(bits >> shift))),
                 (uint64_t)(undefined >> shift) & scalar_mask(type),
                 .block = type.bits == machine->program->pointer_bits ? cells[0].block : NO_BLOCK};
}

// Returns false once the box is full.
static bool add_row(Painter *painter, int box, PictureRow row) {
  if (painter->room >= 0)
    vec_push(painter->arena, &painter->picture.boxes.items[box].rows,
             painter->room ? row : (PictureRow){"...", "", NO_BOX});
  return painter->room-- > 0;
}

static void add_object(Painter *painter, int box, Block *block, const char *path,
                       const Field *part);

static void add_elements(Painter *painter, int box, Block *block, const char *path,
                         const Layout *element, int64_t start, int64_t size) {
  for (int64_t i = 0; element->size && (i + 1) * element->size <= size && i <= MOST_ROWS; i++)
    add_object(painter, box, block, arena_format(painter->arena, "%s[%d]", path, (int)i),
               &(Field){.offset = start + i * element->size, .layout = element});
}

static void add_object(Painter *painter, int box, Block *block, const char *path,
                       const Field *part) {
  const Layout *layout = part->layout;
  if (painter->room < 0) return;
  if (layout->kind == LAYOUT_SCALAR) {
    Value value = peek(painter->machine, block, part->offset, part->shift, layout->scalar);
    add_row(painter, box, value_row(painter, path, value, layout));
  } else if (layout->kind == LAYOUT_ARRAY) {
    add_elements(painter, box, block, path, layout->target, part->offset,
                 layout->size ? layout->size : block->size - part->offset);
  }
  vec_each (field, &layout->fields)
    add_object(
        painter, box, block,
        arena_format(painter->arena, "%s%s%s", path, *path && *field->name ? "." : "", field->name),
        &(Field){.offset = part->offset + field->offset, field->shift, field->layout});
}

static void add_variable(Painter *painter, Block *block, const char *name, const Layout *layout) {
  if (!block->is_live || block->is_pending || !layout) return;
  painter->room = MOST_ROWS;
  add_object(painter, 0, block, name, &(Field){.layout = layout});
}

static bool is_full(const Painter *painter) {
  return painter->picture.boxes.items[0].rows.count >= MOST_VARIABLES;
}

static void add_locals(Painter *painter, const Frame *frame, const bool *is_set) {
  for (int i = 0; i < frame->function->registers.count && !is_full(painter); i++) {
    const Register *variable = &frame->function->registers.items[i];
    Value value = painter->machine->registers[frame->first_register + i];
    if (!variable->name || !is_set[i]) continue;
    painter->room = 1;
    if (!variable->is_object_address)
      add_row(painter, 0, value_row(painter, variable->name, value, variable->layout));
    else if (value.block)
      add_variable(painter, block_at(painter->machine, value.block), variable->name,
                   variable->layout->target);
  }
}

static void add_globals(Painter *painter) {
  const Machine *machine = painter->machine;
  for (int i = 0; i < machine->program->globals.count && !is_full(painter); i++) {
    const Global *global = &machine->program->globals.items[i];
    if (machine->memory.globals[i] && !global->is_constant && global->name &&
        !g_str_has_prefix(global->name, "__model_"))
      add_variable(painter, block_at(machine, machine->memory.globals[i]), global->name,
                   global->layout);
  }
}

static void fill_box(Painter *painter, int box) {
  Block *block = painter->blocks.items[box];
  const Layout *layout =
      g_hash_table_lookup(painter->snapshots->layouts, GINT_TO_POINTER(block->id));
  painter->room = MOST_ROWS;
  if (!block->is_live) return;
  if (layout && layout->kind == LAYOUT_STRUCT ? block->size < 2 * layout->size
                                              : layout && block->size == layout->size)
    add_object(painter, box, block, "", &(Field){.layout = layout});
  else if (layout) add_elements(painter, box, block, "", layout, 0, block->size);
  if (painter->room == MOST_ROWS)
    add_row(painter, box,
            (PictureRow){"bytes", num_text(painter->arena, num(block->size)), NO_BOX});
}

Picture snapshot_take(Snapshots *snapshots, Machine *machine, const Frame *frame,
                      const bool *is_set) {
  Painter painter = {snapshots, snapshots->arena, machine, .room = 0};
  vec_push(painter.arena, &painter.blocks, NULL);
  vec_push(painter.arena, &painter.picture.boxes,
           (PictureBox){BOX_VARIABLES, .title = frame ? frame->function->name : ""});
  if (frame) add_locals(&painter, frame, is_set);
  add_globals(&painter);
  int filled = 1;
  for (int id = 1; id <= MIN(machine->memory.blocks.count, MOST_SEARCHED); id++) {
    while (filled < painter.blocks.count) fill_box(&painter, filled++);
    Block *block = id < machine->memory.blocks.count ? block_at(machine, id) : NULL;
    if (block && block->kind == BLOCK_HEAP && block->is_live) box_of(&painter, block);
  }
  return painter.picture;
}

#include "shape/hints.h"

#include "heap/elements.h"

#include <glib.h>

enum { MOST_HINTS = 60, FURTHEST_HINT = 500, FURTHEST_DEFINITION = 12, LEAST_HEADROOM_BITS = 4 };

typedef struct {
  const Heap *shape;
  const Frame *frame;
} Place;

static Term operand_term(Place place, int pc, const Operand *operand);

// The place of the instruction that has just set a temporary, or -1.
static int find_definition(const Function *function, int pc, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER || function->registers.items[operand->index].name)
    return -1;
  for (int before = pc - 1; before >= 0 && before >= pc - FURTHEST_DEFINITION; before--)
    if (function->code.items[before].result == operand->index) return before;
  return -1;
}

static Term stored_at(const Heap *shape, Term address) {
  const Chunk *chunk = heap_chunk_at(shape, term_root(address));
  for (int i = 0; chunk && i < chunk->cells.count; i++)
    if (term_add(chunk->address, chunk->cells.items[i].offset) == address)
      return chunk->cells.items[i].value.term;
  return TERM_NONE;
}

// What the instruction would give if it ran now, and nothing wrapped around.
static Term result_term(Place place, int pc) {
  const Instruction *instruction = &place.frame->function->code.items[pc];
  Term a = operand_term(place, pc, &instruction->a), b = operand_term(place, pc, &instruction->b);
  if (!a) return TERM_NONE;
  switch (instruction->opcode) {
  case IR_CONVERT: return a;
  case IR_LOAD: return stored_at(place.shape, term_plus(a, instruction->offset));
  case IR_ADD: return b && !term_root(b) ? term_add(a, b) : TERM_NONE;
  case IR_SUBTRACT: return b && !term_root(b) ? term_subtract(a, b) : TERM_NONE;
  default: return TERM_NONE;
  }
}

static Term operand_term(Place place, int pc, const Operand *operand) {
  if (operand->type.kind == SCALAR_FLOAT) return TERM_NONE;
  if (operand->kind == OPERAND_CONSTANT) return term_number(operand->value);
  if (operand->kind != OPERAND_REGISTER) return TERM_NONE;
  const Function *function = place.frame->function;
  Term value = place.shape->slots.items[place.frame->base + operand->index].term;
  int definition = value ? -1 : find_definition(function, pc, operand);
  return definition < 0 ? value : result_term(place, definition);
}

static void add_comparisons(Arena *arena, Place place, Terms *hints) {
  int length = place.frame->function->code.count;
  for (int step = 0; step < MIN(length, FURTHEST_HINT) && hints->count < MOST_HINTS; step++) {
    int pc = (place.frame->pc + step) % length;
    const Instruction *instruction = &place.frame->function->code.items[pc];
    if (instruction->opcode != IR_BRANCH) continue;
    Term a = operand_term(place, pc, &instruction->a), b = operand_term(place, pc, &instruction->b);
    if (!a || !b || term_root(a) != term_root(b) || term_is_constant(term_subtract(a, b))) continue;
    for (int slack = -1; slack <= 1; slack++) {
      terms_add(arena, hints, term_le(a, term_plus(b, slack)));
      terms_add(arena, hints, term_le(b, term_plus(a, slack)));
    }
  }
}

// A walk through a constant table may stop at an entry that marks the end, and test no index.
static void add_table_ends(Arena *arena, const Machine *machine, Place place, Terms *hints) {
  const Function *function = place.frame->function;
  int last = MIN(function->code.count, place.frame->pc + FURTHEST_HINT);
  for (int pc = place.frame->pc; pc < last && hints->count < MOST_HINTS; pc++) {
    const Instruction *step = &function->code.items[pc];
    if (step->opcode != IR_OFFSET) continue;
    bool is_named = step->a.kind == OPERAND_GLOBAL;
    Term base =
        is_named ? state_operand(machine, NULL, &step->a).term : operand_term(place, pc, &step->a);
    Term index = is_named ? operand_term(place, pc, &step->b) : TERM_ZERO;
    const Global *table = base ? machine_global_at(machine, term_root(base)) : NULL;
    if (!table || !table->is_constant || *table->name == '"' || !index || term_root(index))
      continue;
    Term offset = term_add_scaled(term_subtract(base, term_root(base)), num(step->offset), index);
    if (!term_is_constant(offset)) terms_add(arena, hints, term_lt(offset, term_int(table->size)));
  }
}

// What types alone say of the value.
static Interval operand_range(const Function *function, int pc, const Operand *operand) {
  if (operand->kind == OPERAND_CONSTANT) return interval_point(operand->value);
  Interval range = interval_from(scalar_min(operand->type));
  interval_meet(&range, interval_up_to(scalar_max(operand->type)));
  int at = find_definition(function, pc, operand);
  const Instruction *source = at < 0 ? NULL : &function->code.items[at];
  if (source && source->opcode == IR_CONVERT && source->a.type.kind != SCALAR_FLOAT)
    interval_meet(&range, operand_range(function, at, &source->a));
  if (source && source->opcode == IR_MULTIPLY) {
    Interval a = operand_range(function, at, &source->a),
             b = operand_range(function, at, &source->b);
    Num most = num_multiply(num_subtract(a.high, a.low), num_subtract(b.high, b.low));
    interval_meet(&range, interval_up_to(most));
    interval_meet(
        &range,
        interval_from(num_sign(a.low) < 0 || num_sign(b.low) < 0 ? num_negate(most) : num(0)));
  }
  return range;
}

// A signed total does not overflow because it has had only so many narrow numbers added to it.
static void add_totals(Arena *arena, Place place, const Terms *counters, Terms *sums) {
  const Function *function = place.frame->function;
  int last = MIN(function->code.count, place.frame->pc + FURTHEST_HINT);
  for (int pc = MAX(place.frame->pc - FURTHEST_HINT, 0); pc < last && sums->count < MOST_HINTS;
       pc++) {
    const Instruction *step = &function->code.items[pc];
    if (step->opcode != IR_ADD || step->wraps || step->type.kind != SCALAR_SIGNED ||
        step->a.kind != OPERAND_REGISTER || step->a.index != step->result ||
        step->b.kind != OPERAND_REGISTER)
      continue;
    Term total = operand_term(place, pc, &step->a);
    Interval added = operand_range(function, pc, &step->b);
    if (!total || term_root(total) || term_is_constant(total) ||
        num_bit_length(added.high) > step->type.bits - LEAST_HEADROOM_BITS)
      continue;
    vec_each (counter, counters) {
      if (term_mentions(total, *counter)) continue;
      terms_add(arena, sums, term_add_scaled(total, num_negate(added.high), *counter));
      terms_add(arena, sums, term_subtract(term_scale(added.low, *counter), total));
    }
  }
}

// A whole row fits after the start of one, be that an index or a pointer.
static void add_rows(Arena *arena, const Generalisation *common, const Grid *grid, Terms *hints) {
  for (int side = 0; side < 2 && grid->area; side++) {
    terms_add(arena, hints, term_le(grid->sides[side], grid->area));
    vec_each (start, &common->variables)
      terms_add(arena, hints, term_le(term_add(*start, grid->sides[side]), grid->area));
  }
}

Hints hints_find(Arena *arena, const Machine *machine, const Generalisation *common,
                 const State *state) {
  const Heap *shape = &common->shape;
  Hints hints = {0};
  if (state->frames.count) {
    Place place = {shape, state_frame(state)};
    add_comparisons(arena, place, &hints.facts);
    add_table_ends(arena, machine, place, &hints.facts);
    add_totals(arena, place, &common->variables, &hints.sums);
  }
  Term largest = term_number(scalar_max((Scalar){SCALAR_SIGNED, machine->program->pointer_bits}));
  vec_each (chunk, &shape->chunks) {
    add_rows(arena, common, &chunk->grid, &hints.facts);
    vec_each (run, &shape->instances)
      if (instance_is_array(run) && instance_root(run) == term_root(chunk->address))
        terms_add(arena, &hints.facts,
                  term_le(elements_end(run), term_add(chunk->address, chunk->size)));
    // A terminator stays inside its buffer.
    vec_each (cell, &chunk->cells)
      if (state->frames.count && cell->value.term == TERM_ZERO && term_is_constant(chunk->size) &&
          !term_is_constant(cell->offset))
        terms_add(arena, &hints.facts, term_lt(cell->offset, chunk->size));
    // No block is larger than this, so the sum of two lengths does not wrap.
    if ((chunk->nonzero || chunk->storage == STORAGE_HEAP) && !term_is_constant(chunk->size))
      terms_add(arena, &hints.facts, term_le(chunk->size, largest));
  }
  return hints;
}

#include "report/describe.h"

#include "logic/heap_print.h"

enum { LONGEST_PATH = 3 };

typedef struct {
  Arena *arena;
  const Machine *machine;
  const State *state;
  const Function *function; // whose arguments the first ghosts are
} Describer;

typedef bool Test(Term held, Term wanted);

static bool is_same(Term held, Term wanted) { return held == wanted; }
static bool has_root(Term held, Term wanted) { return term_root(held) == wanted; }

static const char *find_holder(const Describer *d, Test *test, Term wanted, int depth, Term *held);

static const char *pointer_name(const Describer *d, Term root, int depth) {
  Term held;
  const char *name =
      root && depth < LONGEST_PATH ? find_holder(d, is_same, root, depth + 1, &held) : NULL;
  return name || !root || depth >= LONGEST_PATH ? name
                                                : find_holder(d, has_root, root, depth + 1, &held);
}

static const char *object_name(const Describer *d, Term root) {
  const Global *global = machine_global_at(d->machine, root);
  vec_each (frame, &d->state->frames)
    for (int i = 0; i < frame->function->registers.count; i++)
      if (frame->function->registers.items[i].is_object_address &&
          d->state->heap.slots.items[frame->base + i].term == root)
        return frame->function->registers.items[i].name;
  if (global && !strcmp(global->name, "__model_unread")) return "the input that is left";
  return global ? global->name : NULL;
}

static const char *cell_name(const Describer *d, const Chunk *chunk, const Cell *cell, int depth) {
  Term root = term_root(chunk->address);
  const char *path = term_is_constant(cell->offset)
                         ? layout_path(d->arena, chunk->layout,
                                       num_int64(term_constant(cell->offset)), cell->shift)
                         : NULL;
  if (!path) path = cell->offset == TERM_ZERO ? "" : "[..]";
  bool is_member = *path && *path != '[';
  const char *name = object_name(d, root);
  if (name) return arena_format(d->arena, "%s%s%s", name, is_member ? "." : "", path);
  name = pointer_name(d, root, depth);
  return name ? arena_format(d->arena, "%s%s%s%s", *path ? "" : "*", name, is_member ? "->" : "",
                             path)
              : NULL;
}

// The variable, else the cell, else the argument's first value, that passes the test.
static const char *find_holder(const Describer *d, Test *test, Term wanted, int depth, Term *held) {
  const Heap *heap = &d->state->heap;
  for (int index = d->state->frames.count - 1; index >= 0; index--) {
    const Frame *frame = &d->state->frames.items[index];
    for (int i = 0; i < frame->function->registers.count; i++) {
      const Register *each = &frame->function->registers.items[i];
      *held = heap->slots.items[frame->base + i].term;
      if (each->name && *held && test(*held, wanted))
        return each->is_object_address ? arena_format(d->arena, "&%s", each->name) : each->name;
    }
  }
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells) {
      const char *name = cell->value.term && test(cell->value.term, wanted)
                             ? cell_name(d, chunk, cell, depth)
                             : NULL;
      *held = cell->value.term;
      if (name) return name;
    }
  for (int i = 0; i < d->function->parameter_count && i < d->state->frames.items[0].base; i++) {
    *held = heap->slots.items[i].term;
    if (*held && test(*held, wanted) && d->function->registers.items[i].name)
      return arena_format(d->arena, "\\old(%s)", d->function->registers.items[i].name);
  }
  return NULL;
}

static const char *name_or_blank(const Describer *d, Term pointer) {
  const char *name = pointer == TERM_ZERO ? "NULL" : pointer_name(d, term_root(pointer), 0);
  return name ? name : "_";
}

static const char *size_name(const Describer *d, const Instance *instance) {
  const Predicate *predicate = instance->head.predicate;
  const char *root = name_or_blank(d, instance->head.arguments[0]);
  if (!instance->hole.predicate)
    return arena_format(d->arena, "size(%s(%s))", predicate->name, root);
  const char *end = name_or_blank(d, instance->hole.arguments[0]);
  if (instance->hole.predicate == predicate && predicate->segment_name)
    return arena_format(d->arena, "size(%s(%s, %s))", predicate->segment_name, root, end);
  return arena_format(d->arena, "size(%s(%s) up to %s)", predicate->name, root, end);
}

// The name of `variable`, where `name` stands for a sum of it and constants.
static const char *solve_for(Arena *arena, const char *name, Term sum, Term variable) {
  Num factor = term_coefficient(sum, variable), constant = term_constant(sum);
  if (num_sign(constant))
    name = arena_format(arena, "(%s %c %s)", name, num_sign(constant) > 0 ? '-' : '+',
                        num_text(arena, num_abs(constant)));
  return num_is(factor, 1) ? name : arena_format(arena, "(%s / %s)", name, num_text(arena, factor));
}

// A value that only the precondition still names is described as it was on entry.
static const char *ghost_name(const Spot *at, const Describer *d, Term variable) {
  int contract = checked_contract(at->checked, at->location), entry = 0;
  while (checked_contract(at->checked, entry) != contract) entry++;
  for (int i = 0; i < d->state->frames.items[0].base && entry != at->location; i++) {
    Term first = checked_state(at->checked, entry)->heap.slots.items[i].term;
    if (d->state->heap.slots.items[i].term == variable && first && term_is_variable(first))
      return arena_format(d->arena, "\\old(%s)",
                          describe_variable(&(Spot){at->arena, at->checked, entry}, first));
  }
  return "_";
}

const char *describe_variable(void *spot, Term variable) {
  const Spot *at = spot;
  const State *state = checked_state(at->checked, at->location);
  Describer d = {at->arena, checked_task(at->checked)->machine, state,
                 state->frames.items[0].function};
  vec_each (instance, &state->heap.instances)
    if (term_mentions(instance->size, variable))
      return solve_for(d.arena, size_name(&d, instance), instance->size, variable);
  Term held;
  const char *name = find_holder(&d, is_same, variable, 0, &held);
  if (!name) name = find_holder(&d, term_mentions, variable, 0, &held);
  if (name)
    return solve_for(d.arena, term_root(held) ? arena_format(d.arena, "\\offset(%s)", name) : name,
                     held, variable);
  vec_each (chunk, &state->heap.chunks) {
    const char *block = name_or_blank(&d, chunk->address);
    if (term_mentions(chunk->size, variable))
      return solve_for(d.arena, arena_format(d.arena, "\\block_length(%s)", block), chunk->size,
                       variable);
    vec_each (cell, &chunk->cells)
      if (term_mentions(cell->offset, variable))
        return solve_for(d.arena, arena_format(d.arena, "\\terminator(%s)", block), cell->offset,
                         variable);
  }
  return ghost_name(at, &d, variable);
}

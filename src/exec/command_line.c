#include "exec/command_line.h"

#include "exec/start.h"
#include "heap/elements.h"
#include "heap/predicate.h"
#include "ir/flow.h"

#include <glib.h>

// Linux allows no more for all the arguments together.
enum { MOST_BYTES = 6 << 20 };

static const Predicate *string_predicate(Machine *machine, const Layout *character) {
  if (machine->argument) return machine->argument;
  Arena *arena = machine->arena;
  Term start = term_fresh(SORT_POINTER), size = term_fresh(SORT_INTEGER);
  Term last = term_plus(size, -1);
  Chunk text = {start, size, size, last, .storage = STORAGE_BORROWED, .layout = character};
  vec_push(arena, &text.cells, (Cell){last, {TERM_ZERO, false}, character->scalar, 0});
  Heap rule = {0};
  vec_push(arena, &rule.slots, (Value){start, false});
  vec_push(arena, &rule.chunks, text);
  vec_push(arena, &rule.facts, term_le(TERM_ZERO, last));
  vec_push(arena, &rule.facts, term_le(size, term_int(MOST_BYTES)));
  Predicate *predicate = arena_one(arena, Predicate);
  *predicate = (Predicate){.name = "argument", .arity = 1};
  vec_push(arena, &predicate->rules, rule);
  predicate_add_array(arena, predicate, machine_pointer_type(machine));
  return machine->argument = predicate;
}

// The layout of `char *`, if the parameter points to that.
static const Layout *string_layout(const Register *parameter) {
  const Layout *string = parameter->is_object_address ? NULL : parameter->layout->target;
  const Layout *character = string && string->kind == LAYOUT_SCALAR ? string->target : NULL;
  return character && character->scalar.bits == 8 ? string : NULL;
}

static void add_strings(Arena *arena, Machine *machine, Heap *heap, Term array, Term count,
                        const Layout *string) {
  Term end = term_scale(num(string->size), count), size = term_plus(end, string->size);
  Chunk chunk = {array, size, size, .storage = STORAGE_BORROWED, .layout = string};
  vec_push(arena, &chunk.cells, (Cell){end, {TERM_ZERO, false}, string->scalar, 0});
  vec_push(arena, &heap->chunks, chunk);
  vec_push(arena, &heap->instances,
           elements_between(string_predicate(machine, string->target)->array, array,
                            term_add(array, end)));
  terms_add(arena, &heap->facts, term_le(TERM_ZERO, count));
}

void command_line_add(Arena *arena, Machine *machine, State *state) {
  const Function *function = state_frame(state)->function;
  if (!function_takes_command_line(function)) return;
  for (int i = 1; i < MIN(function->parameter_count, 3); i++) {
    const Layout *string = string_layout(&function->registers.items[i]);
    if (string && flow_live_registers(machine->program, function, 0)[i])
      add_strings(arena, machine, &state->heap, state_register(state, i)->term,
                  i == 1 ? state_register(state, 0)->term : term_fresh(SORT_INTEGER), string);
  }
}

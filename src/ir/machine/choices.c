#include "ir/machine/choices.h"

#include "ir/evaluate.h"
#include "ir/machine/repeat.h"

typedef struct {
  const Num *next, *last;
} Cursor;

void choices_start(Machine *machine) {
  for (int i = 0; i < machine->input->choices.count; i++) {
    const Choices *choices = &machine->input->choices.items[i];
    if (!choices->values.count) continue;
    Cursor *cursor = arena_one(machine->arena, Cursor);
    *cursor = (Cursor){choices->values.items, vec_last(&choices->values)};
    while (cursor->last > cursor->next && num_equal(cursor->last[-1], *cursor->last))
      cursor->last--;
    if (!machine->choices) machine->choices = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_insert(machine->choices, (gpointer)choices->site, cursor))
      machine_stop(machine, RUN_DISCARDED,
                   "the input has two lists of choices for one instruction");
  }
}

void choices_finish(Machine *machine) {
  if (machine->choices) g_hash_table_unref(machine->choices);
}

Num choices_next(Machine *machine, Scalar type) {
  if (!machine->choices) return num(0);
  Cursor *cursor = g_hash_table_lookup(machine->choices, machine_frame(machine)->instruction);
  if (!cursor) return num(0);
  Num choice = ir_wrap(type, *cursor->next);
  if (cursor->next < cursor->last) {
    cursor->next++;
    repeat_forget(machine, 0);
  }
  return choice;
}

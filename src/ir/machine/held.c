#include "ir/machine/held.h"

#include "ir/machine/operate.h"
#include "ir/pairs.h"

// Each call searches them all.
enum { HELD_LIMIT = 1000 };

void held_note_call(Machine *machine, const Function *callee) {
  const Frame *frame = machine_frame(machine);
  const Instruction *call = frame->instruction;
  if (pairs_call_may_fail(machine->program, frame->function, call, callee))
    machine_unmodelled(machine, "the result of '%s' is read", callee->name);
  Held held = {pair_of(machine->program, callee), num(0), machine_place(machine).position,
               machine->acquisitions};
  Value scratch;
  if (held.pair->has_object && call->arguments.count)
    held.object = operate_operand(machine, machine->registers + frame->first_register,
                                  call->arguments.items, &scratch)
                      ->number;
  for (int i = 0; i < machine->held.count; i++) {
    const Held *known = &machine->held.items[i];
    if (known->pair != held.pair || !num_equal(known->object, held.object)) continue;
    if (callee->releases) vec_remove(&machine->held, i);
    return;
  }
  if (callee->releases) return;
  if (machine->held.count == HELD_LIMIT) machine_unmodelled(machine, "too much is held at once");
  vec_push(machine->arena, &machine->held, held);
  machine->acquisitions++;
}

void held_fault(Machine *machine, const char *what) {
  const Held *held = machine->held.items;
  machine_fault(
      machine, PROPERTY_CONTRACTS, NULL, "%s, and what was acquired at %s is not released by '%s'",
      what, position_line_text(machine->messages, held->position, machine_place(machine).position),
      held->pair->release);
}

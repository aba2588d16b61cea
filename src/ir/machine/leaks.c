#include "ir/machine/leaks.h"

#include "ir/flow.h"
#include "ir/machine/walk.h"

static void walk_frame(Walk *walk, const Frame *frame) {
  const Machine *machine = walk->machine;
  const Function *function = frame->function;
  bool is_caller = frame != machine_frame(machine);
  int pc = (int)(frame->instruction - function->code.items) + is_caller;
  const bool *live = NULL;
  for (int i = 0; i < function->registers.count; i++) {
    const Value *value = &machine->registers[frame->first_register + i];
    if (!value->block) continue;
    bool is_variable = function->registers.items[i].name;
    if (!is_variable && !live) live = flow_live_registers(machine->program, function, pc);
    if (is_variable || live[i]) walk_value(walk, value);
  }
}

static void walk_roots(Machine *machine) {
  Walk walk = walk_start(machine, NULL);
  vec_each (id, &machine->memory.permanent)
    if (!block_at(machine, *id)->is_let_go) walk_block(&walk, *id);
  walk_blocks(&walk, &machine->locals);
  for (int depth = 0; depth < machine->frames.count; depth++)
    walk_frame(&walk, &machine->frames.items[depth]);
  for (int id = 1; id < machine->memory.blocks.count; id++)
    if (block_at(machine, id)->is_hidden) walk_block(&walk, id);
  walk_finish(&walk);
}

static const char *moment_text(Machine *machine, Position from) {
  const Run *run = &machine->run;
  if (run->returned)
    return arena_format(machine->messages, "nothing points to it once '%s' has returned",
                        machine->input->function->name);
  return arena_format(machine->messages, "nothing points to it by %s",
                      position_line_text(machine->messages, run->position, from));
}

void leaks_check(Machine *machine) {
  walk_roots(machine);
  for (int id = 1; id < machine->memory.blocks.count; id++) {
    const Block *block = block_at(machine, id);
    if (block->kind != BLOCK_HEAP || !block->is_live || walk_reached(machine, block)) continue;
    Run *run = &machine->run;
    run->detail = moment_text(machine, block->birth.position);
    run->end = RUN_VIOLATED;
    run->property = PROPERTY_LEAKS;
    run->function = block->birth.function;
    run->position = block->birth.position;
    run->message = block->index ? "the memory that could not be resized here is never freed"
                                : "the memory allocated here is never freed";
    run->lost_input = block->index;
    return;
  }
}

void leaks_let_go(Machine *machine, Block *block) {
  if (!block->index) return;
  vec_each (argument, &machine->input->arguments)
    if (argument->kind == INPUT_BLOCK && argument->index == block->index - 1) return;
  block->is_let_go = true;
  block->birth = machine_place(machine);
}

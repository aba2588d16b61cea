// Brent's method: keep one earlier state, and replace it at intervals that double.
//
// The state is what a frame can still observe: its place, its live registers, and the memory that
// they, the globals and exposed addresses reach. Callers do not matter, because the earlier state
// is dropped when its frame returns. If the frame itself comes back to the state, it loops; if a
// frame that it called does, that one will call another, for ever.
//
// A hash of memory and the registers' numbers only raise a suspicion. The whole state is then
// recorded, and compared byte for byte one round later.
#include "ir/machine/repeat.h"

#include "ir/flow.h"
#include "ir/machine/held.h"
#include "ir/machine/walk.h"

typedef struct {
  Num number;
  int index;
} LiveRegister;

typedef struct {
  const Instruction *instruction; // NULL while there is no earlier state
  int depth;
  uint64_t hash;
  VEC(LiveRegister) registers;
  int64_t visits, interval;
  GByteArray *record;
  bool was_mistaken;            // so it waits for the next interval
  int64_t rounds, acquisitions; // when the record was made
} Watch;

struct Watches {
  Watch loop, call;
  const Instruction *lowest_target, *last_jump; // of the loop's frame, since its record was made
  int64_t rounds;                               // of loops that are meant to run for ever
};

void repeat_start(Machine *machine) { machine->watches = arena_one(machine->arena, Watches); }

static void watch_clear(Watch *watch) {
  watch->instruction = NULL;
  watch->was_mistaken = false;
  if (watch->record) g_byte_array_unref(g_steal_pointer(&watch->record));
}

void repeat_forget(Machine *machine, int depth) {
  Watches *watches = machine->watches;
  if (watches && watches->loop.depth >= depth) watch_clear(&watches->loop);
  if (watches && watches->call.depth >= depth) watch_clear(&watches->call);
}

void repeat_finish(Machine *machine) { repeat_forget(machine, 0); }

// Whether the watch needs a new earlier state.
static bool watch_is_due(Watch *watch) {
  if (++watch->visits > watch->interval) {
    watch->visits = 0;
    watch->interval = 2 * watch->interval + 1;
    watch_clear(watch);
  }
  return !watch->instruction;
}

static void watch_set(Machine *machine, Watch *watch, uint64_t hash) {
  const Frame *frame = machine_frame(machine);
  const Function *function = frame->function;
  const bool *live = flow_live_registers(machine->program, function,
                                         (int)(frame->instruction - function->code.items));
  watch->instruction = frame->instruction;
  watch->depth = machine->frames.count - 1;
  watch->hash = hash;
  watch->registers.count = 0;
  for (int i = 0; i < function->registers.count; i++)
    if (live[i])
      vec_push(machine->arena, &watch->registers,
               {machine->registers[frame->first_register + i].number, i});
}

static GByteArray *record_state(Machine *machine, const Watch *watch, const Value *registers) {
  GByteArray *record = g_byte_array_new();
  Walk walk = walk_start(machine, record);
  walk_blocks(&walk, &machine->memory.permanent);
  for (int i = 0; i < watch->registers.count; i++)
    walk_value(&walk, &registers[watch->registers.items[i].index]);
  GTree *exposed = machine->memory.exposed;
  for (GTreeNode *node = exposed ? g_tree_node_first(exposed) : NULL; node;
       node = g_tree_node_next(node))
    walk_block(&walk, ((const Block *)g_tree_node_value(node))->id);
  walk_finish(&walk);
  return record;
}

static bool watch_sees_repeat(Machine *machine, Watch *watch, uint64_t hash) {
  const Frame *frame = machine_frame(machine);
  if (frame->instruction != watch->instruction || hash != watch->hash || watch->was_mistaken)
    return false;
  const Value *registers = machine->registers + frame->first_register;
  vec_each (earlier, &watch->registers)
    if (!num_equal(registers[earlier->index].number, earlier->number)) return false;
  if (!watch->record) {
    watch->record = record_state(machine, watch, registers);
    watch->visits = 0;
    watch->rounds = machine->watches->rounds;
    watch->acquisitions = machine->acquisitions;
    return false;
  }
  g_autoptr(GByteArray) now = record_state(machine, watch, registers);
  watch->was_mistaken =
      now->len != watch->record->len || memcmp(now->data, watch->record->data, now->len) != 0;
  return !watch->was_mistaken;
}

// The run will repeat what it did since the watch's record.
static _Noreturn void report(Machine *machine, const Watch *watch, const char *detail,
                             const char *message) {
  if (properties_have(machine->properties, PROPERTY_TERMINATION) &&
      watch->rounds == machine->watches->rounds)
    machine_fault(machine, PROPERTY_TERMINATION, detail, "%s", message);
  if (machine->held.count && machine->held.items[0].serial < watch->acquisitions)
    held_fault(machine, message);
  machine_stop(machine, RUN_UNFINISHED, "the execution goes on for ever, as it may");
}

// The outermost loop among those that the round passes through.
static Position loop_position(const Function *function, const Watches *watches) {
  const Loop *outermost = NULL;
  for (int i = 0; i < function->loops.count; i++) {
    const Loop *loop = &function->loops.items[i];
    const Instruction *head = &function->code.items[loop->head];
    if (head < watches->lowest_target || head > watches->last_jump) continue;
    if (!outermost || loop->head < outermost->head ||
        (loop->head == outermost->head && loop->position.line < outermost->position.line))
      outermost = loop;
  }
  return outermost ? outermost->position : watches->last_jump->position;
}

static _Noreturn void report_loop(Machine *machine) {
  const char *detail = "it comes back to the very same state";
  const Function *function = machine_frame(machine)->function, *model = machine_model(machine);
  if (model)
    report(machine, &machine->watches->loop, detail,
           arena_format(machine->messages, "this call of '%s' never returns", model->name));
  machine->run.function = function;
  machine->run.position = loop_position(function, machine->watches);
  report(machine, &machine->watches->loop, detail, "this loop never ends");
}

void repeat_watch_loop(Machine *machine, const Instruction *jump) {
  Watches *watches = machine->watches;
  Watch *watch = &watches->loop;
  watches->rounds += flow_goes_round_for_ever(jump, machine_frame(machine)->instruction);
  if (watch_is_due(watch)) {
    watch_set(machine, watch, machine->memory.hash);
  } else if (machine->frames.count - 1 == watch->depth) {
    const Instruction *target = machine_frame(machine)->instruction;
    watches->lowest_target = watch->record ? MIN(watches->lowest_target, target) : target;
    watches->last_jump = watch->record ? MAX(watches->last_jump, jump) : jump;
    if (watch_sees_repeat(machine, watch, machine->memory.hash)) report_loop(machine);
  }
}

static _Noreturn void report_recursion(Machine *machine) {
  const Function *callee = machine_frame(machine)->function;
  machine->frames.count--;
  Place call = machine_place(machine);
  machine->frames.count++;
  machine->run.function = call.function;
  machine->run.position = call.position;
  report(machine, &machine->watches->call,
         arena_format(machine->messages, "'%s' is entered again with the same arguments and memory",
                      callee->name),
         "this recursion never ends");
}

// The locals of the frames in between pile up, and must not disturb the hash.
void repeat_watch_call(Machine *machine) {
  Watch *watch = &machine->watches->call;
  Memory *memory = &machine->memory;
  if (watch_is_due(watch)) {
    memory->young_depth = machine->frames.count - 1;
    memory->young_hash = 0;
    watch_set(machine, watch, memory->hash);
  } else if (watch_sees_repeat(machine, watch, memory->hash - memory->young_hash)) {
    report_recursion(machine);
  }
}

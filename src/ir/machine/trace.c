#include "ir/trace.h"

#include "ir/machine/snapshot.h"

enum {
  STEPS_TO_A_FAULT = 40000000,
  STEPS_OF_AN_ENDLESS_RUN = 400000,
  FIRST_SHOWN = 20,
  LAST_SHOWN = 80,
  SHOWN_OF_AN_ENDLESS_RUN = 50
};

// Tells where one line of the user's code ends and another starts.
typedef struct {
  const Instruction *last;
  int depth;
} Lines;

static bool starts_line(Lines *lines, const Machine *machine) {
  const Frame *frame = machine_frame(machine);
  const Instruction *now = frame->instruction, *last = lines->last;
  bool is_bookkeeping =
      now->opcode == IR_FORGET || now->opcode == IR_RELEASE || now->opcode == IR_LOCAL ||
      (now->opcode == IR_JUMP && now->targets[0] != now - frame->function->code.items);
  if (frame->function->is_model || !now->position.file || is_bookkeeping) return false;
  bool is_new = lines->depth != machine->frames.count || now <= last ||
                now->position.line != last->position.line;
  *lines = (Lines){now, machine->frames.count};
  return is_new;
}

static TraceStep step_here(const Machine *machine) {
  const Frame *frame = machine_frame(machine);
  return (TraceStep){frame->instruction->position, frame->function,
                     .depth = machine->frames.count - 1};
}

// A leak is only noticed when the run stops, so this looks for the earliest stop that shows it.
static int64_t steps_to_leak(Arena *arena, const Program *program, const Input *input) {
  Budget budget = {STEPS_TO_A_FAULT};
  Run whole = ir_interpret(arena, program, input, 1U << PROPERTY_LEAKS, &budget);
  int64_t low = 0, high = STEPS_TO_A_FAULT - MAX(budget.steps, 0);
  while (low < high) {
    int64_t middle = (low + high) / 2;
    Run part = ir_interpret(arena, program, input, 1U << PROPERTY_LEAKS, &(Budget){middle});
    if (part.end == RUN_VIOLATED && part.position.line == whole.position.line) high = middle;
    else low = middle + 1;
  }
  return high;
}

static int64_t steps_to_follow(Arena *arena, const Program *program, const Input *input,
                               Property property) {
  if (property == PROPERTY_LEAKS) return steps_to_leak(arena, program, input);
  return property == PROPERTY_TERMINATION ? STEPS_OF_AN_ENDLESS_RUN : STEPS_TO_A_FAULT;
}

// An endless run goes on past the point at which it is seen to repeat.
static Properties watched(Property property) {
  return property == PROPERTY_TERMINATION ? 0 : 1U << property;
}

typedef struct {
  Snapshots snapshots;
  Lines lines;
  int64_t count;       // of the steps so far
  int64_t first, last; // those in between are left out
  GByteArray *is_set;  // by register of the machine: whether its variable has a value yet
  int depth;
  bool is_endless;
  TraceSteps steps;
} Stepper;

static void add_step(Stepper *stepper, Machine *machine, const Frame *frame, TraceStep step) {
  step.picture =
      snapshot_take(&stepper->snapshots, machine, frame,
                    frame ? (bool *)stepper->is_set->data + frame->first_register : NULL);
  vec_push(stepper->snapshots.arena, &stepper->steps, step);
}

static void before_step(void *context, Machine *machine) {
  Stepper *stepper = context;
  const Frame *frame = machine_frame(machine);
  g_byte_array_set_size(stepper->is_set, machine->register_count + 1);
  bool *is_set = (bool *)stepper->is_set->data + frame->first_register;
  for (int i = 0; machine->frames.count > stepper->depth && i < frame->function->registers.count;
       i++)
    is_set[i] = i < frame->function->parameter_count;
  stepper->depth = machine->frames.count - (frame->instruction->opcode == IR_RETURN);
  if (starts_line(&stepper->lines, machine)) {
    TraceStep step = step_here(machine);
    if (stepper->count == stepper->last) step.skipped = MAX(stepper->last - stepper->first, 0);
    if (stepper->count < stepper->first || stepper->count >= stepper->last)
      add_step(stepper, machine, frame, step);
    stepper->count++;
  }
  if (frame->instruction->result != NO_REGISTER)
    is_set[frame->instruction->result] = frame->instruction->opcode != IR_FORGET;
}

// The last step is the state in which the run stopped.
static void after_steps(void *context, Machine *machine) {
  Stepper *stepper = context;
  if (stepper->is_endless || !stepper->steps.count) return;
  int depth = machine->frames.count - 1;
  while (depth >= 0 && machine->frames.items[depth].function->is_model) depth--;
  add_step(stepper, machine, depth < 0 ? NULL : &machine->frames.items[depth],
           (TraceStep){machine->run.position, machine->run.function, .depth = MAX(depth, 0)});
}

TraceSteps trace_steps(Arena *arena, const Program *program, const Input *input,
                       Property property) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) layouts = g_hash_table_new(NULL, NULL);
  g_autoptr(GByteArray) is_set = g_byte_array_new();
  Stepper fresh = {{arena, numbers, layouts},
                   .last = INT64_MAX,
                   .is_set = is_set,
                   .is_endless = property == PROPERTY_TERMINATION};
  Stepper stepper = fresh;
  Observer observer = {before_step, after_steps, &stepper};
  int64_t steps = steps_to_follow(arena, program, input, property);
  if (!fresh.is_endless) {
    machine_run(arena, program, input, watched(property), &(Budget){steps}, &observer);
    fresh.last = stepper.count - LAST_SHOWN;
  }
  fresh.first = fresh.is_endless ? SHOWN_OF_AN_ENDLESS_RUN : FIRST_SHOWN;
  stepper = fresh;
  machine_run(arena, program, input, watched(property), &(Budget){steps}, &observer);
  return stepper.steps;
}

typedef struct {
  Arena *arena;
  Position loop;
  Lines lines;
  const Instruction *last; // that ran
  int last_depth;
  GHashTable *unsettled; // from an instruction, to how many of its choices come before the last
  GHashTable *late;      // the instructions of `late_steps`
  TraceHistory history;
} Historian;

static void note_choice(Historian *historian, const Machine *machine) {
  const Frame *frame = machine_frame(machine);
  const Instruction *call = historian->last;
  if (!call || call->opcode != IR_CALL || call + 1 != frame->instruction ||
      call->a.kind != OPERAND_FUNCTION || call->result == NO_REGISTER || frame->function->is_model)
    return;
  const Function *callee = machine->program->functions.items[call->a.index];
  if (callee->intrinsic != INTRINSIC_NONDET) return;
  TraceHistory *history = &historian->history;
  vec_push(historian->arena, &history->choices,
           (TraceChoice){call->position, frame->function, callee,
                         machine_register_type(machine, frame->function, call->result),
                         machine->registers[frame->first_register + call->result].number});
  int left = GPOINTER_TO_INT(g_hash_table_lookup(historian->unsettled, call));
  if (!left) return;
  g_hash_table_insert(historian->unsettled, (void *)call, GINT_TO_POINTER(left - 1));
  history->settled = history->choices.count;
}

static void before_history(void *context, Machine *machine) {
  Historian *historian = context;
  const Frame *frame = machine_frame(machine);
  const Instruction *now = frame->instruction;
  note_choice(historian, machine);
  bool comes_back = historian->last_depth == machine->frames.count && historian->last >= now;
  vec_each (loop, &frame->function->loops)
    historian->history.loop_entries += &frame->function->code.items[loop->head] == now &&
                                       !comes_back && loop->position.file == historian->loop.file &&
                                       loop->position.line == historian->loop.line &&
                                       loop->position.column == historian->loop.column;
  if (starts_line(&historian->lines, machine) &&
      machine->budget->steps < STEPS_OF_AN_ENDLESS_RUN / 2 &&
      g_hash_table_add(historian->late, (void *)now))
    vec_push(historian->arena, &historian->history.late_steps, step_here(machine));
  historian->last = now, historian->last_depth = machine->frames.count;
}

static void after_history(void *context, Machine *machine) {
  const Instruction *last = ((Historian *)context)->lines.last;
  ((Historian *)context)->history.end = last ? last->position : machine->run.position;
}

TraceHistory trace_history(Arena *arena, const Program *program, const Input *input,
                           Property property, Position loop) {
  g_autoptr(GHashTable) unsettled = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) late = g_hash_table_new(NULL, NULL);
  vec_each (choices, &input->choices)
    g_hash_table_insert(unsettled, (void *)choices->site,
                        GINT_TO_POINTER(MAX(choices->values.count - 1, 0)));
  Historian historian = {arena, loop, .unsettled = unsettled, .late = late};
  machine_run(arena, program, input, watched(property),
              &(Budget){steps_to_follow(arena, program, input, property)},
              &(Observer){before_history, after_history, &historian});
  return historian.history;
}

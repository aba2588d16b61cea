#include "bugs/search.h"

#include "bugs/back_links.h"
#include "bugs/blame.h"
#include "bugs/suspect.h"
#include "bugs/witness.h"
#include "ir/flow.h"
#include "kernel/judge.h"

enum {
  MOST_REPLAYS = 60,
  MOST_STEPS_TO_REPEAT = 200000,
  MOST_LONG_RUNS = 40,
  MOST_SUSPECTS = 2000,
  RANDOM_RUN_STEPS = 3000,
  MOST_FORKED_ROUNDS = 5,
  MOST_FORKS = 60,
  SECOND_LOOK_STEPS = 100000,
  FAR_REPLAY_STEPS = 20000000
};

typedef enum { MANNER_PLAIN, MANNER_LEAPING, MANNER_STERN, MANNER_STERN_ON_SIZES } Manner;

// A walk's notes.
typedef struct {
  const Decision *decisions;
  int branch;              // the place of the branch that the walk has just come from, or -1
  int rounds;              // loop heads and recursive calls passed
  int decided_rounds;      // how many of those by the last decision
  const Instruction *head; // where the last round started
  int forks;               // of the walk by then
  int forked_rounds;       // rounds in a row that started there and forked
  bool is_doomed;          // it went on from a branch on an uninitialised value
  Term resized;            // the root of what it last gave to realloc
  const FarStore *stores;
  bool is_unrealistic;    // it was stopped where real data would take another way
  uint64_t earlier_state; // a hash of the state when `rounds` was last a power of two
} Notes;

typedef struct {
  Arena *arena, *scratch;
  const Task *task;
  bool has_inputs;
  Blame blame;
  VEC(Walk) suspects;
  int replays;
  int64_t replay_steps, far_replay_steps; // the second are for all the walks that have leapt
  bool met_obstacle;
  Manner manner;
  BugSearch result;
} Hunter;

bool bugs_try_input(Arena *arena, const Task *task, const Input *input, int64_t steps,
                    BugSearch *result) {
  Judgement judgement = judge_input(arena, task, input, &(Budget){steps});
  if (judgement.verdict != VERDICT_REFUTED) return false;
  result->is_refuted = true;
  result->judgement = judgement;
  result->input = *input;
  return true;
}

static const Notes *notes_of(const Walk *walk) {
  static const Notes none = {.branch = -1};
  return walk->notes ? walk->notes : &none;
}

static Notes *edit_notes(Hunter *hunter, Walk *walk) {
  Notes *notes = arena_copy(hunter->scratch, notes_of(walk), sizeof *notes);
  walk->notes = notes;
  return notes;
}

static Notes *add_decision(Hunter *hunter, Walk *walk, Decision decision) {
  Notes *notes = edit_notes(hunter, walk);
  decision.earlier = notes->decisions;
  notes->decisions = arena_copy(hunter->scratch, &decision, sizeof decision);
  return notes;
}

static void note_decision(Hunter *hunter, Walk *walk) {
  const Notes *old = walk->notes;
  const Frame *frame = walk->state->frames.count ? state_frame(walk->state) : NULL;
  if (!frame || frame->function != hunter->task->function) return;
  if (old && old->branch >= 0 && old->branch != frame->pc) {
    Decision decision = {2 * old->branch +
                             (frame->function->code.items[old->branch].targets[0] != frame->pc),
                         old->rounds > old->decided_rounds, NULL};
    Notes *notes = add_decision(hunter, walk, decision);
    notes->branch = -1;
    notes->decided_rounds = notes->rounds;
  }
  if (frame_instruction(frame)->opcode == IR_BRANCH) edit_notes(hunter, walk)->branch = frame->pc;
}

static void hash_term(void *hash, Term *term) {
  *(uint64_t *)hash = (*(uint64_t *)hash ^ *term) * 0x100000001B3U;
}

// Of the innermost frame and of memory, which is all that matters to whether the frame returns.
static uint64_t hash_state(const Hunter *hunter, const State *state) {
  const Frame *frame = state_frame(state);
  uint64_t hash = 1 + (uint64_t)frame->pc * 65599 + (uint64_t)frame->function->index;
  const bool *live =
      flow_live_registers(hunter->task->machine->program, frame->function, frame->pc);
  for (int i = 0; i < frame->function->registers.count; i++)
    if (live[i]) hash_term(&hash, &state_register(state, i)->term);
  vec_each (chunk, &state->heap.chunks) chunk_visit(chunk, hash_term, &hash);
  return hash;
}

static bool starts_round(const Hunter *hunter, const State *state) {
  const Program *program = hunter->task->machine->program;
  const Frame *frame = state_frame(state);
  return state->has_moved && (flow_is_loop_head(program, frame->function, frame->pc) ||
                              (frame->pc == 0 && flow_is_recursive(program, frame->function)));
}

// Brent's cycle detection, on symbolic states. The interpreter has the last word.
static bool repeats_state(const Hunter *hunter, State *state, Notes *notes) {
  if (!progress_is_asked(hunter->task) || (notes->rounds > 64 && state_weight(state) > 16))
    return false;
  uint64_t hash = hash_state(hunter, state);
  // A function's own fault must not depend on what a callback or a device answers, unless it
  // waits for that while it holds something.
  if (!hunter->task->is_whole_program && !(progress_debts(hunter->task, state, state) & DEBT_HELD))
    hash += (uintptr_t)state->trail;
  if (hash == notes->earlier_state)
    return progress_debts(hunter->task, state, state) & DEBTS_CERTAIN;
  if (notes->rounds & (notes->rounds - 1)) return false;
  notes->earlier_state = hash;
  state->went_round = false;
  state->released = 0;
  return false;
}

// Blame needs to know how walks end, and so few rounds of each.
static bool may_go_round(Hunter *hunter, Walk *walk) {
  Notes *notes = edit_notes(hunter, walk);
  notes->rounds++;
  const Instruction *head = frame_instruction(state_frame(walk->state));
  notes->forked_rounds =
      head == notes->head && !walk->trial ? notes->forked_rounds + (walk->forks > notes->forks) : 0;
  notes->head = head;
  notes->forks = walk->forks;
  if (!repeats_state(hunter, walk->state, notes))
    return !hunter->has_inputs ||
           (notes->forked_rounds < MOST_FORKED_ROUNDS && walk->forks < MOST_FORKS);
  walk->state->status = STATE_FAULTED;
  walk->state->obstacle = (Obstacle){
      .property = progress_property(progress_debts(hunter->task, walk->state, walk->state))};
  return false;
}

static bool branches_on_undefined(const Hunter *hunter, const State *state) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  return instruction->opcode == IR_BRANCH &&
         properties_have(hunter->task->properties, PROPERTY_INITIALIZATION) &&
         (state_operand(hunter->task->machine, state, &instruction->a).undefined ||
          state_operand(hunter->task->machine, state, &instruction->b).undefined);
}

static bool calls_callback(const Hunter *hunter, const State *state) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  if (instruction->opcode != IR_CALL || instruction->a.kind != OPERAND_REGISTER) return false;
  Term target = state_operand(hunter->task->machine, state, &instruction->a).term;
  return target && term_root(target) && !term_is_rigid(term_root(target)) &&
         instruction->b.kind == OPERAND_NONE;
}

// A callback that is handed memory may well be meant to fill, keep or free it.
static bool hands_over_memory(const Hunter *hunter, const State *state) {
  vec_each (operand, &frame_instruction(state_frame(state))->arguments) {
    Term argument = state_operand(hunter->task->machine, state, operand).term;
    if (argument && term_root(argument) && heap_chunk_at(&state->heap, term_root(argument)))
      return true;
  }
  return false;
}

// The sum points to no known block, which would later look like one that has ended.
static bool adds_addresses(const Hunter *hunter, const State *state) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  Term index = instruction->opcode == IR_OFFSET
                   ? state_operand(hunter->task->machine, state, &instruction->b).term
                   : TERM_NONE;
  return index && term_root(index);
}

static void note_resizing(Hunter *hunter, Walk *walk) {
  const Instruction *call = frame_instruction(state_frame(walk->state));
  if (instruction_intrinsic(hunter->task->machine->program, call) == INTRINSIC_BLOCK_SIZE)
    edit_notes(hunter, walk)->resized =
        term_root(state_operand(hunter->task->machine, walk->state, call->arguments.items).term);
}

static bool stays_realistic(Hunter *hunter, const Explorer *explorer, Walk *walk) {
  const FarStore *stores = back_links_note(hunter->scratch, explorer, walk, notes_of(walk)->stores);
  if (stores != notes_of(walk)->stores) edit_notes(hunter, walk)->stores = stores;
  if (back_links_matter(explorer, walk, stores)) edit_notes(hunter, walk)->is_unrealistic = true;
  return !notes_of(walk)->is_unrealistic;
}

static bool observe_step(void *context, Explorer *explorer, Walk *walk) {
  Hunter *hunter = context;
  State *state = walk->state;
  if (hunter->has_inputs) note_decision(hunter, walk), note_resizing(hunter, walk);
  if (starts_round(hunter, state) && !may_go_round(hunter, walk)) return false;
  if (hunter->has_inputs && branches_on_undefined(hunter, state))
    edit_notes(hunter, walk)->is_doomed = true;
  state->has_moved = false;
  if (hunter->has_inputs &&
      (adds_addresses(hunter, state) || !stays_realistic(hunter, explorer, walk)))
    return false;
  if (!calls_callback(hunter, state)) return true;
  add_decision(hunter, walk, (Decision){.edge = CALLBACK_DECISION});
  return !hands_over_memory(hunter, state);
}

// The blocks of an input are not made long enough for the rounds that a walk leaps over.
static bool is_fault_of_walk(const Finding *finding, const Walk *walk) {
  const State *state = walk->state;
  if (finding->property != state->obstacle.property) return false;
  if (!walk->leaps || finding->property != PROPERTY_MEMORY || !state->frames.count) return true;
  Position place = frame_instruction(state_user_frame(state))->position;
  return finding->position.line == place.line && finding->position.column == place.column;
}

static bool replay(Hunter *hunter, const Explorer *explorer, const Walk *walk) {
  Input input;
  // A state that only seems to repeat starts a run that may be very long.
  int64_t steps = walk->state->obstacle.property == PROPERTY_TERMINATION
                      ? MIN(hunter->replay_steps, MOST_STEPS_TO_REPEAT)
                      : hunter->replay_steps;
  if (walk->leaps && walk->state->obstacle.property != PROPERTY_TERMINATION) {
    steps = hunter->far_replay_steps;
    hunter->far_replay_steps /= 2;
  }
  if (hunter->replays++ >= MOST_REPLAYS ||
      !witness_of_walk(hunter->arena, explorer, walk, &input) ||
      !bugs_try_input(hunter->arena, hunter->task, &input, steps, &hunter->result))
    return false;
  // A replay that strays from the walk may meet a fault that is the input's.
  if (hunter->has_inputs && !is_fault_of_walk(hunter->result.judgement.findings.items, walk))
    hunter->result.is_refuted = false;
  return hunter->result.is_refuted;
}

static void keep_long_run(Hunter *hunter, const Explorer *explorer, const Walk *walk) {
  Input input;
  if (hunter->task->is_whole_program && progress_is_asked(hunter->task) &&
      hunter->result.long_runs.count < MOST_LONG_RUNS &&
      witness_of_walk(hunter->arena, explorer, walk, &input))
    vec_push(hunter->arena, &hunter->result.long_runs, input);
}

static bool observe_end(void *context, Explorer *explorer, Walk *walk) {
  Hunter *hunter = context;
  Progress status = walk->state->status;
  bool suspect = suspect_walk(hunter->scratch, hunter->task, hunter->has_inputs, walk,
                              notes_of(walk)->resized);
  hunter->met_obstacle |= suspect || (status != STATE_RETURNED && status != STATE_HALTED);
  if (status == STATE_RUNNING) keep_long_run(hunter, explorer, walk);
  if (!hunter->has_inputs) return !suspect || !replay(hunter, explorer, walk);
  note_decision(hunter, walk);
  if (!suspect && (walk->trial || suspect_lacks_room_in_input(walk))) return true;
  if (!suspect && notes_of(walk)->is_doomed) return true;
  if (hunter->manner == MANNER_STERN_ON_SIZES && suspect && !suspect_overruns_computed_size(walk))
    return true;
  if (hunter->manner >= MANNER_STERN &&
      (suspect ? walk->state->obstacle.property != PROPERTY_MEMORY
               : status == STATE_RUNNING && !calls_callback(hunter, walk->state) &&
                     !notes_of(walk)->is_unrealistic))
    return true;
  if (!suspect) blame_add_survivor(&hunter->blame, walk->state, notes_of(walk)->decisions);
  else if (hunter->suspects.count < MOST_SUSPECTS)
    vec_push(hunter->scratch, &hunter->suspects, *walk);
  return true;
}

bool bugs_has_inputs(const Task *task) {
  if (task->is_whole_program) return false;
  const Program *program = task->machine->program;
  vec_each (global, &flow_reach(program, task->function)->globals)
    if (!program->globals.items[*global].is_constant &&
        !g_str_has_prefix(program->globals.items[*global].name, "__model_"))
      return true;
  return task->function->parameter_count > 0;
}

static void run_at_random(Hunter *hunter, Observer observer, int64_t steps) {
  Budget budget = {steps};
  g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)steps);
  for (int run = 0; !budget_exhausted(&budget) && !hunter->result.is_refuted; run++) {
    arena_reset(hunter->scratch);
    Explorer explorer;
    explorer_init(&explorer, hunter->scratch, hunter->task, observer, &budget);
    explorer_run_one(&explorer, random, run % 8 == 7 ? (int)(steps / 4) : RANDOM_RUN_STEPS);
    budget_spend(&budget, 20);
  }
}

// Only a precondition that made its pointer null could keep a block from being lost in this way.
static bool loses_resized_input(Hunter *hunter, const Walk *walk) {
  return walk->state->obstacle.property == PROPERTY_LEAKS && notes_of(walk)->resized &&
         !suspect_leaks(hunter->scratch, hunter->task, walk, TERM_NONE);
}

// Failed assertions come last, and the latest first: the early ones are mostly about the input.
static void replay_suspects(Hunter *hunter, const Explorer *explorer) {
  int count = hunter->suspects.count;
  for (int turn = 0; turn < 2 * count; turn++) {
    const Walk *walk = &hunter->suspects.items[turn < count ? turn : 2 * count - 1 - turn];
    if ((walk->state->obstacle.property == PROPERTY_ASSERTIONS) == (turn >= count) &&
        (loses_resized_input(hunter, walk) ||
         blame_falls_on_function(&hunter->blame, walk->state, notes_of(walk)->decisions)) &&
        replay(hunter, explorer, walk))
      return;
  }
}

static Hunter hunter_new(Arena *arena, const Task *task, int64_t steps) {
  Hunter hunter = {
      arena,           arena_new(), task, bugs_has_inputs(task), .replay_steps = 10 * steps,
      FAR_REPLAY_STEPS};
  hunter.blame = blame_new(hunter.scratch, task);
  return hunter;
}

static BugSearch search(Arena *arena, const Task *task, int64_t steps, Manner manner) {
  Hunter hunter = hunter_new(arena, task, steps);
  Observer observer = {observe_step, observe_end, &hunter};
  Explorer explorer;
  Budget budget = {steps};
  explorer_init(&explorer, hunter.scratch, task, observer, &budget);
  hunter.manner = manner;
  explorer.leaps = manner != MANNER_PLAIN;
  bool is_complete = explorer_run_all(&explorer);
  hunter.result.is_cut_short = hunter.has_inputs && !is_complete;
  hunter.result.is_exhaustive = is_complete && !hunter.met_obstacle;
  replay_suspects(&hunter, &explorer);
  if (!is_complete && !hunter.has_inputs && manner == MANNER_PLAIN) {
    hunter.replays = 0;
    run_at_random(&hunter, observer, steps / 2);
  }
  arena_free(hunter.scratch);
  return hunter.result;
}

// A walk that there was no time for may show that a precondition can avoid the fault.
static BugSearch search_twice(Arena *arena, const Task *task, int64_t steps, Manner manner) {
  BugSearch result = search(arena, task, steps, manner);
  return result.is_refuted && result.is_cut_short && steps < SECOND_LOOK_STEPS
             ? search(arena, task, SECOND_LOOK_STEPS, manner)
             : result;
}

BugSearch bugs_search(Arena *arena, const Task *task, int64_t steps) {
  return search_twice(arena, task, steps, MANNER_PLAIN);
}

BugSearch bugs_search_far(Arena *arena, const Task *task, int64_t steps) {
  return search_twice(arena, task, steps, MANNER_LEAPING);
}

BugSearch bugs_search_sternly(Arena *arena, const Task *task, int64_t steps, bool excludes_branch) {
  return search_twice(arena, task, steps, excludes_branch ? MANNER_STERN : MANNER_STERN_ON_SIZES);
}

static BugSearch search_example(Arena *arena, const Task *task, int64_t steps, Property property,
                                int line, bool leaps) {
  Hunter hunter = hunter_new(arena, task, steps);
  Explorer explorer;
  Budget budget = {steps};
  explorer_init(&explorer, hunter.scratch, task, (Observer){observe_step, observe_end, &hunter},
                &budget);
  explorer.leaps = leaps;
  explorer_run_all(&explorer);
  vec_each (walk, &hunter.suspects) {
    const State *state = walk->state;
    bool is_there = !line || (state->frames.count &&
                              frame_instruction(state_user_frame(state))->position.line == line);
    if (state->obstacle.property == property && is_there && replay(&hunter, &explorer, walk)) break;
  }
  arena_free(hunter.scratch);
  return hunter.result;
}

BugSearch bugs_search_example(Arena *arena, const Task *task, int64_t steps, Property property,
                              int line) {
  BugSearch near = search_example(arena, task, steps, property, line, false);
  // An overflow takes more rounds than a replay can run.
  return near.is_refuted || property != PROPERTY_MEMORY
             ? near
             : search_example(arena, task, steps, property, line, true);
}

// Here the survivors are the walks that ended, and the suspects those that did not.
static bool observe_endless(void *context, Explorer *explorer, Walk *walk) {
  (void)explorer;
  Hunter *hunter = context;
  const State *state = walk->state;
  bool goes_on = state->status == STATE_RUNNING
                     ? !(calls_callback(hunter, state) && hands_over_memory(hunter, state)) &&
                           !notes_of(walk)->is_unrealistic
                     : state->status == STATE_FAULTED && !state->obstacle.reason;
  // A precondition must exclude an overflow too, so that is no way out of a loop.
  if (state->status == STATE_FAULTED && state->obstacle.property == PROPERTY_ARITHMETIC)
    return true;
  note_decision(hunter, walk);
  if (!goes_on) blame_add_survivor(&hunter->blame, state, notes_of(walk)->decisions);
  else if (hunter->suspects.count < MOST_LONG_RUNS)
    vec_push(hunter->scratch, &hunter->suspects, *walk);
  return true;
}

BugSearch bugs_search_long_runs(Arena *arena, const Task *task, int64_t steps) {
  Hunter hunter = {arena, arena_new(), task, .has_inputs = true};
  hunter.blame = blame_new(hunter.scratch, task);
  Explorer explorer;
  Budget budget = {steps};
  explorer_init(&explorer, hunter.scratch, task, (Observer){observe_step, observe_endless, &hunter},
                &budget);
  explorer_run_all(&explorer);
  vec_each (walk, &hunter.suspects) {
    Input input;
    if (!witness_of_walk(arena, &explorer, walk, &input)) continue;
    vec_push(arena, &hunter.result.long_runs, input);
    // A fact could bound the rounds, so only the first time that a branch is taken counts.
    walk->state->obstacle = (Obstacle){PROPERTY_TERMINATION, .need = NEED_FACT};
    if (blame_falls_on_function(&hunter.blame, walk->state, notes_of(walk)->decisions))
      vec_push(arena, &hunter.result.own_long_runs, input);
  }
  arena_free(hunter.scratch);
  return hunter.result;
}

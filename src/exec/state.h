// Symbolic states of a running program.
#pragma once

#include "exec/machine.h"

enum { MOST_HELD = 4, MOST_PRODUCTS = 3 };

// A frame's slots start at `base`: its registers, then one for each IR_LOCAL of its function, which
// holds that local's live block or 0. The slots before the first frame are ghosts: they keep the
// values that a contract's precondition named. In a program with pairs, the first frame has
// MOST_HELD more slots, for the objects that are held.
typedef struct {
  const Function *function;
  int pc, base;
  uint8_t held[MOST_HELD]; // the pair of each such object, as Function numbers them, or 0
} Frame;

typedef VEC(Frame) Frames;

typedef enum {
  STATE_RUNNING,
  STATE_CALLING,  // at a call of `callee` by its contract, with the arguments as the last slots
  STATE_RETURNED, // only the ghosts and, after them, the result are left in the slots
  STATE_HALTED,
  STATE_FAULTED, // may violate `obstacle.property`
  STATE_STUCK,   // what happens next is not known
} Progress;

typedef enum {
  NEED_NOTHING,
  NEED_MEMORY,     // at `pointer`
  NEED_HEAP_BLOCK, // at `pointer`, or that it is null
  NEED_CALLBACK,   // at `pointer`
  NEED_FACT,       // `fact`, whose negation the state now assumes
} Need;

typedef struct {
  Property property;
  const char *reason; // a format whose %s, if any, stands for `subject`
  const char *subject;
  Need need;
  Term pointer, fact;
  const Layout *layout; // what the code takes `pointer` to point to; may be NULL
} Obstacle;

// An arbitrary value that a state came by, and those before it.
typedef struct Trail {
  const Instruction *site;
  Term value;
  Term address; // of a load from defined memory; TERM_NONE for a choice
  const struct Trail *earlier;
} Trail;

typedef struct {
  Heap heap;
  Frames frames;
  Progress status;
  Obstacle obstacle;
  const Function *callee;
  const Trail *trail;
  Grid products[MOST_PRODUCTS]; // the last that it computed, newest first; each area is exact
  Ints chosen;                  // how often each site of the machine's script has chosen
  int warm_up;                  // cut points still to pass without stopping
  int splits;                   // case splits made only for the sake of precision
  int facts_kept;               // by the last sweep for those about values that are gone
  uint8_t released;             // a bit for each place in `held` that has been emptied
  bool went_round;              // a loop that is meant to run for ever has finished a round
  bool has_moved;               // some instruction has run to its end
  bool is_whole_program;        // the first frame is `main`, or the handlers that follow it
} State;

typedef VEC(State *) States;

State *state_copy(Arena *arena, const State *state);

// A rough measure of the work that copying the state takes.
int state_weight(const State *state);

static inline Frame *state_frame(const State *state) { return vec_last(&state->frames); }

static inline const Instruction *frame_instruction(const Frame *frame) {
  return &frame->function->code.items[frame->pc];
}

static inline Value *state_register(const State *state, int index) {
  return &state->heap.slots.items[state_frame(state)->base + index];
}

// The value of an operand of the current instruction.
Value state_operand(const Machine *machine, const State *state, const Operand *operand);

// The function that a call of the pointer runs, or that it is known to behave as; or NULL.
const Function *state_callee(const Machine *machine, const State *state, Term target);

// Takes the function's arguments from the last slots.
void state_push_frame(Arena *arena, Machine *machine, State *state, const Function *function);

// Adds what types say: that integers are in range, and that sizes are not negative.
void state_assume_types(Arena *arena, State *state);
void heap_assume_range(Arena *arena, Heap *heap, Term term, Scalar type);

// Forgets all but the newest blocks that have ended.
void heap_forget_ended_blocks(Heap *heap, int kept);

// For each register of a frame, whether it may still be read.
const bool *state_live_registers(Arena *arena, const Machine *machine, const State *state,
                                 int frame);

// Empties the temporaries that will not be read again, so that they keep no block reachable.
void state_forget_temporaries(Arena *arena, const Machine *machine, State *state);

// The slots that keep blocks reachable. Of the ghosts, those are the first `parameter_count`.
Terms state_roots(Arena *arena, const State *state, int parameter_count);

// Whether the chunk is a local that was declared const.
bool state_has_constant_local(Machine *machine, const State *state, const Chunk *chunk);

// The innermost frame that runs the user's code, not a model.
const Frame *state_user_frame(const State *state);

bool frames_equal(const Frames *a, const Frames *b);

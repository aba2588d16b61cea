#include "explore/leap.h"

#include "ir/flow.h"

enum { MOST_LEAPS = 3, MOST_CELLS_OF_A_COUNTER = 8 };

typedef VEC(Term *) Places;

// The last visit to one loop head, and the visits to others.
struct Round {
  const Instruction *head;
  int depth;           // of the frame
  Terms values, steps; // the second is empty until there are two visits
  bool has_leapt;      // this walk or its twin, and so this loop needs no more watching
  const Round *earlier;
};

// The live registers of the loop's frame, and the members of small chunks.
static Places find_places(Arena *arena, const Program *program, const State *state) {
  const Frame *frame = state_frame(state);
  const bool *live = flow_live_registers(program, frame->function, frame->pc);
  Places places = {0};
  for (int i = 0; i < frame->function->registers.count; i++)
    if (live[i]) vec_push(arena, &places, &state_register(state, i)->term);
  vec_each (chunk, &state->heap.chunks) {
    bool is_small = chunk->cells.count <= MOST_CELLS_OF_A_COUNTER && chunk->layout &&
                    chunk->layout->kind != LAYOUT_ARRAY &&
                    chunk->size == term_int(chunk->layout->size);
    for (int i = 0; is_small && chunk->storage != STORAGE_HEAP && i < chunk->cells.count; i++)
      vec_push(arena, &places, &chunk->cells.items[i].value.term);
  }
  return places;
}

// What changes by anything but a constant has no step, and is left as it is.
static Terms find_steps(Arena *arena, const Terms *before, const Terms *after) {
  Terms steps = {0};
  for (int i = 0; before->count == after->count && i < after->count; i++) {
    Term step = before->items[i] && after->items[i]
                    ? term_subtract(after->items[i], before->items[i])
                    : TERM_ZERO;
    vec_push(arena, &steps, term_is_constant(step) ? step : TERM_ZERO);
  }
  return steps;
}

static bool repeats_steps(const Round *last, const Round *round) {
  bool moves = false;
  for (int i = 0; i < round->steps.count; i++) moves |= round->steps.items[i] != TERM_ZERO;
  return moves && last->steps.count == round->steps.count &&
         memcmp(last->steps.items, round->steps.items, sizeof(Term) * (size_t)round->steps.count) ==
             0;
}

static const Round *find_round(const Walk *walk, const Instruction *head) {
  const Round *round = walk->rounds;
  while (round && (round->head != head || round->depth != walk->state->frames.count))
    round = round->earlier;
  return round;
}

static int count_leaps(const Walk *walk) {
  int count = 0;
  for (const Leap *leap = walk->leaps; leap; leap = leap->earlier) count++;
  return count;
}

static Walk leap(Arena *arena, const Program *program, const Walk *walk, Round round) {
  Walk leaper = *walk;
  leaper.state = state_copy(arena, walk->state);
  Term skipped = term_fresh(SORT_INTEGER);
  vec_push(arena, &leaper.state->heap.facts, term_lt(TERM_ZERO, skipped));
  Places places = find_places(arena, program, leaper.state);
  vec_unshare(arena, &round.values);
  for (int i = 0; i < places.count; i++)
    if (round.steps.items[i] != TERM_ZERO)
      round.values.items[i] = *places.items[i] =
          term_add_scaled(*places.items[i], term_constant(round.steps.items[i]), skipped);
  round.has_leapt = false;
  leaper.trial = leaper.rounds = arena_copy(arena, &round, sizeof round);
  leaper.leaps =
      arena_copy(arena, &(Leap){skipped, leaper.state->trail, NULL, walk->leaps}, sizeof(Leap));
  return leaper;
}

static bool has_left_loop(const Program *program, const Walk *walk) {
  const Frames *frames = &walk->state->frames;
  if (frames->count < walk->trial->depth) return true;
  const Frame *frame = &frames->items[walk->trial->depth - 1];
  vec_each (loop, &frame->function->loops)
    if (&frame->function->code.items[loop->head] == walk->trial->head)
      return !flow_is_in_loop(program, frame->function, loop, frame->pc);
  return true;
}

LeapOutcome leap_consider(Arena *arena, const Program *program, Walk *walk, Walk *leaper) {
  const Frame *frame = state_frame(walk->state);
  if (walk->trial && has_left_loop(program, walk)) return LEAP_ASTRAY;
  bool has_arrived = walk->last_step != frame_instruction(frame);
  walk->last_step = frame_instruction(frame);
  if (!has_arrived || !flow_is_loop_head(program, frame->function, frame->pc)) return LEAP_NONE;
  const Round *last = find_round(walk, frame_instruction(frame));
  if (last && last->has_leapt) return LEAP_NONE;
  Round round = {frame_instruction(frame), walk->state->frames.count, .earlier = walk->rounds};
  Places places = find_places(arena, program, walk->state);
  vec_each (place, &places) vec_push(arena, &round.values, **place);
  if (last) round.steps = find_steps(arena, &last->values, &round.values);
  bool repeats = last && repeats_steps(last, &round), ends_trial = last && last == walk->trial;
  if (ends_trial && !repeats) return LEAP_ASTRAY;
  bool leaps = repeats && !walk->trial && count_leaps(walk) < MOST_LEAPS;
  round.has_leapt = leaps || ends_trial;
  if (leaps) *leaper = leap(arena, program, walk, round);
  walk->rounds = arena_copy(arena, &round, sizeof round);
  if (ends_trial) {
    Leap *made = arena_copy(arena, walk->leaps, sizeof(Leap));
    made->last = walk->state->trail;
    walk->leaps = made;
    walk->trial = NULL;
  }
  return leaps ? LEAP_MADE : LEAP_NONE;
}

#include "driver/reasons.h"

#include "report/describe.h"
#include "termination/search.h"

// Whether a run can go straight from the location to the same place in the code.
static bool repeats_at_once(const Checked *safety, int location) {
  vec_each (transition, &checked_system(safety)->transitions)
    if (transition->source == location &&
        frames_equal(&checked_state(safety, location)->frames,
                     &checked_state(safety, transition->target)->frames))
      return true;
  return false;
}

// The reasons at the locations that a loop head, or the function's entry, has in the proof. Where
// an inner loop is about to end, the reason is the outer loop's, so those locations come last.
static const char *explain(Arena *arena, const Checked *safety, const Ranking *ranking,
                           const Loop *loop) {
  Strings reasons = {0};
  const char *text = NULL;
  for (int pass = 0; pass < 2 && !text; pass++)
    for (int location = 0; location < checked_system(safety)->locations.count; location++) {
      const State *state = checked_state(safety, location);
      const Frame *frame = state_frame(state);
      if (frame->function != checked_task(safety)->function ||
          (loop ? state->has_moved || frame->pc != loop->head : !state->has_moved) ||
          (pass == 0 && !repeats_at_once(safety, location)))
        continue;
      const char *reason = termination_explain(arena, checked_system(safety), ranking, location,
                                               describe_variable, &(Spot){arena, safety, location});
      vec_each (known, &reasons)
        if (reason && strcmp(*known, reason) == 0) reason = NULL;
      if (!reason) continue;
      vec_push(arena, &reasons, reason);
      text = text ? arena_format(arena, "%s; or %s", text, reason) : reason;
    }
  return text;
}

static bool wants_termination(const Checked *safety) {
  return properties_have(checked_task(safety)->properties, PROPERTY_TERMINATION);
}

static const char *explain_loop(Arena *arena, const Checked *safety, const Ranking *ranking,
                                const Loop *loop, bool may_go_on) {
  if (may_go_on && !wants_termination(safety)) return NULL;
  if (may_go_on)
    return checked_task(safety)->function->code.items[loop->head].is_forever
               ? "it is marked so, and each round finishes"
               : "a marked loop runs within it";
  const char *reason = explain(arena, safety, ranking, loop);
  return reason ? reason : "every path through it was followed to its end";
}

static void add_note(Arena *arena, Judgement *judgement, const char *note) {
  vec_each (known, &judgement->notes)
    if (strcmp(*known, note) == 0) return;
  vec_push(arena, &judgement->notes, note);
}

static void note_marked_loops(Arena *arena, const Checked *safety, Judgement *judgement) {
  for (int location = 0; location < checked_system(safety)->locations.count; location++) {
    const Frame *frame = state_frame(checked_state(safety, location));
    const Instruction *head = frame_instruction(frame);
    if (head->is_forever && frame->function != judgement->function)
      add_note(arena, judgement,
               arena_format(arena, "it may run for ever in %s, in the marked loop at line %d",
                            frame->function->name, head->position.line));
  }
}

void reasons_describe(Arena *arena, const Checked *safety, const Ranking *ranking,
                      Judgement *judgement) {
  const Task *task = checked_task(safety);
  for (int i = 0; i < judgement->loops.count; i++) {
    LoopVerdict *loop = &judgement->loops.items[i];
    if (loop->verdict == VERDICT_PROVED)
      loop->reason =
          explain_loop(arena, safety, ranking, &task->function->loops.items[i], loop->may_go_on);
  }
  if (judgement->verdict != VERDICT_PROVED) return;
  judgement->recursion = explain(arena, safety, ranking, NULL);
  if (wants_termination(safety)) note_marked_loops(arena, safety, judgement);
  if (task->function->may_return_holding && task->machine->program->pairs.count &&
      !task->is_whole_program)
    add_note(arena, judgement, "what it holds when it returns is for its caller to release");
}

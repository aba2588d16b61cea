#include "kernel/hang.h"

#include "ir/flow.h"

// Whether a run that stays at `inner` never leaves the loop or recursive function of `outer`.
static bool encloses(const Checked *checked, const int *component, int outer, int inner) {
  const State *around = checked_state(checked, outer), *within = checked_state(checked, inner);
  const Frame *head = state_frame(around), *top = state_frame(within);
  if (around->has_moved == within->has_moved && head->function == top->function &&
      head->pc == top->pc)
    return true;
  if (around->has_moved) return component[outer] == component[inner];
  const Loop *loop = flow_loop_at(head->function, head->pc);
  if (!loop || within->has_moved) return false;
  vec_each (frame, &within->frames)
    if (frame->function == head->function &&
        flow_is_in_loop(checked_task(checked)->machine->program, head->function, loop, frame->pc))
      return true;
  return false;
}

Hang hang_locate(Arena *arena, const Checked *divergence, const Ranking *ranking) {
  const System *system = checked_system(divergence);
  const int *component = checked_components(arena, divergence);
  bool *bounded = arena_array(arena, bool, system->locations.count);
  ranking_check(system, ranking ? ranking : &(Ranking){0}, bounded);
  Hang hang = {-1, HANG_ALONE};
  for (int i = 0; i < system->locations.count; i++)
    if (!bounded[i] && (hang.location < 0 || !encloses(divergence, component, hang.location, i)))
      hang.location = i;
  for (int i = 0; i < system->locations.count; i++) {
    if (bounded[i]) continue;
    if (!encloses(divergence, component, hang.location, i))
      return (Hang){hang.location, HANG_POSSIBLE};
    if (!encloses(divergence, component, i, hang.location)) hang.certainty = HANG_OUTERMOST;
  }
  return hang;
}

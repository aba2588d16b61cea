#include "kernel/progress.h"

#include "ir/flow.h"

bool progress_is_asked(const Task *task) {
  return properties_have(task->properties, PROPERTY_TERMINATION) ||
         task->machine->program->pairs.count;
}

static bool may_acquire(const Task *task) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions)
    if (program->functions.items[*index]->acquires) return true;
  return program->at_exit;
}

Debts progress_debts(const Task *task, const State *from, const State *to) {
  const Program *program = task->machine->program;
  const Frame *first = from->frames.items;
  Debts debts = 0;
  if (properties_have(task->properties, PROPERTY_TERMINATION) && !to->went_round)
    debts |= DEBT_TERMINATION;
  for (int place = 0; place < MOST_HELD; place++)
    if (first->held[place]) debts |= 1U << place & ~(Debts)to->released;
  if (program->pairs.count && flow_is_recursive(program, first->function) && may_acquire(task))
    debts |= DEBT_OF_CALLER;
  return debts;
}

#include "explore/explore.h"

#include "exec/start.h"
#include "explore/leap.h"
#include "heap/facts.h"
#include "ir/flow.h"

enum { STEPS_PER_TURN = 500, PRIORITIES = 64 };

void explorer_init(Explorer *explorer, Arena *arena, const Task *task, Observer observer,
                   Budget *budget) {
  *explorer = (Explorer){task,
                         {arena, task->machine, budget, task->properties, .keeps_trail = true},
                         observer,
                         .is_stopped = false};
  State *state;
  if (task->is_whole_program) {
    state = start_program(arena, task->machine, task->function);
  } else {
    Heap pre = start_precondition(arena, task->machine, task->function);
    state = start_function(arena, task->machine, task->function, &pre);
  }
  for (int i = 0; i < task->function->parameter_count; i++)
    vec_push(arena, &explorer->arguments, state_register(state, i)->term);
  explorer->start.state = state;
}

const Supply *walk_supply(const Walk *walk, Term root) {
  const Supply *supply = walk->supplies;
  while (supply && supply->root != root) supply = supply->earlier;
  return supply;
}

Term explorer_origin(const Explorer *explorer, const Walk *walk, Term root) {
  if (!root || explorer->task->is_whole_program) return TERM_NONE;
  if (terms_contain(&explorer->arguments, root) || machine_global_at(explorer->task->machine, root))
    return root;
  for (const Trail *entry = walk->state->trail; entry; entry = entry->earlier) {
    if (entry->value != root || !entry->address) continue;
    Term holder = term_root(entry->address);
    return term_is_rigid(holder) || walk_supply(walk, holder) ? entry->address : TERM_NONE;
  }
  return TERM_NONE;
}

static void add_supply(Arena *arena, Walk *walk, const Chunk *chunk) {
  Supply supply = {term_root(chunk->address), chunk->address, chunk->size, walk->supplies};
  walk->supplies = arena_copy(arena, &supply, sizeof supply);
}

static void supply_block(Arena *arena, Walk *walk, Term root, const Layout *layout) {
  Heap *heap = &walk->state->heap;
  Term size = term_fresh(SORT_INTEGER);
  vec_push(arena, &heap->facts, term_le(term_int(layout ? layout->size : 0), size));
  vec_push(arena, &heap->chunks,
           (Chunk){root, size, size, .storage = STORAGE_HEAP, .layout = layout});
  add_supply(arena, walk, vec_last(&heap->chunks));
}

// An access just before a block of the input is to the struct that embeds it.
static bool extend_block_down(const Explorer *explorer, Walk *walk) {
  State *state = walk->state;
  const Instruction *instruction = frame_instruction(state_frame(state));
  if (instruction->opcode != IR_LOAD && instruction->opcode != IR_STORE) return false;
  Term pointer = state_operand(explorer->task->machine, state, &instruction->a).term;
  Chunk *chunk = walk_supply(walk, term_root(pointer))
                     ? heap_chunk_at(&state->heap, term_root(pointer))
                     : NULL;
  if (!chunk) return false;
  Term gap = term_subtract(chunk->address, term_plus(pointer, MIN(instruction->offset, 0)));
  if (term_lt(TERM_ZERO, gap) != TERM_TRUE) return false;
  chunk->address = term_subtract(chunk->address, gap);
  chunk->size = term_add(chunk->size, gap);
  chunk->filled = term_add(chunk->filled, gap);
  vec_each (cell, &chunk->cells) cell->offset = term_add(cell->offset, gap);
  add_supply(explorer->executor.arena, walk, chunk);
  return true;
}

static void meet_need(const Explorer *explorer, Walk *walk) {
  Arena *arena = explorer->executor.arena;
  State *state = walk->state;
  const Obstacle *obstacle = &state->obstacle;
  if (obstacle->need == NEED_FACT) {
    if (obstacle->fact == TERM_FALSE && extend_block_down(explorer, walk))
      state->status = STATE_RUNNING;
    return;
  }
  Term root = obstacle->pointer ? term_root(obstacle->pointer) : TERM_NONE;
  if (!explorer_origin(explorer, walk, root) || term_is_rigid(root) || walk_supply(walk, root))
    return;
  if (obstacle->need == NEED_CALLBACK) {
    Term presumed =
        state_operand(explorer->task->machine, state, &frame_instruction(state_frame(state))->b)
            .term;
    heap_assume(arena, &state->heap, term_callback(obstacle->pointer, presumed));
    heap_assume(arena, &state->heap, term_ne(obstacle->pointer, TERM_ZERO));
  } else {
    supply_block(arena, walk, root, obstacle->layout);
  }
  state->status = STATE_RUNNING;
}

static void end_walk(Explorer *explorer, Walk *walk) {
  if (!explorer->is_stopped)
    explorer->is_stopped = !explorer->observer.end(explorer->observer.context, explorer, walk);
}

typedef VEC(Walk) Walks;

// Runs the walk until it ends, forks or has had its turn, and adds those that go on to `next`.
static void take_turn(Explorer *explorer, Walk walk, Walks *next) {
  explorer->passed_loop_head = false;
  const Observer *observer = &explorer->observer;
  Executor *executor = &explorer->executor;
  for (int step = 0;; step++) {
    next->count = 0;
    Walk leaper;
    LeapOutcome leap =
        explorer->leaps
            ? leap_consider(executor->arena, explorer->task->machine->program, &walk, &leaper)
            : LEAP_NONE;
    if (leap == LEAP_ASTRAY) return;
    if (!observer->step(observer->context, explorer, &walk)) {
      end_walk(explorer, &walk);
      return;
    }
    const Frame *frame = state_frame(walk.state);
    explorer->passed_loop_head |=
        flow_is_loop_head(explorer->task->machine->program, frame->function, frame->pc);
    exec_step(executor, walk.state);
    vec_each (state, &executor->successors) {
      Walk successor = walk;
      successor.state = *state;
      if ((*state)->status == STATE_STUCK || (*state)->status == STATE_FAULTED)
        meet_need(explorer, &successor);
      if ((*state)->status == STATE_RUNNING) vec_push(executor->arena, next, successor);
      else end_walk(explorer, &successor);
    }
    if (leap == LEAP_MADE) vec_push(executor->arena, next, leaper);
    if (next->count > 1)
      vec_each (fork, next) fork->forks++;
    if (next->count != 1 || step == STEPS_PER_TURN || explorer->is_stopped ||
        budget_exhausted(executor->budget))
      return;
    walk = next->items[0];
  }
}

static Walk first_walk(const Explorer *explorer) {
  return (Walk){.state = state_copy(explorer->executor.arena, explorer->start.state)};
}

// A function's index would make a search depend on what else is in the program.
static Term site_key(const State *state) {
  const Frame *frame = state_frame(state);
  return ((Term)frame->function->code.count * 65599 + (Term)frame->pc) | 1U << 31;
}

bool explorer_run_all(Explorer *explorer) {
  Arena *arena = explorer->executor.arena;
  Walks queues[PRIORITIES] = {0}, next = {0};
  int heads[PRIORITIES] = {0};
  TermMap visits = {0};
  bool is_complete = true;
  vec_push(arena, &queues[0], first_walk(explorer));
  for (int priority = 0; priority < PRIORITIES && !explorer->is_stopped;) {
    if (heads[priority] == queues[priority].count) {
      priority++;
      continue;
    }
    Walk walk = queues[priority].items[heads[priority]++];
    if (budget_exhausted(explorer->executor.budget)) {
      is_complete = false;
      end_walk(explorer, &walk);
      continue;
    }
    take_turn(explorer, walk, &next);
    vec_each (successor, &next) {
      Term key = site_key(successor->state), count = term_map_get(&visits, key) + 1;
      term_map_set(arena, &visits, key, count);
      int level = MIN((int)g_bit_storage(count) + successor->forks / 2, PRIORITIES - 1);
      vec_push(arena, &queues[level], *successor);
      priority = MIN(priority, level);
    }
  }
  return is_complete && !explorer->is_stopped;
}

// Each run favours its own side of each fork, so that some runs stay long in each loop.
static int choose_successor(const Walks *next, GRand *random, uint32_t bias, bool stays_in_loop) {
  int total = 0, chosen = 0;
  for (int i = 0; i < next->count; i++) {
    int weight = 1 + 3 * (int)((site_key(next->items[i].state) ^ bias) * 0x9E3779B1U >> 31);
    // A loop's body comes before its exit.
    if (stays_in_loop)
      weight =
          state_frame(next->items[i].state)->pc < state_frame(next->items[!i].state)->pc ? 3 : 1;
    // A failed allocation usually ends the run.
    const Trail *newest = next->items[i].state->trail;
    if (!newest || newest->value != term_int(1)) weight *= 8;
    total += weight;
    if (g_rand_int_range(random, 0, total) < weight) chosen = i;
  }
  return chosen;
}

void explorer_run_one(Explorer *explorer, GRand *random, int steps) {
  Budget *budget = explorer->executor.budget;
  int64_t floor = MAX(budget->steps - steps, 0);
  uint32_t bias = g_rand_int(random);
  Walks next = {0};
  for (Walk walk = first_walk(explorer);;) {
    take_turn(explorer, walk, &next);
    if (next.count == 0 || explorer->is_stopped) return;
    walk = next.items[choose_successor(&next, random, bias,
                                       bias % 2 && explorer->passed_loop_head && next.count > 1)];
    if (budget->steps > floor) continue;
    end_walk(explorer, &walk);
    return;
  }
}

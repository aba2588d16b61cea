#include "kernel/check.h"

#include "arith/arith.h"
#include "heap/elements.h"
#include "heap/predicate.h"
#include "ir/graph.h"
#include "kernel/derivation.h"
#include "kernel/written.h"

#include <glib.h>

typedef struct {
  int contract;
  const State *state;
} Source;

struct Checked {
  Task task;
  Claim claim;
  const Proof *proof;
  const Finding *obstacle;
  System system;
  VEC(Source) sources; // by location
  VEC(Debts) debts;    // by transition
  bool *edges;
};

typedef struct {
  Arena *arena, *scratch;
  Checked *checked;
  const Proof *proof;
  const Advisor *advisor;
  Paths paths;
  int *contract_locations, *invariant_locations; // one more than the location; 0 if not reached
  TermMap claimed_variables;
  Ints *invariants_by_place; // a hash table
  int location;              // the one being run from
} Checker;

Finding finding_of_obstacle(Arena *arena, const Task *task, const State *state) {
  Finding finding = {state->obstacle.property, task->function->position, state->obstacle.reason,
                     NULL, NULL};
  const char *subject = state->obstacle.subject, *quote = "";
  if (state->frames.count) {
    const Frame *frame = state_user_frame(state);
    const Instruction *instruction = frame_instruction(frame);
    if (instruction->position.file) finding.position = instruction->position;
    if (frame != state_frame(state) && finding.property == PROPERTY_MEMORY)
      subject = "an argument of this call";
    else if (finding.property == PROPERTY_MEMORY && subject) quote = "'";
  }
  const char *gap = strstr(finding.message, "%s");
  if (gap)
    finding.message =
        arena_format(arena, "%.*s%s%s%s%s", (int)(gap - finding.message), finding.message, quote,
                     subject ? subject : "this pointer", quote, gap + 2);
  // An obstacle to every property is reported under the first that was asked for.
  if (finding.property == PROPERTY_COUNT || !properties_have(task->properties, finding.property))
    finding.property = (Property)g_bit_nth_lsf(task->properties, -1);
  return finding;
}

static bool refuse(Checker *checker, const State *state, const char *reason) {
  State stopped = state ? *state : (State){.status = STATE_STUCK};
  if (reason) stopped.obstacle = (Obstacle){PROPERTY_COUNT, .reason = reason};
  Finding finding = finding_of_obstacle(checker->arena, &checker->checked->task, &stopped);
  checker->checked->obstacle = arena_copy(checker->arena, &finding, sizeof finding);
  return false;
}

static bool heap_is_well_formed(Checker *checker, const Heap *heap) {
  vec_each (instance, &heap->instances)
    if (!predicate_finish(checker->arena, instance->head.predicate) ||
        (instance->hole.predicate && !predicate_finish(checker->arena, instance->hole.predicate)))
      return false;
  return elements_have_chunks(heap);
}

static bool add_location(Checker *checker, int contract, const State *state) {
  Arena *arena = checker->arena;
  Location location = {0};
  Terms variables = heap_variables(checker->scratch, &state->heap);
  vec_each (variable, &variables) {
    if (term_map_get(&checker->claimed_variables, *variable))
      return refuse(checker, state, "two annotations share a variable");
    term_map_set(arena, &checker->claimed_variables, *variable, *variable);
    if (!term_root(*variable)) vec_push(arena, &location.variables, *variable);
  }
  vec_each (fact, &state->heap.facts)
    if (arith_is_numeric(*fact)) vec_push(arena, &location.invariant, *fact);
  vec_push(arena, &checker->checked->system.locations, location);
  vec_push(arena, &checker->checked->sources, (Source){contract, state});
  return true;
}

static bool reach_contract(Checker *checker, int index) {
  if (checker->contract_locations[index]) return true;
  Checked *checked = checker->checked;
  checker->contract_locations[index] = checked->sources.count + 1;
  return add_location(checker, index,
                      proof_start(checker->arena, &checked->task, &checked->claim,
                                  &checker->proof->contracts.items[index], index));
}

static bool reach_invariant(Checker *checker, int index) {
  if (checker->invariant_locations[index]) return true;
  Checked *checked = checker->checked;
  const Invariant *invariant = &checker->proof->invariants.items[index];
  checker->invariant_locations[index] = checked->sources.count + 1;
  return add_location(checker, invariant->contract,
                      proof_start_at(checker->arena, &checked->task, &checked->claim, invariant));
}

static void add_transition(Checker *checker, int target, const State *state, const Match *match) {
  System *system = &checker->checked->system;
  Checked *checked = checker->checked;
  Debts debts = progress_debts(&checked->task, checked_state(checked, checker->location), state);
  vec_push(checker->arena, &checked->debts, debts);
  Transition transition = {checker->location, target, .is_excused = !debts};
  const Terms *known = &system->locations.items[checker->location].invariant;
  vec_each (fact, &match->frame.facts)
    if (arith_is_numeric(*fact) && !terms_contain(known, *fact))
      terms_add(checker->arena, &transition.guard, *fact);
  vec_each (variable, &system->locations.items[target].variables)
    vec_push(checker->arena, &transition.updates, term_substitute(*variable, &match->substitution));
  vec_push(checker->arena, &system->transitions, transition);
}

typedef struct {
  VEC(Entailment) entailments;
  Ints indexes;
} Choice;

static void add_choice(Checker *checker, Choice *choice, int index, const Heap *right,
                       int slot_count, Leftover leftover) {
  vec_push(checker->scratch, &choice->entailments, (Entailment){NULL, right, slot_count, leftover});
  vec_push(checker->scratch, &choice->indexes, index);
}

static bool cover(Checker *checker, const Heap *heap, Choice *choice, Matches *matches) {
  return derivation_cover(checker->scratch, checker->advisor, heap, choice->entailments.items,
                          choice->entailments.count, matches);
}

static Leftover leftover(const Checker *checker) {
  return proof_leftover(&checker->checked->task, &checker->checked->claim);
}

// Only a function's own proof answers for its invariants.
static bool meets_written_invariant(Checker *checker, int contract, const State *state) {
  if (contract > 0 || state->frames.count > 1 || !checker->paths.executor.heeds_annotations)
    return true;
  const WrittenCase *written =
      written_case_of(&checker->checked->task, checker->proof->contracts.items);
  const WrittenInvariant *invariant = written_invariant(written, state_frame(state)->pc);
  if (!invariant ||
      written_invariant_holds(checker->scratch, checker->advisor, written, state, &(Matches){0}))
    return true;
  Finding finding = {PROPERTY_CONTRACTS, invariant->position,
                     "this invariant was not shown to hold", NULL, NULL};
  checker->checked->obstacle = arena_copy(checker->arena, &finding, sizeof finding);
  return false;
}

static Ints *invariants_near(const Checker *checker, const Frames *frames) {
  int pc = frames->count ? vec_last(frames)->pc : 0;
  return &checker->invariants_by_place[pc % (checker->proof->invariants.count + 1)];
}

static bool check_cut(Checker *checker, int contract, const State *state) {
  if (!meets_written_invariant(checker, contract, state)) return false;
  Choice choice = {0};
  int slot_count = state->heap.slots.count;
  vec_each (index, invariants_near(checker, &state->frames)) {
    const Invariant *invariant = &checker->proof->invariants.items[*index];
    if (invariant->contract == contract && invariant->heap.slots.count == slot_count &&
        frames_equal(&invariant->frames, &state->frames))
      add_choice(checker, &choice, *index, &invariant->heap, slot_count, leftover(checker));
  }
  Matches matches = {0};
  if (!cover(checker, &state->heap, &choice, &matches))
    return refuse(checker, state, "no invariant was shown to hold here");
  vec_each (match, &matches) {
    int index = choice.indexes.items[match->choice];
    if (!reach_invariant(checker, index)) return false;
    add_transition(checker, checker->invariant_locations[index] - 1, state, match);
  }
  return true;
}

static bool check_written_call(Checker *checker, const State *state) {
  const Proof *proof = checker->proof;
  WrittenCall call = {&checker->checked->task, &checker->paths,       checker->advisor,
                      leftover(checker),       proof->enters_callees, {0}};
  const State *failure = written_call_follow(&call, state);
  if (failure) return refuse(checker, failure, NULL);
  vec_each (obligation, &call.obligations) {
    int index = 0;
    while (index < proof->contracts.count &&
           proof->contracts.items[index].written != obligation->written)
      index++;
    if (index == proof->contracts.count)
      return refuse(checker, state, "the proof lacks a contract for this call");
    if (!reach_contract(checker, index)) return false;
    add_transition(checker, checker->contract_locations[index] - 1, state, &obligation->match);
  }
  return true;
}

static bool check_call(Checker *checker, const State *state) {
  if (checker->paths.executor.heeds_annotations &&
      written_has_contract(checker->checked->task.machine, state->callee))
    return check_written_call(checker, state);
  Choice choice = {0};
  for (int i = checker->checked->task.is_whole_program || checker->proof->leaves_anything;
       i < checker->proof->contracts.count; i++) {
    const Contract *contract = &checker->proof->contracts.items[i];
    if (contract->function == state->callee)
      add_choice(checker, &choice, i, &contract->pre, state->callee->parameter_count, LEFTOVER_ANY);
  }
  Matches matches = {0};
  if (!cover(checker, &state->heap, &choice, &matches))
    return refuse(checker, state, "this call was not shown to meet a precondition");
  vec_each (match, &matches) {
    int index = choice.indexes.items[match->choice];
    const Contract *contract = &checker->proof->contracts.items[index];
    if (!elements_have_chunks(&match->frame))
      return refuse(checker, state, "the callee may overwrite pointers that it does not own");
    if (leftover(checker) != LEFTOVER_ANY && !arguments_stay_held(state, &match->frame))
      return refuse(checker, state, "the callee may lose the last pointer to an argument");
    if (!reach_contract(checker, index)) return false;
    add_transition(checker, checker->contract_locations[index] - 1, state, match);
    vec_each (post, &contract->posts)
      paths_resume(&checker->paths, state, &match->frame, &contract->pre, &match->substitution,
                   post);
  }
  return true;
}

static bool entails_one_of(Checker *checker, const Heap *heap, const Heaps *posts) {
  Choice choice = {0};
  vec_each (post, posts)
    add_choice(checker, &choice, 0, post, heap->slots.count, leftover(checker));
  return cover(checker, heap, &choice, &(Matches){0});
}

static bool check_stop(Checker *checker, int index, State *state) {
  const Checked *checked = checker->checked;
  const Contract *contract = &checker->proof->contracts.items[index];
  if (proof_is_obstacle(checker->scratch, &checked->task, &checked->claim, contract, state))
    return refuse(checker, state, NULL);
  if (state->status == STATE_RUNNING) return check_cut(checker, index, state);
  if (state->status == STATE_CALLING) return check_call(checker, state);
  return state->status == STATE_HALTED || state->is_whole_program ||
         (index == 0 && checker->proof->leaves_anything) ||
         entails_one_of(checker, &state->heap, &contract->posts) ||
         refuse(checker,
                &(State){.obstacle = {.property = PROPERTY_CONTRACTS,
                                      .reason = "the postcondition was not shown to hold"}},
                NULL);
}

static bool check_location(Checker *checker) {
  Source source = checker->checked->sources.items[checker->location];
  arena_reset(checker->scratch);
  paths_start(&checker->paths, state_copy(checker->scratch, source.state));
  for (State *state; (state = paths_next(&checker->paths));)
    if (!check_stop(checker, source.contract, state)) return false;
  return !budget_exhausted(checker->paths.executor.budget) ||
         refuse(checker, source.state, "there are too many paths to follow");
}

static bool posts_are_well_formed(Checker *checker, const Heaps *posts, const Heap *pre) {
  vec_each (post, posts)
    if (post->slots.count != pre->slots.count + 1 || !heap_is_well_formed(checker, post))
      return false;
  return true;
}

static bool is_as_written(const Task *task, const Contract *contract) {
  const WrittenCase *written = contract->written;
  if (!written) return !written_has_contract(task->machine, contract->function);
  return written->function == contract->function &&
         memcmp(&written->pre, &contract->pre, sizeof(Heap)) == 0 &&
         written->posts.items == contract->posts.items &&
         written->posts.count == contract->posts.count;
}

static bool heeds_annotations(const Checker *checker) {
  const Proof *proof = checker->proof;
  const Task *task = &checker->checked->task;
  const WrittenFunction *own = written_function(task->machine, task->function);
  vec_each (contract, &proof->contracts)
    if (!is_as_written(task, contract)) return false;
  if (proof->contracts.items[0].written && (task->is_whole_program || proof->leaves_anything))
    return false;
  return !own || (!own->error.message && proof->cuts != CUT_NOWHERE && !proof->ignores_memory);
}

static bool proof_is_well_formed(Checker *checker) {
  const Proof *proof = checker->proof;
  const Task *task = &checker->checked->task;
  if (proof->contracts.count == 0 || proof->contracts.items[0].function != task->function)
    return false;
  if (checker->paths.executor.heeds_annotations && !heeds_annotations(checker)) return false;
  for (int i = task->is_whole_program; i < proof->contracts.count; i++) {
    const Contract *contract = &proof->contracts.items[i];
    if (contract->pre.slots.count < contract->function->parameter_count ||
        !heap_is_well_formed(checker, &contract->pre) ||
        !posts_are_well_formed(checker, &contract->posts, &contract->pre))
      return false;
  }
  vec_each (invariant, &proof->invariants)
    if (!heap_is_well_formed(checker, &invariant->heap)) return false;
  return posts_are_well_formed(checker, &proof->ensures, &proof->contracts.items[0].pre);
}

static bool check_all(Checker *checker) {
  if (!proof_is_well_formed(checker)) return refuse(checker, NULL, "the proof is not well formed");
  if (!reach_contract(checker, 0)) return false;
  for (; checker->location < checker->checked->sources.count; checker->location++)
    if (!check_location(checker)) return false;
  const Heaps *posts = &checker->proof->contracts.items[0].posts,
              *ensures = &checker->proof->ensures;
  if (ensures->items == posts->items && ensures->count == posts->count) return true;
  vec_each (post, &checker->proof->contracts.items[0].posts) {
    State returned = {.heap = heap_copy(checker->scratch, post)};
    state_assume_types(checker->scratch, &returned);
    if (!entails_one_of(checker, &returned.heap, &checker->proof->ensures))
      return refuse(checker, NULL, "the postcondition was not shown to hold");
  }
  return true;
}

const Checked *check_proof(Arena *arena, const Task *task, const Claim *claim, const Proof *proof,
                           const Advisor *advisor, Budget *budget) {
  Checked *checked = arena_one(arena, Checked);
  *checked = (Checked){*task, *claim, proof,
                       .edges = arena_array(arena, bool, 2 * task->function->code.count)};
  Checker checker = {arena,
                     arena_new(),
                     checked,
                     proof,
                     advisor,
                     proof_paths(task, claim, proof->cuts, budget),
                     arena_array(arena, int, proof->contracts.count),
                     arena_array(arena, int, proof->invariants.count),
                     .location = 0};
  checker.paths.executor.arena = checker.scratch;
  checker.paths.executor.ignores_memory =
      proof->ignores_memory && proof_may_ignore_memory(task, claim);
  checker.paths.executor.is_coarse = proof->is_coarse;
  checker.paths.traced = task->function;
  checker.paths.edges = checked->edges;
  checker.invariants_by_place = arena_array(arena, Ints, proof->invariants.count + 1);
  for (int i = 0; i < proof->invariants.count; i++)
    vec_push(arena, invariants_near(&checker, &proof->invariants.items[i].frames), i);
  check_all(&checker);
  arena_free(checker.scratch);
  return checked;
}

const Finding *checked_obstacle(const Checked *checked) { return checked->obstacle; }
const Task *checked_task(const Checked *checked) { return &checked->task; }
const Claim *checked_claim(const Checked *checked) { return &checked->claim; }
const Proof *checked_proof(const Checked *checked) { return checked->proof; }
const System *checked_system(const Checked *checked) { return &checked->system; }

const int *checked_components(Arena *arena, const Checked *checked) {
  Graph graph = graph_new(arena, checked->system.locations.count);
  vec_each (transition, &checked->system.transitions)
    vec_push(arena, &graph.successors[transition->source], transition->target);
  return graph_cycles(arena, &graph).component;
}

const State *checked_state(const Checked *checked, int location) {
  return checked->sources.items[location].state;
}

int checked_contract(const Checked *checked, int location) {
  return checked->sources.items[location].contract;
}

Debts checked_debts(const Checked *checked, int transition) {
  return checked->debts.items[transition];
}

bool checked_takes_edge(const Checked *checked, int pc, int side) {
  return checked->edges[2 * pc + side];
}

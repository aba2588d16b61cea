// A loop that a function starts with, over copies of its parameters, needs no invariant: going
// round is the same as calling the function with the new values and returning what it returns.
#include "ir/flow.h"
#include "vc/separation/bytes.h"
#include "vc/separation/executor.h"

enum { NO_PARAMETER = -1 };

// For each register, the parameter that it holds at the loop's head. NULL if the code before the
// head does more than to set registers and make room for variables, or may be run again.
static const int *find_sources(Arena *arena, const Program *program, const Function *function,
                               const Loop *loop) {
  int *sources = arena_array(arena, int, function->registers.count);
  for (int i = 0; i < function->registers.count; i++)
    sources[i] = i < function->parameter_count ? i : NO_PARAMETER;
  for (int pc = 0; pc < loop->head; pc++) {
    const Instruction *instruction = &function->code.items[pc];
    Opcode opcode = instruction->opcode;
    if (flow_is_join(program, function, pc) || flow_is_loop_head(program, function, pc))
      return NULL;
    if (opcode == IR_JUMP && instruction->targets[0] == pc + 1) continue;
    if (opcode != IR_MOVE && opcode != IR_UNDEFINED &&
        (opcode != IR_LOCAL || instruction->a.kind != OPERAND_CONSTANT))
      return NULL;
    bool is_copy = opcode == IR_MOVE && instruction->a.kind == OPERAND_REGISTER;
    sources[instruction->result] = is_copy ? sources[instruction->a.index] : NO_PARAMETER;
  }
  return sources;
}

// Such a clause may speak of the first call, and the proof is of each call by itself.
static bool has_inner_clauses(const Function *function) {
  vec_each (point, &function->annotations->points)
    if (point->clauses.count) return true;
  return false;
}

// The arguments of a call that would come to the head just as `round` does, but for its memory.
static bool find_arguments(Executor *executor, const int *sources, const SepState *head,
                           const SepState *round, FoTerms *arguments) {
  const Function *function = executor->root->function;
  const bool *is_live = flow_live_registers(executor->program, function, head->pc);
  *arguments =
      (FoTerms){arena_array(executor->prover->arena, FoTerm *, function->parameter_count + 1),
                function->parameter_count, function->parameter_count};
  for (int i = 0; i < function->registers.count; i++) {
    FoTerm *value = round->registers.items[i];
    if (!is_live[i] || !head->registers.items[i]) continue;
    FoTerm *expected =
        sources[i] == NO_PARAMETER ? head->registers.items[i] : arguments->items[sources[i]];
    if (!value || (expected && !sep_coincide(executor->prover, round, value, expected)))
      return false;
    if (sources[i] != NO_PARAMETER) arguments->items[sources[i]] = value;
  }
  for (int i = 0; i < arguments->count; i++)
    if (!arguments->items[i])
      arguments->items[i] =
          sep_lookup(executor->root->start.bindings, executor->root->contract->entry.items[i]);
  return true;
}

static bool release_locals(SepProver *prover, SepState *state) {
  SepAtoms pieces;
  vec_each (local, &state->locals)
    if (!sep_take_bytes(prover, state, sep_atom_root(*local), sep_term(*local, SEP_SIZE), &pieces))
      return false;
  state->locals = (SepAtoms){0};
  return true;
}

bool loop_run_as_call(Executor *executor, const Activation *activation, const Loop *loop,
                      SepState state, SepStates *exits) {
  const Function *function = activation->function;
  SepProver *prover = executor->prover;
  if (!executor->effort.restarts || activation != executor->root || has_inner_clauses(function))
    return false;
  const int *sources = find_sources(prover->arena, executor->program, function, loop);
  if (!sources) return false;
  executor->has_restarted = true;
  Region region = {executor, activation, .loop = loop};
  region_run(&region, state);
  *exits = region.exits;
  vec_each (round, &region.rounds) {
    FoTerms arguments;
    if (!find_arguments(executor, sources, &state, round, &arguments) ||
        !release_locals(prover, round)) {
      executor->has_restarted = false;
      return false;
    }
    SepStates returns = call_by_contract(executor, *round, function, arguments, loop->position);
    vec_each (end, &returns) {
      end->has_returned = true;
      vec_push(prover->arena, exits, *end);
    }
  }
  return true;
}

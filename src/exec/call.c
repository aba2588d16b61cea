// Calls and returns.
#include "exec/transfer.h"

#include "arith/arith.h"
#include "exec/holding.h"
#include "exec/written/written.h"
#include "heap/contents.h"
#include "heap/facts.h"
#include "ir/flow.h"
#include "ir/pairs.h"

#include <glib.h>

static Scalar result_type(const Transfer *t) {
  return state_frame(t->state)->function->registers.items[t->instruction->result].layout->scalar;
}

// A value as the other side of a call through a cast pointer, or without a prototype, sees it. This
// must not split cases, since a return cannot be tried again.
static Value pass(const Transfer *t, Value value, Scalar from, Scalar to) {
  if (scalar_equal(from, to)) return value;
  if (to.bits > from.bits || from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT)
    return (Value){transfer_fresh(t, to), true};
  int splits = t->state->splits;
  t->state->splits = INT32_MAX;
  value.term = transfer_convert(t, value.term, from, to);
  t->state->splits = splits;
  return value;
}

static Value argument(const Transfer *t, int index, Scalar type) {
  if (index >= t->instruction->arguments.count) return (Value){transfer_fresh(t, type), true};
  const Operand *operand = &t->instruction->arguments.items[index];
  return pass(t, transfer_operand(t, operand), operand->type, type);
}

static void finish_with_choice(const Transfer *t) {
  bool has_result = t->instruction->result != NO_REGISTER;
  // Whether a model succeeds is luck, like that of malloc, and so is recorded as a constant.
  if (has_result && !t->executor->script && result_type(t).kind == SCALAR_BOOL &&
      state_frame(t->state)->function->is_model) {
    Transfer other = transfer_fork(t);
    transfer_record(&other, term_int(1), TERM_NONE);
    transfer_finish(&other, (Value){term_int(1), false});
    transfer_record(t, TERM_ZERO, TERM_NONE);
    transfer_finish(t, (Value){TERM_ZERO, false});
    return;
  }
  transfer_finish(t, (Value){has_result ? transfer_choose(t, result_type(t)) : TERM_NONE, false});
}

static void finish_with_unknown_number(const Transfer *t) {
  Value result = {0};
  if (t->instruction->result != NO_REGISTER) result.term = transfer_fresh(t, result_type(t));
  vec_each (operand, &t->instruction->arguments)
    result.undefined |= transfer_operand(t, operand).undefined;
  transfer_finish(t, result);
}

static int64_t constant_string_size(const Transfer *t, Value pointer) {
  Term root = term_root(pointer.term);
  const Global *global = root && !pointer.undefined ? machine_global_at(t->machine, root) : NULL;
  if (!global || !global->is_constant || global->is_external) return 0;
  Term offset = term_subtract(pointer.term, root);
  if (!term_is_constant(offset) || !num_fits_int64(term_constant(offset))) return 0;
  int64_t start = num_int64(term_constant(offset)), end = start;
  vec_each (byte, &global->initializers) {
    if (byte->value.kind != OPERAND_CONSTANT || byte->value.type.bits != 8 || byte->shift) return 0;
    end += byte->offset == end && num_sign(byte->value.value);
  }
  return start >= 0 && end < global->size ? end - start + 1 : 0;
}

// A string whose end is known needs no loop, and so no invariant.
static void measure_string(const Transfer *t, Value pointer) {
  if (!transfer_expose(t, pointer.term)) return;
  Term root = term_root(pointer.term), size = TERM_NONE;
  const Chunk *chunk = root ? heap_chunk_at(t->heap, root) : NULL;
  if (chunk && !pointer.undefined && !t->executor->ignores_memory)
    size = chunk_string_size(&t->heap->facts, chunk, term_subtract(pointer.term, chunk->address));
  Scalar distance = {SCALAR_SIGNED, t->machine->program->pointer_bits};
  heap_assume_range(t->arena, t->heap, size, distance);
  transfer_finish(t, (Value){size ? size : term_int(constant_string_size(t, pointer)), false});
}

static void recognise_string(const Transfer *t, Value pointer) {
  if (!transfer_expose(t, pointer.term)) return;
  Term root = term_root(pointer.term);
  const Chunk *chunk = root ? heap_chunk_at(t->heap, root) : NULL;
  Term start = chunk ? term_subtract(pointer.term, chunk->address) : TERM_NONE;
  bool is_string = chunk && !pointer.undefined && !t->executor->ignores_memory &&
                   chunk_holds_string(&t->heap->facts, chunk, start);
  Term size = is_string ? chunk_string_size(&t->heap->facts, chunk, start) : TERM_NONE;
  transfer_finish(t,
                  (Value){term_int(is_string ? 2 - (size && term_is_constant(size)) : 0), false});
}

static int text_length(Num number, Num base) {
  int length = 1 + (num_sign(number) < 0);
  while (num_sign(number = num_quotient(number, base))) length++;
  return length;
}

static void measure_number(const Transfer *t, Term number) {
  Term base = transfer_operand(t, &t->instruction->arguments.items[1]).term;
  Interval bounds = term_root(number) ? (Interval){0} : arith_bounds(&t->heap->facts, number);
  int most = 0;
  if (bounds.has_low && bounds.has_high && term_lt(term_int(1), base) == TERM_TRUE)
    most = MAX(text_length(bounds.low, term_constant(base)),
               text_length(bounds.high, term_constant(base)));
  transfer_finish(t, (Value){term_int(most), false});
}

static void assume(const Transfer *t, Value condition) {
  if (!transfer_expose(t, condition.term)) return;
  Term fact = term_ne(condition.term, TERM_ZERO);
  // An unwatched fault may have ended some executions, leaks and all, that this would discard.
  // A model discards only choices that it never has.
  if (properties_have(t->executor->watched, PROPERTY_LEAKS) &&
      !state_frame(t->state)->function->is_model && !heap_implies(t->heap, fact)) {
    Transfer discarded = transfer_fork(t);
    discarded.state->status = STATE_HALTED;
    transfer_emit(&discarded);
  }
  // A scripted run claims to be a real one, which it is not if an assumption can fail.
  if (t->executor->script && !heap_implies(t->heap, fact))
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "an assumption may fail"});
  else if (heap_assume(t->arena, t->heap, fact)) transfer_finish(t, (Value){0});
}

// The contract of a function that is recursive or annotated also serves its callers.
static void require_outermost(const Transfer *t) {
  const State *state = t->state;
  const Function *function = state->frames.items[0].function;
  if (state->frames.count == 2 && !state->is_whole_program && !t->executor->script &&
      !function->annotations && !flow_is_recursive(t->machine->program, function))
    transfer_finish(t, (Value){0});
  else
    transfer_stuck(
        t, (Obstacle){PROPERTY_COUNT, .reason = "va_start outside a direct call is not modelled"});
}

static void call_intrinsic(const Transfer *t, Intrinsic intrinsic) {
  const Instruction *instruction = t->instruction;
  bool takes_argument = intrinsic != INTRINSIC_NONDET && intrinsic != INTRINSIC_HALT &&
                        intrinsic != INTRINSIC_FAIL && intrinsic != INTRINSIC_IS_EXACT &&
                        intrinsic != INTRINSIC_IN_OUTERMOST;
  if (takes_argument && instruction->arguments.count == 0) {
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "this call lacks its argument"});
    return;
  }
  const Operand *operand = instruction->arguments.items;
  Value first = takes_argument ? transfer_operand(t, operand) : (Value){0};
  switch (intrinsic) {
  case INTRINSIC_MALLOC:
    first.term = transfer_convert(t, first.term, operand->type,
                                  (Scalar){SCALAR_UNSIGNED, t->machine->program->pointer_bits});
    transfer_malloc(t, first);
    break;
  case INTRINSIC_FREE: transfer_free(t, first, false); break;
  case INTRINSIC_BLOCK_SIZE: transfer_free(t, first, true); break;
  case INTRINSIC_APART: transfer_apart(t); break;
  case INTRINSIC_NONDET: finish_with_choice(t); break;
  case INTRINSIC_ASSUME: assume(t, first); break;
  case INTRINSIC_IS_EXACT:
    transfer_finish(t, (Value){term_int(t->executor->script != NULL), false});
    break;
  case INTRINSIC_KNOWN_SIZE: measure_string(t, first); break;
  case INTRINSIC_IS_KNOWN_STRING: recognise_string(t, first); break;
  case INTRINSIC_KNOWN_DIGITS: measure_number(t, first.term); break;
  case INTRINSIC_LEAVE: transfer_leave(t, first); break;
  case INTRINSIC_IN_OUTERMOST: require_outermost(t); break;
  case INTRINSIC_SWAP_ERROR:
  case INTRINSIC_UNSPECIFIED: finish_with_unknown_number(t); break;
  default:
    if (intrinsic == INTRINSIC_FAIL) {
      transfer_fault(t, PROPERTY_ASSERTIONS, "this assertion may fail");
      break;
    }
    t->state->status = STATE_HALTED;
    transfer_emit(t);
  }
}

static void call_unknown(const Transfer *t, Value target, const Function *callee) {
  if (t->executor->is_permissive || (callee && pair_of(t->machine->program, callee)) ||
      (heap_implies(t->heap, term_callback(target.term, TERM_NONE)) &&
       heap_implies(t->heap, term_ne(target.term, TERM_ZERO))))
    finish_with_choice(t);
  else if (callee)
    transfer_stuck(t,
                   (Obstacle){PROPERTY_COUNT, "this depends on %s(), which has no body or contract",
                              .subject = callee->name});
  else
    transfer_stuck(t,
                   (Obstacle){PROPERTY_COUNT, "the function that this pointer calls is not known",
                              .need = NEED_CALLBACK, .pointer = target.term});
}

// A contract does not tell a longjmp from an exit, which needs no target and ends no variable.
static bool would_hide_a_jump(const Transfer *t, const Function *callee) {
  const Program *program = t->machine->program;
  if (!t->state->is_whole_program && !properties_have(t->executor->watched, PROPERTY_LEAKS))
    return false;
  vec_each (index, &flow_reach(program, callee)->functions)
    if (program->functions.items[*index]->intrinsic == INTRINSIC_LEAVE) return true;
  return false;
}

// Nor does it tell what is read from what is written. The arguments are the last slots.
static bool would_hide_a_write_to_a_constant(const Transfer *t, const Function *callee) {
  if (!properties_have(t->executor->watched, PROPERTY_MEMORY)) return false;
  const Program *program = t->machine->program;
  const Value *arguments = &t->heap->slots.items[t->heap->slots.count - callee->parameter_count];
  Heap memory = *t->heap;
  memory.slots.count = memory.facts.count = 0;
  vec_each (chunk, &t->heap->chunks) {
    if (chunk->storage != STORAGE_STACK || !state_has_constant_local(t->machine, t->state, chunk))
      continue;
    Term root = term_root(chunk->address);
    if (heap_count_uses(&memory, root) > 1 &&
        flow_may_write_through(program, callee, FLOW_STORED_POINTER))
      return true;
    for (int i = 0; i < callee->parameter_count; i++)
      if (arguments[i].term && term_mentions(arguments[i].term, root) &&
          flow_may_write_through(program, callee, i))
        return true;
  }
  return false;
}

static Obstacle obstacle_to_contract(const Transfer *t, const Function *callee) {
  if (would_hide_a_jump(t, callee))
    return (Obstacle){PROPERTY_COUNT, "a longjmp out of %s() is not modelled here",
                      .subject = callee->name};
  if (would_hide_a_write_to_a_constant(t, callee))
    return (Obstacle){PROPERTY_MEMORY, "%s may write to a const local", .subject = callee->name};
  return (Obstacle){0};
}

void transfer_call(const Transfer *t, Value target) {
  if (target.term == TERM_ZERO ||
      (target.undefined && properties_have(t->executor->watched, PROPERTY_MEMORY))) {
    transfer_fault(t, PROPERTY_MEMORY, "this call may go through a null or uninitialised pointer");
    return;
  }
  const Function *callee = state_callee(t->machine, t->state, target.term);
  if (callee && !holding_note_call(t, callee)) return;
  if (callee && callee->intrinsic) {
    call_intrinsic(t, callee->intrinsic);
    return;
  }
  bool is_written =
      callee && t->executor->heeds_annotations && written_has_contract(t->machine, callee);
  if (!callee || (callee->code.count == 0 && !is_written)) {
    call_unknown(t, target, callee);
    return;
  }
  for (int i = 0; i < callee->parameter_count; i++) {
    Value value = argument(t, i, callee->registers.items[i].layout->scalar);
    vec_push(t->arena, &t->heap->slots, value);
  }
  State *state = t->state;
  bool is_recursive = t->executor->uses_contracts && flow_is_recursive(t->machine->program, callee);
  if (is_written || (is_recursive && state->warm_up == 0)) {
    Obstacle obstacle = obstacle_to_contract(t, callee);
    if (obstacle.reason) {
      t->heap->slots.count -= callee->parameter_count;
      transfer_stuck(t, obstacle);
      return;
    }
    state->status = STATE_CALLING;
    state->callee = callee;
  } else {
    state->warm_up -= is_recursive;
    state_push_frame(t->arena, t->machine, state, callee);
  }
  state->has_moved = true;
  transfer_emit(t);
}

static void finish_call(const Transfer *t, const Function *callee, Value result) {
  if (t->instruction->result != NO_REGISTER)
    result = result.term && callee->result ? pass(t, result, callee->result->scalar, result_type(t))
                                           : (Value){transfer_fresh(t, result_type(t)), true};
  transfer_finish(t, result);
}

void exec_finish_call(Executor *executor, State *state, const Function *callee) {
  executor->successors.count = 0;
  state->status = STATE_RUNNING;
  Value result = state->heap.slots.items[--state->heap.slots.count];
  finish_call(&(Transfer){executor, executor->arena, executor->machine, state, &state->heap,
                          frame_instruction(state_frame(state))},
              callee, result);
}

void transfer_return(const Transfer *t, Value result) {
  if (!holding_allows_return(t) || !transfer_release_frame(t)) return;
  State *state = t->state;
  Frame frame = state->frames.items[--state->frames.count];
  t->heap->slots.count = frame.base;
  state->has_moved = true;
  if (state->frames.count) {
    Transfer caller = *t;
    caller.instruction = frame_instruction(state_frame(state));
    finish_call(&caller, frame.function, result);
    return;
  }
  const Function *at_exit = t->machine->program->at_exit;
  if (state->is_whole_program && at_exit && frame.function != at_exit) {
    state_push_frame(t->arena, t->machine, state, at_exit);
  } else {
    state->status = STATE_RETURNED;
    vec_push(t->arena, &t->heap->slots, state->is_whole_program ? (Value){0} : result);
  }
  transfer_emit(t);
}

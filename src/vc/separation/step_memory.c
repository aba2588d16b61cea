// The instructions and intrinsic functions that use memory.
#include "vc/separation/access.h"
#include "vc/separation/bytes.h"
#include "vc/separation/establish.h"
#include "vc/separation/executor.h"

static bool is_near_memory(const SepProver *prover, const SepState *state, FoTerm *address) {
  SepSum distance;
  vec_each (chunk, &state->chunks)
    if ((*chunk)->kind <= SEP_ARRAY &&
        sep_is_based_on(prover->logic, state->aliases, address, sep_atom_root(*chunk), &distance))
      return true;
  return false;
}

bool step_reopen(Region *region, SepState state, FoTerm *address, bool has_failed) {
  SepProver *prover = region->executor->prover;
  if (!has_failed && is_near_memory(prover, &state, address)) return false;
  const SepAtom *folded = sep_find_folded(prover, &state, address, has_failed);
  SepStates opened;
  if (!folded || !sep_open(prover, state, folded, &opened)) return false;
  vec_each (next, &opened) vec_push(prover->arena, &region->pending, *next);
  return true;
}

const Global *executor_global_at(const Executor *executor, const SepState *state, FoTerm *address,
                                 int64_t size) {
  FoLogic *logic = executor->prover->logic;
  SepSum sum = sep_difference(logic, state->aliases, address, NULL);
  vec_each (summand, &sum.summands) {
    int index = sep_index_of(executor->theory->globals, summand->term);
    const Global *global = index < 0 ? NULL : &executor->program->globals.items[index];
    if (global && !global->is_external &&
        sep_proves(executor->prover, state,
                   sep_is_within(logic, address, integer_number(logic, num(size)), summand->term,
                                 integer_number(logic, num(global->size)))))
      return global;
  }
  return NULL;
}

static void fault(Region *region, const SepState *state, const Instruction *instruction,
                  FoTerm *address, const char *verb) {
  SepProver *prover = region->executor->prover;
  FoTerm *is_null = sep_equal(prover->logic, sep_base(prover, state, address),
                              integer_number(prover->logic, num(0)));
  bool is_named = instruction->text && !region->activation->function->is_model;
  executor_fault(region->executor, state, PROPERTY_MEMORY, region_position(region, instruction),
                 "%s may be %s %s",
                 is_named ? arena_format(prover->arena, "'%s'", instruction->text) : "a pointer",
                 verb,
                 sep_knows(prover, state, is_null) ? "while it is null"
                                                   : "where the function owns no such memory");
}

static void fail_at(Region *region, SepState state, const Instruction *instruction, FoTerm *address,
                    const char *verb) {
  if (!step_reopen(region, state, address, true)) fault(region, &state, instruction, address, verb);
}

static bool is_in_constant_local(FoLogic *logic, const SepState *state, FoTerm *address) {
  SepSum sum = sep_difference(logic, state->aliases, address, NULL);
  vec_each (local, &state->locals)
    vec_each (summand, &sum.summands)
      if ((*local)->origin->is_constant && summand->term == sep_atom_root(*local)) return true;
  return false;
}

static void finish_write(Region *region, SepState state, const Instruction *instruction,
                         FoTerm *address, FoTerm *size) {
  if (!instruction->is_constant &&
      is_in_constant_local(region->executor->prover->logic, &state, address)) {
    executor_fault(region->executor, &state, PROPERTY_MEMORY, region_position(region, instruction),
                   "a constant may be written");
    return;
  }
  assigns_check_write(region->executor, &state, (SepRange){address, size},
                      region_position(region, instruction));
  step_finish(region, state, instruction, NULL);
}

static const SepAtom *new_block(Region *region, SepState *state, const Instruction *instruction,
                                FoTerm *size, const char *text) {
  SepProver *prover = region->executor->prover;
  FoLogic *logic = prover->logic;
  SepOrigin origin = {region_position(region, instruction), .text = text,
                      .is_constant = instruction->is_constant};
  SepAtom atom = {SEP_BYTES, fo_terms(logic, fo_variable(logic, "block", logic->integer), size),
                  .origin = arena_copy(prover->arena, &origin, sizeof origin)};
  sep_acquire(prover, state, sep_atom(logic, atom));
  vec_push(prover->arena, &region->executor->new_blocks, {sep_atom_root(&atom), size});
  atom.kind = SEP_BLOCK;
  return sep_atom(logic, atom);
}

bool step_release(Region *region, SepState *state, const Instruction *instruction,
                  FoTerm *address) {
  SepProver *prover = region->executor->prover;
  const SepAtom *local = NULL;
  vec_each (candidate, &state->locals)
    if (!address || sep_atom_root(*candidate) == address) local = *candidate;
  SepAtoms pieces;
  if (local &&
      sep_take_bytes(prover, state, sep_atom_root(local), sep_term(local, SEP_SIZE), &pieces)) {
    sep_atoms_remove(prover->logic, &state->locals, local);
    return true;
  }
  if (!local || !step_reopen(region, *state, sep_atom_root(local), true))
    executor_fault(region->executor, state, PROPERTY_MEMORY, region_position(region, instruction),
                   "the variable '%s' ends while its memory is part of another structure",
                   local ? local->origin->text : "");
  return false;
}

static void load(Region *region, SepState state, const Instruction *instruction, FoTerm *address) {
  SepProver *prover = region->executor->prover;
  FoTerm *value = sep_load(prover, &state, address, instruction->type);
  FoTerm *size = integer_number(prover->logic, num(scalar_bytes(instruction->type, 0)));
  if (!value &&
      executor_global_at(region->executor, &state, address, scalar_bytes(instruction->type, 0)) &&
      !sep_locate(prover, &state, address, size))
    value = sep_any(prover, &state, NULL, instruction->type);
  if (value) step_finish(region, state, instruction, value);
  else if (!sep_locate(prover, &state, address, size))
    fail_at(region, state, instruction, address, "read");
  else
    executor_fault(region->executor, &state, PROPERTY_INITIALIZATION,
                   region_position(region, instruction),
                   "this may read memory that is not initialised with a value of that type");
}

static void store(Region *region, SepState state, const Instruction *instruction, FoTerm *address) {
  FoTerm *value = operand_value(region, &state, instruction, &instruction->b);
  const Global *global =
      executor_global_at(region->executor, &state, address, scalar_bytes(instruction->type, 0));
  if (global && global->is_constant)
    executor_fault(region->executor, &state, PROPERTY_MEMORY, region_position(region, instruction),
                   "a constant may be written");
  else if ((global && global_is_private(global)) ||
           sep_store(region->executor->prover, &state, address, instruction->type, value))
    finish_write(
        region, state, instruction, address,
        integer_number(region->executor->prover->logic, num(scalar_bytes(instruction->type, 0))));
  else fail_at(region, state, instruction, address, "written");
}

static void access(Region *region, SepState state, const Instruction *instruction,
                   FoTerm *address) {
  Position position = region_position(region, instruction);
  if (instruction->shift || instruction->type.bits % 8 || instruction->is_volatile)
    executor_fault(region->executor, &state, PROPERTY_CONTRACTS, position,
                   "bit-fields and volatile objects are not supported under a heap contract");
  (instruction->opcode == IR_LOAD ? load : store)(region, state, instruction, address);
}

static bool are_apart(SepProver *prover, SepState state, SepRange a, SepRange b) {
  SepAtoms pieces;
  return sep_take_bytes(prover, &state, a.start, a.size, &pieces) &&
         sep_take_bytes(prover, &state, b.start, b.size, &pieces);
}

static void copy(Region *region, SepState state, const Instruction *instruction, FoTerm *to) {
  SepProver *prover = region->executor->prover;
  FoTerm *from = operand_value(region, &state, instruction, &instruction->b);
  FoTerm *size = operand_value(region, &state, instruction, &instruction->c);
  if (step_reopen(region, state, from, false)) return;
  SepState next = state;
  if (!sep_copy(prover, &next, to, from, size)) {
    if (!step_reopen(region, state, from, true)) fail_at(region, state, instruction, to, "copied");
  } else if (instruction->forbids_overlap && !sep_coincide(prover, &state, to, from) &&
             !are_apart(prover, state, (SepRange){to, size}, (SepRange){from, size})) {
    executor_fault(region->executor, &state, PROPERTY_MEMORY, region_position(region, instruction),
                   "the source and the target of a copy may overlap");
  } else {
    finish_write(region, next, instruction, to, size);
  }
}

static void check_apart(Region *region, SepState state, const Instruction *call) {
  FoTerm *terms[4];
  for (int i = 0; i < 4; i++)
    terms[i] = operand_value(region, &state, call, &call->arguments.items[i]);
  if (are_apart(region->executor->prover, state, (SepRange){terms[0], terms[1]},
                (SepRange){terms[2], terms[3]}))
    step_finish(region, state, call, NULL);
  else
    executor_fault(region->executor, &state, PROPERTY_MEMORY, region_position(region, call),
                   "the source and the target of a copy may overlap");
}

static void fill(Region *region, SepState state, const Instruction *instruction, FoTerm *address) {
  SepProver *prover = region->executor->prover;
  FoTerm *byte = operand_value(region, &state, instruction, &instruction->b);
  bool is_zero = !instruction->is_volatile && sep_coincide(prover, &state, byte, NULL);
  FoTerm *size = operand_value(region, &state, instruction, &instruction->c);
  if (sep_fill(prover, &state, address, size, is_zero))
    finish_write(region, state, instruction, address, size);
  else fail_at(region, state, instruction, address, "written");
}

void step_memory(Region *region, SepState state, const Instruction *instruction) {
  FoLogic *logic = region->executor->prover->logic;
  FoTerm *a = operand_value(region, &state, instruction, &instruction->a);
  if (instruction->opcode == IR_LOCAL) {
    if (!sep_proves(
            region->executor->prover, &state,
            sep_at_most(logic, a, integer_number(logic, region->executor->prover->largest_object))))
      executor_fault(region->executor, &state, PROPERTY_MEMORY,
                     region_position(region, instruction), "this array may be too large");
    const char *name = instruction->text ? instruction->text : "a temporary";
    sep_atoms_add(logic, &state.locals, new_block(region, &state, instruction, a, name));
    step_finish(region, state, instruction, sep_atom_root(*vec_last(&state.locals)));
    return;
  }
  if (instruction->opcode == IR_RELEASE) {
    if (step_release(region, &state, instruction, a)) step_finish(region, state, instruction, NULL);
    return;
  }
  FoTerm *address = instruction->opcode <= IR_STORE ? sep_shift(logic, a, instruction->offset) : a;
  if (step_reopen(region, state, address, false)) return;
  if (instruction->opcode == IR_COPY) copy(region, state, instruction, address);
  else if (instruction->opcode == IR_FILL) fill(region, state, instruction, address);
  else access(region, state, instruction, address);
}

static void allocate(Region *region, SepState state, const Instruction *call, FoTerm *size) {
  SepProver *prover = region->executor->prover;
  if (!region->executor->program->malloc_never_fails)
    step_finish(region, state, call, integer_number(prover->logic, num(0)));
  const SepAtom *block = new_block(region, &state, call, size, "malloc");
  sep_acquire(prover, &state, block);
  step_finish(region, state, call, sep_atom_root(block));
}

// Frees the block, or else only gives its size.
static void use_block(Region *region, SepState state, const Instruction *call, FoTerm *address,
                      bool frees) {
  SepProver *prover = region->executor->prover;
  FoTerm *zero = integer_number(prover->logic, num(0));
  FoTerm *is_null = sep_equal(prover->logic, address, zero);
  if (!sep_knows(prover, &state, fo_not(prover->logic, is_null))) {
    SepState null = state;
    sep_assume(prover, &null, is_null);
    sep_unfold_decided(prover, &null, address);
    step_finish(region, null, call, frees ? NULL : zero);
    if (sep_knows(prover, &state, is_null)) return;
    sep_assume(prover, &state, fo_not(prover->logic, is_null));
  }
  if (step_reopen(region, state, address, false)) return;
  SepState rest = state;
  SepAtoms pieces;
  const SepAtom *block = sep_take_block(prover, &rest, address);
  if (block && !frees) step_finish(region, state, call, sep_term(block, SEP_SIZE));
  else if (block && sep_take_bytes(prover, &rest, address, sep_term(block, SEP_SIZE), &pieces))
    finish_write(region, rest, call, address, sep_term(block, SEP_SIZE));
  else fail_at(region, state, call, address, "freed");
}

static bool is_reached(const SepProver *prover, const SepState *state, FoTerms pointers,
                       const SepAtom *chunk) {
  int64_t distance;
  vec_each (pointer, &pointers)
    if (*pointer && sep_distance(prover, state, *pointer, sep_atom_root(chunk), &distance))
      return true;
  return false;
}

// The program may stop while it holds memory, but not after it has lost some.
static void halt(Region *region, SepState state, const Instruction *call) {
  Executor *executor = region->executor;
  SepProver *prover = executor->prover;
  FoTerms pointers = executor->root->start.bindings.to, registers = state.registers;
  vec_unshare(prover->arena, &pointers);
  for (const Activation *frame = region->activation; frame; frame = frame->caller) {
    for (int i = 0; i < registers.count; i++)
      if (frame->function->registers.items[i].name)
        vec_push(prover->arena, &pointers, registers.items[i]);
    registers = frame->caller_registers;
  }
  SepAtoms lost = state.chunks;
  for (int i = 0; i < lost.count; i++) {
    const SepAtom *chunk = lost.items[i];
    bool is_held = chunk->kind == SEP_HINT || !sep_atom_root(chunk) ||
                   is_reached(prover, &state, pointers, chunk);
    if (!is_held) continue;
    if (chunk->kind != SEP_HINT)
      vec_each (term, &chunk->terms)
        if (fo_sort_equal((*term)->sort, prover->logic->integer))
          vec_push(prover->arena, &pointers, *term);
    sep_atoms_remove(prover->logic, &lost, chunk);
    i = -1;
  }
  vec_each (chunk, &lost)
    if ((*chunk)->kind >= SEP_BLOCK && !sep_is_empty(prover, &state, *chunk))
      executor_fault(executor, &state, PROPERTY_LEAKS, region_position(region, call),
                     "memory may have been lost before the program stops here");
}

static bool has_argument(const Instruction *call, ScalarKind kind, int bits) {
  return call->arguments.count &&
         scalar_equal(call->arguments.items[0].type, (Scalar){(uint8_t)kind, (uint8_t)bits});
}

void step_intrinsic(Region *region, SepState state, const Instruction *call, Intrinsic intrinsic) {
  Executor *executor = region->executor;
  SepProver *prover = executor->prover;
  int bits = executor->program->pointer_bits;
  Position position = region_position(region, call);
  FoTerm *zero = integer_number(prover->logic, num(0));
  FoTerm *argument =
      call->arguments.count ? operand_value(region, &state, call, call->arguments.items) : zero;
  Scalar type =
      call->result == NO_REGISTER
          ? (Scalar){SCALAR_POINTER, (uint8_t)bits}
          : sep_register_type(executor->program, region->activation->function, call->result);
  if (intrinsic == INTRINSIC_MALLOC && has_argument(call, SCALAR_UNSIGNED, bits) &&
      type.kind == SCALAR_POINTER) {
    allocate(region, state, call, argument);
  } else if ((intrinsic == INTRINSIC_FREE || intrinsic == INTRINSIC_BLOCK_SIZE) &&
             has_argument(call, SCALAR_POINTER, bits)) {
    use_block(region, state, call, argument, intrinsic == INTRINSIC_FREE);
  } else if (intrinsic == INTRINSIC_NONDET || intrinsic == INTRINSIC_SWAP_ERROR) {
    FoTerm *any = sep_any(prover, &state, NULL, type);
    step_finish(region, state, call, any);
  } else if (intrinsic == INTRINSIC_IS_EXACT || intrinsic == INTRINSIC_KNOWN_SIZE ||
             intrinsic == INTRINSIC_KNOWN_DIGITS || intrinsic == INTRINSIC_IS_KNOWN_STRING) {
    step_finish(region, state, call, zero);
  } else if (intrinsic == INTRINSIC_APART) {
    check_apart(region, state, call);
  } else if (intrinsic == INTRINSIC_ASSUME) {
    sep_assume(prover, &state, integer_truth(prover->logic, argument));
    step_finish(region, state, call, NULL);
  } else if (intrinsic == INTRINSIC_FAIL &&
             properties_have(executor->properties, PROPERTY_ASSERTIONS)) {
    if (!sep_insists(prover, &state, prover->logic->falsity))
      executor_fault(executor, &state, PROPERTY_ASSERTIONS, position, "this assertion may fail");
  } else if (intrinsic == INTRINSIC_HALT || intrinsic == INTRINSIC_FAIL) {
    if (properties_have(executor->properties, PROPERTY_LEAKS)) halt(region, state, call);
  } else {
    executor_fault(executor, &state, PROPERTY_CONTRACTS, position,
                   "this call is not supported under a heap contract");
  }
}

#include "ir/machine/intrinsic.h"

#include "ir/machine/access.h"
#include "ir/machine/choices.h"
#include "ir/machine/leaks.h"
#include "ir/machine/operate.h"
#include "ir/machine/repeat.h"
#include "ir/machine/walk.h"

#include <assert.h>
#include <errno.h>

// With no prototype, the types of argument and result can be other than the function's own.
static Value argument(Machine *machine, int index, Scalar type) {
  const Frame *frame = machine_frame(machine);
  if (index >= frame->instruction->arguments.count)
    machine_unmodelled(machine, "a library function is called with too few arguments");
  const Operand *operand = &frame->instruction->arguments.items[index];
  if (operand->type.kind == SCALAR_FLOAT)
    machine_unmodelled(machine, "a library function is called with an argument of the wrong type");
  Value scratch;
  return operate_convert(
      machine, operand->type, type,
      operate_operand(machine, machine->registers + frame->first_register, operand, &scratch));
}

static Num swap_error(Machine *machine, Num error) {
  Num earlier = machine->pending_error;
  if (!num_equal(earlier, error)) repeat_forget(machine, 0);
  machine->pending_error = error;
  return earlier;
}

static Value fail_to_allocate(Machine *machine) {
  swap_error(machine, num(ENOMEM));
  return value_number(num(0));
}

// A block that the addresses have no room for is refused, whatever the input chose.
static Value allocate(Machine *machine, Scalar type) {
  Scalar pointer_type = machine_pointer_type(machine);
  Value size = argument(machine, 0, (Scalar){SCALAR_UNSIGNED, pointer_type.bits});
  bool never_fails = machine->program->malloc_never_fails;
  if (type.kind != SCALAR_VOID && (type.bits != pointer_type.bits || type.kind == SCALAR_FLOAT))
    machine_unmodelled(machine, "'malloc' is declared with a result that cannot hold a pointer");
  if (num_sign(choices_next(machine, (Scalar){SCALAR_BOOL, 8}))) {
    if (never_fails) machine_stop(machine, RUN_DISCARDED, "the input makes malloc fail");
    return fail_to_allocate(machine);
  }
  walk_recycle_dead_blocks(machine);
  Block *block = (never_fails ? block_new : block_try_new)(machine, BLOCK_HEAP, size.number);
  if (!block) return fail_to_allocate(machine);
  block->birth = machine_place(machine);
  return operate_address(machine, block, num(0), type.kind == SCALAR_VOID ? pointer_type : type);
}

static Block *block_to_free(Machine *machine) {
  Value pointer = argument(machine, 0, machine_pointer_type(machine));
  const Instruction *call = machine_frame(machine)->instruction;
  return access_to_free(machine, &pointer, call->a.kind == OPERAND_FUNCTION ? call->text : NULL);
}

static void check_apart(Machine *machine) {
  Scalar type = machine_pointer_type(machine);
  Location starts[2];
  int64_t sizes[2];
  for (int i = 0; i < 2; i++) {
    Value pointer = argument(machine, 2 * i, type);
    starts[i] = access_bytes(machine, ACCESS_READ, &pointer, 0, 1, NULL);
    sizes[i] = num_int64(argument(machine, 2 * i + 1, (Scalar){SCALAR_SIGNED, 64}).number);
  }
  access_check_apart(machine, starts[0], sizes[0], starts[1], sizes[1]);
}

Value intrinsic_execute(Machine *machine, Intrinsic intrinsic, Scalar type) {
  Value nothing = {.undefined = scalar_mask(type)};
  switch (intrinsic) {
  case INTRINSIC_MALLOC: return allocate(machine, type);
  case INTRINSIC_FREE: {
    Block *block = block_to_free(machine);
    if (block) block_end(machine, block);
    return nothing;
  }
  case INTRINSIC_BLOCK_SIZE: {
    Block *block = block_to_free(machine);
    if (!block) return value_number(num(0));
    leaks_let_go(machine, block);
    return value_number(num(block->size));
  }
  case INTRINSIC_NONDET:
    return type.kind == SCALAR_VOID ? nothing : value_number(choices_next(machine, type));
  case INTRINSIC_ASSUME:
    if (num_is(argument(machine, 0, (Scalar){SCALAR_UNBOUNDED, 64}).number, 0))
      machine_stop(machine, RUN_DISCARDED, "an assumption does not hold");
    return nothing;
  case INTRINSIC_IS_KNOWN_STRING:
  case INTRINSIC_KNOWN_DIGITS:
  case INTRINSIC_KNOWN_SIZE: return value_number(num(0));
  case INTRINSIC_APART: check_apart(machine); return nothing;
  case INTRINSIC_IS_EXACT: return value_number(num(1));
  case INTRINSIC_SWAP_ERROR:
    return value_number(
        swap_error(machine, argument(machine, 0, (Scalar){SCALAR_SIGNED, 32}).number));
  case INTRINSIC_UNSPECIFIED:
    machine_unmodelled(machine, "the exact result of this function is not modelled");
  case INTRINSIC_LEAVE: machine_unmodelled(machine, "what follows a longjmp is not modelled");
  case INTRINSIC_IN_OUTERMOST:
    machine_unmodelled(machine, "va_start outside a direct call is not modelled");
  case INTRINSIC_HALT: machine_stop(machine, RUN_ENDED, NULL);
  default:
    assert(intrinsic == INTRINSIC_FAIL);
    machine_fault(machine, PROPERTY_ASSERTIONS, NULL, "an assertion fails");
  }
}

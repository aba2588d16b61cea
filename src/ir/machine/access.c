#include "ir/machine/access.h"

#include "ir/evaluate.h"
#include "ir/machine/operate.h"

#include <inttypes.h>

// A field of the null pointer is still the null pointer to whoever reads the message.
enum { NEAR_NULL = 4096 };

typedef struct {
  Machine *machine;
  const Value *pointer;
  const char *text;
  const char *verb; // such as "read"
  bool is_write;
} Use;

static _Noreturn void fault(const Use *use, const char *circumstance, const char *detail) {
  Machine *machine = use->machine;
  const Function *model = machine_model(machine);
  const char *subject = "a pointer";
  if (machine_frame(machine)->instruction->opcode == IR_COPY)
    subject = use->is_write ? "the target of a copy" : "the source of a copy";
  if (model && g_str_has_prefix(model->name, "__model_"))
    subject = "a pointer passed to the C library";
  else if (model)
    subject = arena_format(machine->messages, "a pointer passed to '%s'", model->name);
  else if (use->text) subject = arena_format(machine->messages, "'%s'", use->text);
  machine_fault(machine, PROPERTY_MEMORY, detail, "%s is %s %s", subject, use->verb, circumstance);
}

static const char *line_text(const Use *use, Position position) {
  return position_line_text(use->machine->messages, position, machine_place(use->machine).position);
}

static const char *block_text(const Use *use, const Block *block) {
  Arena *arena = use->machine->messages;
  if (block->name) return arena_format(arena, block->name[0] == '"' ? "%s" : "'%s'", block->name);
  switch (block->kind) {
  case BLOCK_LOCAL: return "an object on the stack";
  case BLOCK_CALLBACK: return "a function";
  case BLOCK_ARGUMENTS: return "an argument of main";
  default:
    if (!block->birth.function) return "the caller's block";
    return arena_format(arena, "the block allocated at %s", line_text(use, block->birth.position));
  }
}

static const char *points_to(const Use *use, const Block *block) {
  return arena_format(use->machine->messages, "it points to %s", block_text(use, block));
}

static _Noreturn void fault_dead(const Use *use, const Block *block) {
  Arena *arena = use->machine->messages;
  const char *line = line_text(use, block->death);
  if (block->kind == BLOCK_HEAP)
    fault(use, "after it was freed", arena_format(arena, "freed at %s", line));
  fault(use, "after its object went out of scope",
        arena_format(arena, "the life of %s ended at %s", block_text(use, block), line));
}

// The pointer's block, which is live. An undefined offset into a known block is judged by its
// value, since `table[undefined & 1]` is never a fault.
static Block *live_block(const Use *use) {
  const Value *pointer = use->pointer;
  Block *block = block_of_pointer(use->machine, pointer);
  if (pointer->undefined && !pointer->block) {
    if (block)
      machine_unmodelled(use->machine, "an address is computed from an uninitialised value");
    fault(use, "while it is uninitialised", NULL);
  }
  if (!block && pointer->number.word < NEAR_NULL) fault(use, "while it is null", NULL);
  if (!block)
    fault(use, "while it points to no object",
          arena_format(use->machine->messages, "it holds the address 0x%" PRIx64,
                       low_bits(pointer->number)));
  if (!block->is_live) fault_dead(use, block);
  return block;
}

static int64_t offset_in(const Machine *machine, const Block *block, const Value *pointer,
                         int64_t offset) {
  Scalar type = {SCALAR_SIGNED, (uint8_t)machine->program->pointer_bits};
  uint64_t distance = (uint64_t)pointer->number.word + (uint64_t)offset - block->address;
  return num_int64(ir_wrap(type, num_unsigned(distance)));
}

static bool is_inside(Location location, int64_t size) {
  return location.offset >= 0 && size <= location.block->size - location.offset;
}

static void initialize_global(Machine *machine, Block *block, const Global *global) {
  block->is_pending = false;
  for (int i = 0; i < global->initializers.count; i++) {
    const Initializer *initializer = &global->initializers.items[i];
    Value scratch;
    memory_store(machine, (Location){block, initializer->offset}, initializer->shift,
                 initializer->value.type,
                 operate_operand(machine, NULL, &initializer->value, &scratch));
  }
}

// An external global stays pending unless the input gives it contents.
static void prepare_global(const Use *use, Access access, Location location, int64_t size) {
  Block *block = location.block;
  const Global *global = &use->machine->program->globals.items[block->index];
  if (global->is_external &&
      (!is_inside(location, size) || (access == ACCESS_READ && block->is_pending)))
    machine_unmodelled(use->machine, "'%s' is declared but never defined", global->name);
  if (block->is_pending && !global->is_external) initialize_global(use->machine, block, global);
}

static bool writes_constant(const Machine *machine, Access access, const Block *block) {
  return access == ACCESS_WRITE && block->is_constant &&
         !machine_frame(machine)->instruction->is_constant;
}

static Location check_bytes(const Use *use, Access access, int64_t offset, int64_t size) {
  Block *block = live_block(use);
  Location location = {block, offset_in(use->machine, block, use->pointer, offset)};
  if (block->kind == BLOCK_FUNCTION || block->kind == BLOCK_CALLBACK)
    machine_unmodelled(use->machine, "the code of a function is used as data");
  if (block->kind == BLOCK_GLOBAL) prepare_global(use, access, location, size);
  if (writes_constant(use->machine, access, block)) {
    use->machine->run.is_silent = block->kind == BLOCK_LOCAL;
    fault(use, "while it points to a constant", points_to(use, block));
  }
  if (!is_inside(location, size))
    fault(use, "out of bounds",
          arena_format(use->machine->messages,
                       "%" PRId64 " byte%s at offset %" PRId64 " of %s, whose size is %" PRId64,
                       size, size == 1 ? "" : "s", location.offset, block_text(use, block),
                       block->size));
  return location;
}

Location access_bytes(Machine *machine, Access access, const Value *pointer, int64_t offset,
                      int64_t size, const char *text) {
  // Only a live block whose contents are in place has a recent page.
  Block *block = block_at(machine, pointer->block);
  if (block && block->recent && !block->is_pending && !pointer->is_cast) {
    Location location = {block, offset_in(machine, block, pointer, offset)};
    if (is_inside(location, size) && !writes_constant(machine, access, block)) return location;
  }
  bool is_write = access == ACCESS_WRITE;
  Use use = {machine, pointer, text, is_write ? "written" : "read", is_write};
  return check_bytes(&use, access, offset, size);
}

void access_check_index(Machine *machine, const Instruction *check, Num index, Num length) {
  bool is_element = check->relation == RELATION_LT;
  if (num_sign(index) >= 0 && num_compare(index, length) < !is_element) return;
  Arena *arena = machine->messages;
  machine->run.is_silent = !is_element;
  fault(&(Use){machine, NULL, check->text, "used", false}, "out of bounds",
        arena_format(arena,
                     is_element ? "index %s of an array of length %s"
                                : "up to %s in an array that ends at %s",
                     num_text(arena, index), num_text(arena, length)));
}

void access_check_apart(Machine *machine, Location a, int64_t a_size, Location b, int64_t b_size) {
  if (a.block == b.block && a.offset - b.offset < b_size && b.offset - a.offset < a_size) {
    const Function *model = machine_model(machine);
    machine->run.is_silent = model && g_str_has_suffix(model->name, "printf");
    machine_fault(machine, PROPERTY_MEMORY, NULL, "the source and the target of a copy overlap");
  }
}

Block *access_to_free(Machine *machine, const Value *pointer, const char *text) {
  if (!pointer->undefined && num_is(pointer->number, 0) && !block_of_pointer(machine, pointer))
    return NULL;
  Use use = {machine, pointer, text, "freed", false};
  Block *block = block_of_pointer(machine, pointer);
  if (block && block->kind == BLOCK_HEAP && !block->is_live)
    fault(&use, "twice",
          arena_format(machine->messages, "first freed at %s", line_text(&use, block->death)));
  block = live_block(&use);
  if (block->kind != BLOCK_HEAP)
    fault(&use, "but does not come from malloc", points_to(&use, block));
  int64_t offset = offset_in(machine, block, pointer, 0);
  if (offset)
    fault(&use, "but does not point to the start of its block",
          arena_format(machine->messages, "it is at offset %" PRId64 " of %s", offset,
                       block_text(&use, block)));
  return block;
}

const Block *access_to_call(Machine *machine, const Value *pointer, const char *text) {
  Use use = {machine, pointer, text, "called", false};
  const Block *block = live_block(&use);
  if ((block->kind != BLOCK_FUNCTION && block->kind != BLOCK_CALLBACK) ||
      offset_in(machine, block, pointer, 0))
    fault(&use, "but does not point to a function", NULL);
  return block;
}

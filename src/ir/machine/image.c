#include "ir/image.h"

#include "ir/evaluate.h"
#include "ir/machine/operate.h"
#include "ir/machine/pages.h"

// A base is a serial number, shifted. Those of the input's blocks start from 1.
enum { BASE_SHIFT = 40, FIRST_GLOBAL = 1 << 10, FIRST_OTHER = 1 << 21, MOST_BYTES = 1 << 16 };

struct ImageByte {
  uint8_t bits;
  bool is_undefined, is_obscure;
  int serial;    // of the block that it is part of an address of, or 0
  uint64_t base; // where the interpreter has that block
};

typedef struct {
  Arena *arena;
  ImageRun *run;
  Ints given; // the ids of the input's heap blocks
  int dead_count;
  bool is_confused; // ids may have been used again
} Camera;

static Num base_of(int serial) { return num((int64_t)serial << BASE_SHIFT); }

Num image_address(InputValue value) {
  if (value.kind == INPUT_NUMBER) return value.number;
  return num_add(base_of(value.index + (value.kind == INPUT_GLOBAL ? FIRST_GLOBAL : 1)),
                 value.number);
}

InputValue image_value(Num address) {
  Num serial = num_floor_divide(address, base_of(1));
  if (num_sign(serial) <= 0 || num_compare(serial, num(FIRST_OTHER)) >= 0)
    return (InputValue){.number = address};
  int index = (int)num_int64(serial);
  Num offset = num_subtract(address, base_of(index));
  return index < FIRST_GLOBAL ? (InputValue){offset, INPUT_BLOCK, index - 1}
                              : (InputValue){offset, INPUT_GLOBAL, index - FIRST_GLOBAL};
}

static int serial_of(const Camera *camera, const Block *block) {
  for (int i = 0; i < camera->given.count; i++)
    if (camera->given.items[i] == block->id) return i + 1;
  return block->kind == BLOCK_GLOBAL ? FIRST_GLOBAL + block->index : FIRST_OTHER + block->id;
}

static ImageByte copy_byte(const Camera *camera, const Machine *machine, Cell cell) {
  ImageByte byte = {cell.bits, cell.undefined, .is_obscure = cell.flags};
  if (!cell.flags && cell.block) {
    byte.serial = serial_of(camera, block_at(machine, cell.block));
    byte.base = block_at(machine, cell.block)->address;
  }
  return byte;
}

static bool take_image(const Camera *camera, Machine *machine, Image *image) {
  int64_t total = 0;
  for (int id = 1; id < machine->memory.blocks.count; id++) {
    Block *block = block_at(machine, id);
    bool is_global = block->kind == BLOCK_GLOBAL;
    if (!block->is_live || block->is_pending || (block->kind != BLOCK_HEAP && !is_global)) continue;
    if (block->size > MOST_BYTES - total) return false;
    total += block->size;
    ImageByte *bytes = arena_array(camera->arena, ImageByte, block->size + 1);
    for (int64_t offset = 0; offset < block->size; offset++) {
      Cell cell;
      pages_read(machine, block, offset, 1, &cell);
      bytes[offset] = copy_byte(camera, machine, cell);
    }
    int serial = serial_of(camera, block);
    vec_push(camera->arena, image,
             {base_of(serial), block->size, is_global, serial >= FIRST_OTHER, bytes});
  }
  return true;
}

// False unless the value is a plain number, or a pointer that is null or near its block.
static bool encode(Scalar type, Num number, int serial, uint64_t base, Num *value) {
  Num offset = num_subtract(number, num_unsigned(base));
  *value = num_add(base_of(serial), offset);
  if (type.kind != SCALAR_POINTER) return !serial;
  return serial ? num_bit_length(offset) < BASE_SHIFT - 1 : num_is(number, 0);
}

static bool take_result(const Camera *camera, Machine *machine, const Operand *operand) {
  if (!operand->kind) return !machine->input->function->result;
  Value scratch;
  const Value *value = operate_operand(machine, machine->registers, operand, &scratch);
  const Block *block = value->block ? block_at(machine, value->block) : NULL;
  return !value->undefined && !value->is_cast &&
         encode(operand->type, value->number, block ? serial_of(camera, block) : 0,
                block ? block->address : 0, &camera->run->result);
}

static void before_step(void *context, Machine *machine) {
  Camera *camera = context;
  ImageRun *run = camera->run;
  if (camera->dead_count < 0) {
    for (int id = 1; id < machine->memory.blocks.count; id++)
      if (block_at(machine, id)->kind == BLOCK_HEAP) vec_push(camera->arena, &camera->given, id);
    run->has_before = camera->given.count < FIRST_GLOBAL - 1 &&
                      machine->program->globals.count < FIRST_OTHER - FIRST_GLOBAL &&
                      take_image(camera, machine, &run->before);
  }
  camera->is_confused |= machine->memory.dead_count < camera->dead_count;
  camera->dead_count = machine->memory.dead_count;
  const Instruction *instruction = machine_frame(machine)->instruction;
  if (machine->frames.count == 1 && instruction->opcode == IR_RETURN && run->has_before)
    run->has_after = !camera->is_confused && take_result(camera, machine, &instruction->a) &&
                     take_image(camera, machine, &run->after);
}

static void after_run(void *context, Machine *machine) {
  ((Camera *)context)->run->has_after &= machine->run.returned;
}

ImageRun image_run(Arena *arena, const Program *program, const Input *input, Properties properties,
                   Budget *budget) {
  ImageRun run = {.has_before = false};
  Camera camera = {arena, &run, .dead_count = -1};
  run.run = machine_run(arena, program, input, properties, budget,
                        &(Observer){before_step, after_run, &camera});
  return run;
}

const ImageBlock *image_find(const Image *image, Num address, Num size) {
  vec_each (block, image) {
    Num offset = num_subtract(address, block->address);
    if (num_sign(offset) >= 0 && num_sign(size) >= 0 &&
        num_compare(num_add(offset, size), num(block->size)) <= 0)
      return block;
  }
  return NULL;
}

ImageLoad image_load(const Image *image, Num address, Scalar type, Num *value) {
  int count = scalar_bytes(type, 0);
  const ImageBlock *block = image_find(image, address, num(count));
  if (!block) return image_value(address).kind == INPUT_GLOBAL ? IMAGE_OBSCURE : IMAGE_NO_MEMORY;
  const ImageByte *bytes = block->bytes + num_int64(num_subtract(address, block->address));
  Num bits = num(0);
  bool is_obscure = false;
  for (int i = count - 1; i >= 0; i--) {
    if (bytes[i].is_undefined) return IMAGE_UNINITIALISED;
    is_obscure |= bytes[i].is_obscure || bytes[i].serial != bytes->serial;
    bits = num_add(num_multiply(bits, num(256)), num(bytes[i].bits));
  }
  is_obscure |= type.kind == SCALAR_BOOL && num_compare(bits, num(1)) > 0;
  bits = num_wrap(bits, type.bits, scalar_is_signed(type));
  return !is_obscure && encode(type, bits, bytes->serial, bytes->base, value) ? IMAGE_LOADED
                                                                              : IMAGE_OBSCURE;
}

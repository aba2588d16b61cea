// Instructions on memory, and what is kept of writes.
#include "vc/c/generator.h"

static FoTerm *small(const Generator *generator, int64_t value) {
  return integer_number(generator->logic, num(value));
}

static FoTerm *is_blank(FoLogic *logic, FoSymbol *blank, CValue byte) {
  FoTerm *is_aligned;
  if (!blank) return logic->falsity;
  return fo_call(logic, blank, (FoSorts){0},
                 fo_terms(logic, byte.block, pointer_in_unit(logic, byte, 1, &is_aligned).number));
}

static CValue any_byte(FoLogic *logic) {
  return (CValue){fo_variable(logic, "offset", logic->integer),
                  fo_variable(logic, "block", logic->integer), 1};
}

// In the region, the byte is from now on uninitialised when the formula holds.
static void define_blank(const Generator *generator, Path *path, Region region, CValue byte,
                         FoTerm *formula) {
  FoLogic *logic = generator->logic;
  if (!generator_checks(generator, PROPERTY_INITIALIZATION) ||
      (!path->now.blank && formula == logic->falsity))
    return;
  FoSymbol *blank = fo_symbol_new(logic, "blank", (FoSorts){0}, logic->boolean);
  blank->parameters = fo_terms(logic, byte.block, byte.number);
  blank->definition =
      fo_if(logic, region_overlaps(logic, region_of(logic, byte, small(generator, 1), 1), region),
            formula, is_blank(logic, path->now.blank, byte));
  path->now.blank = blank;
}

void access_mark_blank(const Generator *generator, Path *path, FoTerm *block) {
  FoLogic *logic = generator->logic;
  define_blank(generator, path, (Region){.condition = logic->truth, .block = block, .unit = 1},
               any_byte(logic), logic->truth);
}

void access_mark_set(const Generator *generator, Path *path, Region region) {
  define_blank(generator, path, region, any_byte(generator->logic), generator->logic->falsity);
}

void access_doubt_blanks(const Generator *generator, Path *path, Region region) {
  FoLogic *logic = generator->logic;
  if (!generator->speaks_of_blanks) return;
  CValue byte = any_byte(logic);
  FoSymbol *remains = fo_symbol_new(logic, "still_blank", (FoSorts){0}, logic->boolean);
  define_blank(generator, path, region, byte,
               fo_binary(logic, FO_AND, is_blank(logic, path->now.blank, byte),
                         is_blank(logic, remains, byte)));
}

CValue access_allocate(const Generator *generator, Path *path, FoTerm *size, bool is_heap,
                       bool is_constant) {
  FoLogic *logic = generator->logic;
  CMemory *memory = generator->memory;
  CValue start = pointer_null(logic);
  FoTerm *block = start.block = fo_variable(logic, "block", logic->integer);
  FoTerm *on_heap = cmemory_block_is(memory, memory->is_heap, block);
  path_assume(generator, path, is_heap ? on_heap : fo_not(logic, on_heap));
  FoTerm *is_writable = cmemory_block_is(memory, memory->writable, block);
  path_assume(generator, path, is_constant ? fo_not(logic, is_writable) : is_writable);
  path_assume(generator, path,
              integer_relate(logic, RELATION_LT,
                             small(generator, generator->program->globals.count), block));
  vec_each (other, &generator->argument_blocks)
    path_assume(generator, path, integer_relate(logic, RELATION_NE, block, *other));
  path_assume(generator, path, fo_not(logic, cmemory_is_live(memory, path->now.extents, block)));
  path_assume(generator, path, cmemory_resize(memory, &path->now.extents, block, size));
  if (!is_heap) vec_push(logic->arena, &path->locals, block);
  return start;
}

void access_release(const Generator *generator, Path *path, FoTerm *block) {
  for (int i = path->locals.count - 1; i >= 0; i--)
    if (path->locals.items[i] == block) vec_remove(&path->locals, i);
  path_assume(generator, path,
              cmemory_resize(generator->memory, &path->now.extents, block, small(generator, -1)));
}

static FoTerm *is_permitted(const Generator *generator, Region region, Permission permission,
                            FoTerm *extents) {
  FoLogic *logic = generator->logic;
  region.condition = fo_binary(logic, FO_AND, permission.condition, region.condition);
  if (region.block)
    region.condition = fo_binary(logic, FO_AND, region.condition,
                                 cmemory_is_live(generator->memory, extents, region.block));
  return region_is_within(logic, region, permission.regions);
}

void access_record(Generator *generator, Path *path, Region region) {
  vec_push(generator->logic->arena, &path->writes,
           (Write){region, generator->logic->truth, generator->position, generator->writes++});
}

void access_permit(Generator *generator, const Call *call, Path *path, Region region) {
  vec_each (permission, &generator->permissions)
    if (generator_checks(generator, PROPERTY_CONTRACTS))
      path_prove(generator, call, path, PROPERTY_CONTRACTS, generator->position,
                 is_permitted(generator, region, *permission, generator->outer_extents),
                 arena_format(generator->logic->arena, "this may write outside '%s'",
                              permission->clause->text));
  access_record(generator, path, region);
}

void access_prove_within(const Generator *generator, const Call *call, const Path *path, int first,
                         Permission permission, FoTerm *extents, const char *clause) {
  FoLogic *logic = generator->logic;
  vec_each (write, &path->writes)
    if (write->serial >= first)
      path_prove(generator, call, path, PROPERTY_CONTRACTS, write->position,
                 fo_binary(logic, FO_IMPLIES, write->guard,
                           is_permitted(generator, write->region, permission, extents)),
                 arena_format(logic->arena, "this may write outside %s", clause));
}

void access_forget(const Generator *generator, Path *path, Regions regions) {
  if (regions.count)
    path_assume(generator, path, cmemory_forget(generator->memory, &path->now.contents, regions));
}

// Of any byte, so it may only be a goal.
static FoTerm *is_set(const Generator *generator, const Path *path, Region region) {
  FoLogic *logic = generator->logic;
  CValue byte = any_byte(logic);
  if (!path->now.blank) return logic->truth;
  Region one = region_of(logic, byte, small(generator, 1), 1);
  FoTerm *is_inside = region_overlaps(logic, one, region);
  if (!region.low)
    is_inside = fo_binary(logic, FO_AND, is_inside,
                          cmemory_is_valid(generator->memory, path->now.extents, one, false));
  return fo_binary(logic, FO_IMPLIES, is_inside,
                   fo_not(logic, is_blank(logic, path->now.blank, byte)));
}

// A bit-field is written without the rest of its bytes, so bit k has a mark of its own, at the
// offset -1 - k. A bit is initialised if its byte is, or if that mark says so.
static Region marks_of_bits(const Generator *generator, CValue address, int shift, FoTerm *count) {
  FoLogic *logic = generator->logic;
  FoTerm *end =
      integer_plus(logic, integer_times(logic, address.number, -8 * address.unit), -shift);
  return region_of(logic, (CValue){integer_subtract(logic, end, count), address.block, 1}, count,
                   1);
}

static FoTerm *is_plainly_set(const Generator *generator, const Path *path, CValue start,
                              int count) {
  FoLogic *logic = generator->logic;
  FoTerm *any_blank = logic->falsity;
  for (int i = 0; i < count; i++)
    any_blank = fo_binary(
        logic, FO_OR, any_blank,
        is_blank(logic, path->now.blank, pointer_move(logic, start, small(generator, i), 1)));
  return fo_not(logic, any_blank);
}

static FoTerm *has_value(const Generator *generator, const Path *path, CValue address, Scalar type,
                         int shift) {
  FoTerm *has_bytes = is_plainly_set(generator, path, address, scalar_bytes(type, shift));
  if (!generator->writes_bit_fields || !cmemory_is_bit_field(type, shift)) return has_bytes;
  Region marks = marks_of_bits(generator, address, shift, small(generator, type.bits));
  return fo_binary(generator->logic, FO_OR, has_bytes,
                   is_plainly_set(generator, path, (CValue){marks.low, marks.block, 1}, type.bits));
}

void access_require_set(const Generator *generator, const Call *call, Path *path, Region region,
                        const char *failure) {
  path_prove(generator, call, path, PROPERTY_INITIALIZATION, generator->position,
             is_set(generator, path, region), failure);
}

static FoTerm *is_in_variable(FoLogic *logic, const Call *call, const Path *path, FoTerm *block) {
  FoTerm *any = logic->falsity;
  for (; call; call = call->caller, path = path->caller)
    for (int i = 0; i < call->function->registers.count; i++)
      if (call->function->registers.items[i].name && path->registers[i].block && !path->unset[i])
        any = fo_binary(logic, FO_OR, any,
                        integer_relate(logic, RELATION_EQ, path->registers[i].block, block));
  return any;
}

void access_prove_held(const Generator *generator, const Call *call, const Path *path) {
  FoLogic *logic = generator->logic;
  CMemory *memory = generator->memory;
  if (!generator->uses_heap || !generator_checks(generator, PROPERTY_LEAKS)) return;
  Scalar type = {SCALAR_POINTER, (uint8_t)generator->program->pointer_bits};
  FoTerm *block = any_byte(logic).block, *is_held = is_in_variable(logic, call, path, block);
  vec_each (cell, &generator->pointer_cells) {
    FoTerm *is_root = fo_binary(
        logic, FO_OR, fo_not(logic, cmemory_block_is(memory, memory->is_heap, cell->block)),
        fo_binary(logic, FO_OR, cmemory_is_live(memory, generator->outer_extents, cell->block),
                  is_in_variable(logic, call, path, cell->block)));
    FoTerm *is_there =
        integer_relate(logic, RELATION_EQ, block,
                       cmemory_load(memory, path->now.contents, *cell, type, 0, NULL).block);
    is_root =
        fo_binary(logic, FO_AND, is_root, cmemory_is_live(memory, path->now.extents, cell->block));
    is_held = fo_binary(logic, FO_OR, is_held, fo_binary(logic, FO_AND, is_root, is_there));
  }
  FoTerm *is_new =
      fo_binary(logic, FO_AND, cmemory_is_live(memory, path->now.extents, block),
                fo_not(logic, cmemory_is_live(memory, generator->outer_extents, block)));
  is_new = fo_binary(logic, FO_AND, is_new, cmemory_block_is(memory, memory->is_heap, block));
  path_prove(generator, call, path, PROPERTY_LEAKS, generator->position,
             fo_binary(logic, FO_IMPLIES, is_new, is_held),
             "a block from malloc may have been lost by here, where the function may not return");
}

// The type of the part of that size, at that offset from where the operand points; or NULL.
static const Layout *type_at(const Generator *generator, const Call *call, Operand address,
                             int64_t offset, int64_t size, bool is_scalar) {
  const Layout *layout = NULL;
  if (address.kind == OPERAND_REGISTER)
    layout = call->function->registers.items[address.index].layout->target;
  if (address.kind == OPERAND_GLOBAL)
    layout = generator->program->globals.items[address.index].layout,
    offset += num_int64(address.value);
  if (layout && layout->size) offset %= layout->size;
  while (layout &&
         (offset || layout->size != size || (is_scalar && layout->kind != LAYOUT_SCALAR))) {
    const Field *member = NULL;
    vec_each (field, &layout->fields)
      if (layout->kind == LAYOUT_STRUCT && field->offset <= offset) member = field;
    bool is_array = layout->kind == LAYOUT_ARRAY && layout->target->size;
    offset = is_array ? offset % layout->target->size : member ? offset - member->offset : 0;
    layout = is_array ? layout->target : member ? member->layout : NULL;
  }
  return layout;
}

static Region reach(Generator *generator, const Call *call, Path *path, CValue address,
                    FoTerm *size, const Instruction *instruction, bool for_writing) {
  const char *text = instruction->text;
  FoLogic *logic = generator->logic;
  if (!address.block) generator_refuse(generator, "a number that is used as a pointer");
  Region region = region_of(logic, address, size, 1);
  const char *verb = for_writing ? "written" : "read";
  path_require(
      generator, call, path, PROPERTY_MEMORY,
      cmemory_is_valid(generator->memory, path->now.extents, region,
                       for_writing && !instruction->is_constant),
      text && !call->function->is_model
          ? arena_format(logic->arena, "what is %s through '%s' may not be valid", verb, text)
          : arena_format(logic->arena, "what is %s here may not be valid", verb));
  if (for_writing) access_permit(generator, call, path, region);
  return region;
}

static void load_or_store(Generator *generator, const Call *call, Path *path,
                          const Instruction *instruction, const CValue operands[3],
                          CValue *result) {
  FoLogic *logic = generator->logic;
  Scalar type = instruction->type;
  int shift = instruction->shift, size = scalar_bytes(type, shift);
  if (!cmemory_can_hold(type)) generator_refuse(generator, "a long double");
  CValue address = pointer_move(logic, operands[0], small(generator, instruction->offset), 1);
  address = path_align(generator, call, path, address, cmemory_cell_unit(type, shift));
  bool is_store = instruction->opcode == IR_STORE;
  Region region =
      reach(generator, call, path, address, small(generator, size), instruction, is_store);
  if (is_store && operands[1].block) {
    // A load takes the pointer to be aligned for the type of the cell.
    const Layout *cell = type_at(generator, call, instruction->a, instruction->offset, size, true);
    if (cell && cell->scalar.kind == SCALAR_POINTER)
      path_align(generator, call, path, operands[1], cmemory_unit(cell->target));
    if (!generator->rehearsals) vec_push(logic->arena, &generator->pointer_cells, address);
  }
  if (is_store) {
    path_assume(
        generator, path,
        cmemory_store(generator->memory, &path->now.contents, address, type, shift, operands[1]));
    if (cmemory_is_bit_field(type, shift)) {
      access_doubt_blanks(generator, path, region);
      region = marks_of_bits(generator, address, shift, small(generator, type.bits));
    }
    access_mark_set(generator, path, region);
    return;
  }
  const Register *target = &call->function->registers.items[instruction->result];
  if (instruction->is_volatile) {
    *result = path_choose(generator, path, target->name, target->layout);
    return;
  }
  path_require(generator, call, path, PROPERTY_INITIALIZATION,
               has_value(generator, path, address, type, shift),
               "what is read here may not be initialised");
  *result = cmemory_load(generator->memory, path->now.contents, address, type, shift,
                         target->layout->target);
}

// Padding does not count, but in arrays and unions.
static FoTerm *has_values(const Generator *generator, const Path *path, CValue start,
                          const Layout *layout, int shift) {
  FoLogic *logic = generator->logic;
  if (layout->kind == LAYOUT_SCALAR)
    return has_value(generator, path, start, layout->scalar, shift);
  if (layout->kind != LAYOUT_STRUCT)
    return is_set(generator, path, region_of(logic, start, small(generator, layout->size), 1));
  FoTerm *all = logic->truth;
  vec_each (field, &layout->fields)
    all = fo_binary(logic, FO_AND, all,
                    has_values(generator, path,
                               pointer_move(logic, start, small(generator, field->offset), 1),
                               field->layout, field->shift));
  return all;
}

// A contract cannot tell its callers of uninitialised bytes, so it is guessed that they get none.
static void guess_set_for_caller(const Generator *generator, const Call *call, const Path *path,
                                 FoTerm *block, FoTerm *is_whole) {

  FoLogic *logic = generator->logic;
  const Function *function = generator->task.function;
  if (generator->unit->may_leave_unset) return;
  FoTerm *is_callers = cmemory_is_live(generator->memory, generator->outer_extents, block);
  if (contract_aggregate_result(function))
    is_callers = fo_binary(
        logic, FO_OR, is_callers,
        integer_relate(logic, RELATION_EQ, block, generator->entry.here.registers->block));
  Obligation *goal = path_prove(generator, call, path, PROPERTY_INITIALIZATION, generator->position,
                                fo_binary(logic, FO_IMPLIES, is_callers, is_whole),
                                "what this copies for the caller may not be initialised");
  if (goal) goal->guess = GUESS_SET_FOR_CALLER;
}

static bool is_in_loop(const Call *call) {
  return call && (call->round || is_in_loop(call->caller));
}

static void copy(Generator *generator, const Call *call, Path *path, const Instruction *instruction,
                 CValue target, CValue source, FoTerm *size) {
  FoLogic *logic = generator->logic;
  Region from = reach(generator, call, path, source, size, &(Instruction){0}, false),
         to = reach(generator, call, path, target, size, instruction, true);
  if (instruction->forbids_overlap)
    path_require(generator, call, path, PROPERTY_MEMORY,
                 fo_binary(logic, FO_IMPLIES, region_overlaps(logic, from, to),
                           pointer_equal(logic, source, target)),
                 "the source and the target of a copy may overlap");
  path_assume(generator, path,
              cmemory_copy(generator->memory, &path->now.contents, target, source, size));
  // At its head, a loop is taken to have made nothing uninitialised.
  if (is_in_loop(call))
    access_require_set(generator, call, path, from,
                       "what this copies in a loop may not be initialised");
  const Layout *layout =
      instruction->c.kind == OPERAND_CONSTANT
          ? type_at(generator, call, instruction->b, 0, num_int64(instruction->c.value), false)
          : NULL;
  guess_set_for_caller(generator, call, path, target.block,
                       layout ? has_values(generator, path, source, layout, 0)
                              : is_set(generator, path, from));
  CValue byte = any_byte(logic);
  define_blank(generator, path, to, byte,
               is_blank(logic, path->now.blank,
                        pointer_move(logic, source, pointer_distance(logic, byte, target, 1), 1)));
  if (!generator->writes_bit_fields) return;
  CValue mark = any_byte(logic),
         theirs = {integer_add(logic, mark.number,
                               integer_times(logic, pointer_distance(logic, target, source, 1), 8)),
                   source.block, 1};
  define_blank(generator, path, marks_of_bits(generator, target, 0, integer_times(logic, size, 8)),
               mark, is_blank(logic, path->now.blank, theirs));
}

static void fill(Generator *generator, const Call *call, Path *path, const Instruction *instruction,
                 const CValue operands[3]) {
  Region region = reach(generator, call, path, operands[0], operands[2].number, instruction, true);
  Regions regions = {0};
  vec_push(generator->logic->arena, &regions, region);
  path_assume(generator, path,
              instruction->is_volatile
                  ? cmemory_forget(generator->memory, &path->now.contents, regions)
                  : cmemory_fill(generator->memory, &path->now.contents, operands[0],
                                 operands[1].number, operands[2].number));
  access_mark_set(generator, path, region);
}

void access_execute(Generator *generator, const Call *call, Path *path,
                    const Instruction *instruction, const CValue operands[3], CValue *result) {
  switch (instruction->opcode) {
  case IR_COPY:
    copy(generator, call, path, instruction, operands[0], operands[1], operands[2].number);
    break;
  case IR_FILL: fill(generator, call, path, instruction, operands); break;
  case IR_LOCAL: {
    Scalar distance = {SCALAR_SIGNED, (uint8_t)generator->program->pointer_bits};
    path_prove(generator, call, path, PROPERTY_MEMORY, generator->position,
               integer_fits(generator->logic, distance, operands[0].number),
               "an array may be too large");
    *result = access_allocate(generator, path, operands[0].number, false, instruction->is_constant);
    access_mark_blank(generator, path, result->block);
    break;
  }
  case IR_RELEASE: access_release(generator, path, operands[0].block); break;
  default: load_or_store(generator, call, path, instruction, operands, result);
  }
}

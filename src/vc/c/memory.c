#include "vc/c/memory.h"

enum { MOST_STATED_INITIALIZERS = 512 };

typedef enum { STEP_FORGET, STEP_STORE, STEP_COPY, STEP_FILL } StepKind;

struct MemoryStep {
  StepKind kind;
  FoTerm *before, *after;
  FoTerm *fact; // is filled in last
  Regions changed;
  CValue target, value; // the value of a copy is its source
  Scalar type;
  int shift;
};

static FoTerm *apply(const CMemory *memory, FoSymbol *symbol, FoTerms arguments) {
  return fo_call(memory->logic, symbol, (FoSorts){0}, arguments);
}

static FoTerm *new_integer(const CMemory *memory, const char *name) {
  return fo_variable(memory->logic, name, memory->logic->integer);
}

static FoTerm *small(const CMemory *memory, int64_t value) {
  return integer_number(memory->logic, num(value));
}

static FoTerm *with_trigger(FoLogic *logic, FoTerm *quantifier, FoTerm *call) {
  vec_push(logic->arena, &quantifier->arguments,
           fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, call)));
  return quantifier;
}

// For all the arguments of the call.
static void add_axiom(CMemory *memory, FoTerm *call, FoTerm *formula) {
  FoLogic *logic = memory->logic;
  formula = with_trigger(logic, fo_bind(logic, FO_FORALL, call->arguments, formula), call);
  vec_push(logic->arena, &memory->axioms, prove_axiom(logic, formula, (FoSorts){0}, PROVE_IF_ALL));
}

CMemory *cmemory_new(FoLogic *logic, const Program *program) {
  CMemory *memory = arena_one(logic->arena, CMemory);
  *memory = (CMemory){logic,
                      program,
                      fo_sort(logic, fo_type_new(logic, "contents"), (FoSorts){0}),
                      fo_sort(logic, fo_type_new(logic, "extents"), (FoSorts){0}),
                      fo_symbol_new(logic, "extent", (FoSorts){0}, logic->integer),
                      fo_symbol_new(logic, "writable", (FoSorts){0}, logic->boolean),
                      fo_symbol_new(logic, "is_heap", (FoSorts){0}, logic->boolean),
                      fo_symbol_new(logic, "is_unset", (FoSorts){0}, logic->boolean),
                      .uses_global = arena_array(logic->arena, bool, program->globals.count)};
  FoTerm *block = new_integer(memory, "block");
  FoTerm *extent = cmemory_extent(memory, fo_variable(logic, "extents", memory->extents), block);
  FoTerm *largest =
      integer_number(logic, scalar_max((Scalar){SCALAR_SIGNED, (uint8_t)program->pointer_bits}));
  // Null is block 0, and functions have the blocks below it.
  FoTerm *most = fo_if(logic, integer_relate(logic, RELATION_LT, small(memory, 0), block), largest,
                       small(memory, -1));
  add_axiom(memory, extent,
            fo_binary(logic, FO_AND, integer_relate(logic, RELATION_LE, small(memory, -1), extent),
                      integer_relate(logic, RELATION_LE, extent, most)));
  return memory;
}

bool cmemory_is_bit_field(Scalar type, int shift) {
  return shift || type.bits < 8 || type.bits & (type.bits - 1);
}

bool cmemory_can_hold(Scalar type) {
  return type.kind != SCALAR_FLOAT || !cmemory_is_bit_field(type, 0);
}

int cmemory_cell_unit(Scalar type, int shift) {
  return cmemory_is_bit_field(type, shift) ? 1 : type.bits / 8;
}

FoTerm *cmemory_extent(const CMemory *memory, FoTerm *extents, FoTerm *block) {
  return apply(memory, memory->extent, fo_terms(memory->logic, extents, block));
}

FoTerm *cmemory_is_live(const CMemory *memory, FoTerm *extents, FoTerm *block) {
  return integer_relate(memory->logic, RELATION_LE, small(memory, 0),
                        cmemory_extent(memory, extents, block));
}

FoTerm *cmemory_same_blocks(const CMemory *memory, FoTerm *extents, FoTerm *other_extents) {
  FoLogic *logic = memory->logic;
  FoTerm *block = new_integer(memory, "block");
  return fo_bind(logic, FO_FORALL, fo_terms(logic, block),
                 fo_binary(logic, FO_EQUAL, cmemory_extent(memory, extents, block),
                           cmemory_extent(memory, other_extents, block)));
}

FoTerm *cmemory_block_is(const CMemory *memory, FoSymbol *kind, FoTerm *block) {
  return apply(memory, kind, fo_terms(memory->logic, block));
}

FoTerm *cmemory_is_valid(const CMemory *memory, FoTerm *extents, Region region, bool for_writing) {
  FoLogic *logic = memory->logic;
  FoTerm *all = logic->falsity;
  if (region.block && region.low && region.high) {
    all =
        fo_binary(logic, FO_AND, integer_relate(logic, RELATION_LE, small(memory, 0), region.low),
                  integer_relate(logic, RELATION_LE, integer_times(logic, region.high, region.unit),
                                 cmemory_extent(memory, extents, region.block)));
    if (for_writing)
      all = fo_binary(logic, FO_AND, all, cmemory_block_is(memory, memory->writable, region.block));
  }
  return fo_bind(logic, FO_FORALL, region.variables,
                 fo_binary(logic, FO_IMPLIES, region.condition, all));
}

static FoTerm *read_cell(const CMemory *memory, View cell, FoTerm *contents, CValue address) {
  return apply(memory, cell.read, fo_terms(memory->logic, contents, address.block, address.number));
}

static CValue any_address(const CMemory *memory, View cell) {
  return (CValue){new_integer(memory, "index"), new_integer(memory, "block"),
                  cmemory_cell_unit(cell.type, cell.shift)};
}

static Region bytes_of(const CMemory *memory, View cell, CValue address) {
  return region_of(memory->logic, address, small(memory, 1), scalar_bytes(cell.type, cell.shift));
}

static View cell_of(CMemory *memory, Scalar type, int shift, int64_t unit) {
  static const char *const kinds[] = {
      [SCALAR_BOOL] = "bool",         [SCALAR_UNSIGNED] = "unsigned", [SCALAR_SIGNED] = "signed",
      [SCALAR_UNBOUNDED] = "integer", [SCALAR_POINTER] = "pointer",   [SCALAR_FLOAT] = "float"};
  vec_each (cell, &memory->cells)
    if (scalar_equal(cell->type, type) && cell->shift == shift && cell->unit == unit) return *cell;
  FoLogic *logic = memory->logic;
  const char *name =
      arena_format(logic->arena, "%s%d_%d", kinds[type.kind], type.bits, shift + (int)unit);
  View cell = {type, shift, unit, fo_symbol_new(logic, name, (FoSorts){0}, logic->integer)};
  vec_push(logic->arena, &memory->cells, cell);
  if (type.kind < SCALAR_UNBOUNDED) {
    FoTerm *value = read_cell(memory, cell, fo_variable(logic, "contents", memory->contents),
                              any_address(memory, cell));
    add_axiom(memory, value, integer_fits(logic, type, value));
  }
  return cell;
}

CValue cmemory_load(CMemory *memory, FoTerm *contents, CValue address, Scalar type, int shift,
                    const Layout *target) {
  FoTerm *first = read_cell(memory, cell_of(memory, type, shift, 0), contents, address);
  if (type.kind != SCALAR_POINTER) return (CValue){.number = first};
  int64_t unit = target ? cmemory_unit(target) : 1;
  return (CValue){read_cell(memory, cell_of(memory, type, 0, unit), contents, address), first,
                  unit};
}

static FoTerm *add_step(CMemory *memory, FoTerm **contents, MemoryStep step) {
  FoLogic *logic = memory->logic;
  step.before = *contents;
  step.after = *contents = fo_variable(logic, "contents", memory->contents);
  step.fact = fo_variable(logic, "change", logic->boolean);
  vec_push(logic->arena, &memory->steps, arena_copy(logic->arena, &step, sizeof step));
  return step.fact;
}

static Regions bytes_at(const CMemory *memory, CValue start, FoTerm *size) {
  Regions regions = {0};
  vec_push(memory->logic->arena, &regions, region_of(memory->logic, start, size, 1));
  return regions;
}

FoTerm *cmemory_store(CMemory *memory, FoTerm **contents, CValue address, Scalar type, int shift,
                      CValue value) {
  Regions changed = bytes_at(memory, address, small(memory, scalar_bytes(type, shift)));
  return add_step(memory, contents,
                  (MemoryStep){STEP_STORE, .changed = changed, .target = address, .value = value,
                               .type = type, .shift = shift});
}

FoTerm *cmemory_forget(CMemory *memory, FoTerm **contents, Regions regions) {
  return add_step(memory, contents, (MemoryStep){STEP_FORGET, .changed = regions});
}

FoTerm *cmemory_copy(CMemory *memory, FoTerm **contents, CValue target, CValue source,
                     FoTerm *size) {
  Regions changed = bytes_at(memory, target, size);
  return add_step(memory, contents,
                  (MemoryStep){STEP_COPY, .changed = changed, .target = target, .value = source});
}

FoTerm *cmemory_fill(CMemory *memory, FoTerm **contents, CValue target, FoTerm *byte,
                     FoTerm *size) {
  Regions changed = bytes_at(memory, target, size);
  return add_step(
      memory, contents,
      (MemoryStep){STEP_FILL, .changed = changed, .target = target, .value.number = byte});
}

FoTerm *cmemory_resize(CMemory *memory, FoTerm **extents, FoTerm *block, FoTerm *size) {
  FoLogic *logic = memory->logic;
  FoTerm *any = new_integer(memory, "block"), *before = cmemory_extent(memory, *extents, any);
  *extents = fo_variable(logic, "extents", memory->extents);
  FoTerm *after = cmemory_extent(memory, *extents, any);
  FoTerm *rule = fo_binary(logic, FO_EQUAL, after,
                           fo_if(logic, fo_binary(logic, FO_EQUAL, any, block), size, before));
  rule = fo_bind(logic, FO_FORALL, fo_terms(logic, any), rule);
  return with_trigger(logic, with_trigger(logic, rule, after), before);
}

// That the cell at the address, which is in its units, shows the value.
static FoTerm *holds(const CMemory *memory, View cell, FoTerm *contents, CValue address,
                     CValue value) {
  FoLogic *logic = memory->logic;
  FoTerm *is_aligned = logic->truth, *shown = value.block ? value.block : value.number;
  if (cell.unit) shown = pointer_in_unit(logic, value, cell.unit, &is_aligned).number;
  return fo_binary(logic, FO_IMPLIES, is_aligned,
                   fo_binary(logic, FO_EQUAL, read_cell(memory, cell, contents, address), shown));
}

static FoTerm *lies_in(FoLogic *logic, Region inner, Region outer) {
  CValue ends[] = {{outer.low, NULL, outer.unit},
                   {inner.low, NULL, inner.unit},
                   {inner.high, NULL, inner.unit},
                   {outer.high, NULL, outer.unit}};
  return fo_binary(logic, FO_AND, integer_relate(logic, RELATION_EQ, inner.block, outer.block),
                   fo_binary(logic, FO_AND,
                             pointer_relate_offsets(logic, RELATION_LE, ends[0], ends[1]),
                             pointer_relate_offsets(logic, RELATION_LE, ends[2], ends[3])));
}

// What a cell holds that a copy or a fill covers.
static FoTerm *filling(const CMemory *memory, const MemoryStep *step, View cell, CValue address) {
  FoLogic *logic = memory->logic;
  FoTerm *after = read_cell(memory, cell, step->after, address), *condition, *value;
  if (step->kind == STEP_COPY) {
    int64_t unit = num_int64(num_gcd(num(address.unit), num(step->target.unit)));
    CValue source = pointer_move(logic, step->value,
                                 pointer_distance(logic, address, step->target, unit), unit);
    value = read_cell(memory, cell, step->before,
                      pointer_in_unit(logic, source, address.unit, &condition));
  } else if (cell.type.bits == 8 && !cell.shift && cell.type.kind != SCALAR_BOOL) {
    condition = logic->truth;
    value = integer_wrap(logic, cell.type, step->value.number);
  } else {
    condition = fo_not(logic, integer_truth(logic, step->value.number));
    value = small(memory, 0);
  }
  return fo_binary(logic, FO_IMPLIES, condition, fo_binary(logic, FO_EQUAL, after, value));
}

// As a region whose offsets count bits.
static Region bits_at(const CMemory *memory, CValue address, Scalar type, int shift) {
  FoTerm *first = integer_plus(
      memory->logic, integer_times(memory->logic, address.number, 8 * address.unit), shift);
  return region_of(memory->logic, (CValue){first, address.block, 1}, small(memory, type.bits), 1);
}

static FoTerm *describe(const CMemory *memory, const MemoryStep *step, View cell) {
  FoLogic *logic = memory->logic;
  CValue address = any_address(memory, cell);
  FoTerms variables = fo_terms(logic, address.block, address.number);
  Region bytes = bytes_of(memory, cell, address);
  FoTerm *before = read_cell(memory, cell, step->before, address),
         *after = read_cell(memory, cell, step->after, address);
  FoTerm *is_touched = logic->falsity;
  vec_each (region, &step->changed)
    is_touched = fo_binary(logic, FO_OR, is_touched, region_overlaps(logic, bytes, *region));
  if (step->kind == STEP_STORE && cmemory_is_bit_field(step->type, step->shift))
    is_touched = region_overlaps(logic, bits_at(memory, address, cell.type, cell.shift),
                                 bits_at(memory, step->target, step->type, step->shift));
  FoTerm *frame =
      fo_bind(logic, FO_FORALL, variables,
              fo_binary(logic, FO_OR, is_touched, fo_binary(logic, FO_EQUAL, after, before)));
  frame = with_trigger(logic, with_trigger(logic, frame, after), before);
  if (step->kind == STEP_STORE && scalar_equal(step->type, cell.type) && step->shift == cell.shift)
    return fo_binary(logic, FO_AND, frame,
                     holds(memory, cell, step->after, step->target, step->value));
  if (step->kind <= STEP_STORE) return frame;
  FoTerm *inside = fo_binary(logic, FO_IMPLIES, lies_in(logic, bytes, *step->changed.items),
                             filling(memory, step, cell, address));
  return fo_binary(logic, FO_AND, frame,
                   with_trigger(logic, fo_bind(logic, FO_FORALL, variables, inside), after));
}

void cmemory_finish(CMemory *memory) {
  FoLogic *logic = memory->logic;
  vec_each (step, &memory->steps) {
    FoTerm *all = logic->truth;
    vec_each (cell, &memory->cells)
      all = fo_binary(logic, FO_AND, all, describe(memory, *step, *cell));
    *(*step)->fact = *all;
  }
  memory->steps.count = 0;
}

// The global is zeroed, and then given its initializers.
static FoTerm *initialised(CMemory *memory, CValue start, const Global *global, FoTerm *contents) {
  FoLogic *logic = memory->logic;
  FoTerm *all = logic->truth;
  Regions given = {0};
  vec_each (initializer, &global->initializers) {
    Operand operand = initializer->value;
    CValue address = pointer_move(logic, start, small(memory, initializer->offset), 1);
    FoTerm *size = small(memory, scalar_bytes(operand.type, initializer->shift)), *is_aligned;
    vec_push(logic->arena, &given, region_of(logic, address, size, 1));
    bool is_number = operand.kind == OPERAND_CONSTANT;
    if (!cmemory_can_hold(operand.type) || is_number == (operand.type.kind == SCALAR_POINTER))
      continue;
    address = pointer_in_unit(logic, address, cmemory_cell_unit(operand.type, initializer->shift),
                              &is_aligned);
    CValue value = is_number ? (CValue){.number = integer_number(logic, operand.value)}
                             : pointer_of_operand(memory, operand);
    vec_each (cell, &memory->cells)
      if (is_aligned == logic->truth && scalar_equal(cell->type, operand.type) &&
          cell->shift == initializer->shift)
        all = fo_binary(logic, FO_AND, all, holds(memory, *cell, contents, address, value));
  }
  vec_each (cell, &memory->cells) {
    CValue address = {new_integer(memory, "index"), start.block,
                      cmemory_cell_unit(cell->type, cell->shift)};
    Region bytes = bytes_of(memory, *cell, address);
    FoTerm *is_blank =
        lies_in(logic, bytes, region_of(logic, start, small(memory, global->size), 1));
    vec_each (region, &given)
      is_blank =
          fo_binary(logic, FO_AND, is_blank, fo_not(logic, region_overlaps(logic, bytes, *region)));
    FoTerm *is_zero =
        fo_binary(logic, FO_EQUAL, read_cell(memory, *cell, contents, address), small(memory, 0));
    all = fo_binary(logic, FO_AND, all,
                    fo_bind(logic, FO_FORALL, fo_terms(logic, address.number),
                            fo_binary(logic, FO_IMPLIES, is_blank, is_zero)));
  }
  return all;
}

FoTerm *cmemory_start(CMemory *memory, FoTerm *contents, FoTerm *extents, bool is_whole_program) {
  FoLogic *logic = memory->logic;
  int count = memory->program->globals.count;
  bool *is_described = arena_array(logic->arena, bool, count);
  FoTerm *all = logic->truth;
  // An initializer may use a global that was passed over.
  for (int i = 0, idle = 0; idle < count; i = (i + 1) % count, idle++) {
    if (!memory->uses_global[i] || is_described[i]) continue;
    is_described[i] = true, idle = 0;
    const Global *global = &memory->program->globals.items[i];
    CValue start = pointer_of_operand(memory, (Operand){.kind = OPERAND_GLOBAL, .index = i});
    FoTerm *is_writable = cmemory_block_is(memory, memory->writable, start.block);
    FoTerm *known = fo_binary(
        logic, FO_AND, global->is_constant ? fo_not(logic, is_writable) : is_writable,
        integer_relate(logic, global->is_external && !global->size ? RELATION_LE : RELATION_EQ,
                       small(memory, global->size), cmemory_extent(memory, extents, start.block)));
    known = fo_binary(logic, FO_AND, known,
                      fo_not(logic, cmemory_block_is(memory, memory->is_heap, start.block)));
    if ((global->is_constant || is_whole_program) && !global->is_external &&
        global->initializers.count <= MOST_STATED_INITIALIZERS)
      known = fo_binary(logic, FO_AND, known, initialised(memory, start, global, contents));
    all = fo_binary(logic, FO_AND, all, known);
  }
  return all;
}

// Pointers, and the regions between them.
#include "vc/c/memory.h"

#include <glib.h>

enum { LARGEST_UNIT = 16 };

static int64_t common_unit(int64_t a, int64_t b) { return num_int64(num_gcd(num(a), num(b))); }

int64_t cmemory_unit(const Layout *target) {
  if (target->kind == LAYOUT_ARRAY) return cmemory_unit(target->target);
  int64_t unit = target->kind == LAYOUT_SCALAR ? LARGEST_UNIT : 1;
  vec_each (field, &target->fields) {
    const Layout *member = field->layout;
    int64_t own = cmemory_unit(member);
    if (member->kind == LAYOUT_SCALAR && cmemory_can_hold(member->scalar))
      own = MIN(own, cmemory_cell_unit(member->scalar, field->shift));
    if (field->offset % own) return 1; // it is packed
    unit = MAX(unit, own);
  }
  return common_unit(unit, target->size);
}

CValue pointer_null(FoLogic *logic) {
  FoTerm *zero = integer_number(logic, num(0));
  return (CValue){zero, zero, LARGEST_UNIT};
}

CValue pointer_of_operand(CMemory *memory, Operand operand) {
  FoLogic *logic = memory->logic;
  bool is_global = operand.kind == OPERAND_GLOBAL;
  CValue start = pointer_null(logic);
  start.block = integer_number(logic, num(is_global ? operand.index + 1 : -operand.index - 1));
  if (!is_global) return start;
  memory->uses_global[operand.index] = true;
  return pointer_move(logic, start, integer_number(logic, operand.value), 1);
}

// The unit divides that of the pointer.
static FoTerm *offset_in(FoLogic *logic, CValue pointer, int64_t unit) {
  return integer_times(logic, pointer.number, pointer.unit / unit);
}

CValue pointer_move(FoLogic *logic, CValue pointer, FoTerm *count, int64_t stride) {
  Num known;
  if (integer_is_number(count, &known) && num_bit_length(num_multiply(known, num(stride))) < 63) {
    stride *= num_int64(known);
    count = integer_number(logic, num(1));
  }
  int64_t unit = common_unit(pointer.unit, stride);
  return (CValue){integer_add(logic, offset_in(logic, pointer, unit),
                              integer_times(logic, count, stride / unit)),
                  pointer.block, unit};
}

CValue pointer_in_unit(FoLogic *logic, CValue pointer, int64_t unit, FoTerm **is_aligned) {
  int64_t common = common_unit(pointer.unit, unit);
  FoTerm *offset = offset_in(logic, pointer, common);
  Num ratio = num(unit / common);
  *is_aligned = fo_not(logic, integer_truth(logic, integer_modulo(logic, offset, ratio)));
  return (CValue){integer_floor(logic, offset, ratio), pointer.block, unit};
}

FoTerm *pointer_relate_offsets(FoLogic *logic, Relation relation, CValue a, CValue b) {
  int64_t unit = common_unit(a.unit, b.unit);
  return integer_relate(logic, relation, offset_in(logic, a, unit), offset_in(logic, b, unit));
}

FoTerm *pointer_equal(FoLogic *logic, CValue a, CValue b) {
  return fo_binary(logic, FO_AND, integer_relate(logic, RELATION_EQ, a.block, b.block),
                   pointer_relate_offsets(logic, RELATION_EQ, a, b));
}

FoTerm *cvalue_equal(FoLogic *logic, CValue a, CValue b) {
  return a.block ? pointer_equal(logic, a, b)
                 : integer_relate(logic, RELATION_EQ, a.number, b.number);
}

FoTerm *pointer_distance(FoLogic *logic, CValue a, CValue b, int64_t stride) {
  int64_t unit = common_unit(common_unit(a.unit, b.unit), stride);
  return integer_floor(
      logic, integer_subtract(logic, offset_in(logic, a, unit), offset_in(logic, b, unit)),
      num(stride / unit));
}

Region region_of(FoLogic *logic, CValue start, FoTerm *count, int64_t size) {
  CValue end = pointer_move(logic, start, count, size);
  FoTerm *has_any = integer_relate(logic, RELATION_LT, integer_number(logic, num(0)),
                                   size ? count : integer_number(logic, num(0)));
  return (Region){{0},        has_any, start.block, offset_in(logic, start, end.unit),
                  end.number, end.unit};
}

static FoTerm *starts_before_end(FoLogic *logic, Region a, Region b) {
  if (!a.low || !b.high) return logic->truth;
  return pointer_relate_offsets(logic, RELATION_LT, (CValue){a.low, NULL, a.unit},
                                (CValue){b.high, NULL, b.unit});
}

FoTerm *region_overlaps(FoLogic *logic, Region a, Region b) {
  FoTerm *all = fo_binary(logic, FO_AND, a.condition, b.condition);
  if (a.block && b.block)
    all = fo_binary(logic, FO_AND, all, integer_relate(logic, RELATION_EQ, a.block, b.block));
  all = fo_binary(logic, FO_AND, all, starts_before_end(logic, a, b));
  all = fo_binary(logic, FO_AND, all, starts_before_end(logic, b, a));
  return fo_bind(logic, FO_EXISTS, a.variables, fo_bind(logic, FO_EXISTS, b.variables, all));
}

FoTerm *region_is_within(FoLogic *logic, Region region, Regions others) {
  int64_t unit = region.low || region.high ? region.unit : 1;
  vec_each (other, &others)
    if (other->low || other->high) unit = common_unit(unit, other->unit);
  CValue point = {fo_variable(logic, "offset", logic->integer), region.block, unit};
  FoTerms variables = fo_terms(logic, point.number);
  if (!region.block || region.variables.count)
    vec_push(logic->arena, &variables, point.block = fo_variable(logic, "block", logic->integer));
  Region piece = region_of(logic, point, integer_number(logic, num(1)), unit);
  FoTerm *any = logic->falsity;
  vec_each (other, &others)
    any = fo_binary(logic, FO_OR, any, region_overlaps(logic, piece, *other));
  return fo_bind(logic, FO_FORALL, variables,
                 fo_binary(logic, FO_IMPLIES, region_overlaps(logic, piece, region), any));
}

#include "ir/machine/undefined.h"

#include "ir/evaluate.h"

// Fills the bits above the type with copies of its sign bit, if it has one.
static uint64_t extend(Scalar type, uint64_t undefined) {
  bool spreads = scalar_is_signed(type) && type.bits < 64 && undefined >> (type.bits - 1);
  return spreads ? undefined | ~scalar_mask(type) : undefined;
}

uint64_t undefined_after_conversion(Scalar from, Scalar to, uint64_t undefined) {
  if (!undefined) return 0;
  if (from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT) return scalar_mask(to);
  return extend(from, undefined) & scalar_mask(to);
}

// A carry spoils the bits above an undefined one.
static uint64_t upwards(uint64_t undefined) { return undefined | -undefined; }

// A factor that ends in defined zeros moves the other's undefined bits up, or out.
static uint64_t product(uint64_t undefined, const Value *factor) {
  uint64_t possible = low_bits(factor->number) | factor->undefined;
  return possible ? upwards(undefined << __builtin_ctzll(possible)) : 0;
}

static uint64_t shifted(const Instruction *instruction, const Value *a, const Value *count) {
  if (count->undefined) return a->undefined || num_sign(a->number) ? UINT64_MAX : 0;
  uint64_t bits = low_bits(count->number), undefined = extend(instruction->type, a->undefined);
  if (bits >= 64) return 0;
  if (instruction->opcode == IR_SHIFT_LEFT) return undefined << bits;
  bool fills = scalar_is_signed(instruction->type) && instruction->type.bits <= 64;
  return fills ? (uint64_t)((int64_t)undefined >> bits) : undefined >> bits;
}

static uint64_t spoiled_bits(const Instruction *instruction, const Value *a, const Value *b) {
  uint64_t x = low_bits(a->number), y = low_bits(b->number);
  uint64_t either = a->undefined | b->undefined;
  if (instruction->type.kind == SCALAR_FLOAT) return UINT64_MAX;
  switch (instruction->opcode) {
  case IR_AND: return either & (x | a->undefined) & (y | b->undefined);
  case IR_OR: return either & (~x | a->undefined) & (~y | b->undefined);
  case IR_XOR: return either;
  case IR_ADD:
  case IR_SUBTRACT: return upwards(either);
  case IR_MULTIPLY: return product(a->undefined, b) | product(b->undefined, a);
  case IR_SHIFT_LEFT:
  case IR_SHIFT_RIGHT: return shifted(instruction, a, b);
  default: return UINT64_MAX;
  }
}

uint64_t undefined_after_operation(const Instruction *instruction, const Value *a, const Value *b) {
  return spoiled_bits(instruction, a, b) & scalar_mask(instruction->type);
}

typedef struct {
  Num least, greatest;
} Range;

static Range range_of(Scalar type, const Value *value) {
  Num mask = num_unsigned(value->undefined);
  Num greatest = num_or(value->number, mask), least = num_xor(greatest, mask);
  if (scalar_is_signed(type) && type.bits <= 64 && value->undefined >> (type.bits - 1))
    return (Range){scalar_min(type), scalar_max(type)};
  return (Range){least, greatest};
}

bool undefined_after_comparison(Relation relation, Scalar type, const Value *a, const Value *b) {
  if (type.kind == SCALAR_FLOAT) return true;
  if (relation == RELATION_EQ || relation == RELATION_NE) {
    uint64_t defined = ~(a->undefined | b->undefined) & scalar_mask(type);
    return !((low_bits(a->number) ^ low_bits(b->number)) & defined);
  }
  Range x = range_of(type, a), y = range_of(type, b);
  return ir_relation_holds(relation, type, x.least, y.greatest) !=
         ir_relation_holds(relation, type, x.greatest, y.least);
}

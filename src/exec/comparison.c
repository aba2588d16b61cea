// Comparisons and branches.
#include "exec/transfer.h"

#include "heap/facts.h"
#include "ir/evaluate.h"

static Term relation_fact(Relation relation, Term a, Term b) {
  switch (relation) {
  case RELATION_EQ: return term_eq(a, b);
  case RELATION_NE: return term_ne(a, b);
  case RELATION_LT: return term_lt(a, b);
  default: return term_le(a, b);
  }
}

// Offsets are sums over the integers, which stand for machine words only until those wrap around.
static bool has_exact_offset(const Transfer *t, Term pointer) {
  Term offset = term_subtract(pointer, term_root(pointer));
  Scalar word = {SCALAR_SIGNED, t->machine->program->pointer_bits};
  const Chunk *chunk = term_is_constant(offset) ? NULL : heap_chunk_at(t->heap, term_root(pointer));
  if (chunk && heap_implies(t->heap, term_le(chunk->address, pointer)) &&
      heap_implies(t->heap, term_le(pointer, term_add(chunk->address, chunk->size))))
    return true;
  return transfer_decide(t, term_le(term_number(scalar_min(word)), offset)) &&
         transfer_decide(t, term_le(offset, term_number(scalar_max(word))));
}

// The fact that holds exactly when the comparison does, or TERM_NONE if there is none.
static Term comparison_fact(const Transfer *t, Term a, Term b) {
  Relation relation = t->instruction->relation;
  Scalar type = t->instruction->a.type;
  if (term_is_constant(a) && term_is_constant(b))
    return ir_relation_holds(relation, type, term_constant(a), term_constant(b)) ? TERM_TRUE
                                                                                 : TERM_FALSE;
  if (type.kind == SCALAR_FLOAT) return transfer_float_comparison(t, a, b);
  bool is_ordering = relation == RELATION_LT || relation == RELATION_LE;
  bool as_pointers = type.kind == SCALAR_POINTER;
  if (as_pointers && !term_root(a) && !term_root(b))
    return relation_fact(relation,
                         transfer_convert(t, a, type, (Scalar){SCALAR_UNSIGNED, type.bits}),
                         transfer_convert(t, b, type, (Scalar){SCALAR_UNSIGNED, type.bits}));
  if (term_root(a) == term_root(b)) {
    if (term_root(a) && (!has_exact_offset(t, a) || !has_exact_offset(t, b))) return TERM_NONE;
    // As integers, addresses outside a block may wrap around.
    bool may_wrap =
        term_root(a) && !as_pointers && is_ordering &&
        (scalar_is_signed(type) || !heap_holds_byte(t->heap, a) || !heap_holds_byte(t->heap, b));
    return may_wrap ? TERM_NONE : relation_fact(relation, a, b);
  }
  if (is_ordering) return TERM_NONE;
  if (as_pointers || a == TERM_ZERO || b == TERM_ZERO) return relation_fact(relation, a, b);
  if (!heap_holds_byte(t->heap, a) || !heap_holds_byte(t->heap, b)) return TERM_NONE;
  return relation == RELATION_NE ? TERM_TRUE : TERM_FALSE;
}

// The order of two pointers is that of their offsets only while no address wraps around. Linux maps
// nothing in the last page, or far below where it loads a program.
static bool require_no_wrap(const Transfer *t, Term pointer) {
  const Chunk *chunk = heap_chunk_at(t->heap, term_root(pointer));
  if (!chunk) return true;
  const char *reason = "this pointer may be so far outside its block that it wraps around";
  bool is_wide = t->machine->program->pointer_bits == 64;
  Term offset = term_subtract(pointer, chunk->address);
  Term least = term_number(num_negate(num_power_of_two(is_wide ? 46 : 27)));
  return transfer_require(t, term_le(least, offset), PROPERTY_MEMORY, reason, false) &&
         (is_wide || transfer_require(t, term_lt(offset, term_plus(chunk->size, NULL_PAGE_SIZE)),
                                      PROPERTY_MEMORY, reason, false));
}

static void conclude(const Transfer *t, bool holds, bool undefined) {
  if (t->instruction->opcode == IR_BRANCH) transfer_jump(t, t->instruction->targets[!holds]);
  else transfer_finish(t, (Value){term_int(holds), undefined});
}

void transfer_comparison(const Transfer *t, Value a, Value b) {
  if (term_root(a.term) != term_root(b.term) &&
      (!transfer_expose(t, a.term) || !transfer_expose(t, b.term)))
    return;
  bool undefined = a.undefined || b.undefined;
  if (undefined && t->instruction->opcode == IR_BRANCH)
    transfer_may_fault(t, PROPERTY_INITIALIZATION,
                       "this branch may depend on an uninitialised value");

  Term fact = comparison_fact(t, a.term, b.term);
  if (fact && t->instruction->relation > RELATION_NE && term_root(a.term) &&
      (!require_no_wrap(t, a.term) || !require_no_wrap(t, b.term)))
    return;
  bool holds = fact && heap_implies(t->heap, fact);
  if (holds || (fact && heap_implies(t->heap, term_not(fact)))) {
    conclude(t, holds, undefined);
    return;
  }
  Transfer sides[] = {transfer_fork(t), *t};
  for (int side = 0; side < 2; side++) {
    Term assumed = !fact ? TERM_TRUE : side ? fact : term_not(fact);
    if (fact && !term_root(fact)) vec_push(t->arena, &sides[side].heap->facts, assumed);
    else if (!heap_assume(t->arena, sides[side].heap, assumed)) continue;
    transfer_expose_stride(&sides[side], assumed);
    conclude(&sides[side], side, undefined);
  }
}

#include "shape/repair.h"

#include "heap/contents.h"
#include "heap/facts.h"
#include "shape/inputs.h"

#include <glib.h>

// A longer chain of one kind of block is a structure that needs a predicate.
enum { MOST_CHUNKS = 60, LONGEST_CHAIN = 3, MOST_ALIASES = 64, LOOKAHEAD = 3 };

// A use of memory through a pointer of the input.
typedef struct {
  const State *state;
  Term pointer; // in the state
  Term input;   // in the precondition
  bool is_exact;
  const Layout *layout; // that the code takes it to point to; may be NULL
  int64_t offset;
  Term length;
} Use;

Repair repair_new(Arena *arena, const Task *task, const Heap *pre) {
  return (Repair){arena, task, heap_copy(arena, pre), pre->slots.count, .has_changed = false};
}

// False if the operand is no pointer of the input.
static bool find_use(const Repair *repair, const State *state, const Operand *operand, Use *use) {
  *use =
      (Use){state, state_operand(repair->task->machine, state, operand).term, .length = TERM_ZERO};
  if (!use->pointer || !term_root(use->pointer)) return false;
  use->input = input_of(&repair->pre, repair->ghosts, state, use->pointer, &use->is_exact);
  if (operand->kind == OPERAND_REGISTER)
    use->layout = state_frame(state)->function->registers.items[operand->index].layout->target;
  if (use->layout && !use->layout->size) use->layout = NULL;
  return use->input;
}

static bool is_editable(const Repair *repair, const Use *use) {
  return !term_is_rigid(term_root(use->input)) &&
         !heap_has_instance_at(&repair->pre, term_root(use->input));
}

static int64_t element_size(const Use *use) { return use->layout ? use->layout->size : 1; }

static int chain_length(const Heap *pre, Term root, const Layout *layout) {
  vec_each (chunk, &pre->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->value.term == root && layout && chunk->layout == layout &&
          chunk <
              (heap_chunk_at(pre, root) ? heap_chunk_at(pre, root) : vec_last(&pre->chunks) + 1))
        return 1 + chain_length(pre, term_root(chunk->address), layout);
  return 0;
}

static Chunk *find_or_add_chunk(Repair *repair, const Use *use) {
  Heap *pre = &repair->pre;
  Term root = term_root(use->input);
  Chunk *chunk = heap_chunk_at(pre, root);
  if (chunk || !is_editable(repair, use) || pre->chunks.count >= MOST_CHUNKS ||
      chain_length(pre, root, use->layout) >= LONGEST_CHAIN)
    return chunk;
  // A pointer that was moved back by less than a struct is to a member of that struct.
  int64_t start = num_int64(term_constant(use->input));
  bool is_member = use->layout && use->is_exact && !input_is_interior(use->input) && start < 0 &&
                   -start < use->layout->size;
  vec_push(repair->arena, &pre->chunks,
           (Chunk){is_member ? use->input : root, term_int(element_size(use)), TERM_ZERO,
                   .storage = STORAGE_BORROWED, .layout = use->layout});
  repair->has_changed = true;
  return vec_last(&pre->chunks);
}

// The slot that holds just this root, or -1 if all that point into its block are at variable
// places.
static int slot_of(const Repair *repair, Term root) {
  for (int i = 0; i < repair->pre.slots.count; i++)
    if (repair->pre.slots.items[i].term == root) return i;
  return -1;
}

// Whether the use is before the pointer that the input holds, by design and not by a bad index.
static bool goes_back(const Use *use, const Chunk *chunk) {
  const Heap *heap = &use->state->heap;
  const Chunk *own = heap_chunk_at(heap, term_root(use->pointer));
  Term offset = term_subtract(term_plus(use->pointer, use->offset),
                              own ? own->address : term_root(use->pointer));
  if (!own) offset = term_add_constant(offset, num_negate(term_constant(chunk->address)));
  if (heap_implies(heap, term_le(TERM_ZERO, offset))) return false;
  bool only_subtracts = true;
  for (int i = 0; i < term_node(offset)->count; i++)
    only_subtracts &= num_sign(term_node(offset)->monomials[i].coefficient) < 0;
  return only_subtracts || heap_implies(heap, term_le(offset, term_int(use->offset)));
}

static bool is_in_bounds(const Use *use) {
  const Heap *heap = &use->state->heap;
  const Chunk *own = heap_chunk_at(heap, term_root(use->pointer));
  return own &&
         heap_implies(heap, term_le(term_add(term_plus(use->pointer, use->offset), use->length),
                                    term_add(own->address, own->size)));
}

static void make_room(Repair *repair, const Use *use, Chunk *chunk) {
  int64_t element = chunk->layout ? chunk->layout->size : element_size(use);
  // An index before the start of an argument is a mistake far more often than it is meant.
  int slot = slot_of(repair, term_root(chunk->address));
  if (slot >= repair->task->function->parameter_count && goes_back(use, chunk)) {
    input_open_start(repair->arena, repair->task, &repair->pre, chunk, element);
    repair->has_changed = true;
    return;
  }
  if (!term_is_constant(chunk->size) || is_in_bounds(use)) return;
  Term place = term_subtract(use->input, chunk->address);
  bool is_fixed = use->is_exact && term_is_constant(place) && term_is_constant(use->length);
  Term end = term_add(term_plus(place, use->offset), use->length);
  if (is_fixed && term_le(end, chunk->size) == TERM_TRUE) return;
  if (is_fixed && place == TERM_ZERO && use->layout &&
      term_le(end, term_int(use->layout->size)) == TERM_TRUE) {
    if (chunk->filled == chunk->size) chunk->filled = term_int(use->layout->size);
    chunk->size = term_int(use->layout->size);
    chunk->layout = use->layout;
  } else {
    bool is_header =
        chunk->layout && use->layout != chunk->layout && chunk->layout->kind != LAYOUT_SCALAR;
    input_open_size(repair->arena, repair->task, &repair->pre, chunk, is_header ? 1 : element);
  }
  repair->has_changed = true;
}

static void fill(Repair *repair, Chunk *chunk) {
  repair->has_changed |= chunk->filled != chunk->size;
  chunk->filled = chunk->size;
}

static bool is_tested_for_zero(const Frame *frame) {
  int value = frame_instruction(frame)->result;
  for (int pc = frame->pc + 1; pc < frame->function->code.count && pc <= frame->pc + LOOKAHEAD;
       pc++) {
    const Instruction *next = &frame->function->code.items[pc];
    if (next->a.kind != OPERAND_REGISTER || next->a.index != value) continue;
    if (next->opcode == IR_CONVERT || next->opcode == IR_MOVE) value = next->result;
    else if (next->opcode == IR_BRANCH)
      return next->relation <= RELATION_NE && next->b.kind == OPERAND_CONSTANT &&
             !num_sign(next->b.value);
  }
  return false;
}

static void terminate(Repair *repair, Chunk *chunk, Scalar character) {
  Term last = term_plus(chunk->size, -1);
  vec_each (cell, &chunk->cells)
    if (cell->offset == last) return;
  if (chunk->cells.count == 0) chunk->nonzero = last;
  vec_push(repair->arena, &chunk->cells, (Cell){last, {TERM_ZERO, false}, character, 0});
  vec_push(repair->arena, &repair->pre.facts, term_le(TERM_ZERO, last));
  repair->has_changed = true;
}

static bool is_known(const Use *use, const Instruction *load) {
  const Chunk *own = heap_chunk_at(&use->state->heap, term_root(use->pointer));
  if (!own) return false;
  Cell cell = {term_subtract(term_plus(use->pointer, use->offset), own->address),
               .type = load->type, .shift = load->shift};
  Term value = chunk_peek(&use->state->heap.facts, own, &cell).term;
  return value &&
         (load->type.kind != SCALAR_POINTER || term_root(value) || term_is_constant(value));
}

static void name_value(Repair *repair, const Use *use, Chunk *chunk) {
  const Frame *frame = state_frame(use->state);
  const Instruction *load = frame_instruction(frame);
  bool is_pointer = load->type.kind == SCALAR_POINTER, is_array = !term_is_constant(chunk->size);
  Term offset = term_subtract(term_plus(use->input, use->offset), chunk->address);
  bool is_fixed = use->is_exact && term_is_constant(offset);
  if (is_known(use, load)) return;
  if (is_array && load->type.bits == 8 && frame->function->loops.count && !is_fixed &&
      is_tested_for_zero(frame))
    terminate(repair, chunk, load->type);
  bool is_element = is_array && (!chunk->layout || chunk->layout->kind == LAYOUT_SCALAR);
  if (!is_fixed || is_element) fill(repair, chunk);
  if (!use->is_exact || (!is_pointer && (!is_fixed || is_element))) return;
  Cell named = {offset,
                {term_fresh(is_pointer ? SORT_POINTER : SORT_INTEGER), false},
                load->type,
                load->shift};
  vec_each (cell, &chunk->cells) {
    if (!cells_coincide(&(Terms){0}, cell, &named)) continue;
    // Of the members of a union, only a pointer can lead on.
    if (cell->value.term && (!is_pointer || cell->type.kind == SCALAR_POINTER)) return;
    *cell = named;
    repair->has_changed = true;
    return;
  }
  vec_push(repair->arena, &chunk->cells, named);
  repair->has_changed = true;
}

static void observe_access(Repair *repair, const State *state, const Operand *operand, Term length,
                           bool reads) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  bool is_scalar = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE;
  Use use;
  if (!length || length == TERM_ZERO || !find_use(repair, state, operand, &use)) return;
  use.offset = is_scalar ? instruction->offset : 0;
  use.length = term_root(length) ? term_fresh(SORT_INTEGER) : length;
  Chunk *chunk = find_or_add_chunk(repair, &use);
  if (!chunk || heap_has_instance_at(&repair->pre, term_root(use.input))) return;
  if (is_editable(repair, &use)) make_room(repair, &use, chunk);
  if (!reads) return;
  use.input = input_of(&repair->pre, repair->ghosts, state, use.pointer, &use.is_exact);
  if (is_scalar) name_value(repair, &use, chunk);
  else fill(repair, chunk);
}

static void observe_free(Repair *repair, const State *state, const Operand *operand) {
  Use use;
  if (!find_use(repair, state, operand, &use) || !is_editable(repair, &use) || !use.is_exact)
    return;
  bool is_new = !heap_chunk_at(&repair->pre, term_root(use.input));
  Chunk *chunk = find_or_add_chunk(repair, &use);
  if (!chunk) return;
  if (is_new) {
    chunk->size = TERM_ZERO;
    input_open_size(repair->arena, repair->task, &repair->pre, chunk, 1);
  }
  Term offset = term_subtract(use.input, chunk->address);
  if (term_node(offset)->count == 1 && num_is(term_constant(offset), 0)) {
    input_replace(repair->arena, &repair->pre, term_node(offset)->monomials[0].variable, TERM_ZERO);
    repair->has_changed = true;
  } else if (offset != TERM_ZERO) {
    return;
  }
  repair->has_changed |= chunk->storage != STORAGE_HEAP;
  chunk->storage = STORAGE_HEAP;
}

static void observe_call(Repair *repair, const State *state, const Instruction *call) {
  const Machine *machine = repair->task->machine;
  Term target = state_operand(machine, state, &call->a).term;
  const Function *callee = target ? machine_function_at(machine, target) : NULL;
  Use use;
  if (!callee && find_use(repair, state, &call->a, &use) && term_is_variable(use.input)) {
    Term presumed = state_operand(machine, state, &call->b).term;
    int known = repair->pre.facts.count;
    terms_add(repair->arena, &repair->pre.facts, term_callback(use.input, presumed));
    if (!heap_implies(&state->heap, term_ne(target, TERM_ZERO)))
      terms_add(repair->arena, &repair->pre.facts, term_ne(use.input, TERM_ZERO));
    repair->has_changed |= repair->pre.facts.count > known;
    if (presumed) callee = machine_function_at(machine, presumed);
  }
  if (callee && call->arguments.count &&
      (callee->intrinsic == INTRINSIC_FREE || callee->intrinsic == INTRINSIC_BLOCK_SIZE))
    observe_free(repair, state, call->arguments.items);
}

// C orders and subtracts only pointers into one block.
static void join_blocks(Repair *repair, Use *a, Use *b) {
  Arena *arena = repair->arena;
  Heap *pre = &repair->pre;
  if (!is_editable(repair, a) || !is_editable(repair, b)) return;
  if (heap_chunk_at(pre, term_root(b->input)) && !heap_chunk_at(pre, term_root(a->input))) {
    join_blocks(repair, b, a);
    return;
  }
  Chunk *chunk = find_or_add_chunk(repair, a);
  if (!chunk) return;
  int64_t element = MAX(element_size(a), element_size(b));
  if (chunk->layout && chunk->layout->size > element) element = chunk->layout->size;
  if (slot_of(repair, term_root(chunk->address)) >= 0 && chunk->storage != STORAGE_HEAP)
    input_open_start(arena, repair->task, pre, chunk, element);
  Term joined = chunk->address, root = term_root(b->input);
  if (slot_of(repair, root) >= 0) {
    Term offset = term_scale(num(element), term_fresh(SORT_INTEGER));
    joined = term_add(joined, offset);
    vec_push(arena, &pre->facts, term_le(TERM_ZERO, offset));
    vec_push(arena, &pre->facts, term_le(offset, chunk->size));
  }
  input_replace(arena, pre, root, joined);
  repair->has_changed = true;
}

static void note_alias(Repair *repair, const State *state, const Use *use, Term other, Term input) {
  if (!use->is_exact || !heap_implies(&state->heap, term_ne(use->pointer, other)) ||
      term_root(use->input) == term_root(input) || repair->aliases.count >= MOST_ALIASES)
    return;
  vec_each (known, &repair->aliases)
    if (known->pointers[0] == use->input && known->pointers[1] == input) return;
  vec_push(repair->arena, &repair->aliases,
           (Alias){{use->input, input}, frame_instruction(state->frames.items)});
}

static void observe_comparison(Repair *repair, const State *state, const Instruction *instruction) {
  Use a, b;
  bool has_a = find_use(repair, state, &instruction->a, &a),
       has_b = find_use(repair, state, &instruction->b, &b);
  if (instruction->opcode == IR_DIFFERENCE || instruction->relation > RELATION_NE) {
    if (has_a && has_b && instruction->a.type.kind == SCALAR_POINTER &&
        term_root(a.input) != term_root(b.input))
      join_blocks(repair, &b, &a);
  } else if (has_a && (has_b ? b.is_exact : b.pointer == TERM_ZERO)) {
    note_alias(repair, state, &a, b.pointer, has_b ? b.input : TERM_ZERO);
  } else if (has_b && a.pointer == TERM_ZERO) {
    note_alias(repair, state, &b, TERM_ZERO, TERM_ZERO);
  }
}

void repair_observe(Repair *repair, const State *state) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  Term length = state_operand(repair->task->machine, state, &instruction->c).term;
  switch (instruction->opcode) {
  case IR_LOAD:
  case IR_STORE:
    observe_access(repair, state, &instruction->a,
                   term_int(scalar_bytes(instruction->type, instruction->shift)),
                   instruction->opcode == IR_LOAD);
    break;
  case IR_COPY:
    observe_access(repair, state, &instruction->b, length, true);
    observe_access(repair, state, &instruction->a, length, false);
    break;
  case IR_FILL: observe_access(repair, state, &instruction->a, length, false); break;
  case IR_CALL: observe_call(repair, state, instruction); break;
  case IR_COMPARE:
  case IR_BRANCH:
  case IR_DIFFERENCE: observe_comparison(repair, state, instruction); break;
  default: break;
  }
}

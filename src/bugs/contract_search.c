#include "bugs/contract_search.h"

#include "ir/evaluate.h"
#include "ir/flow.h"

#include <glib.h>

enum {
  STEPS_PER_RUN = 200000,
  STEPS_PER_INPUT = 3000,
  TRIES_PER_SIZE = 40,
  LARGEST_USUAL_SIZE = 6
};
enum { LARGEST_SIZE = 300, MOST_CELLS = 2000, MOST_BLOCKS = 40, DEEPEST = 3, MOST_CONSTANTS = 64 };
enum { SCRATCH_BYTES = 1 << 24, CHOICES_PER_SITE = 4, MOST_SHRINKS = 200 };

typedef struct {
  const ContractSearch *search;
  const Program *program;
  VEC(Num) constants; // of the code, the clauses and the hints
  Ints globals;       // that get new contents
  Arena *scratch;
  CTheory *theory; // in `scratch`
  int64_t steps;   // that are left for all runs

  Arena *arena; // of the input
  GRand *random;
  Input input;
  VEC(const Layout *) elements; // of each of its blocks; NULL if no other pointer may go there
  int size, cell_count, trend;
  const char *hint;
} Maker;

static int below(const Maker *maker, int limit) {
  return g_rand_int_range(maker->random, 0, limit);
}

static void add_constant(Arena *arena, Maker *maker, Num value) {
  vec_each (known, &maker->constants)
    if (num_equal(*known, value)) return;
  if (maker->constants.count < MOST_CONSTANTS) vec_push(arena, &maker->constants, value);
}

static void add_constants_of(Arena *arena, Maker *maker, const Acsl *term) {
  if (!term) return;
  if (term->kind == ACSL_NUMBER) add_constant(arena, maker, term->value);
  vec_each (part, &term->parts) add_constants_of(arena, maker, *part);
}

static Num number_at(const char *text) {
  return *text == '-' ? num(g_ascii_strtoll(text, NULL, 10))
                      : num_unsigned(g_ascii_strtoull(text, NULL, 10));
}

static void find_constants(Arena *arena, Maker *maker) {
  const Function *function = maker->search->function;
  add_constant(arena, maker, num(0));
  vec_each (hint, &maker->search->hints)
    for (const char *at = *hint; (at = strstr(at, " = ")); at++)
      add_constant(arena, maker, number_at(at + 3));
  vec_each (index, &flow_reach(maker->program, function)->functions) {
    const Function *reached = maker->program->functions.items[*index];
    vec_each (instruction, &reached->code)
      for (int i = 0; !reached->is_model && i < flow_operand_count(instruction); i++)
        if (flow_operand(instruction, i)->kind == OPERAND_CONSTANT)
          add_constant(arena, maker, flow_operand(instruction, i)->value);
    for (int i = 0; reached->annotations && i < reached->annotations->contract.count; i++)
      add_constants_of(arena, maker, reached->annotations->contract.items[i].formula);
  }
}

// Those that the code can reach, or that the conditions mention.
static void find_globals(Arena *arena, Maker *maker) {
  const ContractSearch *search = maker->search;
  const Ints *reached = &flow_reach(maker->program, search->function)->globals;
  for (int i = 0, next = 0; !search->is_whole_program && i < maker->program->globals.count; i++) {
    const Global *global = &maker->program->globals.items[i];
    bool is_reached = next < reached->count && reached->items[next] == i;
    next += is_reached;
    if ((is_reached || search->theory->memory->uses_global[i]) && !global->is_constant &&
        global->size == global->layout->size)
      vec_push(arena, &maker->globals, i);
  }
}

static Num near_constant(const Maker *maker) {
  Num value = num_add(maker->constants.items[below(maker, maker->constants.count)],
                      num(below(maker, 3) - 1));
  return below(maker, 8) ? value : num_negate(value);
}

static Num make_number(const Maker *maker, Scalar type) {
  int kind = below(maker, 20);
  Num value = kind < 5    ? num(maker->size)
              : kind < 14 ? num(below(maker, maker->size + 2))
              : kind < 15 ? num(-1 - below(maker, 2))
              : kind < 18 ? near_constant(maker)
              : kind < 19 ? num_subtract(scalar_max(type), num(below(maker, 3) / 2))
                          : scalar_min(type);
  if (type.kind == SCALAR_FLOAT) return num(0);
  return type.kind == SCALAR_BOOL ? num(below(maker, 2)) : ir_wrap(type, value);
}

static void fill(Maker *maker, int block, int64_t offset, int shift, const Layout *layout,
                 int depth);

// Many preconditions ask for an order, so the numbers of an array often get one.
static void fill_array(Maker *maker, int block, int64_t offset, const Layout *element,
                       int64_t count, int depth) {
  int first = maker->input.blocks.items[block].cells.count;
  for (int64_t i = 0; i < count && maker->cell_count < MOST_CELLS; i++)
    fill(maker, block, offset + i * element->size, 0, element, depth);
  InputBlock *filled = &maker->input.blocks.items[block];
  InputCell *cells = filled->cells.items;
  if (element->kind != LAYOUT_SCALAR || element->scalar.kind == SCALAR_POINTER) return;
  for (int i = first; maker->trend && i < filled->cells.count; i++)
    for (int j = i;
         j > first &&
         num_compare(cells[j - 1].value.number, cells[j].value.number) * maker->trend > 0;
         j--) {
      InputValue moved = cells[j].value;
      cells[j].value = cells[j - 1].value;
      cells[j - 1].value = moved;
    }
  if (element->size == 1 && filled->cells.count > first && below(maker, 2))
    vec_last(&filled->cells)->value.number = num(0);
}

static InputValue add_block(Maker *maker, int global, const Layout *element, int count, int depth,
                            bool is_shared) {
  int block = maker->input.blocks.count;
  vec_push(maker->arena, &maker->input.blocks,
           (InputBlock){global, .size = count * MAX(element->size, 1)});
  vec_push(maker->arena, &maker->elements, is_shared ? element : NULL);
  fill_array(maker, block, 0, element, count, depth + 1);
  return (InputValue){.kind = INPUT_BLOCK, .index = block};
}

static InputValue make_pointer(Maker *maker, const Layout *target, int depth) {
  int blocks = maker->input.blocks.count, other = blocks ? below(maker, blocks) : 0;
  if (!below(maker, 12) || depth > DEEPEST || blocks >= MOST_BLOCKS ||
      target->kind == LAYOUT_FUNCTION || maker->input.is_whole_program)
    return (InputValue){0};
  const Layout *there = blocks ? maker->elements.items[other] : NULL;
  if (there && !below(maker, there == target ? 3 : 8)) {
    InputBlock block = maker->input.blocks.items[other];
    int64_t unit = there == target ? MAX(target->size, 1) : cmemory_unit(target);
    Num offset = num(
        below(maker, 2) ? 0 : unit * below(maker, (int)MIN(block.size / unit, LARGEST_SIZE) + 1));
    return block.global < 0 ? (InputValue){offset, INPUT_BLOCK, other}
                            : (InputValue){offset, INPUT_GLOBAL, block.global};
  }
  int kind = below(maker, 8), size = maker->size;
  int count = target->kind == LAYOUT_STRUCT && kind > 2 ? 1
              : kind == 0                               ? 2 * size + 1
              : kind == 1                               ? size + 1
                                                        : MAX(size, kind % 2);
  return add_block(maker, -1, target, count, depth, true);
}

static InputValue make_value(Maker *maker, const Layout *layout, int depth) {
  if (layout->scalar.kind == SCALAR_POINTER) return make_pointer(maker, layout->target, depth);
  return (InputValue){.number = make_number(maker, layout->scalar)};
}

static void fill(Maker *maker, int block, int64_t offset, int shift, const Layout *layout,
                 int depth) {
  if (layout->kind == LAYOUT_ARRAY && layout->target->size)
    fill_array(maker, block, offset, layout->target, layout->size / layout->target->size, depth);
  for (int i = 0; i < layout->fields.count && (layout->kind == LAYOUT_STRUCT || !i); i++) {
    Field field = layout->fields.items[i];
    fill(maker, block, offset + field.offset, field.shift, field.layout, depth);
  }
  maker->cell_count++;
  if (layout->kind != LAYOUT_SCALAR) return;
  InputCell cell = {offset, shift, layout->scalar, make_value(maker, layout, depth)};
  vec_push(maker->arena, &maker->input.blocks.items[block].cells, cell);
}

static InputValue make_argument(Maker *maker, const Register *parameter) {
  if (parameter->is_object_address)
    return add_block(maker, -1, parameter->layout->target, 1, 0, false);
  const char *key = arena_format(maker->arena, " %s = ", parameter->name);
  const char *given = maker->hint ? strstr(maker->hint, key) : NULL;
  Scalar type = parameter->layout->scalar;
  if (!given || type.kind >= SCALAR_POINTER) return make_value(maker, parameter->layout, 0);
  return (InputValue){.number = ir_wrap(type, number_at(given + strlen(key)))};
}

static void make_choices(Maker *maker, const Function *function) {
  vec_each (instruction, &function->code) {
    Intrinsic intrinsic = instruction_intrinsic(maker->program, instruction);
    if ((intrinsic != INTRINSIC_MALLOC || below(maker, 4)) &&
        (intrinsic != INTRINSIC_NONDET || !instruction->type.kind))
      continue;
    Choices choices = {.site = instruction};
    for (int i = below(maker, CHOICES_PER_SITE); i >= 0; i--)
      vec_push(maker->arena, &choices.values,
               intrinsic == INTRINSIC_MALLOC ? num(1) : make_number(maker, instruction->type));
    vec_push(maker->arena, &maker->input.choices, choices);
  }
}

static void make_input(Maker *maker, int number) {
  const ContractSearch *search = maker->search;
  const Function *function = search->function;
  g_rand_set_seed(maker->random, (guint32)number);
  maker->input = (Input){function, .is_whole_program = search->is_whole_program};
  maker->elements.count = maker->elements.capacity = maker->cell_count = 0;
  maker->size = number / TRIES_PER_SIZE % (LARGEST_USUAL_SIZE + 1);
  maker->trend = below(maker, 3) - 1;
  maker->hint = search->hints.count && !below(maker, 4)
                    ? search->hints.items[below(maker, search->hints.count)]
                    : NULL;
  Num unusual = near_constant(maker);
  if (number > TRIES_PER_SIZE * LARGEST_USUAL_SIZE && !below(maker, 6) && num_sign(unusual) >= 0 &&
      num_compare(unusual, num(LARGEST_SIZE)) <= 0)
    maker->size = (int)num_int64(unusual);
  const Reach *reach = flow_reach(maker->program, function);
  vec_each (index, &maker->globals)
    add_block(maker, *index, maker->program->globals.items[*index].layout, 1, 0, true);
  for (int i = 0; i < function->parameter_count; i++)
    vec_push(maker->arena, &maker->input.arguments,
             make_argument(maker, &function->registers.items[i]));
  vec_each (index, &reach->functions)
    if (!maker->program->functions.items[*index]->is_model)
      make_choices(maker, maker->program->functions.items[*index]);
}

// Each replay makes terms, so the theory is made anew now and then.
static Judgement replay(Arena *arena, Maker *maker, const Input *input) {
  if (!maker->theory || arena_used(maker->scratch) > SCRATCH_BYTES) {
    arena_reset(maker->scratch);
    maker->theory = theory_new(fo_logic_new(maker->scratch), maker->program);
    for (int i = 0; i < maker->theory->items.count; i++) {
      LogicItem *item = &maker->theory->items.items[i];
      if (item->pending && !maker->search->theory->items.items[i].pending)
        item->symbol->definition = item->pending;
    }
  }
  Budget budget = {STEPS_PER_RUN};
  Judgement judgement =
      contract_replay(arena, maker->theory, input, maker->search->properties, &budget);
  maker->steps -= STEPS_PER_RUN - budget.steps;
  return judgement;
}

static void try_zero(Arena *arena, Maker *maker, Input *input, InputValue *value, Judgement *best,
                     int *tries) {
  InputValue old = *value;
  if (old.kind != INPUT_NUMBER || !num_sign(old.number) || --*tries < 0) return;
  value->number = num(0);
  Judgement simpler = replay(arena, maker, input);
  if (simpler.verdict == VERDICT_REFUTED &&
      !strcmp(simpler.findings.items->message, best->findings.items->message))
    *best = simpler;
  else *value = old;
}

// Makes the input again where it lasts, and zeroes the numbers that do not matter.
static Judgement settle(Arena *arena, Maker *maker, int number) {
  maker->arena = arena;
  make_input(maker, number);
  Input *input = arena_copy(arena, &maker->input, sizeof maker->input);
  Judgement best = replay(arena, maker, input);
  int tries = best.verdict == VERDICT_REFUTED ? MOST_SHRINKS : 0;
  vec_each (argument, &input->arguments) try_zero(arena, maker, input, argument, &best, &tries);
  vec_each (block, &input->blocks)
    vec_each (cell, &block->cells) try_zero(arena, maker, input, &cell->value, &best, &tries);
  return best;
}

Judgement contract_search(Arena *arena, const ContractSearch *search, int first, int last) {
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  Arena *inputs = arena_new();
  Maker maker = {search,
                 search->theory->memory->program,
                 .scratch = arena_new(),
                 .steps = (int64_t)STEPS_PER_INPUT * (last - first),
                 .arena = inputs,
                 .random = random};
  find_constants(arena, &maker);
  find_globals(arena, &maker);
  Judgement judgement = {.function = search->function};
  for (int number = first; number < last && maker.steps > 0; number++) {
    arena_reset(inputs);
    make_input(&maker, number);
    if (replay(inputs, &maker, &maker.input).verdict == VERDICT_REFUTED) {
      judgement = settle(arena, &maker, number);
      break;
    }
    // With nothing to choose, every input is the same.
    if (!maker.input.arguments.count && !maker.input.blocks.count &&
        number > first + TRIES_PER_SIZE && !maker.input.choices.count)
      break;
  }
  arena_free(inputs);
  arena_free(maker.scratch);
  return judgement;
}

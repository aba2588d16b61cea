#include "bugs/witness.h"

#include "arith/arith.h"
#include "exec/start.h"
#include "explore/leap.h"
#include "ir/evaluate.h"

enum { SPARE_BLOCK_SIZE = 256, MOST_SKIPPED_ROUNDS = 1000000, MOST_REPEATED_CELLS = 5000 };

typedef struct {
  Arena *arena;
  const Machine *machine;
  const Walk *walk;
  Input *input;
  TermMap model, bindings, blocks; // `blocks` maps a root to one more than its block's index
  TermMap starts;                  // from a root to the offset of the root in its block
} Builder;

static Term lookup_binding(void *context, Term variable) {
  Term value = term_map_get(&((Builder *)context)->bindings, variable);
  return value ? term_rewrite(value, lookup_binding, context) : TERM_NONE;
}

static Term lookup_number(void *context, Term variable) {
  Term value =
      term_root(variable) ? TERM_NONE : term_map_get(&((Builder *)context)->model, variable);
  return value ? value : TERM_ZERO;
}

// The value of a sum's integer part.
static Num evaluate(Builder *builder, Term term) {
  return term_constant(term_rewrite(term, lookup_number, builder));
}

static int add_block(Builder *builder, Term root, int global, int64_t size) {
  vec_push(builder->arena, &builder->input->blocks, (InputBlock){global, size, {0}});
  term_map_set(builder->arena, &builder->blocks, root, (Term)builder->input->blocks.count);
  return builder->input->blocks.count - 1;
}

static bool has_fact_about(const Builder *builder, Term root, TermKind kind) {
  vec_each (fact, &builder->walk->state->heap.facts)
    if (term_kind(*fact) == kind && term_mentions(*fact, root)) return true;
  return false;
}

static Num offset_in_block(Builder *builder, Term pointer) {
  Term start = term_map_get(&builder->starts, term_root(pointer));
  return evaluate(builder, start ? term_subtract(pointer, start) : pointer);
}

static InputValue input_value(Builder *builder, Term term, Scalar type) {
  term = term_rewrite(term, lookup_binding, builder);
  Term root = term_root(term);
  const Global *global = root ? machine_global_at(builder->machine, root) : NULL;
  const Function *function = root ? machine_function_at(builder->machine, root) : NULL;
  Num offset = offset_in_block(builder, term);
  if (global)
    return (InputValue){offset, INPUT_GLOBAL,
                        (int)(global - builder->machine->program->globals.items)};
  if (function) return (InputValue){offset, INPUT_FUNCTION, function->index};
  vec_each (fact, &builder->walk->state->heap.facts)
    if (root && term_callback_model(*fact) && term_mentions(*fact, root))
      return input_value(builder, term_callback_model(*fact), type);
  if (root && has_fact_about(builder, root, TERM_CALLBACK))
    return (InputValue){offset, INPUT_CALLBACK, (int)root};
  int block = root ? (int)term_map_get(&builder->blocks, root) - 1 : -1;
  if (block < 0 && root && has_fact_about(builder, root, TERM_DISEQUATION)) {
    if (builder->input->is_whole_program)
      return (InputValue){num(SPARE_BLOCK_SIZE), INPUT_NUMBER, 0};
    block = add_block(builder, root, -1, SPARE_BLOCK_SIZE);
  }
  if (block >= 0) return (InputValue){offset, INPUT_BLOCK, block};
  return (InputValue){ir_wrap(type, offset), INPUT_NUMBER, 0};
}

static void add_cell(Builder *builder, const Trail *read) {
  Term root = term_root(read->address);
  const Global *global = machine_global_at(builder->machine, root);
  int block = (int)term_map_get(&builder->blocks, root) - 1;
  if (block < 0 && global && !global->is_constant && !global->is_external &&
      !builder->input->is_whole_program)
    block = add_block(builder, root, (int)(global - builder->machine->program->globals.items),
                      global->size);
  if (block < 0) return;
  const Instruction *site = read->site;
  InputCell cell = {num_int64(offset_in_block(builder, read->address)), site->shift, site->type,
                    input_value(builder, read->value, site->type)};
  InputBlock *holder = &builder->input->blocks.items[block];
  int64_t first = 8 * cell.offset + cell.shift;
  vec_each (earlier, &holder->cells) {
    int64_t other = 8 * earlier->offset + earlier->shift;
    if (first < other + earlier->type.bits && other < first + cell.type.bits) return;
  }
  vec_push(builder->arena, &holder->cells, cell);
}

static Choices *witness_choices(Arena *arena, Input *input, const Instruction *site) {
  vec_each (choices, &input->choices)
    if (choices->site == site) return choices;
  vec_push(arena, &input->choices, (Choices){site, {0}});
  return vec_last(&input->choices);
}

static void add_choice(Builder *builder, const Trail *entry) {
  InputValue value = input_value(builder, entry->value, (Scalar){SCALAR_UNBOUNDED, 64});
  Choices *choices = witness_choices(builder->arena, builder->input, entry->site);
  vec_push(builder->arena, &choices->values, value.kind == INPUT_NUMBER ? value.number : num(16));
}

// The skipped rounds read what the round after them does, each at its own place.
static void repeat_cell(Builder *builder, const Leap *leap, const Trail *read) {
  Term rounds = term_number(evaluate(builder, leap->skipped));
  if (!term_mentions(read->address, leap->skipped) ||
      term_lt(term_int(MOST_REPEATED_CELLS), rounds) == TERM_TRUE)
    return;
  for (int round = 0; term_int(round) != rounds; round++) {
    term_map_set(builder->arena, &builder->model, leap->skipped, term_int(round));
    add_cell(builder, read);
  }
  term_map_set(builder->arena, &builder->model, leap->skipped, rounds);
}

static bool follow_trail(Builder *builder) {
  VEC(const Trail *) newest_first = {0};
  for (const Trail *entry = builder->walk->state->trail; entry; entry = entry->earlier)
    vec_push(builder->arena, &newest_first, entry);
  for (const Leap *leap = builder->walk->leaps; leap; leap = leap->earlier)
    if (num_compare(evaluate(builder, leap->skipped), num(MOST_SKIPPED_ROUNDS)) > 0) return false;
  for (int i = newest_first.count - 1; i >= 0; i--) {
    const Trail *entry = newest_first.items[i];
    if (entry->address) add_cell(builder, entry);
    else add_choice(builder, entry);
    for (const Leap *leap = builder->walk->leaps; leap; leap = leap->earlier) {
      int first = i;
      while (leap->last == entry && first < newest_first.count &&
             newest_first.items[first] != leap->before)
        first++;
      for (int64_t round = first > i ? num_int64(evaluate(builder, leap->skipped)) : 0; round > 0;
           round--)
        for (int j = first - 1; j >= i; j--)
          if (!newest_first.items[j]->address) add_choice(builder, newest_first.items[j]);
          // The pointers that the skipped rounds read would be null, which is the input's fault.
          else if (term_root(newest_first.items[j]->value)) return false;
      for (int j = first - 1; j >= i; j--)
        if (newest_first.items[j]->address) repeat_cell(builder, leap, newest_first.items[j]);
    }
  }
  return true;
}

bool witness_of_walk(Arena *arena, const Explorer *explorer, const Walk *walk, Input *input) {
  const Task *task = explorer->task;
  *input = (Input){task->function, task->is_whole_program, .blocks = {0}};
  Builder builder = {arena, task->machine, walk, input, .model = {0}};
  if (!arith_model(arena, &walk->state->heap.facts, &builder.model)) return false;
  for (const Binding *binding = walk->state->heap.bindings; binding; binding = binding->earlier)
    term_map_set(arena, &builder.bindings, binding->variable, binding->value);
  for (const Supply *supply = walk->supplies; supply; supply = supply->earlier) {
    if (term_map_get(&builder.blocks, supply->root)) continue;
    add_block(&builder, supply->root, -1, num_int64(evaluate(&builder, supply->size)));
    term_map_set(arena, &builder.starts, supply->root, supply->address);
  }
  for (int i = 0; i < explorer->arguments.count; i++) {
    InputValue value = input_value(&builder, explorer->arguments.items[i],
                                   task->function->registers.items[i].layout->scalar);
    // The interpreter makes up a command line for a null argv.
    if (task->is_whole_program && term_root(explorer->arguments.items[i])) value = (InputValue){0};
    vec_push(arena, &input->arguments, value);
  }
  return follow_trail(&builder);
}

// An input gives choices by instruction. Compiled code knows a call only by its return address, so
// the two are matched by the order in which calls are first made.
#include "report/reproducer_parts.h"

#include "ir/interpret.h"

enum { STEPS_TO_A_FAULT = 20000000, STEPS_OF_AN_ENDLESS_RUN = 500000 };

// Stand-ins for a value that is not chosen: what -ftrivial-auto-var-init=pattern leaves in an int,
// and those that take the library's models through their outcomes.
static const int OTHER_VALUES[] = {-0x01010102, 0, 1, 256};

typedef struct {
  const Function *holder;
  Choices choices;
} Site;

typedef VEC(Site) Sites;

static Run replay(const Writer *writer, const Program *program, const Input *input,
                  Properties properties) {
  bool is_endless = writer->property == PROPERTY_TERMINATION;
  return ir_interpret(writer->arena, program, input, properties,
                      &(Budget){is_endless ? STEPS_OF_AN_ENDLESS_RUN : STEPS_TO_A_FAULT});
}

static Intrinsic called_intrinsic(const Program *program, const Instruction *instruction) {
  bool is_direct = instruction->opcode == IR_CALL && instruction->a.kind == OPERAND_FUNCTION;
  return is_direct ? acting_intrinsic(program, program->functions.items[instruction->a.index])
                   : INTRINSIC_NONE;
}

// Every instruction that can make a choice, with the values that the input has for it.
static Sites find_sites(const Writer *writer) {
  g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
  vec_each (choices, &writer->input->choices)
    g_hash_table_insert(given, (gpointer)choices->site, choices);
  Sites sites = {0};
  vec_each (function, &writer->program->functions)
    vec_each (instruction, &(*function)->code) {
      const Choices *choices = g_hash_table_lookup(given, instruction);
      Intrinsic intrinsic = called_intrinsic(writer->program, instruction);
      if (choices || intrinsic == INTRINSIC_MALLOC || intrinsic == INTRINSIC_NONDET ||
          instruction->opcode == IR_UNDEFINED || instruction->opcode == IR_LOAD)
        vec_push(writer->arena, &sites,
                 (Site){*function, choices ? *choices : (Choices){instruction, {0}}});
    }
  return sites;
}

static bool is_controlled(const Writer *writer, const Site *site) {
  return reproducer_controls(writer->program, site->holder, site->choices.site);
}

// The sites, with `value` for all the choices that compiled code makes by itself.
static Sites with_others(const Writer *writer, Sites sites, Num value) {
  vec_unshare(writer->arena, &sites);
  Num *values = arena_copy(writer->arena, &value, sizeof value);
  vec_each (site, &sites) {
    if (is_controlled(writer, site)) continue;
    bool allocates = called_intrinsic(writer->program, site->choices.site) == INTRINSIC_MALLOC;
    site->choices.values = (__typeof__(site->choices.values)){values, !allocates, 1};
  }
  return sites;
}

static bool ends_alike(const Writer *writer, const Sites *sites, const Run *expected) {
  Input input = *writer->input;
  input.choices = (__typeof__(input.choices)){0};
  vec_each (site, sites) vec_push(writer->arena, &input.choices, site->choices);
  Run run = replay(writer, writer->program, &input, 1U << writer->property);
  bool is_endless = writer->property == PROPERTY_TERMINATION;
  return run.end == expected->end || (is_endless && run.end != RUN_ENDED);
}

// A copy whose code may be changed. Its last function has no body, so a call of it stops the run.
static Program *copy_program(Arena *arena, const Program *program) {
  Program *copy = arena_copy(arena, program, sizeof *program);
  copy->arena = arena;
  vec_unshare(arena, &copy->functions);
  vec_each (function, &copy->functions) {
    *function = arena_copy(arena, *function, sizeof **function);
    vec_unshare(arena, &(*function)->code);
    (*function)->flow = NULL;
    (*function)->is_model = false;
  }
  if (copy->at_exit) copy->at_exit = copy->functions.items[copy->at_exit->index];
  Function stop = {"stop", copy->functions.count, .position = {0}};
  vec_push(arena, &copy->functions, arena_copy(arena, &stop, sizeof stop));
  return copy;
}

static Instruction *copied_site(const Program *copy, const Site *site) {
  ptrdiff_t pc = site->choices.site - site->holder->code.items;
  return &copy->functions.items[site->holder->index]->code.items[pc];
}

// Makes each controlled call stop the run, at a line that is its index, and lets one more through
// after each stop.
static Ints order_calls(const Writer *writer, const Sites *sites) {
  static const char trap[] = "trap";
  Program *copy = copy_program(writer->arena, writer->program);
  Input input = *writer->input;
  input.function = copy->functions.items[input.function->index];
  input.choices = (__typeof__(input.choices)){0};
  for (int i = 0; i < sites->count; i++) {
    Instruction *call = copied_site(copy, &sites->items[i]);
    vec_push(writer->arena, &input.choices, sites->items[i].choices);
    vec_last(&input.choices)->site = call;
    if (!is_controlled(writer, &sites->items[i])) continue;
    call->b = call->a; // A pointer that is called stays live.
    call->a = (Operand){
        .kind = OPERAND_FUNCTION, .index = copy->functions.count - 1, .type = call->a.type};
    call->position = (Position){trap, i, 0};
  }
  Ints order = {0};
  for (Run run; (run = replay(writer, copy, &input, 0)).position.file == trap;) {
    const Site *site = &sites->items[run.position.line];
    *copied_site(copy, site) = *site->choices.site;
    vec_push(writer->arena, &order, run.position.line);
  }
  return order;
}

// A call that has no list gets zeros, so only the places of the other lists matter.
static bool gets_its_lists(const Writer *writer, const Sites *sites, const Ints *expected) {
  Ints order = {0};
  for (int i = 0; i < expected->count; i++) {
    bool matters = false;
    vec_each (value, &sites->items[expected->items[i]].choices.values)
      matters |= num_sign(*value) != 0;
    if (!matters) continue;
    if (!order.count) order = order_calls(writer, sites);
    if (i >= order.count || order.items[i] != expected->items[i]) return false;
  }
  return true;
}

Rehearsal reproducer_rehearse(const Writer *writer) {
  Sites sites = find_sites(writer);
  Run run = replay(writer, writer->program, writer->input, 1U << writer->property);
  Rehearsal rehearsal = {.is_silent = run.is_silent, .lost_input = run.lost_input};
  rehearsal.drops_result =
      writer->property == PROPERTY_LEAKS && run.returned && !run.returned_address;
  // A copy fixes uninitialised bytes at 0, so no choice can vary them.
  rehearsal.needs_others =
      replay(writer, writer->program, writer->input, 1U << PROPERTY_INITIALIZATION).end ==
      RUN_VIOLATED;
  Ints order = order_calls(writer, &sites);
  vec_each (index, &order)
    vec_push(writer->arena, &rehearsal.choices, &sites.items[*index].choices);
  for (size_t i = 0; i < G_N_ELEMENTS(OTHER_VALUES) && !rehearsal.needs_others; i++) {
    Sites others = with_others(writer, sites, num(OTHER_VALUES[i]));
    rehearsal.needs_others =
        !ends_alike(writer, &others, &run) || !gets_its_lists(writer, &others, &order);
  }
  Properties fatal = 1U << PROPERTY_MEMORY | 1U << PROPERTY_ARITHMETIC | 1U << PROPERTY_ASSERTIONS;
  rehearsal.ends_in_other_fault =
      writer->property == PROPERTY_LEAKS &&
      replay(writer, writer->program, writer->input, fatal).end == RUN_VIOLATED;
  return rehearsal;
}

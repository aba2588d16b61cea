#include "kernel/contract_replay.h"

#include "kernel/concrete.h"
#include "vc/c/generator.h"

enum { STEPS_PER_LOOK = 200, MOST_SAMPLES = 40, SMALLEST_SAMPLE = -2, LARGEST_SAMPLE = 6 };

// A call whose annotations are checked: that of the function, or of a helper with no contract.
typedef struct {
  Call call;
  Path path;
  const Instruction *last;
} Visit;

typedef struct {
  Arena *arena;
  const Input *input;
  Properties properties;
  Generator generator;
  Concrete concrete;
  Watch *watch;
  VEC(Visit) visits;
  int depth; // at the last instruction
  Meaning entry;
  const WatchedMemory *first_memory;
  bool may_go_on; // the contract does not promise that this run ends
  Finding finding;
} Replay;

static CValue value_of(Replay *replay, Operand operand) {
  FoLogic *logic = replay->generator.logic;
  WatchedValue held;
  if (!operand.kind) return (CValue){0};
  bool is_known = watch_operand(replay->watch, operand, &held);
  CValue value = {.number = is_known ? integer_number(logic, held.number)
                                     : fo_variable(logic, "unknown", logic->integer)};
  if (operand.type.kind != SCALAR_POINTER) return value;
  CValue pointer = pointer_null(logic);
  if (is_known) pointer = pointer_move(logic, pointer, value.number, 1);
  else pointer.number = value.number;
  pointer.block = is_known ? integer_number(logic, num(held.block)) : value.number;
  return pointer;
}

// Its contents are NULL if memory is too large to copy.
static Moment take_moment(Replay *replay, const Function *function, bool is_leaving) {
  FoLogic *logic = replay->generator.logic;
  const CMemory *sorts = replay->generator.memory;
  const WatchedMemory *memory = watch_memory(replay->watch, logic->arena, is_leaving);
  if (!memory || !budget_spend(replay->concrete.budget, STEPS_PER_LOOK)) return (Moment){0};
  CValue *registers = arena_array(logic->arena, CValue, function->registers.count + 1);
  for (int i = 0; i < function->registers.count; i++)
    if (function->registers.items[i].name)
      registers[i] =
          value_of(replay, (Operand){.kind = OPERAND_REGISTER,
                                     .index = i,
                                     .type = function->registers.items[i].layout->scalar});
  Moment moment = {fo_variable(logic, "contents", sorts->contents),
                   fo_variable(logic, "extents", sorts->extents), registers,
                   function->registers.count + 1,
                   .blank = fo_symbol_new(logic, "blank", (FoSorts){0}, logic->boolean)};
  FoTerm *block = fo_variable(logic, "block", logic->integer),
         *offset = fo_variable(logic, "offset", logic->integer);
  moment.blank->parameters = fo_terms(logic, block, offset);
  moment.blank->definition = fo_call(logic, sorts->is_unset, (FoSorts){0},
                                     fo_terms(logic, moment.contents, block, offset));
  vec_push(logic->arena, &replay->concrete.states, (ConcreteState){moment.contents, memory});
  vec_push(logic->arena, &replay->concrete.states, (ConcreteState){moment.extents, memory});
  if (!replay->first_memory) replay->first_memory = memory;
  return moment;
}

static bool is_certainly(const Replay *replay, const FoTerm *formula, bool expected) {
  Num value;
  return concrete_value(&replay->concrete, formula, &value) && num_is(value, expected);
}

// Returns false, to stop the run, if the formula is false.
static bool check(Replay *replay, const FoTerm *formula, const AcslClause *clause,
                  Position position, const char *what) {
  Property property = clause->kind >= CLAUSE_ASSERT ? PROPERTY_ASSERTIONS : PROPERTY_CONTRACTS;
  if (!properties_have(replay->properties, property) || !is_certainly(replay, formula, false))
    return true;
  replay->finding = (Finding){
      property, position, .message = arena_format(replay->arena, "'%s' %s", clause->text, what)};
  return false;
}

static bool check_all(Replay *replay, Meaning before, Meaning meaning, const AcslClauses *clauses,
                      AcslClauseKind kind, const char *what) {
  vec_each (clause, clauses)
    if (clause->kind == kind && !check(replay, contract_formula(before, meaning, clauses, clause),
                                       clause, clause->position, what))
      return false;
  return true;
}

static bool start(Replay *replay, Moment moment) {
  const Function *function = replay->input->function;
  Meaning entry = replay->entry = contract_before(replay->generator.theory, moment);
  if (!function->annotations) return true;
  const AcslClauses *clauses = &function->annotations->contract;
  vec_each (clause, clauses) {
    if (clause->kind == CLAUSE_REQUIRES &&
        !is_certainly(replay, contract_formula(entry, entry, clauses, clause), true))
      return false;
    if (clause->kind == CLAUSE_TERMINATES)
      replay->may_go_on = !is_certainly(replay, term_formula(entry, clause->formula), true);
  }
  return check_all(replay, entry, entry, clauses, CLAUSE_COMPLETE,
                   "does not hold: none of them applies") &&
         check_all(replay, entry, entry, clauses, CLAUSE_DISJOINT,
                   "does not hold: two of them apply");
}

// The blocks of struct arguments are the callee's to change.
static bool is_argument_block(const Replay *replay, int block) {
  const Function *function = replay->input->function;
  for (int i = 0; i < function->parameter_count; i++) {
    Num own;
    if (function->registers.items[i].is_object_address &&
        (!integer_is_number(replay->entry.here.registers[i].block, &own) || num_is(own, block)))
      return true;
  }
  return false;
}

static bool check_changes(Replay *replay, const AcslClauses *clauses) {
  FoLogic *logic = replay->generator.logic;
  Permissions permissions = contract_permissions(replay->entry, clauses);
  const WatchedMemory *last = vec_last(&replay->concrete.states)->memory;
  int block = 1;
  for (int64_t offset = 0; watch_next_change(replay->first_memory, last, &block, &offset);
       offset++) {
    CValue byte = {integer_number(logic, num(offset)), integer_number(logic, num(block)), 1};
    Region changed = region_of(logic, byte, integer_number(logic, num(1)), 1);
    vec_each (permission, &permissions) {
      FoTerm *is_allowed = fo_not(logic, permission->condition);
      vec_each (region, &permission->regions)
        is_allowed = fo_binary(logic, FO_OR, is_allowed, region_overlaps(logic, changed, *region));
      if (!is_argument_block(replay, block) &&
          !check(replay, is_allowed, permission->clause, permission->clause->position,
                 "does not hold: other memory is changed"))
        return false;
    }
  }
  return true;
}

static bool finish(Replay *replay, const Instruction *instruction) {
  const Function *function = replay->input->function;
  if (!annotation_has_contract(function)) return true;
  const AcslClauses *clauses = &function->annotations->contract;
  Moment moment = take_moment(replay, function, true);
  if (!moment.contents) return true;
  CValue result = value_of(replay, instruction->a);
  Meaning after = contract_on_return(replay->entry, function, moment, result);
  if (check_all(replay, replay->entry, after, clauses, CLAUSE_ENSURES, "does not hold") &&
      check_changes(replay, clauses))
    return true;
  Num number;
  if (result.number && !result.block && function->result->scalar.kind != SCALAR_FLOAT &&
      integer_is_number(result.number, &number))
    replay->finding.detail =
        arena_format(replay->arena, "it returns %s", num_text(replay->arena, number));
  return false;
}

static bool check_call(Replay *replay, const Function *caller, const Instruction *instruction) {
  const Function *callee = replay->generator.program->functions.items[instruction->a.index];
  if (!annotation_has_contract(callee) || instruction->arguments.count < callee->parameter_count)
    return true;
  Moment moment = take_moment(replay, caller, false);
  if (!moment.contents) return true;
  CValue *arguments =
      arena_array(replay->generator.logic->arena, CValue, callee->parameter_count + 1);
  for (int i = 0; i < callee->parameter_count; i++)
    arguments[i] = value_of(replay, instruction->arguments.items[i]);
  moment.registers = arguments, moment.register_count = callee->parameter_count;
  Meaning before = contract_before(replay->generator.theory, moment);
  if (check_all(replay, before, before, &callee->annotations->contract, CLAUSE_REQUIRES,
                arena_format(replay->generator.logic->arena, "of '%s' does not hold at this call",
                             callee->name)))
    return true;
  replay->finding.position = instruction->position;
  return false;
}

static bool pass_loop(Replay *replay, Visit *visit, const AcslPoint *point, bool is_again) {
  const Generator *generator = &replay->generator;
  int index = (int)(point - visit->call.function->annotations->points.items);
  const char *current = point_label(generator, "LoopCurrent", index);
  if (!is_again)
    path_add_label(generator, &visit->path, point_label(generator, "LoopEntry", index));
  Meaning meaning = path_meaning(generator, &visit->call, &visit->path, point), earlier = meaning;
  if (!check_all(replay, meaning, meaning, &point->clauses, CLAUSE_INVARIANT,
                 is_again ? "is not preserved" : "is not established"))
    return false;
  const AcslClause *variant = contract_find(&point->clauses, CLAUSE_VARIANT);
  if (variant && is_again && !replay->may_go_on) {
    earlier.here = term_moment(meaning, current, point->position);
    earlier = term_with_label(earlier, "Here", earlier.here);
    if (!check(replay,
               measure_falls(generator->logic, term_integer(earlier, variant->formula),
                             term_integer(meaning, variant->formula)),
               variant, variant->position, "is negative or does not decrease"))
      return false;
  }
  path_add_label(generator, &visit->path, current);
  return true;
}

static bool pass_point(Replay *replay, Visit *visit, const AcslPoint *point, bool is_again) {
  const Generator *generator = &replay->generator;
  const AcslPoint *points = visit->call.function->annotations->points.items;
  visit->path.now = take_moment(replay, visit->call.function, false);
  if (!visit->path.now.contents) return false;
  visit->path.registers = (CValue *)visit->path.now.registers;
  Meaning meaning = path_meaning(generator, &visit->call, &visit->path, point), before = meaning;
  switch (point->kind) {
  case POINT_LOOP: return pass_loop(replay, visit, point, is_again);
  case POINT_LABEL: path_add_label(generator, &visit->path, point->name); return true;
  case POINT_BEGIN:
    path_add_label(generator, &visit->path, point_label(generator, "Old", (int)(point - points)));
    return check_all(replay, meaning, meaning, &point->clauses, CLAUSE_REQUIRES, "does not hold");
  case POINT_END:
    before.here =
        term_moment(meaning, point_label(generator, "Old", point->begin), point->position);
    before = term_with_label(before, "Here", before.here);
    return check_all(replay, before, contract_after(before, meaning.here),
                     &points[point->begin].clauses, CLAUSE_ENSURES, "does not hold");
  default:
    vec_each (clause, &point->clauses) {
      FoTerm *formula = term_formula(meaning, clause->formula);
      if (clause->kind == CLAUSE_ADMIT
              ? !is_certainly(replay, formula, true)
              : !check(replay, formula, clause, clause->position, "does not hold"))
        return false;
    }
    return true;
  }
}

static bool enter(Replay *replay, const Function *function) {
  Visit visit = {.call.function = function};
  if (!replay->visits.count || function->annotations) {
    visit.path.now = take_moment(replay, function, false);
    if (!visit.path.now.contents) return false;
    visit.path.registers = (CValue *)visit.path.now.registers;
    path_add_label(&replay->generator, &visit.path, "Pre");
  }
  vec_push(replay->generator.logic->arena, &replay->visits, visit);
  return replay->visits.count > 1 || start(replay, visit.path.now);
}

static bool look_at(Replay *replay, const Function *function, const Instruction *instruction,
                    int depth) {
  bool is_entered = depth > replay->depth;
  replay->depth = depth;
  replay->visits.count = MIN(replay->visits.count, depth + 1);
  if (is_entered && replay->visits.count == depth &&
      (!depth || !annotation_has_contract(function)) && !enter(replay, function))
    return false;
  if (replay->visits.count <= depth) return true;
  Visit *visit = vec_last(&replay->visits);
  bool is_again = visit->last >= instruction;
  visit->last = instruction;
  const AcslPoint *point = annotation_point(function, instruction);
  if (point) return pass_point(replay, visit, point, is_again);
  if (instruction->opcode == IR_CALL && instruction->a.kind == OPERAND_FUNCTION)
    return check_call(replay, function, instruction);
  return depth || instruction->opcode != IR_RETURN || finish(replay, instruction);
}

// A clause that cannot be translated stops the run with nothing found.
static bool look(void *context, Watch *watch, const Function *function,
                 const Instruction *instruction, int depth) {
  Replay *replay = context;
  replay->watch = watch;
  if (setjmp(replay->generator.theory->rejection->exit)) return false;
  return look_at(replay, function, instruction, depth);
}

static void add_sample(Replay *replay, InputValue value) {
  Ints *samples = &replay->concrete.samples;
  if (value.kind != INPUT_NUMBER || num_bit_length(value.number) > 31 ||
      samples->count == MOST_SAMPLES)
    return;
  vec_each (sample, samples)
    if (num_is(value.number, *sample)) return;
  vec_push(replay->generator.logic->arena, samples, (int)num_int64(value.number));
}

Judgement contract_replay(Arena *arena, CTheory *theory, const Input *input, Properties properties,
                          Budget *budget) {
  const Program *program = theory->memory->program;
  Replay replay = {arena,
                   input,
                   properties,
                   {theory->logic, theory, theory->memory, .program = program},
                   {theory, .budget = budget},
                   .depth = -1};
  for (int i = SMALLEST_SAMPLE; i <= LARGEST_SAMPLE; i++)
    add_sample(&replay, (InputValue){.number = num(i)});
  vec_each (argument, &input->arguments) add_sample(&replay, *argument);
  vec_each (block, &input->blocks)
    vec_each (cell, &block->cells) add_sample(&replay, cell->value);
  Run run = watch_run(arena, program, input, properties, budget, look, &replay);
  if (run.end == RUN_VIOLATED && !(run.property == PROPERTY_TERMINATION && replay.may_go_on))
    replay.finding = (Finding){run.property, run.position, run.message, .detail = run.detail};
  Judgement judgement = {.function = input->function};
  if (!replay.finding.message) return judgement;
  judgement.verdict = VERDICT_REFUTED;
  judgement.counterexample = input;
  vec_push(arena, &judgement.findings, replay.finding);
  vec_each (loop, &input->function->loops) {
    bool hangs =
        replay.finding.property == PROPERTY_TERMINATION && loop->position.line == run.position.line;
    vec_push(arena, &judgement.loops,
             (LoopVerdict){loop->position, .verdict = hangs ? VERDICT_REFUTED : VERDICT_UNKNOWN});
  }
  return judgement;
}

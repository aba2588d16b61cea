// Calls: by the callee's contract, by entering it, or of the engine's own functions.
#include "ir/flow.h"
#include "vc/c/generator.h"

typedef struct {
  Generator *generator;
  const Call *call;
  Path *path;
  const Instruction *instruction;
  const Function *callee;
  CValue *arguments;
} Site;

static const Layout *result_layout(const Site *site) {
  int index = site->instruction->result;
  return index == NO_REGISTER ? NULL : site->call->function->registers.items[index].layout;
}

static CValue argument(const Site *site, bool is_pointer) {
  if (!site->instruction->arguments.count || !site->arguments->block == is_pointer ||
      site->instruction->arguments.items->type.kind == SCALAR_FLOAT)
    generator_refuse(site->generator, "a library function's call with arguments of the wrong type");
  return *site->arguments;
}

static CValue allocate(const Site *site) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  generator->uses_heap = true;
  FoTerm *size =
      integer_wrap(logic, (Scalar){SCALAR_UNSIGNED, (uint8_t)generator->program->pointer_bits},
                   argument(site, false).number);
  if (site->instruction->arguments.items->type.kind == SCALAR_UNSIGNED)
    size = site->arguments->number;
  FoTerm *succeeds = generator->program->malloc_never_fails
                         ? logic->truth
                         : fo_variable(logic, "succeeds", logic->boolean);
  CValue start =
      access_allocate(generator, site->path,
                      fo_if(logic, succeeds, size, integer_number(logic, num(-1))), true, false);
  access_mark_blank(generator, site->path, start.block);
  start.block = fo_if(logic, succeeds, start.block, pointer_null(logic).block);
  return start;
}

static void require_heap_block(const Site *site, CValue pointer, bool may_be_null) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  const CMemory *memory = generator->memory;
  CValue null = pointer_null(logic);
  FoTerm *is_block =
      fo_binary(logic, FO_AND, cmemory_block_is(memory, memory->is_heap, pointer.block),
                cmemory_is_live(memory, site->path->now.extents, pointer.block));
  if (may_be_null)
    is_block = fo_binary(logic, FO_OR, is_block,
                         integer_relate(logic, RELATION_EQ, pointer.block, null.block));
  generator->uses_heap = true;
  path_require(
      generator, site->call, site->path, PROPERTY_MEMORY,
      fo_binary(logic, FO_AND, is_block, pointer_relate_offsets(logic, RELATION_EQ, pointer, null)),
      "this may not be a live block from malloc");
}

// That the function's `exits` clauses allow it to end the program when the condition holds.
static void permit_exit(const Site *site, FoTerm *condition) {
  const Generator *generator = site->generator;
  const Annotations *annotations = generator->task.function->annotations;
  if (!annotations || !contract_find(&annotations->contract, CLAUSE_EXITS)) return;
  Path *path = path_copy(generator, site->path);
  path_assume(generator, path, condition);
  Moment end = generator->entry.here;
  end.contents = fo_variable(generator->logic, "contents", generator->memory->contents);
  contract_prove(generator, site->call, path, generator->entry,
                 contract_after(generator->entry, end), &annotations->contract, CLAUSE_EXITS);
}

static bool run_intrinsic(const Site *site, CValue *result) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  Path *path = site->path;
  const Layout *layout = result_layout(site);
  switch (site->callee->intrinsic) {
  case INTRINSIC_MALLOC: *result = allocate(site); return true;
  case INTRINSIC_FREE:
    require_heap_block(site, argument(site, true), true);
    access_release(generator, path, site->arguments->block);
    return true;
  case INTRINSIC_BLOCK_SIZE:
    require_heap_block(site, argument(site, true), false);
    result->number = cmemory_extent(generator->memory, path->now.extents, site->arguments->block);
    return true;
  case INTRINSIC_APART: {
    const CValue *values = site->arguments;
    path_require(
        generator, site->call, path, PROPERTY_MEMORY,
        fo_not(logic, region_overlaps(logic, region_of(logic, values[0], values[1].number, 1),
                                      region_of(logic, values[2], values[3].number, 1))),
        "the source and the target of a copy may overlap");
    return true;
  }
  case INTRINSIC_ASSUME:
    path_assume(generator, path, integer_truth(logic, argument(site, false).number));
    return true;
  case INTRINSIC_HALT:
    permit_exit(site, logic->truth);
    access_prove_held(generator, site->call, path);
    return false;
  case INTRINSIC_FAIL:
    if (!generator_checks(generator, PROPERTY_ASSERTIONS))
      access_prove_held(generator, site->call, path);
    path_require(generator, site->call, path, PROPERTY_ASSERTIONS, logic->falsity,
                 "an assertion may fail");
    return false;
  case INTRINSIC_LEAVE: generator_refuse(generator, "longjmp");
  case INTRINSIC_IN_OUTERMOST: generator_refuse(generator, "va_start outside a direct call");
  case INTRINSIC_IS_EXACT:
  case INTRINSIC_IS_KNOWN_STRING:
  case INTRINSIC_KNOWN_DIGITS:
  case INTRINSIC_KNOWN_SIZE: result->number = integer_number(logic, num(0)); return true;
  default:
    if (layout) *result = path_choose(generator, path, NULL, layout);
    return true;
  }
}

static bool enter(const Site *site, CValue *result) {
  Generator *generator = site->generator;
  const Function *callee = site->callee;
  Path *path = site->path, *inner = path_new(generator, callee, path);
  memcpy(inner->registers, site->arguments, sizeof(CValue) * (size_t)callee->parameter_count);
  vec_push(generator->logic->arena, &generator->unit->entered, callee);
  Position position = generator->position;
  const char *name = arena_format(generator->logic->arena, "%s %d", site->call->name,
                                  (int)(site->instruction - site->call->function->code.items));
  inner = run_function(generator, callee, site->call, name, inner);
  generator->position = position;
  if (!inner) return false;
  *result = inner->registers[callee->registers.count];
  path->facts = inner->facts;
  path->now.contents = inner->now.contents;
  path->now.extents = inner->now.extents;
  path->now.blank = inner->now.blank;
  path->writes = inner->writes;
  return true;
}

// Where a behavior with `assigns` applies, that is what counts.
static Regions assigned(const Site *site, Meaning before) {
  const Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  Regions regions = {0}, otherwise = {0};
  if (!generator->task.infers || !flow_writes_nothing(generator->program, site->callee))
    vec_push(logic->arena, &otherwise, (Region){.condition = logic->truth, .unit = 1});
  FoTerm *none_applies = logic->truth;
  Permissions permissions = contract_permissions(before, &site->callee->annotations->contract);
  vec_each (permission, &permissions)
    if (!permission->clause->behavior) otherwise = permission->regions;
  vec_each (permission, &permissions) {
    if (!permission->clause->behavior || !otherwise.count) continue;
    none_applies = fo_binary(logic, FO_AND, none_applies, fo_not(logic, permission->condition));
    vec_each (region, &permission->regions) {
      region->condition = fo_binary(logic, FO_AND, permission->condition, region->condition);
      vec_push(logic->arena, &regions, *region);
    }
  }
  vec_each (region, &otherwise) {
    region->condition = fo_binary(logic, FO_AND, none_applies, region->condition);
    vec_push(logic->arena, &regions, *region);
  }
  return regions;
}

static void add_descent(const Site *site, int index, const char *text, FoTerm *old, FoTerm *next) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  if (index == generator->descents.count)
    vec_push(logic->arena, &generator->descents, (Alternative){.text = text});
  FoTerm *falls =
      fo_binary(logic, FO_IMPLIES, generator->must_end, measure_falls(logic, old, next));
  vec_push(logic->arena, &generator->descents.items[index].goals,
           (ProveGoal){site->path->facts, .formula = falls, .position = generator->position});
}

// The measures to try are the same at each call: each integer parameter, and each difference of
// two.
static void guess_descents(const Site *site) {
  FoLogic *logic = site->generator->logic;
  const Register *parameters = site->callee->registers.items;
  const CValue *old = site->generator->entry.here.registers, *next = site->arguments;
  int count = site->callee->parameter_count, index = 0;
  for (int gap = 0; gap < count; gap++)
    for (int i = 0; i < count; i++) {
      int j = (i + gap) % count;
      if (old[i].block || old[j].block) continue;
      add_descent(
          site, index++,
          gap ? arena_format(logic->arena, "%s - %s falls", parameters[i].name, parameters[j].name)
              : arena_format(logic->arena, "%s falls", parameters[i].name),
          gap ? integer_subtract(logic, old[i].number, old[j].number) : old[i].number,
          gap ? integer_subtract(logic, next[i].number, next[j].number) : next[i].number);
    }
}

static void check_ending(const Site *site, Meaning before) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  const Function *function = generator->task.function, *callee = site->callee;
  const AcslClauses *clauses = &callee->annotations->contract;
  if (generator->must_end == logic->falsity || generator->rehearsals) return;
  const AcslClause *terminates = contract_find(clauses, CLAUSE_TERMINATES);
  if (terminates)
    path_prove(generator, site->call, site->path, PROPERTY_TERMINATION, generator->position,
               fo_binary(logic, FO_IMPLIES, generator->must_end,
                         term_formula(before, terminates->formula)),
               arena_format(logic->arena, "'%s' of '%s' may not hold at this call",
                            terminates->text, callee->name));
  if (!flow_reaches(generator->program, callee, function) || !annotation_has_contract(function))
    return;
  generator->has_recursed = true;
  const AcslClause *own = contract_find(&function->annotations->contract, CLAUSE_DECREASES),
                   *theirs = contract_find(clauses, CLAUSE_DECREASES);
  if (own && theirs)
    add_descent(site, 0, arena_format(logic->arena, "%s falls", own->subject),
                term_integer(generator->entry, own->formula),
                term_integer(before, theirs->formula));
  else if (callee != function)
    reject(generator->theory->rejection, generator->position,
           "'%s' and '%s' call each other, so both need 'decreases'", function->name, callee->name);
  else if (generator->task.infers) guess_descents(site);
}

static bool takes_blanks(const Function *function) {
  return function->annotations && contract_speaks_of_blanks(&function->annotations->contract);
}

// Whether the argument may point to a variable or a block that this function made.
static bool may_be_unset(const Site *site, int index) {
  FoTerm *block = site->arguments[index].block;
  if (!block || (index == 0 && contract_aggregate_result(site->callee))) return false;
  vec_each (own, &site->generator->argument_blocks)
    if (*own == block) return takes_blanks(site->generator->task.function);
  return true;
}

static bool holds_pointers(const Layout *layout) {
  vec_each (field, &layout->fields)
    if (holds_pointers(field->layout)) return true;
  if (layout->kind == LAYOUT_ARRAY) return holds_pointers(layout->target);
  return layout->kind == LAYOUT_OPAQUE ||
         (layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_POINTER);
}

// Whether the function, or one that it may call, may load or else store a pointer.
static bool moves_pointers(const Program *program, const Function *function, Opcode opcode) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *reached = program->functions.items[*index];
    if (opcode == IR_STORE && !reached->code.count && annotation_has_contract(reached)) return true;
    vec_each (instruction, &reached->code)
      if (instruction->opcode == opcode && instruction->type.kind == SCALAR_POINTER) return true;
  }
  return false;
}

// A contract does not tell what its function reads or initialises, and the function was proved for
// memory that is initialised. So it is given only such memory, or else entered.
static bool must_enter(const Site *site) {
  Generator *generator = site->generator;
  const Function *callee = site->callee;
  if (!callee->code.count || !site->path->now.blank) return false;
  Region everything = {.condition = generator->logic->truth, .unit = 1};
  Regions reached = {0};
  const Function *function = generator->task.function;
  if (takes_blanks(callee) && !generator->unit->may_leave_unset) return false;
  if (generator->unit->may_leave_unset ||
      (moves_pointers(generator->program, callee, IR_LOAD) &&
       (takes_blanks(function) || moves_pointers(generator->program, function, IR_STORE))))
    vec_push(generator->logic->arena, &reached, everything);
  for (int i = 0; i < callee->parameter_count; i++) {
    const Layout *target = callee->registers.items[i].layout->target;
    Region region = everything;
    if (target && !holds_pointers(target)) region.block = site->arguments[i].block;
    if (may_be_unset(site, i)) vec_push(generator->logic->arena, &reached, region);
  }
  if (reached.count && !flow_has_cycles(generator->program, callee)) return true;
  vec_each (region, &reached)
    access_require_set(generator, site->call, site->path, *region,
                       arena_format(generator->logic->arena,
                                    "what '%s' can reach may not be initialised", callee->name));
  return false;
}

// To the callee, the blocks of its struct arguments have ended.
static Moment moment_of_return(const Site *site) {
  Generator *generator = site->generator;
  Moment moment = site->path->now;
  for (int i = 0; i < site->callee->parameter_count; i++)
    if (site->callee->registers.items[i].is_object_address)
      path_assume(generator, site->path,
                  cmemory_resize(generator->memory, &moment.extents, site->arguments[i].block,
                                 integer_number(generator->logic, num(-1))));
  return moment;
}

static bool follow_contract(const Site *site, CValue *result) {
  Generator *generator = site->generator;
  FoLogic *logic = generator->logic;
  Path *path = site->path;
  const Function *callee = site->callee;
  const AcslClauses *clauses = &callee->annotations->contract;
  contract_check_support(generator, clauses, true);
  vec_push(logic->arena, &generator->unit->contracts, callee);
  Meaning before = contract_before(generator->theory,
                                   (Moment){path->now.contents, path->now.extents, site->arguments,
                                            callee->parameter_count, .blank = path->now.blank});
  FoTerm *may_exit = logic->truth;
  vec_each (clause, clauses) {
    if (clause->kind == CLAUSE_EXITS && acsl_is(clause->formula, ACSL_NAME, "\\false") &&
        !clause->behavior)
      may_exit = logic->falsity;
    if (clause->kind != CLAUSE_REQUIRES) continue;
    FoTerm *formula = contract_formula(before, before, clauses, clause);
    path_prove(generator, site->call, path, PROPERTY_CONTRACTS, generator->position, formula,
               arena_format(logic->arena, "'%s' of '%s' may not hold at this call", clause->text,
                            callee->name));
    path_assume(generator, path, formula);
  }
  check_ending(site, before);
  if ((!generator->ignores_blocks && equality_ignores_blocks(generator->program, callee)) ||
      must_enter(site))
    return enter(site, result);
  if (may_exit != logic->falsity) permit_exit(site, may_exit);
  access_prove_held(generator, site->call, path);
  Regions regions = assigned(site, before);
  vec_each (region, &regions) access_permit(generator, site->call, path, *region);
  if (takes_blanks(callee)) {
    vec_each (region, &regions) access_doubt_blanks(generator, path, *region);
  } else if (!callee->code.count && regions.count && path->now.blank) {
    generator_trust(generator, "a function with no body initialises what its contract assigns");
    vec_each (region, &regions) access_mark_set(generator, path, *region);
  }
  const Layout *aggregate = contract_aggregate_result(callee);
  if (aggregate) {
    Region region =
        region_of(logic, *site->arguments, integer_number(logic, num(1)), aggregate->size);
    access_record(generator, path, region);
    access_mark_set(generator, path, region);
    vec_push(logic->arena, &regions, region);
  }
  access_forget(generator, path, regions);
  if (callee->result) *result = path_choose(generator, path, callee->name, callee->result);
  Meaning after = contract_on_return(before, callee, moment_of_return(site), *result);
  vec_each (clause, clauses)
    if (clause->kind == CLAUSE_ENSURES)
      path_assume(generator, path, contract_formula(before, after, clauses, clause));
  return true;
}

static void pass_arguments(const Site *site) {
  const Function *callee = site->callee;
  bool fits =
      site->instruction->arguments.count >= callee->parameter_count &&
      (!result_layout(site) ||
       (callee->result && scalar_equal(callee->result->scalar, result_layout(site)->scalar)));
  for (int i = 0; fits && i < callee->parameter_count; i++) {
    const Layout *layout = callee->registers.items[i].layout;
    fits = scalar_equal(layout->scalar, site->instruction->arguments.items[i].type);
    if (fits && site->arguments[i].block && annotation_has_contract(callee))
      site->arguments[i] = path_align(site->generator, site->call, site->path, site->arguments[i],
                                      cmemory_unit(layout->target));
  }
  if (!fits) generator_refuse(site->generator, "a call that does not match its function's type");
}

bool call_run(Generator *generator, const Call *call, Path *path, const Instruction *instruction,
              CValue *result) {
  Arena *arena = generator->logic->arena;
  if (instruction->a.kind != OPERAND_FUNCTION)
    generator_refuse(generator, "a call through a pointer");
  const Function *callee = generator->program->functions.items[instruction->a.index];
  Site site = {generator,   call,   path,
               instruction, callee, arena_array(arena, CValue, instruction->arguments.count)};
  for (int i = 0; i < instruction->arguments.count; i++)
    site.arguments[i] = run_operand(generator, call, path, instruction->arguments.items[i]);
  if (callee->annotations && callee->annotations->error.message)
    reject(generator->theory->rejection, callee->annotations->error.position, "%s",
           callee->annotations->error.message);
  if ((callee->acquires || callee->releases) && generator_checks(generator, PROPERTY_CONTRACTS))
    generator_refuse(generator, "a pair of functions");
  if (callee->intrinsic) {
    if (callee->annotations)
      generator_refuse(generator, arena_format(arena, "a contract on '%s'", callee->name));
    return run_intrinsic(&site, result);
  }
  if (!callee->code.count && !annotation_has_contract(callee))
    reject(generator->theory->rejection, generator->position, "'%s' has no body or contract",
           callee->name);
  pass_arguments(&site);
  return annotation_has_contract(callee) ? follow_contract(&site, result) : enter(&site, result);
}

// The clauses of contracts, on functions and on statements, and assertions.
#include "vc/c/generator.h"

const AcslClause *contract_find(const AcslClauses *clauses, AcslClauseKind kind) {
  vec_each (clause, clauses)
    if (clause->kind == kind) return clause;
  return NULL;
}

static bool has_initialized(const Acsl *term) {
  for (int i = 0; term && i < term->parts.count; i++)
    if (has_initialized(term->parts.items[i])) return true;
  return term && acsl_is(term, ACSL_CALL, "\\initialized");
}

bool contract_speaks_of_blanks(const AcslClauses *clauses) {
  vec_each (clause, clauses)
    if (has_initialized(clause->formula)) return true;
  return false;
}

static bool belongs(const AcslClause *clause, AcslClauseKind kind, const char *behavior) {
  return clause->kind == kind && g_strcmp0(clause->behavior, behavior) == 0;
}

static const AcslClause *first_of(const AcslClauses *clauses, AcslClauseKind kind,
                                  const char *behavior) {
  vec_each (clause, clauses)
    if (belongs(clause, kind, behavior)) return clause;
  return NULL;
}

FoTerm *contract_condition(Meaning before, const AcslClauses *clauses, const char *behavior) {
  FoLogic *logic = before.theory->logic;
  FoTerm *all = logic->truth;
  vec_each (clause, clauses)
    if (belongs(clause, CLAUSE_ASSUMES, behavior))
      all = fo_binary(logic, FO_AND, all, term_formula(before, clause->formula));
  return all;
}

Meaning contract_after(Meaning before, Moment after) {
  Meaning meaning = term_with_label(before, "Old", before.here);
  meaning.here = after;
  return term_with_label(term_with_label(meaning, "Here", after), "Post", after);
}

Meaning contract_before(CTheory *theory, Moment moment) {
  Meaning meaning = {theory, moment, .argument_contents = moment.contents};
  return term_with_label(term_with_label(meaning, "Pre", moment), "Here", moment);
}

const Layout *contract_aggregate_result(const Function *function) {
  const Register *first = function->parameter_count ? function->registers.items : NULL;
  return first && register_is_result(first) ? first->layout->target : NULL;
}

// Parameters keep the values that were passed.
Meaning contract_on_return(Meaning before, const Function *function, Moment after, CValue result) {
  after.registers = before.here.registers;
  after.register_count = before.here.register_count;
  Meaning meaning = contract_after(before, after);
  const Layout *layout = function->result ? function->result : contract_aggregate_result(function);
  if (!layout) return meaning;
  return term_with_name(
      meaning, "\\result",
      term_of_value(function->result ? result : *after.registers, layout, after.contents));
}

FoTerm *measure_falls(FoLogic *logic, FoTerm *before, FoTerm *after) {
  return fo_binary(logic, FO_AND,
                   integer_relate(logic, RELATION_LE, integer_number(logic, num(0)), before),
                   integer_relate(logic, RELATION_LT, after, before));
}

static bool is_register(const Acsl *location) {
  return location->kind == ACSL_VARIABLE && !location->is_in_memory;
}

bool contract_lists(const AcslClauses *clauses, AcslClauseKind kind, const char *behavior,
                    int index) {
  vec_each (clause, clauses)
    vec_each (location, &clause->locations)
      if (belongs(clause, kind, behavior) &&
          (acsl_is(*location, ACSL_NAME, "\\everything") ||
           (is_register(*location) && (*location)->operand.index == index)))
        return true;
  return false;
}

// The locations of such clauses are united. Those of another declaration are a promise of their
// own.
static bool continues(const AcslClause *clause, const AcslClause *first) {
  return belongs(clause, first->kind, first->behavior) && clause->declaration == first->declaration;
}

Permissions contract_permissions(Meaning before, const AcslClauses *clauses) {
  FoLogic *logic = before.theory->logic;
  Permissions permissions = {0};
  vec_each (first, clauses) {
    bool is_first = first->kind == CLAUSE_ASSIGNS || first->kind == CLAUSE_LOOP_ASSIGNS;
    for (const AcslClause *earlier = clauses->items; earlier < first; earlier++)
      is_first &= !continues(earlier, first);
    if (!is_first) continue;
    Permission permission = {first,
                             .condition = contract_condition(before, clauses, first->behavior)};
    vec_each (clause, clauses)
      vec_each (location, &clause->locations) {
        if (!continues(clause, first) || is_register(*location) ||
            acsl_is(*location, ACSL_NAME, "\\result"))
          continue;
        if (acsl_is(*location, ACSL_NAME, "\\everything"))
          vec_push(logic->arena, &permission.regions,
                   (Region){.condition = logic->truth, .unit = 1});
        else term_add_locations(before, *location, &permission.regions);
      }
    vec_push(logic->arena, &permissions, permission);
  }
  return permissions;
}

static FoTerm *coverage(Meaning before, const AcslClauses *clauses, const AcslClause *clause) {
  FoLogic *logic = before.theory->logic;
  Strings names = clause->behaviors;
  vec_each (other, clauses)
    if (!clause->behaviors.count && other == first_of(clauses, CLAUSE_BEHAVIOR, other->behavior))
      vec_push(logic->arena, &names, other->behavior);
  FoTerm *any = logic->falsity, *apart = logic->truth;
  vec_each (name, &names) {
    if (!first_of(clauses, CLAUSE_BEHAVIOR, *name))
      reject(before.theory->rejection, clause->position, "there is no behavior '%s'", *name);
    FoTerm *applies = contract_condition(before, clauses, *name);
    apart = fo_binary(logic, FO_AND, apart, fo_not(logic, fo_binary(logic, FO_AND, any, applies)));
    any = fo_binary(logic, FO_OR, any, applies);
  }
  return clause->kind == CLAUSE_COMPLETE ? any : apart;
}

FoTerm *contract_formula(Meaning before, Meaning meaning, const AcslClauses *clauses,
                         const AcslClause *clause) {
  if (!clause->formula) return coverage(before, clauses, clause);
  FoTerm *condition = contract_condition(before, clauses, clause->behavior);
  return fo_binary(before.theory->logic, FO_IMPLIES, condition,
                   term_formula(meaning, clause->formula));
}

void contract_check_support(const Generator *generator, const AcslClauses *clauses,
                            bool is_assumed) {
  vec_each (clause, clauses) {
    bool is_unique = clause->kind == CLAUSE_TERMINATES || clause->kind == CLAUSE_DECREASES ||
                     clause->kind == CLAUSE_VARIANT;
    bool changes_blocks = (clause->kind == CLAUSE_ALLOCATES || clause->kind == CLAUSE_FREES) &&
                          clause->locations.count;
    const char *reason =
        changes_blocks                       ? "is not supported; a heap contract can say that"
        : clause->has_sources && !is_assumed ? "has '\\from', which is not supported"
        : is_unique && (clause->behavior || clause != contract_find(clauses, clause->kind))
            ? "must be the only clause of its kind, and in no behavior"
            : NULL;
    if (reason)
      reject(generator->theory->rejection, clause->position, "'%s' %s", clause->text, reason);
  }
}

void contract_prove(const Generator *generator, const Call *call, Path *path, Meaning before,
                    Meaning meaning, const AcslClauses *clauses, AcslClauseKind kind) {
  vec_each (clause, clauses) {
    if (clause->kind != kind) continue;
    FoTerm *formula = contract_formula(before, meaning, clauses, clause);
    if (!generator_checks(generator, PROPERTY_CONTRACTS)) continue;
    path_prove(generator, call, path, PROPERTY_CONTRACTS, clause->position, formula,
               arena_format(generator->logic->arena, "'%s' may not hold", clause->text));
    if (clause->formula) path_assume(generator, path, formula);
  }
}

static void pass_assertion(const Generator *generator, const Call *call, Path *path,
                           Meaning meaning, const AcslClause *clause) {
  Arena *arena = generator->logic->arena;
  FoTerm *formula = term_formula(meaning, clause->formula);
  if (clause->kind == CLAUSE_ADMIT)
    generator_trust(generator, arena_format(arena, "'%s' at %s:%d", clause->text,
                                            clause->position.file, clause->position.line));
  else if (!generator_checks(generator, PROPERTY_ASSERTIONS)) return;
  else
    path_prove(generator, call, path, PROPERTY_ASSERTIONS, clause->position, formula,
               arena_format(arena, "'%s' may not hold", clause->text));
  if (clause->kind != CLAUSE_CHECK) path_assume(generator, path, formula);
}

static void check_statement_frame(const Generator *generator, const Call *call, const Path *path,
                                  Meaning before, const AcslPoint *begin, int first_write) {
  FoLogic *logic = generator->logic;
  Permissions permissions = contract_permissions(before, &begin->clauses);
  vec_each (permission, &permissions) {
    const AcslClause *clause = permission->clause;
    access_prove_within(generator, call, path, first_write, *permission, before.here.extents,
                        arena_format(logic->arena, "'%s'", clause->text));
    for (int i = 0; i < call->function->registers.count; i++) {
      const char *name = call->function->registers.items[i].name;
      CValue old = before.here.registers[i], now = path->registers[i];
      if (name && old.number && now.number &&
          !contract_lists(&begin->clauses, CLAUSE_ASSIGNS, clause->behavior, i))
        path_prove(
            generator, call, path, PROPERTY_CONTRACTS, clause->position,
            fo_binary(logic, FO_IMPLIES, permission->condition, cvalue_equal(logic, old, now)),
            arena_format(logic->arena, "'%s' may change, and is not in '%s'", name, clause->text));
    }
  }
}

// A statement is run as it is, and its contract is checked on the way.
static void pass_statement(Generator *generator, const Call *call, Path *path,
                           const AcslPoint *point) {
  const AcslPoint *points = call->function->annotations->points.items;
  int index = point->kind == POINT_BEGIN ? (int)(point - points) : point->begin;
  const AcslClauses *clauses = &points[index].clauses;
  const char *label = point_label(generator, "Old", index);
  Meaning before = path_meaning(generator, call, path, point);
  if (point->kind == POINT_BEGIN) {
    contract_check_support(generator, clauses, false);
    vec_each (clause, clauses)
      if (clause->kind >= CLAUSE_EXITS && clause->kind <= CLAUSE_DECREASES)
        reject(generator->theory->rejection, clause->position,
               "'%s' is not supported on a statement", clause->text);
    contract_prove(generator, call, path, before, before, clauses, CLAUSE_REQUIRES);
    contract_prove(generator, call, path, before, before, clauses, CLAUSE_COMPLETE);
    contract_prove(generator, call, path, before, before, clauses, CLAUSE_DISJOINT);
    path_add_label(generator, path, label);
    call->first_writes[index] = generator->writes;
    return;
  }
  Moment after = before.here;
  before.here = term_moment(before, label, point->position);
  before = term_with_label(before, "Here", before.here);
  if (generator_checks(generator, PROPERTY_CONTRACTS))
    check_statement_frame(generator, call, path, before, &points[index], call->first_writes[index]);
  contract_prove(generator, call, path, before, contract_after(before, after), clauses,
                 CLAUSE_ENSURES);
}

void contract_pass_point(Generator *generator, const Call *call, Path *path,
                         const AcslPoint *point) {
  Meaning meaning = path_meaning(generator, call, path, point);
  if (point->kind == POINT_LABEL) {
    path_add_label(generator, path, point->name);
  } else if (point->kind == POINT_ASSERTION) {
    vec_each (clause, &point->clauses) pass_assertion(generator, call, path, meaning, clause);
  } else if (point->kind == POINT_LOOP) { // that cannot go round
    int index = (int)(point - call->function->annotations->points.items);
    contract_prove(generator, call, path, meaning, meaning, &point->clauses, CLAUSE_INVARIANT);
    path_add_label(generator, path, point_label(generator, "LoopEntry", index));
    path_add_label(generator, path, point_label(generator, "LoopCurrent", index));
  } else {
    pass_statement(generator, call, path, point);
  }
}

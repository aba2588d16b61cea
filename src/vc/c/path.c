#include "vc/c/generator.h"

void generator_refuse(const Generator *generator, const char *what) {
  reject(generator->theory->rejection, generator->position,
         "%s is not supported where ACSL annotations are proved", what);
}

void generator_trust(const Generator *generator, const char *text) {
  vec_push(generator->logic->arena, &generator->unit->assumed, text);
}

bool generator_checks(const Generator *generator, Property property) {
  return properties_have(generator->task.properties, property);
}

Path *path_new(const Generator *generator, const Function *function, const Path *caller) {
  Arena *arena = generator->logic->arena;
  Path *path = arena_copy(arena, caller, sizeof *caller);
  path->now.register_count = function->registers.count + 1;
  path->now.registers = path->registers = arena_array(arena, CValue, path->now.register_count);
  path->unset = arena_array(arena, FoTerm *, path->now.register_count);
  path->caller = caller->registers ? caller : NULL;
  path->locals = (FoTerms){0};
  path->labels = NULL;
  return path;
}

Path *path_copy(const Generator *generator, const Path *path) {
  Arena *arena = generator->logic->arena;
  size_t count = (size_t)path->now.register_count;
  Path *copy = arena_copy(arena, path, sizeof *path);
  copy->now.registers = copy->registers =
      arena_copy(arena, path->registers, count * sizeof(CValue));
  copy->unset = arena_copy(arena, path->unset, count * sizeof(FoTerm *));
  if (copy->locals.count) vec_unshare(arena, &copy->locals);
  else copy->locals = (FoTerms){0};
  copy->writes.capacity = copy->writes.count; // so that growing them copies them
  return copy;
}

void path_assume(const Generator *generator, Path *path, FoTerm *formula) {
  if (formula->kind == FO_AND)
    vec_each (part, &formula->arguments) path_assume(generator, path, *part);
  else path->facts = prove_assume(generator->logic, path->facts, formula);
}

// What is known on each of two paths beyond their common beginning.
typedef struct {
  FoLogic *logic;
  FoTerm *known[2], *is_first;
} Join;

static const ProveFacts *split_facts(Join *join, const ProveFacts *a, const ProveFacts *b) {
  const ProveFacts *sides[] = {a, b};
  while (sides[0] != sides[1]) {
    int side = !sides[0] || (sides[1] && sides[1]->count > sides[0]->count);
    join->known[side] = fo_binary(join->logic, FO_AND, sides[side]->formula, join->known[side]);
    sides[side] = sides[side]->next;
  }
  return sides[0];
}

static FoTerm *join_terms(Join *join, const char *name, FoTerm *a, FoTerm *b) {
  if (a == b) return a;
  FoTerm *either = fo_variable(join->logic, name, a->sort);
  for (int side = 0; side < 2; side++)
    join->known[side] = fo_binary(join->logic, FO_AND, join->known[side],
                                  fo_binary(join->logic, FO_EQUAL, either, side ? b : a));
  return either;
}

static CValue join_values(Join *join, const char *name, CValue a, CValue b) {
  if (!a.number || !b.number) return (CValue){0};
  if (a.block) {
    FoTerm *is_aligned;
    int64_t unit = MIN(a.unit, b.unit); // both are powers of two
    a = pointer_in_unit(join->logic, a, unit, &is_aligned);
    b = pointer_in_unit(join->logic, b, unit, &is_aligned);
    a.block = join_terms(join, "block", a.block, b.block);
  }
  a.number = join_terms(join, name, a.number, b.number);
  return a;
}

static FoSymbol *join_blanks(const Join *join, FoSymbol *a, FoSymbol *b, FoTerm **is_first) {
  if (a == b) return a;
  FoLogic *logic = join->logic;
  FoSymbol *either = fo_symbol_new(logic, "blank", (FoSorts){0}, logic->boolean);
  FoTerms parameters = either->parameters = (a ? a : b)->parameters;
  *is_first = join->is_first;
  either->definition =
      fo_if(logic, join->is_first, a ? fo_call(logic, a, (FoSorts){0}, parameters) : logic->falsity,
            b ? fo_call(logic, b, (FoSorts){0}, parameters) : logic->falsity);
  return either;
}

// Returns whether the paths differ in what they wrote.
static bool join_writes(const Join *join, Path *a, const Path *b) {
  FoLogic *logic = join->logic;
  int common = 0;
  while (common < a->writes.count && common < b->writes.count &&
         a->writes.items[common].serial == b->writes.items[common].serial &&
         a->writes.items[common].guard == b->writes.items[common].guard)
    common++;
  if (common == a->writes.count && common == b->writes.count) return false;
  Path first = *a;
  a->writes.capacity = a->writes.count = common;
  for (int side = 0; side < 2; side++) {
    const Path *path = side ? b : &first;
    for (int i = common; i < path->writes.count; i++) {
      Write write = path->writes.items[i];
      write.guard = fo_binary(logic, FO_AND, write.guard,
                              side ? fo_not(logic, join->is_first) : join->is_first);
      vec_push(logic->arena, &a->writes, write);
    }
  }
  return true;
}

static const NamedMoment *common_labels(const NamedMoment *a, const NamedMoment *b) {
  int surplus = 0;
  for (const NamedMoment *label = a; label; label = label->next) surplus++;
  for (const NamedMoment *label = b; label; label = label->next) surplus--;
  for (; a && b && a != b; surplus -= (surplus > 0) - (surplus < 0)) {
    if (surplus >= 0) a = a->next;
    if (surplus <= 0) b = b->next;
  }
  return a == b ? a : NULL;
}

Path *path_join(const Generator *generator, const Function *function, Path *a, Path *b,
                const bool *is_live) {
  if (!a || !b) return a ? a : b;
  FoLogic *logic = generator->logic;
  Join join = {logic, {logic->truth, logic->truth}, fo_variable(logic, "branch", logic->boolean)};
  a->facts = split_facts(&join, a->facts, b->facts);
  for (int i = 0; i < a->now.register_count; i++) {
    const char *name =
        i < function->registers.count ? function->registers.items[i].name : "\\result";
    if (!name && is_live && !is_live[i]) a->registers[i] = (CValue){0};
    a->registers[i] = join_values(&join, name ? name : "value", a->registers[i], b->registers[i]);
    if (a->unset[i] || b->unset[i])
      a->unset[i] = join_terms(&join, "unset", a->unset[i] ? a->unset[i] : logic->falsity,
                               b->unset[i] ? b->unset[i] : logic->falsity);
  }
  a->now.contents = join_terms(&join, "contents", a->now.contents, b->now.contents);
  a->now.extents = join_terms(&join, "extents", a->now.extents, b->now.extents);
  bool has_same_locals = a->locals.count == b->locals.count;
  for (int i = 0; has_same_locals && i < a->locals.count; i++)
    has_same_locals = a->locals.items[i] == b->locals.items[i];
  if (!has_same_locals)
    generator_refuse(generator, "a jump into the scope of a variable, or alloca,");
  a->labels = common_labels(a->labels, b->labels);
  FoTerm *is_first = join_writes(&join, a, b) ? join.is_first : NULL;
  a->now.blank = join_blanks(&join, a->now.blank, b->now.blank, &is_first);
  for (int side = 0; is_first && side < 2; side++)
    join.known[side] =
        fo_binary(logic, FO_AND, join.known[side], side ? fo_not(logic, is_first) : is_first);
  path_assume(generator, a, fo_binary(logic, FO_OR, join.known[0], join.known[1]));
  return a;
}

Obligation *path_prove(const Generator *generator, const Call *call, const Path *path,
                       Property property, Position position, FoTerm *formula, const char *failure) {
  if (generator->rehearsals || formula == generator->logic->truth) return NULL;
  Arena *arena = generator->logic->arena;
  Obligation obligation = {
      {.facts = path->facts, .formula = formula, .position = position, .failure = failure},
      .property = property};
  for (int i = 0; call && !call->function->is_model && i < call->function->registers.count; i++) {
    const char *name = call->function->registers.items[i].name;
    CValue value = path->registers[i];
    if (name && value.number && !value.block)
      vec_push(arena, &obligation.goal.shown, (ProveValue){name, value.number});
  }
  vec_push(arena, &generator->unit->obligations, obligation);
  return vec_last(&generator->unit->obligations);
}

void path_require(const Generator *generator, const Call *call, Path *path, Property property,
                  FoTerm *formula, const char *failure) {
  if (generator_checks(generator, property))
    path_prove(generator, call, path, property, generator->position, formula, failure);
  path_assume(generator, path, formula);
}

CValue path_choose(const Generator *generator, Path *path, const char *name, const Layout *layout) {
  FoLogic *logic = generator->logic;
  if (!name) name = "value";
  if (layout->scalar.kind == SCALAR_POINTER)
    return (CValue){
        fo_variable(logic, arena_format(logic->arena, "offset(%s)", name), logic->integer),
        fo_variable(logic, arena_format(logic->arena, "block(%s)", name), logic->integer),
        cmemory_unit(layout->target)};
  CValue value = {.number = fo_variable(logic, name, logic->integer)};
  path_assume(generator, path, integer_fits(logic, layout->scalar, value.number));
  return value;
}

CValue path_align(const Generator *generator, const Call *call, Path *path, CValue pointer,
                  int64_t unit) {
  FoTerm *is_aligned;
  pointer = pointer_in_unit(generator->logic, pointer, unit, &is_aligned);
  path_prove(generator, call, path, PROPERTY_MEMORY, generator->position, is_aligned,
             "a pointer may be misaligned, as after a cast, which is not modelled");
  path_assume(generator, path, is_aligned);
  return pointer;
}

Moment path_moment(const Generator *generator, const Path *path) {
  Moment moment = path->now;
  moment.registers = arena_copy(generator->logic->arena, path->registers,
                                (size_t)moment.register_count * sizeof(CValue));
  return moment;
}

void path_add_label(const Generator *generator, Path *path, const char *name) {
  Meaning meaning = {generator->theory, .labels = path->labels};
  path->labels = term_with_label(meaning, name, path_moment(generator, path)).labels;
}

const char *point_label(const Generator *generator, const char *kind, int point) {
  return arena_format(generator->logic->arena, "%s %d", kind, point);
}

Meaning path_meaning(const Generator *generator, const Call *call, const Path *path,
                     const AcslPoint *point) {
  Meaning meaning = {generator->theory, path_moment(generator, path), .labels = path->labels};
  meaning = term_with_label(meaning, "Here", meaning.here);
  if (!point) return meaning;
  int loop = point->kind == POINT_LOOP ? (int)(point - call->function->annotations->points.items)
                                       : point->loop;
  static const char *const kinds[] = {"LoopEntry", "LoopCurrent"};
  for (size_t i = 0; loop != NO_POINT && i < G_N_ELEMENTS(kinds); i++) {
    const char *name = point_label(generator, kinds[i], loop);
    const NamedMoment *label = path->labels;
    while (label && strcmp(label->name, name) != 0) label = label->next;
    // A loop that cannot go round has only its first round.
    if (label || point->kind == POINT_LOOP)
      meaning = term_with_label(meaning, kinds[i],
                                label && (!i || point->kind != POINT_LOOP) ? label->moment
                                                                           : meaning.here);
  }
  return meaning;
}

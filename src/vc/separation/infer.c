#include "vc/separation/infer.h"

#include "ir/flow.h"
#include "vc/separation/establish.h"

enum { MOST_CURSORS = 3, MOST_SHAPES = 8, MOST_QUANTITIES = 32 };

// The registers that the loop sets, and whose values matter at its head.
static Ints find_moving(const LoopEntry *entry) {
  const Function *function = entry->activation->function;
  const bool *is_live = flow_live_registers(entry->executor->program, function, entry->loop->head);
  Ints moving = {0};
  for (int i = 0; i < function->registers.count; i++) {
    bool is_set = false;
    for (int pc = entry->loop->head;
         flow_is_in_loop(entry->executor->program, function, entry->loop, pc); pc++)
      is_set |= flow_result(&function->code.items[pc]) == i;
    if (is_set && is_live[i] && entry->state->registers.items[i])
      vec_push(entry->executor->prover->arena, &moving, i);
  }
  return moving;
}

// A moving pointer, and the structure that it may have.
typedef struct {
  const SepPredicate *predicate;
  FoTerms arguments;
  const SepOrigin *origin;
} Cursor;

typedef enum { CURSOR_IN_HOLE, CURSOR_ALONE, CURSOR_UNUSED, CURSOR_ROLES } CursorRole;

static const char *use_text(Arena *arena, const Cursor *cursor) {
  const char *text = cursor->predicate->name;
  vec_each (argument, &cursor->arguments)
    text = arena_format(arena, "%s%s%s", text, argument == cursor->arguments.items ? "(" : ", ",
                        (*argument)->text);
  return arena_format(arena, "%s)", text);
}

static bool make_cursor(const LoopEntry *entry, int index, Cursor *cursor) {
  FoLogic *logic = entry->executor->prover->logic;
  const Register *variable = &entry->activation->function->registers.items[index];
  FoTerm *pointer = entry->activation->contract->current.items[index];
  *cursor = (Cursor){0};
  vec_each (predicate, &entry->executor->theory->predicates)
    if (!cursor->predicate && (*predicate)->node && (*predicate)->node == variable->layout->target)
      cursor->predicate = *predicate;
  if (!cursor->predicate || variable->is_object_address) return false;
  for (int i = 0; i < sep_arity(cursor->predicate); i++) {
    const FoTerm *parameter = cursor->predicate->parameters.items[i];
    const char *name = arena_format(logic->arena, "%s_%s", pointer->text, parameter->text);
    vec_push(logic->arena, &cursor->arguments,
             i == cursor->predicate->root ? pointer : fo_variable(logic, name, parameter->sort));
  }
  const char *text = use_text(logic->arena, cursor);
  cursor->origin = arena_copy(
      logic->arena, &(SepOrigin){entry->loop->position, text, .brief = text}, sizeof(SepOrigin));
  return true;
}

static void add_part(FoLogic *logic, GuessedShape *shape, SepFormula part, const char *text) {
  FoTerms names = shape->formula.names;
  shape->formula = sep_formula_star(logic, shape->formula, part);
  shape->formula.names = names;
  shape->text = shape->text ? arena_format(logic->arena, "%s * %s", shape->text, text) : text;
}

// The whole is what the cursor's structure was on entry.
static void add_wand(FoLogic *logic, GuessedShape *shape, const Cursor *cursor, SepBindings first) {
  SepAtom wand = {SEP_WAND, .predicate = cursor->predicate, .hole = cursor->predicate,
                  .origin = cursor->origin};
  vec_each (argument, &cursor->arguments)
    vec_push(logic->arena, &wand.terms, sep_lookup(first, *argument));
  vec_each (argument, &cursor->arguments) vec_push(logic->arena, &wand.terms, *argument);
  SepCase only = {0};
  sep_atoms_add(logic, &only.atoms, sep_atom(logic, wand));
  add_part(logic, shape, sep_formula_of(logic, only),
           arena_format(logic->arena, "(where it started up to %s)", cursor->origin->text));
}

// `roles` has a digit for each cursor. False if the state does not have that shape.
static bool make_shape(const LoopEntry *entry, const Cursor *cursors, int count, int roles,
                       GuessedShape *shape) {
  SepProver *prover = entry->executor->prover;
  FoLogic *logic = prover->logic;
  shape->formula = sep_formula_of(logic, (SepCase){0});
  shape->text = NULL;
  for (int i = 0, rest = roles; i < count; i++, rest /= CURSOR_ROLES) {
    const Cursor *cursor = &cursors[i];
    if (rest % CURSOR_ROLES == CURSOR_UNUSED) continue;
    add_part(logic, shape,
             sep_formula_use(logic, cursor->predicate, cursor->arguments, cursor->origin),
             cursor->origin->text);
    for (int j = 0; j < cursor->arguments.count; j++)
      if (j != cursor->predicate->root)
        vec_push(logic->arena, &shape->formula.names, cursor->arguments.items[j]);
  }
  SepFormula bare = shape->formula;
  SepDemand demand = {.use = use_in_state(entry->executor, entry->activation, entry->state, &bare,
                                          entry->loop->position)};
  SepOutcomes outcomes;
  SepMismatch mismatch;
  if (!shape->text || !sep_try_establish(prover, *entry->state, &demand, &outcomes, &mismatch) ||
      outcomes.count != 1)
    return false;
  for (int i = 0; i < count; i++, roles /= CURSOR_ROLES) {
    if (roles % CURSOR_ROLES != CURSOR_IN_HOLE) continue;
    FoTerm *start = sep_lookup(outcomes.items->bindings,
                               cursors[i].arguments.items[cursors[i].predicate->root]);
    if (sep_coincide(prover, entry->state, start, NULL)) return false;
    add_wand(logic, shape, &cursors[i], outcomes.items->bindings);
  }
  return true;
}

GuessedShapes infer_shapes(const LoopEntry *entry) {
  Ints moving = find_moving(entry);
  Cursor cursors[MOST_CURSORS];
  int count = 0, combinations = 1;
  vec_each (index, &moving)
    if (count < MOST_CURSORS && make_cursor(entry, *index, &cursors[count]))
      count++, combinations *= CURSOR_ROLES;
  GuessedShapes shapes = {0};
  GuessedShape shape;
  for (int roles = 0; roles < combinations && shapes.count < MOST_SHAPES; roles++)
    if (make_shape(entry, cursors, count, roles, &shape))
      vec_push(entry->executor->prover->arena, &shapes, shape);
  return shapes;
}

// A function of one collection, which stands at `index` among the call's arguments.
typedef struct {
  FoTerm *call;
  int index;
  FoTerms bound;
} Observer;

typedef struct {
  FoLogic *logic;
  const FoLists *lists;
  SepBindings known; // what keeps its meaning in the whole function
  VEC(Observer) observers;
  Quantities quantities;
} Collector;

static FoTerm *observe(FoLogic *logic, const Observer *observer, FoTerm *collection) {
  FoTerm *call = arena_copy(logic->arena, observer->call, sizeof *call);
  vec_unshare(logic->arena, &call->arguments);
  call->arguments.items[observer->index] = collection;
  return call;
}

static bool is_known(const Collector *collector, const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (!is_known(collector, *argument)) return false;
  return !sep_as_read(term) && (term->kind != FO_VARIABLE || sep_lookup(collector->known, term));
}

static void add_observer(Collector *collector, FoTerm *call, FoTerms bound) {
  Observer observer = {call, .index = -1};
  for (int i = 0; i < call->arguments.count; i++) {
    FoTerm *argument = call->arguments.items[i];
    if (fo_sort_head(argument->sort)->arguments.count && observer.index < 0) observer.index = i;
    else if (sep_index_of(bound, argument) >= 0)
      vec_push(collector->logic->arena, &observer.bound, argument);
    else if (!is_known(collector, argument)) return;
  }
  if (observer.index < 0) return;
  vec_each (other, &collector->observers)
    if (other->call->symbol == call->symbol && other->index == observer.index &&
        fo_sort_equal(other->call->arguments.items[other->index]->sort,
                      call->arguments.items[observer.index]->sort) &&
        (other->bound.count ||
         sep_is_same(observe(collector->logic, other, call->arguments.items[observer.index]),
                     call)))
      return;
  vec_push(collector->logic->arena, &collector->observers, observer);
}

static void find_observers(Collector *collector, FoTerm *term, FoTerms bound) {
  bound.capacity = bound.count;
  vec_each (variable, &term->bound) vec_push(collector->logic->arena, &bound, *variable);
  vec_each (argument, &term->arguments) find_observers(collector, *argument, bound);
  if ((term->kind == FO_SELECT || (term->kind == FO_CALL && !sep_as_read(term))) &&
      !fo_sort_head(term->sort)->arguments.count)
    add_observer(collector, term, bound);
}

static void find_all_observers(Collector *collector, const SepFormula *formula) {
  vec_each (rule, &formula->cases)
    vec_each (claim, &rule->claims) find_observers(collector, claim->formula, (FoTerms){0});
}

static void add_quantity(Collector *collector, FoTerm *term, FoTerms bound, const char *text) {
  if (collector->quantities.count < MOST_QUANTITIES)
    vec_push(collector->logic->arena, &collector->quantities, {term, bound, text});
}

static const char *observation_text(Arena *arena, const Observer *observer, const FoTerm *name) {
  const FoTerm *call = observer->call;
  const char *text = call->symbol ? call->symbol->name : "member";
  for (int i = 0; i < call->arguments.count; i++) {
    const FoTerm *argument = i == observer->index ? name : call->arguments.items[i];
    text = arena_format(arena, "%s%s%s", text, i ? ", " : "(",
                        argument->kind <= FO_LITERAL ? argument->text : "...");
  }
  return arena_format(arena, "%s)", text);
}

static void add_observations(Collector *collector, const Observer *observer, FoTerms names,
                             FoTerms counters) {
  FoLogic *logic = collector->logic;
  Quantities parts = {0};
  vec_each (name, &names)
    if (fo_sort_equal((*name)->sort, observer->call->arguments.items[observer->index]->sort))
      vec_push(logic->arena, &parts,
               {observe(logic, observer, *name), observer->bound,
                observation_text(logic->arena, observer, *name)});
  bool is_number = fo_sort_equal(observer->call->sort, logic->integer);
  Quantity total = parts.count ? parts.items[0] : (Quantity){0};
  for (int i = 1; i < parts.count && is_number; i++) {
    total.term = sep_add(logic, total.term, parts.items[i].term);
    total.text = arena_format(logic->arena, "%s + %s", total.text, parts.items[i].text);
  }
  if (parts.count > 1 && is_number) vec_push(logic->arena, &parts, total);
  vec_each (part, &parts) {
    add_quantity(collector, part->term, part->bound, part->text);
    for (int i = 0; is_number && !part->bound.count && i < 2 * counters.count; i++)
      add_quantity(collector,
                   (i % 2 ? sep_subtract : sep_add)(logic, part->term, counters.items[i / 2]),
                   part->bound,
                   arena_format(logic->arena, "%s %c %s", part->text, "+-"[i % 2],
                                counters.items[i / 2]->text));
  }
}

static void add_concatenations(Collector *collector, FoTerms names) {
  const FoLists *lists = collector->lists;
  Arena *arena = collector->logic->arena;
  vec_each (a, &names)
    vec_each (b, &names) {
      if (a == b || !fo_list_element(lists, (*a)->sort) || !fo_sort_equal((*a)->sort, (*b)->sort))
        continue;
      add_quantity(collector, fo_list_apply(lists, lists->append, *a, *b), (FoTerms){0},
                   arena_format(arena, "%s ^ %s", (*a)->text, (*b)->text));
      add_quantity(
          collector,
          fo_list_apply(lists, lists->append, fo_list_apply(lists, lists->reverse, *a, NULL), *b),
          (FoTerms){0}, arena_format(arena, "\\reverse(%s) ^ %s", (*a)->text, (*b)->text));
    }
}

// A predicate may count its nodes in a parameter.
static void add_sums(Collector *collector, FoTerms names, FoTerms counters) {
  FoLogic *logic = collector->logic;
  FoTerms numbers = fo_terms_copy(logic, counters.items, counters.count);
  vec_each (name, &names) {
    if (!fo_sort_equal((*name)->sort, logic->integer)) continue;
    vec_each (other, &numbers)
      add_quantity(collector, sep_add(logic, *other, *name), (FoTerms){0},
                   arena_format(logic->arena, "%s + %s", (*other)->text, (*name)->text));
    vec_push(logic->arena, &numbers, *name);
  }
}

Quantities infer_quantities(const LoopEntry *entry, FoTerms names) {
  const Activation *activation = entry->activation;
  const SepTheory *theory = entry->executor->theory;
  Collector collector = {theory->logic, theory->lists, .known = activation->start.bindings};
  FoTerms counters = {0};
  Ints moving = find_moving(entry);
  vec_each (index, &moving)
    if (sep_register_type(theory->program, activation->function, *index).kind < SCALAR_POINTER)
      vec_push(theory->logic->arena, &counters, activation->contract->current.items[*index]);
  add_concatenations(&collector, names);
  add_sums(&collector, names, counters);
  find_all_observers(&collector, &activation->contract->post);
  find_all_observers(&collector, &activation->contract->pre.formula);
  vec_each (observer, &collector.observers) add_observations(&collector, observer, names, counters);
  return collector.quantities;
}

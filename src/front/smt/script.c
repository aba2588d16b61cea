// Commands.
#include "front/smt/reader.h"

enum { MOST_PARAMETERS = 256, MOST_NAMES = 20000, SPARE_WORK = 2000000, WORK_PER_BYTE = 8 };

// What `pop` goes back to.
typedef struct {
  int assertions, constants, declared;
  Diagnostic unsupported;
} Level;

typedef struct {
  Name *name;
  bool is_sort;
} Declared;

typedef struct {
  Reader reader;
  VEC(Disjunction) assertions;
  Strings constants;
  VEC(Value) slots; // their values
  VEC(Declared) declared;
  VEC(Level) levels;
  SmtQueries *queries;
  bool has_ended;
} Script;

static Meaning *declare(Script *script, const Expression *place, Meaning meaning) {
  Reader *reader = &script->reader;
  Name *name = expect_name(reader, place);
  if (name->meaning) reader_fail(reader, place, "'%s' is already declared", name->text);
  if (script->declared.count >= MOST_NAMES)
    reader_fail(reader, place, "more than %d names are declared", MOST_NAMES);
  Meaning *kept = arena_copy(reader->arena, &meaning, sizeof meaning);
  name->meaning = kept;
  vec_push(reader->arena, &script->declared, (Declared){name, false});
  return kept;
}

static SmtSort *declare_sort(Script *script, const Expression *place, SmtSort sort) {
  Reader *reader = &script->reader;
  Name *name = expect_name(reader, place);
  if (name->sort) reader_fail(reader, place, "the sort '%s' is already declared", name->text);
  sort.name = name->text;
  vec_push(reader->arena, &script->declared, (Declared){name, true});
  return name->sort = arena_copy(reader->arena, &sort, sizeof sort);
}

static void expect_no_parameters(Reader *reader, const Expression *arity) {
  if (arity->kind != EXPRESSION_NUMERAL || strcmp(arity->name->text, "0") != 0)
    reader_fail(reader, arity, "expected 0: sorts cannot have parameters");
}

static void run_declare_sort(Script *script, const Expression *command) {
  const Expression *items = expect_list(&script->reader, command, 3, "(declare-sort NAME 0)");
  expect_no_parameters(&script->reader, &items[2]);
  declare_sort(script, &items[1], (SmtSort){.kind = SMT_LOCATION});
}

static void declare_constructors(Script *script, const SmtSort *sort, const Expression *list) {
  Reader *reader = &script->reader;
  expect_list(reader, list, -1, "a list of constructors");
  vec_each (item, &list->items) {
    if (item->items.count == 0) reader_fail(reader, item, "expected (CONSTRUCTOR (FIELD SORT)...)");
    if (item->items.count > MOST_PARAMETERS)
      reader_fail(reader, item, "there are more than 255 fields");
    Meaning *constructor =
        declare(script, item->items.items, (Meaning){MEANING_CONSTRUCTOR, .value.sort = sort});
    constructor->layout = reader_new_layout(reader, item->items.items->name->text);
    for (int i = 1; i < item->items.count; i++) {
      const Expression *field = expect_list(reader, &item->items.items[i], 2, "(FIELD SORT)");
      const SmtSort *field_sort = expect_sort(reader, &field[1]);
      vec_push(reader->arena, &constructor->parameters, field_sort);
      reader_add_field(reader, constructor->layout, expect_name(reader, field)->text, field_sort);
    }
  }
}

static void run_declare_datatype(Script *script, const Expression *command) {
  const Expression *items =
      expect_list(&script->reader, command, 3, "(declare-datatype NAME (CONSTRUCTOR...))");
  declare_constructors(script, declare_sort(script, &items[1], (SmtSort){.kind = SMT_RECORD}),
                       &items[2]);
}

static void run_declare_datatypes(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  const Expression *items =
      expect_list(reader, command, 3, "(declare-datatypes ((NAME 0)...) ((CONSTRUCTOR...)...))");
  const Expression *heads = expect_list(reader, &items[1], -1, "a list of (NAME 0)");
  int count = items[1].items.count;
  const Expression *bodies =
      expect_list(reader, &items[2], count, "a list of constructors for each sort");
  for (int i = 0; i < count; i++) {
    expect_no_parameters(reader, expect_list(reader, &heads[i], 2, "(NAME 0)") + 1);
    declare_sort(script, heads[i].items.items, (SmtSort){.kind = SMT_RECORD});
  }
  for (int i = 0; i < count; i++)
    declare_constructors(script, heads[i].items.items->name->sort, &bodies[i]);
}

static void run_declare_heap(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  for (int i = 1; i < command->items.count; i++) {
    const Expression *pair =
        expect_list(reader, &command->items.items[i], 2, "(LOCATION-SORT RECORD-SORT)");
    SmtSort *location = (SmtSort *)expect_sort(reader, &pair[0]);
    SmtSort *contents = (SmtSort *)expect_sort(reader, &pair[1]);
    if (location->contents)
      reader_fail(reader, pair, "the heap already has locations of this sort");
    bool is_shared = contents->is_stored;
    location->contents = contents, contents->is_stored = true;
    if (contents->kind != SMT_RECORD && !contents->layout) {
      contents->layout = reader_new_layout(reader, "");
      reader_add_field(reader, contents->layout, "value", contents);
    }
    if (location->kind != SMT_LOCATION)
      reader_decline(reader, pair, "a sort of locations that is not from declare-sort");
    // Locations of all sorts are one kind of value, so only its contents tell a cell's sort.
    if (is_shared) reader_decline(reader, pair, "a second sort of locations for the same contents");
  }
}

static void declare_constant(Script *script, const Expression *name, const Expression *sort) {
  Reader *reader = &script->reader;
  Meaning *meaning =
      declare(script, name, (Meaning){MEANING_OPAQUE, .value.sort = expect_sort(reader, sort)});
  if (meaning->value.sort->kind != SMT_INT && meaning->value.sort->kind != SMT_LOCATION) return;
  *meaning = (Meaning){MEANING_VALUE, .value = reader_variable(reader, sort)};
  vec_push(reader->arena, &script->constants, name->name->text);
  vec_push(reader->arena, &script->slots, (Value){meaning->value.term, false});
}

static void run_declare_const(Script *script, const Expression *command) {
  const Expression *items = expect_list(&script->reader, command, 3, "(declare-const NAME SORT)");
  declare_constant(script, &items[1], &items[2]);
}

static void run_declare_fun(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  const Expression *items = expect_list(reader, command, 4, "(declare-fun NAME (SORT...) SORT)");
  expect_list(reader, &items[2], -1, "a list of sorts");
  if (items[2].items.count == 0) {
    declare_constant(script, &items[1], &items[3]);
    return;
  }
  Meaning *function = declare(
      script, &items[1], (Meaning){MEANING_OPAQUE, .value.sort = expect_sort(reader, &items[3])});
  vec_each (sort, &items[2].items)
    vec_push(reader->arena, &function->parameters, expect_sort(reader, sort));
}

// `items` are a name, a list of sorted variables and a sort.
static Meaning *declare_signature(Script *script, const Expression *items) {
  Reader *reader = &script->reader;
  Meaning *meaning = declare(
      script, items, (Meaning){MEANING_OPAQUE, .value.sort = expect_sort(reader, &items[2])});
  expect_list(reader, &items[1], -1, "a list of sorted variables");
  if (items[1].items.count >= MOST_PARAMETERS)
    reader_fail(reader, &items[1], "there are more than 255 parameters");
  vec_each (item, &items[1].items) {
    const Expression *pair = expect_list(reader, item, 2, "(NAME SORT)");
    expect_name(reader, &pair[0]);
    vec_push(reader->arena, &meaning->parameters, expect_sort(reader, &pair[1]));
  }
  return meaning;
}

static void run_define_fun(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  Meaning *macro = declare_signature(
      script, expect_list(reader, command, 5, "(define-fun NAME ((NAME SORT)...) SORT TERM)") + 1);
  macro->kind = MEANING_MACRO;
  macro->definition = arena_copy(reader->arena, command, sizeof *command);
}

static void declare_predicate(Script *script, const Expression *items) {
  Meaning *meaning = declare_signature(script, items);
  if (meaning->value.sort->kind != SMT_BOOL) return;
  meaning->kind = MEANING_PREDICATE;
  meaning->predicate = arena_one(script->reader.arena, Predicate);
  *meaning->predicate = (Predicate){.name = items->name->text, .arity = meaning->parameters.count};
}

static void define_predicate(Script *script, const Expression *items, const Expression *body) {
  Reader *reader = &script->reader;
  Predicate *predicate = items->name->meaning->predicate;
  if (!predicate) reader_decline(reader, &items[2], "a recursive function that is not a predicate");
  Heap head = {0};
  reader_bind_variables(reader, &items[1], &head);
  Disjunction rules = read_typed(reader, body, &reader->boolean).formula;
  reader_leave_scope(reader, 0);
  vec_each (rule, &rules) {
    if (rule->negated.count || !rule->is_spatial || rule->is_partial)
      reader_decline(reader, body, "a predicate with a case that is not an exact symbolic heap");
    rule->heap.slots = head.slots;
    // Constants are older than the parameters, and bound variables newer.
    Terms variables = script->slots.count ? heap_variables(reader->arena, &rule->heap) : (Terms){0};
    vec_each (variable, &variables)
      if (*variable <= vec_last(&script->slots)->term)
        reader_decline(reader, body, "a predicate that mentions a declared constant");
    vec_push(reader->arena, &predicate->rules, rule->heap);
  }
}

static void run_define_fun_rec(Script *script, const Expression *command) {
  const Expression *items = expect_list(&script->reader, command, 5,
                                        "(define-fun-rec NAME ((NAME SORT)...) Bool FORMULA)");
  declare_predicate(script, &items[1]);
  define_predicate(script, &items[1], &items[4]);
}

static void run_define_funs_rec(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  const Expression *items =
      expect_list(reader, command, 3, "(define-funs-rec (SIGNATURE...) (FORMULA...))");
  const Expression *heads = expect_list(reader, &items[1], -1, "a list of signatures");
  int count = items[1].items.count;
  const Expression *bodies = expect_list(reader, &items[2], count, "a formula for each signature");
  for (int i = 0; i < count; i++)
    declare_predicate(script, expect_list(reader, &heads[i], 3, "(NAME ((NAME SORT)...) Bool)"));
  for (int i = 0; i < count; i++) define_predicate(script, heads[i].items.items, &bodies[i]);
}

static void run_assert(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  const Expression *formula = expect_list(reader, command, 2, "(assert FORMULA)") + 1;
  vec_push(reader->arena, &script->assertions,
           read_typed(reader, formula, &reader->boolean).formula);
}

static SmtCase make_case(Script *script, const Expression *command, const Disjunct *disjunct) {
  Reader *reader = &script->reader;
  SmtCase made = {disjunct->heap, .is_partial = disjunct->is_partial || !disjunct->is_spatial};
  memset(&made.heap.slots, 0, sizeof made.heap.slots);
  vec_each (slot, &script->slots) vec_push(reader->arena, &made.heap.slots, *slot);
  vec_each (slot, &disjunct->heap.slots) vec_push(reader->arena, &made.heap.slots, *slot);
  vec_each (negated, &disjunct->negated) {
    Heap *right = arena_copy(reader->arena, &negated->heap, sizeof(Heap));
    right->slots = made.heap.slots;
    Leftover leftover = negated->is_spatial && !negated->is_partial ? LEFTOVER_NONE : LEFTOVER_ANY;
    vec_push(reader->arena, &made.excluded,
             (Entailment){NULL, right, right->slots.count, leftover});
    if (leftover != made.excluded.items[0].leftover)
      reader_decline(reader, command, "negating both exact and inexact formulas");
  }
  return made;
}

static void run_check_sat(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  expect_list(reader, command, 1, "(check-sat)");
  // If this is declined, the query that stays has no cases, and gets the reason.
  vec_push(reader->arena, script->queries, (SmtQuery){.unsupported = reader->unsupported});
  if (reader->unsupported.message) return;
  Disjunction all = disjunction_of(reader, (Disjunct){.is_spatial = false});
  vec_each (assertion, &script->assertions)
    all =
        disjunction_and(reader, command, all, disjunction_copy(reader, command, assertion), false);
  reader->work -= (int64_t)(all.count + 1) * script->slots.count;
  if (reader->work < 0) reader_decline(reader, command, "a formula that expands this much");
  SmtQuery query = {.constants = script->constants};
  vec_unshare(reader->arena, &query.constants);
  vec_each (each, &all) vec_push(reader->arena, &query.cases, make_case(script, command, each));
  *vec_last(script->queries) = query;
}

static int read_level_count(Reader *reader, const Expression *command, int most) {
  if (command->items.count == 1 && most > 0) return 1;
  const Expression *count = expect_list(reader, command, 2, "a number of levels") + 1;
  guint64 value = 0;
  if (count->kind != EXPRESSION_NUMERAL ||
      !g_ascii_string_to_unsigned(count->name->text, 10, 0, (guint64)most, &value, NULL))
    reader_fail(reader, count, "expected a number of levels from 0 to %d", most);
  return (int)value;
}

static void run_push(Script *script, const Expression *command) {
  Reader *reader = &script->reader;
  for (int i = read_level_count(reader, command, SMT_DEEPEST_NESTING - script->levels.count); i > 0;
       i--)
    vec_push(reader->arena, &script->levels,
             (Level){script->assertions.count, script->constants.count, script->declared.count,
                     reader->unsupported});
}

static void run_pop(Script *script, const Expression *command) {
  int count = read_level_count(&script->reader, command, script->levels.count);
  if (count == 0) return;
  Level level = script->levels.items[script->levels.count -= count];
  script->assertions.count = level.assertions;
  script->constants.count = script->slots.count = level.constants;
  script->reader.unsupported = level.unsupported;
  for (; script->declared.count > level.declared; script->declared.count--) {
    const Declared *last = vec_last(&script->declared);
    if (last->is_sort) last->name->sort = NULL;
    else last->name->meaning = NULL;
  }
}

static void run_exit(Script *script, const Expression *command) {
  expect_list(&script->reader, command, 1, "(exit)");
  script->has_ended = true;
}

static void run_command(Script *script, const Expression *command) {
  static const struct {
    const char *name;
    void (*run)(Script *script, const Expression *command); // NULL for one that has no effect
  } commands[] = {{"declare-const", run_declare_const},
                  {"set-info", NULL},
                  {"assert", run_assert},
                  {"check-sat", run_check_sat},
                  {"set-logic", NULL},
                  {"set-option", NULL},
                  {"get-model", NULL},
                  {"declare-sort", run_declare_sort},
                  {"declare-datatypes", run_declare_datatypes},
                  {"declare-datatype", run_declare_datatype},
                  {"declare-heap", run_declare_heap},
                  {"declare-fun", run_declare_fun},
                  {"define-fun", run_define_fun},
                  {"define-fun-rec", run_define_fun_rec},
                  {"define-funs-rec", run_define_funs_rec},
                  {"push", run_push},
                  {"pop", run_pop},
                  {"exit", run_exit}};
  if (command->items.count == 0)
    reader_fail(&script->reader, command, "expected a command, such as (check-sat)");
  const Name *name = expect_name(&script->reader, command->items.items);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (strcmp(name->text, commands[i].name) != 0) continue;
    if (commands[i].run) commands[i].run(script, command);
    return;
  }
  reader_fail(&script->reader, command->items.items, "unknown command '%s'", name->text);
}

static void run_commands(Script *script, Expression *command) {
  Reader *reader = &script->reader;
  if (setjmp(reader->escape)) {
    if (reader->error.message) return;
    if (expression_is(command->items.items, "check-sat"))
      vec_last(script->queries)->unsupported = reader->unsupported;
    reader_leave_scope(reader, 0);
    reader->depth = 0;
  }
  while (!script->has_ended && reader_next_command(reader, command)) run_command(script, command);
}

Diagnostic smt_read(Arena *arena, const char *file, const char *text, size_t length,
                    SmtQueries *queries) {
  if (length > SMT_LARGEST_INPUT)
    return (Diagnostic){{.file = file}, "the input is larger than 64 MB"};
  const char *start = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
  Script script = {{arena, file, start, text + length, start, 1,
                    g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL),
                    .boolean = {.kind = SMT_BOOL, .name = "Bool"},
                    .integer = {.kind = SMT_INT, .name = "Int"},
                    .work = SPARE_WORK + WORK_PER_BYTE * (int64_t)length},
                   .queries = queries};
  Reader *reader = &script.reader;
  reader_name(reader, "Bool")->sort = &reader->boolean;
  reader_name(reader, "Int")->sort = &reader->integer;
  Expression command;
  run_commands(&script, &command);
  g_hash_table_destroy(reader->names);
  g_string_free(reader->spelling, TRUE);
  return reader->error;
}

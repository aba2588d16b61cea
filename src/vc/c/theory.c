// The declarations of the logic.
#include "vc/c/term.h"

#include <glib.h>

// The variables for a declaration's labels and parameters.
typedef struct {
  Meaning meaning;
  FoTerms contents, extents, parameters;
  FoTerm *fits;
} Head;

static Head open_head(CTheory *theory, const AcslDefinition *source) {
  FoLogic *logic = theory->logic;
  Head head = {.meaning.theory = theory, .fits = logic->truth};
  for (int i = 0; i < MAX(source->labels.count, 1); i++) {
    const char *name = source->labels.count ? source->labels.items[i] : "Here";
    Moment moment = {.contents = fo_variable(logic, name, theory->memory->contents),
                     .extents = fo_variable(logic, name, theory->memory->extents),
                     .is_abstract = true};
    vec_push(logic->arena, &head.contents, moment.contents);
    vec_push(logic->arena, &head.extents, moment.extents);
    head.meaning = term_with_label(head.meaning, name, moment);
    if (source->labels.count <= 1) head.meaning.here = moment;
  }
  if (source->labels.count == 1)
    head.meaning = term_with_label(head.meaning, "Here", head.meaning.here);
  vec_each (binder, &source->parameters)
    head.meaning = term_with_name(
        head.meaning, binder->name,
        typed_variable(theory, *binder, source->position, &head.parameters, &head.fits));
  return head;
}

static bool mentions_any(const FoTerm *term, FoTerms variables) {
  vec_each (variable, &variables)
    if (term && fo_mentions(term, *variable)) return true;
  return false;
}

// Whether the term has more of the state than the item's calls pass so far, which they then do.
static bool widen(LogicItem *item, const Head *head, const FoTerm *term) {
  bool contents = !item->takes_contents && mentions_any(term, head->contents),
       extents = !item->takes_extents && mentions_any(term, head->extents);
  item->takes_contents |= contents;
  item->takes_extents |= extents;
  return contents || extents;
}

static FoTerms parameters_of(FoLogic *logic, const LogicItem *item, const Head *head) {
  FoTerms all = {0};
  for (int i = 0; i < head->contents.count; i++) {
    if (item->takes_contents) vec_push(logic->arena, &all, head->contents.items[i]);
    if (item->takes_extents) vec_push(logic->arena, &all, head->extents.items[i]);
  }
  vec_each (parameter, &head->parameters) vec_push(logic->arena, &all, *parameter);
  return all;
}

// A statement holds in every state. `user`, which may be NULL, learns what it has of the state.
static FoTerm *statement(CTheory *theory, const AcslDefinition *source, LogicItem *user,
                         bool *is_widened) {
  FoLogic *logic = theory->logic;
  Head head = open_head(theory, source);
  FoTerm *body = term_formula(head.meaning, source->body);
  if (user) *is_widened |= widen(user, &head, body);
  FoTerms variables = {0};
  for (int i = 0; i < 2 * head.contents.count; i++) {
    FoTerm *variable = (i % 2 ? head.extents : head.contents).items[i / 2];
    if (fo_mentions(body, variable)) vec_push(logic->arena, &variables, variable);
  }
  for (; body->kind == FO_FORALL; body = body->arguments.items[0])
    vec_each (variable, &body->bound) vec_push(logic->arena, &variables, *variable);
  return fo_bind(logic, FO_FORALL, variables, body);
}

static bool calls(const FoTerm *term, const LogicItem *item) {
  vec_each (argument, &term->arguments)
    if (calls(*argument, item)) return true;
  return term->kind == FO_CALL && (term->symbol == item->symbol || term->symbol == item->block);
}

// Whether the formula can only become truer, or if not `is_positive` falser, as the predicate does.
static bool is_monotone(const FoTerm *term, const LogicItem *item, bool is_positive) {
  if (!calls(term, item)) return true;
  for (int i = 0; i < term->arguments.count; i++) {
    const FoTerm *part = term->arguments.items[i];
    FoKind kind = term->kind;
    bool flips = kind == FO_NOT || (kind == FO_IMPLIES && i == 0);
    bool keeps = kind == FO_AND || kind == FO_OR || kind == FO_IMPLIES || kind == FO_FORALL ||
                 kind == FO_EXISTS || (kind == FO_IF && i > 0);
    if (flips || keeps ? !is_monotone(part, item, is_positive != flips) : calls(part, item))
      return false;
  }
  return term->kind != FO_CALL || is_positive;
}

static void define_inductive(CTheory *theory, LogicItem *item) {
  FoTerms rules;
  for (bool is_widened = true; is_widened;) {
    is_widened = false, rules = (FoTerms){0};
    vec_each (rule, &item->source->cases)
      vec_push(theory->logic->arena, &rules, statement(theory, rule, item, &is_widened));
  }
  for (int i = 0; i < rules.count; i++) {
    const FoTerm *rest = rules.items[i];
    bool is_horn = true;
    for (; rest->kind == FO_FORALL || rest->kind == FO_IMPLIES;
         rest = rest->arguments.items[rest->kind == FO_IMPLIES])
      is_horn &= rest->kind == FO_FORALL || is_monotone(rest->arguments.items[0], item, true);
    if (!is_horn || rest->kind != FO_CALL || rest->symbol != item->symbol ||
        !is_monotone(rest, item, true))
      reject(theory->rejection, item->source->cases.items[i].position,
             "a case must conclude '%s', and may assume it but not its negation",
             item->source->name);
  }
  if (!rules.count) reject(theory->rejection, item->source->position, "expected a case");
  item->symbol->rules = rules;
  item->symbol->is_least = true;
}

typedef struct {
  FoLogic *logic;
  const LogicItem *item;
  FoTerm *measure;
  Alternative *alternative;
} Descent;

// Each call that can matter, given the conditions around it, must lower the measure.
static void descend(const Descent *descent, const FoTerm *term, const ProveFacts *facts) {
  FoLogic *logic = descent->logic;
  const LogicItem *item = descent->item;
  for (int i = 0; i < term->arguments.count; i++) {
    FoTerm *guard = term->arguments.items[0];
    bool is_guarded = i > 0 && !calls(guard, item) &&
                      (term->kind == FO_IF || term->kind == FO_AND || term->kind == FO_OR ||
                       term->kind == FO_IMPLIES);
    if (is_guarded && (i == 2 || term->kind == FO_OR)) guard = fo_not(logic, guard);
    descend(descent, term->arguments.items[i],
            is_guarded ? prove_assume(logic, facts, guard) : facts);
  }
  if (term->kind != FO_CALL || (term->symbol != item->symbol && term->symbol != item->block))
    return;
  enum { FLOOR = -65536 }; // any bound will do
  FoTerm *next = fo_substitute(logic, descent->measure, (FoInstance){0}, item->symbol->parameters,
                               term->arguments);
  FoTerm *falls = fo_binary(
      logic, FO_AND, integer_relate(logic, RELATION_LT, next, descent->measure),
      integer_relate(logic, RELATION_LE, integer_number(logic, num(FLOOR)), descent->measure));
  vec_push(logic->arena, &descent->alternative->goals, (ProveGoal){facts, .formula = falls});
}

static bool is_changed(const FoTerm *term, const FoSymbol *symbol, int index) {
  vec_each (argument, &term->arguments)
    if (is_changed(*argument, symbol, index)) return true;
  return term->kind == FO_CALL && term->symbol == symbol &&
         term->arguments.items[index] != symbol->parameters.items[index];
}

static void add_measure(FoLogic *logic, LogicItem *item, FoTerm *measure) {
  vec_push(logic->arena, &item->measures, (Alternative){0});
  descend(&(Descent){logic, item, measure, vec_last(&item->measures)}, item->pending, NULL);
}

// An integer that changes, and its distance from each other one, the nearest first.
static void find_measures(FoLogic *logic, LogicItem *item) {
  FoTerms parameters = item->symbol->parameters;
  for (int distance = 0; distance < parameters.count; distance++)
    for (int i = distance; i < parameters.count; i++) {
      FoTerm *a = parameters.items[i], *b = parameters.items[i - distance];
      if (a->sort != logic->integer || b->sort != logic->integer ||
          !(is_changed(item->pending, item->symbol, i) ||
            is_changed(item->pending, item->symbol, i - distance)))
        continue;
      add_measure(logic, item, distance ? integer_subtract(logic, a, b) : a);
      if (distance) add_measure(logic, item, integer_subtract(logic, b, a));
    }
}

static void define(CTheory *theory, LogicItem *item, const Head *head, AcslType type) {
  FoLogic *logic = theory->logic;
  const AcslDefinition *source = item->source;
  FoTerms value;
  do {
    value = (FoTerms){0};
    typed_pass(head->meaning, term_translate(head->meaning, source->body), type, source->position,
               &value);
  } while (widen(item, head, *value.items) || widen(item, head, *vec_last(&value)));
  FoTerm *body = *vec_last(&value);
  item->symbol->parameters = parameters_of(logic, item, head);
  item->symbol->is_recursive = calls(body, item) || calls(*value.items, item);
  if (item->block) {
    if (item->symbol->is_recursive)
      reject(theory->rejection, source->position,
             "a recursive function that gives a pointer is not supported");
    item->block->parameters = item->symbol->parameters;
    item->block->definition = *value.items;
  }
  // A monotone predicate has a fixed point even if its recursion does not end.
  if (!item->symbol->is_recursive ||
      (body->sort == logic->boolean && is_monotone(body, item, true))) {
    item->symbol->definition = body;
    return;
  }
  item->pending = body;
  find_measures(logic, item);
}

// The function has the same value in two states that agree on what it reads.
static FoTerm *independence(CTheory *theory, const LogicItem *item, const Head *head,
                            FoTerm *call) {
  FoLogic *logic = theory->logic;
  FoTerm *first = head->contents.items[0], *second = fo_variable(logic, "Other", first->sort);
  FoTerms from = fo_terms(logic, first), to = fo_terms(logic, second), variables = call->arguments;
  FoTerm *agree = logic->truth;
  vec_each (location, &item->source->reads) {
    Ranges ranges = {.condition = logic->truth};
    Meaning meaning = head->meaning;
    meaning.ranges = &ranges;
    Typed object = term_object(meaning, *location), other = object;
    other.contents = second;
    FoTerm *same = typed_equal(meaning, object, other, (*location)->position);
    agree = fo_binary(logic, FO_AND, agree,
                      fo_bind(logic, FO_FORALL, ranges.variables,
                              fo_binary(logic, FO_IMPLIES, ranges.condition, same)));
  }
  vec_unshare(logic->arena, &variables);
  vec_push(logic->arena, &variables, second);
  FoTerm *other = fo_substitute(logic, call, (FoInstance){0}, from, to);
  return fo_bind(logic, FO_FORALL, variables,
                 fo_binary(logic, FO_IMPLIES, agree, fo_binary(logic, FO_EQUAL, call, other)));
}

static void only_declare(CTheory *theory, LogicItem *item, const Head *head) {
  FoLogic *logic = theory->logic;
  const AcslDefinition *source = item->source;
  item->takes_contents = source->has_reads ? source->reads.count : source->labels.count;
  item->takes_extents = !source->has_reads && source->labels.count;
  FoTerm *call = fo_call(logic, item->symbol, (FoSorts){0}, parameters_of(logic, item, head));
  item->formula = logic->truth;
  if (item->result.kind == TYPED_INTEGER && item->result.layout)
    item->formula = fo_bind(logic, FO_FORALL, call->arguments,
                            integer_fits(logic, item->result.layout->scalar, call));
  if (source->reads.count && item->moments == 1)
    item->formula = fo_binary(logic, FO_AND, item->formula, independence(theory, item, head, call));
}

static void declare(CTheory *theory, LogicItem *item) {
  FoLogic *logic = theory->logic;
  const AcslDefinition *source = item->source;
  if (source->kind == DEFINITION_TYPE) {
    item->sort = fo_sort(logic, fo_type_new(logic, source->name), (FoSorts){0});
    return;
  }
  if (source->kind >= DEFINITION_LEMMA) {
    item->formula = statement(theory, source, NULL, NULL);
    return;
  }
  AcslType type =
      source->kind == DEFINITION_FUNCTION ? source->result : (AcslType){.name = "boolean"};
  item->result = typed_variable(theory, (AcslBinder){source->name, type}, source->position,
                                &(FoTerms){0}, &(FoTerm *){logic->truth});
  if (item->result.kind == TYPED_OBJECT)
    reject(theory->rejection, source->position, "a function that gives a struct is not supported");
  if (item->result.value.block)
    item->block = fo_symbol_new(logic, source->name, (FoSorts){0}, logic->integer);
  item->symbol = fo_symbol_new(logic, source->name, (FoSorts){0}, item->result.value.number->sort);
  item->moments = MAX(source->labels.count, 1);
  Head head = open_head(theory, source);
  if (source->kind == DEFINITION_INDUCTIVE) define_inductive(theory, item);
  else if (source->body) define(theory, item, &head, type);
  else only_declare(theory, item, &head);
  vec_each (fold, &theory->folds)
    if (calls(fold->item, item))
      reject(theory->rejection, source->position,
             "recursion within '\\sum' or its kin is not supported");
}

static void declare_or_keep_error(CTheory *theory, LogicItem *item) {
  if (setjmp(theory->rejection->exit)) item->error = theory->rejection->error;
  else declare(theory, item);
}

CTheory *theory_new(FoLogic *logic, const Program *program) {
  CTheory *theory = arena_one(logic->arena, CTheory);
  *theory = (CTheory){logic, arena_one(logic->arena, Rejection), integers_new(logic),
                      .memory = cmemory_new(logic, program)};
  theory->rejection->arena = logic->arena;
  vec_each (source, &program->theory->definitions) {
    vec_push(logic->arena, &theory->items, (LogicItem){.source = source});
    declare_or_keep_error(theory, vec_last(&theory->items));
  }
  return theory;
}

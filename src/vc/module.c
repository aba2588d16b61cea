// What each declaration obliges, and what it adds to what is known.
#include "vc/generator.h"

typedef struct {
  const MlModule *module;
  ProveAxioms own;
  MlModules uses;
  const MlModule *user; // the last module that came to use it
  int first_unit, unit_count;
} Theory;

typedef struct {
  Vc *vc;
  VEC(Theory) theories;
  Theory current;
  ProveAxioms visible;
  const ProveFacts *assumed, *checked; // the module's axioms, and those that a unit has had
  Theory cloned;                       // by the latest clone
  Ints obligations;                    // the units that it has brought so far
  int source;                          // the unit that the axioms now being added rest on
} Builder;

// Without `variables`, it holds for all the type variables that it has.
static ProveAxiom *add_axiom(Builder *builder, FoTerm *formula, const FoSorts *variables,
                             ProveRelevance relevance) {
  FoSorts own = {0};
  if (!variables) fo_term_sort_variables(builder->vc->logic, formula, &own);
  ProveAxiom *axiom =
      prove_axiom(builder->vc->logic, formula, variables ? *variables : own, relevance);
  axiom->source = builder->source;
  axiom->is_from_library = builder->current.module->is_builtin;
  vec_push(builder->vc->arena, &builder->current.own, axiom);
  vec_push(builder->vc->arena, &builder->visible, axiom);
  return axiom;
}

static void make_visible(Builder *builder, const MlModule *module) {
  Theory *theory = &builder->theories.items[module->index];
  if (theory->user == builder->current.module) return;
  theory->user = builder->current.module;
  if (builder->vc->is_checked && module->library && !module->is_builtin)
    vec_push(builder->vc->arena, &builder->vc->tasks.assumptions,
             arena_format(builder->vc->arena, "the module %s.%s", module->library, module->name));
  vec_each (used, &theory->uses) make_visible(builder, *used);
  vec_each (axiom, &theory->own) vec_push(builder->vc->arena, &builder->visible, *axiom);
}

static void add_use(Builder *builder, MlModule *module) {
  vec_push(builder->vc->arena, &builder->current.uses, module);
  make_visible(builder, module);
}

static void begin_clone(Builder *builder, const MlModule *module) {
  builder->obligations = (Ints){0};
  builder->cloned = builder->theories.items[module->index];
}

static void need_mentioned(Vc *vc, const MlNode *node) {
  if (!node) return;
  Ints *needs = &vc->unit.needs;
  int unit = node->symbol ? node->symbol->unit : 0;
  if (unit && !(needs->count && *vec_last(needs) == unit)) vec_push(vc->arena, needs, unit);
  for (int i = 0; i < ml_child_count(node); i++) need_mentioned(vc, ml_child(node, i));
}

// What a clone inherits was verified in the cloned module, from what the clone has yet to show.
static void need_inherited(Builder *builder) {
  Vc *vc = builder->vc;
  vec_each (unit, &builder->obligations) vec_push(vc->arena, &vc->unit.needs, *unit);
  const char *name = strchr(vc->unit.name, '.');
  for (int i = 0, first = builder->cloned.first_unit; i < builder->cloned.unit_count; i++)
    if (strcmp(strchr(vc->tasks.units.items[first + i].name, '.'), name) == 0)
      vec_push(vc->arena, &vc->unit.needs, first + i + 1);
}

// The number of the next unit; 0 in a library, whose declarations make none.
static int next_unit(const Builder *builder, int ahead) {
  return builder->current.module->library ? 0 : builder->vc->tasks.units.count + 1 + ahead;
}

static void begin_unit(Builder *builder, const char *name, const MlNode *node) {
  Vc *vc = builder->vc;
  builder->source = next_unit(builder, 0);
  if (!builder->source) return;
  name = arena_format(vc->arena, "%s.%s", builder->current.module->name, name ? name : "_");
  vc->unit = (VcUnit){name, node->position, .axioms = builder->visible};
  vc->state = (VcState){0}, vc->scope = NULL;
  vc->position = node->position;
  need_mentioned(vc, node);
  if (!vc->is_checked && node->kind != ML_LOGIC && node->kind != ML_INDUCTIVE)
    need_inherited(builder);
}

static void end_unit(Builder *builder, bool is_listed) {
  Vc *vc = builder->vc;
  if (!builder->source) return;
  vc->unit.is_listed = vc->is_checked && (is_listed || vc->unit.goals.count);
  if (vc->unit.is_listed) {
    if (builder->checked != builder->assumed)
      vc->unit.assumed = builder->checked = builder->assumed;
    vec_push(vc->arena, &builder->obligations, builder->source);
  }
  vec_push(vc->arena, &vc->tasks.units, vc->unit);
  builder->current.unit_count++;
}

static void declare_range(Builder *builder, const MlNode *node) {
  FoLogic *logic = builder->vc->logic;
  const MlSymbol *type = node->symbol;
  FoTerm *x = fo_variable(logic, "x", type->sort), *n = fo_variable(logic, "n", logic->integer);
  FoTerm *values[] = {fo_project(logic, type->logical, x), n}, *bounds[2], *made[2];
  for (int i = 0; i < 2; i++) {
    bounds[i] = fo_binary(
        logic, FO_AND,
        fo_builtin(logic, "<=", logic->boolean, fo_integer(logic, node->a->a->name), values[i]),
        fo_builtin(logic, "<=", logic->boolean, values[i], fo_integer(logic, node->a->b->name)));
    made[i] = fo_call(logic, type->literal, (FoSorts){0}, fo_terms(logic, values[i]));
  }
  FoTerm *facts[] = {
      fo_binary(logic, FO_AND, bounds[0], fo_binary(logic, FO_EQUAL, made[0], x)),
      fo_binary(logic, FO_IMPLIES, bounds[1],
                fo_binary(logic, FO_EQUAL, fo_project(logic, type->logical, made[1]), n))};
  for (int i = 0; i < 2; i++) {
    FoTerm *fact = fo_bind(logic, FO_FORALL, fo_terms(logic, i ? n : x), facts[i]);
    vec_push(logic->arena, &fact->arguments,
             fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, i ? made[1] : values[0])));
    add_axiom(builder, fact, NULL, PROVE_IF_ANY);
  }
}

static void check_inhabited(Vc *vc, const MlNode *node) {
  if (node->b) {
    vc_pack(vc, (VcFrame){0}, vc_run(vc, (VcFrame){0}, node->b));
    return;
  }
  VcFrame frame = {0};
  FoTerms fields = vc_quantify(vc, &frame, node->items);
  vc_require(vc,
             fo_bind(vc->logic, FO_EXISTS, fields,
                     vc_clauses(vc, frame, node, ML_INVARIANT, (VcValue){0})),
             node->position, "the type may have no value; give one with 'by'");
}

// The constructor keeps those fields that meet the invariant.
static void declare_constructor(Builder *builder, const MlNode *node) {
  Vc *vc = builder->vc;
  VcFrame frame = {0};
  FoTerms fields = vc_quantify(vc, &frame, node->items);
  FoSymbol *constructor = node->symbol->constructors.items[0]->logical;
  FoTerm *built = fo_call(vc->logic, constructor, node->symbol->variables, fields);
  FoTerm *kept = vc->logic->truth;
  for (int i = 0; i < fields.count; i++) {
    FoTerm *field = fo_call(vc->logic, constructor->selectors.items[i], node->symbol->variables,
                            fo_terms(vc->logic, built));
    kept =
        fo_binary(vc->logic, FO_AND, kept, fo_binary(vc->logic, FO_EQUAL, field, fields.items[i]));
  }
  FoTerm *holds = vc_clauses(vc, frame, node, ML_INVARIANT, (VcValue){0});
  add_axiom(builder, vc_for_all_calls(vc, built, holds, kept), &node->symbol->variables,
            PROVE_IF_LAST);
}

static void declare_type(Builder *builder, const MlNode *node) {
  Vc *vc = builder->vc;
  if (node->a && node->a->kind == ML_RANGE) declare_range(builder, node);
  if (!node->clauses.count) return;
  FoTerm *self = fo_variable(vc->logic, "self", node->symbol->sort);
  FoTerm *holds =
      fo_bind(vc->logic, FO_FORALL, fo_terms(vc->logic, self),
              vc_invariant(vc, (VcFrame){0}, node, self->sort, (VcValue){.term = self}));
  begin_unit(builder, node->name, node);
  if (vc->is_checked && node->flags & ML_IS_REFINEMENT)
    vc_require(vc, holds, node->position, "what replaces the type may lack its invariant");
  else if (vc->is_checked) check_inhabited(vc, node);
  end_unit(builder, true);
  if (node->flags & ML_IS_REFINEMENT) return;
  vec_each (binder, &node->items)
    vec_push(vc->arena, &holds->arguments,
             fo_term(vc->logic, FO_TRIGGER, self->sort,
                     fo_terms(vc->logic,
                              fo_project(vc->logic, (*binder)->symbol->owner->logical, self))));
  add_axiom(builder, holds, &node->symbol->variables, PROVE_IF_ANY);
  if (!(node->symbol->flags & ML_IS_PRIVATE)) declare_constructor(builder, node);
}

static void declare_logic(Builder *builder, const MlNode *group) {
  Vc *vc = builder->vc;
  begin_unit(builder, NULL, group);
  end_unit(builder, false);
  vec_each (function, &group->items) {
    (*function)->symbol->unit = builder->source;
    (*function)->symbol->logical->is_recursive = group->flags & ML_IS_RECURSIVE;
  }
  vec_each (function, &group->items) {
    FoSymbol *symbol = (*function)->symbol->logical;
    VcFrame frame = {0};
    symbol->parameters = vc_quantify(vc, &frame, (*function)->items);
    if ((*function)->b) symbol->definition = vc_term(vc, frame, (*function)->b);
    vec_each (rule, &(*function)->clauses)
      vec_push(vc->arena, &symbol->rules, vc_term(vc, frame, (*rule)->a));
    symbol->is_least = symbol->rules.count && !(group->flags & ML_IS_DOWNWARD);
  }
}

static void declare_proposition(Builder *builder, const MlNode *node) {
  Vc *vc = builder->vc;
  FoTerm *formula = vc_term(vc, (VcFrame){0}, node->a);
  begin_unit(builder, node->name, node);
  if (node->kind == ML_AXIOM) {
    vc_trust(vc, "the axiom ", node->name, node->position);
    if (vc->is_checked) builder->assumed = prove_assume(vc->logic, builder->assumed, formula);
  } else if (vc->is_checked) {
    vec_push(vc->arena, &vc->unit.goals,
             (ProveGoal){NULL, formula, node->position, "this may not hold", .is_lemma = true});
  }
  end_unit(builder, false);
  if (node->kind == ML_GOAL) return;
  const MlModule *module = builder->current.module;
  ProveRelevance in_library = node->kind == ML_AXIOM ? PROVE_IF_LAST : PROVE_IF_ALL;
  ProveAxiom *axiom =
      add_axiom(builder, formula, NULL, module->library ? in_library : PROVE_IF_ANY);
  axiom->is_lemma = node->kind == ML_LEMMA;
  axiom->path = ml_path(vc->arena, module, node->name);
}

// A lemma function with an empty body leaves its proof to us, and that may take an induction.
static bool is_bare_lemma(const MlNode *function) {
  const MlNode *body = function->b;
  return function->symbol->flags & ML_IS_LEMMA && body && body->kind == ML_CALL &&
         body->symbol->kind == ML_SYMBOL_CONSTRUCTOR && !body->items.count &&
         !function->effect->uses.count && ml_clause(function, ML_ENSURES) &&
         !ml_type_of(body->sort)->definition;
}

static void declare_functions(Builder *builder, const MlNode *group) {
  Vc *vc = builder->vc;
  for (int i = 0; i < group->items.count; i++)
    group->items.items[i]->symbol->unit = next_unit(builder, i);
  vec_each (function, &group->items) {
    begin_unit(builder, (*function)->name, *function);
    if (vc->is_checked) vc_verify(vc, (VcFrame){0}, *function, group);
    if (vc->is_checked && is_bare_lemma(*function)) {
      FoTerm *lemma = vc_publish(vc, (VcFrame){0}, *function).items[0];
      vc->unit.goals.count = 0;
      vec_push(
          vc->arena, &vc->unit.goals,
          (ProveGoal){NULL, lemma, (*function)->position, "this may not hold", .is_lemma = true});
    }
    end_unit(builder, (*function)->b);
  }
  vec_each (function, &group->items) {
    const MlSymbol *symbol = (*function)->symbol;
    FoTerms facts = vc_publish(vc, (VcFrame){0}, *function);
    builder->source = symbol->unit;
    if (symbol->logical) symbol->logical->source = symbol->unit;
    ProveRelevance of_lemma = builder->current.module->library ? PROVE_IF_ALL : PROVE_IF_ANY;
    // What is said of a user's constant may bear on goals that do not name it.
    bool is_set_off =
        symbol->logical && (symbol->parameters.count || builder->current.module->library);
    vec_each (fact, &facts) {
      ProveAxiom *axiom = add_axiom(builder, *fact, symbol->logical ? &symbol->variables : NULL,
                                    is_set_off ? PROVE_IF_LAST : of_lemma);
      axiom->is_lemma = !symbol->logical;
      axiom->path = ml_path(vc->arena, builder->current.module, symbol->name);
    }
  }
}

// A mutable variable may hold anything when a function starts. Any other is a constant.
static void declare_variable(Builder *builder, const MlNode *node) {
  Vc *vc = builder->vc;
  MlSymbol *variable = node->symbol;
  begin_unit(builder, variable->name, node);
  if (vc->is_checked) {
    vec_each (used, &node->effect->uses) vc_seal(vc, (MlRegions){&(*used)->region, 1, 1}, true);
    vc_pack(vc, (VcFrame){0}, vc_run(vc, (VcFrame){0}, node->a));
    vec_each (used, &node->effect->uses) vc_seal(vc, (MlRegions){&(*used)->region, 1, 1}, false);
  }
  end_unit(builder, false);
  variable->unit = builder->source;
  if (variable->region) return;
  variable->logical = fo_symbol_new(vc->logic, variable->name, (FoSorts){0}, variable->sort);
  if (node->effect->uses.count) return;
  VcValue constant = {.term = fo_call(vc->logic, variable->logical, (FoSorts){0}, (FoTerms){0})};
  if (vc_is_term(node->a)) variable->logical->definition = vc_term(vc, (VcFrame){0}, node->a);
  else if (node->a->kind == ML_BLOCK)
    add_axiom(builder, vc_clauses(vc, (VcFrame){0}, node->a, ML_ENSURES, constant), NULL,
              PROVE_IF_ANY);
}

static void declare(Builder *builder, const MlNode *node) {
  builder->vc->is_checked = !builder->current.module->library && !(node->flags & ML_IS_INHERITED);
  builder->source = 0;
  switch (node->kind) {
  case ML_USE: add_use(builder, node->symbol->module); break;
  case ML_CLONE: begin_clone(builder, node->symbol->module); break;
  case ML_TYPE: declare_type(builder, node); break;
  case ML_LOGIC:
  case ML_INDUCTIVE: declare_logic(builder, node); break;
  case ML_DEFINE: declare_functions(builder, node); break;
  case ML_MATCH: declare_variable(builder, node); break;
  default: declare_proposition(builder, node);
  }
}

VcTasks vc_generate(const MlProgram *program) {
  FoLogic *logic = program->logic;
  FoSorts variables = {0};
  vec_push(logic->arena, &variables, fo_sort_variable(logic, "'a"));
  Vc vc = {logic->arena, logic, .any = fo_symbol_new(logic, "any", variables, variables.items[0]),
           .string = program->string};
  vc.ranges = g_hash_table_new(NULL, NULL);
  Builder builder = {.vc = &vc};
  vec_each (module, &program->modules) {
    builder.current = (Theory){*module, .first_unit = vc.tasks.units.count};
    builder.visible = (ProveAxioms){0};
    builder.assumed = builder.checked = NULL;
    vec_each (declaration, &(*module)->declarations) declare(&builder, *declaration);
    vec_push(vc.arena, &builder.theories, builder.current);
  }
  g_hash_table_unref(vc.ranges);
  return vc.tasks;
}

// Modules: scopes, `use` and `clone`.
#include "front/whyml/checker.h"

enum { DEEPEST_USE = 200, MOST_CLONED_NODES = 1000000, MOST_BINDINGS = 4000000 };

static void check_declarations(WhyChecker *checker, MlNodes declarations);

static const WhyReplacement *find_replacement(const WhyClone *clone, int ordinal) {
  vec_each (replacement, &clone->replacements)
    if (replacement->ordinal == ordinal) return replacement;
  return NULL;
}

const WhyReplacement *why_number(WhyChecker *checker, MlSymbol *symbol) {
  for (WhyClone *clone = checker->context.clone; clone; clone = clone->outer) {
    const WhyReplacement *replacement = find_replacement(clone, ++clone->count);
    if (replacement && replacement->symbol) return replacement;
  }
  symbol->ordinal = ++*checker->context.count;
  return NULL;
}

void why_number_proposition(WhyChecker *checker, MlNode *node) {
  why_number(checker, node->symbol);
  for (const WhyClone *clone = checker->context.clone; clone; clone = clone->outer) {
    node->position = clone->position;
    if (node->kind != ML_AXIOM) {
      node->flags |= ML_IS_INHERITED;
      continue;
    }
    const WhyReplacement *rule = find_replacement(clone, clone->count);
    if (!rule) rule = find_replacement(clone, 0);
    if (!rule || rule->kind != ML_AXIOM) node->kind = ML_LEMMA;
  }
}

void why_emit(WhyChecker *checker, MlNode *declaration, const WhyReplacement *replacement) {
  if (replacement ? replacement->clone->outer : checker->context.clone)
    declaration->flags |= ML_IS_INHERITED;
  if (replacement) declaration->position = replacement->position;
  ml_analyse(checker->analysis, declaration);
  vec_push(checker->arena, &checker->context.module->declarations, declaration);
}

static MlSymbol *find_module(WhyChecker *checker, const MlNode *name) {
  const MlSymbol *current = checker->context.source;
  const WhyFile *file = ((WhyMembers *)current->members)->file;
  const char *library = NULL;
  vec_each (part, &name->path)
    library = library ? arena_format(checker->arena, "%s.%s", library, *part) : *part;
  if (library && strcmp(name->path.items[0], "why3") == 0) return checker->prelude;
  if (library) file = why_library(checker, library, name->position);
  vec_each (module, &file->modules) {
    if (*module == current) break;
    if ((*module)->name != name->name) continue;
    why_check_module(checker, *module, name->position);
    return *module;
  }
  if (!library) why_fail(checker, name, "no earlier module of this file is named '%s'", name->name);
  why_fail(checker, name, "the %slibrary '%s' has no module '%s'%s",
           file->is_builtin ? "built-in " : "", library, name->name,
           file->is_builtin ? "; name a folder that has it with -L" : "");
}

static void inherit(WhyChecker *checker, const MlNode *at, const WhyMembers *members) {
  checker->context.has_ranges |= members->has_ranges;
  vec_each (coercion, &members->coercions) why_add_coercion(checker, at, *coercion);
}

// Checks a module's text in a context of its own, and stores what it exports in `members`.
static void check_text(WhyChecker *checker, WhyContext context, WhyMembers *members, Position use) {
  if (++checker->module_depth > DEEPEST_USE)
    reject(checker->failure, use, "modules use each other more than %d deep", DEEPEST_USE);
  WhyContext outer = checker->context;
  context.floor = checker->log.count;
  context.exports = &members->exports;
  checker->context = context;
  check_declarations(
      checker,
      ml_node_copy(checker->arena, ((WhyMembers *)context.source->members)->syntax)->items);
  members->coercions = checker->context.coercions;
  members->has_ranges = checker->context.has_ranges;
  why_unbind(checker, context.floor);
  checker->context = outer;
  checker->module_depth--;
}

void why_check_module(WhyChecker *checker, MlSymbol *module, Position use) {
  WhyMembers *members = module->members;
  if (members->is_checked) return;
  if (module->module)
    reject(checker->failure, use, "the module '%s' depends on itself", module->name);
  module->module = arena_one(checker->arena, MlModule);
  *module->module =
      (MlModule){module->name, members->file->library, .is_builtin = members->file->is_builtin};
  check_text(checker, (WhyContext){module, module->module, .count = &(int){0}}, members, use);
  members->is_checked = true;
  module->module->index = checker->program->modules.count;
  vec_push(checker->arena, &checker->program->modules, module->module);
}

static MlSymbol *replacing_type(WhyChecker *checker, const MlNode *item) {
  if (!item->items.count && item->b->kind == ML_TYPE_NAME && !item->b->items.count)
    return why_find(checker, NULL, item->b, WHY_TYPES, "type");
  MlSymbol *alias = why_symbol(checker, ML_SYMBOL_TYPE, item->a->name, item->position);
  checker->type_variables = (FoSorts){0};
  vec_each (variable, &item->items) why_sort(checker, *variable);
  alias->sort = why_sort(checker, item->b);
  alias->variables = checker->type_variables;
  if (alias->variables.count != item->items.count)
    why_fail(checker, item, "each type variable must be given once before '='");
  return alias;
}

// Whether the code names the exception or variable, or calls something that raises or uses it.
static bool involves(const MlNode *node, const MlSymbol *symbol) {
  if (!node) return false;
  for (int i = 0; i < ml_child_count(node); i++)
    if (involves(ml_child(node, i), symbol)) return true;
  const MlEffect *effect = node->effect;
  return node->symbol == symbol || (effect && (ml_symbols_have(&effect->raises, symbol) ||
                                               ml_symbols_have(&effect->uses, symbol)));
}

static bool holds_mutable(WhyChecker *checker, const MlSymbol *type) {
  return ml_region_new(checker->analysis, type->sort, false);
}

static void add_replacement(WhyChecker *checker, WhyClone *clone, const MlSymbol *module,
                            const MlNode *item) {
  unsigned classes = item->kind == ML_TYPE        ? WHY_TYPES
                     : item->kind == ML_LOGIC     ? WHY_LOGIC
                     : item->kind == ML_DEFINE    ? WHY_PROGRAM
                     : item->kind == ML_EXCEPTION ? WHY_EXCEPTIONS
                                                  : WHY_PROPOSITIONS;
  WhyReplacement replacement = {item->kind, .position = item->position, .clone = clone};
  checker->in_program = false;
  const MlSymbol *old = item->a ? why_find(checker, module, item->a, classes, "declaration") : NULL;
  if (old) {
    if (old->module != module->module || !old->ordinal)
      why_fail(checker, item->a, "'%s' is not declared by '%s', or cannot be replaced", old->name,
               module->name);
    replacement.ordinal = old->ordinal;
  }
  if (item->b)
    replacement.symbol = item->kind == ML_TYPE
                             ? replacing_type(checker, item)
                             : why_find(checker, NULL, item->b, classes, "declaration");
  bool is_unique =
      item->kind == ML_EXCEPTION || (item->b && replacement.symbol->kind == ML_SYMBOL_VARIABLE);
  vec_each (other, &clone->replacements)
    if (other->ordinal == replacement.ordinal || (is_unique && other->symbol == replacement.symbol))
      why_fail(checker, item, "this repeats an earlier part of the clone");
  // The module was verified with the two apart.
  vec_each (declaration, &module->module->declarations)
    if (is_unique && involves(*declaration, replacement.symbol))
      why_fail(checker, item, "'%s' already uses '%s', so that cannot replace another",
               module->name, replacement.symbol->name);
  if (old && item->kind == ML_TYPE)
    clone->adds_state |= holds_mutable(checker, replacement.symbol) && !holds_mutable(checker, old);
  vec_push(checker->arena, &clone->replacements, replacement);
}

static MlSymbol *check_clone(WhyChecker *checker, const MlNode *node, MlSymbol *module) {
  checker->cloned_nodes += ml_node_size(((WhyMembers *)module->members)->syntax);
  if (checker->cloned_nodes > MOST_CLONED_NODES)
    why_fail(checker, node, "clones may copy at most %d phrases in all", MOST_CLONED_NODES);
  WhyClone *clone = arena_one(checker->arena, WhyClone);
  *clone = (WhyClone){checker->context.clone, .is_open = true, .position = node->position};
  vec_each (item, &node->items) add_replacement(checker, clone, module, *item);
  MlSymbol *scope = why_symbol(checker, ML_SYMBOL_SCOPE, node->name, node->position);
  check_text(checker,
             (WhyContext){module, checker->context.module, clone, .count = checker->context.count},
             scope->members, node->position);
  clone->is_open = false;
  return scope;
}

static MlSymbol *check_scope(WhyChecker *checker, const MlNode *node) {
  MlSymbol *scope = why_symbol(checker, ML_SYMBOL_SCOPE, node->name, node->position);
  WhyBindings *outer = checker->context.exports;
  int height = checker->log.count;
  checker->context.exports = &((WhyMembers *)scope->members)->exports;
  check_declarations(checker, node->items);
  checker->context.exports = outer;
  why_unbind(checker, height);
  return scope;
}

static void check_declarations(WhyChecker *checker, MlNodes declarations) {
  vec_each (item, &declarations) {
    MlNode *node = *item;
    if (node->kind == ML_IMPORT) {
      why_import(checker, node->a);
    } else if (node->kind < ML_SCOPE) {
      why_declare(checker, node);
    } else {
      MlSymbol *scope =
          node->kind == ML_SCOPE ? check_scope(checker, node) : find_module(checker, node->a);
      node->symbol = scope;
      if (node->kind == ML_USE || (node->kind == ML_CLONE && !checker->context.clone))
        vec_push(checker->arena, &checker->context.module->declarations, node);
      if (node->kind == ML_CLONE) scope = check_clone(checker, node, scope);
      inherit(checker, node, scope->members);
      why_add_scope(checker, node->name, scope, node->flags & ML_IS_IMPORTED);
    }
    if (checker->binding_count > MOST_BINDINGS)
      why_fail(checker, node, "at most %d names may be declared or imported in all", MOST_BINDINGS);
  }
}

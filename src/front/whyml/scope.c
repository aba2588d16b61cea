#include "front/whyml/checker.h"

MlSymbol *why_symbol(WhyChecker *checker, MlSymbolKind kind, const char *name, Position position) {
  MlSymbol *symbol = arena_one(checker->arena, MlSymbol);
  *symbol = (MlSymbol){kind, .name = name, .position = position, .module = checker->context.module};
  if (kind == ML_SYMBOL_SCOPE) symbol->members = arena_one(checker->arena, WhyMembers);
  return symbol;
}

static bool is_visible(const WhyBinding *binding) {
  return !binding->clone || binding->clone->is_open;
}

void why_bind(WhyChecker *checker, WhyBinding binding) {
  if (!is_visible(&binding)) return;
  binding.next = g_hash_table_lookup(checker->names, binding.name);
  binding.height = checker->log.count;
  checker->binding_count++;
  WhyBinding *stored = arena_copy(checker->arena, &binding, sizeof binding);
  vec_push(checker->arena, &checker->log, stored);
  g_hash_table_insert(checker->names, (void *)binding.name, stored);
}

void why_unbind(WhyChecker *checker, int height) {
  while (checker->log.count > height) {
    const WhyBinding *last = checker->log.items[--checker->log.count];
    g_hash_table_insert(checker->names, (void *)last->name, (void *)last->next);
  }
}

static void export(WhyChecker *checker, WhyBinding binding) {
  why_bind(checker, binding);
  vec_push(checker->arena, checker->context.exports, binding);
}

void why_export(WhyChecker *checker, const MlNode *at, unsigned classes, MlSymbol *symbol,
                const WhyReplacement *replacement) {
  const WhyBindings *exports = checker->context.exports;
  const WhyBinding *known = g_hash_table_lookup(checker->names, at->name);
  // Program functions may overload each other, and a replaced name hides nothing for long.
  unsigned exclusive = replacement || checker->context.clone ? 0 : classes & ~WHY_PROGRAM;
  for (int i = 0; known && exclusive && i < exports->count; i++) {
    const WhyBinding *other = &exports->items[i];
    if (other->name == at->name && other->classes & exclusive && !other->clone &&
        other->symbol->module == symbol->module && other->symbol->kind != ML_SYMBOL_VARIABLE &&
        symbol->kind != ML_SYMBOL_VARIABLE)
      why_fail(checker, at, "'%s' is already declared, at line %d", at->name,
               other->symbol->position.line);
  }
  export(checker,
         (WhyBinding){at->name, classes, symbol, .clone = replacement ? replacement->clone : NULL});
}

static const WhyBindings *exports_of(const MlSymbol *scope) {
  return &((const WhyMembers *)scope->members)->exports;
}

void why_add_scope(WhyChecker *checker, const char *name, MlSymbol *scope, bool is_imported) {
  vec_each (member, exports_of(scope)) {
    if (!name) export(checker, *member);
    else if (is_imported) why_bind(checker, *member);
  }
  if (name) export(checker, (WhyBinding){name, WHY_SCOPES, .symbol = scope});
}

void why_bind_local(WhyChecker *checker, const char *name, unsigned classes, MlSymbol *symbol) {
  WhyBinding binding = {name, classes, symbol, .next = checker->locals};
  checker->locals = arena_copy(checker->arena, &binding, sizeof binding);
}

void why_import(WhyChecker *checker, const MlNode *name) {
  why_find(checker, NULL, name, WHY_SCOPES, "scope");
  MlSymbols scopes = why_find_all(checker, NULL, name, WHY_SCOPES);
  while (scopes.count--)
    vec_each (member, exports_of(scopes.items[scopes.count])) why_bind(checker, *member);
}

void why_open(WhyChecker *checker, const MlNode *name) {
  why_find(checker, NULL, name, WHY_SCOPES, "scope");
  MlSymbols scopes = why_find_all(checker, NULL, name, WHY_SCOPES);
  while (scopes.count--) why_bind_local(checker, NULL, 0, scopes.items[scopes.count]);
}

typedef struct {
  WhyChecker *checker;
  const char *name;
  unsigned classes;
  MlSymbols found;
} Search;

static void consider(Search *search, const WhyBinding *binding) {
  if (binding->name != search->name || !(binding->classes & search->classes) ||
      !is_visible(binding))
    return;
  const MlSymbol *symbol = binding->symbol;
  bool is_state = symbol && symbol->kind == ML_SYMBOL_VARIABLE && symbol->flags & ML_IS_GLOBAL;
  if (is_state && search->classes == WHY_LOGIC && !search->checker->in_program) return;
  if (!ml_symbols_have(&search->found, symbol))
    vec_push(search->checker->arena, &search->found, binding->symbol);
}

static void search_scope(Search *search, const MlSymbol *scope) {
  const WhyBindings *exports = exports_of(scope);
  for (int i = exports->count - 1; i >= 0; i--) consider(search, &exports->items[i]);
}

static void search_here(Search *search) {
  const WhyChecker *checker = search->checker;
  for (const WhyBinding *local = checker->locals; local; local = local->next) {
    if (local->name) consider(search, local);
    else search_scope(search, local->symbol);
  }
  for (const WhyBinding *it = g_hash_table_lookup(checker->names, search->name); it; it = it->next)
    if (it->height >= checker->context.floor || it->height < checker->builtin_count)
      consider(search, it);
}

MlSymbols why_find_all(WhyChecker *checker, const MlSymbol *scope, const MlNode *name,
                       unsigned classes) {
  MlSymbols found = {0};
  for (int i = 0; i <= name->path.count; i++) {
    bool is_last = i == name->path.count;
    Search search = {checker, is_last ? name->name : name->path.items[i],
                     .classes = is_last ? classes : WHY_SCOPES};
    if (i == 0 && scope) search_scope(&search, scope);
    else if (i == 0) search_here(&search);
    vec_each (outer, &found) search_scope(&search, *outer);
    found = search.found;
  }
  return found;
}

MlSymbol *why_find(WhyChecker *checker, const MlSymbol *scope, const MlNode *name, unsigned classes,
                   const char *what) {
  MlSymbols found = why_find_all(checker, scope, name, classes);
  if (found.count && found.items[0]) return found.items[0];
  const char *path = "";
  vec_each (part, &name->path) path = arena_format(checker->arena, "%s%s.", path, *part);
  why_fail(checker, name, "there is no %s '%s%s' here", what, path, name->name);
}

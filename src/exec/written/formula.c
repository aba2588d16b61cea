// Formulas as disjunctions of symbolic heaps.
#include "exec/state.h"
#include "exec/written/reader.h"

enum { MOST_DISJUNCTS = 1024 };

typedef struct {
  const Acsl *term;
  bool is_negated;
} Literal;

typedef struct {
  VEC(Literal) literals; // also the quantifiers, whose names they declare
  bool has_atom;
} Conjunction;

typedef VEC(Conjunction) Disjunction;

static Disjunction unite(Arena *arena, Disjunction a, const Disjunction *b) {
  vec_each (conjunction, b) vec_push(arena, &a, *conjunction);
  return a;
}

static Disjunction multiply(const Scope *scope, const Acsl *term, Disjunction a, Disjunction b,
                            bool separates) {
  Arena *arena = scope->written->arena;
  if ((int64_t)a.count * b.count > MOST_DISJUNCTS)
    refuse(scope, term, "this formula has more than %d cases", MOST_DISJUNCTS);
  Disjunction product = {0};
  vec_each (left, &a)
    vec_each (right, &b) {
      if (left->has_atom && right->has_atom && !separates)
        refuse(scope, term, "two parts that describe memory must be joined by '*'");
      Conjunction both = *left;
      if (b.count > 1) vec_unshare(arena, &both.literals);
      vec_each (literal, &right->literals) vec_push(arena, &both.literals, *literal);
      both.has_atom |= right->has_atom;
      vec_push(arena, &product, both);
    }
  return product;
}

static Disjunction single(const Scope *scope, const Acsl *term, bool is_negated) {
  Conjunction conjunction = {.has_atom = is_atom(scope, term)};
  if (is_negated && (conjunction.has_atom || term->kind == ACSL_EXISTS))
    refuse(scope, term, "this cannot be negated");
  vec_push(scope->written->arena, &conjunction.literals, (Literal){term, is_negated});
  Disjunction disjunction = {0};
  vec_push(scope->written->arena, &disjunction, conjunction);
  return disjunction;
}

static Disjunction expand(const Scope *scope, const Acsl *term, bool is_negated) {
  Arena *arena = scope->written->arena;
  Acsl *const *parts = term->parts.items;
  if (acsl_is(term, ACSL_UNARY, "!")) return expand(scope, parts[0], !is_negated);
  if (term->kind == ACSL_EXISTS)
    return multiply(scope, term, single(scope, term, is_negated), expand(scope, parts[0], false),
                    false);
  if (term->kind == ACSL_CHOICE) {
    Disjunction otherwise = multiply(scope, term, expand(scope, parts[0], true),
                                     expand(scope, parts[2], is_negated), false);
    return unite(arena,
                 multiply(scope, term, expand(scope, parts[0], false),
                          expand(scope, parts[1], is_negated), false),
                 &otherwise);
  }
  bool separates = acsl_is(term, ACSL_BINARY, "*") &&
                   annotation_is_spatial(scope->written->machine->program, term);
  bool implies = acsl_is(term, ACSL_BINARY, "==>"),
       either = implies || acsl_is(term, ACSL_BINARY, "||");
  if (!separates && !either && !acsl_is(term, ACSL_BINARY, "&&"))
    return single(scope, term, is_negated);
  Disjunction left = expand(scope, parts[0], is_negated != implies),
              right = expand(scope, parts[1], is_negated);
  if (either == is_negated) return multiply(scope, term, left, right, separates);
  // Where the premise of an implication fails there is no memory, so the other side must have it
  // hold.
  if (implies) right = multiply(scope, term, expand(scope, parts[0], false), right, false);
  return unite(arena, left, &right);
}

static bool is_bound(const Scope *scope, const Acsl *term) {
  vec_each (name, &scope->names)
    if (acsl_is(term, ACSL_NAME, name->name)) return true;
  return term->kind != ACSL_NAME || *term->text == '\\';
}

static Term read_comparison(Scope *scope, const Acsl *term) {
  bool is_mirrored = !is_bound(scope, term->parts.items[0]);
  Typed sides[2];
  sides[is_mirrored] = read_value(scope, term->parts.items[is_mirrored], NULL);
  sides[!is_mirrored] =
      read_value(scope, term->parts.items[!is_mirrored], sides[is_mirrored].layout);
  for (int i = 0; i < 2; i++)
    if ((sides[i].layout && (sides[i].layout->kind != LAYOUT_SCALAR ||
                             sides[i].layout->scalar.kind == SCALAR_FLOAT)) ||
        (layout_is_pointer(sides[i].layout) && !layout_is_pointer(sides[!i].layout) &&
         sides[!i].term != TERM_ZERO))
      refuse(scope, term, "only two integers or two pointers can be compared here");
  Term a = sides[0].term, b = sides[1].term;
  if (*term->text == '=') return term_eq(a, b);
  if (*term->text == '!') return term_ne(a, b);
  if (term_root(a) != term_root(b))
    refuse(scope, term, "these pointers are not plainly in one block");
  if (*term->text == '>') return term->text[1] ? term_le(b, a) : term_lt(b, a);
  return term->text[1] ? term_le(a, b) : term_lt(a, b);
}

static bool is_comparison(const Acsl *term) {
  static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (acsl_is(term, ACSL_BINARY, signs[i])) return true;
  return false;
}

static Term read_fact(Scope *scope, Literal literal) {
  const Acsl *term = literal.term;
  if (!literal.is_negated && read_contents(scope, term)) return TERM_TRUE;
  if (!literal.is_negated && acsl_is(term, ACSL_CALL, "callback") && term->parts.count &&
      term->parts.count <= 2) {
    Term model = term->parts.count == 2 ? read_pointer(scope, term->parts.items[1]) : TERM_NONE;
    if (model && !machine_function_at(scope->written->machine, model))
      refuse(scope, term, "the second argument must name a function");
    return term_callback(read_pointer(scope, term->parts.items[0]), model);
  }
  Term fact = acsl_is(term, ACSL_NAME, "\\true")    ? TERM_TRUE
              : acsl_is(term, ACSL_NAME, "\\false") ? TERM_FALSE
              : is_comparison(term)                 ? read_comparison(scope, term)
                                    : term_ne(read_value(scope, term, NULL).term, TERM_ZERO);
  return literal.is_negated ? term_not(fact) : fact;
}

static void declare(Scope *scope, const Acsl *quantifier) {
  vec_each (binder, &quantifier->binders) {
    if (is_bound(scope, &(Acsl){ACSL_NAME, .text = binder->name}))
      refuse(scope, quantifier, "'%s' is declared twice", binder->name);
    if (!binder->type.layout && strcmp(binder->type.name, "integer") != 0)
      refuse(scope, quantifier, "'%s' is neither an integer nor a pointer", binder->name);
    Name name = {binder->name,
                 {term_fresh(layout_is_pointer(binder->type.layout) ? SORT_POINTER : SORT_INTEGER),
                  binder->type.layout}};
    vec_push(scope->written->arena, &scope->names, name);
    if (binder->type.layout)
      heap_assume_range(scope->written->arena, &scope->heap, name.value.term,
                        binder->type.layout->scalar);
  }
}

static void replace(Scope *scope, Term variable, Term value) {
  TermMap map = {0};
  term_map_set(scope->written->arena, &map, variable, value);
  heap_substitute(&scope->heap, &map);
  vec_each (name, &scope->names) name->value.term = term_substitute(name->value.term, &map);
  vec_each (limit, &scope->limits) *limit = term_substitute(*limit, &map);
}

// A pointer equation must go, since symbolic heaps have none. An integer one goes if it is all that
// determines some variable, which no matching would otherwise find.
static bool solve(Scope *scope, Term equation) {
  const TermNode *node = term_node(equation);
  Heap shape = scope->heap;
  shape.facts.count = 0;
  for (int i = node->count - 1; i >= 0; i--) {
    Monomial monomial = node->monomials[i];
    Term variable = monomial.variable;
    if (!num_is(num_abs(monomial.coefficient), 1) || term_is_rigid(variable) ||
        (node->root ? !term_root(variable) || heap_chunk_at(&shape, variable)
                    : heap_count_uses(&shape, variable) > 0))
      continue;
    replace(scope, variable,
            term_subtract(variable, term_scale(monomial.coefficient, term_operand(equation))));
    return true;
  }
  return false;
}

// `n == length + 1` tells the logical variable from the slot, if the slot is written in its terms.
static void define_slots(Scope *scope) {
  Heap atoms = {.chunks = scope->heap.chunks, .instances = scope->heap.instances};
  vec_each (slot, &scope->heap.slots)
    for (int i = 0; slot->term && term_is_variable(slot->term) && !term_root(slot->term) &&
                    i < scope->heap.facts.count;
         i++) {
      Term fact = scope->heap.facts.items[i];
      Num coefficient = term_coefficient(fact, slot->term);
      if (term_kind(fact) == TERM_EQUATION && !term_root(fact) && num_is(num_abs(coefficient), 1) &&
          !heap_count_uses(&atoms, slot->term))
        replace(scope, slot->term,
                term_subtract(slot->term, term_scale(coefficient, term_operand(fact))));
    }
}

static void check_names(const Scope *scope, int known, const Acsl *formula) {
  Heap shape = scope->heap;
  shape.facts.count = 0;
  vec_each (fact, &scope->heap.facts)
    for (int i = 0; i < term_node(*fact)->count; i++) {
      Term variable = term_node(*fact)->monomials[i].variable;
      for (int j = known; j < scope->names.count && !heap_count_uses(&shape, variable); j++)
        if (scope->names.items[j].value.term == variable)
          refuse(scope, formula, "nothing gives '%s' a value", scope->names.items[j].name);
    }
}

static int count_uses(const Acsl *term, const char *name) {
  int count = term && acsl_is(term, ACSL_NAME, name);
  for (int i = 0; term && i < term->parts.count; i++)
    count += count_uses(term->parts.items[i], name);
  return count;
}

// Such a name would make its equation true, and so is most likely misspelt.
static void check_lone_names(const Scope *scope, const Conjunction *conjunction, int known,
                             const Acsl *formula) {
  for (int i = known; i < scope->names.count; i++) {
    int count = 0;
    vec_each (literal, &conjunction->literals)
      count += count_uses(literal->term, scope->names.items[i].name);
    if (count == 1)
      refuse(scope, formula, "'%s' is not declared, and no heap formula gives it a value",
             scope->names.items[i].name);
  }
}

// False if the conjunction has no model.
static bool read_conjunction(Scope *scope, const Conjunction *conjunction, const Acsl *formula) {
  int known = scope->names.count;
  vec_each (literal, &conjunction->literals)
    if (literal->term->kind == ACSL_EXISTS) declare(scope, literal->term);
  vec_each (literal, &conjunction->literals)
    if (is_atom(scope, literal->term)) read_atom(scope, literal->term);
  int described = scope->names.count;
  vec_each (literal, &conjunction->literals) {
    if (is_atom(scope, literal->term) || literal->term->kind == ACSL_EXISTS) continue;
    Term fact = read_fact(scope, *literal);
    vec_push(scope->written->arena, &scope->heap.facts, fact);
  }
  if (scope->result >= 0) check_lone_names(scope, conjunction, described, formula);
  if (scope->entry) define_slots(scope);
  Terms *facts = &scope->heap.facts;
  for (int i = 0; i < facts->count; i++)
    if (term_kind(facts->items[i]) == TERM_EQUATION && !solve(scope, facts->items[i]) &&
        term_root(facts->items[i]))
      refuse(scope, formula, "this formula equates two pointers that each have memory");
  for (int i = facts->count - 1; i >= 0; i--)
    if (facts->items[i] == TERM_TRUE) vec_remove(facts, i);
  check_names(scope, known, formula);
  vec_each (chunk, &scope->heap.chunks) scope->is_false |= !term_root(chunk->address);
  return !scope->is_false && !terms_contain(facts, TERM_FALSE);
}

Scopes read_formulas(const Scope *start, const Acsls *formulas) {
  Arena *arena = start->written->arena;
  Disjunction all = {0};
  vec_push(arena, &all, (Conjunction){0});
  vec_each (formula, formulas)
    all = multiply(start, *formula, all, expand(start, *formula, false), false);
  Scopes scopes = {0};
  vec_each (conjunction, &all) {
    Scope scope = *start;
    scope.heap = heap_copy(arena, &start->heap);
    vec_unshare(arena, &scope.names);
    if (read_conjunction(&scope, conjunction, formulas->count ? formulas->items[0] : NULL))
      vec_push(arena, &scopes, scope);
  }
  return scopes;
}

void heap_forget_lone_values(Heap *heap) {
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells) {
      Term value = cell->value.term;
      if (value && term_is_variable(value) && !term_is_rigid(value) &&
          heap_count_uses(heap, value) == 1)
        cell->value.term = TERM_NONE;
    }
}

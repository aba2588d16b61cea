#include "kernel/concrete.h"

#include <glib.h>

enum { WIDEST_RANGE = 2000, DEEPEST_CALL = 1000, LONGEST_CHAIN = 4, LARGEST_BITS = 120 };

typedef struct Binding {
  const FoTerm *variable;
  Num value;
  const struct Binding *next;
} Binding;

typedef struct {
  const Concrete *concrete;
  const Binding *bindings;
  int depth;
} Scope;

static bool evaluate(Scope scope, const FoTerm *term, Num *value);

static bool variable_value(Scope scope, const FoTerm *term, Num *value) {
  for (const Binding *binding = scope.bindings; binding; binding = binding->next)
    if (binding->variable == term) {
      *value = binding->value;
      return true;
    }
  for (int i = scope.concrete->states.count - 1; i >= 0; i--)
    if (scope.concrete->states.items[i].variable == term) {
      *value = num(i);
      return true;
    }
  return false;
}

// The provers' division leaves no negative remainder.
static bool operate(const char *name, Num a, Num b, Num *value) {
  if (num_bit_length(a) + (*name == '*' ? num_bit_length(b) : 0) > LARGEST_BITS) return false;
  if (*name == 'd' || *name == 'm') {
    if (!num_sign(b)) return false;
    Num quotient = num_multiply(num(num_sign(b)), num_floor_divide(a, num_abs(b)));
    *value = *name == 'd' ? quotient : num_subtract(a, num_multiply(quotient, b));
  } else if (*name == '<') {
    *value = num(num_compare(a, b) < (name[1] == '='));
  } else {
    *value = *name == '+' ? num_add(a, b) : *name == '-' ? num_subtract(a, b) : num_multiply(a, b);
  }
  return true;
}

static int block_number(Num block) {
  return num_bit_length(block) < 31 ? (int)num_int64(block) : 0;
}

static bool ask_state(const Concrete *concrete, const FoSymbol *symbol, const Binding *arguments,
                      Num *value) {
  const CMemory *memory = concrete->theory->memory;
  const Integers *integers = concrete->theory->integers;
  Num first = arguments[0].value, second = arguments[1].value;
  if (symbol == integers->bit_and) {
    *value = num_and(first, second);
  } else if (symbol == integers->power) {
    if (num_sign(first) < 0 || num_compare(first, num(LARGEST_BITS)) > 0) return false;
    *value = num_power_of_two((int)num_int64(first));
  } else if (symbol == memory->writable) {
    int index = block_number(first) - 1;
    *value = num(index < 0 || index >= memory->program->globals.count ||
                 !memory->program->globals.items[index].is_constant);
  } else if (symbol == memory->extent) {
    *value =
        num(watch_extent(concrete->states.items[num_int64(first)].memory, block_number(second)));
  } else if (symbol == memory->is_unset) {
    *value = num(watch_is_unset(concrete->states.items[num_int64(first)].memory,
                                block_number(second), arguments[2].value));
  } else {
    vec_each (cell, &memory->cells) {
      WatchedValue held;
      if (cell->read != symbol ||
          !watch_load(
              concrete->states.items[num_int64(first)].memory, block_number(second),
              num_multiply(arguments[2].value, num(cmemory_cell_unit(cell->type, cell->shift))),
              cell->type, cell->shift, &held))
        continue;
      *value = cell->unit                          ? num_quotient(held.number, num(cell->unit))
               : cell->type.kind == SCALAR_POINTER ? num(held.block)
                                                   : held.number;
      return !cell->unit || !num_sign(num_remainder(held.number, num(cell->unit)));
    }
    return false;
  }
  return true;
}

static bool call_value(Scope scope, const FoTerm *term, Num *value) {
  const FoSymbol *symbol = term->symbol;
  g_autofree Binding *arguments = g_new0(Binding, term->arguments.count + 3);
  for (int i = 0; i < term->arguments.count; i++) {
    if (!evaluate(scope, term->arguments.items[i], &arguments[i].value)) return false;
    arguments[i].variable = symbol->definition ? symbol->parameters.items[i] : NULL;
    arguments[i].next = &arguments[i + 1];
  }
  if (!symbol->definition) return ask_state(scope.concrete, symbol, arguments, value);
  return scope.depth < DEEPEST_CALL &&
         evaluate((Scope){scope.concrete, arguments, scope.depth + 1}, symbol->definition, value);
}

typedef struct {
  const FoTerm *quantifier;
  bool is_upper, is_found;
  Num bound;
} Limit;

static void find_limit(Scope scope, Limit *limit, const FoTerm *variable, int links);

// What must hold for the formula not to have the value `idle`, which settles nothing.
static void scan_guards(Scope scope, Limit *limit, const FoTerm *formula, bool idle,
                        const FoTerm *variable, int links) {
  FoTerm *const *parts = formula->arguments.items;
  if (formula->kind == (idle ? FO_IMPLIES : FO_AND)) {
    scan_guards(scope, limit, parts[0], false, variable, links);
    scan_guards(scope, limit, parts[1], idle, variable, links);
    return;
  }
  bool is_order = formula->kind == FO_BUILTIN && *formula->text == '<';
  for (int side = 0; !idle && side < 2 && (is_order || formula->kind == FO_EQUAL); side++) {
    if (parts[side] != variable || (is_order && side == limit->is_upper)) continue;
    Num bound;
    if (!evaluate(scope, parts[!side], &bound)) {
      if (parts[!side]->kind == FO_VARIABLE) find_limit(scope, limit, parts[!side], links + 1);
    } else if (!limit->is_found || (num_compare(bound, limit->bound) < 0) == limit->is_upper) {
      limit->is_found = true;
      limit->bound = bound;
    }
  }
}

static void find_limit(Scope scope, Limit *limit, const FoTerm *variable, int links) {
  if (links < LONGEST_CHAIN)
    scan_guards(scope, limit, limit->quantifier->arguments.items[0],
                limit->quantifier->kind == FO_FORALL, variable, links);
}

// One case can settle a quantifier, but only all of them can leave it at its idle value.
static bool quantified_value(Scope scope, const FoTerm *term, int index, Num *value) {
  if (index == term->bound.count) return evaluate(scope, term->arguments.items[0], value);
  const Concrete *concrete = scope.concrete;
  Binding binding = {term->bound.items[index], .next = scope.bindings};
  if (binding.variable->sort != concrete->theory->logic->integer) return false;
  Limit low = {term, .is_upper = false}, high = {term, .is_upper = true};
  find_limit(scope, &low, binding.variable, 0);
  find_limit(scope, &high, binding.variable, 0);
  Num width = num_subtract(high.bound, low.bound);
  bool is_whole = low.is_found && high.is_found && num_compare(width, num(WIDEST_RANGE)) <= 0;
  int64_t count = !is_whole             ? concrete->samples.count
                  : num_sign(width) < 0 ? 0
                                        : num_int64(width) + 1;
  bool is_settled = is_whole, idle = term->kind == FO_FORALL;
  scope.bindings = &binding;
  for (int64_t i = 0; i < count; i++) {
    binding.value = is_whole ? num_add(low.bound, num(i)) : num(concrete->samples.items[i]);
    if (!quantified_value(scope, term, index + 1, value)) is_settled = false;
    else if (!num_is(*value, idle)) return true;
  }
  *value = num(idle);
  return is_settled;
}

static bool connective_value(Scope scope, const FoTerm *term, Num *value) {
  bool is_settled = true, decisive = term->kind != FO_AND;
  for (int i = 0; i < 2; i++) {
    bool is_negated = term->kind == FO_IMPLIES && i == 0;
    if (!evaluate(scope, term->arguments.items[i], value)) {
      is_settled = false;
    } else if (num_is(*value, decisive != is_negated)) {
      *value = num(decisive);
      return true;
    }
  }
  *value = num(!decisive);
  return is_settled;
}

static bool evaluate(Scope scope, const FoTerm *term, Num *value) {
  FoTerm *const *parts = term->arguments.items;
  Num a, b;
  if (!budget_spend(scope.concrete->budget, 1)) return false;
  switch (term->kind) {
  case FO_VARIABLE: return variable_value(scope, term, value);
  case FO_LITERAL:
    if (!integer_is_number(term, value)) *value = num(strcmp(term->text, "true") == 0);
    return true;
  case FO_CALL: return call_value(scope, term, value);
  case FO_FORALL:
  case FO_EXISTS: return quantified_value(scope, term, 0, value);
  case FO_AND:
  case FO_OR:
  case FO_IMPLIES: return connective_value(scope, term, value);
  case FO_IF:
    return evaluate(scope, parts[0], &a) && evaluate(scope, parts[num_sign(a) ? 1 : 2], value);
  case FO_NOT:
    if (!evaluate(scope, parts[0], &a)) return false;
    *value = num(!num_sign(a));
    return true;
  case FO_EQUAL:
  case FO_BUILTIN:
    if (!evaluate(scope, parts[0], &a) || !evaluate(scope, parts[1], &b)) return false;
    *value = num(num_equal(a, b));
    return term->kind == FO_EQUAL || operate(term->text, a, b, value);
  default: return false;
  }
}

bool concrete_value(const Concrete *concrete, const FoTerm *term, Num *value) {
  return evaluate((Scope){concrete, NULL, 0}, term, value);
}

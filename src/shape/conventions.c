#include "shape/conventions.h"

#include <fnmatch.h>
#include <glib.h>

static bool is_named(const char *name, const char *pattern) {
  return name && fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool conventions_name_length(const char *name) {
  return is_named(name, "@(n|*@(size|len|count|num)*)");
}

static bool is_integer(const Register *parameter) {
  ScalarKind kind = parameter->layout->scalar.kind;
  return kind != SCALAR_BOOL && kind < SCALAR_POINTER;
}

// The parameters that bound a range, and any that lie between them; none unless there are two.
static Ints find_range(const Function *function, int places[3]) {
  static const char *const names[] = {"@(l|lo|low|lower|left|start|begin|first|from|p)",
                                      "@(m|mid|middle|q)",
                                      "@(h|hi|high|upper|r|right|end|stop|last|to)"};
  Ints range = {places, 0, 3};
  for (int i = 0, wanted = 0; i < function->parameter_count && wanted < 3; i++) {
    const Register *parameter = &function->registers.items[i];
    int kind = wanted == 1 && is_named(parameter->name, names[2]) ? 2 : wanted;
    if (!is_integer(parameter) || !is_named(parameter->name, names[kind])) continue;
    places[range.count++] = i;
    wanted = kind + 1;
    if (wanted == 3) return range;
  }
  return (Ints){0};
}

// TERM_NONE unless the argument is an array of any length.
static Term length_of(const Heap *pre, int parameter) {
  Term root = term_root(pre->slots.items[parameter].term);
  const Chunk *array = root ? heap_chunk_at(pre, root) : NULL;
  return array && !array->nonzero && term_node(array->size)->count == 1
             ? term_node(array->size)->monomials->variable
             : TERM_NONE;
}

int conventions_count_bounds(const Function *function) {
  return find_range(function, (int[3]){0}).count;
}

// Then the function itself deals with ends that have crossed.
static bool orders_ends(const Function *function, const Ints *range) {
  vec_each (test, &function->code)
    if (test->opcode == IR_BRANCH && test->relation >= RELATION_LT &&
        test->a.kind == OPERAND_REGISTER && test->b.kind == OPERAND_REGISTER &&
        MIN(test->a.index, test->b.index) == range->items[0] &&
        MAX(test->a.index, test->b.index) == range->items[1])
      return true;
  return false;
}

Terms conventions_suggest(Arena *arena, const Function *function, const Heap *pre, bool is_closed) {
  const Value *arguments = pre->slots.items;
  Ints range = find_range(function, (int[3]){0});
  Terms facts = {0};
  for (int i = 0; i < function->parameter_count; i++) {
    const Register *next =
        i + 1 < function->parameter_count ? &function->registers.items[i + 1] : NULL;
    bool is_counted = next && is_integer(next) &&
                      (conventions_name_length(next->name) ||
                       (!range.count && next->layout->scalar.bits == next[-1].layout->scalar.bits));
    if (length_of(pre, i) && (is_counted || range.count))
      vec_push(arena, &facts,
               term_le(is_counted ? arguments[i + 1].term
                                  : term_plus(arguments[*vec_last(&range)].term, is_closed),
                       length_of(pre, i)));
  }
  if (!facts.count || !range.count) return facts;
  Scalar type = function->registers.items[*vec_last(&range)].layout->scalar;
  bool is_signed = scalar_is_signed(type);
  if (is_signed && is_closed)
    vec_push(arena, &facts,
             term_lt(arguments[*vec_last(&range)].term, term_number(scalar_max(type))));
  if (is_signed) vec_push(arena, &facts, term_le(TERM_ZERO, arguments[range.items[0]].term));
  for (int i = 1; i < range.count && (range.count == 3 || !orders_ends(function, &range)); i++)
    vec_push(arena, &facts,
             term_le(arguments[range.items[i - 1]].term, arguments[range.items[i]].term));
  return facts;
}

bool conventions_break_lengths(const Function *function, const Heap *pre) {
  Ints range = find_range(function, (int[3]){0});
  vec_each (fact, &pre->facts) {
    int lengths = 0, ends = 0;
    for (int i = 0; i < function->parameter_count; i++)
      lengths += length_of(pre, i) && term_mentions(*fact, length_of(pre, i));
    vec_each (end, &range)
      ends += term_is_variable(pre->slots.items[*end].term) &&
              num_sign(term_coefficient(*fact, pre->slots.items[*end].term)) < 0;
    if (lengths > 1 || (lengths && ends > 1)) return true;
  }
  return false;
}

bool conventions_break_strings(const Heap *pre) {
  vec_each (chunk, &pre->chunks)
    vec_each (fact, &pre->facts)
      if (chunk->nonzero && term_node(chunk->size)->count == 1 && term_node(*fact)->count == 2 &&
          term_kind(*fact) == TERM_NONNEGATIVE &&
          num_sign(term_coefficient(*fact, term_node(chunk->size)->monomials->variable)) > 0)
        return true;
  return false;
}

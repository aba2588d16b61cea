#include "certify/describe.h"

#include "certify/linear_tree.h"

// Labels come with a certificate, so they must not make one statement look like another.
const json_t *plain_labels(const json_t *names, const char *member) {
  const json_t *labels = json_object_get(names, member), *label;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GRegex) plain =
      g_regex_new("^(?!(emp|true|false|exists)$)\\pL[\\pL\\d_.@$']*\\z", 0, 0, NULL);
  size_t i;
  json_array_foreach (labels, i, label) {
    const char *text = json_string_value(label);
    if (text && (!g_regex_match(plain, text, 0, NULL) || !g_hash_table_add(seen, (char *)text)))
      return NULL;
  }
  return labels;
}

void number_describe(GString *text, const json_t *number) {
  Arena *arena = arena_new();
  Num value;
  tree_read_number(number, &value);
  g_string_append(text, num_text(arena, value));
  arena_free(arena);
}

static void describe_symbol(GString *text, const json_t *number, const json_t *symbols) {
  const char *name = tree_label(symbols, number);
  g_string_append(text, name ? name : "#");
  if (!name) number_describe(text, number);
}

static void describe_atom(GString *text, const json_t *atom, const json_t *variables,
                          const json_t *symbols) {
  const json_t *head = json_array_get(atom, 1), *arguments = json_array_get(atom, 2);
  size_t first = strcmp(tree_constructor(head), "Struct") == 0;
  if (first) {
    if (json_array_size(arguments)) sum_describe(text, json_array_get(arguments, 0), variables);
    g_string_append(text, " -> ");
  }
  describe_symbol(text, json_array_get(head, 1), symbols);
  g_string_append_c(text, '(');
  for (size_t i = first; i < json_array_size(arguments); i++) {
    if (i > first) g_string_append(text, ", ");
    sum_describe(text, json_array_get(arguments, i), variables);
  }
  g_string_append_c(text, ')');
}

// Coq reads any variable from `count` on as 0.
static json_t *in_scope(const json_t *tree, Num count) {
  Num variable;
  if (strcmp(tree_constructor(tree), "Plus") == 0 &&
      tree_read_number(json_array_get(tree, 2), &variable) && num_compare(variable, count) >= 0)
    return in_scope(json_array_get(tree, 3), count);
  if (!json_is_array(tree)) return json_deep_copy(tree);
  json_t *kept = json_array(), *part;
  size_t i;
  json_array_foreach (tree, i, part) json_array_append_new(kept, in_scope(part, count));
  return kept;
}

// Only the first `given` variables have labels, and the `bound` after them are existential.
static void describe_formula(GString *text, const json_t *tree, Num given, Num bound,
                             const json_t *labels, const json_t *symbols) {
  json_auto_t *formula = in_scope(tree, num_add(given, bound)), *variables = json_array();
  for (size_t i = 0; i < json_array_size(labels) && num_compare(num_unsigned(i), given) < 0; i++)
    json_array_append(variables, json_array_get(labels, i));
  const json_t *atoms = json_array_get(formula, 2), *each;
  size_t i;
  if (json_array_size(atoms) == 0) g_string_append(text, "emp");
  json_array_foreach (atoms, i, each) {
    if (i > 0) g_string_append(text, " * ");
    describe_atom(text, each, variables, symbols);
  }
  json_array_foreach (json_array_get(formula, 1), i, each) {
    g_string_append(text, " & ");
    fact_describe(text, each, variables);
  }
}

// The clause's existential variables are numbered from `first`.
void clause_describe(GString *text, const json_t *clause, Num first, const json_t *variables,
                     const json_t *symbols) {
  Arena *arena = arena_new();
  Num bound;
  tree_read_number(json_array_get(clause, 1), &bound);
  if (num_sign(bound)) g_string_append_printf(text, "exists _%s", num_text(arena, first));
  if (num_compare(bound, num(1)) > 0)
    g_string_append_printf(text, " to _%s",
                           num_text(arena, num_add(first, num_add(bound, num(-1)))));
  if (num_sign(bound)) g_string_append(text, ". ");
  describe_formula(text, json_array_get(clause, 2), first, bound, variables, symbols);
  arena_free(arena);
}

// In Coq a predicate has as many parameters as a call gives it, so each call may mean another.
static void note_arities(Arena *arena, const json_t *tree, Ints *arities, size_t count) {
  const json_t *head = json_array_get(tree, 1), *part;
  size_t i;
  if (strcmp(tree_constructor(head), "Call") != 0) {
    json_array_foreach (tree, i, part) note_arities(arena, part, arities, count);
    return;
  }
  size_t predicate = tree_index(json_array_get(head, 1));
  if (predicate >= count) return;
  int arity = (int)json_array_size(json_array_get(tree, 2));
  vec_each (known, &arities[predicate])
    if (*known == arity) return;
  vec_push(arena, &arities[predicate], arity);
}

void theory_describe(GString *text, const json_t *theory, const json_t *statement,
                     const json_t *symbols) {
  Arena *arena = arena_new();
  Ints *arities = arena_array(arena, Ints, json_array_size(theory) + 1);
  note_arities(arena, statement, arities, json_array_size(theory));
  const json_t *clauses, *clause;
  size_t i, j;
  json_array_foreach (theory, i, clauses) {
    json_auto_t *number = json_integer((json_int_t)i);
    vec_each (arity, &arities[i])
      json_array_foreach (clauses, j, clause) {
        describe_symbol(text, number, symbols);
        g_string_append_c(text, '(');
        for (int k = 0; k < *arity; k++) g_string_append_printf(text, k ? ", _%d" : "_%d", k);
        g_string_append(text, ") if ");
        clause_describe(text, clause, num(*arity), NULL, symbols);
        g_string_append_c(text, '\n');
      }
  }
  arena_free(arena);
}

static void describe_entailment(GString *text, const json_t *entailment, const json_t *names,
                                const char *verdict) {
  const json_t *symbols = plain_labels(names, "symbols"), *clause;
  const json_t *variables = plain_labels(names, "variables");
  const json_t *conclusions = json_array_get(entailment, 4);
  theory_describe(text, json_array_get(entailment, 1), entailment, symbols);
  g_string_append_printf(text, "%s: ", verdict);
  Num count;
  tree_read_number(json_array_get(entailment, 2), &count);
  describe_formula(text, json_array_get(entailment, 3), count, num(0), variables, symbols);
  if (json_array_size(conclusions) == 0) g_string_append(text, "\n  |- false");
  size_t i;
  json_array_foreach (conclusions, i, clause) {
    g_string_append(text, i ? "\n  or " : "\n  |- ");
    clause_describe(text, clause, count, variables, symbols);
    if (strcmp(tree_constructor(json_array_get(entailment, 5)), "true") != 0)
      g_string_append(text, ", on a part of the heap");
  }
  g_string_append_c(text, '\n');
}

void valid_describe(GString *text, const json_t *entailment, const json_t *names) {
  describe_entailment(text, entailment, names, "valid");
}

void invalid_describe(GString *text, const json_t *entailment, const json_t *names) {
  describe_entailment(text, entailment, names, "not valid");
}

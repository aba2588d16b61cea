// The names of a heap's variables, and its terms in those names.
#include "logic/heap_printer.h"

const char *naming_find(const Naming *naming, Term variable) {
  Term index = term_map_get(&naming->indexes, variable);
  return index ? naming->names.items[index - 1] : NULL;
}

const Layout *naming_pointee(const Naming *naming, Term variable) {
  Term index = term_map_get(&naming->indexes, variable);
  return index ? naming->pointees.items[index - 1] : NULL;
}

void naming_set(Naming *naming, Term variable, const char *name, const Layout *pointee) {
  vec_push(naming->arena, &naming->names, name);
  vec_push(naming->arena, &naming->pointees, pointee);
  term_map_set(naming->arena, &naming->indexes, variable, (Term)naming->names.count);
}

static bool is_taken(const Naming *naming, const char *name) {
  vec_each (taken, &naming->taken)
    if (strcmp(*taken, name) == 0) return true;
  return false;
}

void naming_suggest(Naming *naming, Term term, const char *stem, const Layout *pointee) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (term_is_rigid(variable) || naming_find(naming, variable)) continue;
    const char *name = stem;
    for (int number = 2; is_taken(naming, name); number++)
      name = arena_format(naming->arena, "%s%d", stem, number);
    vec_push(naming->arena, &naming->taken, name);
    naming_set(naming, variable, name, variable == term ? pointee : NULL);
  }
}

static const char *variable_text(void *context, Term variable) {
  Naming *naming = context;
  if (term_is_rigid(variable)) return naming->name_rigid(naming->context, variable);
  naming_suggest(naming, variable, term_root(variable) ? "p" : "n", NULL);
  return naming_find(naming, variable);
}

// The offset in elements of that size; TERM_NONE if it is no whole number of them.
static Term in_elements(Term offset, int64_t size) {
  const TermNode *node = term_node(offset);
  if (size == 0 || num_sign(num_remainder(node->constant, num(size)))) return TERM_NONE;
  Term elements = term_number(num_quotient(node->constant, num(size)));
  for (int i = 0; i < node->count; i++) {
    if (num_sign(num_remainder(node->monomials[i].coefficient, num(size)))) return TERM_NONE;
    elements = term_add_scaled(elements, num_quotient(node->monomials[i].coefficient, num(size)),
                               node->monomials[i].variable);
  }
  return elements;
}

static const char *moved_pointer_text(Naming *naming, Term pointer) {
  Term root = term_root(pointer), offset = term_subtract(pointer, root);
  const char *base = variable_text(naming, root);
  const Layout *pointee = naming_pointee(naming, root);
  Term elements = pointee ? in_elements(offset, pointee->size) : TERM_NONE;
  const char *distance = naming_text(naming, elements ? elements : offset);
  return arena_format(naming->arena, "%s%s %c %s", elements ? "" : "(char *)", base,
                      *distance == '-' ? '-' : '+', distance + (*distance == '-'));
}

const char *naming_text(Naming *naming, Term term) {
  if (!naming->slot_layouts || !term_root(term) || term_is_variable(term))
    return term_text(naming->arena, term, variable_text, naming);
  if (term_kind(term) == TERM_SUM) return moved_pointer_text(naming, term);
  g_autoptr(GString) text = g_string_new(term_text(naming->arena, term, variable_text, naming));
  g_string_replace(text, "= NULL", "= \\null", 1);
  return arena_string(naming->arena, text->str);
}

const char *naming_pointer_text(Naming *naming, Term term) {
  if (term != TERM_ZERO) return naming_text(naming, term);
  return naming->slot_layouts ? "\\null" : "NULL";
}

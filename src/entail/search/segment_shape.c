#include "entail/search/segment_shape.h"

// The record's argument that is a local variable and occurs there once, or -1.
static int find_field(const Symbol *symbol, const Atom *record, Term term) {
  int found = -1;
  for (int i = 1; i < record->symbol->arity; i++) {
    if (record->arguments[i] != term) continue;
    if (found >= 0) return -1;
    found = i;
  }
  return term_is_variable(term) && variable_number(term) >= symbol->arity ? found : -1;
}

static bool recognise_step(const Symbol *symbol, const Formula *body, SegmentShape *shape) {
  const Atom *record = body->atoms.items;
  for (int i = 1; i < record->symbol->arity; i++)
    if (find_field(symbol, record, record->arguments[i]) != i) return false;
  for (int i = 1; i < body->atoms.count; i++) {
    const Atom *call = &body->atoms.items[i];
    if (call->symbol != symbol ||
        (shape->end >= 0 && call->arguments[shape->end] != symbol->parameters.items[shape->end]))
      return false;
    shape->link = find_field(symbol, record, call->arguments[shape->root]);
    if (shape->link < 0) return false;
    for (int j = 1; j < i; j++)
      if (body->atoms.items[j].arguments[shape->root] == call->arguments[shape->root]) return false;
  }
  if (body->atoms.count > 2 || shape->end < 0) shape->link = -1;
  return true;
}

bool segment_recognise(const Symbol *symbol, SegmentShape *shape) {
  *shape = (SegmentShape){.end = -1, .link = -1};
  if (symbol->is_record) return true;
  if (symbol->clauses.count != 2 || symbol->arity > 2 || __builtin_popcountll(symbol->roots) != 1)
    return false;
  shape->root = __builtin_ctzll(symbol->roots);
  if (symbol->arity == 2) shape->end = !shape->root;
  shape->empty_clause = symbol->clauses.items[0].body.atoms.count > 0;
  const Formula *empty = &symbol->clauses.items[shape->empty_clause].body;
  const Formula *step = &symbol->clauses.items[!shape->empty_clause].body;
  Term root = symbol->parameters.items[shape->root];
  Term end = shape->end < 0 ? TERM_ZERO : symbol->parameters.items[shape->end];
  if (empty->atoms.count != 0 || empty->facts.count != 1 ||
      empty->facts.items[0] != term_eq(root, end) || step->atoms.count < 2 ||
      !step->atoms.items[0].symbol->is_record || step->atoms.items[0].arguments[0] != root ||
      (shape->end >= 0 && !terms_contain(&step->facts, term_ne(root, end))))
    return false;
  vec_each (fact, &step->facts)
    if (*fact != term_ne(root, end) && *fact != term_ne(root, TERM_ZERO)) return false;
  shape->record = step->atoms.items[0].symbol;
  return recognise_step(symbol, step, shape);
}

static Atom segment_between(Theory *theory, const Symbol *symbol, const SegmentShape *shape,
                            Term root, Term end) {
  Term *arguments = arena_array(theory->arena, Term, 2);
  arguments[shape->root] = root;
  arguments[shape->end] = end;
  return (Atom){.symbol = symbol, .arguments = arguments};
}

Sequent segment_join_statement(Theory *theory, const Symbol *symbol, const SegmentShape *shape,
                               bool starts_with_record, bool has_second) {
  Arena *arena = theory->arena;
  Sequent statement = {.variable_count = has_second ? 3 : 2};
  Term start = theory_variable(theory, SORT_POINTER, 0, false);
  Term middle = theory_variable(theory, SORT_POINTER, 1, false);
  Term end = theory_variable(theory, SORT_POINTER, statement.variable_count - 1, false);
  Atom first = segment_between(theory, symbol, shape, start, middle);
  if (starts_with_record) {
    Term *fields = arena_array(arena, Term, shape->record->arity);
    for (int i = 0; i < shape->record->arity; i++) {
      Sort sort = term_node(shape->record->parameters.items[i])->sort;
      if (i == 0 || i == shape->link) fields[i] = i == 0 ? start : middle;
      else fields[i] = theory_variable(theory, sort, statement.variable_count++, false);
    }
    first = (Atom){.symbol = shape->record, .arguments = fields};
  }
  vec_push(arena, &statement.left.atoms, first);
  if (has_second)
    vec_push(arena, &statement.left.atoms, segment_between(theory, symbol, shape, middle, end));
  vec_push(arena, &statement.right.atoms, segment_between(theory, symbol, shape, start, end));
  vec_push(arena, &statement.absent, end);
  return statement;
}

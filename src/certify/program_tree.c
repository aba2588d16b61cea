#include "certify/program_tree.h"

#include "certify/formula_tree.h"

static json_t *term_tree(Term term) {
  int offset = 0;
  if (term_kind(term) == TERM_SUM) return sum_tree(term, flat_numbering(&offset));
  return fact_tree(linear_fact_of(term), flat_numbering(&offset));
}

static json_t *action_tree(const Theory *theory, const Action *action) {
  int result = action->results.count ? action->results.items[0] : 0;
  switch (action->kind) {
  case ACTION_ASSIGN: return tree_make("Assign", "it", result, term_tree(action->value));
  case ACTION_CHOOSE: return tree_make("Choose", "i", result);
  case ACTION_JUMP: return tree_make("Jump", "i", action->targets[0]);
  case ACTION_BRANCH:
    return tree_make("Branch", "tii", term_tree(action->value), action->targets[0],
                     action->targets[1]);
  case ACTION_LOAD:
    return tree_make("Load", "itii", result, term_tree(action->pointer), action->record,
                     action->field);
  case ACTION_STORE:
    return tree_make("Store", "tiit", term_tree(action->pointer), action->record, action->field,
                     term_tree(action->value));
  case ACTION_ALLOCATE:
    return tree_make("Allocate", "iiib", result, action->record,
                     theory->symbols.items[action->record]->arity - 1, action->may_fail);
  case ACTION_FREE: return tree_make("Free", "ti", term_tree(action->pointer), action->record);
  case ACTION_RETURN:
    return tree_make("Return", "t", flat_sums_tree(action->values.items, action->values.count, 0));
  case ACTION_STOP: return tree_make("Stop", "");
  case ACTION_INVOKE: break;
  }
  json_t *targets = json_array();
  vec_each (target, &action->results)
    json_array_append_new(targets, tree_make("Into", "i", *target));
  return tree_make("Invoke", "itt", action->callee,
                   flat_sums_tree(action->values.items, action->values.count, 0), targets);
}

static json_t *clauses_tree(const Clauses *clauses, int parameters) {
  json_t *list = json_array();
  vec_each (clause, clauses) json_array_append_new(list, clause_tree(clause, parameters));
  return list;
}

json_t *contract_tree(const HeapProgram *program, const Outline *outline) {
  int arguments = program->routines.items[outline->routine].argument_count,
      given = outline->given.count;
  return tree_make("Contract", "iiiitt", outline->routine, arguments, given - arguments,
                   outline->results.count, clauses_tree(&outline->requires, given),
                   clauses_tree(&outline->ensures, given + outline->results.count));
}

json_t *program_tree(const HeapProgram *program) {
  json_t *procedures = json_array();
  vec_each (routine, &program->routines) {
    json_t *code = json_array();
    vec_each (action, &routine->code)
      json_array_append_new(code, action_tree(program->theory, action));
    json_array_append_new(
        procedures,
        tree_make("Procedure", "it", routine->registers.count - routine->argument_count, code));
  }
  return tree_make("Specified", "tttb", theory_tree(program->theory), procedures,
                   contract_tree(program, program->outlines.items), program->loses_nothing);
}

static bool has_label(const json_t *labels, const char *text) {
  for (size_t i = 0; i < json_array_size(labels); i++)
    if (g_strcmp0(json_string_value(json_array_get(labels, i)), text) == 0) return true;
  return false;
}

void labels_add(json_t *labels, const char *name) {
  if (!name || !g_ascii_isalpha(*name)) {
    json_array_append_new(labels, json_null());
    return;
  }
  g_autoptr(GString) text = g_string_new(name);
  g_strcanon(text->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "'", '_');
  if (has_label(labels, text->str)) g_string_append_printf(text, ".%zu", json_array_size(labels));
  json_array_append_new(labels, json_string(text->str));
}

static json_t *add_holders(json_t *labels, const Holders *holders) {
  vec_each (holder, holders) labels_add(labels, holder->name);
  return labels;
}

static const char *symbol_name(Arena *arena, const Symbol *symbol) {
  const Predicate *head = symbol->instance.head.predicate, *hole = symbol->instance.hole.predicate;
  if (!symbol->is_record)
    return hole ? arena_format(arena, "%s_up_to_%s", head->name, hole->name) : head->name;
  const char *name = symbol->chunk.layout->name;
  return !name ? "record" : g_str_has_prefix(name, "struct ") ? name + strlen("struct ") : name;
}

json_t *program_names(const HeapProgram *program) {
  json_t *symbols = json_array(), *procedures = json_array(), *registers = json_array();
  vec_each (symbol, &program->theory->symbols)
    labels_add(symbols, symbol_name(program->theory->arena, *symbol));
  vec_each (routine, &program->routines) {
    labels_add(procedures, routine->name);
    json_array_append_new(
        registers, json_pack("{so}", "variables", add_holders(json_array(), &routine->registers)));
  }
  const Outline *promise = program->outlines.items;
  return json_pack("{so so so so}", "symbols", symbols, "procedures", procedures, "registers",
                   registers, "variables",
                   add_holders(add_holders(json_array(), &promise->given), &promise->results));
}

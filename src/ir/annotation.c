#include "ir/annotation.h"

#include <glib.h>

typedef struct {
  const AcslDefinitions *definitions;
  bool *is_visited;
  bool is_plain; // a name that nothing defines is a mistake, and no standard predicate
} Search;

static bool is_spatial(const Search *search, const Acsl *formula);

static bool is_defined_spatially(const Search *search, const Acsl *use) {
  bool is_known = use->kind == ACSL_NAME || *use->text == '\\';
  for (int i = 0; i < search->definitions->count; i++) {
    const AcslDefinition *definition = &search->definitions->items[i];
    if (definition->kind > DEFINITION_INDUCTIVE || strcmp(definition->name, use->text) != 0)
      continue;
    is_known = true;
    if (search->is_visited[i]) continue;
    search->is_visited[i] = true;
    if (is_spatial(search, definition->body)) return true;
    vec_each (rule, &definition->cases)
      if (is_spatial(search, rule->body)) return true;
  }
  return !is_known && !search->is_plain;
}

static bool is_spatial(const Search *search, const Acsl *formula) {
  if (!formula) return false;
  if (formula->kind >= ACSL_POINTS_TO) return true;
  if (formula->kind == ACSL_NAME && strcmp(formula->text, "emp") == 0) return true;
  if ((formula->kind == ACSL_NAME || formula->kind == ACSL_CALL) &&
      is_defined_spatially(search, formula))
    return true;
  vec_each (part, &formula->parts)
    if (is_spatial(search, *part)) return true;
  return false;
}

// Whether the formula has what no heap contract does.
static bool is_plain(const Acsl *formula) {
  if (!formula) return false;
  vec_each (part, &formula->parts)
    if (is_plain(*part)) return true;
  return formula->kind == ACSL_CALL && (g_str_has_prefix(formula->text, "\\valid") ||
                                        (formula->labels.count && *formula->text != '\\'));
}

static bool search_formula(const Program *program, const Acsl *formula, bool is_among_plain) {
  const AcslDefinitions *definitions = &program->theory->definitions;
  g_autofree bool *is_visited = g_new0(bool, definitions->count + 1);
  return is_spatial(&(Search){definitions, is_visited, is_among_plain}, formula);
}

bool annotation_is_spatial(const Program *program, const Acsl *formula) {
  return search_formula(program, formula, is_plain(formula));
}

bool annotation_has_collections(const Program *program, const Acsl *term) {
  if (!term) return false;
  bool has = term->kind == ACSL_LIST || (term->kind == ACSL_CALL && !strcmp(term->text, "\\Cons"));
  vec_each (binder, &term->binders) has |= binder->type.argument != NULL;
  vec_each (part, &term->parts) has = has || annotation_has_collections(program, *part);
  vec_each (definition, &program->theory->definitions) {
    if (has || term->kind != ACSL_CALL || strcmp(definition->name, term->text) != 0) continue;
    has = definition->result.argument;
    vec_each (parameter, &definition->parameters) has |= parameter->type.argument != NULL;
  }
  return has;
}

Diagnostic annotation_find_clash(const AcslClauses *clauses) {
  vec_each (clause, clauses)
    for (const AcslClause *earlier = clauses->items; earlier < clause; earlier++) {
      if (earlier->kind != clause->kind || g_strcmp0(earlier->behavior, clause->behavior) != 0)
        continue;
      if (clause->kind == CLAUSE_BEHAVIOR)
        return (Diagnostic){clause->position, "another behavior has this name"};
      if ((clause->kind == CLAUSE_ASSIGNS || clause->kind == CLAUSE_LOOP_ASSIGNS) &&
          earlier->declaration == clause->declaration &&
          !earlier->locations.count != !clause->locations.count)
        return (Diagnostic){clause->position,
                            "one clause assigns '\\nothing', and another something"};
    }
  return (Diagnostic){0};
}

static bool has_spatial_clause(const Program *program, const AcslClauses *clauses,
                               bool is_among_plain) {
  vec_each (clause, clauses)
    if (search_formula(program, clause->formula, is_among_plain)) return true;
  return false;
}

static void add_mentioned(const Program *program, Operand operand, GPtrArray *found,
                          bool *is_found) {
  if (operand.kind != OPERAND_FUNCTION || is_found[operand.index]) return;
  is_found[operand.index] = true;
  g_ptr_array_add(found, program->functions.items[operand.index]);
}

// The function and those that it may call, but not from within the other ones with contracts.
static GPtrArray *find_entered(const Program *program, const Function *function) {
  GPtrArray *found = g_ptr_array_new();
  g_autofree bool *is_found = g_new0(bool, program->functions.count);
  add_mentioned(program, (Operand){.kind = OPERAND_FUNCTION, .index = function->index}, found,
                is_found);
  bool has_pointer_call = false;
  for (unsigned i = 0; i < found->len; i++) {
    const Function *caller = found->pdata[i];
    if (i && annotation_has_contract(caller)) continue;
    vec_each (instruction, &caller->code) {
      add_mentioned(program, instruction->a, found, is_found);
      add_mentioned(program, instruction->b, found, is_found);
      vec_each (argument, &instruction->arguments)
        add_mentioned(program, *argument, found, is_found);
      if (has_pointer_call || instruction->opcode != IR_CALL ||
          instruction->a.kind == OPERAND_FUNCTION)
        continue;
      has_pointer_call = true;
      vec_each (global, &program->globals)
        vec_each (initializer, &global->initializers)
          add_mentioned(program, initializer->value, found, is_found);
    }
  }
  return found;
}

bool annotation_uses_heap(const Program *program, const Function *function) {
  if (!program->theory) return false;
  g_autoptr(GPtrArray) entered = find_entered(program, function);
  for (unsigned i = 0; i < entered->len; i++) {
    const Annotations *annotations = ((const Function *)entered->pdata[i])->annotations;
    if (!annotations) continue;
    if (annotations->lemma)
      return annotation_is_spatial(program, annotations->lemma->body) ||
             annotation_has_collections(program, annotations->lemma->body);
    bool has_plain = false;
    vec_each (clause, &annotations->contract) has_plain |= is_plain(clause->formula);
    if (has_spatial_clause(program, &annotations->contract, has_plain)) return true;
    if (i && annotations->contract.count) continue;
    vec_each (point, &annotations->points)
      if (has_spatial_clause(program, &point->clauses, has_plain)) return true;
  }
  return false;
}

bool annotation_concerns(const Program *program, const Function *function) {
  if (!program->theory) return false;
  g_autoptr(GPtrArray) entered = find_entered(program, function);
  for (unsigned i = 0; i < entered->len; i++)
    if (((const Function *)entered->pdata[i])->annotations) return true;
  return false;
}

#include "driver/contract_text.h"

#include "ir/annotation.h"
#include "report/describe.h"

#include <glib.h>

static const char *join_clauses(Arena *arena, const Function *function, AcslClauseKind kind) {
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (clause, &function->annotations->contract) {
    if (clause->kind != kind) continue;
    if (text->len) g_string_append(text, "; ");
    if (clause->behavior) g_string_append_printf(text, "for %s: ", clause->behavior);
    g_string_append(text, clause->subject);
  }
  return text->len ? arena_string(arena, text->str) : "\\true";
}

void contract_show(Arena *arena, Judgement *judgement) {
  judgement->precondition = join_clauses(arena, judgement->function, CLAUSE_REQUIRES);
  judgement->postcondition = join_clauses(arena, judgement->function, CLAUSE_ENSURES);
}

void contract_assume(Arena *arena, Judgement *judgement, const char *text) {
  vec_push(arena, &judgement->assumed, text);
}

static void assume_at(Arena *arena, Judgement *judgement, const char *what, const char *name,
                      Position position) {
  contract_assume(
      arena, judgement,
      arena_format(arena, "the %s '%s' (%s:%d)", what, name, position.file, position.line));
}

void contract_list_assumptions(Arena *arena, const Program *program, const Function *const *callees,
                               int count, Judgement *judgement) {
  for (int i = 0; i < count; i++) {
    const Function *callee = callees[i];
    if (!annotation_has_contract(callee)) continue;
    if (callee->code.count && !callee->is_model)
      vec_push(arena, &judgement->premises, callee->index);
    else
      assume_at(arena, judgement, "contract of", callee->name,
                callee->annotations->contract.items->position);
  }
  vec_each (definition, &program->theory->definitions)
    if (definition->kind == DEFINITION_AXIOM)
      assume_at(arena, judgement, "axiom", definition->name, definition->position);
}

const char *contract_describe_input(Arena *arena, const Program *program,
                                    const Judgement *refutation) {
  const char *text = describe_input(arena, program, refutation);
  const Input *input = refutation->counterexample;
  const Register *parameters = input->function->registers.items;
  const InputValue *values = input->arguments.items;
  for (int i = 0; i < input->arguments.count; i++) {
    int j = 0;
    while (values[j].kind != values[i].kind || values[j].index != values[i].index) j++;
    if (j == i || values[i].kind == INPUT_NUMBER) continue;
    int64_t gap = num_int64(num_subtract(values[i].number, values[j].number));
    text =
        gap ? arena_format(arena, "%s, and %s is %d bytes %s %s", text, parameters[i].name,
                           (int)ABS(gap), gap > 0 ? "after" : "before", parameters[j].name)
            : arena_format(arena, "%s, and %s == %s", text, parameters[i].name, parameters[j].name);
  }
  return text;
}

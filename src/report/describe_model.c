// Values are numbered as they appear: #1, #2. One that a numeral's register holds is that number.
#include "report/describe_model.h"

#include "logic/heap_print.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  GString *text;
  TermMap numerals; // to their registers, plus 1
  TermMap numbers;
  const Function *function;
} Printer;

static void print_value(Printer *printer, Term value) {
  Term numeral = term_map_get(&printer->numerals, value);
  if (value == TERM_ZERO || numeral) {
    g_string_append(printer->text,
                    numeral ? printer->function->registers.items[numeral - 1].name : "NULL");
    return;
  }
  const TermNode *node = term_node(value);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (i) g_string_append_c(printer->text, '^');
    if (term_map_get(&printer->numerals, variable)) {
      print_value(printer, variable);
      continue;
    }
    if (!term_map_get(&printer->numbers, variable))
      term_map_set(printer->arena, &printer->numbers, variable, (Term)printer->numbers.count + 1);
    g_string_append_printf(printer->text, "#%u", term_map_get(&printer->numbers, variable));
  }
}

static void print_chunk(Printer *printer, const Chunk *chunk) {
  const Layout *record = printer->function->registers.items[0].layout->target;
  print_value(printer, chunk->address);
  g_string_append(printer->text, " |->");
  vec_each (cell, &chunk->cells) {
    g_string_append_printf(
        printer->text, "%s %s: ", cell == chunk->cells.items ? "" : ",",
        layout_path(printer->arena, record, num_int64(term_constant(cell->offset)), 0));
    print_value(printer, cell->value.term);
  }
}

static const char *model_text(Arena *arena, const Function *function, const Heap *model) {
  g_autoptr(GString) text = g_string_new("");
  Printer printer = {arena, text, .function = function};
  bool *is_numeral = arena_array(arena, bool, function->registers.count);
  vec_each (link, &function->specification->background.links) {
    is_numeral[link->index] = true;
    term_map_set(arena, &printer.numerals, model->slots.items[link->index].term,
                 (Term)link->index + 1);
  }
  for (int i = 0; i < function->registers.count; i++) {
    const char *name = function->registers.items[i].name;
    if (!name || is_numeral[i]) continue;
    g_string_append_printf(text, "%s%s = ", text->len ? ", " : "", name);
    print_value(&printer, model->slots.items[i].term);
  }
  g_string_append_printf(text, "%sthe heap is %s", text->len ? " and " : "",
                         model->chunks.count ? "" : "empty");
  vec_each (chunk, &model->chunks) {
    if (chunk > model->chunks.items) g_string_append(text, " * ");
    print_chunk(&printer, chunk);
  }
  return arena_string(arena, text->str);
}

void describe_models(Arena *arena, Ruling *ruling) {
  for (int i = 0; i < ruling->models.count; i++)
    if (ruling->models.items[i].slots.count)
      ruling->judgement.findings.items[i].input =
          model_text(arena, ruling->judgement.function, &ruling->models.items[i]);
}

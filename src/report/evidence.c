#include "report/evidence.h"

#include "logic/term_print.h"

#include <glib.h>

enum { DEEPEST_INDENT = 40 };

typedef struct {
  TextOutput out;
  Arena *arena;
  const Argument *argument;
  TermMap names; // from a variable to its index in `texts`, from 1
  const Strings *texts;
  Ints used;     // the lemmas met so far
  Ints ordinals; // by lemma: its place in `used`, or 0
} Printer;

static const char *name_variable(void *context, Term variable) {
  const Printer *printer = context;
  Term index = term_map_get(&printer->names, variable);
  if (index) return printer->texts->items[index - 1];
  return arena_format(printer->arena, "%c%d", variable_is_existential(variable) ? '?' : '_',
                      variable_number(variable));
}

static const char *show(Printer *printer, Term term) {
  return term_text(printer->arena, term, name_variable, printer);
}

static const char *show_atom(Printer *printer, const Atom *atom) {
  const Symbol *symbol = atom->symbol;
  const Predicate *head = symbol->instance.head.predicate;
  g_autoptr(GString) text = g_string_new(NULL);
  if (symbol->is_record)
    g_string_printf(text, "%s -> %s(", show(printer, atom->arguments[0]),
                    symbol->chunk.layout ? symbol->chunk.layout->name : "");
  else g_string_printf(text, "%s(", head ? head->name : "any-excluded");
  for (int i = symbol->is_record; i < symbol->arity; i++) {
    bool is_nil = atom->arguments[i] == TERM_ZERO && term_root(symbol->parameters.items[i]);
    g_string_append_printf(text, "%s%s", i > symbol->is_record ? ", " : "",
                           is_nil ? "nil" : show(printer, atom->arguments[i]));
  }
  return arena_format(printer->arena, "%s)", text->str);
}

static const char *show_formula(Printer *printer, const Formula *formula) {
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (atom, &formula->atoms)
    if (!atom->is_framed)
      g_string_append_printf(text, "%s%s", text->len ? " * " : "", show_atom(printer, atom));
  if (!text->len) g_string_append(text, "emp");
  vec_each (fact, &formula->facts)
    if (*fact != TERM_TRUE)
      g_string_append_printf(text, " & %s", *fact == TERM_FALSE ? "false" : show(printer, *fact));
  return arena_string(printer->arena, text->str);
}

static const char *show_sequent(Printer *printer, const Sequent *sequent) {
  const char *left = show_formula(printer, &sequent->left);
  vec_each (term, &sequent->absent)
    left = arena_format(printer->arena, "%s & absent(%s)", left, show(printer, *term));
  return arena_format(printer->arena, "%s |- %s%s", left, show_formula(printer, &sequent->right),
                      sequent->is_open ? " * true" : "");
}

static const char *show_situation(Printer *printer, const Atom *atom, const Situation *situation) {
  const char *text = situation->is_empty ? "emp" : "true";
  vec_each (fact, &situation->facts)
    text = arena_format(printer->arena, "%s & %s", text, show(printer, fact_of_atom(*fact, atom)));
  for (Arguments rest = situation->allocated; rest; rest &= rest - 1)
    text = arena_format(printer->arena, "%s & allocated(%s)", text,
                        show(printer, atom->arguments[__builtin_ctzll(rest)]));
  return g_str_has_prefix(text, "true & ") ? text + strlen("true & ") : text;
}

// A case analysis with one case left is named after what excludes the others.
static const char *name_cases(const Sequent *sequent, const Inference *inference) {
  const Atom *atom = &sequent->left.atoms.items[inference->left];
  const char *name = "remove-trivial";
  int possible = 0;
  for (int i = 0; i < inference->premises.count; i++) {
    const Situation *situation = &atom->symbol->cases.items[i];
    possible += inference->premises.items[i] != NULL;
    if (inference->premises.items[i] && !situation->is_empty) return "cases";
    for (Arguments rest = situation->allocated; rest; rest &= rest - 1) {
      Term address = atom->arguments[__builtin_ctzll(rest)];
      if (address == TERM_ZERO) name = "nil-not-lval";
      else if (sequent_owner(sequent, address) >= 0) name = "partial";
    }
  }
  return possible == 1 ? name : "cases";
}

static const char *show_use(Printer *printer, const Sequent *sequent, const Inference *use) {
  int *ordinal = &printer->ordinals.items[use->lemma];
  if (!*ordinal) {
    *ordinal = printer->used.count;
    printer->used.items[printer->used.count++] = use->lemma;
  }
  Formula taken = {0};
  vec_each (index, &use->atoms)
    vec_push(printer->arena, &taken.atoms, sequent->left.atoms.items[*index]);
  const char *name = printer->argument->lemmas.items[use->lemma].name;
  return arena_format(printer->arena, "%s (lemma %d) %s",
                      use->rule == RULE_FRAME_BY_LEMMA ? "frame"
                      : name                           ? name
                                                       : "apply",
                      *ordinal, show_formula(printer, &taken));
}

static const char *show_inference(Printer *printer, const Sequent *sequent,
                                  const Inference *inference) {
  Arena *arena = printer->arena;
  const Formula *left = &sequent->left, *right = &sequent->right;
  switch (inference->rule) {
  case RULE_AXIOM: return "axiom";
  case RULE_INCONSISTENT: return "inconsistent";
  case RULE_SPLIT: return arena_format(arena, "split %s", show(printer, inference->fact));
  case RULE_CASES:
    return arena_format(arena, "%s %s", name_cases(sequent, inference),
                        show_atom(printer, &left->atoms.items[inference->left]));
  case RULE_UNROLL_LEFT:
    return arena_format(arena, "unroll-left %s",
                        show_atom(printer, &left->atoms.items[inference->left]));
  case RULE_UNROLL_RIGHT:
    return arena_format(arena, "unroll-right %s by clause %d",
                        show_atom(printer, &right->atoms.items[inference->right]),
                        inference->clause + 1);
  case RULE_FRAME:
    return arena_format(arena, "frame %s", show_atom(printer, &left->atoms.items[inference->left]));
  case RULE_HYPOTHESIS:
    return arena_format(arena, "hypothesis %s",
                        show(printer, right->facts.items[inference->right]));
  case RULE_WITNESS:
    return inference->fact == TERM_TRUE
               ? NULL
               : arena_format(arena, "witness %s", show(printer, inference->fact));
  default: return show_use(printer, sequent, inference);
  }
}

static void print_line(const Printer *printer, int depth, const char *text) {
  text_line(printer->out, "%*s%s", 2 * MIN(depth, DEEPEST_INDENT), "", text);
}

// The sequent's slots are the lemma's variables, which shows when one is substituted.
static void print_substitutions(Printer *printer, const Terms *before, const Sequent *after,
                                int depth) {
  for (int i = 0; i < before->count; i++) {
    Term variable = before->items[i];
    if (variable != after->slots.items[i] && term_is_variable(variable) &&
        variable_number(variable) == i)
      print_line(printer, depth,
                 arena_format(printer->arena, "substitution %s := %s", show(printer, variable),
                              show(printer, after->slots.items[i])));
  }
}

static void print_proof(Printer *printer, Sequent sequent, const Inference *proof, int depth) {
  for (const Inference *next; proof; proof = next) {
    const char *text = show_inference(printer, &sequent, proof);
    if (text) print_line(printer, depth, text);
    int count = 0;
    vec_each (premise, &proof->premises) count += *premise != NULL;
    next = NULL;
    Sequent before = sequent;
    for (int i = 0; i < proof->premises.count; i++) {
      if (!proof->premises.items[i]) continue;
      if (count > 1) {
        print_line(printer, depth, arena_format(printer->arena, "case %d:", i + 1));
        sequent = sequent_copy(printer->arena, &before);
      } else {
        vec_unshare(printer->arena, &before.slots);
        next = proof->premises.items[i];
      }
      inference_apply(printer->arena, printer->argument, &sequent, proof, i);
      print_substitutions(printer, &before.slots, &sequent, depth + (count > 1));
      if (count > 1) print_proof(printer, sequent, proof->premises.items[i], depth + 1);
    }
  }
}

static void print_lemma(Printer *printer, int ordinal) {
  const Lemma *lemma = &printer->argument->lemmas.items[printer->used.items[ordinal]];
  Sequent statement = lemma->statement;
  if (ordinal == 0) text_line(printer->out, "goal: %s", show_sequent(printer, &statement));
  else text_line(printer->out, "lemma %d: %s", ordinal, show_sequent(printer, &statement));
  statement.slots = sequent_universals(printer->arena, &statement);
  Sequent start = sequent_start(printer->arena, &statement);
  print_substitutions(printer, &statement.slots, &start, 1);
  print_proof(printer, start, lemma->proof, 1);
}

void evidence_print_argument(TextOutput out, const Argument *argument, const Strings *names) {
  Arena *arena = arena_new();
  int count = argument->lemmas.count;
  Printer printer = {out,
                     arena,
                     argument,
                     .texts = names,
                     .used = {arena_array(arena, int, count), 1, count},
                     .ordinals = {arena_array(arena, int, count), count, count}};
  vec_each (symbol, &argument->theory->symbols) {
    Atom atom = {.symbol = *symbol, .arguments = (*symbol)->parameters.items};
    if ((*symbol)->is_record) continue;
    text_line(out, "summary of %s:", show_atom(&printer, &atom));
    vec_each (situation, &(*symbol)->cases)
      print_line(&printer, 1, show_situation(&printer, &atom, situation));
  }
  for (int i = 0; i < names->count; i++)
    term_map_set(arena, &printer.names, argument->lemmas.items[0].statement.slots.items[i],
                 (Term)i + 1);
  for (int i = 0; i < printer.used.count; i++) {
    print_lemma(&printer, i);
    printer.names = (TermMap){0};
  }
  arena_free(arena);
}

void evidence_print_model(TextOutput out, const Heap *model, const Strings *names) {
  Arena *arena = arena_new();
  for (int i = 0; i < names->count; i++)
    text_line(out, "%s = %s", names->items[i],
              num_text(arena, term_constant(model->slots.items[i].term)));
  g_autoptr(GString) fields = g_string_new(NULL);
  vec_each (chunk, &model->chunks) {
    arena_reset(arena);
    g_string_truncate(fields, 0);
    for (int i = 0; i < chunk->cells.count; i++)
      g_string_append_printf(fields, "%s%s: %s", i ? ", " : "", chunk->layout->fields.items[i].name,
                             num_text(arena, term_constant(chunk->cells.items[i].value.term)));
    text_line(out, "%s -> %s(%s)", num_text(arena, term_constant(chunk->address)),
              chunk->layout->name, fields->str);
  }
  arena_free(arena);
}

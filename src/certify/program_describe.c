#include "certify/describe.h"
#include "certify/linear_tree.h"
#include "certify/program_tree.h"

typedef struct {
  GString *text;
  const json_t *symbols, *procedures, *variables; // labels
} Describer;

static void describe_label(GString *text, const json_t *labels, const json_t *number, char prefix) {
  const char *label = tree_label(labels, number);
  if (label) {
    g_string_append(text, label);
  } else {
    g_string_append_c(text, prefix);
    number_describe(text, number);
  }
}

static void describe_part(const Describer *d, char letter, const json_t *part) {
  size_t i;
  const json_t *member;
  switch (letter) {
  case 'r': describe_label(d->text, d->variables, part, '_'); break;
  case 'k': describe_label(d->text, d->symbols, part, '#'); break;
  case 'p': describe_label(d->text, d->procedures, part, '#'); break;
  case 'n': number_describe(d->text, part); break;
  case 's': sum_describe(d->text, part, d->variables); break;
  case 'f': fact_describe(d->text, part, d->variables); break;
  case 'b': g_string_append(d->text, strcmp(tree_constructor(part), "true") ? "" : ", or 0"); break;
  default:
    json_array_foreach (part, i, member) {
      if (i) g_string_append(d->text, ", ");
      describe_part(d, letter == 'S' ? 's' : 'r',
                    letter == 'S' ? member : json_array_get(member, 1));
    }
  }
}

// In a pattern, a letter and the number of an argument follow each '%'.
static void describe_instruction(const Describer *d, const json_t *instruction) {
  static const char *const patterns[][2] = {{"Assign", "%r1 := %s2"},
                                            {"Choose", "%r1 := any"},
                                            {"Jump", "go to %n1"},
                                            {"Branch", "if %f1 go to %n2, else to %n3"},
                                            {"Load", "%r1 := field %n4 of the %k3 at %s2"},
                                            {"Store", "field %n3 of the %k2 at %s1 := %s4"},
                                            {"Allocate", "%r1 := a new %k2 of %n3 fields%b4"},
                                            {"Free", "free the %k2 at %s1"},
                                            {"Invoke", "(%R3) := %p1(%S2)"},
                                            {"Return", "return (%S1)"},
                                            {"Stop", "stop"}};
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
    if (strcmp(patterns[i][0], tree_constructor(instruction)) != 0) continue;
    for (const char *at = patterns[i][1]; *at; at += *at == '%' ? 3 : 1) {
      if (*at == '%') describe_part(d, at[1], json_array_get(instruction, (size_t)(at[2] - '0')));
      else g_string_append_c(d->text, *at);
    }
  }
}

static void describe_procedures(Describer d, const json_t *procedures, const json_t *registers) {
  size_t i, pc;
  const json_t *procedure, *instruction;
  json_array_foreach (procedures, i, procedure) {
    json_auto_t *number = json_integer((json_int_t)i);
    d.variables = plain_labels(json_array_get(registers, i), "variables");
    g_string_append(d.text, "procedure ");
    describe_part(&d, 'p', number);
    g_string_append(d.text, ", whose registers are its arguments and ");
    describe_part(&d, 'n', json_array_get(procedure, 1));
    g_string_append(d.text, " more:\n");
    json_array_foreach (json_array_get(procedure, 2), pc, instruction) {
      g_string_append_printf(d.text, "%4zu  ", pc);
      describe_instruction(&d, instruction);
      g_string_append_c(d.text, '\n');
    }
  }
}

// Shows the next `count` variables, and moves `next` past them.
static void describe_variables(const Describer *d, const char *lead, const json_t *count,
                               Num *next) {
  enum { MOST_SHOWN = 1000 };
  Num size;
  tree_read_number(count, &size);
  g_string_append(d->text, lead);
  for (int i = 0; num_compare(num(i), size) < 0 && i < MOST_SHOWN; i++) {
    json_auto_t *number = tree_number(num_add(*next, num(i)));
    if (i) g_string_append(d->text, ", ");
    describe_part(d, 'r', number);
  }
  g_string_append(d->text, num_compare(size, num(MOST_SHOWN)) > 0 ? ", ...)" : ")");
  *next = num_add(*next, size);
}

static void describe_cases(const Describer *d, const char *lead, const json_t *clauses,
                           Num parameters) {
  g_string_append_printf(d->text, "  %s  %s", lead, json_array_size(clauses) ? "" : "false");
  for (size_t i = 0; i < json_array_size(clauses); i++) {
    if (i) g_string_append(d->text, "\n        or  ");
    clause_describe(d->text, json_array_get(clauses, i), parameters, d->variables, d->symbols);
  }
  g_string_append_c(d->text, '\n');
}

void program_describe(GString *text, const json_t *statement, const json_t *names) {
  Describer d = {text, plain_labels(names, "symbols"), plain_labels(names, "procedures"),
                 plain_labels(names, "variables")};
  const json_t *contract = json_array_get(statement, 3);
  Num count = num(0);
  describe_part(&d, 'p', json_array_get(contract, 1));
  describe_variables(&d, "(", json_array_get(contract, 2), &count);
  describe_variables(&d, ", for any (", json_array_get(contract, 3), &count);
  Num given = count;
  describe_variables(&d, ", does not fault and may return (", json_array_get(contract, 4), &count);
  bool is_exact = strcmp(tree_constructor(json_array_get(statement, 4)), "true") == 0;
  g_string_append(text, is_exact ? ", with no cell lost:\n" : ", perhaps with cells lost:\n");
  describe_cases(&d, "requires", json_array_get(contract, 5), given);
  describe_cases(&d, "ensures ", json_array_get(contract, 6), count);
  theory_describe(text, json_array_get(statement, 1), statement, d.symbols);
  describe_procedures(d, json_array_get(statement, 2), json_object_get(names, "registers"));
}

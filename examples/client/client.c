// Hands Surefoot a C function, a first-order goal and an entailment. To build it:
//   cc client.c $(pkg-config --cflags --libs surefoot)
#include <stdio.h>
#include <surefoot.h>

static const char program[] = "struct node { struct node *next; };\n"
                              "struct node *last(struct node *list) {\n"
                              "  while (list->next) list = list->next;\n"
                              "  return list;\n"
                              "}\n"
                              "int first(int *cells) { return cells ? 0 : *cells; }\n";

static const char goal[] = "use int.Int\n"
                           "goal doubling: forall n. n > 0 -> n + n > n\n";

static const char entailment[] = "(declare-sort Loc 0) (declare-heap (Loc Loc))\n"
                                 "(declare-const x Loc) (declare-const y Loc)\n"
                                 "(assert (sep (pto x y) (pto y x)))\n"
                                 "(assert (not (sep (pto y x) (pto x y))))\n"
                                 "(check-sat)\n";

// Returns 1 after an error.
static int show(SurefootResult *result) {
  static const char *const verdicts[] = {"proved", "refuted", "error", "unknown"};
  for (size_t i = 0; i < result->unit_count; i++) {
    const SurefootUnit *unit = &result->units[i];
    printf("%s: %s\n", unit->name, verdicts[unit->verdict]);
    if (unit->precondition) printf("  requires %s\n", unit->precondition);
  }
  for (size_t i = 0; i < result->finding_count; i++) {
    const SurefootFinding *finding = &result->findings[i];
    if (finding->file) printf("%s:%d: ", finding->file, finding->line);
    printf("%s\n", finding->message);
  }
  int has_failed = result->verdict == SUREFOOT_ERROR;
  surefoot_free(result);
  return has_failed;
}

int main(void) {
  int failures = show(surefoot_check_text("list.c", program, (const char *[]){"-j", "1", NULL}));
  failures += show(surefoot_check_text("goal.mlw", goal, NULL));
  failures += show(surefoot_solve(entailment, NULL));
  return failures;
}

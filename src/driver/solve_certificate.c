#include "driver/solve_certificate.h"

#include "base/file.h"
#include "certify/certificate.h"
#include "certify/countermodel.h"
#include "certify/elaborate.h"
#include "entail/calculus/flatten.h"

bool case_follows_from_entailment(const SmtCase *each) {
  return !each->is_partial || each->excluded.count == 0 ||
         each->excluded.items[0].leftover != LEFTOVER_NONE;
}

static char *query_subject(int number) { return g_strdup_printf("check-sat %d", number + 1); }

static char *case_subject(CasePlace place) {
  int count = place.query->cases.count;
  if (count == 1) return query_subject(place.number);
  return g_strdup_printf("check-sat %d, case %d of %d", place.number + 1, place.which + 1, count);
}

static json_t *label_of(const char *name) {
  json_t *label = name && *name ? json_string(name) : NULL;
  return label ? label : json_null();
}

// The declared constants are the first variables.
static json_t *names_of(const SmtQuery *query, const Theory *theory) {
  json_t *variables = json_array(), *symbols = json_array();
  vec_each (name, &query->constants) json_array_append_new(variables, label_of(*name));
  vec_each (symbol, &theory->symbols) {
    const Layout *layout = (*symbol)->chunk.layout;
    const Predicate *predicate = (*symbol)->instance.head.predicate;
    json_array_append_new(symbols, label_of(predicate ? predicate->name
                                            : layout  ? layout->name
                                                      : NULL));
  }
  return json_pack("{so so}", "variables", variables, "symbols", symbols);
}

void solve_certify(json_t *certificate, CasePlace place, const Decision *decision) {
  const Argument *argument = decision->argument;
  FlatEntailment entailment =
      entailment_of_statement(argument->theory, &argument->lemmas.items[0].statement);
  bool is_valid = decision->kind == DECISION_VALID;
  Elaboration proof = is_valid ? elaborate_argument(&entailment, argument, (Reading){0})
                               : elaborate_countermodel(&entailment, decision->model);
  g_autofree char *subject = case_subject(place);
  if (!proof.tree) certificate_add_uncertified(certificate, subject, proof.failure);
  else
    certificate_add(certificate, is_valid ? "valid" : "invalid", subject,
                    entailment_tree(&entailment), names_of(place.query, argument->theory),
                    proof.tree);
}

void solve_leave_uncertified(json_t *certificate, int number, const char *reason) {
  g_autofree char *subject = query_subject(number);
  certificate_add_uncertified(certificate, subject, reason);
}

static bool claim_fits(const json_t *claim, CasePlace place, bool is_valid) {
  const SmtCase *each = &place.query->cases.items[place.which];
  Theory theory = {.arena = arena_new()};
  Sequent statement;
  bool fits = (!is_valid || case_follows_from_entailment(each)) &&
              !sequent_flatten(&theory, &each->heap, each->excluded.items, each->excluded.count,
                               &statement, &(Terms){0});
  if (fits) {
    FlatEntailment entailment = entailment_of_statement(&theory, &statement);
    json_auto_t *tree = entailment_tree(&entailment);
    json_auto_t *names = names_of(place.query, &theory);
    fits = json_equal(tree, json_object_get(claim, "statement")) &&
           json_equal(names, json_object_get(claim, "names"));
  }
  arena_free(theory.arena);
  return fits;
}

static json_t *index_by_subject(const json_t *list) {
  json_t *index = json_object(), *each;
  size_t i;
  json_array_foreach (list, i, each)
    json_object_set(index, json_string_value(json_object_get(each, "subject")), each);
  return index;
}

typedef struct {
  Arena *arena;
  json_t *claims, *uncertified; // by subject
  size_t confirmed;
} Confirmation;

static const char *confirm_query(Confirmation *confirmation, const SmtQuery *query, int number) {
  g_autofree char *whole = query_subject(number);
  bool is_accounted_for = json_object_get(confirmation->uncertified, whole);
  int valid = 0;
  for (int i = 0; i < query->cases.count; i++) {
    CasePlace place = {query, number, i};
    g_autofree char *subject = case_subject(place);
    is_accounted_for |= json_object_get(confirmation->uncertified, subject) != NULL;
    const json_t *claim = json_object_get(confirmation->claims, subject);
    if (!claim) continue;
    const char *kind = json_string_value(json_object_get(claim, "kind"));
    bool is_valid = strcmp(kind, "valid") == 0;
    if ((!is_valid && strcmp(kind, "invalid") != 0) || !claim_fits(claim, place, is_valid))
      return arena_format(confirmation->arena, "it asks something else in %s", subject);
    confirmation->confirmed++;
    valid += is_valid;
    is_accounted_for |= !is_valid;
  }
  if (is_accounted_for || (valid > 0 && valid == query->cases.count)) return NULL;
  return arena_format(confirmation->arena, "the certificate does not settle its %s", whole);
}

const char *solve_confirm_certificate(Arena *arena, const json_t *certificate, const char *path) {
  FileText file = file_read(arena, path, SMT_LARGEST_INPUT >> 20);
  if (file.error) return file.error;
  SmtQueries queries = {0};
  const char *error = smt_read(arena, path, file.text, file.length, &queries).message;
  const json_t *claims = json_object_get(certificate, "claims");
  json_auto_t *claimed = index_by_subject(claims);
  json_auto_t *uncertified = index_by_subject(json_object_get(certificate, "uncertified"));
  Confirmation confirmation = {arena, claimed, uncertified, 0};
  for (int i = 0; i < queries.count && !error; i++)
    error = confirm_query(&confirmation, &queries.items[i], i);
  if (error || confirmation.confirmed == json_array_size(claims)) return error;
  return "the certificate has a claim about none of its check-sats";
}

#include "driver/recheck.h"

#include "base/file.h"
#include "certify/certificate.h"
#include "certify/coq.h"
#include "certify/kinds.h"
#include "driver/certificate.h"
#include "driver/solve_certificate.h"

enum { MOST_SOURCE_MEGABYTES = 64 };

static const char *member(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static void print_claim(TextOutput out, const json_t *claim) {
  g_autoptr(GString) text = g_string_new(NULL);
  claim_kind_named(member(claim, "kind"))
      ->describe(text, json_object_get(claim, "statement"), json_object_get(claim, "names"));
  text_line(out, "%s: Coq proved", member(claim, "subject"));
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
  for (char **line = lines; *line; line++)
    if (**line) text_line(out, "    %s", *line);
}

// Returns why the claims are not about the source, or NULL.
static const char *confirm(Arena *arena, const json_t *certificate, const char *path,
                           FileText source) {
  if (!certificate_has_hash_of(certificate, source.text, source.length))
    return "it was made from a file with other contents";
  const char *command = member(certificate, "command");
  if (strcmp(command, "solve") == 0) return solve_confirm_certificate(arena, certificate, path);
  if (strcmp(command, "check") == 0) return check_confirm_certificate(arena, certificate, path);
  return arena_format(arena, "its command '%.40s' is unknown", command);
}

static Status report_claims(const json_t *certificate, CoqOutcome outcome, TextOutput out) {
  const json_t *claims = json_object_get(certificate, "claims"), *each;
  const json_t *uncertified = json_object_get(certificate, "uncertified");
  size_t i;
  json_array_foreach (claims, i, each) {
    if (i < outcome.accepted) print_claim(out, each);
    else if (i > outcome.accepted) text_line(out, "%s: not rechecked", member(each, "subject"));
    else
      text_line(out, "%s: %s: %s", member(each, "subject"),
                outcome.kind == COQ_REFUSED ? "refused" : "not rechecked", outcome.reason);
  }
  json_array_foreach (uncertified, i, each)
    text_line(out, "%s: not certified: %s", member(each, "subject"), member(each, "reason"));
  text_line(out, "%zu of %zu proved by Coq", outcome.accepted,
            json_array_size(claims) + json_array_size(uncertified));
  if (outcome.kind == COQ_REFUSED) return STATUS_REFUTED;
  bool is_whole =
      outcome.kind == COQ_ACCEPTED && outcome.accepted > 0 && json_array_size(uncertified) == 0;
  return is_whole ? STATUS_PROVED : STATUS_UNKNOWN;
}

static Status refuse(TextOutput errors, const char *place, const char *message) {
  text_line(errors, "%s: error: %s", place, message);
  return STATUS_ERROR;
}

static Status recheck(Arena *arena, const RecheckOptions *options, TextOutput out,
                      TextOutput errors) {
  json_auto_t *certificate = NULL;
  const char *error = certificate_read(arena, options->certificate, &certificate);
  if (error) return refuse(errors, options->certificate, error);
  if (options->source) {
    FileText source = file_read(arena, options->source, MOST_SOURCE_MEGABYTES);
    if (source.error) return refuse(errors, options->source, source.error);
    const char *difference = confirm(arena, certificate, options->source, source);
    if (difference) {
      text_line(out, "refused: the certificate is not about %s: %s", options->source, difference);
      return STATUS_REFUTED;
    }
  }
  CoqOutcome outcome = coq_check(arena, json_object_get(certificate, "claims"), options->timeout);
  if (outcome.kind == COQ_UNAVAILABLE) return refuse(errors, "surefoot", outcome.reason);
  Status status = report_claims(certificate, outcome, out);
  if (options->source) text_line(out, "The statements are those of %s.", options->source);
  else text_line(out, "The statements were not compared with a source.");
  return status;
}

Status recheck_run(const RecheckOptions *options, TextOutput out, TextOutput errors) {
  Arena *arena = arena_new();
  Status status = recheck(arena, options, out, errors);
  arena_free(arena);
  return status;
}

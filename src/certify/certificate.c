#include "certify/certificate.h"

#include "base/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

enum { MOST_MEGABYTES = 256 };

static const char FORMAT[] = "surefoot-certificate";

static char *hash_of(const char *text, size_t length) {
  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
}

static json_t *text_of(const char *bytes) {
  g_autofree char *text = g_utf8_make_valid(bytes, -1);
  return json_string(text);
}

json_t *certificate_new(const char *command, const char *file, const char *text, size_t length) {
  g_autofree char *hash = hash_of(text, length);
  return json_pack("{ss si ss s{so ss} s{} s[] s[]}", "format", FORMAT, "version",
                   CERTIFICATE_VERSION, "command", command, "source", "file", text_of(file),
                   "sha256", hash, "options", "claims", "uncertified");
}

void certificate_add(json_t *certificate, const char *kind, const char *subject, json_t *statement,
                     json_t *names, json_t *proof) {
  json_array_append_new(json_object_get(certificate, "claims"),
                        json_pack("{ss so so so? so}", "kind", kind, "subject", text_of(subject),
                                  "statement", statement, "names", names, "proof", proof));
}

void certificate_add_uncertified(json_t *certificate, const char *subject, const char *reason) {
  json_array_append_new(
      json_object_get(certificate, "uncertified"),
      json_pack("{so so}", "subject", text_of(subject), "reason", text_of(reason)));
}

bool certificate_has_hash_of(const json_t *certificate, const char *text, size_t length) {
  g_autofree char *hash = hash_of(text, length);
  const json_t *stored = json_object_get(json_object_get(certificate, "source"), "sha256");
  return strcmp(hash, json_string_value(stored)) == 0;
}

static const char *parse(Arena *arena, const char *path, json_t **root) {
  FileText file = file_read(arena, path, MOST_MEGABYTES);
  if (file.error) return file.error;
  size_t start = g_str_has_prefix(file.text, "\xEF\xBB\xBF") ? 3 : 0;
  json_error_t error;
  *root = json_loadb(file.text + start, file.length - start, JSON_REJECT_DUPLICATES, &error);
  if (!*root)
    return arena_format(arena, "it is not a certificate: line %d, column %d: %s", error.line,
                        error.column, error.text);
  bool is_ours = g_strcmp0(json_string_value(json_object_get(*root, "format")), FORMAT) == 0;
  return is_ours ? NULL : "it is not a certificate";
}

static const char *version_error(Arena *arena, const json_t *root) {
  const json_t *version = json_object_get(root, "version");
  if (json_integer_value(version) == CERTIFICATE_VERSION) return NULL;
  g_autofree char *text = json_dumps(version, JSON_ENCODE_ANY);
  return arena_format(arena, "it is a certificate of version %.20s, and only version %d is known",
                      text ? text : "(none)", CERTIFICATE_VERSION);
}

// The file may be a source that was named by mistake.
static const char *reason_to_keep(Arena *arena, const char *path) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return NULL;
  json_auto_t *old = NULL;
  if (parse(arena, path, &old)) return "it is not a certificate, so it is not overwritten";
  return version_error(arena, old);
}

const char *certificate_write(Arena *arena, const json_t *certificate, const char *path) {
  const char *error = reason_to_keep(arena, path);
  if (error) return error;
  // A signal must not leave half a file. Renaming would replace a link or a device.
  sigset_t stops, before;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT), sigaddset(&stops, SIGTERM), sigaddset(&stops, SIGHUP);
  sigprocmask(SIG_BLOCK, &stops, &before);
  if (json_dump_file(certificate, path, JSON_COMPACT) != 0)
    error = arena_format(arena, "cannot write it: %s", g_strerror(errno));
  sigprocmask(SIG_SETMASK, &before, NULL);
  return error;
}

static const char *shape_error(Arena *arena, json_t *root) {
  const char *text;
  json_t *claims, *uncertified, *any, *each;
  json_error_t error;
  size_t i;
  if (json_unpack_ex(root, &error, 0, "{ss s{ss ss} s{} so so}", "command", &text, "source", "file",
                     &text, "sha256", &text, "options", "claims", &claims, "uncertified",
                     &uncertified) != 0)
    return arena_format(arena, "it is malformed: %s", error.text);
  if (!json_is_array(claims) || !json_is_array(uncertified))
    return "it is malformed: 'claims' and 'uncertified' must be arrays";
  json_array_foreach (claims, i, each) {
    if (json_unpack_ex(each, &error, 0, "{ss ss so so so}", "kind", &text, "subject", &text,
                       "statement", &any, "names", &any, "proof", &any) != 0)
      return arena_format(arena, "claim %zu is malformed: %s", i + 1, error.text);
  }
  json_array_foreach (uncertified, i, each) {
    if (json_unpack_ex(each, &error, 0, "{ss ss}", "subject", &text, "reason", &text) != 0)
      return arena_format(arena, "uncertified claim %zu is malformed: %s", i + 1, error.text);
  }
  return NULL;
}

const char *certificate_read(Arena *arena, const char *path, json_t **certificate) {
  *certificate = NULL;
  const char *error = parse(arena, path, certificate);
  if (!error) error = version_error(arena, *certificate);
  if (!error) error = shape_error(arena, *certificate);
  if (!error) return NULL;
  json_decref(*certificate);
  *certificate = NULL;
  return error;
}

// After the heading, each line has a declaration, a goal's hash and a step, with tabs between them.
#include "prove/session.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_FILE_MEGABYTES = 256 };
#define HEADING "surefoot session "
#define VERSION "1"

struct ProveSession {
  Arena *arena;
  const char *file;
  const char *declaration;
  GHashTable *steps; // by declaration and goal
  int journal;       // a file in memory, to which all processes append their lines
};

static bool refuse(Arena *arena, Diagnostics *errors, Position position, const char *message) {
  vec_push(arena, errors, (Diagnostic){position, message});
  return false;
}

// Cuts the next line off the text. NULL at its end.
static char *next_line(char **text) {
  char *line = *text && **text ? strsep(text, "\n") : NULL;
  return line ? g_strchomp(line) : NULL;
}

static bool add_step(GHashTable *steps, char *line) {
  char *tab = strrchr(line, '\t');
  if (!tab || strchr(line, '\t') == tab) return false;
  *tab = 0;
  g_hash_table_insert(steps, line, tab + 1);
  return true;
}

static bool read_steps(Arena *arena, const char *file, GHashTable *steps, Diagnostics *errors) {
  if (!g_file_test(file, G_FILE_TEST_EXISTS)) return true;
  FileText read = file_read(arena, file, LARGEST_FILE_MEGABYTES);
  if (read.error) return refuse(arena, errors, (Position){.file = file}, read.error);
  if (!read.length) return true;
  char *text = (char *)read.text + (g_str_has_prefix(read.text, "\xef\xbb\xbf") ? 3 : 0);
  char *line = next_line(&text);
  Position position = {file, 1, 1};
  if (!line || !g_str_has_prefix(line, HEADING))
    return refuse(arena, errors, position, "this is not a proof session");
  if (strcmp(line, HEADING VERSION) != 0)
    return refuse(arena, errors, position,
                  arena_format(arena,
                               "this session has version %.20s, and only version %s is known",
                               line + strlen(HEADING), VERSION));
  for (position.line++; (line = next_line(&text)); position.line++)
    if (*line && !add_step(steps, line))
      return refuse(arena, errors, position,
                    "expected a declaration, a goal and a step, with tabs between them");
  return true;
}

ProveSession *prove_session_open(Arena *arena, const char *file, Diagnostics *errors) {
  g_autoptr(GHashTable) steps = g_hash_table_new(g_str_hash, g_str_equal);
  if (!read_steps(arena, file, steps, errors)) return NULL;
  g_autofree char *folder = g_path_get_dirname(file);
  int journal = access(folder, W_OK) == 0 ? memfd_create("session", MFD_CLOEXEC) : -1;
  if (journal < 0) {
    refuse(arena, errors, (Position){.file = file},
           arena_format(arena, "cannot write the session: %s", g_strerror(errno)));
    return NULL;
  }
  fcntl(journal, F_SETFL, O_APPEND);
  ProveSession session = {arena, file, "", g_steal_pointer(&steps), journal};
  return arena_copy(arena, &session, sizeof session);
}

static char *key_of(const ProveSession *session, uint64_t goal) {
  return g_strdup_printf("%s\t%016" PRIx64, session->declaration, goal);
}

void prove_session_begin(ProveSession *session, const char *file, const char *name) {
  g_autofree char *base = g_path_get_basename(file ? file : "");
  session->declaration =
      g_strdelimit(arena_format(session->arena, "%s:%s", base, name), "\t\r\n", ' ');
}

const char *prove_session_hint(const ProveSession *session, uint64_t goal) {
  g_autofree char *key = key_of(session, goal);
  return g_hash_table_lookup(session->steps, key);
}

void prove_session_record(const ProveSession *session, uint64_t goal, const char *step) {
  g_autofree char *key = key_of(session, goal), *line = g_strconcat(key, "\t", step, "\n", NULL);
  // A hint that is lost costs only time.
  (void)!write(session->journal, line, strlen(line));
}

static char *declaration_of(Arena *arena, const char *key) {
  return arena_format(arena, "%.*s", (int)strcspn(key, "\t"), key);
}

// Adds the old steps of the declarations that have no new ones.
static void keep_others(Arena *arena, GHashTable *steps, GHashTable *old) {
  g_autoptr(GHashTable) judged = g_hash_table_new(g_str_hash, g_str_equal);
  GHashTableIter each;
  void *key, *step;
  for (g_hash_table_iter_init(&each, steps); g_hash_table_iter_next(&each, &key, &step);)
    g_hash_table_add(judged, declaration_of(arena, key));
  for (g_hash_table_iter_init(&each, old); g_hash_table_iter_next(&each, &key, &step);)
    if (!g_hash_table_contains(judged, declaration_of(arena, key)))
      g_hash_table_insert(steps, key, step);
}

static void save(const ProveSession *session, GHashTable *steps, Diagnostics *errors) {
  g_autoptr(GString) text = g_string_new(HEADING VERSION "\n");
  g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(steps), (GCompareFunc)strcmp);
  for (const GList *key = keys; key; key = key->next)
    g_string_append_printf(text, "%s\t%s\n", (char *)key->data,
                           (char *)g_hash_table_lookup(steps, key->data));
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents(session->file, text->str, (gssize)text->len, &error))
    refuse(session->arena, errors, (Position){.file = session->file},
           arena_format(session->arena, "cannot write the session: %s", error->message));
}

void prove_session_close(ProveSession *session, Diagnostics *errors) {
  size_t size = (size_t)MAX(lseek(session->journal, 0, SEEK_END), 0);
  char *text = arena_alloc(session->arena, size + 1);
  g_autoptr(GHashTable) steps = g_hash_table_new(g_str_hash, g_str_equal);
  if (pread(session->journal, text, size, 0) > 0)
    for (char *line; (line = next_line(&text));) add_step(steps, line);
  close(session->journal);
  g_autoptr(GHashTable) old = session->steps;
  g_hash_table_remove_all(old);
  g_autofree char *folder = g_path_get_dirname(session->file);
  int lock = open(folder, O_RDONLY | O_CLOEXEC);
  flock(lock, LOCK_EX);
  if (read_steps(session->arena, session->file, old, errors)) {
    keep_others(session->arena, steps, old);
    save(session, steps, errors);
  }
  close(lock);
}

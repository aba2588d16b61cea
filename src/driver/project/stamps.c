#include "driver/project/stamps.h"

#include <dirent.h>
#include <sys/stat.h>

// As in <a/b/c.h>.
enum { HEADER_DEPTH = 3 };

void stamps_init(Stamps *stamps, Arena *arena) {
  *stamps = (Stamps){arena,
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     {0}};
  // Files are dated by this clock.
  clock_gettime(CLOCK_REALTIME_COARSE, &stamps->start);
}

void stamps_free(Stamps *stamps) {
  g_hash_table_unref(stamps->files);
  g_hash_table_unref(stamps->folders);
}

static void add_contents(GChecksum *sum, const char *path) {
  g_autofree char *text = NULL;
  size_t length;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &length, NULL))
    digest_add_bytes(sum, text, length);
}

static int is_header_or_folder(const struct dirent *entry) {
  return entry->d_name[0] != '.' &&
         (entry->d_type != DT_REG || g_str_has_suffix(entry->d_name, ".h"));
}

static void add_headers_below(GChecksum *sum, const char *folder, int depth) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_header_or_folder, alphasort);
  for (int i = 0; i < count; i++) {
    g_autofree char *path = g_build_filename(folder, entries[i]->d_name, NULL);
    if (g_str_has_suffix(path, ".h")) digest_add_text(sum, path);
    else if (depth > 1) add_headers_below(sum, path, depth - 1);
    free(entries[i]);
  }
  free(entries);
}

static void add_headers(GChecksum *sum, const char *folder) {
  add_headers_below(sum, folder, HEADER_DEPTH);
}

static const Digest *recall(Stamps *stamps, GHashTable *table, const char *path,
                            void (*add)(GChecksum *sum, const char *path)) {
  Digest *digest = g_hash_table_lookup(table, path);
  if (digest) return digest;
  GChecksum *sum = digest_start();
  add(sum, path);
  digest = arena_one(stamps->arena, Digest);
  *digest = digest_finish(sum);
  g_hash_table_insert(table, arena_string(stamps->arena, path), digest);
  return digest;
}

static Digest digest_headers(Stamps *stamps, const Object *object) {
  GChecksum *sum = digest_start();
  vec_each (folder, &object->search_folders)
    digest_add(sum, recall(stamps, stamps->folders, *folder, add_headers));
  return digest_finish(sum);
}

bool stamps_are_steady(const Stamps *stamps, const Object *object) {
  vec_each (dependency, &object->dependencies) {
    struct stat status;
    if (stat(dependency->path, &status) != 0) return false;
    struct timespec changed = status.st_ctim, start = stamps->start;
    if (changed.tv_sec == start.tv_sec ? changed.tv_nsec >= start.tv_nsec
                                       : changed.tv_sec > start.tv_sec)
      return false;
  }
  return true;
}

bool stamps_take(Stamps *stamps, Object *object) {
  vec_each (dependency, &object->dependencies)
    dependency->digest = *recall(stamps, stamps->files, dependency->path, add_contents);
  object->headers = digest_headers(stamps, object);
  return stamps_are_steady(stamps, object);
}

bool stamps_match(Stamps *stamps, const Object *object) {
  vec_each (dependency, &object->dependencies)
    if (!digest_equal(&dependency->digest,
                      recall(stamps, stamps->files, dependency->path, add_contents)))
      return false;
  Digest headers = digest_headers(stamps, object);
  return digest_equal(&headers, &object->headers);
}

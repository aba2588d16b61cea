#include "driver/project/cache.h"

#include <assert.h>
#include <glib/gstdio.h>
#include <link.h>
#include <signal.h>
#include <utime.h>

#define FORMAT_PREFIX "surefoot cache "
#define FORMAT FORMAT_PREFIX "1\n"

enum { DAY = 24 * 60 * 60, DAYS_KEPT = 30 };

static bool add_build_note(GChecksum *sum, const char *at, const char *end) {
  while (at < end) {
    const ElfW(Nhdr) *note = (const void *)at;
    const char *content = at + sizeof *note + (note->n_namesz + 3) / 4 * 4;
    if (note->n_type == NT_GNU_BUILD_ID) {
      digest_add_bytes(sum, content, note->n_descsz);
      return true;
    }
    at = content + (note->n_descsz + 3) / 4 * 4;
  }
  return false;
}

// The linker's build ID is a hash of the program or library that holds this code.
static int add_build(struct dl_phdr_info *image, size_t size, void *sum) {
  (void)size;
  bool is_own = false;
  const ElfW(Phdr) *first = image->dlpi_phdr, *end = first + image->dlpi_phnum;
  for (const ElfW(Phdr) *segment = first; segment < end; segment++)
    is_own |= (uintptr_t)add_build - image->dlpi_addr - segment->p_vaddr < segment->p_memsz;
  for (const ElfW(Phdr) *segment = first; is_own && segment < end; segment++) {
    const char *start = (const char *)(image->dlpi_addr + segment->p_vaddr);
    if (segment->p_type == PT_NOTE && add_build_note(sum, start, start + segment->p_memsz))
      return 1;
  }
  return 0;
}

// No fsync: what a power cut tears fails its checksum.
static bool write_file(const char *path, const void *bytes, size_t size) {
  // A limit on the size of files is to fail the write, as a full disk does.
  sighandler_t previous = signal(SIGXFSZ, SIG_IGN);
  bool is_written = g_file_set_contents_full(
      path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
      0666, NULL);
  signal(SIGXFSZ, previous);
  return is_written;
}

const char *cache_open(Arena *arena, const char *folder, Cache *cache) {
  GChecksum *sum = digest_start();
  bool has_build = dl_iterate_phdr(add_build, sum);
  *cache = (Cache){folder, digest_finish(sum)};
  if (!folder) return NULL;
  if (!has_build) return "this Surefoot was linked without --build-id, so it needs --no-cache";
  const char *path = arena_format(arena, "%s/format", folder);
  g_autofree char *format = NULL;
  if (g_file_get_contents(path, &format, NULL, NULL) && g_str_equal(format, FORMAT)) return NULL;
  if (format && g_str_has_prefix(format, FORMAT_PREFIX) && g_str_has_suffix(format, "\n"))
    return arena_format(arena, "this cache has the unknown format '%s'; name another with --cache",
                        g_strchomp(format));
  g_mkdir_with_parents(folder, 0777);
  write_file(path, FORMAT, strlen(FORMAT));
  return NULL;
}

GChecksum *cache_key_start(const Cache *cache, const char *kind) {
  GChecksum *sum = digest_start();
  digest_add(sum, &cache->build);
  digest_add_text(sum, kind);
  return sum;
}

static char *entry_path(const Cache *cache, const Digest *key) {
  DigestText name = digest_text(key);
  return g_strdup_printf("%s/%.2s/%s", cache->folder, name.digits, name.digits + 2);
}

// It covers the key, so that an entry under another's name is damaged too.
static Digest checksum_of(const Digest *key, const void *bytes, size_t size) {
  GChecksum *sum = digest_start();
  digest_add(sum, key);
  digest_add_bytes(sum, bytes, size);
  return digest_finish(sum);
}

char *cache_read(const Cache *cache, const Digest *key, size_t *size) {
  if (!cache->folder) return NULL;
  g_autofree char *path = entry_path(cache, key), *bytes = NULL;
  if (!g_file_get_contents(path, &bytes, size, NULL) || *size < sizeof(Digest)) return NULL;
  *size -= sizeof(Digest);
  Digest checksum = checksum_of(key, bytes, *size);
  return digest_equal(&checksum, bytes + *size) ? g_steal_pointer(&bytes) : NULL;
}

bool cache_write(const Cache *cache, const Digest *key, const void *bytes, size_t size) {
  if (!cache->folder) return true;
  g_autofree char *path = entry_path(cache, key), *folder = g_path_get_dirname(path);
  g_autofree char *entry = g_malloc(size + sizeof(Digest));
  memcpy(entry, bytes, size);
  memcpy(entry + size, checksum_of(key, bytes, size).bytes, sizeof(Digest));
  g_mkdir(folder, 0777);
  return write_file(path, entry, size + sizeof(Digest));
}

void cache_remove(const Cache *cache, const Digest *key) {
  assert(cache->folder);
  g_autofree char *path = entry_path(cache, key);
  g_unlink(path);
}

// The files that a killed run had not yet renamed go too, but nothing that a user put there.
static void prune_folder(const char *folder, time_t oldest) {
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name(files));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (strspn(name, "0123456789abcdef") == 2 * sizeof(Digest) - 2 && g_lstat(path, &status) == 0 &&
        MAX(status.st_atime, status.st_mtime) < oldest)
      g_unlink(path);
  }
}

void cache_prune(const Cache *cache) {
  if (!cache->folder) return;
  g_autofree char *mark = g_build_filename(cache->folder, "format", NULL);
  GStatBuf status;
  time_t now = time(NULL);
  if (g_stat(mark, &status) != 0 || status.st_mtime > now - DAY || g_utime(mark, NULL) != 0) return;
  for (int prefix = 0; prefix <= UINT8_MAX; prefix++) {
    g_autofree char *folder = g_strdup_printf("%s/%02x", cache->folder, prefix);
    prune_folder(folder, now - (time_t)DAYS_KEPT * DAY);
  }
}

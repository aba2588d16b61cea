#include "driver/reproduce.h"

#include "report/record.h"
#include "report/reproducer.h"

#include <errno.h>
#include <glib.h>

enum { LONGEST_STEM = 60, HASH_DIGITS = 12 };

static void hash_text(GChecksum *hash, const char *text) {
  g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

// FILE-FUNCTION-HASH.c. The hash tells apart what the rest, cut down to safe characters, may not.
static const char *file_name(Arena *arena, const Build *build, const Function *function) {
  Position place = function->position;
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
  hash_text(hash, build->folder);
  vec_each (file, &build->files) hash_text(hash, *file);
  hash_text(hash, arena_format(arena, "%s:%d:%s", place.file, place.line, function->name));
  g_autofree char *base = g_path_get_basename(place.file);
  int length = MIN((int)strcspn(base, "."), LONGEST_STEM);
  char *name = arena_format(arena, "%.*s-%.*s-%.*s", length, base, LONGEST_STEM, function->name,
                            HASH_DIGITS, g_checksum_get_string(hash));
  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
  if (*name == '-') *name = '_';
  return arena_format(arena, "%s.c", name);
}

// Returns what went wrong, or NULL.
static const char *write_file(Arena *arena, const char *folder, const char *path,
                              const char *text) {
  if (g_mkdir_with_parents(folder, 0777) != 0) return g_strerror(errno);
  g_autoptr(GError) error = NULL;
  if (g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
    return NULL;
  return arena_string(arena, error->message);
}

void reproduce_save(const CheckOptions *options, const Program *program, const Judgement *judgement,
                    json_t *record) {
  const char *folder = options->reproducer_folder;
  if (!folder || !judgement->counterexample || judgement->function->specification) return;
  Arena *arena = arena_new();
  g_autofree char *here = g_get_current_dir();
  Build build = {here, options->files, options->compiler_flags, options->question.math_integers,
                 options->project.flags_by_file};
  g_autofree char *path =
      g_build_filename(folder, file_name(arena, &build, judgement->function), NULL);
  g_autofree char *full = g_build_filename(g_path_is_absolute(path) ? "" : here, path, NULL);
  Reproducer reproducer = reproducer_make(arena, program, judgement, &build, full);
  const char *failure = write_file(arena, folder, path, reproducer.text);
  if (failure) {
    const char *message = arena_format(arena, "cannot write the reproducer of '%s': %s",
                                       judgement->function->name, failure);
    json_object_set_new(record, "then", record_of_error((Diagnostic){{.file = folder}, message}));
  } else {
    json_object_set_new(json_array_get(json_object_get(record, "findings"), 0), "reproducer",
                        json_pack("{so so}", "file", record_string(path), "limit",
                                  record_string(reproducer.limit)));
  }
  arena_free(arena);
}

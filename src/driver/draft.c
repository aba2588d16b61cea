#include "driver/draft.h"

#include <glib.h>
#include <glib/gstdio.h>

static void add_definitions(const Draft *draft, const Entry *entry, const Annotation *annotation,
                            bool *is_defined, Insertions *insertions) {
  vec_each (index, &annotation->definitions) {
    const char *text = draft->glossary.definitions.items[*index].text;
    if (text && !is_defined[*index])
      vec_push(draft->arena, insertions, (Insertion){entry->function->position, true, text});
    is_defined[*index] = true;
  }
}

FileText draft_text(const Draft *draft, int file) {
  Arena *arena = draft->arena;
  bool *is_defined = arena_array(arena, bool, draft->glossary.definitions.count);
  Insertions insertions = {0};
  vec_each (entry, &draft->entries) {
    if (entry->file != file) continue;
    const Function *function = entry->function;
    add_definitions(draft, entry, &entry->contract, is_defined, &insertions);
    for (int i = 0; i < function->loops.count; i++)
      add_definitions(draft, entry, &entry->loops[i], is_defined, &insertions);
    if (entry->contract.text)
      vec_push(arena, &insertions, (Insertion){function->position, true, entry->contract.text});
    for (int i = 0; i < function->loops.count; i++)
      if (entry->loops[i].text)
        vec_push(arena, &insertions,
                 (Insertion){function->loops.items[i].position, false, entry->loops[i].text});
  }
  return insertions_apply(arena, draft->sources[file], &insertions);
}

static void find_functions(const Draft *draft, const Program *program, const Strings *files,
                           const Function **functions) {
  for (int i = 0; i < draft->entries.count; i++) {
    const Entry *entry = &draft->entries.items[i];
    functions[i] = NULL;
    vec_each (function, &program->functions)
      if ((*function)->is_listed && strcmp((*function)->name, entry->function->name) == 0 &&
          g_strcmp0((*function)->position.file, files->items[entry->file]) == 0)
        functions[i] = *function;
  }
}

Program *draft_load(const Draft *draft, Arena *arena, const Function **functions,
                    Diagnostics *errors) {
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("surefoot-XXXXXX", &error);
  FrontOptions front = draft->front;
  Strings *flags = arena_array(arena, Strings, front.files.count);
  front.files = (Strings){0};
  front.flags_by_file = flags;
  for (int i = 0; i < draft->front.files.count && !error; i++) {
    const char *path = draft->front.files.items[i];
    g_autofree char *name = g_path_get_basename(path), *home = g_path_get_dirname(path);
    vec_push(arena, &front.files, arena_format(arena, "%s/%d-%s", folder, i, name));
    vec_push(arena, &flags[i], "-iquote");
    vec_push(arena, &flags[i], arena_string(arena, home));
    vec_each (flag, &front.compiler_flags) vec_push(arena, &flags[i], *flag);
    FileText text = draft_text(draft, i);
    g_file_set_contents_full(front.files.items[i], text.text, (gssize)text.length,
                             G_FILE_SET_CONTENTS_NONE, 0600, &error);
  }
  if (error) vec_push(arena, errors, (Diagnostic){.message = arena_string(arena, error->message)});
  Program *program = error ? NULL : front_c_load(arena, &front, errors);
  if (program) find_functions(draft, program, &front.files, functions);
  vec_each (copy, &front.files) g_remove(*copy);
  if (folder) g_rmdir(folder);
  return program;
}

// Chooses the functions to judge, and gives each the key of its verdict.
#include "driver/project/paths.h"
#include "driver/project/run.h"
#include "driver/project/slice.h"

typedef struct {
  Run *run;
  GHashTable *units;   // the real names of their files
  GHashTable *named;   // the real names of the files on the command line
  GHashTable *headers; // digests of the functions of headers that were met
} Choosing;

static bool has_text(const Strings *texts, const char *text) {
  vec_each (each, texts)
    if (g_str_equal(*each, text)) return true;
  return false;
}

static bool is_wanted_file(const Choosing *choosing, const char *file) {
  const ProjectOptions *project = &choosing->run->options->project;
  if (g_hash_table_size(choosing->named)) return g_hash_table_contains(choosing->named, file);
  return (!project->paths.count || path_matches(&project->paths, file)) &&
         !path_matches(&project->excluded, file);
}

// A header's function is judged once for each text that it has after preprocessing.
static bool is_first_copy(Choosing *choosing, const Piece *piece, Position position) {
  if (g_hash_table_contains(choosing->units, position.file)) return false;
  GChecksum *sum = digest_start();
  digest_add_text(sum, position.file);
  digest_add_number(sum, position.line);
  digest_add_bytes(sum, piece->body, (size_t)piece->body_size);
  Digest digest = digest_finish(sum);
  return g_hash_table_add(choosing->headers,
                          arena_copy(choosing->run->arena, &digest, sizeof digest));
}

static void consider(Choosing *choosing, Piece *piece) {
  Run *run = choosing->run;
  const Object *object = piece->object, *view = object->view;
  const Strings *names = &run->options->names;
  if ((!piece->is_listed && !piece->is_in_header) ||
      (names->count && !has_text(names, piece->name)))
    return;
  Subject subject = {piece, piece_position(piece), .record = NULL};
  const char *file = subject.position.file, *obstacle = NULL;
  if (!is_wanted_file(choosing, file) ||
      link_piece(&run->link, NULL, piece, view, &obstacle) != piece ||
      (!g_str_equal(file, object->compilation->real_file) &&
       !is_first_copy(choosing, piece, subject.position)))
    return;
  vec_push(run->arena, &subject.roots, web_add(&run->web, piece, view));
  vec_each (at_exit, &run->link.at_exits)
    if (g_str_equal((*at_exit)->object->target, object->target))
      vec_push(run->arena, &subject.roots,
               web_add(&run->web, link_piece(&run->link, NULL, *at_exit, view, &obstacle), view));
  vec_push(run->arena, &run->subjects, subject);
}

static int compare_subjects(const void *left, const void *right) {
  const Subject *a = left, *b = right;
  Position p = a->position, q = b->position;
  int file_order = strcmp(p.file, q.file);
  if (file_order) return file_order;
  if (p.line != q.line) return p.line - q.line;
  if (p.column != q.column) return p.column - q.column;
  int name_order = strcmp(a->piece->name, b->piece->name);
  return name_order ? name_order
                    : (int)(a->piece->object->compilation - b->piece->object->compilation);
}

// Every option that `function_judge` reads, but for those that keep a run from using the cache.
static Digest digest_options(const Run *run) {
  const CheckOptions *options = run->options;
  const Question *question = &options->question;
  const int64_t numbers[] = {question->properties,         question->math_integers,
                             question->malloc_never_fails, options->names_are_entries,
                             options->infers_nothing,      options->infers_invariants,
                             options->uses_classical_vc,   options->explains,
                             question->wants_steps,        question->wants_pictures};
  GChecksum *sum = cache_key_start(&run->cache, "verdict");
  digest_add_bytes(sum, numbers, sizeof numbers);
  digest_add_texts(sum, &options->drivers);
  vec_each (pair, &options->pairs) {
    digest_add_text(sum, pair->acquire);
    digest_add_text(sum, pair->release);
  }
  return digest_finish(sum);
}

// Annotations are in no object, so what reaches one depends on the whole text of its units.
static void digest_sources(const Run *run, const Subject *subject, GChecksum *sum) {
  Arena *arena = arena_new();
  Objects units = slice_units(arena, &run->web, &subject->roots);
  vec_each (unit, &units) {
    run_digest_compilation(run, (*unit)->compilation, sum);
    vec_each (dependency, &(*unit)->dependencies) {
      digest_add_text(sum, dependency->path);
      digest_add(sum, &dependency->digest);
    }
  }
  arena_free(arena);
}

static void make_keys(Run *run) {
  web_make_keys(&run->web);
  Digest options = digest_options(run);
  vec_each (subject, &run->subjects) {
    GChecksum *sum = digest_start();
    digest_add(sum, &options);
    vec_each (root, &subject->roots) digest_add(sum, &run->web.nodes.items[*root].key);
    if (run->web.nodes.items[subject->roots.items[0]].is_annotated)
      digest_sources(run, subject, sum);
    subject->key = digest_finish(sum);
  }
}

static void check_names(const Choosing *choosing, Diagnostics *errors) {
  const Run *run = choosing->run;
  const CheckOptions *options = run->options;
  Arena *arena = run->arena;
  vec_each (file, &options->files) {
    const char *real = path_real(arena, *file);
    if (g_hash_table_contains(choosing->units, real)) continue;
    bool is_found = false;
    vec_each (subject, &run->subjects) is_found |= g_str_equal(subject->position.file, real);
    if (!is_found)
      vec_push(
          arena, errors,
          (Diagnostic){{.file = *file},
                       "the build neither compiles this file as C, nor uses a function of it"});
  }
  vec_each (name, &options->names) {
    bool is_found = false;
    vec_each (subject, &run->subjects) is_found |= g_str_equal(subject->piece->name, *name);
    if (!is_found)
      vec_push(arena, errors,
               (Diagnostic){{0}, arena_format(arena, "no function named '%s' is defined", *name)});
  }
  vec_each (pair, &options->pairs)
    if (!objects_have_function(&run->objects, pair->acquire))
      vec_push(
          arena, errors,
          (Diagnostic){{0}, arena_format(arena, "no function named '%s' is used", pair->acquire)});
}

void run_choose_subjects(Run *run, Diagnostics *errors) {
  g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) headers = g_hash_table_new(digest_hash, digest_equal);
  Choosing choosing = {run, units, named, headers};
  vec_each (compilation, &run->compilations)
    g_hash_table_add(units, (void *)compilation->real_file);
  vec_each (file, &run->options->files)
    g_hash_table_add(named, (void *)path_real(run->arena, *file));
  vec_each (object, &run->objects)
    if (*object && !(*object)->compilation->holds_contracts)
      vec_each (piece, &(*object)->pieces) consider(&choosing, piece);
  if (run->subjects.count)
    qsort(run->subjects.items, (size_t)run->subjects.count, sizeof(Subject), compare_subjects);
  check_names(&choosing, errors);
  make_keys(run);
}

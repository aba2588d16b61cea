// Gets each unit's object from the cache, or has a worker parse it.
#include "driver/project/paths.h"
#include "driver/project/progress.h"
#include "driver/project/run.h"
#include "driver/workers.h"
#include "report/record.h"

enum { PARSING_SECONDS = 600 };

typedef struct {
  int unit;
  Strings elsewhere;
} Request;

typedef struct {
  Run *run;
  VEC(Request) requests;
  ProgressBar bar;
} Parsing;

FrontOptions run_front_options(const Run *run) {
  const Question *question = &run->options->question;
  return (FrontOptions){.math_integers = question->math_integers,
                        .malloc_never_fails = question->malloc_never_fails,
                        .allocators = run->options->project.allocators};
}

void run_digest_compilation(const Run *run, const Compilation *compilation, GChecksum *sum) {
  digest_add_text(sum, compilation->file);
  digest_add_text(sum, compilation->real_file);
  digest_add_texts(sum, &compilation->flags);
  digest_add_number(sum, compilation->holds_contracts);
  digest_add_number(sum, run->options->question.math_integers);
  vec_each (allocator, &run->options->project.allocators) {
    digest_add_text(sum, allocator->pattern);
    digest_add_text(sum, allocator->model);
    digest_add_bytes(sum, allocator->arguments, sizeof allocator->arguments);
  }
  digest_add_text(sum, g_getenv("CPATH"));
  digest_add_text(sum, g_getenv("C_INCLUDE_PATH"));
}

static Digest unit_key(const Run *run, int unit) {
  GChecksum *sum = cache_key_start(&run->cache, "unit");
  run_digest_compilation(run, &run->compilations.items[unit], sum);
  return digest_finish(sum);
}

static Object *read_object(Run *run, int unit, void *bytes, size_t size) {
  g_ptr_array_add(run->buffers, bytes);
  Object *object = arena_one(run->arena, Object);
  Stream stream = stream_reading(run->arena, bytes, size);
  object_stream(&stream, object);
  object->compilation = &run->compilations.items[unit];
  return object;
}

static GByteArray *write_object(Object *object) {
  Stream stream = {.output = g_byte_array_new()};
  object_stream(&stream, object);
  return stream.output;
}

static void list_sources(Arena *arena, const Separate *separate, Object *object) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  object->search_folders = object->compilation->include_folders;
  vec_unshare(arena, &object->search_folders);
  vec_each (source, &separate->sources) {
    if (!g_hash_table_add(seen, (void *)source->path)) continue;
    vec_push(arena, &object->dependencies, (Dependency){.path = source->path});
    g_autofree char *name = g_path_get_dirname(source->path);
    char *folder = arena_string(arena, name);
    if (!source->is_system && g_hash_table_add(seen, folder))
      vec_push(arena, &object->search_folders, folder);
  }
}

static json_t *failure_of(const Run *run, const Diagnostics *errors) {
  json_t *records = json_array();
  vec_each (each, errors) {
    Diagnostic error = *each;
    if (error.position.file)
      error.position.file = path_below(run->here, path_real(run->arena, error.position.file));
    json_array_append_new(records, record_of_error(error));
  }
  return json_pack("{so}", "errors", records);
}

static json_t *parse_unit(void *context, int task) {
  const Parsing *parsing = context;
  const Request *request = &parsing->requests.items[task];
  Compilation *compilation = &parsing->run->compilations.items[request->unit];
  Arena *arena = arena_new();
  FrontOptions options = run_front_options(parsing->run);
  options.files = (Strings){&compilation->file, 1, 1};
  options.compiler_flags = compilation->flags;
  Separate separate = {.elsewhere = request->elsewhere,
                       .uses_prototypes = compilation->holds_contracts};
  Diagnostics errors = {0};
  json_t *result;
  if (compilation->failure)
    vec_push(arena, &errors, (Diagnostic){{.file = compilation->file}, compilation->failure});
  if (!errors.count && front_c_load_separate(arena, &options, &separate, &errors)) {
    Object object = {.compilation = compilation};
    list_sources(arena, &separate, &object);
    object_compile(arena, &separate, &object);
    g_autoptr(GByteArray) bytes = write_object(&object);
    g_autofree char *text = g_base64_encode(bytes->data, bytes->len);
    result = json_pack("{so}", "object", json_string_nocheck(text));
  } else {
    result = failure_of(parsing->run, &errors);
  }
  arena_free(arena);
  return result;
}

static json_t *fail_unit(void *context, int task, const char *reason) {
  const Parsing *parsing = context;
  const Run *run = parsing->run;
  Diagnostic error = {{.file = run->compilations.items[parsing->requests.items[task].unit].file},
                      arena_format(run->arena, "reading the file %s", reason)};
  return failure_of(run, &(Diagnostics){&error, 1, 1});
}

static void take_unit(void *context, int task, json_t *result, bool is_late) {
  (void)is_late;
  Parsing *parsing = context;
  Run *run = parsing->run;
  int unit = parsing->requests.items[task].unit;
  progress_bar_advance(&parsing->bar);
  run->objects.items[unit] = NULL;
  if (!record_text(result, "object")) {
    json_array_set(run->failures, (size_t)unit, json_object_get(result, "errors"));
    return;
  }
  size_t size;
  void *received = g_base64_decode(record_text(result, "object"), &size);
  Object *object = run->objects.items[unit] = read_object(run, unit, received, size);
  if (!stamps_take(&run->stamps, object)) return;
  g_autoptr(GByteArray) bytes = write_object(object);
  Digest key = unit_key(run, unit);
  run->statistics.unstored += !cache_write(&run->cache, &key, bytes->data, bytes->len);
}

static void parse_requested(Parsing *parsing) {
  Run *run = parsing->run;
  parsing->bar = progress_bar_start("reading", parsing->requests.count);
  Tasks tasks = {parsing->requests.count, parsing, parse_unit, fail_unit, NULL};
  workers_run_unordered(
      &tasks, (WorkerLimits){run->options->jobs, PARSING_SECONDS, WORKER_MEGABYTES}, take_unit);
  progress_bar_end(&parsing->bar);
  run->statistics.parsed += parsing->requests.count;
  parsing->requests.count = 0;
}

static Object *recall_object(Run *run, int unit) {
  if (run->compilations.items[unit].failure) return NULL;
  Digest key = unit_key(run, unit);
  size_t size;
  char *bytes = cache_read(&run->cache, &key, &size);
  Object *object = bytes ? read_object(run, unit, bytes, size) : NULL;
  return object && stamps_match(&run->stamps, object) ? object : NULL;
}

static bool are_equal(const Strings *a, const Strings *b) {
  for (int i = 0; i < MIN(a->count, b->count); i++)
    if (!g_str_equal(a->items[i], b->items[i])) return false;
  return a->count == b->count;
}

// A unit is first lowered as if no other defined a function of the library. The few for which that
// is wrong are lowered again, which may make them use more such functions.
void run_load_units(Run *run) {
  Parsing parsing = {.run = run};
  for (int unit = 0; unit < run->compilations.count; unit++) {
    json_array_append_new(run->failures, json_array());
    vec_push(run->arena, &run->objects, recall_object(run, unit));
    if (!run->objects.items[unit]) vec_push(run->arena, &parsing.requests, (Request){.unit = unit});
  }
  for (;;) {
    parse_requested(&parsing);
    link_objects(run->arena, &run->objects, &run->link);
    for (int unit = 0; unit < run->objects.count; unit++) {
      const Object *object = run->objects.items[unit];
      if (!object) continue;
      Strings elsewhere = link_find_elsewhere(&run->link, object);
      if (!are_equal(&elsewhere, &object->elsewhere))
        vec_push(run->arena, &parsing.requests, (Request){unit, elsewhere});
    }
    if (!parsing.requests.count) return;
    link_free(&run->link);
  }
}

#include "front/smallfoot/front.h"

#include "base/file.h"
#include "front/smallfoot/lower.h"

#include <glib.h>

enum { LARGEST_FILE_MEGABYTES = 16 };

extern const char library_smallfoot[];

static Scanner open_file(Rejection *rejection, const char *file) {
  FileText read = file_read(rejection->arena, file, LARGEST_FILE_MEGABYTES);
  if (read.error) reject(rejection, (Position){.file = file}, "%s", read.error);
  return scanner_start(rejection, file, read.text, read.length);
}

static void lay_out_record(Lowering *lowering) {
  const Source *source = lowering->source;
  Layout *word = lowering->word = arena_one(lowering->arena, Layout);
  Layout *record = lowering->record = arena_one(lowering->arena, Layout);
  *word = (Layout){
      LAYOUT_SCALAR, "value", WORD_BYTES, {SCALAR_POINTER, 8 * WORD_BYTES}, .target = record};
  *record = (Layout){LAYOUT_STRUCT, "record", .size = WORD_BYTES};
  lowering->offsets = arena_array(lowering->arena, int, source->names.count);
  memset(lowering->offsets, -1, sizeof(int) * (size_t)source->names.count);
  vec_each (field, &source->fields) {
    int offset = lowering->offsets[*field] = WORD_BYTES * record->fields.count;
    vec_push(lowering->arena, &record->fields,
             (Field){source_text(source, *field), offset, 0, word});
    record->size = offset + WORD_BYTES;
  }
}

static Program *lower_program(Lowering lowering, bool leaves_invariants_open) {
  lowering.program = arena_one(lowering.arena, Program);
  *lowering.program = (Program){lowering.arena, .pointer_bits = 8 * WORD_BYTES};
  lay_out_record(&lowering);
  if (leaves_invariants_open) lowering.vocabulary = lower_vocabulary(&lowering);
  vec_each (procedure, &lowering.source->procedures) lower_procedure(&lowering, *procedure);
  return lowering.program;
}

// The two meanings of a two-way segment agree where nothing comes before it.
static bool has_two_readings(const Source *source) {
  vec_each (call, &source->predicate_calls) {
    const Phrase *before = (*call)->parts.count == 4 ? (*call)->parts.items[2] : NULL;
    if (before && (before->kind != PHRASE_NUMBER || before->number)) return true;
  }
  return false;
}

static Program *load(Source *source, const char *file, bool leaves_invariants_open) {
  source_parse_definitions(
      source, scanner_start(source->rejection, NULL, library_smallfoot, strlen(library_smallfoot)));
  source_parse_program(source, open_file(source->rejection, file));
  source_resolve(source);
  Lowering first = {source, source->arena, .conducts = sharing_analyse(source)}, second = first;
  second.is_second_reading = true;
  if (has_two_readings(source)) first.other_reading = lower_program(second, leaves_invariants_open);
  return lower_program(first, leaves_invariants_open);
}

static Program *try_to_load(Source *source, const char *file, bool leaves_invariants_open) {
  if (setjmp(source->rejection->exit)) return NULL;
  return load(source, file, leaves_invariants_open);
}

Program *front_smallfoot_load(Arena *arena, const char *file, bool leaves_invariants_open,
                              Diagnostics *errors) {
  Rejection rejection = {.arena = arena};
  g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);
  Source source = {arena, &rejection, .indexes = indexes};
  Program *program = try_to_load(&source, file, leaves_invariants_open);
  if (!program) vec_push(arena, errors, rejection.error);
  return program;
}

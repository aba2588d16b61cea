#include "report/witness.h"

#include "base/file.h"
#include "report/record.h"

#include <glib.h>
#include <yaml.h>

enum { LARGEST_FILE_MEGABYTES = 1024 };

json_t *witness_location(Position position, const Function *function) {
  json_t *location =
      json_pack("{so si}", "file_name", record_string(position.file), "line", position.line);
  if (position.column) json_object_set_new(location, "column", json_integer(position.column));
  if (function) json_object_set_new(location, "function", record_string(function->name));
  return location;
}

static json_t *task_object(Arena *arena, const Program *program, Strings files,
                           const char *specification) {
  json_t *names = json_array(), *hashes = json_object();
  vec_each (file, &files) {
    FileText read = file_read(arena, *file, LARGEST_FILE_MEGABYTES);
    g_autofree char *hash = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)read.text, read.error ? 0 : read.length);
    json_t *name = record_string(*file);
    json_object_set_new(hashes, json_string_value(name), json_string(hash));
    json_array_append_new(names, name);
  }
  return json_pack("{so so ss ss ss}", "input_files", names, "input_file_hashes", hashes,
                   "specification", specification, "data_model",
                   program->pointer_bits == 32 ? "ILP32" : "LP64", "language", "C");
}

json_t *witness_make(Arena *arena, const Program *program, const Judgement *judgement,
                     Strings files, const char *specification, const char **failure) {
  bool is_refuted = judgement->verdict == VERDICT_REFUTED;
  if (is_refuted && !judgement->counterexample) {
    *failure = "this refutation has no execution";
    return NULL;
  }
  json_t *content = is_refuted ? witness_segments(arena, program, judgement)
                               : witness_transition_invariants(arena, judgement);
  if (!content) {
    *failure = "the endless run repeats no statement that a waypoint can name";
    return NULL;
  }
  bool is_about_ending = is_refuted ? judgement->findings.items[0].property == PROPERTY_TERMINATION
                                    : judgement->ranking != NULL;
  g_autofree char *uuid = g_uuid_string_random();
  g_autoptr(GDateTime) now = g_date_time_new_now_utc();
  g_autofree char *time = g_date_time_format(now, "%FT%TZ");
  json_t *metadata =
      json_pack("{ss ss ss s{ss ss} so}", "format_version", is_about_ending ? "2.1" : "2.0", "uuid",
                uuid, "creation_time", time, "producer", "name", "Surefoot", "version",
                SUREFOOT_VERSION, "task", task_object(arena, program, files, specification));
  return json_pack("[{ss so so}]", "entry_type",
                   is_refuted ? "violation_sequence" : "invariant_set", "metadata", metadata,
                   "content", content);
}

static int add_scalar(yaml_document_t *document, const char *text, bool is_quoted) {
  return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                  is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                            : YAML_ANY_SCALAR_STYLE);
}

// Strings are quoted, so that "2.0" and "true" stay strings.
static int add_node(yaml_document_t *document, json_t *value) {
  if (json_is_string(value)) return add_scalar(document, json_string_value(value), true);
  if (json_is_integer(value)) {
    g_autofree char *digits = g_strdup_printf("%d", (int)json_integer_value(value));
    return add_scalar(document, digits, false);
  }
  int node = json_is_array(value)
                 ? yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE)
                 : yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
  size_t index;
  json_t *item;
  json_array_foreach (value, index, item)
    yaml_document_append_sequence_item(document, node, add_node(document, item));
  for (void *it = json_object_iter(value); it; it = json_object_iter_next(value, it)) {
    int key = add_scalar(document, json_object_iter_key(it), false);
    yaml_document_append_mapping_pair(document, node, key,
                                      add_node(document, json_object_iter_value(it)));
  }
  return node;
}

bool witness_print(FILE *stream, const json_t *witness) {
  yaml_document_t document;
  yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
  add_node(&document, (json_t *)witness);
  yaml_emitter_t emitter;
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output_file(&emitter, stream);
  yaml_emitter_set_unicode(&emitter, true);
  yaml_emitter_set_width(&emitter, -1);
  bool is_written = yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter);
  yaml_emitter_delete(&emitter);
  return is_written;
}

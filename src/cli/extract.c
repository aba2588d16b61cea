#include "extract/extract.h"
#include "cli/command.h"
#include "front/whyml/front.h"
#include "report/record.h"

#include <errno.h>

static Status fail(Diagnostic error) {
  json_t *record = record_of_error(error);
  text_error(text_output(stderr), json_object_get(record, "error"));
  json_decref(record);
  return STATUS_ERROR;
}

static Strings strings_of(char **words) {
  return (Strings){(const char **)words, words ? (int)g_strv_length(words) : 0, 0};
}

static Status save(Arena *arena, const char *path, const char *text) {
  FILE *stream = fopen(path, "w");
  bool is_written = stream && fputs(text, stream) >= 0;
  if (stream && fclose(stream) == 0 && is_written) return STATUS_PROVED;
  return fail((Diagnostic){{.file = path},
                           arena_format(arena, "cannot write this: %s", g_strerror(errno))});
}

Status command_extract(Arena *arena, char *const *words) {
  g_autofree char *language = NULL, *output = NULL;
  g_auto(GStrv) folders = NULL, names = NULL;
  const GOptionEntry table[] = {
      {"to", 0, 0, G_OPTION_ARG_FILENAME, &language, "Write ocaml or c", "LANGUAGE"},
      {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &names,
       "Extract only this module or function, and what it needs", "NAME"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to FILE, not to standard output",
       "FILE"},
      {"library", 'L', 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
       "Look for WhyML modules in DIR first", "DIR"},
      G_OPTION_ENTRY_NULL};
  Usage usage = {
      "extract", "--to LANGUAGE FILE.mlw",
      "Translates the programs of a WhyML file to OCaml or C, without their ghost code.\n"
      "It checks types and aliases; 'surefoot check' does the proofs.",
      "0 extracted, 2 bad usage or input, or something cannot be extracted", table};
  Strings files = {0};
  Status status;
  if (!command_parse(arena, &usage, words, &files, &status)) return status;
  bool is_c = g_strcmp0(language, "c") == 0;
  if (!is_c && g_strcmp0(language, "ocaml") != 0)
    return command_refuse("'extract' needs --to ocaml or --to c");
  if (files.count != 1) return command_refuse("'extract' takes one WhyML file");
  ExtractRequest request = {is_c ? EXTRACT_C : EXTRACT_OCAML, files.items[0], strings_of(names)};
  Diagnostics errors = {0};
  const MlProgram *program = front_whyml_load(arena, request.file, strings_of(folders), &errors);
  if (!program) return fail(errors.items[0]);
  Diagnostic error;
  const char *text = extract_program(program, &request, &error);
  if (!text) return fail(error);
  if (output) return save(arena, output, text);
  fputs(text, stdout);
  return STATUS_PROVED;
}

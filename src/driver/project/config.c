#include "driver/project/config.h"

#include "base/file.h"
#include "driver/project/paths.h"

#include <glib.h>
#include <yaml.h>

// libyaml takes time quadratic in the depth of brackets.
enum { MOST_MEGABYTES = 1, MOST_BRACKETS = 1000 };

typedef struct {
  Arena *arena;
  CheckOptions *options;
  Diagnostics *errors;
  const char *path, *folder;
  yaml_document_t document;
  Properties properties;
  const char *model; // of the allocators being read
} Config;

typedef void ItemReader(Config *config, const yaml_node_t *node, const char *text);

__attribute__((format(printf, 3, 4))) static void complain(Config *config, yaml_mark_t mark,
                                                           const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vec_push(config->arena, config->errors,
           (Diagnostic){{config->path, (int)mark.line + 1, (int)mark.column + 1},
                        arena_vformat(config->arena, format, arguments)});
  va_end(arguments);
}

// NULL unless the node is a scalar.
static const char *text_of(const yaml_node_t *node) {
  return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool is_empty(const yaml_node_t *node) { return text_of(node) && !*text_of(node); }

// A list, or one item alone.
static void read_items(Config *config, const yaml_node_t *node, ItemReader *read) {
  if (node->type != YAML_SEQUENCE_NODE) {
    if (!text_of(node)) complain(config, node->start_mark, "expected a list");
    else if (!is_empty(node)) read(config, node, text_of(node));
    return;
  }
  for (const int *at = node->data.sequence.items.start; at < node->data.sequence.items.top; at++) {
    const yaml_node_t *item = yaml_document_get_node(&config->document, *at);
    if (text_of(item) && !is_empty(item)) read(config, item, text_of(item));
    else complain(config, item->start_mark, "expected a name");
  }
}

static void read_pairs(Config *config, const yaml_node_t *node, ItemReader *read) {
  if (node->type != YAML_MAPPING_NODE) {
    if (!is_empty(node))
      complain(config, node->start_mark, "expected lines of the form 'key: value'");
    return;
  }
  const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
  for (; pair < node->data.mapping.pairs.top && !config->errors->count; pair++) {
    const yaml_node_t *key = yaml_document_get_node(&config->document, pair->key);
    read(config, yaml_document_get_node(&config->document, pair->value),
         text_of(key) ? text_of(key) : "");
  }
}

// A misspelt path would leave functions unjudged in silence.
static const char *pattern_of(Config *config, const yaml_node_t *node, const char *text,
                              bool must_exist) {
  g_autofree char *path = g_canonicalize_filename(text, config->folder);
  bool is_plain = !strpbrk(text, "*?[");
  if (must_exist && is_plain && !g_file_test(path, G_FILE_TEST_EXISTS))
    complain(config, node->start_mark, "there is no file or folder '%s'", text);
  const char *real = path_real(config->arena, path);
  size_t literal = is_plain                                 ? strlen(real)
                   : g_str_has_prefix(real, config->folder) ? strlen(config->folder)
                                                            : 0;
  g_autoptr(GString) pattern = g_string_new("");
  for (size_t i = 0; real[i]; i++) {
    if (i < literal && strchr("*?[\\", real[i])) g_string_append_c(pattern, '\\');
    g_string_append_c(pattern, real[i]);
  }
  return arena_string(config->arena, pattern->str);
}

static void read_path(Config *config, const yaml_node_t *node, const char *text) {
  vec_push(config->arena, &config->options->project.paths, pattern_of(config, node, text, true));
}

static void read_excluded(Config *config, const yaml_node_t *node, const char *text) {
  vec_push(config->arena, &config->options->project.excluded,
           pattern_of(config, node, text, false));
}

static void read_contract_file(Config *config, const yaml_node_t *node, const char *text) {
  const char *path = path_absolute(config->arena, config->folder, text);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    complain(config, node->start_mark, "there is no file '%s'", text);
  vec_push(config->arena, &config->options->project.contract_files, path_real(config->arena, path));
}

static void read_property(Config *config, const yaml_node_t *node, const char *text) {
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    if (g_str_equal(text, property_name(property))) {
      config->properties |= 1U << property;
      return;
    }
  complain(config, node->start_mark, "unknown property '%s'; 'surefoot --help' lists them", text);
}

// NAME, or NAME(I) or NAME(I, J) with the places of the arguments.
static void read_allocator(Config *config, const yaml_node_t *node, const char *text) {
  g_autoptr(GRegex) form =
      g_regex_new("^([\\w.*>-]+)(?: *\\( *([1-9]) *(?:, *([1-9]) *)?\\))?$", 0, 0, NULL);
  g_auto(GStrv) parts = g_regex_split(form, text, 0);
  int places = (int)g_strv_length(parts) - 3;
  bool takes_two = g_str_equal(config->model, "calloc") || g_str_equal(config->model, "realloc");
  if (places < 0 || (places == 1 && takes_two) ||
      (places == 2 && (g_str_equal(config->model, "free") || *parts[2] == *parts[3]))) {
    complain(config, node->start_mark,
             "expected a name, as hooks.allocate, or one with the places of the arguments of %s, "
             "as \"%s\"",
             config->model, takes_two ? "get(2, 3)" : "get(2)");
    return;
  }
  g_autoptr(GString) pattern = g_string_new(parts[1]);
  g_string_replace(pattern, "->", ".", 0);
  Allocator allocator = {
      arena_string(config->arena, pattern->str), config->model, {1, takes_two ? 2 : 0}};
  for (int i = 0; i < places; i++) allocator.arguments[i] = *parts[2 + i] - '0';
  vec_push(config->arena, &config->options->project.allocators, allocator);
}

static void read_allocators(Config *config, const yaml_node_t *node, const char *model) {
  static const char *const models[] = {"malloc", "calloc", "realloc", "free", NULL};
  config->model = arena_string(config->arena, model);
  if (g_strv_contains(models, model)) read_items(config, node, read_allocator);
  else complain(config, node->start_mark, "'%s' is none of malloc, calloc, realloc, free", model);
}

static void read_setting(Config *config, const yaml_node_t *node, const char *key) {
  if (g_str_equal(key, "paths")) read_items(config, node, read_path);
  else if (g_str_equal(key, "exclude")) read_items(config, node, read_excluded);
  else if (g_str_equal(key, "properties")) read_items(config, node, read_property);
  else if (g_str_equal(key, "contracts")) read_items(config, node, read_contract_file);
  else if (g_str_equal(key, "allocators")) read_pairs(config, node, read_allocators);
  else
    complain(config, node->start_mark,
             "unknown key '%s'; the keys are paths, exclude, properties, allocators, contracts",
             key);
}

static void read_text(Config *config, FileText file) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char *)file.text, file.length);
  for (bool has_more = true; has_more && !config->errors->count;) {
    if (!yaml_parser_load(&parser, &config->document)) {
      complain(config, parser.problem_mark, "this is not YAML: %s", parser.problem);
      break;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&config->document);
    has_more = root;
    if (root) read_pairs(config, root, read_setting);
    yaml_document_delete(&config->document);
  }
  yaml_parser_delete(&parser);
}

// NULL if there is none.
static const char *find_config(Arena *arena, const ProjectOptions *project) {
  if (project->config_file) return project->config_file;
  const char *candidates[] = {"surefoot.yml",
                              arena_format(arena, "%s/surefoot.yml", project->build_folder),
                              arena_format(arena, "%s/../surefoot.yml", project->build_folder)};
  for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
    if (g_file_test(candidates[i], G_FILE_TEST_EXISTS)) return candidates[i];
  return NULL;
}

void config_read(Arena *arena, CheckOptions *options, Diagnostics *errors) {
  const char *path = find_config(arena, &options->project);
  if (!path) return;
  FileText file = file_read(arena, path, MOST_MEGABYTES);
  int brackets = 0;
  for (size_t i = 0; i < file.length; i++) brackets += file.text[i] == '[' || file.text[i] == '{';
  if (brackets > MOST_BRACKETS)
    file.error = arena_format(arena, "the file has more than %d brackets", MOST_BRACKETS);
  if (file.error) {
    vec_push(arena, errors, (Diagnostic){{.file = path}, file.error});
    return;
  }
  g_autofree char *folder = g_path_get_dirname(path);
  Config config = {arena, options, errors, path, path_real(arena, folder), .model = NULL};
  read_text(&config, file);
  if (config.properties && !options->project.has_properties)
    options->question.properties = config.properties | (unsigned)options->question.has_pairs
                                                           << PROPERTY_CONTRACTS;
}

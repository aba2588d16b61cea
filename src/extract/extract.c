// Chooses what to extract, and holds the helpers of both writers.
#include "extract/extract.h"

#include "extract/extraction.h"

#include <gmp.h>

GHashTable *extraction_table(Extraction *extraction, bool has_string_keys) {
  GHashTable *table =
      has_string_keys ? g_hash_table_new(g_str_hash, g_str_equal) : g_hash_table_new(NULL, NULL);
  g_ptr_array_add(extraction->tables, table);
  return table;
}

GString *extraction_text(Extraction *extraction) {
  GString *text = g_string_new(NULL);
  g_ptr_array_add(extraction->texts, text);
  return text;
}

void extraction_refuse(Extraction *extraction, Position position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *reason = arena_vformat(extraction->arena, format, arguments);
  va_end(arguments);
  const char *name = extraction->current->name;
  reject(&extraction->failure, position, "cannot extract '%s': %s", name ? name : "_", reason);
}

static const char *sign_word(char sign) {
  static const char signs[] = "+-*/%<>=![.:&|^~@#$?\\";
  static const char *const words[] = {"plus",   "minus", "times",    "slash", "percent", "less",
                                      "more",   "equal", "bang",     "at",    "dot",     "colon",
                                      "and",    "or",    "hat",      "tilde", "arobase", "hash",
                                      "dollar", "query", "backslash"};
  const char *found = strchr(signs, sign);
  return found ? words[found - signs] : NULL;
}

const char *extraction_identifier(Extraction *extraction, const char *name) {
  if (!name) return "v";
  if (*name == '\'') name++;
  g_autoptr(GString) text = g_string_new(g_ascii_isalpha(*name) || *name == '_' ? "" : "op");
  for (; *name; name++) {
    if (sign_word(*name)) g_string_append_printf(text, "_%s", sign_word(*name));
    else if (*name != ']') g_string_append_c(text, g_ascii_isalnum(*name) ? *name : '_');
  }
  return arena_string(extraction->arena, text->str);
}

const char *extraction_claim(Extraction *extraction, GHashTable *taken, GHashTable *others,
                             const char *stem) {
  // A stem's entry holds the last number tried, so that many namesakes cost no search.
  int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(taken, stem)), 1);
  const char *name = stem;
  while (g_hash_table_contains(taken, name) || (others && g_hash_table_contains(others, name)))
    name = arena_format(extraction->arena, "%s_%d", stem, ++number);
  g_hash_table_insert(taken, (char *)name, NULL);
  if (number > 1) g_hash_table_insert(taken, (char *)stem, GINT_TO_POINTER(number));
  return name;
}

void extraction_reserve(Extraction *extraction, GHashTable *taken, const char *words) {
  g_auto(GStrv) all = g_strsplit(words, " ", -1);
  for (char **word = all; *word; word++)
    g_hash_table_insert(taken, arena_string(extraction->arena, *word), NULL);
}

bool extraction_is_undefined(const MlNode *node) {
  if (node->kind == ML_FUNCTION) return !node->b;
  const MlNode *value = node->a;
  if (value->kind == ML_CALL && value->items.count == 1) value = value->items.items[0]; // val ref
  return value->kind == ML_BLOCK && value->flags & ML_IS_ASSUMED;
}

bool extraction_is_tuple(FoSort *sort) {
  const MlSymbol *type = ml_type_of(sort);
  return type && !type->definition;
}

bool extraction_is_void(FoSort *sort, MlMask mask) {
  if (!extraction_is_tuple(sort)) return mask == ML_ALL_GHOST;
  for (int i = 0; i < fo_sort_head(sort)->arguments.count; i++)
    if (!mask_hides(mask, i)) return false;
  return true;
}

const MlNode *extraction_range(FoSort *sort) {
  const MlSymbol *type = ml_type_of(sort);
  return type && type->literal && type->definition->a->kind == ML_RANGE ? type->definition->a
                                                                        : NULL;
}

static bool number_fits(const char *digits, int bits, bool is_signed) {
  mpz_t number;
  mpz_init_set_str(number, digits, 10);
  bool is_negative = mpz_sgn(number) < 0;
  if (is_negative) mpz_com(number, number);
  bool fits = (is_signed || !is_negative) && (int)mpz_sizeinbase(number, 2) <= bits - is_signed;
  mpz_clear(number);
  return fits;
}

bool extraction_range_fits(const MlNode *range, int bits, bool is_signed) {
  return number_fits(range->a->name, bits, is_signed) &&
         number_fits(range->b->name, bits, is_signed);
}

static bool is_named(const char *name, const MlSymbol *symbol) {
  const char *module = symbol->module->name;
  if (g_strcmp0(name, module) == 0 || g_strcmp0(name, symbol->name) == 0) return true;
  size_t length = module ? strlen(module) : 0;
  return length && strncmp(name, module, length) == 0 && name[length] == '.' &&
         g_strcmp0(name + length + 1, symbol->name) == 0;
}

// `node` is a function or a global variable. What a clone of a library brings, and what stands for
// a replaced `val`, is extracted only where it is used.
static void consider(Extraction *extraction, const ExtractRequest *request, MlNode *declaration,
                     MlNode *node, bool *is_found) {
  const MlSymbol *symbol = node->symbol;
  g_hash_table_insert(extraction->declarations, node->symbol, declaration);

  if (symbol->module->library || symbol_is_ghost(symbol) || extraction_is_undefined(node) ||
      node->flags & ML_IS_REFINEMENT || strcmp(symbol->position.file, request->file) != 0)
    return;
  bool is_chosen = !request->names.count;
  for (int i = 0; i < request->names.count; i++)
    if (is_named(request->names.items[i], symbol)) is_chosen = is_found[i] = true;
  if (is_chosen) vec_push(extraction->arena, &extraction->roots, node);
}

static void choose_roots(Extraction *extraction, const ExtractRequest *request) {
  bool *is_found = arena_array(extraction->arena, bool, request->names.count + 1);
  vec_each (module, &extraction->program->modules)
    vec_each (declaration, &(*module)->declarations) {
      if ((*declaration)->kind == ML_MATCH)
        consider(extraction, request, *declaration, *declaration, is_found);
      if ((*declaration)->kind == ML_DEFINE)
        vec_each (function, &(*declaration)->items)
          consider(extraction, request, *declaration, *function, is_found);
    }
  Position file = {.file = request->file};
  for (int i = 0; i < request->names.count; i++)
    if (!is_found[i])
      reject(&extraction->failure, file, "nothing named '%s' has a program to extract",
             request->names.items[i]);
  if (!extraction->roots.count)
    reject(&extraction->failure, file,
           "nothing to extract: the file has only logic, ghost code and 'val's");
}

static const char *try_extracting(Extraction *extraction, const ExtractRequest *request) {
  if (setjmp(extraction->failure.exit)) return NULL;
  choose_roots(extraction, request);
  return request->language == EXTRACT_OCAML ? ocaml_write(extraction) : c_write(extraction);
}

static void free_text(void *text) { g_string_free(text, TRUE); }

const char *extract_program(const MlProgram *program, const ExtractRequest *request,
                            Diagnostic *error) {
  Arena *arena = program->logic->arena;
  g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
  g_autofree char *source = g_path_get_basename(request->file);
  g_strcanon(source, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-. ", '_');
  Extraction extraction = {arena, program, source, {.arena = arena}, .tables = tables, texts};
  extraction.declarations = extraction_table(&extraction, false);
  const char *text = try_extracting(&extraction, request);
  *error = extraction.failure.error;
  return text;
}

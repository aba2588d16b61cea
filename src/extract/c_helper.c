// The support code that extracted C calls.
#include "extract/c_writer.h"

// In these @ is the prefix, $T a type's name, and $E the type of its elements.
static const char allocator[] =
    "// Each thread keeps its blocks on a stack. @_release(mark) frees those that were\n"
    "// allocated since @_mark() returned `mark`.\n"
    "typedef union @_block {\n"
    "  union @_block *earlier;\n"
    "  max_align_t alignment;\n"
    "} @_block;\n\n"
    "static _Thread_local @_block *@_newest;\n\n"
    "void *@_mark(void) { return @_newest; }\n\n"
    "void @_release(void *mark) {\n"
    "  while (@_newest != mark) {\n"
    "    @_block *block = @_newest;\n"
    "    @_newest = block->earlier;\n"
    "    free(block);\n"
    "  }\n"
    "}\n\n"
    "static inline void *@_allocate(uint64_t count, size_t size) {\n"
    "  if (count > (PTRDIFF_MAX - sizeof(@_block)) / size) abort();\n"
    "  @_block *block = malloc(sizeof *block + count * size);\n"
    "  if (!block) abort();\n"
    "  block->earlier = @_newest;\n"
    "  @_newest = block;\n"
    "  return block + 1;\n"
    "}\n\n";

static const struct {
  const char *name, *needs, *text;
} helpers[] = {
    {"remainder", NULL,
     "$T_t $T_remainder($T_t a, $T_t b) {\n"
     "  return b < 1 && b + 1 == 0 ? 0 : a % b;\n"},
    {"udiv", NULL, "$T_t $T_udiv($T_t a, $T_t b) {\n  return b ? a / b : ($T_t)-1;\n"},
    {"urem", NULL, "$T_t $T_urem($T_t a, $T_t b) {\n  return b ? a % b : a;\n"},
    {"lsl", NULL, "$T_t $T_lsl($T_t a, $T_t n) {\n  return n < 8 * sizeof a ? 1u * a << n : 0;\n"},
    {"lsr", NULL, "$T_t $T_lsr($T_t a, $T_t n) {\n  return n < 8 * sizeof a ? a >> n : 0;\n"},
    {"new", NULL,
     "$E*$T_new($Evalue) {\n"
     "  $E*object = @_allocate(1, sizeof *object);\n"
     "  *object = value;\n"
     "  return object;\n"},
    {"fill", NULL,
     "void $T_fill($T a, int64_t start, int64_t count, $Evalue) {\n"
     "  for (int64_t i = 0; i < count; i++) a.items[start + i] = value;\n"},
    {"make", "fill",
     "$T $T_make(int64_t length, $Evalue) {\n"
     "  $T a = {length, @_allocate(length, sizeof value)};\n"
     "  $T_fill(a, 0, length, value);\n"
     "  return a;\n"},
    {"blit", NULL,
     "void $T_blit($T a, int64_t from, $T b, int64_t to, int64_t count) {\n"
     "  if (count) memmove(b.items + to, a.items + from, count * sizeof *a.items);\n"},
    {"self_blit", "blit",
     "void $T_self_blit($T a, int64_t from, int64_t to, int64_t count) {\n"
     "  $T_blit(a, from, a, to, count);\n"},
    {"sub", "blit",
     "$T $T_sub($T a, int64_t from, int64_t count) {\n"
     "  $T b = {count, @_allocate(count, sizeof *a.items)};\n"
     "  $T_blit(a, from, b, 0, count);\n"
     "  return b;\n"},
    {"copy", "sub", "$T $T_copy($T a) {\n  return $T_sub(a, 0, a.length);\n"},
    {"append", "blit",
     "$T $T_append($T a, $T b) {\n"
     "  $T c = {a.length + b.length, @_allocate(a.length + b.length, sizeof *a.items)};\n"
     "  $T_blit(a, 0, c, 0, a.length);\n"
     "  $T_blit(b, 0, c, a.length, b.length);\n"
     "  return c;\n"},
};

void c_put_allocator(const CWriter *writer, GString *text) {
  g_autoptr(GString) own = g_string_new(allocator);
  g_string_replace(own, "@", writer->prefix, 0);
  g_string_append(text, own->str);
}

void c_need_helper(CWriter *writer, const CType *type, const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++) {
    char *full = c_format(writer, "%s_%s", type->name, name);
    if (strcmp(helpers[i].name, name) != 0 || !g_hash_table_add(writer->helpers, full)) continue;
    if (g_hash_table_contains(writer->globals, full) || g_hash_table_contains(writer->locals, full))
      c_refuse(writer, "the name '%s' is needed for support code", full);
    g_hash_table_insert(writer->globals, full, NULL);
    if (helpers[i].needs) c_need_helper(writer, type, helpers[i].needs);
    g_autoptr(GString) text = g_string_new(helpers[i].text);
    writer->allocates |= g_string_replace(text, "@", writer->prefix, 0) > 0;
    g_string_replace(text, "$T", type->name, 0);
    g_string_replace(text, "$E",
                     type->element ? type->element->text : c_format(writer, "%s ", type->name), 0);
    g_string_append_printf(writer->declarations, "static inline %s}\n\n", text->str);
  }
}

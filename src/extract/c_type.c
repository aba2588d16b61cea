// What types and names become in C.
#include "extract/c_writer.h"
#include "extract/primitives.h"

enum { LONGEST_NAME = 60, LONGEST_KEY = 4000 };

static const char reserved_words[] =
    " alignas alignof asm auto bool break case char const constexpr continue default do double "
    "else enum extern false float for goto if inline int linux long main nullptr register restrict "
    "return short signed sizeof static static_assert struct switch thread_local true typedef "
    "typeof "
    "union unix unsigned void volatile while abort free malloc memmove tag ";

static const char *identifier(CWriter *writer, const char *name) {
  name = extraction_identifier(writer->extraction, name);
  bool is_reserved = strstr(reserved_words, c_format(writer, " %s ", name)) ||
                     g_str_has_suffix(name, "_t") || *name == '_';
  return is_reserved ? c_format(writer, "%s%s_", *name == '_' ? "u" : "", name) : name;
}

static FoSort *closed(const CWriter *writer, FoSort *sort) {
  return fo_sort_head(
      fo_sort_instantiate(writer->extraction->program->logic, sort, writer->instance));
}

const char *c_sort_key(CWriter *writer, FoSort *sort) {
  sort = closed(writer, sort);
  if (!sort->type) return "_";
  const char *key = c_format(writer, "(%d", sort->type->id);
  vec_each (argument, &sort->arguments)
    key = c_format(writer, "%s%s", key, c_sort_key(writer, *argument));
  if (strlen(key) > LONGEST_KEY)
    c_refuse(writer, "its types grow without bound, and C needs a copy of the code for each");
  return c_format(writer, "%s)", key);
}

static const char *claim_global(CWriter *writer, const char *stem) {
  return extraction_claim(writer->extraction, writer->globals, writer->locals,
                          c_format(writer, "%.*s", LONGEST_NAME, stem));
}

static const char *with_arguments(CWriter *writer, const char *stem, FoSorts arguments,
                                  MlMask mask) {
  for (int i = 0; i < arguments.count; i++)
    if (!mask_hides(mask, i % 64) && closed(writer, arguments.items[i])->type)
      stem = c_format(writer, "%s_%s", stem, closed(writer, arguments.items[i])->type->name);
  return claim_global(writer, extraction_identifier(writer->extraction, stem));
}

const char *c_global_name(CWriter *writer, const MlSymbol *symbol, FoSorts arguments) {
  const char *module = symbol->module->name ? symbol->module->name : "Top";
  return with_arguments(
      writer,
      c_format(writer, "%s_%s", module, extraction_identifier(writer->extraction, symbol->name)),
      arguments, 0);
}

const char *c_local_name(CWriter *writer, const char *name) {
  return extraction_claim(writer->extraction, writer->locals, writer->globals,
                          identifier(writer, name));
}

const char *c_member(CWriter *writer, const MlSymbol *field, int index) {
  if (!field) return c_format(writer, "part%d", index + 1);
  const char *source = field->name ? field->name : field->owner->name;
  const char *name = identifier(writer, source);
  // A quote becomes an underscore, and a reserved word gets one, but names must stay apart.
  if (strchr(source, '\'') || g_str_has_suffix(source, "_"))
    name = c_format(writer, "Field%s_%u", name, g_str_hash(source));
  return field->name ? name : c_format(writer, "%s_%d", name, field->index + 1);
}

static CType integer_type(CWriter *writer, const MlNode *range) {
  for (int bits = 8; bits <= 64; bits *= 2)
    for (int is_signed = 0; is_signed < 2; is_signed++)
      if (extraction_range_fits(range, bits, is_signed)) {
        const char *name = c_format(writer, "%sint%d", is_signed ? "" : "u", bits);
        return (CType){C_SCALAR, name, .text = c_format(writer, "%s_t ", name)};
      }
  c_refuse(writer, "the range from %s to %s needs more than 64 bits", range->a->name,
           range->b->name);
}

// The members of a struct, each once.
typedef struct {
  GString *text;
  GHashTable *names;
  bool has_pointer;
} Members;

static Members new_members(CWriter *writer) {
  return (Members){extraction_text(writer->extraction), extraction_table(writer->extraction, true),
                   false};
}

static void add_member(CWriter *writer, Members *members, FoSort *sort, const char *name) {
  const CType *type = c_type(writer, sort, 0);
  members->has_pointer |= type->has_pointer;
  if (type->shape != C_VOID && g_hash_table_add(members->names, (char *)name))
    g_string_append_printf(members->text, "  %s%s;\n", type->text, name);
}

static CType struct_type(CWriter *writer, CShape shape, const char *name, const Members *members) {
  if (!members->text->len) return (CType){C_VOID, "void", .text = "void "};
  g_string_append_printf(writer->declarations, "typedef struct {\n%s} %s;\n\n", members->text->str,
                         name);
  return (CType){shape, name, c_format(writer, "%s %s", name, shape == C_OBJECT ? "*" : ""),
                 .has_pointer = members->has_pointer || shape != C_STRUCT};
}

static CType tuple_type(CWriter *writer, FoSort *sort, MlMask mask) {
  Members members = new_members(writer);
  FoSort *only = NULL;
  int count = 0;
  for (int i = 0; i < sort->arguments.count; i++)
    if (!mask_hides(mask, i))
      add_member(writer, &members, only = sort->arguments.items[i],
                 c_member(writer, NULL, count++));
  if (count == 1) return *c_type(writer, only, 0);
  return struct_type(writer, C_STRUCT, with_arguments(writer, "Tuple", sort->arguments, mask),
                     &members);
}

static CType container_type(CWriter *writer, FoSort *sort, bool is_array) {
  const CType *element = c_type(writer, sort->arguments.items[0], 0);
  if (element->shape == C_VOID) c_refuse(writer, "it has a reference or array that holds nothing");
  if (!is_array)
    return (CType){C_REFERENCE, c_format(writer, "%s_ref", element->name),
                   c_format(writer, "%s*", element->text), true, .element = element};
  Members members = new_members(writer);
  MlSymbols fields = ml_fields_of(sort);
  vec_each (field, &fields)
    if (!symbol_is_ghost(*field)) add_member(writer, &members, (*field)->sort, "length");
  g_string_append_printf(members.text, "  %s*items;\n", element->text);
  CType type = struct_type(
      writer, C_ARRAY, with_arguments(writer, ml_type_of(sort)->module->name, sort->arguments, 0),
      &members);
  type.element = element;
  return type;
}

static CType data_type(CWriter *writer, FoSort *sort, const MlSymbol *symbol) {
  Members members = new_members(writer);
  bool is_mutable = false;
  vec_each (constructor, &symbol->constructors)
    vec_each (field, &(*constructor)->parameters) {
      if (symbol_is_ghost(*field)) continue;
      is_mutable |= ((*field)->flags & ML_IS_MUTABLE) != 0;
      add_member(writer, &members, ml_field_sort(writer->extraction->program->logic, *field, sort),
                 c_member(writer, *field, 0));
    }
  const char *name = c_global_name(writer, symbol, sort->arguments);
  if (symbol->constructors.count == 1)
    return struct_type(writer, is_mutable ? C_OBJECT : C_STRUCT, name, &members);
  Strings tags = {0};
  bool is_enum = !members.text->len;
  g_string_append(writer->declarations, is_enum ? "typedef enum {\n" : "enum {\n");
  vec_each (constructor, &symbol->constructors) {
    const char *tag = c_format(writer, "%s_%s", name, identifier(writer, (*constructor)->name));
    vec_push(writer->extraction->arena, &tags, claim_global(writer, tag));
    g_string_append_printf(writer->declarations, "  %s,\n", *vec_last(&tags));
  }
  g_string_append(writer->declarations, is_enum ? c_format(writer, "} %s;\n\n", name) : "};\n");
  g_string_prepend(members.text, "  int tag;\n");
  CType type = is_enum ? (CType){C_ENUM, name, .text = c_format(writer, "%s ", name)}
                       : struct_type(writer, C_STRUCT, name, &members);
  type.tags = tags;
  return type;
}

static CType new_type(CWriter *writer, FoSort *sort, MlMask mask) {
  FoLogic *logic = writer->extraction->program->logic;
  if (!sort->type || extraction_is_void(sort, mask))
    return (CType){C_VOID, "void", .text = "void "};
  if (sort->type == logic->boolean->type) return (CType){C_SCALAR, "bool", .text = "bool "};
  if (extraction_range(sort)) return integer_type(writer, extraction_range(sort));
  if (extraction_is_tuple(sort)) return tuple_type(writer, sort, mask);
  if (primitive_is_type(sort, "why3", "ref")) return container_type(writer, sort, false);
  if (primitive_is_type(sort, "mach.array", "array")) return container_type(writer, sort, true);
  const MlSymbol *symbol = ml_type_of(sort);
  const char *obstacle = sort->type == logic->integer->type
                             ? "is unbounded; use a machine integer of mach.int"
                         : sort->type == logic->map ? "is that of a function"
                         : primitive_is_type(sort, "array", "array")
                             ? "has unbounded indexes; use an array of mach.array"
                         : !symbol || !symbol->constructors.count || symbol->flags & ML_IS_PRIVATE
                             ? "has no definition in C"
                         : symbol->flags & ML_IS_RECURSIVE ? "is recursive"
                                                           : NULL;
  if (obstacle) c_refuse(writer, "the type '%s' %s", fo_sort_text(logic, sort), obstacle);
  return data_type(writer, sort, symbol);
}

const CType *c_type(CWriter *writer, FoSort *sort, MlMask mask) {
  const char *key = c_format(writer, "%" G_GUINT64_FORMAT "%s", mask,
                             mask == ML_ALL_GHOST ? "" : c_sort_key(writer, sort));
  CType *type = g_hash_table_lookup(writer->types, key);
  if (type) return type;
  type = arena_one(writer->extraction->arena, CType);
  *type = new_type(writer, closed(writer, sort), mask);
  g_hash_table_insert(writer->types, (char *)key, type);
  return type;
}

// Unlike c_type this accepts any sort, since an effect also lists what ghost code writes.
static bool may_hold_pointer(CWriter *writer, FoSort *sort) {
  sort = closed(writer, sort);
  const MlSymbol *type = ml_type_of(sort);
  if (!type || type->flags & ML_IS_RECURSIVE) return false;
  if (type->flags & ML_IS_MUTABLE) return true;
  vec_each (constructor, &type->constructors)
    vec_each (field, &(*constructor)->parameters)
      if (!symbol_is_ghost(*field) &&
          may_hold_pointer(writer, ml_field_sort(writer->extraction->program->logic, *field, sort)))
        return true;
  return false;
}

bool c_stores_pointer(CWriter *writer, const MlEffect *effect) {
  if (!effect) return false;
  vec_each (write, &effect->writes) {
    FoSort *sort = closed(writer, write->region->sort), *stored = NULL;
    if (primitive_is_type(sort, "mach.array", "array")) stored = sort->arguments.items[0];
    else if (write->field >= 0 && !symbol_is_ghost(ml_fields_of(sort).items[write->field]))
      stored = ml_field_sort(writer->extraction->program->logic,
                             ml_fields_of(sort).items[write->field], sort);
    if (stored && may_hold_pointer(writer, stored)) return true;
  }
  return false;
}

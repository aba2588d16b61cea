#include "front/c/type.h"

#include <inttypes.h>

// The type of that key; a new one is opaque.
static Type *intern(Types *types, const char *key, const char *name) {
  Type *type = g_hash_table_lookup(types->by_key, key);
  if (type) return type;
  type = arena_one(types->arena, Type);
  type->layout.name = arena_string(types->arena, name);
  type->declarator = (int)strlen(name);
  g_hash_table_insert(types->by_key, g_strdup(key), type);
  return type;
}

Type *type_scalar(Types *types, const char *name, ScalarKind kind, int bits) {
  if (kind == SCALAR_SIGNED && bits >= 32 && types->math_integers) kind = SCALAR_UNBOUNDED;
  g_autofree char *key = g_strdup_printf("%s:%d:%d", name, kind, bits);
  Type *type = intern(types, key, name);
  if (type_is_scalar(type)) return type;
  type->layout.kind = LAYOUT_SCALAR;
  type->layout.scalar = (Scalar){kind, bits};
  type->layout.size = (bits + 7) / 8;
  return type;
}

// A type whose declarator is the target's with `before` and `after` around it.
static Type *derive(Types *types, LayoutKind kind, const Type *target, const char *before,
                    const char *after) {
  const char *name = target->layout.name;
  int split = target->declarator;
  const char *space = *before && !strchr("*(", name[split - 1]) ? " " : "";
  Type *type = arena_one(types->arena, Type);
  type->layout.kind = kind;
  type->layout.target = &target->layout;
  type->layout.name =
      arena_format(types->arena, "%.*s%s%s%s%s", split, name, space, before, after, name + split);
  type->declarator = split + (int)(strlen(space) + strlen(before));
  type->has_bound = target->has_bound;
  return type;
}

Type *type_pointer_to(Types *types, Type *target) {
  if (target->pointer) return target->pointer;
  bool binds_tighter =
      target->layout.kind == LAYOUT_ARRAY || target->layout.kind == LAYOUT_FUNCTION;
  Type *type =
      derive(types, LAYOUT_SCALAR, target, binds_tighter ? "(*" : "*", binds_tighter ? ")" : "");
  type->layout.scalar = (Scalar){SCALAR_POINTER, types->pointer_bits};
  type->layout.size = types->pointer_bits / 8;
  return target->pointer = type;
}

// An array or a function.
static Type *with_suffix(Types *types, LayoutKind kind, const Type *target, const char *suffix) {
  g_autofree char *key = g_strdup_printf("%p%s", (const void *)target, suffix);
  Type *type = g_hash_table_lookup(types->by_key, key);
  if (type) return type;
  type = derive(types, kind, target, "", suffix);
  g_hash_table_insert(types->by_key, g_steal_pointer(&key), type);
  return type;
}

Type *type_array_of(Types *types, const Type *element, int64_t count) {
  g_autofree char *suffix = g_strdup_printf("[%" PRId64 "]", count);
  Type *type = with_suffix(types, LAYOUT_ARRAY, element, suffix);
  type->layout.size = count * element->layout.size;
  return type;
}

static Type *unmodelled_type(Types *types, const char *name, int64_t size) {
  Type *type = intern(types, name, name);
  type->layout.size = size;
  if (!type->unmodelled) type->unmodelled = arena_format(types->arena, "the type '%s'", name);
  return type;
}

static char *spell(const Unit *unit, CXType type) {
  CXString spelling = unit->clang->getTypeSpelling(type);
  char *text = g_strdup(unit->clang->getCString(spelling));
  unit->clang->disposeString(spelling);
  return text;
}

static enum CXVisitorResult collect_field(CXCursor field, void *fields) {
  g_array_append_val(fields, field);
  return CXVisit_Continue;
}

static GArray *list_fields(const Unit *unit, CXType record) {
  GArray *fields = g_array_new(false, false, sizeof(CXCursor));
  unit->clang->Type_visitFields(record, collect_field, fields);
  return fields;
}

// Records of different files are one type if their tags, sizes and fields agree. The first
// definition of a tag also completes the mentions that have none.
static Type *import_record(Types *types, const Unit *unit, CXType source, int64_t size) {
  const Clang *clang = unit->clang;
  CXCursor declaration = clang->getTypeDeclaration(source);
  bool is_union = declaration.kind == CXCursor_UnionDecl;
  g_autofree char *spelling = spell(unit, source);
  const char *name = !clang->Cursor_isAnonymous(declaration) ? spelling
                     : is_union                              ? "union <anonymous>"
                                                             : "struct <anonymous>";
  Type *first = intern(types, name, name);
  if (size < 0) return first;

  g_autoptr(GString) key = g_string_new(NULL);
  g_string_printf(key, "%s{%d %" PRId64, name, is_union, size);
  g_autoptr(GArray) fields = list_fields(unit, source);
  for (unsigned i = 0; i < fields->len; i++) {
    CXCursor cursor = g_array_index(fields, CXCursor, i);
    Declared field = syntax_declared(cursor.data[0]);
    g_autofree char *type = spell(unit, unit_canonical_type(unit, field.type));
    // The spelling of an unnamed type goes on to say where it is.
    g_string_append_printf(key, ";%.*s %s:%d", (int)strcspn(type, "("), type, field.name,
                           clang->getFieldDeclBitWidth(cursor));
  }
  if (first->layout.kind == LAYOUT_OPAQUE)
    g_hash_table_insert(types->by_key, g_strdup(key->str), first);
  Type *type = intern(types, key->str, name);
  type->layout.kind = is_union ? LAYOUT_UNION : LAYOUT_STRUCT;
  type->layout.size = size;
  vec_push(types->arena, &types->pending, (PendingRecord){unit, source, type});
  return type;
}

static Type *import(Types *types, const Unit *unit, CXType source, int depth);

static Type *import_array(Types *types, const Unit *unit, CXType source, int depth) {
  Type *element = import(types, unit, unit->clang->getArrayElementType(source), depth);
  if (source.kind == CXType_VariableArray) {
    Type *type = derive(types, LAYOUT_ARRAY, element, "", "[*]");
    type->bound = syntax_array_bound(source.data[0]);
    type->has_bound = true;
    return type;
  }
  if (source.kind == CXType_IncompleteArray) return with_suffix(types, LAYOUT_ARRAY, element, "[]");
  return type_array_of(types, element, unit->clang->getArraySize(source));
}

static Type *import_basic(Types *types, const Unit *unit, CXType source, int64_t size) {
  g_autofree char *name = spell(unit, source);
  int bits = (int)size * 8;
  if (source.kind == CXType_Bool) return types->boolean;
  if (source.kind >= CXType_Char_U && source.kind <= CXType_UInt128)
    return type_scalar(types, name, SCALAR_UNSIGNED, bits);
  if (source.kind >= CXType_Char_S && source.kind <= CXType_Int128)
    return type_scalar(types, name, SCALAR_SIGNED, bits);
  if (source.kind >= CXType_Float && source.kind <= CXType_LongDouble &&
      (bits <= 64 || types->is_x86)) {
    Type *type = type_scalar(types, name, SCALAR_FLOAT, MIN(bits, 80));
    type->layout.size = size;
    return type;
  }
  return unmodelled_type(types, name, MAX(size, 0));
}

static Type *import_new(Types *types, const Unit *unit, CXType source, int depth) {
  const Clang *clang = unit->clang;
  switch (source.kind) {
  case CXType_Void: return types->none;
  case CXType_Pointer:
    return type_pointer_to(types, import(types, unit, clang->getPointeeType(source), depth));
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray: return import_array(types, unit, source, depth);
  case CXType_FunctionProto:
  case CXType_FunctionNoProto:
    return with_suffix(types, LAYOUT_FUNCTION,
                       import(types, unit, clang->getResultType(source), depth), "()");
  case CXType_Record: return import_record(types, unit, source, clang->Type_getSizeOf(source));
  case CXType_Enum: {
    CXType integer = clang->getEnumDeclIntegerType(clang->getTypeDeclaration(source));
    return integer.kind == CXType_Invalid ? types->integer : import(types, unit, integer, depth);
  }
  case CXType_Atomic: {
    // With one thread, an atomic scalar is a plain one. Other atomic types may be padded.
    Type *value = import(types, unit, clang->Type_getValueType(source), depth);
    int64_t size = clang->Type_getSizeOf(source);
    return type_is_scalar(value) && value->layout.size == size
               ? value
               : import_basic(types, unit, source, size);
  }
  default: return import_basic(types, unit, source, clang->Type_getSizeOf(source));
  }
}

static Type *import(Types *types, const Unit *unit, CXType source, int depth) {
  source = unit->clang->getUnqualifiedType(unit->clang->getCanonicalType(source));
  Type *type = g_hash_table_lookup(types->by_handle, source.data[0]);
  if (type) return type;
  if (depth > TYPE_DEPTH_LIMIT) {
    types->is_too_deep = true;
    return types->integer;
  }
  type = import_new(types, unit, source, depth + 1);
  g_hash_table_insert(types->by_handle, source.data[0], type);
  return type;
}

static void import_fields(Types *types, PendingRecord record) {
  const Unit *unit = record.unit;
  g_autoptr(GArray) fields = list_fields(unit, record.source);
  Members *members = arena_one(types->arena, Members);
  members->items = arena_array(types->arena, Member, fields->len);
  bool is_first = record.type->layout.fields.count == 0;
  for (unsigned i = 0; i < fields->len; i++) {
    CXCursor cursor = g_array_index(fields, CXCursor, i);
    Declared field = syntax_declared(cursor.data[0]);
    int width = unit->clang->getFieldDeclBitWidth(cursor);
    if (width >= 0 && !*field.name) continue;
    Type *type = import(types, unit, unit_canonical_type(unit, field.type), 0);
    if (width >= 0 && type_is_scalar(type))
      type = type_scalar(types, type->layout.name,
                         type_is(type, SCALAR_UNBOUNDED) ? SCALAR_SIGNED : type->layout.scalar.kind,
                         width);
    int64_t bits = syntax_field_offset(unit->root.data[0], cursor.data[0], i);
    Member *member = &members->items[members->count++];
    *member = (Member){type, arena_string(types->arena, field.name), bits / 8, (int)(bits % 8)};
    g_hash_table_insert(types->members, (void *)cursor.data[0], member);
    if (is_first)
      vec_push(types->arena, &record.type->layout.fields,
               (Field){member->name, member->offset, member->shift, &type->layout});
  }
  g_hash_table_insert(types->members, record.source.data[0], members);
}

Type *type_import(Types *types, const Unit *unit, QualifiedType type) {
  Type *result = g_hash_table_lookup(types->by_handle, type);
  if (result) return result;
  result = import(types, unit, unit_canonical_type(unit, type), 0);
  g_hash_table_insert(types->by_handle, (void *)type, result);
  // Fields wait in a queue because records can point to one another in chains of any length.
  while (types->pending.count) import_fields(types, types->pending.items[--types->pending.count]);
  return result;
}

const Member *type_member(const Types *types, Declaration field) {
  return g_hash_table_lookup(types->members, field);
}

const Members *type_members(const Types *types, const Unit *unit, QualifiedType record) {
  CXType source = unit->clang->getUnqualifiedType(unit_canonical_type(unit, record));
  return g_hash_table_lookup(types->members, source.data[0]);
}

void types_init(Types *types, Arena *arena, const Unit *unit, bool math_integers) {
  int bits = unit->pointer_bits;
  *types = (Types){
      .arena = arena,
      .math_integers = math_integers,
      .is_x86 = g_pattern_match_simple("x86_64-*", unit->target) ||
                g_pattern_match_simple("i?86-*", unit->target),
      .pointer_bits = bits,
      .by_handle = g_hash_table_new(NULL, NULL),
      .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .members = g_hash_table_new(NULL, NULL),
  };
  types->none = intern(types, "void", "void");
  types->boolean = type_scalar(types, "_Bool", SCALAR_BOOL, 8);
  types->integer = type_scalar(types, "int", SCALAR_SIGNED, 32);
  types->size =
      type_scalar(types, bits == 64 ? "unsigned long" : "unsigned int", SCALAR_UNSIGNED, bits);
  types->difference = type_scalar(types, bits == 64 ? "long" : "int", SCALAR_SIGNED, bits);
  types->byte = type_scalar(types, "unsigned char", SCALAR_UNSIGNED, 8);
  types->address = type_pointer_to(types, types->none);
  types->real = type_scalar(types, "double", SCALAR_FLOAT, 64);
}

void types_dispose(Types *types) {
  g_hash_table_unref(types->by_handle);
  g_hash_table_unref(types->by_key);
  g_hash_table_unref(types->members);
}

#include "prove/smt.h"

enum { DEEPEST_DATA = 5 };

int smt_sort_depth(FoSort *sort) {
  int depth = 0;
  vec_each (argument, &fo_sort_head(sort)->arguments) {
    int own = smt_sort_depth(*argument);
    depth = MAX(depth, own);
  }
  return depth + 1;
}

bool smt_is_native(FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type && type->constructors.count && smt_sort_depth(sort) <= DEEPEST_DATA;
}

static void append_key(GString *key, FoSorts sorts) {
  vec_each (item, &sorts) {
    const FoSort *sort = fo_sort_head(*item);
    g_string_append_printf(key, "(%p", sort->type ? (void *)sort->type : (void *)sort);
    append_key(key, sort->arguments);
    g_string_append_c(key, ')');
  }
}

const char *smt_key(SmtWriter *writer, int id, FoSorts instance) {
  g_autoptr(GString) key = g_string_new(NULL);
  g_string_append_printf(key, "%d", id);
  append_key(key, instance);
  return arena_string(writer->logic->arena, key->str);
}

const char *smt_add_name(SmtWriter *writer, const char *key, const char *hint) {
  char *name = arena_format(writer->logic->arena, "w%d_%u_%s", writer->serial,
                            g_hash_table_size(writer->names), hint ? hint : "");
  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  g_hash_table_insert(writer->names, (void *)key, name);
  return name;
}

// Data types may be mutually recursive, so those that are met together wait in `group`.
static const char *name_sort(SmtWriter *writer, FoSort *sort, FoSorts *group) {
  sort = fo_sort_head(sort);
  if (sort->type == writer->logic->map) {
    const char *from = name_sort(writer, sort->arguments.items[0], group);
    return arena_format(writer->logic->arena, "(Array %s %s)", from,
                        name_sort(writer, sort->arguments.items[1], group));
  }
  if (sort->type && sort->type->builtin) return sort->type->builtin;
  const char *key = smt_key(writer, 0, (FoSorts){&sort, 1, 1});
  const char *name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  name = smt_add_name(writer, key, sort->type ? sort->type->name : sort->name);
  if (smt_is_native(sort)) vec_push(writer->logic->arena, group, sort);
  else g_string_append_printf(writer->declarations, "(declare-sort %s 0)\n", name);
  return name;
}

static void append_member(SmtWriter *writer, GString *out, const FoSymbol *member,
                          const FoSort *sort) {
  g_string_append_printf(
      out, "(%s ",
      smt_add_name(writer, smt_key(writer, member->id, sort->arguments), member->name));
}

const char *smt_sort(SmtWriter *writer, FoSort *sort) {
  FoSorts group = {0};
  const char *name = name_sort(writer, sort, &group);
  if (!group.count) return name;
  g_autoptr(GString) heads = g_string_new(NULL);
  g_autoptr(GString) bodies = g_string_new(NULL);
  for (int i = 0; i < group.count; i++) {
    FoSort *data = group.items[i];
    g_string_append_printf(heads, "(%s 0)", name_sort(writer, data, &group));
    g_string_append_c(bodies, '(');
    vec_each (constructor, &data->type->constructors) {
      append_member(writer, bodies, *constructor, data);
      vec_each (selector, &(*constructor)->selectors) {
        append_member(writer, bodies, *selector, data);
        FoSort *field = fo_sort_instantiate(writer->logic, (*selector)->sort,
                                            (FoInstance){data->type->parameters, data->arguments});
        g_string_append_printf(bodies, "%s)", name_sort(writer, field, &group));
      }
      g_string_append_c(bodies, ')');
    }
    g_string_append_c(bodies, ')');
  }
  g_string_append_printf(writer->declarations, "(declare-datatypes (%s) (%s))\n", heads->str,
                         bodies->str);
  return name;
}

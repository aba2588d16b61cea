#include "prove/problem.h"

enum { DEEPEST_DATA = 5 };

int problem_sort_depth(FoSort *sort) {
  int depth = 0;
  vec_each (argument, &fo_sort_head(sort)->arguments) {
    int own = problem_sort_depth(*argument);
    depth = MAX(depth, own);
  }
  return depth + 1;
}

static bool is_data(FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type && type->constructors.count && problem_sort_depth(sort) <= DEEPEST_DATA;
}

bool problem_is_native(const ProblemWriter *writer, FoSort *sort) {
  return is_data(sort) && !(writer->transformations & PROVE_DATA_AS_AXIOMS);
}

const char *problem_builtin_sort(const ProblemWriter *writer, FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  if (!type || type->constructors.count || fo_sort_head(sort)->arguments.count) return NULL;
  if (type == writer->logic->boolean->type) return writer->syntax->boolean;
  if (type->bits && writer->transformations & PROVE_NATIVE_BIT_VECTORS)
    return arena_format(writer->logic->arena, "(_ BitVec %d)", type->bits);
  const char *name =
      prove_builtin(writer->driver->types, type->builtin ? type->builtin : type->path);
  return !name && writer->syntax->is_smtlib ? type->builtin : name;
}

void problem_fill(GString *out, const char *pattern, const char *first, const char *second,
                  const char *third) {
  const char *parts[] = {first, second, third};
  for (const char *at = pattern; *at; at++) {
    if (*at == '%' && at[1] >= '1' && at[1] <= '3' && parts[at[1] - '1'])
      g_string_append(out, parts[*++at - '1']);
    else g_string_append_c(out, *at);
  }
}

static void append_key(GString *key, FoSorts sorts) {
  vec_each (item, &sorts) {
    const FoSort *sort = fo_sort_head(*item);
    g_string_append_printf(key, "(%p", sort->type ? (void *)sort->type : (void *)sort);
    append_key(key, sort->arguments);
    g_string_append_c(key, ')');
  }
}

const char *problem_key(ProblemWriter *writer, int id, FoSorts instance) {
  g_autoptr(GString) key = g_string_new(NULL);
  g_string_append_printf(key, "%d", id);
  append_key(key, instance);
  return arena_string(writer->logic->arena, key->str);
}

const char *problem_add_name(ProblemWriter *writer, const char *key, const char *hint) {
  char *name = arena_format(writer->logic->arena, "w%d_%u_%s", writer->serial,
                            g_hash_table_size(writer->names), hint ? hint : "");
  g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  g_hash_table_insert(writer->names, (void *)key, name);
  return name;
}

// Data types may be mutually recursive, so those that are met together wait in `group`.
static const char *name_sort(ProblemWriter *writer, FoSort *sort, FoSorts *group) {
  sort = fo_sort_head(sort);
  if (sort->type == writer->logic->map && !(writer->transformations & PROVE_MAPS_AS_AXIOMS)) {
    const char *from = name_sort(writer, sort->arguments.items[0], group);
    return arena_format(writer->logic->arena, "(Array %s %s)", from,
                        name_sort(writer, sort->arguments.items[1], group));
  }
  const char *name = problem_builtin_sort(writer, sort);
  if (sort->type && sort->type->bits) writer->features |= PROVE_HAS_BIT_VECTORS;
  if (name) return name;
  const char *key = problem_key(writer, 0, (FoSorts){&sort, 1, 1});
  name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  name = problem_add_name(writer, key, sort->type ? sort->type->name : sort->name);
  if (problem_is_native(writer, sort)) {
    vec_push(writer->logic->arena, group, sort);
    return name;
  }
  problem_fill(writer->declarations, writer->syntax->sort, name, NULL, NULL);
  if (is_data(sort)) problem_add_data(writer, sort);
  return name;
}

static void append_member(ProblemWriter *writer, GString *out, const FoSymbol *member,
                          const FoSort *sort) {
  g_string_append_printf(
      out, "(%s ",
      problem_add_name(writer, problem_key(writer, member->id, sort->arguments), member->name));
}

const char *problem_sort(ProblemWriter *writer, FoSort *sort) {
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

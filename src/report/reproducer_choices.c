// The reproducer's stand-ins for the functions that make choices or end the run.
#include "report/reproducer_parts.h"

#include "ir/evaluate.h"

static const char CHOOSE[] =
    "  {0}};\n\n"
    "/* A call that is made for the first time takes the next list. Its last value repeats. */\n"
    "static __attribute__((unused)) reproducer_bits reproducer_choose(const void *call) {\n"
    "  struct reproducer_list *list = reproducer_lists;\n"
    "  reproducer_bits zero = {0};\n"
    "  while (list->values && list->call && list->call != call) list++;\n"
    "  if (!list->values) return zero;\n"
    "  list->call = call;\n"
    "  return list->count > 1 ? (list->count--, *list->values++) : *list->values;\n"
    "}\n\n";

// These make their choices where their models do: one list for each call in a model's code.
static const struct {
  const char *name, *code;
} stand_ins[] = {
    {"malloc", "void *__real_malloc(__SIZE_TYPE__);\n"
               "void *__wrap_malloc(__SIZE_TYPE__ size) {\n"
               "  if (reproducer_choose(__builtin_return_address(0)).low) return 0;\n"
               "  return reproducer_guard(__real_malloc(size), size);\n}\n"},
    {"calloc", "void *__real_calloc(__SIZE_TYPE__, __SIZE_TYPE__);\n"
               "void *__wrap_calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ size) {\n"
               "  if (size && count > __SIZE_MAX__ / size) return 0;\n"
               "  if (reproducer_choose(\"calloc\").low) return 0;\n"
               "  return reproducer_guard(__real_calloc(count, size), count * size);\n}\n"},
    {"realloc", "void *__real_realloc(void *, __SIZE_TYPE__);\n"
                "void *__wrap_realloc(void *old, __SIZE_TYPE__ size) {\n"
                "  if ((!old || size) && reproducer_choose(old ? \"resize\" : \"new\").low) "
                "return 0;\n"
                "  return reproducer_guard(__real_realloc(old, size), size);\n}\n"},
    {"strdup", "char *__real_strdup(const char *);\n"
               "char *__wrap_strdup(const char *text) {\n"
               "  char *copy = __real_strdup(text);\n"
               "  return reproducer_choose(\"strdup\").low ? __builtin_free(copy), (char *)0 : "
               "copy;\n}\n"},
    {"strndup", "char *__real_strndup(const char *, __SIZE_TYPE__);\n"
                "char *__wrap_strndup(const char *text, __SIZE_TYPE__ limit) {\n"
                "  char *copy = __real_strndup(text, limit);\n"
                "  return reproducer_choose(\"strndup\").low ? __builtin_free(copy), (char *)0 : "
                "copy;\n}\n"},
    {"rand", "int __wrap_rand(void) {\n"
             "  int value = reproducer_choose(\"rand\").low;\n"
             "  return value < 0 ? 0 : value;\n}\n"},
};

static const char *find_stand_in(const Function *function) {
  for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
    if ((function->is_model || function->intrinsic) && !strcmp(function->name, stand_ins[i].name))
      return stand_ins[i].code;
  return NULL;
}

static bool is_models_own(const Function *function) {
  return g_str_has_prefix(function->name, "__model_") ||
         g_str_has_prefix(function->name, "__builtin_");
}

static Scalar site_type(const Function *holder, const Instruction *site) {
  return site->result == NO_REGISTER ? (Scalar){SCALAR_SIGNED, 64}
                                     : holder->registers.items[site->result].layout->scalar;
}

bool reproducer_controls(const Program *program, const Function *holder, const Instruction *site) {
  if (site->opcode != IR_CALL) return false;
  if (site->a.kind != OPERAND_FUNCTION) {
    Scalar type = site_type(holder, site);
    return type.kind != SCALAR_FLOAT && type.bits <= 64;
  }
  if (holder->is_model) return find_stand_in(holder);
  return !is_models_own(program->functions.items[site->a.index]);
}

// The type of a choice, which for an allocation says whether it fails.
static Scalar choice_type(const Program *program, const Instruction *site) {
  const Function *callee =
      site->a.kind == OPERAND_FUNCTION ? program->functions.items[site->a.index] : NULL;
  if (!callee || !callee->result) return (Scalar){SCALAR_SIGNED, 64};
  return callee->intrinsic == INTRINSIC_MALLOC ? (Scalar){SCALAR_BOOL, 8} : callee->result->scalar;
}

static void write_list(const Writer *writer, const Choices *choices, int index) {
  Scalar type = choice_type(writer->program, choices->site);
  g_string_append_printf(writer->prologue, "static const reproducer_bits reproducer_values%d[] = {",
                         index);
  for (int i = 0; i < MAX(choices->values.count, 1); i++) {
    Num value = choices->values.count ? ir_wrap(type, choices->values.items[i]) : num(0);
    const char *separator = i % 8 ? ", " : ",\n  ";
    g_string_append_printf(writer->prologue, "%s%s", i ? separator : "",
                           writer_bits(writer, value, type));
  }
  g_string_append(writer->prologue, "};\n");
}

static const char *intrinsic_stand_in(const Writer *writer, const Function *function) {
  Arena *arena = writer->arena;
  const char *name = function->name;
  switch (acting_intrinsic(writer->program, function)) {
  case INTRINSIC_NONDET: {
    const char *type = writer_type(function->result ? function->result->scalar : (Scalar){0});
    return arena_format(arena,
                        "%s __wrap_%s(void) {\n  return REPRODUCER_AS(%s, "
                        "reproducer_choose(__builtin_return_address(0)));\n}\n",
                        type, name, type);
  }
  case INTRINSIC_ASSUME:
    return arena_format(arena,
                        "void __wrap_%s(int holds) {\n"
                        "  if (!holds) reproducer_give_up(\"an assumption does not hold\");\n}\n",
                        name);
  case INTRINSIC_FAIL:
    if (g_str_has_prefix(name, "__assert")) return NULL;
    return arena_format(arena,
                        "void __wrap_%s(void) {\n  reproducer_print(2, \"Assertion failed: %s() "
                        "is reached\\n\");\n  __builtin_abort();\n}\n",
                        name, name);
  case INTRINSIC_HALT:
    if (writer->property != PROPERTY_LEAKS || !strcmp(name, "exit")) return NULL;
    return arena_format(arena, "void __wrap_%s(void) { reproducer_check_leaks(); }\n", name);
  default: return NULL;
  }
}

void reproducer_write_choices(Writer *writer, const Choices *const *in_order, int count) {
  GString *out = writer->prologue;
  for (int i = 0; i < count; i++) write_list(writer, in_order[i], i);
  g_string_append(out, "static struct reproducer_list {\n  const reproducer_bits *values;\n"
                       "  int count;\n  const void *call;\n} reproducer_lists[] = {\n");
  for (int i = 0; i < count; i++)
    g_string_append_printf(out, "  {reproducer_values%d, %d},\n", i,
                           MAX(in_order[i]->values.count, 1));
  g_string_append(out, CHOOSE);
  vec_each (function, &writer->program->functions) {
    const char *code = find_stand_in(*function);
    if (!code && !is_models_own(*function)) code = intrinsic_stand_in(writer, *function);
    if (!code) continue;
    g_string_append_printf(out, "%s\n", code);
    vec_push(writer->arena, &writer->wrapped, (*function)->name);
  }
}

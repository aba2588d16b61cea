// What provers know of the symbols of the standard library.
#include "front/whyml/checker.h"

#include <gmp.h>

static const struct {
  const char *library, *module, *name, *builtin;
} builtins[] = {{"int", "Int", "+", "+"},
                {"int", "Int", "-", "-"},
                {"int", "Int", "-_", "-"},
                {"int", "Int", "*", "*"},
                {"int", "Int", "<", "<"},
                {"int", "Int", "<=", "<="},
                {"int", "Int", ">", ">"},
                {"int", "Int", ">=", ">="},
                {"real", "Real", "+", "+"},
                {"real", "Real", "-", "-"},
                {"real", "Real", "-_", "-"},
                {"real", "Real", "*", "*"},
                {"real", "Real", "<", "<"},
                {"real", "Real", "<=", "<="},
                {"real", "Real", ">", ">"},
                {"real", "Real", ">=", ">="},
                {"real", "Real", "/", "/"},
                {"real", "FromInt", "from_int", "to_real"},
                {"real", "Truncate", "floor", "to_int"},
                {"int", "EuclideanDivision", "div", "div"},
                {"int", "EuclideanDivision", "mod", "mod"},
                {"map", "Map", "set", "store"}};

static const char *const bitwise[][2] = {
    {"bw_and", "bvand"}, {"bw_or", "bvor"},    {"bw_xor", "bvxor"},  {"bw_not", "bvnot"},
    {"add", "bvadd"},    {"sub", "bvsub"},     {"neg", "bvneg"},     {"mul", "bvmul"},
    {"udiv", "bvudiv"},  {"urem", "bvurem"},   {"sdiv", "bvsdiv"},   {"srem", "bvsrem"},
    {"lsl_bv", "bvshl"}, {"lsr_bv", "bvlshr"}, {"asr_bv", "bvashr"}, {"ult", "bvult"},
    {"ule", "bvule"},    {"ugt", "bvugt"},     {"uge", "bvuge"},     {"slt", "bvslt"},
    {"sle", "bvsle"},    {"sgt", "bvsgt"},     {"sge", "bvsge"}};

static bool is_of_bit_vectors(const WhyChecker *checker) {
  const WhyFile *file = ((const WhyMembers *)checker->context.source->members)->file;
  return file->is_builtin && checker->context.module->is_builtin &&
         strcmp(file->library, "bv") == 0;
}

static int bits_of(FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type ? type->bits : 0;
}

static const char *bitwise_name(Arena *arena, const MlSymbol *symbol) {
  int from = symbol->parameters.count ? bits_of(symbol->parameters.items[0]->sort) : 0;
  int to = bits_of(symbol->sort);
  const char *name = symbol->name;
  if (to && strcmp(name, "of_int") == 0) return arena_format(arena, "(_ int2bv %d)", to);
  if (!from) return NULL;
  if (strcmp(name, "toBig") == 0) return arena_format(arena, "(_ zero_extend %d)", to - from);
  if (strcmp(name, "stoBig") == 0) return arena_format(arena, "(_ sign_extend %d)", to - from);
  if (strcmp(name, "toSmall") == 0) return arena_format(arena, "(_ extract %d 0)", to - 1);
  for (size_t i = 0; i < G_N_ELEMENTS(bitwise); i++)
    if (strcmp(bitwise[i][0], name) == 0) return bitwise[i][1];
  return NULL;
}

// By custom, == says that two values have the same contents. Strings have another name for that.
static void note_likeness(const WhyChecker *checker, const MlSymbol *symbol) {
  bool is_named = strcmp(symbol->name, "==") == 0 || strcmp(symbol->name, "same'bytes") == 0;
  if (!is_named || symbol->parameters.count != 2) return;
  FoSort *sort = fo_sort_head(symbol->parameters.items[0]->sort);
  const MlSymbol *type = ml_type_of(sort);
  bool fits = (type ? type->module == symbol->module : sort->type == checker->string->type) &&
              fo_sort_equal(symbol->parameters.items[1]->sort, sort) &&
              fo_sort_equal(symbol->sort, checker->logic->boolean) && !sort->type->bits &&
              sort->arguments.count == symbol->variables.count;
  for (int i = 0; fits && i < sort->arguments.count; i++)
    fits = fo_sort_head(sort->arguments.items[i]) == symbol->variables.items[i];
  if (fits && !sort->type->likeness) sort->type->likeness = symbol->logical;
}

void why_give_meaning(WhyChecker *checker, MlSymbol *symbol) {
  const MlModule *module = checker->context.module;
  FoSymbol *logical = symbol->logical =
      fo_symbol_new(checker->logic, symbol->name, symbol->variables, symbol->sort);
  logical->path = ml_path(checker->arena, module, symbol->name);
  note_likeness(checker, symbol);
  if (is_of_bit_vectors(checker)) {
    logical->builtin = bitwise_name(checker->arena, symbol);
    logical->is_bitwise = logical->builtin;
  }
  for (size_t i = 0; module->library && !checker->context.clone && i < G_N_ELEMENTS(builtins); i++)
    if (strcmp(builtins[i].name, symbol->name) == 0 &&
        strcmp(builtins[i].module, module->name) == 0 &&
        strcmp(builtins[i].library, module->library) == 0)
      logical->builtin = builtins[i].builtin;
}

void why_give_bits(WhyChecker *checker, const MlSymbol *range) {
  if (!is_of_bit_vectors(checker)) return;
  mpz_t largest;
  mpz_init_set_str(largest, range->definition->a->b->name, 10);
  int bits = range->sort->type->bits = (int)mpz_sizeinbase(largest, 2);
  mpz_clear(largest);
  range->logical->builtin = "bv2nat";
  range->literal->builtin = arena_format(checker->arena, "(_ int2bv %d)", bits);
  range->logical->is_bitwise = range->literal->is_bitwise = true;
}

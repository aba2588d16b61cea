#include "prove/instances/oracle.h"

#include <dlfcn.h>

enum { SIMPLEX = 2 };

typedef void *Handle;

// clang-format off
#define Z3_FUNCTIONS(X)                                                                            \
  X(Handle, mk_context, Handle) X(void, del_context, Handle)                                       \
  X(Handle, mk_simple_solver, Handle) X(void, solver_inc_ref, Handle, Handle)                      \
  X(void, solver_dec_ref, Handle, Handle) X(void, solver_push, Handle, Handle)                     \
  X(void, solver_pop, Handle, Handle, unsigned) X(void, solver_assert, Handle, Handle, Handle)     \
  X(int, solver_check, Handle, Handle) X(Handle, solver_get_model, Handle, Handle)                 \
  X(void, solver_set_params, Handle, Handle, Handle) X(Handle, mk_params, Handle)                  \
  X(void, params_inc_ref, Handle, Handle) X(void, params_dec_ref, Handle, Handle)                  \
  X(void, params_set_uint, Handle, Handle, Handle, unsigned)                                       \
  X(void, params_set_bool, Handle, Handle, Handle, bool)                                           \
  X(void, model_inc_ref, Handle, Handle) X(void, model_dec_ref, Handle, Handle)                    \
  X(bool, model_eval, Handle, Handle, Handle, bool, Handle *)                                      \
  X(bool, get_numeral_int64, Handle, Handle, int64_t *) X(int, get_bool_value, Handle, Handle)     \
  X(const char *, get_numeral_string, Handle, Handle) X(unsigned, get_ast_id, Handle, Handle)      \
  X(Handle, mk_string_symbol, Handle, const char *) X(Handle, mk_int_symbol, Handle, int)          \
  X(Handle, mk_int_sort, Handle) X(Handle, mk_bool_sort, Handle)                                   \
  X(Handle, mk_uninterpreted_sort, Handle, Handle)                                                 \
  X(Handle, mk_func_decl, Handle, Handle, unsigned, Handle *, Handle)                              \
  X(Handle, mk_app, Handle, Handle, unsigned, Handle *) X(Handle, mk_const, Handle, Handle, Handle)\
  X(Handle, mk_numeral, Handle, const char *, Handle) X(Handle, mk_add, Handle, unsigned, Handle *)\
  X(Handle, mk_mul, Handle, unsigned, Handle *) X(Handle, mk_div, Handle, Handle, Handle)          \
  X(Handle, mk_le, Handle, Handle, Handle) X(Handle, mk_eq, Handle, Handle, Handle)                \
  X(Handle, mk_not, Handle, Handle) X(Handle, mk_and, Handle, unsigned, Handle *)                  \
  X(Handle, mk_true, Handle) X(Handle, mk_ite, Handle, Handle, Handle, Handle)
// clang-format on

struct Oracle {
#define DECLARE_FUNCTION(Result, name, ...) Result (*name)(__VA_ARGS__);
  Z3_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
  GroundStore *store;
  Handle z3, solver, model;
  unsigned steps;
};

static void configure(const Oracle *oracle) {
  Handle z3 = oracle->z3, options = oracle->mk_params(z3);
  oracle->params_inc_ref(z3, options);
  oracle->params_set_uint(z3, options, oracle->mk_string_symbol(z3, "rlimit"), oracle->steps);
  oracle->params_set_uint(z3, options, oracle->mk_string_symbol(z3, "arith.solver"), SIMPLEX);
  oracle->params_set_uint(z3, options, oracle->mk_string_symbol(z3, "relevancy"), 2);
  oracle->params_set_bool(z3, options, oracle->mk_string_symbol(z3, "auto_config"), false);
  oracle->params_set_bool(z3, options, oracle->mk_string_symbol(z3, "ctrl_c"), false);
  oracle->solver_set_params(z3, oracle->solver, options);
  oracle->params_dec_ref(z3, options);
}

Oracle *oracle_new(GroundStore *store) {
  void *library = dlopen("libz3.so.4", RTLD_LAZY);
  if (!library) return NULL;
  Oracle *oracle = arena_one(store->arena, Oracle);
#define FIND_FUNCTION(Result, name, ...) oracle->name = dlsym(library, "Z3_" #name);
  Z3_FUNCTIONS(FIND_FUNCTION)
#undef FIND_FUNCTION
  oracle->store = store;
  oracle->z3 = oracle->mk_context(NULL);
  oracle->solver = oracle->mk_simple_solver(oracle->z3);
  oracle->solver_inc_ref(oracle->z3, oracle->solver);
  configure(oracle);
  oracle->solver_push(oracle->z3, oracle->solver);
  return oracle;
}

static void drop_model(Oracle *oracle) {
  if (oracle->model) oracle->model_dec_ref(oracle->z3, oracle->model);
  oracle->model = NULL;
}

void oracle_free(Oracle *oracle) {
  drop_model(oracle);
  oracle->solver_dec_ref(oracle->z3, oracle->solver);
  oracle->del_context(oracle->z3);
}

void oracle_restart(Oracle *oracle, unsigned steps) {
  drop_model(oracle);
  oracle->solver_pop(oracle->z3, oracle->solver, 1);
  if (steps != oracle->steps) {
    oracle->steps = steps;
    configure(oracle);
  }
  oracle->solver_push(oracle->z3, oracle->solver);
}

static Handle native_sort(const Oracle *oracle, const Ground *term) {
  if (ground_is_integer(oracle->store, term)) return oracle->mk_int_sort(oracle->z3);
  if (ground_is_formula(oracle->store, term)) return oracle->mk_bool_sort(oracle->z3);
  return oracle->mk_uninterpreted_sort(oracle->z3,
                                       oracle->mk_int_symbol(oracle->z3, term->sort->type->id));
}

static Handle native_number(const Oracle *oracle, Num value) {
  return oracle->mk_numeral(oracle->z3, num_text(oracle->store->arena, value),
                            oracle->mk_int_sort(oracle->z3));
}

static Handle native_sum(const Oracle *oracle, const Ground *sum, Handle *parts) {
  unsigned count = (unsigned)sum->count;
  for (unsigned i = 0; i < count; i++)
    if (!num_is(sum->factors[i], 1))
      parts[i] = oracle->mk_mul(oracle->z3, 2,
                                (Handle[]){native_number(oracle, sum->factors[i]), parts[i]});
  if (!count || num_sign(sum->constant)) parts[count++] = native_number(oracle, sum->constant);
  return count == 1 ? parts[0] : oracle->mk_add(oracle->z3, count, parts);
}

// Constants have the even numbers for names, and functions the odd ones.
static Handle native_call(const Oracle *oracle, const Ground *call, Handle *parts) {
  Handle z3 = oracle->z3;
  g_autofree Handle *sorts = g_new(Handle, call->count + 1);
  for (int i = 0; i < call->count; i++) sorts[i] = native_sort(oracle, call->parts[i]);
  Handle name = oracle->mk_int_symbol(z3, 2 * ((const FoSymbol *)call->head)->id + 1);
  Handle function =
      oracle->mk_func_decl(z3, name, (unsigned)call->count, sorts, native_sort(oracle, call));
  return oracle->mk_app(z3, function, (unsigned)call->count, parts);
}

static Handle native(const Oracle *oracle, Ground *term);

// Z3 joins terms that are said to be equal, but not those whose difference is said to be 0.
static Handle native_equation(const Oracle *oracle, Ground *gap) {
  GroundStore *store = oracle->store;
  Ground *right =
      ground_number(store, gap->kind == GROUND_SUM ? num_negate(gap->constant) : num(0));
  for (int i = 0; gap->kind == GROUND_SUM && i < gap->count; i++)
    if (num_sign(gap->factors[i]) < 0)
      right = ground_add(store, right, num_negate(gap->factors[i]), gap->parts[i]);
  Handle left = native(oracle, ground_add(store, gap, num(1), right));
  return oracle->mk_eq(oracle->z3, left, native(oracle, right));
}

static Handle convert(const Oracle *oracle, Ground *term) {
  Handle z3 = oracle->z3;
  if (term->kind == GROUND_CONSTANT || term->kind == GROUND_FORALL)
    return oracle->mk_const(z3, oracle->mk_int_symbol(z3, 2 * term->id), native_sort(oracle, term));
  if (term->kind == GROUND_EQUAL && term->count == 1)
    return native_equation(oracle, term->parts[0]);
  g_autofree Handle *parts = g_new0(Handle, term->count + 3);
  for (int i = 0; i < term->count; i++) parts[i] = native(oracle, term->parts[i]);
  switch (term->kind) {
  case GROUND_SUM: return native_sum(oracle, term, parts);
  case GROUND_CALL: return native_call(oracle, term, parts);
  case GROUND_FLOOR: return oracle->mk_div(z3, parts[0], native_number(oracle, term->constant));
  case GROUND_IF: return oracle->mk_ite(z3, parts[0], parts[1], parts[2]);
  case GROUND_AT_MOST: return oracle->mk_le(z3, parts[0], native_number(oracle, num(0)));
  case GROUND_EQUAL: return oracle->mk_eq(z3, parts[0], parts[1]);
  case GROUND_NOT: return oracle->mk_not(z3, parts[0]);
  default: return term->count ? oracle->mk_and(z3, 2, parts) : oracle->mk_true(z3);
  }
}

static Handle native(const Oracle *oracle, Ground *term) {
  if (!term->native) term->native = convert(oracle, term);
  return term->native;
}

void oracle_assert(Oracle *oracle, Ground *formula) {
  oracle->solver_assert(oracle->z3, oracle->solver, native(oracle, formula));
}

OracleAnswer oracle_check(Oracle *oracle) {
  drop_model(oracle);
  OracleAnswer answer = oracle->solver_check(oracle->z3, oracle->solver);
  if (answer != ORACLE_HAS_MODEL) return answer;
  oracle->model = oracle->solver_get_model(oracle->z3, oracle->solver);
  oracle->model_inc_ref(oracle->z3, oracle->model);
  return answer;
}

Num oracle_value(Oracle *oracle, Ground *term) {
  Handle z3 = oracle->z3, value;
  if (!oracle->model_eval(z3, oracle->model, native(oracle, term), true, &value)) return num(0);
  if (ground_is_formula(oracle->store, term)) return num(oracle->get_bool_value(z3, value) > 0);
  if (!ground_is_integer(oracle->store, term)) return num(oracle->get_ast_id(z3, value));
  int64_t small;
  if (oracle->get_numeral_int64(z3, value, &small)) return num(small);
  mpz_t large;
  mpz_init_set_str(large, oracle->get_numeral_string(z3, value), 10);
  Num result = num_from_mpz(large);
  mpz_clear(large);
  return result;
}

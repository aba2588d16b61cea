#include "extract/primitives.h"

#include "extract/extraction.h"

// clang-format off
static const Primitive types[] = {
    {"why3", NULL, "ref", "$1 Stdlib.ref", NULL, NULL},
    {"list", "List", "list", "$1 Stdlib.List.t", NULL, NULL},
    {"option", "Option", "option", "$1 Stdlib.Option.t", NULL, NULL},
    {"array", "Array", "array", "$1 Stdlib.Array.t", NULL, NULL},
    {"mach.array", NULL, "array", "$1 Stdlib.Array.t", NULL, NULL},
    {"mach.array", "ArrayInt63", "array63", "int Stdlib.Array.t", NULL, NULL},
    {"string", "Char", "char", "Stdlib.Char.t", NULL, NULL},
    {"string", "StringBuffer", "buffer", "Stdlib.Buffer.t", NULL, NULL},
    {"matrix", "Matrix", "matrix", "(Z.t * $1 Stdlib.Array.t Stdlib.Array.t)", NULL, NULL},
    {"seq", "Seq", "seq", "$1 Stdlib.Array.t", NULL, NULL},
    {"queue", "Queue", "t", "$1 Stdlib.Queue.t", NULL, NULL},
    {"stack", "Stack", "t", "$1 Stdlib.Stack.t", NULL, NULL},
    {"mach.peano", "Peano", "t", "Z.t", NULL, NULL},
};

// Of a module of mach.int, at its machine type. Proofs exclude overflow and division by zero.
static const Primitive machine_operations[] = {
    {"mach.int", NULL, "+", "$1 + $2", "$1 + $2", "Z.add $1 $2"},
    {"mach.int", NULL, "-", "$1 - $2", "$1 - $2", "Z.sub $1 $2"},
    {"mach.int", NULL, "-_", "~- $1", "-$1", "Z.neg $1"},
    {"mach.int", NULL, "*", "$1 * $2", "$1 * $2", "Z.mul $1 $2"},
    {"mach.int", NULL, "/", "$1 / $2", "$1 / $2", "Z.div $1 $2"},
    // The remainder of the least value by -1 is 0, but undefined in C.
    {"mach.int", NULL, "%", "$1 mod $2", "$0_remainder($1, $2)", "Z.rem $1 $2"},
    {"mach.int", NULL, "=", "$1 = $2", "$1 == $2", "Z.equal $1 $2"},
    {"mach.int", NULL, "<", "$1 < $2", "$1 < $2", "Z.lt $1 $2"},
    {"mach.int", NULL, "<=", "$1 <= $2", "$1 <= $2", "Z.leq $1 $2"},
    {"mach.int", NULL, ">", "$1 > $2", "$1 > $2", "Z.gt $1 $2"},
    {"mach.int", NULL, ">=", "$1 >= $2", "$1 >= $2", "Z.geq $1 $2"},
    {"mach.int", NULL, "to_int", "Z.of_int $1", NULL, "$1"},
    {"mach.int", NULL, "of_int", "#1", NULL, "$1"},
};

static const Primitive values[] = {
    {"why3", NULL, "ref", "Stdlib.ref $1", NULL, NULL},
    {"why3", NULL, "contents", "!$1", NULL, NULL},
    {"ref", "Ref", "!", "!$1", "*$1", NULL},
    {"ref", "Ref", ":=", "$1 := $2", "*$1 = $2", NULL},
    {"array", "Init", "init", "(fun n f -> Stdlib.Array.init n (fun i -> f (Z.of_int i))) #1 $2", NULL, NULL},
    {"mach.array", NULL, "init", "Stdlib.Array.init $1 $2", NULL, NULL},
    {"list", "List", "Nil", "[]", NULL, NULL},
    {"list", "List", "Cons", "$1 :: $2", NULL, NULL},
    {"option", "Option", "None", "None", NULL, NULL},
    {"option", "Option", "Some", "Some $1", NULL, NULL},

    {"int", "Int", "+", "Z.add $1 $2", NULL, NULL},
    {"int", "Int", "-", "Z.sub $1 $2", NULL, NULL},
    {"int", "Int", "-_", "Z.neg $1", NULL, NULL},
    {"int", "Int", "*", "Z.mul $1 $2", NULL, NULL},
    {"int", "Int", "=", "Z.equal $1 $2", NULL, NULL},
    {"int", "Int", "<", "Z.lt $1 $2", NULL, NULL},
    {"int", "Int", "<=", "Z.leq $1 $2", NULL, NULL},
    {"int", "Int", ">", "Z.gt $1 $2", NULL, NULL},
    {"int", "Int", ">=", "Z.geq $1 $2", NULL, NULL},
    {"int", "EuclideanDivision", "div", "Z.ediv $1 $2", NULL, NULL},
    {"int", "EuclideanDivision", "mod", "Z.erem $1 $2", NULL, NULL},
    {"int", "ComputerDivision", "div", "Z.div $1 $2", NULL, NULL},
    {"int", "ComputerDivision", "mod", "Z.rem $1 $2", NULL, NULL},
    {"int", "Power", "power", "Z.pow $1 (Z.to_int (Z.max Z.zero $2))", NULL, NULL},

    {"real", "Real", "+", "Q.add $1 $2", NULL, NULL},
    {"real", "Real", "-", "Q.sub $1 $2", NULL, NULL},
    {"real", "Real", "-_", "Q.neg $1", NULL, NULL},
    {"real", "Real", "*", "Q.mul $1 $2", NULL, NULL},
    {"real", "Real", "/", "Q.div $1 $2", NULL, NULL},
    {"real", "RealInfix", "/.", "Q.div $1 $2", NULL, NULL},
    {"real", "Real", "=", "Q.equal $1 $2", NULL, NULL},
    {"real", "Real", "<", "Q.lt $1 $2", NULL, NULL},
    {"real", "Real", "<=", "Q.leq $1 $2", NULL, NULL},
    {"real", "Real", ">", "Q.gt $1 $2", NULL, NULL},
    {"real", "Real", ">=", "Q.geq $1 $2", NULL, NULL},

    {"mach.peano", "Peano", "to_int", "$1", NULL, NULL},
    {"mach.peano", "Peano", "zero", "Z.zero", NULL, NULL},
    {"mach.peano", "Peano", "one", "Z.one", NULL, NULL},
    {"mach.peano", "Peano", "succ", "Z.succ $1", NULL, NULL},
    {"mach.peano", "Peano", "pred", "Z.pred $1", NULL, NULL},
    {"mach.peano", "Peano", "lt", "Z.lt $1 $2", NULL, NULL},
    {"mach.peano", "Peano", "le", "Z.leq $1 $2", NULL, NULL},
    {"mach.peano", "Peano", "gt", "Z.gt $1 $2", NULL, NULL},
    {"mach.peano", "Peano", "ge", "Z.geq $1 $2", NULL, NULL},
    {"mach.peano", "Peano", "eq", "Z.equal $1 $2", NULL, NULL},
    {"mach.peano", "Peano", "ne", "not (Z.equal $1 $2)", NULL, NULL},

    // The first part is the number of columns, which a matrix with no rows has too.
    {"matrix", "Matrix", "rows", "#Stdlib.Array.length (Stdlib.snd $1)", NULL, NULL},
    {"matrix", "Matrix", "columns", "Stdlib.fst $1", NULL, NULL},
    {"matrix", "Matrix", "get", "(Stdlib.snd $1).(#2).(#3)", NULL, NULL},
    {"matrix", "Matrix", "set", "(Stdlib.snd $1).(#2).(#3) <- $4", NULL, NULL},
    {"matrix", "Matrix", "make", "(fun r c x -> c, Stdlib.Array.make_matrix r (Z.to_int c) x) #1 $2 $3", NULL, NULL},
    {"matrix", "Matrix", "copy", "(fun (c, m) -> c, Stdlib.Array.(map copy) m) $1", NULL, NULL},

    {"seq", "Seq", "length", "#Stdlib.Array.length $1", NULL, NULL},
    {"seq", "Seq", "get", "$1.(#2)", NULL, NULL},
    {"seq", "Seq", "empty", "[||]", NULL, NULL},
    {"seq", "Seq", "create", "(fun n f -> Stdlib.Array.init n (fun i -> f (Z.of_int i))) #1 $2", NULL, NULL},
    {"seq", "Seq", "singleton", "[| $1 |]", NULL, NULL},
    {"seq", "Seq", "set", "(fun s i x -> let s = Stdlib.Array.copy s in s.(i) <- x; s) $1 #2 $3", NULL, NULL},
    {"seq", "Seq", "cons", "Stdlib.Array.append [| $1 |] $2", NULL, NULL},
    {"seq", "Seq", "snoc", "Stdlib.Array.append $1 [| $2 |]", NULL, NULL},
    {"seq", "Seq", "++", "Stdlib.Array.append $1 $2", NULL, NULL},
    {"seq", "Seq", "[..]", "(fun s i j -> Stdlib.Array.sub s i (j - i)) $1 #2 #3", NULL, NULL},

    {"queue", "Queue", "Empty", "Stdlib.Queue.Empty", NULL, NULL},
    {"queue", "Queue", "create", "Stdlib.Queue.create ()", NULL, NULL},
    {"queue", "Queue", "push", "Stdlib.Queue.push $1 $2", NULL, NULL},
    {"queue", "Queue", "pop", "Stdlib.Queue.pop $1", NULL, NULL},
    {"queue", "Queue", "safe_pop", "Stdlib.Queue.pop $1", NULL, NULL},
    {"queue", "Queue", "peek", "Stdlib.Queue.peek $1", NULL, NULL},
    {"queue", "Queue", "safe_peek", "Stdlib.Queue.peek $1", NULL, NULL},
    {"queue", "Queue", "is_empty", "Stdlib.Queue.is_empty $1", NULL, NULL},
    {"queue", "Queue", "clear", "Stdlib.Queue.clear $1", NULL, NULL},
    {"queue", "Queue", "copy", "Stdlib.Queue.copy $1", NULL, NULL},
    {"queue", "Queue", "length", "#Stdlib.Queue.length $1", NULL, NULL},
    {"queue", "Queue", "transfer", "Stdlib.Queue.transfer $1 $2", NULL, NULL},

    {"stack", "Stack", "Empty", "Stdlib.Stack.Empty", NULL, NULL},
    {"stack", "Stack", "create", "Stdlib.Stack.create ()", NULL, NULL},
    {"stack", "Stack", "push", "Stdlib.Stack.push $1 $2", NULL, NULL},
    {"stack", "Stack", "pop", "Stdlib.Stack.pop $1", NULL, NULL},
    {"stack", "Stack", "safe_pop", "Stdlib.Stack.pop $1", NULL, NULL},
    {"stack", "Stack", "top", "Stdlib.Stack.top $1", NULL, NULL},
    {"stack", "Stack", "safe_top", "Stdlib.Stack.top $1", NULL, NULL},
    {"stack", "Stack", "is_empty", "Stdlib.Stack.is_empty $1", NULL, NULL},
    {"stack", "Stack", "clear", "Stdlib.Stack.clear $1", NULL, NULL},
    {"stack", "Stack", "copy", "Stdlib.Stack.copy $1", NULL, NULL},
    {"stack", "Stack", "length", "#Stdlib.Stack.length $1", NULL, NULL},

    {"string", "OCaml", "eq_char", "Stdlib.Char.equal $1 $2", NULL, NULL},
    {"string", "OCaml", "code", "Stdlib.Char.code $1", NULL, NULL},
    {"string", "OCaml", "chr", "Stdlib.Char.chr $1", NULL, NULL},
    {"string", "OCaml", "get", "Stdlib.String.get $1 $2", NULL, NULL},
    {"string", "OCaml", "=", "Stdlib.String.equal $1 $2", NULL, NULL},
    {"string", "OCaml", "sub", "Stdlib.String.sub $1 $2 $3", NULL, NULL},
    {"string", "OCaml", "concat", "$1 ^ $2", NULL, NULL},
    {"string", "OCaml", "make", "Stdlib.String.make $1 $2", NULL, NULL},
    {"string", "OCaml", "length", "Stdlib.String.length $1", NULL, NULL},
    {"string", "StringBuffer", "create", "Stdlib.Buffer.create $1", NULL, NULL},
    {"string", "StringBuffer", "contents", "Stdlib.Buffer.contents $1", NULL, NULL},
    {"string", "StringBuffer", "sub", "Stdlib.Buffer.sub $1 $2 $3", NULL, NULL},
    {"string", "StringBuffer", "add_string", "Stdlib.Buffer.add_string $1 $2", NULL, NULL},
    {"string", "StringBuffer", "add_char", "Stdlib.Buffer.add_char $1 $2", NULL, NULL},
    {"string", "StringBuffer", "truncate", "Stdlib.Buffer.truncate $1 $2", NULL, NULL},
    {"string", "StringBuffer", "clear", "Stdlib.Buffer.clear $1", NULL, NULL},
    {"string", "StringBuffer", "reset", "Stdlib.Buffer.reset $1", NULL, NULL},
    {"string", "StringBuffer", "length", "Stdlib.Buffer.length $1", NULL, NULL},
    {"ocaml", "Sys", "max_array_length", "Stdlib.Sys.max_array_length", NULL, NULL},

    {"io", "StdIO", "print_char", "Stdlib.print_char $1", NULL, NULL},
    {"io", "StdIO", "print_string", "Stdlib.print_string $1", NULL, NULL},
    {"io", "StdIO", "print_int", "Stdlib.print_string (Z.to_string $1)", NULL, NULL},
    {"io", "StdIO", "print_newline", "Stdlib.print_newline ()", NULL, NULL},
    {"random", "Random", "init", "Stdlib.Random.init (Z.hash $1)", NULL, NULL},
    {"random", "Random", "self_init", "Stdlib.Random.self_init ()", NULL, NULL},
    {"random", "Random", "random_bool", "Stdlib.Random.bool ()", NULL, NULL},
    {"random", "Random", "random_int", "#Stdlib.Random.full_int #1", NULL, NULL},
};

// Of array.Array and the modules of mach.array.
static const Primitive array_operations[] = {
    {"array", NULL, "length", "#Stdlib.Array.length $1", "$1.length", NULL},
    {"array", NULL, "[]", "$1.(#2)", "$1.items[$2]", NULL},
    {"array", NULL, "[]<-", "$1.(#2) <- $3", "$1.items[$2] = $3", NULL},
    {"array", NULL, "make", "Stdlib.Array.make #1 $2", "$0_make($1, $2)", NULL},
    {"array", NULL, "empty", "[||]", NULL, NULL},
    {"array", NULL, "copy", "Stdlib.Array.copy $1", "$0_copy($1)", NULL},
    {"array", NULL, "sub", "Stdlib.Array.sub $1 #2 #3", "$0_sub($1, $2, $3)", NULL},
    {"array", NULL, "append", "Stdlib.Array.append $1 $2", "$0_append($1, $2)", NULL},
    {"array", NULL, "fill", "Stdlib.Array.fill $1 #2 #3 $4", "$0_fill($1, $2, $3, $4)", NULL},
    {"array", NULL, "blit", "Stdlib.Array.blit $1 #2 $3 #4 #5", "$0_blit($1, $2, $3, $4, $5)", NULL},
    {"array", NULL, "self_blit", "(fun a i j n -> Stdlib.Array.blit a i a j n) $1 #2 #3 #4", "$0_self_blit($1, $2, $3, $4)", NULL},
};
// clang-format on

static const Primitive *find(const Primitive *table, size_t count, const char *library,
                             const MlSymbol *symbol) {
  for (const Primitive *entry = table; entry < table + count; entry++)
    if (strcmp(entry->name, symbol->name) == 0 && strcmp(entry->library, library) == 0 &&
        (!entry->module || strcmp(entry->module, symbol->module->name) == 0))
      return entry;
  return NULL;
}

#define find_in(table, library, symbol) find(table, G_N_ELEMENTS(table), library, symbol)

// Whether the function takes or gives a value that `is_wanted` accepts.
static bool handles(const MlSymbol *symbol, bool (*is_wanted)(FoSort *)) {
  return is_wanted(symbol->sort) ||
         (symbol->parameters.count && is_wanted(symbol->parameters.items[0]->sort));
}

static bool is_machine_integer(FoSort *sort) { return extraction_range(sort); }

static bool is_array(FoSort *sort) {
  return primitive_is_type(sort, "array", "array") ||
         primitive_is_type(sort, "mach.array", "array") ||
         primitive_is_type(sort, "mach.array", "array63");
}

const Primitive *primitive_of(const MlSymbol *symbol) {
  const char *library = symbol->module ? symbol->module->library : NULL;
  if (!library || !symbol->name) return NULL;
  if (symbol->kind == ML_SYMBOL_TYPE) return find_in(types, library, symbol);
  if (symbol->kind == ML_SYMBOL_VARIABLE ||
      (symbol->kind == ML_SYMBOL_ROUTINE && !(symbol->flags & ML_IS_GLOBAL)))
    return NULL;
  const Primitive *found = find_in(values, library, symbol);
  if (found) return found;
  if (g_str_has_suffix(library, "array") && handles(symbol, is_array))
    return find_in(array_operations, "array", symbol);
  if (symbol->kind != ML_SYMBOL_ROUTINE || !handles(symbol, is_machine_integer)) return NULL;
  if (strcmp(library, "bv") == 0 || strcmp(library, "mach.bv") == 0)
    return primitive_of_bits(symbol->name);
  return symbol->flags & ML_IS_ASSUMED ? find_in(machine_operations, library, symbol) : NULL;
}

bool primitive_is_type(FoSort *sort, const char *library, const char *name) {
  const MlSymbol *type = ml_type_of(sort);
  return type && type->definition && g_strcmp0(type->module->library, library) == 0 &&
         strcmp(type->name, name) == 0;
}

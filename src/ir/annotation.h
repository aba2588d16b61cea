// ACSL annotations as they were written: untyped, with macros expanded and C's names resolved.
#pragma once

#include "ir/ir.h"

typedef struct Acsl Acsl;
typedef VEC(Acsl *) Acsls;

// A C type has a `layout`. Any other has a `name`: "integer", "boolean", "real", "set", "\\list",
// "map", or one that the user declared.
typedef struct AcslType {
  const Layout *layout;
  const char *name;
  const struct AcslType *argument; // of a set or list; the keys of a map
  const struct AcslType *second;   // the values of a map
} AcslType;

typedef struct {
  const char *name;
  AcslType type;
} AcslBinder;
typedef VEC(AcslBinder) AcslBinders;

// The comments list `parts`.
typedef enum {
  ACSL_NUMBER,   // `value`; also a character, an enumerator or the size of a type
  ACSL_VARIABLE, // the C variable `text` of type `type.layout`, in or at `operand`
  ACSL_NAME,     // any other name `text`: bound, of the logic, undeclared, `_`, `?` or `\result`
  ACSL_CALL,     // arguments; `text` and `labels`. `\at(x, L)` has one part and one label
  ACSL_UNARY,    // operand; `text` is one of - ! ~ * & sizeof
  ACSL_BINARY,   // left, right; `text`, as "==>" or "\\in". `a < b < c` is `a < b && b < c`
  ACSL_CHOICE,   // condition, then, else
  ACSL_INDEX,    // base, index
  ACSL_MEMBER,   // record; `text`. `p->m` is `(*p).m`
  ACSL_CAST,     // operand; `type`
  ACSL_RANGE,    // low, high; either may be NULL
  ACSL_FORALL,   // body; `binders`
  ACSL_EXISTS,   // likewise
  ACSL_LAMBDA,   // likewise
  ACSL_LET,      // value, body; `text`
  ACSL_SET,      // elements
  ACSL_SET_OF,   // element, condition; `binders`
  ACSL_LIST,     // elements
  ACSL_UPDATE,   // whole, value, and the index of `{m \with [k] = v}`; or else the member `text`

  ACSL_POINTS_TO, // address, contents; `is_heap`. The contents are a value, a record or an array
  ACSL_RECORD,    // entries
  ACSL_ENTRY,     // key, value. A key is the number after `byte`, or a path from an ACSL_NAME
  ACSL_ARRAY, // length, and a record or NULL; the element `type`; `text` is "raw", "zeroed" or ""
  ACSL_UP_TO, // whole, hole
} AcslKind;

struct Acsl {
  AcslKind kind;
  Position position;
  const char *text;
  Num value;
  Acsls parts;
  Strings labels;
  AcslBinders binders;
  AcslType type;
  Operand operand;   // a register or a global. In a function's contract a register is a parameter
  bool is_in_memory; // the operand is the variable's address
  bool is_heap;
  int size, height; // of the tree, which the parser bounds
};

typedef enum {
  CLAUSE_REQUIRES,
  CLAUSE_ENSURES,
  CLAUSE_ASSUMES,
  CLAUSE_EXITS,
  CLAUSE_TERMINATES,
  CLAUSE_DECREASES,
  CLAUSE_ASSIGNS, // these three have `locations`, none for \nothing, and no formula
  CLAUSE_ALLOCATES,
  CLAUSE_FREES,
  CLAUSE_BEHAVIOR, // only opens `behavior`
  CLAUSE_COMPLETE, // these two have `behaviors`, none for all
  CLAUSE_DISJOINT,
  CLAUSE_INVARIANT,
  CLAUSE_VARIANT,
  CLAUSE_LOOP_ASSIGNS, // `locations`
  CLAUSE_ASSERT,
  CLAUSE_CHECK, // an assertion that is not assumed afterwards
  CLAUSE_ADMIT, // one that is only assumed
} AcslClauseKind;

typedef struct {
  AcslClauseKind kind;
  Position position;
  const char *text;     // all of it, on one line, for messages
  const char *subject;  // the part of that after its keywords
  const char *behavior; // that it belongs to, or NULL
  Acsl *formula;
  Acsls locations;
  Strings behaviors;
  int declaration;  // tells apart the contracts on several declarations of a function
  bool has_sources; // it says `\from`
} AcslClause;
typedef VEC(AcslClause) AcslClauses;

typedef enum {
  DEFINITION_PREDICATE,
  DEFINITION_FUNCTION,
  DEFINITION_INDUCTIVE,
  DEFINITION_LEMMA,
  DEFINITION_AXIOM, // also a case of an inductive predicate
  DEFINITION_TYPE,  // an abstract one
} AcslDefinitionKind;

typedef struct AcslDefinition {
  AcslDefinitionKind kind;
  const char *name;
  Position position;
  Strings labels;
  AcslBinders parameters;
  AcslType result;
  Acsl *body;     // NULL if it is only declared, or inductive
  bool has_reads; // a `reads` clause lists all the memory that it depends on
  Acsls reads;
  bool is_withheld; // a lemma that was not proved, and that other proofs may not use
  VEC(struct AcslDefinition) cases;
} AcslDefinition;
typedef VEC(AcslDefinition) AcslDefinitions;

// The logic of a whole program, in the order of its text. Axiomatic blocks are flattened.
typedef struct AcslTheory {
  AcslDefinitions definitions;
  Diagnostic error; // an annotation outside functions that was not understood, if it has a message
  const char *digest; // changes whenever any annotation of the program does
  bool has_ghost_code;
} AcslTheory;

typedef enum {
  POINT_ASSERTION,
  POINT_LOOP,  // the head of a loop statement; it may have no clauses
  POINT_LABEL, // the C or ghost label `name`
  POINT_BEGIN, // of a statement with a contract
  POINT_END,   // where that statement completes normally; `begin` has the clauses
} AcslPointKind;

enum { NO_POINT = -1 };

// A place in the code. It is an IR_JUMP to the next instruction, whose `offset` is the point's
// index plus 1. That of a loop is the loop's `head`.
typedef struct {
  AcslPointKind kind;
  Position position;
  int pc;    // NO_POINT if it cannot be reached
  int loop;  // the point of the innermost loop statement around it, or NO_POINT
  int begin; // of POINT_END
  const char *name;
  AcslClauses clauses;
} AcslPoint;

// Ghost code is part of the function's code. The front end has checked that it changes only ghosts.
typedef struct Annotations {
  AcslClauses contract; // from all its declarations
  VEC(AcslPoint) points;
  Diagnostic error; // an annotation of this function that was not understood, if it has a message
  // If these are set, the function has no code and only stands for the lemmas from one to the
  // other: those of one file, or one that is spatial or has collections.
  const AcslDefinition *lemma, *last_lemma;
} Annotations;

// The point that the instruction marks, or NULL.
static inline const AcslPoint *annotation_point(const Function *function,
                                                const Instruction *instruction) {
  if (instruction->opcode != IR_JUMP || !instruction->offset) return NULL;
  return &function->annotations->points.items[instruction->offset - 1];
}

static inline bool annotation_has_contract(const Function *function) {
  return function->annotations && function->annotations->contract.count;
}

// A clause that contradicts an earlier one, with the reason; or no message.
Diagnostic annotation_find_clash(const AcslClauses *clauses);

// Whether the formula is one of separation logic: it has `|->`, `emp` or `up to`, or applies a
// predicate whose definition has, or a name that nothing defines, as `sll` and `string` are. Such a
// name does not count beside `\valid` or labels.
bool annotation_is_spatial(const Program *program, const Acsl *formula);

// Whether the term has lists, sets or maps, as only the logic of heap contracts does.
bool annotation_has_collections(const Program *program, const Acsl *term);

// Whether any clause of the function is spatial, or the contract of a function that it calls,
// directly or through functions with no contract.
bool annotation_uses_heap(const Program *program, const Function *function);

// Whether the function, or one that it may call, has annotations.
bool annotation_concerns(const Program *program, const Function *function);

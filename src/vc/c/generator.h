// What the parts of the generator share. It runs a function forwards on first-order terms, and
// joins its paths where they meet, so conditions grow with the code and not with its paths.
#pragma once

#include "vc/c/unit.h"

// Memory that was written, if the guard holds.
typedef struct {
  Region region;
  FoTerm *guard;
  Position position;
  int serial;
} Write;

// All the ways to one instruction. There is one register more than the function has, for its
// result.
typedef struct Path {
  const struct Path *caller; // as it was at the call
  const ProveFacts *facts;
  Moment now;
  CValue *registers; // those of `now`
  FoTerm **unset;    // for each, when it is uninitialised; NULL if never
  FoTerms locals;    // the live blocks of this call's variables
  const NamedMoment *labels;
  VEC(Write) writes;
} Path;

// A comparison that a loop's body makes: the relation is the one that keeps the loop going.
typedef struct {
  Relation relation;
  FoTerm *a, *b;
  bool is_exit;
} Test;

typedef struct Round {
  int head, end;
  const bool *is_inside; // from the head on: whether an instruction can lead back to it
  Path *back;            // the paths that have come round
  VEC(Test) tests;
  struct Round *outer;
} Round;

typedef struct Call {
  const Function *function;
  const struct Call *caller;
  const char *name;  // tells it from other calls
  Path **pending;    // for each instruction
  int *first_writes; // for each point that begins a statement: the serial of its first write
  Round *round;      // of the innermost loop that is being run
  Path *returned;
} Call;

// What may be written when the condition holds.
typedef struct {
  const AcslClause *clause;
  FoTerm *condition;
  Regions regions;
} Permission;
typedef VEC(Permission) Permissions;

typedef struct {
  FoLogic *logic;
  CTheory *theory;
  CMemory *memory;
  const Program *program;
  CTask task;
  CUnit *unit;
  Position position; // in the user's code
  int rehearsals;    // how many loops around are only being tried out, which makes no goals
  int64_t steps;
  int writes;
  Meaning entry;           // of the function's contract
  FoTerm *outer_extents;   // on entry, without the blocks of struct arguments
  FoTerm *must_end;        // when it has to terminate
  Permissions permissions; // from its `assigns` clauses
  Regions valid;           // that its precondition makes writable
  FoTerms argument_blocks;
  VEC(CValue) pointer_cells; // the addresses at which pointers were stored
  Alternatives descents;     // for its recursion
  bool has_recursed, uses_heap;
  bool writes_bit_fields;
  bool ignores_blocks;   // see equality_ignores_blocks
  bool speaks_of_blanks; // some clause says `\initialized`
} Generator;

static const char GUESS_SET_FOR_CALLER[] = "initialised";

// path.c

_Noreturn void generator_refuse(const Generator *generator, const char *what);
// Adds a line to what the report lists as assumed.
void generator_trust(const Generator *generator, const char *text);
bool generator_checks(const Generator *generator, Property property);

// Has no registers set.
Path *path_new(const Generator *generator, const Function *function, const Path *caller);
Path *path_copy(const Generator *generator, const Path *path);
// Either may be NULL, and both are used up. `is_live` tells which temporaries matter, if not NULL.
Path *path_join(const Generator *generator, const Function *function, Path *a, Path *b,
                const bool *is_live);
void path_assume(const Generator *generator, Path *path, FoTerm *formula);
// Adds a goal whatever the properties are, and returns it if there was anything to prove.
Obligation *path_prove(const Generator *generator, const Call *call, const Path *path,
                       Property property, Position position, FoTerm *formula, const char *failure);
// A run goes on only if the formula holds. That is a goal if the property is asked about.
void path_require(const Generator *generator, const Call *call, Path *path, Property property,
                  FoTerm *formula, const char *failure);
// Any value of that scalar type.
CValue path_choose(const Generator *generator, Path *path, const char *name, const Layout *layout);
// The pointer in that unit, for which it must be aligned.
CValue path_align(const Generator *generator, const Call *call, Path *path, CValue pointer,
                  int64_t unit);
Moment path_moment(const Generator *generator, const Path *path);
void path_add_label(const Generator *generator, Path *path, const char *name);
// For an annotation at that point, or with NULL for one at no point.
Meaning path_meaning(const Generator *generator, const Call *call, const Path *path,
                     const AcslPoint *point);
// The name among a path's labels of a moment that belongs to a point.
const char *point_label(const Generator *generator, const char *kind, int point);

// run.c

// Runs the function from the path, and returns the one on which it returns, or NULL.
Path *run_function(Generator *generator, const Function *function, const Call *caller,
                   const char *name, Path *path);
// Runs the instructions up to `last`. The first heads the loop of `call->round`, if there is one.
void run_range(Generator *generator, Call *call, int first, int last);
CValue run_operand(const Generator *generator, const Call *call, Path *path, Operand operand);

// access.c

void access_execute(Generator *generator, const Call *call, Path *path,
                    const Instruction *instruction, const CValue operands[3], CValue *result);
// A new block of that size, or none that is live if the size is -1.
CValue access_allocate(const Generator *generator, Path *path, FoTerm *size, bool is_heap,
                       bool is_constant);
void access_release(const Generator *generator, Path *path, FoTerm *block);
// Marks the bytes of a new block as uninitialised.
void access_mark_blank(const Generator *generator, Path *path, FoTerm *block);
// Checks a write against the function's `assigns`, and records it for loops and statements.
void access_permit(Generator *generator, const Call *call, Path *path, Region region);
void access_record(Generator *generator, Path *path, Region region);
void access_mark_set(const Generator *generator, Path *path, Region region);
// Some of the bytes may have been initialised.
void access_doubt_blanks(const Generator *generator, Path *path, Region region);
void access_require_set(const Generator *generator, const Call *call, Path *path, Region region,
                        const char *failure);
// Gives the regions arbitrary contents. What was uninitialised may still be.
void access_forget(const Generator *generator, Path *path, Regions regions);
// That the writes from serial `first` on were within the regions, or to blocks not live in
// `extents`.
void access_prove_within(const Generator *generator, const Call *call, const Path *path, int first,
                         Permission permission, FoTerm *extents, const char *clause);

// That no block from malloc has been lost, where the function may not come to return.
void access_prove_held(const Generator *generator, const Call *call, const Path *path);

// equality.c

// Whether the function compares pointers, and nothing in it or in its annotations can tell where a
// block ends. To it, blocks that lie side by side are one; not so to a caller that can tell.
bool equality_ignores_blocks(const Program *program, const Function *function);
FoTerm *equality_in_code(const Generator *generator, const Path *path, CValue a, CValue b);

// call.c. False if the call does not return.
bool call_run(Generator *generator, const Call *call, Path *path, const Instruction *instruction,
              CValue *result);

// contract.c

// When the clause applies, given the `assumes` of its behavior.
FoTerm *contract_condition(Meaning before, const AcslClauses *clauses, const char *behavior);
// The meaning of a function's `requires`, where the registers are its arguments.
Meaning contract_before(CTheory *theory, Moment moment);
// The meaning of `ensures`, given that of `requires`: for a statement, and for a function.
Meaning contract_after(Meaning before, Moment after);
Meaning contract_on_return(Meaning before, const Function *function, Moment after, CValue result);
// The type of the struct or union that the function returns, or NULL.
const Layout *contract_aggregate_result(const Function *function);
// That a measure is not negative and then falls.
FoTerm *measure_falls(FoLogic *logic, FoTerm *before, FoTerm *after);
// What the `assigns` clauses allow: one entry for each behavior that has any.
Permissions contract_permissions(Meaning before, const AcslClauses *clauses);
// That of a clause with a formula, or of `complete` or `disjoint`.
FoTerm *contract_formula(Meaning before, Meaning meaning, const AcslClauses *clauses,
                         const AcslClause *clause);
// Whether a clause of that kind names the register.
bool contract_lists(const AcslClauses *clauses, AcslClauseKind kind, const char *behavior,
                    int index);
// Rejects clauses that a body or a statement cannot be checked against.
void contract_check_support(const Generator *generator, const AcslClauses *clauses,
                            bool is_assumed);
// Proves the clauses of one kind, and assumes them.
void contract_prove(const Generator *generator, const Call *call, Path *path, Meaning before,
                    Meaning meaning, const AcslClauses *clauses, AcslClauseKind kind);
// Whether a clause says `\initialized`. A function with such a contract takes any memory.
bool contract_speaks_of_blanks(const AcslClauses *clauses);
// The first clause of that kind, or NULL.
const AcslClause *contract_find(const AcslClauses *clauses, AcslClauseKind kind);
// An assertion, a label or an end of a statement with a contract.
void contract_pass_point(Generator *generator, const Call *call, Path *path,
                         const AcslPoint *point);

// loop.c

// Runs the loop that starts at `head`, for all its rounds at once.
void loop_cut_and_run(Generator *generator, Call *call, int head, Path *entry);

// guess.c

// What one round of a loop does, from a state in which `variables` stand for all that may change.
typedef struct {
  FoTerms variables, entry_values;
  VEC(const Layout *) layouts; // of each variable that is an integer or an offset; else NULL
  VEC(CValue) values;          // that each is part of
  int first_id, last_id;       // of the variables
  VEC(Test) tests;
  VEC(Write) writes;
} Rehearsal;

// These are in terms of the rehearsal's variables.
FoTerms guess_invariants(const Generator *generator, const Rehearsal *rehearsal);
typedef struct {
  FoTerm *term;
  const char *text;
} Measure;
typedef VEC(Measure) Measures;
Measures guess_measures(const Generator *generator, const Rehearsal *rehearsal, FoTerm *extents);

// What the loop may write, in terms of what it does not change.
Regions guess_regions(const Generator *generator, const Rehearsal *rehearsal, const Path *entry,
                      const Call *call);

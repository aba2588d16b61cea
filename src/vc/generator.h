// Programs are run forwards on symbols. Where paths meet, their facts become one disjunction, so a
// condition grows with the program and not with its paths.
#pragma once

#include "ml/region.h"
#include "vc/vc.h"

#include <glib.h>

// A term, or an object whose fields are in the store.
typedef struct {
  FoTerm *term;
  const MlRegion *region;
} VcValue;

// An object. A field that is itself an object holds the value that it had when `whole` was made.
typedef struct {
  const MlRegion *region;
  FoTerm **fields;
  FoTerm *whole; // NULL since a field was written
} VcCell;
typedef VEC(VcCell) VcStore;

typedef struct {
  const ProveFacts *facts;
  VcStore store;
  bool is_dead;
} VcState;

typedef struct VcBinding {
  const MlSymbol *symbol;
  VcValue value;        // of a variable
  const VcStore *store; // of a label
  const MlNode *caller; // for a function of a recursive group: the one whose body this is,
  FoTerms measures;     // and its variants at its start
  const struct VcBinding *next;
} VcBinding;

// What the names in a node mean.
typedef struct {
  const VcBinding *bindings;
  FoInstance sorts;
  const VcStore *old;
  const VcStore *store; // NULL for the present one
  bool is_trusted;      // type invariants are assumed where they are needed, not checked
  bool may_diverge;
} VcFrame;

typedef struct {
  const MlSymbol *exception;
  VcState state;
  VcValue value;
} VcOutcome;
typedef VEC(VcOutcome) VcOutcomes;

// From `base` plus `least` to `base` plus `most`. A base of NULL is 0.
typedef struct {
  FoTerm *base;
  int64_t least, most;
} VcRange;

typedef struct {
  Arena *arena;
  FoLogic *logic;
  VcTasks tasks;
  VcUnit unit;
  VcState state;
  VcOutcomes exits; // exceptions on their way to a handler
  Position position;
  const VcBinding *scope;  // the variables whose values are shown if a goal fails
  bool is_checked;         // the declaration is in the file being checked
  const VcBinding *starts; // of each local function, the store where the one around it started
  FoSymbol *any, *string;
  VEC(FoTerm *) literals; // of floating-point numbers
  GHashTable *ranges;     // of some integers that were merged, by their variables
} Vc;

// States (state.c).
VcState vc_fork(Vc *vc);
VcCell *vc_find_cell(const VcStore *store, const MlRegion *region); // or NULL
VcCell vc_new_cell(Vc *vc, const MlRegion *region);
void vc_put_cell(Vc *vc, VcCell cell);
// The field's region if that is an object, and otherwise NULL.
const MlRegion *vc_object_at(const MlRegion *region, int field);
// The object as one term, or NULL if it has changed since it was packed.
FoTerm *vc_whole_of(const VcStore *store, const MlRegion *region);
void vc_assume(Vc *vc, FoTerm *formula);
void vc_require(Vc *vc, FoTerm *formula, Position position, const char *failure);
void vc_trust(Vc *vc, const char *what, const char *name, Position position);
VcFrame vc_bind(Vc *vc, VcFrame frame, VcBinding binding);
const VcBinding *vc_lookup(VcFrame frame, const MlSymbol *symbol);
VcValue vc_field(Vc *vc, VcFrame frame, VcValue record, const MlSymbol *field);
void vc_set_field(Vc *vc, const MlRegion *region, int field, FoTerm *term);
// The value as one term. That takes the invariants of its types.
FoTerm *vc_pack(Vc *vc, VcFrame frame, VcValue value);
bool vc_is_packed(Vc *vc, const MlRegion *region);
// An arbitrary value. Those of its regions that the store has keep their contents.
VcValue vc_arbitrary(Vc *vc, const char *name, FoSort *sort, const MlRegion *region);
void vc_havoc(Vc *vc, const MlRegion *region, int field);
// The value, read in `frame`, as the contents of `target`, or if that is no object as a term.
VcValue vc_pour(Vc *vc, VcFrame frame, VcValue value, const MlRegion *target);
// Adds the present state, unless it is dead, with the value in the region `target`.
void vc_add_outcome(Vc *vc, VcOutcomes *outcomes, VcValue value, const MlRegion *target);

// Makes the present state the choice among the outcomes (merge.c).
VcValue vc_merge(Vc *vc, VcOutcomes outcomes);

// Terms (term.c).
VcValue vc_value(Vc *vc, VcFrame frame, const MlNode *node);
FoTerm *vc_term(Vc *vc, VcFrame frame, const MlNode *node);
FoTerm *vc_unit(Vc *vc, FoSort *sort);
FoTerm *vc_apply(Vc *vc, FoSymbol *symbol, FoSorts instance, FoTerms arguments);
// Binds the pattern's variables, and returns when it matches.
FoTerm *vc_match(Vc *vc, VcFrame *frame, const MlNode *pattern, VcValue value);
// Binds each binder to a new variable.
FoTerms vc_quantify(Vc *vc, VcFrame *frame, MlNodes binders);
// Whether `vc_value` can take this program for a term.
bool vc_is_term(const MlNode *node);
// A term that the function's result equals, by its contract or for want of one; or NULL.
const MlNode *vc_result_term(const MlNode *function);
// The conjunction of the clauses of one kind, about that result.
FoTerm *vc_clauses(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind, VcValue result);
// The invariant of a type, of the fields of `record`.
FoTerm *vc_invariant(Vc *vc, VcFrame frame, const MlNode *type, FoSort *sort, VcValue record);

// The value of a number or a string (literal.c).
FoTerm *vc_literal(Vc *vc, const MlNode *node);

// Programs (run.c, contract.c, variant.c).
VcValue vc_run(Vc *vc, VcFrame frame, const MlNode *node);
VcValue vc_run_block(Vc *vc, VcFrame frame, const MlNode *node);
VcValue vc_run_call(Vc *vc, VcFrame frame, const MlNode *node, const VcValue *arguments);
VcValue vc_run_lambda(Vc *vc, VcFrame frame, const MlNode *node);
// Forgets what the loop or block writes. Returns the objects whose invariants it must keep.
MlRegions vc_forget(Vc *vc, const MlNode *node);
void vc_seal(Vc *vc, MlRegions regions, bool is_trusted);
// Checks the clauses of one kind, each as its own goal. For ML_RAISES, those of `exception`.
void vc_check_clauses(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind,
                      const MlSymbol *exception, VcValue result, const char *failure);
// The same for clauses that say nothing of use later on, and would only distract the provers.
void vc_check_only(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind, const char *failure);
FoTerms vc_measures(Vc *vc, VcFrame frame, const MlNode *owner);
// That the variants of `owner` are below what those of `earlier` were.
FoTerm *vc_decrease(Vc *vc, VcFrame frame, const MlNode *owner, const MlNode *earlier,
                    FoTerms before);
// Checks a function's body against its contract, for any later state. `group` may be NULL.
void vc_verify(Vc *vc, VcFrame frame, const MlNode *function, const MlNode *group);
// The claim under the precondition, for all the variables that are the arguments of `call`.
FoTerm *vc_for_all_calls(Vc *vc, FoTerm *call, FoTerm *pre, FoTerm *claim);
// Defines a verified function in the logic, and returns what more it says there.
FoTerms vc_publish(Vc *vc, VcFrame frame, const MlNode *function);

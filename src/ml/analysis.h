// What the parts of the analysis of regions share.
#pragma once

#include "ml/region.h"

typedef struct {
  MlRegion *region;
  MlMask mask;
  bool is_absent; // the expression never has a value
} MlValue;
typedef VEC(MlValue) MlValues;

typedef struct {
  const MlSymbol *target;
  MlValue value;
} MlJump;

struct MlAnalysis {
  Arena *arena;
  FoLogic *logic;
  Rejection *failure;
  MlEffect *effect; // that is being gathered
  VEC(MlMove) moves;
  VEC(MlJump) jumps;
  int clock;
  int recursions; // the groups of recursive functions around the present expression
  bool in_ghost, is_inherited;
};

#define ml_refuse(analysis, node, ...) reject((analysis)->failure, (node)->position, __VA_ARGS__)

// Regions (region.c).
bool ml_region_is_record(const MlRegion *region);  // and not generic
bool ml_region_is_mutable(const MlRegion *region); // itself, apart from its parts
// Adds the region and all within it, once for each way to reach them.
void ml_regions_gather(MlAnalysis *analysis, MlRegion *region, MlRegions *all);
int ml_regions_count(const MlRegions *regions, const MlRegion *region);
void ml_freeze(MlAnalysis *analysis, MlRegion *region, Position position);
void ml_bind_variable(MlAnalysis *analysis, MlSymbol *variable, MlRegion *region, bool is_ghost);
// Refuses a value that was moved after the time `since`.
void ml_check_fresh(MlAnalysis *analysis, const MlRegion *region, int since, const char *name,
                    Position use);
void ml_use(MlAnalysis *analysis, MlSymbol *variable, Position position, bool must_be_fresh);
void ml_write(MlAnalysis *analysis, MlWrite write);
void ml_move(MlAnalysis *analysis, MlMove move);
void ml_raise(MlAnalysis *analysis, MlSymbol *exception, bool is_ghost);
// Starts a new effect, and returns the one that it interrupts.
MlEffect *ml_effect_begin(MlAnalysis *analysis);
// Returns the effect that ends. With `is_run`, it also becomes part of `outer`.
MlEffect *ml_effect_end(MlAnalysis *analysis, MlEffect *outer, bool is_run);
// The value of a choice among these. With `is_new` it shares no region with them.
MlValue ml_join(MlAnalysis *analysis, MlValues values, Position position, bool is_new);

// Expressions (analyse.c).
MlValue ml_analyse_expression(MlAnalysis *analysis, MlNode *node);
// Notes the variables that a term uses.
void ml_analyse_term(MlAnalysis *analysis, const MlNode *term, bool must_be_fresh);
// Returns whether the pattern tests something ghost.
bool ml_analyse_pattern(MlAnalysis *analysis, const MlNode *pattern, MlValue value);

// Calls (analyse_call.c) and functions (analyse_function.c).
MlValue ml_analyse_call(MlAnalysis *analysis, MlNode *node);
MlValue ml_analyse_assignment(MlAnalysis *analysis, MlNode *node);
MlValue ml_analyse_block(MlAnalysis *analysis, MlNode *node);
void ml_analyse_lambda(MlAnalysis *analysis, MlNode *node);
void ml_analyse_definitions(MlAnalysis *analysis, MlNode *group);

// Static control of aliases. Each mutable value has a region, known at every point of a program, so
// verification conditions need no heap. Where a value would change regions, as when it is assigned
// to a field or chosen by an `if`, it is moved, and its other names may not be used again.
#pragma once

#include "ml/tree.h"

typedef VEC(MlRegion *) MlRegions;

struct MlRegion {
  FoSort *sort;
  MlRegions parts;  // one for each field; NULL where nothing can change
  bool is_generic;  // stands for whatever regions the value of a type variable has
  bool is_replaced; // of a generic region: a field that held it was assigned
  bool is_visible;  // to code that is not ghost
  Position frozen;  // where it went out of sight, as into a list; it may not be written
};

// A write of a field that has a region replaces all that is in that.
typedef struct {
  MlRegion *region;
  int field; // -1 for the hidden state of a private type
  bool is_ghost;
  Position position;
} MlWrite;
typedef VEC(MlWrite) MlWrites;

// From now on `regions` may be reached only through the fields `covers`.
typedef struct {
  MlRegions regions;
  MlWrites covers;
  Position position;
  int time;
  bool is_hidden; // while another branch is analysed
} MlMove;

struct MlEffect {
  MlWrites writes;
  VEC(MlMove) moves; // of a function
  MlSymbols uses;    // the variables with regions that come from outside
  MlSymbols raises, ghost_raises;
  bool is_partial;
  int start;
};

typedef struct MlAnalysis MlAnalysis;

MlAnalysis *ml_analysis_new(FoLogic *logic, Rejection *failure);

// Sets the regions and effects in a typed declaration, and checks its aliases and ghost code.
void ml_analyse(MlAnalysis *analysis, MlNode *declaration);

// New regions for a value of the sort; NULL if it needs none. Type variables get one if
// `is_generic`.
MlRegion *ml_region_new(MlAnalysis *analysis, FoSort *sort, bool is_generic);

// Whether a value in the region has mutable parts. Any other keeps its contents when the field that
// held it is assigned, so the verification conditions must take it as a term.
bool ml_region_is_object(const MlRegion *region);
// The region of a field, or NULL.
MlRegion *ml_region_part(const MlRegion *region, int field);
bool ml_region_reaches(const MlRegion *from, const MlRegion *to);

// Whether the files that a unit was parsed from are still the same. Each is read once in a run.
#pragma once

#include "driver/project/object.h"

#include <time.h>

typedef struct {
  Arena *arena;
  GHashTable *files, *folders; // digests by path
  struct timespec start;
} Stamps;

// Comes before any file is parsed.
void stamps_init(Stamps *stamps, Arena *arena);
void stamps_free(Stamps *stamps);

// Sets the object's digests. False if a file has changed during the run, so that they may not be
// those of what was parsed.
bool stamps_take(Stamps *stamps, Object *object);

bool stamps_match(Stamps *stamps, const Object *object);

// Whether none of the object's files has changed during the run.
bool stamps_are_steady(const Stamps *stamps, const Object *object);

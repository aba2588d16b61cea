// The options of `check` that concern whole projects.
#pragma once

#include "driver/check.h"

#include <glib.h>

// As typed.
typedef struct {
  char *build, *config, *cache, *baseline, *new_baseline, *slurm_task;
  gboolean no_cache, list, statistics, slurm;
} TypedProject;

void typed_project_add_options(GOptionContext *context, TypedProject *typed);
void typed_project_clear(TypedProject *typed);

// Sets `check->project`, once the other options are read. Returns what is wrong, or NULL.
const char *typed_project_read(Arena *arena, const TypedProject *typed, CheckOptions *check);

// What `check -p` is told, on its command line and in surefoot.yml.
#pragma once

#include "front/c/front.h"

typedef struct {
  const char *build_folder; // NULL without -p
  const char *cache_folder; // NULL for the one in the build folder
  bool uses_no_cache, shows_statistics, lists_functions, uses_slurm;
  bool has_properties; // the command line names them
  // Each of these may be NULL.
  const char *config_file, *baseline_file, *new_baseline_file;
  const char *slurm_job; // in a task of a job array, the key of the job

  char *const *words;           // the command line
  const Strings *flags_by_file; // while a function is judged: those of each of the `files` it needs

  // From surefoot.yml. Paths are absolute.
  Strings paths, excluded; // patterns
  Strings contract_files;
  Allocators allocators;
} ProjectOptions;

// The `check` command: loads programs, chooses their functions, and has workers judge them.
#pragma once

#include "driver/project/options.h"
#include "ir/pairs.h"
#include "report/report.h"

enum { WORKER_MEGABYTES = 4096 };

// See driver/competition.h. Each may be NULL.
typedef struct {
  const char *specification, *error_function, *witness_file;
} Competition;

// An option that changes a record belongs in the key that project/subjects.c makes.
typedef struct {
  Strings files, compiler_flags;
  Strings library_folders; // of WhyML modules
  Question question;
  Strings names; // the functions to judge; if empty, all that the files define
  bool names_are_entries;
  VEC(PairNames) pairs;
  bool each;              // every file is a program of its own
  bool infers_invariants; // where a written contract leaves one out
  bool infers_nothing;    // a function is judged by its annotations alone
  bool uses_classical_vc;
  Strings drivers;                             // of provers; if empty, the built-in ones
  const char *session_file, *certificate_file; // may be NULL
  struct ProveSolvers *solvers;                // see driver/contract.h; may be NULL
  bool explains;
  const char *reproducer_folder; // may be NULL
  Competition competition;
  int jobs;
  double timeout; // seconds for each function
  ProjectOptions project;
} CheckOptions;

// Adds a record to the report for each function, in source order, and for each error in the input.
void check_run(const CheckOptions *options, Report *report);

// Checks the files as one program, and returns the array of its records. They also go to the
// report, unless that is NULL.
json_t *check_records(const CheckOptions *options, Report *report);

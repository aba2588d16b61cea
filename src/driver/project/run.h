// One run of `check -p`: what its stages hand on to one another.
#pragma once

#include "driver/check.h"
#include "driver/project/cache.h"
#include "driver/project/stamps.h"
#include "driver/project/web.h"

// A function that is to get a verdict.
typedef struct {
  const Piece *piece;
  Position position;
  Ints roots; // see slice.h
  Digest key;
  json_t *record; // NULL until it is judged
} Subject;

typedef struct {
  int parsed, judged; // units and functions that the cache did not have
  int late_before;    // functions not tried again, since they needed more time than they have now
  int unstored;       // entries that could not be written
} Statistics;

typedef struct {
  Arena *arena;
  const CheckOptions *options;
  const char *here; // the current folder's real path
  Cache cache;
  Stamps stamps;
  Compilations compilations;
  Objects objects;    // for each compilation; NULL if it could not be read
  json_t *failures;   // for each compilation, an array of records of errors
  GPtrArray *buffers; // that the objects point into
  Link link;
  Web web;
  VEC(Subject) subjects; // in the order of the report
  Statistics statistics;
} Run;

// units.c

// Sets `objects`, `failures` and `link`.
void run_load_units(Run *run);

// What the front end needs to know, but for the files.
FrontOptions run_front_options(const Run *run);

// Adds all that the lowering of the unit depends on, but for the contents of files.
void run_digest_compilation(const Run *run, const Compilation *compilation, GChecksum *sum);

// subjects.c

// Sets `subjects` and fills `web`. Adds an error for each file or function that was named in vain.
void run_choose_subjects(Run *run, Diagnostics *errors);

// judge.c. An outcome is what becomes of judging a subject: an object with its record, the lines of
// that (see lines.h), and whether it is final.

// Gives the subject its record, if the cache has one that holds for this run.
bool run_recall(Run *run, Subject *subject);

// Gives the subject the record of an analysis that did not finish.
void run_give_up(Run *run, Subject *subject, const char *reason);

// Judges those subjects in workers, and stores what later runs can use. If `job` is not NULL, every
// outcome is also stored for `run_collect`.
void run_judge(Run *run, const Ints *subjects, const Digest *job);

// Gives the subject the outcome that was stored for the job, if there is one, and removes that.
bool run_collect(Run *run, Subject *subject, const Digest *job);

// Judges each refuted subject again, to write its reproducer.
void run_reproduce(Run *run);

// slurm.c

// Has job arrays judge the subjects. Returns what went wrong, or NULL.
const char *run_submit(Run *run, const Ints *subjects);

// Does the share of one task of such an array. Returns what went wrong, or NULL.
const char *run_serve(Run *run);

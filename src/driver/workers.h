// Runs numbered tasks in forked processes, so that a crash or a blow-up costs one task.
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct {
  int processes;  // at most this many at once
  double seconds; // of wall time for each task; may be INFINITY
  int megabytes;  // of resident memory for each process
} WorkerLimits;

typedef struct {
  int count;
  void *context;
  // Runs in a worker, which may have run other tasks before. Returns a new array or object.
  json_t *(*run)(void *context, int task);
  // Runs in the caller, in place of a task that gave no result. Returns a new reference.
  // `reason` completes a sentence about the task, as "took more than 60 s" does.
  json_t *(*fail)(void *context, int task, const char *reason);
  // Runs in the caller, for each task in the order of their numbers. The result is only lent.
  void (*deliver)(void *context, json_t *result);
} Tasks;

// Returns when every result is delivered and every worker reaped. Workers die with the caller.
void workers_run(const Tasks *tasks, WorkerLimits limits);

// Runs in the caller. `is_late` says that the result is from `fail`, for a task that used up its
// time. The result is only lent.
typedef void Finished(void *context, int task, json_t *result, bool is_late);

// For long runs on busy machines: each result goes to `finished` as it comes, and not to `deliver`,
// and the limit is on processor time.
void workers_run_unordered(const Tasks *tasks, WorkerLimits limits, Finished *finished);

// Runs numbered tasks in forked processes, so that a crash or a blow-up costs one task.
#pragma once

#include <jansson.h>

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

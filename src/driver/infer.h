// The `infer` command: contracts, predicates and loop invariants as annotations in the source.
#pragma once

#include "front/c/front.h"
#include "report/report.h"

typedef struct {
  FrontOptions front;
  Properties properties;
  double timeout; // seconds for each function that has annotations already
  bool writes;    // to the files, and not to `output`
} InferOptions;

// Each annotation that is kept has been read back and checked with inference off. The functions
// that are left without are named on `errors`.
Status infer_run(const InferOptions *options, FILE *output, FILE *errors);

// Surefoot for other tools. Link with `pkg-config --cflags --libs surefoot`.
//
// Each call runs the surefoot program that was installed with the library, and waits for it. So
// calls may come from any thread, and no input can crash the caller or leave memory behind in it.
#ifndef SUREFOOT_H
#define SUREFOOT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The values are the program's exit statuses.
typedef enum {
  SUREFOOT_PROVED,
  SUREFOOT_REFUTED,
  SUREFOOT_ERROR, // bad options or input, or the program could not be run
  SUREFOOT_UNKNOWN
} SurefootVerdict;

// A function, a WhyML declaration, or one check-sat. Strings may be NULL, and lines 0.
typedef struct {
  const char *name, *file;
  int line;
  SurefootVerdict verdict;
  const char *precondition, *postcondition;
} SurefootUnit;

// A violation, a reason why a unit is unknown, or an error; `verdict` tells which.
typedef struct {
  SurefootVerdict verdict;
  const char *unit, *property, *file;
  int line, column;
  const char *message, *input;
} SurefootFinding;

// Later versions may add members at the end. All its strings are UTF-8, and end with it.
typedef struct {
  SurefootVerdict verdict;
  const SurefootUnit *units;
  size_t unit_count;
  const SurefootFinding *findings;
  size_t finding_count;
  const char *output; // all that the program printed: for a check, the report as JSON
} SurefootResult;

// None of these returns NULL. A list of words ends in NULL; a NULL list is an empty one.

// Runs `surefoot check` on the files, options and compiler flags in `words`.
SurefootResult *surefoot_check(const char *const *words);

// Checks `text` as if it were a file called `name`, whose extension gives the language: C,
// Smallfoot, or WhyML, in which first-order goals are written too. `name` has no folder.
SurefootResult *surefoot_check_text(const char *name, const char *text, const char *const *words);

// Runs `surefoot solve` on a separation-logic script. Each check-sat is a unit, which is proved if
// it is unsat, so that its entailment holds, and refuted if it is sat.
SurefootResult *surefoot_solve(const char *script, const char *const *words);

// Does nothing with NULL.
void surefoot_free(SurefootResult *result);

// Such as "0.1.0".
const char *surefoot_version(void);

#ifdef __cplusplus
}
#endif

#endif

// A progress bar on standard error, if that is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *label;
  int done, total;
  bool is_shown;
  int64_t last_drawn;
} ProgressBar;

ProgressBar progress_bar_start(const char *label, int total);
void progress_bar_advance(ProgressBar *bar);

// Wipes it off the screen.
void progress_bar_end(const ProgressBar *bar);

// Child processes for provers, which may crash, hang or print without end. They need no files.
#pragma once

// Runs in the child, and returns its exit status unless it replaces the process.
typedef int ProveChild(const void *context);

// Gives the child `input` as its standard input, and so many seconds of CPU. Returns what it
// printed, which the caller frees; or NULL unless it ended with status 0 within its limits.
char *prove_process_run(ProveChild *child, const void *context, const char *input, double seconds);

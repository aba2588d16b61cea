// The commands, and what their command lines share.
#pragma once

#include "base/vec.h"
#include "report/report.h"

#include <glib.h>

enum { DEFAULT_TIMEOUT = 60 };

// `words` ends in NULL and starts with the program's name.
typedef Status Command(Arena *arena, char *const *words);
Command command_check, command_extract, command_infer, command_recheck, command_solve;

typedef struct {
  const char *name, *operands; // as the first line of the help shows them
  const char *summary, *statuses;
  const GOptionEntry *options; // --help is added
} Usage;

// Stores the options, and returns true with the other words after the command in `operands`.
// Otherwise it has printed the help or an error, and `status` is how the command ends.
bool command_parse(Arena *arena, const Usage *usage, char *const *words, Strings *operands,
                   Status *status);

// Prints what is wrong with the usage.
Status command_refuse(const char *message);

// Returns what is wrong, or NULL. `text` is NULL if the option was not given.
const char *command_read_timeout(Arena *arena, const char *text, double *seconds);

// Likewise, for the values of --property.
const char *command_read_properties(Arena *arena, char **lists, Properties *properties);
const char *command_property_names(Arena *arena);

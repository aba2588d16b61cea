// surefoot.yml.
#pragma once

#include "driver/check.h"

// Reads the project's configuration, if it has one, into `options`; or adds an error.
void config_read(Arena *arena, CheckOptions *options, Diagnostics *errors);

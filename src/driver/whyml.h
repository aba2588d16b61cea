// The `check` command on a WhyML file.
#pragma once

#include "driver/check.h"

bool whyml_is_file(const char *file);

// Lends `deliver` a record for each declaration that has something to prove, or for an error.
void whyml_check(const CheckOptions *options, int megabytes, void (*deliver)(void *, json_t *),
                 void *context);

// `check -p`: judges the functions of a build, through its compilation database and a cache.
#pragma once

#include "driver/check.h"

// Fills and finishes the report. The status is the report's, unless there is a baseline.
Status project_check(Arena *arena, const CheckOptions *options, Report *report);

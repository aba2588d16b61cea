// Stand-in lines in a record, and the real places that they get in a report.
#pragma once

#include "driver/project/slice.h"

#include <jansson.h>

// A new object that says, for each stand-in in the record, which line of which piece it is.
json_t *lines_list(const Slice *slice, json_t *record);

// Gives the record the lines that those pieces have now, and their excerpts, and names the files
// below the folder `here` from there.
void lines_restore(const Web *web, const json_t *lines, const char *here, json_t *record);

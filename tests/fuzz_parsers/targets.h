#pragma once

#include <stdbool.h>
#include <stddef.h>

// Gives the bytes to the reader of that name, and returns whether it found no error.
bool target_accepts(const char *name, const void *bytes, size_t length);
